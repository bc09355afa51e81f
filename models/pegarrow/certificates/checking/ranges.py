"""What a result says, as ranges that any two true results must share."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from pegarrow.core.questions import Objective
from pegarrow.core.results import AnyResult, Count, Status
from pegarrow.peg.puzzle import PegPuzzle, PegSolution
from pegarrow.puzzles import Puzzle


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    def excludes(self, other: "Range") -> bool:
        return self.high < other.low or other.high < self.low


Claims = Mapping[str, Range]  # By "solvable" (0 or 1), an objective, "count" or "paths".

_YES, _NO = Range(1, 1), Range(0, 0)


def claims_of(result: AnyResult) -> Claims:
    if isinstance(result, Count) and result.objective is not None:
        if result.value is None or not result.count:
            return {"solvable": _NO} if result.settled and result.value is None else {}
        best = Range(-inf, result.value) if result.objective.sign > 0 else Range(result.value, inf)
        return {"solvable": _YES, result.objective: best}
    if isinstance(result, Count):
        claims: dict[str, Range] = {
            "paths" if result.paths else "count": Range(result.count, result.count if result.settled else inf)
        }
        return claims | ({"solvable": _YES} if result.count else {"solvable": _NO} if result.settled else {})
    if result.status is Status.INFEASIBLE:
        return {"solvable": _NO}
    claims = {} if result.status is Status.UNKNOWN else {"solvable": _YES}
    if result.objective is not Objective.ANY:
        ends = (result.bound, result.value)[:: result.objective.sign]
        claims[result.objective] = Range(
            -inf if ends[0] is None else ends[0], inf if ends[1] is None else ends[1]
        )
    if result.objective is Objective.MOVES:
        claims |= fewest_pegs_implied(result.puzzle, result.solution)
    return claims


def fewest_pegs_implied(puzzle: Puzzle, solution: object) -> dict[str, Range]:
    """With no goal, a game that is listed, or given for fewest moves, claims to leave the fewest pegs."""
    if isinstance(puzzle, PegPuzzle) and isinstance(solution, PegSolution) and not puzzle.has_goal:
        left = len(puzzle.pegs) - len(solution.jumps)
        return {"pegs": Range(left, left)}
    return {}


def conflict(first: Claims, second: Claims) -> str | None:
    """The first subject on which both cannot be true."""
    return next((key for key in first if key in second and first[key].excludes(second[key])), None)


def known_claims(known: Mapping[str, int | str]) -> Claims:
    claims = {}
    for question, answer in known.items():
        if answer in ("solvable", "infeasible"):
            claims["solvable"] = _YES if answer == "solvable" else _NO
        else:
            claims[question] = Range(int(answer), int(answer))
            claims["solvable"] = _NO if question in ("count", "paths") and not int(answer) else _YES
    return claims
