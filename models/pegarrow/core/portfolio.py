"""A portfolio says what to try for which puzzle: a table of stages, taken in turn until one settles the question."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from pegarrow.core.context import Answer, Context
from pegarrow.core.questions import Question
from pegarrow.core.results import Status


def _always(puzzle: Any, question: Question, context: Context) -> bool:
    return True


@dataclass(frozen=True)
class Stage:
    """`run` is a method's `solve` or `count`, and gives None if it cannot settle the question.

    `when` only saves time: every stage is sound for every puzzle.
    """

    name: str
    run: Callable[[Any, Question, Context], Any]
    when: Callable[[Any, Question, Context], object] = _always


def solve_by(stages: Iterable[Stage], puzzle: Any, question: Question, context: Context) -> Answer:
    answer = Answer(Status.UNKNOWN)
    for stage in stages:
        context.check()
        if stage.when(puzzle, question, context):
            context.method = stage.name
            answer = context.accept(stage.run(puzzle, question, context) or Answer(Status.UNKNOWN))
            if answer.status is Status.INFEASIBLE:
                return answer
            if context.closed:
                return Answer(Status.OPTIMAL)
    return Answer.unsettled(context, answer.reason)


def count_by(stages: Iterable[Stage], puzzle: Any, question: Question, context: Context) -> int:
    """The last stage must always give a count."""
    for stage in stages:
        if stage.when(puzzle, question, context):
            context.method = stage.name
            if (total := stage.run(puzzle, question, context)) is not None:
                context.credit()
                return int(total)
    raise AssertionError("no stage counted")
