"""The ways to run a page elsewhere: JupyterLite, Colab and Binder."""

import os
import posixpath
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from book_site.edition import for_edition
from linreg_course.classroom.assign.colab import COLAB, public_address, with_install

GITHUB = "https://github.com/"
COLAB_BRANCH = "colab-notebooks"  # the GitHub workflow pushes _build/colab there

_BUTTON = '<a class="practice-button" href="{}" target="_blank">{}</a>'
_SAVED = (
    '<span class="practice-note">Nothing to install. Your work is saved in this browser.</span>'
)
# Code is matched so as to be passed over whole.
_LINK = re.compile(r"(?P<ticks>`+).*?(?P=ticks)|\]\((?P<target>[\w./-]+\.\w+)(?=[#)])", re.DOTALL)


def add_practice_buttons(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Under the title, a button for each place that has this page's practice notebook."""
    folder, _, topic = page.rpartition("/")
    parts = []
    if (app.outdir / "lite" / "files" / f"{topic}.ipynb").exists():
        address = f"../lite/lab/index.html?path={topic}.ipynb"
        parts += [_BUTTON.format(address, "Open as a notebook in JupyterLite"), _SAVED]
    if address := _colab_address(app, page):
        parts.append(_BUTTON.format(address, "Open in Colab"))
    if folder == "exercises" and parts:
        html = "\n".join(['<p class="practice">', *parts, "</p>"])
        next(doctree.findall(nodes.section)).insert(1, nodes.raw(text=html, format="html"))


def use_repository(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    address = options["repository_url"] or os.environ.get("BOOK_REPOSITORY_URL", "")
    if address:
        options["repository_url"] = public_address(address)
        options["use_repository_button"] = True
        options["launch_buttons"].update(
            binderhub_url="https://mybinder.org", notebook_interface="jupyterlab"
        )


def copy_for_colab(app: Sphinx, env: BuildEnvironment) -> None:
    """Colab opens a lone notebook from GitHub, so it gets a copy that installs the package."""
    repository = app.config.html_theme_options["repository_url"]
    commit = _commit(app.srcdir) if repository.startswith(GITHUB) else ""
    if app.builder.format != "html" or not commit:
        return
    sources = {page: _notebook_of(app, page) for page in env.found_docs}
    copies = {
        file: f"{COLAB}/github/{repository.removeprefix(GITHUB)}/blob/{COLAB_BRANCH}/{file}"
        for file in filter(None, sources.values())
    }
    addresses = copies | {f"{page}.md": copies[file] for page, file in sources.items() if file}

    for file in copies:
        notebook = nbformat.read(app.srcdir / file, as_version=4)
        if code := [cell for cell in notebook.cells if cell.cell_type == "code"]:
            code[0].source = with_install(code[0].source, repository, commit)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                text = for_edition(cell.source, file.removesuffix(".ipynb"), env.found_docs)
                cell.source = _relinked(text, file, addresses, f"{repository}/blob/{commit}")
        copy = Path(app.outdir.parent, "colab", file)
        copy.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, copy)
    app.config.html_context["in_colab"] = {p: copies[file] for p, file in sources.items() if file}


def _commit(folder: Path) -> str:
    """The commit that is being built, or "" outside a git repository."""
    if not shutil.which("git"):
        return ""
    command = ["git", "rev-parse", "--verify", "--quiet", "HEAD"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.strip()


def _notebook_of(app: Sphinx, page: str) -> str:
    """The page itself or, for a page of exercises, its practice notebook; or else ""."""
    files = [f"{page}.ipynb", re.sub("^exercises/", "exercises/practice/", f"{page}.ipynb")]
    return next((file for file in files if (app.srcdir / file).is_file()), "")


def _relinked(markdown: str, file: str, addresses: dict[str, str], elsewhere: str) -> str:
    """Point each relative link at its target's copy, or else at the target in the repository."""

    def absolute(link: re.Match[str]) -> str:
        if not link["target"]:
            return link[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(file), link["target"]))
        return f"]({addresses.get(target, f'{elsewhere}/{target}')}"

    return _LINK.sub(absolute, markdown)


def add_colab_button(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    menus = [menu for menu in context["header_buttons"] if menu["label"] == "launch-buttons"]
    if menus and (url := _colab_address(app, page)):
        button = {"type": "link", "text": "Colab", "tooltip": "Launch on Colab", "url": url}
        menus[0]["buttons"].append(button | {"icon": "_static/images/logo_colab.png"})


def _colab_address(app: Sphinx, page: str) -> str:
    return app.config.html_context.get("in_colab", {}).get(page, "")


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", add_practice_buttons)
    app.connect("env-updated", copy_for_colab)
    app.connect("config-inited", use_repository, priority=400)
    app.connect("html-page-context", add_colab_button, priority=600)
