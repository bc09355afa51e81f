"""A proved finite window on the unbounded grid, and the groups of pegs that can never meet.

Let s = (√5 − 1) / 2, so that s + s² = 1, and weigh each peg s^(its distance from a cell). A jump replaces
pegs at distances of at most d + 1 and d + 2 by one at distance d, so the total weight never grows. A peg
on the cell weighs 1: if the total starts below 1, no peg ever stands there.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pegarrow.core.cells import Cell, by_rows
from pegarrow.peg.puzzle import PegPuzzle, Position

GOLDEN = (5**0.5 - 1) / 2
# Totals of exactly 1 occur. Rounding errs by less than 1e-10 for a million pegs, and a cell kept in error
# costs only time.
_NEARLY_ONE = 1 - 1e-9


@dataclass(frozen=True)
class Group:
    pegs: Position
    window: frozenset[Cell]


def groups(puzzle: PegPuzzle, check: Callable[[], None] = lambda: None) -> list[Group]:
    """Split the pegs into groups whose windows neither overlap nor touch.

    Until two groups affect each other, each stays inside the window of its own pegs. To affect each other
    they would need pegs on one cell or on neighbouring cells, which those windows do not allow. So each
    group plays alone for ever.
    """
    current = [Group(frozenset([peg]), frozenset([peg])) for peg in by_rows(puzzle.pegs)]
    while True:
        merged = []
        for cluster in _touching(puzzle, current):
            if len(cluster) == 1:
                merged += cluster
            else:
                pegs = frozenset().union(*(group.pegs for group in cluster))
                known = set().union(*(group.window for group in cluster))
                merged.append(Group(pegs, _grow(puzzle, pegs, known, check)))
        if len(merged) == len(current):
            return merged
        current = merged


def _around(puzzle: PegPuzzle, cells: Iterable[Cell]) -> Iterator[Cell]:
    steps = puzzle.lattice.steps
    return ((x + dx, y + dy) for x, y in cells for dx, dy in steps)


def _grow(puzzle: PegPuzzle, pegs: Position, inside: set[Cell], check: Callable[[], None]) -> frozenset[Cell]:
    """Spread outwards while the weight allows. A peg lands beside the one it jumps, so none is missed."""
    distance = puzzle.lattice.distance
    tried, edge = set(inside), set(inside)
    while edge:
        candidates = set(filter(puzzle.is_hole, _around(puzzle, edge))) - tried
        tried |= candidates
        edge = set()
        for cell in candidates:
            check()
            if sum(GOLDEN ** distance(peg, cell) for peg in pegs) >= _NEARLY_ONE:
                edge.add(cell)
        inside |= edge
    return frozenset(inside)


def _touching(puzzle: PegPuzzle, current: list[Group]) -> Iterator[list[Group]]:
    """Cluster the groups by the connected parts of the union of their windows."""
    part_of: dict[Cell, Cell] = {}
    unvisited = set().union(*(group.window for group in current))
    clusters: dict[Cell, list[Group]] = {}
    for group in current:
        seed = min(group.pegs)
        edge = {seed} & unvisited
        while edge:
            unvisited -= edge
            part_of.update(dict.fromkeys(edge, seed))
            edge = unvisited.intersection(_around(puzzle, edge))
        clusters.setdefault(part_of[seed], []).append(group)  # Each window is connected.
    return iter(clusters.values())
