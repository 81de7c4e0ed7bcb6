"""Keep the first edition's addresses alive: handouts, feedback and bookmarks still hold them.

An old anchor is kept as a link to its new place, which a line of script follows at once.
"""

import html
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from linreg_course import load_exercises
from linreg_course.exercises import first_edition

OLD_STEMS = {int(stem[:2]): stem for stem in ("11-diagnostics", *first_edition.RENAMED)}
RENAMED_PAGES = {
    **{f"chapters/{old}": f"chapters/{new}" for old, new in first_edition.RENAMED.items()},
    "exercises/12-numerical-accuracy": "exercises/15-numerical-accuracy",
}
LEFT_DIAGNOSTICS = {  # the anchor on exercises/11-diagnostics: the exercise's id
    "what-moves-the-error-bar": "what-moves-the-error-bar",
    "a-range-for-the-seller": "a-range-for-the-seller",
    "an-over-confident-bootstrap": "a-confident-bootstrap",
    "an-error-bar-for-the-extension": "error-of-an-extension",
    "does-a-house-gain-by-growing-old": "does-age-add-value",
}

SIGNPOST = '<p class="moved" id="{anchor}" data-pagefind-ignore><a href="../{to}">{text}</a></p>\n'
FOLLOW = """\
<style>.moved:not(:target) { display: none; }</style>
<script>
for (const event of ["DOMContentLoaded", "hashchange"]) {
  addEventListener(event, () => {
    const signpost = document.getElementById(location.hash.slice(1))?.closest(".moved");
    const renamed = document.getElementById("new-address");
    if (signpost) location.replace(signpost.firstChild.href);
    else if (renamed) location.replace(renamed.href + location.hash);
  });
}
</script>
"""
STUB = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>This page has moved</title>
<body data-pagefind-ignore="all">
<p>This page has <a id="new-address" href="../{to}.html">a new address</a>.</p>
{signposts}</body>
</html>
"""


def signposts(page: str) -> str:
    """A link for each part that has left this page, shown only to a reader who asks for it."""
    places = {
        nodes.make_id(heading): (section.page, str(section))
        for (chapter, heading), section in first_edition.MOVED.items()
        if page == f"chapters/{OLD_STEMS[chapter]}" and section.page
    }
    if page == f"exercises/{OLD_STEMS[11]}":
        for anchor, name in LEFT_DIAGNOSTICS.items():
            if exercise := load_exercises().get(name):  # an instructor's edition may drop it
                address = f"exercises/{exercise.set_name}.html#{nodes.make_id(exercise.title)}"
                places[anchor] = address, f"the exercises of Chapter {exercise.chapter}"
    return "".join(
        SIGNPOST.format(anchor=anchor, to=address, text=html.escape(f"This has moved to {place}."))
        for anchor, (address, place) in places.items()
    )


def add_signposts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if links := signposts(page):
        context["body"] += links + FOLLOW


def write_stubs(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "html" and not error:
        for old, new in RENAMED_PAGES.items():
            if new in app.env.found_docs and old not in app.env.found_docs:
                stub = STUB.format(to=new, signposts=signposts(old) + FOLLOW)
                (app.outdir / f"{old}.html").write_text(stub, "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_signposts)
    app.connect("build-finished", write_stubs)
