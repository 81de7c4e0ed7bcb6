"""The chapters' numbers and anchors, today's and the first edition's.

first_edition_sections.txt and format-1/ are as the first edition had them. Never edit them.
"""

from pathlib import Path

import pytest
from docutils.nodes import make_id

from linreg_course import load_exercises
from linreg_course.classroom.assign.assignment import (
    load_assignment,
    new_assignment,
    save_assignment,
)
from linreg_course.exercises.book import Section, chapters, find_chapter
from linreg_course.exercises.catalogue import bank
from linreg_course.exercises.first_edition import section_now
from linreg_course.exercises.parser import read_exercise
from tests.book.contents import headings

HERE = Path(__file__).parent
OLD_SECTIONS = [
    line.split(" ", 1) for line in (HERE / "first_edition_sections.txt").read_text().splitlines()
]
PRIVATE = """\
+++
format = {format}
title = "Mine"
kind = "explain"
minutes = 5
points = 1
{settings}
+++
Why?
## Solution
Because.
## Rubric
- Says why.
"""


def private(folder, file_format, chapter, section):
    settings = f"chapter = {chapter}\n" + (f'section = "{section}"' if section else "")
    (folder / "mine.md").write_text(PRIVATE.format(format=file_format, settings=settings))
    return load_exercises(folder)["mine"]


def test_every_anchor_is_the_one_that_sphinx_makes():
    for chapter in chapters():
        for heading in headings(chapter, "#{2,3}"):
            assert Section(chapter, heading).anchor == make_id(heading)


def test_every_section_of_the_first_edition_is_still_found():
    today = {chapter: headings(chapter) for chapter in chapters()}
    for stem, heading in OLD_SECTIONS:
        section = section_now(int(stem[:2]), heading)
        assert not section.home.file or section.heading in today[section.home], (stem, heading)


@pytest.mark.parametrize(
    ("old", "chapter", "section"),
    [
        ((10, "Momentum"), 10, Section(find_chapter(10), "Momentum")),
        ((11, ""), 11, None),
        ((11, "Leverage"), 11, Section(find_chapter(11), "Leverage")),
        ((11, "The bootstrap"), 13, Section(find_chapter(13), "The bootstrap")),
        ((11, "11, standard Errors"), 13, Section(find_chapter(13), "Standard errors")),
        ((11, "The bedroom puzzle"), 14, Section(find_chapter(14), "The bedroom puzzle")),
        ((12, ""), 15, None),
        ((12, "QR"), 15, Section(find_chapter(15), "QR")),
        ((12, "11, Collinearity"), 15, Section(find_chapter(13), "Collinearity")),
        ((13, "Categories"), 16, Section(find_chapter(16), "Categories")),
        ((13, "Your own data"), 17, Section(find_chapter(17), "The template")),
        ((6, "12, The SVD"), 6, Section(find_chapter(15), "The SVD")),
    ],
)
def test_format_1_has_the_first_editions_numbers(tmp_path, old, chapter, section):
    exercise = private(tmp_path, 1, *old)
    assert (exercise.home, exercise.section) == (find_chapter(chapter), section)


def test_format_2_has_todays_numbers(tmp_path):
    exercise = private(tmp_path, 2, 12, "Weights")
    assert (exercise.home, exercise.section) == (
        find_chapter(12),
        Section(find_chapter(12), "Weights"),
    )
    with pytest.raises(ValueError, match="For chapter 14, write format = 2"):
        private(tmp_path, 1, 14, "Confounders")


@pytest.mark.parametrize(
    ("name", "chapter", "cited"),
    [("a-range-for-the-seller", 13, {11, 13}), ("the-textbook-slope", 15, {4, 15})],
)
def test_a_stored_exercise_is_renumbered_once_and_marks_as_before(tmp_path, name, chapter, cited):
    old = read_exercise(HERE / "format-1" / f"{name}.md")
    save_assignment(new_assignment("hw", "Homework", "", [old]), tmp_path)
    (stored,) = load_assignment(tmp_path).exercises
    assert stored.home == find_chapter(chapter)
    assert {mistake.section.home for mistake in stored.mistakes} == set(map(find_chapter, cited))

    (today,) = (exercise for exercise in bank() if exercise.id == name)
    assert stored.try_answer(today.answer_from(today.solution, "Ada"), "Ada").passed
    for mistake in stored.mistakes:
        feedback = stored.try_answer(stored.answer_from(mistake.examples[0]))
        assert (feedback.mistake, feedback.section) == (mistake.name, mistake.section)
