"""A job, which is all that a run needs, and the record that the run leaves. Both travel as JSON."""

from collections.abc import Hashable
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, field_serializer

from pegarrow_runners.study.schema import Settings

Incumbent = tuple[float, int | None, int | None]  # Seconds, the best value and the bound.


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow")  # So that a record that is saved again loses no field.


class Instance(_Record):
    name: str
    digest: str
    size: int
    suite: str | None = None
    grade: str | None = None


class RunLimits(_Record):
    time: float
    memory: float


class Entry(Settings):
    """An entrant, as its runs record it. `source` is the digest of its code."""

    model_config = ConfigDict(extra="allow")

    name: str
    position: int
    method: str | None = None
    source: str


class Heading(_Record):
    """Which run this is."""

    key: str
    study: str
    instance: Instance
    puzzle: dict[str, Any]  # As `from_table` reads it.
    question: str
    seed: int
    limits: RunLimits
    entrant: Entry
    planned: float

    @field_serializer("entrant")
    def _without_defaults(self, entrant: Entry) -> object:
        return entrant.model_dump(exclude_defaults=True)

    @property
    def slot(self) -> Hashable:
        """Records in one slot are the same run of different versions of an entrant. The one planned last counts."""
        time, memory = self.limits.time, self.limits.memory
        return self.instance.digest, self.question, self.entrant.name, self.seed, time, memory


class Setup(_Record):
    """What to run: a program, a method by its name, or a method that is pickled."""

    command: list[str] = []
    method: str = ""
    pickled: str = ""  # In base 64.
    files: dict[str, str] = {}  # A user's modules, to be written into the run's folder.
    data: dict[str, str] = {}  # The files that they name, likewise, in base 64.
    path: list[str] = []


class Job(Heading):
    setup: Setup


class Outcome(StrEnum):
    FINISHED = "finished"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASH = "crash"
    WRONG = "wrong"
    UNREADABLE = "unreadable"


class Measurement(_Record):
    outcome: Outcome
    detail: str | None = None
    result: dict[str, Any] | None = None  # As `from_record` reads it.
    seconds: float
    cpu_seconds: float | None = None  # Of every thread and process of the run.
    startup_seconds: float | None = None
    compile_seconds: float | None = None
    peak_mb: float | None = None
    incumbents: list[Incumbent] = []


class Hardware(_Record):
    processor: str
    cores: int
    memory_mb: int
    system: str


class RunRecord(Measurement, Heading):
    versions: dict[str, str]
    hardware: Hardware

    @staticmethod
    def of(job: Job, measurement: Measurement, **more: object) -> "RunRecord":
        return RunRecord.model_validate(measurement.model_dump() | job.model_dump(exclude={"setup"}) | more)
