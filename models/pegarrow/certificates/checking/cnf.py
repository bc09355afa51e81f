"""Clauses over numbered variables, with the two counting constraints that the encodings need."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from pegarrow.core.errors import PegarrowError

MAX_CLAUSES = 3_000_000


class TooManyClauses(PegarrowError):
    def __init__(self) -> None:
        super().__init__(f"the formula would have more than the limit of {MAX_CLAUSES:,} clauses")


class Cnf:
    """The same calls always give the same clauses, which a stored proof depends on."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.variables = 0
        self.clauses: list[list[int]] = []
        self.check = check
        self.true = self.new()
        self.add(self.true)

    def new(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *literals: int) -> None:
        self.clauses.append(list(dict.fromkeys(literals)) or [-self.true])
        if len(self.clauses) % 10_000 == 0:
            self.check()
            if len(self.clauses) > MAX_CLAUSES:
                raise TooManyClauses

    def exactly_one(self, literals: Iterable[int]) -> None:
        options = list(literals)
        self.add(*options)
        if len(options) > 20:
            self.at_most(options, 1)
        else:
            for first, second in combinations(options, 2):
                self.add(-first, -second)

    def at_most(self, literals: Sequence[int], most: int) -> None:
        """Sinz's sequential counter: reached[k] is true once k of the literals so far are."""
        if most < 0:
            self.add()
            return
        reached = [self.true]
        for literal in literals:
            following = [self.true, *(self.new() for _ in range(min(len(reached), most)))]
            for k, so_far in enumerate(reached):
                if k:
                    self.add(-so_far, following[k])
                self.add(-so_far, -literal, *following[k + 1 : k + 2])
            reached = following

    def dimacs(self) -> str:
        lines = (" ".join(map(str, [*clause, 0])) for clause in self.clauses)
        return "\n".join([f"p cnf {self.variables} {len(self.clauses)}", *lines, ""])
