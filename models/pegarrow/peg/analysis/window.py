"""A peg puzzle cut down to the finitely many cells and jumps that a game can use."""

from collections.abc import Callable, Iterable
from functools import cached_property

from pegarrow.core.cells import Cell, by_rows, labels
from pegarrow.core.context import Context
from pegarrow.peg.analysis.groups import groups
from pegarrow.peg.puzzle import PegPuzzle, Triple, jumps_within

Symmetry = dict[Cell, Cell]

_FEW_CELLS = 2000


class Window:
    """Holes that include every one on which a peg can ever stand (see `groups`), and the jumps among them."""

    def __init__(self, puzzle: PegPuzzle, check: Callable[[], None] = lambda: None) -> None:
        self.puzzle = puzzle
        self.cells = by_rows(cell for group in groups(puzzle, check) for cell in group.window)
        self.index = {cell: number for number, cell in enumerate(self.cells)}
        self.jumps = jumps_within(puzzle, self.cells)

    @cached_property
    def outside(self) -> list[Cell]:
        """The cells of the goal on which no peg can ever stand."""
        return [cell for cell in self.puzzle.goal_cells if cell not in self.index]

    @cached_property
    def refutation(self) -> str | None:
        """Why the goal cannot be met, if counting pegs or the window shows it."""
        pegs, target = self.puzzle.pegs, self.puzzle.target
        if target is not None and target != pegs and not 0 < len(target) < len(pegs):
            return f"each jump takes one peg and leaves one, so {len(pegs)} cannot become these {len(target)}"
        if self.outside:
            return (
                f"no peg can get to {labels(self.outside, most=3)}, by Conway's golden-ratio pagoda function"
            )
        return None

    def bits(self, cells: Iterable[Cell]) -> int:
        """A position as an integer, with a bit for each of `cells`."""
        if len(self.cells) < _FEW_CELLS:
            return sum(1 << self.index[cell] for cell in cells)
        packed = bytearray(len(self.cells) // 8 + 1)  # Adding long integers one by one would be quadratic.
        for number in map(self.index.__getitem__, cells):
            packed[number >> 3] |= 1 << (number & 7)
        return int.from_bytes(packed, "little")

    def masks(self, jump: Triple) -> tuple[int, int]:
        """(flips, full): the jump is legal where `position & flips == full`, and leads to `position ^ flips`."""
        return self.bits(jump), self.bits(jump[:2])

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        """The maps of the lattice that keep the window, the start and the goal, the identity first.

        Such a map turns each solution into another with the same pegs left and the same moves.
        """
        found = [{cell: cell for cell in self.cells}]
        for a, b, c, d in self.puzzle.lattice.symmetries:
            turned = [(a * x + b * y, c * x + d * y) for x, y in self.cells]
            (left, top), (x0, y0) = min(turned), min(self.cells)
            image = {
                cell: (x - left + x0, y - top + y0) for cell, (x, y) in zip(self.cells, turned, strict=True)
            }
            kept = [self.cells, self.puzzle.pegs, self.puzzle.goal_cells]
            if image not in found and all(
                {image.get(cell) for cell in cells} == set(cells) for cells in kept
            ):
                found.append(image)
        return found


def window_of(puzzle: PegPuzzle, context: Context) -> Window:
    """The one that all the stages of a run share."""
    return context.once(_checked, puzzle)


def _checked(puzzle: PegPuzzle, context: Context) -> Window:
    return Window(puzzle, context.check)
