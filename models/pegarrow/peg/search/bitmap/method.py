"""The passes of the bitmap count. The package says how it works."""

from functools import partial

import numpy as np

from pegarrow.core.context import Context
from pegarrow.core.independence import Part, record
from pegarrow.core.limits import Stopped
from pegarrow.core.method import Method
from pegarrow.core.questions import Question
from pegarrow.core.results import Stop
from pegarrow.core.threads import Each, threads
from pegarrow.peg.analysis.window import Window, window_of
from pegarrow.peg.board import Position
from pegarrow.peg.puzzle import PegPuzzle, can_end_early, last_position
from pegarrow.peg.search.bitmap import kernel
from pegarrow.peg.search.bitmap.kernel import Numbers, Ranks, Steps, Words
from pegarrow.peg.search.bitmap.layout import Layout

MOST_HOLES = 42  # The bitmap doubles with each hole. On a square lattice, it takes 32 GB for so many.
MOST_DEPENDENTS = 12  # The tables double with each dependent hole.
# A number is stored in limbs. On so few holes a position has under 2^16 jumps, so no sum overflows.
LIMB_BITS = 48


class _Bitmap:
    """One bit for each position, and the passes over them. At first only the start's bit is set."""

    def __init__(self, layout: Layout, start: Position, context: Context, each: Each) -> None:
        context.limits.reserve((8 + 2 * 4) * layout.words)  # The bitmap, and the ranks of two levels.
        self._layout, self._context, self._each = layout, context, each
        self._masks = layout.masks()
        self._made, self._undone = layout.steps(False, context.check), layout.steps(True, context.check)
        self._bits = np.zeros(layout.words, np.uint64)
        # For each number of pegs, the most positions that are set in each chunk.
        self._most_set = {len(start): [1] * layout.chunks}
        self.add(layout.index(start))

    def __contains__(self, index: int) -> bool:
        return bool(int(self._bits[index // 64]) >> index % 64 & 1)

    def add(self, index: int) -> None:
        self._bits[index // 64] |= np.uint64(1 << index % 64)

    def reach(self, pegs: int) -> int:
        """Set the bits of the positions with so many pegs that have a parent, and return their number."""
        self._most_set[pegs] = self._mark(self._undone, pegs)
        size = sum(self._most_set[pegs])
        self._context.spend(positions=size)
        return size

    def clear(self, pegs: int) -> None:
        """Clear the last level. None of its positions has a child that is set."""
        self._mark(self._made, pegs)

    def count_games(self, first: int, last: int) -> int:
        """Count the games from the start, which has `first` pegs, to the set positions that have `last`."""
        layout = self._layout
        # Each of those has one way to finish, so all the words can share one run of ones.
        ways, starts = np.ones((1, 64), np.uint64), np.zeros(layout.chunks, np.uint64)
        ranks, child_ranks = np.zeros(layout.words, np.uint32), np.zeros(layout.words, np.uint32)
        for pegs in range(last + 1, first + 1):
            add_up = partial(self._add_up, pegs, Numbers(ways, starts, child_ranks), ranks)
            pieces = self._each(add_up, range(layout.chunks))
            del add_up, ways  # Free the children's numbers before the pieces are copied.
            self._context.limits.reserve(3 * sum(piece.nbytes for piece in pieces))
            starts = np.cumsum([0, *(piece.shape[1] for piece in pieces)], dtype=np.uint64)
            ways = _carried(np.hstack(pieces))
            del pieces
            ranks, child_ranks = child_ranks, ranks
        return sum(int(limb[0]) << LIMB_BITS * place for place, limb in enumerate(ways))

    def _mark(self, steps: Steps, pegs: int) -> list[int]:
        """Run `kernel.mark` on a level, and return how many of its positions are set in each chunk."""

        def mark(chunk: int) -> int:
            self._context.check()
            return kernel.mark(self._masks, steps, self._bits, pegs, chunk)

        return self._each(mark, range(self._layout.chunks))

    def _add_up(self, pegs: int, children: Numbers, ranks: Ranks, chunk: int) -> Words:
        """Run `kernel.add_up` on a chunk, and return the ways to finish of its winnable positions."""
        self._context.check()
        room = self._most_set[pegs][chunk]
        ways = np.empty((len(children.ways), room), np.uint64)
        if not room:
            return ways
        scratch = np.empty((4, len(self._made.offsets)), np.uint64)
        winnable = kernel.add_up(
            self._masks, self._made, self._bits, pegs, children, ranks, ways, chunk, scratch
        )
        return ways[:, :winnable].copy()


def _carried(ways: Words) -> Words:
    """Carry each limb's excess into the next, and add a limb if the last has any."""
    for place in range(len(ways)):
        if ways[place].max() >> LIMB_BITS:
            if place + 1 == len(ways):
                ways = np.pad(ways, ((0, 1), (0, 0)))
            ways[place + 1] += ways[place] >> LIMB_BITS
            ways[place] &= np.uint64(2**LIMB_BITS - 1)
    return ways


def obstacle(window: Window) -> str | None:
    """Say why the bitmap cannot count this puzzle's games, or return None if it can."""
    if window.puzzle.holes is None or len(window.cells) > MOST_HOLES:
        return f"it needs a bounded board of at most {MOST_HOLES} holes"
    if can_end_early(window.puzzle):
        return "it needs a goal that is one position, or no goal"
    if Layout(window).dependents > MOST_DEPENDENTS:
        return f"it needs a board with at most 2^{MOST_DEPENDENTS} position classes"
    return None


def count(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    """Count the games that end on the target or, with no goal, leave the fewest pegs."""
    record(Part.BITMAP)
    window = window_of(puzzle, context)
    if reason := obstacle(window):
        raise Stopped(Stop.METHOD, reason)
    if window.refutation:
        return 0
    layout, target, first = Layout(window), last_position(puzzle), len(puzzle.pegs)
    if target is not None and not layout.has(target):
        return 0
    with threads(context.workers, context.limits) as each:
        bitmap = _Bitmap(layout, puzzle.pegs, context, each)
        last = first
        while last > len(target or ()) and bitmap.reach(last - 1):
            last -= 1
        if target is not None:
            if layout.index(target) not in bitmap:
                return 0
            bitmap.clear(last)
            bitmap.add(layout.index(target))
        return bitmap.count_games(first, last)


METHODS = [
    Method(
        "bitmap",
        "peg",
        "compiled count with one bit for each position, for nearly full boards",
        count=count,
        uses=(Part.WINDOW, Part.BITMAP),
    )
]
