"""Grade the one submission in Gradescope's folders, as `grade` would."""

import io
import json
import sys
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from linreg_course.classroom import limits
from linreg_course.classroom.assign.assignment import Assignment, load_assignment
from linreg_course.classroom.autograder import ASSIGNMENT, SUBMISSION
from linreg_course.classroom.autograder.results import results_of
from linreg_course.classroom.execute.batch import Conditions, execute_all
from linreg_course.classroom.execute.verdicts import Execution
from linreg_course.classroom.gradebook.marks import Grade, grade_of
from linreg_course.classroom.gradebook.rules import Rules, read_rules
from linreg_course.classroom.intake.people import Student
from linreg_course.classroom.intake.platforms.gradescope import METADATA
from linreg_course.classroom.intake.submissions import Submission, gather
from linreg_course.classroom.intake.uploads import Upload, open_uploads
from linreg_course.classroom.stored import read_json

# Gradescope allows 768 MB, half a core and 600 s. The grader and the sandbox's disk need the rest
# of the memory, and a notebook is given 30 steps' time.
MEMORY_BYTES = 480 * limits.MB
STEP_SECONDS = 15.0


@dataclass(frozen=True)
class _User:
    email: str
    sid: str | int | None = None


@dataclass(frozen=True)
class _Metadata:
    users: tuple[_User, ...] = ()  # an instructor's trial may have none


def main(root: Path) -> None:
    assignment = load_assignment(folder := root / "source" / ASSIGNMENT)
    users = read_json(root / "submission_metadata.json", _Metadata).users
    with open_uploads([root / "submission"]) as uploads:
        submission = _submission(assignment, uploads, users)

    execution = Execution({})
    if submission.notebook:
        conditions = Conditions(jobs=1, step_seconds=STEP_SECONDS, memory_bytes=MEMORY_BYTES)
        jobs = {"": (submission.notebook.cells, submission.data)}
        execution = execute_all(assignment, jobs, conditions)[""]
    # Gradescope keeps its own due dates and extensions, so the rules on lateness are left out.
    rules = Rules(credit=read_rules(folder, assignment).credit)
    grade = grade_of(assignment, submission, execution, (), rules)

    draft = root / "results" / "draft.json"
    draft.write_text(json.dumps(results_of(assignment, grade, [user.email for user in users])))
    draft.replace(draft.with_name("results.json"))
    _tell_the_instructor(grade)


def _submission(
    assignment: Assignment, uploads: list[Upload], users: tuple[_User, ...]
) -> Submission:
    """Lay the files out as Gradescope's export would, so that no file's name says whose it is.

    A group counts as one student who has all its members' ids.
    """
    emails = tuple(user.email for user in users)
    sids = tuple(str(user.sid) for user in users if user.sid)
    student = Student(emails[0] if emails else "instructor", own_ids=emails + sids, emails=emails)
    index = json.dumps({SUBMISSION: {":submitters": [{":email": student.id}]}}).encode()
    files = [replace(upload, path=SUBMISSION / upload.path) for upload in uploads]
    files.append(Upload(PurePosixPath(METADATA), len(index), (), lambda: io.BytesIO(index)))
    submissions, _ = gather(files, assignment, [student] if users else [])
    return submissions[0] if submissions else Submission(student)


def _tell_the_instructor(grade: Grade) -> None:
    """Gradescope shows what is printed to the course's staff alone."""
    for mark in grade.marks:
        verdict = mark.answer.verdict
        print(f"{mark.exercise.id}: {verdict.status}. {verdict.message}\n{verdict.details}".strip())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
