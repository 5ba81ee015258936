"""What is stored for one output."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

# No vowels, so that an id spells nothing, and no characters that look alike.
_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
ID_LENGTH = 8
NOTE = "note"
"""The first adapter's name in the record of a note that was added to a part of its original."""


class ArchiveError(Exception):
    """The archive cannot do what was asked. The message is for the user."""


def new_id() -> str:
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in os.urandom(ID_LENGTH))


def is_id(text: str) -> bool:
    return len(text) == ID_LENGTH and not text.strip(_ALPHABET)


def tidy_id(text: str) -> str:
    """An id as it was meant, when it is copied with the footer's comma or retyped in capitals."""
    return text.strip(" ,.]").lower()


def is_note(adapters: Sequence[str]) -> bool:
    """Whether an archived output is one that a note told of. It replaced no text, and so saved none."""
    return tuple(adapters[:1]) == (NOTE,)


def to_bytes(text: str) -> bytes:
    """The bytes that a text was decoded from. A lone surrogate, which JSON can carry, is encoded as it stands."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "surrogatepass")


def to_text(data: bytes) -> str:
    """Decode without loss."""
    return data.decode("utf-8", "surrogateescape")


class Record:
    def __init__(
        self,
        *,
        id: str,
        original: str,
        proposed: str,
        agent: str = "",
        session: str = "",
        folder: str = "",
        command: str = "",
        exit_code: int | None = None,
        mode: str = "filter",
        level: str = "standard",
        adapters: Sequence[str] = (),
        native_size: int | None = None,
        budget: int | None = None,
        whole: bool = True,
        created: float | None = None,
    ) -> None:
        self.id = id
        self.original = original
        self.proposed = proposed
        self.agent = agent
        self.session = session
        self.folder = folder
        self.command = command
        self.exit_code = exit_code
        self.mode = mode
        self.level = level
        self.adapters = adapters
        self.native_size = len(original) if native_size is None else native_size
        self.budget = budget
        self.whole = whole
        self.created = time.time() if created is None else created
