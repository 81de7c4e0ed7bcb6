"""Choosing exercises by id, by chapter or by review set."""

import re
from collections.abc import Sequence
from pathlib import Path

from linreg_course.classroom import ClassroomError
from linreg_course.exercises.book import PUBLISHED, find_chapter
from linreg_course.exercises.catalogue import find_exercise, load_exercises
from linreg_course.exercises.model import Exercise

_CHAPTERS = re.compile(r"(?:ch(?:apter)?-?)?(\d{1,2})(?:-(\d{1,2}))?")


def select(words: Sequence[str], private: Sequence[Path] = ()) -> list[Exercise]:
    """The exercises named, each once and in the order given. No words at all name every one.

    >>> select(["gradient", "cost-function", "gradient"])
    [<Exercise gradient>, <Exercise cost-function>]
    >>> {exercise.chapter for exercise in select(["2-3"])}  # as this edition numbers them
    {2, 3}
    """
    try:
        exercises = load_exercises(*private)
        names = " ".join(words).lower().replace(",", " ").split()
        chosen = [exercise for name in names for exercise in _named(name, exercises)]
    except ValueError as error:
        raise ClassroomError(str(error)) from None
    return list(dict.fromkeys(chosen if names else exercises.values()))


def _named(name: str, exercises: dict[str, Exercise]) -> list[Exercise]:
    chapter = find_chapter(name)
    whole_set = [
        e for e in exercises.values() if (e.set_name == name if e.review else e.home == chapter)
    ]
    if whole_set and name not in exercises:
        return whole_set
    if chapter.name in PUBLISHED and not chapter.file and name not in exercises:
        raise ValueError(f"This edition leaves out the chapter “{chapter.title}”.")
    span = _CHAPTERS.fullmatch(name)
    if name in exercises or not span:
        return [find_exercise(name, exercises)]
    first, last = int(span[1]), int(span[2] or span[1])
    in_chapters = [e for e in exercises.values() if e.home.file and not e.review]
    found = [exercise for exercise in in_chapters if first <= exercise.chapter <= last]
    if not found:
        raise ValueError(f"Chapter {name} has no exercises. `linreg-course list` shows them all.")
    return found
