"""A handout's data files in JupyterLite, whose disk is the browser's own storage."""

from dataclasses import replace

from playwright.sync_api import expect

from linreg_course import load_exercises
from linreg_course.classroom.assign.assignment import new_assignment
from linreg_course.classroom.assign.cells import NotebookCell, write_notebook
from tests.site.browsing import choose, wait_for_kernel
from tests.site.test_lite import built_with_lite, upload_and_open  # noqa: F401

FILES = {
    "rents.csv": "\ufefftown,rent\r\nŁódź,820\r\n".encode(),
    "old rents.csv": "town\r\nCafé\r\n".encode("cp1252"),
    "rents.json": b'{"rent":  820.0}\n',
    "rents.xlsx": bytes(range(256)) * 100,
}
COMPARE = f"""
runs = globals().get("runs", 0) + 1
changed = [name for name, content in {FILES}.items() if open(name, "rb").read() != content]
print(f"Run {{runs}} changed {{changed}}")"""


def test_every_byte_arrives_and_a_second_run_makes_no_copies(site, visit, tmp_path):
    exercise = replace(load_exercises()["cost-function"], files=tuple(FILES.items()))
    handout = new_assignment("hw1", "Homework", "", [exercise]).handout
    opening = [cell for cell in handout if not cell.exercise]
    write_notebook(tmp_path / "hw1.ipynb", [*opening, NotebookCell("code", COMPARE)])

    page = visit(f"{site}/lite/").page
    upload_and_open(page, tmp_path / "hw1.ipynb")
    wait_for_kernel(page)
    expect(page.locator(".jp-InputPlaceholder")).to_contain_text("Run this cell to get rents.csv")
    for run in (1, 2):
        choose(page, "Run", "Run All Cells")
        expect(page.locator(".jp-OutputArea").last).to_contain_text(f"Run {run} changed []")
    expect(page.locator(".jp-OutputArea", has_text="You had a different")).to_have_count(0)
