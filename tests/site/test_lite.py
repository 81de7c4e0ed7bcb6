"""The exercises in JupyterLite, with no other host in reach."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from linreg_course import load_exercises
from tests.book.contents import ROOT, outputs, read, text_of
from tests.site.browsing import choose, unavailable, wait_for_kernel

PRACTICE = sorted(ROOT.glob("exercises/practice/*.ipynb"))
IN_THE_BROWSER = [path.name for path in PRACTICE if "needs" not in read(path).metadata]

WRONG = 'check("cost-function", lambda X, y, theta: np.mean((X @ theta - y) ** 2))'
RIGHT = 'check("cost-function", lambda X, y, theta: np.mean((X @ theta - y) ** 2) / 2)'

RUN_SOLUTIONS = """
import linreg, linreg_course
from IPython.utils.capture import capture_output

with capture_output() as shown:
    for source in {sources!r}:
        exec(source, globals())
passed = sum("Passed" in output.data["text/plain"] for output in shown.outputs)
print(passed, "passed; the same numbers:", shown.stdout == {printed!r})
"""


@pytest.fixture(autouse=True)
def built_with_lite(build):
    if not (build / "html" / "lite").exists():
        unavailable("the site was built without JupyterLite, which needs npm")


def run_first_cell(page, *lines):
    """Add lines to the notebook's first code cell, run it and return its output."""
    wait_for_kernel(page)
    cell = page.locator(".jp-Notebook:visible .jp-CodeCell").first
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text("".join(f"\n{line}" for line in lines))
    page.keyboard.press("ControlOrMeta+Enter")
    return cell.locator(".jp-OutputArea")


def upload_and_open(page, notebook):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(notebook)
    page.locator(".jp-DirListing-item", has_text=notebook.name).dblclick()


def follow(link):
    with link.page.context.expect_page() as opened:
        link.click()
    return opened.value


def test_each_exercise_page_has_a_button_to_its_own_notebook(build):
    assert len(IN_THE_BROWSER) >= 12
    for notebook in PRACTICE:
        page = (build / "html" / "exercises" / f"{notebook.stem}.html").read_text("utf-8")
        runs = notebook.name in IN_THE_BROWSER
        assert (f"lite/lab/index.html?path={notebook.name}" in page) == runs
        assert (build / "html" / "lite" / "files" / notebook.name).exists() == runs


def test_a_page_opened_from_disk_has_no_dead_button(build, visit):
    page = visit((build / "html/exercises/02-cost.html").resolve().as_uri()).page
    expect(page.locator(".practice")).to_contain_text("make serve")
    expect(page.locator(".practice-button")).to_have_count(0)


def test_a_learner_is_corrected_passes_and_keeps_the_work(site, visit, tmp_path):
    page = follow(visit(f"{site}/exercises/02-cost.html").page.locator(".practice-button").first)

    chapter = follow(page.locator(".jp-MarkdownOutput a[href*='chapters/']").first)
    expect(chapter.locator("article h1")).to_contain_text("The cost")
    chapter.close()

    output = run_first_cell(page, "print(len(linreg.datasets.load_houses().price))", WRONG)
    expect(output).to_contain_text("exactly twice too large")
    expect(output).to_contain_text("21613")
    section = follow(output.locator("a"))
    expect(section.locator("section:target > h2")).to_be_visible()
    section.close()

    output = run_first_cell(page, RIGHT)
    expect(output).to_contain_text("Passed: cost-function")

    # Nobody presses Save.
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.reload()
    expect(output).to_contain_text("Passed: cost-function")

    with page.expect_download() as download:
        choose(page, "File", "Download")
    download.value.save_as(tmp_path / "kept.ipynb")
    assert any(RIGHT in cell.source for cell in read(tmp_path / "kept.ipynb").cells)


def test_an_assignment_can_be_uploaded_and_run(site, visit, tmp_path):
    command = Path(sys.executable).with_name("linreg-course")
    subprocess.run([command, "assign", "cost-function", "--out", tmp_path / "hw1"], check=True)
    (notebook,) = (tmp_path / "hw1" / "student").glob("*.ipynb")

    page = visit(f"{site}/lite/").page
    upload_and_open(page, notebook)
    run_first_cell(page, 'student = "s123"')
    choose(page, "Run", "Run All Cells")
    expect(page.locator(".jp-OutputArea", has_text="cost-function")).to_be_visible()
    expect(page.locator(".jp-OutputArea", has_text="Traceback")).to_have_count(0)
    expect(run_first_cell(page, RIGHT)).to_contain_text("Passed: cost-function")


def code_that_needs_only_numpy(notebook):
    elsewhere = [f"`{exercise.id}`" for exercise in load_exercises().values() if exercise.needs]
    runs_here = True
    for cell in read(notebook).cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            runs_here = not any(name in cell.source for name in elsewhere)
        elif cell.cell_type == "code" and runs_here:
            yield cell


def test_every_solution_passes_in_the_browser_with_the_same_numbers(site, visit, tmp_path):
    """The browser's NumPy is a 32-bit build of another version. Marks must not depend on that."""
    notebooks = [ROOT / "exercises" / "solutions" / name for name in IN_THE_BROWSER]
    cells = [cell for path in notebooks for cell in code_that_needs_only_numpy(path)]
    code = RUN_SOLUTIONS.format(
        sources=[cell.source for cell in cells],
        printed="".join(out.text for out in outputs(cells) if out.get("name") == "stdout"),
    )
    kernel = {"kernelspec": read(notebooks[0]).metadata.kernelspec}
    together = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=kernel)
    nbformat.write(together, tmp_path / "solutions.ipynb")

    page = visit(f"{site}/lite/").page
    upload_and_open(page, tmp_path / "solutions.ipynb")
    wait_for_kernel(page)
    choose(page, "Run", "Run All Cells")
    checks = sum("Passed" in text_of(output) for output in outputs(cells))
    expect(page.locator(".jp-OutputArea")).to_contain_text(
        f"{checks} passed; the same numbers: True", timeout=180_000
    )
