"""The names of holes, and the same board with another vacancy or finish."""

import re
from typing import TypeVar

from pegarrow.core.cells import Cell, as_cell
from pegarrow.core.errors import UsageError
from pegarrow.peg.puzzle import PegPuzzle

P = TypeVar("P")


def column_name(puzzle: PegPuzzle, x: int) -> str:
    """On a board, a to z, then aa, ab and so on."""
    if puzzle.holes is None:
        return str(x)
    return (column_name(puzzle, x // 26 - 1) if x >= 26 else "") + chr(ord("a") + x % 26)


def row_name(puzzle: PegPuzzle, y: int) -> str:
    return str(y if puzzle.holes is None else y + 1)


def hole_name(puzzle: PegPuzzle, cell: Cell) -> str:
    """d2 on a board, whose top left is a1; (3,1) on the unbounded grid."""
    column, row = column_name(puzzle, cell[0]), row_name(puzzle, cell[1])
    return f"({column},{row})" if puzzle.holes is None else column + row


def hole_named(puzzle: PegPuzzle, name: str | Cell, what: str = "hole") -> Cell:
    """The cell called d4, or 3,3. `what` names it in an error."""
    if not isinstance(name, str):
        cell = as_cell(name, what)
    elif match := re.fullmatch(r"([a-z]{1,4})([0-9]{1,6})", name.strip().lower()):
        letters = enumerate(reversed(match[1]))
        cell = (
            sum((ord(letter) - ord("a") + 1) * 26**place for place, letter in letters) - 1,
            int(match[2]) - 1,
        )
    elif match := re.fullmatch(r"[(\[]?(-?[0-9]{1,18})[ ,]+(-?[0-9]{1,18})[)\]]?", name.strip()):
        cell = int(match[1]), int(match[2])
    else:
        raise UsageError(f"the {what} is a hole such as d4 or 3,3, not '{name}'")
    if not puzzle.is_hole(cell):
        raise UsageError(f"the {what} {name} is not a hole of this board (a1 is the top left)")
    return cell


def vary(puzzle: P, vacancy: str | Cell | None, finish: str | Cell | None) -> P | PegPuzzle:
    """`vacancy` fills every hole but one. `finish` is the last peg's hole, or "anywhere" for no goal.

    A new vacancy drops the puzzle's own goal, which was chosen for another start.
    """
    if vacancy is None and finish is None:
        return puzzle
    if not isinstance(puzzle, PegPuzzle) or puzzle.holes is None:
        raise UsageError("only a bounded peg board has a vacancy and a finish to choose")
    pegs = puzzle.pegs if vacancy is None else puzzle.holes - {hole_named(puzzle, vacancy, "vacancy")}
    target = None if finish is None or finish == "anywhere" else [hole_named(puzzle, finish, "finish")]
    return PegPuzzle(pegs, puzzle.holes, puzzle.lattice, target)
