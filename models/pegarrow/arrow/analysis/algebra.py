"""The algebra of presses over Z/8: final = initial + A · presses, with A over the free cells.

A is symmetric, so its kernel does two jobs. Adding a kernel vector to the presses changes no arrow. And
the final directions can be reached exactly when y · (final − initial) ≡ 0 for every kernel vector y.
Z/8 is not a field: pivots of 2 and 4 occur, and the kernel's size is a power of 2, not 8^nullity.

A vector is packed into one integer, a byte to an entry, so that a row operation is one multiply and add.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import gcd
from operator import mul

from pegarrow.arrow.puzzle import ArrowPuzzle, ArrowSolution, Path, heading
from pegarrow.core.cells import Cell, label


@dataclass(frozen=True)
class Congruence:
    """Σ weight × final direction ≡ total (mod modulus), whatever is pressed."""

    weights: Mapping[Cell, int]
    total: int
    modulus: int

    def holds(self, directions: Mapping[Cell, int]) -> bool:
        return sum(w * directions[cell] for cell, w in self.weights.items()) % self.modulus == self.total

    def __str__(self) -> str:
        terms = [f"{w}×" * (w > 1) + label(cell) for cell, w in self.weights.items()]
        shown = terms if len(terms) <= 12 else [*terms[:12], f"… ({len(terms)} terms)"]
        return f"{' + '.join(shown)} ≡ {self.total} (mod {self.modulus})"


def along_the_band(puzzle: ArrowPuzzle, cells: Iterable[Cell]) -> list[Cell]:
    """Line by line across the board's short side, which keeps neighbours close together."""
    return sorted(cells) if puzzle.width > puzzle.height else sorted(cells, key=lambda cell: cell[::-1])


class Algebra:
    """A in Howell form, found in O(cells × band) row operations."""

    def __init__(self, puzzle: ArrowPuzzle, check: Callable[[], None] = lambda: None) -> None:
        self.puzzle = puzzle
        self.cells = along_the_band(puzzle, puzzle.free)
        self._check = check
        self._mask = _pack([7] * (len(self.cells) + 1))
        self._operations: list[tuple[int, int, int]] = []  # Row += factor × other row.
        self._pivots: dict[int, tuple[int, int, bytes]] = {}  # By column: row, its entry, those after it.
        self._vanished: list[int] = []  # Rows that became zero.
        self._eliminate()

    @cached_property
    def _kernel(self) -> list[int]:
        """Packed vectors whose subsets sum to each vector of the kernel exactly once."""
        basis = []
        nothing = [0] * (2 * len(self.cells))
        for column in range(len(self.cells)):
            choices = gcd(8, self._pivots[column][1]) if column in self._pivots else 8
            if choices > 1:
                self._check()
                vector = [0] * column + [8 // choices]
                self._substitute(vector, nothing, column)
                basis += [_pack(vector) * times & self._mask for times in (1, 2, 4) if times < choices]
        return basis

    @property
    def kernel(self) -> list[dict[Cell, int]]:
        """Press vectors whose subsets sum, mod 8, to each vector that changes no arrow exactly once."""
        return [
            dict(zip(self.cells, v.to_bytes(len(self.cells), "little"), strict=True)) for v in self._kernel
        ]

    @property
    def kernel_size(self) -> int:
        return 1 << len(self._kernel)

    @property
    def vectors_per_path(self) -> int:
        """Press vectors for each reachable path: the kernel, once for each direction left to the goal."""
        if not self._goal_is_loose:
            return self.kernel_size
        place = 8 * self.cells.index(self.puzzle.goal)
        return self.kernel_size * gcd(8, *(vector >> place & 7 for vector in self._kernel))

    def presses(self, directions: Mapping[Cell, int]) -> dict[Cell, int] | None:
        """Press counts that give the free cells these directions, or None if there are none."""
        wanted = [directions[cell] - self.puzzle.arrows[cell] for cell in self.cells] + [0] * len(self.cells)
        for row, other, factor in self._operations:
            wanted[row] = (wanted[row] + factor * wanted[other]) % 8
        if any(wanted[row] % 8 for row in self._vanished):
            return None
        vector = [0] * len(self.cells)
        self._substitute(vector, wanted, len(vector))
        return dict(zip(self.cells, vector, strict=True))

    def solutions(self, path: Path) -> Iterator[ArrowSolution]:
        """Every press vector that makes this Hamiltonian path; none if it cannot be reached."""
        puzzle, size = self.puzzle, len(self.cells)
        directions = directions_along(path)
        for last in range(8) if self._goal_is_loose else [puzzle.exit or 0]:
            first = self.presses(directions | {puzzle.goal: last})
            if first is not None:
                for vector in self._coset(_pack(first.values())):
                    presses = dict(zip(self.cells, vector.to_bytes(size, "little"), strict=True))
                    yield puzzle.solution(presses, path)

    def congruences(self, known: Mapping[Cell, int] | None = None) -> list[Congruence]:
        """Conditions that hold exactly when a path can be reached, each as short as we can make it.

        `known` gives directions that every path shares, and those cells do not count towards the length.
        A goal that may point anywhere is eliminated, so that only the path's own arrows appear.
        """
        known = known or {}
        unknown = _pack(7 * (cell not in known) for cell in self.cells)
        vectors = self._without_goal() if self._goal_is_loose else self._kernel
        short = _Span(self._mask, unknown)
        for vector in vectors:
            self._check()
            short.add(vector)
        broken = [c for c in map(self._congruence, short.invisible) if not c.holds(known)]
        needed = _Span(self._mask, unknown)
        ranked = sorted(short.rows.values(), key=lambda v: (_length(v & unknown), -_order(v & unknown)))
        return broken or [self._congruence(vector) for vector in ranked if needed.add(vector)]

    @property
    def _goal_is_loose(self) -> bool:
        return self.puzzle.exit is None and self.puzzle.goal not in self.puzzle.locked

    def _without_goal(self) -> list[int]:
        """Generators of the kernel vectors that are 0 at the goal."""
        span = _Span(self._mask, 7 << 8 * self.cells.index(self.puzzle.goal))
        for vector in self._kernel:
            span.add(vector)
        return span.invisible

    def _congruence(self, vector: int) -> Congruence:
        entries = vector.to_bytes(len(self.cells), "little")
        common = gcd(8, *entries)
        weights = {cell: entry // common for cell, entry in zip(self.cells, entries, strict=True) if entry}
        total = sum(weight * self.puzzle.arrows[cell] for cell, weight in weights.items())
        return Congruence(weights, total % (8 // common), 8 // common)

    def _eliminate(self) -> None:
        size, mask = len(self.cells), self._mask
        column_of = {cell: column for column, cell in enumerate(self.cells)}
        entering: list[dict[int, int]] = [{} for _ in range(size)]
        for row, cell in enumerate(self.cells):
            columns = [column_of[other] for other in self.puzzle.turned_by[cell]]
            entering[min(columns)][row] = sum(1 << 8 * (column - min(columns)) for column in columns)
        active: dict[int, int] = {}  # Shifted, so that the lowest byte is the current column.
        for column in range(size):
            self._check()
            active |= entering[column]
            if live := [row for row, vector in active.items() if vector & 7]:
                # The entry with the fewest factors of 2 divides the others. A short row keeps the band.
                chosen = min(live, key=lambda row: (gcd(8, active[row] & 7), active[row]))
                pivot = active.pop(chosen)
                entry = pivot & 7
                for row in live:
                    if row != chosen:
                        factor = _divide(-active[row] & 7, entry)
                        active[row] = active[row] + factor * pivot & mask
                        self._operations.append((row, chosen, factor))
                if entry % 2 == 0:  # The multiple that clears an even pivot still binds later columns.
                    factor = 8 // gcd(8, entry)
                    active[size + column] = factor * pivot & mask
                    self._operations.append((size + column, chosen, factor))
                self._pivots[column] = chosen, entry, _unpack(pivot >> 8)
            self._vanished += [row for row, vector in active.items() if not vector]
            active = {row: vector >> 8 for row, vector in active.items() if vector}

    def _substitute(self, vector: list[int], wanted: list[int], end: int) -> None:
        """Fill in the entries before `end`. The Howell form ensures that each division is exact."""
        for column in reversed(range(end)):
            if column in self._pivots:
                row, entry, rest = self._pivots[column]
                later = sum(map(mul, rest, vector[column + 1 : column + 1 + len(rest)]))
                vector[column] = _divide((wanted[row] - later) % 8, entry)

    def _coset(self, vector: int) -> Iterator[int]:
        """The vector plus each of the kernel's, in Gray-code order and constant memory."""
        steps = list(self._kernel)
        yield vector
        for number in range(1, self.kernel_size):
            flipped = (number & -number).bit_length() - 1
            vector = vector + steps[flipped] & self._mask
            steps[flipped] = 7 * steps[flipped] & self._mask
            yield vector


def directions_along(path: Path) -> dict[Cell, int]:
    """Where each cell but the last must point."""
    return {cell: heading(cell, following) for cell, following in pairwise(path)}


class _Span:
    """An echelon basis over Z/8 of the entries under `visible`, with one row for each lowest set bit."""

    def __init__(self, mask: int, visible: int) -> None:
        self._mask, self._visible = mask, visible
        self.rows: dict[int, int] = {}
        self.invisible: list[int] = []  # Generate the vectors added that have no visible entry.

    def add(self, vector: int) -> bool:
        """Whether the vector's visible part was new."""
        while seen := vector & self._visible:
            lowest = seen & -seen
            if lowest not in self.rows:
                self.rows[lowest] = vector
                self.add(2 * vector & self._mask)
                return True
            if seen < self.rows[lowest] & self._visible:  # Keep the row that ends sooner.
                vector, self.rows[lowest] = self.rows[lowest], vector
            vector = vector + 7 * self.rows[lowest] & self._mask
        if vector:
            self.invisible.append(vector)
        return False


def _pack(entries: Iterable[int]) -> int:
    return int.from_bytes(bytes(entries), "little")


def _unpack(vector: int) -> bytes:
    return vector.to_bytes((vector.bit_length() + 7) // 8, "little")


def _length(vector: int) -> int:
    """From the first entry that is not 0 to the last."""
    return len(_unpack(vector).lstrip(b"\0"))


def _order(vector: int) -> int:
    return 8 // gcd(8, *_unpack(vector))


def _divide(value: int, entry: int) -> int:
    """An x with x × entry ≡ value. Each odd number is its own inverse modulo 8."""
    power = entry & -entry
    return value // power * (entry // power) % 8
