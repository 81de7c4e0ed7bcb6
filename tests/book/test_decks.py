"""The decks' format, and that each deck still says what its chapter does."""

import re

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from book_site.slides import DeckError
from book_site.slides.deck import read_deck
from tests.book.contents import DECKS, ROOT, outputs, read, text_of
from tests.book.quoted_numbers import numbers, unsupported

each_deck = pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
QUESTION = """*Question 1.* Two and two?

<details>
<summary>(a) $5$</summary>

Not quite. See [sums](#Sums).

</details>

<details>
<summary>(b) 4</summary>

Right. Count them.

</details>

*Question 12.* Another?
"""
PRINTED = new_output("stream", name="stdout", text="a < b\n  slope: 2\nsame as linreg's: True\n")
PLAIN_FIGURE = new_output("display_data", {"image/png": "AAAA", "text/plain": 'A "line"'})
CHAPTER = new_notebook(
    cells=[
        new_code_cell(metadata={"name": "fit"}, outputs=[PRINTED, PLAIN_FIGURE]),
        new_markdown_cell(QUESTION),
    ]
)


def chapter_of(deck):
    return read(ROOT / "chapters" / f"{deck.stem}.ipynb")


def slide(body):
    return read_deck(f"# Title\n\n## Point\n{body}", CHAPTER)[1]


@each_deck
def test_every_slide_has_notes_and_something_to_see(deck):
    for each in read_deck(deck.read_text("utf-8"), chapter_of(deck)):
        assert each.notes and (each.parts or each.figure), each.heading.text


@each_deck
def test_a_deck_shows_only_code_that_its_chapter_runs(deck):
    code = "\n".join(cell.source for cell in chapter_of(deck).cells if cell.cell_type == "code")
    known = {line.partition("  #")[0].strip() for line in code.splitlines()}
    shown = "".join(re.findall(r"```python\n(.*?)```", deck.read_text("utf-8"), re.DOTALL))
    assert [line for line in shown.splitlines() if line.strip() not in known] == []


@each_deck
def test_a_deck_quotes_only_its_chapters_numbers(deck):
    cells, text = chapter_of(deck).cells, deck.read_text("utf-8")
    assert (
        unsupported([*(c for c in cells if c.cell_type == "code"), new_markdown_cell(text)]) == []
    )

    def long_numbers(source):
        found = numbers(re.sub(r"\{,\}|(?<=\d)_", ",", source))
        return {number.lstrip("-") for number in found if sum(map(str.isdigit, number)) > 2}

    chapter = [*(cell.source for cell in cells), *map(text_of, outputs(cells))]
    assert long_numbers(text) - long_numbers("\n".join(chapter)) == set()


def test_a_result_is_text_and_leaves_out_the_line_for_the_tests():
    assert slide("@output fit").parts[0].text == "a < b\n  slope: 2"
    assert slide("@output fit | slope").parts[0].text == "  slope: 2"


def test_a_plain_matplotlib_figure_keeps_its_description():
    assert slide("@figure fit").figure.img["alt"] == 'A "line"'


def test_each_pause_holds_back_what_follows_it():
    made = slide("? Why?\n\none\n\n. . .\n\n@figure fit\n\ntwo\n\n. . .\n\nthree\n\n> Say this.")
    steps = [part.get("data-fragment-index") for part in [*made.parts, made.figure]]
    assert (made.question, steps) == ("Why?", [None, "0", "1", "0"])
    assert "Say this." in made.notes[0]


def test_a_quick_question_marks_its_right_choice_and_gives_the_notes_every_reason():
    made = slide("@question 1")
    stem, choices = made.parts
    assert stem.text == "Two and two?"
    assert [bool(item.select(".fragment")) for item in choices("li")] == [False, True]
    assert "See sums." in BeautifulSoup(made.notes[0], "html.parser").text


def test_code_and_prices_are_not_taken_for_markup():
    code, prices = slide("```python\n@cache\n## note\n```\n\nFrom $200 to $300").parts
    assert (code.text, prices.text) == ("@cache\n## note\n", "From $200 to $300")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("@figure fitt", "no cell named 'fitt'. Its names are: fit"),
        ("@figure fit 2", "no figure 2: it draws 1"),
        ("@figure fit\n\n@figure fit", "room for one figure"),
        ("@output fit | intercept", "no line that starts with 'intercept'"),
        ("@question 3", "no Question 3"),
        ("@picture fit", "is not @figure NAME"),
        ("Look:\n@figure fit", "blank line"),
        ("one\n. . .\ntwo", "blank line"),
        ("? Why?\nBecause.", "blank line"),
        ("> Say this.\n@figure fit", "blank line"),
    ],
)
def test_a_slip_is_named_with_its_slide(body, cause):
    with pytest.raises(DeckError, match=f"Point.*{cause}"):
        slide(body)


def test_a_deck_needs_a_title_and_formulas_that_can_be_read():
    with pytest.raises(DeckError, match="start with its title"):
        read_deck("## Point", CHAPTER)
    with pytest.raises(DeckError, match=r"\\thetta"):
        slide(r"$\thetta$")
