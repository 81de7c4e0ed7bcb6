"""Rosters, duplicates and borrowed ids, from the files to the grades."""

import html
import re
import shutil

import pytest

NUMBERS = {"own-mean", "own-largest"}
ROSTER = "Student ID;Name\n007;José Núñez\n008;Bo Li\n009;Cy Fox\n010;Di Ray\n011;Ed Orr\n"


@pytest.fixture(scope="module")
def room(new_class):
    room = new_class()
    (room.folder / "roster.csv").write_bytes(ROSTER.encode("cp1252"))
    room.hand_in("núñezjosé_LATE_501_1_hw1", room.work("007").numbers_of("007"))
    room.hand_in("libo_502_2_hw1", room.work("007").numbers_of("007"))
    room.hand_in("foxcy_503_3_hw1", room.work("009").answer("gradient"))
    room.hand_in("foxcy_503_4_hw1-1", room.work("9"))
    (room.inbox / "foxcy_503_5_hw1-2.ipynb").write_text("{", "utf-8")
    (room.inbox / "orred_505_6_hw1.pdf").write_text("%PDF", "utf-8")
    room.hand_in("Stranger Sam_77_assignsubmission_file/hw1", room.work("555"))
    (room.inbox / "notes.txt").write_text("", "utf-8")
    room.grade("--roster", room.folder / "roster.csv")
    return room


def test_everyone_is_accounted_for(room):
    assert {row["student"]: row["status"] for row in room.rows()} == {
        "007": "late; to mark",
        "008": "wrong id; to mark",
        "009": "duplicate; to mark",
        "010": "missing",
        "011": "unreadable; to mark",
        "Stranger Sam_77": "unmatched; to mark",
    }
    report = (room.results / "report.html").read_text("utf-8")
    for words in ("Di Ray", "foxcy_503_3_hw1.ipynb", "Stranger Sam_77", "notes.txt"):
        assert words in room.output
        assert words in report


def test_a_borrowed_id_earns_nothing_and_costs_its_owner_nothing(room):
    assert room.lost("008") == NUMBERS
    assert "run with the data of 008" in room.feedback("008")
    assert room.lost("007") == set()


def test_the_newest_readable_file_is_graded(room):
    assert room.lost("009") == set()


@pytest.fixture(scope="module")
def unlisted(new_class):
    room = new_class()
    for name, typed, numbers in [
        ("hw1", "00123", "00123"),
        ("hw1 (1)", "00456", "00456"),
        ("001", "", None),
        ("002", "003", "003"),
        ("004", "003", None),
        ("di", "", "di"),
        ("cy", "cy", "ann"),
        ("ed", " ED ", "ed"),
        ("annlee", "00789", "00789"),
        ("leeflo_1_1_hw1", "s1", "s1"),
        ("raygus_2_2_hw1", "s1", None),
        ("anon_aB3xZ_5001_hw1", "s2", "s2"),
        ("anon_cD4yW_5002_hw1", "", "s3"),
        ("hw1-octocat/hw1", "s4", "s4"),
    ]:
        room.hand_in(name, room.work(typed).numbers_of(numbers) if numbers else room.work(typed))
    work = room.work("").numbers_of("00321")
    work.cells[work.find("", "id")].source = "student = 00321"  # which is not valid Python
    room.hand_in("Untitled", work)
    room.grade()
    return room


@pytest.mark.parametrize(
    ("student", "status"),
    [
        ("00123", "unconfirmed"),
        ("00456", "unconfirmed"),
        ("00321", "unconfirmed"),
        ("annlee", "unconfirmed"),
        ("001", "no id"),
        ("di", "no id"),
        ("004", "wrong id"),
        ("ed", ""),
        ("leeflo_1", "shared id"),
        ("raygus_2", "shared id"),
        ("anon_aB3xZ", ""),
        ("octocat", ""),
    ],
)
def test_right_work_gets_its_marks_under_any_name(unlisted, student, status):
    assert unlisted.row(student)["total"] == "7.5"
    assert unlisted.row(student)["status"].removesuffix("to mark").strip("; ") == status


def test_numbers_from_other_data_earn_nothing_by_themselves(unlisted):
    assert unlisted.lost("cy") == NUMBERS
    for student in ("002", "anon_cD4yW"):
        assert unlisted.waiting(student) == {*NUMBERS, "why-square"}
    assert "right for the data of `003`" in unlisted.line("002", "own-mean")["note"]


def test_partners_get_the_marks_for_their_groups_numbers(new_class):
    room = new_class()
    for member in ("Bo Li_52", "Cy Fox_53"):
        name = f"Team Red-{member}_assignsubmission_file_/hw1"
        room.hand_in(name, room.work("008").numbers_of("008"))
    room.grade(*room.roster(ROSTER))
    assert [room.row(student)["total"] for student in ("008", "009")] == ["7.5", "7.5"]


def test_a_solution_that_fails_on_one_students_data_leaves_the_mark_to_a_person(new_class):
    room = new_class()
    room.hand_in("ann")
    room.hand_in("bob")
    room.homework = shutil.copytree(room.homework, room.folder / "hw1")
    path = room.homework / "exercises" / "own-largest.md"
    path.write_text(
        path.read_text("utf-8").replace("max()", "max() * {'ann': 1}[student]"), "utf-8"
    )
    room.grade()
    assert [row["own-largest"] for row in room.rows()] == ["1", ""]
    assert room.row("bob")["status"] == "unjudged; to mark"


def test_what_students_write_stays_text(new_class):
    room = new_class()
    markup = "<script>alert(1)</script>"
    (room.folder / "roster.csv").write_text(
        f"id,name\n=1+1,{markup}\n../up,B\n.._up,C\nnul,D\n", "utf-8"
    )
    work = room.work(f"\\x1b[2J{markup}").answer("why-square", f"=cmd|{markup}")
    work.answer("gradient", f"def gradient(*a):\n    raise ValueError('`{markup}`\\ud800')")
    room.hand_in("=1+1", work)
    assert "\x1b" not in room.grade("--roster", room.folder / "roster.csv")

    pages = list(room.results.rglob("*.html"))
    pages.remove(room.results / "marking.html")  # which has a script of its own
    assert markup not in room.page("marking.html")
    assert len(pages) == 5
    assert not any("<script" in page.read_text("utf-8") for page in pages)
    assert markup in html.unescape((room.results / "report.html").read_text("utf-8"))
    assert room.rows()[0]["student"] == "'=1+1"
    for name in ("grades.csv", "marking.csv"):
        assert not any(re.match(r"[=+@-]", c) for row in room.rows(name) for c in row.values())
