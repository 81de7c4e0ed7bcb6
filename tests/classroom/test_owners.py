"""Whose work a file is, under each platform's names. No notebook is run."""

import io
import json
import zipfile

import pytest

from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.intake.roster import read_roster
from linreg_course.classroom.intake.submissions import gather
from linreg_course.classroom.intake.uploads import open_uploads

PLAIN = "id,name,email\n00123,José Núñez,jn@example.org\n456,Ann Lee,al@example.org\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Group\n"
    '"Núñez, José",1001,00123,jn,team_1\n"Lee, Ann",1002,456,al,team_1\n"Fox, Cy",1,789,cf,b\n'
)
WORKSHEET = (
    'ID,"Vollständiger Name",E-Mail-Adresse,Status,Gruppe,Bewertung\n'
    "Teilnehmer/in51,José Núñez,jn@example.org,Abgegeben,Team Red,\n"
    "Teilnehmer/in52,Ann Lee,al@example.org,Abgegeben,Team Red,\n"
    "Teilnehmer/in53,Ed Fox,ef@example.org,Keine Abgabe,Default group,\n"
)


@pytest.fixture
def sort(tmp_path, homework):
    """Takes {a file's name: the id typed in it, or its bytes}, and gives each row that has work."""

    def sort(files, roster=""):
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            for name, typed in files.items():
                sources = [f"student = {typed!r}", f"def cost(): return {name!r}"]
                cells = [{"cell_type": "code", "source": source} for source in sources]
                content = typed if isinstance(typed, bytes) else json.dumps({"cells": cells})
                archive.writestr(zipfile.ZipInfo(name), content)
        (tmp_path / "roster.csv").write_text(roster, "utf-8")
        students = read_roster(tmp_path / "roster.csv") if roster else []
        with open_uploads([tmp_path / "all.zip"]) as uploads:
            submissions, sort.strays = gather(uploads, load_assignment(homework), students)
        sort.flags = {s.student.id: [flag.status for flag in s.flags] for s in submissions}
        return {s.student.id: (s.file, s.data.id) for s in submissions if s.notebook}

    return sort


@pytest.mark.parametrize(
    "name",
    [
        "00123.ipynb",
        "123.IPYNB",
        "00123 (2).ipynb",
        "00123-Copy1.ipynb",
        "00123.ipynb.json",
        "hw1_00123.ipynb",
        "hw1_00123_2_final.ipynb",
        "homework 1 00123 final.ipynb",
        "download/00123/hw1.ipynb",
        "00123\\answers.ipynb",
        "hw1-00123/hw1.ipynb",
        "jn.ipynb",
        "José Núñez - hw1.ipynb",
        "Jose\u0301 Nu\u0301n\u0303ez.ipynb",
        "núñezjosé_1001_77_hw1.ipynb",
        "nunezjose_LATE_1001_77_my_2_3_answers-1.ipynb",
        "nunezjose_7_77_2_answers.ipynb",
        "nunezjose_456_77_hw1.ipynb",  # the account's number happens to be Ann's student number
        "nunezjose_1001_77_Ann Lee_9_assignsubmission_file_hw1.ipynb",
        "José Núñez_52_assignsubmission_file/456.ipynb",
        "José Núñez_52_assignsubmission_file_/hw1.ipynb",
        "José Núñez_52_assignsubmission_file_hw1.ipynb",
        "Team Red-José Núñez_52_assignsubmission_file_/hw1.ipynb",
        "HW_1_jn_attempt_2026-10-01-09-00-00_hw1.ipynb",
        "HW_1_00123_poging_2026-10-01-09-00-00_hw1.ipynb",
        "41001-7788 - José Núñez - Oct 1, 2026 900 AM - hw1.ipynb",
        "41001-7788 - Núñez, José - 1 Okt. 2026 0900/hw1.ipynb",
    ],
)
def test_a_files_name_finds_its_student(sort, name):
    assert list(sort({name: ""}, PLAIN)) == ["00123"]


@pytest.mark.parametrize(
    "name",
    [
        "hw1.ipynb",
        "Copy of hw1 final (2).ipynb",
        "Hausaufgabe.ipynb",
        "anon_aB3xZ_5001_hw1.ipynb",
        "LATE_anon_aB3xZ_5001_hw1.ipynb",
        "Participant_52_assignsubmission_file/hw1.ipynb",
        "nunezpepe_1001_77_hw1.ipynb",
        "hw1-octocat/hw1.ipynb",
    ],
)
def test_the_typed_id_finds_a_student_who_has_no_other_work_and_is_listed(sort, name):
    assert sort({name: "00123"}, PLAIN) == {"00123": (name, "00123")}
    assert "unconfirmed" in sort.flags["00123"]
    found = sort({name: "00123", "00123.ipynb": "00123"}, PLAIN)
    assert found.pop("00123") == ("00123.ipynb", "00123")
    assert list(found.values()) == [(name, "00123")]


def test_a_typed_id_is_not_enough_against_a_strangers_name_or_a_second_claim(sort):
    assert list(sort({"foxcy_456_1_a.ipynb": "456"}, PLAIN)) == ["foxcy_456"]
    assert sort.flags["456"] == ["unconfirmed"]
    found = sort({"anon_a_1_a.ipynb": "456", "anon_b_2_a.ipynb": "456"}, PLAIN)
    assert list(found) == ["anon_a", "anon_b"]


@pytest.mark.parametrize("name", ["hw1", "Untitled", "stat101", "Hausaufgabe", "00123"])
def test_two_students_files_of_one_name_are_never_merged(sort, name):
    found = sort({f"{name}.ipynb": "00123", f"{name} (1).ipynb": "00456"})
    assert {file for file, _ in found.values()} == {f"{name}.ipynb", f"{name} (1).ipynb"}


def test_without_a_roster_the_name_gives_the_student(sort):
    names = ["007.ipynb", "7.ipynb", "leeann_LATE_9_1_a.ipynb", "anon_x7Qz_12_a.ipynb"]
    names += ["008/answers.ipynb", "009/answers.ipynb", "team_1_1001_5001_hw1.ipynb"]
    expected = {"007", "7", "leeann_9", "anon_x7Qz", "008", "009", "team_1_1001"}
    assert set(sort(dict.fromkeys(names, ""))) == expected


def test_ids_that_differ_only_in_zeros_stay_apart(sort):
    found = sort(dict.fromkeys(["007.ipynb", "7.ipynb", "07.ipynb"], ""), "id\n7\n007\n")
    assert {row: file for row, (file, _) in found.items()} == {
        n: f"{n}.ipynb" for n in ("7", "007", "07")
    }


def test_namesakes_are_never_guessed(sort):
    first, second = "leeann_1_10_a.ipynb", "leeann_2_11_a.ipynb"
    assert set(sort({first: "", second: ""}, PLAIN)) == {"leeann_1", "leeann_2"}
    assert set(sort({first: "456", second: "9"}, PLAIN)) == {"456", "leeann_2"}
    twins = "id,name\na,Ann Lee\nb,Ann Lee\n"
    assert sort({first: "b", second: "a"}, twins) == {"a": (second, "a"), "b": (first, "b")}


def test_an_account_number_counts_only_if_the_name_could_fit(sort):
    assert list(sort({"leeannie_456_1_a.ipynb": ""}, PLAIN)) == ["456"]
    assert list(sort({"foxcy_456_1_a.ipynb": ""}, PLAIN)) == ["foxcy_456"]


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("leeann_1_10_hw1-1.ipynb", "leeann_1_9_hw1.ipynb"),
        ("bob (1).ipynb", "bob.ipynb"),
        ("00123/v10.ipynb", "00123/v9.ipynb"),
        ("H_al_attempt_2026-10-02-08-00-00_a.ipynb", "H_al_attempt_2026-10-01-09-00-00_b.ipynb"),
        ("4-7 - Al - Oct 1, 2026 100 PM - a.ipynb", "4-7 - Al - Oct 1, 2026 900 AM - b.ipynb"),
        ("4-7 - Al - Oct 1, 2026 1205 AM/a.ipynb", "4-7 - Al - Sep 30, 2026 1159 PM/b.ipynb"),
    ],
)
def test_the_newest_upload_is_graded(sort, newer, older):
    for names in ([newer, older], [older, newer]):
        assert [file for file, _ in sort(dict.fromkeys(names, "")).values()] == [newer]


def test_clutter_is_ignored_and_strays_are_reported(sort):
    names = ["a.ipynb", "__MACOSX/._a.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb", "notes.pdf"]
    assert list(sort(dict.fromkeys([*names, "index.html"], ""))) == ["a"]
    assert sort.strays == ["notes.pdf"]


def test_moodle_groups_go_to_their_members_and_not_to_whoever_has_their_number(sort):
    red, rest = (
        "Team Red_53_assignsubmission_file/a.ipynb",
        "Default group_assignsubmission_file/a.ipynb",
    )
    assert sort({red: "456", rest: "789"}, WORKSHEET) == {
        "jn@example.org": (red, "456"),
        "al@example.org": (red, "456"),
        "ef@example.org": (rest, "789"),
    }
    no_groups = WORKSHEET.replace("Team Red", "")
    assert sort({red: "456"}, no_groups) == {"Team Red_53": (red, "456")}
    assert set(sort({red: "456", rest: "789"})) == {"Team Red_53", "Default group"}


def test_older_moodle_groups_share_the_typed_id(sort):
    names = [
        f"Team Red-{who}_assignsubmission_file_/a.ipynb" for who in ("José Núñez_51", "Ann Lee_52")
    ]
    for roster in (WORKSHEET, PLAIN, ""):
        assert set(sort(dict.fromkeys(names, "456"), roster).values()) == {
            (n, "456") for n in names
        }
        assert not any("unmatched" in flags for flags in sort.flags.values())


def test_moodle_in_another_language_and_with_blind_marking(sort):
    name = "Ann Lee_52_assignsubmission_file/a.ipynb"
    assert sort({name: "456"}, WORKSHEET) == {"al@example.org": (name, "456")}
    name = "Participant_52_assignsubmission_file/a.ipynb"
    blind = "Identifier,Status,Grade\nParticipant 51,No submission,\nParticipant 52,Submitted,\n"
    assert sort({name: "456"}, blind) == {"52": (name, "456")}


def test_canvas_groups(sort):
    name = "team_1_1001_5001_hw1.ipynb"
    assert sort({name: "456"}, CANVAS) == {"00123": (name, "456"), "456": (name, "456")}
    assert sort({name: "456"}, CANVAS.replace("Group", "Section")) == {"00123": (name, "456")}
    assert sort.flags["00123"] == ["group"]
    assert list(sort({"nunezjose_1001_5001_hw1.ipynb": "00123"}, CANVAS)) == ["00123"]
    assert list(sort({"team_1.ipynb": "456"}, CANVAS)) == ["00123", "456"]
    groups = "name,canvas_user_id,user_id,group_name\nJo,1001,00123,Team 1\nAnn,1002,456,Team 1\n"
    assert list(sort({"team1_1002_5001_hw1.ipynb": "456"}, groups)) == ["00123", "456"]


def test_a_students_own_name_for_a_file_cannot_pass_for_another_platforms(sort):
    name = "foxcy_1_77_al_attempt_2026-10-01-09-00-00_hw1.ipynb"
    found = sort({name: "789", "nunezjose_1001_78_hw1.ipynb": "00123"}, CANVAS)
    assert list(found) == ["00123", "789"]


def test_blackboard_titles_and_usernames_may_hold_underscores(sort):
    files = {}
    for username in ("a_lee", "b_lee", "1001"):
        prefix = f"HW_1_{username}_attempt_2026-10-01-09-00-00"
        files[f"{prefix}_hw1.ipynb"] = username
        files[f"{prefix}.txt"] = f"Name: Someone ({username})\nAssignment: HW_1\n".encode()
    assert list(sort(files)) == ["1001", "a_lee", "b_lee"]
    assert not sort.strays
    assert not any(sort.flags.values())
    assert len(sort({name: typed for name, typed in files.items() if "hw1" in name})) == 3


@pytest.mark.parametrize("folder", ["hw1-Octo-Cat", "problems-submissions/problems-octo-cat"])
def test_github_classroom(sort, folder):
    files = {f"{folder}/hw1.ipynb": "00123", f"{folder}/README.md": b"Hello"}
    assert sort(files) == {"octo-cat": (f"{folder}/hw1.ipynb", "00123")}
    roster = "identifier,github_username,github_id,name\nJosé Núñez,Octo-Cat,5,\nAnn Lee,cat,6,\n"
    assert sort(files, roster) == {"José Núñez": (f"{folder}/hw1.ipynb", "00123")}
    assert (sort.flags["José Núñez"], sort.strays) == ([], [])


def test_gradescope(sort):
    metadata = """\
submission_88000:
  :submitters:
  - :name: José Núñez
    :sid: 00123
    :email: jn@example.org
  - :name: Ann Lee
    :email: al@example.org
  :created_at: 2026-10-01 09:00:00.000000000 Z
  :history: []
"""
    name = "assignment_7_export/submission_88000/hw1.ipynb"
    files = {name: "456", "assignment_7_export/submission_metadata.yml": metadata.encode()}
    assert sort(files, PLAIN) == {"00123": (name, "456"), "456": (name, "456")}
    assert list(sort(files)) == ["00123", "al@example.org"]
    assert not sort.strays
    assert sort({name: "456"}) == {"submission_88000": (name, "456")}


@pytest.mark.parametrize("roster", ["", "id,name\n00123,José Núñez\n456,Ann Lee\n"])
@pytest.mark.parametrize(
    ("typed", "used"),
    [("jn@example.org",) * 2, ("jn",) * 2, ("00123",) * 2, ("456", "00123"), ("", "00123")],
)
def test_gradescope_knows_which_ids_are_the_students_own(sort, roster, typed, used):
    who = {":name": "José Núñez", ":sid": "00123", ":email": "jn@example.org"}
    metadata = json.dumps({"submission_8": {":submitters": [who]}}).encode()
    name = "submission_8/hw1.ipynb"
    found = sort({name: typed, "submission_metadata.yml": metadata}, roster)
    assert found == {"00123": (name, used)}
    assert ("wrong id" in sort.flags["00123"]) == (typed == "456")


def zipped(name, content=b'{"cells": [{"cell_type": "code", "source": "def cost(): 1"}]}'):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("00123.zip", "hw1.ipynb"),
        ("download.ZIP", "00123.ipynb"),
        ("nunezjose_1001_77_work.zip", "leeann_1002_78_hw1.ipynb"),
        ("José Núñez_52_assignsubmission_file/work.zip", "456.ipynb"),
        ("HW_1_jn_attempt_2026-10-01-09-00-00_work.zip", "work/hw1.ipynb"),
    ],
)
def test_a_zip_within_the_download_is_its_senders(sort, outer, inner):
    assert sort({outer: zipped(inner)}, PLAIN) == {"00123": (f"{outer}/{inner}", "00123")}


def test_a_zip_that_is_broken_or_too_deep_is_listed(sort):
    twice = zipped("00123.zip", zipped("hw1.ipynb"))
    assert list(sort({"a.zip": twice, "456.zip": twice[:50]}, PLAIN)) == ["00123"]
    assert sort.flags["456"] == ["unreadable"]
    assert not sort({"a.zip": zipped("b.zip", twice)}, PLAIN)
    assert sort.flags["00123"] == ["unreadable"]


def test_a_namesake_who_is_not_on_the_roster_displaces_nothing(sort):
    found = sort({"Ann Lee.ipynb": "456", "ann_lee (2).ipynb": "789"}, PLAIN)
    assert found == {"456": ("Ann Lee.ipynb", "456"), "ann_lee": ("ann_lee (2).ipynb", "789")}


def test_another_homework_with_a_helper_of_the_same_name_is_passed_over(sort):
    tag = {"linreg": {"exercise": "gradient-descent", "role": "answer"}}
    other = {"cells": [{"cell_type": "code", "source": "def cost(): 1", "metadata": tag}]}
    files = {"leeann_1_9_hw1.ipynb": "456", "leeann_1_10_hw2.ipynb": json.dumps(other).encode()}
    assert sort(files, PLAIN) == {"456": ("leeann_1_9_hw1.ipynb", "456")}


def class_zip(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            cell = {"cell_type": "code", "source": f"def cost(): {name!r}"}
            archive.writestr(name, json.dumps({"cells": [cell]}))
    return file.getvalue()


@pytest.mark.parametrize("name", ["stats_101_2026_all.zip", "submissions_2026_10_01.zip"])
@pytest.mark.parametrize("roster", ["", PLAIN, CANVAS])
def test_a_whole_classs_zip_under_a_name_of_canvass_form(sort, name, roster):
    files = {name: class_zip("nunezjose_1001_77_hw1.ipynb", "leeann_1002_78_hw1.ipynb")}
    assert set(sort(files, roster)) == (
        {"00123", "456"} if roster else {"nunezjose_1001", "leeann_1002"}
    )


@pytest.mark.parametrize("roster", ["", PLAIN, CANVAS])
def test_a_students_zip_of_classmates_names_displaces_nobody(sort, roster):
    forged = class_zip("leeann_1002_99_hw1.ipynb", "foxcy_1_98_hw1.ipynb")
    found = sort({"nunezjose_1001_77_a.zip": forged, "leeann_1002_78_hw1.ipynb": "456"}, roster)
    assert len(found) == 2 and ("leeann_1002_78_hw1.ipynb", "456") in found.values()


def test_a_date_in_a_name_is_not_canvass_account_and_upload(sort):
    files = {"00123_2026_10_01.ipynb": "00123", "456_2026_10_01.ipynb": "456"}
    assert set(sort(files, PLAIN)) == {"00123", "456"}
