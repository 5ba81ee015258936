"""The user's own rules. Their patterns run under a time limit."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable

import regex

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import runs
from fonn.settings import Rule, SettingsError

_SECONDS_PER_PATTERN = 1.0
# Long outputs get more time, so that only a pattern that backtracks runs out of it.
_SECONDS_PER_LINE = 2e-5


def applies(rule: Rule, command: str) -> bool:
    return bool(_limited(rule.command)(command))


def exempts(rules: Iterable[Rule], command: str) -> bool:
    return any(rule.never and applies(rule, command) for rule in rules)


def matching_lines(rule: Rule, lines: Lines) -> list[int]:
    matches = _limited(rule.fold, len(lines))
    return [index for index, line in enumerate(lines) if line.strip() and matches(line)]


def mark_by_rules(rules: Iterable[Rule], command: str, lines: Lines) -> Marks:
    marks = Marks("rules")
    for rule in rules:
        if rule.fold and applies(rule, command):
            matches = {lines[index] for index in matching_lines(rule, lines)}
            for start, stop, count in runs(lines, 0, len(lines), matches.__contains__):
                marks.by_rule(start, stop, rule.label, count)
    return marks


def _limited(pattern: str, line_count: int = 1) -> Callable[[str], object]:
    """A search for the pattern, with one time limit over all its calls."""
    compiled = regex.compile(pattern)
    deadline = time.monotonic() + _SECONDS_PER_PATTERN + line_count * _SECONDS_PER_LINE

    def search(text: str) -> object:
        try:
            if (left := deadline - time.monotonic()) > 0:
                return compiled.search(text, timeout=left)
        except TimeoutError:
            pass
        raise SettingsError(f"the pattern {pattern!r} in your rules ran out of time")

    return search
