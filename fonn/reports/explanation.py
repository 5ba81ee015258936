"""One output laid open: the checks, and which marker and fold took which lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import groupby

from fonn.adapters.marks import Fold
from fonn.engine import cleanup, pipeline, render
from fonn.engine.decision import Check, Decision, Step
from fonn.engine.observation import Observation
from fonn.engine.proposal import COMPACT
from fonn.reports import rule_notes
from fonn.settings import Settings
from fonn.store.record import Record

_LINE_BREAK = " ↵ "
_REPLAY_DIFFERS = "A replay gives another result. The checks are the replay's; the markers and sizes are as archived."
_SPAN = r" (?:line (\d+)|lines (\d+)-(\d+))\b"


@dataclass(frozen=True)
class Folded:
    """What one fold took. Lines are numbered from 1, as markers and `fonn show` number them."""

    first_line: int
    last_line: int
    adapter: str
    kind: str
    label: str


@dataclass(frozen=True)
class Hidden:
    """The lines that one marker stands for."""

    first_line: int
    last_line: int
    marker: str
    folds: tuple[Folded, ...] = ()
    cut: bool = False
    """They were left out to fit a budget."""


@dataclass(frozen=True)
class Kept:
    line: int
    original: str
    shown: str


class Explanation:
    def __init__(self, decision: Decision) -> None:
        self.decision = decision
        self.hidden = [
            Hidden(marker.start + 1, marker.stop, marker.text, tuple(_folded(marker.folds)), cut=not marker.folds)
            for marker in decision.markers
        ]
        self.problems = Counter(problem.kind for problem in decision.problems())
        """How many failures and diagnostics of each kind the adapters found."""
        self.note = ""
        self.rule_notes: list[str] = []
        """The rules that match the command and did not apply."""
        self.rows: list[str] | None = None
        """For a compacted read, whose lines are not the original's one for one: a row for each kept line and marker."""
        if COMPACT in decision.adapters:
            lines = [line.replace("\n", _LINE_BREAK) for line in decision.lines]
            self.rows = render.body(lines, decision.markers).split("\n")[:-1]

    @property
    def saved_characters(self) -> int:
        proposed = self.decision.proposed
        return 0 if proposed is None else self.decision.observation.native_size - len(proposed)

    def parts(self) -> Iterator[Kept | Hidden]:
        """The original from top to bottom."""
        original, proposed = cleanup.split_lines(self.decision.observation.text), self.decision.proposed
        shown = iter(self.rows or (original if proposed is None else proposed.split("\n")))
        starts = {span.first_line: span for span in self.hidden}
        number = 1
        while number <= len(original):
            line, span = next(shown, ""), starts.get(number)
            yield span or Kept(number, original[number - 1], line)
            number = (span.last_line if span else number) + 1

    def as_json(self) -> dict[str, object]:
        decision, observation = self.decision, self.decision.observation
        return {
            "id": decision.id,
            "command": observation.command,
            "exit_code": observation.exit_code,
            "agent": observation.agent,
            "mode": decision.mode,
            "level": decision.level,
            "budget": observation.budget,
            "checks": [
                {"name": check.name, "passed": check.passed, "reason": check.reason, "code": check.code}
                for check in decision.checks
            ],
            "adapters": decision.adapters,
            "problems": self.problems,
            "original_characters": len(observation.text),
            "characters_without_fonn": observation.native_size,
            "proposed_characters": None if decision.proposed is None else len(decision.proposed),
            "saved_characters": self.saved_characters,
            "note": self.note,
            "rule_notes": self.rule_notes,
            "markers": [asdict(span) for span in self.hidden],
            "original": observation.text,
            "proposed": decision.proposed,
            "rows": self.rows,
        }


def _folded(folds: Iterable[Fold]) -> Iterator[Folded]:
    """Neighbours of one adapter and kind are told as one: some formats change their label on every line."""
    for (adapter, kind), group in groupby(folds, lambda fold: (fold.adapter, fold.kind)):
        run = list(group)
        counts: Counter[str] = Counter()
        for fold in run:
            counts[fold.label] += fold.count
        label = ", ".join(f"{count} {label}" if count > 1 else label for label, count in counts.items())
        yield Folded(run[0].start + 1, run[-1].stop, adapter, kind.value, label)


def of_trial(observation: Observation, settings: Settings, show_command: str) -> Explanation:
    """What would be done to an output. Nothing is stored."""
    trial = Explanation(pipeline.decide(observation, settings, None, show_command))
    trial.rule_notes = list(rule_notes.notes(trial.decision, settings))
    return trial


def of_record(record: Record, settings: Settings) -> Explanation:
    """What was done to an archived output. The archive holds only texts, so the checks are run again."""
    body, footer = render.split_footer(record.proposed)
    # The footer's length counts towards a budget, so the replay needs the same one.
    show_command = render.show_command_in(footer)
    reads = COMPACT if COMPACT in record.adapters else "exact"
    as_then = settings.replace(mode=record.mode, level=record.level, reads=reads)
    trial = of_trial(observation_of(record), as_then, show_command)
    decision = trial.decision
    if decision.body != body:
        trial.note = _REPLAY_DIFFERS
        trial.hidden, trial.rows = list(_markers_in(body)), None
    decision.checks[-1] = Check(Step.ARCHIVED, True, f"stored as {record.id}")
    decision.id, decision.adapters = record.id, list(record.adapters)
    decision.body, decision.footer = body, footer
    return trial


def observation_of(record: Record) -> Observation:
    return Observation(
        record.original,
        command=record.command,
        exit_code=record.exit_code,
        agent=record.agent,
        folder=record.folder,
        whole=record.whole,
        native_size=record.native_size,
        budget=record.budget,
        identical_only=record.command.startswith("mcp__"),
    )


def _markers_in(body: str) -> Iterator[Hidden]:
    """A marker may name other lines too. Its own span is the one that starts where it stands."""
    number = 1
    for line in body.split("\n"):
        spans = re.findall(_SPAN, line) if line.startswith(render.OPENING) else []
        for only, first, last in spans:
            if (only or first) == str(number):
                yield Hidden(number, int(only or last), line)
                number = int(only or last)
                break
        number += 1
