import runpy
import sys

import pytest

from pegarrow_runners.report import report
from pegarrow_runners.study import compare
from pegarrow_runners.study.plan import plan
from support import block, run

MINE = """
from pathlib import Path
import numpy as np
import pegarrow
from pegarrow import Answer, ArrowSolution, Method, PegSolution, Status

def in_numpy(puzzle, question, context):
    best = pegarrow.solve(puzzle, method="backtracking")
    context.prove(np.float64(0.75))
    context.prove(np.int64(best.value))
    context.spend(variables=np.int32(3))
    context.statistics["constraints"] = np.uint8(4)
    if puzzle.kind == "peg":
        jumps = tuple(tuple(map(tuple, jump)) for jump in np.array(best.solution.jumps))
        return Answer(Status.OPTIMAL, PegSolution(jumps))
    presses, path = (tuple(map(tuple, np.array(rows))) for rows in (best.solution.presses, best.solution.path))
    return Answer(Status.OPTIMAL, ArrowSolution(presses, path))

def read(puzzle, question, context):
    here = Path(__file__).parent
    table = here / "tables" / f"size{len(puzzle.pegs)}.txt"
    return here.joinpath("first.bin").read_bytes()[0] + int(table.read_text())

def counter(count):
    return Method("mine", "peg", count=count)

PEG = Method("mine", "peg", objectives=["pegs"], solve=in_numpy, count=lambda *_: np.int64(5))
ARROW = Method("mine", "arrow", objectives=["presses"], solve=in_numpy)
FLOAT = Method("mine", "peg", objectives=["pegs"], solve=lambda p, q, c: c.prove(1.25) or Answer(Status.UNKNOWN))
HUGE, READ = counter(lambda *_: 10**5000), counter(read)
LOST = counter(lambda *_: Path(__file__).with_name(chr(120)).read_text())
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "first.bin").write_bytes(b"\xff\xfe")
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "size7.txt").write_text("1")
    return tmp_path


def test_numbers_data_files_and_logs_reach_the_report(home):
    names = ["PEG", "ARROW", "FLOAT", "HUGE", "READ", "LOST"]
    entrants = [{"name": name, "method": f"{home}/mine.py:{name}"} for name in names]
    logging = {"parameters": {"log_search_progress": True}}
    entrants[2] |= logging
    entrants.append({"name": "log", "method": "cpsat-textbook", **logging})
    study = {
        "instances": ["solitar", "condenser"],
        "questions": ["pegs", "presses", "count"],
        "entrants": entrants,
    }
    compare(study, home / "out", jobs=1)
    result = report(home / "out")
    runs = result.runs.set_index(["entrant", "question"]).sort_index()
    assert list(runs.query("outcome != 'finished'").index) == [("LOST", "count")], list(runs["detail"])
    runs = runs[~runs.index.duplicated()]
    assert "named by a string" in runs.loc[("LOST", "count"), "detail"]
    assert list(runs.loc[("PEG", "pegs"), ["value", "bound", "variables", "constraints"]]) == [2, 2, 3, 4]
    assert runs.loc[[("ARROW", "presses"), ("log", "pegs")], "solved"].all()
    assert runs.loc[("FLOAT", "pegs"), "bound"] == 1
    counts = [runs.loc[(name, "count"), "count"] for name in ("PEG", "READ", "HUGE")]
    assert counts == ["5", "256", "1" + "0" * 5000]
    assert [note.partition(" had")[0] for note in result.notes if "no effect" in note] == [
        "FLOAT: log_search_progress"
    ]


def test_a_count_of_5001_digits_is_read_disputed_and_written(tmp_path):
    counts = ["1" + "0" * 5000, "2" + "0" * 5000]
    entrants = [{"name": n[0], "command": ["echo", n], "answer": {"value": r"(\d+)"}} for n in counts]
    compare({"instances": [block(3, 1)], "questions": "count", "entrants": entrants}, tmp_path, jobs=1)
    done = run("report", tmp_path)
    assert done.returncode == 1 and "2 runs are wrong or disputed" in done.stdout
    assert all(count in (tmp_path / "report" / "runs.csv").read_text() for count in counts)


@pytest.mark.parametrize("form", ["file", "module", "package", "object"])
def test_the_key_follows_the_data_files_and_no_other(home, monkeypatch, form):
    name = f"{home}/mine.py:READ"
    if form == "module":
        monkeypatch.syspath_prepend(home)
        name = "mine:READ"
    if form == "package":
        monkeypatch.syspath_prepend(home.parent)
        name = f"{home.name}.mine:READ"
    method = runpy.run_path(str(home / "mine.py"))["READ"] if form == "object" else name

    def key():
        return plan({"instances": "solitar", "questions": "count", "entrants": [method]})[0].key

    keys = [key()]
    for file in ("slurm-1.out", "first.bin", "tables/size7.txt"):
        (home / file).write_text("2")
        keys.append(key())
    sys.modules.pop("mine", None)
    assert keys[0] == keys[1] and len(set(keys)) == 3
