"""Dates as platforms and people write them. One that could be two days is not read at all."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from typing import Any, NamedTuple

from babel import Locale

_LANGUAGES = (
    "af ar bg ca cs cy da de el es et eu fi fr ga gl he hr hu id is it ja ko lt lv ms nb nl nn pl "
    "pt ro ru sk sl sq sr sr_Latn sv tr uk zh zh_Hant"
)
_CLOCK = re.compile(
    r"(?:(?<=\d)t)?(?<!\d)(?P<hour>\d\d?)"
    r"(?:(?::|h|\.(?=\d\d$))(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.? ?m\b\.?)?"
    r" ?(?P<zone>(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$)?"
)
_WORD = re.compile(r"[^\W\d_]+")


class Span(NamedTuple):
    """The first and last minutes that a text may mean. They differ if it has no time of day."""

    first: datetime
    last: datetime


@dataclass(frozen=True)
class _Language:
    months: list[tuple[str, int]]
    weekdays: dict[str, int]
    halves: dict[str, str]
    others: set[str]


def read_time(text: str) -> Span | None:
    """None unless every word is understood, and there is just one way to read it.

    >>> print(read_time("Donnerstag, 1. Oktober 2026, 17:05").first)
    2026-10-01 17:05:00
    >>> print(read_time("1 Oct 2026").last, read_time("01/10/2026"))
    2026-10-01 23:59:00 None
    """
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    clock = _CLOCK.search(text)
    rest = f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text
    for languages in ("en", _LANGUAGES):
        readings = {found for code in languages.split() for found in _days(rest, _language(code))}
        if len(readings) == 1:
            [(day, half)] = readings
            with suppress(ValueError):
                return _span(day, clock, half)
        if readings:
            break
    return None


def _span(day: date, clock: re.Match[str] | None, half: str) -> Span:
    if not clock:
        return Span(datetime.combine(day, time()), datetime.combine(day, time(23, 59)))
    hour, zone = int(clock["hour"]), None
    if (half := clock["half"] or half) and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    if clock["zone"]:
        offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    moment = datetime.combine(day, time(hour, int(clock["minute"] or 0)), zone)
    return Span(moment, moment)


def _days(text: str, language: _Language) -> Iterator[tuple[date, str]]:
    """Each day that the text may be in a language, with "a" or "p" if a word says which half."""
    words = _WORD.findall(text)
    half = next((language.halves[word] for word in words if word in language.halves), "")
    for year, month, number, rest in _orders(text, words, language):
        with suppress(ValueError):
            day = date(year, month, number)
            if all(language.weekdays.get(w) == day.weekday() or w in language.others for w in rest):
                yield day, half


def _orders(
    text: str, words: Sequence[str], language: _Language
) -> Iterator[tuple[int, int, int, Sequence[str]]]:
    """A year, a month and a day, and the words that are left over."""
    match [int(digits) for digits in re.findall(r"\d+", text)]:
        case [year, month, day] if year > 1900:
            yield year, month, day, words
        case [day, month, year] if year > 1900:
            yield year, month, day, words
            if not re.search(r"\d\. ?\d+\. ?\d{4}", text):  # only those who write dots agree
                yield year, day, month, words
        case [first, second] if max(first, second) > 1900:
            for place, word in enumerate(words):
                for name, month in language.months:
                    if name == word or (len(word) > 2 and name.startswith(word)):
                        rest = [*words[:place], *words[place + 1 :]]
                        yield max(first, second), month, min(first, second), rest


@cache
def _language(code: str) -> _Language:
    locale = Locale.parse(code)

    def names(table: Mapping[str, Any]) -> list[tuple[str, int]]:
        forms = (table[use][width] for use in table for width in ("wide", "abbreviated"))
        return [(name.casefold().rstrip("."), n) for form in forms for n, name in form.items()]

    weekdays = names(locale.days)
    periods = locale.day_periods["format"]["abbreviated"]
    halves = {periods[half].casefold(): half[0] for half in ("am", "pm")}
    # The little words of a date, such as "de" and "at", stand quoted in its patterns.
    patterns = " ".join(map(str, [*locale.date_formats.values(), *locale.time_formats.values()]))
    little = re.findall(r"'.*?'|[^\x00-\x7f]+", f"{patterns} {locale.datetime_formats['full']}")
    little += [name for name, _ in weekdays if not name.isalpha()]
    others = {*_WORD.findall(" ".join(little).casefold()), *halves, "at", "st", "nd", "rd", "th"}
    return _Language(names(locale.months), dict(weekdays), halves, others)
