"""What the JVM's loggers print below the level of a warning. It folds where a runner says that the tests passed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import indent, with_text
from fonn.adapters.shared.steps import fold_steps
from fonn.adapters.shared.trouble import reports_trouble

# Gradle indents what tests print.
_MARGIN = r"(?: {4})?"
_TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d++)?(?:Z|[+-]\d\d:?\d\d)?"
_THREAD = r"\[[^\]]{1,200}+\]"
_LEVEL = r"(?:INFO|DEBUG|TRACE)"
# Spring Boot's layouts, those of Logback and Log4j, and that of SLF4J's simple logger.
_EVENT = Grammar(
    rf"{_MARGIN}\[?{_TIME}\]? ++(?:{_THREAD} ++)?(?:{_LEVEL}|\[ ?{_LEVEL} ?\]) .*",
    rf"{_MARGIN}{_THREAD} {_LEVEL} [\w.$]++ - .*",
)
_BANNER_LINES = r"""
  .   ____          _            __ _ _
 /\\ / ___'_ __ _ _(_)_ __  __ _ \ \ \ \
( ( )\___ | '_ | '_| | '_ \/ _` | \ \ \ \
 \\/  ___)| |_)| | | | | || (_| |  ) ) ) )
  '  |____| .__|_| |_|_| |_\__, | / / / /
 =========|_|==============|___/=/_/_/_/"""
_BANNER = Grammar(
    *(_MARGIN + re.escape(line) for line in _BANNER_LINES.split("\n")[1:]),
    rf"{_MARGIN} :: Spring Boot :: ++\(v[\w.-]++\)",
)
# java.util.logging gives an event two lines.
_ORIGIN = Grammar(rf"{_MARGIN}\w{{3}} \d\d?, \d{{4}} \d\d?:\d\d:\d\d [AP]M [\w.$]++(?: [\w$<>]++)?")
_AFTER_AN_ORIGIN = Grammar(rf"{_MARGIN}(?:INFO|CONFIG|FINE|FINER|FINEST): .*")
# Hibernate prints statements past the logger, with `format_sql` over many lines, and describes its database.
_CLAUSES = (
    "select|from|where|and|or|on|(?:left|right|inner|cross|full) .*join|join|order by|group by|having|limit|offset|"
    "fetch|first|for|insert|into|values|update|set|delete|merge|create|alter|drop|add|references|primary key|"
    "foreign key|constraint|unique|call|union|case|when|then|else|end|next value|returning"
)
_TYPES = "(?:big|small|tiny)?int|(?:var)?char|text|bool|date|time|uuid|num|dec|float|double|enum"
_STATEMENT = Grammar(rf"{_MARGIN}Hibernate:(?: (?:/\*.*\*/ )?(?i:{_CLAUSES}|with)\b.*)?")
_PART_OF_A_STATEMENT = Grammar(
    rf" {{4,}}+(?:{_CLAUSES})\b[^:;]*+",
    r" {4,}+(?:[()?][^:;]*+|[\w\"`]++,?|[\w\"`]++[.(=][^:;]*+|[\w.\"`]++ [a-z]\w*\d_\d?\w*+,?)",
    rf" {{8,}}+[\w\"`]++ (?:{_TYPES})[^:;]*+",
)
_DATABASE = Grammar(
    r"\s++(?:Database (?:JDBC URL|driver|dialect|version)|Default catalog/schema|Autocommit mode|Isolation level|"
    r"JDBC fetch size|Pool|M(?:in|ax)imum pool size)(?:: | \[).*"
)
QUIET_ROWS = Grammar(_EVENT, _BANNER, _ORIGIN, _AFTER_AN_ORIGIN, _STATEMENT, _PART_OF_A_STATEMENT, _DATABASE)
_ASKING_PROPERTY = re.compile(
    r"(?i)^(?:-D)?(?:it\.)?test=|log(?:ging)?[._-]?level|show[._-]?(?:sql|standardstreams)|^-Ddebug\b"
).search
_EXCEPTION = re.compile(r"\s*+[\w$]++\.[\w.$]++(?:(?<=Exception)|(?<=Error))").match


def are_asked_for(words: frozenset[str], flags: Iterable[str]) -> bool:
    """Whoever picks tests to run, or turns logging up, may be there to read what they log."""
    return not words.isdisjoint(flags) or any(map(_ASKING_PROPERTY, words))


def quiet_rows(lines: Lines, span: range) -> list[int]:
    """A row stays if it reports trouble, or if an exception or more of its own message stays under it."""
    filled = with_text(lines, span.start, span.stop)
    quiet = {index for index in _rows(lines, filled) if not reports_trouble(lines[index])}
    for index, below in zip(filled[-2::-1], filled[:0:-1], strict=True):
        if index in quiet and below not in quiet and _goes_on(lines[index], lines[below]):
            quiet.remove(index)
    return sorted(quiet)


def fold_quiet_rows(marks: Marks, lines: Lines, chosen: list[int], whose: str, rows: Grammar = QUIET_ROWS) -> None:
    fold_steps(marks, lines, dict.fromkeys(chosen, f"log rows of {whose}"), rows)


def _rows(lines: Lines, filled: list[int]) -> Iterator[int]:
    in_statement = False
    for index in filled:
        line = lines[index]
        if in_statement and _PART_OF_A_STATEMENT(line):
            yield index
            continue
        in_statement = line.rstrip().endswith(":") and ("Hibernate:" in line or "hibernate.SQL" in line)
        if _EVENT(line) or _STATEMENT(line) or _BANNER(line) or _DATABASE(line):
            yield index
        elif _AFTER_AN_ORIGIN(line) and _ORIGIN(lines[index - 1]) and index > filled[0]:
            yield from (index - 1, index)


def _goes_on(row: str, below: str) -> bool:
    if _BANNER(row):
        return False
    return bool(row.rstrip().endswith(":") or indent(below) > indent(row) or _EXCEPTION(below) or _ORIGIN(row))
