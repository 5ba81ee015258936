"""The check of "fails like": whether one failure's text follows from another's and from what a marker quotes."""

from __future__ import annotations

import re
from collections.abc import Container

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Twin
from fonn.adapters.shared.layout import indent, shared_length
from fonn.adapters.shared.rows import DART_COUNTS, per_line
from fonn.adapters.shared.trouble import reports_trouble, without_libtests_time

PROGRESS_SIGNS = ".EF"
_ADDRESS = r" at 0x[0-9a-fA-F]{6,}"
_HASH = r"(?<=[a-z])@[0-9a-f]{1,8}+(?=[ ,\]])"
_RULE_SIGNS = "-=_─━═⎯― "
# What runners count or time for themselves, and objects that show no value.
_DURATION = r"(?:< )?(?:\d++ ?[ms] )?\d[\d.,]*+ ?(?:sec|[mµ]?s)"
_IN_HEADER = rf"^(?:\d++\)|not ok \d++ -) | [(\[]{_DURATION}[)\]](?:$|(?=: Error Message:))|Time elapsed: {_DURATION}"
_NEXTEST_ROW = r"(?<=[A-Z\d] )\[[ \d.]++s?\](?: \((?: *+\d++/\d++|─++)\))?"
_XCTEST_TIME = r"(?<=' started) at [\d :.-]++$|(?<=' failed) \([\d.,]++ seconds\)"
_TIME_ENDINGS = ("s)", "s]", "sec)", "sec]")
_LONGEST_HEADER = 4
_BOOKKEEPING_ROW = Grammar(
    r"\[\d++/\d++\](?: (?:\(retries\) )?(?:\[[^\]]++\] › )?\S+:\d++:\d++ › .*)?",
    r"\[gw\d++\] \w++ -- Python \d\S*+ \S++",
    r"duration_ms: [\d.]++",
    # Swift Testing announces each case of a test. One that fails gives its arguments again.
    r"\u200b?[◇◊\U00100000-\U0010fffd] ++(?:Passing|Test case passing) \d++ arguments? .+ to \S.*",
    # Node's own frames depend on the test's position in its suite.
    r"(?:at )?(?:[\w.<> ]{1,80} \((?:node:[\w/]+:\d+:\d+|<anonymous>|index \d+)\)|(?:async )?node:[\w/]+:\d+:\d+)",
    # Playwright names the folder of a test's artefacts after the test.
    r"Error Context: \S+error-context\.md|attachment #\d++: (?:screenshot|video|trace) \(\S++\)",
    r"\S*test-results[/\\]\S+\.(?:png|webm|zip)",
)
_NO_VALUE = r"\b\w++ = (?:<[\w.]++ (?:object|testMethod=\w++)>|\w++\('[^']*pytest-of-[^']*'\))(?:, |$)"
_PLAIN_VALUE = r"(?:^|(?<=, ))\w++ = (?:'([^'\\]*+)'|([\w.-]++))(?:, |$)"
_TIMINGS = r'"(?:delta|start|end)": "[\d :.-]++"'
# Scala numbers the anonymous functions of a class, and each test is one.
_LAMBDA_NUMBER = r"\$\d++(?=[$.(])"
_THREAD = r"(?<=') \(\d++\)(?= panicked| has overflowed)"
_TOKEN = re.compile(r"[^\W_]++|\S")
_WORD = r"[^\W_]++"
_SOURCE_ROW = r"[\s>]|\d++ *+\|"


def without_addresses(text: str) -> str:
    """Object addresses differ between otherwise equal values and tell a reader nothing."""
    return re.sub(_ADDRESS, "", text) if " at 0x" in text else text


def without_hashes(text: str) -> str:
    """The JVM prints an object that has no text of its own as its class and a hash."""
    return re.sub(_HASH, "", text)


@per_line
def substance(line: str) -> str:
    """What a line of a failure says. Rules, counters and timings say nothing."""
    bare = line.strip(_RULE_SIGNS)
    if not bare or (_may_be_bookkeeping(bare) and _BOOKKEEPING_ROW(bare) and not reports_trouble(line)):
        return ""
    text = re.sub(_THREAD, "", line) if bare.startswith("thread '") else without_addresses(line)
    if bare.startswith("test result: "):
        return without_libtests_time(text)
    if "$anonfun$" in text:
        return re.sub(_LAMBDA_NUMBER, "", text)
    if '"delta": ' in text:
        return re.sub(_TIMINGS, "", text)
    if " = <" in text or "pytest-of-" in text:
        text = re.sub(_NO_VALUE, "", text)
    return text.removesuffix(", ") if " = " in line else text


def only_counts(line: str, progress: str) -> bool:
    """Whether a line between two failures says nothing, or has only the runner's sign for each test that it ran."""
    # A runner may declare only signs that are known to be progress.
    is_progress = not line.strip(progress) and not line.strip(PROGRESS_SIGNS)
    return is_progress or not substance(line)


def _may_be_bookkeeping(text: str) -> bool:
    """Most runs have no such row, and so never compile its grammar."""
    signs = ("node:", "(<anonymous>)", "(index ", "test-results", " argument")
    return text.startswith(("[", "duration_ms: ", "Error Context: ", "attachment #")) or any(
        sign in text for sign in signs
    )


def follows_from(lines: Lines, twin: Twin, known: Twin) -> bool:
    """Whether each line of `twin` is that of `known`, but for what the marker quotes and source at a quoted place."""
    has_moved = twin.place != known.place
    if has_moved and not _is_source_at_its_place(lines, twin):
        return False
    if twin.arguments:
        shown = arguments(lines, known)
        if not all(row in shown or f", {row}," in f", {twin.values}," for row in unsaid_arguments(lines, twin)):
            return False
    for one in (twin, known):
        if has_moved not in one.telling_lines:
            one.telling_lines[has_moved] = _telling_lines(lines, one, has_moved)
    mine, theirs = twin.telling_lines[has_moved], known.telling_lines[has_moved]
    if len(mine) != len(theirs):
        return False
    quoted = twin.name
    for text, before in zip(mine, theirs, strict=True):
        if text == before or _differs_only_in(text, before, quoted):
            continue
        if not (_holds_place(text, twin.place) and _is_other_place(text, before, f"{quoted} {twin.place}")):
            return False
    return True


def arguments(lines: Lines, twin: Twin) -> list[str]:
    rows = (substance(lines[index]).strip() for index in sorted(twin.arguments))
    return [row for row in dict.fromkeys(rows) if row]


def unsaid_arguments(lines: Lines, twin: Twin) -> list[str]:
    """Its rows of arguments, but for those that its name spells out, as `[2-two]` and `(n=2)` do."""
    parameters = f"-{twin.name.partition('[')[2].rpartition(']')[0]}-"

    def unsaid(argument: re.Match[str]) -> str:
        is_in_id = "[" in twin.name and f"-{argument[1] or argument[2] or ''}-" in parameters
        is_in_subtest = f"({argument[0].replace(' = ', '=', 1)})" in twin.name
        return "" if is_in_id or is_in_subtest else argument[0]

    return [row for row in arguments(lines, twin) if re.sub(_PLAIN_VALUE, unsaid, row)]


def _telling_lines(lines: Lines, twin: Twin, without_source: bool) -> list[str]:
    apart = twin.arguments | twin.source if without_source else twin.arguments
    header = twin.header[:_LONGEST_HEADER]
    margin = margin_of(lines, twin.span, header)
    return [
        _bare_header(text) if index in header else text.removeprefix(margin)
        for index, text in enumerate(map(substance, lines[twin.span.start : twin.span.stop]), twin.span.start)
        if text and index not in apart
    ]


@per_line
def _bare_header(text: str) -> str:
    text = text.strip(_RULE_SIGNS)
    is_timed = text.endswith(_TIME_ENDINGS) or "Time elapsed: " in text or "s): " in text
    if is_timed or text[:1].isdigit() or text.startswith("not ok "):
        text = re.sub(_IN_HEADER, "", text)
    if " [ " in text:
        text = re.sub(_NEXTEST_ROW, "", text)
    if text.startswith("Test Case '"):
        text = re.sub(_XCTEST_TIME, "", text)
    elif text[:1].isdigit():
        text = re.sub(f"^{DART_COUNTS}", "", text)
    return " ".join(text.split())


@per_line
def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def margin_of(lines: Lines, span: range, header: Container[int]) -> str:
    """The indent of a failure's body, which may depend on the width of its number or on how deep its suite is."""
    for index in span:
        if index not in header and lines[index].strip():
            return " " * indent(lines[index])
    return ""


def is_named_in(row: str, twin: Twin) -> bool:
    """A list may join a test to its class in another way than a header does."""
    return all(part in row for part in twin.name.split("."))


def without_folder(place: str, before: str) -> str:
    """`cart.py:7` for `src/cart.py:7`, if the place before it is in the same folder."""
    folder, _, rest = place.rpartition("/")
    return rest if folder == before.rpartition("/")[0] else place


def _is_source_at_its_place(lines: Lines, twin: Twin) -> bool:
    source = (lines[index] for index in twin.source if lines[index])
    if not all(re.match(_SOURCE_ROW, line) and not reports_trouble(line) for line in source):
        return False
    return any(_holds_place(lines[index], twin.place) for index in twin.span)


def _holds_place(line: str, place: str) -> bool:
    file, _, number = place.rpartition(":")
    return (
        bool(file) and file in line and any(f"{file}{joint}{number}" in line for joint in (":", '", line ', ":line "))
    )


def _differs_only_in(text: str, before: str, quoted: str) -> bool:
    """Either single words were exchanged for quoted ones, or one stretch was for a quoted stretch."""
    mine, theirs = _tokens(text), _tokens(before)
    if mine == theirs:
        return False
    if len(mine) == len(theirs):
        exchanged = {token for token, old in zip(mine, theirs, strict=True) if token != old}
        if exchanged.issubset(_tokens(quoted)):
            return True
    head = shared_length(mine, theirs)
    tail = shared_length(mine[head:][::-1], theirs[head:][::-1])
    # Where words were only dropped, the one before the gap shows it.
    stretch = mine[head : len(mine) - tail] or mine[max(head - 1, 0) : head] or mine[:1]
    # A header that is too long for its line is cut anywhere, even inside a word.
    sought = f" {' '.join(stretch)} ".removesuffix(" … ")
    return sought in f" {' '.join(_tokens(quoted))} "


def _is_other_place(text: str, before: str, quoted: str) -> bool:
    """A frame spells the test's file and name in its own way, so only its words can be compared."""
    return set(re.findall(_WORD, text)) <= {*re.findall(_WORD, before), *re.findall(_WORD, quoted)}
