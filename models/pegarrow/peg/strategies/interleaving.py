"""Counts and lists the games of a puzzle that splits: each is a game of every part, interleaved in some way.

A game's *excess* is how far its value is from the best. If the objective is about pegs, the excess of a whole game is
the sum of its parts' excesses, and their jumps interleave freely.

For the fewest moves, whole moves interleave. Each part must play a shortest game, and a jump of another part in the
middle of a move would make it two. Past the optimum the values do not add, for that reason. Such games are counted by
inclusion and exclusion, and listed whole.

A goal that can be met early is never split here. A part could pass through its own goal while the game goes on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, product
from math import comb

from pegarrow.core.context import Context
from pegarrow.core.limits import Stopped
from pegarrow.core.method import Solve
from pegarrow.core.questions import Objective, Question
from pegarrow.core.results import Status, Stop
from pegarrow.peg.board import Jump
from pegarrow.peg.fewest_pegs import first_solution
from pegarrow.peg.puzzle import PegPuzzle, PegSolution, can_end_early, jumps_by_move
from pegarrow.peg.strategies.splitting import split_of

Count = Callable[[PegPuzzle, Question, Context], int]
Games = Callable[[PegPuzzle, Question, Context], Iterator[PegSolution]]


@dataclass(frozen=True)
class _Part:
    """An independent part of a puzzle, with a game that is best under the objective."""

    puzzle: PegPuzzle
    best: PegSolution

    def ask(self, context: Context, excess: int) -> tuple[PegPuzzle, Question, Context]:
        """Return the arguments that put the context's question to this part, for its games with this excess."""
        question = context.question
        if question.value is not None:
            value = self.puzzle.replay(self.best, question.objective) or 0
            question = replace(question, value=value + question.objective.sign * excess)
        child = context.branch(self.puzzle, question.objective)
        child.question, child.hint = question, self.best
        return self.puzzle, question, child

    def most_excess(self, objective: Objective) -> int:
        """Return an excess that no game passes."""
        if objective is Objective.STUCK:
            return len(self.puzzle.pegs) - len(self.best.jumps) - 1
        return len(self.best.jumps) - (len(self.best.moves) if objective is Objective.MOVES else 0)


def _parts(puzzle: PegPuzzle, best: PegSolution | None, context: Context) -> list[_Part] | None:
    """Split a puzzle and a best game of it. Each part's share is best too, or a better share would better the whole."""
    if best is None or can_end_early(puzzle) or (split := split_of(puzzle, context)) is None:
        return None
    return list(map(_Part, split.parts, split.games_within(best)))


def _excess(puzzle: PegPuzzle, context: Context) -> int:
    """Return the excess that is asked for. A question with a value has a best game as its context's hint."""
    objective, value = context.question.objective, context.question.value
    return 0 if value is None else objective.sign * (value - (puzzle.replay(context.hint, objective) or 0))


def _best_game(solve: Solve, puzzle: PegPuzzle, context: Context) -> PegSolution | None:
    """Return a game that is proved best under the context's objective, or None if there is no solution."""
    child = context.branch(puzzle, context.question.objective)
    if (
        child.accept(solve(puzzle, child.question, child)).status is not Status.INFEASIBLE
        and not child.closed
    ):
        raise Stopped(Stop.METHOD, "the best value, which comes first, was not proved")
    best: PegSolution | None = child.best
    return best


def count_apart(solve: Solve, count: Count, puzzle: PegPuzzle, question: Question, context: Context) -> int:
    """Apply `count` to each independent part, and combine the counts. `solve` first finds a best game."""
    if question.value is None:
        best = first_solution(solve, puzzle, context).solution
    else:
        best = context.hint = context.hint or _best_game(solve, puzzle, context)
    if best is None:
        return 0
    if question.value is None:
        with context.stage(None):
            context.tally(1)
    if (parts := _parts(puzzle, best, context)) is None:
        return count(puzzle, question, context)
    objective, excess = question.objective, _excess(puzzle, context)
    with context.stage(None):
        return _combined(count, parts, objective, excess, context) if excess >= 0 else 0


def _combined(count: Count, parts: list[_Part], objective: Objective, excess: int, context: Context) -> int:
    """Count the whole games with this excess, from each part's counts for every excess up to it.

    The things that interleave are *blocks*. They are single jumps or, for `moves`, pieces of moves. A part or a whole
    with a blocks and one with b blocks interleave in C(a + b, a) ways. `ways[e]` is for the parts so far, and counts
    their games with e blocks more than a best game has, or for `pegs` with e fewer.
    """
    in_moves, step = objective is Objective.MOVES, -1 if objective is Objective.PEGS else 1
    ways, blocks, joints = [1] + [0] * excess, 0, 0
    for part in parts:
        own = [count(*part.ask(context, e)) for e in range(min(excess, part.most_excess(objective)) + 1)]
        own_blocks = len(part.best.moves if in_moves else part.best.jumps)
        own_joints = len(part.best.jumps) - own_blocks
        own = _cut_at_joints(own, own_joints, 1)
        before, ways = ways, [0] * (excess + 1)
        for e, f in product(range(excess + 1), range(len(own))):
            if e + f <= excess and before[e]:
                ours = own_blocks + step * f
                ways[e + f] += before[e] * own[f] * comb(blocks + step * e + ours, ours)
        blocks, joints = blocks + own_blocks, joints + own_joints
        context.check()
        if not excess:  # Each of these becomes a solution when the other parts' best games follow it.
            context.tally(ways[0])
    return _cut_at_joints(ways, joints, -1)[excess]


def _cut_at_joints(games: list[int], joints: int, sign: int) -> list[int]:
    """Turn counts of games by their moves into counts by their blocks or, if the `sign` is -1, back again.

    A *joint* lies between two jumps of one move, and a best game has so many `joints`. A game with i more moves has i
    fewer, and cutting any e − i of them leaves it with e more blocks. A whole game that is cut into blocks is the same
    as an interleaving of the blocks of its parts. The way back is binomial inversion. With no joints, nothing changes.
    """
    return [
        sum(sign ** (e - i) * games[i] * comb(max(joints - i, 0), e - i) for i in range(e + 1))
        for e in range(len(games))
    ]


def list_apart(
    games: Games, puzzle: PegPuzzle, question: Question, context: Context
) -> Iterator[PegSolution]:
    """Apply `games` to each independent part, and yield every interleaving. The context's hint is a best game."""
    parts, objective = _parts(puzzle, context.hint, context), question.objective
    excess = 0 if parts is None else _excess(puzzle, context)
    if parts is None or (objective is Objective.MOVES and excess):
        yield from games(puzzle, question, context)
        return

    def games_of(part: _Part, own_excess: int) -> Iterator[PegSolution]:
        if not own_excess:
            yield part.best  # So that the first games come with no search.
        yield from (game for game in games(*part.ask(context, own_excess)) if game != part.best)

    def excesses_of(part: _Part) -> list[int]:
        """Return each excess, up to the whole game's, that some game of this part has."""
        tried = range(min(excess, part.most_excess(objective)) + 1)
        return [each for each in tried if next(games_of(part, each), None) is not None]

    for shares in _adding_up_to(excess, list(map(excesses_of, parts))):
        context.check()
        for chosen in _one_of_each([partial(games_of, *each) for each in zip(parts, shares, strict=True)]):
            yield from _interleavings([_blocks(game, objective) for game in chosen])


def _adding_up_to(total: int, lists: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """Yield every choice of a number from each list that has this total, and begin no choice that cannot have it."""
    sums = [{0}]  # Entry n has the sums that the last n lists can make.
    for numbers in reversed(lists):
        sums.append({rest + number for rest in sums[-1] for number in numbers if rest + number <= total})
    waiting: list[tuple[tuple[int, ...], int]] = [((), total)] if total in sums[-1] else []
    while waiting:
        chosen, lacking = waiting.pop()
        if len(chosen) == len(lists):
            yield chosen
            continue
        for number in reversed(lists[len(chosen)]):
            if lacking - number in sums[len(lists) - len(chosen) - 1]:
                waiting.append(((*chosen, number), lacking - number))


def _blocks(game: PegSolution, objective: Objective) -> list[list[Jump]]:
    return jumps_by_move(game) if objective is Objective.MOVES else [[jump] for jump in game.jumps]


def _one_of_each(sources: Sequence[Callable[[], Iterator[PegSolution]]]) -> Iterator[list[PegSolution]]:
    """Yield every choice of a game from each source. `product` would first store all their games."""
    running = [source() for source in sources]
    chosen = [game for each in running if (game := next(each, None)) is not None]
    while len(chosen) == len(sources):
        yield chosen
        for place, source in enumerate(sources):
            if (game := next(running[place], None)) is not None:
                chosen[place] = game
                break
            running[place] = source()
            chosen[place] = next(running[place])
        else:
            return


def _interleavings(games: list[list[list[Jump]]]) -> Iterator[PegSolution]:
    """Yield every game that takes the blocks of these games in turns, and keeps the order of each one's own."""
    turns = [number for number, blocks in enumerate(games) for _ in blocks]
    while True:
        blocks_left = list(map(iter, games))
        yield PegSolution.of_tuples(tuple(chain.from_iterable(next(blocks_left[turn]) for turn in turns)))
        # The next permutation of the turns, in lexicographic order.
        rise = next((n for n in reversed(range(len(turns) - 1)) if turns[n] < turns[n + 1]), None)
        if rise is None:
            return
        larger = next(n for n in reversed(range(len(turns))) if turns[n] > turns[rise])
        turns[rise], turns[larger] = turns[larger], turns[rise]
        turns[rise + 1 :] = turns[:rise:-1]
