"""A term's totals, from its results folders. Nothing that waits is ever counted as 0."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from linreg_course.classroom import ClassroomError
from linreg_course.classroom.gradebook.folder import ResultsFolder
from linreg_course.classroom.gradebook.grades_table import GRADES, check_grades, read_grades
from linreg_course.classroom.gradebook.record import RECORD, History, Record, Snapshot
from linreg_course.classroom.gradebook.rules import rules_fingerprint
from linreg_course.classroom.ids import IdIndex, loose_id, may_be_one
from linreg_course.classroom.tables import as_number, number, read_table, write_table
from linreg_course.personal import exact_id

_LAST = ["total", "max", "percent", "status"]
_EXCUSED = "excused"
_WORTH_KNOWING = ("missing", "unmatched", "unconfirmed")


@dataclass(frozen=True)
class Entry:
    """A student's total for one assignment, or None if it waits, and what to say of it."""

    who: Snapshot
    total: float | None
    note: str


@dataclass(frozen=True, eq=False)
class Part:
    """One assignment. It counts for `weight` in the term's total."""

    name: str
    most: float
    weight: float
    entries: Sequence[Entry]
    notices: Sequence[str]


@dataclass(frozen=True)
class TermRow:
    student: str
    total: float | None
    notes: Sequence[str]


Person = dict[Part, Entry]


def read_part(path: Path, weight: float | None) -> Part:
    """With no weight, an assignment counts for its own marks."""
    if not (path / RECORD).is_file():
        raise ClassroomError(f"{path} holds no results. Name the --out of `linreg-course grade`.")
    record, _ = ResultsFolder.found_at(path).read()
    rules, notices = (path / record.rules_folder).resolve(), []
    if not rules.is_dir():
        notices.append(f"{rules} has moved, so a change to its rules would go unseen.")
    elif record.rules_folder and rules_fingerprint(rules) != record.rules:
        raise ClassroomError(
            f"The rules or exercises in {rules} have changed. Grade {path} again first."
        )
    cells = _cells(record, path)
    if not (most := as_number(cells[0].get("max", ""))):
        raise ClassroomError(f"{path} does not say what its marks are out of. Grade it again.")
    entries = [_entry(h, row, record) for h, row in zip(record.students, cells, strict=True)]
    notices += check_grades(record, path / GRADES) if (path / GRADES).exists() else []
    return Part(record.assignment.name, most, most if weight is None else weight, entries, notices)


def _cells(record: Record, path: Path) -> list[dict[str, str]]:
    """Each student's row of the grades. Format 1 kept `max` and `status` only in the table."""
    written = [history.latest for history in record.students]
    if "max" in written[0].grades or not (path / GRADES).exists():
        return [snapshot.grades for snapshot in written]
    rows = read_grades(path / GRADES, record.assignment.exercises)
    places = IdIndex((row["student"], place) for place, row in enumerate(rows))
    most = Counter(row["max"] for row in rows).most_common(1)[0][0] if rows else ""
    return [
        {"max": most, "status": " ".join(rows[p]["status"] for p in places.owners(s.id))} | s.grades
        for s in written
    ]


def _entry(history: History, cells: dict[str, str], record: Record) -> Entry:
    who, status = history.latest, cells.get("status", "")
    if _EXCUSED in status:
        return Entry(who, None, _EXCUSED)
    if any(edit.run > len(record.versions) and edit.column == "mark" for edit in history.edits):
        return Entry(who, None, "marks were typed since it was graded, so grade it again")
    # Format 1 went on counting a mark that was given for an earlier answer.
    if "answer changed" in status or not all(map(cells.get, record.assignment.exercises)):
        return Entry(who, None, "to mark")
    if not cells["total"]:
        return Entry(who, None, "not due yet" if "not due yet" in status else "lateness unknown")
    return Entry(who, float(cells["total"]), ", ".join(w for w in _WORTH_KNOWING if w in status))


def write_term(parts: Sequence[Part], out: Path) -> list[TermRow]:
    for name, count in Counter(part.name for part in parts).items():
        if count > 1:
            raise ClassroomError(f"{count} of these folders hold the results of {name}. Name one.")
    if not (most := math.fsum(part.weight for part in parts)):
        raise ClassroomError("The weights add up to 0.")
    _check_replaceable(out)

    table, rows = (
        [["student", "name", *(f"{p.name} ({number(p.weight)})" for p in parts), *_LAST]],
        [],
    )
    for person in _people(parts):
        shares = [_share(part, person.get(part)) for part in parts]
        total = _total(person, parts, most)
        notes = [f"{part.name}: {note}" for part in parts if (note := _note(part, person))]
        # The fullest record has a roster behind it.
        who = max((entry.who for entry in person.values()), key=lambda who: len(who.ids))
        figures = (*shares, total, most, total and 100 * total / most)
        cells = (number(figure and round(figure, 2)) for figure in figures)
        table.append([who.id, who.name, *cells, "; ".join(notes) or "ok"])
        rows.append(TermRow(who.id, total, notes))
    write_table(out, table)
    return rows


def _total(person: Person, parts: Sequence[Part], most: float) -> float | None:
    """The weight of an excused assignment is spread over the others."""
    counted = [part for part in parts if _note(part, person) != _EXCUSED]
    known = [s for part in counted if (s := _share(part, person.get(part))) is not None]
    weight = math.fsum(part.weight for part in counted)
    return math.fsum(known) * most / weight if weight and len(known) == len(counted) else None


def _share(part: Part, entry: Entry | None) -> float | None:
    return entry.total * part.weight / part.most if entry and entry.total is not None else None


def _note(part: Part, person: Person) -> str:
    if part not in person:
        return "not in these results"
    doubtful = person[part].note == "missing" and any(
        word in entry.who.grades.get("status", entry.note)
        for entry in part.entries
        for word in ("unmatched", "group")
    )
    return person[part].note + ", though an unmatched file or a group's may be theirs" * doubtful


def _check_replaceable(out: Path) -> None:
    if out.suffix.lower() != ".csv":
        raise ClassroomError(f"{out} must be named as a CSV file is, such as term.csv.")
    if (out.parent / RECORD).exists():
        raise ClassroomError(f"{out} is in a results folder. Choose another --out.")
    if out.exists():
        rows = read_table(out, ["student", *_LAST], strict=False)
        if not rows or list(rows[0].cells)[-len(_LAST) :] != _LAST:
            raise ClassroomError(f"{out} is not just a table of totals. Choose another --out.")


def _people(parts: Sequence[Part]) -> list[Person]:
    """Entries are one person's if they share an id, and nobody else could be meant."""
    people: list[Person] = []
    for part in parts:
        entries = list(part.entries)
        for keys in (_exact_keys, _loose_keys):
            entries = _join(part, entries, [p for p in people if part not in p], keys)
        people += [{part: entry} for entry in entries]
    return people


def _exact_keys(who: Snapshot) -> tuple[set[str], set[str]]:
    return {exact_id(who.id)}, {exact_id(who.id)}


def _loose_keys(who: Snapshot) -> tuple[set[str], set[str]]:
    """Ids that are surely nobody else's, and all of them. A roster's may include row numbers."""
    sure = {loose_id(who.id), *(loose_id(text) for text in who.ids if "@" in text)}
    return sure, sure | set(map(loose_id, who.ids))


def _join(
    part: Part,
    entries: Sequence[Entry],
    people: Sequence[Person],
    keys: Callable[[Snapshot], tuple[set[str], set[str]]],
) -> list[Entry]:
    """Add each entry that fits just one person, who fits no other. The rest are returned."""
    known = [(n, *keys(e.who), e.who) for n, person in enumerate(people) for e in person.values()]
    fits = []
    for entry in entries:
        sure, every = keys(entry.who)
        alike = (
            (n, who) for n, s, e, who in known if not (sure.isdisjoint(e) and every.isdisjoint(s))
        )
        fits.append({n for n, who in alike if may_be_one(entry.who.name, who.name)})
    rivals, rest = Counter(n for found in fits for n in found), []
    for entry, found in zip(entries, fits, strict=True):
        if len(found) == 1 and rivals[min(found)] == 1:
            people[min(found)][part] = entry
        else:
            rest.append(entry)
    return rest
