"""The notebooks are written for JupyterLab. Respell the two things that MyST reads otherwise."""

import json
import re

from sphinx.application import Sphinx

from book_site.edition import for_edition

# Jupyter's anchors keep a heading's capitals and punctuation, and MyST's do not.
SECTION_LINK = re.compile(r"(\]\([\w./-]*#)([^)\s]+)")


def for_myst(markdown: str) -> str:
    # MyST typesets a summary only as a paragraph, which Jupyter would put under the marker.
    markdown = re.sub(r"<summary>(.+)</summary>", r"<summary>\n\n\1\n\n</summary>", markdown)
    return SECTION_LINK.sub(lambda link: link[1] + re.sub(r"[^\w-]", "", link[2].lower()), markdown)


def respell(app: Sphinx, page: str, source: list[str]) -> None:
    if str(app.env.doc2path(page)).endswith(".ipynb"):
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                text = for_edition("".join(cell["source"]), page, app.env.found_docs)
                cell["source"] = for_myst(text)
        source[0] = json.dumps(notebook)
    else:
        source[0] = for_edition(source[0], page, app.env.found_docs)


def setup(app: Sphinx) -> None:
    app.connect("source-read", respell)
