"""A study folder: `runs/KEY.json` for each run and nothing else that matters, so that folders merge by copying."""

import json
from pathlib import Path
from typing import Any

from pegarrow import InputError
from pegarrow.core.storage import write_atomically
from pegarrow.formats import records, text

FORMAT, VERSION = "pegarrow-run", 1

Record = dict[str, Any]

_FIELDS = {
    "key": str, "study": str, "instance": dict, "puzzle": dict, "question": str, "entrant": dict, "seed": int,
    "limits": dict, "outcome": str, "seconds": float, "incumbents": list, "planned": float,
}  # fmt: skip


def path_of(folder: Path, key: str) -> Path:
    return folder / "runs" / f"{key}.json"


def save(folder: Path, record: Record) -> None:
    write_atomically(
        path_of(folder, record["key"]), json.dumps({"format": FORMAT, "version": VERSION} | record)
    )


def load(path: Path) -> Record:
    with text.naming(str(path)):
        record = records.load_json(text.read_file(path, records.MAX_BYTES).decode("utf-8-sig", "replace"))
        records.check_version(record, FORMAT, VERSION)
        for field, kind in _FIELDS.items():
            if not isinstance(record.get(field), kind):
                raise InputError(f"not a run record: the field '{field}' is missing or of the wrong kind")
        with records.reading_fields("run"):
            hash(slot(record))
    return record


def load_all(folder: Path) -> tuple[list[Record], list[InputError]]:
    """Every record at any depth, and the errors of those that cannot be read."""
    found, errors = [], []
    for path in sorted(folder.glob("**/runs/**/[!.]*.json")):
        try:
            found.append(load(path))
        except InputError as error:
            errors.append(error)
    return found, errors


def slot(record: Record) -> tuple[Any, ...]:
    """Records in one slot are the same run of different versions of an entrant. The one planned last counts."""
    limits = record["limits"]
    return (
        record["instance"]["digest"],
        record["question"],
        record["entrant"]["name"],
        record["seed"],
        limits["time"],
        limits["memory"],
    )


def current(every: list[Record]) -> dict[tuple[Any, ...], Record]:
    by_key = {record["key"]: record for record in sorted(every, key=lambda record: record["planned"])}
    return {slot(record): record for record in sorted(by_key.values(), key=lambda record: record["planned"])}
