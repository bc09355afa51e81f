import json
import signal
import subprocess
import sys

import pytest

import pegarrow
import pegarrow_data
from support import block, run

SOLITAR = pegarrow_data.instance_text("solitar").encode()
HARD = pegarrow.dumps(block(6, 6)).encode()


def test_stands_in_for_the_tasks_program():
    done = run("solve", "-", "--format", "classic", stdin=SOLITAR)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Minsta antal kulor: 2\n", "")


def test_prints_the_arrow_programs_blocks():
    *blocks, total = run("enumerate", "condenser", "--format", "classic").stdout.split("\n\n")
    assert (len(set(blocks)), total) == (64, "64 solutions\n")
    assert (
        "solution found:\n6 5 x 4\nx 2 3 4\n6 7 x 2\n39 push, 9 buttons\npath: 3 7 11 10 9 6 2 1 4 0 5 8"
        in blocks
    )


def test_json_has_the_documented_fields():
    result = json.loads(run("solve", "condenser", "--format", "json").stdout)
    assert [result[key] for key in ("status", "objective", "value", "bound")] == [
        "optimal",
        "presses",
        14,
        14,
    ]
    assert result["solution"]["presses"][0] in ([3, 0, None, 2], [1, 2, None, 2])  # Optima tie.
    assert json.loads(run("count", "condenser", "--format", "json").stdout)["count"] == "64"
    lines = run("enumerate", "condenser", "--limit", 3, "--format", "json").stdout.splitlines()
    assert [json.loads(line)["path"][0] for line in lines] == [[3, 0]] * 3


def test_text_shows_the_boards_in_ascii_in_a_pipe():
    out = run("solve", "condenser").stdout
    assert out.isascii() and "U* D  UL UL" in out and "optimal: 14 presses" in out


@pytest.mark.parametrize("command", ["solve", "count", "enumerate"])
def test_a_limit_exits_with_3(command):
    assert run(command, "-", "--method", "backtracking", "--time-limit", 0.2, stdin=HARD).returncode == 3


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["solve", "absent.dat"], "absent.dat: no such file"),
        (["solve", "record-french"], "as in peg-fewest-moves/record-french"),
        (["verify", "absent.json"], "absent.json: no such file"),
        (["verify", "english"], "give INPUT and FILE"),
        (["solve", "-"], "standard input: the file is empty"),
        (["solve", "solitar", "--objective", "any"], "use pegs"),
        (["solve", "solitar", "--switch", "x"], "NAME=VALUE"),
        (["enumerate", "solitar", "--format", "classic"], "use text or json"),
    ],
)
def test_bad_input_is_one_message_and_exits_with_2(words, complaint):
    done = run(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert complaint in done.stderr


SELF_INTERRUPT = """
import os, signal, pegarrow
from dataclasses import replace
textbook = next(m for m in pegarrow.methods("peg") if m.name == "cpsat-textbook")
def solve(puzzle, question, context):
    context.observer = lambda seen: seen.value and os.kill(os.getpid(), signal.SIGINT)
    return textbook.solve(puzzle, question, context)
METHOD = replace(textbook, solve=solve)
"""


def test_ctrl_c_prints_the_best_so_far(tmp_path):
    (tmp_path / "mine.py").write_text(SELF_INTERRUPT)
    stdin = pegarrow.dumps(block(3, 3)).encode()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
    try:
        done = run("solve", "-", "--method", "mine.py:METHOD", "--format", "json", stdin=stdin, cwd=tmp_path)
    finally:
        signal.signal(signal.SIGINT, previous)
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["stop"]) == (130, "feasible", "interrupted")


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "pegarrow_runners", "enumerate", "-", "--method", "backtracking"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.close()
        _, err = child.communicate(SOLITAR, timeout=60)
    assert (child.returncode, err) == (0, b"")


def test_verify_replays_a_saved_result(tmp_path):
    saved = tmp_path / "result.json"
    text = run("solve", "solitar", "--format", "json").stdout
    for content, source, status, words in [
        (text, "solitar", 0, "the method's word"),
        (text, "condenser", 1, "another puzzle"),
        (text.replace('"value": 2', '"value": 1'), "solitar", 1, "its solution has 2"),
        (text.replace('"version": 1', '"version": 99'), "solitar", 2, "newer pegarrow"),
        (text[:50], "solitar", 2, "not valid JSON"),
        ('{"status": "exact", "count": "3"}', "solitar", 3, "nothing to replay"),
    ]:
        saved.write_text(content)
        done = run("verify", source, saved)
        assert done.returncode == status
        assert words in done.stdout + done.stderr


def test_lists_methods_and_instances():
    assert "cpsat-textbook" in run("methods").stdout
    assert {"condenser", "solitar"} <= {
        entry["name"] for entry in json.loads(run("instances", "--format", "json").stdout)
    }
