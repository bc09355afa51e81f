"""The peg methods that are made of CP-SAT formulations and strategies."""

from collections.abc import Callable
from functools import partial

from pegarrow.core.context import Answer, Context
from pegarrow.core.independence import Part
from pegarrow.core.method import Method, Solve
from pegarrow.core.portfolio import Stage, solve_by
from pegarrow.core.questions import Objective, Question
from pegarrow.cpsat.model_methods import directly, formulation
from pegarrow.peg import cpsat_portfolio
from pegarrow.peg.formulations.jumps import JUMPS
from pegarrow.peg.formulations.sequence import SEQUENCE
from pegarrow.peg.formulations.steps import STEPS
from pegarrow.peg.formulations.textbook import TEXTBOOK
from pegarrow.peg.puzzle import PegPuzzle
from pegarrow.peg.strategies import counts_then_order
from pegarrow.peg.strategies.splitting import solve_apart
from pegarrow.peg.switches import CLASS, EVERY_SWITCH, HORIZON, ORDERING, PAGODA, REACHABILITY, SPLIT

_OBJECTIVES = (Objective.PEGS, Objective.MOVES, Objective.STUCK, Objective.ANY)
_USES = (Part.CP_SAT, Part.WINDOW, Part.INVARIANTS)


def _strengthened(name: str, solve: Callable[..., Answer | None]) -> Solve:
    """Group by group, the invariants and then `solve`."""
    stages = [*(Stage(name, stage.run) for stage in cpsat_portfolio.INVARIANTS), Stage(name, solve)]

    def run(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
        return solve_apart(partial(solve_by, stages), puzzle, question, context)

    return run


METHODS = [
    formulation(
        "cpsat",
        "peg",
        cpsat_portfolio.build_for_cpsat,
        (*_OBJECTIVES, Objective.ARMY),
        summary="the best formulation for the question",
        switches=EVERY_SWITCH,
        uses=(*_USES, Part.NETWORKX),
        strategy=cpsat_portfolio.solve_with_cpsat,
    ),
    TEXTBOOK.method(
        "cpsat-textbook",
        "the direct model: jump and occupancy Booleans, one jump a step",
        switches=(),
        uses=_USES,
        strategy=directly(TEXTBOOK.build),
    ),
    *(
        model.method(
            name,
            summary,
            counts=model.one_to_one,
            switches=(*model.switches, SPLIT),
            uses=_USES,
            strategy=_strengthened(name, solve),
        )
        for name, summary, model, solve in (
            ("cpsat-sequence", "one jump a step, strengthened", SEQUENCE, directly(SEQUENCE.build)),
            ("cpsat-jumps", "jump variables only; positions are sums", JUMPS, directly(JUMPS.build)),
            ("cpsat-steps", "independent jumps share a step", STEPS, cpsat_portfolio.solve_with_steps),
        )
    ),
    Method(
        "cpsat-counts",
        "peg",
        "jump counts first, then their order",
        (Objective.PEGS, Objective.ANY),
        solve=_strengthened("cpsat-counts", counts_then_order.solve),
        switches=(CLASS, PAGODA, REACHABILITY, ORDERING, SPLIT),
        uses=_USES,
    ),
    formulation(
        "cpsat-moves",
        "peg",
        cpsat_portfolio.build_moves,
        [Objective.MOVES],
        summary="a whole move a step",
        counts=False,
        switches=EVERY_SWITCH,
        uses=(*_USES, Part.NETWORKX),
        options=(HORIZON,),
        strategy=cpsat_portfolio.solve_with_cpsat,
    ),
]
