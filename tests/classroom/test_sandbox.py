"""What student code can reach. Every target is a file or a server that these tests set up."""

import json
import re
import shutil
import socket
import subprocess
import sysconfig
import threading
import venv
from pathlib import Path

import pytest

import linreg_course
from linreg_course.classroom import limits
from linreg_course.classroom.execute.portable import launcher as portable
from linreg_course.classroom.execute.portable.launcher import Portable
from linreg_course.classroom.execute.process import Stopped, Worker
from linreg_course.classroom.execute.sandbox import Bubblewrap

ROOT = Path(linreg_course.__file__).parents[1]
# The names of the files in every copy of the package that student code can see.
SURVEY = """\
import os, sys
seen = {
    name
    for root in [*sys.path, *KNOWN]
    for folder, _, names in os.walk(os.path.join(root, "linreg_course"))
    for name in names if not name.endswith(".pyc")
}
raise ValueError(sorted(seen))"""


@pytest.fixture(params=["bubblewrap", "portable"])
def sandbox(request):
    """A test of one sandbox alone gives its name as a parameter."""
    if request.param == "bubblewrap":
        request.getfixturevalue("bubblewrap")
    return request.param


only_bubblewrap = pytest.mark.parametrize("sandbox", ["bubblewrap"], indirect=True)
only_portable = pytest.mark.parametrize("sandbox", ["portable"], indirect=True)


@pytest.fixture
def run(sandbox, kit):
    """Runs code in a fresh sandbox, and returns its first error, or "" if there is none."""

    def run(code, private=(), memory=limits.MEMORY_BYTES, seconds=60):
        is_portable = sandbox == "portable"
        launcher = Portable(kit, memory) if is_portable else Bubblewrap(kit, private, memory)
        worker = Worker(launcher, threading.Event())
        try:
            statements = worker.ask({"do": "parse", "cell": "c", "source": code}, 60)["statements"]
            for index in range(len(statements)):
                reply = worker.ask({"do": "run", "cell": "c", "index": index, "keep": []}, seconds)
                if "error" in reply:
                    return f"{reply['error']}: {reply['message']}"
            return ""
        except Stopped as stop:
            return str(stop)
        finally:
            worker.close()

    return run


def names_in(kit):
    names = sorted({path.name for path in (kit / "linreg_course").rglob("*.py")})
    assert {"catalogue.py", "judging.py", "checker.py"}.isdisjoint(names)
    return names


def test_the_instructors_files_are_not_there(run, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("marks", "utf-8")
    assert run(f"open({str(secret)!r})").startswith("FileNotFoundError")
    assert run(f"open({str(tmp_path / 'new.txt')!r}, 'w')").startswith("FileNotFoundError")
    assert list(tmp_path.iterdir()) == [secret]


def test_the_instructors_environment_is_not_there(run, monkeypatch):
    monkeypatch.setenv("COURSE_SETTING", "x")
    assert run("import os; os.environ['COURSE_SETTING']").startswith("KeyError")
    assert run("import os; open('/proc/self/environ')").startswith("FileNotFoundError")


def test_there_is_no_network(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        error = run(f"import socket; socket.create_connection({server.getsockname()}, 1)")
        assert error.startswith("PermissionError")
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_solutions_are_not_there(run, kit):
    assert run(f"KNOWN = [{str(ROOT)!r}]\n{SURVEY}") == f"ValueError: {names_in(kit)}"
    assert run("import linreg_course.exercises.catalogue").startswith("ModuleNotFoundError")


@only_bubblewrap
def test_private_files_among_the_libraries_are_hidden(run, tmp_path, monkeypatch):
    (tmp_path := tmp_path / "site-packages").mkdir()
    for name in ("hw1/inputs.json", "roster.csv", "linreg_course/bank.md", "library.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    private = [tmp_path / "hw1", tmp_path / "roster.csv", tmp_path.parent]

    def read(name):
        return run(f"assert open({str(tmp_path / name)!r}).read() == 'text'", private)

    assert read("library.py") == ""
    assert all(map(read, ["hw1/inputs.json", "roster.csv", "linreg_course/bank.md"]))
    for path in (str(tmp_path / "library.py"), "/kit/linreg/note", "/note", "/dev/shm/note"):
        assert "Read-only" in run(f"open({path!r}, 'w')")


def test_nothing_passes_from_one_student_to_the_next(run):
    library = "import linreg, numpy\nnote = linreg.__file__ + '.note'\n"
    assert run("open('note', 'w').write('x')") == ""
    run(library + "numpy.note = 1\nopen(note, 'w').write('x')")
    assert run("open('note')").startswith("FileNotFoundError")
    assert run(library + "assert not hasattr(numpy, 'note')\nopen(note)").startswith("FileNot")


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        (f"open('f', 'wb').write(bytes({limits.FILE_BYTES + 10**6}))", "File too large"),
        ("for n in range(9): open(str(n), 'wb').write(bytes(10**7))", "No space left"),
        ("import os\nfor n in range(9): open('f', 'wb').write(bytes(10**7)); os.remove('f')", "^$"),
        ("files = [open(str(n), 'w') for n in range(300)]", "Too many open|No file descriptors"),
        ("blocks = [bytes(2**28) for _ in range(9)]", "more than 2,048 MB of memory"),
        ("import os; os.fork()", "PermissionError|OSError"),
        ("import subprocess, sys; subprocess.run([sys.executable, '-V'])", "PermissionE|OSError"),
        ("import os; assert os.system('exit 0') != 0", "^$"),
        (
            "import threading, time\n"
            "for _ in range(80): threading.Thread(target=time.sleep, args=[20]).start()\n"
            "time.sleep(20)",
            "more than 64 threads|can't start new thread",
        ),
        ("import sys\nfor out in sys.stdout, sys.stderr: print('x' * 10**7, file=out)", "^$"),
        ("input()", "EOFError"),
        ("import os; os._exit(0)", "crashed Python"),
    ],
)
def test_limits(run, code, outcome):
    assert re.search(outcome, run(code))


def test_an_endless_loop_is_stopped(run):
    assert "still running after 1 s" in run("while True: pass", seconds=1)


def test_a_small_machine_has_room_for_the_libraries_and_no_more(run):
    memory = 550 * limits.MB
    code = "import pandas, sklearn.linear_model, matplotlib.pyplot, numpy\nnumpy.ones(10**7)"
    assert run(code, memory=memory) == ""
    assert "more than 550 MB" in run(f"bytes({memory})", memory=memory)


@only_bubblewrap
def test_the_kernels_limits_stay_in_force(run):
    assert "not allowed" in run("import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))")
    # Through the C library, since conda's Python has no os.memfd_create.
    assert run("import ctypes\nassert ctypes.CDLL(None).memfd_create(b'm', 0) < 0") == ""


@only_portable
def test_python_is_given_no_javascript(run):
    assert run("import js; js.Deno").startswith("AttributeError")
    assert "EvalError" in run("import js; js.constructor.constructor('return 1')")


def test_deno_itself_refuses_all_that_the_sandbox_does(tmp_path):
    """A script of the test's own, started as the sandbox's is, and a worker that it starts."""
    (image := tmp_path / "an image, é").mkdir()
    (folder := tmp_path / "node_modules").mkdir()  # which Deno may read unasked
    (secret := folder / "secret.json").write_text("{}", "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = "http://{}:{}/module.js".format(*server.getsockname())
        tries = {
            "its own folder": "Deno.readFileSync('run.js')",
            "read": f"Deno.readFileSync({json.dumps(str(secret))})",
            "import a file": f"import(String('{secret.as_uri()}'), {{with: {{type: 'json'}}}})",
            "write": "Deno.writeTextFileSync('note', 'x')",
            "environment": "Deno.env.toObject()",
            "process": "new Deno.Command(Deno.execPath(), {args: ['-V']}).outputSync()",
            "network": f"fetch('{address}')",
            "import from the network": f"import(String('{address}'))",
            "storage": "localStorage.setItem('note', 'x')",
            "caches": "caches.open('notes')",
            "database": "Deno.openKv()",
        }
        script = "".join(
            f"try {{ await {code}; console.log({name!r}) }} catch {{}}\n"
            for name, code in tries.items()
        )
        script += """if (self.postMessage) self.close();
            else new Worker(import.meta.url, {type: 'module'});"""
        (image / "run.js").write_text(script, "utf-8")
        with portable._deno(image, limits.MEMORY_BYTES) as deno:
            allowed, _ = deno.communicate(timeout=60)
        assert allowed.decode().splitlines() == ["its own folder"] * 2
        with pytest.raises(BlockingIOError):
            server.accept()
    assert sorted(tmp_path.rglob("*")) == [image, image / "run.js", folder, secret]


@only_bubblewrap
def test_threads_work_and_permissions_cannot_be_changed(run):
    code = """\
import concurrent.futures, os
assert concurrent.futures.ThreadPoolExecutor().submit(abs, -1).result() == 1
open("f", "w").close()
os.chmod("f", 0)
assert os.stat("f").st_mode & 0o600 == 0o600"""
    assert run(code) == ""


@pytest.mark.parametrize("bwrap", ["absent", "refused"])
def test_without_bubblewrap_the_portable_sandbox_is_used(new_class, tmp_path, monkeypatch, bwrap):
    if bwrap == "refused":
        (tmp_path / "bwrap").write_text(
            "#!/bin/sh\necho 'bwrap: Permission denied' >&2\nexit 1\n", "utf-8"
        )
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    room = new_class()
    room.hand_in("ann", room.work("ann").add(f"open({str(room.folder / 'ran')!r}, 'w')"))
    assert "Sandbox: portable" in room.grade()
    assert (room.lost("ann"), room.waiting("ann")) == (set(), {"why-square"})
    assert not (room.folder / "ran").exists()
    room.grade("--no-sandbox")
    assert (room.folder / "ran").exists()


def test_a_notebook_is_run_again_in_another_sandbox(bubblewrap, graded, monkeypatch):
    monkeypatch.setenv("LINREG_SANDBOX", "")
    graded.grade()
    assert "Grading" not in graded.grade()
    monkeypatch.setenv("LINREG_SANDBOX", "portable")
    assert "Grading 2/2" in graded.grade()
    monkeypatch.setenv("LINREG_SANDBOX", "portible")
    assert "Set it to 'portable'" in graded.grade(fails=True)


def test_an_installed_copy_hides_its_own_solutions(bubblewrap, new_class, kit):
    """The package lies in site-packages, as a wheel leaves it, among the libraries it lends."""
    room = new_class()
    venv.create(room.folder / "env", symlinks=True)
    [packages] = (room.folder / "env" / "lib").glob("python*/site-packages")
    for name in ("linreg", "linreg_course"):
        shutil.copytree(ROOT / name, packages / name)
    libraries = json.dumps(sysconfig.get_path("purelib"))
    program = (
        f"import sys; sys.path.append({libraries}); "
        "import linreg_course.cli as cli; assert 'site-packages' in cli.__file__; cli.main()"
    )
    known = [str(packages), str(packages).replace("/lib/", "/lib64/")]
    room.hand_in("ann", room.work("ann").add(f"KNOWN = {known}\n{SURVEY}"))
    arguments = ["grade", room.homework, room.inbox, "--out", room.results]
    python = room.folder / "env" / "bin" / "python"
    subprocess.run([python, "-E", "-c", program, *arguments], cwd=room.folder, check=True)
    assert str(names_in(kit)) in room.feedback("ann")
    assert room.lost("ann") == set()
