"""Merson regions: sets of cells that, while full, can only be broken by a move that starts inside.

If every jump over a cell of the set starts or lands in the set, then while it is full nothing lands in it,
so the first jump to touch it starts inside. That jump cannot continue a move, whose peg would have just
landed there. Disjoint regions therefore each cost a move of their own.
"""

from collections import defaultdict

from pegarrow.core.cells import Cell
from pegarrow.peg.analysis.window import Window
from pegarrow.peg.puzzle import Jump, Position


def merson_regions(window: Window) -> list[Position]:
    """Disjoint regions, the smallest first: corners, pairs along an edge, then blocks."""
    over: dict[Cell, list[Jump]] = defaultdict(list)
    for jump in window.jumps:
        over[jump.over].append(jump.ends)
    steps = window.puzzle.lattice.steps
    shapes = [
        [(0, 0)],
        *([(0, 0), step] for step in steps),
        [(0, 0), (1, 0), (0, 1), (1, 1)],
        [(0, 0), *steps],
    ]
    unused, regions = set(window.cells), []
    for shape in shapes:
        for x, y in window.cells:
            region = frozenset((x + dx, y + dy) for dx, dy in shape)
            if region <= unused and all(
                not region.isdisjoint(jump) for cell in region for jump in over[cell]
            ):
                regions.append(region)
                unused -= region
    return regions


def regions_to_break(window: Window) -> list[Position]:
    """Those that are full at the start and not in the target."""
    pegs, target = window.puzzle.pegs, window.puzzle.target
    return [] if target is None else [r for r in merson_regions(window) if r <= pegs and not r <= target]
