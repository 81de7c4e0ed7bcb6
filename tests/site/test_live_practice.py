"""Exercises and quick questions answered in the page, and the work that is kept."""

import json

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from playwright.sync_api import expect

from linreg_course import load_exercises, my_houses
from tests.book.contents import CHAPTERS, outputs, read, text_of
from tests.site.browsing import PHONE
from tests.site.live import built_live, finish, press, printed, type_code  # noqa: F401

EXERCISES = load_exercises()
RIGHT = EXERCISES["cost-function"].solution
WRONG = RIGHT.replace("(2 * len(y))", "len(y)")


@pytest.fixture
def cost_set(site, visit):
    return visit(f"{site}/exercises/02-cost.html").page


def exercise(page, name):
    return page.locator(f"section:has(> #exercise-{name}) .live-exercise")


def choose(page, question, verdict):
    fold = page.locator(".live-question").nth(question).locator("details", has_text=verdict).first
    fold.locator("summary").click()
    return fold


def download(page, button, folder):
    with page.expect_download() as started:
        press(page.locator(".live-panel"), button)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def load(page, path):
    with page.expect_file_chooser() as chooser:
        press(page.locator(".live-panel"), "Load a file")
    chooser.value.set_files(path)
    return page.locator(".live-panel [role=status]")


def built(build, page):
    return BeautifulSoup((build / "html" / f"{page}.html").read_text("utf-8"), "html.parser")


def settings(within, part):
    return [json.loads(marker.string) for marker in within.select(f"[data-live={part}]")]


@pytest.mark.parametrize("name", sorted({e.set_name for e in EXERCISES.values()}))
def test_each_exercise_has_a_box_unless_it_needs_more_than_the_browser_has(build, name):
    own = [e for e in EXERCISES.values() if e.set_name == name and e.in_browser]
    page = built(build, f"exercises/{name}")
    assert [found["id"] for found in settings(page, "exercise")] == [e.id for e in own]
    for wanted, box in zip(own, page.select(".live-exercise"), strict=True):
        assert len(box("li")) == len(wanted.rubric.splitlines())
        assert wanted.starter in box.text


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_chapter_has_its_questions_and_offers_an_exercise(build, path):
    chapter = built(build, f"chapters/{path.stem}")
    questions = settings(chapter, "question")
    assert len(questions) == sum(cell.source.count("*Question ") for cell in read(path).cells)
    assert len({question["id"] for question in questions}) == len(questions)
    for question, box in zip(questions, chapter.select(".live-question"), strict=True):
        assert len({choice["id"] for choice in question["choices"]}) == len(box("details")) > 1
        assert sum(choice["right"] for choice in question["choices"]) == 1

    if any(e.set_name == path.stem and e.automatic and not e.needs for e in EXERCISES.values()):
        (offered,) = settings(chapter, "exercise")
        assert offered in settings(built(build, f"exercises/{path.stem}"), "exercise")
        section = chapter.select_one(".live-offer").parent
        heading = section.find(["h2", "h3"]).text.replace("’", "'")
        assert EXERCISES[offered["id"]].section.heading in heading


def test_a_function_is_corrected_in_the_chapter_and_passed_on_its_own_page(site, visit):
    page = visit(f"{site}/chapters/02-cost.html").page
    offer = page.locator(".live-offer")
    type_code(offer, "def cost(X, y, theta):\n    print('<i>')\n    return X @ thetta")
    finish(offer, "Check")
    expect(offer.locator(".live-feedback")).to_contain_text("✗ Not yet")
    expect(offer.locator(".live-blamed")).to_contain_text("thetta")
    assert set(printed(offer).split()) == {"<i>"}

    type_code(offer, WRONG)
    expect(offer.get_by_text("Out of date")).to_be_visible()
    finish(offer, "Check")
    expect(offer.locator(".live-feedback")).to_contain_text("twice too large")
    expect(offer.locator(".live-feedback a")).to_have_attribute(
        "href", f"{site}/{EXERCISES['cost-function'].section.page}"
    )

    offer.get_by_role("link", name="Hints and solution").click()
    box = exercise(page, "cost-function")
    expect(box.locator(".cm-content")).to_contain_text("residuals / len(y)")
    expect(box).to_contain_text("To come back to")
    type_code(box, RIGHT)
    finish(box, "Check")
    expect(box.locator(".live-feedback")).to_contain_text("✓ Passed")
    page.reload()
    expect(box).to_contain_text("✓ Done")
    expect(page.locator(".live-tally:visible")).to_contain_text("1/")


def test_a_prediction_and_a_number_of_ones_own_go_into_a_notebook_that_passes(
    site, visit, tmp_path
):
    page = visit(f"{site}/exercises/02-cost.html", **PHONE).page
    box = exercise(page, "what-moves-the-cost")
    expect(box.get_by_role("button", name="Run the code")).to_be_hidden()
    box.get_by_label("cost_factors").fill("1, 100, 1")
    page.keyboard.press("Enter")
    expect(box.locator(".live-feedback")).to_contain_text("✓ Passed")
    finish(box, "Run the code")
    assert printed(box) == "[1, 100, 1]\n"

    box, name = exercise(page, "how-far-out"), 'Zoë "O\'Neil" <b>\\'
    press(box, "Check")
    expect(box.get_by_label("Your name")).to_be_focused()
    page.keyboard.insert_text(name)
    data = {"np": np, "my_houses": my_houses, "student": name}
    exec(load_exercises()["how-far-out"].given, data)
    rmse = ((40_000 + 250 * data["size"] - data["price"]) ** 2).mean() ** 0.5
    type_code(box, "print(price.sum())")
    finish(box)
    assert float(printed(box)) == data["price"].sum()
    box.get_by_label("agents_rmse").fill(f"${rmse:,.0f}")
    finish(box, "Check")
    expect(box.locator(".live-feedback")).to_contain_text("✓ Passed")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    type_code(exercise(page, "cost-function"), RIGHT)
    notebook = read(download(page, "Download as a notebook", tmp_path))
    nbformat.validate(notebook)
    shown = [text_of(output) for output in outputs(NotebookClient(notebook).execute().cells)]
    assert sum("Passed" in text for text in shown) == 3


def test_a_learner_sees_only_their_own_data(site, visit):
    own = EXERCISES["one-step-by-hand"]
    page = visit(f"{site}/exercises/{own.set_name}.html").page
    expect(page.locator(".live-for-another")).to_have_count(0)
    box = exercise(page, own.id)
    box.get_by_label("Your name").fill("Ada")
    finish(box)
    assert str(own.execute("", "Ada")["price"]) in printed(box)
    box.get_by_label("Your name").fill("Bob")
    expect(box.get_by_text("Out of date")).to_be_visible()


def test_a_written_answer_is_compared_with_its_rubric_afterwards(site, visit):
    written = next(e for e in EXERCISES.values() if not e.automatic)
    page = visit(f"{site}/exercises/{written.set_name}.html").page
    box = exercise(page, written.id)
    press(box, "Compare")
    expect(box.get_by_role("checkbox")).to_have_count(0)
    page.keyboard.type("<img src=x> my reasons")
    press(box, "Compare")
    expect(box.get_by_role("checkbox")).to_have_count(len(written.rubric.splitlines()))
    for tick in box.get_by_role("checkbox").all():
        expect(box).to_contain_text("To come back to")
        tick.check()
    page.reload()
    expect(box.get_by_role("textbox")).to_have_value("<img src=x> my reasons")
    expect(box).to_contain_text("✓ Done")


def test_a_missed_question_is_listed_until_it_is_answered_rightly(site, visit):
    page = visit(f"{site}/chapters/02-cost.html").page
    expect(choose(page, 0, "Right.")).to_contain_text("✓ Right: your answer")
    expect(choose(page, 1, "Not quite.")).to_contain_text("✗ Wrong: your answer")
    expect(choose(page, 1, "Right.")).not_to_contain_text("your answer")

    overview = page.context.new_page()
    overview.goto(f"{site}/exercises/index.html")
    missed = overview.locator(".live-panel li a")
    expect(missed).to_have_text(["Question 2"])
    page.goto("about:blank")
    page.goto(missed.get_attribute("href"))
    press(page.locator(".live-question:target"), "Try again")
    for question in range(1, page.locator(".live-question").count()):
        choose(page, question, "Right.")
    expect(missed).to_have_count(0)
    expect(overview.locator(".live-tally:visible")).to_have_text(["✓"])


def test_a_file_carries_work_elsewhere_and_newer_work_stays(cost_set, visit, tmp_path):
    here, there = cost_set, visit(cost_set.url).page
    there.get_by_label("cost_factors").fill("oldest")
    here.get_by_label("cost_factors").fill("<b>from the file")
    here.get_by_label("agents_rmse").fill("older")
    there.get_by_label("agents_rmse").fill("newest")
    file = download(here, "Save to a file", tmp_path)

    expect(load(there, file)).to_contain_text("from the file: 1. Kept because newer here: 1.")
    expect(load(there, file)).to_contain_text("from the file: 0.")
    expect(there.get_by_label("cost_factors")).to_have_value("<b>from the file")
    expect(there.get_by_label("agents_rmse")).to_have_value("newest")


def test_version_1_files_load_and_bad_ones_change_nothing(cost_set, tmp_path):
    item = {"answer/how-far-out": {"text": "42", "time": 1798900000000}}
    good = {"format": "linreg-book-work", "version": 1, "items": item}
    file = tmp_path / "work.json"
    for text, message in [
        ("{", "not a file made by"),
        (json.dumps(good | {"version": 2}), "newer edition"),
        (json.dumps(good | {"items": item | {"name": None}}), "damaged"),
        (" " * 10_000_001, "over 10 MB"),
    ]:
        file.write_text(text)
        expect(load(cost_set, file)).to_contain_text(message)
        expect(cost_set.get_by_label("agents_rmse")).to_have_value("")
    file.write_text(json.dumps(good))
    load(cost_set, file)
    expect(cost_set.get_by_label("agents_rmse")).to_have_value("42")


def test_full_storage_is_reported_and_the_work_can_still_be_saved(cost_set, tmp_path):
    cost_set.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    cost_set.get_by_label("agents_rmse").fill("42")
    expect(cost_set.locator(".live-warning")).to_contain_text("storage is full")
    saved = json.loads(download(cost_set, "Save to a file", tmp_path).read_text("utf-8"))
    assert saved["items"]["answer/how-far-out"]["text"] == "42"
