"""Each deck, opened from disk with no network."""

import re

import pytest
from playwright.sync_api import expect

from tests.book.contents import DECKS
from tests.site.browsing import unavailable
from tests.site.sliders import by_mouse, check_sliders

# Each slide is measured before and after its answer.
CRAMPED = """() => Reveal.getSlides().filter((slide, number) => [-1, 99].some((step) => {
  Reveal.slide(number, 0, step);
  const room = slide.querySelector(".room");
  const small = (part) => parseFloat(getComputedStyle(part).fontSize) < 28;
  return room.scrollHeight > room.clientHeight || room.scrollWidth > room.clientWidth
    || (room.style.getPropertyValue("--scale") || 1) < 1
    || [...room.querySelectorAll("p, li, td, pre")].some(small);
})).map((slide) => slide.querySelector("h1, h2").textContent)"""
GO_TO = "part => Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector(part)), 0, -1)"
each_deck = pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)


@pytest.fixture
def open_deck(build, visit):
    if not (build / "slides").exists():
        unavailable("the slides are not built: run `make slides`")

    def opened(deck, query=""):
        page = visit((build / "slides" / f"{deck.stem}.html").resolve().as_uri() + query).page
        page.wait_for_selector(".reveal.ready")
        expect(page.locator(".linreg-explorer:not(.live)")).to_have_count(0)
        page.evaluate("document.fonts.ready")
        return page

    return opened


def first_with(text):
    return next(deck for deck in DECKS if text in deck.read_text("utf-8"))


@each_deck
def test_every_slide_fits_in_large_type_and_every_figure_moves(open_deck, deck):
    page = open_deck(deck)
    assert page.evaluate(CRAMPED) == []
    for figure in page.locator(".linreg-explorer").all():
        figure.evaluate("f => Reveal.slide(Reveal.getSlides().indexOf(f.closest('section')), 0, 9)")
        check_sliders(figure, by_mouse)
        for button in figure.locator(".controls button").all():
            expect(button).to_be_visible()


def test_the_arrow_keys_turn_the_slides_after_a_drag(open_deck):
    page = open_deck(first_with("@figure"))
    page.evaluate(GO_TO, "output")
    by_mouse(page.locator("section.present").locator(".handle, input").first)
    before = page.evaluate("Reveal.getIndices()")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices()") != before


def test_a_question_keeps_its_answer_until_a_key_is_pressed(open_deck):
    page = open_deck(first_with("@question"))
    page.evaluate(GO_TO, ".choices")
    answers = page.locator("section.present").locator("h2, .choices .fragment")
    expect(page.locator("section.present .question")).to_be_visible()
    expect(answers.filter(visible=True)).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(answers.filter(visible=True)).to_have_count(2)


def test_a_deck_prints_a_page_for_each_slide_with_its_answer(open_deck):
    deck = first_with("@question")
    page = open_deck(deck, "?print-pdf")
    count = len(re.findall(r"^##? ", deck.read_text("utf-8"), re.MULTILINE))
    expect(page.locator(".pdf-page :is(h1, h2)").filter(visible=True)).to_have_count(count)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == count
