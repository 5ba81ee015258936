"""Replaying recorded calls through the pipeline, as dry runs. Sizes are in characters.

The baseline is what the transcript says the model read. What it would have fetched back cannot be known.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from fonn import limits
from fonn.adapters import registry
from fonn.engine import pipeline
from fonn.engine.decision import Check, Code, Decision, Step
from fonn.engine.proposal import COMPACT
from fonn.hosts.shared.calls import Call
from fonn.reports import watching
from fonn.reports.grouping import format_of, project_of
from fonn.reports.layout import estimated_tokens
from fonn.reports.reruns import Reruns
from fonn.settings import LEVELS, Settings
from fonn.shell.intent import read_intent
from fonn.shell.programs import command_name
from fonn.shell.table import PROGRAMS
from fonn.shell.traits import Runner
from fonn.system import launcher
from fonn.system.deadline import Deadline

# An output that one of these checks stops may fare otherwise at another level, or with another adapter.
_CODES_OF_FOLDS = (
    Code.STRICT,
    Code.UNKNOWN_FORMAT,
    Code.NOTHING_TO_FOLD,
    Code.NO_SAFE_FOLD,
    Code.DOES_NOT_FIT,
    Code.SMALL_SAVING,
    Code.OVER_CEILING,
)
_LONGEST_COMMAND = 300


@dataclass
class Tally:
    calls: int = 0
    read_characters: int = 0
    changed_calls: int = 0
    saved_characters: int = 0
    longer_calls: int = 0
    """Those where fonn would deliver more than the agent's own preview."""
    added_characters: int = 0
    """What those would add. It is already taken off `saved_characters`."""

    def add(self, call: Call, saved: int | None) -> None:
        self.calls += 1
        self.read_characters += call.read
        if saved is not None:
            self.changed_calls += 1
            self.saved_characters += saved
            if saved < 0:
                self.longer_calls += 1
                self.added_characters -= saved

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"estimated_tokens_saved": estimated_tokens(self.saved_characters)}


@dataclass(frozen=True)
class Change:
    id: str
    agent: str
    project: str
    command: str
    format: str
    read_characters: int
    saved_characters: int
    uncounted: str


def replay(call: Call, settings: Settings, show_command: str) -> Decision:
    """As a hook in filter mode would decide. A short output or a read keeps that reason, in or out of reach."""
    reason = call.out_of_reach
    if (
        not reason
        or len(call.observation.text) < limits.MIN_LENGTH
        or read_intent(call.observation.command, call.observation.shell).read
    ):
        try:
            with Deadline():
                decision = pipeline.decide(call.observation, settings.replace(mode="filter"), None, show_command)
            if decision.stopped_by or not reason:
                return decision
        except Exception as error:  # Where a hook would fail open, the audit goes on too.
            reason = f"fonn would step aside: {str(error) or type(error).__name__}"
    decision = Decision(call.observation, "filter", settings.level)
    decision.checks.append(Check(Step.WITHIN_REACH, False, reason, Code.OUT_OF_REACH))
    return decision


class Audit:
    """All but `levels` are at the level of the settings."""

    def __init__(self, settings: Settings) -> None:
        self.level = settings.level
        self.levels = {level: Tally() for level in LEVELS}
        self.formats: dict[str, Tally] = defaultdict(Tally)
        self.projects: dict[str, Tally] = defaultdict(Tally)
        self.agents: dict[str, Tally] = defaultdict(Tally)
        self.left_alone: dict[str, Tally] = defaultdict(Tally)
        self.supported: dict[str, Tally] = defaultdict(Tally)
        """Long runs of a tool that fonn knows, with too little in them that could go."""
        self.uncovered: dict[str, Tally] = defaultdict(Tally)
        """The other long runs that were left alone."""
        self.uncounted: dict[str, Tally] = defaultdict(Tally)
        """Changes that are left out of every other figure, by the reason."""
        self.compact_reads = Tally()
        """What `reads = "compact"` would add. It counts no calls if that is set already."""
        self.pipes = Reruns()
        self._changes: list[Change] = []
        self._settings = settings
        self._show_command = launcher.show_command()

    @property
    def total(self) -> Tally:
        return self.levels[self.level]

    @property
    def changes(self) -> list[Change]:
        """The largest saving first."""
        return sorted(self._changes, key=lambda change: (bool(change.uncounted), -change.saved_characters))

    def add(self, call: Call) -> None:
        observation = call.observation
        self.pipes.add(call, watching.is_watched(observation, self._settings))
        decision = replay(call, self._settings, self._show_command)
        stop = decision.stopped_by
        foldable = stop is None or stop.code in _CODES_OF_FOLDS
        for level, tally in self.levels.items():
            differs = foldable and level != self.level and not call.uncounted
            there = replay(call, self._settings.replace(level=level), self._show_command) if differs else decision
            tally.add(call, None if call.uncounted else _saved(there))
        saved = None if call.uncounted else _saved(decision)
        if stop and stop.code in (Code.READ, Code.NOT_PLAIN) and self._settings.reads != COMPACT:
            self._try_compact(call)
        self.projects[project_of(observation.folder)].add(call, saved)
        self.agents[observation.agent].add(call, saved)
        if stop is None:
            self._add_change(call, decision)
        else:
            self.left_alone[stop.reason].add(call, None)
            if foldable:
                self._add_unshortened_run(call, decision)

    def _add_unshortened_run(self, call: Call, decision: Decision) -> None:
        name = command_name(call.observation.command)
        if decision.formats or _has_own_adapter(name):
            self.supported[name].add(call, None)
        else:
            self.uncovered[name].add(call, None)

    def _try_compact(self, call: Call) -> None:
        if not call.uncounted and not call.out_of_reach:
            compacted = replay(call, self._settings.replace(reads=COMPACT), self._show_command)
            self.compact_reads.add(call, _saved(compacted))

    def _add_change(self, call: Call, decision: Decision) -> None:
        observation, name, saved = call.observation, format_of(decision.adapters), _saved(decision) or 0
        tally = self.uncounted[call.uncounted] if call.uncounted else self.formats[name]
        tally.add(call, saved)
        project, command = project_of(observation.folder), observation.command[:_LONGEST_COMMAND]
        self._changes.append(
            Change(call.id, observation.agent, project, command, name, call.read, saved, call.uncounted)
        )

    def as_json(self) -> dict[str, object]:
        return {
            "level": self.level,
            **self.total.as_json(),
            "by_level": {level: tally.as_json() for level, tally in self.levels.items()},
            "compact_reads": self.compact_reads.as_json(),
            "piped_runs": asdict(self.pipes.total),
            "by_format": _listed("format", self.formats),
            "by_project": _listed("project", self.projects),
            "by_agent": _listed("agent", self.agents),
            "left_alone": _costs("reason", self.left_alone),
            "supported_commands": _costs("command", self.supported),
            "uncovered_commands": _costs("command", self.uncovered),
            "not_counted": _listed("reason", self.uncounted),
            "changes": [asdict(change) for change in self.changes],
        }


def _has_own_adapter(name: str) -> bool:
    """`pytest` is supported even where its output is not one that folds. `node` and `make` may print anything."""
    program = PROGRAMS.get(name)
    return program is not None and program.runner == Runner.ALWAYS and name.replace(" ", "_") in registry.CUES


def ranked(tallies: Mapping[str, Tally]) -> list[tuple[str, Tally]]:
    """By what they save, and then by what they cost."""
    return sorted(tallies.items(), key=lambda item: (-item[1].saved_characters, -item[1].read_characters, item[0]))


def _listed(key: str, tallies: Mapping[str, Tally]) -> list[dict[str, object]]:
    return [{key: name, **tally.as_json()} for name, tally in ranked(tallies)]


def _costs(key: str, tallies: Mapping[str, Tally]) -> list[dict[str, object]]:
    return [{key: name, "calls": cost.calls, "read_characters": cost.read_characters} for name, cost in ranked(tallies)]


def _saved(decision: Decision) -> int | None:
    return None if decision.proposed is None else decision.observation.native_size - len(decision.proposed)
