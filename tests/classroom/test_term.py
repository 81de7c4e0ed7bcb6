"""The term's totals."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from linreg_course.classroom import grading
from linreg_course.classroom.execute.verdicts import Execution, Verdict

ROSTER = (
    "id,name,email\n007,Ann Lee,al@example.org\n7,Bo Li,bl@example.org\n9,Cy Fox,cf@example.org\n"
)
FORMAT_1 = Path(__file__).parent / "format-1" / "term" / "results"


@pytest.fixture
def term(new_class, command, tmp_path, monkeypatch):
    """Grades assignments in which code passes unrun, and so leaves a mark out of 3 to be given."""

    def all_right(assignment, jobs, *_):
        verdicts = {exercise.id: Verdict("passed") for exercise in assignment.exercises}
        return dict.fromkeys(jobs, Execution(verdicts))

    monkeypatch.setattr(grading, "execute_all", all_right)

    class Term:
        out = tmp_path / "term.csv"

        def add(self, name, marks, roster=ROSTER):
            """`marks` has the hand mark for each file's name."""
            room = new_class()
            room.homework = shutil.copytree(room.homework, tmp_path / name)
            manifest = room.homework / "assignment.json"
            manifest.write_text(manifest.read_text("utf-8").replace("hw1", name), "utf-8")
            for file in marks:
                room.hand_in(file, room.work(""))
            room.options = room.roster(roster) if roster else ()
            room.grade(*room.options)
            rows = room.rows("marking.csv")
            room.save([row | {"mark": marks[row["file"].removesuffix(".ipynb")]} for row in rows])
            room.grade(*room.options)
            self.most = float(room.rows()[0]["max"])
            return room

        def total(self, *results, fails=False):
            self.output = command("total", *results, "--out", self.out, fails=fails)
            if fails:
                return self.output
            with self.out.open(encoding="utf-8-sig", newline="") as file:
                return {row["student"]: row for row in csv.DictReader(file)}

    return Term()


def test_weights_and_what_waits(term):
    first = term.add("hw1", {"007": "3", "7": "0", "9": "3"}).results
    second = term.add("hw2", {"007": "1.5", "9": ""}).results
    most = term.most

    rows = term.total(f"{first}=10", f"{second}=30%")
    share = (most - 1.5) / most * 30
    assert [float(rows["007"][c]) for c in ("hw1 (10)", "hw2 (30)", "total", "max", "percent")] == [
        round(figure, 2) for figure in (10, share, 10 + share, 40, (10 + share) * 2.5)
    ]
    assert (rows["007"]["name"], rows["007"]["status"]) == ("Ann Lee", "ok")
    assert (rows["7"]["total"], rows["7"]["status"]) == (rows["7"]["hw1 (10)"], "hw2: missing")
    assert (rows["9"]["total"], rows["9"]["percent"], rows["9"]["status"]) == (
        "",
        "",
        "hw2: to mark",
    )
    assert "Totals for 2 of 3" in term.output
    assert float(term.total(first, second)["007"]["total"]) == 2 * most - 1.5


def test_an_excused_assignment_is_left_out_of_the_term(term):
    first = term.add("hw1", {"007": "3", "7": "0", "9": "3"}).results
    room = term.add("hw2", {"007": "1", "9": ""})
    (room.homework / "rules.txt").write_text("excused = 7, cf@example.org,", "utf-8")
    room.grade(*room.options)

    assert [row["total"] == "" for row in room.rows()] == [False, True, True]
    assert "<strong>excused</strong>" in (room.results / "feedback/7.html").read_text("utf-8")
    rows = term.total(f"{first}=10", f"{room.results}=30")
    assert float(rows["7"]["total"]) == round(40 * (term.most - 3) / term.most, 2)
    assert (rows["9"]["total"], rows["9"]["status"]) == ("40", "hw2: excused")
    assert term.total(room.results)["7"]["total"] == ""


def test_marks_and_rules_that_are_not_yet_taken_in(term):
    room = term.add("hw1", {"007": "3", "9": "3"})
    room.mark("9", mark="1")
    before = room.snapshot(room.results)
    rows = term.total(room.results)
    assert (rows["007"]["percent"], rows["9"]["total"]) == ("100", "")
    assert "grade it again" in rows["9"]["status"] and room.snapshot(room.results) == before

    rules = (
        "deadline = 2026-10-01\ntime zone = UTC\nlate penalty = 50%\n[handed in]\n007 = 1 day late"
    )
    (room.homework / "rules.txt").write_text(rules, "utf-8")
    assert "have changed" in term.total(room.results, fails=True)
    room.grade(*room.options)
    rows = term.total(room.results)
    assert (rows["007"]["percent"], rows["9"]["status"]) == ("50", "hw1: lateness unknown")


def test_students_are_followed_from_one_kind_of_id_to_another(term):
    gradebook = "Student,ID,SIS User ID,SIS Login ID\nAnn Lee,1001,007,al@example.org\n"
    rooms = [
        term.add("hw1", {"leeann_1001_11_a": "3"}, roster=""),
        term.add("hw2", {"leeann_1001_12_a": "3"}, gradebook),
        term.add("hw3", {"Ann Lee": "3"}, "name,email\nAnn Lee,AL@example.org\n"),
        term.add("hw4", {"7": "3"}, roster=""),
    ]
    [row] = term.total(*(room.results for room in rooms)).values()
    assert (row["student"], row["percent"]) == ("007", "100")


def test_nobody_is_joined_or_given_zero_on_a_guess(term):
    first = term.add("hw1", {"001": "3", "002": "3"}, "student id,id,name\n001,5,Al\n002,6,Bo Li\n")
    second = term.add(
        "hw2", {"003": "3", "002": "3"}, "student id,id,name\n003,5,Al\n002,6,Cy Fox\n"
    )
    rows = term.total(first.results, second.results)
    assert "Totals for 0 of 4" in term.output
    assert (rows["001"]["total"], rows["001"]["status"]) == ("", "hw2: not in these results")


def test_results_of_format_1(term, tmp_path):
    """Some marks in that folder were typed after its last run."""
    old = shutil.copytree(FORMAT_1, tmp_path / "old")
    rows = term.total(f"{old}=15")
    totals = {student: row["total"] for student, row in rows.items() if row["total"]}
    assert totals == {"001": "10", "004": "6", "Sam Stranger_77": "7"}
    assert "so grade it again (3): 002, 003, 006" in term.output
    assert rows["005"]["status"] == "hw1: to mark"
    assert (
        rows["004"]["status"] == "hw1: missing, though an unmatched file or a group's may be theirs"
    )
    assert (old / "record.json").read_bytes() == (FORMAT_1 / "record.json").read_bytes()


def test_a_record_with_no_names_or_rules_still_opens(term):
    room = term.add("hw1", {"007": "1.5"})
    before, record = room.rows(), json.loads(room.page("record.json"))
    del record["rules"], record["rules_folder"]
    for snapshot in (s for history in record["students"] for s in history["snapshots"]):
        del snapshot["name"], snapshot["ids"]
    (room.results / "record.json").write_text(json.dumps(record), "utf-8")
    assert float(term.total(room.results)["007"]["total"]) == term.most - 1.5
    room.grade(*room.options)
    assert room.rows() == before


def test_mistakes_on_the_command_line(term):
    room = term.add("hw1", {"007": "3"})
    results = room.results
    assert "holds no results" in term.total(room.homework, fails=True)
    assert "hold the results of hw1" in term.total(results, results, fails=True)
    assert "every folder" in term.total(f"{results}=1", results, fails=True)
    assert "a folder and a weight" in term.total(f"{results}=-1", fails=True)
    assert "add up to 0" in term.total(f"{results}=0", fails=True)
    for term.out in (room.folder / "roster.csv", results / "grades.csv"):
        before = term.out.read_bytes()
        assert "Choose another --out" in term.total(results, fails=True)
        assert term.out.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("rules.txt", "50%", "20%"),
        ("times.csv", "10-02", "10-01"),
        ("exercises/why-square.md", "points = 3", "points = 4"),
    ],
)
def test_a_change_is_seen_in_a_copy_of_the_whole_course(term, tmp_path, name, old, new):
    room = term.add("hw1", {"007": "3"})
    room.homework = shutil.copytree(room.homework, room.folder / "hw1")
    rules = "deadline = 2026-10-01\ntime zone = UTC\nlate penalty = 50%\ntimes = times.csv"
    (room.homework / "rules.txt").write_text(rules, "utf-8")
    (room.homework / "times.csv").write_text("id,handed in\n007,2026-10-02 09:00", "utf-8")
    room.grade(*room.options)
    copy = room.copy(tmp_path / "copy")
    assert term.total(copy.results)["007"]["percent"] == "50"
    path = copy.folder / "hw1" / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert "have changed" in term.total(copy.results, fails=True)
    assert term.total(room.results)["007"]["percent"] == "50"
    shutil.rmtree(room.homework)
    term.total(room.results)
    assert "would go unseen" in term.output
