"""What a second or an interrupted run does to earlier results."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from linreg_course.classroom import grading
from linreg_course.classroom.execute import batch
from tests.classroom.conftest import words_of


def test_a_run_that_only_takes_in_marks_runs_no_notebook(graded, monkeypatch):
    graded.mark("007", mark="2")
    monkeypatch.setattr(batch, "build_kit", interrupt)
    graded.grade()
    assert graded.row("007")["total"] == "9.5"
    assert graded.lost("zoë") == {"gradient"}


def test_only_what_has_changed_is_run_again(graded, tmp_path, monkeypatch):
    graded.hand_in("late")
    assert "Grading 1/1" in graded.grade()
    (tmp_path / "site-packages" / "newly_installed").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    assert "Grading 3/3" in graded.grade()
    (graded.results / "cache.json").write_text("{", "utf-8")
    assert "Grading 3/3" in graded.grade()


def test_a_second_run_does_not_drop_a_student_unasked(graded):
    graded.mark("007", mark="2")
    (graded.inbox / "007.ipynb").unlink()
    before = graded.snapshot(graded.results)
    assert "007" in graded.grade(fails=True)
    assert graded.snapshot(graded.results) == before

    graded.grade("--allow-fewer")
    assert [row["student"] for row in graded.rows()] == ["zoë"]
    graded.grade()
    graded.hand_in("007")
    graded.grade()
    assert graded.row("007")["why-square"] == "2"


def test_two_downloads_of_the_whole_class_count_once(graded):
    graded.grade(shutil.make_archive(graded.folder / "again", "zip", graded.inbox))
    assert [row["status"] for row in graded.rows()] == ["to mark", "to mark"]


def test_of_two_files_of_one_name_and_time_the_later_downloads_is_graded(graded):
    again = shutil.copytree(graded.inbox, graded.folder / "again")
    os.utime(path := graded.hand_in("zoë"), (10**9, 10**9))
    os.utime(again / path.name, (10**9, 10**9))
    graded.inbox, again = again, graded.inbox
    graded.grade(again)
    assert graded.lost("zoë") == set()


def test_links_can_be_added_later_and_are_kept(graded):
    assert "--book-url" in graded.grade()
    graded.grade("--book-url", "https://example.org/book/index.html")
    assert "--book-url" not in graded.grade()
    link = 'href="https://example.org/book/chapters/03-gradient-descent.html#'
    assert link in graded.page("feedback/zoë.html")


def test_changed_points_are_said_to_everyone(graded):
    graded.mark("007", mark="3")
    graded.grade()
    graded.homework = shutil.copytree(graded.homework, graded.folder / "hw1")
    path = graded.homework / "exercises" / "why-square.md"
    path.write_text(path.read_text("utf-8").replace("points = 3", "points = 2"), "utf-8")
    said = "The handout says 3 for why-square, but it is marked out of 2."
    assert said in graded.grade().replace("`", "")
    assert said in graded.feedback("007")
    assert said in words_of(graded.page("report.html"))
    assert graded.row("007")["status"] == "over the maximum; to mark"


def test_a_mark_saved_while_the_results_are_being_written_is_taken(graded, monkeypatch):
    def save_once(*arguments):
        monkeypatch.undo()
        graded.mark("007", mark="2")

    monkeypatch.setattr(grading, "write_pages", save_once)
    graded.grade()
    assert "9.5 out of 10.5" in graded.feedback("007")


@pytest.mark.parametrize(
    ("change", "cause"), [({"students": 3}, "is damaged"), ({"format": 3}, "newer release")]
)
def test_a_record_that_cannot_be_read_is_refused(graded, change, cause):
    path = graded.results / "record.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change), "utf-8")
    assert cause in graded.grade(fails=True)


def test_a_folder_that_holds_something_else_is_refused(graded, command):
    command("assign", "gradient", "--out", graded.folder / "hw2")
    output = command(
        "grade", graded.folder / "hw2", graded.inbox, "--out", graded.results, fails=True
    )
    assert "another assignment" in output
    assert "other files" in graded.grade("--out", graded.folder, fails=True)
    assert "among the submissions" in graded.grade("--out", graded.inbox / "out", fails=True)


def interrupt(*arguments):
    raise KeyboardInterrupt


def test_an_interruption_while_writing_leaves_the_earlier_results(graded, monkeypatch):
    before = graded.snapshot(graded.results)
    monkeypatch.setattr(grading, "write_pages", interrupt)
    graded.grade(fails=True)
    assert graded.snapshot(graded.results) == before


def test_results_that_were_half_moved_into_place_are_completed(graded, monkeypatch):
    graded.mark("007", mark="2")
    rename = Path.rename
    with monkeypatch.context() as patch:
        patch.setattr(
            Path, "rename", lambda a, b: interrupt() if a.name == "marking.csv" else rename(a, b)
        )
        graded.grade(fails=True)
    graded.grade()
    assert graded.row("007")["why-square"] == "2"
    assert not list(graded.results.glob(".*"))


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.parametrize("sandbox", ["", "portable", "none"])
def test_stopping_the_grader_stops_the_students_code(graded, sandbox, monkeypatch):
    monkeypatch.setenv("LINREG_SANDBOX", sandbox)
    (graded.inbox / "zoë.ipynb").unlink()
    graded.hand_in("007", graded.work("007").add("while True: pass"))
    before = graded.snapshot(graded.results)
    arguments = [
        "grade",
        graded.homework,
        graded.inbox,
        "--out",
        graded.results,
        "--timeout",
        "100",
    ]
    arguments += ["--no-sandbox"] * (sandbox == "none")
    program = "from linreg_course.cli import main; main()"
    with subprocess.Popen([sys.executable, "-c", program, *arguments]) as grader:
        family = []
        while grader.poll() is None and not any(busy(process) for process in family):
            time.sleep(0.1)
            family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(signal.SIGTERM)
    assert grader.returncode == 1
    assert not [p for p in psutil.wait_procs(family, timeout=5)[1] if p.status() != "zombie"]
    assert graded.snapshot(graded.results) == before


def busy(process):
    try:
        return process.cpu_times().user > 1
    except psutil.Error:
        return False


def test_forgetting_the_late_download_does_not_undo_a_resubmission(graded):
    late = graded.hand_in("../late/zoë", graded.work("zoë"))
    graded.grade(late)
    assert "latest notebooks are not here: zoë" in graded.grade(fails=True)
    assert graded.lost("zoë") == set()
    graded.grade("--allow-fewer")
    assert graded.lost("zoë") == {"gradient"}


def test_downloads_of_one_time_cannot_be_swapped_unasked(graded):
    again = shutil.copytree(graded.inbox, graded.folder / "again")
    os.utime(path := graded.hand_in("zoë"), (10**9, 10**9))
    os.utime(again / path.name, (10**9, 10**9))
    graded.inbox, again = again, graded.inbox
    graded.grade()
    graded.grade(again)
    assert "zoë.ipynb from inbox seems the newest" in graded.feedback("zoë")
    graded.inbox, again = again, graded.inbox
    assert "would lose the notebook that was graded: zoë" in graded.grade(again, fails=True)
    assert graded.lost("zoë") == set()


ROSTER = "id,name,email\n007,Ann Lee,al@example.org\nzoë,Zoë Fox,\n0012,Ida Ray,ir@example.org\n"


@pytest.mark.parametrize("handed_in", ["", "0012.pdf", "0012.ipynb"])
@pytest.mark.parametrize(
    ("row", "new_id"),
    [
        ("12,Ida Ray,", "12"),
        ("000012,Ida Ray,", "000012"),
        (",Ida Ray,ir@example.org", "ir@example.org"),
        ("s99,Ida Ray,ir@example.org", "s99"),
    ],
)
def test_hand_marks_follow_a_student_who_has_no_notebook(graded, handed_in, row, new_id):
    if handed_in:
        (graded.inbox / handed_in).write_bytes(b"%PDF-1.4")
    graded.grade(*graded.roster(ROSTER))
    graded.mark("0012", mark="2", comment="Came by email.")
    graded.grade(*graded.roster(ROSTER))
    for path in graded.inbox.glob("0012.*"):
        path.rename(path.with_stem(new_id))
    graded.grade(*graded.roster(ROSTER.replace("0012,Ida Ray,ir@example.org", row)))
    assert graded.row(new_id)["why-square"] == "2"
    assert "Came by email." in graded.feedback(new_id)


@pytest.mark.parametrize("row", ["", "12,Bo Li,bl@example.org"])
def test_hand_marks_are_not_dropped_unasked_or_given_to_another(graded, row):
    graded.grade(*graded.roster(ROSTER))
    graded.mark("0012", mark="2")
    options = graded.roster(ROSTER.replace("0012,Ida Ray,ir@example.org", row))
    assert "hand marks, but would have no row: 0012" in graded.grade(*options, fails=True)
    graded.grade(*options, "--allow-fewer")
    assert "2" not in [row["why-square"] for row in graded.rows()]
    graded.grade(*graded.roster(ROSTER))
    assert graded.row("0012")["why-square"] == "2"


GROUPS = (
    "Student,ID,SIS User ID,Group\n"
    "Ann Lee,1001,001,Red\nBo Li,1002,002,Red\nSam Kim,1003,003,Red\nDi Ray,1004,004,Blue\n"
)


@pytest.mark.parametrize("group", ["Blue", "Green", ""])
def test_a_group_keeps_its_work_when_the_sender_leaves_it(new_class, group):
    room = new_class()
    room.hand_in("red_1001_11_hw1", room.work("002"))
    room.hand_in("blue_1004_12_hw1", room.work("004").answer("gradient"))
    room.grade(*room.roster(GROUPS.replace("001,Red", f"001,{group}")))
    assert [row["total"] for row in room.rows()[1:3]] == ["7.5", "7.5"]
    assert room.row("001")["own-mean"] != "0"
    assert ("duplicate" in room.row("001")["status"]) == (group == "Blue")


@pytest.mark.parametrize("change", [("003,Red", "003,"), ("Group", "Section")])
def test_a_member_does_not_lose_the_groups_notebook_unasked(new_class, change):
    room = new_class()
    room.hand_in("red_1001_11_hw1", room.work("002"))
    room.grade(*room.roster(GROUPS))
    options = room.roster(GROUPS.replace(*change))
    assert "003. Nothing was changed" in room.grade(*options, fails=True)
    room.grade(*options, "--allow-fewer")
    assert room.row("003")["status"] == "missing"


def test_a_notebook_does_not_pass_to_a_namesake_unasked(new_class):
    room = new_class()
    room.hand_in("kimsam_1003_11_hw1", room.work(""))
    room.grade(*room.roster(f"{GROUPS}Sam Kim,1005,005,\n"))
    options = room.roster("id,name\n001,Ann Lee\n005,Sam Kim\n")
    assert "would pass to another student: 003" in room.grade(*options, fails=True)


@pytest.mark.parametrize("is_taken_in_first", [True, False])
@pytest.mark.parametrize("points", ["6", "2.5"])
def test_a_hand_mark_out_of_other_points_waits(graded, is_taken_in_first, points):
    graded.mark("007", mark="2")
    graded.mark("zoë", mark="0")
    if is_taken_in_first:
        graded.grade()
    graded.homework = shutil.copytree(graded.homework, graded.folder / "hw1")
    path = graded.homework / "exercises" / "why-square.md"
    path.write_text(path.read_text("utf-8").replace("points = 3", f"points = {points}"), "utf-8")
    assert f"It had 2 out of 3. Mark it out of {points}." in graded.grade()
    assert [row["why-square"] for row in graded.rows()] == ["", "0"]
    graded.mark("007", mark="2")
    graded.grade()
    graded.grade()
    assert graded.row("007")["why-square"] == "2"


def test_lowering_the_points_does_not_make_a_typing_error_of_a_mark(graded):
    graded.mark("007", mark="3")
    graded.homework = shutil.copytree(graded.homework, graded.folder / "hw1")
    path = graded.homework / "exercises" / "why-square.md"
    path.write_text(path.read_text("utf-8").replace("points = 3", "points = 2"), "utf-8")
    graded.grade()
    assert graded.row("007")["status"] == "over the maximum; to mark"


def test_partners_with_different_marks_are_pointed_out(new_class):
    room = new_class()
    room.hand_in("red_1001_11_hw1", room.work("002"))
    room.grade(*room.roster(GROUPS))
    room.mark("001", mark="3")
    room.mark("002", mark="3")
    assert "different marks" not in room.grade(*room.roster(GROUPS))
    room.mark("003", mark="1")
    assert "why-square: 001 has 3, 002 has 3, 003 has 1." in room.grade(*room.roster(GROUPS))
