"""What every row of the benchmark shares: its settings, its studies, and the entrants that are whole processes."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import pegarrow
import pegarrow_runners
from pegarrow import PegPuzzle
from pegarrow.puzzles import Puzzle
from pegarrow_runners import suites
from pegarrow_runners.audit.transforms import TRANSFORMS
from pegarrow_runners.report import dataframe
from pegarrow_runners.report.scores import with_penalties
from pegarrow_runners.study import compare
from pegarrow_runners.study.provenance import digest, digest_files, library_source

HERE = Path(__file__).parent
PEGARROW = str(Path(sys.executable).with_name("pegarrow"))

PEG_TASK = "peg-fewest-pegs/task-*"
ARROW_LARGE = "arrow-any/large-*"

Entrant = dict[str, Any]


class Absent(Exception):
    """A peer that the row needs is not here."""


@dataclass(frozen=True)
class Figure:
    """A line of the table. `met` is None where there is no target."""

    work: str
    ours: str
    beside: str
    ratio: str
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Bench:
    out: Path
    seeds: int
    slow_seeds: int
    arrow_program: Path | None
    peg_program: Path | None
    pddl: Path | None
    domain: Path | None
    peers: Path | None
    release: Path | None
    previous: Path | None
    counter: Path | None

    def folder(self, row: str) -> Path:
        """A study cannot tell that the code behind a command has changed, so each version has its own folder."""
        runners = Path(pegarrow_runners.__file__).parent.rglob("*.py")
        return self.out / digest([library_source(), digest_files(sorted(runners))])[:12] / row

    def run(self, row: str, studies: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
        """Run studies into one folder, a run at a time. Give the runs, with `case` and `capped` times."""
        folder = self.folder(row)
        for study in studies:
            compare({"name": row, **study}, folder, jobs=1)
        runs = dataframe(folder)
        for flagged in runs.dropna(subset="flag").head(1).itertuples():
            raise pegarrow.CheckError(f"{row}: {flagged.entrant} on {flagged.instance}: {flagged.why}")
        for failed in runs[runs["outcome"].isin(["crash", "unreadable"])].head(1).itertuples():
            raise pegarrow.CheckError(f"{row}: {failed.entrant} gave no answer: {failed.detail}")
        return with_penalties(runs).assign(case=runs["instance"].map(lambda name: Path(name).stem))

    def copies(self, row: str, cases: Mapping[str, Puzzle], seed: int) -> list[str]:
        """The cases as files. Each seed turns a peg board another quarter, and from the fifth on mirrors it."""
        folder = self.folder(row) / f"seed-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        for name, puzzle in cases.items():
            turns = ["rotated"] * (seed % 4) + ["mirrored-pegs"] * (seed // 4 % 2)
            for turn in turns if isinstance(puzzle, PegPuzzle) else ():
                puzzle = TRANSFORMS[turn].apply(puzzle) or puzzle
            (folder / f"{name}.toml").write_text(pegarrow.dumps(puzzle), "utf-8")
        return [str(folder / f"{name}.toml") for name in cases]

    def by_seed(
        self,
        row: str,
        cases: Mapping[str, Puzzle],
        entrants: Sequence[Entrant | str],
        slow: Sequence[Entrant | str] = (),
        **keys: Any,
    ) -> pd.DataFrame:
        """Run every seed on its own copy of the cases.

        The `slow` entrants are those whose runs take a minute or more. They take only the first `slow_seeds`.
        """
        studies = [
            {
                "instances": self.copies(row, cases, seed),
                "seeds": [seed],
                "entrants": taking_part,
                **keys,
            }
            for seed in range(self.seeds)
            if (taking_part := [*(slow if seed < self.slow_seeds else ()), *entrants])
        ]
        return self.run(row, studies)

    def peer(self, module: str) -> Path:
        """The folder of a package in the peers' environment."""
        find = f"import importlib.util as u; print(*u.find_spec({module!r}).submodule_search_locations)"
        if self.peers is not None and self.peers.is_file():
            found = subprocess.run([self.peers, "-c", find], capture_output=True, text=True)
            if not found.returncode:
                return Path(found.stdout.strip())
        raise Absent(f"the Python given by --peers has no {module}")


def given(path: Path | None, option: str) -> str:
    if path is None or not path.exists():
        raise Absent(f"give {option}" if path is None else f"{option} {path} does not exist")
    return str(path.absolute())


def instances(selection: str) -> dict[str, Puzzle]:
    return {case.name.partition("/")[2]: case.puzzle for case in suites.cases(selection)}


def command(name: str, *words: str, program: str = PEGARROW) -> Entrant:
    """The `pegarrow` command, timed from outside as the other programs are."""
    limits = ["--seed", "{seed}", "--time-limit", "{time}", "--format", "json"]
    return {"name": name, "command": [program, *words, "{instance}", *limits], "answer": {"format": "json"}}


def script(file: str, python: Path | str = sys.executable) -> list[str]:
    return [str(Path(python).absolute()), str(HERE / "programs" / file), "{instance}"]


def seconds(amount: float) -> str:
    return (
        f"{1000 * amount:.3g} ms"
        if amount < 0.1
        else f"{amount:.3g} s"
        if amount < 100
        else f"{amount:.0f} s"
    )


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 100 else f"{ratio:,.0f}×"
