"""Mark where each exercise is answered, and offer one in each chapter."""

import ast
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from book_site.live.markup import marker
from book_site.live.questions import is_tag
from linreg_course import load_exercises
from linreg_course.exercises.model import Exercise


def sections(doctree: nodes.document, page: str) -> Iterator[tuple[Exercise, nodes.section]]:
    """A page's exercises that the browser can do. The line under a title ends with the id."""
    if page.startswith("exercises/"):
        exercises = _answerable()
        for section in list(doctree.findall(nodes.section)):
            match section.children:
                case [_, nodes.paragraph(children=[*_, nodes.literal() as name]), *_]:
                    if name.astext() in exercises:
                        yield exercises[name.astext()], section


def _answerable() -> dict[str, Exercise]:
    return {name: e for name, e in load_exercises().items() if e.in_browser}


def anchor(exercise: Exercise) -> str:
    return f"exercise-{exercise.id}"


def mark_exercises(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format == "html":
        for exercise, section in sections(doctree, page):
            section["ids"].append(anchor(exercise))
            _add_answer_box(section, exercise)


def core_exercise(page: str) -> Exercise | None:
    """The exercise that a chapter offers: a core one that cites it, to write if possible."""
    fitting = [
        exercise
        for exercise in _answerable().values()
        if exercise.level == "core" and exercise.automatic and exercise.section
        if not exercise.review and exercise.home.page == page == exercise.section.home.page
    ]
    return min(fitting, key=lambda exercise: exercise.kind != "write", default=None)


def offer_exercise(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Copy the exercise from its own page, as far as the hints, to the section that it cites."""
    exercise = core_exercise(page) if app.builder.format == "html" else None
    if not (exercise and exercise.section):
        return
    home = f"exercises/{exercise.set_name}"
    if home not in app.env.found_docs:  # an instructor's edition may leave it out
        return
    title, *body = dict(sections(app.env.get_doctree(home), home))[exercise].deepcopy().children

    heading = nodes.paragraph("", "Try it now: exercise ", *title.children, classes=["live-title"])
    box = nodes.container("", heading, *_before_hints(body))
    _add_answer_box(box, exercise)
    address = f"{app.builder.get_relative_uri(page, home)}#{anchor(exercise)}"
    link = nodes.reference("", "Hints and solution", refuri=address, internal=True)
    box += nodes.paragraph("", "", link)

    cited = nodes.make_id(exercise.section.heading)
    for section in doctree.findall(nodes.section):
        if cited in map(nodes.make_id, [*section["names"], *section["dupnames"]]):
            opening = '<div class="live-offer" data-pagefind-ignore>'
            section += [_html(opening), *box.children, _html("</div>")]
            break


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def _before_hints(children: list[nodes.Node]) -> list[nodes.Node]:
    return list(takewhile(lambda node: not is_tag(node, "<details"), children))


def _add_answer_box(parent: nodes.Element, exercise: Exercise) -> None:
    """It takes the starter's place, which is just above the hints, and holds it for the script."""
    setting = _before_hints(parent.children)
    box = nodes.container(classes=["cell", "live-exercise"])
    if exercise.automatic:
        parent.replace(setting[-1], box)
        box += nodes.container("", setting[-1], classes=["cell_input"])
    else:
        parent.insert(len(setting), box)
        *_, rubric = parent.findall(nodes.bullet_list)  # it ends the solution
        box += [_html('<div class="live-rubric" hidden>'), rubric.deepcopy(), _html("</div>")]

    personal = "student" in {getattr(n, "id", "") for n in ast.walk(ast.parse(exercise.given))}
    for block in setting:
        if personal and isinstance(block, nodes.literal_block) and block["language"] == "text":
            block["classes"].append("live-for-another")  # printed for the name "learner"
    settings = {"id": exercise.id, "kind": exercise.kind, "title": exercise.title}
    box += marker("exercise", **settings, personal=personal, **_starter(exercise))


def _starter(exercise: Exercise) -> dict[str, Any]:
    """A function is written in the editor. A value's field is the starter's last line."""
    if exercise.wants_function or not exercise.automatic:
        return {"source": exercise.starter}
    *lines, last = exercise.starter.splitlines()
    assignment, _, hint = last.partition("#")
    form = assignment.partition("=")[2].strip()
    field = {"name": exercise.answer_name, "form": form, "hint": hint.strip()}
    working = "\n".join([*lines, "# Room for your working. Run shows what it prints.", ""])
    return {"source": working, "field": field}


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", mark_exercises)
    app.connect("doctree-resolved", offer_exercise)
