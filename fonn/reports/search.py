"""Finding text in the archive. It scans the originals: an index would be one more copy for `forget` to miss."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass

import click

from fonn.engine import cleanup
from fonn.reports.layout import counted, heading, local_time
from fonn.reports.stats import saved_by
from fonn.reports.terminal import one_line, printable
from fonn.store.archive import Archive, Entry
from fonn.store.record import is_note

_MOST_MATCHES = 3
_EXCERPT = 160


@dataclass(frozen=True)
class Match:
    line: int
    """Numbered as `fonn show` numbers it."""
    text: str


@dataclass(frozen=True)
class Hit:
    entry: Entry
    matches: tuple[Match, ...] = ()
    """The first few. There is none if only the command or the id matched."""
    occurrences: int = 0

    def as_json(self) -> dict[str, object]:
        return asdict(self.entry) | {
            "saved_characters": saved_by(self.entry),
            "is_note": is_note(self.entry.adapters),
            "occurrences": self.occurrences,
            "matches": [asdict(match) for match in self.matches],
        }

    def lines(self) -> Iterator[str]:
        entry = self.entry
        about = f"{local_time(entry.created)}  {one_line(entry.command, 80) or '(no command)'}"
        yield f"{heading(entry.id)}  {about}"
        for match in self.matches:
            yield click.style(f"{match.line:>8}: ", dim=True) + printable(match.text)
        if len(self.matches) == _MOST_MATCHES < self.occurrences:
            yield click.style(f"{'':10}{counted(self.occurrences, 'occurrence')} in all", dim=True)


def search(archive: Archive, text: str, *, match_case: bool = False, since: float = 0) -> Iterator[Hit]:
    """Newest first, the outputs whose original or command holds `text`, or whose id it is."""
    fold = str if match_case else str.casefold
    wanted = fold(text)
    for entry, original in archive.originals(since):
        for form in _forms(original):
            if wanted in (folded := fold(form)):
                yield Hit(entry, tuple(_first_matches(form, folded, wanted)), folded.count(wanted))
                break
        else:
            if wanted in fold(entry.command) or wanted == entry.id:
                yield Hit(entry)


def _forms(original: str) -> Iterator[str]:
    """A text is found as the model saw it, where colour does not split it, or else as it was printed."""
    if cleanup.has_controls(original):
        yield "\n".join(cleanup.clean_lines(original))
    yield original


def _first_matches(text: str, folded: str, wanted: str) -> Iterator[Match]:
    # Case folding can change a line's length, so the two texts are matched up by line number.
    position = 0
    for _ in range(_MOST_MATCHES):
        if (found := folded.find(wanted, position)) < 0:
            return
        index = folded.count("\n", 0, found)
        line = text.split("\n", index + 1)[index]
        column = found - folded.rfind("\n", 0, found) - 1
        yield Match(index + 1, _around(line, _unfolded(line, column) if len(text) != len(folded) else column))
        position = folded.find("\n", found) + 1 or len(folded)


def _unfolded(line: str, column: int) -> int:
    """Where `column` of the case-folded line lies in the line itself."""
    for index, character in enumerate(line):
        column -= len(character.casefold())
        if column < 0:
            return index
    return len(line)


def _around(line: str, column: int) -> str:
    start = max(min(column - _EXCERPT // 4, len(line) - _EXCERPT), 0)
    stop = start + _EXCERPT
    before = "…" if start > 0 else ""
    after = "…" if stop < len(line) else ""
    return before + line[start:stop].strip() + after
