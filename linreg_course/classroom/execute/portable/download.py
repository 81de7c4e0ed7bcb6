"""Pyodide and its wheels, which the sandbox shares with the site. `downloads.txt` pins them."""

import hashlib
import os
import shutil
import ssl
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import click
import platformdirs
import truststore

from linreg_course.classroom import ClassroomError

PINS = Path(__file__).with_name("downloads.txt")  # as sha256sum writes it, with Pyodide first
_PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
_RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
_PATIENCE_SECONDS = 30


def cache_folder() -> Path:
    usual = platformdirs.user_cache_dir("linreg-course", appauthor=False)
    return Path(os.environ.get("LINREG_CACHE") or usual).resolve()


def download() -> list[Path]:
    """Pyodide's archive and then the wheels. Any that is absent or damaged is fetched first."""
    folder = cache_folder() / "downloads"
    hashes = {name: sha for sha, name in map(str.split, PINS.read_text("utf-8").splitlines())}
    if wanted := [name for name in hashes if _hash(folder / name) != hashes[name]]:
        click.echo(f"Downloading Python for WebAssembly, once (14 MB), to {folder}", err=True)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix="draft-") as draft:
            _fetch(wanted, Path(draft))
            for name in wanted:
                if _hash(Path(draft, name)) != hashes[name]:
                    raise ClassroomError(
                        f"The download of {name} does not have the expected hash, so it was thrown "
                        "away. A proxy or a network's sign-in page may have changed it. Try again."
                    )
                if _hash(folder / name) != hashes[name]:  # or another run has it open by now
                    Path(draft, name).replace(folder / name)
    return [folder / name for name in hashes]


def download_wheels(requirements: Iterable[str], folder: Path) -> None:
    """Through pip, which knows the user's mirror, proxy and certificates."""
    options = ["--no-deps", "--only-binary=:all:", "--no-input", "--dest", str(folder)]
    command = [sys.executable, "-m", "pip", "download", *_PLATFORM, *options, *requirements]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        raise ConnectionError("pip: " + pip.stderr.strip().rpartition("\n")[2])


def unpack_pyodide(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as files:
        for name in (*_RUNTIME, "pyodide-lock.json"):
            member = files.extractfile(f"package/{name}")
            assert member is not None
            (folder / name).write_bytes(member.read())


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _fetch(names: list[str], folder: Path) -> None:
    registry = os.environ.get("NPM_CONFIG_REGISTRY") or "https://registry.npmjs.org"
    # The system's own certificates, which Python on macOS does not otherwise see.
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    wheels = [name for name in names if name.endswith(".whl")]
    try:
        for name in set(names).difference(wheels):
            address = f"{registry.rstrip('/')}/pyodide/-/{name}"
            reply = urlopen(address, timeout=_PATIENCE_SECONDS, context=trust)
            with reply, (folder / name).open("wb") as file:
                shutil.copyfileobj(reply, file)
        if wheels:
            download_wheels(["==".join(name.split("-")[:2]) for name in wheels], folder)
    except (OSError, HTTPException, ValueError) as error:
        raise ClassroomError(
            f"Python for WebAssembly could not be downloaded ({error}). Connect to the internet "
            f"and try again. Or run `python -m {__package__}` on a computer that is connected, "
            f"and copy the folder that it names to {cache_folder() / 'downloads'}"
        ) from None
