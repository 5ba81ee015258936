"""One line of `fonn doctor`'s report."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    fix: str = ""
    """Only a problem has one."""
    notes: tuple[str, ...] = ()
    """What else is worth knowing about the subject, and is no fault."""
