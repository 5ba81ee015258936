"""From one text to its lines as shown and its verified folds: clean-up, prefixes, the adapters and the guard."""

from __future__ import annotations

from bisect import bisect_right

from fonn.adapters import registry
from fonn.adapters.marks import Marks
from fonn.engine import cleanup, parts
from fonn.engine.claims import Claims
from fonn.engine.folding import Choice, Folding
from fonn.engine.observation import Observation
from fonn.settings import Settings
from fonn.settings.formats import in_force
from fonn.shell.intent import Intent

_CI_PROGRAMS = ("gh", "glab")
_MAKERS = ("make", "gmake", "ninja", "just")
_LISTING_FLAGS = (
    "--dry-run",
    "--just-print",
    "--recon",
    "--list",
    "--list-tests",
    "--listTests",
    "--collect-only",
    "--co",
    "-t=commands",
)


class Reduction:
    """What may change in one observation. With `is_json`, nothing is cleaned up, and only a log's records fold."""

    def __init__(self, observation: Observation, intent: Intent, settings: Settings, is_json: bool = False) -> None:
        self._observation, self._intent, self._settings = observation, intent, settings
        is_strict = settings.level == "strict"
        self._cleans = not (is_strict or observation.identical_only or is_json)
        has_controls = cleanup.has_controls(observation.text)
        self.refused = is_strict and has_controls
        self.original = cleanup.split_lines(observation.text)
        self.lines = cleanup.clean_lines(observation.text) if self._cleans and has_controls else self.original
        """The lines after clean-up, with their prefixes."""
        self.failed_steps: list[range] = []
        """In a CI log, each step that failed, up to its last error."""
        self.ci_headings: list[int] = []
        self.ci_job_names: list[int] = []

        self._formats = in_force(settings)
        choice = Choice(self._formats, intent.words, settings.disabled, self._reducers(is_json), is_strict)
        folding = self._fold(choice, only_generic=self.refused or observation.identical_only or is_json)
        self.bare = folding.bare
        """The same without the prefixes."""
        self.owners = folding.owners
        """Whose each prefixed line is."""
        self.marks = list(folding.marks.values())
        self.proposed = folding.proposed
        """For each fold that was proposed, its adapter."""
        self.claims = Claims(len(self.lines), self.marks)
        self.parts = parts.find(intent, self.lines, self.format_marks(), self.original)
        self._run_starts = [run.start for run in self.parts.runs]
        self.folds = [fold for fold in folding.folds if self._in_a_run(fold.start, fold.stop)]
        self.folds.sort(key=lambda fold: fold.start)
        self.shown = self._shown_lines(has_controls) if self._cleans else self.original
        """The lines as the model reads them where they are kept."""
        self.is_cleaned = self.shown != self.original

    def format_marks(self) -> list[Marks]:
        """The marks of the adapters that know a tool's format."""
        return [marks for marks in self.marks if marks.adapter in self._formats.cues]

    def formats(self) -> list[str]:
        """The adapters that know some of the lines as their tool's."""
        return [marks.adapter for marks in self.format_marks() if marks.folds or marks.claims or marks.ranks]

    def exact_spans(self) -> list[tuple[int, int]]:
        """What lies outside the runs."""
        starts = [0, *(run.stop for run in self.parts.runs)]
        stops = [*self._run_starts, len(self.lines)]
        return [(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]

    def _reducers(self, is_json: bool) -> list[str]:
        level = self._settings.level
        if level == "strict":
            return []
        if self._observation.identical_only:
            return ["identical"]
        # Beside a listing or a read, text that no adapter recognises may have been asked for.
        if self._intent.may_contain_read or _asks_for_a_list(self._intent.words):
            return []
        lossless = [] if is_json else list(registry.LOSSLESS_REDUCERS)
        return [*lossless, "similar"] if level == "similar" else lossless

    def _fold(self, choice: Choice, only_generic: bool) -> Folding:
        if only_generic:
            folding = Folding(self.lines, choice)
            folding.fold_generic()
            return folding
        if self._cleans and (folding_of_jobs := self._fold_ci_log(choice)):
            return folding_of_jobs
        folding = Folding(self.lines, choice)
        folding.fold_all(self._marks_by_rules())
        return folding

    def _fold_ci_log(self, choice: Choice) -> Folding | None:
        if not _may_be_a_ci_log(self._observation.text):
            return None
        from fonn.engine.prefixes import ci_log, ci_steps

        fetched = not self._intent.words.isdisjoint(_CI_PROGRAMS)
        log = ci_log.read(self.lines, fetched, self._intent.asks_for_times)
        if log is None:
            return None
        self.lines = log.shown
        steps = ci_steps.steps_of(log)
        self.failed_steps = ci_steps.failed_spans(log, steps)
        self.ci_headings = [step.heading for step in steps]
        self.ci_job_names = ci_steps.job_names(log)
        folding = Folding(log.shown, choice)
        folding.bare = log.bare
        folding.accept(self._marks_by_rules())
        folding.keep_visible([*self.ci_headings, *log.step_starts])
        if registry.CI_STEPS not in choice.disabled:
            folding.hide_if_free(ci_steps.chore_folds(log, steps))
        folding.fold_streams(log.streams(folding.open_lines), depth=1)
        return folding

    def _marks_by_rules(self) -> list[Marks]:
        if not self._settings.rules:
            return []
        from fonn.engine.rules import mark_by_rules

        return [mark_by_rules(self._settings.rules, self._observation.command, self.lines)]

    def _in_a_run(self, start: int, stop: int) -> bool:
        index = bisect_right(self._run_starts, start) - 1
        return index >= 0 and stop <= self.parts.runs[index].stop

    def _shown_lines(self, has_controls: bool) -> list[str]:
        shown = list(self.lines)
        if not self._intent.may_contain_read:
            for index in cleanup.padded_to_width(self.lines):
                if not self.claims.is_claimed(index):
                    shown[index] = shown[index].rstrip(" ")
        for marks in self.marks:
            for start, stop, gaps in marks.padded:
                if self.claims.allow(marks.adapter, start, stop):
                    shown[start:stop] = [self._without_padding(index, gaps) for index in range(start, stop)]
        if has_controls:
            cleanup.restore_compared_returns(self.original, shown)
        for start, stop in self.exact_spans():
            for index in range(start, stop):
                is_redrawn = self.parts.cleans_redrawn_lines and "\r" in self.original[index].rstrip("\r")
                if not is_redrawn:
                    shown[index] = self.original[index]
        return shown

    def _without_padding(self, index: int, gaps: bool) -> str:
        line, bare = self.lines[index], self.bare[index]
        return line[: len(line) - len(bare)] + cleanup.shrink_padding(bare, gaps)


def _asks_for_a_list(words: frozenset[str]) -> bool:
    """With a dry run or a listing of tests, the rows are the answer."""
    return not words.isdisjoint(_LISTING_FLAGS) or ("-n" in words and not words.isdisjoint(_MAKERS))


def _may_be_a_ci_log(text: str) -> bool:
    """A cheap look, which spares most outputs the import."""
    return "section_start:" in text or "section_end:" in text or text.count("Z ", 0, 200_000) >= 5
