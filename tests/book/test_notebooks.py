"""What nbval cannot see: unrun cells, exemptions, figures and the numbers in the prose."""

import re

import nbformat
import pytest
from nbval.plugin import find_comment_markers, find_metadata_tags

from tests.book import contents
from tests.book.contents import CHAPTERS, LESSONS, ROOT, name_of, outputs, read, text_of
from tests.book.quoted_numbers import UNCOMPARED, unsupported

SOLUTIONS = sorted(ROOT.glob("exercises/solutions/*.ipynb"))
each_notebook = pytest.mark.parametrize("path", CHAPTERS + SOLUTIONS, ids=name_of)
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=name_of)


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


def is_figure(output):
    return "image/png" in output.get("data", {})


def test_every_page_is_in_the_table_of_contents():
    """An edition may keep the file of a chapter that it leaves out."""
    pages = [
        path
        for folder in ("exercises", "reference", "instructors")
        for path in (ROOT / folder).iterdir()
        if path.suffix in (".ipynb", ".md")
    ]
    assert {name_of(path) for path in pages} <= set(contents.PAGES)


@each_notebook
def test_every_cell_was_run_once_from_the_top(path):
    nbformat.validate(read(path))
    counts = [cell.execution_count for cell in code_cells(path)]
    assert counts == list(range(1, len(counts) + 1)), "run `make refresh`"


@each_notebook
def test_only_timings_are_exempt_from_comparison(path):
    for cell in code_cells(path):
        assert not list(find_comment_markers(cell.source)), cell.source
        exemptions = dict(find_metadata_tags(cell.metadata))
        assert "skip" not in exemptions, cell.source
        if UNCOMPARED in cell.metadata.get("tags", []):
            assert re.search(r"timeit|perf_counter|seconds", cell.source), cell.source
        else:
            assert exemptions.get("check", True), cell.source


@each_notebook
def test_no_output_names_a_file_on_the_computer_that_made_it(path):
    for output in outputs(read(path).cells):
        text = "\n".join([text_of(output), *output.get("traceback", [])])
        assert not re.search(r"site-packages|ipykernel_\d|(/\w+){2,}\.py|\b[A-Z]:\\", text)


@each_chapter
def test_every_bold_number_is_printed_above(path):
    assert unsupported(read(path).cells) == []


@each_chapter
def test_every_figure_is_described(path):
    for figure in filter(is_figure, outputs(read(path).cells)):
        alt = figure.metadata.get("image/png", {}).get("alt", "")
        assert len(alt.split()) >= 5, text_of(figure)
        assert text_of(figure) == alt


@each_chapter
def test_every_figure_has_a_caption(path):
    for figure in filter(is_figure, outputs(read(path).cells)):
        assert "<figcaption>" in figure.data["text/html"], text_of(figure)


@each_chapter
def test_a_section_with_a_still_figure_also_prints_or_asserts_a_result(path):
    """nbval passes any picture. An interactive figure's readout is text, and is compared."""
    sections = {"the opening": (cells := [])}
    for cell in read(path).cells:
        if cell.cell_type == "code":
            cells.append(cell)
        elif headings := re.findall(r"^## .*", cell.source, re.MULTILINE):
            sections[headings[-1]] = cells = []

    for heading, cells in sections.items():
        if any(map(is_figure, outputs(cells))):
            printed = not all(map(is_figure, outputs(cells))) or contents.explorers(cells)
            assert printed or any("assert" in cell.source for cell in cells), heading


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_each_lesson_has_an_interactive_figure(path):
    assert contents.explorers(read(path).cells)


def test_there_is_plenty_to_drag():
    written = ROOT.glob("chapters/*.ipynb")  # whether or not this edition keeps them
    figures = [markup for path in written for markup in contents.explorers(read(path).cells)]
    kinds = [{c["kind"] for c in contents.frames_of(markup)["controls"]} for markup in figures]
    assert len(kinds) >= 25
    assert sum("handle" in kind for kind in kinds) >= 10


@each_chapter
def test_interactive_figures_are_light(path):
    for markup in contents.explorers(read(path).cells):
        assert len(markup.encode()) < 300_000


def test_nothing_tells_the_reader_to_install_a_strangers_package():
    texts = [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/**/*.md"), *ROOT.glob("[a-z]*/**/*.ipynb")]
    by_name = re.compile(r"pip install (-\S+ )*linreg(-book)?(?![\w./-])")
    assert [path for path in texts if by_name.search(path.read_text("utf-8"))] == []
