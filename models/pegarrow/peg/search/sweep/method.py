"""The method `sweep`: any solution, the fewest pegs, the most pegs stuck, and counts. The package says how it works."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np
from numpy.typing import NDArray

from pegarrow.core.context import Answer, Context
from pegarrow.core.independence import Part
from pegarrow.core.method import Method
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Status
from pegarrow.peg.analysis.window import Window, window_of
from pegarrow.peg.puzzle import PegPuzzle, PegSolution, last_position
from pegarrow.peg.search.sweep.hash_table import Words
from pegarrow.peg.search.sweep.kernel_tables import pack
from pegarrow.peg.search.sweep.levels import Levels, Payload

EXHAUSTED = "a sweep of every position finds no way to the goal"
_ROWS_A_SUM = 10_000


def meet(ahead: Levels, behind: Levels) -> tuple[Words, Words]:
    """Advance the smaller side until both have equally many pegs, and return the rows of their common positions.

    Every solution passes through one of them. The rows of `ahead` come first, and then those of `behind`.
    """
    while ahead.pegs > behind.pegs and len(ahead.rows) and len(behind.rows):
        min(ahead, behind, key=lambda side: len(side.rows)).advance()
    return ahead.common(behind)


def arrivals(levels: Levels) -> Iterator[Words]:
    """Yield the rows that meet the goal, level by level. They are taken out of the sweep, since their games end."""
    while len(levels.rows):
        yield levels.keep(lambda rows: ~levels.meet_the_goal(rows))
        levels.advance()


def last_level(levels: Levels) -> Words:
    """Advance until no jump is left, and return the rows with the fewest pegs."""
    while True:
        rows = levels.rows
        levels.advance()
        if not len(levels.rows):
            return rows


def settle(window: Window, question: Question, context: Context, most: float = inf) -> Answer:
    """Answer a question about `any`, `pegs` or `stuck`.

    Raises:
        TooLarge: If a level has more than `most` positions.
    """
    puzzle = window.puzzle
    if reason := window.refutation:
        return Answer(Status.INFEASIBLE, reason=reason)
    ahead = Levels(window, context, Payload.NONE, [puzzle.pegs], most=most)
    if (target := last_position(puzzle)) is not None:
        behind = Levels(window, context, Payload.NONE, [target], backwards=True, most=most)
        if len(common := meet(ahead, behind)[0]):
            middle = ahead.first_position(common)
            context.offer(PegSolution((*ahead.trace(middle), *behind.trace(middle))))
    elif puzzle.has_goal:
        if (rows := next(filter(len, arrivals(ahead)), None)) is not None:
            context.offer(PegSolution(tuple(ahead.trace(ahead.first_position(rows)))))
    else:
        _play_out(ahead, question.objective, context)
    return Answer.exhausted(context, EXHAUSTED)


def _play_out(levels: Levels, objective: Objective, context: Context) -> None:
    """Offer games that end with no jump left. The first level with one has the most pegs, and the last the fewest."""
    while len(levels.rows) and not context.closed:
        if objective is Objective.STUCK:
            context.prove(levels.pegs)
        levels.advance()
        improves = context.value is None or objective.sign * (levels.pegs + 1 - context.value) < 0
        if levels.childless and improves:
            ends = np.array(levels.childless)
            context.offer(PegSolution(tuple(levels.trace(levels.first_position(ends)))))


def _games_through(levels: Levels, before: Words, after: Words) -> int:
    """Count the games through some positions, given their rows from both sides.

    Each side's count is a total over the position's images, which all have an equal share of it.
    """
    return int(levels.counts(before) @ (levels.counts(after) // levels.orbit_sizes(before)))


def count_games(window: Window, context: Context, most: float = inf) -> int:
    """Count the games that meet the goal or, with no goal, leave the fewest pegs.

    Raises:
        TooLarge: If a level has more than `most` positions.
    """
    puzzle = window.puzzle
    if window.refutation:
        return 0
    ahead = Levels(window, context, Payload.COUNTS, [puzzle.pegs], most=most)
    if (target := last_position(puzzle)) is not None:
        behind = Levels(window, context, Payload.COUNTS, [target], backwards=True, most=most)
        if target == set(window.cells) - puzzle.pegs and ahead.pegs > behind.pegs:
            while 2 * ahead.pegs > len(window.cells) + 2:  # One half of the sweep gives the other.
                ahead.advance()
            behind.mirror(ahead)
        before, after = meet(ahead, behind)
        parts = (slice(row, row + _ROWS_A_SUM) for row in range(0, len(before), _ROWS_A_SUM))
        return sum(_games_through(ahead, before[part], after[part]) for part in parts)
    if not puzzle.has_goal:
        return int(ahead.counts(last_level(ahead)).sum())
    total = 0
    for rows in arrivals(ahead):
        total += int(ahead.counts(rows).sum())
        context.tally(total)
    return total


def solve(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return settle(window_of(puzzle, context), question, context)


def count(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    return count_games(window_of(puzzle, context), context)


def count_at(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    """Count the games that leave `question.value` pegs and, for `stuck`, no jump."""
    window = window_of(puzzle, context)
    levels = Levels(window, context, Payload.COUNTS, [puzzle.pegs])
    while levels.pegs > (question.value or 0) and len(levels.rows):
        levels.advance()
    if levels.pegs != question.value:
        return 0
    for jump in window.jumps if question.objective is Objective.STUCK else ():
        flips, full = pack(window, jump), pack(window, jump[:2])
        levels.keep(partial(_differs, flips, full))
    return int(levels.counts(levels.rows).sum())


def _differs(cells: Words, full: Words, rows: Words) -> NDArray[np.bool_]:
    return np.asarray((rows[:, : len(cells)] & cells != full).any(axis=1))


METHODS = [
    Method(
        "sweep",
        "peg",
        "compiled bitboard sweep, level by level: exact counts and refutations",
        (Objective.PEGS, Objective.STUCK, Objective.ANY),
        solve=solve,
        count=count,
        count_at=count_at,
        uses=(Part.WINDOW, Part.INVARIANTS, Part.LEVELS),
    )
]
