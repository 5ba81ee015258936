"""For `explain`: the rules and formats that match an output and did not apply, and why."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from fonn import paths
from fonn.engine import rules
from fonn.engine.decision import Code, Decision
from fonn.engine.ledger import CLAIMED, EXACT
from fonn.engine.observation import Observation
from fonn.engine.reduction import Reduction
from fonn.reports.layout import counted
from fonn.settings import Rule, Settings, SettingsError, project
from fonn.shell.intent import read_intent

# With these the rules were tried, and it is their lines that tell why nothing came of it.
_AFTER_THE_RULES = (Code.UNKNOWN_FORMAT, Code.NOTHING_TO_FOLD, Code.NO_SAFE_FOLD)


def notes(decision: Decision, settings: Settings) -> Iterator[str]:
    observation = decision.observation
    in_force = project.with_project(settings, observation.folder)
    try:
        for name, rule in _named(in_force.rules):
            if rule.fold and rules.applies(rule, observation.command) and (why := _why_not(rule, decision, in_force)):
                yield f"{name} matches the command, but {why}."
        yield from _of_an_ignored_file(observation)
    except SettingsError as error:
        yield f"{error}."


def _named(some: Sequence[Rule]) -> Iterator[tuple[str, Rule]]:
    numbers: Counter[str] = Counter()
    for rule in some:
        numbers[rule.source] += 1
        yield f"Rule {numbers[rule.source]} in {rule.source or paths.config_file()}", rule


def _of_an_ignored_file(observation: Observation) -> Iterator[str]:
    found = project.find(observation.folder)
    if found is None or found.is_trusted:
        return
    ignored, ending = found.values(), f"but did not apply: {found.why_ignored()}. Run `fonn trust`."
    for name, rule in _named(ignored.rules):
        if rules.applies(rule, observation.command):
            yield f"{name} matches the command, {ending}"
    for table in ignored.formats:
        if any(cue in f"\n{observation.text}\n" for cue in table["cues"]):
            yield f"The format {table['name']} has a cue in the output, {ending}"


def _why_not(rule: Rule, decision: Decision, settings: Settings) -> str:
    """The empty string if every line that the rule matches is hidden."""
    stop, observation = decision.stopped_by, decision.observation
    if stop and stop.code not in _AFTER_THE_RULES:
        return f"the output was left alone: {stop.reason}"
    reduction = Reduction(observation, read_intent(observation.command, observation.shell), settings)
    matching = rules.matching_lines(rule, reduction.streams.lines)
    if not matching:
        return "its fold pattern matches no line"
    hidden = {line for marker in decision.markers for line in range(marker.start, marker.stop)}
    folded = {line for fold in reduction.folds for line in range(fold.start, fold.stop)}
    reasons = Counter(_why_kept(line, reduction, line in folded) for line in matching if line not in hidden)
    return "; ".join(f"{counted(count, 'line')} that it matches stayed: {why}" for why, count in reasons.items())


def _why_kept(line: int, reduction: Reduction, is_folded: bool) -> str:
    if is_folded:
        return "a marker would be no shorter"
    if reduction.ledger.has(line, EXACT):
        return "the command may have asked for that text"
    if reduction.ledger.has(line, CLAIMED):
        return "no rule reaches into a failure or a diff"
    return "the fold would hide a summary, a message, a name, or a line that another fold needs"
