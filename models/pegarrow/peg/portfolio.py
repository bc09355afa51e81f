"""The method `auto` for peg puzzles: what it tries for which question, with every threshold.

The schedules are at the end of the file. Each goes from cheap refutations to ever heavier engines. An engine or a
model is imported only when its turn comes, since loading one takes longer than solving a small puzzle does.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from math import inf

from pegarrow.core.context import Answer, Context
from pegarrow.core.independence import Part
from pegarrow.core.limits import Stopped
from pegarrow.core.method import Method
from pegarrow.core.portfolio import Stage, count_by, list_by, solve_by
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Stop
from pegarrow.peg import backtracking
from pegarrow.peg.analysis.ancestors import OverBudget
from pegarrow.peg.analysis.groups import crowding
from pegarrow.peg.analysis.window import window_of
from pegarrow.peg.fewest_pegs import first_solution, first_solution_stage
from pegarrow.peg.greedy import greedy_game
from pegarrow.peg.puzzle import PegPuzzle, PegSolution, last_position, most_jumps
from pegarrow.peg.search.beams import compact_beam
from pegarrow.peg.strategies import invariants, splitting
from pegarrow.peg.switches import sound_switches

BACKTRACKING_PEGS = 10  # With up to so many pegs, backtracking ends before Numba would have loaded.
BACKTRACKING_CHOICES = 200  # It does not if more jumps start from their holes, as on a dense graph.
BIDIRECTIONAL_JUMPS = 18  # With up to so many jumps, the uncompiled search also ends before Numba loads.
BIDIRECTIONAL_POSITIONS = 100_000  # The size of a level at which that search gives up.
QUICK_SWEEP_POSITIONS = 1_500_000  # The size of a level at which the first sweep gives up.
BITMAP_SPARE_HOLES = 4  # The bitmap is for whole games: the holes are at most so many more than the jumps.
BITMAP_BOARDS = ((28, 1), (35, 2))  # It is faster from so many holes on, with at most so many symmetries.
BITMAP_LEVEL_SHARE = 2**-16  # It is tried once a level of the sweep has this share of 2^holes positions.
MOVE_BEAM_JUMPS = 33  # From so many jumps on, it pays to look for a short game before proving anything.
MOVE_BEAM_CELLS = 1_000  # The most holes for that.
PROVABLE_JUMPS = 36  # With more jumps, a proof of the fewest moves is unlikely.
SPARSE_PEGS = 32  # With fewer pegs, the compact beam or the first sweep answers soon.
SPARSE_SHARE = 0.6  # A position is sparse if it fills no more than this share of the window.
SCATTERED_NEIGHBOURS = 1.3  # `packing` comes first if the average peg has no more pegs than this beside it.
LOOSE_NEIGHBOURS = 1.7  # With up to so many, it gets a long try before the full sweep.
PACKING_STEPS = 100_000_000  # For the first try, if the pegs are many. That is about ten seconds.
SUPPORT_PASSES = (0.5, 1, 1, 1)  # The widths of the support beam's passes, relative to the compact beam's.
COUNTS_DETERMINISTIC_TIME = 4  # For CP-SAT, in its deterministic seconds.


def _is_tiny(puzzle: PegPuzzle, *_: object) -> bool:
    if len(puzzle.pegs) > BACKTRACKING_PEGS:
        return False
    return sum(len(puzzle.board.jumps_from(peg)) for peg in puzzle.pegs) <= BACKTRACKING_CHOICES


def _is_short(puzzle: PegPuzzle, *_: object) -> bool:
    fits = len(puzzle.pegs) >= BACKTRACKING_PEGS and most_jumps(puzzle) <= BIDIRECTIONAL_JUMPS
    return fits and bool(last_position(puzzle))


def _is_long(puzzle: PegPuzzle, question: Question, context: Context) -> bool:
    return most_jumps(puzzle) >= MOVE_BEAM_JUMPS and len(window_of(puzzle, context).cells) <= MOVE_BEAM_CELLS


def _is_sparse(puzzle: PegPuzzle, question: Question, context: Context) -> bool:
    return SPARSE_PEGS <= len(puzzle.pegs) <= SPARSE_SHARE * len(window_of(puzzle, context).cells)


def _is_scattered(puzzle: PegPuzzle, *_: object, most: float = SCATTERED_NEIGHBOURS) -> bool:
    return crowding(puzzle) <= most


def _is_about_moves(puzzle: PegPuzzle, question: Question, context: Context) -> bool:
    return question.objective is Objective.MOVES


def _greedy(puzzle: PegPuzzle, question: Question, context: Context) -> None:
    context.offer(greedy_game(puzzle))


def _packing(puzzle: PegPuzzle, question: Question, context: Context, times: int = 1) -> None:
    if question.objective is Objective.PEGS:
        from pegarrow.peg.search import packing

        with suppress(OverBudget, RecursionError):
            packing.solve(puzzle, question, context, times * min(1000 * len(puzzle.pegs) ** 3, PACKING_STEPS))


def _bidirectional(puzzle: PegPuzzle, question: Question, context: Context) -> None:
    from pegarrow.peg.search.sweep import bidirectional

    bidirectional.settle(window_of(puzzle, context), context, BIDIRECTIONAL_POSITIONS)


def _sweep(puzzle: PegPuzzle, question: Question, context: Context, most: float = inf) -> Answer | None:
    """Sweep, but give way to the next stage if a level has more than `most` positions.

    It also gives way at the memory limit, since CP-SAT needs less. For `stuck`, no stage follows it.
    """
    from pegarrow.peg.search.sweep import levels
    from pegarrow.peg.search.sweep import method as sweep

    try:
        with suppress(levels.TooLarge):
            return sweep.settle(window_of(puzzle, context), question, context, most)
    except Stopped as error:
        if error.stop is not Stop.MEMORY or question.objective is Objective.STUCK:
            raise
    return None


def _fewest_moves(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    from pegarrow.peg.search.sweep import fewest_moves

    return fewest_moves.solve(puzzle, question, context)


def _take_turns(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    from pegarrow.peg.strategies import taking_turns

    return taking_turns.solve(puzzle, question, context, most_jumps(puzzle) <= PROVABLE_JUMPS)


def _fills_a_bitmap(puzzle: PegPuzzle, question: Question, context: Context) -> bool:
    """Whether the games may reach so many positions that the bitmap beats the sweep, which gains from each symmetry."""
    window = window_of(puzzle, context)
    if most_jumps(puzzle) < len(window.cells) - BITMAP_SPARE_HOLES or not any(
        len(window.cells) >= holes and len(window.symmetries) <= most for holes, most in BITMAP_BOARDS
    ):
        return False
    from pegarrow.peg.search.bitmap import method as bitmap

    return bitmap.obstacle(window) is None


def _count_by_small_sweep(puzzle: PegPuzzle, question: Question, context: Context) -> int | None:
    """Sweep until the levels prove large enough for the bitmap. On a narrow board, such as a line, they never do."""
    from pegarrow.peg.search.sweep import levels
    from pegarrow.peg.search.sweep import method as sweep

    window = window_of(puzzle, context)
    with suppress(levels.TooLarge):
        return sweep.count_games(window, context, most=BITMAP_LEVEL_SHARE * 2 ** len(window.cells))
    return None


def _count_by_bitmap(puzzle: PegPuzzle, question: Question, context: Context) -> int | None:
    """Count by the bitmap. Give way if it declines, and at the memory limit, since the sweep may need less."""
    from pegarrow.peg.search.bitmap import method as bitmap

    try:
        return bitmap.count(puzzle, question, context)
    except Stopped as error:
        if error.stop not in (Stop.METHOD, Stop.MEMORY):
            raise
    return None


def _count_by_sweep(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    from pegarrow.peg.search.sweep import method as sweep

    return sweep.count(puzzle, question, context)


def _jump_counts(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    from pegarrow.peg.strategies import counts_then_order

    return counts_then_order.solve(puzzle, question, context, deterministic_time=COUNTS_DETERMINISTIC_TIME)


def _cpsat_turns(puzzle: PegPuzzle, context: Context) -> Iterator[Stage]:
    from pegarrow.peg.cpsat_portfolio import cpsat_turns

    return cpsat_turns(puzzle, context)


def _count_at(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    from pegarrow.peg.search.sweep import by_value

    return by_value.count_at(puzzle, question, context)


def _list_at(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[PegSolution]:
    from pegarrow.peg.search.sweep import by_value

    return by_value.games_at(puzzle, question, context)


def _beams(width: int) -> list[Stage]:
    """Return a pass of the compact beam and, for sparse positions, some passes of the support beam."""
    passes = (partial(compact_beam.support_pass, width=int(share * width)) for share in SUPPORT_PASSES)
    return [_compact_beam(width), *(Stage("beam", each, when=_is_sparse) for each in passes)]


def _compact_beam(width: int) -> Stage:
    return Stage("beam", partial(compact_beam.compact_pass, width=width))


def _ladder(width: int, *exact_stages: Stage) -> list[Stage]:
    """Put beams before each of these stages. They begin at this width, and are four times as wide each time."""
    return [each for rung, stage in enumerate(exact_stages) for each in (*_beams(width * 4**rung), stage)]


BACKTRACKING = Stage("backtracking", backtracking.solve, when=_is_tiny)
SWEEP = Stage("sweep", _sweep)
# The stages that take a moment on a puzzle that a sweep could finish, and compile nothing.
QUICK = [
    Stage("packing", _packing, when=_is_scattered),
    Stage("invariants", invariants.by_counting),
    *map(_compact_beam, (4, 16)),
    BACKTRACKING,
    *_beams(64),
    *_beams(256),
    Stage("invariants", invariants.by_pagoda),
]
QUICK_SWEEP = Stage("sweep", partial(_sweep, most=QUICK_SWEEP_POSITIONS))
PEGS_OR_ANY = [
    *QUICK,
    *_ladder(1024, QUICK_SWEEP, Stage("cpsat-counts", _jump_counts)),
    Stage("packing", partial(_packing, times=10), when=partial(_is_scattered, most=LOOSE_NEIGHBOURS)),
    *_ladder(16384, SWEEP),
]
STUCK = [BACKTRACKING, Stage("greedy", _greedy), SWEEP]
MOVES = [BACKTRACKING, Stage(None, _take_turns, when=_is_long), Stage("two-ended", _fewest_moves)]
COUNT = [
    Stage("backtracking", backtracking.count, when=_is_tiny),
    Stage("sweep", _count_by_small_sweep, when=_fills_a_bitmap),
    Stage("bitmap", _count_by_bitmap, when=_fills_a_bitmap),
    Stage("sweep", _count_by_sweep),
]
COUNT_AT = [
    Stage("two-ended", _count_at, when=_is_about_moves),
    Stage("backtracking", backtracking.count, when=_is_tiny),
    Stage("sweep", _count_at),
]
LIST_AT = [Stage("two-ended", _list_at, when=_is_about_moves), Stage("depth-first", _list_at)]


def auto_stages(puzzle: PegPuzzle, question: Question, context: Context) -> Iterable[Stage]:
    """Yield the stages that solve a puzzle, in the order in which to try them."""
    if question.objective is Objective.MOVES:
        yield Stage("bidirectional", _bidirectional, when=_is_short)
        yield first_solution_stage(_solve_one_group)
        yield from MOVES
    elif question.objective is Objective.STUCK:
        yield from STUCK
    else:
        yield from PEGS_OR_ANY
        yield from _cpsat_turns(puzzle, context)


def _solve_one_group(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return solve_by(auto_stages(puzzle, question, context), puzzle, question, context)


def solve_automatically(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    """Split the pegs into groups that cannot meet, and take each group through the stages."""
    context.switches = sound_switches(puzzle, question)
    if question.objective is Objective.ARMY:
        from pegarrow.peg.strategies import armies

        return solve_by(armies.STAGES, puzzle, question, context)
    return splitting.solve_apart(_solve_one_group, puzzle, question, context)


def count_automatically(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    """Count the solutions of each group of pegs, once it is known to have any, and combine the counts."""
    from pegarrow.peg.strategies import interleaving

    return interleaving.count_apart(solve_automatically, partial(count_by, COUNT), puzzle, question, context)


def list_automatically(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[PegSolution]:
    """Find one solution, and then list each group's by a depth-first search that begins with that one."""
    from pegarrow.peg.search.listing import games
    from pegarrow.peg.strategies import interleaving

    context.hint = first_solution(solve_automatically, puzzle, context).solution
    if context.hint is not None:
        with context.stage("depth-first"):
            yield from interleaving.list_apart(
                lambda part, _, own: games(part, own.hint, own), puzzle, question, context
            )


def _count_groups_at(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    from pegarrow.peg.strategies import interleaving

    return interleaving.count_apart(
        solve_automatically, partial(count_by, COUNT_AT), puzzle, question, context
    )


def _list_groups_at(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[PegSolution]:
    from pegarrow.peg.strategies import interleaving

    return interleaving.list_apart(partial(list_by, LIST_AT), puzzle, question, context)


METHODS = [
    Method(
        "auto",
        "peg",
        "cheap refutations, then whatever answers soonest",
        (Objective.PEGS, Objective.MOVES, Objective.STUCK, Objective.ARMY, Objective.ANY),
        solve=solve_automatically,
        solutions=list_automatically,
        count=count_automatically,
        solutions_at=_list_groups_at,
        count_at=_count_groups_at,
        uses=(Part.CP_SAT, Part.WINDOW, Part.INVARIANTS, Part.LEVELS, Part.BITMAP, Part.BACKTRACKING),
    )
]
