"""An instructor's edition: a copy of the package, under a _toc.yml that has been changed."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from book_site import contents
from linreg_course.classroom.assign.assignment import new_assignment, save_assignment
from linreg_course.exercises.parser import read_exercise
from tests.book.contents import ROOT
from tests.exercises.manual import FUNCTION
from tools import make_exercises

KEPT = [
    "01-model",
    "02-cost",
    "categorical",
    "13-inference",
    "03-gradient-descent",
    "04-feature-scaling",
]
OWN = FUNCTION.replace('"cost"', '"categorical"').replace('"Residuals"', '"Dummies"')


def write_book(folder, stems):
    (folder / "chapters").mkdir(exist_ok=True)
    for stem in stems:
        notebook = new_notebook(cells=[new_markdown_cell(f'# On "{stem}"')])
        nbformat.write(notebook, folder / "chapters" / f"{stem}.ipynb")
    listed = "".join(f"  - file: chapters/{stem}\n" for stem in stems)
    exercises = "  - file: exercises/index\n  - file: exercises/12-noise\n"
    toc = f"parts:\n- numbered: true\n  chapters:\n{listed}- chapters:\n{exercises}"
    (folder / "_toc.yml").write_text(toc)


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    """Evaluates an expression in the edition, which has no YAML parser and no other files."""
    folder = tmp_path_factory.mktemp("edition")
    write_book(folder, KEPT)
    shutil.copytree(ROOT / "linreg_course", folder / "linreg_course")
    (folder / contents.EDITION).write_text(contents.edition(folder), "utf-8")
    (folder / "private").mkdir()
    (folder / "private" / "own-miss.md").write_text(OWN, "utf-8")
    stored = [
        ROOT / "tests/exercises/format-1" / name
        for name in ("a-range-for-the-seller.md", "the-textbook-slope.md")
    ]
    stored += ROOT.glob("linreg_course/exercises/bank/12-noise/*-only-the-averages.md")
    save_assignment(new_assignment("hw", "", "", list(map(read_exercise, stored))), folder / "hw")

    def evaluate(expression):
        program = f"""
import json, pathlib, sys
sys.modules["yaml"] = None
from linreg_course import check, load_exercises
from linreg_course.classroom.assign.assignment import load_assignment
from linreg_course.classroom.assign.selection import select
from linreg_course.exercises.book import renumbered
print(json.dumps({expression}))"""
        settings = os.environ | {"PYTHONPATH": str(ROOT), "LINREG_BOOK_URL": "http://localhost"}
        command = [sys.executable, "-c", program]
        run = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
        return run.stderr if run.returncode else json.loads(run.stdout.splitlines()[-1])

    return evaluate


def test_the_package_and_the_list_of_sets_follow_the_table_of_contents():
    toc = (ROOT / "_toc.yml").read_text("utf-8")
    assert (ROOT / contents.EDITION).read_text("utf-8") == contents.edition(), "make refresh"
    assert make_exercises.with_sets(toc) == toc, "make refresh"
    assert {path.stem for path in ROOT.glob("exercises/*/*.ipynb")} == set(make_exercises.sets())


def test_sets_are_numbered_and_ordered_as_the_edition_is(edition):
    sets = edition(
        "list({e.set_name: e.chapter for e in load_exercises('private').values()}.items())"
    )
    chapters = [[stem, number] for number, stem in enumerate(KEPT, start=1)]
    assert [entry for entry in sets if not entry[0].startswith("review")] == chapters
    assert sets.index(["review-1", 6]) > sets.index(["04-feature-scaling", 6])


def test_exercises_are_chosen_by_the_editions_numbers_and_names(edition):
    chosen = "[e.id for word in ('3', 'categorical') for e in select([word], ['private'])]"
    assert edition(chosen)[-1] == "own-miss"
    assert edition("select(['4']) == select(['inference']) == select(['11-inference'])") is True
    assert "leaves out the chapter “Noise”" in edition("select(['12-noise'])")
    assert "leaves out 'ridge'" in edition("select(['ridge'])")
    assert edition("check('ridge', None).status") == "error"


def test_stored_exercises_are_marked_and_point_to_the_right_reading(edition):
    assert edition(
        "[(e.try_answer(e.answer_from(e.solution)).passed, str(e.section.home), e.section.link())"
        " for e in load_assignment(pathlib.Path('hw')).exercises]"
    ) == [
        [True, "Chapter 4", "http://localhost/chapters/13-inference.html#prediction-intervals"],
        [True, "The omitted chapter “Numerical accuracy”", None],
        [True, "The omitted chapter “Noise”", None],
    ]


def test_prose_cites_the_editions_numbers(edition):
    texts = {
        "As in Chapter 13's fit, and Chapter 2.": "As in Chapter 4's fit, and Chapter 2.",
        "See chapters 3 and\n13.": "See chapters 4 and 5.",
        "Chapters 1 to 4": "Chapters 1, 2, 5 and 6",
        "So. Chapter 12 did, in Chapter 12.": (
            "So. The omitted chapter “Noise” did, in the omitted chapter “Noise”."
        ),
        "in Chapters 3 and 12": "in Chapter 5 and the omitted chapter “Noise”",
        "`Chapter 3`, Chapter 30, Chapter 3000": "`Chapter 3`, Chapter 30, Chapter 3000",
    }
    assert edition(f"list(map(renumbered, {list(texts)}))") == list(texts.values())


def test_the_sites_links_are_renumbered_and_those_to_dropped_pages_undone(edition):
    pytest.importorskip("sphinx")
    page = (
        "[13](13-inference.ipynb#A), [Chapter 12](12-noise.ipynb), [sums](../exercises/12-noise.md)"
    )
    mend = "__import__('book_site.edition').edition.for_edition"
    with_yaml = "sys.modules.pop('yaml')"
    assert edition(f"{with_yaml} or {mend}({page!r}, 'chapters/02-cost', set())") == (
        "[4](13-inference.ipynb#A), the omitted chapter “Noise”, sums (not in this edition)"
    )


def test_a_faulty_table_of_contents_is_refused(tmp_path):
    write_book(tmp_path, ["02-cost", "09-cost"])
    with pytest.raises(ValueError, match="two chapters called 'cost'"):
        contents.edition(tmp_path)
    (tmp_path / "chapters" / "09-cost.ipynb").unlink()
    with pytest.raises(ValueError, match="chapters/09-cost, and there is no such"):
        contents.edition(tmp_path)
