"""The buttons that run a page appear only when they can work."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from book_site.lite import build as build_lite
from linreg_course.classroom.assign.colab import with_install
from tests.book.contents import ROOT, read

CHAPTER = "chapters/00-refresher"


def build_small_book(folder, repository):
    """Two pages with the real configuration and no JupyterLite. Returns their links."""
    for name in ("chapters", "exercises"):
        (folder / name).mkdir()
    shutil.copytree(ROOT / "book_site", folder / "book_site")
    shutil.copy(ROOT / f"{CHAPTER}.ipynb", folder / "chapters")
    settings = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
    settings["repository"] = {"url": "", "branch": "main"}  # whatever this edition has set
    (folder / "_config.yml").write_text(yaml.safe_dump(settings))
    (folder / "exercises" / "01-model.md").write_text("# Exercises\n")
    toc = f"format: jb-book\nroot: {CHAPTER}\nchapters:\n- file: exercises/01-model\n"
    (folder / "_toc.yml").write_text(toc)

    shutil.copytree(ROOT / "exercises" / "practice", folder / "exercises" / "practice")
    git = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init", "-q"], ["commit", "-qm.", "--allow-empty", "--no-gpg-sign"]):
        subprocess.run([*git, *words], check=True)

    command = [Path(sys.executable).with_name("jupyter-book"), "build", "-q", folder]
    subprocess.run(command, env=os.environ | {"BOOK_REPOSITORY_URL": repository}, check=True)
    pages = (path.read_text("utf-8") for path in folder.glob("_build/html/[ce]*/*.html"))
    return [a["href"] for page in pages for a in BeautifulSoup(page, "html.parser")("a", href=True)]


def test_with_no_repository_and_no_lite_there_are_no_buttons(tmp_path):
    links = build_small_book(tmp_path, "")
    assert links
    assert [link for link in links if link.startswith("http") or "lite/" in link] == []


def test_a_repository_brings_binder_and_colab_copies_that_install_this_commit(tmp_path):
    links = build_small_book(tmp_path, "https://ann:s3cret@github.com/OWNER/REPO.git")
    assert f"https://mybinder.org/v2/gh/OWNER/REPO/main?urlpath=lab/tree/{CHAPTER}.ipynb" in links
    assert "s3cret" not in str(links)
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=tmp_path, text=True).strip()
    repository = "https://github.com/OWNER/REPO"
    colab = "https://colab.research.google.com/github/OWNER/REPO/blob/colab-notebooks/"
    branch = tmp_path / "_build" / "colab"

    targets = set()
    for file in (f"{CHAPTER}.ipynb", "exercises/practice/01-model.ipynb"):
        assert colab + file in links
        copy, original = read(branch / file).cells, read(ROOT / file).cells
        first, *others = (cell.source for cell in original if cell.cell_type == "code")
        code = [cell.source for cell in copy if cell.cell_type == "code"]
        assert code == [with_install(first, repository, head), *others]
        prose = "\n\n".join(cell.source for cell in copy if cell.cell_type == "markdown")
        page = BeautifulSoup(MarkdownIt().render(prose), "html.parser")
        targets |= {link["href"].partition("#")[0] for link in page("a", href=True)}

    # Each link leads to a copy on the branch, or to a file of the commit that was built.
    homes = {colab: branch, f"{repository}/blob/{head}/": ROOT}
    assert all(target.startswith("https://") for target in targets - {""})
    found = [home / t.removeprefix(url) for url, home in homes.items() for t in targets if url in t]
    assert found
    assert [path for path in found if not path.is_file()] == []


def test_without_npm_the_build_goes_on_and_says_so_in_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(build_lite, "ENV", tmp_path / "environment")
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "lite" / "files").mkdir(parents=True)  # left by an earlier build
    build_lite.main(str(tmp_path))
    (line,) = capsys.readouterr().out.splitlines()
    assert "npm is missing" in line
    assert not (tmp_path / "lite").exists()
