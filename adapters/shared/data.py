"""The one test for "this is data": of a whole text, of its opening, and of a single row. Data stays exact."""

from __future__ import annotations

import re
from collections.abc import Sequence

_SAMPLE = 8192
_LOOKED_AT = 1_000
_PATCH = r"diff (?:--git|--cc|-[a-zA-Z]+) |--- [^\n]*\n\+\+\+ |From [0-9a-f]{40} "
_OPENS_A_DOCUMENT = r'\s*(?:\{\s*"|\[\s*[\n{"]|<[?!]|<html|<svg)'
_ROW = (
    r"\s*[\[\]{}(]*[-+\d.][-+\d.,;|eE\s\[\]()]*$(?<=[\d,\])])|"  # numbers alone
    r'\s*(?:"|\{"|[\[\]{}],?$|(?:null|true|false),$)|'  # JSON
    r"\|.*\|$|[^,;|\t]*(?:[,;|\t](?! )[^,;|\t]*){2,}$|[^\s,|]+[,|][^\s,|]+$|"  # cells
    r"\s*(?:\([^,]*,.*\)|\{[^:]*:.*\}|\[['\"\d][^,\]]*,.*\]),?$|"  # a tuple, a dict or a list
    r"[0-9a-f]{6,16}:? +(?:[0-9a-f]{2,4} ){2}|(?:[0-9a-f]{2,4} ){8}"  # hex
)
_SOURCE_ROW = (
    r"\s*(?:- )?[\w./-]+:(?: \S+)?$|\s*- \S+$|\s*</?\w.*>$|\s*[\w.\[\]\"'-]+ = |.*[{};]$|"
    r"\s*(?:def|class|import|from|return|if|elif|else|for|while|with|try|except|raise)\b|\s*(?:#|//) "
)
_LOG_KEYS = ('"msg":', '"message":', '"event":', '"level":', '"severity":', '"@m":', '"@mt":')

JSON = "JSON"


def kind_of_document(text: str) -> str:
    """What the text is, if it is a document that a change could break; otherwise the empty string."""
    head = text[:_SAMPLE].lstrip("\ufeff \t\r\n")
    end = text[-_SAMPLE:].rstrip()[-1:]
    if head[:1] + end in ("{}", "[]") and _is_json(text):
        return JSON
    if end == ">" and head[:15].lower().startswith(("<?xml", "<!doctype", "<html", "<svg")):
        return "markup"
    if head.startswith(("diff ", "--- ", "From ")) and re.match(_PATCH, head):
        return "a patch"
    if _is_table(head, text[-_SAMPLE:]):
        return "a table of data"
    return ""


def opens_a_document(text: str) -> bool:
    """For an output that is not finished: JSON and markup are known for sure only once they are complete."""
    return re.match(_OPENS_A_DOCUMENT, text[:_SAMPLE]) is not None


def looks_like_data(line: str) -> bool:
    """A row of a table, a hex dump or JSON: equal rows of data are data."""
    return re.match(_ROW, line[:_LOOKED_AT]) is not None


def is_in_columns(line: str) -> bool:
    """A row of a table that is laid out for people, with bars, tabs or gaps between its cells."""
    text = line[:_LOOKED_AT].strip()
    if "\t" in text or "│" in text or " | " in text:
        return True
    return sum(1 for cell in text.split("  ") if cell) >= 3


def is_log_record(line: str) -> bool:
    """One line of a log that is written as JSON."""
    return line.startswith('{"') and line.endswith("}") and any(key in line for key in _LOG_KEYS)


def is_mostly_source(lines: Sequence[str], spans: Sequence[range]) -> bool:
    """Whether a program printed code, YAML or the like, which its reader may want to copy."""
    step = sum(map(len, spans)) // 200 + 1
    sample = [lines[index][:_LOOKED_AT] for span in spans for index in span[::step] if lines[index].strip()]
    is_source = re.compile(_SOURCE_ROW).match
    return sum(1 for line in sample if is_source(line)) > 0.6 * len(sample)


def _is_table(head: str, tail: str) -> bool:
    """Whether the rows at both ends have the same number of cells, as in a CSV file or a query's result."""
    rows = [*head.split("\n", 21)[:-1], *tail.rstrip().rsplit("\n", 5)[1:]]
    for separator in ",|;":
        if len(rows) > 10 and rows[0].count(separator) >= 2 and f"{separator} " not in rows[0] and "%|" not in head:
            return len({re.sub(r'"[^"]*"', "", row).count(separator) for row in rows}) == 1 and "\x1b" not in head
    return False


def _is_json(text: str) -> bool:
    """One document, or one on each line. Only the first is parsed."""
    import json

    text = text.lstrip("\ufeff \t\r\n")
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except RecursionError:
        return True
    except ValueError:
        return False
    rest = text[end : end + _SAMPLE]
    return not rest.strip() or (rest[0] in "\r\n" and rest.lstrip()[0] in "{[")
