"""Seeded choices that are the same in every version of Python, which promises that only for `random()`."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Chance:
    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())
