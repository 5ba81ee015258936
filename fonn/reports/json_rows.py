"""The JSON objects of a file: one a line, as agents write them, or as an array or indented, as `jq` saves them."""

from __future__ import annotations

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import IO, cast

from fonn import limits
from fonn.nested import Json
from fonn.store.compression import zstd

ERRORS = (OSError, UnicodeError, EOFError, zlib.error, zstd.ZstdError)
_BLANKS = "\ufeff\x1a \t\r\n"
_STARTS_A_DOCUMENT = re.compile(r"\[\s*(?:[{\]]|$)|\{$")
_BETWEEN_OBJECTS = re.compile(rf"[{_BLANKS},\[\]]*")
_DECODER = json.JSONDecoder(strict=False)

Row = tuple[int, Json | str]
"""The number of its first line, and the object or what is wrong with it."""


def read(file: io.BufferedReader) -> Iterator[Row]:
    """Raises one of `ERRORS`."""
    has_rows = False
    with _decoded(file) as text:
        for number, line in enumerate(_lines(text), 1):
            if line is None:
                yield number, _too_long()
            elif not has_rows and _STARTS_A_DOCUMENT.match(line.strip(_BLANKS)):
                yield from _rows_of_document(line + text.read(limits.MAX_PAYLOAD), number)
                return
            elif line.strip(_BLANKS):
                row = _row_of_line(line)
                has_rows = has_rows or isinstance(row, dict)
                yield number, row


def _decoded(file: io.BufferedReader) -> IO[str]:
    """A file's text, whether an agent compressed it or an editor saved it as UTF-16."""
    if file.peek(4).startswith(b"\x28\xb5\x2f\xfd"):
        file = io.BufferedReader(cast(io.RawIOBase, zstd.ZstdFile(file)))
    elif file.peek(2).startswith(b"\x1f\x8b"):
        file = io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=file)))
    if file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(file, "utf-16", "replace")
    return io.TextIOWrapper(file, "utf-8", "surrogateescape")


def _lines(text: IO[str]) -> Iterator[str | None]:
    """None stands for a line that is too long to hold."""
    while line := text.readline(limits.MAX_PAYLOAD):
        too_long = False
        while len(line) == limits.MAX_PAYLOAD and not line.endswith("\n"):
            too_long, line = True, text.readline(limits.MAX_PAYLOAD)
        yield None if too_long else line


def _too_long() -> str:
    return f"{limits.OVER_THE_LIMIT} {limits.MAX_PAYLOAD:,} characters"


def _row_of_line(line: str) -> Json | str:
    try:
        row = _DECODER.decode(line.strip(_BLANKS).removesuffix(","))
    except (ValueError, RecursionError):
        row = None
    return row if isinstance(row, dict) else "not one JSON object on one line"


def _rows_of_document(text: str, number: int) -> Iterator[Row]:
    """Lines no longer tell where a row starts, so nothing is read after a mistake."""
    if len(text) > limits.MAX_PAYLOAD:
        yield number, f"{_too_long()} for an array or indented JSON; save it with one object on each line"
        return
    start = stop = 0
    while (gap := _BETWEEN_OBJECTS.match(text, stop)) and gap.end() < len(text):
        number += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            row, stop = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            yield number, "the JSON that starts here is damaged or cut off, so the rest was not read"
            return
        yield number, row if isinstance(row, dict) else "not a JSON object"
