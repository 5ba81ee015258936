"""The one renderer: the only code that writes what the model reads in place of an original."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence

from fonn.adapters.marks import Fold, Kind, Lines
from fonn.adapters.shared.layout import all_blank
from fonn.adapters.shared.worth import LONGEST_LABEL, LONGEST_MARKER, marker_pays

OPENING = "[fonn: "
LONGEST_NOTE = LONGEST_MARKER - len(OPENING) - len("]")
GAP = " … "
_LONGEST_MERGED_LABEL = 80
_ALSO_AT = " also at "
# A count, and the comma after its label.
_AROUND_A_LABEL = len("1000000 , ")
# Their markers speak of the lines just above them.
_STAND_ALONE = {"blocks", "counting"}


class Marker:
    """One line that stands for the original's lines `start` to `stop` (zero-based, half-open).

    It stands for its `folds`; with none, for text that was cut to fit a budget. With no lines either, it is a note
    that goes before line `start`, such as a group's count.
    """

    __slots__ = ("folds", "label", "start", "stop", "tail")

    def __init__(self, start: int, stop: int, label: str, folds: Sequence[Fold] = (), tail: str = "") -> None:
        self.start = start
        self.stop = stop
        self.label = label
        self.folds = folds
        self.tail = tail

    @property
    def text(self) -> str:
        if self.start == self.stop:
            return f"{OPENING}{self.label}]"
        span = f"line {self.stop}" if self.stop - self.start == 1 else f"lines {self.start + 1}-{self.stop}"
        return f"{OPENING}{self.label}{',' if self.folds else ''} {span}{self.tail}]"


class Note:
    """A marker that hides nothing. It goes before or after its line, or before the cut that holds that line."""

    __slots__ = ("is_after", "line", "text")

    def __init__(self, line: int, text: str, is_after: bool = False) -> None:
        self.line = line
        self.text = text
        self.is_after = is_after


def markers_for(lines: Lines, bare: Lines, folds: Sequence[Fold]) -> list[Marker]:
    """Merge neighbouring folds into markers, and drop those that would not pay for their marker.

    `bare` is the lines without their prefixes, which tells the blank ones.
    """
    markers = map(marker_of, _neighbours(bare, folds))
    return [marker for marker in markers if marker_pays(lines, marker.start, marker.stop, marker.label + marker.tail)]


def marker_of(folds: Sequence[Fold]) -> Marker:
    marker = Marker(folds[0].start, folds[-1].stop, _label(folds), folds)
    if quotes := [quote for fold in folds for quote in fold.quotes]:
        marker.tail = quoted({"between them" if folds[0].kind is Kind.REPEAT else "among them": quotes})
    return marker


def quotes_names(label: str) -> bool:
    return len(label) > _LONGEST_MERGED_LABEL


def _neighbours(lines: Lines, folds: Sequence[Fold]) -> Iterator[list[Fold]]:
    """Runs of folds that read well as one marker, and fit on its line."""
    group: list[Fold] = []
    labels: set[str] = set()
    room = LONGEST_LABEL
    for fold in folds:
        if group and (_added_length(fold, labels) > room or not _may_merge(lines, group[-1], fold)):
            yield group
            group, labels, room = [], set(), LONGEST_LABEL
        room -= _added_length(fold, labels)
        group.append(fold)
        labels.add(fold.label)
    if group:
        yield group


def _added_length(fold: Fold, labels: set[str]) -> int:
    """At most this much, to a marker that has these labels."""
    quotes = len(" | ".join((*fold.quotes, "")))
    if fold.label in labels:
        return quotes
    lead, also_at, place = fold.label.partition(_ALSO_AT)
    is_listed = also_at and {lead} == set(map(_lead, labels))
    return quotes + (len(f", {place}") if is_listed else len(fold.label) + _AROUND_A_LABEL)


def _may_merge(lines: Lines, earlier: Fold, later: Fold) -> bool:
    """A label that quotes names would read, after another label, as part of the failure above."""
    if earlier.twins or later.twins or earlier.adapter in _STAND_ALONE or later.adapter in _STAND_ALONE:
        return False
    if _lead(later.label) != _lead(earlier.label) and (quotes_names(earlier.label) or quotes_names(later.label)):
        return False
    if " at " in later.label and " at " not in earlier.label:
        # A label with a place starts another problem than the one that the earlier fold ends.
        return False
    return earlier.stop == later.start or all_blank(lines, earlier.stop, later.start)


def _lead(label: str) -> str:
    return label.partition(_ALSO_AT)[0]


def _label(folds: Iterable[Fold]) -> str:
    counts: dict[str, int] = {}
    for fold in folds:
        counts[fold.label] = counts.get(fold.label, 0) + fold.count
    return ", ".join(_without_repeated_leads(_counted(label, count) for label, count in counts.items()))


def _without_repeated_leads(labels: Iterable[str]) -> Iterator[str]:
    """A list of places needs its first words only once."""
    before = None
    for label in labels:
        lead, _, place = label.partition(_ALSO_AT)
        yield place if place and lead == before else label
        before = lead


def _counted(label: str, count: int) -> str:
    if count == 1 and label.endswith("s") and not label.endswith("ss"):
        label = label[:-1]
    return f"{count} {label}" if count else label


def quoted(groups: Mapping[str, Sequence[str]]) -> str:
    """The end of a marker: the names and excerpts that it carries, under their headings."""
    return "".join(f"; {heading}: {' | '.join(texts)}" for heading, texts in groups.items())


def with_notes(markers: Sequence[Marker], notes: Iterable[Note]) -> list[Marker]:
    hiding = [marker for marker in markers if marker.start < marker.stop]
    starts = [marker.start for marker in hiding]
    placed = []
    for note in sorted(notes, key=lambda note: (note.line, note.is_after)):
        position = note.line + note.is_after
        index = bisect_right(starts, note.line) - 1
        if index >= 0 and note.line < hiding[index].stop:
            # After a cut, the next line that is kept would seem to belong to the note.
            position = hiding[index].stop if hiding[index].folds and note.is_after else hiding[index].start
        placed.append(Marker(position, position, note.text))
    return sorted([*markers, *placed], key=lambda marker: (marker.start, marker.stop))


def clipped(text: str, length: int, from_end: float = 0.3) -> str:
    """At most `length` characters of a text, with this share of them taken from its end."""
    if len(text) <= length:
        return text
    room = max(length - len(GAP), 0)
    end = int(room * from_end)
    return (text[: room - end] + GAP + text[len(text) - end :]).strip()


def body(lines: Lines, markers: Iterable[Marker], start: int = 0) -> str:
    """The kept lines from `start` on, with each marker in place of its span."""
    shown: list[str] = []
    position = start
    for marker in markers:
        shown += lines[position : marker.start]
        shown.append(marker.text)
        position = marker.stop
    shown += lines[position:]
    shown.append("")
    return "\n".join(shown)


def footer(show_command: str, output_id: str, *, cut: bool, whole: bool, how: str = "shortened") -> str:
    what = "cut to fit, more than noise was left out" if cut else how
    source = "Original" if whole else "The part that the agent kept"
    return f"{OPENING}{what}. {source}: {show_command} {output_id}, optionally --lines A-B or --grep RE]\n"


def split_footer(proposed: str) -> tuple[str, str]:
    """The body and the footer of an archived text, which the archive holds as one."""
    start = proposed.rfind("\n", 0, -1) + 1
    return proposed[:start], proposed[start:]


def show_command_in(archived_footer: str) -> str:
    with_id = archived_footer.partition(". ")[2].partition(": ")[2].rpartition(", optionally ")[0]
    return with_id.rpartition(" ")[0] or "fonn show"


def is_filtered(text: str) -> bool:
    """Whether a line, or a draft that a carriage return starts, reads as fonn's own."""
    return text.startswith(OPENING) or f"\n{OPENING}" in text or f"\r{OPENING}" in text


def size(text: str) -> int:
    """Length as the agents count it: most are JavaScript programs, where an emoji is two characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def size_in_bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))
