"""Numbers the positions of a puzzle, and builds the tables that the kernels read. The package defines the terms."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from pegarrow.peg.analysis.window import Window
from pegarrow.peg.board import Hole, Position
from pegarrow.peg.search.bitmap.kernel import Masks, Steps, Words

WORD_BITS = 6  # So many pivot holes choose a bit within a word.
# So many more choose a word within a chunk, which is the work between two looks at the limits.
CHUNK_BITS = 16


def _reduced(vectors: Iterable[int]) -> dict[int, int]:
    """Row-reduce vectors of bits modulo 2. Return each row by its pivot, a bit that no other row has."""
    rows: dict[int, int] = {}
    for vector in vectors:
        for pivot, row in rows.items():
            vector ^= row if vector & pivot else 0
        if vector:
            pivot = vector & -vector
            rows = {other: row ^ vector if row & pivot else row for other, row in rows.items()} | {
                pivot: vector
            }
    return rows


def _all_sums(first: int, vectors: list[int]) -> Words:
    """Return `first` plus each subset of the vectors, modulo 2. Bit n of an entry's number stands for vector n."""
    sums = np.array([first], np.uint64)
    for vector in vectors:
        sums = np.concatenate([sums, sums ^ np.uint64(vector)])
    return sums


def _packed(flags: np.ndarray) -> Words:
    """Pack the last axis of an array of Booleans into words."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    return np.packbits(np.pad(flags, padding), axis=-1, bitorder="little").copy(order="C").view(np.uint64)


class Layout:
    """The index of the positions in a window, for those that differ from the start by a sum of jumps.

    Here a position is packed into an integer with the pivot holes in the lowest bits, so those bits are its index.

    Attributes:
        pivots: The number of pivot holes.
        dependents: The number of other holes.
        words: The length of the bitmap.
        chunks: The number of chunks in it.
    """

    def __init__(self, window: Window) -> None:
        self._window = window
        pivots = _reduced(map(window.bits, window.jumps))
        order = sorted(window.cells, key=lambda hole: window.bits([hole]) not in pivots)
        self._bit = {hole: 1 << number for number, hole in enumerate(order)}
        rows = _reduced(map(self._pack, window.jumps))
        self._rows = [rows[pivot] for pivot in sorted(rows)]
        self.pivots, self.dependents = len(rows), len(order) - len(rows)
        self.words = 1 << max(0, self.pivots - WORD_BITS)
        self._chunk_bits = min(CHUNK_BITS, self.words.bit_length() - 1)
        self.chunks = self.words >> self._chunk_bits
        self._word_holes = (self.words - 1) << WORD_BITS  # The mask of the holes that choose a word.

    def has(self, position: Position) -> bool:
        """Whether a position differs from the start by a sum of jumps. Only then has it an index."""
        return self._at_index_0(self._pack(position)) == self._first

    def index(self, position: Position) -> int:
        """Return the number of a position's bit."""
        return self._pack(position) % (1 << self.pivots)

    def masks(self) -> Masks:
        """Build the tables of the levels."""
        syndromes = np.concatenate([self._places, self._chunk_starts]) >> np.uint64(self.pivots)
        pegs = np.bitwise_count(self._within_a_word)[:, None, :]
        levels = _packed(pegs == np.arange(WORD_BITS + self.dependents + 1)[:, None])[..., 0]
        return Masks(np.uint64(self._chunk_bits), syndromes, levels)

    def steps(self, backwards: bool, check: Callable[[], None]) -> Steps:
        """Build the tables that make the jumps or, `backwards`, undo them. `check` may raise to stop the work."""
        jumps = self._window.jumps
        touched = np.array([self._pack(jump) for jump in jumps], np.uint64)
        before = np.array([self._pack(jump[2:] if backwards else jump[:2]) for jump in jumps], np.uint64)

        def allowing(positions: Words, holes: int, steps: slice) -> np.ndarray:
            """Tell for each position and each of some steps whether these holes are as the step needs them."""
            return np.asarray((positions[..., None] ^ before[steps]) & touched[steps] & np.uint64(holes) == 0)

        place_holes = ((1 << self._chunk_bits) - 1) << WORD_BITS
        allowed = np.zeros((len(self._places) + self.chunks, (len(jumps) + 63) // 64), np.uint64)
        legal = np.zeros((len(self._within_a_word), len(jumps)), np.uint64)
        # A dense graph has thousands of jumps, so their flags are packed 64 jumps at a time.
        for part in range(allowed.shape[1]):
            check()
            steps = slice(64 * part, 64 * part + 64)
            halves = (
                allowing(self._places, place_holes, steps),
                allowing(self._chunk_starts, self._word_holes - place_holes, steps),
            )
            allowed[:, part] = _packed(np.concatenate(halves))[:, 0]
            within = allowing(self._within_a_word, 2**64 - 1 - self._word_holes, steps)
            legal[:, steps] = _packed(within.swapaxes(1, 2))[..., 0]
        after, word_holes = before ^ touched, np.uint64(self._word_holes)
        offsets = ((after & word_holes) >> WORD_BITS) - ((before & word_holes) >> WORD_BITS)
        bit_holes = np.uint64(self._within_a_word.shape[1] - 1)
        shifts = ((after & bit_holes) - (before & bit_holes)) % 64
        return Steps(allowed, legal, offsets, shifts)

    def _pack(self, holes: Iterable[Hole]) -> int:
        return sum(self._bit[hole] for hole in holes)

    def _at_index_0(self, packed: int) -> int:
        """Add rows to a position until no pivot hole has a peg."""
        for number, row in enumerate(self._rows):
            packed ^= row if packed >> number & 1 else 0
        return packed

    @cached_property
    def _first(self) -> int:
        """The position with index 0. Any other is this one plus the rows of its full pivot holes."""
        return self._at_index_0(self._pack(self._window.puzzle.pegs))

    @cached_property
    def _chunk_starts(self) -> Words:
        """The first position of each chunk."""
        return _all_sums(self._first, self._rows[WORD_BITS + self._chunk_bits :])

    @cached_property
    def _places(self) -> Words:
        """What each word's first position differs by from that of its chunk."""
        return _all_sums(0, self._rows[WORD_BITS : WORD_BITS + self._chunk_bits])

    @cached_property
    def _within_a_word(self) -> Words:
        """For each syndrome, the positions of a word, less the holes that choose the word."""
        syndromes = np.arange(1 << self.dependents, dtype=np.uint64) << np.uint64(self.pivots)
        return syndromes[:, None] ^ _all_sums(0, self._rows[:WORD_BITS])
