"""One end of a sweep: the positions after each number of jumps, made forwards or undone backwards."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from pegarrow.core.cells import Cell
from pegarrow.core.context import Context
from pegarrow.peg.analysis.window import Window
from pegarrow.peg.puzzle import Jump, Position, play
from pegarrow.peg.search import kernel
from pegarrow.peg.search.kernel import COUNTS, LIMB_BITS, MOVES, Tables, Words

_ROWS_A_TURN = 20_000
_CHILDREN_A_TURN = 200_000
_FULLEST = 0.8


class TooLarge(Exception):
    """A level passed the size that the caller allowed."""


def pack(window: Window, cells: Iterable[Cell]) -> Words:
    return np.frombuffer(window.bits(cells).to_bytes(8 * _words(window), "little"), np.uint64)


def _words(window: Window) -> int:
    return (len(window.cells) + 63) // 64


def _as_integer(words: Words) -> int:
    return int.from_bytes(words.tobytes(), "little")


class Levels:
    """`rows` is the newest level. Earlier ones are kept to trace a game back, unless only counting."""

    def __init__(
        self,
        window: Window,
        context: Context,
        mode: int,
        firsts: Iterable[Position],
        *,
        backwards: bool = False,
        most: float = np.inf,
    ) -> None:
        self.window, self.context, self.mode, self.backwards, self.most = (
            window,
            context,
            mode,
            backwards,
            most,
        )
        self.words = _words(window)
        self.childless: Words | None = None  # A row of the level before that had no jump.
        self._tables = self._make_tables()
        self._earlier: list[Words] = []
        self._width = (0,) * self.words
        self._growth = 4.0
        positions = list(firsts)
        self.pegs = len(positions[0])
        keys = [self._least(position)[0] for position in positions]
        extra = {COUNTS: 1, MOVES: 1 + self.words}.get(mode, 0)
        self.rows: Words = np.zeros((len(set(keys)), self.words + extra), np.uint64)
        for row, key in zip(self.rows, sorted(set(keys)), strict=True):
            row[: self.words] = np.frombuffer(key.to_bytes(8 * self.words, "little"), np.uint64)
            if mode == COUNTS:
                row[self.words] = keys.count(key)

    def advance(self) -> None:
        if self.mode == COUNTS:
            self._widen_counts()
        rows, size = self.rows, 0
        fan = max(1, min(len(self.window.jumps), 6 * self.pegs))  # The most children that a row can have.
        turn = max(1, _CHILDREN_A_TURN // fan)
        children = np.empty((min(turn, len(rows)) * fan, rows.shape[1]), np.uint64)
        table = self._empty(1.6 * self._growth * len(rows) + len(children) / 4 + 1)
        self.childless = None
        for begin in range(0, len(rows), turn):
            self.context.check()
            born, childless = kernel.expand(
                self._tables, self.mode, self._width, rows[begin : begin + turn], children
            )
            if size + born > _FULLEST * len(table):
                table = self._table_of(table[: kernel.gather(table, self.words)], 2.5 * (size + born))
            size += kernel.merge(self.mode, self._width, children[:born], table)[0]
            if size > self.most:
                raise TooLarge
            if childless >= 0:
                self.childless = rows[begin + childless]
        if self.mode != COUNTS:
            self._earlier.append(rows)
        kernel.gather(table, self.words)
        table.resize((size, table.shape[1]), refcheck=False)  # Gives the rest back without a copy.
        self.rows, self._growth = table, size / max(len(rows), 1)
        self.pegs += 1 if self.backwards else -1
        self.context.spend(positions=size)

    def mirror(self, ahead: "Levels") -> None:
        """Go on from the complements of the other end's level. It needs a target that is the start's complement.

        A jump from P to Q is also a jump from Q's complement to P's. So the games from the start to P are as
        many as those from P's complement to the target. A complement may not be the least of its images, but
        the positions one jump on are again.
        """
        self.context.limits.reserve(ahead.rows.nbytes)
        self.rows, self.pegs = ahead.rows.copy(), len(self.window.cells) - ahead.pegs
        self.rows[:, : self.words] ^= pack(self.window, self.window.cells)
        self._growth = ahead._growth
        self.advance()

    def keep(self, test: Callable[[Words], NDArray[np.bool_]]) -> Words:
        """Keep the rows that pass, and give the others."""
        self.context.limits.reserve(self.rows.nbytes)
        verdicts = [np.zeros(0, np.bool_)]
        for begin in range(0, len(self.rows), _ROWS_A_TURN):
            self.context.check()
            verdicts.append(test(self.rows[begin : begin + _ROWS_A_TURN]))
        passed = np.concatenate(verdicts)
        self.rows, others = self.rows[passed], self.rows[~passed]
        return others

    def common(self, other: "Levels") -> tuple[Words, Words]:
        """The rows, ours and theirs, of the positions that both newest levels have."""
        if len(other.rows) > len(self.rows):
            return other.common(self)[::-1]
        table = other._table_of(other.rows, 1.5 * len(other.rows) + 1)
        places = np.empty(len(self.rows), np.int64)
        kernel.locate(self.rows, table, self.words, places)
        return self.rows[places >= 0], table[places[places >= 0]]

    def position(self, words: Words) -> Position:
        bits = _as_integer(words[: self.words])
        return frozenset(cell for number, cell in enumerate(self.window.cells) if bits >> number & 1)

    def counts(self, rows: Words) -> list[int]:
        limbs = rows[:, self.words :].astype(object)
        totals: list[int] = sum(limbs[:, n] << LIMB_BITS * n for n in range(limbs.shape[1])).tolist()  # type: ignore[union-attr]
        return totals

    def orbit_sizes(self, rows: Words) -> list[int]:
        """How many different images each row's position has."""
        keys = np.ascontiguousarray(rows[:, : self.words]).view(np.uint8)
        bits = np.unpackbits(keys, axis=1, count=len(self.window.cells), bitorder="little")
        fixing = sum((bits[:, image] == bits).all(axis=1).astype(np.int64) for image in self._tables.images.T)
        sizes: list[int] = (len(self.window.symmetries) // np.asarray(fixing)).tolist()
        return sizes

    def trace(self, position: Position, joint: Cell | None = None) -> list[Jump]:
        """The jumps between this end and a position of its levels, in playing order.

        For moves, they are the fewest, counting one less if they meet the rest of the game at `joint`.
        """
        depth = len(self._earlier) - abs(len(position) - self.pegs)
        leaves, arrives = (1, 0) if self.backwards else (0, 1)
        trail = []
        for rows in reversed(self._earlier[:depth]):
            options = {jump: self._least(play(position, jump)) for jump in self._arrivals(position)}
            first_words = np.array([key % 2**64 for key, _ in options.values()], np.uint64)
            stored = {_as_integer(row[: self.words]): row for row in rows[np.isin(rows[:, 0], first_words)]}
            costs = {}
            for jump, (key, image) in options.items():
                if key in stored and self.mode != MOVES:
                    costs[jump] = 0
                elif key in stored:
                    moves, free = int(stored[key][self.words]), self.position(stored[key][self.words + 1 :])
                    costs[jump] = moves + (image[jump[leaves]] not in free) - (jump[arrives] == joint)
            jump = min(costs, key=costs.__getitem__)
            position, joint = play(position, jump), jump[leaves]
            trail.append(jump)
        return trail if self.backwards else trail[::-1]

    def _arrivals(self, position: Position) -> list[Jump]:
        """The jumps by which this end may have come to the position."""
        pattern = [self.backwards, self.backwards, not self.backwards]
        return [jump.ends for jump in self.window.jumps if [cell in position for cell in jump] == pattern]

    def _least(self, position: Position) -> tuple[int, dict[Cell, Cell]]:
        images = (
            (self.window.bits(map(image.__getitem__, position)), image) for image in self.window.symmetries
        )
        return min(images, key=lambda pair: pair[0])

    def _make_tables(self) -> Tables:
        window = self.window
        cells, ways, symmetries = len(window.cells), len(window.puzzle.lattice.steps), len(window.symmetries)
        steps = np.arange(cells, dtype=np.int32).repeat(2 * ways).reshape(cells, ways, 2)
        self.context.limits.reserve(8 * cells * ways * symmetries * self.words)
        flips = np.zeros((cells, ways, symmetries, self.words), np.uint64)
        images = np.array(
            [[window.index[image[cell]] for image in window.symmetries] for cell in window.cells], np.int32
        )
        filled = [0] * cells
        for jump in window.jumps:
            leaves, middle, arrives = (window.index[cell] for cell in jump[:: -1 if self.backwards else 1])
            steps[leaves, filled[leaves]] = middle, arrives
            filled[leaves] += 1
        for image in (images[:, None].repeat(ways, axis=1), images[steps[..., 0]], images[steps[..., 1]]):
            flips[*np.indices(image.shape), image >> 6] |= np.uint64(1) << (image & 63).astype(np.uint64)
        room = (
            np.zeros((symmetries, self.words), np.uint64),
            np.zeros(cells + 1, np.int32),
            np.zeros((cells * ways + 1, 2), np.int32),
        )
        return Tables(steps, int(not self.backwards), images, flips, *room)

    def _empty(self, slots: float) -> Words:
        self.context.limits.reserve(int(slots) * self.rows.shape[1] * 8)
        return np.zeros((int(slots), self.rows.shape[1]), np.uint64)

    def _table_of(self, rows: Words, slots: float) -> Words:
        table = self._empty(slots)
        kernel.merge(self.mode, self._width, rows, table)
        return table

    def _widen_counts(self) -> None:
        """No new count passes the old total times the jumps, so add a limb while that could overflow."""
        total = self.rows[:, -1].sum(dtype=np.float64) + len(self.rows)
        if total * len(self.window.jumps) > 2 ** (LIMB_BITS - 1):
            self.rows = np.pad(self.rows, ((0, 0), (0, 1)))
