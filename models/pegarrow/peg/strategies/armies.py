"""Finds the smallest army: jump counts give the bound, and putting the counted jumps in order gives the game.

The counts model is solved for ever larger sizes, since a small size rules out most jumps. Its first optimum is a lower
bound. Nearly always its jumps can be ordered, and then the bound is met. If not, the exact model takes over.
"""

from collections import Counter
from collections.abc import Mapping

from pegarrow.core.chance import Chance
from pegarrow.core.context import Answer, Context
from pegarrow.core.portfolio import Stage
from pegarrow.core.questions import Question
from pegarrow.core.results import Status
from pegarrow.cpsat import solver
from pegarrow.cpsat.model_methods import timed
from pegarrow.cpsat.solver import Values
from pegarrow.cpsat.solving import decide
from pegarrow.peg.analysis.army_prices import ArmyPrices, army_prices
from pegarrow.peg.board import Triple
from pegarrow.peg.formulations.army import ARMY, ARMY_COUNTS
from pegarrow.peg.puzzle import PegPuzzle, PegSolution, up_to_the_goal

ORDERING_TRIES = 200
GAP_GROWTH = 1.25  # Each size is this much further from the linear program's bound than the one before.
NO_ARMY = "no army of these pegs can meet the goal"


def by_prices(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    """Bound the army by the linear program over jump counts."""
    prices = context.once(army_prices, puzzle)
    if prices.bound is None or prices.gap(len(puzzle.pegs)) < 0:
        return Answer(Status.INFEASIBLE, reason=f"{NO_ARMY}, by a pagoda function")
    context.prove(max(0, -(-prices.bound // ArmyPrices.SOLDIER)))
    return None


def by_counts(puzzle: PegPuzzle, question: Question, context: Context) -> Answer | None:
    """Raise the bound to the optimum of the counts model, and offer each army whose jumps can be ordered."""
    first = context.bound or 0
    while not context.closed:
        size = min(len(puzzle.pegs), next_size(first, context.bound or 0))
        outcome = _search_counts(puzzle, question, context, size)
        if context.closed or outcome.values is not None:  # The bound may have met a hint's army.
            return None
        if size == len(puzzle.pegs):
            return Answer(Status.INFEASIBLE, reason=f"{NO_ARMY}, since no jump counts balance")
        context.prove(size + 1)
    return None


def next_size(first: int, bound: int) -> int:
    """Choose the size to try. A model near the optimum is the quickest to solve, so the steps begin small."""
    return first + int(GAP_GROWTH * (bound - first))


def _search_counts(puzzle: PegPuzzle, question: Question, context: Context, size: int) -> solver.Outcome:
    """Solve the counts model for armies of at most this size."""
    model = timed(lambda *run: ARMY_COUNTS.build(*run, size=size), puzzle, question, context)

    def consider(values: Values) -> None:
        if game := in_order(puzzle, model.decode(values), Chance(context.seed)):
            context.offer(game)

    def prove(bound: int) -> None:
        context.prove(min(bound, size + 1))  # The model says nothing of larger armies.

    outcome = solver.search(
        model.cp,
        context,
        model.parameters,
        on_solution=consider,
        on_bound=prove,
        until=lambda: context.closed,
    )
    if not (outcome.proved or context.closed):
        raise solver.out_of_budget(context)
    if outcome.proved and outcome.values is not None:
        prove(len(puzzle.goal_cells) + sum(model.decode(outcome.values).values()))
    return outcome


def in_order(puzzle: PegPuzzle, counts: Mapping[Triple, int], chance: Chance) -> PegSolution | None:
    """Try to make a game of these jumps, by undoing them from the goal in random order. Failure proves nothing."""
    for _ in range(ORDERING_TRIES):
        position, left, undone = set(puzzle.goal_cells), Counter(counts), []
        while choices := [j for j in left if j.landing in position and position.isdisjoint(j[:2])]:
            undone.append(jump := chance.choice(choices))
            position ^= set(jump)
            left -= Counter([jump])
        if position <= puzzle.pegs:  # Jumps that are left over were not needed.
            return up_to_the_goal(puzzle, (jump.ends for jump in reversed(undone)), frozenset(position))
    return None


def step_by_step(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    """Decide each size in turn with the exact model, from the bound upwards.

    The model has only some jumps and steps. An army of this size with no spare peg needs no others, so a model with no
    solution is a proof.
    """
    prices = context.once(army_prices, puzzle)
    while not context.closed and (size := context.bound or 0) <= len(puzzle.pegs):
        horizon = max(0, size - len(puzzle.goal_cells))
        model = ARMY.build(puzzle, question, context, horizon=horizon, jumps=prices.affordable(size))
        model.cp.add(sum(model.variables["soldier"].values()) <= size)
        if not decide(model, context):
            context.prove(size + 1)
    return Answer.exhausted(context, NO_ARMY)


STAGES = [
    Stage("invariants", by_prices),
    Stage("cpsat-counts", by_counts),
    Stage("cpsat-textbook", step_by_step),
]
