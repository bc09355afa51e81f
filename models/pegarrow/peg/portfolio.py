"""What `auto` and `cpsat` try for which peg puzzle, with every threshold. Efforts are in deterministic seconds.

An engine is imported only when its turn comes, since loading one takes longer than a small puzzle does.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from math import inf

from pegarrow.core.context import Answer, Context
from pegarrow.core.limits import Stopped
from pegarrow.core.method import Solve
from pegarrow.core.portfolio import Stage, count_by, solve_by
from pegarrow.core.questions import Objective, Question, Task
from pegarrow.core.results import Status, Stop
from pegarrow.cpsat.formulation import directly
from pegarrow.cpsat.model import Model
from pegarrow.peg import backtracking
from pegarrow.peg.analysis.window import window_of
from pegarrow.peg.first_solution import plain_solution
from pegarrow.peg.formulations.moves import MOVES
from pegarrow.peg.formulations.sequence import SEQUENCE
from pegarrow.peg.formulations.steps import STEPS
from pegarrow.peg.formulations.variables import most_jumps
from pegarrow.peg.greedy import greedy_game
from pegarrow.peg.puzzle import PegPuzzle, PegSolution
from pegarrow.peg.search import beam
from pegarrow.peg.search.games import games
from pegarrow.peg.strategies import counts_then_order, deepening, invariants, short_horizons, splitting
from pegarrow.peg.switches import EVERY_SWITCH, HORIZON

BACKTRACKING_PEGS = 10  # Up to here, plain backtracking ends before Numba has loaded.
MEETING_JUMPS = 18  # And up to here, so does a meeting of the two ends in NumPy.
QUICK_MEETING, QUICK_SWEEP = 100_000, 1_500_000  # Positions in a level.
UNPREPARED_PEGS = (
    14  # Up to here, the complete steps model is solved sooner than presolve or counts would help.
)
CROWDED = 0.75  # The share of cells with pegs, from which on counts nearly always find a game first.
SHORT_HORIZONS = ((0.4, 12), (0.6, 20))  # A share of the full horizon, and the most steps.
SHORT_HORIZONS_FROM = 11  # Jumps in the longest game.
FIRST_EFFORT = 2.0
BEAM_JUMPS, PROVABLE_JUMPS = (
    33,
    36,
)  # From the first, a beam over moves pays. Past the second, a proof is unlikely.
BEAM_CELLS = 1_000


def _is_tiny(puzzle: PegPuzzle, *_: object) -> bool:
    return len(puzzle.pegs) <= BACKTRACKING_PEGS


def _is_short(puzzle: PegPuzzle, *_: object) -> bool:
    return (
        len(puzzle.pegs) >= BACKTRACKING_PEGS and most_jumps(puzzle) <= MEETING_JUMPS and bool(puzzle.target)
    )


def _is_crowded(puzzle: PegPuzzle, context: Context) -> bool:
    return len(puzzle.pegs) > CROWDED * len(window_of(puzzle, context).cells)


def _short_horizons(puzzle: PegPuzzle) -> list[int]:
    horizons = {short_horizons.horizon_of(puzzle, *each) for each in SHORT_HORIZONS}
    return sorted(horizons) if most_jumps(puzzle) >= SHORT_HORIZONS_FROM else []


def _first_solution(solve: Solve) -> Solve:
    """A stage that settles the puzzle's default question, on the way to the fewest moves."""

    def run(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
        plain = plain_solution(solve, puzzle, context)
        return Answer(Status.FEASIBLE if plain.solution else Status.INFEASIBLE, reason=plain.reason)

    return run


# CP-SAT alone.

INVARIANTS = [Stage("invariants", invariants.by_counting), Stage("invariants", invariants.by_pagoda)]


def _steps(horizon: int, effort: float, **settings: object) -> Stage:
    return Stage("cpsat-steps", partial(short_horizons.improve, horizon=horizon, effort=effort, **settings))  # type: ignore[arg-type]


def cpsat_turns(puzzle: PegPuzzle, context: Context) -> Iterator[Stage]:
    """Neither counts nor steps always wins, so they take turns with growing effort."""
    crowded, full = _is_crowded(puzzle, context), most_jumps(puzzle)
    parameters = short_horizons.UNPREPARED if len(puzzle.pegs) <= UNPREPARED_PEGS else None
    if not (puzzle.has_goal or crowded):
        yield Stage(
            "cpsat-steps", partial(short_horizons.glance, share=0.7, longest=12, breadth=2.5, effort=0.3)
        )
        if parameters:
            yield _steps(full, 4 * FIRST_EFFORT, parameters=parameters)
    for effort in (FIRST_EFFORT * 3 ** min(turn, 20) for turn in count()):
        yield Stage("cpsat-counts", partial(counts_then_order.solve, effort=effort * (4 if crowded else 1)))
        yield from (_steps(horizon, effort / 2, parameters=parameters) for horizon in _short_horizons(puzzle))
        yield _steps(full, 2 * effort, parameters=parameters)


def cpsat_stages(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[Stage]:
    yield from INVARIANTS
    if question.objective is Objective.MOVES:
        yield Stage("cpsat-moves", _first_solution(_cpsat_whole))
        yield Stage("cpsat-moves", deepening.fewest_moves)
    elif question.objective is Objective.STUCK:
        yield Stage("cpsat-sequence", deepening.soonest_stuck)
    else:
        yield from cpsat_turns(puzzle, context)


def _cpsat_whole(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return solve_by(cpsat_stages(puzzle, question, context), puzzle, question, context)


def solve_with_cpsat(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return splitting.solve_apart(_cpsat_whole, puzzle, question, context)


def build_for_cpsat(puzzle: PegPuzzle, question: Question, context: Context) -> Model:
    if question.objective is Objective.MOVES:
        context.method = "cpsat-moves"
        return build_moves(puzzle, question, context)
    one_a_step = question.task is not Task.SOLVE or question.objective is Objective.STUCK
    context.method = "cpsat-sequence" if one_a_step else "cpsat-steps"
    return (SEQUENCE if one_a_step else STEPS).build(puzzle, question, context)


def build_moves(puzzle: PegPuzzle, question: Question, context: Context) -> Model:
    pegs_left = (
        None
        if puzzle.has_goal
        else plain_solution(_cpsat_whole, puzzle, context, names_the_answer=False).pegs_left
    )
    return MOVES.build(puzzle, question, context, pegs_left=pegs_left)


def steps_stages(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[Stage]:
    """For `cpsat-steps`: short horizons first, unless it was given one."""
    if question.objective is not Objective.STUCK and context.options.get(HORIZON.name) is None:
        parameters = short_horizons.UNPREPARED if len(puzzle.pegs) <= UNPREPARED_PEGS else None
        yield from (
            _steps(horizon, horizon / 2, parameters=parameters) for horizon in _short_horizons(puzzle)
        )
    yield Stage("cpsat-steps", directly(STEPS.build))


def solve_with_steps(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return solve_by(steps_stages(puzzle, question, context), puzzle, question, context)


# The default: cheap refutations first, then ever heavier engines.


def _meet(puzzle: PegPuzzle, question: Question, context: Context) -> None:
    from pegarrow.peg.search import meeting

    meeting.settle(window_of(puzzle, context), context, QUICK_MEETING)


def _sweep(puzzle: PegPuzzle, question: Question, context: Context, most: float = inf) -> Answer | None:
    """It gives way if a level passes `most` positions or, since CP-SAT needs less, the memory limit."""
    from pegarrow.peg.search import levels, sweep

    try:
        with suppress(levels.TooLarge):
            return sweep.settle(window_of(puzzle, context), question, context, most)
    except Stopped as error:
        if error.stop is not Stop.MEMORY or question.objective is Objective.STUCK:
            raise
    return None


def _two_ended(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    from pegarrow.peg.search import two_ended

    return two_ended.solve(puzzle, question, context)


def _is_long(puzzle: PegPuzzle, question: Question, context: Context) -> bool:
    return most_jumps(puzzle) >= BEAM_JUMPS and len(window_of(puzzle, context).cells) <= BEAM_CELLS


def _take_turns(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    from pegarrow.peg.strategies import taking_turns

    return taking_turns.solve(puzzle, question, context, most_jumps(puzzle) <= PROVABLE_JUMPS)


def _count_by_sweep(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    from pegarrow.peg.search import sweep

    return sweep.count(puzzle, question, context)


def _beams(*widths: int) -> list[Stage]:
    return [Stage("beam", partial(beam.one_pass, width=width)) for width in widths]


def _play_out(puzzle: PegPuzzle, question: Question, context: Context) -> None:
    context.offer(greedy_game(puzzle))


BACKTRACKING = Stage("backtracking", backtracking.solve, when=_is_tiny)
PEGS_OR_ANY = [
    Stage("invariants", invariants.by_counting),
    *_beams(4, 16),
    BACKTRACKING,
    *_beams(64, 256),
    Stage("invariants", invariants.by_pagoda),
    *_beams(1024),
    Stage("sweep", partial(_sweep, most=QUICK_SWEEP)),
    *_beams(4096),
    Stage("cpsat-counts", partial(counts_then_order.solve, effort=4)),
    *_beams(16384),
    Stage("sweep", _sweep),
]
STUCK = [BACKTRACKING, Stage("sweep", _play_out), Stage("sweep", _sweep)]
COUNT = [Stage("backtracking", backtracking.count, when=_is_tiny), Stage("sweep", _count_by_sweep)]


def auto_stages(puzzle: PegPuzzle, question: Question, context: Context) -> Iterable[Stage]:
    if question.objective is Objective.MOVES:
        yield Stage("two-ended", _meet, when=_is_short)
        yield Stage("beam", _first_solution(_auto_whole))
        yield from [
            BACKTRACKING,
            Stage("move-beam", _take_turns, when=_is_long),
            Stage("two-ended", _two_ended),
        ]
    elif question.objective is Objective.STUCK:
        yield from STUCK
    else:
        yield from PEGS_OR_ANY
        yield from cpsat_turns(puzzle, context)


def _auto_whole(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return solve_by(auto_stages(puzzle, question, context), puzzle, question, context)


def solve_automatically(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    context.switches = {switch.name: not switch.unsound(puzzle, question) for switch in EVERY_SWITCH}
    return splitting.solve_apart(_auto_whole, puzzle, question, context)


def count_automatically(puzzle: PegPuzzle, question: Question, context: Context) -> int:
    return splitting.count_apart(solve_automatically, partial(count_by, COUNT), puzzle, question, context)


def list_automatically(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[PegSolution]:
    if guide := plain_solution(solve_automatically, puzzle, context).solution:
        yield from games(puzzle, guide, context)
