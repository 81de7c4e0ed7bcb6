"""In Firefox and in WebKit, a page reads, a figure moves, a cell runs and search finds."""

import pytest

from tests.site.drivers import eventually, firefox, webkit
from tests.site.live import RUNNABLE, built_live  # noqa: F401

CENTRE = """element.scrollIntoView({block: "center", behavior: "instant"});
const box = element.getBoundingClientRect();
return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);"""


class Tab:
    def __init__(self, send):
        self.send = send

    def ask(self, selector, script="return element.textContent"):
        """Wait until the first such element gives a true answer to the script."""
        whole = f"const element = document.querySelector(arguments[0]); if (element) {{{script}}}"
        return eventually(lambda: self.send("ExecuteScript", script=whole, args=[selector]), script)

    def press(self, selector, drag=0):
        x, y = self.ask(selector, CENTRE)
        steps = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": x + drag, "y": y - drag},
            {"type": "pointerUp", "button": 0},
        ]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as send:
        yield Tab(send)


def test_a_page_reads(site, tab):
    tab.send("Navigate", url=f"{site}/chapters/02-cost.html")
    assert "The cost" in tab.ask("article h1")
    loaded = (
        "[...document.fonts].filter(font => font.status === 'loaded').map(f => f.family).join()"
    )
    assert "Source Serif" in tab.ask("html", f"return {loaded}.includes('Math') && {loaded}")
    top, bottom = tab.ask(
        "div.math mfrac", "return [...element.children].map(part => part.getBoundingClientRect())"
    )
    assert top["bottom"] <= bottom["top"]
    assert tab.ask("html", "return [element.scrollWidth - element.clientWidth]") == [0]


def test_a_figure_moves(site, tab):
    tab.send("Navigate", url=f"{site}/index.html")
    before = tab.ask("figure.live output")
    tab.press("figure.live .handle", drag=-40)
    assert tab.ask("figure.live output", f"return element.textContent !== {before!r}")


def test_a_cell_runs(site, tab):
    tab.send("Navigate", url=f"{site}/chapters/03-gradient-descent.html")
    stored = tab.ask(f"{RUNNABLE} .cell_output pre")
    tab.press(f"{RUNNABLE} .live-main")
    assert tab.ask(".live-output", f"return element.textContent.includes({stored.strip()!r})")


def test_search_finds(site, tab):
    tab.send("Navigate", url=f"{site}/search.html?q=lstsq")
    assert "lstsq" in tab.ask(".book-search mark")
