"""The compiled loop of the beam over moves: every move from every position, of which the best are kept.

Backwards, a position is held as its complement. A jump undone then flips the same three cells as a jump, and only
what moves differs: a peg forwards, and an empty hole backwards.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from pegarrow.core.compiling import compiled

Array = NDArray[Any]


class Board(NamedTuple):
    """By cell. One more cell, which is always empty, stands for those off the board."""

    steps: Array  # Rows of (middle, arrival), ended by -1.
    around: Array
    keys: Array  # A position's key is the xor of its pegs'. A collision only loses a position.
    weights: Array
    region: Array  # The last stands for none.
    costly: Array  # By region and the pegs in it: 1 if it still costs a move.
    pagodas: Array
    needed: Array
    mover: int
    pegs_at_the_goal: int
    per_region: float
    per_lone_peg: float
    per_pair: float


class Kept(NamedTuple):
    """The next level. `state` is how many are held, and 1 once a goal is among them."""

    positions: Array
    parents: Array
    scores: Array
    keys: Array
    seen: Array
    state: Array


@njit(inline="always")
def _flip(board: Board, cell: int, pegs: Array, neighbours: Array, filled: Array) -> tuple[float, int]:
    """The change in the score, and in the regions that cost a move."""
    sign = 1 - 2 * pegs[cell]
    pegs[cell] += sign
    lone = sign * (neighbours[cell] == 0)
    for other in board.around[cell]:
        lone -= sign * (pegs[other] & (neighbours[other] == (sign < 0)))
        neighbours[other] += sign
    region = board.region[cell]
    regions = board.costly[region, filled[region] + sign] - board.costly[region, filled[region]]
    filled[region] += sign
    change = sign * (board.weights[cell] + board.per_pair * neighbours[cell]) + board.per_lone_peg * lone
    return change + board.per_region * regions, regions


@compiled(nogil=True, _nrt=False)  # It allocates nothing, and counting references would only slow it.
def expand(
    board: Board,
    level: Array,
    begin: int,
    end: int,
    goals: Array,
    most_regions: int,
    cutoff: float,
    kept: Kept,
    work: Array,
) -> int:
    """Add the children under `cutoff`. Give the first row not finished, because `kept` is full or holds a goal."""
    cells = len(board.steps)
    pegs, neighbours, filled, totals, trail, tried = work[0], work[1], work[2], work[3], work[4], work[5]
    score, regions, key, pagodas = 0.0, 0, np.uint64(0), len(board.needed)
    for region in range(len(board.costly)):
        regions += board.costly[region, 0]
    slots = np.uint64(len(kept.seen) - 1)
    # One peg can have countless long sweeps.
    most_jumps = 100 + min(10 * len(kept.scores) // len(level), 10**6)
    for row in range(begin, end):
        longest = -board.pegs_at_the_goal
        for cell in range(cells):
            if pegs[cell] != (level[row, cell >> 3] >> (cell & 7)) & 1:
                change, more = _flip(board, cell, pegs, neighbours, filled)
                score, regions, key = score + change, regions + more, key ^ board.keys[cell]
                for n in range(pagodas):
                    totals[n] += (2 * pegs[cell] - 1) * board.pagodas[cell, n]
            longest += pegs[cell]
        for first in range(cells):
            depth, trail[0], tried[0] = (0 if pegs[first] == board.mover else -1), first, 0
            jumps_left = most_jumps
            while depth >= 0:
                here = trail[depth]
                middle, there = board.steps[here, tried[depth], 0], board.steps[here, tried[depth], 1]
                onwards = middle >= 0 and jumps_left > 0 and depth < longest
                if onwards:
                    tried[depth] += 1
                    if not pegs[middle] or pegs[there] == board.mover:
                        continue
                    depth, jumps_left = depth + 1, jumps_left - 1
                    trail[depth], tried[depth] = there, 0
                else:
                    depth -= 1
                    if depth < 0:
                        break
                    there, middle = trail[depth], board.steps[trail[depth], tried[depth] - 1, 0]
                for cell in (here, middle, there):
                    change, more = _flip(board, cell, pegs, neighbours, filled)
                    score, regions, key = score + change, regions + more, key ^ board.keys[cell]
                    for n in range(pagodas):
                        totals[n] += (2 * pegs[cell] - 1) * board.pagodas[cell, n]
                if not onwards:
                    continue
                is_goal, is_alive = False, regions <= most_regions and score < cutoff
                for goal in goals:
                    is_goal |= goal == key
                for n in range(pagodas):
                    is_alive &= totals[n] >= board.needed[n]
                if is_goal or (is_alive and kept.seen[key & slots] != key):
                    place = kept.state[0]
                    if place == len(kept.scores):
                        return row
                    kept.seen[key & slots] = kept.keys[place] = key
                    kept.parents[place], kept.scores[place] = row, score
                    for byte in range(level.shape[1]):
                        kept.positions[place, byte] = 0
                    for cell in range(cells):
                        kept.positions[place, cell >> 3] |= pegs[cell] << (cell & 7)
                    kept.state[0], kept.state[1] = place + 1, is_goal
                    if is_goal:
                        return row
    return end
