"""Moves and claims in words."""

from pegarrow.core.questions import Objective
from pegarrow.core.results import AnyResult, Count, Status
from pegarrow.peg.holes import hole_name
from pegarrow.peg.puzzle import PegPuzzle, PegSolution

_UNITS = {
    Objective.PRESSES: ("press", "presses"),
    Objective.BUTTONS: ("button", "buttons"),
    Objective.PEGS: ("peg left", "pegs left"),
    Objective.MOVES: ("move", "moves"),
    Objective.STUCK: ("peg left with no jump", "pegs left with no jump"),
    Objective.MINIMIZE: ("for the model's own objective, minimised",) * 2,
    Objective.MAXIMIZE: ("for the model's own objective, maximised",) * 2,
}


def moves(puzzle: PegPuzzle, solution: PegSolution) -> list[str]:
    joint = ">" if puzzle.holes is None else "-"  # A hyphen would run into a minus sign.
    return [joint.join(hole_name(puzzle, cell) for cell in move) for move in solution.moves]


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def claim(result: AnyResult) -> str:
    if isinstance(result, Count):
        return f"{result.status}: {counted(result.count, 'path' if result.paths else 'solution')}"
    words = str(result.status)
    if result.value is not None:
        words += f": {counted(result.value, *_UNITS[result.objective])}"
    if result.bound is not None and result.status is not Status.OPTIMAL:
        words += f", bound {result.bound}"
    return words


def attributed(result: AnyResult) -> list[str]:
    """For a picture. It leaves out the evidence, which a saved result only says of itself."""
    return [f"{claim(result)} (method: {result.method})", *filter(None, [result.reason])]


def summary(result: AnyResult) -> str:
    line = f"{claim(result)} ({result.method}, {result.seconds:.2f} s, {result.evidence})"
    return f"{line}\n{result.reason}" if result.reason else line
