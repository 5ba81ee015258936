"""A time limit on fonn's own work, so that it answers before an agent gives up on it."""

from __future__ import annotations

from fonn import limits

# The `signal` wrapper builds enums at import, which a hook has no time for.
signal = __import__("_signal")


class DeadlineError(Exception):
    """The time is up."""


class Deadline:
    """Raises `DeadlineError` inside the block, even inside a pattern. For the main thread only."""

    def __enter__(self) -> None:
        self._previous = signal.signal(signal.SIGALRM, _expire)
        signal.setitimer(signal.ITIMER_REAL, limits.DEADLINE_SECONDS)

    def __exit__(self, *exception: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, self._previous)


def _expire(*signal_and_frame: object) -> None:
    raise DeadlineError(f"stepped aside at the deadline of {limits.DEADLINE_SECONDS} seconds")
