"""Makes a `Method` of a function that builds a CP-SAT model."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

from pegarrow.core.context import Answer, Context
from pegarrow.core.errors import UsageError
from pegarrow.core.independence import Part
from pegarrow.core.method import Kind, Method, Option, Solve, Switch
from pegarrow.core.portfolio import Stage, count_by, list_by, solve_by
from pegarrow.core.questions import Question
from pegarrow.cpsat import solver, solving
from pegarrow.cpsat.bridge.solvers import CP_SAT
from pegarrow.cpsat.model import Model

Builder = Callable[[Any, Question, Context], Model]


def formulation(
    name: str,
    puzzle: Kind,
    build: Builder,
    objectives: Collection[str],
    *,
    summary: str = "",
    counts: bool = True,
    paths: bool = False,
    switches: tuple[Switch, ...] = (),
    uses: Collection[str] = (),
    options: tuple[Option, ...] = (),
    strategy: Solve | None = None,
) -> Method:
    """Make a `Method` of a function that builds a CP-SAT model. `Formulation.method` is usually simpler.

    Args:
        name: The method's name.
        puzzle: "arrow" or "peg".
        build: A function of `(puzzle, question, context)` that returns a `Model`.
        objectives: The objectives for which it can build one.
        summary: One line that describes it.
        counts: Whether the method also counts and lists, which needs a model that holds every solution.
        paths: Whether it counts and lists distinct arrow paths on request.
        switches: The switches that `build` reads.
        uses: The names of any code that it shares with other methods of your own.
        options: Settings of its own, which `build` reads.
        strategy: A `solve` function to use in place of one solve of the whole model.

    Returns:
        The method.
    """

    def as_a_stage(use: Callable[[Model, Context], Any], *run: Any) -> list[Stage]:
        """Build the model, and return the one stage that uses it."""
        model = timed(build, *run)
        return [Stage(model.name or run[-1].method, lambda _, __, context: use(model, context))]

    def solve(*run: Any) -> Answer:
        return solve_by(as_a_stage(solving.optimise, *run), *run)

    def count(*run: Any) -> int:
        return count_by(as_a_stage(solving.count, *run), *run)

    def solutions(*run: Any) -> Iterator[Any]:
        return list_by(as_a_stage(solving.solutions, *run), *run)

    def solutions_at(*run: Any) -> Iterator[Any]:
        return list_by(as_a_stage(solving.solutions_at, *run), *run)

    return Method(
        name,
        puzzle,
        summary,
        objectives,
        solve=strategy or solve,
        solutions=solutions if counts else None,
        count=count if counts else None,
        build=build,
        paths=paths,
        switches=switches,
        uses=tuple(dict.fromkeys((Part.CP_SAT, *uses))),
        options=options,
        solutions_at=solutions_at if counts else None,
    )


def on_solver(method: Method, name: str) -> Method:
    """Return a method that solves this one's model on the named solver, with no strategy. Building may use CP-SAT."""
    if (build := method.build) is None:
        raise UsageError(f"{method.name} is not one model, so it cannot run on {name}; choose a formulation")

    def moved(puzzle: Any, question: Question, context: Context) -> Model:
        model: Model = build(puzzle, question, context)
        reason = model.reason if name == CP_SAT else model.reason.replace("CP-SAT", name)
        return replace(model, solver=name, reason=reason)

    bare = formulation(
        method.name, method.puzzle, moved, method.objectives, counts=method.solutions is not None
    )
    return replace(
        method, solve=bare.solve, solutions=bare.solutions, count=bare.count, solutions_at=bare.solutions_at
    )


def timed(build: Builder, puzzle: Any, question: Question, context: Context) -> Model:
    """Build a model, and add the time that it takes to the run's statistics."""
    solver.new_model()  # Importing the solver is start-up, not building.
    began = time.perf_counter()
    try:
        return build(puzzle, question, context)
    finally:
        context.spend(build_seconds=time.perf_counter() - began)


def directly(build: Builder) -> Solve:
    """Return the simplest strategy for a shipped model: build it, and optimise it."""
    return lambda puzzle, question, context: solving.optimise_shipped(
        timed(build, puzzle, question, context), context
    )
