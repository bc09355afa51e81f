"""A formulation says what a solution is: variables, named rules, objectives and decoding."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from pegarrow.core.context import Context
from pegarrow.core.errors import UsageError
from pegarrow.core.method import Kind, Method, Option, Solve, Switch, why_unsound
from pegarrow.core.questions import Objective, Question, Task
from pegarrow.cpsat import solver
from pegarrow.cpsat.model import NO_SOLUTION, Cuts, Model
from pegarrow.cpsat.model_methods import formulation
from pegarrow.cpsat.solver import Parameters, Values


class Variables:
    """The base class for a formulation's variables. A subclass adds them to `cp`, and rules then add the constraints.

    Args:
        puzzle: The puzzle to model.
        question: What is asked of it.
        context: The run's context.

    Attributes:
        kind: "peg" or "arrow". A subclass must set it.
        switches: The switches that decide which variables there are.
        options: The options that the variables read.
        can_count: False if one assignment may stand for several solutions, so that a count would be too low.
        puzzle: The puzzle to model.
        question: What is asked of it.
        context: The run's context, which has the values of the method's `options`.
        cp: The `CpModel` that is being built.
        families: The variables that `pegarrow.build` hands over, by family and key.
        parameters: CP-SAT parameters that this one model needs.
        refutation: Set it to a sentence if the puzzle is found to have no solution while building.
        restriction: Set it to a sentence if the model may lack solutions. It then finds solutions, and proves nothing.
        cuts: See `Model`.
        expand: See `Model`.
        multiplicity: See `Model`.
    """

    kind: ClassVar[Kind]
    switches: ClassVar[tuple[Switch, ...]] = ()
    options: ClassVar[tuple[Option, ...]] = ()
    can_count: ClassVar[bool] = True

    def __init__(self, puzzle: Any, question: Question, context: Context) -> None:
        self.puzzle, self.question, self.context = puzzle, question, context
        self.cp = solver.new_model()
        # These become the fields of the `Model`.
        self.families: dict[str, Mapping[Any, Any]] = {}
        self.parameters: Parameters = {}
        self.expand: Callable[[Values], Iterable[Any]] | None = None
        self.multiplicity = 1
        self.cuts: Cuts | None = None
        self.refutation: str | None = None
        self.restriction: str | None = None

    def publish(self) -> Mapping[str, Mapping[Any, Any]]:
        """Return the variables that `pegarrow.build` hands over, by family and key."""
        return self.families

    def hint(self, solution: Any) -> Iterable[tuple[Any, int]]:
        """Yield `(variable, value)` pairs from which CP-SAT can start, to reach this `solution`. By default, none."""
        return ()

    def _finish(self) -> None:
        """Settle whatever depends on which variables the rules have asked for."""


V = TypeVar("V", bound=Variables)
F = TypeVar("F", bound=Callable[..., Any])
V_contra = TypeVar("V_contra", bound=Variables, contravariant=True)


@dataclass(frozen=True)
class Rule(Generic[V_contra]):
    """Constraints that a switch turns on. Make one with `switched`; a rule that always holds is an ordinary function.

    Attributes:
        add: The function that adds the constraints to the variables' model.
        switch: The switch. The rule adds nothing if it is off, or is unsound for the question.
    """

    add: Callable[[V_contra], None]
    switch: Switch

    def __post_init__(self) -> None:
        """Take on the function's docstring, for `help`, and its preparation (see `prepared_by`)."""
        object.__setattr__(self, "__doc__", self.add.__doc__)
        object.__setattr__(self, "preparation", getattr(self.add, "preparation", None))

    def __call__(self, variables: V_contra) -> None:
        context = variables.context
        if self.switch.is_on(context) and not why_unsound(self.switch, variables.puzzle, context.question):
            self.add(variables)


def switched(switch: Switch) -> Callable[[Callable[[V], None]], Rule[V]]:
    """Bind a rule to the switch that turns it on, so that no formulation can list the one without the other.

    Args:
        switch: The switch.

    Returns:
        A decorator that makes a `Rule` of a function of the variables.
    """
    return lambda add: Rule(add, switch)


def prepared_by(step: Callable[[Any, Context], object]) -> Callable[[F], F]:
    """Mark a rule or an objective as needing the result of some work, such as a search, that adds no constraint.

    `Formulation.build` runs `step(puzzle, context)` before it adds any variable. The rule then reads the result with
    `context.once(step, puzzle)`.

    Args:
        step: The work to do before building.

    Returns:
        A decorator for the rule or objective.
    """

    def mark(part: F) -> F:
        part.preparation = step  # type: ignore[attr-defined]
        return part

    return mark


@dataclass(frozen=True)
class Formulation(Generic[V]):
    """A CP-SAT model of a puzzle, as variables, a list of rules, objectives, and a way to read off a solution.

    It must hold a best solution whenever the puzzle has one and, if it is to count, every solution. Vary one with
    `dataclasses.replace`.

    Attributes:
        variables: A subclass of `Variables`.
        rules: Functions of the variables, each of which adds some constraints.
        objectives: For each objective that it supports, a function of the variables that returns a linear expression.
            The objective `any` has None.
        decode: A function of the variables and an assignment's `Values`, which returns the solution.
        parameters: The CP-SAT parameters that suit it. The user's own override them.
        one_to_one: A promise that no two assignments decode to one solution, so that a count need not remember the
            solutions that it has seen. It lapses in a copy that differs in any other field.
    """

    variables: type[V]
    rules: Sequence[Callable[[V], None]]
    objectives: Mapping[Any, Callable[[V], Any] | None]
    decode: Callable[[V, Values], Any]
    parameters: Parameters = field(default_factory=dict)
    one_to_one: bool = False
    # The other fields, as they were when `one_to_one` was promised. `dataclasses.replace` copies this too.
    _promised_for: object = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.one_to_one and self._promised_for is None:
            object.__setattr__(self, "_promised_for", self._snapshot())
        object.__setattr__(self, "one_to_one", self._keeps_its_promise())

    def _snapshot(self) -> object:
        return self.variables, list(self.rules), dict(self.objectives), self.decode, dict(self.parameters)

    def _keeps_its_promise(self) -> bool:
        """Whether `one_to_one` was promised for exactly these parts. A list of rules can be changed in place."""
        return self.one_to_one and self._promised_for == self._snapshot()

    @property
    def switches(self) -> tuple[Switch, ...]:
        """The switches of its variables and its rules."""
        listed = [*self.variables.switches, *(rule.switch for rule in self.rules if isinstance(rule, Rule))]
        return tuple({switch.name: switch for switch in listed}.values())

    def build(self, puzzle: Any, question: Question, context: Context, **shape: Any) -> Model:
        """Build the model for one puzzle and question.

        Args:
            puzzle: The puzzle to model.
            question: What is asked of it, which chooses the objective.
            context: The run's context.
            **shape: More arguments for the variables, such as `horizon=5`.

        Returns:
            The model, ready for `optimise` or `decide`.

        Raises:
            UsageError: If it is asked to count or list, and cannot.
            Stopped: At a limit.
        """
        if question.task is not Task.SOLVE and not self.variables.can_count:
            raise UsageError(
                f"one assignment of {self.variables.__name__} may stand for several solutions, "
                "so it cannot count or list them"
            )
        if (
            question.task is not Task.SOLVE
            and question.objective is Objective.PEGS
            and not self.objectives.get("pegs")
        ):
            raise UsageError(
                "with no goal, only games that leave the fewest pegs count, so the formulation needs 'pegs'"
            )
        for part in (*self.rules, self.objectives.get(question.objective)):
            if step := getattr(part, "preparation", None):
                context.once(step, puzzle)
        variables = self.variables(puzzle, question, context, **shape)
        for rule in self.rules:
            context.check()
            rule(variables)
        if value := self.objectives.get(question.objective):
            (variables.cp.minimize if question.objective.sign > 0 else variables.cp.maximize)(
                value(variables)
            )
        if variables.refutation:
            variables.cp.add_bool_or([])
        variables._finish()
        return Model(
            variables.cp,
            lambda values: self.decode(variables, values),
            _Published(variables.publish),
            {**self.parameters, **variables.parameters},
            variables.expand,
            variables.multiplicity,
            variables.cuts,
            variables.refutation or NO_SOLUTION,
            None if variables.refutation else variables.restriction,
            self._keeps_its_promise(),
            variables.hint,
        )

    def method(
        self,
        name: str,
        summary: str = "",
        *,
        counts: bool = True,
        paths: bool = False,
        switches: Sequence[Switch] | None = None,
        options: Sequence[Option] = (),
        uses: Collection[str] = (),
        strategy: Solve | None = None,
    ) -> Method:
        """Make a `Method` of this formulation, to give to `solve`, an audit or a study.

        Args:
            name: The method's name.
            summary: One line that describes it.
            counts: Whether the method also counts and lists, which needs a model that holds every solution.
            paths: Whether it counts and lists distinct arrow paths on request.
            switches: Its switches. By default, those of the variables and the rules.
            uses: The names of any code that it shares with other methods of your own.
            options: Settings of its own, beside those of the variables.
            strategy: A `solve` function to use in place of one solve of the whole model.
        """
        return formulation(
            name,
            self.variables.kind,
            self.build,
            tuple(map(Objective, self.objectives)),
            summary=summary,
            counts=counts and self.variables.can_count,
            paths=paths,
            switches=self.switches if switches is None else tuple(switches),
            uses=uses,
            options=(*self.variables.options, *options),
            strategy=strategy,
        )


class _Published(Mapping[str, Mapping[Any, Any]]):
    """The families, gathered only if somebody asks for them."""

    def __init__(self, gather: Callable[[], Mapping[str, Mapping[Any, Any]]]) -> None:
        self._gather = gather
        self._families: Mapping[str, Mapping[Any, Any]] | None = None

    def _all(self) -> Mapping[str, Mapping[Any, Any]]:
        if self._families is None:
            self._families = self._gather()
        return self._families

    def __getitem__(self, name: str) -> Mapping[Any, Any]:
        return self._all()[name]

    def __iter__(self) -> Any:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())
