"""A student's running notebook, which outlives the crash of any one statement."""

import threading
import time
from typing import Any

from linreg_course.classroom import limits
from linreg_course.classroom.execute.process import Stopped, TimeSpent, Worker
from linreg_course.classroom.execute.sandbox import Launcher


class Session:
    """When a step has to be stopped, a new process repeats the steps that came before it."""

    def __init__(self, launcher: Launcher, step_seconds: float, cancel: threading.Event) -> None:
        self.step_seconds = step_seconds
        self.launcher, self._cancel = launcher, cancel
        self._worker: Worker | None = None
        self._history: list[dict[str, Any]] = []
        self._started = time.monotonic()

    @property
    def hurried(self) -> bool:
        """Whether the time that is left should be kept for the answers themselves."""
        return time.monotonic() - self._started > limits.HURRY_AFTER_STEPS * self.step_seconds

    def step(self, **request: Any) -> dict[str, Any]:
        """Do something that later steps may depend on."""
        reply = self.ask(self.step_seconds, **request)
        self._history.append(request)
        return reply

    def ask(self, wait: float, **request: Any) -> dict[str, Any]:
        """Do something that need not be repeated after a crash."""
        while self._worker is None:
            self._restart()
        return self._send(request, wait)

    def _time_left(self) -> float:
        allowed = limits.NOTEBOOK_STEPS * self.step_seconds
        left = allowed - (time.monotonic() - self._started)
        if left <= 0:
            raise TimeSpent(f"was not run, because the notebook had used up its {allowed:g} s")
        return left

    def _send(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        assert self._worker
        seconds = min(seconds, self._time_left())
        try:
            return self._worker.ask(request, seconds)
        except Stopped:
            self._worker = None
            raise

    def _restart(self) -> None:
        self._time_left()
        self._worker = Worker(self.launcher, self._cancel)
        for position, request in enumerate(self._history):
            try:
                self._send(request, self.step_seconds)
            except Stopped:  # it passed the first time only by luck
                del self._history[position]
                return

    def close(self) -> None:
        if self._worker:
            self._worker.close()
