"""What the pipeline concluded about one observation."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn.adapters.problem import Problem
from fonn.engine import render
from fonn.engine.observation import Observation
from fonn.engine.render import Marker


class Step:
    """The checks, by the names that `explain` shows. Plain strings: an enum is slow to build at each hook call."""

    MODE = "mode"
    PLAIN_TEXT = "plain text"
    NOT_FILTERED = "not already filtered"
    LENGTH = "length"
    RECOGNISED = "recognised"
    SAFE_REDUCTION = "safe reduction"
    MINIMUM_SAVING = "minimum saving"
    ARCHIVED = "archived"
    NO_ERROR = "no error"
    WITHIN_REACH = "within reach"


class Code:
    """Why an output was left alone. Code keys on these, and never on a check's name or reason."""

    OPTED_OUT = "opted_out"
    EXEMPT = "exempt"
    MODE_OFF = "mode_off"
    OTHER_HOOK = "other_hook"
    NOT_PLAIN = "not_plain"
    ALREADY_FILTERED = "already_filtered"
    TOO_LONG = "too_long"
    TOO_SHORT = "too_short"
    READ = "read"
    STRICT = "strict"
    UNKNOWN_FORMAT = "unknown_format"
    NOTHING_TO_FOLD = "nothing_to_fold"
    """An adapter knows the format, and finds nothing in this output that could go."""
    NO_SAFE_FOLD = "no_safe_fold"
    DOES_NOT_FIT = "does_not_fit"
    SMALL_SAVING = "small_saving"
    OVER_CEILING = "over_ceiling"
    NOT_ARCHIVED = "not_archived"
    ERROR = "error"
    OUT_OF_REACH = "out_of_reach"


class Check:
    """One check's verdict. `passed` is None if the check was not made, and `code` is set if it failed."""

    __slots__ = ("code", "name", "passed", "reason")

    def __init__(self, name: str, passed: bool | None, reason: str, code: str = "") -> None:
        self.name = name
        self.passed = passed
        self.reason = reason
        self.code = code


class Decision:
    def __init__(self, observation: Observation, mode: str, level: str) -> None:
        self.observation = observation
        self.mode = mode
        self.level = level
        self.checks: list[Check] = []
        """All eight, in order."""
        self.formats: list[str] = []
        """The adapters that know some of this output as their tool's, whether or not anything folds."""
        self.problems: Callable[[], list[Problem]] = list
        """Gives every failure and diagnostic that the adapters found, in the original's line numbers."""
        self.lines: Sequence[str] = ()
        """Each line of the original, as the model reads it if it is kept.

        In a compacted read a line may have gained a heading before it, and padding that was dropped is empty.
        """
        self.index: Sequence[str] = ()
        """The markers that open a cut read, and name its files."""
        self.markers: list[Marker] = []
        self.adapters: list[str] = []
        """The adapters whose folds are in the proposal, largest share first, then `cleanup` and `budget`."""
        self.body: str | None = None
        """The shorter text, if no check stopped it. Observe mode proposes one too."""
        self.footer = ""
        self.id: str | None = None
        """The original's id, once it is archived."""
        self.trouble = ""
        """What went wrong, if the original is delivered for a reason that the user should hear of."""

    @property
    def stopped_by(self) -> Check | None:
        return next((check for check in self.checks if check.passed is False), None)

    @property
    def proposed(self) -> str | None:
        """The body with its footer."""
        return None if self.body is None else self.body + self.footer

    @property
    def replacement(self) -> str | None:
        """What the model should read instead of the original, if anything."""
        return self.proposed if self.mode == "filter" else None

    @property
    def text(self) -> str:
        """What the model reads."""
        replacement = self.replacement
        return self.observation.text if replacement is None else replacement

    def body_from(self, line: int) -> str:
        """The end of the body, from the line or marker that stands for the original's `line` (zero-based)."""
        markers = [marker for marker in self.markers if marker.stop > line or marker.start == line]
        start = min(line, markers[0].start) if markers else line
        return render.body(self.lines, markers, start)

    def withdraw(self) -> None:
        """Take back the proposal, after a check has failed."""
        self.body, self.footer, self.lines = None, "", ()
        self.index, self.markers, self.adapters = (), [], []
