"""Starting a Python for student code: under bubblewrap or, if the instructor insists, bare."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.execute import seccomp

Process = subprocess.Popen[bytes]

_SYSTEM = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
_KIT, _HOME = "/kit", "/tmp/work"
# -S, because a .pth file could lead to an editable install and the solutions in it.
_ARGUMENTS = ["-S", "-P", "-B", "-X", "utf8", "-m", "linreg_course.worker"]
_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
}
PIPES: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)


class Launcher(Protocol):
    """A way to start the worker.

    Attributes
    ----------
    memory
        The most bytes that it may hold.
    portable
        Whether it runs in WebAssembly, where a right answer may fail.
    advice
        What to add to the message if it does not start.
    """

    memory: int
    portable: bool
    advice: str

    def start(self) -> Process: ...


def package_folders() -> list[str]:
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def _environment(kit: str, home: str) -> dict[str, str]:
    homes = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], home)
    return {**_SETTINGS, **homes, "PYTHONPATH": os.pathsep.join([kit, *package_folders()])}


class Bare:
    """No protection from malice, but the same clean start and limits on time and memory."""

    portable, advice = False, ""

    def __init__(self, kit: Path, memory: int = limits.MEMORY_BYTES) -> None:
        self._kit, self.memory = kit, memory

    def start(self) -> Process:
        home = tempfile.mkdtemp(dir=self._kit.parent)  # removed along with the kit
        # Python and its libraries need these to start on Windows.
        needed = {k: v for k, v in os.environ.items() if k in ("SYSTEMROOT", "WINDIR", "PATH")}
        return subprocess.Popen(
            [sys.executable, *_ARGUMENTS],
            env={**needed, **_environment(str(self._kit), home)},
            cwd=home,
            start_new_session=True,
            **PIPES,
        )


class Bubblewrap:
    """An empty system that holds only Python, its libraries, the kit and a small scratch disk."""

    portable, advice = False, "\nTo use the other sandbox, set LINREG_SANDBOX=portable."

    def __init__(
        self, kit: Path, private: Iterable[Path] = (), memory: int = limits.MEMORY_BYTES
    ) -> None:
        bwrap = shutil.which("bwrap")
        if not bwrap or sys.platform != "linux" or platform.machine() not in seccomp.ARCHITECTURES:
            raise ClassroomError("There is no bubblewrap here.")

        self.memory = memory
        self._python = str(Path(sys.executable).resolve())
        libraries = [str(Path(sys.base_prefix, name)) for name in ("lib", sys.platlibdir)]
        wanted = dict.fromkeys([*_SYSTEM, *libraries, *package_folders(), self._python])
        lent = [Path(path) for path in wanted if Path(path).exists()]
        lent = [path for path in lent if not set(path.parents) & set(lent)]

        self._command = [bwrap, "--unshare-all", "--unshare-user", "--disable-userns"]
        self._command += ["--cap-drop", "ALL", "--die-with-parent", "--new-session"]
        self._command += ["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"]
        self._command += ["--dev", "/dev", "--size", str(limits.DISK_BYTES), "--tmpfs", "/tmp"]
        for path in lent:
            self._command += ["--ro-bind", str(path), str(path)]
        for path in _to_hide(lent, [Path(__file__).parents[2], *private]):
            if path.is_dir():
                self._command += ["--tmpfs", str(path), "--remount-ro", str(path)]
            else:
                self._command += ["--ro-bind", os.devnull, str(path)]
        self._command += ["--ro-bind", str(kit), _KIT, "--dir", _HOME, "--chdir", _HOME]
        self._command += ["--remount-ro", "/dev", "--remount-ro", "/"]

        self._environment = {
            **_environment(_KIT, _HOME),
            "PYTHONHOME": sys.base_prefix,
            "LD_LIBRARY_PATH": libraries[0],  # with no /proc, Python cannot find its own folder
        }

    def start(self, arguments: Sequence[str] = _ARGUMENTS) -> Process:
        with tempfile.TemporaryFile() as rules:
            rules.write(seccomp.program(platform.machine()))
            rules.seek(0)
            return subprocess.Popen(
                [*self._command, "--seccomp", str(rules.fileno()), self._python, *arguments],
                env=self._environment,
                pass_fds=[rules.fileno()],
                start_new_session=True,
                **PIPES,
            )


def bubblewrap_works() -> bool:
    """It may be installed and yet be forbidden its namespaces, as on Ubuntu 24.04."""
    with tempfile.TemporaryDirectory() as empty:
        try:
            process = Bubblewrap(Path(empty)).start(["-S", "-c", "pass"])
        except (ClassroomError, OSError):
            return False
        process.communicate()
    return process.returncode == 0


def _to_hide(lent: Sequence[Path], private: Sequence[Path]) -> Iterator[Path]:
    """Where the private paths, and any installed copy of the solutions, lie in what is lent."""
    found = set()
    for folder in lent:
        # The star also catches the "~inreg_course" that an interrupted upgrade leaves behind.
        for pattern in ("*inreg_course", "python*/*-packages/*inreg_course"):
            found |= {path.resolve() for path in folder.glob(pattern)}
    found |= {path.resolve() for path in private if path.exists()}

    for folder in lent:
        inside = {path for path in found if path.is_relative_to(folder.resolve())}
        for path in sorted(inside):
            if not set(path.parents) & inside:
                yield folder / path.relative_to(folder.resolve())
