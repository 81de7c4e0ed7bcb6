"""The hand mark that a student's edits add up to.

An edit replaces only the edits that its author could see. So two markers, or an old copy of the
table, can disagree with a mark, but cannot erase it. A marker has seen the edits in their own copy,
and all that they typed earlier into the marking page.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from linreg_course.classroom.gradebook.answers import is_same_answer
from linreg_course.classroom.gradebook.record import Column, Edit
from linreg_course.classroom.tables import number

# Any two markers may send back a "marking.csv" or a "marking (1).csv", but not a "marking-ana.csv".
_OWN_COPY = re.compile(r"marking[-_ ]+(?!copy)[^\W\d_]", re.IGNORECASE)


@dataclass(frozen=True)
class HandMark:
    """A person's mark, if there is one. If `doubt` is set, a person must give it again.

    Attributes
    ----------
    doubt
        "disputed", "answer changed", "over the maximum" or "points changed".
    note
        What was given before, for whoever marks it.
    """

    points: float | None = None
    comment: str = ""
    doubt: str = ""
    note: str = ""


def hand_mark(edits: Sequence[Edit], digest: str, answer: str, most: float) -> HandMark:
    """From one exercise's edits, for the notebook and the answer with these fingerprints."""
    current = [e for e in edits if is_same_answer((e.digest, e.answer), (digest, answer))]
    earlier = [edit for edit in edits if edit not in current]
    marks, comment = _standing(current, "mark"), _joined(_standing(current, "comment"), "\n")

    if len({edit.text for edit in marks}) > 1:
        given = ", ".join(f"{edit.text or 'no mark'} {_whence(edit)}" for edit in marks)
        return HandMark(None, comment, "disputed", f"It was given {given}. Type the mark to keep.")
    if marks and marks[0].text:
        points, then = float(marks[0].text), marks[-1].most
        if points > most:
            note = f"It was given {number(points)}, but is now worth only {number(most)}."
            return HandMark(None, comment, "over the maximum", note)
        if 0 < points <= then != most:
            note = f"It had {number(points)} out of {number(then)}. Mark it out of {number(most)}."
            return HandMark(None, comment, "points changed", note)
        return HandMark(points, comment)

    old_mark = "" if marks else _joined(_standing(earlier, "mark"), " or ")
    old_comment = "" if marks else _joined(_standing(earlier, "comment"), " ")
    notes = [f"An earlier answer was given {old_mark}."] * bool(old_mark)
    notes += [f"The comment on the earlier answer was: {old_comment}"] * bool(old_comment)
    return HandMark(None, comment, "answer changed" if old_mark else "", " ".join(notes))


def is_replaced(edit: Edit, edits: Iterable[Edit]) -> bool:
    cell = edit.exercise, edit.column
    rivals = (other for other in edits if (other.exercise, other.column) == cell)
    return any(other.seen >= edit.run or corrects(other, edit) for other in rivals)


def corrects(new: Edit, old: Edit) -> bool:
    """Whether a marker typed over an edit of their own, in their own copy or in the page."""
    if new.marker and old.marker:
        cell = new.exercise, new.column, new.marker.casefold()
        # Files arrive in any order. What a table had shown is earlier, whatever a clock said.
        is_later = (new.time, new.run) > (old.time, old.run) and old.seen < new.run
        return is_later and cell == (old.exercise, old.column, old.marker.casefold())
    same = replace(old, text=new.text, run=new.run) == new
    return same and new.run > old.run and bool(_OWN_COPY.match(new.source))


def _standing(edits: Sequence[Edit], column: Column) -> list[Edit]:
    """A marker who withdraws a mark in the page has no quarrel with anyone else's."""
    own = [edit for edit in edits if edit.column == column and (edit.text or not edit.marker)]
    return [edit for edit in own if not is_replaced(edit, edits)]


def _whence(edit: Edit) -> str:
    return f"by {edit.marker}" if edit.marker else f"in {edit.source}"


def _joined(edits: Iterable[Edit], separator: str) -> str:
    return separator.join(dict.fromkeys(edit.text for edit in edits if edit.text))
