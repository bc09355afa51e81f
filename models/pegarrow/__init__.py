"""Constraint-programming models for the arrow puzzle and peg solitaire.

The names listed here are the public interface. The modules below them may change.
Each name is loaded at its first use, since loading them all takes longer than a small puzzle does to solve.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pegarrow.core.notebook import PAINTERS

if TYPE_CHECKING:
    from pegarrow.arrow.generate import generate_arrow
    from pegarrow.arrow.puzzle import ArrowPuzzle, ArrowSolution, Direction
    from pegarrow.certificates.certificate import Certificate, Proof
    from pegarrow.certificates.checking.results import Verdict
    from pegarrow.certificates.checking.verifier import verify
    from pegarrow.certificates.making.prover import certify
    from pegarrow.core.context import Answer, Context, Progress
    from pegarrow.core.errors import (
        CheckError,
        Incomplete,
        InputError,
        Interrupted,
        PegarrowError,
        Unproved,
        UsageError,
    )
    from pegarrow.core.limits import Limits, Stopped
    from pegarrow.core.method import Method, Option, Switch
    from pegarrow.core.questions import Objective, Question, Task
    from pegarrow.core.results import Count, CountStatus, Evidence, Result, Status, Stop
    from pegarrow.cpsat.model import Model
    from pegarrow.cpsat.model_methods import formulation
    from pegarrow.drawing.pictures import draw
    from pegarrow.formats.playing_on import after
    from pegarrow.formats.reading import load, parse
    from pegarrow.formats.records import from_record, to_record
    from pegarrow.formats.solution_text import parse_solution
    from pegarrow.formats.writing import dumps
    from pegarrow.peg.generate import generate_peg
    from pegarrow.peg.jump_analysis import Outcome
    from pegarrow.peg.polyominoes import polyominoes
    from pegarrow.peg.puzzle import PegPuzzle, PegSolution
    from pegarrow.peg.tables.survey import SurveyProblem
    from pegarrow.puzzles import Puzzle, Solution
    from pegarrow.runs.answering.analysis import Analysis, analyse
    from pegarrow.runs.answering.ranking import count_by_value, k_best
    from pegarrow.runs.answering.solving import count, solutions, solve
    from pegarrow.runs.answering.tables import Census, CensusLevel, Survey, census, survey
    from pegarrow.runs.built_models.model import BuiltModel, build
    from pegarrow.runs.preparing.options import Options
    from pegarrow.runs.preparing.registry import methods

__version__ = "0.3.0"

__all__ = [
    "Analysis",
    "Answer",
    "ArrowPuzzle",
    "ArrowSolution",
    "BuiltModel",
    "Census",
    "CensusLevel",
    "Certificate",
    "CheckError",
    "Context",
    "Count",
    "CountStatus",
    "Direction",
    "Evidence",
    "Incomplete",
    "InputError",
    "Interrupted",
    "Limits",
    "Method",
    "Model",
    "Objective",
    "Option",
    "Options",
    "Outcome",
    "PegPuzzle",
    "PegSolution",
    "PegarrowError",
    "Progress",
    "Proof",
    "Puzzle",
    "Question",
    "Result",
    "Solution",
    "Status",
    "Stop",
    "Stopped",
    "Survey",
    "SurveyProblem",
    "Switch",
    "Task",
    "Unproved",
    "UsageError",
    "Verdict",
    "after",
    "analyse",
    "build",
    "census",
    "certify",
    "count",
    "count_by_value",
    "draw",
    "dumps",
    "formulation",
    "from_record",
    "generate_arrow",
    "generate_peg",
    "k_best",
    "load",
    "methods",
    "parse",
    "parse_solution",
    "polyominoes",
    "solutions",
    "solve",
    "survey",
    "to_record",
    "verify",
]

_HOMES = {
    "arrow.generate": "generate_arrow",
    "arrow.puzzle": "ArrowPuzzle ArrowSolution Direction",
    "certificates.certificate": "Certificate Proof",
    "certificates.checking.results": "Verdict",
    "certificates.checking.verifier": "verify",
    "certificates.making.prover": "certify",
    "core.context": "Answer Context Progress",
    "core.errors": "CheckError Incomplete InputError Interrupted PegarrowError Unproved UsageError",
    "core.limits": "Limits Stopped",
    "core.method": "Method Option Switch",
    "core.questions": "Objective Question Task",
    "core.results": "Count CountStatus Evidence Result Status Stop",
    "cpsat.model_methods": "formulation",
    "cpsat.model": "Model",
    "drawing.pictures": "draw",
    "formats.playing_on": "after",
    "formats.reading": "load parse",
    "formats.records": "from_record to_record",
    "formats.solution_text": "parse_solution",
    "formats.writing": "dumps",
    "peg.generate": "generate_peg",
    "peg.jump_analysis": "Outcome",
    "peg.polyominoes": "polyominoes",
    "peg.puzzle": "PegPuzzle PegSolution",
    "peg.tables.survey": "SurveyProblem",
    "puzzles": "Puzzle Solution",
    "runs.answering.analysis": "Analysis analyse",
    "runs.answering.tables": "Census CensusLevel Survey census survey",
    "runs.built_models.model": "BuiltModel build",
    "runs.preparing.options": "Options",
    "runs.answering.ranking": "count_by_value k_best",
    "runs.preparing.registry": "methods",
    "runs.answering.solving": "count solutions solve",
}

if not TYPE_CHECKING:  # Or a type checker would accept any name.

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"pegarrow.{home}"), name)
                return value
        raise AttributeError(f"module 'pegarrow' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _paint(subject: Any) -> str | None:
    from pegarrow.drawing.pictures import for_notebook

    return for_notebook(subject)


PAINTERS.append(_paint)
