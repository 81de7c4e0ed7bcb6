"""DataFrames and Series, on their way to an answer and back."""

import datetime
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from linreg_course import check, load_exercises
from linreg_course.checking.judging import judge
from linreg_course.checking.recording import decode_inputs, encode_inputs, record
from tests.exercises.manual import WITH_TABLE

DAYS = pd.date_range("2026-10-24", periods=3, name="day")
EVERYTHING = pd.DataFrame(
    {
        "rent": [0.1, np.nan, np.inf],
        "id": [2**62 + 1, 2, 3],
        "small": np.array([1.1, 2, 3], "float32"),
        "let": [True, False, True],
        "town": ["Łódź", None, "007"],
        "text": pd.array(["a", None, ""], "string"),
        "rooms": pd.array([1, None, 3], "Int8"),
        "pets": pd.array([True, None, False], "boolean"),
        "band": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
        "bin": pd.cut([1, 5, 9], [0, 2.5, 6]),
        "when": pd.to_datetime(["2026-01-01 00:00:00.000000001", None, "2026-01-02 03:04:05.0"]),
        "local": DAYS.tz_localize("Europe/London"),
        "month": pd.PeriodIndex(["2026-01", None, "2026-03"], freq="M"),
        "wait": pd.to_timedelta(["1 day", None, "-90 min"]),
        "born": [datetime.date(2000, 2, 29), None, datetime.date(1, 1, 1)],
        "untidy": [1, "2", np.nan],
        7: pd.Series(["a", "b", None], dtype=object),
    }
)
SMALL = EVERYTHING[["rent", "town"]]
SOLUTION = 'flats.groupby("town")["rent"].agg(["mean", "max"])'
FLATS = pd.DataFrame({"town": ["York", "Leeds", "Leeds"], "rent": [1150, 820, 1190]})


def sent(argument):
    ((arrived,),) = decode_inputs(json.loads(json.dumps(encode_inputs([(argument,)]))))
    return arrived


@pytest.mark.parametrize(
    "table",
    [
        EVERYTHING,
        EVERYTHING.iloc[:0],
        EVERYTHING.iloc[::-2],
        EVERYTHING[[]],
        EVERYTHING.set_index(["town", "band"]),
        SMALL.set_axis(DAYS),
        SMALL.set_axis([4, 4, 0]).set_axis(["same", "same"], axis="columns"),
        pd.DataFrame(np.eye(2)),
        FLATS.groupby("town").agg({"rent": ["mean", "max"]}),
        *(SMALL.set_index(EVERYTHING[name]) for name in EVERYTHING),
    ],
)
def test_a_dataframe_arrives_whole(table):
    strictly = {"check_exact": True, "check_index_type": True, "check_column_type": True}
    pd.testing.assert_frame_equal(sent(table), table, **strictly)


def test_a_series_arrives_whole_alone_or_in_a_list_or_dictionary():
    for _, column in EVERYTHING.set_axis(DAYS).items():
        for arrived in (sent(column), sent([column])[0], sent({"pandas": column})["pandas"]):
            pd.testing.assert_series_equal(arrived, column, check_exact=True)


def verdict(folder, answer, solution=SOLUTION, file_format=2):
    """Both are the body of a function of `flats`, and only JSON passes to the judge."""
    text = WITH_TABLE.replace(SOLUTION, solution).replace("format = 2", f"format = {file_format}")
    (folder / "by-town.md").write_text(text.replace('"your-own-data"', "1"), "utf-8")
    exercise = load_exercises(folder)["by-town"]
    function = exercise.answer_from(f"def by_town(flats):\n    return {answer}")
    return judge(exercise, json.loads(json.dumps(record(function, exercise.inputs()))))


MEANS = 'flats.groupby("town")["rent"].mean()'
DEAR = 'flats[flats["rent"] > 1000]'
DATES = 'flats.assign(day="2026-10-01")'
PARSED = 'flats.assign(day=pd.Timestamp("2026-10-01"))'


@pytest.mark.parametrize(
    ("solution", "answer"),
    [
        (SOLUTION, SOLUTION),
        (SOLUTION, f'{SOLUTION}[["max", "mean"]].astype("Float64").rename_axis(None)'),
        (SOLUTION, SOLUTION.replace("flats", 'flats.astype({"town": "category"})')),
        (MEANS, f"{MEANS}.to_numpy()"),
        (MEANS, f"pd.Series({MEANS}.tolist())"),
        (f"{MEANS}.to_numpy()", MEANS),
        (DEAR, f"{DEAR}.reset_index(drop=True)"),
        (f"{DEAR}, len(flats)", f'[{DEAR}[["rent", "town"]], len(flats)]'),
        ("flats.assign(gap=np.nan, no=None)", "flats.assign(gap=pd.NA, no=pd.NaT)"),
        (PARSED, 'flats.assign(day=pd.Timestamp("2026-10-01").date())'),
    ],
)
def test_a_right_table_passes_however_it_is_stored(tmp_path, solution, answer):
    assert verdict(tmp_path, answer, solution).passed


@pytest.mark.parametrize(
    ("solution", "answer", "mistake", "words"),
    [
        (SOLUTION, f"{SOLUTION}.to_numpy()", "not-a-table", "asks for a DataFrame"),
        (SOLUTION, MEANS, "not-a-table", "is a Series, but"),
        (MEANS, f"{MEANS}.to_frame()", "not-a-table", "is a DataFrame, but"),
        (SOLUTION, 'flats.groupby("town")', "not-a-table", "DataFrameGroupBy"),
        (SOLUTION, f"{SOLUTION}.reset_index()", "wrong-columns", "`town`, `mean`, `max`. It"),
        (SOLUTION, f"{SOLUTION}.head(1)", "wrong-rows", "should have 2"),
        (SOLUTION, f"{SOLUTION}.reset_index(drop=True)", "wrong-index", "`Leeds`, `York`"),
        (SOLUTION, f"{SOLUTION}[::-1]", "wrong-order", "another order"),
        (MEANS, f"{MEANS}.rename(str.upper)", "wrong-index", "`LEEDS`"),
        (SOLUTION, f"{SOLUTION}.assign(max=0)", None, "row `Leeds` of the column `max`"),
        (MEANS, f"2 * {MEANS}", "factor-of-two", "twice"),
        ('flats["town"].str.lower()', 'flats["town"]', None, "row `0`"),
        ("flats.assign(id=10**9)", "flats.assign(id=10**9 + 1)", None, "column `id`"),
        ("flats[[]].assign(a=1e12, b=0.1)", "flats[[]].assign(a=1e12, b=0.2)", None, "`b`"),
        ("flats.assign(gap=np.nan)", "flats.assign(gap=0)", None, "column `gap`"),
        ("flats", "flats.astype(str)", None, "column `rent`"),
        (PARSED, DATES, None, "column `day`"),
        (f"flats, {DEAR}", "flats, flats", "wrong-rows", "number 2"),
        (f"flats, {DEAR}", "flats", "not-a-table", "should be 2 things"),
        (DEAR, f"{DEAR}.dropna(inplace=True)", "missing-return", "returns None"),
        ("flats.assign(a=1)", 'flats.insert(2, "a", 1) or flats', "changed-argument", "`flats`"),
    ],
)
def test_a_wrong_table_is_told_what_is_wrong(tmp_path, solution, answer, mistake, words):
    feedback = verdict(tmp_path, answer, solution)
    assert (feedback.passed, feedback.mistake) == (False, mistake), feedback.message
    assert words in feedback.message


def test_feedback_shows_the_tables_as_pandas_would(tmp_path):
    assert verdict(tmp_path, f"{SOLUTION}.assign(max=0)").details.splitlines() == [
        "flats =     town  rent",
        "        0   York  1150",
        "        1  Leeds   820",
        "        2  Leeds  1190",
        "expected:          mean   max",
        "          Leeds  1005.0  1190",
        "          York   1150.0  1150",
        "yours:             mean  max",
        "          Leeds  1005.0    0",
        "          York   1150.0    0",
    ]


def test_format_1_still_marks_by_the_values_alone(tmp_path):
    assert verdict(tmp_path, f"{SOLUTION}.to_numpy()", file_format=1).passed


def test_the_manuals_example_needs_pandas_without_saying_so(tmp_path):
    (tmp_path / "by-town.md").write_text(WITH_TABLE, "utf-8")
    exercise = load_exercises(tmp_path)["by-town"]
    assert exercise.needs == ("pandas",)
    assert check("by-town", exercise.answer_from(exercise.solution), folder=tmp_path).passed

    for labels in [{"rows": ["a"], "numbered": False, "columns": ["a", "b"]}, [None], "rows", {}]:
        calls = record(exercise.answer_from(exercise.solution), exercise.inputs())
        assert (
            "could not be read" in judge(exercise, [c | {"labels": labels} for c in calls]).message
        )


def test_without_pandas_the_recorder_works_and_a_table_is_a_missing_import():
    program = f"""
import sys
sys.modules["pandas"] = None
from linreg_course.checking.recording import decode_inputs, record
assert record(sum, [([1, 2],)])[0]["value"] == 3
try:
    decode_inputs({encode_inputs([(FLATS,)])})
except ModuleNotFoundError as error:
    print(error.name)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "pandas"
