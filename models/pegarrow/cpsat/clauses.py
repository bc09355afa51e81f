"""A Boolean model written in bulk, for one that is solved sooner than `CpModel`'s methods could build it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pegarrow.core.errors import CheckError
from pegarrow.cpsat.solver import new_model

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


class Clauses:
    """Its methods are those of `CpModel`. A literal is a variable's number n, or ~n for its negation."""

    def __init__(self) -> None:
        self._variables = 0
        self._text: list[str] = []

    def variables(self, count: int) -> range:
        self._variables += count
        return range(self._variables - count, self._variables)

    def add_bool_or(self, literals: list[int]) -> None:
        self._text.append(f"constraints{{bool_or{{literals:{literals}}}}}")

    def add_bool_and(self, literals: list[int]) -> Clauses:
        self._text.append(f"constraints{{bool_and{{literals:{literals}}}}}")
        return self

    def only_enforce_if(self, literal: int) -> None:
        """For the constraint just added."""
        self._text[-1] = f"{self._text[-1][:-1]} enforcement_literal:{literal}}}"

    def add_at_most_one(self, literals: list[int]) -> None:
        if len(literals) > 1:
            self._text.append(f"constraints{{at_most_one{{literals:{literals}}}}}")

    def model(self) -> CpModel:
        cp = new_model()
        if not cp.proto.parse_text_format("variables{domain:[0,1]}" * self._variables + "".join(self._text)):
            raise CheckError("CP-SAT cannot read the clauses")  # It reports failure only this way.
        return cp
