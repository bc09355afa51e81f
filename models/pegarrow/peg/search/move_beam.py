"""The `move-beam` method: short games, by a beam with a level for each move. It finds solutions and proves nothing.

A position scores for its pegs, for the Merson regions that still cost a move, and for being scattered or far from the
goal. The best weights differ by board, so each pass varies those that have done best, in either direction.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count, pairwise
from math import dist, inf
from typing import NamedTuple

import numpy as np

from pegarrow.core.context import Answer, Context
from pegarrow.core.method import Method
from pegarrow.core.questions import Objective, Question
from pegarrow.peg.analysis.pagodas import Pagoda, pagoda_functions
from pegarrow.peg.analysis.position_class import last_peg_cells
from pegarrow.peg.analysis.regions import merson_regions
from pegarrow.peg.analysis.window import Window, window_of
from pegarrow.peg.puzzle import Jump, PegPuzzle, PegSolution, Position, play
from pegarrow.peg.search.move_kernel import Array, Board, Kept, expand

_FIRST_WIDTH, _WIDENING, _WIDEST_UNLIMITED = 500, 3, 15_000
_PASSES = (16, 8, 6, 4, 2)  # At each width, and then as at the last.
_PAGODAS_FROM = 3  # The turn from which a pass takes longer than finding them.
_TRIES = 8
_ROWS_A_TURN = 200_000  # Divided by the cells: the work between two looks at the limits.


class Scoring(NamedTuple):
    backwards: bool
    per_region: float = 2.0
    per_lone_peg: float = 1.0
    per_pair: float = -0.1
    per_edge: float = 0.3
    per_distance: float = 0.3


@dataclass(frozen=True)
class Pass:
    scoring: Scoring
    game: PegSolution | None
    merit: float  # Lower is better: the moves, or an estimate of them.


class MoveBeam:
    def __init__(self, window: Window, targets: Sequence[Position], context: Context) -> None:
        self.window, self.targets, self.context = window, targets, context
        self._random = np.random.default_rng(context.seed)
        self._keys = self._random.integers(1, 2**64, len(window.cells), np.uint64)
        self._regions = merson_regions(window)
        self._pagodas: list[Pagoda] = []
        self._widest_level = 0

    def passes(self, widest: float = inf) -> Iterator[bool]:
        """Offer ever better games, and yield after each pass. It ends once widening can change nothing."""
        leaders = [Scoring(False), Scoring(True)]
        with ThreadPoolExecutor(self.context.workers) as threads:
            for turn in count():
                if (width := _FIRST_WIDTH * _WIDENING**turn) > widest:
                    return
                if turn == _PAGODAS_FROM:
                    self._pagodas = pagoda_functions(self.window, self.context)
                done: list[Pass] = []
                while len(done) < _PASSES[min(turn, len(_PASSES) - 1)]:
                    best = [each.scoring for each in sorted(done, key=lambda each: each.merit)]
                    pair = [self._varied(scoring) for scoring in best[:2]] if done else leaders
                    most = (
                        len(self.window.puzzle.pegs) if self.context.value is None else self.context.value + 1
                    )
                    run = threads.map if self.context.workers > 1 else map
                    for each in run(self._pass, pair, [width] * 2, [most] * 2):
                        done.append(each)
                        if each.game is not None:
                            self.context.offer(each.game)
                    yield True
                    if self._widest_level < width:
                        return
                best = [each.scoring for each in sorted(done, key=lambda each: each.merit)]
                leaders = [best[0], next((s for s in best if s.backwards != best[0].backwards), best[1])]

    def _varied(self, scoring: Scoring) -> Scoring:
        factors = np.exp(self._random.normal(0, 0.4, len(scoring) - 1))
        return Scoring(scoring.backwards, *(factors * scoring[1:]).tolist())

    def _pass(self, scoring: Scoring, width: int, most_moves: int) -> Pass:
        """It looks for a game of up to `most_moves`, so that a near miss can be told from a far one."""
        window, context = self.window, self.context
        starts, goals = [window.puzzle.pegs], list(self.targets)
        if scoring.backwards:
            starts, goals = ([frozenset(window.cells) - each for each in some] for some in (goals, starts))
        board = self._board(scoring, goals)
        keys = np.array([np.bitwise_xor.reduce(self._keys[self._flags(goal)]) for goal in goals], np.uint64)
        levels = [np.packbits(list(map(self._flags, starts)), axis=1, bitorder="little")]
        parents: list[Array] = []
        left = [len(starts[0]) - len(goals[0])]
        while len(levels) <= most_moves:
            context.limits.reserve(4 * width * (levels[0].shape[1] + 48))
            kept = self._best_children(board, levels[-1], keys, most_moves - len(levels), width)
            size, arrived = kept.state
            self._widest_level = max(self._widest_level, size)
            if not size:
                break
            levels.append(kept.positions[:size].copy())
            parents.append(kept.parents[:size].copy())
            if arrived:
                # Of two that take as many moves, the one that was further on before its last few is likelier to gain.
                merit = len(parents) + sum(left[-6:]) / (6 * len(window.cells))
                return Pass(scoring, self._game(levels, parents, scoring.backwards), merit)
            left.append(np.bitwise_count(levels[-1]).sum(axis=1).mean() - len(goals[0]))
        return Pass(scoring, None, max(most_moves + 1, len(parents) + min(left)) + min(left) / 2)

    def _best_children(self, board: Board, level: Array, goals: Array, moves_left: int, width: int) -> Kept:
        room, row, cutoff, tries = 2 * width, 0, inf, Counter[int]()
        kept = Kept(
            np.empty((room, level.shape[1]), np.uint8),
            np.empty(room, np.int32),
            np.empty(room),
            np.empty(room, np.uint64),
            np.zeros(4 << width.bit_length(), np.uint64),
            np.zeros(2, np.int64),
        )
        while row < len(level):
            self.context.check()
            end = min(len(level), row + _ROWS_A_TURN // len(board.steps) + 1)
            work = np.zeros((6, len(board.steps) + len(board.needed) + 1), np.int64)
            row = expand(board, level, row, end, goals, moves_left, cutoff, kept, work)
            size, arrived = kept.state
            if arrived:
                break
            if size == room or row == len(level):
                distinct = np.unique(kept.keys[:size], return_index=True)[1]
                best = distinct[kept.scores[distinct].argsort(kind="stable")[:width]]
                for column in kept[:4]:
                    column[: len(best)] = column[best]
                kept.state[0] = len(best)
                cutoff = kept.scores[width - 1] - 1e-9 if len(best) == width else cutoff
                # Repeats can fill the room again and again, so a row gets only so many tries.
                tries[row] += 1
                row += tries[row] > _TRIES
        return kept

    def _flags(self, position: Position) -> Array:
        return np.array([cell in position for cell in self.window.cells])

    def _board(self, scoring: Scoring, goals: Sequence[Position]) -> Board:
        window, index, lattice = self.window, self.window.index, self.window.puzzle.lattice
        cells, backwards = len(index), scoring.backwards
        steps, used = np.full((cells, len(lattice.steps) + 1, 2), -1), [0] * cells
        for origin, over, landing in window.jumps:  # A jump's reverse is among them too.
            steps[index[origin], used[index[origin]]] = index[over], index[landing]
            used[index[origin]] += 1
        around = np.array(
            [[index.get((x + dx, y + dy), cells) for dx, dy in lattice.steps] for x, y in index]
        )
        points = np.array([lattice.point(*cell) for cell in window.cells])
        centre = (
            points[self._flags(frozenset().union(*goals))].mean(axis=0) if any(goals) else points.mean(axis=0)
        )
        far = np.array([dist(point, (centre + points.mean(axis=0)) / 2) ** 2 for point in points])
        weights = (
            1
            + scoring.per_edge * (around == cells).any(axis=1)
            + scoring.per_distance * far / (far.mean() or 1)
        )
        region = np.full(cells, len(self._regions))
        costly = np.zeros((len(self._regions) + 1, cells + 1), np.int64)
        for number, members in enumerate(self._regions):
            region[[index[cell] for cell in members]] = number
            if backwards:
                costly[number, 1:] = members <= window.puzzle.pegs
            else:
                costly[number, len(members)] = not any(members <= goal for goal in goals)
        # The complements of a game, backwards, are a game too, so the same functions hold for them.
        pagodas = np.array([[p.weights.get(cell, 0) for p in self._pagodas] for cell in index], np.int64)
        needed = np.array([min(map(p.total, goals)) for p in self._pagodas], np.int64)
        rates = scoring.per_region, scoring.per_lone_peg, scoring.per_pair
        return Board(
            steps,
            around,
            self._keys,
            weights,
            region,
            costly,
            pagodas,
            needed,
            int(not backwards),
            len(goals[0]),
            *rates,
        )

    def _game(self, levels: list[Array], parents: list[Array], backwards: bool) -> PegSolution:
        rows = [len(levels[-1]) - 1]
        for each in reversed(parents):
            rows.insert(0, each[rows[0]])
        positions = [
            frozenset(
                cell
                for cell, bit in zip(
                    self.window.cells, np.unpackbits(level[row], bitorder="little"), strict=False
                )
                if bit != backwards
            )
            for level, row in zip(levels, rows, strict=True)
        ]
        pairs = pairwise(positions[::-1] if backwards else positions)
        return PegSolution(tuple(jump for pair in pairs for jump in next(self._moves(*pair))))

    def _moves(
        self, before: Position, after: Position, made: tuple[Jump, ...] = ()
    ) -> Iterator[tuple[Jump, ...]]:
        if before == after:
            yield made
        for jump in self.window.puzzle.jumps(before) if len(before) > len(after) else ():
            following = play(before, jump)
            if (not made or jump[0] == made[-1][1]) and after <= following | {jump[0]} | (after - before):
                yield from self._moves(following, after, (*made, jump))


def beam_for(puzzle: PegPuzzle, context: Context) -> MoveBeam | None:
    """None unless the last position is known: a target, or with no goal a single peg, which nothing can beat."""
    window = window_of(puzzle, context)
    if puzzle.target is not None:
        targets = [puzzle.target]
    else:
        targets = [] if puzzle.has_goal else [frozenset([cell]) for cell in last_peg_cells(window)]
    return MoveBeam(window, targets, context) if targets and not window.refutation else None


def solve(puzzle: PegPuzzle, question: Question, context: Context) -> Answer:
    """With no time limit it must end, so it stops widening sooner."""
    if puzzle.target == puzzle.pegs:
        context.offer(PegSolution(()))
    if beam := beam_for(puzzle, context):
        for _ in beam.passes(_WIDEST_UNLIMITED if context.limits.remaining == inf else inf):
            pass
    return Answer.unsettled(context, None if beam else "it needs a target, or a game that can leave one peg")


METHODS = [
    Method(
        "move-beam",
        "peg",
        "compiled beam search for short games; it never claims a proof",
        [Objective.MOVES],
        solve=solve,
        uses=("window", "invariants", "cp-sat"),
    )
]
