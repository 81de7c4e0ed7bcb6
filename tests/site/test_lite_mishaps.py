"""What goes wrong for a newcomer in JupyterLite: two tabs, endless loops and stray keys."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.browsing import PHONE, SUB_PATH, wait_for_kernel
from tests.site.test_lite import built_with_lite  # noqa: F401

# The browser's databases, after a learner had worked in the first edition's JupyterLite.
FIRST_EDITION = Path(__file__).with_name("first-edition-storage.json")
SOURCES = "jupyterapp.shell.currentWidget.context.model.toJSON().cells.map(cell => cell.source)"


@pytest.fixture
def lab(site):
    return f"{site}/lite/lab/index.html?path="


def message(page):
    return page.locator(".Toastify")


def first_editor(page):
    return page.locator(".jp-Notebook:visible .jp-CodeCell .cm-content").first


def replace_and_run(page, code):
    first_editor(page).fill(code)
    page.keyboard.press("ControlOrMeta+Enter")
    return page.locator(".jp-OutputArea").first


def wait_until_saved(page):
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)


def test_two_tabs_lose_no_work(lab, visit):
    old = visit(f"{lab}01-model.ipynb").page
    expect(first_editor(old)).to_contain_text("import")
    first_editor(old).fill("first = 1")
    old.evaluate("for (let i = 0; i < 5; i++) dispatchEvent(new Event('blur'))")  # saves overlap
    wait_until_saved(old)

    new = old.context.new_page()
    new.goto(f"{lab}02-cost.ipynb")
    expect(first_editor(new)).to_be_visible()
    expect(new.locator(".jp-NotebookPanel")).to_have_count(1)
    new.locator(".jp-DirListing-item", has_text="01-model").dblclick()
    expect(first_editor(new)).to_have_text("first = 1")
    first_editor(new).fill("newer = 2")
    wait_until_saved(new)

    old.bring_to_front()
    expect(message(old)).to_contain_text("open in another tab")
    expect(old.locator(".jp-NotebookPanel")).to_have_count(0)
    old.get_by_role("button", name="Work on it here").click()
    expect(first_editor(old)).to_have_text("newer = 2")
    expect(new.locator(".jp-NotebookPanel")).to_have_count(1)
    expect(old.locator(".jp-Dialog")).to_have_count(0)


def test_stop_ends_a_loop_and_errors_say_what_to_do(lab, visit):
    page = visit(f"{lab}02-cost.ipynb").page
    wait_for_kernel(page)
    output = replace_and_run(page, "n = 0\nwhile True: print(n)")
    expect(output).to_contain_text("The rest of this output is not shown")
    page.locator("[data-command='notebook:interrupt-kernel']").click()
    expect(message(page)).to_contain_text("Python has restarted")
    expect(first_editor(page)).to_contain_text("while True")

    expect(replace_and_run(page, "n")).to_contain_text("Run All Above Selected Cell")
    expect(replace_and_run(page, "import matplotlib.pyplot")).to_contain_text("has no matplotlib")
    expect(output).not_to_contain_text("Traceback")

    replace_and_run(page, "import js; js.close()")  # the worker dies, and says nothing
    replace_and_run(page, "1 + 1")
    expect(message(page)).to_contain_text("Python has not answered")
    expect(message(page)).not_to_contain_text("Python has restarted")  # the first time's message
    page.get_by_role("button", name="Restart Python").click()
    expect(message(page)).to_contain_text("Python has restarted")
    wait_for_kernel(page)
    expect(replace_and_run(page, "6 * 7")).to_contain_text("42")


def test_stray_keys_and_clicks_do_no_harm_and_a_fresh_copy_keeps_the_work(lab, visit):
    page = visit(f"{lab}02-cost.ipynb").page
    expect(first_editor(page)).to_contain_text("import")
    before = page.evaluate(SOURCES)
    page.locator(".jp-MarkdownOutput h1").click()
    page.keyboard.type("xdd1m")
    expect(message(page)).to_contain_text("That is the question")
    page.locator("summary", has_text="Hint 1").first.dblclick()
    expect(page.locator(".jp-Notebook details[open]")).to_have_count(1)
    expect(page.locator(".jp-MarkdownCell:not(.jp-mod-rendered)")).to_have_count(0)
    assert page.evaluate(SOURCES) == before

    written = before.index("*Write your answer here.*")
    page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({written})")
    page.locator("em", has_text="Write your answer here.").click()
    page.keyboard.type("x is added")
    assert page.evaluate(SOURCES) == [*before[:written], "x is added", *before[written + 1 :]]

    page.get_by_role("button", name="Fresh copy").click()
    expect(message(page)).to_contain_text("This is a fresh copy")
    assert page.evaluate(SOURCES) == before
    page.locator(".jp-DirListing-item", has_text="02-cost (copy)").dblclick()
    page.wait_for_function(f"{SOURCES}.includes('x is added')")


def test_what_the_first_edition_saved_opens_even_on_a_phone(site, lab, visit):
    databases = json.loads(FIRST_EDITION.read_text("utf-8"))
    origin = {"origin": site.removesuffix(SUB_PATH), "localStorage": [], "indexedDB": databases}
    stored = {"cookies": [], "origins": [origin]}
    page = visit(f"{lab}12-numerical-accuracy.ipynb", storage_state=stored, **PHONE).page
    expect(page.locator(".jp-OutputArea").first).to_contain_text("saved with the first edition")
    expect(page.locator(".jp-FileBrowser")).to_be_hidden()
    assert first_editor(page).bounding_box()["width"] > 0.7 * PHONE["viewport"]["width"]
