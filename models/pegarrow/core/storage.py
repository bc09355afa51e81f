"""Writes files so that a crash or a full disk leaves the old content or the new, never a part."""

import os
from pathlib import Path

from pegarrow.core.errors import UsageError


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # A pipe or a device must be written to, not replaced.
        path.write_bytes(data)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def check_destination(path: Path, *inputs: str) -> None:
    """Refuse, before any work, a file that cannot be written or that would replace an input."""
    if path.is_dir() or not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
        raise UsageError(f"cannot write {path}: it is a folder, or its folder is missing or read-only")
    if any(path.exists() and os.path.exists(name) and path.samefile(name) for name in inputs):
        raise UsageError(f"{path} is the input; choose another name for the output")
