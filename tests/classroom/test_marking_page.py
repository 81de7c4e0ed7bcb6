"""The marking page, opened from disk, and what `grade` makes of the files that it saves."""

import base64
import io
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from linreg_course.classroom.gradebook.by_hand import pictures
from tests.site.conftest import browser, visit  # noqa: F401
from tests.site.drivers import eventually, firefox, webkit

HOSTILE = (
    r"$\frac{a}{b}$ and $\frac{1$ </script><script>window.ran = 1</script> <!-- "
    r"<img src=x onerror='window.ran = 1'> $\text{<b>}$ $\label{data}$ "
    "![far](http://127.0.0.1:9/a.png) [link](http://127.0.0.1:9/) <http://127.0.0.1:9/>"
)
DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30" onload="top.ran = 1">'
    "<script>top.ran = 1</script></svg>"
)
FRACTION = "[...document.querySelector('mfrac').children].map((p) => p.getBoundingClientRect())"
SIZES = "[...document.images].map((image) => [image.naturalWidth, image.naturalHeight])"


def photograph(size=(40, 20), orientation=1):
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    Image.new("RGB", size, "grey").save(file, "JPEG", exif=exif)
    return file.getvalue()


@pytest.fixture(scope="module")
def first_run(new_class):
    room = new_class()
    work = room.work("al").answer("why-square", HOSTILE + "\n\n![mine](attachment:a.jpg)")
    pasted = base64.b64encode(photograph()).decode()
    work.cells[work.find("why-square")].attachments = {"a.jpg": {"image/jpeg": pasted}}
    room.hand_in("al/hw1", work)
    (room.inbox / "al" / "phone.jpg").write_bytes(photograph((3200, 2400), orientation=6))
    (room.inbox / "al" / "sketch.svg").write_text(DRAWING, "utf-8")
    (room.inbox / "al" / "scan.pdf").write_bytes(b"%PDF")
    (room.inbox / "al" / "torn.png").write_bytes(b"\x89PNG\r\n")
    room.hand_in("bo", room.work("bo").answer("gradient", "import absent_package as gradient"))
    room.hand_in("cy", room.work("cy").answer("gradient"))
    room.grade()
    return room


@pytest.fixture
def room(first_run, tmp_path):
    return first_run.copy(tmp_path / "class")


class Marker:
    """Someone at the keyboard. Keys are named between bars, as in "2|Enter|"."""

    def __init__(self, page, room):
        self.page, self.room = page, room
        page.on("dialog", lambda dialog: dialog.accept())

    def keys(self, keys):
        for place, text in enumerate(keys.split("|")):
            (self.page.keyboard.press if place % 2 else self.page.keyboard.type)(text)
        return self

    def question(self, title):
        [label] = self.page.locator("#question option", has_text=title).all_text_contents()
        self.page.select_option("#question", label=label)
        return self

    def save(self, name=None):
        with self.page.expect_download() as download:
            self.keys("|Control+s|")
        download.value.save_as(self.room.results / (name or download.value.suggested_filename))
        return self

    def another_tab(self, room=None):
        page = self.page.context.new_page()
        page.goto(address(room or self.room))
        return Marker(page, room or self.room)

    def sees(self, part):
        return self.page.inner_text(f"#{part}")

    def students(self):
        return self.page.locator("#student option").all_text_contents()

    @property
    def marks(self):
        return [text.rpartition(": ")[2] for text in self.students()]


def address(room):
    return (room.results / "marking.html").as_uri()


@pytest.fixture
def sit_down(visit, room):  # noqa: F811
    def start(name="Ana", share="", before=""):
        page = visit("about:blank").page
        page.context.add_init_script(before)
        page.goto(address(room))
        return Marker(page, room).keys(f"{name}{share}|Enter|").question("Why square")

    return start


def marks(room, exercise="why-square"):
    room.grade()
    return [row[exercise] for row in room.rows()]


def test_a_class_is_marked_by_keyboard_and_a_comment_is_used_again(sit_down, room):
    ana = sit_down().keys('2,5Say "why"; =θ|Enter|1|Tab|why|ArrowDown||Enter||Enter|0|Enter|')
    assert "This question is done" in ana.sees("news")
    assert ana.sees("unsaved") == "3 not saved to a file"
    assert ana.save().sees("unsaved") == "All saved to a file"
    assert ";' =" in room.page("marking-ana.csv")
    assert marks(room) == ["2.5", "1", "0"]
    assert "not taken" not in room.output.lower()
    assert room.line("al")["comment"] == room.line("bo")["comment"] != ""
    assert 'Say "why"; =θ' in room.feedback("bo")


@pytest.mark.parametrize("typed", ["25", "-1", "1.2.3", "3,01"])
def test_a_mark_out_of_range_is_refused_and_leaves_the_old_one(sit_down, typed):
    ana = sit_down().keys(f"1|Enter||ArrowUp|{typed}|Enter||ArrowDown|")
    assert (ana.sees("who"), ana.sees("problem")) == ("al", "A mark is a number from 0 to 3.")
    assert ana.another_tab().marks == ["1", "to mark", "to mark"]


def test_text_stays_text_and_pictures_stay_pictures(sit_down):
    ana = sit_down()
    assert "<script>window.ran = 1</script>" in ana.sees("answer")
    assert "[link](http://127.0.0.1:9/)" in ana.sees("answer")
    assert ana.page.locator("#answer mfrac").count() == 1
    assert ana.page.locator("#answer :is(a, b, script, svg)").count() == 0
    assert "al/scan.pdf cannot be shown" in ana.sees("answer")
    assert "al/torn.png cannot be shown" in ana.sees("answer")
    assert "Mentions cancelling" in ana.sees("guide")
    ana.page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    assert sorted(ana.page.evaluate(SIZES)) == [[30, 30], [40, 20], [1200, 1600]]
    assert ana.page.evaluate("window.ran") is None


def test_an_answer_that_was_set_aside_is_shown_and_the_grader_can_be_overruled(sit_down, room):
    ana = sit_down().question("gradient")
    assert ana.students() == ["1 of 1, bo: to mark"]
    assert "ModuleNotFoundError" in ana.sees("answer")
    assert "import absent_package" in ana.sees("answer")
    ana.keys("2").page.check("#all")
    assert "The grader gives 0" in ana.keys("|ArrowDown|").sees("answer")
    ana.keys("0.5").save()
    assert marks(room, "gradient") == ["2", "2", "0.5"]


@pytest.mark.parametrize("between", [False, True])
def test_a_markers_last_word_stands_whatever_the_files_are_called(sit_down, room, between):
    ana = sit_down().keys("1Thin.|Enter|1|Enter|1").save()
    if between:
        assert marks(room) == ["1", "1", "1"]
    ana.keys("|ArrowUp||Backspace||ArrowUp|3|Tab||Control+a||Backspace|")
    ana.save("marking-ana (1).csv")
    assert marks(room) == ["3", "", "1"]
    assert (room.row("bo")["status"], room.line("al")["comment"]) == ("unjudged; to mark", "")

    ana.page.reload()
    ana.keys("|ArrowUp|1").save("download.csv")
    assert marks(room) == ["1", "", "1"]
    assert "isputed" not in room.output


def test_a_first_file_that_arrives_last_changes_nothing(sit_down, room):
    ana = sit_down().keys("1").save("../first.csv")
    ana.keys("|Backspace|2").save()
    room.grade()
    shutil.copy(room.folder / "first.csv", room.results)
    assert marks(room) == ["2", "", ""]


def test_markers_dispute_only_marks_that_both_still_give(sit_down, room):
    sit_down("Ana").keys("1|Enter|1|Backspace|").save()
    sit_down("Bo").keys("2|Enter|2").save()
    assert marks(room) == ["", "2", ""]
    judge = sit_down("Cy")
    assert "1 by Ana, 2 by Bo" in judge.sees("answer")
    judge.keys("3|Backspace|").save()
    room.grade()
    assert "disputed" in room.row("al")["status"]
    judge.keys("2").save()
    assert marks(room) == ["2", "2", ""]


def test_a_later_decision_outlives_a_markers_next_file(sit_down, room):
    ana = sit_down().keys("1|Enter|").save()
    room.grade()
    room.mark("al", mark="3")
    room.grade()
    ana.page.reload()
    assert ana.marks[0] == "3"
    ana.keys("2").save()
    assert marks(room) == ["3", "2", ""]


def test_shares_have_no_gap_or_overlap_though_late_work_came_between(sit_down, room):
    ana = sit_down("Ana", "|Tab|1|Tab|2")
    room.hand_in("ab")
    room.grade()
    bo = sit_down("Bo", "|Tab|2|Tab|2")
    assert ana.students() == ["1 of 2, al: to mark", "2 of 2, cy: to mark"]
    assert bo.students() == ["1 of 2, ab: to mark", "2 of 2, bo: to mark"]


def test_two_tabs_and_a_closed_one_lose_nothing(sit_down, room):
    ana = sit_down()
    other = ana.another_tab()
    ana.keys("1Half a sente")
    other.keys("|ArrowDown|2")
    ana.page.close()
    third = other.another_tab()
    other.page.close()
    assert third.sees("unsaved") == "2 not saved to a file"
    third.save()
    assert marks(room) == ["1", "2", ""]
    assert room.line("al")["comment"] == "Half a sente"


def test_a_new_page_keeps_unsaved_marks_but_not_for_an_answer_that_changed(sit_down, room):
    ana = sit_down().keys("1|Enter|2|Enter|3")
    room.hand_in("cy", room.work("cy").answer("why-square", "A better answer."))
    roster = room.roster("student id,login\nal,\n123,bo\ncy,\n")
    room.grade(*roster)
    ana.page.reload()
    assert ana.marks == ["1", "2", "to mark"]
    assert ana.sees("news") == "This answer has changed since you gave it 3."
    ana.save()
    room.grade(*roster)
    assert [row["why-square"] for row in room.rows()] == ["1", "2", ""]
    assert "answer changed" in room.row("cy")["status"]


def test_a_newer_page_opens_at_an_answer_that_waits(sit_down, room):
    ana = sit_down().keys("1|Enter|2|Enter|3").question("Why square").save()
    ana.page.select_option("#student", index=2)
    ana.page.reload()
    assert ana.sees("who") == "cy"
    room.hand_in("al", room.work("al").answer("why-square", "A better answer."))
    room.grade()
    ana.page.reload()
    assert (ana.sees("who"), ana.page.input_value("#mark")) == ("al", "")


def test_an_unsaved_mark_out_of_other_points_waits_in_the_new_page(sit_down, room):
    ana = sit_down().keys("3|Enter|0")
    room.homework = shutil.copytree(room.homework, room.folder / "hw1")
    path = room.homework / "exercises" / "why-square.md"
    path.write_text(path.read_text("utf-8").replace("points = 3", "points = 6"), "utf-8")
    room.grade()
    ana.page.reload()
    assert ana.question("Why square").marks == ["to mark", "0", "to mark"]
    assert ana.sees("news") == "You gave it 3 when it was out of 3."
    ana.keys("3").save()
    assert marks(room) == ["3", "0", ""]


def test_another_folders_page_shares_no_marks_and_its_file_fits_only_the_same_answers(
    sit_down, room, tmp_path
):
    ana, other = sit_down().keys("1|Enter|2"), room.copy(tmp_path / "other")
    shutil.rmtree(other.results)
    other.hand_in("bo", other.work("bo").answer("why-square", "Something else."))
    other.grade()
    there = ana.another_tab(other).keys("Ana|Enter|")
    assert there.marks == ["to mark"] * 3
    ana.save(other.results / "marking-ana.csv")
    assert marks(other) == ["1", "", ""]


def test_a_file_from_another_homeworks_page_stops_the_run(sit_down, room):
    sit_down().keys("1|Enter|2").save(path := room.results / "marking-ana.csv")
    path.write_bytes(path.read_bytes().replace(b'"hw1"', b'"hw2"'))
    assert "holds marks for hw2" in room.grade(fails=True)
    path.unlink()
    assert marks(room) == ["", "", ""]


@pytest.mark.parametrize(
    "before",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })",
    ],
)
def test_without_storage_the_page_says_so_and_still_saves(sit_down, room, before):
    ana = sit_down(before=before).keys("1|Enter|2")
    assert ana.page.is_visible("#trouble")
    assert ana.save().sees("unsaved") == "All saved to a file"
    assert marks(room) == ["1", "2", ""]


def test_pictures_too_many_for_the_page_lie_beside_it(sit_down, room, monkeypatch):
    monkeypatch.setattr(pictures, "_EMBEDDED_BYTES", 0)
    room.grade()
    assert "data:image/webp" not in room.page("marking.html")
    ana = sit_down()
    ana.page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    assert [1200, 1600] in ana.page.evaluate(SIZES)
    assert {path.suffix for path in (room.results / "marking-pictures").iterdir()} == {".webp"}
    shutil.rmtree(room.results / "marking-pictures")
    assert "Keep the folder" in ana.another_tab().page.wait_for_selector("#lost").inner_text()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 360)])
def test_the_page_is_accessible(sit_down, scheme, width):
    page = sit_down().keys("1Thin.|Enter|2|Tab|Good.|Escape||ArrowUp|9").page
    page.set_viewport_size({"width": width, "height": 740})
    page.emulate_media(color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for _ in ("page", "dialog"):
        report = Axe().run(page, options={"preload": False}).response
        assert [(found["id"], found["nodes"][0]["html"]) for found in report["violations"]] == []
        page.dispatch_event("#marker", "click")


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_other_browsers_show_an_answer_and_keep_its_mark(room, tmp_path, engine, monkeypatch):
    def ask(script):
        return send("ExecuteScript", script=f"return {script}", args=[])

    def keys(text):
        presses = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])

    enter, up = "\ue007", "\ue013"
    with engine(tmp_path) as send:
        send("Navigate", url=address(room))
        keys(f"Ana{enter}")
        ask("(question.value = 5, question.onchange())")
        keys(f"1,5Thin{enter}{up}")
        eventually(lambda: [1200, 1600] in ask(SIZES), "the photograph shows")
        top, bottom = ask(FRACTION)
        assert top["bottom"] <= bottom["top"]
        assert ask("window.ran") is None
        send("Navigate", url=address(room))
        assert ask("[mark.value, comment.value, trouble.hidden]") == ["1.5", "Thin", True]

        monkeypatch.setattr(pictures, "_EMBEDDED_BYTES", 0)
        room.grade()
        send("Navigate", url=address(room))
        keys(up)
        eventually(lambda: [1200, 1600] in ask(SIZES), "the photograph beside the page shows")
        assert ask("mark.value") == "1.5"
