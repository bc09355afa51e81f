"""Large-neighbourhood search for fewest moves, round a user's own formulation. It finds games, and proves nothing.

Any timeline formulation can solve a stretch of the game again (see `stretches`): a short stretch with every jump
allowed, or the whole game with only the jumps that it has. When nothing gains, the search begins again from a new game.
"""

from functools import partial
from inspect import signature
from itertools import count
from typing import Any

from pegarrow.core.chance import Chance
from pegarrow.core.context import Answer, Context
from pegarrow.core.errors import UsageError
from pegarrow.core.method import Solve
from pegarrow.core.questions import Objective, Question
from pegarrow.cpsat.formulation import Formulation
from pegarrow.cpsat.model_methods import timed
from pegarrow.cpsat.solver import Budget
from pegarrow.cpsat.solving import optimise
from pegarrow.peg.analysis.window import window_of
from pegarrow.peg.board import Jump
from pegarrow.peg.puzzle import PegPuzzle, PegSolution, up_to_the_goal
from pegarrow.peg.strategies.stretches import (
    Move,
    another_game,
    context_for_stretch,
    puzzle_of_stretch,
    shuffled_moves,
)

FIRST_DETERMINISTIC_TIME = 1.0  # These are in deterministic seconds.
_FOR_A_STRETCH, _FOR_THE_WHOLE, _FOR_BUILDING = 0.15, 1.0, 0.05
_FIRST_LENGTH, _PATIENCE = 6.0, 6


class Neighbourhoods:
    """The state of the search. The context must have a first solution, which is the game that it starts from."""

    def __init__(self, formulation: Formulation[Any], puzzle: PegPuzzle, context: Context) -> None:
        self._formulation, self._puzzle, self._context = formulation, puzzle, context
        self._chance, self._length, self._failures = Chance(context.seed), _FIRST_LENGTH, 0
        self._game: PegSolution = context.best
        self._window = window_of(puzzle, context)

    def search(self, deterministic_time: float) -> None:
        """Look for shorter games for this much deterministic time. The time starts again with each better game."""
        context = self._context
        budget = Budget(context, deterministic_time, per_call=_FOR_BUILDING)
        while not context.closed and not budget.exhausted():
            value, moves = context.value, shuffled_moves(self._game, self._window, self._chance, context)
            if self._failures > _PATIENCE:
                self._game, self._failures = self._another_game(), 0
                continue
            game = (
                self._within_a_stretch(moves)
                if self._failures < _PATIENCE
                else self._with_its_own_jumps(moves)
            )
            self._failures = 0 if len(game.moves) < len(moves) else self._failures + 1
            self._game = min(game, self._game, key=lambda each: len(each.moves))
            context.offer(self._game)
            if context.value != value:
                budget = Budget(context, deterministic_time, per_call=_FOR_BUILDING)

    def _within_a_stretch(self, moves: list[Move]) -> PegSolution:
        """Solve a few consecutive moves again. Stretches grow while they are settled in time, and shrink when not."""
        length = min(len(moves), round(self._length))
        first = min(len(moves) - length, max(0, self._chance.below(len(moves) - length + 5) - 2))
        before, stretch, after = (
            [jump for move in part for jump in move]
            for part in (moves[:first], moves[first : first + length], moves[first + length :])
        )
        budget = Budget(self._context, _FOR_A_STRETCH)
        shorter = self._shorter(puzzle_of_stretch(self._puzzle, before, stretch), length, _FOR_A_STRETCH)
        self._length = max(3.0, min(length + 1, self._length + (0.3 if budget.left else -0.5)))
        return up_to_the_goal(self._puzzle, [*before, *(shorter or stretch), *after])

    def _with_its_own_jumps(self, moves: list[Move]) -> PegSolution:
        jumps = list(self._game.jumps)
        own = [jump for jump in self._window.jumps if jump.ends in jumps]
        shorter = self._shorter(
            puzzle_of_stretch(self._puzzle, [], jumps), len(moves), _FOR_THE_WHOLE, jumps=own
        )
        return up_to_the_goal(self._puzzle, shorter or jumps)

    def _another_game(self) -> PegSolution:
        whole = puzzle_of_stretch(self._puzzle, [], list(self._game.jumps))
        game = another_game(whole, self._chance, self._context) or self._game
        return up_to_the_goal(self._puzzle, game.jumps)

    def _shorter(self, part: PegPuzzle, moves: int, deterministic_time: float, **shape: Any) -> list[Jump]:
        """Return the jumps of a game for this part that takes fewer than `moves`, or an empty list if none is found."""
        child = context_for_stretch(part, Objective.MOVES, self._chance, self._context)
        if not self._formulation.variables.one_jump_at_a_time:
            shape["horizon"] = moves - 1
        model = timed(partial(self._formulation.build, **shape), part, child.question, child)
        model.parameters = {**model.parameters, "cp_model_presolve": False}
        optimise(model, child, deterministic_time=deterministic_time)
        return list(child.best.jumps) if child.best and len(child.best.moves) < moves else []


def neighbourhood_search(formulation: Formulation[Any]) -> Solve:
    """Make a strategy that shortens games by large-neighbourhood search, by turns with the whole model.

    It applies to the objective `moves`. For any other, the strategy solves the whole model once.

    Args:
        formulation: A peg formulation whose variables are a `Timeline`.

    Returns:
        A function to give as the `strategy` of `Formulation.method`.

    Raises:
        UsageError: If the formulation's variables do not take `**shape` and pass it on to `Timeline`.
    """
    try:
        signature(formulation.variables).bind(None, None, None, jumps=(), horizon=1)
    except TypeError:
        raise UsageError(
            "the formulation's variables must take **shape, and pass it on to Timeline"
        ) from None

    def solve(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
        model = timed(formulation.build, puzzle, question, context)
        if question.objective is not Objective.MOVES:
            return optimise(model, context)
        neighbourhoods = None
        for deterministic_time in (FIRST_DETERMINISTIC_TIME * 2**turn for turn in count()):
            budget = Budget(context, deterministic_time)
            answer = optimise(model, context, deterministic_time=deterministic_time)
            if budget.left:
                break
            if context.best is not None:
                neighbourhoods = neighbourhoods or Neighbourhoods(formulation, puzzle, context)
                neighbourhoods.search(deterministic_time)
                context.hint = context.best
        return answer

    return solve
