"""A CI runner's log: its timestamps and columns, which are clean-up, and its jobs."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines

_DATE = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
# `gh run view --log` puts the job and the step before the runner's time. A message's later lines have no time.
_GITHUB = rf"(?:(?!\ufeff?{_DATE})([^\t]{{1,300}})\t([^\t]{{1,300}})\t)?\ufeff?({_DATE}\.\d{{7}}Z(?: |$))?"
_GITLAB = rf"()()({_DATE}\.\d{{6}}Z [0-9a-f]{{2}}[OE](?:[ +]|$))?"
_SECTION = r"section_(start|end):\d+:([\w.-]+)(?:\[[^\]\r]{0,100}\])?(?:\r|$)"
# `gh` writes the escape character as `^[`, so that a log cannot control a terminal.
_DEFUSED_COLOUR = r"\^\[\[[0-9;]{0,64}[mK]"
_SAMPLE = 40


class CiLog:
    """Its lines are counted from the start of the log."""

    def __init__(self) -> None:
        self.shown: list[str] = []
        """As the model reads them. A column that never changes stays on the first line alone."""
        self.bare: list[str] = []
        """As the programs printed them."""
        self.jobs: dict[str, list[int]] = {}
        self.step_starts: set[int] = set()
        """Where the step's column changes. Only those lines show it."""
        self.sections: dict[int, str] = {}
        """GitLab's: the name of the section that starts at a line, or the empty string where one only ends."""
        self.is_gitlab = False


def read(lines: Lines, fetched_from_ci: bool, keeps_times: bool) -> CiLog | None:
    """None unless this is surely a runner's log: .NET programs write their own times just as GitHub's runner does."""
    if not lines:
        return None
    sample = [line[:700] for line in lines[:: len(lines) // _SAMPLE + 1]]
    # A line that only speaks of a section, as a test's may, does not start with it.
    has_sections = any(re.match(_SECTION, line) for line in lines if line.startswith("section_"))
    if has_sections or _share_with_time(_GITLAB, sample) > 0.5:
        log = _read(lines, _GITLAB, keeps_times)
        _take_out_sections(log)
        return log
    if _share_with_time(_GITHUB, sample) > 0.5:
        has_columns = sum(1 for line in sample if line.partition("Z ")[0].count("\t") == 2) > len(sample) / 2
        if fetched_from_ci or has_columns or any("Z ##[" in line for line in lines):
            return _read(lines, _GITHUB, keeps_times)
    return None


def _share_with_time(pattern: str, sample: list[str]) -> float:
    match = re.compile(pattern).match
    return sum(1 for line in sample if (prefix := match(line)) and prefix[3]) / len(sample)


def _read(lines: Lines, pattern: str, keeps_times: bool) -> CiLog:
    match = re.compile(pattern).match
    prefixes = [match(line) for line in lines]
    # Only a line with a time proves that what stands before it is columns.
    columns = {prefix.group(1, 2) for prefix in prefixes if prefix and prefix[3]}
    has_several_jobs = len({job for job, _ in columns if job}) > 1
    log = CiLog()
    job = step = ""
    for number, (line, prefix) in enumerate(zip(lines, prefixes, strict=True)):
        shown = bare = line
        if prefix and prefix.group(1, 2) in columns:
            bare = line[prefix.end() :]
            if "^[[" in bare:
                bare = re.sub(_DEFUSED_COLOUR, "", bare)
            shown = (prefix[3] or "") + bare if keeps_times else bare
            if prefix[1] and (prefix[1] != job or prefix[2] != step):
                job, step = prefix[1], prefix[2]
                shown = f"{job}\t{step}\t{shown}"
                log.step_starts.add(number)
            elif prefix[1] and has_several_jobs:
                shown = f"{job}\t{shown}"
        log.shown.append(shown)
        log.bare.append(bare)
        log.jobs.setdefault(job, []).append(number)
    return log


def _take_out_sections(log: CiLog) -> None:
    """GitLab marks sections with text that a terminal draws over."""
    log.is_gitlab = True
    section = re.compile(_SECTION)
    for number, line in enumerate(log.bare):
        if "section_" in line and (found := section.findall(line)):
            edge, name = found[-1]
            log.sections[number] = name if edge == "start" else ""
            log.bare[number] = section.sub("", line)
            log.shown[number] = section.sub("", log.shown[number])
