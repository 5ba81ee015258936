"""A plain `cat` or `tail` of a log, which tells a run later."""

from __future__ import annotations

from functools import cache

from fonn.adapters.shared import data
from fonn.engine.observation import Observation
from fonn.shell.intent import Intent, read_intent
from fonn.shell.log_names import is_named_like_a_log
from fonn.shell.sources import FileName

_SAMPLE = 20_000
_MOSTLY = 0.6


def with_logs_as_runs(intent: Intent, observation: Observation) -> Intent:
    """A log is a file that a run is known to have written. Where the agent would cut it, its name is enough."""
    is_oversize = bool(intent.read) and observation.is_cut_by_agent
    holds_data = cache(lambda: _holds_data(observation.text))

    def run_behind(file: FileName) -> str | None:
        command = observation.run_behind(file) if observation.run_behind else None
        if command is None and is_oversize and is_named_like_a_log(file.path) and not holds_data():
            return ""
        return command

    if not is_oversize and not observation.run_behind:
        return intent
    told = read_intent(observation.command, observation.shell, run_behind)
    return told if told.told_later else intent


def _holds_data(text: str) -> bool:
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    if not lines or data.is_log_record(lines[0]):
        return False
    if data.kind_of_document(text) or data.is_mostly_source(lines, [range(len(lines))]):
        return True
    return sum(map(data.looks_like_data, lines)) > _MOSTLY * len(lines)
