"""Addresses that the first edition put into handouts and feedback."""

import pytest
from playwright.sync_api import expect

from linreg_course.exercises.book import Section, find_chapter

LINKS = [  # the old address, the page that it must reach, and the heading there
    ("chapters/11-diagnostics.html#leverage", "11-diagnostics", "Leverage"),
    ("chapters/11-diagnostics.html#standard-errors", "13-inference", "Standard errors"),
    ("chapters/11-diagnostics.html#collinearity", "13-inference", "Collinearity"),
    ("chapters/11-diagnostics.html#the-bootstrap", "13-inference", "The bootstrap"),
    ("chapters/11-diagnostics.html#prediction-intervals", "13-inference", "Prediction intervals"),
    ("chapters/11-diagnostics.html#the-bedroom-puzzle", "14-causes", "The bedroom puzzle"),
    ("chapters/12-numerical-accuracy.html#qr", "15-numerical-accuracy", "QR"),
    ("chapters/13-capstone.html#categories", "16-capstone", "Categories"),
    ("chapters/13-capstone.html#your-own-data", "17-your-own-data", "The template"),
    ("exercises/11-diagnostics.html#leave-one-out-for-free", "11-diagnostics", "for free"),
    ("exercises/11-diagnostics.html#what-moves-the-error-bar", "13-inference", "What moves"),
    ("exercises/11-diagnostics.html#a-range-for-the-seller", "13-inference", "the seller"),
    ("exercises/11-diagnostics.html#an-over-confident-bootstrap", "13-inference", "bootstrap"),
    ("exercises/11-diagnostics.html#an-error-bar-for-the-extension", "13-inference", "extension"),
    ("exercises/11-diagnostics.html#does-a-house-gain-by-growing-old", "14-causes", "growing old"),
    ("exercises/12-numerical-accuracy.html#build-qr-yourself", "15-numerical-accuracy", "Build QR"),
]


def kept(*pages):
    """Whether this edition has the chapters of these pages."""
    return all(find_chapter(page.partition(".html")[0]).file for page in pages)


@pytest.mark.parametrize(("old", "stem", "heading"), [link for link in LINKS if kept(*link[:2])])
def test_an_old_link_reaches_its_section(site, visit, old, stem, heading):
    page = visit(f"{site}/{old}").page
    expect(page.locator("section:target > h2")).to_contain_text(heading)
    assert page.url.startswith(f"{site}/{old.split('/')[0]}/{stem}.html#")
    expect(page.locator("section:target > h2")).to_be_in_viewport()


def test_a_renamed_page_leads_on_and_does_not_trap_the_back_button(site, visit):
    if not kept("capstone"):
        pytest.skip("this edition leaves the chapter out")
    page = visit(f"{site}/index.html").page
    page.goto(f"{site}/chapters/13-capstone.html")
    page.wait_for_url(f"{site}/chapters/16-capstone.html")
    page.go_back()
    expect(page).to_have_url(f"{site}/index.html")


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        (
            "11-diagnostics.html#collinearity",
            str(find_chapter(13)),
            "13-inference.html#collinearity",
        ),
        ("12-numerical-accuracy.html", "a new address", "15-numerical-accuracy.html"),
    ],
)
def test_with_no_script_there_is_a_link_to_follow(site, visit, old, text, new):
    if not kept(old, new):
        pytest.skip("this edition leaves the chapter out")
    page = visit(f"{site}/chapters/{old}", java_script_enabled=False).page
    (link,) = page.locator(".moved a:visible, #new-address").all()
    assert text in link.inner_text()
    link.click()
    expect(page).to_have_url(f"{site}/chapters/{new}")


@pytest.mark.skipif(not kept("causes"), reason="this edition leaves the chapter out")
def test_a_link_to_a_heading_with_punctuation(site, visit):
    section = Section(find_chapter(14), "Simpson's paradox")
    page = visit(f"{site}/{section.page}").page
    expect(page.locator("section:target > h2")).to_contain_text("Simpson")
