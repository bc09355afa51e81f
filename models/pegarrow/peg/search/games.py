"""Lists every solution in bounded memory, starting from one that is known."""

from collections.abc import Iterator

from pegarrow.core.context import Context
from pegarrow.peg.puzzle import Jump, PegPuzzle, PegSolution, Position, play

_MOST_PEGS_REMEMBERED = 2_000_000


def games(puzzle: PegPuzzle, guide: PegSolution, context: Context) -> Iterator[PegSolution]:
    """Depth first, trying the guide's jumps first. With no goal, the guide must leave the fewest pegs."""
    rank = {jump: number for number, jump in enumerate(guide.jumps)}
    fewest = len(puzzle.pegs) - len(guide.jumps)
    lost: set[Position] = set()  # Only a cache: forgetting it costs time, never a solution.
    made: list[Jump] = []
    stack: list[tuple[Position, Iterator[Jump], int]] = []  # With the solutions listed before it was entered.
    position: Position | None = puzzle.pegs
    listed = 0
    while position is not None or stack:
        context.check()
        if position is not None:
            onward: list[Jump] = []
            if puzzle.meets_goal(position) if puzzle.has_goal else len(position) == fewest:
                yield PegSolution(tuple(made))
                listed += 1
            elif position not in lost and (puzzle.reach is not None or len(position) > fewest):
                guided = guide.jumps[len(made) : len(made) + 1]
                onward = sorted(
                    puzzle.jumps(position), key=lambda j: (j not in guided, rank.get(j, len(rank)), j)
                )
            stack.append((position, iter(onward), listed if onward else -1))
        here, jumps, listed_before = stack[-1]
        if jump := next(jumps, None):
            made.append(jump)
            position = play(here, jump)
            continue
        if listed == listed_before:
            if len(lost) * len(puzzle.pegs) > _MOST_PEGS_REMEMBERED:
                lost.clear()
            lost.add(here)
        stack.pop()
        del made[-1:]
        position = None
