"""An `Explanation` for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from fonn.engine import cleanup
from fonn.reports.explanation import Explanation, Hidden, Kept
from fonn.reports.layout import counted, heading, share
from fonn.reports.terminal import one_line, printable

_VERDICTS = {True: ("pass", "green"), False: ("STOP", "red"), None: ("  - ", None)}
_ENDS_WHEN_BRIEF = 2


def lines(explanation: Explanation, brief: bool) -> Iterator[str]:
    decision = explanation.decision
    yield _title(explanation)
    if explanation.is_note:
        yield from _note(explanation, brief)
        return
    yield from _summary(explanation)
    yield ""
    width = max(len(check.name) for check in decision.checks)
    for number, check in enumerate(decision.checks, 1):
        verdict, colour = _VERDICTS[check.passed]
        yield f"  {number} {check.name:{width}}  {click.style(verdict, fg=colour)}  {printable(check.reason)}"
    for note in filter(None, (explanation.note, explanation.watching, *explanation.rule_notes)):
        yield from ("", printable(note))
    if decision.observation.text and not (brief and decision.proposed is None):
        yield ""
        yield from _marked_original(explanation, brief)


def _title(explanation: Explanation) -> str:
    decision, observation = explanation.decision, explanation.decision.observation
    about = [f"mode {decision.mode}", f"level {decision.level}"]
    if observation.exit_code is not None:
        about.append(f"exit code {observation.exit_code}")
    if observation.budget:
        about.append(f"budget {observation.budget:,}")
    return f"{heading(one_line(observation.command, 200) or '(no command)')}  ({printable(', '.join(about))})"


def _note(explanation: Explanation, brief: bool) -> Iterator[str]:
    decision = explanation.decision
    note, original = decision.proposed or "", cleanup.split_lines(decision.observation.text)
    yield (
        f"The run printed {len(decision.observation.text):,} characters. "
        f"A note adds {len(note):,} after the part that a pipe or the agent kept."
    )
    if decision.mode == "observe":
        yield "In observe mode this is only a proposal: the model reads no note."
    width = len(str(len(original)))
    yield from ("", heading("Note"))
    yield from (_added(line, width) for line in cleanup.split_lines(note))
    if not brief:
        yield from ("", heading("The run's output"))
        yield from (f"{number:{width}}   {printable(line)}" for number, line in enumerate(original, 1))


def _summary(explanation: Explanation) -> Iterator[str]:
    decision, observation = explanation.decision, explanation.decision.observation
    if explanation.problems:
        found = ", ".join(counted(count, kind) for kind, count in explanation.problems.items())
        yield f"Found: {printable(found)}."
    if decision.proposed is None:
        stop = next(check for check in decision.checks if check.passed is False)
        yield f"Left alone: {printable(stop.reason)}."
        return
    saved, native = explanation.saved_characters, observation.native_size
    change = f"{saved:,} saved ({share(saved, native)})" if saved >= 0 else f"{-saved:,} more"
    against = "" if native == len(observation.text) else f" against the {native:,} that the agent would show"
    yield f"{len(observation.text):,} characters become {len(decision.proposed):,}: {change}{against}."
    if decision.mode == "observe":
        yield "In observe mode this is only a proposal: the model reads the original."


def _marked_original(explanation: Explanation, brief: bool) -> Iterator[str]:
    decision = explanation.decision
    original = cleanup.split_lines(decision.observation.text)
    width = len(str(len(original)))
    legend = "" if decision.proposed is None else "  (- hidden, ~ cleaned up, + added by fonn)"
    yield heading("Original") + legend
    for part in explanation.parts():
        if isinstance(part, Kept):
            yield f"{part.line:{width}} {' ' if part.shown == part.original else '~'} {printable(part.original)}"
        else:
            yield from _hidden_lines(part, original, width, brief)
    if decision.proposed is not None:
        yield _added(decision.footer.rstrip("\n"), width)


def _hidden_lines(span: Hidden, original: Sequence[str], width: int, brief: bool) -> Iterator[str]:
    yield _added(span.marker, width)
    if span.is_empty:
        return
    takers = {fold.first_line: f"{fold.adapter}, {fold.kind}: {fold.label}" for fold in span.folds}
    if span.cut:
        takers[span.first_line] = "cut to fit the budget"
    starts = sorted({span.first_line, *takers})
    for start, stop in zip(starts, [*starts[1:], span.last_line + 1], strict=True):
        if start in takers:
            yield click.style(f"{'':{width}} v {printable(takers[start])}", fg="cyan")
        numbers = range(start, min(stop, len(original) + 1))
        if brief and len(numbers) > 2 * _ENDS_WHEN_BRIEF + 1:
            yield from _dimmed(original, numbers[:_ENDS_WHEN_BRIEF], width)
            yield click.style(f"{'':{width}} - ({len(numbers) - 2 * _ENDS_WHEN_BRIEF:,} more lines)", dim=True)
            numbers = numbers[-_ENDS_WHEN_BRIEF:]
        yield from _dimmed(original, numbers, width)


def _dimmed(original: Sequence[str], numbers: range, width: int) -> Iterator[str]:
    for number in numbers:
        yield click.style(f"{number:{width}} - {printable(original[number - 1])}", dim=True)


def _added(text: str, width: int) -> str:
    return click.style(f"{'':{width}} + {printable(text)}", fg="green")
