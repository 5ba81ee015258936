"""Line-for-line clean-up: colour, overwritten progress and padding. No line is added or removed."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.shared.rows import DART_COUNTS, is_blank, shape
from fonn.adapters.shared.trouble import mentions_trouble, reports_trouble
from fonn.engine.streams import prefixes

# `re` compiles these on first use: most outputs need few of them, and compiling is part of a hook's start-up.
_ESCAPE = r"\x1b(?:\[[0-9;:?<=>]{0,64}[ -/]{0,2}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][AB0]|[78=>M])"
_TO_LINE_START = r"\x1b\[[01]?G|\x1b\[[12]K\x1b\[\d{1,4}D"
_PROGRESS = r"\d ?%|\d ?/ ?\d|\d ?[kKMG]i?B\b|--:--:--|\d:\d\d:\d\d +\d|it/s|s/it|[\u2800-\u28ff◐◓◑◒]|^\s*[-\\|/]\s*$"
# Dart's test runner draws the running test's name, whatever words that has, behind a clock and a count.
_RUNNING_TEST = rf"{DART_COUNTS}\S++(?>(?: \S++)*)(?<!\[E\]) *+"
_DIFF_ROW = r"\s*(?:E\s+)?[-+?<>]"
_RULES = "=-_─━═⎯┄―"
_RULE = r"([^ |+])\1{3,}"
_GAP = r" {3,}|\.{4,}"


def split_lines(text: str) -> list[str]:
    """Split on newlines alone, as `fonn show` numbers them."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def has_controls(text: str) -> bool:
    return "\x1b" in text or "\r" in text or "\b" in text


def clean_lines(text: str) -> list[str]:
    """The lines of `text` without colour, carriage returns and what was overwritten."""
    if not has_controls(text):
        return split_lines(text)
    unterminated = not text.endswith("\n")
    if "\x1b" in text:
        text = re.sub(_ESCAPE, "", re.sub(_TO_LINE_START, "\r", text))
    lines = split_lines(text + "\n" * unterminated)
    if "\r" in text or "\b" in text:
        return [_redrawn(lines, index) if "\r" in line or "\b" in line else line for index, line in enumerate(lines)]
    return lines


def restore_compared_returns(original: list[str], shown: list[str]) -> None:
    """Put back the carriage return at the end of a diff's row, where it may be the very difference."""
    if all(line.endswith("\r") for line in original[:-1]):
        return
    for index, line in enumerate(original):
        if line.endswith("\r") and not shown[index].endswith("\r") and re.match(_DIFF_ROW, shown[index]):
            shown[index] += "\r"


def _redrawn(lines: list[str], index: int) -> str:
    """A runner's prefix stands before the first draft only, and must outlive it."""
    line = lines[index]
    if "\r" not in line.rstrip("\r") and "\b" not in line:
        return line.rstrip("\r")
    prefix = prefixes.prefix_of(
        line.partition("\r")[0], lines[max(index - 20, 0) : index] + lines[index + 1 : index + 20]
    )
    if not prefix or f"\r{prefix}" in line:
        return _last_drawn(line)
    return prefix + _last_drawn(line[len(prefix) :])


def _last_drawn(line: str) -> str:
    """Drop the drafts of a redrawn line. An overwritten text that is not progress stays."""
    if "\b" in line:
        line = re.sub(r"\x08{4,}", "\r", re.sub(r"[-\\|/ ]\x08(?!\x08)", "", line))
    drafts = line.rstrip("\r").split("\r")
    if len(drafts) == 1:
        return drafts[0]
    drafts = [draft for draft in drafts if not is_blank(draft)]
    progress = re.compile(_PROGRESS).search
    kept: list[str] = []
    for draft, following in pairwise(drafts):
        if draft[:1].isdigit() and re.fullmatch(_RUNNING_TEST, draft) and not reports_trouble(draft):
            continue
        if (not progress(draft) or mentions_trouble(draft)) and shape(draft) != shape(following):
            kept.append(draft)
    if len(drafts) > 1 and kept[-1:] != drafts[-2:-1] and _is_stump_of(drafts[-1], drafts[-2]):
        kept.append(drafts[-2])
    return "\r".join(kept + drafts[-1:]).rstrip(" ")


def _is_stump_of(draft: str, before: str) -> bool:
    """Whether the output was cut in the middle of this draft."""
    stump, whole = (" ".join(shape(text).split()) for text in (draft, before))
    return stump != whole and whole.startswith(stump)


def shrink_padding(line: str, gaps: bool) -> str:
    """Shrink trailing spaces and the rules at either end; with `gaps`, padding between columns too."""
    line = line.rstrip(" ")
    if line.startswith("_ _ _ _") and not line.strip("_ "):
        return "_ _ _"
    start = len(line) - len(line.lstrip(_RULES + " "))
    if not line.strip(_RULES + " |+"):
        return re.sub(_RULE, _short_rule, line)
    # A rule ends at a space, so the underscores of a name such as `____init` are not part of one.
    start = line.rfind(" ", 0, start) + 1 if line[start - 1 : start] in "_-=" else start
    stop = len(line.rstrip(_RULES + " "))
    if line[stop : stop + 1] in "_-=":
        stop = (line + " ").index(" ", stop)
    middle = re.sub(_GAP, _short_gap, line[start:stop]) if gaps else line[start:stop]
    head = re.sub(_RULE, _short_rule, line[:start])
    return (re.sub(_GAP, _short_gap, head) if gaps else head) + middle + re.sub(_RULE, _short_rule, line[stop:])


def _short_rule(rule: re.Match[str]) -> str:
    # A box-drawing character costs tokens each time; a short ASCII rule is one token.
    return rule[1] * 3 if rule[1].isascii() else rule[1]


def _short_gap(gap: re.Match[str]) -> str:
    return "  " if gap[0][0] == " " else "..."


def padded_to_width(lines: list[str]) -> list[int]:
    """The lines that spaces fill out to the same width as a neighbour, as a table's rows or a status line's are."""
    padded = {line for line in set(lines) if line.endswith("    ") and not re.match(_DIFF_ROW, line)}
    return [
        index
        for index, line in enumerate(lines if padded else ())
        if line in padded
        and any(len(lines[other]) == len(line) for other in (index - 1, index + 1) if 0 <= other < len(lines))
    ]
