"""Lower bounds on the moves between two positions, after Barker and Korf (2012), for whole levels at once.

Regions   each Merson region that is full before and not after costs a move (see `regions`).
Types     a peg keeps the parities of its x and y, its type. One move takes pegs from different cells, so it
          takes no more of a type than the type has cells that can be jumped. Regions whose pegs cannot take
          that type need their moves besides.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pegarrow.core.cells import Cell
from pegarrow.peg.analysis.regions import merson_regions
from pegarrow.peg.analysis.window import Window
from pegarrow.peg.puzzle import Position
from pegarrow.peg.search.kernel import Words
from pegarrow.peg.search.levels import pack

Moves = NDArray[np.int32]


def _type(cell: Cell) -> Cell:
    return cell[0] % 2, cell[1] % 2


class MoveBounds:
    def __init__(self, window: Window, targets: Sequence[Position]) -> None:
        regions = merson_regions(window)
        self._regions = [pack(window, region) for region in regions]
        self._start = pack(window, window.puzzle.pegs)[None]
        self._targets = np.array([pack(window, target) for target in targets])
        self._types = []  # Its cells, the most that a move takes, and the regions that cannot take it.
        for kind in {_type(jump.over) for jump in window.jumps}:
            takes = [jump for jump in window.jumps if _type(jump.over) == kind]
            takers = {_type(jump.origin) for jump in takes}
            apart = [n for n, region in enumerate(regions) if takers.isdisjoint(map(_type, region))]
            cells = pack(window, (cell for cell in window.cells if _type(cell) == kind))
            self._types.append((cells, len({jump.over for jump in takes}), apart))

    def from_start(self, positions: Words) -> Moves:
        broken = [self._full(self._start, r)[0] & ~self._full(positions, r) for r in self._regions]
        taken = [self._pegs(self._start, cells) - self._pegs(positions, cells) for cells, *_ in self._types]
        return self._combine(len(positions), broken, taken)

    def to_target(self, positions: Words) -> Moves:
        """To whichever target is nearest."""
        broken = [self._full(positions, r) & ~self._full(self._targets, r).any() for r in self._regions]
        taken = [
            self._pegs(positions, cells) - self._pegs(self._targets, cells).max() for cells, *_ in self._types
        ]
        return self._combine(len(positions), broken, taken)

    def _combine(self, size: int, broken: list[NDArray[np.bool_]], taken: list[Moves]) -> Moves:
        nothing = np.zeros(size, np.int32)
        bound = sum((each.astype(np.int32) for each in broken), nothing)
        for pegs, (_, most, apart) in zip(taken, self._types, strict=True):
            bound = np.maximum(
                bound, sum((broken[n] for n in apart), nothing) + (np.maximum(pegs, 0) + most - 1) // most
            )
        return bound

    @staticmethod
    def _full(positions: Words, region: Words) -> NDArray[np.bool_]:
        return np.asarray((positions & region == region).all(axis=1))

    @staticmethod
    def _pegs(positions: Words, cells: Words) -> Moves:
        return np.asarray(np.bitwise_count(positions & cells).sum(axis=1, dtype=np.int32))
