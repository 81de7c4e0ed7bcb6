"""The files that go back to Canvas and Moodle, uploaded to a restatement of each importer."""

import io
import random
import shutil
import zipfile
from datetime import datetime

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image

from linreg_course.classroom import grading
from linreg_course.classroom.execute.verdicts import Execution, Verdict
from tests.classroom.conftest import words_of
from tests.classroom.importers import Moodle, canvas_import, canvas_reupload, moodle_unzip

GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 10 (70),Homework 1: Cost (71),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,100.00,(read only)
"Lee, Ann",1001,001,al,A,4.00,,80
"=1+1, Points Possible",1002,002,bl,A,3.00,,60
"Fox, Cy",1003,003,cf,A,,,0
"Ray, Di",1004,004,dr,A,,55.00,0
"Orr, Ed",1005,005,eo,A,,EX,0
"""
ASSIGNMENTS = {"70": "Homework 10", "71": "Homework 1: Cost"}
UPLOADS = {"11": ("1001", "hw1.ipynb"), "12": ("1002", "link_2_3.ipynb")}
GROUPS = "canvas_user_id,user_id,name,group_name\n1001,001,Ann Lee,team_1\n1002,002,Bo Li,team_1\n"
LATE = "deadline = 2026-10-01\ntime zone = UTC\nlate penalty = 10%\n"

GERMAN = {
    "id": "ID",
    "participant": "Teilnehmer/in",
    "grade": "Bewertung",
    "graded": "Zuletzt geändert (Bewertung)",
    "comments": "Feedback als Kommentar",
}
ENGLISH = {
    "id": "Identifier",
    "participant": "Participant ",
    "grade": "Grade",
    "graded": "Last modified (grade)",
    "comments": "Feedback comments",
}


def worksheet(words, ann=("", "-"), names=("Ann Lee", "~Bo_Li", "Cy Fox")):
    most, sent = ("Maximum Grade", "Last modified (submission)")
    if words is GERMAN:
        most, sent = "Bestwertung", "Zuletzt geändert (Abgabe)"
    header = [words["id"], "Name", "ID number", "Status", "Group", words["grade"], most, "Open"]
    rows = [[*header, sent, "Online text", words["graded"], words["comments"]]]
    for place, name in enumerate(names):
        grade, graded = ann if place == 0 else ("", "-")
        time, team = ("1 October 2026, 9:00", "Team Red") if place < 2 else ("-", "Team Blue")
        who = [f"{words['participant']}{51 + place}", name, f"00{place + 1}"]
        rows.append([*who, "Abgegeben", team, grade, "20,00", "Ja", time, "", graded, "Well done"])
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


@pytest.fixture
def room(new_class, tmp_path, monkeypatch):
    """An empty class in which all code passes unrun. The written answer, 3 of 12, still waits."""

    def all_right(assignment, jobs, *_):
        verdicts = {exercise.id: Verdict("passed") for exercise in assignment.exercises}
        return dict.fromkeys(jobs, Execution(verdicts))

    monkeypatch.setattr(grading, "execute_all", all_right)
    room = new_class()
    room.homework = shutil.copytree(room.homework, tmp_path / "hw1")
    room.rules = lambda text: (room.homework / "rules.txt").write_text(text, "utf-8")
    room.outbox = room.results / "to-upload"
    return room


def finish(room, *options, marks=None):
    """Grade, mark the written answers, and grade again."""
    room.grade(*options)
    for row in room.rows("marking.csv"):
        if mark := (marks or {}).get(row["student"], "3"):
            room.mark(row["student"], mark=mark, comment=f"Worth {mark}.")
    return room.grade(*options)


def share(room, student, most):
    row = room.row(student)
    return round(float(row["total"]) / float(row["max"]) * most, 2)


def page_of(content):
    notebook = nbformat.reads(content.decode(), 4)
    nbformat.validate(notebook)
    [cell] = notebook.cells
    return MarkdownIt().render(cell.source)


@pytest.fixture
def canvas(room):
    room.hand_in("leeann_1001_11_hw1", room.work("001"))
    room.hand_in("11pointspossible_LATE_1002_12_link_2_3", room.work("002"))
    room.sent = lambda: canvas_import(room.outbox / "canvas-grades.csv", ASSIGNMENTS)
    room.shown = lambda *more: canvas_reupload(room.outbox / "canvas-feedback.zip", *more)
    return room


def test_canvas_gets_final_marks_and_nothing_else(canvas):
    roster = canvas.roster(GRADEBOOK)
    assert "still waits (2): 001, 002" in canvas.grade(*roster)
    assert not canvas.outbox.exists()
    assert [row["student"] for row in canvas.rows() if "excused" in row["status"]] == ["005"]

    output = finish(canvas, *roster, marks={"001": "1.5", "002": ""})
    assert canvas.sent() == {("1001", "71"): share(canvas, "001", 100)}
    assert list(canvas.shown(UPLOADS)) == ["1001"]
    assert '"Import"' in output and "Re-Upload Submissions" in output and "out of 100" in output

    output = finish(canvas, *roster, marks={"001": ""})
    assert canvas.sent() == {("1001", "71"): share(canvas, "001", 100), ("1002", "71"): 100}
    pages = {user: words_of(page_of(file)) for user, (_, file) in canvas.shown(UPLOADS).items()}
    assert "Worth 1.5." in pages["1001"] and "Worth 3." in pages["1002"]
    assert "'=1+1" in canvas.page("to-upload/canvas-grades.csv")
    assert "canvas-grades.csv is no copy" not in output


def test_a_zero_is_sent_only_when_asked_for_and_sure(canvas):
    canvas.rules("missing work = 0")
    finish(canvas, *(roster := canvas.roster(GRADEBOOK)))
    assert canvas.sent() == {("1001", "71"): 100, ("1002", "71"): 100, ("1003", "71"): 0}
    canvas.hand_in("mine", canvas.work("nobody"))
    finish(canvas, *roster)
    assert {user for user, _ in canvas.sent()} == {"1001", "1002"}


def test_work_that_only_a_typed_id_claims_stays_here(canvas):
    canvas.hand_in("hw1", canvas.work("003"))
    assert "not sure whose work it is (1): 003" in finish(canvas, *canvas.roster(GRADEBOOK))
    assert ("1003", "71") not in canvas.sent()


def test_files_that_no_longer_hold_are_put_away(canvas):
    finish(canvas, *(roster := canvas.roster(GRADEBOOK)))
    canvas.rules(LATE)
    assert "it will deduct again" in canvas.grade(*roster)
    assert canvas.sent()["1002", "71"] == 90
    canvas.rules(LATE.replace("%", "% a day"))
    canvas.mark("001", mark="")
    canvas.grade(*roster)
    assert not canvas.outbox.exists()


def test_a_gradebook_with_split_names_and_decimal_commas(canvas):
    gradebook = (
        "LastName;FirstName;ID;SIS Login ID;Section;HW01 (71)\n"
        "    Points Possible;;;;;7,50\nLee;Ann;1001,0;001;A;2,25\n"
    )
    assert "replaces another grade on the platform for 001" in finish(
        canvas, *canvas.roster(gradebook)
    )
    assert canvas.sent() == {("1001", "71"): 7.5}


def test_the_column_is_never_guessed(canvas):
    roster = canvas.roster(GRADEBOOK.replace("Homework 1: Cost", "Problem set"))
    assert "canvas column = TITLE" in finish(canvas, *roster)
    assert [path.name for path in canvas.outbox.iterdir()] == ["canvas-feedback.zip"]
    canvas.rules("canvas column = Problem sit")
    assert "Did you mean `Problem set (71)`" in canvas.grade(*roster, fails=True)
    for name in ("Problem set (71)", "problem set"):
        canvas.rules(f"canvas column = {name}")
        canvas.grade(*roster)
        assert {key for _, key in canvas.sent()} == {"71"}


def test_a_canvas_download_with_no_roster(canvas):
    assert "Canvas will ask which assignment" in finish(canvas)
    most = float(canvas.rows()[0]["max"])
    assert canvas.sent() == {("1001", "new"): most, ("1002", "new"): most}
    assert set(canvas.shown(UPLOADS)) == {"1001", "1002"}


@pytest.mark.parametrize("roster", [GROUPS, GROUPS.replace("canvas_user_id", "seat")])
def test_a_group_is_shown_nothing_that_is_one_members(room, roster):
    room.hand_in("team_1_1001_11_hw1", room.work("001"))
    finish(room, *room.roster(roster))
    groups = {"team_1": ["1001", "1002"]}
    shown = canvas_reupload(room.outbox / "canvas-feedback.zip", UPLOADS, groups)
    assert set(shown) == {"1001", "1002"} and b"Ann" not in shown["1002"][1]
    table = (room.outbox / "canvas-grades.csv").read_text("utf-8")
    assert ("team_1,1001," in table) == (roster != GROUPS)

    assert "members' results differ" in finish(room, *room.roster(roster), marks={"002": "1"})
    assert not (room.outbox / "canvas-feedback.zip").exists()
    assert (room.outbox / "canvas-grades.csv").exists() == (roster == GROUPS)


@pytest.mark.parametrize("has_roster", [False, True])
def test_anonymous_work_gets_its_feedback_and_no_name(room, has_roster):
    room.hand_in("LATE_anon_aB3xZ_11_hw1", room.work("001"))
    assert "no grade for anonymous work" in finish(room, *room.roster(GRADEBOOK) * has_roster)
    assert [path.name for path in room.outbox.iterdir()] == ["canvas-feedback.zip"]
    shown = canvas_reupload(room.outbox / "canvas-feedback.zip", {"11": ("aB3xZ", "hw1.ipynb")})
    assert "Lee" not in page_of(shown["aB3xZ"][1])


def test_a_deadline_that_canvas_may_not_have_is_pointed_out(room):
    room.hand_in("leeann_1001_11_hw1", room.work("001"))
    room.rules(LATE)
    assert "Canvas calls no file late" in room.grade()


def test_a_student_who_sent_a_zip_gets_a_zip(room):
    notebook = room.hand_in("hw1", room.work("001"))
    with zipfile.ZipFile(room.inbox / "leeann_1001_11_work.zip", "w") as archive:
        archive.write(notebook, notebook.name)
    notebook.unlink()
    finish(room)
    shown = canvas_reupload(room.outbox / "canvas-feedback.zip", {"11": ("1001", "work.zip")})
    with zipfile.ZipFile(io.BytesIO(shown["1001"][1])) as archive:
        assert "Worth 3." in page_of(archive.read("feedback.ipynb"))


def test_a_large_photograph_goes_back_small(canvas):
    path = canvas.inbox / "leeann_1001_13_work.jpg"
    noise = Image.frombytes("RGB", (150, 100), random.Random(0).randbytes(45_000))
    noise.resize((3000, 2000)).save(path, quality=98)
    finish(canvas)
    page = canvas.shown(UPLOADS)["1001"][1]
    assert b"data:image/webp" in page and len(page) < path.stat().st_size / 2


def test_text_in_the_feedback_notebook_stays_text(canvas):
    comment = "Look:\n\n# [here](https://example.org)\r\r<img src=x> costs $5 or $6"
    canvas.grade()
    canvas.mark("leeann_1001", mark="1", comment=comment)
    canvas.grade()
    page = BeautifulSoup(page_of(canvas.shown(UPLOADS)["1001"][1]), "html.parser")
    assert not page.find_all(["a", "img", "script"])
    assert page.select_one(".comment").text.split() == ["Comment:", *comment.split()]


@pytest.mark.parametrize("words", [ENGLISH, GERMAN])
def test_moodle_over_three_uploads(room, words):
    room.hand_in("Ann Lee_51_assignsubmission_file/hw1", room.work("001"))
    room.hand_in("~Bo Li_52_assignsubmission_file/hw1", room.work("002"))
    site = Moodle(words, 20, comments={"51": "Well done"})
    grades, now = room.outbox / "moodle-grades.csv", datetime(2026, 10, 5, 14, 30, 40)
    roster = room.roster(worksheet(words))

    output = finish(room, *roster, marks={"001": "0.5", "002": ""})
    assert "Upload grading worksheet" in output and "multiple feedback files in a zip" in output
    site.upload_worksheet(grades, now)
    first = share(room, "001", 20)
    assert site.grades == {"51": first}
    assert list(moodle_unzip(room.outbox / "moodle-feedback.zip")) == ["51"]

    # With the old worksheet, a new grade goes in, and Moodle's guard keeps the one that it has.
    finish(room, *roster, marks={"002": "2"})
    site.upload_worksheet(grades, now)
    assert site.grades == {"51": first, "52": share(room, "002", 20)}

    when = (
        "Montag, 5. Oktober 2026, 14:30" if words is GERMAN else "Monday, 5 October 2026, 2:30 PM"
    )
    room.grade(*room.roster(worksheet(words, (f"{first}".replace(".", ","), when))))
    site.upload_worksheet(grades, now)
    assert (site.grades["51"], site.comments) == (20, {"51": "Well done"})
    given = moodle_unzip(room.outbox / "moodle-feedback.zip")
    assert given["52"] == ("feedback.html", room.page("feedback/002.html"))


def test_a_moodle_groups_number_is_never_taken_for_a_participants(room):
    room.hand_in("Team Red_53_assignsubmission_file/hw1", room.work("001"))
    assert "without its worksheet" in finish(room)
    assert not room.outbox.exists()
    finish(room, *room.roster(worksheet(GERMAN)))
    given = moodle_unzip(room.outbox / "moodle-feedback.zip")
    assert set(given) == {"51", "52"} and "Ann Lee" not in given["52"][1]


def test_moodles_blind_marking(room):
    room.hand_in("Participant_51_assignsubmission_file/hw1", room.work("001"))
    header = "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\n"
    finish(room, *room.roster(f"{header}Participant 51,Submitted,,100.00,-\n"))
    site = Moodle(ENGLISH, 100)
    site.upload_worksheet(room.outbox / "moodle-grades.csv", datetime(2026, 10, 5))
    assert site.grades == {"51": 100}


def test_moodle_with_a_scale_gets_only_feedback(room):
    room.hand_in("Ann Lee_51_assignsubmission_file/hw1", room.work("001"))
    roster = room.roster(worksheet(GERMAN).replace("20,00", "Schlecht\nGut"))
    assert "a grade in points" in finish(room, *roster)
    assert [path.name for path in room.outbox.iterdir()] == ["moodle-feedback.zip"]


def test_no_zero_for_work_that_moodle_has_and_the_download_lacks(room):
    room.hand_in("Ann Lee_51_assignsubmission_file/hw1", room.work("001"))
    room.rules("missing work = 0")
    finish(room, *room.roster(worksheet(ENGLISH)), marks={"002": ""})
    assert (room.row("002")["status"], room.lost("002")) == ("not found; to mark", set())
    site = Moodle(ENGLISH, 20)
    site.upload_worksheet(room.outbox / "moodle-grades.csv", datetime(2026, 10, 5))
    assert site.grades == {"51": 20, "53": 0}
