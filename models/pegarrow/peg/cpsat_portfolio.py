"""What the method `cpsat` tries for which peg puzzle, with every threshold. Times are CP-SAT's deterministic ones."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from pegarrow.core.context import Answer, Context
from pegarrow.core.portfolio import Stage, solve_by
from pegarrow.core.questions import Objective, Question, Task
from pegarrow.cpsat.model import Model
from pegarrow.cpsat.model_methods import Builder, directly
from pegarrow.cpsat.parameters import Parameters
from pegarrow.peg.analysis.window import window_of
from pegarrow.peg.fewest_pegs import first_solution, first_solution_stage, must_leave_fewest_pegs
from pegarrow.peg.formulations.army import ARMY
from pegarrow.peg.formulations.moves import MOVES
from pegarrow.peg.formulations.sequence import SEQUENCE
from pegarrow.peg.formulations.steps import STEPS
from pegarrow.peg.formulations.textbook import TEXTBOOK
from pegarrow.peg.parts import lands_where_it_captures, moves_begun
from pegarrow.peg.puzzle import PegPuzzle, most_jumps
from pegarrow.peg.strategies import (
    armies,
    counts_then_order,
    deepening,
    invariants,
    short_horizons,
    splitting,
)
from pegarrow.peg.switches import HORIZON

NO_PRESOLVE_PEGS = 14  # Up to here, the complete steps model is solved before presolve or counts would help.
STEPS_FIRST_PEGS = 20  # On a graph, many counts make no game. Up to here, the steps model is tried first.
CROWDED = 0.75  # The share of cells with pegs, from which on counts nearly always find a game first.
SHORT_HORIZONS = ((0.4, 12), (0.6, 20))  # A share of the full horizon, and the most steps.
SHORT_HORIZONS_FROM = 11  # Jumps in the longest game.
FIRST_DETERMINISTIC_TIME = 2.0


# For the fewest moves, on a graph where a step cannot be a whole move.
_JUMP_BY_JUMP = replace(SEQUENCE, objectives={Objective.MOVES: moves_begun})


def _has_whole_moves(puzzle: PegPuzzle, context: Context) -> bool:
    """Whether the moves model holds every game of this board."""
    return not lands_where_it_captures(window_of(puzzle, context))


def _is_crowded(puzzle: PegPuzzle, context: Context) -> bool:
    return len(puzzle.pegs) > CROWDED * len(window_of(puzzle, context).cells)


def _short_horizons(puzzle: PegPuzzle) -> list[int]:
    horizons = {short_horizons.horizon_of(puzzle, *each) for each in SHORT_HORIZONS}
    return sorted(horizons) if most_jumps(puzzle) >= SHORT_HORIZONS_FROM else []


INVARIANTS = [Stage("invariants", invariants.by_counting), Stage("invariants", invariants.by_pagoda)]


def _steps(horizon: int, deterministic_time: float, parameters: Parameters | None) -> Stage:
    run = partial(
        short_horizons.improve, horizon=horizon, deterministic_time=deterministic_time, parameters=parameters
    )
    return Stage("cpsat-steps", run)


def cpsat_turns(puzzle: PegPuzzle, context: Context) -> Iterator[Stage]:
    """Yield the stages for `pegs` and `any`, without end.

    Neither the counts model nor the steps model always wins, so they take turns, each time for three times as long.
    """
    crowded, full = _is_crowded(puzzle, context), most_jumps(puzzle)
    parameters = short_horizons.NO_PRESOLVE if len(puzzle.pegs) <= NO_PRESOLVE_PEGS else None
    if puzzle.is_graph and len(puzzle.pegs) <= STEPS_FIRST_PEGS:
        yield _steps(full, 4 * FIRST_DETERMINISTIC_TIME, parameters=parameters)
    elif not (puzzle.has_goal or crowded):
        yield Stage(
            "cpsat-steps",
            partial(short_horizons.quick_look, share=0.7, longest=12, breadth=2.5, deterministic_time=0.3),
        )
        if parameters:
            yield _steps(full, 4 * FIRST_DETERMINISTIC_TIME, parameters=parameters)
    for deterministic_time in (FIRST_DETERMINISTIC_TIME * 3 ** min(turn, 20) for turn in count()):
        yield Stage(
            "cpsat-counts",
            partial(counts_then_order.solve, deterministic_time=deterministic_time * (4 if crowded else 1)),
        )
        yield from (
            _steps(horizon, deterministic_time / 2, parameters=parameters)
            for horizon in _short_horizons(puzzle)
        )
        yield _steps(full, 2 * deterministic_time, parameters=parameters)


def cpsat_stages(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[Stage]:
    yield from INVARIANTS
    if question.objective is Objective.MOVES:
        yield first_solution_stage(_solve_one_group)
        if _has_whole_moves(puzzle, context):
            yield Stage("cpsat-moves", deepening.fewest_moves)
        else:
            yield Stage("cpsat-sequence", directly(_JUMP_BY_JUMP.build))
    elif question.objective is Objective.STUCK:
        yield Stage("cpsat-sequence", deepening.soonest_stuck)
    else:
        yield from cpsat_turns(puzzle, context)


def _solve_one_group(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return solve_by(cpsat_stages(puzzle, question, context), puzzle, question, context)


def solve_with_cpsat(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    if question.objective is Objective.ARMY:
        return solve_by(armies.STAGES, puzzle, question, context)
    return splitting.solve_apart(_solve_one_group, puzzle, question, context)


def build_for_cpsat(puzzle: PegPuzzle, question: Question, context: Context) -> Model:
    """Build the one model that suits the question best, labelled with its name."""
    build: Builder
    if question.objective is Objective.MOVES:
        # A step that is a whole move does not say in which order its jumps come, so it cannot list games.
        is_solving = question.task is Task.SOLVE
        name, build = ("cpsat-moves", build_moves) if is_solving else ("cpsat-textbook", TEXTBOOK.build)
    elif question.objective is Objective.ARMY:
        name, build = "cpsat-textbook", ARMY.build
    elif question.task is not Task.SOLVE or question.objective is Objective.STUCK:
        name, build = "cpsat-sequence", SEQUENCE.build
    else:
        name, build = "cpsat-steps", STEPS.build
    model = build(puzzle, question, context)
    return replace(model, name=model.name or name)


def build_moves(puzzle: PegPuzzle, question: Question, context: Context) -> Model:
    """Build the moves model. The whole portfolio settles the fewest pegs sooner than the model's own step would."""
    if must_leave_fewest_pegs(puzzle, question.objective):
        first_solution(_solve_one_group, puzzle, context)
    if _has_whole_moves(puzzle, context):
        return MOVES.build(puzzle, question, context)
    return replace(_JUMP_BY_JUMP.build(puzzle, question, context), name="cpsat-sequence")


def steps_stages(puzzle: PegPuzzle, question: Question, context: Context) -> Iterator[Stage]:
    """Yield the stages of `cpsat-steps`: short horizons first, unless one was given, then the whole model."""
    if question.objective is not Objective.STUCK and context.options.get(HORIZON.name) is None:
        parameters = short_horizons.NO_PRESOLVE if len(puzzle.pegs) <= NO_PRESOLVE_PEGS else None
        yield from (
            _steps(horizon, horizon / 2, parameters=parameters) for horizon in _short_horizons(puzzle)
        )
    yield Stage("cpsat-steps", directly(STEPS.build))


def solve_with_steps(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    return solve_by(steps_stages(puzzle, question, context), puzzle, question, context)
