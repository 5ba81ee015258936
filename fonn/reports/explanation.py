"""One output laid open: the checks, and which marker and fold took which lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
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


@dataclass(frozen=True)
class Explanation:
    observation: Observation
    mode: str
    level: str
    checks: tuple[Check, ...]
    adapters: tuple[str, ...]
    body: str | None
    footer: str
    hidden: tuple[Hidden, ...]
    problems: dict[str, int]
    """How many failures and diagnostics of each kind the adapters found."""
    id: str | None = None
    note: str = ""
    rule_notes: tuple[str, ...] = ()
    """The rules that match the command and did not apply."""
    rows: tuple[str, ...] | None = None
    """For a compacted read, whose lines are not the original's one for one: a row for each kept line and marker."""

    @property
    def proposed(self) -> str | None:
        return None if self.body is None else self.body + self.footer

    @property
    def saved_characters(self) -> int:
        return 0 if self.proposed is None else self.observation.native_size - len(self.proposed)

    def parts(self) -> Iterator[Kept | Hidden]:
        """The original from top to bottom."""
        original = cleanup.split_lines(self.observation.text)
        shown = iter(self.rows or (original if self.proposed is None else self.proposed.split("\n")))
        starts = {span.first_line: span for span in self.hidden}
        number = 1
        while number <= len(original):
            line, span = next(shown, ""), starts.get(number)
            yield span or Kept(number, original[number - 1], line)
            number = (span.last_line if span else number) + 1

    def as_json(self) -> dict[str, object]:
        observation = self.observation
        return {
            "id": self.id,
            "command": observation.command,
            "exit_code": observation.exit_code,
            "agent": observation.agent,
            "mode": self.mode,
            "level": self.level,
            "budget": observation.budget,
            "checks": [
                {"name": check.name, "passed": check.passed, "reason": check.reason, "code": check.code}
                for check in self.checks
            ],
            "adapters": self.adapters,
            "problems": self.problems,
            "original_characters": len(observation.text),
            "characters_without_fonn": observation.native_size,
            "proposed_characters": None if self.proposed is None else len(self.proposed),
            "saved_characters": self.saved_characters,
            "note": self.note,
            "rule_notes": self.rule_notes,
            "markers": [asdict(span) for span in self.hidden],
            "original": observation.text,
            "proposed": self.proposed,
            "rows": self.rows,
        }


def of_decision(decision: Decision) -> Explanation:
    hidden = tuple(
        Hidden(marker.start + 1, marker.stop, marker.text, tuple(_folded(marker.folds)), cut=not marker.folds)
        for marker in decision.markers
    )
    checks, adapters = tuple(decision.checks), tuple(decision.adapters)
    problems = dict(Counter(problem.kind for problem in decision.problems()))
    mode, level, body, footer = decision.mode, decision.level, decision.body, decision.footer
    explanation = Explanation(decision.observation, mode, level, checks, adapters, body, footer, hidden, problems)
    if COMPACT not in adapters:
        return explanation
    lines = [line.replace("\n", _LINE_BREAK) for line in decision.lines]
    return replace(explanation, rows=tuple(render.body(lines, decision.markers).split("\n")[:-1]))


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
    decision = pipeline.decide(observation, settings, None, show_command)
    return replace(of_decision(decision), rule_notes=tuple(rule_notes.notes(decision, settings)))


def of_record(record: Record, settings: Settings) -> Explanation:
    """What was done to an archived output. The archive holds only texts, so the checks are run again."""
    body, footer = render.split_footer(record.proposed)
    # The footer's length counts towards a budget, so the replay needs the same one.
    show_command = render.show_command_in(footer)
    reads = COMPACT if COMPACT in record.adapters else "exact"
    as_then = settings.replace(mode=record.mode, level=record.level, reads=reads)
    trial = of_trial(observation_of(record), as_then, show_command)
    stored = Check(Step.ARCHIVED, True, f"stored as {record.id}")
    checks = (*trial.checks[:-1], stored)
    archived = replace(trial, id=record.id, checks=checks, adapters=tuple(record.adapters), body=body, footer=footer)
    if trial.body == body:
        return archived
    note = "A replay gives another result. The checks are the replay's; the markers and sizes are as archived."
    return replace(archived, hidden=tuple(_markers_in(body)), note=note, rows=None)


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
