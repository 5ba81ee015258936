"""The Kotlin compiler: by itself, and in the one-line forms that Gradle and Maven print."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.code_frames import has_bare_frame
from fonn.adapters.shared.retelling import Told, mark_diagnostics_once
from fonn.adapters.shared.rows import is_blank

CUES = (".kt:", ".kts:")

_FILE = r"(?:/?[A-Za-z]:)?[^\s:][^:]{0,500}\.kts?"
_PLAIN = Grammar(rf"(?P<place>{_FILE}:\d++:\d++): (?P<severity>error|warning): (?P<message>.+)")
_TAGGED = Grammar(
    rf"(?P<tag>e:|w:|\[ERROR\]|\[WARNING\]) (?:file://)?"
    rf"(?P<located>{_FILE}(?::\d++:\d++|: ?\(\d++, \d++\)|:\[\d++,\d++\])):? (?P<text>.+)"
)
_ROWS = Grammar(_PLAIN, _TAGGED, r" *+\^++", free=r".+")
_AFTER_A_MESSAGE = ("e: ", "w: ", "[", "> Task ", "FAILURE: ", "BUILD ")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found: list[Told] = []
    for index, line in enumerate(lines):
        if ".kt" in line and (not found or index >= found[-1].stop) and (one := _read(lines, index)):
            found.append(one)
    mark_diagnostics_once(marks, lines, found, _ROWS)


def _read(lines: Lines, index: int) -> Told | None:
    if head := _PLAIN(lines[index]):
        one = Told(index, head["place"], head["severity"], head["message"])
        is_whole = has_bare_frame(lines, index + 1) and not _PLAIN(lines[index + 1])
        if is_whole:
            one.stop = index + 3
    elif head := _TAGGED(lines[index]):
        one = Told(index, head["located"], "error" if head["tag"] in ("e:", "[ERROR]") else "warning", head["text"])
        below = lines[index + 1] if index + 1 < len(lines) else ""
        is_whole = not head["text"].endswith(":") and (is_blank(below) or below.startswith(_AFTER_A_MESSAGE))
    else:
        return None
    if not is_whole:
        # Nothing marks where a message of several lines ends, so it is no other's repeat.
        one.dedup_key.append(f"goes on from {index}")
    return one
