"""Deadlines, penalties and extensions, from each kind of evidence. No notebook is run."""

import json
import os
import zipfile

import pytest

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.gradebook.rules import read_rules
from linreg_course.classroom.gradebook.rules.lateness import lateness
from linreg_course.classroom.intake.roster import read_roster
from linreg_course.classroom.intake.submissions import gather
from linreg_course.classroom.intake.uploads import open_uploads

DEADLINE = "deadline = 2026-10-01 17:00\ntime zone = Europe/London\n"
DAILY = f"{DEADLINE}late penalty = 10% a day, up to 50%\n"
FLAT = f"{DEADLINE}late penalty = 20%\n"
ROSTER = "id,name,email,group\n007,Ann Lee,al@example.org,Red\n8,Bo Li,bl@example.org,Red\n"
CANVAS, CANVAS_LATE = "leeann_1001_77_hw1.ipynb", "leeann_LATE_1001_78_hw1.ipynb"
MOODLE = "Ann Lee_52_assignsubmission_file/hw1.ipynb"


def blackboard(time):
    return f"HW_007_attempt_2026-{time}_hw1.ipynb"


def worksheet(time, status="Abgegeben", due="1. Oktober 2026, 17:00"):
    usual = '"1. Oktober 2026, 17:00"'
    return (
        "ID,Vollständiger Name,E-Mail,Status,Fällig,Bewertung,Bestwertung,Änderbar,Abgabe,Note\n"
        f'Teilnehmer/in52,Ann Lee,al@example.org,"{status}","{due}",,"10,00",Ja,"{time}",-\n'
        f'Teilnehmer/in53,Bo Li,bl@example.org,Keine Abgabe,{usual},,"10,00",Ja,-,-\n'
        f'Teilnehmer/in54,Cy Fox,cf@example.org,Keine Abgabe,{usual},,"10,00",Ja,-,-\n'
    )


@pytest.fixture
def judge(tmp_path, homework):
    """Takes rules and downloads, and gives the first student's penalty out of 100."""
    assignment = load_assignment(homework)

    def judge(rules, *downloads, roster=ROSTER):
        sources = [tmp_path / f"{place}.zip" for place in range(len(downloads))]
        for source, files in zip(sources, downloads, strict=True):
            with zipfile.ZipFile(source, "w") as archive:
                for name, work in ({files: files} if isinstance(files, str) else files).items():
                    cells = [{"cell_type": "code", "source": f"def cost(): return {work!r}"}]
                    content = json.dumps({"cells": cells}) if name.endswith("nb") else work
                    archive.writestr(name, content)
        (tmp_path / "roster.csv").write_text(roster, "utf-8")
        (tmp_path / "rules.txt").write_text(rules, "utf-8")
        with open_uploads(sources) as uploads:
            submissions, _ = gather(uploads, assignment, read_roster(tmp_path / "roster.csv"))
        policy = read_rules(tmp_path, assignment).among([s.student for s in submissions]).late
        judge.all = [lateness(policy, submission, 100) for submission in submissions]
        judge.flag = judge.all[0].flag
        return judge.all[0].penalty

    return judge


@pytest.mark.parametrize(
    ("time", "penalty"),
    [
        ("10-01-17-00-59", 0),
        ("10-01-17-01-00", 10),
        ("10-02-17-00-00", 10),
        ("10-02-17-01-00", 20),
        ("11-30-09-00-00", 50),
    ],
)
def test_each_day_or_part_of_one_counts(judge, time, penalty):
    assert judge(DAILY, blackboard(time)) == penalty
    assert judge(FLAT, blackboard(time)) == 20 * bool(penalty)


def test_the_reason_gives_the_evidence_and_the_rule(judge):
    assert judge(f"{DEADLINE}late penalty = 1.5 marks per day", blackboard("10-03-09-00-00")) == 3
    assert judge.flag.reason == (
        "Blackboard has it handed in on 3 October 2026 at 09:00. The deadline was 1 October 2026 "
        "at 17:00. That is 2 days late. Late work loses 1.5 marks for each day or part of a day."
    )


@pytest.mark.parametrize(
    ("time", "penalty"),
    [
        ("Oct 1, 2026 500 PM", 0),
        ("Oct 1, 2026 501 PM", 10),
        ("Oct 2, 2026 1205 AM", 10),
        ("2 Okt. 2026 1701", 20),
        ("1 oct. 2026 17 h 01", 10),
        ("2 October 2026", None),
        ("5 xyz 2026 900", None),
    ],
)
def test_brightspace(judge, time, penalty):
    assert judge(DAILY, f"4-7 - Ann Lee - {time} - hw1.ipynb") == penalty


@pytest.mark.parametrize(
    ("deadline", "utc", "penalty"),
    [
        ("10-01", "10-01 16:00", 0),
        ("10-01", "10-01 16:30", 10),
        ("11-01", "11-01 16:30", 0),
        ("10-24", "10-25 16:30", 10),  # 24½ hours, across the change of the clocks
        ("03-28", "03-29 16:30", 20),  # 23½ hours
    ],
)
def test_gradescope_is_put_into_the_classs_time(judge, deadline, utc, penalty):
    team = "".join(f"  - :sid: '{sid}'\n" for sid in ("007", "8"))
    metadata = f"submission_1:\n  :submitters:\n{team}  :created_at: 2026-{utc}:00.000000000 Z\n"
    judge(
        DAILY.replace("10-01", deadline),
        {"submission_1/hw1.ipynb": "", "submission_metadata.yml": metadata},
    )
    assert [late.penalty for late in judge.all] == [penalty, penalty]


def test_a_deadline_with_no_time_is_the_end_of_the_day(judge):
    rules = DAILY.replace(" 17:00", "")
    assert judge(rules, blackboard("10-01-23-59-30")) == 0
    assert judge(rules, blackboard("10-02-00-00-00")) == 10


def test_canvas_says_whether_but_not_when(judge):
    assert judge(DAILY, CANVAS) == 0
    assert judge(FLAT, CANVAS_LATE) == 20
    assert judge(DAILY, CANVAS_LATE) is None
    assert judge(f"{DAILY}[handed in]\neveryone else = on time", CANVAS_LATE) is None
    assert judge(f"{DAILY}[handed in]\nAnn Lee = 3 days late", CANVAS_LATE) == 30
    assert judge(f"{FLAT}[extensions]\n007 = 2026-10-05", CANVAS_LATE) is None
    assert judge(f"{FLAT}[extensions]\n007 = no deadline", CANVAS_LATE) == 0
    assert (judge(DEADLINE, CANVAS_LATE), judge.flag.status) == (0, "late")


def test_moodles_worksheet(judge):
    late = "Freitag, 2. Oktober 2026, 18:00"
    assert judge(DAILY, MOODLE, roster=worksheet(late)) == 20
    assert judge(DAILY, MOODLE, roster=worksheet("Donnerstag, 1. Oktober 2026, 17:00")) == 0
    assert judge(DAILY, MOODLE, roster=worksheet("-")) is None  # downloaded before the work came
    assert judge(DAILY, MOODLE) is None
    assert judge(DAILY, "Ann Lee.ipynb", roster=worksheet(late)) is None  # it came another way


def test_moodles_own_extensions_and_overrides(judge):
    late = "Freitag, 2. Oktober 2026, 18:00"
    status = "Abgegeben - Verlängertes Abgabeende bis: Freitag, 2. Oktober 2026, 17:00"
    assert judge(DAILY, MOODLE, roster=worksheet(late, status)) == 10
    assert "extended to 2 October 2026 at 17:00" in judge.flag.reason
    overridden = worksheet(late, due="9. Oktober 2026, 17:00")
    assert judge(DAILY, MOODLE, roster=overridden) is None
    assert "9. Oktober" in judge.flag.reason
    assert judge(f"{DAILY}[extensions]\nann lee = 2026-10-09", MOODLE, roster=overridden) == 0


def test_an_old_worksheet_does_not_vouch_for_a_newer_notebook(judge):
    downloads = {MOODLE: "first"}, {MOODLE: "second"}
    assert judge(DAILY, *downloads, roster=worksheet("1. Oktober 2026, 09:00")) is None
    assert judge(DAILY, *downloads, roster=worksheet("2. Oktober 2026, 09:00")) == 10
    assert judge(DAILY, MOODLE, MOODLE, roster=worksheet("1. Oktober 2026, 09:00")) == 0


def test_a_late_notebook_after_one_that_was_on_time(judge):
    first, second = blackboard("10-01-09-00-00"), blackboard("10-02-09-00-00")
    assert judge(DAILY, {first: "draft", second: "better"}) == 10
    assert f"`{first}` was on time" in judge.flag.reason
    assert judge(DAILY, {first: "same", second: "same"}) == 0
    assert judge(DAILY, {first: "work", second.replace("ipynb", "pdf"): "notes"}) == 0
    assert judge(FLAT, {CANVAS: "same"}, {CANVAS_LATE: "same"}) == 0


def test_a_files_own_time_is_no_evidence(judge, tmp_path):
    assert judge(DAILY, "007.ipynb") is None
    assert (judge.flag.status, judge.all[1].penalty) == ("lateness unknown", 0)
    assert judge(f"{DAILY}[handed in]\neveryone else = on time", "007.ipynb") == 0
    assert (judge(DEADLINE, "007.ipynb"), judge.flag) == (0, None)


@pytest.mark.parametrize(("day", "penalty"), [("09-30", 0), ("10-01", None), ("10-02", 20)])
def test_a_day_with_no_time_counts_if_the_time_cannot_matter(judge, day, penalty):
    assert judge(f"{FLAT}[handed in]\n7 = 2026-{day}", "007.ipynb") == penalty


def test_a_table_of_times(judge, tmp_path):
    rows = ["2026/10/03 9:00:00 AM GMT+1,AL@example.org", "2026/09/30 9:00:00 AM,al@example.org"]
    (tmp_path / "form.csv").write_text(os.linesep.join(["Timestamp,Email Address", *rows]), "utf-8")
    rules = f"{DAILY}times = form.csv\n"
    assert judge(rules, "007.ipynb") == 20
    assert judge(f"{rules}[handed in]\n007 = on time", "007.ipynb") == 0


def test_an_extension_is_one_students_or_a_groups(judge):
    files = {blackboard("10-04-09-00-00"): "a", "HW_8_attempt_2026-10-04-09-00-00_a.ipynb": "b"}
    judge(f"{DAILY}[extensions]\nal@example.org = 2026-10-03 17:00", files)
    assert [late.penalty for late in judge.all] == [10, 30]
    judge(f"{DAILY}[extensions]\nred = 4 October 2026", files)
    assert [(late.penalty, late.flag.status) for late in judge.all] == [(0, "extension")] * 2


def test_work_that_is_not_due_yet_gets_no_zero(judge):
    assert judge(f"{DAILY}[extensions]\n007 = 2999-01-01", "8.ipynb") is None
    past = DAILY.replace("2026", "2020")
    assert judge(f"{past}[extensions]\n007 = 2020-12-01", "8.ipynb") == 0


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("dedline = 2026-10-01", "line 1: There is no setting `dedline`. Did you mean `deadline`"),
        ("deadline: 2026-10-01", "must have the form `NAME = VALUE`"),
        ("deadline = 2026-10-01", "needs a line such as `time zone"),
        ("late penalty = 10%", "needs a `deadline`"),
        (DEADLINE.replace("Europe/London", "London"), "`Europe/London`"),
        (DEADLINE.replace("Europe/London", "EST"), "no time zone `EST`"),
        (DEADLINE.replace("2026-10-01", "01/10/2026"), "not surely any one day"),
        (f"{DEADLINE}late penalty = 10", "must have the form `20%`"),
        (f"{DEADLINE}late penalty = 110%", "more than 100%"),
        (f"{DEADLINE}Deadline = 2026-10-02", "line 3: `deadline` was already given, in line 1"),
        (f"{DEADLINE}times = none.csv", "There is no file"),
        (f"{DEADLINE}times = roster.csv", "needs columns headed"),
        (f"{DAILY}[extentions]", "Did you mean `extensions`"),
        (f"{DAILY}[extensions]\n070 = 2026-10-05", "no student `070`. Did you mean `007`"),
        (f"{DAILY}[extensions]\nAnne Lee = 2026-10-05", "Did you mean `Ann Lee`"),
        (f"{DAILY}[extensions]\n007 = 2025-10-05", "ends before the deadline"),
        (f"{DAILY}[extensions]\n007 = 2026-10-05\nRed = 2026-10-06", "named in line 5 too"),
        (f"{DAILY}[handed in]\n007 = late", "`on time` or `2 days late`"),
    ],
)
def test_a_mistyped_rule_is_refused(judge, rules, cause):
    with pytest.raises(ClassroomError) as error:
        judge(rules, "007.ipynb")
    assert cause in str(error.value)


@pytest.mark.parametrize("who", ["007", "everyone else"])
def test_days_late_do_not_say_from_which_deadline(judge, who):
    rules = f"[extensions]\n007 = 2026-10-04 17:00\n[handed in]\n{who} = "
    assert judge(f"{DAILY}{rules}2 days late", "007.ipynb") is None
    assert "either deadline" in judge.flag.reason
    assert judge(f"{DAILY}{rules}on time", "007.ipynb") == 0
    assert judge(f"{DAILY}{rules}2026-10-05 09:00", "007.ipynb") == 10
    assert judge(f"{DAILY}{rules}8 days late", "007.ipynb") == 50
    assert "settle" not in judge.flag.reason
    assert judge(f"{FLAT}{rules}4 days late", "007.ipynb") == 20
