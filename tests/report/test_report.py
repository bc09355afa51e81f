import csv
import xml.etree.ElementTree as xml
from math import sqrt

import pytest

import pegarrow
from pegarrow.formats.writing import to_table
from pegarrow_runners.report import report
from pegarrow_runners.report.scores import primal_integral
from pegarrow_runners.study import folder, provenance
from pegarrow_runners.study.records import RunRecord
from support import block, browse, referee, run

HOSTILE = r"=_<script>alert(1)</script> $x^$ \input{a} 50% & " + "\x1b[2J"


def save(path, entrant, pegs, seconds, seed=0, question="pegs", **changes):
    """A row of pegs, answered rightly unless `changes` says otherwise. None for seconds is a timeout."""
    puzzle = block(pegs, 1)
    result = pegarrow.to_record(pegarrow.count(puzzle) if question == "count" else referee(puzzle)) | changes
    (path / "runs").mkdir(exist_ok=True)
    record = {
        "key": provenance.digest([entrant, pegs, seed, question]),
        "study": entrant,
        "instance": {
            "name": f"{entrant[:30] * (entrant == HOSTILE)}row {pegs}",
            "digest": str(pegs),
            "size": pegs,
        },
        "puzzle": to_table(puzzle),
        "question": question,
        "entrant": {"name": entrant, "position": ord(entrant[0]), "source": "s"},
        "seed": seed,
        "limits": {"time": 10.0, "memory": 100.0},
        "outcome": "finished" if seconds else "timeout",
        "result": result if seconds else None,
        "seconds": seconds or 12.0,
        "incumbents": [],
        "planned": 1.0,
        "versions": provenance.versions(),
        "hardware": provenance.hardware(),
    }
    folder.save(path, RunRecord.model_validate(record))


def test_scores_match_a_table_worked_out_on_paper(tmp_path):
    for entrant, times in {"A": [(0.9, 0.9), (8.0, None)], "B": [(1.9, 5.9), (0.8, 1.0)]}.items():
        for pegs, pair in zip((2, 3), times, strict=True):
            for seed, seconds in enumerate(pair):
                save(tmp_path, entrant, pegs, seconds, seed)
    scores = report(tmp_path).sections[0].scores.set_index("entrant")
    assert list(scores.index) == ["B", "A", "(virtual best)"]
    assert list(scores["solved"]) == [2, 1.5, 2]
    # By instance, A's PAR2 is 0.9 and 14, and its capped times 0.9 and 9. B's are 3.9 and 0.9.
    assert list(scores["par2"]) == pytest.approx([2.4, 7.45, 0.9])
    assert list(scores.loc["A", ["par2_low", "par2_high"]]) == pytest.approx([4.45, 10.45])
    assert list(scores["sgm"]) == pytest.approx([1.9, sqrt(9.1) - 0.1, 0.9])
    assert list(scores.loc["B", ["speed", "speed_low", "speed_high"]]) == pytest.approx(
        [sqrt(90 / 39), 9 / 39, 10]
    )
    assert scores.loc["A", "primal_integral"] == pytest.approx((0.9 + 9) / 2)


def test_the_primal_integral():
    # No solution for 1 s, then a gap of 5/10 for 2 s, then none.
    assert primal_integral([(0.5, None, 2), (1, 10, 2), (3, 5, 2)], best=5, limit=10) == 2
    assert primal_integral([(11, 5, 5)], best=5, limit=10) == 10


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"solution": {"jumps": [[[0, 0], [2, 0]]]}}, "no empty hole"),
        ({"solution": {"jumps": []}, "value": 3, "bound": 3}, "a solution from B"),
        ({"status": "infeasible", "solution": None, "value": None, "bound": None}, "a solution from B"),
    ],
)
def test_a_wrong_answer_never_ranks(tmp_path, changes, why):
    save(tmp_path, "A", 3, 0.001, **changes)
    save(tmp_path, "B", 3, 5.0)
    result = report(tmp_path)
    assert why in result.flagged["why"].item()
    scores = result.sections[0].scores
    assert list(scores["entrant"]) == ["B", "(virtual best)", "A"]
    assert (scores["rank"].count(), scores["par2"][1]) == (1, 5)


def test_counts_that_differ_are_both_disputed(tmp_path):
    save(tmp_path, "A", 3, 1.0, question="count")
    save(tmp_path, "B", 3, 1.0, question="count", count="7")
    assert list(report(tmp_path).flagged["flag"]) == ["disputed"] * 2


def test_names_stay_text_in_every_output(tmp_path):
    for pegs in (2, 3):
        save(tmp_path, HOSTILE, pegs, 1.0)
        save(tmp_path, "B", pegs, 2.0)
    done, out = run("report", tmp_path), tmp_path / "report"
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert "<script" not in (out / "report.html").read_text()
    assert r"\input" not in (tex := (out / "scores.tex").read_text()) and r"50\% \&" in tex
    for name in ("runs.csv", "scores.csv"):
        with (out / name).open(newline="") as stream:
            assert "'" + HOSTILE in {row["entrant"] for row in csv.DictReader(stream)}
    assert len(list(out.glob("figures/*.pdf"))) == 5
    assert all(xml.parse(figure).getroot().tag.endswith("svg") for figure in out.glob("figures/*.svg"))
    assert "&lt;script&gt;alert(1)" in browse(out / "report.html")


def test_a_users_matplotlibrc_and_an_unwritable_home_change_nothing(tmp_path, monkeypatch):
    save(tmp_path, "A_1 & B", 2, 1.0, question="count")
    report(tmp_path).save(tmp_path / "plain")
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfont.family: absent\nbackend: qtagg")
    monkeypatch.setenv("HOME", str(tmp_path / "matplotlibrc"))  # Even root can make no folder in a file.
    for name in ("MPLCONFIGDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert run("report", tmp_path, cwd=tmp_path).returncode == 0
    assert (tmp_path / "report/report.html").read_text() == (tmp_path / "plain/report.html").read_text()


def test_an_empty_folder_is_an_input_error(tmp_path):
    assert run("report", tmp_path).returncode == 2
