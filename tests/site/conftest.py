"""The built site, served on this computer under a sub-path, and a Chromium cut off from others."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from linreg_course.exercises.book import PUBLISHED, find_chapter
from tests.book.contents import ROOT
from tests.site.browsing import Visit, serve, unavailable

BROWSERS = ("chromium", "google-chrome", "chromium-browser", "chrome")

expect.set_options(timeout=60_000)  # Python takes a while to start in a busy browser


@pytest.fixture(scope="session")
def build():
    folder = Path(ROOT, os.environ.get("BOOK_BUILD", "_build"))
    if not (folder / "html" / "index.html").exists():
        unavailable("the site is not built: run `make book`")
    return folder


@pytest.fixture(scope="session")
def site(build):
    with serve(build / "html") as address:
        yield address


# Not for the whole session: Playwright's event loop would get in the way of other tests.
@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        unavailable("Chromium was not found: install it, or give its path in CHROMIUM")
    with sync_playwright() as playwright:
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[only_here])


@pytest.fixture
def visit(browser):
    """Open an address in a new profile. A script error or an outside request fails the test."""
    visits = []

    def open_page(address, **device):
        named = re.search(r"/(?:chapters|exercises)/([\w-]+)\.html", address)
        if named and (chapter := find_chapter(named[1])).name in PUBLISHED and not chapter.file:
            pytest.skip("this edition leaves the chapter out")
        visits.append(Visit(browser, **device))
        visits[-1].page.goto(address)
        return visits[-1]

    yield open_page
    for finished in visits:
        finished.context.close()
    assert [problem for finished in visits for problem in finished.problems] == []
