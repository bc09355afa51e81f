"""What can be asked about a puzzle."""

from dataclasses import dataclass
from enum import StrEnum


class Task(StrEnum):
    SOLVE = "solve"
    COUNT = "count"
    ENUMERATE = "enumerate"


class Objective(StrEnum):
    PRESSES = "presses"
    BUTTONS = "buttons"
    PEGS = "pegs"
    MOVES = "moves"
    STUCK = "stuck"
    ANY = "any"
    # What a caller has set on a built model.
    MINIMIZE = "minimize"
    MAXIMIZE = "maximize"

    @property
    def sign(self) -> int:
        """Multiply a value by this, and smaller is better."""
        return -1 if self in (Objective.STUCK, Objective.MAXIMIZE) else 1

    @property
    def is_the_models(self) -> bool:
        return self in (Objective.MINIMIZE, Objective.MAXIMIZE)


OBJECTIVES = tuple(objective for objective in Objective if not objective.is_the_models)  # Those of the rules.


@dataclass(frozen=True)
class Question:
    """A task and its objective.

    A count or an enumeration covers the solutions that are best under `objective` or, given a `value`, those that have
    it. The plain one has `pegs` for a peg puzzle with no goal, and otherwise `any`. With `paths`, arrow solutions that
    share a path count once.
    """

    task: Task
    objective: Objective
    paths: bool = False
    value: int | None = None

    @property
    def is_by_value(self) -> bool:
        """Whether it is a count or an enumeration other than the plain one."""
        plain = self.value is None and self.objective in (Objective.ANY, Objective.PEGS)
        return self.task is not Task.SOLVE and not plain

    def __str__(self) -> str:
        if self.task is Task.SOLVE or self.is_by_value:
            return f"{self.task} {self.objective}"
        return f"{self.task} paths" if self.paths else str(self.task)
