"""The long outputs that were left alone, by reason and by program. Sizes are what the models read, in characters.

What never reaches the checks is not among them, such as a call that a Codex script makes without the rewrite.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from fonn.engine import left_alone
from fonn.engine.decision import Code
from fonn.settings import SettingsError
from fonn.settings.loading import load_settings

LEFT_ALONE_GROUPINGS = ("reason", "program")
_IN_WORDS = {
    Code.READ: "a read, which stays exact",
    Code.NOT_PLAIN: "data, a diff or not text",
    Code.UNKNOWN_FORMAT: "an unknown format",
    Code.NOTHING_TO_FOLD: "a known format, nothing to fold",
    Code.NO_SAFE_FOLD: "no fold was safe and worth a marker",
    Code.SMALL_SAVING: "too little to save",
    Code.STRICT: "colour or redrawing, at the strict level",
    Code.EXEMPT: "one of your rules",
    Code.OTHER_HOOK: "another hook may redact it; see `fonn doctor`",
    Code.DOES_NOT_FIT: "what must stay is over the budget",
    Code.OVER_CEILING: "the agent would cut the shorter text",
    Code.TOO_LONG: "over fonn's limits",
    Code.NOT_ARCHIVED: "the archive could not be written",
    Code.ERROR: "an error in fonn",
}


def in_words(code: str) -> str:
    return _IN_WORDS.get(code, code.replace("_", " "))


@dataclass
class Cost:
    outputs: int = 0
    characters: int = 0
    characters_by_code: Counter[str] = field(default_factory=Counter)

    def add(self, code: str, size: int) -> None:
        self.outputs += 1
        self.characters += size
        self.characters_by_code[code] += size

    @property
    def main_reason(self) -> str:
        return in_words(self.characters_by_code.most_common(1)[0][0])

    def as_json(self) -> dict[str, object]:
        return {"outputs": self.outputs, "characters": self.characters}


class LeftAlone:
    def __init__(self, counted: Iterable[tuple[int, str, str, int]]) -> None:
        self.total = Cost()
        self._groups: dict[str, dict[str, Cost]] = {grouping: defaultdict(Cost) for grouping in LEFT_ALONE_GROUPINGS}
        for _, code, program, size in counted:
            for cost in (self.total, self._groups["reason"][code], self._groups["program"][program]):
                cost.add(code, size)

    def by(self, grouping: str) -> list[tuple[str, Cost]]:
        """The costliest first."""
        return sorted(self._groups[grouping].items(), key=lambda group: (-group[1].characters, group[0]))

    def as_json(self) -> dict[str, object]:
        return self.total.as_json() | {
            "by_reason": [
                {"code": code, "reason": in_words(code), **cost.as_json()} for code, cost in self.by("reason")
            ],
            "by_program": [
                {"program": program, "main_reason": cost.main_reason, **cost.as_json()}
                for program, cost in self.by("program")
            ],
        }


def left_alone_since(since: float) -> LeftAlone:
    """With retention applied, unless the settings cannot be read."""
    try:
        settings = load_settings()
    except SettingsError:
        return LeftAlone(left_alone.counted(since))
    left_alone.expire(settings)
    return LeftAlone(left_alone.counted(max(since, left_alone.oldest_kept(settings))))
