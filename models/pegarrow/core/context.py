"""The run context: everything that passes between a running method and its caller."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from operator import index
from typing import Any, TypeVar

from pegarrow.core.errors import CheckError
from pegarrow.core.limits import Limits
from pegarrow.core.questions import Objective, Question, Task
from pegarrow.core.results import AnyResult, Status, printable

Setting = bool | int | float | str
Parameter = Setting | list[str]
P = TypeVar("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Answer:
    """A method's claim. A solution already given to `Context.offer` need not be repeated."""

    status: Status
    solution: Any = None
    reason: str | None = None

    @staticmethod
    def exhausted(context: Context, reason: str) -> Answer:
        """The claim after a complete search: the best solution offered is optimal, or there is none."""
        return Answer(Status.INFEASIBLE, reason=reason) if context.best is None else Answer(Status.OPTIMAL)

    @staticmethod
    def unsettled(context: Context, reason: str | None = None) -> Answer:
        """No claim beyond the solutions and bounds that were reported."""
        return Answer(Status.UNKNOWN if context.best is None else Status.FEASIBLE, reason=reason)


@dataclass(frozen=True)
class Progress:
    """What an observer is told, each time one of the fields improves."""

    seconds: float
    value: int | None
    bound: int | None
    count: int
    solution: Any = field(default=None, repr=False)
    stages: tuple[str, ...] = field(default=(), repr=False)
    answer: AnyResult | None = field(
        default=None, repr=False
    )  # Once it is settled, and a cross-check begins.


@dataclass(eq=False)
class Context:
    """Settings flow in; solutions, bounds and statistics flow out.

    Whatever a method reports here survives a limit or Ctrl-C, so it should report early and often.
    """

    question: Question
    replay: Callable[[Any], int | None]  # Checks a solution and gives its objective value.
    method: str  # The stage at work, which a portfolio sets.
    limits: Limits = field(default_factory=Limits)
    workers: int = 1
    seed: int = 0
    switches: Mapping[str, bool] = field(default_factory=dict)
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    observer: Callable[[Progress], None] | None = None
    options: Mapping[str, Setting | None] = field(default_factory=dict)
    solver: str | None = None  # If one was named.
    tuned: bool = True  # Whether a method's own CP-SAT parameters apply.

    hint: Any = field(default=None, init=False)  # A solution for a solver to start from.
    best: Any = field(default=None, init=False)
    value: int | None = field(default=None, init=False)
    bound: int | None = field(default=None, init=False)
    count: int = field(default=0, init=False)
    statistics: dict[str, float] = field(default_factory=dict, init=False)
    stages: list[str] = field(default_factory=list, init=False)
    settings: list[dict[str, Parameter]] = field(
        default_factory=list, init=False
    )  # Those that CP-SAT ran with.
    _made: dict[tuple[object, int], tuple[object, Any]] = field(default_factory=dict, init=False, repr=False)

    def check(self) -> None:
        """Raise `Stopped` if the run must end. Let it pass through."""
        self.limits.check()

    def offer(self, solution: Any) -> None:
        """Replay a solution, and keep it if it is the best so far."""
        value = self.replay(solution)
        if self.best is None or self._better(value, self.value):
            self.best, self.value = solution, value
            self._report()

    def prove(self, bound: int) -> None:
        """Record that no solution has a better objective value than `bound`."""
        if self.question.objective is Objective.ANY:
            return
        if self.bound is None or self._better(self.bound, bound):
            self.bound = index(bound) if hasattr(bound, "__index__") else bound
            self._report()

    def tally(self, count: int) -> None:
        """Record that there are at least `count` solutions."""
        if count > self.count:
            self.count = printable(index(count))
            self._announce()

    def accept(self, answer: Answer) -> Answer:
        """Take in a method's last word, unless its own solutions contradict it."""
        if answer.solution is not None:
            self.offer(answer.solution)
        if answer.status in (Status.OPTIMAL, Status.FEASIBLE) and self.best is None:
            raise CheckError(f"{self.method} says {answer.status} but gave no solution")
        if answer.status == Status.INFEASIBLE and self.best is not None:
            raise CheckError(f"{self.method} says infeasible but found a solution")
        if answer.status == Status.OPTIMAL:
            value = self.value if answer.solution is None else self.replay(answer.solution)
            if value is not None:
                self.prove(value)
        if answer.status in (Status.OPTIMAL, Status.INFEASIBLE):
            self.credit()
        return answer

    def credit(self) -> None:
        """Record that the stage at work has contributed to the answer."""
        if self.method not in self.stages:
            self.stages.append(self.method)

    def once(self, make: Callable[[P, Context], T], puzzle: P) -> T:
        """`make(puzzle, context)`, worked out only once for all the stages of a run."""
        if (make, id(puzzle)) not in self._made:
            self._made[make, id(puzzle)] = puzzle, make(puzzle, self)
        made: T = self._made[make, id(puzzle)][1]
        return made

    def branch(self, puzzle: Any, objective: Objective) -> Context:
        """A context for solving another puzzle or objective on the way, under the same limits."""
        replay = partial(puzzle.replay, objective=objective)
        child = replace(self, question=Question(Task.SOLVE, objective), replay=replay, observer=None)
        child.statistics, child.stages, child.settings = self.statistics, self.stages, self.settings
        return child

    def spend(self, **amounts: float) -> None:
        """Add to the run's statistics."""
        for name, amount in amounts.items():
            plain = index(amount) if hasattr(amount, "__index__") else float(amount)  # It may be NumPy's.
            self.statistics[name] = self.statistics.get(name, 0) + plain

    @property
    def closed(self) -> bool:
        """Whether the best solution so far is known to answer the question."""
        return self.best is not None and self.value == self.bound

    def _better(self, first: int | None, second: int | None) -> bool:
        sign = self.question.objective.sign
        return first is not None and second is not None and sign * first < sign * second

    def _report(self) -> None:
        if self._better(self.value, self.bound):
            raise CheckError(f"{self.method} claims the bound {self.bound}, but found the value {self.value}")
        self._announce()

    def _announce(self) -> None:
        self.credit()
        if self.observer is not None:
            self.observer(self.progress)

    @property
    def progress(self) -> Progress:
        return Progress(
            self.limits.elapsed, self.value, self.bound, self.count, self.best, tuple(self.stages)
        )
