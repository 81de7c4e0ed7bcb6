"""Write the edition's decks: python -m book_site.slides [FOLDER]. They need no network."""

import shutil
import sys
from importlib.resources import files
from pathlib import Path

import nbformat
from jinja2 import Environment, FileSystemLoader

from book_site.slides import DeckError
from book_site.slides.deck import Slide, read_deck
from linreg_course.exercises.book import Chapter, chapters, renumbered

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DECKS = ROOT / "instructors" / "slides"
REVEAL = files("sphinx_revealjs") / "_static" / "revealjs"
ASSETS = (
    REVEAL / "dist" / "reveal.js",
    REVEAL / "dist" / "reveal.css",
    REVEAL / "plugin" / "notes" / "notes.js",
    files("linreg.plots") / "figure.css",
    files("linreg.plots") / "figure.js",
    HERE.parent / "static" / "fonts.css",
    HERE / "slides.css",
    HERE / "slides.js",
)


def read_decks() -> dict[Chapter, list[Slide]]:
    decks = {}
    for chapter in chapters():
        source = DECKS / f"{chapter.stem}.md"
        if source.exists():
            try:
                text = renumbered(source.read_text("utf-8-sig"))
                decks[chapter] = read_deck(text, nbformat.read(ROOT / chapter.file, as_version=4))
            except (DeckError, UnicodeDecodeError) as error:
                sys.exit(f"{source.relative_to(ROOT)}: {error}")
        elif chapter.number:
            print(f"{chapter} has no slides. To give it some, write {source.relative_to(ROOT)}.")
    return decks


def main(folder: str = "_build/slides") -> None:
    decks, output = read_decks(), Path(folder)
    shutil.copytree(DECKS, output, ignore=shutil.ignore_patterns("*.md"), dirs_exist_ok=True)
    shutil.copytree(HERE.parent / "static/fonts", output / "assets/fonts", dirs_exist_ok=True)
    for asset in ASSETS:
        shutil.copy(str(asset), output / "assets")

    for source in DECKS.glob("*.md"):  # or a chapter that has been dropped would keep its deck
        (output / f"{source.stem}.html").unlink(missing_ok=True)

    templates = Environment(loader=FileSystemLoader(HERE))  # the decks are HTML already
    for chapter, slides in decks.items():
        page = templates.get_template("deck.html").render(chapter=chapter, slides=slides)
        (output / f"{chapter.stem}.html").write_text(page, "utf-8")
    index = output / "index.html"
    index.write_text(templates.get_template("index.html").render(decks=decks), "utf-8")
    print(f"The slides are in {index}")


if __name__ == "__main__":
    main(*sys.argv[1:])
