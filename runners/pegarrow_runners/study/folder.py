"""A study folder: `runs/KEY.json` for each run and nothing else that matters, so that folders merge by copying."""

import json
from collections.abc import Hashable
from pathlib import Path

from pegarrow import InputError
from pegarrow.core.storage import write_atomically
from pegarrow.formats import records, text
from pegarrow_runners.study.records import (
    RunRecord,
)
from pegarrow_runners.study.schema import validated

FORMAT, VERSION = "pegarrow-run", 1


def path_of(folder: Path, key: str) -> Path:
    return folder / "runs" / f"{key}.json"


def save(folder: Path, record: RunRecord) -> None:
    content = {"format": FORMAT, "version": VERSION} | record.model_dump()
    write_atomically(path_of(folder, record.key), json.dumps(content))


def load(path: Path) -> RunRecord:
    with text.naming(str(path)):
        record = records.load_json(text.read_file(path, records.MAX_BYTES).decode("utf-8-sig", "replace"))
        records.check_version(record, FORMAT, VERSION)
        return validated(RunRecord, record, "not a run record")


def load_all(folder: Path) -> tuple[list[RunRecord], list[InputError]]:
    """Every record at any depth, and the errors of those that cannot be read."""
    found, errors = [], []
    for path in sorted(folder.glob("**/runs/**/[!.]*.json")):
        try:
            found.append(load(path))
        except InputError as error:
            errors.append(error)
    return found, errors


def current(every: list[RunRecord]) -> dict[Hashable, RunRecord]:
    by_key = {record.key: record for record in sorted(every, key=lambda record: record.planned)}
    return {record.slot: record for record in sorted(by_key.values(), key=lambda record: record.planned)}
