"""Runs a method, replays what it finds, and labels the outcome no more strongly than it deserves."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar, Unpack, overload

from pegarrow.arrow.puzzle import ArrowPuzzle, ArrowSolution
from pegarrow.core.compiling import ADVICE, seconds_compiling
from pegarrow.core.context import Answer, Context
from pegarrow.core.errors import CheckError, Incomplete, Interrupted, UsageError
from pegarrow.core.limits import Stopped
from pegarrow.core.method import Method
from pegarrow.core.questions import Objective, Task
from pegarrow.core.results import AnyResult, Count, CountStatus, Result, Status, Stop
from pegarrow.peg.puzzle import PegPuzzle, PegSolution
from pegarrow.puzzles import Puzzle, Solution, ask
from pegarrow.runs import registry
from pegarrow.runs.cross_check import cross_checked
from pegarrow.runs.fallback import with_some_game
from pegarrow.runs.options import Options, prepare

R = TypeVar("R", bound=AnyResult)


@overload
def solve(
    puzzle: ArrowPuzzle, objective: str | None = None, **options: Unpack[Options]
) -> Result[ArrowSolution]: ...
@overload
def solve(
    puzzle: PegPuzzle, objective: str | None = None, **options: Unpack[Options]
) -> Result[PegSolution]: ...
@overload
def solve(puzzle: Puzzle, objective: str | None = None, **options: Unpack[Options]) -> Result[Solution]: ...
def solve(puzzle: Puzzle, objective: str | None = None, **options: Unpack[Options]) -> Result[Solution]:
    """Find the best solution or prove that there is none. At a limit, give the best so far."""
    method, context = prepare(puzzle, ask(puzzle, Task.SOLVE, objective), options)
    try:
        _start_from_the_hint(puzzle, context, options)
        result = _leaving_the_fewest(
            with_some_game(answer(puzzle, method, context)), method, context, options
        )
    except Interrupted as interruption:
        assert isinstance(interruption.result, Result)
        raise Interrupted(with_some_game(interruption.result)) from None
    return _confirmed(result, method, context, options)


def _start_from_the_hint(puzzle: Puzzle, context: Context, options: Options) -> None:
    """With no goal, a game is a solution for `moves` only if it leaves the fewest pegs, so that is settled first."""
    if (hint := context.hint) is None:
        return
    if (
        isinstance(puzzle, PegPuzzle)
        and not puzzle.has_goal
        and context.question.objective is Objective.MOVES
    ):
        fewest = solve(puzzle, **_limits_left(context, options) | {"hint": hint})
        context.stages += [stage for stage in fewest.stages if stage != "hint" and fewest.value != 1]
        if fewest.solution != hint:
            raise UsageError(f"the hint is not a solution: another game leaves fewer pegs: {fewest.value}")
        if not fewest.settled:
            context.hint = None
            return
    name, context.method = context.method, "hint"
    context.offer(hint)
    context.method = name


def _leaving_the_fewest(
    result: Result[Any], method: Method, context: Context, options: Options
) -> Result[Any]:
    """Replay cannot tell whether a game for `moves` leaves the fewest pegs, so a user's method is held to that here."""
    puzzle, game = result.puzzle, result.solution
    at_stake = game is not None and result.objective is Objective.MOVES and not puzzle.has_goal
    if not at_stake or any(
        each is method or (each.build and each.build is method.build)
        for each in registry.shipped("peg", method.name)
    ):
        return result
    fewest = solve(puzzle, **_limits_left(context, options) | {"hint": game})
    if fewest.solution != game:
        raise CheckError(
            f"{method.name} gave a game for moves, but another leaves fewer pegs: {fewest.value}"
        )
    if fewest.settled:
        return result
    reason = "the limit came before its game was shown to leave the fewest pegs"
    return replace(
        result, status=Status.UNKNOWN, solution=None, value=None, bound=None, stop=fewest.stop, reason=reason
    )


def _limits_left(context: Context, options: Options) -> Options:
    return Options(
        time_limit=context.limits.remaining,
        memory_limit=options.get("memory_limit"),
        cancel=options.get("cancel"),
    )


def _confirmed(result: R, method: Method, context: Context, options: Options) -> R:
    if not options.get("cross_check"):
        return result

    def ask_again(second: Method) -> AnyResult:
        _, again = prepare(
            result.puzzle, context.question, {**_limits_left(context, options), "method": second}
        )
        if isinstance(result, Count):
            return tally(result.puzzle, second, again)
        assert isinstance(result, Result)
        unproved = result.objective is Objective.MOVES and not result.puzzle.has_goal
        # A game for `moves` with no goal also claims the fewest pegs, which the second method must find for itself.
        if result.solution is not None and not (
            unproved and len(result.solution.jumps) < len(result.puzzle.pegs) - 1
        ):
            again.hint = result.solution
            again.offer(result.solution)
        return answer(result.puzzle, second, again)

    if (announce := options.get("observer")) is not None and result.settled:
        announce(replace(context.progress, answer=result))
    try:
        return cross_checked(result, method, context.question, ask_again)
    except KeyboardInterrupt:
        raise Interrupted(result) from None


def answer(puzzle: Puzzle, method: Method, context: Context) -> Result[Any]:
    assert method.solve is not None
    question, last_word = context.question, Answer(Status.UNKNOWN)
    with _stoppable(context) as ending:
        claim = Answer(Status.FEASIBLE) if context.closed else method.solve(puzzle, question, context)
        if not isinstance(claim, Answer):
            raise CheckError(f"{method.name} returned {claim!r:.60}, not a pegarrow.Answer")
        last_word = context.accept(claim)
    status = _status(last_word, context)
    settled = context.closed or status is Status.INFEASIBLE
    unsettled_stop = Stop.METHOD if ending.stop is Stop.FINISHED else ending.stop
    result: Result[Solution] = Result(
        puzzle=puzzle,
        status=status,
        objective=question.objective,
        value=context.value,
        bound=None if status is Status.INFEASIBLE else context.bound,
        solution=context.best,
        stop=ending.stop if settled else unsettled_stop,
        reason=(None if context.closed else last_word.reason) or ending.reason,
        **_how_it_ran(context),
    )
    if ending.by_keyboard:
        raise Interrupted(result)
    return result


def count(puzzle: Puzzle, *, paths: bool = False, **options: Unpack[Options]) -> Count:
    """Count the solutions or, with `paths`, the distinct arrow paths. At a limit, give a lower bound."""
    method, context = prepare(puzzle, ask(puzzle, Task.COUNT, paths=paths), options)
    return _confirmed(tally(puzzle, method, context), method, context, options)


def tally(puzzle: Puzzle, method: Method, context: Context) -> Count:
    with _stoppable(context) as ending:
        if method.count is None:
            for _ in _replayed(method, puzzle, context):
                pass
        else:
            total = method.count(puzzle, context.question, context)
            if not hasattr(total, "__index__") or total < context.count:
                raise CheckError(
                    f"{method.name} counted {total!r:.60}, but there are {context.count} or more"
                )
            context.tally(total)
        context.credit()
    return _counted(puzzle, context, ending)


@overload
def solutions(
    puzzle: ArrowPuzzle, *, paths: bool = False, **options: Unpack[Options]
) -> Generator[ArrowSolution, None, None]: ...
@overload
def solutions(
    puzzle: PegPuzzle, *, paths: bool = False, **options: Unpack[Options]
) -> Generator[PegSolution, None, None]: ...
@overload
def solutions(
    puzzle: Puzzle, *, paths: bool = False, **options: Unpack[Options]
) -> Generator[Solution, None, None]: ...
def solutions(
    puzzle: Puzzle, *, paths: bool = False, **options: Unpack[Options]
) -> Generator[Solution, None, None]:
    """Stream every solution or, with `paths`, one for each distinct arrow path.

    If the stream ends, it was complete: a limit raises `Incomplete`.
    """
    if options.get("cross_check"):
        raise UsageError("only solve and count can be cross-checked")
    return stream(puzzle, *prepare(puzzle, ask(puzzle, Task.ENUMERATE, paths=paths), options))


def stream(puzzle: Puzzle, method: Method, context: Context) -> Generator[Any, None, None]:
    with _stoppable(context) as ending:
        yield from _replayed(method, puzzle, context)
    if ending.stop is not Stop.FINISHED:
        raise Incomplete(_counted(puzzle, context, ending))


@dataclass
class _Ending:
    stop: Stop = Stop.FINISHED
    reason: str | None = None
    by_keyboard: bool = False


@contextmanager
def _stoppable(context: Context) -> Iterator[_Ending]:
    ending, compiled_before = _Ending(), seconds_compiling()
    try:
        yield ending
        _warn_of_unused_parameters(context)
        return
    except Stopped as error:
        stop, reason = error.stop, str(error)
    except KeyboardInterrupt:
        stop, reason, ending.by_keyboard = Stop.INTERRUPTED, str(Stopped(Stop.INTERRUPTED)), True
    except MemoryError:
        stop, reason = Stop.MEMORY, "the machine ran out of memory"
    except RecursionError:
        stop, reason = Stop.METHOD, "the puzzle is too deep for this method's recursion"
    compiling = seconds_compiling() - compiled_before
    if stop is Stop.TIME and compiling > context.limits.elapsed / 4:
        reason += f", after {compiling:.1f} s of {ADVICE}"
    ending.stop, ending.reason = stop, reason


def _warn_of_unused_parameters(context: Context) -> None:
    if context.parameters and "solve_seconds" not in context.statistics:
        import logging  # Loaded late: it is rarely needed.

        names = ", ".join(context.parameters)
        logging.getLogger("pegarrow").warning(
            "%s had no effect: %s did not call CP-SAT", names, context.method
        )


def _how_it_ran(context: Context) -> dict[str, Any]:
    """The fields that a result and a count both take from the context."""
    return {
        "method": context.method,
        "seconds": context.limits.elapsed,
        "statistics": context.statistics,
        "stages": tuple(context.stages),
        "solver": context.solver,
        "settings": tuple(context.settings),
    }


def _status(answer: Answer, context: Context) -> Status:
    if context.best is None:
        return Status.INFEASIBLE if answer.status == Status.INFEASIBLE else Status.UNKNOWN
    optimal = context.closed and context.question.objective is not Objective.ANY
    return Status.OPTIMAL if optimal else Status.FEASIBLE


def _replayed(method: Method, puzzle: Puzzle, context: Context) -> Iterator[Any]:
    assert method.solutions is not None
    listing = iter(method.solutions(puzzle, context.question, context))
    values = set()
    try:
        for number, solution in enumerate(listing, 1):
            values.add(context.replay(solution))
            if len(values) > 1:
                raise CheckError(f"{method.name} listed games that leave different numbers of pegs")
            context.tally(number)
            yield solution
            context.check()
    finally:
        if isinstance(listing, Generator):
            listing.close()  # Ends a solver thread now, not when the garbage is collected.


def _counted(puzzle: Puzzle, context: Context, ending: _Ending) -> Count:
    result = Count(
        puzzle=puzzle,
        status=CountStatus.EXACT if ending.stop is Stop.FINISHED else CountStatus.AT_LEAST,
        count=context.count,
        paths=context.question.paths,
        stop=ending.stop,
        reason=ending.reason,
        **_how_it_ran(context),
    )
    if ending.by_keyboard:
        raise Interrupted(result)
    return result
