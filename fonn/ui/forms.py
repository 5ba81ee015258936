"""Reading a request's values, and refusing it with a message for the user."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from http import HTTPStatus

from fonn.nested import parsed


class Refusal(Exception):
    """The request cannot be served. The message is for the user."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Form:
    """A query, or a body's JSON object. Each method raises `Refusal` for a value of the wrong kind."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    @classmethod
    def of_body(cls, body: bytes) -> Form:
        values = parsed(body)
        if not isinstance(values, dict):
            raise Refusal(HTTPStatus.BAD_REQUEST, "The request is not a JSON object.")
        return cls(values)

    def text(self, name: str) -> str:
        value = self._values.get(name, "")
        if not isinstance(value, str):
            raise _must_be(name, "a string")
        return value

    def texts(self, name: str) -> list[str]:
        values = self._values.get(name)
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise _must_be(name, "a list of strings")
        return values

    def choice(self, name: str, choices: Sequence[str]) -> str | None:
        if (value := self.text(name)) and value not in choices:
            raise _must_be(name, f"one of {', '.join(choices)}")
        return value or None

    def number(self, name: str, least: int, most: int) -> int | None:
        if (value := self._values.get(name)) is None or not (text := str(value).strip()):
            return None
        try:
            if least <= (number := int(text.replace(",", ""))) <= most:
                return number
        except ValueError:
            pass
        raise _must_be(name, f"a whole number from {least:,} to {most:,}")

    def time(self, name: str) -> float | None:
        if not (text := self.text(name)):
            return None
        try:
            if math.isfinite(seconds := float(text)):
                return seconds
        except ValueError:
            pass
        raise _must_be(f"value of {name}", "a time in seconds")


def _must_be(name: str, kind: str) -> Refusal:
    return Refusal(HTTPStatus.BAD_REQUEST, f"The {name.replace('_', ' ')} must be {kind}.")
