"""What a run's outcome depends on besides its inputs: source code, versions and hardware."""

import ast
import hashlib
import importlib.util
import json
import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import psutil

import pegarrow
from pegarrow.cpsat.bridge.solvers import OTHERS
from pegarrow_runners.failures import is_users_file
from pegarrow_runners.study import data_files
from pegarrow_runners.study.records import (
    Hardware,
)


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:24]


def digest_files(paths: Iterable[Path]) -> str:
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in paths])


@cache
def library_source() -> str:
    return digest_files(sorted(Path(pegarrow.__file__).parent.rglob("*.py")))


@cache
def versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("pegarrow", "ortools", "networkx", "numba", "numpy")}
    return packages | {"python": platform.python_version(), "source": library_source()}


@cache
def solver_versions(solver: str | None) -> dict[str, str]:
    """Of the packages that a run on this solver needs besides. The library refuses the run if one is missing."""
    found = {}
    for package in ("cpmpy", OTHERS[solver].module) if solver in OTHERS else ():
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def hardware() -> Hardware:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), None)
    return Hardware(
        processor=model or platform.processor() or platform.machine(),
        cores=usable_cores(),
        memory_mb=psutil.virtual_memory().total // 2**20,
        system=f"{platform.system()} {platform.machine()}",
    )


def method_files(folder: Path, paths: Iterable[Path]) -> dict[str, str]:
    """A user's files and the modules in `folder` that they import, by name within it."""
    files, waiting = {}, list(paths)
    while waiting:
        file = waiting.pop()
        name = file.relative_to(folder).as_posix()
        if name not in files:
            files[name] = importlib.util.decode_source(file.read_bytes())
            for node in ast.walk(ast.parse(files[name])):
                if isinstance(node, ast.Import):
                    waiting += [found for alias in node.names for found in files_of(alias.name, folder)]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    waiting += files_of(node.module, folder)
    return files


def files_of(module: str, folder: Path) -> list[Path]:
    """The module's file or, if it is in a package, all those of that package."""
    top = module.partition(".")[0]
    return [*folder.glob(f"{top}.py"), *folder.glob(f"{top}/**/*.py")]


def module_source(module: str) -> str:
    """The digest of an importable module or, if it is in a package, of all that package; and of a user's data."""
    spec = importlib.util.find_spec(module.partition(".")[0])
    if folders := spec and spec.submodule_search_locations:
        return digest([_package_source(Path(folder)) for folder in folders])
    origin = Path((spec and spec.origin) or "")
    files = method_files(origin.parent, [origin]) if origin.suffix == ".py" else {}
    return digest([files, is_users_file(str(origin)) and data_files.named_in(origin.parent, files)])


def _package_source(folder: Path) -> object:
    paths = sorted(folder.rglob("*.py"))
    own = paths if is_users_file(str(folder)) else []
    sources = {path.relative_to(folder).as_posix(): path.read_text("utf-8", "replace") for path in own}
    return digest_files(paths), data_files.named_in(folder, sources)
