"""The patterns that a user wrote. One that backtracks must not hang a hook, and only `regex` can stop it anywhere."""

from __future__ import annotations

import time
from collections.abc import Callable

import regex

from fonn.settings import SettingsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SECONDS_PER_PATTERN = 1.0
# Long outputs get more time, so that only a pattern that backtracks runs out of it.
_SECONDS_PER_LINE = 2e-5


class LimitedPattern:
    """A pattern with one time limit over all its calls. `setting` is where the user wrote it."""

    def __init__(self, pattern: str, setting: str) -> None:
        try:
            self._compiled = regex.compile(pattern)
        except (regex.error, RecursionError, OverflowError) as error:
            raise ValueError(str(error)) from None
        self._setting = setting
        self._seconds_left = _SECONDS_PER_PATTERN
        self.groupindex = self._compiled.groupindex

    def search(self, line: str) -> Any:
        return self._in_time(self._compiled.search, line)

    def fullmatch(self, line: str) -> Any:
        return self._in_time(self._compiled.fullmatch, line)

    def _in_time(self, method: Callable[..., object], line: str) -> object:
        start = time.monotonic()
        try:
            if self._seconds_left > 0:
                return method(line, timeout=self._seconds_left)
        except TimeoutError:
            pass
        finally:
            self._seconds_left += _SECONDS_PER_LINE - (time.monotonic() - start)
        raise SettingsError(f"the pattern {self._compiled.pattern!r} in your {self._setting} ran out of time")
