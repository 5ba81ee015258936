"""Docker's build, pull and push: layer and transfer progress, and internal steps. From source and public reports.

BuildKit's display for terminals is not read. The last lines that it prints again after a failed step stay, as the
quickest way to see the cause.
"""

from __future__ import annotations

import re
from itertools import takewhile

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.ops.docker_failures import failed_steps
from fonn.adapters.shared.steps import fold_steps

CUES = (
    " [internal] load ",
    " DONE 0.",
    " sha256:",
    "\n ---> Running in ",
    " Pull complete",
    " Pulling fs layer",
    ": Pushed\n",
)

_SIZE = r"[\d.]++ ?[kMGT]?B"
_TIME = r"(?: [\d.]++s)?(?: done)?"
_DIGEST = r"sha256:[0-9a-f]{64}"
_STATUS = Grammar(
    rf"#\d++ (?:extracting |writing layer |pushing layer |writing config |writing cache manifest )?{_DIGEST}"
    rf"(?: {_SIZE}(?: / {_SIZE})?)?{_TIME}",
    rf"#\d++ (?:transferring [\w ]++:|reading from stdin)(?: {_SIZE})?{_TIME}",
    rf"#\d++ (?:resolve|unpacking to) \S++{_TIME}",
    rf"#\d++ exporting (?:layers|(?:attestation )?manifest(?: list)? {_DIGEST}|config {_DIGEST}){_TIME}",
    rf"#\d++ (?:pushing layers|preparing build cache for export|preparing layers for inline cache){_TIME}",
    rf"#\d++ sending tarball{_TIME}",
    rf"#\d++ (?:loading|pushing) layer [0-9a-f]{{12}}(?: {_SIZE}(?: / {_SIZE})?)?{_TIME}",
    r"#\d++ \.\.\.|#0 building with \"[\w.-]++\" instance using [\w-]++ driver",
)
_INTERNAL = Grammar(
    r"#\d++ \[(?:[\w./-]++ )*?internal\] load (?:build definition from \S++|\.dockerignore|build context|"
    r"metadata for \S++|local bake definitions)",
    r"#\d++ \[auth\] \S++ token for \S++|#\d++ (?:resolve image config for \S++|docker-image://\S++)",
    r"#\d++ (?:\[[\w.-]++\] )?(?:exporting to image|resolving provenance for metadata file)",
)
_ENDED = Grammar(r"#\d++ (?:DONE(?: [\d.]++s)?|CACHED)")
_INSTRUCTION = Grammar(r"#\d++ \[[^\]]*?\d++/\d++\] [A-Z]++ .+", r"Step \d++/\d++ : [A-Za-z]++ .+")
_CLASSIC = Grammar(
    r" ---> (?:Running in |Removed intermediate container )?[0-9a-f]{12}|Removing intermediate container [0-9a-f]{12}",
    rf"Sending build context to Docker daemon ++{_SIZE}",
)
_LAYER = Grammar(
    r" ?[0-9a-f]{12}:? (?:Pulling fs layer|Waiting|Verifying Checksum|(?:Download|Pull) complete|Already exists|"
    r"Preparing|Pushed|Layer already exists|Mounted from \S++|Downloading|Extracting|Pushing)"
    rf"(?: ++\[[=> ]*+\])?(?: ++{_SIZE}(?:/{_SIZE})?| \d++ s)?"
)
_PROGRESS = Grammar(_STATUS, _INTERNAL, _ENDED, _CLASSIC, _LAYER)
_FAILED = Grammar(r"(?:ERROR: )?failed to (?:build|solve).+|The command '.+' returned a non-zero code: \d++")
_VERDICT = Grammar(
    _FAILED,
    r"#\d++ naming to \S.*|Successfully (?:built|tagged) \S++",
    rf"Status: (?:Downloaded newer image|Image is up to date) for \S++|\S++: digest: {_DIGEST} size: \d++",
)
_FAILED_SOURCE = re.compile(r" *\d+ \| >>> |\S*(?:Docker|Container)file\S*:\d+$").match
# After a failure, BuildKit prints the step's heading and its last ten lines again, between two of these rules.
_RULE = "------"
_EXCERPT_LINES = 11
_STEP = "progress rows"
_CONTEXT, _LAYERS = "context", "layers"
_MOVING = ("Downloading", "Extracting", "Pushing")
_NUMBER = re.compile(r"#\d+ ").match


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    build = _Build(marks, lines)
    for index, line in enumerate(lines):
        if _VERDICT(line):
            marks.rank(Tier.SUMMARY, (index,))
            build.last_verdict = index
        if number := _NUMBER(line):
            build.take_row(index, number[0])
        elif _LAYER(line):
            build.take_layer(index)
        elif _CLASSIC(line):
            build.steps[index] = _STEP
            if line.startswith("Sending"):
                build.under_way[_CONTEXT] = {"": index}
        elif _INSTRUCTION(line):
            build.instruction = index
            build.under_way.pop(_CONTEXT, None)
        elif _FAILED_SOURCE(line):
            marks.rank(Tier.MESSAGE, (index,))
        elif line.startswith(" > [") and lines[index - 1] == _RULE:
            excerpt = takewhile(lambda row: lines[row] != _RULE, range(index, min(index + _EXCERPT_LINES, len(lines))))
            marks.rank(Tier.LESSER_MESSAGE, excerpt)
    build.finish()
    marks.problems += failed_steps(lines)


class _Build:
    """Steps run side by side, and BuildKit repeats a step's heading whenever it turns back to it."""

    def __init__(self, marks: Marks, lines: Lines) -> None:
        self.marks = marks
        self.lines = lines
        self.steps: dict[int, str] = {}
        """The rows to fold, with their labels."""
        self.headings: dict[str, int] = {}
        """The latest heading of each step, by its number."""
        self.first_headings: dict[str, int] = {}
        self.instruction: int | None = None
        self.last_verdict: int | None = None
        self.under_way: dict[str, dict[str, int]] = {}
        """For each step that has not ended well, its last row and that of each layer which was still moving."""

    def take_row(self, index: int, number: str) -> None:
        line, steps = self.lines[index], self.steps
        heading = self.headings.get(number)
        if _INTERNAL(line):
            steps[index] = _STEP
            self.headings[number] = index
        elif _INSTRUCTION(line):
            self._take_instruction(index, number)
        elif _STATUS(line):
            steps[index] = _STEP
            self._note_progress(index, number)
        elif _ENDED(line):
            self.under_way.pop(number, None)
            if heading is not None and heading in steps:
                steps[index] = _STEP
        else:
            self._keep(heading)
            if line.startswith("ERROR", len(number)):
                self.marks.rank(Tier.MESSAGE, [index] if heading is None else [heading, index])
                self._keep_progress(number)
            elif line == f"{number}CANCELED":
                self.under_way.pop(number, None)

    def take_layer(self, index: int) -> None:
        self.steps[index] = "layer rows"
        layer, state, *_ = self.lines[index].split()
        moving = self.under_way.setdefault(_LAYERS, {})
        moving.pop(layer, None)
        if state in _MOVING:
            moving[layer] = index

    def _note_progress(self, index: int, number: str) -> None:
        line = self.lines[index]
        if number != "#0 " and not line.endswith("..."):
            rows = self.under_way.setdefault(number, {})
            layer = line.partition("sha256:")[2][:12]
            rows[layer] = rows[""] = index
            if layer and line.endswith(" done"):
                del rows[layer]

    def _keep_progress(self, step: str) -> None:
        """How much had been moved, and for how long, may be why the step failed."""
        for index in self.under_way.pop(step, {}).values():
            self._keep(index)
            self._keep(self.headings.get(step))
            self.marks.rank(Tier.LESSER_MESSAGE, (index,))

    def finish(self) -> None:
        has_ended_well = self.last_verdict is not None and not _FAILED(self.lines[self.last_verdict])
        for step, rows in list(self.under_way.items()):
            if not has_ended_well or max(rows.values(), default=0) > (self.last_verdict or 0):
                self._keep_progress(step)
        if self.instruction is not None:
            self.marks.rank(Tier.LESSER_MESSAGE, (self.instruction,))
        if self.last_verdict is None:
            self._keep(max(self.steps, default=None))
        fold_steps(self.marks, self.lines, self.steps, _PROGRESS)

    def _keep(self, index: int | None) -> None:
        if index is not None:
            self.steps.pop(index, None)

    def _take_instruction(self, index: int, number: str) -> None:
        self.headings[number] = index
        first = self.first_headings.setdefault(self.lines[index], index)
        below = self.lines[index + 1] if index + 1 < len(self.lines) else ""
        if first != index and _STATUS(below):
            self.marks.repeat(index, index + 1, first, _STEP, count=1)
