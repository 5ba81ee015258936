"""From one text to its lines as shown and its verified folds: read or run, streams, adapters, guard."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters import registry
from fonn.adapters.marks import Fold, Marks
from fonn.engine import cleanup, describing, read_or_run
from fonn.engine.findings import Findings
from fonn.engine.guard import Guard, values
from fonn.engine.ledger import CLAIMED, EXACT, Ledger
from fonn.engine.observation import Observation
from fonn.engine.streams import Streams, may_be_a_ci_log
from fonn.engine.streams.stream import Stream
from fonn.settings import Settings
from fonn.shell.intent import Intent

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
        has_controls = cleanup.has_controls(observation.text)
        self.refused = is_strict and has_controls
        reads_formats = not (self.refused or observation.identical_only or is_json)
        cleans = reads_formats and not is_strict
        self.original = cleanup.split_lines(observation.text)
        lines = cleanup.clean_lines(observation.text) if cleans and has_controls else self.original
        options = describing.AdapterOptions(settings, intent.words, self._reducers(is_json))

        runs = read_or_run.find_runs(intent, lines, self.original, options.formats)
        self.ledger = Ledger(len(lines), runs)

        self.streams = Streams(lines, runs)
        if reads_formats:
            self.streams.take_apart(intent, self.ledger, cleans and may_be_a_ci_log(observation.text))

        if reads_formats:
            self._describe_formats(options)
        describing.run_reducers(self.streams.all, options, self.ledger)
        self.findings = Findings(self.streams.all, self.ledger)

        guard = Guard(self.streams.all, self.ledger)
        self.folds: list[Fold] = guard.verified_folds()
        self.refusals = guard.refusals

        self.shown = self._shown_lines(has_controls) if cleans else self.original
        """The lines as the model reads them where they are kept."""
        self.is_cleaned = self.shown != self.original

    def formats(self) -> list[str]:
        """The adapters that know some of the lines as their tool's."""
        all_marks = (marks for stream in self.streams.all for marks in _of_formats(stream))
        return list(dict.fromkeys(marks.adapter for marks in all_marks if marks.folds or marks.claims or marks.ranks))

    def proposers(self) -> list[str]:
        """The adapters that proposed a fold."""
        found = (marks.adapter for stream in self.streams.all for marks in stream.marks if marks.folds)
        return list(dict.fromkeys(found))

    def exact_spans(self) -> list[range]:
        return self.ledger.spans_with(range(len(self.original)), EXACT)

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

    def _describe_formats(self, options: describing.AdapterOptions) -> None:
        describing.run_formats(self.streams.all, options)
        for run in self.streams.runs:
            if self._settings.rules:
                from fonn.engine.rules import mark_by_rules

                run.marks.append(mark_by_rules(self._settings.rules, self._observation.command, run.lines))
            if self._intent.may_contain_read:
                self._keep_the_unknown_exact(run)
        for stream in self.streams.all:
            describing.enter(stream, stream.marks, self.ledger)

    def _keep_the_unknown_exact(self, run: Stream) -> None:
        """What comes before or after all that is in a known format may be a listing."""
        start, stop = run.numbers[0], run.numbers[-1] + 1
        known = list(_edges_of_formats(run)) or [stop]
        self.ledger.flag(range(start, min(known)), EXACT)
        self.ledger.flag(range(max(known) + 1, stop), EXACT)

    def _shown_lines(self, has_controls: bool) -> list[str]:
        lines, bare = self.streams.lines, self.streams.bare
        shown = list(lines)
        if not self._intent.may_contain_read:
            for number in cleanup.padded_to_width(lines):
                if not self.ledger.has(number, CLAIMED):
                    shown[number] = shown[number].rstrip(" ")
        for number, gaps in self.findings.paddings():
            shrunk = cleanup.shrink_padding(bare[number], gaps)
            if values.are_unchanged(bare[number], shrunk):
                shown[number] = lines[number].removesuffix(bare[number]) + shrunk
        if has_controls:
            cleanup.restore_compared_returns(self.original, shown)
        # No listing redraws its lines, so inside a run such a line is cleaned up wherever it stands.
        run_lines = (number for run in self.streams.runs for number in run.numbers) if has_controls else ()
        redrawn = {number: shown[number] for number in run_lines if "\r" in self.original[number].rstrip("\r")}
        for span in self.exact_spans():
            shown[span.start : span.stop] = [redrawn.get(number, self.original[number]) for number in span]
        return shown


def _of_formats(stream: Stream) -> Iterator[Marks]:
    return (marks for marks in stream.marks if marks.adapter not in registry.NOT_FORMATS)


def _edges_of_formats(stream: Stream) -> Iterator[int]:
    """The first and the last line that each adapter knows, here and in the inner streams."""
    for marks in _of_formats(stream):
        if numbers := stream.numbers_at(marks.extent()):
            yield from (numbers[0], numbers[-1])
    for inner in stream.inner:
        yield from _edges_of_formats(inner)


def _asks_for_a_list(words: frozenset[str]) -> bool:
    """With a dry run or a listing of tests, the rows are the answer."""
    return not words.isdisjoint(_LISTING_FLAGS) or ("-n" in words and not words.isdisjoint(_MAKERS))
