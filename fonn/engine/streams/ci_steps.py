"""The steps of a CI job: which failed, and which only set up or cleaned up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.engine.streams.ci_log import CiLog

_GITHUB_HEADINGS = (
    "##[group]Run ",
    "Post job cleanup.",
    "Print service container logs: ",
    "Cleaning up orphan processes",
    "##[section]Starting: ",
)
_GITHUB_SET_UP = (
    r"Current runner version: |Post job cleanup\.$|##\[group\]Run (?:"
    r"actions/(?:checkout|cache(?:/\w+)?|(?:up|down)load-artifact)|docker/login-action|"
    r"[\w.-]+/(?:[\w.-]+/)?(?:setup-[\w.-]+|[\w.-]+-(?:setup|cache|toolchain))|[\w.-]+/toolchain"
    r")@\S+$|##\[section\]Starting: (?:Initialize job|Finalize Job|Checkout )"
)
_GITLAB_SET_UP = (
    r"resolve_secrets|prepare_executor|prepare_script|get_sources|restore_cache|download_artifacts|"
    r"archive_cache\w*|upload_artifacts_on_\w+|cleanup_file_variables"
)
_ERRORS = ("##[error]", "ERROR: Job failed")
_CANCELLED = "##[error]The operation was canceled."
_JOB_NAME = "Complete job name: "


class Step:
    def __init__(self, job: str, positions: range, heading: int, numbers: Sequence[int], is_set_up: bool) -> None:
        self.job = job
        self.positions = positions
        """Where it lies among its job's lines."""
        self.heading = heading
        self.numbers = numbers
        """All of its lines."""
        self.is_set_up = is_set_up
        """It only sets up or cleans up."""
        self.errors: list[int] = []
        """The lines on which the runner reports an error."""
        self.has_ended = True


def steps_of(log: CiLog) -> list[Step]:
    steps: list[Step] = []
    for job, numbers in log.jobs.items():
        starts = [index for index, number in enumerate(numbers) if index == 0 or _starts_a_step(log, number)]
        for start, stop in zip(starts, [*starts[1:], len(numbers)], strict=True):
            own = numbers[start:stop]
            heading = next((number for number in own[:3] if log.bare[number].strip()), own[0])
            step = Step(job, range(start, stop), heading, own, _is_set_up(log, own[0]))
            step.errors = [number for number in own if log.bare[number].startswith(_ERRORS)]
            step.has_ended = stop < len(numbers)
            steps.append(step)
    return steps


def _starts_a_step(log: CiLog, number: int) -> bool:
    if log.is_gitlab:
        return number in log.sections
    return number in log.step_starts or log.bare[number].startswith(_GITHUB_HEADINGS)


def _is_set_up(log: CiLog, number: int) -> bool:
    if log.is_gitlab:
        return re.fullmatch(_GITLAB_SET_UP, log.sections.get(number, "")) is not None
    return re.match(_GITHUB_SET_UP, log.bare[number]) is not None


def job_names(log: CiLog) -> list[int]:
    """The lines that say which job this is."""
    named = [number for number, line in enumerate(log.bare) if line.startswith(_JOB_NAME)]
    return named or [numbers[0] for job, numbers in log.jobs.items() if job]


def failed_spans(log: CiLog, steps: Sequence[Step]) -> list[range]:
    """Each failed step, from its heading to its last error, in order."""
    failed = [step for step in steps if step.errors]
    # When one job of a matrix fails, the runner cancels the others.
    failed = [step for step in failed if log.bare[step.errors[0]] != _CANCELLED] or failed
    spans = [range(step.heading, step.errors[-1] + 1) for step in failed]
    # GitLab reports a script's failure after the clean-up.
    if log.is_gitlab and failed and (script := _script(log, steps)):
        spans = [span for span in spans if span.start not in script and span.stop - 1 not in script]
        spans.append(script)
    return sorted(spans, key=lambda span: span.start)


def _script(log: CiLog, steps: Sequence[Step]) -> range:
    """The lines of `step_script`, with the sections that the script opened itself."""
    names = [log.sections.get(step.numbers[0]) for step in steps]
    first = next((index for index, name in enumerate(names) if name in ("step_script", "build_script")), None)
    if first is None:
        # A `tail` may have left the script without its start. A job that died earlier has none.
        if any(name in ("prepare_executor", "prepare_script", "get_sources") for name in names):
            return range(0)
        first = 0
    stop = steps[first].numbers[0]
    for step, name in zip(steps[first:], names[first:], strict=True):
        if step.is_set_up or name == "after_script":
            break
        stop = step.numbers[-1] + 1
    return range(steps[first].numbers[0], stop)


def passed_set_up_steps(log: CiLog, steps: Sequence[Step]) -> Iterator[Step]:
    for index, step in enumerate(steps):
        if step.is_set_up and step.has_ended and not step.errors and not _failed_in_gitlab(log, steps, index):
            yield step


def _failed_in_gitlab(log: CiLog, steps: Sequence[Step], index: int) -> bool:
    """GitLab ends a section that failed like any other, and then goes straight to the clean-up and the verdict."""
    if not log.is_gitlab:
        return False
    if any(log.bare[number].startswith(("ERROR", "FATAL", "fatal:")) for number in steps[index].numbers):
        return True
    later = [log.sections.get(step.numbers[0], "") for step in steps[index : index + 6]]
    is_before_the_script = not later[0].startswith(("archive", "upload", "cleanup"))
    goes_on = any(name and not name.startswith(("upload", "cleanup")) for name in later[1:])
    return is_before_the_script and not goes_on
