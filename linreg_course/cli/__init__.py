"""The `linreg-course` command."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from linreg_course.classroom import ClassroomError
from linreg_course.cli import assign, grade, total
from linreg_course.cli.common import printable


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        # In an ASCII locale, Python can neither read an accent in an argument nor put one in a
        # file's name. Its UTF-8 mode mends that, but can be chosen only as it starts.
        if args is None and sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        return super().main(args, *others, **options)

    def invoke(self, context: click.Context) -> Any:
        # A name that the terminal cannot show should not end the run.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (ClassroomError, OSError) as error:
            lines = map(printable, str(error).split("\n"))
            raise click.ClickException("\n".join(lines)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="linreg-book")
def main() -> None:
    """Set the book's exercises as homework, and grade a class."""


main.add_command(assign.list_exercises)
main.add_command(assign.assign)
main.add_command(assign.autograder)
main.add_command(grade.grade)
main.add_command(total.total)
