"""Turns a study into its runs, and finds its mistakes before any of them starts."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import pegarrow
import pegarrow_data
from pegarrow import InputError, Method, PegPuzzle, Task, UsageError
from pegarrow.cpsat.solver import check_parameters
from pegarrow.formats import coordinates, keys, text
from pegarrow.formats.writing import to_table
from pegarrow.puzzles import Puzzle
from pegarrow.runs import registry
from pegarrow.runs.options import settle_switches
from pegarrow_runners import claims, sources
from pegarrow_runners.study import provenance
from pegarrow_runners.study.schema import Entrant, Generator, Study, Variation, validated

Job = dict[str, Any]  # Everything a run needs, as plain data, so that it can be sent to another machine.
Source = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class _Runner:
    """An entrant made ready. `setup` is sent with each job; `identity` is what its results depend on."""

    entrant: Entrant
    methods: list[Method]
    setup: dict[str, Any]
    identity: dict[str, Any]


def plan(source: Source) -> list[Job]:
    """`source` is a study file, the name of a bundled study, or the table that such a file holds."""
    if isinstance(source, Mapping):
        return _jobs(validated(Study, source), Path())
    name = os.fspath(source)
    with text.naming(name):
        bundled = not os.path.isfile(name) and name in pegarrow_data.studies()
        content = text.clean(pegarrow_data.study_text(name) if bundled else text.read_file(Path(name)))
        try:
            return _jobs(validated(Study, keys.load_toml(content)), Path(name).parent)
        except InputError as error:
            if (
                error.source is None
                and error.key
                and (match := re.search(rf"\b{re.escape(error.key)}\s*=", content))
            ):
                error.line = error.line or text.line_at(content, match.start())
            raise


@contextmanager
def _about(place: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise InputError(f"{place}: {error}") from None


def _jobs(study: Study, base: Path) -> list[Job]:
    instances = _instances(study, base)
    runners = [_runner(entrant, base) for entrant in study.entrants]
    for number, runner in enumerate(runners):
        for earlier in runners[:number]:
            if earlier.entrant.label == runner.entrant.label or earlier.identity == runner.identity:
                raise InputError(
                    f"entrant {number + 1} has the name or the settings of '{earlier.entrant.label}'"
                )
    for question in study.questions or ():
        if not any(question in claims.questions_for(puzzle) for puzzle in instances):
            raise InputError(
                f"the question '{question}' fits no instance; there are {', '.join(claims.QUESTIONS)}",
                key="questions",
            )
    jobs: dict[str, Job] = {}
    for puzzle, name in instances.items():
        asked = [
            q for q in study.questions or [str(puzzle.objectives[0])] if q in claims.questions_for(puzzle)
        ]
        if not asked:
            raise InputError(f"none of the questions fits the instance {name}", key="questions")
        content = to_table(puzzle)
        size = len(puzzle.pegs if isinstance(puzzle, PegPuzzle) else puzzle.arrows)
        instance = {"name": name, "digest": provenance.digest(content), "size": size}
        # Entrants take turns, so that a study cut short still compares them, and a slow hour harms them alike.
        for question, seed, seconds, megabytes in product(
            asked, study.seeds, study.limits.time, study.limits.memory
        ):
            run = {
                "question": question,
                "seed": seed,
                "limits": {"time": float(seconds), "memory": float(megabytes)},
            }
            for position, runner in enumerate(runners):
                if _can_answer(runner, puzzle, question):
                    key = provenance.digest([instance["digest"], run, runner.identity])
                    entrant = {"name": runner.entrant.label, "position": position, **runner.identity}
                    jobs[key] = {
                        "key": key,
                        "study": study.name,
                        "instance": instance,
                        "puzzle": content,
                        **run,
                    }
                    jobs[key] |= {"entrant": entrant, "setup": runner.setup}
    for idle in {runner.entrant.label for runner in runners} - {
        job["entrant"]["name"] for job in jobs.values()
    }:
        raise InputError(f"the entrant '{idle}' can answer none of the study's questions")
    return list(jobs.values())


def _can_answer(runner: _Runner, puzzle: Puzzle, name: str) -> bool:
    question, entrant = claims.question_named(puzzle, name), runner.entrant
    if entrant.answer is not None:
        needs_number = entrant.answer.value is not None and (question.task is not Task.SOLVE or name != "any")
        if needs_number and not re.compile(entrant.answer.value or "").groups:
            raise InputError(
                f"entrant '{entrant.label}': for '{name}', value needs a (group) around the number"
            )
        return entrant.input == "toml" or coordinates.can_write(puzzle)
    for method in runner.methods:
        if method.puzzle == puzzle.kind and method.answers(question):
            with _about(f"entrant '{entrant.label}'"):
                settle_switches(method, puzzle, question, entrant.switches)
            return True
    return False


def _instances(study: Study, base: Path) -> dict[Puzzle, str]:
    """A puzzle that comes twice is run once, under its first name."""
    found: dict[Puzzle, str] = {}
    for number, entry in enumerate(study.instances, 1):
        place = f"instances, number {number}"
        with _about(place):
            for name, puzzle in _expand(entry, base, place):
                found.setdefault(puzzle, f"{name} ({place})" if name in found.values() else name)
    return found


def _expand(entry: object, base: Path, place: str) -> list[tuple[str, Puzzle]]:
    def load(name: str, **variation: str | None) -> Puzzle:
        return pegarrow.load(base / name if (base / name).is_file() else name, **variation)

    if isinstance(entry, Puzzle):
        return [(place, entry)]
    if isinstance(entry, str | os.PathLike):
        return sources.gather([os.fspath(entry)], base)
    if not isinstance(entry, dict):
        raise InputError(f"{place}: expected a name, a pattern or a table", key="instances")
    if "generator" not in entry:
        board = validated(Variation, entry, place)
        name = " ".join(filter(None, [board.board, board.vacancy, board.finish and f"to {board.finish}"]))
        return [(name, load(board.board, vacancy=board.vacancy, finish=board.finish))]
    recipe = validated(Generator, entry, place)

    def make(size: int, seed: int) -> Puzzle:
        if recipe.generator == "arrow":
            return pegarrow.generate_arrow(size, locks=recipe.locks, unique=recipe.unique, seed=seed)
        holes: Any = recipe.board and load(recipe.board)
        return pegarrow.generate_peg(
            size, recipe.within, board=holes, lattice=recipe.lattice, solvable=recipe.solvable, seed=seed
        )

    details = "".join(
        f" {key}={value}" for key, value in entry.items() if key not in ("generator", "sizes", "seeds")
    )
    return [
        (f"{recipe.generator} {n}{details} #{seed}", make(n, seed))
        for n, seed in product(recipe.sizes, recipe.seeds)
    ]


def _runner(entrant: Entrant, base: Path) -> _Runner:
    identity = entrant.model_dump(exclude={"name"}, exclude_defaults=True)
    with _about(f"entrant '{entrant.label}'"):
        if entrant.command is not None:
            return _program(entrant, entrant.command, base, identity)
        assert entrant.method is not None
        if entrant.parameters:
            check_parameters(entrant.parameters)
        place, _, attribute = entrant.method.rpartition(":")
        file = base / (place if place.endswith(".py") else f"{place}.py")
        setup: dict[str, Any] = {"method": entrant.method}
        own = None
        if place and (place.endswith(".py") or file.is_file()):
            methods = registry.named(f"{file}:{attribute}")
            setup = {"method": f"{file.name}:{attribute}", "files": provenance.method_files(file)}
            own = provenance.digest(setup)
        else:
            methods = registry.named(entrant.method)
            own = place and provenance.module_source(place)
            setup["path"] = [os.path.abspath(folder) for folder in sys.path] if place else []
    source = provenance.digest([provenance.library_source(), own, provenance.versions()["ortools"]])
    return _Runner(entrant, methods, setup, identity | {"source": source})


def _program(entrant: Entrant, command: list[str], base: Path, identity: dict[str, Any]) -> _Runner:
    """It runs in an empty folder, so words that name files beside the study are made absolute."""
    words = [str((base / word).absolute()) if os.path.isfile(base / word) else word for word in command]
    program = shutil.which(words[0])
    if program is None:
        raise UsageError(f"'{command[0]}' is not a program that can be run here")
    files = [Path(word) for word in [program, *words[1:]] if os.path.isfile(word)]
    return _Runner(entrant, [], {"command": words}, identity | {"source": provenance.digest_files(files)})
