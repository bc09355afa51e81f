import shutil
import subprocess
import sys

import distributed
import pytest

from pegarrow import UsageError
from pegarrow_runners.study import compare

STUDY = {"instances": "solitar", "entrants": [{"command": ["echo", "2"], "answer": {"value": r"(\d+)"}}]}
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}

WITHOUT_PEGARROW = f"""
import asyncio, sys
import distributed
sys.modules["pegarrow_runners"] = None

async def main():
    where = {LOOPBACK}
    role = distributed.Worker(sys.argv[1], **where) if sys.argv[1:] else distributed.Scheduler(port=0, **where)
    async with role:
        print(role.address, flush=True)
        await role.finished()

asyncio.run(main())
"""


def empty_cluster(**more):
    return distributed.LocalCluster(
        n_workers=0, threads_per_worker=1, processes=False, **{"protocol": "tcp://", **LOOPBACK, **more}
    )


@pytest.mark.parametrize("role", ["scheduler", "worker"])
@pytest.mark.slow
def test_a_process_without_pegarrow_is_named(tmp_path, role):
    with empty_cluster() as cluster:
        command = [sys.executable, "-c", WITHOUT_PEGARROW, *[cluster.scheduler_address] * (role == "worker")]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as process:
            try:
                address = process.stdout.readline().strip()
                assert address.startswith("tcp://127.0.0.1:")
                with pytest.raises(UsageError, match=f"need pegarrow installed, but the {role}"):
                    compare(STUDY, tmp_path, scheduler=address if role == "scheduler" else cluster)
            finally:
                process.kill()


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the keys")
@pytest.mark.slow
def test_a_cluster_with_tls_and_no_worker_yet_says_so_and_goes_on(tmp_path, caplog):
    key, cert = str(tmp_path / "key.pem"), str(tmp_path / "cert.pem")
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test"
    subprocess.run([*make.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    files = {
        f"tls_{role}_{kind}": file
        for role in ("client", "scheduler", "worker")
        for kind, file in (("key", key), ("cert", cert))
    }
    with empty_cluster(
        protocol="tls://", security=distributed.Security(tls_ca_file=cert, **files)
    ) as cluster:
        with pytest.raises(UsageError, match="cannot reach"):
            compare(STUDY, tmp_path, scheduler=cluster.scheduler_address)

        def send_a_worker(record):
            if "has no workers" in record.getMessage():
                cluster.scale(1)
            return True

        with caplog.filtering(send_a_worker):
            assert compare(STUDY, tmp_path, scheduler=cluster).outcomes == {"finished": 1}
    assert caplog.text.count("has no workers") == 1
