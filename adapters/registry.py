"""The table of adapters. Each is a module with `mark(marks, lines, words)`, imported when one of its cues is seen."""

from __future__ import annotations

import json
import os
from collections.abc import Callable

from fonn.adapters.marks import Lines, Marks

with open(os.path.join(os.path.dirname(__file__), "index.json"), "rb") as _file:
    _FORMATS = json.load(_file)

CUES: dict[str, list[str]] = {name: entry["cues"] for name, entry in _FORMATS.items()}
"""A cue is plain text that is looked for in the whole output, which starts and ends with a newline."""
LOSSLESS_REDUCERS = ("identical", "counting", "blocks")
"""They run after the formats, in this order."""
CI_STEPS = "ci_steps"
REDUCERS = (*LOSSLESS_REDUCERS, "similar", CI_STEPS)
"""The names of the folds that need no knowledge of the tool."""

_LONG = 20_000
# A long text is split into words piece by piece, to save memory. The pieces overlap by more than any cue's length.
_PIECE, _OVERLAP = 500_000, 200


def suggested_by(lines: Lines) -> list[str]:
    """The adapters that may recognise something in these lines. `diff` only protects, so it cannot be turned off."""
    text = "\n".join(("", *lines, ""))
    has = _quick_search(text) if len(text) > _LONG else text.__contains__
    found = [name for name, cues in CUES.items() if any(map(has, cues))]
    if "\n@@ -" in text:
        found.append("diff")
    return found


def _quick_search(text: str) -> Callable[[str], bool]:
    """Hundreds of searches through a long text are slow. Its distinct words are few, and rule most cues out."""
    words = b" ".join(
        {word for start in range(0, len(text), _PIECE) for word in _words(text[start : start + _PIECE + _OVERLAP])}
    )

    def has(cue: str) -> bool:
        return all(word in words for word in _words(cue)) and cue in text

    return has


def _words(text: str) -> list[bytes]:
    return text.encode("utf-8", "surrogatepass").translate(None, b"0123456789").split()


def run(name: str, lines: Lines, words: frozenset[str]) -> Marks:
    """Run one adapter. `words` are the command's words, which may only make it keep more."""
    path = _FORMATS[name]["module"] if name in _FORMATS else f"generic.{name}"
    module = __import__(f"fonn.adapters.{path}", fromlist=["mark"])
    mark: Callable[[Marks, Lines, frozenset[str]], None] = module.mark
    marks = Marks(name)
    mark(marks, lines, words)
    return marks
