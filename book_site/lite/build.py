"""Build JupyterLite into the site: python -m book_site.lite.build [SITE].

Everything that it downloads is kept in .venv-lite, so only the first run needs the network.
Pyodide, NumPy and IPython are those of the grader's portable sandbox.
JupyterLite has that environment to itself because its kernel breaks ordinary JupyterLab.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from packaging.utils import canonicalize_name, parse_wheel_filename

from book_site.npm import ROOT, Unavailable, bundle
from linreg_course.classroom import ClassroomError
from linreg_course.classroom.execute.portable import download as pyodide

SETTINGS = Path(__file__).resolve().parent
ENV = ROOT / ".venv-lite"
PYTHON = ENV / ("Scripts" if sys.platform == "win32" else "bin") / "python"

ADDITIONS = (
    '<link rel="stylesheet" href="../book/main.css">'
    '<script type="module" src="../book/main.js"></script>'
)

# The packages that Pyodide's own list lacks. Importing one of these names loads it.
EXTRA_PACKAGES = {
    "comm": {"imports": ["comm"], "depends": []},
    "linreg-book": {"imports": ["linreg", "linreg_course"], "depends": ["numpy"]},
    "lite-startup": {"imports": [], "depends": []},
}


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True)


def download() -> None:
    """Fill the environment, unless it already holds what the settings ask for."""
    tools, wheels = SETTINGS / "requirements.txt", SETTINGS / "wheels.txt"
    wanted = "".join(path.read_text("utf-8") for path in (pyodide.PINS, tools, wheels))
    stamp = ENV / "contents.txt"
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    if shutil.which("npm") is None:  # for the page's own code; say so before the long wait
        raise Unavailable("npm is missing (it comes with Node.js)")

    run(sys.executable, "-m", "venv", "--clear", ENV)
    try:
        archive, *shared_wheels = pyodide.download()
        pyodide.download_wheels(["-r", str(wheels)], ENV / "pyodide")
        run(PYTHON, "-m", "pip", "install", "-r", tools)
    except (ClassroomError, ConnectionError) as error:
        raise Unavailable(str(error)) from error
    except subprocess.CalledProcessError as error:
        reason = error.stderr.strip().rpartition("\n")[2]
        raise Unavailable(f"a download failed ({reason})") from error
    pyodide.unpack_pyodide(archive, ENV / "pyodide")
    for wheel in shared_wheels:
        shutil.copy(wheel, ENV / "pyodide")
    stamp.write_text(wanted, "utf-8")


def pack_startup(wheel: Path) -> None:
    """jupyter-lite.json loads this, and has IPython run its one line among the learner's names."""
    with ZipFile(wheel, "w") as archive:
        archive.write(SETTINGS / "startup.py", "lite_startup.py")
        archive.writestr("run_lite_startup.py", "__import__('lite_startup')")
        archive.writestr("lite_startup-1.dist-info/METADATA", "Name: lite-startup\nVersion: 1\n")


def assemble_pyodide(folder: Path) -> None:
    """Gather Python for the browser and its wheels, with a lock file that lists only those."""
    shutil.copytree(ENV / "pyodide", folder)
    run(PYTHON, "-m", "build", "--no-isolation", "--outdir", folder)
    next(folder.glob("*.tar.gz")).unlink()  # the wheel is made through it, so no old file gets in
    pack_startup(folder / "lite_startup-1-py3-none-any.whl")

    lock_file = folder / "pyodide-lock.json"
    lock = json.loads(lock_file.read_text("utf-8"))
    known = {str(canonicalize_name(name)): entry for name, entry in lock["packages"].items()}
    known |= EXTRA_PACKAGES
    lock["packages"] = {}
    for wheel in sorted(folder.glob("*.whl")):
        name, version, _, _ = parse_wheel_filename(wheel.name)
        lock["packages"][name] = known[name] | {
            "name": name,
            "version": str(version),
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
        }
    lock_file.write_text(json.dumps(lock), "utf-8")


def build(output: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        for settings in SETTINGS.glob("*.json"):
            shutil.copy(settings, stage)
        bundle(stage / "book", *SETTINGS.glob("browser/main.*"))
        assemble_pyodide(stage / "static" / "pyodide")
        (stage / "files").mkdir()
        for notebook in (ROOT / "exercises" / "practice").glob("*.ipynb"):
            if "needs" not in json.loads(notebook.read_bytes())["metadata"]:  # such as pandas
                shutil.copy(notebook, stage / "files")
        options = ("--apps=lab", "--no-sourcemaps", "--no-unused-shared-packages")
        run(PYTHON, "-m", "jupyterlite_core", "build", *options, "--output-dir", output, cwd=stage)
        shutil.copytree(stage / "book", output / "book")

    page = output / "lab" / "index.html"
    page.write_text(page.read_text("utf-8").replace("</head>", f"{ADDITIONS}</head>"), "utf-8")


def main(site: str = "_build/html") -> None:
    output = Path(site, "lite").resolve()
    shutil.rmtree(output, ignore_errors=True)
    try:
        download()
        build(output)
    except Unavailable as reason:
        print(f"The site will have no in-browser exercises: {reason}.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout}{error.stderr}{error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
