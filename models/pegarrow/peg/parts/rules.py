"""The rules of the game as constraints, and its objectives. Every game obeys them."""

from collections import defaultdict
from typing import Any

from pegarrow.core.context import Context
from pegarrow.core.questions import Objective
from pegarrow.cpsat.formulation import Formulation, prepared_by
from pegarrow.cpsat.model_methods import directly
from pegarrow.peg.board import Hole
from pegarrow.peg.fewest_pegs import first_solution, known_fewest_pegs, must_leave_fewest_pegs
from pegarrow.peg.parts.variables import Game, Literals, Step, StepKind, Steps, Timeline
from pegarrow.peg.puzzle import PegPuzzle


def add_transition(cp: Any, before: Literals, step: Step, after: Literals) -> None:
    """Say that a step's jumps lead from one position to the next.

    A jump takes its origin and middle from full to empty, and its landing the other way. Nothing else changes.

    Args:
        cp: The `CpModel`.
        before: A literal for each hole, before the step.
        step: A Boolean variable for each jump that the step could make.
        after: A literal for each hole, after the step.
    """
    emptying: dict[Hole, list[Any]] = defaultdict(list)
    filling: dict[Hole, list[Any]] = defaultdict(list)
    for (a, b, c), made in step.items():
        cp.add_bool_and([before[a], before[b], ~before[c], ~after[a], ~after[b], after[c]]).only_enforce_if(
            made
        )
        emptying[a].append(made)
        emptying[b].append(made)
        filling[c].append(made)
    for cell in [*(emptying | filling)]:
        cp.add_bool_or([~before[cell], after[cell], *emptying[cell]])
        cp.add_bool_or([before[cell], ~after[cell], *filling[cell]])


def jumps_change_the_position(game: Timeline) -> None:
    """Require that each step's jumps are legal, and lead to the `game`'s next position."""
    for t, step in enumerate(game.jump):
        game.context.check()
        add_transition(game.cp, game.peg[t], step, game.peg[t + 1])


def one_jump_a_step(game: Steps) -> None:
    """Require that each step of the `game` makes one jump, or else that the game has stopped for good.

    It must stop once it meets its goal, so each game is exactly one assignment of the jumps and stops.
    """
    game.assume(StepKind.JUMP)
    for t, step in enumerate(game.jump):
        game.cp.add_exactly_one(game.stop[t], *step.values())
        if t:
            game.cp.add_implication(game.stop[t - 1], game.stop[t])
        stop_at_the_goal(game, game.positions[t], game.stop[t])


def stop_at_the_goal(game: Game, position: Literals, stopped: Any) -> None:
    """Require that play does not go on from a position that meets the goal.

    A goal that is a single position needs no such constraint, since no later position could meet it.

    Args:
        game: The model's variables.
        position: An expression for each hole that is 1 if it has a peg.
        stopped: A literal that must be true if that position meets the goal.
    """
    goal = game.puzzle.goal
    if goal is not None and goal.position is None and not game.window.outside:
        demands = goal.demands(position).items()
        wrong_holes = sum(1 - position[hole] if full else position[hole] for hole, full in demands)
        game.cp.add(wrong_holes + stopped >= 1)


def _fewest_pegs(puzzle: PegPuzzle, context: Context) -> int | None:
    """Prove how many pegs a solution for `moves` must leave, if the puzzle has no goal. Otherwise return None."""
    if not must_leave_fewest_pegs(puzzle, context.question.objective):
        return None
    if known_fewest_pegs(puzzle, context) is None:
        rules = [one_jump_a_step, jumps_change_the_position]
        model = Formulation(Timeline, rules, {Objective.PEGS: pegs_not_taken}, Timeline.game)
        context.accept(first_solution(directly(model.build), puzzle, context))
    return known_fewest_pegs(puzzle, context)


@prepared_by(_fewest_pegs)
def ends_at_the_goal(game: Game) -> None:
    """Require that the `game` ends as the question demands.

    With a goal, the last position meets it. For `stuck`, it has no legal jump. For `moves` with no goal, it has the
    fewest pegs that any game leaves, which is proved before the model is built. It also has no more than
    `game.pegs_left`.
    """
    cp, puzzle, last, objective = game.cp, game.puzzle, game.last, game.question.objective
    if puzzle.goal is not None:
        cp.add_bool_and(
            [last[hole] if full else ~last[hole] for hole, full in puzzle.goal.demands(last).items()]
        )
    if objective is Objective.STUCK:  # A legal jump lands inside the window, so these are all to rule out.
        for origin, over, landing in game.window.jumps:
            cp.add_bool_or(~last[origin], ~last[over], last[landing])
    if objective is Objective.MOVES and game.pegs_left is None:
        game.pegs_left = game.context.once(_fewest_pegs, puzzle)
    if game.pegs_left is not None:
        cp.add(sum(last.values()) <= game.pegs_left)


def pegs_at_the_end(game: Game) -> Any:
    """Return the number of pegs in the `game`'s last position, as an objective for `pegs` or `stuck`."""
    return sum(game.last.values())


def pegs_not_taken(game: Steps) -> Any:
    """Return the pegs left, counted from the `game`'s stops. It needs the rule `one_jump_a_step`."""
    game.assume(StepKind.JUMP)
    return len(game.puzzle.pegs) - game.horizon + sum(game.stop)


def army_size(game: Game) -> Any:
    """Return the number of pegs that the `game` starts with, as an objective for `army`."""
    return sum(game.soldiers.values())


def moves_begun(game: Steps) -> Any:
    """Return the number of moves in the `game`, as an objective. It needs the rule `one_jump_a_step`.

    A move begins with each jump that does not start where the one before it landed.
    """
    game.assume(StepKind.JUMP)
    begins = [game.cp.new_bool_var(f"begins{t}") for t in range(game.horizon)]
    landed: dict[Hole, list[Any]] = defaultdict(list)
    for step, new_move in zip(game.jump, begins, strict=True):
        before, landed = landed, defaultdict(list)
        for jump, made in step.items():
            game.cp.add_bool_or(~made, new_move, *before[jump.origin])
            landed[jump.landing].append(made)
    return sum(begins)
