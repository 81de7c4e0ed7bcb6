"""What the book is made of, for the tests that go through all of it."""

import base64
import gzip
import json
import re
from pathlib import Path

import nbformat
import yaml

from linreg_course.exercises.book import PUBLISHED, chapters

ROOT = Path(__file__).resolve().parents[2]
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [TOC["root"], *(page["file"] for part in TOC["parts"] for page in part["chapters"])]
CHAPTERS = [ROOT / chapter.file for chapter in chapters() if chapter.file.endswith(".ipynb")]
# The refresher, the projects, the closing page and an edition's own chapters may go without an
# interactive figure.
LESSONS = [ROOT / chapter.file for chapter in chapters() if chapter.name in PUBLISHED[1:16]]
DECKS = [path for c in chapters() if (path := ROOT / f"instructors/slides/{c.stem}.md").exists()]
EXPLORER = '<figure class="linreg-figure linreg-explorer"'


def read(path):
    return nbformat.read(path, as_version=4)


def headings(chapter, marks="##"):
    text = (path := ROOT / chapter.file).read_text("utf-8")
    if path.suffix == ".ipynb":
        text = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    return re.findall(rf"^{marks} (.+)", text, re.MULTILINE)


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def explorers(cells):
    """The markup of each interactive figure."""
    markup = (output.get("data", {}).get("text/html", "") for output in outputs(cells))
    return [html for html in markup if html.startswith(EXPLORER)]


def frames_of(markup):
    packed = re.search('data-frames="(.*?)"', markup)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def text_of(output):
    return output.get("text") or output.get("data", {}).get("text/plain", "")


def name_of(path):
    return f"{path.parent.name}/{path.stem}"
