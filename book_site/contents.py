"""Copy the chapters of _toc.yml into the package, which is installed and run without that file."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
import yaml

ROOT = Path(__file__).resolve().parents[1]
EDITION = Path("linreg_course", "exercises", "edition.py")
HEAD = '''\
"""Made by book_site/contents.py from _toc.yml. Make changes there, and run `make refresh`."""

# ruff: noqa: E501, RUF100
# fmt: off
PAGES = [  # the number that the site shows (or 0), the file and the title
'''


def pages(root: Path) -> Iterator[tuple[int, str, str]]:
    """Each page that is numbered, or is in chapters/."""
    toc, count = yaml.safe_load((root / "_toc.yml").read_text("utf-8")), 0
    for part in toc.get("parts", [toc]):
        numbered = (toc.get("defaults", {}) | part.get("options", {}) | part).get("numbered")
        for entry in part.get("chapters") or ():
            if "glob" in entry:
                raise ValueError(f"Name each page with `file:`, in place of {entry['glob']}.")
            if "file" in entry and (numbered or entry["file"].startswith("chapters/")):
                path, count = _source(root, entry["file"]), count + bool(numbered)
                yield count if numbered else 0, path.relative_to(root).as_posix(), _title(path)


def _source(root: Path, page: str) -> Path:
    for suffix in ("", ".ipynb", ".md"):
        if (path := root / f"{page}{suffix}").is_file():
            return path
    raise ValueError(f"It lists {page}, and there is no such notebook or Markdown file.")


def _title(path: Path) -> str:
    text = path.read_text("utf-8-sig")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    if not (heading := re.search(r"^# +(.*\S)", text, re.MULTILINE)):
        raise ValueError(f"It lists {path.name}, which has no title. Start it with `# A title`.")
    return heading[1]


def edition(root: Path = ROOT) -> str:
    """What edition.py should hold."""
    rows = list(pages(root))
    names = [re.sub(r"^\d+-", "", Path(file).stem).lower() for _, file, _ in rows]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"It lists two chapters called {twice[0]!r}. Remove or rename one.")
    lines = (f"    ({json.dumps(row, ensure_ascii=False)[1:-1]}),\n" for row in rows)
    return f"{HEAD}{''.join(lines)}]\n"


if __name__ == "__main__":
    try:
        (ROOT / EDITION).write_text(edition(), "utf-8", newline="\n")
    except (ValueError, yaml.YAMLError) as error:
        sys.exit(f"_toc.yml: {error}")
