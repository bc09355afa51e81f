"""What `auto` and `cpsat` try for which arrow board: the thresholds, the stages, and then a table for each question.

No threshold affects soundness, since every stage is right on every board. A compiled engine is imported only when its
turn comes, since loading one can take longer than a small board does.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.formulations.combinations import COMBINATIONS
from pegarrow.arrow.formulations.suffix_bounds import SUFFIX_BOUNDS
from pegarrow.arrow.parts import Arrows
from pegarrow.arrow.puzzle import ArrowPuzzle, ArrowSolution, Path
from pegarrow.arrow.search import paths
from pegarrow.arrow.strategies import repair
from pegarrow.arrow.strategies.explanation import explained
from pegarrow.arrow.switches import PRUNE
from pegarrow.core.context import Answer, Context
from pegarrow.core.limits import Stopped
from pegarrow.core.portfolio import Stage, count_by, list_by, solve_by
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Status
from pegarrow.cpsat.formulation import Formulation
from pegarrow.cpsat.model import Model
from pegarrow.cpsat.model_methods import directly
from pegarrow.cpsat.solver import SMALL_MODEL


@dataclass(frozen=True)
class Thresholds:
    """The sizes up to which each way of solving is the best, and the budgets of the stages that only prepare another.

    Attributes:
        unpruned_cells: Up to so many cells, walking every path takes less time than pruning the graph.
        walkable_cells: Up to so many, the walk over paths finds a first one without a guide.
        small_cells: Up to so many, one CP-SAT model finds a first solution, with no need for repair.
        provable_cells: Up to so many, branch and bound needs no interval first, however many of them are free.
        sweepable_cells: Up to so many, a frontier sweep will probably finish within the limits.
        modulo_free_cells: Up to so many free cells, the modulo model, which is the smallest, is the fastest.
        boundable_free_cells: Up to so many, suffix lower bounds help CP-SAT, and branch and bound needs no interval.
        hopeful_free_cells: Up to so many, a proof of the optimum may be in reach.
        branching_free_cells: Up to so many, branch and bound proves a better lower bound than the interval engine.
        vectors_per_path: With no more press vectors for each path, it is quick to try them all.
        brief_interval_work: The interval engine's budget where a proof may follow, which is about five seconds.
        sample_steps: The steps of the walk that gives a count its first lower bound.
    """

    unpruned_cells: int = 12
    walkable_cells: int = 25
    small_cells: int = 40
    provable_cells: int = 64
    sweepable_cells: int = 100
    modulo_free_cells: int = 16
    boundable_free_cells: int = 60
    hopeful_free_cells: int = 70
    branching_free_cells: int = 130
    vectors_per_path: int = 64
    brief_interval_work: float = 50e6
    sample_steps: int = 5_000


UP_TO = Thresholds()


# Which boards a stage suits.


def _is_walkable(puzzle: ArrowPuzzle, *_: object) -> bool:
    return len(puzzle.arrows) <= UP_TO.walkable_cells


def _has_few_paths(puzzle: ArrowPuzzle, question: Question, context: Context) -> bool:
    return Analysis.of(puzzle, context).has_few_paths


def _has_few_solutions(puzzle: ArrowPuzzle, question: Question, context: Context) -> bool:
    analysis = Analysis.of(puzzle, context)
    return analysis.has_few_paths and analysis.algebra.vectors_per_path <= UP_TO.vectors_per_path


def _walk_soon_finds_a_path(puzzle: ArrowPuzzle, question: Question, context: Context) -> bool:
    return _is_walkable(puzzle) or _has_few_paths(puzzle, question, context)


def _walk_soon_ends(puzzle: ArrowPuzzle, question: Question, context: Context) -> bool:
    return bool(Analysis.of(puzzle, context).refutation) or _has_few_paths(puzzle, question, context)


def _needs_repair(puzzle: ArrowPuzzle, *_: object) -> bool:
    return len(puzzle.arrows) > UP_TO.small_cells


def _has_no_solution_yet(puzzle: ArrowPuzzle, question: Question, context: Context) -> bool:
    return context.best is None


def _needs_interval(puzzle: ArrowPuzzle, *_: object) -> bool:
    return len(puzzle.arrows) > UP_TO.provable_cells and len(puzzle.free) > UP_TO.boundable_free_cells


def _suits_branching(puzzle: ArrowPuzzle, *_: object) -> bool:
    return len(puzzle.free) <= UP_TO.branching_free_cells


def _best_formulation(
    puzzle: ArrowPuzzle, question: Question, context: Context
) -> tuple[str, Formulation[Arrows]]:
    """Return the formulation that suits the question, and the name of its method."""
    if question.objective is Objective.ANY:
        formulation = COMBINATIONS["congruence", "circuit"]
        if len(puzzle.arrows) <= UP_TO.small_cells:
            formulation = replace(formulation, parameters=SMALL_MODEL)
        return "cpsat-congruence-circuit", formulation
    if len(puzzle.free) <= UP_TO.modulo_free_cells:
        return "cpsat-modulo-circuit", COMBINATIONS["modulo", "circuit"]
    if len(puzzle.free) <= UP_TO.boundable_free_cells and context.switches.get(PRUNE.name, True):
        return "cpsat-floors", SUFFIX_BOUNDS
    return "cpsat-onehot-circuit", COMBINATIONS["onehot", "circuit"]


# Solving.


def _refute(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer | None:
    reason = Analysis.of(puzzle, context).refutation
    return Answer(Status.INFEASIBLE, reason=reason) if reason else None


def _offer_first_path(puzzle: ArrowPuzzle, question: Question, context: Context) -> None:
    analysis = Analysis.of(puzzle, context)
    for solution in islice(paths.solutions_along(analysis, question, paths.reachable_paths(analysis)), 1):
        context.offer(solution)


def _narrow_the_interval(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer | None:
    """Run the interval engine. If branch and bound is to follow, leave that half of the time limit."""
    from pegarrow.arrow.search.interval import method as interval

    most_work = UP_TO.brief_interval_work if len(puzzle.free) <= UP_TO.hopeful_free_cells else None
    if not _suits_branching(puzzle):
        return interval.solve(puzzle, question, context, most_work)
    with suppress(Stopped), context.limits.within(context.limits.remaining / 2):
        return interval.solve(puzzle, question, context, most_work)
    return None


def _solve_by_branching(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer:
    from pegarrow.arrow.search.branching import method as branching

    return branching.solve(puzzle, question, context)


def _one_model(puzzle: ArrowPuzzle, question: Question, context: Context) -> Stage:
    """Return the stage that ends every table for solving: a complete search of the best formulation."""
    name, formulation = _best_formulation(puzzle, question, context)
    return Stage(name, explained(directly(formulation.build)))


REFUTATION = Stage("networkx", _refute)
REPAIR = Stage("cpsat-repair", explained(repair.find_any), when=_needs_repair)

FOR_CPSAT = [REFUTATION, REPAIR]
FOR_ANY = [REFUTATION, Stage("paths", explained(paths.solve), when=_walk_soon_finds_a_path), REPAIR]
FOR_FEWEST = [
    REFUTATION,
    Stage("paths", explained(paths.solve), when=_has_few_solutions),
    Stage("paths", _offer_first_path, when=_is_walkable),
    replace(REPAIR, when=_has_no_solution_yet),
    Stage("interval", _narrow_the_interval, when=_needs_interval),
    Stage("branch-and-bound", _solve_by_branching, when=_suits_branching),
]


def auto_stages(puzzle: ArrowPuzzle, question: Question, context: Context) -> list[Stage]:
    """Return the stages of `auto`: cheap refutations first, then the engines that suit the board's size."""
    first_stages = FOR_ANY if question.objective is Objective.ANY else FOR_FEWEST
    return [*first_stages, _one_model(puzzle, question, context)]


def solve_automatically(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer:
    """Solve by the stages of `auto`, in turn, until one settles the question."""
    return solve_by(auto_stages(puzzle, question, context), puzzle, question, context)


def solve_with_cpsat(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer:
    """Solve by the stages of `cpsat`, which take no answer from a search engine."""
    return solve_by([*FOR_CPSAT, _one_model(puzzle, question, context)], puzzle, question, context)


def build_for_cpsat(puzzle: ArrowPuzzle, question: Question, context: Context) -> Model:
    """Build the model with which `cpsat` counts and lists, and which `pegarrow.build` returns for it."""
    name, formulation = _best_formulation(puzzle, question, context)
    return replace(formulation.build(puzzle, question, context), name=name)


# Counting and listing every solution.


def _guide_path(puzzle: ArrowPuzzle, question: Question, context: Context) -> Path | None:
    """Find the path of some solution, to get the walk started on a large board. Return None if there is none."""
    solve_by([Stage(REPAIR.name, repair.find_any)], puzzle, question, context)
    solution: ArrowSolution | None = context.best
    return None if solution is None else solution.path


def _count_a_sample(puzzle: ArrowPuzzle, question: Question, context: Context) -> int | None:
    """Tally the solutions of a short walk, so that there is a lower bound to report if the sweep meets a limit.

    This settles the count only if it shows that there is no solution.
    """
    guide = _guide_path(puzzle, question, context) if len(puzzle.arrows) > UP_TO.sweepable_cells else ()
    if guide is None:
        return 0
    analysis = Analysis.of(puzzle, context)
    paths.count_along(
        analysis, question, paths.reachable_paths(analysis, guide, UP_TO.sample_steps + len(guide))
    )
    return None


def _count_by_frontier(puzzle: ArrowPuzzle, question: Question, context: Context) -> int:
    from pegarrow.arrow.search.frontier import method as frontier

    return frontier.count(puzzle, question, context)


COUNT = [
    Stage("paths", paths.count, when=_walk_soon_ends),
    Stage("paths", _count_a_sample),
    Stage("frontier", _count_by_frontier),
]


def count_automatically(puzzle: ArrowPuzzle, question: Question, context: Context) -> int:
    """Count every solution, by the walk over paths if there are few, and otherwise by a frontier sweep."""
    return count_by(COUNT, puzzle, question, context)


def list_automatically(puzzle: ArrowPuzzle, question: Question, context: Context) -> Iterator[ArrowSolution]:
    """List as `auto` does: by the walk over paths, which follows a known path first if it would be slow to find one."""
    is_tiny = len(puzzle.arrows) <= UP_TO.unpruned_cells
    analysis = Analysis(puzzle, context, prune=False) if is_tiny else Analysis.of(puzzle, context)
    needs_no_guide = analysis.refutation or analysis.has_few_paths or _is_walkable(puzzle)
    guide = () if needs_no_guide else _guide_path(puzzle, question, context)
    if guide is not None:
        with context.stage("paths"):
            yield from paths.solutions_along(analysis, question, paths.reachable_paths(analysis, guide))


# Counting and listing the solutions of one cost.


def _list_by_filtering(puzzle: ArrowPuzzle, question: Question, context: Context) -> Iterator[ArrowSolution]:
    every = list_automatically(puzzle, question, context)
    return (each for each in every if puzzle.replay(each, question.objective) == question.value)


def _count_by_filtering(puzzle: ArrowPuzzle, question: Question, context: Context) -> int:
    return sum(1 for _ in _list_by_filtering(puzzle, question, context))


def _list_by_branching(puzzle: ArrowPuzzle, question: Question, context: Context) -> Iterator[ArrowSolution]:
    from pegarrow.arrow.search.branching import method as branching

    return branching.list_at(puzzle, question, context)


def _count_by_branching(puzzle: ArrowPuzzle, question: Question, context: Context) -> int:
    from pegarrow.arrow.search.branching import method as branching

    return branching.count_at(puzzle, question, context)


COUNT_AT = [
    Stage("paths", _count_by_filtering, when=_has_few_solutions),
    Stage("branch-and-bound", _count_by_branching),
]
LIST_AT = [
    Stage("paths", _list_by_filtering, when=_has_few_solutions),
    Stage("branch-and-bound", _list_by_branching),
]


def count_at(puzzle: ArrowPuzzle, question: Question, context: Context) -> int:
    """Count the solutions that cost `question.value`, as `auto` does."""
    return count_by(COUNT_AT, puzzle, question, context)


def list_at(puzzle: ArrowPuzzle, question: Question, context: Context) -> Iterator[ArrowSolution]:
    """List the solutions that cost `question.value`, as `auto` does."""
    return list_by(LIST_AT, puzzle, question, context)
