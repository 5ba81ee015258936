"""How a runner's adapter describes one failure."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import StrEnum

from fonn.adapters.marks import Lines
from fonn.adapters.problem import FAILURE, Location

# Those of pytest, of PHPUnit's testdox and of testify.
_MARGINS = ("E   ", "│ ", "├ ", "┊ ", "Error:      \t", "Messages:   \t")


class Role(StrEnum):
    """What a part of a failure is. The value is the word that markers use."""

    MESSAGE = "error"
    SOURCE = "source"
    VALUES = "values"
    FRAMES = "frames"
    OUTPUT = "output"


class Part:
    __slots__ = ("role", "start", "stop")

    def __init__(self, role: Role, start: int, stop: int) -> None:
        self.role = role
        self.start = start
        self.stop = stop


class Failure:
    """One failing test. Lines that belong to no part, its header and location above all, stay unless it is a twin."""

    def __init__(
        self, label: str, start: int, stop: int, *, title: str = "", prefix: str = "", scope: str = ""
    ) -> None:
        self.label = label
        """How a later failure's marker refers to this one: its printed number, or else its name."""
        self.start = start
        self.stop = stop
        self.title = title
        """Its name and data, as a "fails like" marker quotes them. With no title it is nobody's twin."""
        self.prefix = prefix
        """What goes before the title, such as its class. A marker leaves it out when the test before had it too."""
        self.scope = scope
        """Its file or package, which goes with a label that occurs twice."""
        self.parts: list[Part] = []
        self.header: Sequence[int] = (start,)
        """The lines that say which test this is."""
        self.headline: Sequence[int] = ()
        """The few lines of the message that tell it from other messages."""
        self.explanation: Sequence[int] = ()
        """More lines that its problem's message needs. Unlike the headline, they may fold."""
        self.excerpts: dict[int, str] = {}
        """For a line of the message that also holds the test's name, a process id or the like: the part that counts."""
        self.cause_lines: Sequence[int] = ()
        """In a chain of exceptions, the lines of the headline that hold the deepest cause's whole message."""
        self.locations: Sequence[int] = ()
        """The lines that say where it was raised and where in the test. They never fold."""
        self.names: list[tuple[int, str]] = []
        """Each whole name that reruns it, and a line (anywhere in the output) that holds that name."""
        self.whole_name = ""
        """Its name, where no one line holds all of it."""
        self.file: str | None = None
        """The test's file, where that is neither its `scope` nor the file of its `place`."""
        self.is_shared = False
        """Whether each of the `names` is another test, all of which failed with this one error."""
        self.place: Location | None = None
        """The line that holds the test's own `file:line`, and that text."""
        self.raised_at: Location | None = None
        """The innermost of the project's frames, where that may be another than `place`."""
        self.test_place: Location | None = None
        """The line of the test that led to the error, where that is another than `place`."""
        self.arguments: Collection[int] = ()
        """The lines that show the test's arguments. A twin's are quoted where they differ."""
        self.call: Collection[int] = ()
        """The source at `place`, if it only says how the test got to the error. A twin's may differ."""
        self.progress = ""
        """The signs, one for each test, that the runner prints between its reports."""
        self.kind = FAILURE
        """A `WARNING` is a test that is reported in the same way, but was only risky or gave a warning."""
        self.is_listed = False
        """Whether its first name is on a row that stays, in a list of the failing tests in this same order."""

    def add(self, role: Role, start: int, stop: int) -> None:
        """Add a block that folds, as a whole, when an earlier failure showed the same. Add them in order."""
        if start < stop:
            self.parts.append(Part(role, start, stop))

    def place_text(self) -> str:
        """Its place as `file:line`, which Python and .NET spell otherwise."""
        return self.place[1].replace('", line ', ":").replace(":line ", ":") if self.place else ""

    def text_at(self, lines: Lines, index: int) -> str:
        """The part of this line that counts."""
        return self.excerpts.get(index, lines[index])

    def lines_of(self, role: Role) -> set[int]:
        return {index for part in self.parts if part.role is role for index in range(part.start, part.stop)}

    def message_lines(self) -> set[int]:
        return self.lines_of(Role.MESSAGE)

    def printed_lines(self) -> set[int]:
        return self.lines_of(Role.OUTPUT)


def wording(line: str, place: Location | None = None) -> str:
    """What a line of a message says, without the runner's margin or the place that opens it."""
    text = line.strip()
    if text.startswith(_MARGINS):
        text = text.partition(" ")[2].lstrip()
    return text.removeprefix(f"{place[1]}:").lstrip() if place else text
