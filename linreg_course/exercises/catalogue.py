"""Find exercises: the book's own, and an instructor's private ones."""

import difflib
from dataclasses import replace
from functools import cache
from pathlib import Path

from linreg_course.exercises.book import PUBLISHED, Chapter, chapters
from linreg_course.exercises.model import Exercise
from linreg_course.exercises.parser import read_exercise

BANK = Path(__file__).parent / "bank"


@cache
def bank() -> tuple[Exercise, ...]:
    """All the book's exercises, even those that this edition leaves out. A review is a folder."""
    read = {path: read_exercise(path) for path in sorted(BANK.glob("*/*.md"))}
    return tuple(replace(e, set_name=p.parent.name) if e.review else e for p, e in read.items())


def load_exercises(*private: str | Path) -> dict[str, Exercise]:
    """This edition's exercises by id, in the book's order, and any private ones.

    Parameters
    ----------
    *private : paths
        Folders of exercise files. Each exercise follows the book's own in its chapter.

    Examples
    --------
    >>> load_exercises()["gradient"].title
    'The gradient'
    """
    exercises = {e.id: e for e in bank() if _tests(e).file}
    taken = {exercise.id for exercise in bank()}
    for folder in private:
        for path in _exercise_files(Path(folder)):
            exercise = _private(path)
            if exercise.id in taken | exercises.keys():
                raise ValueError(f"{path}: the id {exercise.id!r} is taken. Rename the file.")
            exercises[exercise.id] = exercise
    placed = [replace(e, home=_last_up_to(e.home)) if e.review else e for e in exercises.values()]
    ordered = sorted(placed, key=lambda e: (e.home.place, e.review, e.set_name))
    return {exercise.id: exercise for exercise in ordered}


def _last_up_to(home: Chapter) -> Chapter:
    """A review draws on all the chapters up to its own, wherever the edition has put them."""
    earlier = PUBLISHED[: PUBLISHED.index(home.name)] if home.name in PUBLISHED else ()
    kept = [chapter for chapter in chapters() if chapter == home or chapter.name in earlier]
    return kept[-1] if kept else home


def _tests(exercise: Exercise) -> Chapter:
    """The chapter without which an exercise cannot be set."""
    return exercise.section.home if exercise.review and exercise.section else exercise.home


def _private(path: Path) -> Exercise:
    """A stored exercise may name any chapter. In a new one, an unknown name is a slip."""
    exercise = read_exercise(path)
    sections = filter(None, [exercise.section, *(m.section for m in exercise.mistakes)])
    for chapter in (exercise.home, *(section.home for section in sections)):
        if not chapter.file and chapter.name not in PUBLISHED:
            raise ValueError(
                f"{path}: no chapter is called {chapter.name!r}. Choose from "
                f"{', '.join(c.name for c in chapters())}. If it is new, run `make refresh` and "
                "install the package again."
            )
    if not exercise.review:
        return exercise
    reviews = {e.home.name: e.set_name for e in bank() if e.review}
    if exercise.home.name not in reviews:
        raise ValueError(f"{path}: with `review`, `chapter` must be one of {', '.join(reviews)}.")
    return replace(exercise, set_name=reviews[exercise.home.name])


def find_exercise(exercise_id: str, exercises: dict[str, Exercise]) -> Exercise:
    """The exercise with this id, or a ValueError that suggests the nearest.

    Examples
    --------
    >>> find_exercise("ridge", load_exercises())
    <Exercise ridge>
    """
    if not isinstance(exercise_id, str):
        raise TypeError('The exercise\'s id comes first, in quotes: check("gradient", gradient).')
    if exercise_id not in exercises:
        if omitted := [_tests(e).title for e in bank() if e.id == exercise_id]:
            raise ValueError(f"This edition leaves out {exercise_id!r}, with “{omitted[0]}”.")
        near = difflib.get_close_matches(exercise_id, exercises, n=1)
        advice = f" Did you mean {near[0]!r}?" if near else ""
        raise ValueError(f"No exercise is called {exercise_id!r}.{advice}")
    return exercises[exercise_id]


def _exercise_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder.")
    paths = [
        path
        for path in sorted(folder.rglob("*.md"))
        # Jupyter and macOS leave hidden copies beside the files that people edit.
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.stem.lower() != "readme"
    ]
    if not paths:
        raise ValueError(f"{folder} holds no exercises: no file there ends in .md.")
    return paths
