"""The table of adapters. Each is a module with `mark(marks, lines, words)`, imported when one of its cues is seen."""

from __future__ import annotations

from collections.abc import Callable

from fonn.adapters import cues_builds, cues_js, cues_native, cues_php, cues_python
from fonn.adapters.marks import Lines, Marks

# A cue is plain text that is looked for in the whole output, which starts and ends with a newline.
CUES: dict[str, tuple[str, ...]] = {
    **cues_python.CUES,
    **cues_js.CUES,
    **cues_php.CUES,
    **cues_native.CUES,
    **cues_builds.CUES,
}
REDUCERS = ("similar", "identical")


def suggested_by(lines: Lines) -> list[str]:
    """The adapters that may recognise something in these lines. `diff` only protects, so it cannot be turned off."""
    text = "\n".join(("", *lines, ""))
    found = [name for name, cues in CUES.items() if any(cue in text for cue in cues)]
    return found + ["diff"] * ("\n@@ -" in text)


def run(name: str, lines: Lines, words: frozenset[str]) -> Marks:
    """Run one adapter. `words` are the command's words, which may only make it keep more."""
    mark: Callable[[Marks, Lines, frozenset[str]], None] = __import__(f"fonn.adapters.{name}", fromlist=["mark"]).mark
    marks = Marks(name)
    mark(marks, lines, words)
    return marks
