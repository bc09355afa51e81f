"""The lattices that pegs jump on. Everything about one follows from its steps and from how it is drawn."""

from __future__ import annotations

from enum import StrEnum
from functools import cached_property
from itertools import product

from pegarrow.core.cells import Cell

Matrix = tuple[int, int, int, int]  # (a, b, c, d) takes (x, y) to (ax + by, cx + dy).

_ORTHOGONAL = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Lattice(StrEnum):
    SQUARE = "square", _ORTHOGONAL, 0
    TRIANGULAR = "triangular", (*_ORTHOGONAL, (1, 1), (-1, -1)), 0.5
    DIAGONAL = "diagonal", (*_ORTHOGONAL, (1, 1), (-1, 1), (-1, -1), (1, -1)), 0

    steps: tuple[Cell, ...]
    slant: float  # In a picture, how far each row is set to the left of the one above.

    def __new__(cls, name: str, steps: tuple[Cell, ...] = (), slant: float = 0) -> Lattice:
        lattice = str.__new__(cls, name)
        lattice._value_, lattice.steps, lattice.slant = name, steps, slant
        return lattice

    def distance(self, first: Cell, second: Cell) -> int:
        """In steps."""
        dx, dy = first[0] - second[0], first[1] - second[1]
        if (1, 1 if dx * dy > 0 else -1) in self.steps:
            return max(abs(dx), abs(dy))
        return abs(dx) + abs(dy)

    def point(self, x: float, y: float) -> tuple[float, float]:
        """Where a cell lies in a picture whose rows and columns are one step apart."""
        return x - self.slant * y, y * (1 - self.slant**2) ** 0.5

    @cached_property
    def colourings(self) -> tuple[Cell, ...]:
        """Each (a, b) for which (ax + by) mod 3 gives the three cells of every jump three different colours."""
        return tuple((a, b) for a, b in ((1, 1), (1, -1)) if all((a * x + b * y) % 3 for x, y in self.steps))

    @cached_property
    def symmetries(self) -> tuple[Matrix, ...]:
        """The linear maps that keep the steps."""
        return tuple(
            (a, b, c, d)
            for (a, c), (b, d) in product(self.steps, repeat=2)
            if {(a * x + b * y, c * x + d * y) for x, y in self.steps} == set(self.steps)
        )
