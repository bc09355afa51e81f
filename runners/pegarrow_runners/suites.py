"""The bundled suites: graded cases of one question, each with what is known of its answer, and why."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cache, cached_property
from math import inf

import pegarrow
import pegarrow_data
from pegarrow import Evidence, InputError, Objective
from pegarrow.certificates.checking.ranges import Claims, Range, known_claims
from pegarrow.puzzles import Puzzle

_SELECTION = re.compile(r"(?P<suite>[^/:]*)(?:/(?P<pattern>[^:]*))?(?::(?P<grade>.*))?", re.DOTALL)


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    OPEN = "open"  # The suite holds no proved answer.


@dataclass(frozen=True)
class Case:
    """`name` is SUITE/CASE, which `pegarrow.load` reads. `basis` and `evidence` are those of `known`.

    `answer` is an optimum, a count as a string, "solvable" or "infeasible". An open case has none. It has a
    solution, and `best_known` is the value of the best one on record, which may not be optimal.
    """

    name: str
    question: str
    grade: Grade
    answer: int | str | None
    best_known: int | None
    basis: str
    evidence: Evidence
    text: str = field(repr=False)

    @cached_property
    def puzzle(self) -> Puzzle:
        return pegarrow.parse(self.text)

    @property
    def known(self) -> Claims:
        """A best known value bounds one side only, so a better solution contradicts nothing."""
        if self.answer is not None:
            return known_claims({self.question: self.answer})
        claims = dict(known_claims({"any": "solvable"}))
        if (best := self.best_known) is not None:
            is_minimised = Objective(self.question).sign > 0
            claims[self.question] = Range(-inf, best) if is_minimised else Range(best, inf)
        return claims


def is_selection(name: str) -> bool:
    """Whether the name begins with a suite's, so that `cases` is the one to read or refuse it."""
    return re.split("[/:]", name)[0] in pegarrow_data.suites()


def cases(name: str) -> list[Case]:
    """Those of SUITE, SUITE:GRADE, SUITE/CASE or SUITE/PATTERN, the easiest grade first."""
    parts = _SELECTION.fullmatch(name)
    if parts is None or not is_selection(name):
        raise InputError(f"no such suite; use {', '.join(pegarrow_data.suites())}", source=name)
    suite, pattern, grade = parts.groups()
    if grade not in (None, *Grade):
        raise InputError(f"unknown grade '{grade}'; use {', '.join(Grade)}", source=name)
    chosen = [
        case
        for case in _read(suite)
        if fnmatchcase(case.name, f"{suite}/{pattern or '*'}") and grade in (None, case.grade)
    ]
    if not chosen:
        raise InputError(f"the suite has no such case (`pegarrow instances {suite}`)", source=name)
    return chosen


def known_of(puzzle: Puzzle) -> Claims:
    """All that the suites know of a puzzle, so that a copy of a case is recognised under any name."""
    return _known_by_text().get(pegarrow.dumps(puzzle), {})


@cache
def _known_by_text() -> dict[str, dict[str, Range]]:
    """Each case is stored as `dumps` writes it, so no puzzle need be parsed to be found."""
    known: dict[str, dict[str, Range]] = {}
    for suite in pegarrow_data.suites():
        for case in _read(suite):
            known.setdefault(case.text, {}).update(case.known)
    return known


@cache
def _read(suite: str) -> tuple[Case, ...]:
    table = pegarrow_data.suite(suite)
    return tuple(
        Case(
            name=f"{suite}/{name}",
            question=table["question"],
            grade=Grade(entry["grade"]),
            answer=entry.get("answer"),
            best_known=entry.get("best_known"),
            basis=table["bases"][entry["basis"]]["text"],
            evidence=Evidence(table["bases"][entry["basis"]]["evidence"]),
            text=entry["text"],
        )
        for name, entry in table["cases"].items()
    )
