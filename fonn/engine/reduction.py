"""From one text to its lines as shown and its verified folds: clean-up, the adapters and the guard."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters import registry
from fonn.adapters.marks import Fold, Kind, Marks
from fonn.engine import cleanup, guard, parts
from fonn.engine.claims import Claims
from fonn.engine.observation import Observation
from fonn.settings import Settings
from fonn.shell.intent import Intent


class Reduction:
    """What the adapters propose for one observation."""

    def __init__(self, observation: Observation, intent: Intent, settings: Settings) -> None:
        self._strict = settings.level == "strict"
        self._cleans = not self._strict and not observation.identical_only
        self.careful = intent.careful
        """Text that no adapter recognises may have been asked for, so it stays exact."""
        self.refused = self._strict and cleanup.has_controls(observation.text)
        self.original = cleanup.split_lines(observation.text)
        cleaned = self._cleans and cleanup.has_controls(observation.text)
        self.lines = cleanup.clean_lines(observation.text) if cleaned else self.original
        """The lines as the adapters see them."""
        names = [name for name in self._adapters(observation, settings.level) if name not in settings.disabled]
        self.marks = [registry.run(name, self.lines, intent.words) for name in names]
        if settings.rules and not self.refused and not observation.identical_only:
            from fonn.engine.rules import mark_by_rules

            self.marks.append(mark_by_rules(settings.rules, observation.command, self.lines))
        self.claims = Claims(len(self.lines), self.marks)
        self.parts = parts.find(intent, self.lines, self.format_marks())
        self.proposed_folds = [
            fold
            for marks in self.marks
            for fold in marks.folds
            if self._level_allows(fold) and self._in_a_run(fold.start, fold.stop)
        ]
        if settings.level == "similar":
            self._spare_what_matters()
        self.folds = guard.verified(self.lines, self.proposed_folds, self.marks)
        self.shown = self._shown_lines() if self._cleans else self.original
        """The lines as the model reads them where they are kept."""
        self.is_cleaned = self.shown != self.original

    def _adapters(self, observation: Observation, level: str) -> Sequence[str]:
        if observation.identical_only:
            return () if self._strict else ("identical",)
        if self.refused:
            return ()
        reducers = () if self._strict or self.careful else registry.REDUCERS
        return [
            *registry.suggested_by(self.lines),
            *(name for name in reducers if level == "similar" or name != "similar"),
        ]

    def _in_a_run(self, start: int, stop: int) -> bool:
        return any(run.start <= start and stop <= run.stop for run in self.parts.runs)

    def _level_allows(self, fold: Fold) -> bool:
        if not self._strict or fold.kind is Kind.NOISE:
            return True
        return fold.kind is Kind.REPEAT and self._directly_follows_its_copy(fold)

    def _directly_follows_its_copy(self, fold: Fold) -> bool:
        if fold.same_as is None:
            return False
        between = range(fold.same_as + fold.stop - fold.start, fold.start)
        return not any(self.lines[index].strip() for index in between)

    def _spare_what_matters(self) -> None:
        """Failing tests' names often differ only in a number. Whatever an adapter ranks or quotes is no filler."""
        telling = {line for marks in self.marks for _, unit in marks.ranks for line in unit}
        telling.update(quote.line for marks in self.marks for quote in marks.quotes)
        self.proposed_folds = [
            fold
            for fold in self.proposed_folds
            if fold.kind is not Kind.SIMILAR or telling.isdisjoint(range(fold.start, fold.stop))
        ]

    def _shown_lines(self) -> list[str]:
        if self.careful:
            redrawn = self.parts.cleans_redrawn_lines
            shown = [
                cleaned if self._in_a_run(index, index + 1) or (redrawn and "\r" in line.rstrip("\r")) else line
                for index, (line, cleaned) in enumerate(zip(self.original, self.lines, strict=True))
            ]
        else:
            shown = list(self.lines)
            for index in cleanup.padded_to_width(self.lines):
                if not self.claims.is_claimed(index):
                    shown[index] = shown[index].rstrip(" ")
        for marks in self.marks:
            for start, stop, gaps in marks.padded:
                if self.claims.allow(marks.adapter, start, stop) and self._in_a_run(start, stop):
                    shown[start:stop] = [cleanup.shrink_padding(line, gaps) for line in shown[start:stop]]
        if self.lines is not self.original:
            cleanup.restore_compared_returns(self.original, shown)
        return shown

    def format_marks(self) -> list[Marks]:
        """The marks of the adapters that know a tool's format."""
        return [marks for marks in self.marks if marks.adapter in registry.CUES]

    def formats(self) -> list[str]:
        """The adapters that know some of the lines as their tool's."""
        return [marks.adapter for marks in self.format_marks() if marks.folds or marks.claims or marks.ranks]

    def recognised_span(self) -> range:
        return parts.recognised_span(len(self.lines), self.format_marks())

    def exact_spans(self) -> list[tuple[int, int]]:
        """What lies outside the runs."""
        starts = [0, *(run.stop for run in self.parts.runs)]
        stops = [*(run.start for run in self.parts.runs), len(self.lines)]
        return [(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]
