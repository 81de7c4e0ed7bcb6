"""Every exercise in the book: its answers, its mistakes, its links and the numbers it quotes."""

import inspect
import json
import pkgutil
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from linreg_course.checking.judging import judge
from linreg_course.checking.recording import decode_inputs, encode_inputs, record
from linreg_course.checking.trial import ARRAYS
from linreg_course.exercises.book import PUBLISHED
from linreg_course.exercises.catalogue import BANK, bank
from linreg_course.exercises.model import LEVELS
from linreg_course.exercises.parser import CODE_BLOCK, read_exercise
from tests.book.contents import headings
from tests.book.quoted_numbers import unsupported
from tests.exercises.answers import filled
from tools.make_exercises import sets, worked_solution

ROOT = Path(__file__).parents[2]
EXERCISES = list(bank())
AUTOMATIC = [exercise for exercise in EXERCISES if exercise.automatic]
SITTINGS = [(0, "learner"), (1, "Ada"), (20270102, "0042")]  # practice, and two gradings


def each(exercises):
    return pytest.mark.parametrize("exercise", exercises, ids=lambda exercise: exercise.id)


def through_json(data):
    return json.loads(json.dumps(data))


def verdicts(exercise, code):
    """Judge the code as a grader would, with only JSON passing between the two halves."""
    for seed, student in SITTINGS:
        inputs = decode_inputs(through_json(encode_inputs(exercise.inputs(seed))))
        answer = exercise.answer_from(code, student)
        if not exercise.wants_function and code != exercise.starter:
            answer = filled(answer, exercise.answer_from(exercise.solution, student))
        calls = record(answer, inputs, exercise.forbid)
        yield judge(exercise, through_json(calls), seed, student)


@each(AUTOMATIC)
def test_right_answers_pass(exercise):
    assert len(exercise.also_right) >= (2 if exercise.wants_function else 0)
    for code in (exercise.solution, *exercise.also_right):
        for feedback in verdicts(exercise, code):
            assert feedback.passed, f"{code}\n{feedback}"


@each(AUTOMATIC)
def test_the_starter_fails_and_is_recognised(exercise):
    assert {feedback.status for feedback in verdicts(exercise, exercise.starter)} == {"untouched"}


@each([exercise for exercise in EXERCISES if exercise.kind == "debug"])
def test_a_mend_that_changes_nothing_is_told_what_is_still_wrong(exercise):
    assert re.search(r"[Mm]end it|stop it|Make it", exercise.prompt.replace("\n", " "))
    names = {feedback.mistake for feedback in verdicts(exercise, exercise.starter)}
    assert names <= {mistake.name for mistake in exercise.mistakes}


@each([exercise for exercise in EXERCISES if exercise.wants_function])
def test_counts_labels_and_row_numbers_are_integers(exercise):
    whole = r"counts|group|staged|ids|zipcode|held_out|orders|resamples|draws|years|k|n_\w+"
    names = inspect.signature(exercise.answer_from(exercise.solution)).parameters
    for arguments in exercise.inputs():
        for name, argument in zip(names, arguments, strict=False):
            if re.fullmatch(rf"{whole}|\w*degree|batch_size", name):
                assert np.asarray(argument).dtype.kind == "i", name


@each(AUTOMATIC)
def test_each_mistake_is_named(exercise):
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        for code in mistake.examples:
            for feedback in verdicts(exercise, code):
                assert (feedback.passed, feedback.mistake) == (False, mistake.name), code


@each([exercise for exercise in EXERCISES if exercise.kind == "predict"])
def test_the_prediction_is_what_the_code_prints(exercise):
    assert judge(exercise, record(exercise.execute(exercise.run)["result"], None)).passed


@each([exercise for exercise in EXERCISES if exercise.kind == "number"])
def test_a_number_cannot_be_passed_to_a_friend(exercise):
    adas = record(exercise.answer_from(exercise.solution, "Ada"), None)
    assert not judge(exercise, adas, student="Grace").passed


@each([exercise for exercise in EXERCISES if exercise.wants_function])
def test_grading_inputs_differ_from_the_practice_ones(exercise):
    # As text, since a gap in the inputs is a NaN, which is not equal to itself.
    practice, grading, again = (json.dumps(encode_inputs(exercise.inputs(s))) for s in (0, 1, 1))
    assert practice != grading == again


@each(EXERCISES)
def test_every_link_names_a_heading_that_the_learner_has_reached(exercise):
    for section in {ARRAYS, exercise.section, *(m.section for m in exercise.mistakes)}:
        assert section, "Give it a `section` for its feedback to cite."
        if section.home.file:
            assert section.heading in headings(section.home)
        if {section.home.name, exercise.home.name} <= set(PUBLISHED):
            assert PUBLISHED.index(section.home.name) <= PUBLISHED.index(exercise.home.name)


@each(EXERCISES)
def test_bold_numbers_are_printed_by_the_code(exercise):
    outputs = re.findall(r"```text\n(.*?)```", worked_solution(exercise), re.DOTALL)
    if exercise.run:
        outputs.append(str(exercise.execute(exercise.run)["result"]))
    printed = new_code_cell(outputs=[new_output("stream", text="\n".join(outputs))])
    prose = new_markdown_cell(f"{exercise.prompt}\n\n{exercise.worked_solution}")
    assert unsupported([printed, prose]) == []


@each(EXERCISES)
def test_it_has_all_its_parts(exercise):
    assert len(exercise.hints) == 2
    assert len(CODE_BLOCK.sub("", exercise.worked_solution).split()) >= 25
    if not exercise.automatic:
        assert len(re.findall(r"^- ", exercise.rubric, re.MULTILINE)) == exercise.points
    for name in exercise.forbid:
        assert pkgutil.resolve_name(name)


def test_the_bank_covers_the_book():
    assert len(EXERCISES) >= 70
    assert len(AUTOMATIC) >= 55
    assert len({mistake.name for exercise in EXERCISES for mistake in exercise.mistakes}) >= 30
    for name in PUBLISHED[1:16]:
        exercises = [e for e in EXERCISES if e.home.name == name and not e.review]
        assert len(exercises) >= 6
        assert (exercises[0].level, exercises[-1].level) == ("warm-up", "challenge")
        assert len({exercise.kind for exercise in exercises}) >= 4


def test_each_set_has_a_folder_and_starts_with_the_easiest():
    for name, exercises in sets().items():
        ids = [exercise.id for exercise in exercises.values()]
        filed = [read_exercise(path).id for path in sorted((BANK / name).glob("*.md"))]
        assert [filed_id for filed_id in filed if filed_id in ids] == ids
        levels = [LEVELS.index(exercise.level) for exercise in exercises.values()]
        assert levels == sorted(levels), name


def test_an_exercise_runs_without_the_libraries_that_it_does_not_ask_for():
    program = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "sklearn", "scipy", "matplotlib"]))
from linreg_course import load_exercises
for exercise in load_exercises().values():
    if not exercise.needs:
        exercise.inputs()
        exercise.execute(f"{exercise.run}\\n{exercise.solution}")
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)


def test_any_exercises_can_share_a_notebook():
    """No exercise's cells may overwrite the answer to another."""
    owners = Counter(exercise.answer_name for exercise in AUTOMATIC)
    assert max(owners.values()) == 1
    for exercise in EXERCISES:
        assert not owners.keys() & exercise.execute(exercise.run).keys()


def test_ids_are_permanent():
    """Instructors' assignments and learners' notebooks refer to exercises by id."""
    published = (Path(__file__).parent / "published_ids.txt").read_text().split()
    assert set(published) <= (ids := {exercise.id for exercise in EXERCISES})
    assert len(ids) == len(list(BANK.rglob("*.md")))
