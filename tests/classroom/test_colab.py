"""Handouts for Colab. Git is told that GitHub is a folder, so nothing leaves this computer."""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import ModuleType, SimpleNamespace

import nbformat
import pytest

import linreg
import linreg_course
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.assign.colab import public_address
from tests.classroom.conftest import EXERCISES, PRIVATE

ADDRESS = "https://github.com/OWNER/REPO"


def commit(repository):
    git = ["git", "-C", repository, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm.", "--no-gpg-sign"]):
        subprocess.run([*git, *words], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The installed packages, in a folder that is ready to be committed."""
    folder = tmp_path / "github" / "OWNER" / "REPO"
    for package in (linreg, linreg_course):
        junk = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package.__path__[0], folder / package.__name__, ignore=junk)
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{folder.parents[1].as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/")
    monkeypatch.chdir(tmp_path)
    return folder


def change_an_exercise(repository):
    with next(repository.glob("linreg_course/exercises/bank/*/*.md")).open("a") as file:
        file.write("\n")


def magics_run_by_the_first_code(path="hw/student/hw.ipynb"):
    first = next(cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    calls = []
    shell = SimpleNamespace(run_line_magic=lambda *words: calls.append(words))
    exec(first.source, {"get_ipython": lambda: shell})
    return calls


@pytest.mark.parametrize(
    "words",
    [
        ["--repository", "https://ann:s3cret@github.com/OWNER/REPO.git"],
        ["--book-url", "https://OWNER.github.io/REPO/instructors/assignments.html"],
    ],
)
def test_only_colab_installs_and_it_gets_the_commit_that_is_installed_here(
    command, repository, monkeypatch, words
):
    same = commit(repository)
    change_an_exercise(repository)
    commit(repository)
    output = command("assign", "gradient", *words, "--out", "hw")
    assert same[:10] in output
    assert "s3cret" not in output + "".join(p.read_text("utf-8") for p in Path("hw").rglob("*.*"))

    assert magics_run_by_the_first_code() == []
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    assert magics_run_by_the_first_code() == [("pip", f"install -q --no-deps git+{ADDRESS}@{same}")]


def test_a_repository_without_this_code_is_refused(command, repository, monkeypatch):
    change_an_exercise(repository)
    commit(repository)
    monkeypatch.setenv("BOOK_REPOSITORY_URL", ADDRESS)
    assert "Commit and push" in command("assign", "gradient", "--out", "hw", fails=True)
    assert not Path("hw").exists()


def test_a_repository_that_was_only_implied_leaves_colab_out(command, repository):
    site = "https://OWNER.github.io/ELSEWHERE/"
    assert "not for Colab" in command("assign", "gradient", "--book-url", site, "--out", "hw")
    assert "colab" not in Path("hw/student/hw.ipynb").read_text("utf-8").lower()


def test_a_private_repository_is_refused_though_the_instructor_can_sign_in(
    command, tmp_path, monkeypatch
):
    offered = []

    class Private(BaseHTTPRequestHandler):
        def do_GET(self):
            offered.append(self.headers["Authorization"])
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ann password s3cret\n", "utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    with HTTPServer(("127.0.0.1", 0), Private) as server:
        threading.Thread(target=server.serve_forever).start()
        address = f"http://ann:s3cret@127.0.0.1:{server.server_port}/book"
        words = ["gradient", "--repository", address, "--out", tmp_path / "hw"]
        try:
            output = command("assign", *words, fails=True)
        finally:
            server.shutdown()
    assert "is public" in output
    assert "s3cret" not in output
    assert set(offered) == {None}


@pytest.mark.parametrize(
    "address",
    [
        "github.com/OWNER/REPO/",
        " https://GitHub.com/OWNER/REPO/tree/main/chapters#top ",
        "https://token@github.com/OWNER/REPO?private_token=s3cret",
        "https://ann@example.org:s3cret@github.com/OWNER/REPO.git/",
        "ssh://git@github.com:22/OWNER/REPO.git",
    ],
)
def test_any_form_of_the_address_will_do(address):
    assert public_address(address) == ADDRESS


@pytest.mark.parametrize(
    "address",
    [
        f"{ADDRESS}@main",
        f"{ADDRESS}; ls",
        f"{ADDRESS}$(ls)",
        "https://ann:s3/cret@github.com/OWNER/REPO",
        "https://github.com",
        "file:///home/ann/book",
        "../book",
        "OWNER/REPO",
        "--upload-pack=ls",
    ],
)
def test_an_address_that_colab_could_not_use_is_refused(address):
    with pytest.raises(ClassroomError, match="must look like") as refusal:
        public_address(address)
    assert "cret" not in str(refusal.value)


def as_colab_saves(notebook, keep_tags):
    """Format 4.0, its own ids in the metadata, and the badge that a copy on GitHub gets."""
    cells = json.loads(nbformat.writes(notebook))["cells"]
    for number, cell in enumerate(cells):
        del cell["id"]
        cell["metadata"] = (cell["metadata"] if keep_tags else {}) | {"id": f"aB3x{number}"}
    badge = {"id": "view-in-github", "colab_type": "text"}
    cells.insert(0, {"cell_type": "markdown", "metadata": badge, "source": ["<a>In Colab</a>"]})
    metadata = {"colab": {"provenance": []}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells})


def test_a_notebook_saved_by_colab_is_graded_the_same(command, repository, new_class):
    commit(repository)
    room = new_class()
    room.homework = room.folder / "hw1"
    words = ["--private", PRIVATE, "--repository", ADDRESS, "--out", room.homework]
    command("assign", *EXERCISES, *words)
    works = {name: room.work(name) for name in ("101", "102", "103")}
    works["102"].answer("gradient").answer("why-square").answer("own-mean", "answer = 1")
    for exercise in EXERCISES:
        works["103"].answer(exercise)

    for name, work in works.items():
        room.hand_in(name, work)
    room.grade()
    expected = room.rows()
    assert [room.lost(name) for name in works] == [
        set(),
        {"gradient", "why-square", "own-mean"},
        set(),
    ]
    assert room.row("103")["status"].startswith("blank")

    for keep_tags in (True, False):
        for name, work in works.items():
            (room.inbox / f"{name}.ipynb").write_text(
                as_colab_saves(work.notebook, keep_tags), "utf-8"
            )
        room.grade()
        assert room.rows() == expected
