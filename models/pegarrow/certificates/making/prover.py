"""Turns a settled result into a certificate, and checks it before calling the result certified."""

from dataclasses import replace
from math import inf

from pegarrow.certificates.certificate import Certificate, Proof
from pegarrow.certificates.checking import drat
from pegarrow.certificates.checking.claims import Rival, rivals
from pegarrow.certificates.checking.cnf import TooManyClauses
from pegarrow.certificates.checking.results import is_about_changed_model
from pegarrow.certificates.checking.verifier import short_argument, verify_certificate
from pegarrow.core.context import Context
from pegarrow.core.errors import CheckError, Incomplete, MissingExtra, Unproved
from pegarrow.core.limits import Limits, Stopped
from pegarrow.core.questions import Task
from pegarrow.core.results import AnyResult, Count, Evidence
from pegarrow.puzzles import Solution, ask
from pegarrow.runs import registry
from pegarrow.runs import runner as run

MAX_LISTED = 2_000
_SECOND_OPINION_SECONDS = 60  # For each method, when there is no time limit.
_CONFLICTS_A_TURN = 2_000


def certify(
    result: AnyResult, *, time_limit: float | None = None, memory_limit: float | None = None
) -> Certificate:
    """Prove a result. Raise `Unproved` if a limit comes first, and `CheckError` if the result is wrong.

    A count above 2,000 is not listed and proved, but cross-checked by an independent method.
    """
    if not result.settled:
        raise Unproved(f"the result is {result.status}, so there is nothing to certify")
    if is_about_changed_model(result):
        raise Unproved(
            "no certificate: the result is about a model with side constraints, not about the puzzle"
        )
    puzzle = result.puzzle
    context = Context(
        ask(puzzle, Task.COUNT), lambda solution: None, "certify", Limits(time_limit, memory_limit)
    )
    try:
        if isinstance(result, Count) and result.count > MAX_LISTED:
            second = _second_opinion(result, context.limits, memory_limit)
            certificate = Certificate(result, second_opinion=second)
        else:
            listed = _listed(result, context.limits, memory_limit) if isinstance(result, Count) else ()
            certificate = Certificate(
                result, tuple(_prove(rival, context) for rival in rivals(result, listed)), listed
            )
        verdict = verify_certificate(puzzle, certificate, context.check)
    except (Stopped, Incomplete, TooManyClauses) as error:
        raise Unproved(f"no certificate: {error}") from None
    # The checker cannot know that the second method ran, but it ran here.
    evidence = verdict.evidence if certificate.second_opinion is None else Evidence.CROSS_CHECKED
    return replace(certificate, result=replace(result, evidence=evidence))


def _listed(result: Count, limits: Limits, memory_limit: float | None) -> tuple[Solution, ...]:
    stream = run.solutions(
        result.puzzle, paths=result.paths, time_limit=limits.remaining, memory_limit=memory_limit
    )
    listed = tuple(solution for _, solution in zip(range(result.count + 1), stream, strict=False))
    if len(listed) != result.count:
        found = "more" if len(listed) > result.count else len(listed)
        raise CheckError(f"{result.method} counts {result.count}, but listing finds {found}")
    return listed


def _second_opinion(result: Count, limits: Limits, memory_limit: float | None) -> Count:
    question = ask(result.puzzle, Task.COUNT, paths=result.paths)
    able = [method for method in registry.methods(result.puzzle.kind) if method.answers(question)]
    # Every stage that contributed to the count, which for a split puzzle may differ by group.
    named = {method.name: method for method in registry.methods(result.puzzle.kind)}
    first = [named.get(name) for name in {result.method, *result.stages} - {"invariants"}]
    # Methods that count without listing come first, and CP-SAT, which lists, last.
    others = sorted(
        (m for m in able if all(stage and m.is_independent_of(stage) for stage in first)),
        key=lambda m: ("cp-sat" in m.uses, not m.count),
    )
    if None in first:
        raise Unproved(f"no certificate: it is not known which methods are independent of {result.method}")
    for position, method in enumerate(others[:3]):
        seconds = min(
            limits.remaining / (len(others[:3]) - position),
            _SECOND_OPINION_SECONDS if limits.remaining == inf else inf,
        )
        second = run.count(
            result.puzzle, paths=result.paths, method=method, time_limit=seconds, memory_limit=memory_limit
        )
        if second.settled or second.count > result.count:
            return second
    raise Unproved(
        f"no certificate: over {MAX_LISTED:,} solutions are too many to list, and no independent method finished"
    )


def _prove(rival: Rival, context: Context) -> Proof:
    from pegarrow.certificates.making.arguments import proposals  # Loaded late: it brings networkx.

    for proposal in proposals(rival, context):
        if short_argument(rival, proposal):
            return proposal
    try:
        from pysat.solvers import Glucose4
    except ImportError:
        raise MissingExtra("this certificate", "proofs") from None

    with Glucose4(bootstrap_with=drat.formula(rival, context.check).clauses, with_proof=True) as sat:
        satisfiable = None
        while satisfiable is None:
            context.check()
            sat.conf_budget(_CONFLICTS_A_TURN)
            satisfiable = sat.solve_limited(expect_interrupt=True)  # Which keeps it off our signal handlers.
        if satisfiable:
            raise CheckError(f"the result is wrong: it is not true that {rival}")
        return drat.pack("\n".join([*sat.get_proof(), "0", ""]))
