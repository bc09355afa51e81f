"""Fewest moves to a target, from both ends, in NumPy alone: on a short game it ends before Numba has loaded.

Each position keeps its fewest moves, and the cells from which a game with so few can go on for free. A game
with more moves can be dropped, since going on for free saves only one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegarrow.core.context import Context
from pegarrow.peg.analysis.window import Window
from pegarrow.peg.puzzle import Jump, PegSolution, Position

_MOST_CELLS = 64
_BYTES_A_CHILD = 80


class _Level(NamedTuple):
    positions: NDArray[np.uint64]  # Sorted.
    moves: NDArray[np.uint8]
    free: NDArray[np.uint64]


class _End:
    """Backwards, a jump is undone: its peg leaves the landing and arrives at the origin."""

    def __init__(self, window: Window, first: Position, backwards: bool) -> None:
        positions = np.array([window.bits(first)], np.uint64)
        self.levels = [_Level(positions, np.zeros(1, np.uint8), np.zeros(1, np.uint64))]
        self._steps = []  # The jump, its cells, those of them that are full before, and its peg's two cells.
        for jump in window.jumps:
            origin, middle, landing = (window.bits([cell]) for cell in jump)
            step = (landing, landing, origin) if backwards else (origin | middle, origin, landing)
            self._steps.append((jump.ends, origin | middle | landing, *step))

    def __len__(self) -> int:
        return len(self.levels[-1].positions)

    def advance(self, context: Context) -> None:
        positions, moves, free = self.levels[-1]
        children = []
        for _, cells, full, leaves, arrives in self._steps:
            context.check()
            rows = np.flatnonzero(positions & cells == full)
            spent = moves[rows] + (free[rows] & leaves == 0)
            children.append((positions[rows] ^ cells, spent, np.full(len(rows), arrives, np.uint64)))
        context.limits.reserve(_BYTES_A_CHILD * sum(len(child[0]) for child in children))
        positions, moves, free = map(np.concatenate, zip(*children, strict=True))
        order = positions.argsort()
        positions, moves, free = positions[order], moves[order], free[order]
        firsts = np.flatnonzero(np.diff(positions, prepend=~positions[:1]))
        fewest = np.minimum.reduceat(moves, firsts)
        free[moves > fewest.repeat(np.diff(firsts, append=len(moves)))] = 0
        self.levels.append(_Level(positions[firsts], fewest, np.bitwise_or.reduceat(free, firsts)))

    def trace(self, position: int, joint: int) -> list[Jump]:
        """The cheapest jumps from a position of the last level to this end; one less if they meet `joint`."""
        trail = []
        for positions, moves, free in reversed(self.levels[:-1]):
            options = []
            for jump, cells, full, leaves, arrives in self._steps:
                if (before := position ^ cells) & cells == full:
                    row = positions.searchsorted(np.uint64(before))
                    if row < len(positions) and positions[row] == before:
                        cost = int(moves[row]) + (not free[row] & leaves) - (arrives == joint)
                        options.append((cost, jump, before, leaves))
            _, jump, position, joint = min(options)
            trail.append(jump)
        return trail


def settle(window: Window, context: Context, most: int) -> bool:
    """Offer and prove a best game, and say True. Say False if there is none, or both ends pass `most` positions."""
    target = window.puzzle.target
    if target is None or len(window.cells) > _MOST_CELLS or window.outside or not window.jumps:
        return False
    ahead, behind = _End(window, window.puzzle.pegs, False), _End(window, target, True)
    for _ in range(len(window.puzzle.pegs) - len(target)):
        if len(smaller := min(ahead, behind, key=len)) > most:
            return False
        smaller.advance(context)
    before, after = ahead.levels[-1], behind.levels[-1]
    shared, ours, theirs = np.intersect1d(before.positions, after.positions, True, return_indices=True)
    if not len(shared):
        return False
    joints = before.free[ours] & after.free[theirs]
    totals = before.moves[ours] + after.moves[theirs] - (joints != 0)
    best = totals.argmin()
    middle, joint = int(shared[best]), int(joints[best])
    joint &= -joint  # Any one will do.
    context.offer(PegSolution((*ahead.trace(middle, joint)[::-1], *behind.trace(middle, joint))))
    context.prove(int(totals[best]))
    return True
