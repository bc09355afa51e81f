"""The graph of possible arrows: a solution is a Hamiltonian path in it from the start to the goal."""

from collections.abc import Callable, Iterator

import networkx as nx

from pegarrow.arrow.puzzle import ArrowPuzzle, Direction, Path, ahead
from pegarrow.core.cells import Cell, label, labels
from pegarrow.core.errors import CheckError


def possible_arrows(puzzle: ArrowPuzzle) -> nx.DiGraph:
    """An arc wherever a cell might point on the path: none leaves the goal, and none enters the start."""
    graph = nx.DiGraph()
    graph.add_nodes_from(puzzle.arrows)
    graph.add_edges_from(
        (cell, following)
        for cell, arrow in puzzle.arrows.items()
        for direction in ([arrow] if cell in puzzle.locked else range(8))
        if (following := ahead(cell, direction)) in puzzle.arrows
        if cell != puzzle.goal and following != puzzle.start
    )
    return graph


def check_path(puzzle: ArrowPuzzle, graph: nx.DiGraph, path: Path) -> None:
    """A second check of a solution's path, which shares no code with the replay."""
    ends = (path[0], path[-1]) == (puzzle.start, puzzle.goal)
    if not (ends and len(path) == len(graph) and nx.is_simple_path(graph, path)):
        raise CheckError("networkx finds that the path is not a Hamiltonian path from the start to the goal")


def refute(puzzle: ArrowPuzzle, graph: nx.DiGraph) -> str | None:
    """A reason, read off the graph alone, why there can be no solution."""
    return next(_refutations(puzzle, graph), None)


def _refutations(puzzle: ArrowPuzzle, graph: nx.DiGraph) -> Iterator[str]:
    start, goal = puzzle.start, puzzle.goal
    if goal in puzzle.locked and puzzle.exit is not None and puzzle.arrows[goal] != puzzle.exit:
        facing = Direction(puzzle.arrows[goal]).name
        yield f"the goal is locked pointing {facing}, and the exit is {puzzle.exit.name}"
    if start == goal and len(graph) > 1:
        yield "the start is also the goal, so the path cannot visit the other cells"
    for cell in sorted(puzzle.locked - {goal}):
        if not graph.out_degree(cell):
            where = "at the start" if ahead(cell, puzzle.arrows[cell]) == start else "off the board"
            yield f"the locked arrow at {label(cell)} points {where}"
    if lost := set(graph) - nx.ancestors(graph, goal) - {goal}:
        yield f"no arrows can lead from {labels(lost)} to the goal"
    if lost := set(graph) - nx.descendants(graph, start) - {start}:
        yield f"no arrows can lead from the start to {labels(lost)}"
    if crowd := crowded_cells(puzzle, graph):
        room = {following for cell in crowd for following in graph[cell]}
        yield f"{labels(crowd)} each need a successor, but can point only at {labels(room)}"
    if cut := cut_vertex(puzzle, graph):
        yield f"{label(cut[0])} is the only way both into and out of {labels(cut[1])}"


def matching(graph: nx.DiGraph) -> dict[Cell, Cell]:
    """As many cells as possible, each given a successor of its own.

    The graph remembers it. Arcs are only ever removed, so it stays a largest one while its own are there.
    """
    known: dict[Cell, Cell] | None = graph.graph.get("matching")
    if known is not None and all(graph.has_edge(*arc) for arc in known.items()):
        return known
    cells = list(graph)
    number = {cell: index for index, cell in enumerate(cells)}
    sides = nx.Graph()
    sides.add_nodes_from(range(len(cells)))
    sides.add_edges_from((number[cell], ~number[following]) for cell, following in graph.edges)
    pairs = nx.bipartite.hopcroft_karp_matching(sides, range(len(cells)))
    graph.graph["matching"] = known = {cells[tail]: cells[~head] for tail, head in pairs.items() if tail >= 0}
    return known


def _rivals(graph: nx.DiGraph, successor: dict[Cell, Cell]) -> nx.DiGraph:
    """An arc from each cell to those whose successor it could take."""
    owner = {following: cell for cell, following in successor.items()}
    rivals = nx.DiGraph()
    rivals.add_nodes_from(graph)
    rivals.add_edges_from((cell, owner[following]) for cell, following in graph.edges if following in owner)
    return rivals


def crowded_cells(puzzle: ArrowPuzzle, graph: nx.DiGraph) -> set[Cell]:
    """Cells that outnumber their possible successors (Hall's theorem); empty if there are none."""
    successor = matching(graph)
    for cell in graph:
        if cell != puzzle.goal and cell not in successor:
            return {cell, *nx.descendants(_rivals(graph, successor), cell)}
    return set()


def cut_vertex(puzzle: ArrowPuzzle, graph: nx.DiGraph) -> tuple[Cell, set[Cell]] | None:
    """A cell and a part of the board, with neither end in it, that only this cell joins to the rest."""
    ring = nx.Graph(graph.edges)
    ring.add_edge(puzzle.start, puzzle.goal)  # With this, the path would be a cycle, which no one cell cuts.
    for cell in nx.articulation_points(ring):
        for part in nx.connected_components(nx.restricted_view(ring, [cell], [])):
            if puzzle.start not in part and puzzle.goal not in part:
                return cell, part
    return None


def prune(puzzle: ArrowPuzzle, graph: nx.DiGraph, check: Callable[[], None]) -> None:
    """Remove arcs that are on no Hamiltonian path.

    A path gives each cell a successor of its own. Any such matching differs from a given one by cells
    passing successors round a cycle, so an arc on no cycle of rivals is in none (Régin's filtering).
    An arc from the end of a forced chain to its own beginning would close a loop.
    """
    while True:
        check()
        successor = matching(graph)
        if len(successor) < len(graph) - 1:
            return  # There is no path at all, and `refute` can say why.
        owner = {following: cell for cell, following in successor.items()}
        cycles = nx.strongly_connected_components(_rivals(graph, successor))
        cycle_of = {cell: number for number, cells in enumerate(cycles) for cell in cells}
        graph.remove_edges_from([(a, b) for a, b in graph.edges if cycle_of[a] != cycle_of[owner[b]]])
        loops = [
            (chain[-1], chain[0]) for chain in forced_chains(graph) if graph.has_edge(chain[-1], chain[0])
        ]
        if not loops:
            return
        graph.remove_edges_from(loops)


def forced_chains(graph: nx.DiGraph) -> list[list[Cell]]:
    """Runs of cells joined by arcs that have no rival at either end. A closed loop of them is left out."""
    forced = {a: b for a, b in graph.edges if len(graph.succ[a]) == len(graph.pred[b]) == 1}
    entered = set(forced.values())
    chains = [[cell] for cell in graph if cell not in entered]
    for chain in chains:
        while chain[-1] in forced:
            chain.append(forced[chain[-1]])
    return chains


def hamiltonian_paths(puzzle: ArrowPuzzle, graph: nx.DiGraph, check: Callable[[], None]) -> Iterator[Path]:
    """Extend the path while every cell that is left can still be reached from its end."""
    rest = graph.copy()
    path = [puzzle.start]

    def extend() -> Iterator[Path]:
        check()
        cell = path[-1]
        if len(rest) == 1:
            if cell == puzzle.goal:
                yield tuple(path)
        elif len(nx.descendants(rest, cell)) == len(rest) - 1:
            onward, arcs = list(rest[cell]), [*rest.in_edges(cell), *rest.out_edges(cell)]
            rest.remove_node(cell)
            for following in onward:
                path.append(following)
                yield from extend()
                path.pop()
            rest.add_edges_from(arcs)

    return extend()
