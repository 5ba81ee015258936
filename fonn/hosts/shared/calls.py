"""A shell call as a transcript records it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property

from fonn.engine.observation import Observation
from fonn.store.record import ID_LENGTH, to_bytes

ONLY_A_PART = "the transcript holds only a part of the output"
NEEDS_REWRITE = "Codex ran the command from a script, which needs `fonn install codex --rewrite`"


@dataclass
class Call:
    key: str
    """The agent's own id for the call."""
    observation: Observation
    """As the hook would get it. `native_size` is the part of `read` that a replacement would stand in for."""
    read: int
    """How many characters the model really read."""
    out_of_reach: str = ""
    """Why no hook could replace this output, if none could."""
    uncounted: str = ""
    """Why a replay does not tell what fonn would have saved, if it does not."""
    stretch: tuple[str, int] = ("", 0)
    """The same for calls of one transcript with no edit by another tool, and no word from the user, between them."""

    @cached_property
    def digest(self) -> bytes:
        """The same for the copies of a call that a resumed or forked session makes."""
        parts = (self.key, self.observation.command, self.observation.text)
        return hashlib.blake2b(to_bytes("\0".join(parts)), digest_size=12).digest()

    @property
    def id(self) -> str:
        return self.digest.hex()[:ID_LENGTH]


def text_of(content: object) -> str:
    """The text of a tool's result, which is a string or a list of parts."""
    if isinstance(content, list):
        parts = (part.get("text") for part in content if isinstance(part, dict))
        return "\n".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""
