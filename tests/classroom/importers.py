"""Canvas's and Moodle's importers, restated from their source, for the tests to upload to.

Canvas: lib/gradebook_importer.rb, and infer_comment_context_from_filename in
app/models/abstract_assignment.rb. Moodle: mod/assign/feedback/offline/ and
mod/assign/feedback/file/importziplib.php.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"), newline="")))


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def canvas_import(path, assignments):
    """The grades that a table sets, by user and assignment. A blank is a grade that is erased.

    `assignments` has each title by its id.
    """
    header, *rows = rows_of(path)
    assert len(header) > 3 and "Student" in header[0] and "ID" in header[1]
    assert "Section" in header[2]
    changes = {}
    for place, title in enumerate(header[3:], start=3):
        found = re.search(r" \((\d+)\)$", title)
        by_title = [key for key, name in assignments.items() if name == title]
        key = found[1] if found and found[1] in assignments else next(iter(by_title), "new")
        for row in rows:
            assert "Points Possible" not in row[0], "this row would change the assignment"
            changes[row[1], key] = row[place].strip() and float(row[place])
    return changes


def canvas_reupload(path, uploads, groups=()):
    """What each user is shown, as a name and its content.

    `uploads` has each attachment's user (or anonymous id) and name. `groups` has lists of users
    by the group's name.
    """
    shown = {}
    for name, content in members_of(path).items():
        for group in groups:
            name = name.removeprefix(f"{group}_")
        parts = [part for part in name.split("_") if part != "LATE"]
        numbers = parts[1:] if parts[0] == "anon" else [part for part in parts if part.isdigit()]
        user, attachment = numbers[:2]
        assert not parts[-1].startswith("link") and uploads[attachment][0] == user
        members = next((groups[group] for group in groups if user in groups[group]), [user])
        for member in members:
            assert member not in shown
            shown[member] = uploads[attachment][1], content
    return shown


@dataclass
class Moodle:
    """An assignment's grades, comments and times of grading, by participant."""

    words: dict[str, str]
    most: float
    grades: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    graded: dict[str, datetime] = field(default_factory=dict)

    def upload_worksheet(self, path, now):
        header, *rows = rows_of(path)
        who, grade, time = (header.index(self.words[key]) for key in ("id", "grade", "graded"))
        for row in rows:
            participant = row[who].removeprefix(self.words["participant"])
            assert participant.isdigit()
            seen = datetime.fromisoformat(row[time]) if row[time][:1].isdigit() else datetime.min
            if participant in self.graded and self.graded[participant] > seen + timedelta(
                seconds=60
            ):
                continue
            if row[grade] and 0 <= (mark := float(row[grade].replace(",", "."))) <= self.most:
                self.grades[participant], self.graded[participant] = mark, now
            if self.words["comments"] in header:
                self.comments[participant] = row[header.index(self.words["comments"])]


def moodle_unzip(path):
    """Each participant's feedback file, as its name and content."""
    given = {}
    for name, content in members_of(path).items():
        assert name[0] not in ".~" and "/" not in name
        _, participant, kind, plugin, rest = name.split("_", 4)
        assert participant.isdigit() and participant not in given
        assert (kind, plugin) == ("assignsubmission", "file")
        given[participant] = rest, content.decode()
    return given
