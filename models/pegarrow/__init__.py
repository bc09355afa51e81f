"""Constraint-programming models for the arrow puzzle and peg solitaire.

The names listed here are the public interface. The modules below them may change.
"""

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
from pegarrow.cpsat.formulation import formulation
from pegarrow.cpsat.model import Model
from pegarrow.drawing.pictures import draw
from pegarrow.formats.reading import load, parse
from pegarrow.formats.records import from_record, to_record
from pegarrow.formats.solution_text import parse_solution
from pegarrow.formats.writing import dumps
from pegarrow.peg.generate import generate_peg
from pegarrow.peg.polyominoes import polyominoes
from pegarrow.peg.puzzle import PegPuzzle, PegSolution
from pegarrow.puzzles import Puzzle, Solution
from pegarrow.runs.built_model import BuiltModel, build
from pegarrow.runs.options import Options
from pegarrow.runs.registry import methods
from pegarrow.runs.runner import count, solutions, solve

__all__ = [
    "Answer",
    "ArrowPuzzle",
    "ArrowSolution",
    "BuiltModel",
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
    "Switch",
    "Task",
    "Unproved",
    "UsageError",
    "Verdict",
    "build",
    "certify",
    "count",
    "draw",
    "dumps",
    "formulation",
    "from_record",
    "generate_arrow",
    "generate_peg",
    "load",
    "methods",
    "parse",
    "parse_solution",
    "polyominoes",
    "solutions",
    "solve",
    "to_record",
    "verify",
]
