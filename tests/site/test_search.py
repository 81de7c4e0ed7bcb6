"""Search leads to the section that teaches a term, however the reader spells it."""

import re

import pytest
from playwright.sync_api import expect

from linreg_course.exercises.book import find_chapter
from tests.site.browsing import Visit
from tests.site.test_navigation import parse

TAUGHT_IN = {
    "02-cost": ["R2", "R²", "r-squared", "loss function", "RMSE"],
    "04-feature-scaling": ["standardize", "Standardisation", "z-score", "z scores", "zscore"],
    "05-learning-rate": ["eigenvalues", "Hessian", "eigenvaleus"],
    "06-normal-equation": ["singular", "normal equations"],
    "08-evaluation": ["cross validation"],
    "09-regularization": ["L2", "regularization", "L1 penalty"],
    "13-inference": ["p-value", "what is a p value?"],
    "15-numerical-accuracy": ["lstsq"],
}


@pytest.fixture(scope="module")
def page(site, browser):
    seen = Visit(browser)
    seen.page.goto(f"{site}/search.html")
    yield seen.page
    assert seen.problems == []


def search(page, query):
    page.locator(".book-search input").fill(query)
    expect(page.get_by_role("status")).to_contain_text(f"“{query}”")
    return page.locator(".book-search li")


@pytest.mark.parametrize(
    ("query", "chapter"),
    [(q, name) for name, some in TAUGHT_IN.items() if find_chapter(name).file for q in some],
)
def test_the_teaching_section_comes_first_with_a_clean_excerpt(page, query, chapter):
    hits = search(page, query)
    assert re.match(rf"chapters/{chapter}.html#.", hits.first.locator("a").get_attribute("href"))
    assert re.findall(r"\\[a-z(]+|\.pdf|Show the code", "".join(hits.all_inner_texts())) == []


def test_every_term_of_the_glossary_leads_where_the_glossary_does(page, build):
    links = parse(build / "html/reference/glossary.html").select("article td:first-child a")
    assert len(links) > 50
    found = page.evaluate(
        "names => names.map(name => findTerms(name).map(hit => `../${hit.address}`))",
        [link.text.split(",")[0] for link in links],
    )
    lost = [a.text for a, hits in zip(links, found, strict=True) if a["href"] not in "".join(hits)]
    assert lost == []


def test_a_query_stays_text(page):
    search(page, "<img src=x>")
    expect(page.locator(".book-search img")).to_have_count(0)


def test_the_search_field_works_on_a_page_opened_from_disk(build, visit):
    page = visit((build / "html/chapters/01-model.html").resolve().as_uri()).page
    page.locator(".search-button-field:visible").click()
    page.locator("input[type=search]:visible").fill("lasso")
    page.keyboard.press("Enter")
    page.locator(".book-search li a").first.click()
    expect(page.locator("section:target > h2")).to_contain_text("Lasso")
