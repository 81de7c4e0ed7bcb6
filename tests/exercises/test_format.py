"""The file format, tried on the example in docs/exercises.md."""

import pytest

from linreg_course import check, load_exercises
from linreg_course.classroom.assign.selection import select
from linreg_course.exercises.cells import exercise_cells, for_jupyter
from tests.exercises.manual import FUNCTION, NUMBER
from tools import make_exercises


def save(folder, text, name="mean-miss.md", **how):
    (folder / name).write_text(text, **{"encoding": "utf-8"} | how)
    return folder


def test_the_manuals_examples_work(tmp_path):
    save(save(tmp_path, FUNCTION), NUMBER, "2-dearest-foot.md")
    assert check("mean-miss", lambda X, y, t: abs(X @ t - y).mean(), folder=tmp_path).passed
    signed = check("mean-miss", lambda X, y, t: (X @ t - y).mean(), folder=tmp_path)
    assert signed.mistake == "signs-cancel"

    exercise = load_exercises(tmp_path)["dearest-foot"]
    variables = exercise.execute("", "Ada")
    dearest = max(p / s for p, s in zip(variables["price"], variables["size"], strict=True))
    assert check("dearest-foot", dearest, "Ada", tmp_path).passed


def test_a_file_as_windows_and_jupyter_leave_it(tmp_path):
    save(tmp_path, FUNCTION.replace("## Hint", "## hint "), encoding="utf-8-sig", newline="\r\n")
    save(tmp_path, "My private exercises.", "README.md")
    (tmp_path / ".ipynb_checkpoints").mkdir()
    save(tmp_path / ".ipynb_checkpoints", FUNCTION, "mean-miss-checkpoint.md")
    exercises = load_exercises(tmp_path)
    assert exercises.keys() - load_exercises().keys() == {"mean-miss"}
    assert len(exercises["mean-miss"].hints) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 2", "format = 3", "reads format = 1 or 2, not 3"),
        ("+++\nformat", "format", "between two lines of"),
        ("points = 2\n", "", "`points` is missing"),
        ("points = 2", "points = -2", "above zero"),
        ("points = 2", 'points = "2"', "must be a number"),
        ("points = 2", "points = 2\nminuts = 3", "`minuts` is not a setting"),
        ('"write"', "write", "line 4"),
        ('"write"', '"code"', "must be one of write, debug"),
        ('chapter = "cost"', "chapter = 20", "has no chapter 20. Name a chapter of your own"),
        ('chapter = "cost"', 'chapter = "csot"', "no chapter is called 'csot'"),
        ('chapter = "cost"', "chapter = 2\nreview = true", "must be one of polynomial-features"),
        (
            'chapter = "cost"',
            'chapter = 2\nneeds = ["sklearn"]',
            "pandas, scikit-learn and matplotlib",
        ),
        ('"sklearn"', '"np.abs"', "in full"),
        ("## Cases", "## Tests", "no part `## Tests`"),
        ("## Hint", "## Starter", "appears 2 times"),
        ("## Mistake: signs-cancel", "## Mistake", "needs a name"),
        ("- np.abs(residuals)", "- np.absolute(residuals)", "must occur once"),
        ("- np.abs(residuals)", "-np.abs(residuals)", "`- old text`"),
        ("raise NotImplementedError", "raise = 1", "`raise = 1` is not valid Python"),
        ("raise NotImplementedError\n```", "raise NotImplementedError", "never closed"),
        (
            "mean_miss(X, y, theta):\n    residuals",
            "miss(X, y, theta):\n    residuals",
            "must define",
        ),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, old, new, cause):
    assert old in FUNCTION
    with pytest.raises(ValueError, match=r"mean-miss\.md") as error:
        load_exercises(save(tmp_path, FUNCTION.replace(old, new)))
    assert cause in str(error.value)


def test_a_broken_solution_is_not_blamed_on_the_learner(tmp_path):
    save(tmp_path, FUNCTION.replace("residuals = X @", "residuals = X.T @"))
    with pytest.raises(ValueError, match="The solution of 'mean-miss' does not work"):
        check("mean-miss", lambda X, y, theta: 0, folder=tmp_path)


def test_unusable_folders_are_refused(tmp_path):
    with pytest.raises(ValueError, match="not a folder"):
        load_exercises(tmp_path / "missing")
    with pytest.raises(ValueError, match="holds no exercises"):
        load_exercises(tmp_path)
    with pytest.raises(ValueError, match="'gradient' is taken"):
        load_exercises(save(tmp_path, FUNCTION, "gradient.md"))


def test_a_review_exercise_comes_after_its_chapter_and_is_chosen_apart(tmp_path):
    settings = 'chapter = 7\nreview = true\nlevel = "drill"'
    save(tmp_path, FUNCTION.replace('chapter = "cost"', settings).replace('"Resid', '"2, Resid'))
    exercises = load_exercises(tmp_path)
    review = exercises["mean-miss"]
    assert (review.set_name, review.section.chapter) == ("review-1", 2)
    assert [e for e in exercises.values() if e.home == review.home][-1] == review
    assert review in select(["review-1"], [tmp_path])
    assert review not in select([f"1-{review.chapter}", review.home.stem], [tmp_path])
    assert make_exercises.page({"R1.1": review}).startswith(
        f"# Review 1: Chapters 1 to {review.chapter}"
    )


def test_a_set_that_needs_pandas_says_so_and_is_kept_from_the_browser(tmp_path):
    save(tmp_path, FUNCTION.replace("points = 2", 'points = 2\nneeds = ["pandas"]'))
    exercise = load_exercises(tmp_path)["mean-miss"]
    assert "needs pandas, which the browser's Python lacks" in exercise_cells(exercise)[0].source
    assert "This set needs pandas" in make_exercises.page({"2.1": exercise})
    assert make_exercises.practice_notebook({"2.1": exercise}).metadata["needs"] == ["pandas"]


def test_dollars_are_wrapped_once_in_every_notebook(tmp_path):
    text = FUNCTION
    for prose in ("over the houses.", "take the mean.", "would cancel."):
        text = text.replace(prose, rf"{prose} From \$5 to \$9.")
    exercises = {"2.1": load_exercises(save(tmp_path, text))["mean-miss"]}
    for make, count in [(make_exercises.practice_notebook, 3), (make_exercises.solved_notebook, 2)]:
        notebook = "".join(cell.source for cell in make(exercises).cells)
        assert notebook.count(r"From <span>\$</span>5 to <span>\$</span>9.") == count


@pytest.mark.parametrize("text", [r"`\$5`", '```python\n"\\$"\n```', r"$\$5 x$", "$$\n\\$5\n$$"])
def test_dollars_in_code_and_maths_are_left_alone(text):
    assert for_jupyter(rf"\$1 {text} \$2") == rf"<span>\$</span>1 {text} <span>\$</span>2"


def test_cells_for_students_give_nothing_away():
    for exercise in load_exercises().values():
        text = "\n".join(cell.source for cell in exercise_cells(exercise))
        secrets = [exercise.solution, exercise.cases, exercise.rubric, *exercise.hints]
        assert not any(secret in text for secret in secrets if secret)
