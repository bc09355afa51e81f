"""Checks a saved result against its puzzle with the rules alone.

`evidence`, `stop`, `reason`, `seconds` and `statistics` are never read, and `method` can only weaken a verdict.
"""

from dataclasses import dataclass, replace
from typing import Any

from pegarrow.core.errors import CheckError
from pegarrow.core.questions import Objective, Task
from pegarrow.core.results import CHANGED, AnyResult, Count, CountStatus, Evidence, Result, Status
from pegarrow.peg.puzzle import PegPuzzle
from pegarrow.puzzles import Puzzle, ask


@dataclass(frozen=True)
class Verdict:
    """What passed its check. `evidence` is for the whole claim; `checked` is False if nothing could be."""

    evidence: Evidence
    explanation: str
    checked: bool = True
    objective: Objective | None = None
    value: int | None = None  # The solution's, by replay.


def is_about_changed_model(result: AnyResult) -> bool:
    """Whether the claim rests on side constraints, which no file holds. A bare solution solves the puzzle too."""
    bare = isinstance(result, Result) and result.objective is Objective.ANY and result.solution is not None
    return result.method.endswith(CHANGED) and not bare


def verify_result(puzzle: Puzzle, result: AnyResult) -> Verdict:
    if result.puzzle != puzzle:
        raise CheckError("it is for another puzzle")
    if isinstance(result, Count):
        _check_count(result)
    else:
        _check_answer(result)
        if not is_about_changed_model(result):
            _check_played_out(result)
    if isinstance(result, Count) or result.solution is None:
        about = " of a model with side constraints" * is_about_changed_model(result)
        return Verdict(
            Evidence.CLAIMED, f"the result says {result.status}{about}, and holds nothing to replay", False
        )
    if result.objective is Objective.ANY:
        return Verdict(Evidence.CERTIFIED, replayed(result), objective=result.objective)
    value = None if result.objective.is_the_models else result.value
    return Verdict(
        Evidence.CLAIMED, "; ".join([replayed(result), *_unchecked(result)]), True, result.objective, value
    )


def verify_solution(puzzle: Puzzle, solution: Any, objective: str | None) -> Verdict:
    """With no objective it gives the value under the puzzle's first one that has any."""
    asked = ask(
        puzzle, Task.SOLVE, objective or next(o for o in puzzle.objectives if o is not Objective.ANY)
    ).objective
    value = puzzle.replay(solution, asked)
    claim = Result(
        puzzle=puzzle,
        method="",
        seconds=0,
        status=Status.FEASIBLE,
        objective=asked,
        value=value,
        solution=solution,
    )
    verdict = verify_result(puzzle, claim)
    return replace(verdict, explanation=verdict.explanation.replace("the method's word", "not checked"))


def replayed(result: Result[Any]) -> str:
    """What the replay of a result's solution has shown."""
    value = (
        ""
        if result.value is None or result.objective.is_the_models
        else f", with {result.objective} = {result.value}"
    )
    return f"the solution replays{value}"


def _unchecked(result: Result[Any]) -> list[str]:
    if is_about_changed_model(result):
        return ["the rest is about a model with side constraints, and says nothing of the puzzle's best"]
    words = []
    if _implies_fewest_pegs(result):
        words.append("that it leaves the fewest pegs is the method's word")
    if result.status is Status.OPTIMAL:
        words.append("that nothing is better is the method's word")
    elif result.bound is not None:
        words.append(f"the bound {result.bound} is the method's word")
    return words


def _check_count(result: Count) -> None:
    if not (isinstance(result.status, CountStatus) and isinstance(result.paths, bool)):
        raise CheckError("a count's status must be a CountStatus, and its paths true or false")
    if not isinstance(result.count, int) or isinstance(result.count, bool) or result.count < 0:
        raise CheckError(f"the count {result.count!r:.40} is not a whole number from 0")
    if result.paths and isinstance(result.puzzle, PegPuzzle):
        raise CheckError("it counts paths, and only arrow puzzles have those")
    if result.objective is not None and (result.objective not in result.puzzle.objectives or result.paths):
        raise CheckError(f"the objective '{result.objective}' does not fit this count")


def _check_answer(result: Result[Any]) -> None:
    status, objective, bound = result.status, result.objective, result.bound
    if not (isinstance(status, Status) and isinstance(objective, Objective)):
        raise CheckError("a result's status must be a Status, and its objective an Objective")
    if any(number is not None and type(number) is not int for number in (result.value, bound)):
        raise CheckError("a result's value and bound must be whole numbers")
    own = result.method.endswith(CHANGED) and (objective.is_the_models or objective is Objective.ANY)
    if objective not in result.puzzle.objectives and not own:
        raise CheckError(f"the objective '{objective}' does not fit this puzzle")
    if (result.solution is not None) != (status in (Status.OPTIMAL, Status.FEASIBLE)):
        raise CheckError(f"the status is {status}, but there is {'a' if result.solution else 'no'} solution")
    if objective is Objective.ANY and (status is Status.OPTIMAL or bound is not None):
        raise CheckError("the objective 'any' has no value, so it has no bound and no optimum")
    if result.solution is None:
        if result.value is not None:
            raise CheckError(f"the result gives the value {result.value}, but no solution")
        if status is Status.INFEASIBLE and bound is not None:
            raise CheckError(f"the result says infeasible, but gives the bound {bound}")
        return
    value = result.puzzle.replay(result.solution, Objective.ANY if own else objective)
    value = result.value if objective.is_the_models else value  # Only the model could tell.
    if value != result.value:
        raise CheckError(f"the result gives the value {result.value}, but its solution has {value}")
    if value is not None and bound is not None and objective.sign * (bound - value) > 0:
        raise CheckError(f"the solution's value {value} is better than the stated bound {bound}")
    if status is Status.OPTIMAL and bound != value:
        raise CheckError(f"the result says optimal, but its bound {bound} is not its value {value}")


def _check_played_out(result: Result[Any]) -> None:
    """A game that stops while there is a jump cannot leave the fewest pegs."""
    if result.solution is not None and _implies_fewest_pegs(result):
        try:
            result.puzzle.replay(result.solution, Objective.STUCK)
        except CheckError as error:
            raise CheckError(f"a game for the fewest moves must leave the fewest pegs, but {error}") from None


def _implies_fewest_pegs(result: Result[Any]) -> bool:
    puzzle = result.puzzle
    return result.objective is Objective.MOVES and isinstance(puzzle, PegPuzzle) and not puzzle.has_goal
