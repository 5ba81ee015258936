"""The user's own rules. Their patterns run under a time limit."""

from __future__ import annotations

from collections.abc import Iterable

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import runs
from fonn.settings import Rule
from fonn.settings.time_limit import LimitedPattern


def applies(rule: Rule, command: str) -> bool:
    return bool(LimitedPattern(rule.command, "rules").search(command))


def exempts(rules: Iterable[Rule], command: str) -> bool:
    return any(rule.never and applies(rule, command) for rule in rules)


def matching_lines(rule: Rule, lines: Lines) -> list[int]:
    matches = LimitedPattern(rule.fold, "rules").search
    return [index for index, line in enumerate(lines) if line.strip() and matches(line)]


def mark_by_rules(rules: Iterable[Rule], command: str, lines: Lines) -> Marks:
    marks = Marks("rules")
    for rule in rules:
        if rule.fold and applies(rule, command):
            matches = {lines[index] for index in matching_lines(rule, lines)}
            for start, stop, count in runs(lines, 0, len(lines), matches.__contains__):
                marks.by_rule(start, stop, rule.label, count)
    return marks
