"""Hands a researcher the CP-SAT model of a formulation, to change, solve or export."""

from __future__ import annotations

import os
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from pegarrow.core.context import Context
from pegarrow.core.errors import CheckError, UsageError
from pegarrow.core.method import Method
from pegarrow.core.questions import Objective, Question, Task
from pegarrow.core.results import CHANGED, Count, Result, status_of
from pegarrow.cpsat.model import Model
from pegarrow.cpsat.model_methods import formulation
from pegarrow.cpsat.solver import Values
from pegarrow.cpsat.solving import objective_value
from pegarrow.puzzles import Puzzle, ask
from pegarrow.runs.built_models import exports
from pegarrow.runs.preparing import registry
from pegarrow.runs.preparing.options import Options, prepare
from pegarrow.runs.running import outcomes
from pegarrow.runs.running.fewest_pegs import hold_to_the_fewest_pegs

if TYPE_CHECKING:
    from pegarrow.cpsat.types import CpModel


@dataclass(frozen=True)
class BuiltModel:
    """A formulation's CP-SAT model, which `build` hands over to be changed, solved or exported.

    Change `model` in any way that CP-SAT allows, over `variables[family][key]`. A claim is then about the changed
    model, and its `method` ends in "with side constraints".

    Attributes:
        puzzle: The puzzle that it models.
        question: The question that it was built for.
        method: The name of the formulation.
    """

    puzzle: Puzzle = field(repr=False)
    question: Question
    method: str
    _built: Model = field(repr=False)
    _pristine: CpModel = field(repr=False)
    _uses: tuple[str, ...] = field(repr=False)

    @property
    def model(self) -> CpModel:
        """The `CpModel` itself."""
        return self._built.cp

    @property
    def variables(self) -> Mapping[str, Mapping[Any, Any]]:
        """The model's variables, by family and key, as in `variables["press"][3, 0]`."""
        return self._built.variables

    def solve(self, **options: Unpack[Options]) -> Result[Any]:
        """Solve the model as it now stands, with the `options` of `pegarrow.solve`, and return a `Result`.

        If you have set an objective of your own, the result's is `minimize` or `maximize`. If there is none, it is
        `any`.
        """
        method, context = self._prepare(Task.SOLVE, options)
        return outcomes.answer(
            self.puzzle, method, context, lambda: hold_to_the_fewest_pegs(self.puzzle, context)
        )

    def count(self, **options: Unpack[Options]) -> Count:
        """Count the model's distinct solutions, with the `options` of `pegarrow.count`.

        Raises:
            UsageError: If it was not built with `counting=True`.
        """
        return outcomes.tally(self.puzzle, *self._prepare(Task.COUNT, options))

    def solutions(self, **options: Unpack[Options]) -> Generator[Any, None, None]:
        """Yield the model's distinct solutions, with the `options` of `pegarrow.solutions`.

        Raises:
            UsageError: If it was not built with `counting=True`.
            Incomplete: If a limit ends the list early.
        """
        return outcomes.stream(self.puzzle, *self._prepare(Task.ENUMERATE, options))

    def export(self, path: str | os.PathLike[str], *, bound: int | None = None) -> None:
        """Write the model to a file for another program.

        Args:
            path: The file. Its ending chooses the format: .cnf, .wcnf, .opb, .mps, .lp, .mzn, .pb or .pb.txt.
            bound: If it is given, only solutions at least this good are kept.

        Raises:
            UsageError: If that format cannot hold the model.
        """
        if self._built.cuts is not None:
            raise UsageError(
                f"{self.method} adds constraints while it solves, so no one file holds its model"
            )
        exports.write(self.model, Path(path), bound, self.variables)

    def read_answer(self, exported: str | os.PathLike[str], answer: str | os.PathLike[str]) -> Result[Any]:
        """Replay the solution that another solver has found for an exported model.

        Args:
            exported: The file that `export` wrote.
            answer: The file that holds the solver's output.

        Returns:
            A `feasible` result, since nothing else that the solver says is believed.

        Raises:
            InputError: If the output holds no assignment.
            CheckError: If the assignment is not a solution.
        """
        values = exports.read_answer(self.model, Path(exported), Path(answer))
        objective, context = self.question.objective, self._prepare(self.question.task, {})[1]
        try:
            solution = self._built.decode(values)
        except (LookupError, ValueError, StopIteration):
            raise CheckError(f"{answer} is not a solution of the model") from None
        hold_to_the_fewest_pegs(self.puzzle, context)
        value = context.replay(solution)
        return Result(
            puzzle=self.puzzle,
            status=status_of(objective, True, value, None),
            objective=objective,
            value=value,
            solution=solution,
            method=self.method,
            seconds=0,
        )

    def _prepare(self, task: Task, options: Options) -> tuple[Method, Context]:
        if task is not Task.SOLVE and self.question.task is Task.SOLVE:
            raise UsageError(
                "a model built for solving may leave out or repeat solutions; build it with counting=True"
            )
        for name in options.keys() & {"method", "switches", "options"}:
            raise UsageError(f"give '{name}' to pegarrow.build(); the model is already built")
        if options.get("cross_check"):
            raise UsageError("no other method knows of a built model's changes, so none can cross-check it")
        cp = self.model.clone()  # Lazy cuts then stay out of the caller's model.
        objective = self._objective(cp)
        changed = objective is not self.question.objective or _feasible_set(cp) != _feasible_set(
            self._pristine
        )
        values: dict[
            Any, int
        ] = {}  # An objective of the caller's has no value by the rules: only by the model.

        def decode(assignment: Values) -> Any:
            solution = self._built.decode(assignment)
            if objective.is_the_models and task is Task.SOLVE:
                values[solution] = round(objective_value(cp, assignment))
            return solution

        model = replace(self._built, cp=cp, decode=decode, name=None)
        name = self.method + CHANGED * changed
        method = formulation(name, self.puzzle.kind, lambda *_: model, [objective], uses=self._uses)
        method, context = prepare(self.puzzle, Question(task, objective), {**options, "method": method})
        if objective.is_the_models:
            by_the_rules = context.replay
            context.replay = lambda solution: by_the_rules(solution) or values.get(solution)
        return method, context

    def _objective(self, cp: CpModel) -> Objective:
        if cp.proto.has_floating_point_objective():
            raise UsageError(
                "CP-SAT rounds an objective with fractions, so its optimum is not exact; scale it to whole numbers"
            )
        if not cp.proto.has_objective():
            return Objective.ANY
        if self._pristine.proto.has_objective() and str(cp.proto.objective) == str(
            self._pristine.proto.objective
        ):
            return self.question.objective
        return Objective.MAXIMIZE if cp.proto.objective.scaling_factor < 0 else Objective.MINIMIZE


def _feasible_set(cp: CpModel) -> str:
    """What decides the model's assignments, as text."""
    cp = cp.clone()
    cp.clear_hints()
    cp.clear_objective()
    cp.proto.search_strategy.clear()
    return str(cp.proto)


def build(
    puzzle: Puzzle,
    objective: str | None = None,
    *,
    method: str | Method = "cpsat",
    counting: bool = False,
    switches: Mapping[str, bool] | None = None,
    options: Mapping[str, object] | None = None,
) -> BuiltModel:
    """Build a formulation's CP-SAT model for a puzzle, to change, solve or export.

    Args:
        puzzle: The puzzle.
        objective: What the model optimises. The default is that of `solve`.
        method: A method that is one CP-SAT model, or its name.
        counting: Whether to build the model for counting and listing, which holds every solution.
        switches: Positions for the method's switches. Those that drop solutions are off unless they are asked for,
            since a side constraint can tell apart the solutions that they treat as equal.
        options: Values for the method's own options.

    Returns:
        The built model.

    Raises:
        UsageError: If the method has no single model, or does not fit the question.
    """
    if counting and objective is not None:
        raise UsageError("a model for counting takes no objective")
    question = ask(puzzle, Task.ENUMERATE if counting else Task.SOLVE, objective)
    chosen = registry.find(method, puzzle.kind, question)
    if chosen.build is None:
        able = ", ".join(m.name for m in registry.methods(puzzle.kind) if m.build and m.answers(question))
        raise UsageError(f"{chosen.name} has no single CP-SAT model; these do: {able}")
    cautious = {switch.name: False for switch in chosen.switches if switch.drops_solutions}
    settings = Options(method=chosen, switches=cautious | dict(switches or {}), options=options or {})
    _, context = prepare(puzzle, question, settings)
    built = chosen.build(puzzle, question, context)
    return BuiltModel(
        puzzle, question, built.name or chosen.name, built, built.cp.clone(), tuple(chosen.uses)
    )
