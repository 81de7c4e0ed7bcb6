"""Running a class's notebooks, several at a time."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import psutil

import linreg
import linreg_course
from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.assign.assignment import Assignment
from linreg_course.classroom.assign.cells import NotebookCell
from linreg_course.classroom.execute.kit import build_kit
from linreg_course.classroom.execute.portable.launcher import Portable, recipe
from linreg_course.classroom.execute.sandbox import (
    Bare,
    Bubblewrap,
    Launcher,
    bubblewrap_works,
    package_folders,
)
from linreg_course.classroom.execute.session import Session
from linreg_course.classroom.execute.verdicts import Execution, execute
from linreg_course.classroom.intake.submissions import PersonalData
from linreg_course.classroom.stored import digest

Job = tuple[Sequence[NotebookCell], PersonalData]
Progress = Callable[[Iterator[Any], int], AbstractContextManager[Iterable[Any]]]


def no_progress(finished: Iterator[Any], count: int) -> AbstractContextManager[Iterable[Any]]:
    return nullcontext(finished)


@dataclass(frozen=True)
class Conditions:
    """How notebooks are run. `private` is what their code must not see."""

    sandbox: bool = True
    jobs: int | None = None
    step_seconds: float = limits.STEP_SECONDS
    private: tuple[Path, ...] = ()
    memory_bytes: int = limits.MEMORY_BYTES


def sandbox_for(conditions: Conditions) -> str:
    """Which would be used here: "bubblewrap", "portable" or "none". Nothing is downloaded."""
    if not conditions.sandbox:
        return "none"
    forced = os.environ.get("LINREG_SANDBOX", "")
    if forced not in ("", "portable"):
        raise ClassroomError(f"LINREG_SANDBOX is {forced!r}. Set it to 'portable', or unset it.")
    return "bubblewrap" if not forced and bubblewrap_works() else "portable"


def _launcher(kit: Path, conditions: Conditions) -> Launcher:
    match sandbox_for(conditions):
        case "bubblewrap":
            click.echo("Sandbox: bubblewrap.", err=True)
            return Bubblewrap(kit, conditions.private, conditions.memory_bytes)
        case "portable":
            click.echo("Sandbox: portable (Pyodide under Deno), with NumPy and linreg.", err=True)
            return Portable(kit, conditions.memory_bytes)
    return Bare(kit, conditions.memory_bytes)


def fingerprint(assignment: Assignment, conditions: Conditions) -> str:
    """All that a verdict depends on, besides the notebook and its data.

    So a notebook is run again once a missing package is installed, or an exercise is mended.
    """
    exercises = [(exercise.source, exercise.inputs_key) for exercise in assignment.exercises]
    installed = [sorted(Path(folder).glob("[!_]*")) for folder in package_folders()]
    roots = [Path(package.__path__[0]) for package in (linreg, linreg_course)]
    code = [digest(path.read_bytes()) for root in roots for path in sorted(root.rglob("*.py"))]
    sandbox = sandbox_for(conditions), recipe()
    settings = sys.version, sandbox, conditions.step_seconds, conditions.memory_bytes
    return digest(repr((exercises, assignment.handout, installed, code, settings)))


def execute_all(
    assignment: Assignment,
    jobs: Mapping[str, Job],
    conditions: Conditions,
    progress: Progress = no_progress,
) -> dict[str, Execution]:
    if not jobs:
        return {}
    with build_kit() as kit:
        launcher = _launcher(kit, conditions)
        cancel = threading.Event()

        def run(job: Job) -> Execution:
            with closing(Session(launcher, conditions.step_seconds, cancel)) as session:
                return execute(assignment, *job, session)

        pool = ThreadPoolExecutor(conditions.jobs or _default_jobs(conditions.memory_bytes))
        try:
            futures = {key: pool.submit(run, job) for key, job in jobs.items()}
            with progress(as_completed(futures.values()), len(futures)) as finished:
                for future in finished:
                    future.result()
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return {key: future.result() for key, future in futures.items()}


def _default_jobs(memory: int) -> int:
    """Few enough that no student's code can starve another's of time or memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // memory))
