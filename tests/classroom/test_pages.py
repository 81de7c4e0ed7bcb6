"""What the feedback and the report say is true."""

import re

import nbformat
import pytest

from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.gradebook.pages import charts
from tests.classroom.conftest import words_of
from tests.site.conftest import browser  # noqa: F401

HALVED = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"
STILL_WRONG = "def spread(values):\n    return values.max() - values.mean()  # looks fine to me"


@pytest.fixture(scope="module")
def room(new_class):
    """Three of four leave a bug in. All four lose a little on the written answer."""
    room = new_class()
    for name in ("al", "bo", "cy"):
        work = room.work(name).answer("mend-spread", STILL_WRONG)
        room.hand_in(name, work if name == "al" else work.answer("cost-function", HALVED))
    work = room.work("di").answer("gradient").answer("own-mean").answer("own-largest")
    room.hand_in("di", work.answer("cost-function", HALVED))
    room.grade()
    for name in ("al", "bo", "cy", "di"):
        room.mark(name, mark="2.5", comment="First line.\nSecond line.")
    room.mark("bo", "cost-function", mark="2")
    room.grade()
    return room


def table(room, title):
    part = room.page("report.html").split(f"{title}</h2>")[1].split("</table>")[0]
    rows = re.findall(r"<tr>(.*?)</tr>", part, re.DOTALL)[1:]
    return [list(map(words_of, re.findall(r"<td.*?>(.*?)</td>", row, re.DOTALL))) for row in rows]


def test_exercises_and_sections_are_ranked_by_marks_lost(room):
    assert [row[:3] for row in table(room, "How each exercise went")] == [
        ["mend-spread", "4.5", "0.38 / 1.5"],
        ["cost-function", "4", "1 / 2"],
        ["gradient", "2", "1.5 / 2"],
        ["why-square", "2", "2.5 / 3"],
        ["own-mean", "1", "0.75 / 1"],
        ["own-largest", "1", "0.75 / 1"],
    ]
    sections = table(room, "Sections to teach again")
    assert sections[0] == ["Chapter 4", "mend-spread", "4.5", "3"]
    assert sum(float(row[2]) for row in sections) == 14.5


def test_a_bug_left_in_an_edited_cell_is_an_answer(room):
    outcomes = {row[0]: row[3:] for row in table(room, "How each exercise went")}
    assert outcomes["mend-spread"] == ["1", "0", "3", "0", "0", "0"]
    assert outcomes["gradient"] == ["3", "0", "0", "0", "1", "0"]


def test_an_overruled_mistake_is_not_counted_or_told(room):
    [row] = table(room, "The costliest mistakes")
    assert row[:2] == ["2", "4"]
    assert "missing-half" not in room.feedback("bo")
    assert "missing-half" in room.feedback("cy")


def test_those_who_need_help_are_named(room):
    assert [row[:3] for row in table(room, "Students who may need help")] == [
        ["di", "", "4 / 10.5"]
    ]
    assert "May need help (1)\n  di: 4 of 10.5" in room.output


def test_a_total_is_drawn_where_it_is(monkeypatch):
    monkeypatch.setattr(charts, "_image", lambda axes: axes)
    bars = charts.totals_chart([8.5, 8.5, 9, 0], 10.5).patches
    drawn = {round(bar.get_center()[0], 6): bar.get_height() for bar in bars}
    assert drawn == {8.5: 2, 9: 1, 0: 1}


def test_a_written_answer_that_lost_marks_gets_its_comment_and_something_to_read(room):
    assert "First line. Second line. See Chapter 2." in room.feedback("al")
    assert re.search(r'class="comment">.*First line.\nSecond', room.page("feedback/al.html"))


def test_printing_strands_no_heading_and_leaves_no_space_for_a_blank_page(room, browser):  # noqa: F811
    page = browser.new_page()
    page.set_content(room.page("report.html"))
    page.emulate_media(media="print")
    style = "(all, name) => all.map((element) => getComputedStyle(element)[name])"
    assert set(page.eval_on_selector_all("h2", style, "breakAfter")) == {"avoid"}
    assert page.eval_on_selector_all("main", style, "paddingBottom") == ["0px"]
    page.close()


def test_feedback_offers_no_hint_because_a_handout_has_none(new_class, command):
    room = new_class()
    room.homework = room.folder / "hw"
    command("assign", "what-moves-the-cost", "--out", room.homework)
    [exercise] = load_assignment(room.homework).exercises
    cell = nbformat.v4.new_code_cell(f"{exercise.answer_name} = [71, 72, 73]")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), room.inbox / "al.ipynb")
    room.grade()
    assert room.row("al")["what-moves-the-cost"] == "0"
    assert "hint" not in room.feedback("al")
