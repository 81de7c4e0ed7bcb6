import os
import zipfile

import pytest

from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.intake.uploads import Unreadable, open_uploads


def make_zip(tmp_path, names, content=b"{}", method=zipfile.ZIP_DEFLATED):
    path = tmp_path / "all.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_accents_in_a_zip_that_does_not_state_its_encoding(tmp_path, encoding):
    name = "José Núñez".encode(encoding)
    archive = make_zip(tmp_path, ["x" * len(name) + ".ipynb"])
    archive.write_bytes(archive.read_bytes().replace(b"x" * len(name), name))
    with open_uploads([archive]) as [upload]:
        assert upload.path.name == "José Núñez.ipynb"


def test_a_zip_is_never_unpacked(tmp_path):
    (tmp_path / "in").mkdir()
    archive = make_zip(tmp_path / "in", ["../up.ipynb", f"{tmp_path}/absolute.ipynb"])
    with open_uploads([archive]) as uploads:
        assert [upload.read() for upload in uploads] == [b"{}", b"{}"]
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "in", archive]


@pytest.mark.parametrize(
    ("size", "method", "cause"),
    [(51 * limits.MB, zipfile.ZIP_DEFLATED, "larger than 50 MB"), (9, zipfile.ZIP_BZIP2, "method")],
)
def test_a_member_cannot_expand_without_limit(tmp_path, size, method, cause):
    archive = make_zip(tmp_path, ["a.ipynb"], bytes(size), method)
    with open_uploads([archive]) as [upload], pytest.raises(Unreadable, match=cause):
        upload.read()


@pytest.mark.parametrize("limit", ["FILES", "TOTAL_BYTES"])
def test_a_zip_as_a_whole_is_limited(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    archive = make_zip(tmp_path, ["a.ipynb", "b.ipynb"])
    with pytest.raises(ClassroomError, match="more than"), open_uploads([archive]):
        pass


def test_a_broken_download_is_named(tmp_path):
    archive = make_zip(tmp_path, ["a.ipynb"])
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(ClassroomError, match="whole zip"), open_uploads([archive]):
        pass


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_to_another_students_work_is_not_followed(tmp_path):
    (tmp_path / "ann.ipynb").write_text("{}", "utf-8")
    (tmp_path / "bob.ipynb").symlink_to("ann.ipynb")
    with open_uploads([tmp_path]) as [_, link], pytest.raises(Unreadable, match="link"):
        link.read()
