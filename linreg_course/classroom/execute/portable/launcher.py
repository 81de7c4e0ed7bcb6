"""Starting Deno on an image: the files and the memory of a Python that has just started.

Importing NumPy and IPython takes seconds in WebAssembly, so it is done once, before any student's
code, and each notebook gets a fresh copy of the result.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZipFile

import click
from deno import find_deno_bin

from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.execute.portable.download import (
    PINS,
    cache_folder,
    download,
    unpack_pyodide,
)
from linreg_course.classroom.execute.sandbox import PIPES, Process
from linreg_course.classroom.stored import digest

_SCRIPT = Path(__file__).with_name("run.js")
_KEPT_SECONDS = 24 * 3600  # after an image's last use, once a newer one is made
_WASM_PAGE = 2**16
_DENO_BYTES = 260 * limits.MB  # what Deno and the image take, beside Python's own memory
_OPTIONS = [
    *["--no-prompt", "--no-config", "--no-lock"],
    *["--no-remote", "--no-npm", "--deny-import"],  # some hosts are allowed by default
    "--allow-read=.",  # the image. The script gives this up before any student's code runs
]


class Portable:
    """Python with no way out of its own memory, in a Deno that has no permissions."""

    portable = True

    def __init__(self, kit: Path, memory: int = limits.MEMORY_BYTES) -> None:
        self.memory = memory
        self._image = _image(kit)
        self.advice = f"\nIf {self._image} is damaged, delete it, and it will be made again."

    def start(self) -> Process:
        most = limits.FILE_BYTES, limits.DISK_BYTES, limits.OPEN_FILES
        return _deno(self._image, self.memory, *map(str, most))


def recipe() -> str:
    """What an image depends on, besides the kit."""
    return digest(b"".join(path.read_bytes() for path in (PINS, _SCRIPT, Path(__file__))))


def _deno(image: Path, memory: int, *arguments: str) -> Process:
    engine = [
        f"--wasm-max-mem-pages={(memory - _DENO_BYTES) // _WASM_PAGE}",
        # Optimising Python's own code takes longer than it saves, in all but the slowest notebooks.
        *["--no-wasm-tier-up", "--no-wasm-dynamic-tiering"],
        "--disallow-code-generation-from-strings",
    ]
    # Deno's storage and caches need no permission, and outlive the process. They cannot be made
    # when their folder is a file.
    environment = dict.fromkeys(["DENO_DIR", "TMPDIR", "TEMP", "TMP"], str(image / _SCRIPT.name))
    environment |= dict.fromkeys(["HOME", "USERPROFILE"], str(image))
    environment |= dict.fromkeys(["DENO_NO_UPDATE_CHECK", "DENO_NO_PACKAGE_JSON", "NO_COLOR"], "1")
    environment |= {k: v for k, v in os.environ.items() if k == "SYSTEMROOT"}  # for Windows
    options = [*_OPTIONS, f"--v8-flags={','.join(engine)}"]
    return subprocess.Popen(
        [find_deno_bin(), "run", *options, _SCRIPT.name, *arguments],
        env=environment,
        cwd=image,  # so that no path, which may hold a comma, is among the options
        **PIPES,
    )


def _image(kit: Path) -> Path:
    paths = [path for path in sorted(kit.rglob("*")) if path.is_file() and path.suffix != ".pyc"]
    own = {path.relative_to(kit).as_posix(): path.read_bytes() for path in paths}
    contents = [(name, digest(content)) for name, content in own.items()]
    image = cache_folder() / f"image-{digest(repr((recipe(), contents)))}"
    if not image.exists():
        archive, *wheels = download()
        click.echo("Preparing the portable sandbox, once.", err=True)
        _remove_unused(image.parent)
        with tempfile.TemporaryDirectory(dir=image.parent, prefix="draft-") as scratch:
            (draft := Path(scratch, "image")).mkdir()
            unpack_pyodide(archive, draft)
            _make(draft, dict(_libraries(wheels)) | own)
            try:
                draft.rename(image)
            except OSError:
                if not image.exists():  # or else another run got there first
                    raise
    if os.access(image, os.W_OK):
        os.utime(image)
    return image


def _libraries(wheels: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    for wheel in wheels:
        with ZipFile(wheel) as files:
            for name in files.namelist():
                is_code = name.endswith((".py", ".so")) and "/tests/" not in name
                if is_code or name.endswith("/METADATA"):
                    yield name, files.read(name)


def _make(image: Path, files: dict[str, bytes]) -> None:
    shutil.copy(_SCRIPT, image)
    (image / "files").write_bytes(b"".join(files.values()))
    sizes = [(name, len(content)) for name, content in files.items()]
    (image / "files.json").write_text(json.dumps(sizes), "utf-8")
    with _deno(image, limits.MEMORY_BYTES) as process:
        memory, complaint = process.communicate()
    if process.returncode:
        reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise ClassroomError(f"The portable sandbox could not be prepared ({reason}).")
    (image / "memory").write_bytes(memory)


def _remove_unused(cache: Path) -> None:
    for path in [*cache.glob("image-" + "[0-9a-f]" * 16), *cache.glob("draft-" + "?" * 8)]:
        if path.exists() and time.time() - path.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(path, ignore_errors=True)
