"""One output laid open: the checks, and which marker and fold took which lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import groupby, pairwise

from fonn.adapters.marks import Fold
from fonn.engine import cleanup, pipeline, render
from fonn.engine.decision import Check, Decision, Step
from fonn.engine.observation import Observation
from fonn.engine.proposal import COMPACT, TOLD_LATER
from fonn.reports import rule_notes, watching
from fonn.settings import Settings
from fonn.store.record import Record, is_note

_LINE_BREAK = " ↵ "
_REPLAY_DIFFERS = "A replay gives another result. The checks are the replay's; the markers and sizes are as archived."
_SPAN = r"(?<!part of) (?:line (\d+)|lines (\d+)-(\d+))\b"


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
    """The lines that one marker stands for. One that hides none stands before `first_line`, after `last_line`."""

    first_line: int
    last_line: int
    marker: str
    folds: tuple[Folded, ...] = ()
    cut: bool = False
    """They were left out to fit a budget."""

    @property
    def is_empty(self) -> bool:
        return self.last_line < self.first_line


@dataclass(frozen=True)
class Kept:
    line: int
    original: str
    shown: str


class Explanation:
    def __init__(self, decision: Decision) -> None:
        self.decision = decision
        self.hidden = [_hidden_by(marker) for marker in decision.markers]
        self.problems = Counter(problem.kind for problem in decision.problems())
        """How many failures and diagnostics of each kind the adapters found."""
        self.note = ""
        self.rule_notes: list[str] = []
        """The rules that match the command and did not apply."""
        self.is_note = is_note(decision.adapters)
        """The original is a run's output, and the proposal is a note that followed the part that was kept."""
        self.watching = ""
        """For a command with a pipe: whether it would be watched, or why not."""
        self.rows: list[str] | None = None
        """For a compacted read, whose lines are not the original's one for one: a row for each kept line and marker."""
        if COMPACT in decision.adapters or decision.index:
            lines = [line.replace("\n", _LINE_BREAK) for line in decision.lines]
            self.rows = render.body(lines, decision.markers).split("\n")[:-1]
            self.rows[0] = _LINE_BREAK.join([*decision.index, self.rows[0]])

    @property
    def saved_characters(self) -> int:
        proposed = self.decision.proposed
        return 0 if proposed is None or self.is_note else self.decision.observation.native_size - len(proposed)

    def parts(self) -> Iterator[Kept | Hidden]:
        """The original from top to bottom."""
        original, proposed = cleanup.split_lines(self.decision.observation.text), self.decision.proposed
        shown = iter(self.rows or (original if proposed is None else proposed.split("\n")))
        done = 0
        for span in (*self.hidden, None):
            for index in range(done, min(span.first_line - 1, len(original)) if span else len(original)):
                yield Kept(index + 1, original[index], next(shown, ""))
            if span:
                yield span
                next(shown, "")
                done = span.last_line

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
            "is_note": self.is_note,
            "watching": self.watching,
            "rule_notes": self.rule_notes,
            "markers": [asdict(span) for span in self.hidden],
            "original": observation.text,
            "proposed": decision.proposed,
            "rows": self.rows,
        }


def _hidden_by(marker: render.Marker) -> Hidden:
    is_cut = not marker.folds and marker.stop > marker.start
    return Hidden(marker.start + 1, marker.stop, marker.text, tuple(_folded(marker.folds)), is_cut)


def _folded(folds: Iterable[Fold]) -> Iterator[Folded]:
    """Neighbours of one adapter and kind are told as one: some formats change their label on every line."""
    for (adapter, kind), group in groupby(folds, lambda fold: (fold.adapter, fold.kind)):
        run = list(group)
        counts: Counter[str] = Counter()
        for fold in run:
            counts[fold.label] += fold.count
        label = ", ".join(f"{count} {label}" if count > 1 else label for label, count in counts.items())
        yield Folded(run[0].start + 1, run[-1].stop, adapter, kind.value, label)


def of_trial(observation: Observation, settings: Settings, show_command: str, at: float | None = None) -> Explanation:
    """What would be done to an output. Nothing is stored. With `at`, it is compared with the last run before then."""
    trial = Explanation(pipeline.decide(observation, settings, None, show_command, at))
    trial.rule_notes = list(rule_notes.notes(trial.decision, settings))
    if "|" in observation.command:
        trial.watching = watching.verdict(observation, settings)
    return trial


def of_record(record: Record, settings: Settings) -> Explanation:
    """What was done to an archived output. The archive holds only texts, so the checks are run again."""
    if is_note(record.adapters):
        return _of_note(record)
    body, footer = render.split_footer(record.proposed)
    # The footer's length counts towards a budget, so the replay needs the same one.
    show_command = render.show_command_in(footer)
    reads = COMPACT if COMPACT in record.adapters else "exact"
    as_then = settings.replace(mode=record.mode, level=record.level, reads=reads)
    trial = of_trial(observation_of(record), as_then, show_command, record.created)
    decision = trial.decision
    if decision.body != body:
        trial.note = _REPLAY_DIFFERS
        trial.hidden, trial.rows = list(_markers_in(body, record.original)), None
    decision.checks[-1] = Check(Step.ARCHIVED, True, f"stored as {record.id}")
    decision.id, decision.adapters = record.id, list(record.adapters)
    decision.body, decision.footer = body, footer
    return trial


def _of_note(record: Record) -> Explanation:
    """The part that was kept is not archived, so a note cannot be made again."""
    observation = observation_of(record)
    observation.native_size = record.native_size
    decision = Decision(observation, record.mode, record.level)
    decision.checks.append(Check(Step.ARCHIVED, True, f"stored as {record.id}"))
    decision.id, decision.adapters, decision.body = record.id, list(record.adapters), record.proposed
    return Explanation(decision)


def observation_of(record: Record) -> Observation:
    observation = Observation(
        record.original,
        command=record.command,
        exit_code=record.exit_code,
        agent=record.agent,
        folder=record.folder,
        whole=record.whole,
        native_size=None if is_note(record.adapters) else record.native_size,
        budget=record.budget,
        identical_only=record.command.startswith("mcp__"),
    )
    if TOLD_LATER in record.adapters:
        observation.run_behind = lambda file: ""
    return observation


def _markers_in(body: str, original: str) -> Iterator[Hidden]:
    """A marker may name other lines too. Its own span, if it has one, starts where it stands."""
    lines = cleanup.clean_lines(original)
    number = 1
    for line, following in pairwise(body.split("\n")):
        if not line.startswith(render.OPENING):
            number += 1
            continue
        last = _end_of_span(line, number)
        is_kept = lines[number - 1 : number] == [following] != lines[last : last + 1]
        # A marker that hides nothing can speak of the lines just below it.
        hides_nothing = is_kept or _end_of_span(following, number) >= number
        if hides_nothing and not line.startswith(f"{render.OPENING}cut line"):
            last = number - 1
        yield Hidden(number, last, line)
        number = last + 1


def _end_of_span(line: str, start: int) -> int:
    """The end of the span from `start` that a marker names, or else the line before `start`."""
    spans = re.findall(_SPAN, line) if line.startswith(render.OPENING) else []
    return next((int(only or last) for only, first, last in spans if (only or first) == str(start)), start - 1)
