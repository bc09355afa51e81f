"""What an audit found, and how a disagreement is saved."""

import hashlib
import json
import shlex
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

import pegarrow
from pegarrow import Evidence
from pegarrow.core.storage import write_atomically
from pegarrow.puzzles import Puzzle
from pegarrow_runners.audit.clashes import Clash
from pegarrow_runners.audit.observations import Observation, Settings

FORMAT, VERSION = "pegarrow-disagreement", 1

_PLACEHOLDER = "FILE.py:NAME"


@dataclass(frozen=True)
class Disagreement:
    """`puzzle` is the smallest found that shows it, and `original` the one on which it first showed."""

    puzzle: Puzzle
    original: Puzzle
    _clash: Clash = field(repr=False)
    _settings: Settings = field(repr=False)
    path: Path | None = None

    @property
    def description(self) -> str:
        return str(self._clash)

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(side.name for side in self._sides if side.subject))

    @property
    def _sides(self) -> list[Observation]:
        return list(filter(None, [self._clash.first, self._clash.second]))

    @property
    def command(self) -> str:
        """Repeats it, once it is saved. No command can name a `Method` object, so a placeholder stands for one."""
        subjects = [side.subject for side in self._sides if side.subject]
        settings = self._settings.held_by([subject.method for subject in subjects])
        names = dict.fromkeys(_PLACEHOLDER if s.is_object else s.reference for s in subjects)
        options = [
            *(("method", name) for name in names),
            *(
                ("question", name)
                for name in dict.fromkeys(side.question for side in self._sides if side.subject)
            ),
            *(("transform", name) for name in filter(None, [self._clash.transform])),
            ("time-limit", settings.time_limit),
            ("workers", settings.workers),
            ("seed", settings.seed),
            *(("solver", name) for name in filter(None, [settings.solver])),
            *(("parameter", f"{name}={json.dumps(value)}") for name, value in settings.parameters.items()),
            *(("switch", f"{name}={'on' if on else 'off'}") for name, on in settings.switches.items()),
            *(("option", f"{name}={value}") for name, value in settings.options.items()),
        ]
        words = [f"--{option}={value}" for option, value in options]
        command = shlex.join(["pegarrow", "audit", *words, "--", str(self.path or "puzzle.toml")])
        objects = " and ".join(dict.fromkeys(repr(s.reference) for s in subjects if s.is_object))
        return f"{command}  # For {_PLACEHOLDER}, put where you define {objects}." if objects else command

    def to_record(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "description": self.description,
            "command": self.command,
            "puzzle": pegarrow.dumps(self.puzzle),
            "original": pegarrow.dumps(self.original),
            "results": [
                {"method": side.name, "question": side.question, "answer": side.answer, "fault": side.fault}
                | {"result": side.result and pegarrow.to_record(side.result)}
                for side in self._sides
            ],
        }

    def save(self, folder: Path) -> "Disagreement":
        text = pegarrow.dumps(self.puzzle)
        name = hashlib.sha256((text + self.description).encode()).hexdigest()[:10]
        saved = replace(self, path=folder / f"{name}.toml")
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / f"{name}.toml", text)
        write_atomically(folder / f"{name}.json", json.dumps(saved.to_record(), indent=1) + "\n")
        return saved


class RowVerdict(StrEnum):
    AGREES = "agrees"
    INCONCLUSIVE = "inconclusive"
    DISAGREES = "disagrees"


@dataclass(frozen=True)
class Row:
    """One method on one question."""

    instance: str
    question: str
    method: str
    answer: str
    verdict: RowVerdict
    evidence: Evidence
    seconds: float | None


@dataclass
class AuditReport:
    rows: list[Row] = field(default_factory=list, repr=False)
    disagreements: list[Disagreement] = field(default_factory=list)
    puzzles: int = 0
    interrupted: bool = False

    @property
    def conclusive(self) -> int:
        """The runs that settled their question and were held against another answer to it, or were contradicted."""
        return sum(row.verdict is not RowVerdict.INCONCLUSIVE for row in self.rows)

    @property
    def passed(self) -> bool:
        return self.conclusive > 0 and not self.disagreements

    def to_record(self) -> dict[str, Any]:
        return {
            "puzzles": self.puzzles,
            "conclusive": self.conclusive,
            "inconclusive": len(self.rows) - self.conclusive,
            "interrupted": self.interrupted,
            "disagreements": [each.to_record() for each in self.disagreements],
            "rows": [vars(row) for row in self.rows],
        }
