"""The sums of several congruences as one vector, and a way to pick shifts of it that cancel an error."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from pegarrow.arrow.analysis.algebra import Congruence
from pegarrow.core.cells import Cell

T = TypeVar("T")
Pool = dict[int, tuple[T, ...]]  # For each total shift, choices that make it.

_POOL = 2**13


class Sums:
    """A vector is an integer with a byte for each congruence, reduced by its modulus."""

    def __init__(self, congruences: Sequence[Congruence]) -> None:
        self._congruences = congruences
        self.mask = self._pack(c.modulus - 1 for c in congruences)
        self.terms: dict[Cell, list[tuple[int, int]]] = {}  # For a cell: each congruence's number and weight.
        for number, congruence in enumerate(congruences):
            for cell, weight in congruence.weights.items():
                self.terms.setdefault(cell, []).append((number, weight))

    def _pack(self, sums: Iterable[int]) -> int:
        return int.from_bytes(
            bytes(s % c.modulus for s, c in zip(sums, self._congruences, strict=True)), "little"
        )

    def error(self, directions: Mapping[Cell, int]) -> int:
        return self._pack(
            sum(w * directions[cell] for cell, w in c.weights.items()) - c.total for c in self._congruences
        )

    def shift(self, before: Mapping[Cell, int], after: Mapping[Cell, int]) -> int:
        sums: dict[int, int] = defaultdict(int)
        for cell, way in before.items():
            if turn := after[cell] - way:
                for number, weight in self.terms.get(cell, ()):
                    sums[number] += weight * turn
        return sum(total % self._congruences[n].modulus << 8 * n for n, total in sums.items())


def cancel(
    sums: Sums, error: int, menus: Iterable[Mapping[int, T]], check: Callable[[], None]
) -> tuple[T, ...] | None:
    """At most one choice from each menu, such that their shifts and the error add up to 0. May miss some.

    Menus are multiplied out into pools. For a few congruences the first pool is enough. For more, pools
    are joined in pairs, each round keeping the sums that vanish on more bits (Wagner's algorithm).
    """
    if not error:
        return ()
    pools: list[Pool[T]] = []
    pool: Pool[T] = {error: ()}
    for menu in menus:
        check()
        offered = list(islice(menu.items(), max(2, 4 * _POOL // len(pool))))
        pool |= {
            total + shift & sums.mask: (*made, choice)
            for total, made in pool.items()
            for shift, choice in offered
        }
        if not pools and 0 in pool:
            return pool[0]
        if len(pool) >= _POOL:
            pools.append(pool)
            pool = {0: ()}
            if (
                len(pools) > 1
                and len(pools).bit_count() == 1
                and (found := _join_all(pools, sums.mask, check))
            ):
                return found
    return None


def _join_all(pools: list[Pool[T]], mask: int, check: Callable[[], None]) -> tuple[T, ...] | None:
    # Lower bits first, since carries only go up: the sum modulo 2 does not depend on the rest.
    bits = [1 << n for plane in range(3) for n in range(plane, mask.bit_length(), 8) if mask >> n & 1]
    cleared = 0
    while len(pools) > 2:
        pairs = list(zip(pools[::2], pools[1::2], strict=True))
        while bits and min(_matches(*pair, cleared | bits[0]) for pair in pairs) >= _POOL:
            check()
            cleared |= bits.pop(0)
        pools = [_join(*pair, cleared, mask) for pair in pairs]
    return _join(pools[0], pools[1], mask, mask).get(0)


def _matches(left: Pool[T], right: Pool[T], cleared: int) -> int:
    wanted = Counter(7 * total & cleared for total in left)  # 7 × is minus, modulo 8.
    return sum(wanted[total & cleared] for total in right)


def _join(left: Pool[T], right: Pool[T], cleared: int, mask: int) -> Pool[T]:
    wanting = defaultdict(list)
    for total in left:
        wanting[7 * total & cleared].append(total)
    pairs = ((first, second) for second in right for first in wanting.get(second & cleared, ()))
    return {first + second & mask: left[first] + right[second] for first, second in islice(pairs, 4 * _POOL)}
