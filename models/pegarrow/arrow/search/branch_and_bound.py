"""The `branch-and-bound` method: fewest presses or buttons, by deepening the cost under Russian-doll lower bounds."""

from collections.abc import Iterator
from itertools import islice

from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.puzzle import ArrowPuzzle
from pegarrow.arrow.search.dolls import Dolls, in_every_order
from pegarrow.core.context import Answer, Context
from pegarrow.core.method import Method
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Status

_FIRST_DOLL_NODES = 20_000
_RACE_TURNS = 20  # Once a round takes this long, only its winner goes on.


def solve(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer:
    """Refute one upper bound after another, which raises the lower, until a solution lies below one."""
    analysis, objective = Analysis.of(puzzle, context), question.objective
    if analysis.refutation:
        return Answer(Status.INFEASIBLE, reason=analysis.refutation)
    if not puzzle.free:
        return Answer(Status.OPTIMAL, puzzle.solution({}))
    step, dearest = (1, len(puzzle.free)) if objective is Objective.BUTTONS else (3, 7 * len(puzzle.free))
    racers = in_every_order(analysis, objective)
    nodes = _FIRST_DOLL_NODES
    for dolls in racers:
        dolls.raise_bounds(nodes)
    upper = max(int(dolls.lower[1]) for dolls in racers)
    # With no upper bound, this finds solutions to report at a limit, and settles a board that has none.
    unbounded = racers[0].search(dearest + 1)
    while not context.closed:
        upper += step
        turns, winner = _race(racers, upper)
        context.prove(upper if context.value is None else min(upper, context.value))
        share = 1 + turns // 4
        if upper > dearest or sum(1 for _ in islice(unbounded, share)) < share:
            break
        if turns >= _RACE_TURNS and not context.closed:
            if (
                nodes == _FIRST_DOLL_NODES
            ):  # The board is hard enough to repay better lower bounds, and one more race.
                nodes *= 20
                for dolls in racers:
                    dolls.raise_bounds(nodes)
            else:
                racers = [winner]
    return Answer.exhausted(context, "branch and bound tried every press vector")


def _race(racers: list[Dolls], upper: int) -> tuple[int, Dolls]:
    """The time varies tenfold with the order of the cells, and any one search that ends is a proof."""
    searches: list[Iterator[None]] = [dolls.search(upper) for dolls in racers]
    turns = 0
    while True:
        turns += 1
        for dolls, search in zip(racers, searches, strict=True):
            if next(search, StopIteration) is StopIteration:
                return turns, dolls


METHODS = [
    Method(
        "branch-and-bound",
        "arrow",
        "compiled search over presses with Russian-doll lower bounds",
        (Objective.PRESSES, Objective.BUTTONS),
        solve=solve,
        uses=("networkx", "lattice", "dolls"),
    )
]
