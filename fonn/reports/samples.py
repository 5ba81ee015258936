"""For `fonn formats`: what becomes of a table's samples in the pipeline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fonn.engine.decision import Decision, Step
from fonn.engine.groups import wording
from fonn.engine.groups.census import Census
from fonn.engine.groups.group import place_of
from fonn.engine.groups.repeats import hidden_repeats
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.engine.reduction import Reduction
from fonn.engine.render import LONGEST_NOTE
from fonn.settings import Settings
from fonn.settings.formats import in_force
from fonn.shell.intent import read_intent

if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry


class Trial:
    """One sample under the default settings, and with no lower limit on its size."""

    def __init__(self, table: Entry, sample: Entry) -> None:
        text = sample["output"].removesuffix("\n") + "\n"
        observation = Observation(
            text, command=sample.get("command", ""), exit_code=sample.get("exit_code"), any_size=True
        )
        settings = Settings(formats=(table,))
        decision = decide(observation, settings)
        self.delivered = decision.body or text
        """What the model would read, less the footer."""
        self.notes = list(_notes(table["name"], decision, settings))
        """Why lines that the table might be expected to hide are still there."""
        self.problems = list(_problems(sample, text, self.delivered, _listed_places(decision)))
        self.groups: list[str] = []
        """What a cut or a note would say of the sample's failures."""
        if "failures" in table:
            census = Census(Reduction(observation, read_intent(observation.command), settings))
            for number, group in enumerate(census.failing, 1):
                self.groups.append(wording.head(group, f"group {number}", "", LONGEST_NOTE))
            self.problems += [missing for _, missing in census.shortfalls()]


def _listed_places(decision: Decision) -> list[str]:
    """Those of hidden repeats, as the tool printed them."""
    if not any(fold.is_listed for marker in decision.markers for fold in marker.folds):
        return []
    repeats = hidden_repeats(decision.markers, decision.problems())
    return [place_of(one) for alike in repeats.values() for one in alike]


def _problems(sample: Entry, original: str, delivered: str, listed: Sequence[str]) -> Iterator[str]:
    """Spaces do not count, since padding may shrink. A place that a marker lists by its file has stayed."""
    before, after = " ".join(original.split()), " ".join(delivered.split())
    for key, must_stay in (("keeps", True), ("hides", False)):
        for text in sample.get(key, ()):
            words = " ".join(text.split())
            if words not in before:
                yield f"{key} names text that is not in the sample: {text}"
            elif must_stay and words not in after and not any(words in place for place in listed):
                yield f"must stay, and did not: {text}"
            elif not must_stay and words in after:
                yield f"must be hidden, and stayed: {text}"


def _notes(name: str, decision: Decision, settings: Settings) -> Iterator[str]:
    observation, stop = decision.observation, decision.stopped_by
    if stop and stop.name not in (Step.RECOGNISED, Step.SAFE_REDUCTION):
        yield f"left alone: {stop.reason}"
        return
    intent = read_intent(observation.command, observation.shell)
    if intent.read:
        yield f"left alone: {intent.read}"
        return
    reduction, formats = Reduction(observation, intent, settings), in_force(settings)
    lines = reduction.shown
    if name not in decision.formats:
        is_cued = name in formats.suggested_by(lines)
        yield "no line matches the table's sign or its sections" if is_cued else "none of the table's cues is in it"
        return
    verified = {line for fold in reduction.folds for line in range(fold.start, fold.stop)}
    for refusal in reduction.refusals:
        refused = [line for line in refusal.lines if line not in verified and lines[line].strip()]
        if refused and refusal.adapter == name:
            yield f"the guard refused to hide {_named(refused)}: {refusal.reason}"
    hidden = {line for marker in decision.markers for line in range(marker.start, marker.stop)}
    for fold in reduction.folds:
        if fold.adapter == name and fold.start not in hidden:
            yield f'"{fold.label}" at {_named([*range(fold.start, fold.stop)])} would be no shorter as a marker'


def _named(lines: list[int]) -> str:
    return f"line {lines[0] + 1}" if len(lines) == 1 else f"lines {lines[0] + 1}-{lines[-1] + 1}"
