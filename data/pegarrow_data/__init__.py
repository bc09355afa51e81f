"""Named instances, graded suites, known answers with their basis, and study files."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def instances() -> dict[str, dict[str, Any]]:
    """By name: the file, a line about it, and the known answers."""
    return tomllib.loads(files(__name__).joinpath("catalogue.toml").read_text("utf-8"))


def is_instance(name: str) -> bool:
    """A name of the catalogue, or SUITE/CASE."""
    suite_name, _, case = name.partition("/")
    return name in instances() or (suite_name in suites() and case in suite(suite_name)["cases"])


def instance_text(name: str) -> str:
    suite_name, _, case = name.partition("/")
    if case:
        return str(suite(suite_name)["cases"][case]["text"])
    return files(__name__).joinpath("instances", instances()[name]["file"]).read_text("utf-8")


def suites() -> list[str]:
    return _names_in("suites")


@cache
def suite(name: str) -> dict[str, Any]:
    """The kind of puzzle, the question, a line about it, and the tables `bases` and `cases`."""
    return tomllib.loads(files(__name__).joinpath("suites", f"{name}.toml").read_text("utf-8"))


def studies() -> list[str]:
    return _names_in("studies")


def study_text(name: str) -> str:
    return files(__name__).joinpath("studies", f"{name}.toml").read_text("utf-8")


def _names_in(folder: str) -> list[str]:
    names = (file.name for file in files(__name__).joinpath(folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))
