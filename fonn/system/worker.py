"""Doing work in a second process, so that the first keeps what it holds even if the work crashes or is killed."""

from __future__ import annotations

import gc
import marshal
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from fonn.system import WINDOWS

Result = TypeVar("Result")


class WorkerError(Exception):
    """The second process gave no result."""


def apart(work: Callable[[], Result]) -> Result:
    """The result must be made of plain values. Where no process can be forked, the work is done in this one."""
    if WINDOWS:
        return work()
    reading, writing = os.pipe()
    with open(reading, "rb") as answers:
        try:
            worker = os.fork()
        except OSError:
            os.close(writing)
            return work()
        if not worker:
            answers.close()
            _answer(work, writing)
        os.close(writing)
        try:
            answer = answers.read()
        except BaseException:
            # It would go on holding this process's stdout open.
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
            raise
    with suppress(ChildProcessError):  # Whoever started fonn may have left SIGCHLD ignored.
        os.waitpid(worker, 0)
    try:
        result: Result
        result, problem = marshal.loads(answer)
    except (EOFError, ValueError):
        raise WorkerError("the process that shortens the output was killed, or ran out of memory") from None
    if problem:
        raise WorkerError(problem)
    return result


def _answer(work: Callable[[], Any], descriptor: int) -> NoReturn:
    # This process is about to end, and collecting cycles among a long output's lines only costs time.
    gc.disable()
    try:
        try:
            answer = marshal.dumps((work(), ""))
        except Exception as error:
            answer = marshal.dumps((None, str(error) or type(error).__name__))
        with open(descriptor, "wb") as answers:
            answers.write(answer)
    finally:
        os._exit(0)
