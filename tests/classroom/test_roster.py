import openpyxl
import pytest

from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.intake.roster import read_roster
from linreg_course.classroom.tables import read_table, write_table

CLEAN = "student id,name\n00123,José Núñez\n0456,Zoë Müller\n"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework (55)\n"
    "    Points Possible,,,,,10\n"
    '"Núñez, José",1001,00123,jnunez,A,\n'
)


def roster(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_roster(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("é ", "e\u0301\xa0"),
        CLEAN.replace("\n", ",,\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Statistics 101, autumn\n\n" + CLEAN + ",\n\n",
        CLEAN + "student id,name\n0456,Zoë Müller\n",
        ' NAME , Student_ID \nJosé Núñez, ="00123"\nZoë Müller,\'0456\n',
        "student,name\n00123,José Núñez\n0456,Zoë Müller",
        "Student,ID\nJosé Núñez,00123\nZoë Müller,0456",
        "First name,Surname,ID number\nJosé,Núñez,00123\nZoë,Müller,0456",
    ],
)
def test_every_way_of_saving_gives_the_same_class(tmp_path, content):
    found = [(student.id, student.name) for student in roster(tmp_path, content)]
    assert found == [("00123", "José Núñez"), ("0456", "Zoë Müller")]


def test_a_workbook_gives_the_same_class(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Statistics 101"], ["Student ID", "Name"], [123, "José Núñez"], ["0456", "Zoë"]):
        book.active.append(row)
    book.active["A3"].number_format = "00000"
    book.save(tmp_path / "roster.xlsx")
    found = [(student.id, student.name) for student in read_roster(tmp_path / "roster.xlsx")]
    assert found == [("00123", "José Núñez"), ("0456", "Zoë")]


def test_canvas_gradebook(tmp_path):
    [student] = roster(tmp_path, CANVAS)
    assert (student.id, student.name, student.account) == ("00123", "Núñez, José", "1001")
    assert student.own_ids == ("00123", "jnunez")


def test_canvas_gradebook_with_split_names_and_its_test_student(tmp_path):
    content = (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Homework (55)\n"
        ",,,,,,Manual Posting\n"
        "    Points Possible,,,,,,10\n"
        "Núñez,José,1001,00123,jnunez,A,\n"
        f"Student,Test,1002,,{'3f' * 20},A,\n"
    )
    [student] = roster(tmp_path, content)
    assert (student.id, student.name, student.account) == ("00123", "José Núñez", "1001")
    assert len(roster(tmp_path, CANVAS + f'"Student, Test",1002,,{"3f" * 20},A,\n')) == 1


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        ("Identifier,Full name,Email address,Grade", "Participant 52"),
        ('ID,"Vollständiger Name",E-Mail-Adresse,Bewertung', "Teilnehmer/in52"),
        ("Identifiant,Nom complet,Adresse de courriel,Note", "Participant52"),
        ("ID,氏名,メールアドレス,評点", "参加者52"),
    ],
)
def test_moodle_grading_worksheet_in_any_language(tmp_path, header, participant):
    [student] = roster(tmp_path, f"{header}\n{participant},Ann Lee,ann@example.org,\n")
    assert (student.id, student.name) == ("ann@example.org", "Ann Lee")
    assert (student.account, student.own_ids) == ("52", ())


@pytest.mark.parametrize(
    "text", ["s123", "student12", "STAT-2026", "abcdefg012", "S/123", "AB 123"]
)
def test_an_id_that_ends_in_a_number_is_not_moodles(tmp_path, text):
    [student] = roster(tmp_path, f"id,name,tutor\n{text},Ann Lee,Al\n")
    assert (student.id, student.account) == (text, "")


def test_moodle_grading_worksheet_with_its_columns_moved(tmp_path):
    content = "Status,E-Mail-Adresse,Vollständiger Name,ID\nOffen,a@example.org,Al,Teilnehmer/in5\n"
    [student] = roster(tmp_path, content)
    assert (student.id, student.name, student.account) == ("a@example.org", "Al", "5")


def test_brightspace_marks_its_ids_as_text(tmp_path):
    content = (
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#007,#al,Lee,Ann,#\n"
    )
    [student] = roster(tmp_path, content)
    assert (student.own_ids, student.name) == (("007", "al"), "Ann Lee")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,name\n", "no students"),
        ("1,Ann\n2,Bob\n", "no header row"),
        ("id,name\n1,Ann\n,Bob\n", "row 3 has no student id"),
        ("id,name\n1,Ann\n1,Bob\n", "rows 2 and 3"),
        ("id,name\n1.23457E+11,Ann\n", "rounded the id"),
        ("id,name\n1,Lee, Ann\n", "Line 2 has 3 cells, but the header has 2"),
        ("name,id,section\nAnn,1,5\n2,5\n", "Line 3 has 2 cells"),
        ('id,name,tutor\n1,Ann,"\n2,Bob,"\n', "Line 2 has a stray quotation mark"),
        ('id,name\n1,"Ann\n2,Bob\n', "quotation mark"),
        ("id,ID\n1,2\n", "2 columns headed"),
        (b"PK\x03\x04rest", "not a whole .xlsx workbook"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(ClassroomError, match=cause):
        roster(tmp_path, content)


def test_a_huge_table_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 10)
    with pytest.raises(ClassroomError, match="larger than"):
        roster(tmp_path, CLEAN)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "a;=1+1", "a\n-b", "a\n=1"])
def test_text_is_never_a_formula_and_comes_back_unchanged(tmp_path, text):
    path = tmp_path / "table.csv"
    write_table(path, [["name"], [text]])
    assert "'" in path.read_text("utf-8")
    assert read_table(path, {"name"})[0]["name"] == text
