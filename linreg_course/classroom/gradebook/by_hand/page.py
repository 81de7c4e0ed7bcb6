"""marking.html: the class's answers, one question at a time, in a page that takes the marks."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from markupsafe import Markup

from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment, SetExercise
from linreg_course.classroom.gradebook.answers import is_same_answer
from linreg_course.classroom.gradebook.by_hand.pictures import PICTURES, Album, decoded
from linreg_course.classroom.gradebook.by_hand.typesetting import (
    STYLE,
    answer_html,
    code_html,
    templates_of,
    typeset,
)
from linreg_course.classroom.gradebook.marks import Grade, Mark
from linreg_course.classroom.gradebook.record import History, Record
from linreg_course.classroom.intake.notebooks import Notebook
from linreg_course.classroom.intake.submissions import Submission
from linreg_course.classroom.intake.uploads import Unreadable
from linreg_course.classroom.stored import digest
from linreg_course.classroom.tables import number

MARKING_PAGE = "marking.html"
_MOST_PICTURES = 20  # in an answer, and beside a notebook

_templates = templates_of(__package__)
_templates.filters |= {"number": number, "typeset": typeset, "code": code_html}


def write_marking_page(
    folder: Path, assignment: Assignment, grades: Sequence[Grade], record: Record
) -> None:
    """Write the page into a run's draft, given the record with that run in it."""
    views: Any = _templates.get_template("views.html").module
    album, seats = Album(folder, folder.parent), _seats(record)
    questions = [_question(exercise, views) for exercise in assignment.exercises]
    students = []
    for grade, history in zip(grades, record.students, strict=True):
        ids = [(snapshot.run, snapshot.id) for snapshot in history.snapshots]
        students.append(
            {
                "id": grade.student.id,
                "name": grade.student.name,
                "formerly": sorted({name for _, name in ids} - {grade.student.id}),
                "seat": min(seats[pair] for pair in ids),
                "files": views.files(list(_other_files(grade.submission, album))).strip(),
            }
        )
        shown = _answers_html(grade, album, views)
        for question, mark, html in zip(questions, grade.marks, shown, strict=True):
            question["answers"].append(_answer(mark, history) | {"html": html})

    data = {
        # The first version is drawn at random, so no other results folder has this.
        "folder": digest(repr((record.assignment, next(filter(None, record.versions))))),
        "assignment": record.assignment.name,
        "version": record.versions[-1],
        "taken": sorted({f"{e.marker} {e.time}" for h in record.everyone for e in h.edits}),
        "students": students,
        "questions": questions,
    }
    script = files(__package__).joinpath("templates", "marking.js").read_text("utf-8")
    page = _templates.get_template(MARKING_PAGE).stream(
        assignment=assignment,
        data=_json_pieces(data),
        pictures=album.addresses(),
        beside="" if album.fits_in_the_page else PICTURES,
        style=STYLE,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with (folder / MARKING_PAGE).open("wb") as file:
        page.dump(file, "utf-8", errors="replace")


def _json_pieces(data: Any) -> Iterator[Markup]:
    """JSON that cannot end its script element. Whole, it would be the run's largest object."""
    for piece in json.JSONEncoder(sort_keys=True).iterencode(data):
        yield Markup(piece.replace("<", r"\u003c"))


def _seats(record: Record) -> dict[tuple[int, str], int]:
    """Numbers by which to share out the class. Late work moves nobody to another's share."""
    arrivals = sorted({(s.run, s.id) for history in record.everyone for s in history.snapshots})
    order = {name: seat for seat, name in enumerate(dict.fromkeys(name for _, name in arrivals))}
    return {(run, name): order[name] for run, name in arrivals}


def _question(exercise: SetExercise, views: Any) -> dict[str, Any]:
    return {
        "id": exercise.id,
        "title": exercise.title.replace("`", ""),
        "points": exercise.points,
        "guide": views.guide(exercise),
        "answers": [],
    }


def _answer(mark: Mark, history: History) -> dict[str, Any]:
    name, now = mark.exercise.id, (history.latest.digest, mark.answer.fingerprint)
    past = [(snapshot.digest, snapshot.answers.get(name, "")) for snapshot in history.snapshots]
    same = [answer for notebook, answer in past if is_same_answer((notebook, answer), now)]
    return {
        "fingerprints": list(dict.fromkeys([now[1], *same])),
        "mark": number(mark.hand.points),
        "comment": mark.hand.comment,
        "automatic": "" if mark.hand.doubt else number(mark.automatic),
    }


def _answers_html(grade: Grade, album: Album, views: Any) -> Iterator[Markup]:
    notebook = grade.submission.notebook
    addresses = cache(notebook.pictures) if notebook else dict

    def picture(fingerprint: str) -> Markup:
        key = ""
        if fingerprint in first:
            key = album.add(*decoded(addresses()[fingerprint]))
        return views.picture(key, "A picture in the answer")

    for mark in grade.marks:
        first = mark.answer.pictures[:_MOST_PICTURES]
        html = answer_html(mark.answer, picture)
        yield views.answer(mark, grade.submission, html, _saved_output(mark, notebook))


def _saved_output(mark: Mark, notebook: Notebook | None) -> str:
    """What code that was set aside printed for the student, who may have had what it lacks here."""
    if not (notebook and mark.exercise.automatic and mark.automatic is None):
        return ""
    own = (cell.number for cell in notebook.cells if cell.exercise == mark.exercise.id)
    printed = (notebook.outputs[number].printed for number in own if number in notebook.outputs)
    return "\n".join(filter(None, printed))[: limits.SHOWN_CHARACTERS]


def _other_files(submission: Submission, album: Album) -> Iterator[tuple[str, str]]:
    """The path of each file that came beside a notebook, and its key if it can be shown."""
    uploads = [file.upload for file in submission.files if not file.upload.is_notebook]
    photographs = submission.extras[:_MOST_PICTURES]
    for upload in uploads:
        key = ""
        if upload in photographs:
            with suppress(Unreadable):
                key = album.add(upload.read(), upload.media_type)
        yield str(upload.path), key
