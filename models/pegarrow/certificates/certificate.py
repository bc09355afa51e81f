"""A certificate, and its file: one JSON object with the result, any list of solutions, and the proofs."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import index
from pathlib import Path
from typing import Any, Literal, Required, TypedDict, cast

from pegarrow.core.cells import Cell, as_cell
from pegarrow.core.results import AnyResult
from pegarrow.core.storage import write_atomically
from pegarrow.formats import records
from pegarrow.puzzles import Solution

FORMAT = "pegarrow-certificate"
VERSION = 2

ProofKind = Literal[
    "extreme", "class", "pagoda", "golden", "exit", "trap", "crowd", "cut", "congruence", "drat", "sweep"
]
# Its kind, and whatever that kind needs. One from a file may hold anything, so the checker reads each field with care.
Proof = TypedDict(
    "Proof",
    {
        "kind": Required[ProofKind],
        "cell": Cell,
        "cells": list[Cell],
        "weights": list[tuple[Cell, int]],
        "encoding": int,
        "zlib-base64": str,
        "symmetries": list[Sequence[int]],
        "pagodas": list[list[tuple[Cell, int]]],
        "regions": list[list[Cell]],
        "bound": int | None,
    },
    total=False,
)


@dataclass(frozen=True)
class Certificate:
    """Only in version 1 has a large count a `second_opinion` in place of proofs. The checker recounts it."""

    result: AnyResult
    proofs: tuple[Proof, ...] = field(default=(), repr=False)
    solutions: tuple[Solution, ...] = field(default=(), repr=False)
    second_opinion: AnyResult | None = None

    def save(self, path: str | os.PathLike[str]) -> None:
        record = {
            "format": FORMAT,
            "version": VERSION,
            "result": records.to_record(self.result),
            "second_opinion": None if self.second_opinion is None else records.to_record(self.second_opinion),
            "solutions": list(map(records.solution_record, self.solutions)),
            "proofs": self.proofs,
        }
        write_atomically(Path(path), json.dumps(record) + "\n")


def read_weights(proof: Proof) -> dict[Cell, int]:
    weights: dict[Cell, int] = {}
    for place, weight in proof["weights"]:
        cell = as_cell(place, "a cell")
        if cell in weights or isinstance(weight, bool):
            raise ValueError("each cell takes one whole weight")
        weights[cell] = index(weight)
    return weights


def from_record(record: Mapping[str, Any]) -> Certificate:
    with records.reading_fields("certificate"):
        second = record["second_opinion"]
        return Certificate(
            records.from_record(record["result"]),
            tuple(cast(Proof, dict(proof)) for proof in record["proofs"]),
            tuple(map(records.read_solution, record["solutions"])),
            None if second is None else records.from_record(second),
        )
