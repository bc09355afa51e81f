"""Changes to a puzzle that must keep some of its answers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from pegarrow import ArrowPuzzle, PegPuzzle
from pegarrow.arrow.puzzle import STEPS
from pegarrow.core.cells import Cell
from pegarrow.core.chance import Chance
from pegarrow.puzzles import Puzzle

_COUNTS = ("solvable", "count", "paths")
_EVERYTHING = (*_COUNTS, "presses", "buttons", "pegs", "moves", "stuck")

CellMap = Callable[[int, int], Cell]


@dataclass(frozen=True)
class Transform:
    apply: Callable[[Puzzle], Puzzle | None]  # None where it does not apply.
    keeps: Collection[str]


def move_pegs(puzzle: PegPuzzle, to: CellMap) -> PegPuzzle:
    """A bounded board is then pushed back to coordinates from 0."""
    left = top = 0
    if puzzle.holes is not None:
        left, top = (min(0, *numbers) for numbers in zip(*(to(*hole) for hole in puzzle.holes), strict=True))

    def image(cells: Collection[Cell]) -> list[Cell]:
        return [(x - left, y - top) for x, y in (to(*cell) for cell in cells)]

    holes, target = (None if cells is None else image(cells) for cells in (puzzle.holes, puzzle.target))
    return PegPuzzle(
        image(puzzle.pegs), holes, puzzle.lattice, target, puzzle.reach and image([puzzle.reach])[0]
    )


def _move_arrows(puzzle: ArrowPuzzle, to: CellMap) -> ArrowPuzzle:
    """`to` is linear, so it also says where each direction goes."""
    corners = [to(0, 0), to(puzzle.width - 1, puzzle.height - 1)]
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
    cell = {old: (to(*old)[0] - left, to(*old)[1] - top) for old in puzzle.arrows}
    way = [STEPS.index(to(*step)) for step in STEPS]
    arrows = {cell[old]: way[arrow] for old, arrow in puzzle.arrows.items()}
    rows = [[arrows.get((x, y)) for x in range(right - left + 1)] for y in range(bottom - top + 1)]
    way_out = None if puzzle.exit is None else way[puzzle.exit]
    return ArrowPuzzle(
        rows, cell[puzzle.start], cell[puzzle.goal], way_out, map(cell.__getitem__, puzzle.locked)
    )


def _translated(puzzle: Puzzle) -> Puzzle:
    if isinstance(puzzle, PegPuzzle):
        return move_pegs(puzzle, lambda x, y: (x + 1001, y - 37))
    rows = [[puzzle.arrows.get((x, y)) for x in range(-1, puzzle.width)] for y in range(-1, puzzle.height)]
    start, goal, *locked = ((x + 1, y + 1) for x, y in (puzzle.start, puzzle.goal, *puzzle.locked))
    return ArrowPuzzle(rows, start, goal, puzzle.exit, locked)


def _rotated(puzzle: Puzzle) -> Puzzle:
    if isinstance(puzzle, ArrowPuzzle):
        return _move_arrows(puzzle, lambda x, y: (-y, x))
    # The smallest turn is the one that takes (1, 0) least far round.
    turns = [(a, b, c, d) for a, b, c, d in puzzle.lattice.symmetries if a * d - b * c == 1 and c > 0]
    a, b, c, d = max(turns)
    return move_pegs(puzzle, lambda x, y: (a * x + b * y, c * x + d * y))


def _mirrored_arrows(puzzle: Puzzle) -> Puzzle | None:
    return _move_arrows(puzzle, lambda x, y: (y, x)) if isinstance(puzzle, ArrowPuzzle) else None


def _mirrored_pegs(puzzle: Puzzle) -> Puzzle | None:
    return move_pegs(puzzle, lambda x, y: (y, x)) if isinstance(puzzle, PegPuzzle) else None


def with_arrows(puzzle: ArrowPuzzle, arrows: dict[Cell, int]) -> ArrowPuzzle:
    rows = [[arrows.get((x, y)) for x in range(puzzle.width)] for y in range(puzzle.height)]
    return ArrowPuzzle(rows, puzzle.start, puzzle.goal, puzzle.exit, puzzle.locked & arrows.keys())


def _pressed(puzzle: Puzzle) -> Puzzle | None:
    if not isinstance(puzzle, ArrowPuzzle):
        return None
    chance = Chance(len(puzzle.free))
    return with_arrows(puzzle, puzzle.after({cell: chance.below(8) for cell in puzzle.free}))


def _backwards(puzzle: Puzzle) -> Puzzle | None:
    if not isinstance(puzzle, PegPuzzle) or puzzle.holes is None or puzzle.target in (None, puzzle.holes):
        return None
    assert puzzle.target is not None
    return PegPuzzle(puzzle.holes - puzzle.target, puzzle.holes, puzzle.lattice, puzzle.holes - puzzle.pegs)


TRANSFORMS = {
    "translated": Transform(_translated, _EVERYTHING),
    "rotated": Transform(_rotated, _EVERYTHING),
    # In a mirror a press turns the other way, so n presses become 8 − n.
    "mirrored-arrows": Transform(_mirrored_arrows, (*_COUNTS, "buttons")),
    "mirrored-pegs": Transform(_mirrored_pegs, _EVERYTHING),
    "pressed": Transform(_pressed, _COUNTS),
    # The same jumps in reverse order, which chain differently.
    "backwards": Transform(_backwards, _COUNTS),
}
