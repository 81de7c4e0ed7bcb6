"""The kit: the only part of this project that student code can import."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import linreg

_HERE = Path(__file__).parent
_FILES = {  # a file: its folder in the kit
    _HERE / "inside" / "__init__.py": "linreg_course",
    _HERE / "inside" / "wasm.py": "linreg_course",
    _HERE / "inside" / "worker.py": "linreg_course",
    _HERE.parents[1] / "personal.py": "linreg_course",
    _HERE.parents[1] / "frames.py": "linreg_course",
    _HERE.parents[1] / "checking" / "__init__.py": "linreg_course/checking",
    _HERE.parents[1] / "checking" / "recording.py": "linreg_course/checking",
}
_LIBRARIES = [
    "IPython.core",
    "matplotlib.axes",
    "numpy.random",
    "pandas.core",
    "scipy.stats",
    "sklearn.linear_model",
]


@contextmanager
def build_kit() -> Iterator[Path]:
    """A temporary folder with `linreg`, and a `linreg_course` that holds no exercises."""
    _compile_libraries()
    with tempfile.TemporaryDirectory(prefix="linreg-", ignore_cleanup_errors=True) as scratch:
        kit = Path(scratch, "kit")
        shutil.copytree(Path(linreg.__file__).parent, kit / "linreg")
        for path, folder in _FILES.items():
            (kit / folder).mkdir(exist_ok=True)
            shutil.copy(path, kit / folder)
        compileall.compile_dir(kit, quiet=2)
        yield kit


def _compile_libraries() -> None:
    """Import, once, the libraries that were installed without their bytecode.

    Student code cannot save bytecode, so each student would otherwise compile them on the clock.
    """
    for module in _LIBRARIES:
        package, _, inner = module.partition(".")
        spec = find_spec(package)
        if not spec or not spec.origin:
            continue
        folder = Path(spec.origin).parent
        compiled = folder.glob(f"{inner}/__pycache__/*.{sys.implementation.cache_tag}.pyc")
        if os.access(folder, os.W_OK) and not any(compiled):
            # -E, in case PYTHONDONTWRITEBYTECODE is set.
            command = [sys.executable, "-E", "-P", "-c", f"import {module}"]
            subprocess.run(command, capture_output=True)
