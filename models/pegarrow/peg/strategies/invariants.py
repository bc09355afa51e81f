"""What is settled before any search: refutations, and the bound on the pegs left."""

from pegarrow.core.context import Answer, Context
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Status
from pegarrow.peg.analysis.analysis import Analysis
from pegarrow.peg.analysis.position_class import class_refutation, fewest_pegs_bound
from pegarrow.peg.analysis.window import window_of
from pegarrow.peg.puzzle import PegPuzzle, PegSolution
from pegarrow.peg.switches import CLASS


def by_counting(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    """With no solver: by the position class, the number of pegs and the window."""
    by_class = CLASS.is_on(context)
    if reason := (by_class and class_refutation(puzzle)) or window_of(puzzle, context).refutation:
        return Answer(Status.INFEASIBLE, reason=reason)
    if question.objective is Objective.PEGS:
        context.offer(PegSolution(()))
        context.prove(fewest_pegs_bound(window_of(puzzle, context)) if by_class else 1)
    return None


def by_pagoda(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    reason = Analysis.of(puzzle, context).refutation
    return Answer(Status.INFEASIBLE, reason=reason) if reason else None
