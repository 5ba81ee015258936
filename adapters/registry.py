"""The table of adapters. Each is a module with `mark(marks, lines, words)`, imported when one of its cues is seen."""

from __future__ import annotations

from collections.abc import Callable

from fonn.adapters.cues import FORMATS
from fonn.adapters.marks import Lines, Marks

_GENERIC = ("generic.identical", "generic.counting", "generic.blocks", "generic.similar", "generic.diff")
_MODULES = {module.partition(".")[2]: module for module in (*FORMATS, *_GENERIC)}

CUES = {module.partition(".")[2]: cues for module, cues in FORMATS.items()}
LOSSLESS_REDUCERS = ("identical", "counting", "blocks")
"""They run after the formats, in this order."""
CI_STEPS = "ci_steps"
REDUCERS = (*LOSSLESS_REDUCERS, "similar", CI_STEPS)
"""The names of the folds that need no knowledge of the tool."""


def suggested_by(lines: Lines) -> list[str]:
    """The adapters that may recognise something in these lines. `diff` only protects, so it cannot be turned off."""
    text = "\n".join(("", *lines, ""))
    found = [name for name, cues in CUES.items() if any(cue in text for cue in cues)]
    if "\n@@ -" in text:
        found.append("diff")
    return found


def run(name: str, lines: Lines, words: frozenset[str]) -> Marks:
    """Run one adapter. `words` are the command's words, which may only make it keep more."""
    module = __import__(f"fonn.adapters.{_MODULES[name]}", fromlist=["mark"])
    mark: Callable[[Marks, Lines, frozenset[str]], None] = module.mark
    marks = Marks(name)
    mark(marks, lines, words)
    return marks
