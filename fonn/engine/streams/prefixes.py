"""Telling interleaved streams apart by their prefixes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.shared.trouble import mentions_trouble
from fonn.engine.streams.stream import Stream

FEWEST_LINES = 5
_LOOKED_AT = 250
_SAMPLE_LINES = 3_000
_ROWS_TO_A_RULE = 200
_SEVERITIES = (
    "error", "err", "e", "fatal", "severe", "critical", "fail", "failed", "failure", "warning", "warn", "note",
)  # fmt: skip

_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)"
_PACKAGE = r"[@\w./-]{1,100}+"
# A name may start with a digit, as `2fa` does. A number, a date or a duration is none.
_NAMED = r"(?=[\d@./_-]{0,24}[A-Za-z])(?!\d{4}-\d\d|[\d.]++m?s\b)"
_TASK = rf"{_NAMED}[@\w./:…-]{{1,200}}+"
_ARGUMENTS = r"(?![^\]]{0,200}\d:\d\d)(?: [^\s\[\]]{1,200}+){0,8}"
_SCRIPT = r"[A-Za-z][\w:-]{0,40}"
_TERRAFORM = r"(?:terraform|tofu)[\w.-]{0,20}+"
_USUAL_SCRIPTS = r"test|build|lint|check|type-?check|e2e|compile"


class _Style:
    """One way of writing a prefix. The last group that the pattern captures is the stream's name."""

    def __init__(self, outline: str, pattern: str, is_plain: bool = True) -> None:
        self.outline = outline
        self.pattern = pattern
        self.is_plain = is_plain


_STYLES = (
    # compose: `web-1  | `.
    _Style("bar", rf"({_NAMED}\w[\w.-]{{0,100}}+)(?:(?<=\d) | {{2}}) {{0,100}}\|"),
    # honcho and foreman: `12:18:24 web.1    | `.
    _Style("bar", r"\d\d:\d\d:\d\d ([\w.-]{1,60}) {1,60}\|"),
    # BuildKit: `#8 1.234 `.
    _Style("#", r"(#\d{1,4}) \d{1,6}\.\d{1,3}"),
    # Maven and sbt put a level before what other tools print.
    _Style("[", r"\[(INFO|info)\]", is_plain=False),
    # kubectl's `[pod/api-7d/app] `, concurrently's `[web  ] ` and `[0] `, Yarn's `[api]: `,
    # mise's `[//api:test --fast] ` and the `[/srv/live/api] ` of Terragrunt before 0.67.
    _Style("[", rf"\[(?!(?i:info|debug|trace|notice) *\])(\d{{1,2}}|{_TASK}{_ARGUMENTS}) {{0,60}}\]:?"),
    # Terragrunt: `12:18:24.301 STDOUT [live/api] tofu: `, with no unit where there is only one.
    _Style("clock", rf"[\d:.]{{12}} (?:STD(?:OUT|ERR)|INFO  |ERROR ) (?:\[([^\]]++)\] {_TERRAFORM}|({_TERRAFORM})):"),
    # Terraform's provisioners: `aws_instance.web["north"] (remote-exec): `.
    _Style("colon", r'((?:[\w.-]++|\[(?:\d++|"[^"]*+")\]){1,40}) \((?:local|remote)-exec\):'),
    # pnpm: `packages/api test: `, and `api test: ` for a package at the top.
    _Style("colon", rf"((?:(?=[^ ]*/){_PACKAGE} |{_PACKAGE} (?={_USUAL_SCRIPTS})|\. ){_SCRIPT}):"),
    # Turborepo's `@shop/api:test: `, and Lerna's and Nx's `@shop/api: `.
    _Style("colon", rf"(?![A-Z]+:)({_PACKAGE}:{_SCRIPT}|@[\w.-]+/[\w.-]+):"),
    # Times that a flag asked for, or that are the program's own: journalctl, then `docker logs -t` and Jenkins.
    _Style("time", rf"(?:[A-Z][a-z]{{2}} [ \d]\d [\d:]{{8}}|{_TIME}) [\w.-]+ ([\w@.-]+\[\d+\]):", is_plain=False),
    _Style("time", rf"()\[?{_TIME}\]?", is_plain=False),
)


def split(outer: Stream) -> list[Stream]:
    """The streams inside this one. A line belongs to the first style that fits it, and to one stream at most."""
    # In a long output, a stream that is worth reading apart shows in a few thousand of its lines.
    sample = outer.lines[:: len(outer.lines) // _SAMPLE_LINES * 2 + 1]
    outlines = Counter(_outline(line[:_LOOKED_AT]) for line in sample)
    frequent = {outline for (outline, _), count in outlines.items() if count >= FEWEST_LINES}
    candidates: Sequence[int] = range(len(outer.lines))
    streams: list[Stream] = []
    for style in _STYLES:
        if style.outline in frequent and (found := _streams_in(style, outer, candidates)):
            streams += found
            used = {number for stream in found for number in stream.numbers}
            candidates = [position for position in candidates if outer.numbers[position] not in used]
    return streams


def prefix_of(line: str, neighbours: Lines) -> str:
    """The line's prefix, if lines near it show that it is one."""
    outline = _outline(line[:_LOOKED_AT])
    if outline[0] and any(_outline(other[:_LOOKED_AT]) == outline for other in neighbours):
        for style in _STYLES:
            if style.outline == outline[0] and (prefix := re.match(f"{style.pattern} ", line)):
                return prefix[0]
    return ""


def _outline(line: str) -> tuple[str, str]:
    """Which styles could fit, and a name to count by. This spares most outputs the compiling of any pattern."""
    if line[:1] in " \t":
        return "", ""
    is_iso_time = "T" in line[10:12] and line[1:4].isdigit()
    if is_iso_time or (line[9:10] == ":" and line[7:15].replace(":", "").isdigit()):
        return "time", ""
    if line[2:9:3] == "::." and (line[13:16] == "STD" or " terraform: " in line or " tofu: " in line):
        return "clock", ""
    if line[0] in "#[":
        return line[0], line.partition(" ")[0]
    if " |" not in line and ": " not in line and line[-1] != ":":
        return "", ""
    name, bar, _ = line.partition(" |")
    if bar and name.rstrip().count(" ") <= 1:
        return "bar", name.rstrip().rpartition(" ")[2]
    name, colon, _ = (line + " ").partition(": ")
    if colon and (name.count(" ") <= 1 or name.endswith("-exec)")):
        return "colon", name
    return "", ""


def _streams_in(style: _Style, outer: Stream, candidates: Sequence[int]) -> list[Stream]:
    match = re.compile(f"{style.pattern}(?: |$)").match
    found: dict[str, tuple[list[int], list[str]]] = {}
    row_counts: Counter[str] = Counter()
    last_with_text = -1
    for position in candidates:
        line = outer.lines[position]
        if prefix := match(line):
            name = prefix[prefix.lastindex or 0]
            positions, texts = found.setdefault(name, ([], []))
            # Terraform leaves its prefix off an empty line.
            if positions and positions[-1] == last_with_text < position - 1:
                gap = outer.lines[last_with_text + 1 : position]
                if not any(gap):
                    positions += range(last_with_text + 1, position)
                    texts += gap
            row_counts[name] += 1
            positions.append(position)
            texts.append(line[prefix.end() :])
        if line:
            last_with_text = position
    return [
        Stream(
            name, outer.numbers_at(positions), texts, outer.is_plain and style.is_plain and not mentions_trouble(name)
        )
        for name, (positions, texts) in found.items()
        if row_counts[name] >= FEWEST_LINES
        and not _is_a_severity(name)
        and not _is_in_a_table(style, outer.lines, positions[0])
    ]


def _is_in_a_table(style: _Style, lines: Lines, first: int) -> bool:
    """A table's first column looks like compose's prefix, but has a rule above it."""
    if style.outline != "bar":
        return False
    above = lines[max(first - _ROWS_TO_A_RULE, 0) : first]
    return any("---" in line and line.strip("-: ") and not line.strip("-+|: ") for line in above)


def _is_a_severity(name: str) -> bool:
    """`[ERROR] ` and `src/a.c warning: ` are part of what the line says."""
    return any(word.rpartition(":")[2] in _SEVERITIES for word in name.lower().split(" "))
