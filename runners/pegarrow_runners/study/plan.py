"""Turns a study into its runs, and finds its mistakes before any of them starts."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import pegarrow
import pegarrow_data
from pegarrow import InputError, Method, PegPuzzle, Task, UsageError
from pegarrow.cpsat.parameters import check_parameters
from pegarrow.formats import coordinates, keys, text
from pegarrow.formats.writing import to_table
from pegarrow.puzzles import Puzzle
from pegarrow.runs import registry
from pegarrow.runs.options import settle_options, settle_parameters, settle_switches
from pegarrow_runners import sources
from pegarrow_runners.questions import QUESTIONS, question_named, questions_for
from pegarrow_runners.study import data_files, pickles, provenance
from pegarrow_runners.study.fingerprint import fingerprint
from pegarrow_runners.study.records import (
    Entry,
    Instance,
    Job,
    RunLimits,
    Setup,
)
from pegarrow_runners.study.schema import Entrant, Generator, Study, Variation, validated

Source = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class _Runner:
    """An entrant made ready."""

    entry: Entry
    methods: list[Method]
    setup: Setup

    @property
    def identity(self) -> object:
        """What its results depend on."""
        return self.entry.model_dump(exclude={"name", "position"}, exclude_defaults=True)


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
    runners = [_runner(entrant, position, base) for position, entrant in enumerate(study.entrants)]
    for number, runner in enumerate(runners):
        for earlier in runners[:number]:
            if earlier.entry.name == runner.entry.name or earlier.identity == runner.identity:
                raise InputError(
                    f"entrant {number + 1} has the name or the settings of '{earlier.entry.name}'"
                )
    for question in study.questions or ():
        if not any(question in questions_for(puzzle) for puzzle in instances):
            raise InputError(
                f"the question '{question}' fits no instance; there are {', '.join(QUESTIONS)}",
                key="questions",
            )
    jobs: dict[str, Job] = {}
    for puzzle, name in instances.items():
        asked = [q for q in study.questions or [str(puzzle.objectives[0])] if q in questions_for(puzzle)]
        if not asked:
            raise InputError(f"none of the questions fits the instance {name}", key="questions")
        content = to_table(puzzle)
        size = len(puzzle.pegs if isinstance(puzzle, PegPuzzle) else puzzle.arrows)
        instance = Instance(name=name, digest=provenance.digest(content), size=size)
        # Entrants take turns, so that a study cut short still compares them, and a slow hour harms them alike.
        for question, seed, seconds, megabytes in product(
            asked, study.seeds, study.limits.time, study.limits.memory
        ):
            limits = RunLimits(time=seconds, memory=megabytes)
            for runner in runners:
                if _can_answer(runner, puzzle, question):
                    key = provenance.digest([instance.digest, question, seed, dict(limits), runner.identity])
                    jobs[key] = Job(
                        key=key,
                        study=study.name,
                        instance=instance,
                        puzzle=content,
                        question=question,
                        seed=seed,
                        limits=limits,
                        entrant=runner.entry,
                        planned=time.time(),
                        setup=runner.setup,
                    )
    for idle in {runner.entry.name for runner in runners} - {job.entrant.name for job in jobs.values()}:
        raise InputError(f"the entrant '{idle}' can answer none of the study's questions")
    return list(jobs.values())


def _can_answer(runner: _Runner, puzzle: Puzzle, name: str) -> bool:
    question, entrant = question_named(puzzle, name), runner.entry
    if entrant.answer is not None:
        needs_number = entrant.answer.value is not None and (question.task is not Task.SOLVE or name != "any")
        if needs_number and not re.compile(entrant.answer.value or "").groups:
            raise InputError(
                f"entrant '{entrant.name}': for '{name}', value needs a (group) around the number"
            )
        return entrant.input == "toml" or coordinates.can_write(puzzle)
    for method in runner.methods:
        if method.puzzle == puzzle.kind and method.answers(question):
            with _about(f"entrant '{entrant.name}'"):
                settle_switches(method, puzzle, question, entrant.switches)
                settle_options(method, entrant.options)
                settle_parameters(method, question, entrant.parameters)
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


def _runner(entrant: Entrant, position: int, base: Path) -> _Runner:
    with _about(f"entrant '{entrant.label}'"):
        if entrant.parameters:
            check_parameters(entrant.parameters)
        if entrant.method is None:
            methods, setup, source = _program(entrant.command or [], base)
        else:
            methods, setup, own = _method(entrant.method, base)
            source = provenance.digest([provenance.library_source(), own, provenance.versions()["ortools"]])
        asked = entrant.options
        # As the method reads them, so that 12 and "12" are one run.
        options = asked | {
            o.name: o.read(asked[o.name]) for m in methods for o in m.options if o.name in asked
        }
    settings = dict(entrant) | {"name": entrant.label, "method": entrant.method_name, "options": options}
    return _Runner(Entry.model_validate(settings | {"position": position, "source": source}), methods, setup)


def _method(method: str | Method, base: Path) -> tuple[list[Method], Setup, str]:
    """The methods that it stands for, how a run finds them, and the digest of the user's own code in them."""
    path = [os.path.abspath(folder) for folder in sys.path]
    if isinstance(method, Method):
        pickled, (digest, files, data) = pickles.dumps(method), fingerprint(method)
        return [method], Setup(pickled=pickled, files=files, data=data, path=path), digest
    place, _, attribute = method.rpartition(":")
    file = base / (place if place.endswith(".py") else f"{place}.py")
    if place and (place.endswith(".py") or file.is_file()):
        methods = registry.named(f"{file}:{attribute}")
        files = provenance.method_files(file.parent, [file])
        setup = Setup(
            method=f"{file.name}:{attribute}", files=files, data=data_files.named_in(file.parent, files)
        )
        return methods, setup, provenance.digest(dict(setup))
    setup = Setup(method=method, path=path if place else [])
    return registry.named(method), setup, place and provenance.module_source(place)


def _program(command: list[str], base: Path) -> tuple[list[Method], Setup, str]:
    """It runs in an empty folder, so words that name files beside the study are made absolute."""
    words = [str((base / word).absolute()) if os.path.isfile(base / word) else word for word in command]
    program = shutil.which(words[0])
    if program is None:
        raise UsageError(f"'{command[0]}' is not a program that can be run here")
    files = [Path(word) for word in [program, *words[1:]] if os.path.isfile(word)]
    return [], Setup(command=words), provenance.digest_files(files)
