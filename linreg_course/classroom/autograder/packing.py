"""The zip: an assignment, this package, and the versions of what it needs."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import linreg
import linreg_course
from linreg_course.classroom.assign.assignment import MANIFEST, load_assignment
from linreg_course.classroom.autograder import ASSIGNMENT, ZIP
from linreg_course.classroom.gradebook.rules import RULES, read_rules

_HERE = Path(__file__).parent
_DISTRIBUTION = "linreg-book"


def pack(folder: Path) -> Path:
    """Write the autograder for an assignment's folder, into that folder."""
    read_rules(folder, load_assignment(folder))  # a mistyped line should not reach the students
    major, minor, patch = sys.version_info[:3]
    python = f">={major}.{minor},<={major}.{minor}.{patch}"  # conda-forge may lack the newest
    texts = {
        "setup.sh": (_HERE / "setup.sh").read_text("utf-8").replace("@PYTHON@", python),
        "run_autograder": (_HERE / "run_autograder.sh").read_text("utf-8"),
        "requirements.txt": "\n".join([*_requirements(_DISTRIBUTION), ""]),
        "constraints.txt": "".join(f"{n}=={v}\n" for n, v in sorted(_versions().items())),
    }
    # Not the whole folder, in which the instructor may keep students' work.
    stored = [folder / name for name in (MANIFEST, "inputs.json", RULES)]
    files = {f"{ASSIGNMENT}/{path.name}": path for path in stored if path.exists()}
    files |= _files(folder / "exercises", f"{ASSIGNMENT}/exercises")
    for package in (linreg, linreg_course):
        files |= _files(Path(package.__path__[0]), package.__name__)

    contents = {name: text.encode() for name, text in texts.items()}
    contents |= {name: path.read_bytes() for name, path in files.items()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even on Windows, so that the scripts stay executable
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    (folder / ZIP).write_bytes(packed.getvalue())
    return folder / ZIP


def _files(folder: Path, name: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield "/".join([name, *parts]), path


def _requirements(distribution: str) -> list[str]:
    return [line for line in metadata.requires(distribution) or [] if "extra ==" not in line]


def _versions() -> dict[str, str]:
    """The version here of all that the package needs, so that marks there are the same."""
    versions: dict[str, str] = {}
    pending = _requirements(_DISTRIBUTION)
    while pending:
        name = re.split(r"[^\w.-]", pending.pop())[0].lower().replace("_", "-")
        if name not in versions:
            with suppress(metadata.PackageNotFoundError):  # it is for another system
                versions[name] = metadata.version(name).partition("+")[0]
                pending += _requirements(name)
    return versions
