"""A game with no search at all, in time linear in the pegs: something to report at any limit."""

import time
from math import inf

from pegarrow.core.cells import by_rows
from pegarrow.peg.puzzle import PegPuzzle, PegSolution


def greedy_game(puzzle: PegPuzzle, seconds: float = inf) -> PegSolution:
    """Jumps until there is none, or for so many `seconds`. Only cells near the last jump are looked at again."""
    deadline, steps, holes = time.monotonic() + seconds, puzzle.lattice.steps, puzzle.holes
    position, waiting, jumps = set(puzzle.pegs), by_rows(puzzle.pegs), []
    while waiting and time.monotonic() < deadline:
        if (origin := waiting.pop()) not in position:
            continue
        x, y = origin
        for dx, dy in steps:
            over, landing = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
            if over in position and landing not in position and (holes is None or landing in holes):
                position ^= {origin, over, landing}
                jumps.append((origin, landing))
                # A new jump lands on an emptied cell, or passes over the filled one, or starts there.
                waiting += [(a - 2 * sx, b - 2 * sy) for a, b in (origin, over) for sx, sy in steps]
                waiting += [*((landing[0] - sx, landing[1] - sy) for sx, sy in steps), landing]
                break
    return PegSolution(tuple(jumps))
