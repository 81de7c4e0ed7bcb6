"""The portable sandbox's one download, from registries that these tests serve themselves."""

import hashlib
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.execute.portable import download as downloading
from linreg_course.classroom.execute.portable.download import download

ARCHIVE, WHEEL = "pyodide-1.tgz", "tiny-1-py3-none-any.whl"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The pinned files, on a mirror that the usual settings name."""
    paths = [tmp_path / "pyodide" / "-" / ARCHIVE, tmp_path / "tiny" / WHEEL]
    for path in paths:
        path.parent.mkdir(parents=True)
    paths[0].write_bytes(b"Pyodide")
    with ZipFile(paths[1], "w") as wheel:
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0")
    pins = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in paths]
    (tmp_path / "pins").write_text("".join(pins), "utf-8")
    monkeypatch.setattr(downloading, "PINS", tmp_path / "pins")

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        for name in ("NPM_CONFIG_REGISTRY", "PIP_INDEX_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("LINREG_CACHE", str(tmp_path / "the cache, é"))
        threading.Thread(target=server.serve_forever).start()
        yield paths
        server.shutdown()


def cached():
    return sorted(path.name for path in downloading.cache_folder().rglob("*") if path.is_file())


def test_it_is_announced_and_happens_once_unless_a_file_is_damaged(served, capsys):
    archive, _ = download()
    assert str(archive.parent) in capsys.readouterr().err
    served[1].unlink()
    download()
    assert capsys.readouterr().err == ""
    archive.write_bytes(b"Pyo")
    assert download()[0].read_bytes() == b"Pyodide"


def test_two_runs_may_download_at_once(served):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: download(), range(2))
    assert first == second
    assert cached() == [ARCHIVE, WHEEL]


@pytest.mark.parametrize("changed", [0, 1])
def test_a_file_with_the_wrong_hash_is_not_kept(served, changed):
    served[changed].write_bytes(served[changed].read_bytes() + b" ")
    with pytest.raises(ClassroomError, match=f"{served[changed].name} does not have the expected"):
        download()
    assert served[changed].name not in cached()


def test_an_interrupted_download_leaves_nothing(served, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(downloading, "download_wheels", interrupt)
    with pytest.raises(KeyboardInterrupt):
        download()
    assert cached() == []


@pytest.mark.parametrize("lost", [0, 1])
def test_with_no_registry_the_files_can_be_carried_in(served, tmp_path, lost):
    carried = [served[lost].rename(tmp_path / served[lost].name), served[1 - lost]]
    with pytest.raises(ClassroomError, match="could not be downloaded") as refusal:
        download()
    for path in carried:
        shutil.copy(path, str(refusal.value).rpartition(" to ")[2])
    assert [path.name for path in download()] == [ARCHIVE, WHEEL]
