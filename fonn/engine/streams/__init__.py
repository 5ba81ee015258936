"""Taking an output apart, once: the jobs of a CI log, and the programs whose lines a runner has prefixed."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.engine.ledger import PINNED, Ledger
from fonn.engine.streams import prefixes
from fonn.engine.streams.stream import Stream
from fonn.shell.intent import Intent

# Prefixes nest: a CI runner's, then BuildKit's, then pnpm's.
_DEEPEST = 3
_CI_PROGRAMS = ("gh", "glab")


class Streams:
    """The streams of an output's runs. Until `take_apart` is called, each run is one stream."""

    def __init__(self, lines: list[str], runs: Sequence[range]) -> None:
        self.lines = lines
        """Every line of the output, less a CI runner's times."""
        self.bare = lines
        """The same without any prefix."""
        self.runs = [Stream("", run, lines[run.start : run.stop]) for run in runs if run]
        self.all = list(self.runs)
        """Each comes before its inner streams."""
        self.owners: dict[int, str] = {}
        """For each line of a stream that has a name, that name."""
        self.failed_steps: list[range] = []
        """In a CI log, each step that failed, up to its last error."""
        self.ci_headings: list[int] = []
        self.ci_job_names: list[int] = []

    def take_apart(self, intent: Intent, ledger: Ledger, may_be_from_ci: bool) -> None:
        self.lines, self.bare = list(self.lines), list(self.lines)
        for run in self.runs:
            jobs = self._jobs(run, intent, ledger) if may_be_from_ci else []
            self._add_inner(run, jobs or prefixes.split(run), depth=1)

    def _add_inner(self, outer: Stream, found: list[Stream], depth: int) -> None:
        outer.inner = found
        for stream in found:
            stream.name = f"{outer.name} {stream.name}".strip()
            stream.has_company = outer.has_company or len(found) > 1 or not isinstance(stream.numbers, range)
            self.all.append(stream)
            for number, line in zip(stream.numbers, stream.lines, strict=True):
                self.bare[number] = line
            if stream.name:
                self.owners.update(dict.fromkeys(stream.numbers, stream.name))
            if depth < _DEEPEST:
                self._add_inner(stream, prefixes.split(stream), depth + 1)

    def _jobs(self, run: Stream, intent: Intent, ledger: Ledger) -> list[Stream]:
        from fonn.engine.streams import ci_log, ci_steps

        log = ci_log.read(run.lines, not intent.words.isdisjoint(_CI_PROGRAMS), intent.asks_for_times)
        if log is None:
            return []
        start = run.numbers[0]
        run.lines = self.lines[start : start + len(log.shown)] = log.shown
        steps = ci_steps.steps_of(log)
        self.failed_steps += (
            range(start + span.start, start + span.stop) for span in ci_steps.failed_spans(log, steps)
        )
        self.ci_job_names += run.numbers_at(ci_steps.job_names(log))
        headings = [step.heading for step in steps]
        self.ci_headings += run.numbers_at(headings)
        ledger.flag(run.numbers_at([*headings, *log.step_starts]), PINNED)
        jobs = {
            name: Stream(name, run.numbers_at(numbers), [log.bare[number] for number in numbers])
            for name, numbers in log.jobs.items()
        }
        for step in ci_steps.passed_set_up_steps(log, steps):
            jobs[step.job].set_up_steps.append(step.positions)
        return list(jobs.values())


def may_be_a_ci_log(text: str) -> bool:
    """A cheap look, which spares most outputs the import."""
    return "section_start:" in text or "section_end:" in text or text.count("Z ", 0, 200_000) >= 5
