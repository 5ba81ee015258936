"""Compiled patterns, kept for the next hook: `re` compiles in Python, and that takes a sixth of a hook's time.

`re` has no public way to store a compiled pattern. So this notes what `re` hands to its engine, `_sre.compile`, and
hands the engine the same again. The engine validates it. On any mismatch the pattern is compiled as usual.
Only a hook's own process does this, and never the library.
"""

from __future__ import annotations

import marshal
import os
import re
import sys

from fonn import paths
from fonn.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# fonn has well under a thousand patterns. More means that upgrades have left old ones behind.
_MOST_PATTERNS = 2_000
_ERRORS = (OSError, EOFError, ValueError, TypeError, RuntimeError, OverflowError)


class PatternCache:
    """Inside the block, `re` compiles each pattern only if no earlier hook has."""

    def __init__(self) -> None:
        self._path = os.path.join(paths.data_dir(), "patterns.cache")
        self._compiler: Any = getattr(re, "_compiler", None)
        self._engine: Any = getattr(self._compiler, "_sre", None)
        self._known = self._load()
        self._has_news = False

    def __enter__(self) -> None:
        if self._engine is not None:
            self._usual_compile, self._usual_build = self._compiler.compile, self._engine.compile
            self._compiler.compile = self._compile

    def __exit__(self, *exception: object) -> None:
        if self._engine is not None:
            self._compiler.compile = self._usual_compile
            if self._has_news:
                self._store()

    def _compile(self, pattern: Any, flags: int = 0) -> Any:
        key = (pattern, int(flags))
        if key in self._known:
            try:
                return self._usual_build(*marshal.loads(self._known[key]))
            except _ERRORS:
                pass

        def noting_build(*arguments: Any) -> Any:
            try:
                self._known[key] = marshal.dumps([_plain(argument) for argument in arguments])
                self._has_news = True
            except _ERRORS:
                pass
            return self._usual_build(*arguments)

        self._engine.compile = noting_build
        try:
            return self._usual_compile(pattern, flags)
        finally:
            self._engine.compile = self._usual_build

    def _load(self) -> dict[tuple[object, int], bytes]:
        """The engine's code differs between builds of Python."""
        try:
            with files.open_own(self._path) as file:
                python, known = marshal.loads(file.read())
        except _ERRORS:
            return {}
        is_usable = python == sys.version and isinstance(known, dict) and len(known) < _MOST_PATTERNS
        return known if is_usable else {}

    def _store(self) -> None:
        """Only where fonn already has its folder. Of two hooks that store at once, the later wins."""
        draft = f"{self._path}.{os.getpid()}"
        try:
            with files.create_private(draft) as file:
                file.write(marshal.dumps((sys.version, self._known)))
            os.replace(draft, self._path)
        except OSError:
            if os.path.exists(draft):
                os.unlink(draft)


def _plain(value: object) -> object:
    """Opcodes and flags are subclasses of `int`, which `marshal` refuses."""
    if isinstance(value, list):
        return [int(item) for item in value]
    return int(value) if isinstance(value, int) else value
