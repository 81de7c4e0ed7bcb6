"""What a marker is shown of an answer, and when a mark for it stops holding."""

import base64
import json
import re

import nbformat
import pytest

from linreg_course.classroom.gradebook.by_hand.typesetting import typeset
from tests.classroom.conftest import words_of
from tests.classroom.test_marking_page import DRAWING, photograph


@pytest.mark.parametrize(
    "typed",
    [
        "It costs $200 a foot, and $300 by the lake.",
        r"$\frac{1$ and $\nosuch x$",
        r"$\newcommand{\a}{\sqrt{\a}}\a$",
        "$" + r"\sqrt" * 6000 + " x$",
        "[a](javascript:alert(1)) <b>b</b> ![c](c.png)",
        "[note]: hidden",
        "|a" * 1000 + "\n" + "|-" * 1000 + "\nb" * 1000,
    ],
    ids=lambda typed: typed[:20],
)
def test_what_is_not_typeset_is_shown_as_typed(typed):
    assert words_of(typeset(typed)) == " ".join(typed.split())


@pytest.mark.parametrize(
    "typed", ["$ x^2 $", "so $$x^2$$ then", "$$\nx^2\n$$", "\\begin{align}\nx^2 &= 1\n\\end{align}"]
)
def test_maths_is_typeset_however_jupyter_lets_it_be_written(typed):
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in typeset(typed)


def test_a_per_cent_sign_hides_nothing():
    assert words_of(typeset("$5% + x$")) == "5%+x"


def plotted(room, *bundles, helper="size = 1"):
    """Hand in 007's notebook with a code cell under the written exercise."""
    work = room.work("007").add("print('drawn')", after="why-square").add(helper)
    cell = work.cells[work.find("why-square") + 1]
    cell.outputs = [nbformat.v4.new_output("display_data", bundle) for bundle in bundles]
    room.hand_in("007", work)
    room.grade()


def jpeg(width):
    return {"image/jpeg": base64.b64encode(photograph((width, 9))).decode(), "text/plain": "<Fig>"}


def shown(room):
    data = json.loads(re.search(r'id="data">(.*?)</script>', room.page("marking.html"))[1])
    return data["questions"][-1]["answers"][0]["html"]


def test_saved_plots_are_shown_above_their_code(graded):
    both = jpeg(10) | {"image/svg+xml": DRAWING, "text/html": "<b>live</b>"}
    plotted(graded, both, {"image/svg+xml": DRAWING}, {"text/plain": "0.25"})
    assert shown(graded).partition("drawn")[0].count("<img") == 2
    assert "0.25" in shown(graded)
    assert not re.search("Fig|live|not been run", shown(graded))
    assert graded.page("feedback/007.html").count("<img") == 2

    plotted(graded)
    assert "This cell had not been run" in shown(graded)


@pytest.mark.parametrize(
    ("bundles", "helper", "mark"),
    [
        ([jpeg(11)], "size = 1", "2"),  # only run again
        ([jpeg(10)], "size = 2", "2"),  # other code has changed, and the plot has not
        ([jpeg(11)], "size = 2", ""),
        ([], "size = 1", ""),
    ],
)
def test_a_mark_holds_for_a_plot_that_was_only_redrawn(graded, bundles, helper, mark):
    plotted(graded, jpeg(10))
    graded.mark("007", mark="2")
    plotted(graded, *bundles, helper=helper)
    assert graded.row("007")["why-square"] == mark


def test_a_new_photograph_beside_the_same_notebook_is_a_new_answer(graded):
    (graded.inbox / "007.jpg").write_bytes(photograph())
    graded.grade()
    graded.mark("007", mark="2")
    (graded.inbox / "007.jpg").rename(graded.inbox / "007.jpeg")
    graded.grade()
    assert graded.row("007")["why-square"] == "2"
    (graded.inbox / "007.jpeg").write_bytes(photograph((400, 200)))
    graded.grade()
    assert "answer changed" in graded.row("007")["status"]


def test_a_mark_that_was_stored_before_plots_and_photographs_counted_still_holds(graded):
    (graded.inbox / "007.jpg").write_bytes(photograph())
    plotted(graded, jpeg(10))
    graded.mark("007", mark="2")
    graded.grade()
    record, count = re.subn(r"(/[0-9a-f]{16}){3}", "", graded.page("record.json"))
    assert count
    (graded.results / "record.json").write_text(record, "utf-8")
    plotted(graded, jpeg(10), helper="size = 2")
    assert (graded.row("007")["why-square"], graded.row("007")["status"]) == ("2", "ok")


def test_a_function_that_was_renamed_and_moved_waits_but_a_helper_does_not(graded):
    function = "def slope(X, y, t):\n    return X.T @ (X @ t - y) / len(y)"
    graded.hand_in("moved", graded.work("moved").answer("gradient").add(function))
    helped = graded.work("helped").answer("gradient").add(function, "def half(x): return x / 2")
    graded.hand_in("helped", helped.answer("cost-function", "def cost(*a): return slope(*a)"))
    graded.grade()
    assert (graded.row("moved")["gradient"], graded.row("helped")["gradient"]) == ("", "0")
    assert graded.line("moved", "gradient")["answer"] == function
    assert "`slope`, in cell 1" in graded.line("moved", "gradient")["note"]


def test_a_plot_exercise_finds_a_plot_that_was_drawn_elsewhere(new_class, command):
    room = new_class()
    room.homework = room.folder / "hw"
    command("assign", "what-the-band-hides", "--out", room.homework)
    for name, outputs in (("al", [nbformat.v4.new_output("display_data", jpeg(10))]), ("bo", [])):
        notebook = nbformat.read(room.homework / "student" / "hw.ipynb", 4)
        notebook.cells.insert(1, nbformat.v4.new_code_cell("size = 1", outputs=outputs))
        nbformat.write(notebook, room.inbox / f"{name}.ipynb")
    room.grade()
    assert [row["what-the-band-hides"] for row in room.rows()] == ["", "0"]
    assert "a plot elsewhere" in shown(room)
    assert "<img" in shown(room)
