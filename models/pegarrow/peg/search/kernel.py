"""The compiled loops of the level sweep: one jump from every position, merged in a hash table.

A row is a position in 64-bit words, then its payload. A row of zeros is an empty slot, since a position
always has a peg. Only the smallest of a position's symmetric images is stored.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from pegarrow.core.compiling import compiled

Words = NDArray[np.uint64]
Numbers = NDArray[np.int32]

# Payloads. PLAIN has none. COUNTS has the games that reach the position or an image of it, in limbs.
# MOVES has the fewest moves so far, then the cells from which a game with so few can go on for free.
PLAIN, COUNTS, MOVES = range(3)
LIMB_BITS = 62

_LIMB = np.uint64(2**LIMB_BITS - 1)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_ONE, _NONE = np.uint64(1), np.uint64(0)
_AHEAD = 32  # Slots that are fetched together. One at a time, the sweep would mostly wait for memory.

# Has an entry for each word of a position. A tuple's length is part of its type, so loops over words unroll.
Width = tuple[int, ...]

# The kernels allocate nothing, and reference counting in their inlined helpers would only slow them.
_compiled = compiled(_nrt=False)


class Tables(NamedTuple):
    steps: Numbers  # By the cell that a peg leaves: rows of (middle, cell it arrives at).
    middle_is_full: int  # 1 for jumps, 0 for jumps undone.
    images: Numbers  # By cell and symmetry.
    flips: Words  # By cell, step and symmetry: the three bits that change.
    parent: Words  # Room to work in: a position's images, its pegs, and its legal steps.
    pegs: Numbers
    legal: Numbers


@njit(inline="always")
def _bit(cell: int) -> np.uint64:
    return _ONE << np.uint64(cell & 63)


@njit(inline="always")
def _holds(rows: Words, row: int, first_word: int, cell: int) -> bool:
    return bool(rows[row, first_word + (cell >> 6)] & _bit(cell))


@njit(inline="always")
def _home(table: Words, keys: Words, row: int, words: int) -> int:
    mixed = _NONE
    for word in range(words):
        mixed = (mixed ^ keys[row, word]) * _MIX
        mixed ^= mixed >> np.uint64(29)
    return int(np.int64((mixed * _MIX >> np.uint64(32)) * np.uint64(len(table)) >> np.uint64(32)))


@njit(inline="always")
def _slot(table: Words, keys: Words, row: int, words: int) -> tuple[int, bool]:
    """Where the position is or belongs, and whether it is there."""
    place = _home(table, keys, row, words)
    while True:
        used, differs = _NONE, _NONE
        for word in range(words):
            used |= table[place, word]
            differs |= table[place, word] ^ keys[row, word]
        if not used or not differs:
            return place, bool(used)
        place = place + 1 if place + 1 < len(table) else 0


@_compiled
def expand(tables: Tables, mode: int, width: Width, rows: Words, children: Words) -> tuple[int, int]:
    """Write a row for each jump of each row. Give their number, and a row that has no jump or -1."""
    steps, middle_is_full, images, flips, parent, pegs, legal = tables
    words, symmetries, ways = len(width), len(parent), steps.shape[1]
    size, childless = 0, -1
    for row in range(len(rows)):
        count = options = 0
        for cell in range(len(steps)):
            pegs[count] = cell
            count += _holds(rows, row, 0, cell)
        for peg in range(count):
            for way in range(ways):
                legal[options, 0], legal[options, 1] = pegs[peg], way
                options += _is_open(steps, middle_is_full, rows, row, pegs[peg], way)
        if not options:
            childless = row
        for symmetry in range(symmetries):
            for word in range(words):
                bits = _NONE if symmetry else rows[row, word]
                for peg in range(count if symmetry else 0):
                    cell = images[pegs[peg], symmetry]
                    bits |= _bit(cell) if words == 1 or cell >> 6 == word else _NONE
                parent[symmetry, word] = bits
        for option in range(options):
            origin, way = legal[option, 0], legal[option, 1]
            for word in range(words):
                children[size, word] = parent[0, word] ^ flips[origin, way, 0, word]
            if mode == MOVES:
                landing, goes_on = steps[origin, way, 1], False
                for onward in range(ways):
                    goes_on |= _is_open(steps, middle_is_full, children, size, landing, onward)
            for symmetry in range(1, symmetries):
                smaller = False
                for word in range(words):
                    this, best = (
                        parent[symmetry, word] ^ flips[origin, way, symmetry, word],
                        children[size, word],
                    )
                    smaller = (this < best) | (smaller & (this == best))
                for word in range(words):
                    this, best = (
                        parent[symmetry, word] ^ flips[origin, way, symmetry, word],
                        children[size, word],
                    )
                    children[size, word] = this if smaller else best
            for column in range(words, rows.shape[1]):
                children[size, column] = rows[row, column] if mode == COUNTS else _NONE
            if mode == MOVES:
                children[size, words] = rows[row, words] + (
                    _NONE if _holds(rows, row, words + 1, origin) else _ONE
                )
                for symmetry in range(
                    symmetries if goes_on else 0
                ):  # A symmetric position goes on in each image.
                    differs = _NONE
                    for word in range(words):
                        differs |= (
                            parent[symmetry, word] ^ flips[origin, way, symmetry, word] ^ children[size, word]
                        )
                    if not differs:
                        cell = images[landing, symmetry]
                        children[size, words + 1 + (cell >> 6)] |= _bit(cell)
            size += 1
    return size, childless


@njit(inline="always")
def _is_open(steps: Numbers, middle_is_full: int, rows: Words, row: int, cell: int, way: int) -> bool:
    """A step that does not exist arrives where it left, which is never empty."""
    middle, landing = steps[cell, way, 0], steps[cell, way, 1]
    return (_holds(rows, row, 0, middle) == middle_is_full) & ~_holds(rows, row, 0, landing)


@_compiled
def merge(mode: int, width: Width, rows: Words, table: Words) -> tuple[int, np.uint64]:
    """Add rows to the table, and give how many were new. The second value only keeps the fetching alive."""
    words, added, fetched = len(width), 0, _NONE
    for row in range(len(rows)):
        if row % _AHEAD == 0:
            for later in range(row, min(row + _AHEAD, len(rows))):
                fetched ^= table[_home(table, rows, later, words), 0]
        place, known = _slot(table, rows, row, words)
        added += not known
        if not known or (mode == MOVES and rows[row, words] < table[place, words]):
            for column in range(rows.shape[1]):
                table[place, column] = rows[row, column]
        elif mode == MOVES and rows[row, words] == table[place, words]:
            for word in range(words):
                table[place, words + 1 + word] |= rows[row, words + 1 + word]
        elif mode == COUNTS:
            carry = _NONE
            for limb in range(words, rows.shape[1]):
                carry += table[place, limb] + rows[row, limb]
                table[place, limb] = carry & _LIMB
                carry >>= np.uint64(LIMB_BITS)
    return added, fetched


@_compiled
def gather(table: Words, words: int) -> int:
    """Move the table's rows to its front, and give their number."""
    size = 0
    for row in range(len(table)):
        used = _NONE
        for word in range(words):
            used |= table[row, word]
        for column in range(table.shape[1]):
            table[size, column] = table[row, column]
        size += used != _NONE
    return size


@_compiled
def locate(rows: Words, table: Words, words: int, places: NDArray[np.int64]) -> None:
    """For each row, the slot of its position in the table, or -1."""
    for row in range(len(rows)):
        place, known = _slot(table, rows, row, words)
        places[row] = place if known else -1
