"""The options that every run takes, checked and turned into a run context."""

import math
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypedDict

from pegarrow.core.context import Context, Parameter, Progress, Setting
from pegarrow.core.errors import CheckError, UsageError
from pegarrow.core.independence import Part
from pegarrow.core.limits import Limits
from pegarrow.core.method import ExternalMethod, Method, declared_parts, why_unsound
from pegarrow.core.questions import Objective, Question, Task
from pegarrow.cpsat.parameters import Parameters, check_parameters
from pegarrow.puzzles import Puzzle, Solution
from pegarrow.runs.preparing import registry
from pegarrow.runs.preparing.replays import replayer


class Options(TypedDict, total=False):
    """The keyword arguments that `solve`, `count`, `solutions`, `k_best` and `count_by_value` take.

    Attributes:
        method: A `Method`, the name of a shipped one, "file.py:NAME", "module:NAME" or "model.mzn". The default is
            "auto".
        time_limit: In seconds. By default there is none.
        deterministic_limit: In CP-SAT's deterministic time, over all its solves. By default there is none.
        memory_limit: In megabytes, for the whole process. The default is half of the machine's, or of its cgroup's.
        workers: The number of threads. The default is 1.
        seed: The seed for random choices. The default is 0.
        switches: Positions for the method's switches, as in `{"symmetry": False}`.
        options: Values for the method's own options, as in `{"horizon": 12}`.
        parameters: CP-SAT's own parameters, as in `{"cp_model_presolve": False}`.
        tuned: Whether the CP-SAT parameters that the method carries apply, under those given. The default is True.
        solver: A solver on which to run the method's one model, with no strategy around it. For a MiniZinc model, it is
            one of MiniZinc's solvers.
        hint: For `solve`, a solution to start from.
        cross_check: For `solve` and `count`, whether an independent method must answer too.
        log: Whether to print the solver's log on standard error.
        observer: A function that is given a `Progress` whenever the value, the bound or the count improves.
        cancel: An event that ends the run when it is set.
    """

    method: str | Method
    time_limit: float | None
    deterministic_limit: float | None
    memory_limit: float | None
    workers: int
    seed: int
    switches: Mapping[str, bool]
    options: Mapping[str, object]
    parameters: Mapping[str, Parameter]
    tuned: bool
    solver: str | None
    hint: Solution | None
    cross_check: bool
    log: bool
    observer: Callable[[Progress], None] | None
    cancel: threading.Event | None


def prepare(puzzle: Puzzle, question: Question, options: Options) -> tuple[Method, Context]:
    """Find the method that the options name, and make the context for its run. Refuse whatever does not fit."""
    check(options)
    limits = Limits(
        options.get("time_limit"),
        options.get("memory_limit"),
        options.get("cancel"),
        options.get("deterministic_limit"),
    )
    method = registry.find(options.get("method", "auto"), puzzle.kind, question)
    parameters = {
        **options.get("parameters", {}),
        **({"log_search_progress": True} if options.get("log") else {}),
    }
    check_solver(method, options)
    if (solver := options.get("solver")) is not None and not isinstance(method, ExternalMethod):
        from pegarrow.cpsat.model_methods import on_solver  # Loaded late: most runs build no model.

        method = on_solver(method, solver)
    if not options.get("tuned", True) and not takes_parameters(method):
        raise UsageError(
            f"{method.name} {_lacks_cp_sat(method)}, so --untuned (tuned=False) can have no effect"
        )
    context = Context(
        question=question,
        replay=replayer(puzzle, question, method.name),
        method=method.name,
        limits=limits,
        workers=options.get("workers", 1),
        seed=options.get("seed", 0),
        switches=settle_switches(method, puzzle, question, options.get("switches", {})),
        parameters=settle_parameters(method, question, parameters),
        observer=options.get("observer"),
        options=settle_options(method, options.get("options", {})),
        solver=solver,
        tuned=options.get("tuned", True),
    )
    hint: Any = options.get("hint")
    if hint is not None:
        if question.task is not Task.SOLVE:
            raise UsageError("only solve takes a hint")
        try:
            puzzle.replay(hint, Objective.ANY if question.objective.is_the_models else question.objective)
        except CheckError as error:
            raise UsageError(f"the hint is not a solution: {error}") from None
        context.hint = hint
    return method, context


def settle_switches(
    method: Method, puzzle: Puzzle, question: Question, asked: Mapping[str, bool]
) -> dict[str, bool]:
    """Return the position of each of the method's switches for this question."""
    known = [switch.name for switch in method.switches]
    for name, position in asked.items():
        if name not in known:
            raise UsageError(f"{method.name} has no switch '{name}'; it has: {', '.join(known) or 'none'}")
        if not isinstance(position, bool):
            raise UsageError(f"switch '{name}' must be true or false, not {position!r}")
    settled = {}
    for switch in method.switches:
        fault = why_unsound(switch, puzzle, question)
        if fault and asked.get(switch.name):
            raise UsageError(f"switch '{switch.name}' is unsound for '{question}': {fault}")
        settled[switch.name] = not fault and asked.get(switch.name, switch.default)
    return settled


def takes_parameters(method: Method) -> bool:
    """Whether CP-SAT parameters can affect the method. A user's method may hand them to a solver of its own."""
    return Part.CP_SAT in declared_parts(method) and not isinstance(method, ExternalMethod)


def takes_a_solver(method: Method) -> bool:
    """Whether the method is one model, which can be given to a solver of the user's choice."""
    return method.build is not None or isinstance(method, ExternalMethod)


def _lacks_cp_sat(method: Method) -> str:
    return "is solved by another program" if isinstance(method, ExternalMethod) else "has no solver"


def settle_parameters(method: Method, question: Question, asked: Parameters) -> Parameters:
    if asked and not takes_parameters(method):
        raise UsageError(f"{method.name} {_lacks_cp_sat(method)}, so {', '.join(asked)} can have no effect")
    if asked and Part.CP_SAT in method.uses:
        check_parameters(asked, listing=question.task is not Task.SOLVE and method.build is not None)
    return asked


def settle_options(method: Method, asked: Mapping[str, object]) -> dict[str, Setting | None]:
    """Return the value of each of the method's own options."""
    known = {option.name: option for option in method.options}
    for name in asked.keys() - known.keys():
        raise UsageError(f"{method.name} has no option '{name}'; it has: {', '.join(known) or 'none'}")
    return {name: o.default if asked.get(name) is None else o.read(asked[name]) for name, o in known.items()}


def check(options: Mapping[str, Any]) -> None:
    for name in options.keys() - Options.__annotations__.keys():
        raise UsageError(f"unknown option '{name}'; use {', '.join(Options.__annotations__)}")
    for name in ("time_limit", "deterministic_limit", "memory_limit"):
        limit = options.get(name)
        if limit is not None and not (isinstance(limit, int | float) and 0 <= limit <= math.inf):
            raise UsageError(f"the {name.replace('_', ' ')} must be a number, 0 or more, not {limit!r}")
    for name, least, most in (("workers", 1, 1024), ("seed", 0, 2**31 - 1)):
        number = options.get(name, least)
        if not (isinstance(number, int) and least <= number <= most):
            raise UsageError(f"{name} must be a whole number from {least} to {most}, not {number!r}")


def check_solver(method: Method, options: Mapping[str, Any]) -> None:
    """Raise `UsageError` unless the solver that the options name exists for this method, and fits the other options."""
    name = options.get("solver")
    if isinstance(method, ExternalMethod):
        method.check_solver(name)
    elif name is not None:
        _check_solver_of_built_models(name, options)


def _check_solver_of_built_models(name: str, options: Mapping[str, Any]) -> None:
    from pegarrow.cpsat.bridge import solvers  # Loaded late: it is rarely needed.

    solvers.check_solver(name)
    if name != solvers.CP_SAT:
        for parameter in options.get("parameters", {}):
            raise UsageError(f"'{parameter}' is a CP-SAT parameter, so it can have no effect on {name}")
        if options.get("workers", 1) > 1:
            raise UsageError(f"{name} runs with one worker")
        if options.get("log") and solvers.OTHERS[name].logging is None:
            raise UsageError(f"{name} keeps no log")
