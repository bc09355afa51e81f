"""The command line holds its limits whatever the code is doing. No test here measures time: each would hang."""

import json
import signal
import subprocess
import sys

import pytest

from support import run

STUBBORN = """
import os, re, signal, sys
import pegarrow

def method(then):
    def solve(puzzle, question, context):
        context.offer(pegarrow.PegSolution([min(puzzle.jumps(puzzle.pegs))]))
        context.prove(1)
        print("working", file=sys.stderr, flush=True)
        then()

    def count(puzzle, question, context):
        context.tally(3)
        then()

    def solutions(puzzle, question, context):
        then()

    def build(*_):
        then()

    return pegarrow.Method("stubborn", "peg", "", ["pegs"], solve, solutions, count, build)

def deaf():
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    re.match("(a+)+b", "a" * 99)

def hungry():
    hoard = [bytearray(b"x" * 2**20) for _ in range(1500)]
    deaf()

DEAF, HUNGRY, CRASH = method(deaf), method(hungry), method(os.abort)
"""


@pytest.fixture
def stubborn(tmp_path):
    (tmp_path / "stubborn.py").write_text(STUBBORN)
    return lambda name: ["solitar", "--method", f"{tmp_path}/stubborn.py:{name}"]


@pytest.mark.parametrize(
    ("name", "limit", "status", "stop"),
    [
        ("DEAF", "--time-limit=4", 3, "time-limit"),
        ("HUNGRY", "--memory-limit=150", 3, "memory-limit"),
        ("CRASH", "--seed=0", 1, "method-limit"),
    ],
)
def test_the_best_so_far_outlives_the_run(stubborn, name, limit, status, stop):
    done = run("solve", *stubborn(name), limit, "--format", "json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["stop"]) == (status, stop)
    assert (result["status"], result["value"], result["bound"]) == ("feasible", 6, 1)


@pytest.mark.parametrize(
    ("words", "printed"),
    [(["count"], "at-least: 3"), (["enumerate"], "at least 0"), (["export", "--out", "model.pb"], "")],
)
def test_other_commands_end_at_their_limit(stubborn, words, printed, tmp_path):
    done = run(*words, *stubborn("DEAF"), "--time-limit", 1.5, cwd=tmp_path)
    assert done.returncode == 3 and printed in done.stdout and "time limit" in done.stdout + done.stderr
    assert not (tmp_path / "model.pb").exists()


def test_a_campaign_ends_at_its_budget(stubborn, tmp_path):
    done = run("audit", *stubborn("DEAF")[1:], "--budget", 3, cwd=tmp_path)
    assert done.returncode == 3 and "cut short" in done.stderr


def test_generating_ends_at_its_limit():
    done = run("generate", "arrow", "--size", 200, "--unique", "--time-limit", 0)
    assert (done.returncode, done.stdout) == (3, "") and "time limit" in done.stderr


@pytest.mark.parametrize(
    ("command", "word"), [(["solve"], "unknown"), (["verify", "proof.json"], "unchecked")]
)
def test_a_limit_holds_while_the_input_is_being_read(command, word):
    words = [
        sys.executable,
        "-m",
        "pegarrow_runners",
        command[0],
        "-",
        *command[1:],
        "--time-limit=1",
        "--format=json",
    ]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert word in json.loads(process.stdout.read()).values()
        assert process.wait() == 3


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_sigterm_is_like_ctrl_c(stubborn, number):
    words = [sys.executable, "-m", "pegarrow_runners", "solve", *stubborn("DEAF"), "--format=json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "working\n"
        process.send_signal(number)
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["stop"], result["value"]) == (130, "interrupted", 6)


@pytest.mark.parametrize("module", ["click", "ortools"])
def test_ctrl_c_during_an_import_ends_cleanly(module, tmp_path):
    (tmp_path / f"{module}.py").write_text(
        "import os, signal, time\ntry:\n    os.kill(os.getpid(), signal.SIGINT); time.sleep(9)\n"
        "except KeyboardInterrupt:\n    raise ImportError('initialization failed')\n"
    )
    assert run("solve", "condenser", "--method", "cpsat", cwd=tmp_path).returncode == 130
