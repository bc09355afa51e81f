"""The solvers that a built model can run on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec

from pegarrow.core.errors import MissingExtra, UsageError

CP_SAT = "cp-sat"


class Untranslatable(UsageError):
    """A model holds something that another solver or format cannot take."""


@dataclass(frozen=True)
class Solver:
    interface: str  # CPMpy's name for it.
    module: str
    optimises: bool = True  # Otherwise it is asked for something better until there is nothing.
    is_exact: bool = True  # Otherwise it computes in floating point.
    seed: str | None = None  # The name of that setting.
    settings: Mapping[str, object] = field(default_factory=dict)
    logging: Mapping[str, object] | None = None


OTHERS = {
    "cadical": Solver("pindakaas", "pindakaas", optimises=False),
    "scip": Solver(
        "scip",
        "pyscipopt",
        is_exact=False,
        seed="randomization/randomseedshift",
        logging={"display/verblevel": 4},
    ),
    "highs": Solver(
        "highs",
        "highspy",
        is_exact=False,
        seed="random_seed",
        settings={"mip_rel_gap": 0.0, "threads": 1},  # By default it calls a near miss optimal.
        logging={"log_to_console": True},
    ),
    "pumpkin": Solver("pumpkin", "pumpkin_solver"),
}


def installed() -> list[str]:
    return [
        CP_SAT,
        *(name for name, solver in OTHERS.items() if find_spec("cpmpy") and find_spec(solver.module)),
    ]


def check_solver(name: str) -> None:
    if name != CP_SAT and name not in OTHERS:
        raise UsageError(f"unknown solver {name!r:.40}; use {', '.join([CP_SAT, *OTHERS])}")
    if name not in installed():
        raise MissingExtra(f"the solver {name}", "solvers")
