"""Runs jobs on a Dask cluster. Jobs and records travel whole, so no file system is shared."""

import queue
import sys
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from pegarrow import PegarrowError, UsageError
from pegarrow.core.errors import MissingExtra
from pegarrow_runners.study import provenance
from pegarrow_runners.study.local import Slot
from pegarrow_runners.study.records import (
    Job,
    RunRecord,
)

_CONNECT_SECONDS = 10
_idle: "queue.SimpleQueue[Slot]" = queue.SimpleQueue()  # On a worker: supervisors kept warm between jobs.


def _code(job: Job) -> tuple[str, ...]:
    python = sys.implementation.cache_tag if job.setup.pickled else ""  # A pickled method holds bytecode.
    return provenance.library_source(), provenance.versions()["ortools"], python


def _run_on_worker(job: Job, code: tuple[str, ...]) -> RunRecord | None:
    import distributed

    if _code(job) != tuple(code):
        raise UsageError(
            "a worker has another version of pegarrow, OR-Tools or Python, so its runs would be filed wrongly"
        )
    worker: Any = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    try:
        slot = _idle.get_nowait()
    except queue.Empty:
        slot = Slot()
    try:
        return slot.run(job, lambda: task.state == "cancelled" or worker.status.name in ("closing", "closed"))
    finally:
        _idle.put(slot)


def _release_worker() -> None:
    with suppress(queue.Empty):
        while True:
            _idle.get_nowait().close()


def run_all(jobs: list[Job], address: str) -> Generator[RunRecord, None, None]:
    try:
        import distributed
    except ImportError:
        raise MissingExtra("--scheduler", "cluster") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        waiting = {client.submit(_run_on_worker, job, _code(job), pure=False): job for job in jobs}
        finished = distributed.as_completed(waiting, loop=client.loop)
        try:
            for future in finished:
                job = waiting.pop(future)
                try:
                    record = future.result()
                except distributed.KilledWorker:  # Runs have their own processes, so the job is not to blame.
                    record = None
                except PegarrowError:
                    raise
                except Exception as error:
                    raise PegarrowError(
                        f"the cluster failed: {error!r}; the same command goes on from here"
                    ) from None
                if record is None:
                    again = client.submit(_run_on_worker, job, _code(job), pure=False)
                    waiting[again] = job
                    finished.add(again)
                else:
                    yield record
        finally:
            with suppress(Exception):  # The scheduler may be gone; supervisors then leave by themselves.
                client.cancel(list(waiting))
                client.run(_release_worker)
