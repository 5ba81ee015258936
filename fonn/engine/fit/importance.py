"""What matters most in text that no adapter knows: trouble, nearness to the failure, and being unusual."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import log2

from fonn.adapters.marks import Lines
from fonn.adapters.shared.rows import per_line
from fonn.adapters.shared.trouble import ERROR_WORDS, FAILING_SIGNS, WARNING_WORDS, mentions_trouble, report_in
from fonn.engine.fit.shapes import Shapes

# The weights are points. A rare line that reports an error just before the failure has about 12.
REPORTS_AN_ERROR, MENTIONS_AN_ERROR, WARNS = 5.0, 3.0, 1.0
_RARE = 3.0
_AT_THE_FAILURE = 4.0
_HALF_AS_NEAR_AFTER = 4_000
_OUTSIDE_THE_FAILED_STEP = -5.0
_SAID_AGAIN_LATER = -3.0
_WORTH_KEEPING = 0.0
_GRAVE = 7.0
# Claude Code's own cut keeps this much of a failure's start, and of its end.
_AGENTS_END = 5_000
_ROUTINE_FROM = 8
_ENDS_OF_A_SHAPE = 3
_MOST_OF_ONE_SHAPE = 400
_LINES_AFTER_AN_ERROR, _LINES_BEFORE_AN_ERROR = 12, 3
_LOOKED_AT = 1_000

_DID_NOT_FAIL = (
    r"\.\.\. ?(?:ok|ignored|skipped)\b|\b(?:PASSED|SKIPPED|XFAIL)\b|^\s*(?:ok |[✓✔√] |PASS |--- PASS|=== RUN)"
)
_NONE_OF_THEM = r"\b0 (?:errors?|fail\w*|warnings?)|(?:errors?|fail\w*|warnings?)\"?[:=] ?(?:0\b|\[\]|null|false)"
# As words of their own, and not as part of a name or a path. A JSON log gives its level as a number.
_ERROR_STEMS = "|".join(re.escape(word.strip()) for word in ERROR_WORDS)
_AN_ERROR_WORD = (
    rf"(?<![\w/.-])(?:{_ERROR_STEMS})(?:s|e?d|ing|ures?|ked)?(?![\w/=-]|\.\w)|"
    rf"(?:error|exception)(?::|$)|[{FAILING_SIGNS}]|\"level\": ?[56]0"
)
_REPORT_WITHIN = r"(?:[Ee]rror|ERROR|Exception|panic|fatal|FATAL): [^\W\d]"
_LONGEST_ERROR_NAME = 40
_EXITS_WITH_A_FAILURE = r"\b(?:exited with|(?:exit|exit(?:ed)? with|non-zero) (?:code|status):?) [1-9]"
_MOST_EXITS = 20
_PLACE = r"\s*(?:[A-Za-z]:)?[\w./\\@-]{1,300}\.[A-Za-z]\w{0,9}[:(]\d"
_A_WARNING_WORD = "|".join((*WARNING_WORDS, r'"level": ?40'))


class Importance:
    """`size_between` is the size of a span as the model would read it, and `failed` the steps that failed, if known."""

    def __init__(
        self, lines: Lines, numbers: Sequence[int], failed: Sequence[range], size_between: Callable[[int, int], int]
    ) -> None:
        self._lines = lines
        self._numbers = numbers
        self._failed = failed or [range(len(lines))]
        self._failure_ends = [span.stop for span in self._failed]
        self._size_between = size_between
        self._exits = _exits_among(lines, numbers)
        self._points: dict[int, float] = {}
        self._findings: set[int] = set()
        self.severities: dict[int, float] = {}
        self.routine: set[int] = set()
        """The lines of a frequent shape, but for its first and last few."""
        shapes = Shapes(lines, numbers)
        self.novel = shapes.novel
        last_at = {lines[number]: number for number in numbers}
        for group in shapes.groups.values():
            self._weigh_shape(group, shapes.novel, last_at)
        self._weigh_surroundings()

    def ranked(self) -> list[int]:
        """The lines that are worth room, the most important first."""
        points = self._points
        worthy = [number for number in points if points[number] > _WORTH_KEEPING or number in self._findings]
        return sorted(worthy, key=lambda number: (-points[number], -number))

    def is_grave(self, number: int) -> bool:
        """Whether the line reports an error, or speaks of one close to the failure."""
        if self.severities.get(number, 0) < MENTIONS_AN_ERROR:
            return False
        return self._is_error(number) or self._points[number] > _GRAVE

    def _is_error(self, number: int) -> bool:
        return self.severities.get(number) == REPORTS_AN_ERROR and self._failed_span_of(number) is not None

    def _weigh_shape(self, group: list[int], novel: set[int], last_at: dict[str, int]) -> None:
        count = len(group)
        if count >= _ROUTINE_FROM:
            self.routine.update(group[_ENDS_OF_A_SHAPE:-_ENDS_OF_A_SHAPE])
        usual = severity(self._lines[group[0]])
        for position, number in enumerate(group):
            is_routine, is_novel = number in self.routine, number in novel
            from_an_end = min(position, count - 1 - position)
            # Among lines that differ only in numbers, the first tells for all how severe they are.
            if is_routine and not is_novel and (not usual or from_an_end > _MOST_OF_ONE_SHAPE):
                continue
            line = self._lines[number]
            weight = severity(line) if position else usual
            if self._is_a_finding(number, weight, is_novel):
                self._findings.add(number)
            elif is_routine and not weight:
                continue
            points = weight + _RARE - 1.2 * log2(1 + from_an_end) - 0.3 * log2(count) + self._nearness(number)
            if last_at[line] != number:
                points += _SAID_AGAIN_LATER
            self._points[number] = points
            if weight:
                self.severities[number] = weight

    def _is_a_finding(self, number: int, weight: float, is_novel: bool) -> bool:
        """Whether the line is worth spare room however many of its shape there are."""
        span = self._failed_span_of(number)
        if span is None:
            return False
        if weight >= MENTIONS_AN_ERROR or (weight and (is_novel or re.match(_PLACE, self._lines[number]))):
            return True
        return is_novel and self._would_the_agent_show(number, span)

    def _would_the_agent_show(self, number: int, span: range) -> bool:
        if self._size_between(number, span.stop) <= _AGENTS_END:
            return True
        return span.start == 0 and self._size_between(0, number) <= _AGENTS_END

    def _nearness(self, number: int) -> float:
        span = self._failed_span_of(number)
        if span is None:
            return _OUTSIDE_THE_FAILED_STEP
        following = bisect_left(self._exits, number)
        stop = min(span.stop, self._exits[following] + 1) if following < len(self._exits) else span.stop
        return _AT_THE_FAILURE / (1 + self._size_between(number, stop) / _HALF_AS_NEAR_AFTER)

    def _failed_span_of(self, number: int) -> range | None:
        index = bisect_left(self._failure_ends, number + 1)
        if index < len(self._failed) and number in self._failed[index]:
            return self._failed[index]
        return None

    def _weigh_surroundings(self) -> None:
        """What follows an error explains it, and what comes just before it says what was being done."""
        errors = [(number, self._points[number]) for number, weight in self.severities.items() if weight > WARNS]
        for number, points in errors:
            if number in self.routine:
                continue
            position = bisect_left(self._numbers, number)
            after = self._numbers[position + 1 : position + 1 + _LINES_AFTER_AN_ERROR]
            before = self._numbers[max(position - _LINES_BEFORE_AN_ERROR, 0) : position][::-1]
            self._lend(after, number, points - 0.5, fading=0.3)
            self._lend(before, number, points - 1.5, fading=0.7)

    def _lend(self, neighbours: Sequence[int], error: int, points: float, fading: float) -> None:
        for distance, number in enumerate(neighbours, 1):
            if abs(number - error) > 3 * distance or self._failed_span_of(number) != self._failed_span_of(error):
                return
            if number in self.routine:
                # A log's usual rows around an error say little. The nearest still shows where it happened.
                points -= 3 * fading
                if distance > 2:
                    continue
            points -= fading
            self._points[number] = max(self._points.get(number, points), points)


def _is_an_exit(line: str) -> bool:
    return ("exit" in line or "non-zero" in line) and re.search(_EXITS_WITH_A_FAILURE, line[-_LOOKED_AT:]) is not None


def _exits_among(lines: Lines, numbers: Sequence[int]) -> list[int]:
    """Where a script says that one of its commands failed, the reason stands just before, however much follows."""
    exits = [number for number in numbers if _is_an_exit(lines[number])]
    return exits if len(exits) <= _MOST_EXITS else []


def error_within(text: str, start: int, stop: int) -> int | None:
    """Where the first report of an error starts, in a part of a long line."""
    found = re.compile(_REPORT_WITHIN).search(text, start, stop)
    if found is None:
        return None
    return max(text.rfind(" ", start, found.start()) + 1, found.start() - _LONGEST_ERROR_NAME, start)


@per_line
def severity(line: str) -> float:
    if len(line) > _LOOKED_AT and error_within(line, _LOOKED_AT, len(line)) is not None:
        return max(severity(line[:_LOOKED_AT]), MENTIONS_AN_ERROR)
    text = line[:_LOOKED_AT]
    if text.startswith("##[error]") or _is_an_exit(text):
        return REPORTS_AN_ERROR
    if not mentions_trouble(text) and '"level"' not in text:
        return WARNS if re.match(_PLACE, text) and not re.search(_DID_NOT_FAIL, text) else 0
    if (report := report_in(text)) and not re.search(_DID_NOT_FAIL, text.removesuffix(report)):
        return WARNS if re.match(r"(?i)(?:php |npm )?\S*warn|w: ", report) else REPORTS_AN_ERROR
    lowered = text.lower()
    if not re.search(_AN_ERROR_WORD, lowered):
        is_remark = re.search(_A_WARNING_WORD, lowered) or re.match(_PLACE, text)
        return WARNS if is_remark and not re.search(_DID_NOT_FAIL, text) else 0
    if re.search(_DID_NOT_FAIL, text) or not re.search(_AN_ERROR_WORD, re.sub(_NONE_OF_THEM, "", lowered)):
        return 0
    return WARNS if re.search(r"\bwarn(?:ing)?\b", lowered[:80]) else MENTIONS_AN_ERROR
