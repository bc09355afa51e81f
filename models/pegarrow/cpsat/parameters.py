"""CP-SAT's parameters: one that a user gives takes effect, or is refused by name."""

import json
from collections.abc import Mapping

from pegarrow.core.context import Parameter
from pegarrow.core.errors import UsageError

Parameters = Mapping[str, Parameter]

# The one value that each may have, and why.
_FIXED: dict[str, tuple[Parameter | None, str]] = {
    "catch_sigint_signal": (False, "it makes Ctrl-C look like a timeout"),
    "enumerate_all_solutions": (None, "count and enumerate set it themselves"),
    "fix_variables_to_their_hinted_value": (False, "CP-SAT would say optimal or infeasible without a proof"),
    "instantiate_all_variables": (True, "it aborts the process"),
    "log_to_stdout": (False, "the log goes to standard error, clear of the result"),
    "max_memory_in_mb": (None, "CP-SAT ignores it; use the memory limit"),
    "num_search_workers": (None, "use the number of workers, or num_workers"),
    "use_probing_search": (
        False,
        "it repeats solutions in a count, and never returns from a model with no variables",
    ),
}
_MISCOUNTS = "CP-SAT would miss or repeat solutions, and still call its list complete"
_FIXED_FOR_LISTING: dict[str, tuple[Parameter | None, str]] = {
    "enumerate_all_solutions": (True, _MISCOUNTS),
    "keep_all_feasible_solutions_in_presolve": (True, _MISCOUNTS),
    "num_workers": (1, _MISCOUNTS),
    "interleave_search": (False, _MISCOUNTS),
    "subsolvers": (None, "a listing has one worker"),
}
STOPPING = frozenset(
    {"max_time_in_seconds", "max_deterministic_time", "max_number_of_conflicts", "stop_after_presolve"}
    | {"stop_after_first_solution", "stop_after_root_propagation", "absolute_gap_limit", "relative_gap_limit"}
)


def as_text(parameters: Parameters) -> str:
    def literal(value: Parameter) -> str:
        is_enum = isinstance(value, str) and value.isupper() and value.isidentifier()
        return str(value) if is_enum else json.dumps(value, default=lambda number: number.item())

    return " ".join(f"{name}: {literal(value)}" for name, value in parameters.items())


def check_parameters(parameters: Parameters, listing: bool = False) -> None:
    fixed = _FIXED | (_FIXED_FOR_LISTING if listing else {})
    for name, value in parameters.items():
        if name in fixed and value != fixed[name][0]:
            raise UsageError(f"the CP-SAT parameter '{name}' cannot be {value!r} here: {fixed[name][1]}")
        if fault := _fault({name: value}):
            raise UsageError(
                f"CP-SAT has no parameter '{name}' that takes the value {value!r}{fault.strip()}"
            )
    if len(parameters) > 1 and (fault := _fault(parameters)):
        raise UsageError(f"CP-SAT refuses the parameters {', '.join(parameters)} together{fault.strip()}")


def _fault(parameters: Parameters) -> str:
    """CP-SAT calls a model invalid when its parameters are, so they are tried on a model with nothing in it."""
    from google.protobuf import text_format
    from ortools.sat import sat_parameters_pb2
    from ortools.sat.python import cp_model

    try:
        text = as_text(parameters)
        text_format.Merge(text, sat_parameters_pb2.SatParameters())
    except (text_format.ParseError, AttributeError):
        return " "
    solver = cp_model.CpSolver()
    solver.parameters.parse_text_format(text)
    solver.parameters.catch_sigint_signal = solver.parameters.log_search_progress = False
    solver.parameters.stop_after_presolve = True
    solver.parameters.num_workers = min(solver.parameters.num_workers or 1, 2)
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        return f": {solver.solution_info().strip()}"
    return ""
