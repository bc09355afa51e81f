"""How the method `cpsat` looks for a game with few moves: large-neighbourhood search with restarts. It proves nothing.

A *descent* shortens one game. Each of its steps picks a spot on the board and asks the precedence model for a shorter
game. The game's jumps far from that spot must stay, any jumps near it may be made, and all may be reordered.

A descent soon ends in a game that no such step improves, and tabu search or accepting ties seldom gets out of one. So
each descent begins with a new game. On a large board a descent covers only a stretch, and the rest is kept.
"""

from collections import Counter
from functools import partial
from math import dist

from pegarrow.core.chance import Chance
from pegarrow.core.context import Context
from pegarrow.core.questions import Objective
from pegarrow.cpsat.model_methods import timed
from pegarrow.cpsat.solver import Budget
from pegarrow.cpsat.solving import optimise
from pegarrow.peg.analysis.window import window_of
from pegarrow.peg.board import Triple, triple_of
from pegarrow.peg.formulations.precedence import PRECEDENCE
from pegarrow.peg.puzzle import PegPuzzle, PegSolution, up_to_the_goal
from pegarrow.peg.strategies.stretches import (
    another_game,
    context_for_stretch,
    puzzle_of_stretch,
    shuffled_moves,
)

STRETCH_JUMPS = 36  # The most in one descent.
NEAR_JUMPS = 35  # So many of the board's jumps count as near the spot.
PATIENCE = 3  # A descent ends after so many steps in a row that gain nothing.
_BLUR = 1.5  # Up to so much is added at random to each jump's distance from the spot.
_ANOTHER_COPY = 0.3  # The chance that a near jump of the game may be made once more.
FOR_A_STEP, _FOR_BUILDING = 0.06, 0.02  # In deterministic seconds, for one step and for a descent's models.


class Shortening:
    """The state of the search. The context must have a first solution, which is the game that it starts from."""

    def __init__(self, puzzle: PegPuzzle, context: Context) -> None:
        self._puzzle, self._context, self._chance = puzzle, context, Chance(context.seed)
        self._game: PegSolution = context.best
        self._has_descended = False

    def search(self, deterministic_time: float) -> None:
        """Look for shorter games for this much deterministic time. The time starts again with each better game."""
        context = self._context
        budget = Budget(context, deterministic_time, per_call=_FOR_BUILDING)
        while not context.closed and not budget.exhausted():
            value = context.value
            self._solve_a_stretch_again()
            if context.value != value:
                budget = Budget(context, deterministic_time, per_call=_FOR_BUILDING)

    def _solve_a_stretch_again(self) -> None:
        """Make one descent, and keep what it finds unless that lengthens the game."""
        puzzle, context, chance = self._puzzle, self._context, self._chance
        moves = shuffled_moves(self._game, window_of(puzzle, context), chance, context)
        jumps = [jump for move in moves for jump in move]
        # The draw reaches past both ends, so that the first and last jumps are in a stretch as often as the others.
        first = chance.below(len(jumps) + STRETCH_JUMPS) - STRETCH_JUMPS
        first = max(0, min(first, len(jumps) - STRETCH_JUMPS))
        before, stretch, after = jumps[:first], jumps[first:][:STRETCH_JUMPS], jumps[first + STRETCH_JUMPS :]
        part = puzzle_of_stretch(puzzle, before, stretch)
        # A stretch of a longer game is often far from its best yet, so half of the descents go on from it.
        goes_on = not self._has_descended or (len(stretch) < len(jumps) and chance.below(2))
        descent = context_for_stretch(part, Objective.MOVES, chance, context)
        descent.offer(
            (None if goes_on else another_game(part, chance, context)) or PegSolution(tuple(stretch))
        )
        self._has_descended, failures = True, 0
        while failures < PATIENCE and not context.closed:
            failures = 0 if self._step(part, descent) else failures + 1
            game = up_to_the_goal(puzzle, [*before, *descent.best.jumps, *after])
            if len(game.moves) <= len(self._game.moves):
                self._game = game
                context.offer(game)

    def _step(self, part: PegPuzzle, descent: Context) -> bool:
        """Look for a shorter game than the descent's best, with other jumps near one spot. Say whether there is one."""
        moves, made = len(descent.best.moves), [triple_of(jump) for jump in descent.best.jumps]
        near = self._jumps_near(self._chance.choice(made), part, descent)
        required = [jump for jump in made if jump not in near]
        copies = Counter(made)
        for jump in near:
            copies[jump] += jump not in made or self._chance.fraction() < _ANOTHER_COPY
        optional = [jump for jump in near for _ in range(copies[jump])]
        build = partial(PRECEDENCE.build, required=required, optional=optional, most_moves=moves - 1)
        descent.seed = self._chance.below(2**31)
        optimise(timed(build, part, descent.question, descent), descent, deterministic_time=FOR_A_STEP)
        return len(descent.best.moves) < moves

    def _jumps_near(self, spot: Triple, part: PegPuzzle, descent: Context) -> list[Triple]:
        window = window_of(part, descent)
        points = part.board.points(window.cells)

        def distance(jump: Triple) -> float:
            return dist(points[jump.over], points[spot.over]) + _BLUR * self._chance.fraction()

        return sorted(window.jumps, key=distance)[:NEAR_JUMPS]
