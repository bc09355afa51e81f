"""Gives as many cells as possible a successor of their own: a largest bipartite matching.

A greedy start leaves the spare cells evenly mixed with the spare successors, so most augmenting paths are
short. Hopcroft and Karp's algorithm would cross the whole board for each length of path, and networkx's
cannot start from the matching that was found before some arcs were removed.
"""

from collections.abc import Callable, Collection, Mapping

from pegarrow.core.cells import Cell
from pegarrow.core.chance import Chance

Ways = Mapping[Cell, Collection[Cell]]


def largest_matching(ways: Ways, begun: Mapping[Cell, Cell], check: Callable[[], None]) -> dict[Cell, Cell]:
    """It starts from the arcs of the matching `begun` that are still among the `ways`."""
    successor = {cell: following for cell, following in begun.items() if following in ways[cell]}
    owner = {following: cell for cell, following in successor.items()}
    chance = Chance(0)  # A sweep in any one direction would push the spare cells to the far side.
    spare = chance.shuffled(cell for cell in ways if cell not in successor)
    for cell in sorted(spare, key=lambda cell: len(ways[cell]) > 1):
        check()
        # Two cells that point at each other would be one more loop for patching to join.
        if free := [other for other in ways[cell] if other not in owner and other != owner.get(cell)]:
            successor[cell] = chance.choice(free)
            owner[successor[cell]] = cell
    hopeless: set[Cell] = set()
    for cell in spare:
        if cell not in successor:
            _augment(ways, cell, successor, owner, hopeless, check)
    return successor


def _augment(
    ways: Ways,
    first: Cell,
    successor: dict[Cell, Cell],
    owner: dict[Cell, Cell],
    hopeless: set[Cell],
    check: Callable[[], None],
) -> None:
    """Search breadth first for a chain of cells, each taking the next one's successor, and the last a spare one.

    If there is none, the owners of the successors met can only pass them among themselves. No later chain
    can get out through them, so they are `hopeless` for good.
    """
    taker: dict[Cell, Cell] = {}
    waiting = [first]
    for cell in waiting:
        check()
        for following in ways[cell]:
            if following not in taker and following not in hopeless:
                taker[following] = cell
                if following in owner:
                    waiting.append(owner[following])
                    continue
                while True:
                    owner[following] = moved = taker[following]
                    successor[moved], following = following, successor.get(moved, following)
                    if moved == first:
                        return
    hopeless.update(taker)


def cycles_of_rivals(
    ways: Ways, successor: Mapping[Cell, Cell], check: Callable[[], None]
) -> dict[Cell, int]:
    """A number for each successor, the same for those that can be passed round one cycle of cells.

    These are the strong components, by Tarjan's algorithm, of the graph that leads from a successor to the
    others that its owner could take. networkx would need that graph built, which takes longer than the search.
    Every cell that can be entered must be a successor.
    """
    onward = {following: iter(ways[cell]) for cell, following in successor.items()}
    cycle_of: dict[Cell, int] = {}
    lowest: dict[Cell, int] = {}  # The earliest cell, by the time that it was met, that each can get back to.
    pending: list[Cell] = []
    for root in onward:
        stack = [] if root in lowest else [(root, len(lowest))]
        while stack:
            check()
            cell, met = stack[-1]
            if cell not in lowest:
                lowest[cell] = met
                pending.append(cell)
            for other in onward[cell]:
                if other not in lowest:
                    stack.append((other, len(lowest)))
                    break
                if lowest[other] < lowest[cell] and other not in cycle_of:
                    lowest[cell] = lowest[other]
            else:
                stack.pop()
                if lowest[cell] == met:
                    while cell not in cycle_of:
                        cycle_of[pending.pop()] = met
                else:
                    lowest[stack[-1][0]] = min(lowest[stack[-1][0]], lowest[cell])
    return cycle_of
