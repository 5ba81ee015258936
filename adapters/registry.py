"""The formats. Each is a table, a module with `mark(marks, lines, words)`, or both. Its cues say when to load it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import without_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Compile, Entry, Mark

with open(os.path.join(os.path.dirname(__file__), "index.json"), "rb") as _file:
    _BUILT_IN = json.load(_file)

LOSSLESS_REDUCERS = ("identical", "counting", "blocks")
"""They run after the formats, in this order."""
CI_STEPS = "ci_steps"
REDUCERS = (*LOSSLESS_REDUCERS, "similar", CI_STEPS)
"""The names of the folds that need no knowledge of the tool."""
USERS_RULES = "rules"
NOT_FORMATS = (*REDUCERS, USERS_RULES, "diff")

_LONG = 20_000
# A long text loses its digits piece by piece, to save memory.
_LINES_IN_A_PIECE = 10_000
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Formats:
    """The built-in formats and the user's `own` tables, whose patterns are compiled with `compile`.

    A table with a built-in format's name takes its place. The user's others come first, and so win a claim.
    """

    def __init__(self, own: Sequence[Entry] = (), compile: Compile = re.compile) -> None:
        self._own = {table["name"]: table for table in own}
        self._compile = compile
        self._entries = {name: table for name, table in self._own.items() if name not in _BUILT_IN}
        self._entries |= _BUILT_IN | self._own
        self.cues: dict[str, list[str]] = {name: entry["cues"] for name, entry in self._entries.items()}
        """A cue is plain text that is looked for in the whole output, which starts and ends with a newline."""
        self._tables: dict[str, Mark] = {}

    def suggested_by(self, lines: Lines) -> list[str]:
        """The adapters that may recognise something here. `diff` only protects, so it cannot be turned off."""
        has = _finder(lines)
        found = [name for name, cues in self.cues.items() if any(map(has, cues))]
        if has("\n@@ -"):
            found.append("diff")
        return found

    def run(self, name: str, lines: Lines, words: frozenset[str]) -> Marks:
        """Run one adapter. `words` are the command's words, which may only make it keep more."""
        marks = Marks(name)
        self._adapter(name)(marks, lines, words)
        return marks

    def _adapter(self, name: str) -> Mark:
        entry = self._entries.get(name, {"module": f"generic.{name}"})
        mark: Mark | None = None
        if "module" in entry:
            mark = __import__(f"fonn.adapters.{entry['module']}", fromlist=["mark"]).mark
        if mark and "grammars" not in entry:
            return mark
        if name not in self._tables:
            from fonn.adapters.tables.table import Table

            self._tables[name] = Table(entry, self._compile if name in self._own else re.compile, mark).mark
        return self._tables[name]


BUILT_IN = Formats()
CUES, suggested_by, run = BUILT_IN.cues, BUILT_IN.suggested_by, BUILT_IN.run
NAMES = (*CUES, *REDUCERS)
"""Of all that is built in and can be disabled."""


def run_reducer(name: str, lines: Lines, spans: Sequence[range]) -> Marks:
    """Run one of the `REDUCERS` on these spans of the lines."""
    marks = Marks(name)
    __import__(f"fonn.adapters.generic.{name}", fromlist=["mark"]).mark(marks, lines, spans)
    return marks


def _finder(lines: Lines) -> Callable[[str], bool]:
    """Hundreds of searches through a long text are slow. Less their digits, its distinct words and lines are few."""
    text = "\n".join(("", *lines, ""))
    if len(text) <= _LONG:
        return text.__contains__
    distinct = list(set(lines))
    outlines: set[str] = set()
    for start in range(0, len(distinct), _LINES_IN_A_PIECE):
        outlines.update(without_digits(distinct[start : start + _LINES_IN_A_PIECE]))
    words = " ".join({word for outline in outlines for word in outline.split()})
    outlines_text = "\n".join(("", *outlines, ""))

    def has(cue: str) -> bool:
        outline = cue.translate(_NO_DIGITS)
        if not all(map(words.__contains__, outline.split())):
            return False
        spans_lines = "\n" in cue[1:-1]
        return (spans_lines or outline in outlines_text) and cue in text

    return has
