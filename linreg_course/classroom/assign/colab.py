"""Colab lacks this package, so a notebook installs one commit of it from the repository."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import linreg
import linreg_course
from linreg_course.classroom import ClassroomError

COLAB = "https://colab.research.google.com"
CLONE_SECONDS = 120

# Colab has every dependency that students need, and upgrading its IPython would force a restart.
# A `%pip` line would not do: JupyterLite rewrites it, and the grader would have to load IPython.
_INSTALL = """\
import sys

if "google.colab" in sys.modules:  # only Colab needs the book's package installed
    package = "git+{repository}@{commit}"
    get_ipython().run_line_magic("pip", f"install -q --no-deps {{package}}")

"""
# What is kept is pasted into a shell command, so it is made of safe characters alone.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?|ssh)://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?P<port>:\d+(?=/))?"
    r"[:/](?P<path>[\w.~/-]+?)(?:\.git)?/*(?:[?#][^@]*)?",
    re.ASCII,
)
_FOR_STUDENTS = re.compile(r"(linreg|linreg_course(?!/(classroom|cli)/))/[^.]*\.(py|md|csv)")


def with_install(code: str, repository: str, commit: str) -> str:
    """A notebook's first code, with the install in front of it so that it cannot be skipped."""
    return _INSTALL.format(repository=repository, commit=commit) + code


def public_address(address: str) -> str:
    """A repository's address as anyone may use it, with no name, password or token.

    >>> public_address("https://ann:secret@example.org/ann/book.git")
    'https://example.org/ann/book'
    >>> public_address("git@github.com:OWNER/REPO.git")
    'https://github.com/OWNER/REPO'
    """
    parts = _ADDRESS.fullmatch(address.strip())
    if not parts or "." not in parts["host"].strip("."):
        # It is not repeated, because it may hold a password.
        raise ClassroomError(
            "The repository's address must look like https://github.com/OWNER/REPO, "
            "with no branch or version after it."
        )
    host, path = parts["host"].lower(), parts["path"].strip("/")
    if host == "github.com":  # the address of any of its pages will do
        path = "/".join(path.split("/")[:2])
    if parts["scheme"] in ("http", "https"):
        return f"{parts['scheme']}://{host}{parts['port'] or ''}/{path}"
    return f"https://{host}/{path}"


def repository_of(book_url: str) -> str:
    """The repository that a site on GitHub Pages is published from, or "" for any other site.

    >>> repository_of("https://OWNER.github.io/REPO")
    'https://github.com/OWNER/REPO'
    >>> repository_of("https://OWNER.github.io")
    'https://github.com/OWNER/OWNER.github.io'
    """
    parts = re.fullmatch(r"https?://(([\w-]+)\.github\.io)(?:/([\w.-]+))?", book_url, re.ASCII)
    return f"https://github.com/{parts[2]}/{parts[3] or parts[1]}" if parts else ""


def matching_commit(repository: str) -> str:
    """The newest commit that gives students the library, checker and exercises installed here.

    It is found by content, because a wheel does not say which commit it was built from.
    """
    here = dict(_installed_files())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _git(scratch, "clone", "-q", "--bare", "--filter=blob:none", repository, ".")
        paths = ["linreg", "linreg_course", "pyproject.toml"]
        for commit in _git(scratch, "rev-list", "--all", "--", *paths).split():
            entries = re.findall(r"(\w+)\t([^\0]+)", _git(scratch, "ls-tree", "-rz", commit))
            there = {path: blob for blob, path in entries if _FOR_STUDENTS.fullmatch(path)}
            if there.keys() == here.keys() and all(there[path] in here[path] for path in here):
                return commit
    raise ClassroomError(
        "No commit there has the library and exercises that are installed here. "
        "Commit and push your changes, or install the package again from that repository."
    )


def _installed_files() -> Iterator[tuple[str, set[str]]]:
    """Each file's path, and git's hashes of it with and without Windows' line endings."""
    for package in (linreg, linreg_course):
        folder = Path(package.__path__[0])
        for path in folder.rglob("*"):
            if _FOR_STUDENTS.fullmatch(name := path.relative_to(folder.parent).as_posix()):
                data = path.read_bytes()
                forms = data, data.replace(b"\r\n", b"\n")
                yield name, {hashlib.sha1(b"blob %d\0%b" % (len(f), f)).hexdigest() for f in forms}


def _git(folder: str, *arguments: str) -> str:
    """Run git as a stranger would, since Colab will have none of the instructor's passwords."""
    nobody = dict.fromkeys(["HOME", "XDG_CONFIG_HOME"], folder)
    unasked = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": ""}
    try:
        return subprocess.run(
            ["git", "-c", "credential.helper=", *arguments],
            cwd=folder,
            env=os.environ | nobody | unasked,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=CLONE_SECONDS,
            check=True,
        ).stdout
    except FileNotFoundError:
        raise ClassroomError("Finding the commit that Colab should install needs git.") from None
    except subprocess.TimeoutExpired:
        raise ClassroomError(f"The repository did not answer in {CLONE_SECONDS} s.") from None
    except subprocess.CalledProcessError as error:
        raise ClassroomError(
            "Check the address, that the repository is public, and that you are online. "
            f"Git says: {error.stderr.strip()}"
        ) from None
