"""Read an exercise from its Markdown file, in the format of docs/exercises.md."""

import ast
import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from linreg_course.exercises import first_edition
from linreg_course.exercises.book import Chapter, Section, find_chapter, in_words, renumbered
from linreg_course.exercises.files import read_file
from linreg_course.exercises.model import KINDS, LEVELS, LIBRARIES, Exercise, Mistake

FORMATS = (1, 2)  # 1 has the first edition's chapter numbers, and its marking
CODE_BLOCK = re.compile(r"^```(python|diff) *\n(.*?)\n``` *$", re.MULTILINE | re.DOTALL)

_SETTINGS: dict[str, tuple[tuple[type, ...], str]] = {
    "format": ((int,), "a whole number"),
    "title": ((str,), "text in quotes"),
    "chapter": ((int, str), "the name of its file in quotes, or a whole number"),
    "review": ((bool,), "true or false"),
    "kind": ((str,), "text in quotes"),
    "level": ((str,), "text in quotes"),
    "minutes": ((int,), "a whole number"),
    "points": ((int, float), "a number"),
    "section": ((str,), "text in quotes"),
    "needs": ((list,), "a list of names"),
    "files": ((list,), 'a list of names, as in ["rents.csv"]'),
    "forbid": ((list,), "a list of names"),
    "tolerance": ((int, float), "a number"),
    "margin": ((int, float), "a number"),
}
_REQUIRED_SETTINGS = ("format", "title", "chapter", "kind", "minutes", "points")
_PARTS = {  # kind: (the headings it needs, those it may have besides Given and Hint)
    "write": ({"Starter", "Solution", "Cases"}, {"Mistake", "Also right"}),
    "debug": ({"Starter", "Solution", "Cases"}, {"Mistake", "Also right"}),
    "predict": ({"Starter", "Run", "Solution"}, {"Mistake", "Also right"}),
    "number": ({"Starter", "Solution"}, {"Mistake", "Also right"}),
    "explain": ({"Solution", "Rubric"}, set()),
    "plot": ({"Solution", "Rubric"}, {"Starter"}),
}


def read_exercise(path: Path, stored: Mapping[str, bytes] | None = None) -> Exercise:
    """Read one file. Its name, less any leading number, is the exercise's id.

    Its data files are taken from `stored`, or without that from beside it.

    Raises
    ------
    ValueError
        If the file breaks the format. The message names the file and the cause.
    """

    def fetch(name: str) -> bytes:
        if stored is not None and name not in stored:
            raise ValueError(f"`files` names {name}, which the handout did not carry.")
        return read_file(path.parent, name) if stored is None else stored[name]

    try:
        return _parse(re.sub(r"^\d+-", "", path.stem), path.read_text("utf-8-sig"), fetch)
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise ValueError(f"{path}: `{line}` is not valid Python: {error.msg}.") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(exercise_id: str, source: str, fetch: Callable[[str], bytes]) -> Exercise:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", exercise_id):
        raise ValueError("Name the file in small letters, digits and hyphens, as in my-task.md.")
    match = re.fullmatch(r"\s*\+\+\+ *\n(.*?)\n\+\+\+ *\n(.*)", source, re.DOTALL)
    if not match:
        raise ValueError("An exercise starts with its settings, between two lines of +++.")
    settings = _settings(match[1])
    kind = settings["kind"]
    # A file that gives its chapter a published number cites the others by theirs.
    cites_numbers = settings["format"] > 1 and isinstance(settings["chapter"], int)
    prompt, parts = _split(renumbered(match[2]) if cites_numbers else match[2])
    _check_parts(kind, parts)

    def text(heading: str) -> str:
        return "".join(body for _, body in parts[heading])

    def code(heading: str) -> str:
        return _examples(text(heading), "", heading)[0] if parts[heading] else ""

    solution = "" if kind == "explain" else code("Solution")
    section = _section(settings["section"], settings) if "section" in settings else None
    home = _chapter(settings)
    exercise = Exercise(
        id=exercise_id,
        format=settings["format"],
        title=settings["title"],
        home=home,
        review=settings["review"],
        kind=kind,
        level=settings["level"],
        minutes=settings["minutes"],
        points=settings["points"],
        section=section,
        needs=_needs(settings, "\n".join(map(code, ("Given", "Starter", "Run", "Cases")))),
        files=tuple((name, fetch(name)) for name in settings.get("files", ())),
        forbid=tuple(settings.get("forbid", ())),
        tolerance=settings.get("tolerance", 1e-6 if kind in ("write", "debug") else 1e-3),
        margin=settings.get("margin", 0),
        prompt=prompt,
        given=code("Given"),
        starter=code("Starter") or ("# Draw your figure here." if kind == "plot" else ""),
        run=code("Run"),
        hints=tuple(body for _, body in parts["Hint"]),
        worked_solution=text("Solution"),
        solution=solution,
        rubric=text("Rubric"),
        cases=code("Cases"),
        mistakes=tuple(_mistake(*part, solution, settings, section) for part in parts["Mistake"]),
        also_right=_examples(text("Also right"), solution, "Also right")
        if parts["Also right"]
        else (),
        source=source,
        set_name=home.stem,
    )
    if exercise.automatic and not re.search(rf"\b{exercise.answer_name}\b", solution):
        raise ValueError(f"The solution must define `{exercise.answer_name}`, as the starter does.")
    return exercise


def _settings(text: str) -> dict[str, Any]:
    settings: dict[str, Any] = {"level": "core", "review": False} | tomllib.loads(text)
    if settings.get("format", FORMATS[-1]) not in FORMATS:
        raise ValueError(f"This release reads format = 1 or 2, not {settings['format']!r}.")
    for name in _REQUIRED_SETTINGS:
        if name not in settings:
            raise ValueError(f"The setting `{name}` is missing.")
    for name, value in settings.items():
        if name not in _SETTINGS:
            raise ValueError(f"`{name}` is not a setting. Choose from {', '.join(_SETTINGS)}.")
        types, wanted = _SETTINGS[name]
        if type(value) not in types:
            raise ValueError(f"`{name}` must be {wanted}, not {value!r}.")
        if name in ("minutes", "points", "tolerance", "margin") and not 0 < value < math.inf:
            raise ValueError(f"`{name}` must be above zero and finite, not {value!r}.")
    for name, choices in (("kind", KINDS), ("level", LEVELS)):
        if settings[name] not in choices:
            listed = ", ".join(map(str, choices))
            raise ValueError(f"`{name}` must be one of {listed}, not {settings[name]!r}.")
    for name in settings.get("needs", ()):
        if name not in list(LIBRARIES):
            raise ValueError(f"`needs` may name {in_words(list(LIBRARIES))}, not {name!r}.")
    for name in settings.get("forbid", ()):
        if not isinstance(name, str) or name.startswith("np."):
            raise ValueError(f'Write forbidden names in full, as "numpy.linalg.inv": {name!r}.')
    return settings


def _needs(settings: dict[str, Any], code: str) -> tuple[str, ...]:
    """The libraries that are stated, and those that no answer can do without."""
    imported = re.findall(r"^\s*(?:import|from) (\w+)", code, re.MULTILINE)
    needs = [*settings.get("needs", ()), *["matplotlib"] * (settings["kind"] == "plot")]
    return tuple(name for name, module in LIBRARIES.items() if name in needs or module in imported)


def _split(body: str) -> tuple[str, defaultdict[str, list[tuple[str, str]]]]:
    """The prompt, and for each kind of heading its (name, text) pairs."""
    pieces: list[list[str]] = [[]]
    in_code = False
    for line in body.splitlines():
        in_code ^= line.startswith("```")
        if line.startswith("## ") and not in_code:
            pieces.append([])
        pieces[-1].append(line)
    if in_code:
        raise ValueError("A code block is never closed with ```.")
    parts = defaultdict(list)
    for heading, *lines in pieces[1:]:
        title, _, name = heading.removeprefix("## ").partition(":")
        parts[title.strip().capitalize()].append((name.strip(), "\n".join(lines).strip()))
    return "\n".join(pieces[0]).strip(), parts


def _check_parts(kind: str, parts: dict[str, list[tuple[str, str]]]) -> None:
    needed, optional = _PARTS[kind]
    allowed = needed | optional | {"Given", "Hint"}
    for heading, found in parts.items():
        if heading not in allowed:
            listed = ", ".join(sorted(allowed))
            raise ValueError(f"Kind {kind!r} has no part `## {heading}`. Its parts are {listed}.")
        if len(found) > 1 and heading not in ("Hint", "Mistake"):
            raise ValueError(f"`## {heading}` appears {len(found)} times. Keep one.")
    if missing := sorted(needed - parts.keys()):
        raise ValueError(f"Kind {kind!r} needs the part `## {missing[0]}`.")


def _examples(text: str, solution: str, heading: str) -> tuple[str, ...]:
    """The code in each block, where a diff block stands for the solution so changed."""
    blocks = CODE_BLOCK.findall(text)
    if not blocks:
        raise ValueError(f"`## {heading}` needs a ```python block.")
    codes = tuple(_patch(solution, code) if kind == "diff" else code for kind, code in blocks)
    for code in codes:
        ast.parse(code)
    return codes


def _patch(code: str, diff: str) -> str:
    change = re.compile(r"((?:^- .*\n)+)((?:^\+.*\n)*)", re.MULTILINE)
    if stray := change.sub("", diff + "\n").strip():
        raise ValueError(f"A diff has lines of `- old text`, then `+ new text`, not {stray!r}.")
    for sides in change.findall(diff + "\n"):
        old, new = ("\n".join(line[2:] for line in side.splitlines()) for side in sides)
        if code.count(old) != 1:
            raise ValueError(f"`{old}` must occur once in the solution, not {code.count(old)}.")
        code = code.replace(old, new)
    return code


def _mistake(
    name: str, text: str, solution: str, settings: dict[str, Any], usual: Section | None
) -> Mistake:
    if not name:
        raise ValueError("A mistake needs a name, as in `## Mistake: missing-half`.")
    message, _, see = CODE_BLOCK.sub("", text).partition("\nSee:")
    section = _section(see.strip(), settings) if see else usual
    examples = _examples(text, solution, f"Mistake: {name}")
    return Mistake(name, " ".join(message.split()), section, examples)


def _chapter(settings: dict[str, Any]) -> Chapter:
    """Where a chapter of the first edition was split, the exercise goes with its section."""
    heading = settings.get("section", "").removeprefix(f"{settings['chapter']},").strip()
    return _place(settings["chapter"], heading, settings["format"]).home


def _section(text: str, settings: dict[str, Any]) -> Section:
    chapter = settings["chapter"]
    if match := re.fullmatch(r"(\d+), *(.+)", text):
        chapter, text = int(match[1]), match[2]
    # A name is told from a heading's first word by its small letter. Format 1 had no names.
    elif settings["format"] > 1 and (match := re.fullmatch(r"([a-z\d][\w.-]+), *(.+)", text)):
        chapter, text = match[1], match[2]
    return _place(chapter, text, settings["format"])


def _place(chapter: int | str, heading: str, file_format: int) -> Section:
    if file_format > 1:
        return Section(find_chapter(chapter), heading)
    if isinstance(chapter, str) or chapter not in first_edition.CHAPTERS:
        raise ValueError(f"Format 1 ends at chapter 13. For chapter {chapter}, write format = 2.")
    return first_edition.section_now(chapter, heading)
