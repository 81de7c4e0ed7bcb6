"""A hand mark changes only when a person changed it, and an edit that is not taken is said."""

import shutil
import subprocess

import pytest

from tests.classroom.conftest import marked


def marks(room, exercise="why-square"):
    return [row[exercise] for row in room.rows()]


def test_marks_survive_a_spreadsheet_and_further_runs(graded):
    assert graded.line("007")["answer"] == "So that they cannot cancel."
    rows = marked(graded.rows("marking.csv"), "007", student="7", mark="2,5", comment="Très bien")
    rows = marked(marked(rows, "zoë", mark="0"), "zoë", "gradient", mark="1")
    graded.save(rows, encoding="cp1252", separator=";")
    edited = (graded.results / "marking.csv").read_bytes()
    for _ in range(2):
        assert "not taken" not in graded.grade()
        assert [(r["total"], r["status"]) for r in graded.rows()] == [("10", "ok"), ("6.5", "ok")]
    assert "Très bien" in graded.feedback("007")
    assert (graded.results / "earlier" / "1" / "marking.csv").read_bytes() == edited


def test_a_mark_outlives_its_file_and_is_withdrawn_by_emptying_its_cell(graded):
    graded.mark("zoë", "gradient", mark="1")
    graded.grade()
    (graded.results / "marking.csv").unlink()
    graded.grade()
    assert graded.row("zoë")["gradient"] == "1"
    graded.mark("zoë", "gradient", mark="")
    assert "the mark of 1 was emptied" in graded.grade()
    assert graded.row("zoë")["gradient"] == "0"


@pytest.mark.parametrize(
    "garble",
    [
        lambda text: text.encode("ascii", "replace").decode(),
        lambda text: text.encode().decode("latin-1"),
    ],
)
def test_a_comment_is_not_changed_by_a_spreadsheets_encoding(graded, garble):
    graded.mark("007", mark="1", comment="Où est θ?")
    graded.grade()
    graded.mark("007", mark="2", comment=garble("Où est θ?"))
    graded.grade()
    assert (graded.line("007")["mark"], graded.line("007")["comment"]) == ("2", "Où est θ?")


def test_a_mark_in_any_notation_and_a_row_of_totals(graded):
    table = "Student\tExercise\tMark\n007\twhy-square\t2.5E+00\nzoë\twhy-square\t１．５\n"
    (graded.results / "marking.csv").write_text(table + "Total\t\t4\n", "utf-16")
    assert "row 4" in graded.grade()
    assert marks(graded) == ["2.5", "1.5"]


@pytest.mark.parametrize(
    "name", ["marking.csv", "marking-ta2.csv", "Copy of Marking.CSV", "jo.csv"]
)
def test_two_markers_copies_are_merged(graded, name):
    blank = graded.rows("marking.csv")
    graded.save(marked(blank, "007", mark="1", comment="Why?"))
    graded.grade()
    graded.save(marked(blank, "zoë", mark="2"), name)
    graded.grade()
    assert marks(graded) == ["1", "2"]
    assert graded.line("007")["comment"] == "Why?"

    graded.mark("zoë", mark="3")
    graded.grade()
    assert "Edited" not in graded.grade()
    assert marks(graded) == ["1", "3"]


def test_markers_who_disagree_leave_the_answer_waiting_with_both_marks(graded):
    blank = graded.rows("marking.csv")
    graded.save(marked(blank, "007", mark="1", comment="Thin."), "marking-al.csv")
    graded.save(marked(blank, "007", mark="3", comment="Good."), "marking-jo.csv")
    assert "1 in marking-al.csv, 3 in marking-jo.csv" in graded.grade()
    assert graded.row("007")["status"] == "disputed; to mark"
    assert graded.line("007")["comment"] == "Thin.\nGood."
    assert "Thin." not in graded.feedback("007")
    graded.mark("007", mark="1", comment="Thin.")
    graded.grade()
    assert (graded.row("007")["why-square"], graded.row("007")["status"]) == ("1", "ok")


def test_an_old_copy_does_not_bring_back_a_mark_that_was_changed(graded):
    old = marked(graded.rows("marking.csv"), "007", mark="1")
    graded.save(old)
    graded.grade()
    graded.mark("007", mark="2")
    graded.grade()
    graded.save(marked(old, "zoë", mark="3"))
    assert "row 2: its mark has been changed since" in graded.grade()
    assert marks(graded) == ["2", "3"]


def test_a_table_from_another_results_folder_erases_nothing(graded):
    graded.mark("007", mark="1")
    graded.grade()
    graded.grade("--out", graded.folder / "trial")
    graded.grade("--out", graded.folder / "trial")
    shutil.copy(graded.folder / "trial" / "marking.csv", graded.results)
    graded.grade()
    assert marks(graded) == ["1", ""]


def test_an_old_copy_of_the_grades_changes_no_late_students_marks(graded):
    roster = graded.roster("student id\n007\nzoë\nlate\n")
    graded.grade(*roster)
    old = graded.rows()
    graded.hand_in("late")
    graded.grade(*roster)
    old[1]["gradient"] = "1"
    graded.save(old, "grades.csv")
    before = graded.snapshot(graded.results)
    assert graded.grade(*roster, fails=True).endswith("grades.csv.\n  zoë,gradient,1\n")
    assert graded.snapshot(graded.results) == before

    graded.mark("zoë", "gradient", mark="1")
    graded.grade(*roster)
    assert marks(graded, "gradient") == ["2", "1", "2"]


@pytest.mark.parametrize(
    ("name", "cells", "said"),
    [
        ("grades.csv", {"total": "6"}, "007's total of '6' was not taken"),
        ("grades.csv", {"status": "excused"}, "007's status of 'excused' was not taken"),
        ("grades.csv", {"Penalty": "1"}, "the column 'penalty' was not taken"),
        ("grades.csv", {"student": "Mean"}, "row 2 is no student's"),
        ("marking.csv", {"max": "2"}, "the rest of row 2"),
        ("marking.csv", {"note": "2"}, "the rest of row 2"),
        ("marking.csv", {"Second mark": "2"}, "the column 'secondmark' was not taken"),
    ],
)
def test_an_edit_that_is_not_taken_is_said(graded, name, cells, said):
    before, (first, *rest) = graded.rows(), graded.rows(name)
    graded.save([first | cells, *rest], name)
    assert said in graded.grade()
    assert graded.rows() == before


def test_a_copy_that_cannot_be_read_is_not_passed_over(graded):
    (graded.results / "notes.csv").write_text("to do\nsleep\n", "utf-8")
    assert "notes.csv is no copy of marking.csv" in graded.grade()
    (graded.results / "marking.ods").write_bytes(b"PK\x03\x04")
    assert "marking.ods" in graded.grade(fails=True)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"mark": "4"}, "from 0 to 3, not '4'"),
        ({"mark": "good"}, "row 2"),
        ({"mark": "nan"}, "not 'nan'"),
        ({"mark": "1", "student": "008"}, "not one of the students"),
        ({"mark": "1", "exercise": "why"}, "no exercise 'why'"),
    ],
)
def test_a_doubtful_mark_is_refused_and_nothing_changes(graded, cells, cause):
    first, *rest = graded.rows("marking.csv")
    graded.save([first | cells, *rest])
    before = graded.snapshot(graded.results)
    assert cause in graded.grade(fails=True)
    assert graded.snapshot(graded.results) == before


def test_ids_that_a_spreadsheet_has_spoilt_are_known_by_their_files(graded):
    graded.hand_in("7")
    graded.hand_in("123456789012")
    graded.grade()
    rows = graded.rows("marking.csv")
    rows = marked(marked(rows, "7", mark="3"), "007", student="7", mark="1")
    graded.save(marked(rows, "123456789012", student="1.23457E+11", mark="2"))
    graded.grade()
    assert marks(graded) == ["1", "2", "3", ""]


def test_a_mark_for_an_earlier_answer_waits_and_is_not_shown_as_final(graded):
    old = graded.rows("marking.csv")
    graded.hand_in("007", graded.work("007").answer("why-square", "A better answer."))
    graded.grade()
    graded.save(marked(old, "007", mark="1", comment="Thin."))
    graded.grade()
    assert graded.row("007")["status"] == "answer changed; to mark"
    assert "has changed since it was marked. It is waiting" in graded.feedback("007")
    assert "Thin." not in graded.feedback("007")
    assert "was given 1. The comment on the earlier answer was: Thin." in graded.line("007")["note"]
    graded.mark("007", mark="1")
    graded.grade()
    assert (graded.row("007")["why-square"], graded.row("007")["status"]) == ("1", "ok")


def test_marks_follow_a_student_through_a_roster_and_a_new_name(graded):
    old = graded.rows("marking.csv")
    graded.mark("007", mark="1")
    (graded.inbox / "007.ipynb").rename(graded.inbox / "008.ipynb")
    graded.hand_in("zoë")
    roster = graded.roster("student id,login\n007,\n008,\n123,zoë\n")
    graded.grade(*roster)
    graded.save(marked(old, "zoë", mark="3"))
    graded.grade(*roster)
    assert marks(graded) == ["0", "1", "3"]


def test_a_groups_mark_goes_to_its_members_once_they_are_known(new_class):
    room = new_class()
    room.hand_in("Team Red_53_assignsubmission_file/hw1", room.work("1"))
    room.grade()
    room.mark("Team Red_53", mark="2")
    room.grade(*room.roster("id,name,group\n1,Al Ek,Team Red\n2,Bo Li,Team Red\n3,Cy Fox,Blue\n"))
    assert marks(room) == ["2", "2", "0"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_tables_go_through_libreoffice_unchanged(graded):
    def convert(target, *arguments):
        profile = f"-env:UserInstallation={(graded.folder / 'profile').as_uri()}"
        options = ["--headless", "--convert-to", target, "--outdir", graded.folder]
        subprocess.run(["soffice", profile, *options, *arguments], check=True, capture_output=True)

    graded.hand_in("zoë", graded.work("zoë").answer("why-square", '=1+1\n- "θ"; 2,5\n- b'))
    graded.grade()
    graded.mark("007", mark="2.5", comment="=Très\n- bien")
    graded.grade()
    graded.mark("zoë", mark="1")
    convert(
        "xlsx",
        "--infilter=CSV:44,34,76",
        graded.results / "marking.csv",
        graded.results / "grades.csv",
    )
    convert("csv:Text - txt - csv (StarCalc):59,34,76", *graded.folder.glob("*.xlsx"))
    for name in ("marking.xlsx", "marking.csv", "grades.csv"):
        shutil.copy(graded.folder / name, graded.results)
    assert (
        graded.grade().count("\n  ") == 2
    )  # the one mark that was taken, and where the copies are
    assert marks(graded) == ["2.5", "1"]
    assert "=Très\n- bien" in graded.page("feedback/007.html")


@pytest.mark.parametrize(
    ("name", "kept", "said"),
    [
        ("marking-ana.csv", "2", "replaces the 1 that this copy gave"),
        ("marking.csv", "", "Disputed"),
        ("marking (1).csv", "", "Disputed"),
        ("marking - Copy.csv", "", "Disputed"),
    ],
)
def test_a_marker_corrects_a_mark_only_in_a_copy_that_is_surely_theirs(graded, name, kept, said):
    blank = graded.rows("marking.csv")
    for mark in "12":
        graded.save(marked(blank, "007", mark=mark), name)
        graded.grade()
    assert said in graded.output
    assert marks(graded) == [kept, ""]


@pytest.mark.parametrize(("back", "said"), [("1", "changed since"), ("", "are kept, in row 2")])
def test_a_mark_that_is_put_back_is_not_passed_over_in_silence(graded, back, said):
    blank = graded.rows("marking.csv")
    for mark in ("1", "2", back):
        graded.save(marked(blank, "007", mark=mark), "marking-ana.csv")
        graded.grade()
    assert said in graded.output
    assert marks(graded) == ["2", ""]


def test_a_copy_that_comes_back_in_its_own_folder_is_taken(graded):
    (graded.results / "from Ana").mkdir()
    graded.save(marked(graded.rows("marking.csv"), "007", mark="1"), "from Ana/marking.csv")
    graded.grade()
    assert marks(graded) == ["1", ""]


def test_a_growing_list_of_marks_gives_no_old_mark_to_a_new_answer(graded):
    graded.save(rows := marked([], "007", mark="1"), "ana.csv")
    graded.grade()
    graded.hand_in("007", graded.work("007").answer("why-square", "A better answer."))
    graded.grade()
    graded.save(marked(rows, "zoë", mark="2"), "ana.csv")
    graded.grade()
    assert marks(graded) == ["", "2"]


def test_a_mark_withdrawn_in_a_page_that_stayed_open_is_said(graded):
    row = {key: graded.line("007")[key] for key in ("student", "exercise", "version")}
    graded.save([row | {"marker": "Ana", "mark": "2", "mark time": "1"}], "marking-ana.csv")
    graded.grade()
    graded.save([row | {"marker": "Ana", "mark": "", "mark time": "2"}], "marking-ana.csv")
    assert "the mark of 2 was emptied" in graded.grade()
    assert graded.row("007")["why-square"] == ""
