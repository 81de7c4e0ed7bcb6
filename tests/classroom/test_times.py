"""Dates in the words of platforms and people."""

from datetime import UTC, date, datetime, timedelta

import pytest
from babel.dates import format_date

from linreg_course.classroom.intake.times import read_time

FIVE_PAST_FIVE = datetime(2026, 10, 1, 17, 5)


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-01 17:05",
        "2026-10-01T17:05:59",
        "2026/10/1 5:05 pm",
        "1.10.2026 17:05",
        "Thursday, 1 October 2026, 5:05 PM",
        "Thursday, October 1st, 2026 at 5:05\u202fp.m.",
        "Oct 1, 2026 5:05 PM",
        "17:05 1-Oct-2026",
        "Donnerstag, 1. Oktober 2026, 17:05",
        "jeudi 1 octobre 2026, 17:05",
        "1 oct. 2026 17h05",
        "jueves, 1 de octubre de 2026, 17:05",
        "quinta-feira, 1 out. 2026, 17:05",
        "czwartek, 1 października 2026, 17:05",
        "torstai, 1. lokakuuta 2026, 17.05",
        "четверг, 1 октября 2026, 17:05",
        "1 Ekim 2026, Perşembe, 5:05 PM",
        "2026年 10月 1日(木曜日) 17:05",
        "2026年10月1日 星期四 下午5:05",
    ],
)
def test_a_minute_in_any_words(text):
    assert read_time(text) == (FIVE_PAST_FIVE, FIVE_PAST_FIVE)


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-01 17:05:00.000000000 Z",
        "2026-10-01T10:05:32.365935-07:00",
        "2026-10-01 22:35:00 +0530",
        "2026/10/01 6:05:00 PM GMT+1",
    ],
)
def test_an_offset_is_kept(text):
    assert read_time(text).first == FIVE_PAST_FIVE.replace(tzinfo=UTC)


@pytest.mark.parametrize(("text", "hour"), [("12:05 AM", 0), ("12:05 PM", 12), ("5pm", 17)])
def test_the_twelve_hour_clock(text, hour):
    assert read_time(f"1 October 2026 {text}").first.hour == hour


@pytest.mark.parametrize("text", ["2026-10-13", "13/10/2026", "10/13/2026", "13 Oct 2026"])
def test_a_day_with_no_time_is_all_of_it(text):
    assert read_time(text) == (datetime(2026, 10, 13), datetime(2026, 10, 13, 23, 59))


@pytest.mark.parametrize(
    "text",
    [
        "01/10/2026 17:05",
        "1/10/26",
        "1 October",
        "Friday 1 October 2026",
        "2026-02-30",
        "2026-10-01 25:00",
        "2026-10-01 17:05 EST",
        "2026-10-01 1705",
        "1 October 2026 midnight",
        "1 lis 2026",  # November in Polish, and October in Croatian
        "-",
    ],
)
def test_a_doubtful_date_is_not_read(text):
    assert read_time(text) is None


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "nl", "pt", "sv", "pl", "hr", "cs"])
def test_every_month_and_weekday(language):
    for day in (date(2026, 1, 2) + timedelta(days=29 * n) for n in range(13)):
        assert read_time(format_date(day, "full", language)).first.date() == day
