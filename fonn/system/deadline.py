"""A time limit on fonn's own work, so that it answers before an agent gives up on it.

A pattern holds the interpreter's lock while it matches, so no other Python thread runs meanwhile. Only a signal
reaches it, and only in the main thread.

On Windows' 32-bit Python not even that does, and the agent's own timeout ends the hook.
"""

from __future__ import annotations

import _thread
import sys

from fonn import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Cancel = Callable[[], None]

# The `signal` wrapper builds enums at import, which a hook has no time for.
signal = __import__("_signal")


class DeadlineError(Exception):
    """The time is up."""

    def __str__(self) -> str:
        return f"stepped aside at the deadline of {limits.DEADLINE_SECONDS} seconds"


class Deadline:
    """Raises `DeadlineError` inside the block, in any thread.

    In the main thread it borrows a signal, and so stops even a pattern's match. Inside someone else's program, pass
    `use_signals=False`. Then, as in other threads, a match or a system call that has begun runs to its end first.
    """

    def __init__(self, *, use_signals: bool = True) -> None:
        self._use_signals = use_signals

    def __enter__(self) -> None:
        seconds = limits.DEADLINE_SECONDS
        cancel = _start_signal_timer(seconds) if self._use_signals else None
        self._cancel = cancel or _start_watching_thread(seconds)

    def __exit__(self, *exception: object) -> None:
        self._cancel()


def _expire(*signal_and_frame: object) -> None:
    raise DeadlineError


if sys.platform == "win32":

    def _start_signal_timer(seconds: float) -> Cancel | None:
        """Windows has no alarm. One of its own timers calls Python's C function that imitates a signal."""
        import ctypes

        if sys.maxsize < 2**32:  # Only on 64 bits do a timer's callback and that function take arguments alike.
            return None
        try:
            previous = signal.signal(signal.SIGTERM, _expire)
        except ValueError:  # This is not the main thread.
            return None
        kernel, timer = ctypes.WinDLL("kernel32"), ctypes.c_void_p()
        callback, argument = ctypes.pythonapi.PyErr_SetInterruptEx, ctypes.c_void_p(signal.SIGTERM)
        if not kernel.CreateTimerQueueTimer(ctypes.byref(timer), None, callback, argument, int(seconds * 1000), 0, 0):
            signal.signal(signal.SIGTERM, previous)
            return None

        def cancel() -> None:
            wait_for_callback = ctypes.c_void_p(-1)
            kernel.DeleteTimerQueueTimer(None, timer, wait_for_callback)
            signal.signal(signal.SIGTERM, previous)

        return cancel

else:

    def _start_signal_timer(seconds: float) -> Cancel | None:
        try:
            previous = signal.signal(signal.SIGALRM, _expire)
        except ValueError:  # This is not the main thread.
            return None
        signal.setitimer(signal.ITIMER_REAL, seconds)

        def cancel() -> None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)

        return cancel


def _start_watching_thread(seconds: float) -> Cancel:
    import ctypes

    worker = ctypes.c_ulong(_thread.get_ident())
    # Bare locks, because the error may interrupt `cancel`, and would leave those of `threading` half released.
    working, deciding = _thread.allocate_lock(), _thread.allocate_lock()

    def watch() -> None:
        if not working.acquire(timeout=seconds):
            with deciding:
                if working.locked():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(worker, ctypes.py_object(DeadlineError))

    def cancel() -> None:
        with deciding:
            working.release()

    working.acquire()
    _thread.start_new_thread(watch, ())
    return cancel
