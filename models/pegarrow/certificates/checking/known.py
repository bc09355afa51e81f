"""The known answers of the bundled instances, which no claim may contradict."""

import tomllib
from functools import cache

import pegarrow_data
from pegarrow.certificates.checking.ranges import Claims, claims_of, conflict, known_claims
from pegarrow.errors import CheckError
from pegarrow.formats import coordinates
from pegarrow.formats.rows import numbered
from pegarrow.formats.table import from_table
from pegarrow.peg.puzzle import PegPuzzle
from pegarrow.puzzles import Puzzle
from pegarrow.result import AnyResult, Count


@cache
def known_answers() -> dict[Puzzle, Claims]:
    """By puzzle, so that a copy of a bundled instance is recognised under any name."""
    return {
        _instance(entry["file"], pegarrow_data.instance_text(name)): known_claims(entry["known"])
        for name, entry in pegarrow_data.instances().items()
    }


def _instance(file: str, text: str) -> Puzzle:
    """Not by `reading.parse`, whose other formats import the solvers' window, which checking must not."""
    if file.endswith(".toml"):
        return from_table(tomllib.loads(text))
    pegs, _ = coordinates.read(numbered(text))
    return PegPuzzle(pegs)


def check_against_known(result: AnyResult) -> None:
    puzzle, claims = result.puzzle, claims_of(result)
    if (
        isinstance(puzzle, PegPuzzle)
        and not puzzle.has_goal
        and conflict(claims, known_claims({"any": "solvable"}))
    ):
        raise CheckError("it says that there is no solution, but a peg puzzle with no goal always has one")
    known = known_answers().get(puzzle, {})
    subject = conflict(claims, known)
    if subject == "solvable":
        raise CheckError(
            f"it contradicts the known answer: there is {'a' if known[subject].low else 'no'} solution"
        )
    if subject is not None:
        raise CheckError(f"it contradicts the known answer: {subject} = {known[subject].low}")


def is_known_count(result: Count) -> bool:
    subject = "paths" if result.paths else "count"
    return known_answers().get(result.puzzle, {}).get(subject) == claims_of(result)[subject]
