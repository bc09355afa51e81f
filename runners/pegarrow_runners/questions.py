"""The questions that audits and studies ask by name, and the claim that answers each."""

from pegarrow import Question, Task, UsageError
from pegarrow.core.questions import OBJECTIVES
from pegarrow.puzzles import Puzzle, ask

QUESTIONS = (*OBJECTIVES, "count", "paths", "enumerate")


def question_named(puzzle: Puzzle, name: str) -> Question:
    if name not in QUESTIONS:
        raise UsageError(f"unknown question '{name}'; use {', '.join(QUESTIONS)}")
    if name in OBJECTIVES:
        return ask(puzzle, Task.SOLVE, name)
    return ask(puzzle, Task.ENUMERATE if name == "enumerate" else Task.COUNT, paths=name == "paths")


def questions_for(puzzle: Puzzle) -> list[str]:
    return [*map(str, puzzle.objectives), "count", *["paths"] * (puzzle.kind == "arrow"), "enumerate"]


def subject(question: str) -> str:
    """The claim that answers a question."""
    return {"any": "solvable", "enumerate": "count"}.get(question, question)
