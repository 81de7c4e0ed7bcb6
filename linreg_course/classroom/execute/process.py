"""One Python process that holds a student's code, watched from outside."""

import json
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import psutil

from linreg_course.classroom import ClassroomError, limits
from linreg_course.classroom.execute.sandbox import Launcher

_WATCH_SECONDS = 0.05


class Stopped(Exception):
    """The process is gone. The message finishes the sentence "The code ..."."""


class TimeSpent(Stopped):
    """The notebook's time ran out before this code had its turn."""


class Cancelled(Exception):
    """The instructor interrupted the run."""


class Worker:
    """Sends requests to `inside/worker.py`, as lines of JSON, and trusts none of its replies."""

    def __init__(self, launcher: Launcher, cancel: threading.Event) -> None:
        self._cancel, self._memory = cancel, launcher.memory
        self._out_of_memory = f"needed more than {self._memory // limits.MB:,} MB of memory"
        self._process = launcher.start()
        self._handle = psutil.Process(self._process.pid)
        self._messenger = ThreadPoolExecutor(max_workers=1)
        self._complaint = b""
        request = {
            "do": "start",
            "memory": self._memory,
            "addresses": max(self._memory, limits.MEMORY_BYTES),  # libraries map more than they use
            "file_size": limits.FILE_BYTES,
            "open_files": limits.OPEN_FILES,
        }
        try:
            self.ask(request, limits.START_SECONDS)
        except Stopped as stop:  # no student's code has run, so no student may be blamed
            lines = self._complaint.decode(errors="replace").strip().splitlines()
            reason = lines[-1] if lines else f"it {stop}"
            raise ClassroomError(
                f"Python could not be started for the students' code ({reason}).{launcher.advice}"
            ) from None

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The reply to a request. If there is none, the process is ended."""
        try:
            deadline = time.monotonic() + seconds
            exchange = self._messenger.submit(self._exchange, json.dumps(request).encode())
            while not wait([exchange], _WATCH_SECONDS).done:
                if time.monotonic() > deadline:
                    raise Stopped(f"was still running after {seconds:g} s (an endless loop?)")
                self._watch()
            reply = _decode(exchange.result())
            if reply.get("out_of_memory"):
                raise Stopped(self._out_of_memory)
            return reply
        except BaseException:
            self.close()
            raise

    def _exchange(self, line: bytes) -> bytes:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # a dead process gives an empty reply
            self._process.stdin.write(line + b"\n")
            self._process.stdin.flush()
        return self._process.stdout.readline(limits.REPLY_BYTES)

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._handle, *self._handle.children(recursive=True)]
        except psutil.Error:
            return []

    def _watch(self) -> None:
        """Only Linux limits memory by itself, and nothing limits root's threads."""
        if self._cancel.is_set():
            raise Cancelled
        memory = threads = 0
        for process in self._family():
            with suppress(psutil.Error):
                memory += process.memory_info().rss
                threads += process.num_threads()
        if memory > self._memory:
            raise Stopped(self._out_of_memory)
        if threads > limits.THREADS:
            raise Stopped(f"started more than {limits.THREADS} threads")

    def close(self) -> None:
        assert self._process.stdin and self._process.stdout and self._process.stderr
        if self._process.returncode is not None:
            return
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":  # with no sandbox, a child may have outlived its parent
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._messenger.submit(self._process.stdout.close)  # after any read that is under way
        self._messenger.shutdown(wait=False)
        # The worker lets go of this pipe before it runs any student's code.
        with self._process.stderr as errors:
            self._complaint = errors.read()
        with suppress(OSError):
            self._process.stdin.close()


def _decode(line: bytes) -> dict[str, Any]:
    if len(line) == limits.REPLY_BYTES:
        raise Stopped(f"returned more than {limits.REPLY_BYTES // limits.MB} MB")
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise Stopped("crashed Python or shut it down")
    return reply
