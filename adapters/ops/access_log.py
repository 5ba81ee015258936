"""Access logs of nginx, gunicorn, Flask, uvicorn and Django: successful requests to a busy route.

A row that gives the request's duration is not read, and stays.
"""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import shape
from fonn.adapters.shared.trouble import mentions_trouble

CUES = (' HTTP/1.1" 20', ' HTTP/1.0" 20', ' HTTP/2.0" 20')

# What a logging library puts first: a time, the level, the logger's name.
_LOGGER = r"(?:\[?\d{4}-\d\d-\d\d[ T][\d:.,]{8,15}Z?\]? (?:- )?)?(?:\[?INFO\]?(?:[: -]++[a-z_.]{1,40}+)?[: -]++)?"
_CLIENT = r"(?P<client>[\da-f.:]{3,46}?)(?::\d{1,5})?"
_TIME = r"\[\d\d/[A-Z][a-z]{2}/\d{4}[ :][\d:]{8}(?: [+-]\d{4})?\]"
_REQUEST = r'"(?P<request>[A-Z]{3,7} /\S{0,2000}) HTTP/[\d.]{1,3}"'
_SIZE = r'(?:-|\d++)(?: "[^"]{0,2000}+"){0,3}'
_SUCCESS = r"(?P<status>20[0-6]|304)"
# The Common Log Format with its variants, as Werkzeug, nginx and gunicorn write it; Django's; and uvicorn's.
_SERVED = Grammar(
    rf"{_LOGGER}(?:{_CLIENT} - (?:- )?)?(?:{_TIME} )?{_REQUEST} {_SUCCESS} "
    rf"(?:{_SIZE}|OK|Created|Accepted|No Content|Partial Content|Not Modified)"
)
# With fewer, each request may be one that the reader made on purpose.
_FEWEST_TO_ONE_ROUTE = 12


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    by_route: dict[tuple[str | None, ...], list[int]] = {}
    for index, line in enumerate(lines):
        if " HTTP/" in line and (row := _SERVED(line)):
            by_route.setdefault((row["client"], shape(row["request"]), row["status"]), []).append(index)
    routine = {index for rows in by_route.values() if len(rows) >= _FEWEST_TO_ONE_ROUTE for index in rows[1:-1]}
    for index in sorted(routine):
        if not _is_beside_trouble(lines, index, routine):
            marks.noise(index, index + 1, "more successful requests", _SERVED, count=1)


def _is_beside_trouble(lines: Lines, index: int, routine: set[int]) -> bool:
    """The row next to a warning or an error says which request caused it."""
    return any(other not in routine and mentions_trouble(lines[other]) for other in (index - 1, index + 1))
