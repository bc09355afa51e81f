"""The `cpsat-repair` method, which finds any solution of a large board: first a path, then its congruences.

Presses can make a path exactly if it meets the congruences (see `analysis.algebra`). One over hundreds of cells tells
CP-SAT nothing until its last arrow is chosen, so each at least halves the chance that a finished path is any use.
Instead:

1. `covers` gives each cell a successor so that the short congruences hold, and `patching` makes a path of that.
2. CP-SAT lists other *routes* through segments of that path: the same cells, between the same two ends. Segments share
   no arc, so any choice of one route for each is again a Hamiltonian path.
3. Each route shifts the congruences' sums by a known vector, and `shifts` picks routes that cancel the error.

An attempt that fails proves nothing, so after a few the complete model takes over. Only that model, or the board's
analysis, can say that there is no solution.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice, pairwise, zip_longest

from pegarrow.arrow.analysis.algebra import Congruence, directions_along
from pegarrow.arrow.analysis.analysis import Analysis
from pegarrow.arrow.formulations.combinations import COMBINATIONS
from pegarrow.arrow.parts.variables import follow
from pegarrow.arrow.puzzle import ArrowPuzzle, Path
from pegarrow.arrow.strategies.covers import CycleCover
from pegarrow.arrow.strategies.narrowing import narrowed
from pegarrow.arrow.strategies.patching import patched_path
from pegarrow.arrow.strategies.shifts import CongruenceSums, Ladder, cancel
from pegarrow.core.chance import Chance
from pegarrow.core.context import Answer, Context
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Status
from pegarrow.cpsat import solver
from pegarrow.cpsat.constraints import add_path
from pegarrow.cpsat.solving import decide

Rerouting = tuple[int, Path]  # Where a segment begins on the path, and another route through it.


@dataclass(frozen=True)
class Schedule:
    """The settings of the repair. They affect its speed, and never its answers.

    Attributes:
        short_cells: A congruence of up to so many cells is *short*, and the cycle cover meets it from the outset.
        local_cells: So is one of up to so many, if it covers no more than the `local_share` of the board.
        local_share: See `local_cells`.
        attempts: The number of cycle covers to try.
        segment_arcs: The number of arcs in a segment, for each try at rerouting one path.
        routes: The most routes to list through one segment.
        pooled_bits: If the long congruences have no more bits than this in their moduli, `shifts.cancel` picks routes.
        segments_per_bit: With more bits `shifts.Ladder` does, if the path has so many segments for each bit.
    """

    short_cells: int = 24
    local_cells: int = 300
    local_share: float = 1 / 20
    attempts: int = 6
    segment_arcs: tuple[int, ...] = (18, 30)
    routes: int = 40
    pooled_bits: int = 12
    segments_per_bit: int = 8


SCHEDULE = Schedule()


def find_any(puzzle: ArrowPuzzle, question: Question, context: Context) -> Answer:
    """Find some solution, whatever the question's objective is, or prove that there is none."""
    analysis = Analysis.of(puzzle, context)
    if analysis.refutation:
        return Answer(Status.INFEASIBLE, reason=analysis.refutation)
    if path := _find_path(analysis):
        return Answer(Status.FEASIBLE, next(analysis.algebra.solutions(path)))
    model = COMBINATIONS["congruence", "circuit"].build(
        puzzle, replace(question, objective=Objective.ANY), context
    )
    return (
        Answer(Status.FEASIBLE)
        if decide(model, analysis.context)
        else Answer(Status.INFEASIBLE, reason=model.reason)
    )


def _find_path(analysis: Analysis) -> Path | None:
    """Look for a Hamiltonian path that meets every congruence. None proves nothing."""
    cells, chance = len(analysis.puzzle.arrows), Chance(analysis.context.seed)
    most = max(SCHEDULE.short_cells, min(SCHEDULE.local_cells, SCHEDULE.local_share * cells))
    short = [c for c in analysis.congruences if len(c.weights) <= most]
    long = sorted((c for c in analysis.congruences if len(c.weights) > most), key=lambda c: len(c.weights))
    if not analysis.goal_directions() or (matched := narrowed(analysis, short)) is None:
        return None
    for _ in range(SCHEDULE.attempts):
        cover = CycleCover(analysis, *matched, short, chance)
        if cover.mend() and (path := patched_path(cover)):
            for length in SCHEDULE.segment_arcs:
                if rerouted := _reroute(cover, path, long, length):
                    return rerouted
    return None


def _reroute(cover: CycleCover, path: Path, long: Sequence[Congruence], length: int) -> Path | None:
    """Reroute segments of a cover's path so that it meets the long congruences too, or return None."""
    analysis, check = cover.analysis, cover.analysis.context.check
    sums = CongruenceSums(long, check)
    if not long or not (error := sums.error(analysis.known | directions_along(path))):
        return path

    def options(begin: int) -> dict[int, Rerouting]:
        """Return, by their shifts, the routes through the segment at `begin` that keep the short congruences."""
        segment = path[begin : begin + length + 1]
        routes = [r for r in _routes(cover, segment) if cover.keeps_congruences(dict(pairwise(r)))]
        shifts = sums.shifts(directions_along(segment), map(directions_along, [*routes, segment]))
        return {shift: (begin, route) for shift, route in zip(shifts, [*routes, segment], strict=True)}

    begins, taken = cover.chance.shuffled(range(0, len(path) - 1, length)), set()

    def segments_in(congruence: Congruence) -> Iterator[int]:
        """Yield the beginning of each segment that meets a congruence, unless it has been taken for another."""
        for begin in begins:
            check()
            if begin not in taken and not congruence.weights.keys().isdisjoint(path[begin : begin + length]):
                taken.add(begin)
                yield begin

    chosen = _choose(
        sums, error, [segments_in(congruence) for congruence in long], options, len(begins), check
    )
    if chosen is None:
        return None
    repaired = list(path)
    for begin, route in chosen:
        repaired[begin : begin + len(route)] = route
    return tuple(repaired)


def _choose(
    sums: CongruenceSums,
    error: int,
    sources: Sequence[Iterator[int]],
    options: Callable[[int], Mapping[int, Rerouting]],
    segments: int,
    check: Callable[[], None],
) -> tuple[Rerouting, ...] | None:
    """Pick routes that cancel the error, or return None. The congruences' `sources` of segments are read in turn."""
    bits = sums.mask.bit_count()
    if bits <= SCHEDULE.pooled_bits or segments < SCHEDULE.segments_per_bit * bits:
        in_turn = (begin for turn in zip_longest(*sources) for begin in turn if begin is not None)
        return cancel(sums, error, map(options, in_turn), check)
    ladder: Ladder[Rerouting] = Ladder(sums.mask)
    while lacking := ladder.lacking(error):
        if not (more := [begin for number in sorted(lacking) for begin in islice(sources[number], 1)]):
            return None
        for begin in more:
            ladder.offer(begin, options(begin))
    return ladder.cancel(error)


def _routes(cover: CycleCover, segment: Path) -> list[Path]:
    """List some paths through the cells of a segment, between the same two ends.

    They keep to the cover's arcs, and not to the wider graph of the analysis. The cover takes it that a cell with only
    one such arc never turns, and would not notice a congruence that is broken there.
    """
    cp, cells = solver.new_model(), set(segment[1:])
    arcs = {(a, b): cp.new_bool_var("") for a in segment[:-1] for b in cover.ways[a] if b in cells}
    add_path(cp, segment, arcs, segment[0], segment[-1])
    with closing(solver.each_solution(cp, cover.analysis.context, solver.SMALL_MODEL)) as found:
        return [follow(arcs, values, segment[0]) for values in islice(found, SCHEDULE.routes)]
