"""What the pipeline concluded about one observation."""

from __future__ import annotations

from fonn.engine.observation import Observation
from fonn.engine.render import Marker


class Check:
    """One check's verdict. `passed` is None if the check was not made."""

    __slots__ = ("name", "passed", "reason")

    def __init__(self, name: str, passed: bool | None, reason: str) -> None:
        self.name = name
        self.passed = passed
        self.reason = reason


class Decision:
    def __init__(self, observation: Observation, mode: str, level: str) -> None:
        self.observation = observation
        self.mode = mode
        self.level = level
        self.checks: list[Check] = []
        """All eight, in order."""
        self.markers: list[Marker] = []
        self.adapters: list[str] = []
        """The adapters whose folds are in the proposal, largest share first, then `cleanup` and `budget`."""
        self.proposed: str | None = None
        """The shorter text with its footer, if no check stopped it. Observe mode proposes too."""
        self.id: str | None = None
        """The original's id, once it is archived."""
        self.trouble = ""
        """What went wrong, if the original is delivered for a reason that the user should hear of."""

    @property
    def stopped_by(self) -> Check | None:
        return next((check for check in self.checks if check.passed is False), None)

    @property
    def replacement(self) -> str | None:
        """What the model should read instead of the original, if anything."""
        return self.proposed if self.mode == "filter" else None

    @property
    def text(self) -> str:
        """What the model reads."""
        return self.observation.text if self.replacement is None else self.replacement
