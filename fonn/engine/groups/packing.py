"""Filling markers with a list. Each marker repeats the headings that its own entries need."""

from __future__ import annotations

from fonn.engine.render import LONGEST_NOTE, clipped


class Packer:
    """Entries stand under a file, then under a line of it, and then in braces behind the prefix that they share."""

    def __init__(self, opening: str, between: str = " | ") -> None:
        self._opening = opening
        self._between = between
        self._texts: list[str] = []
        self._text = self._file = self._line = self._prefix = ""
        self._is_apart = False

    def add(self, entry: str, *, file: str = "", count: int = 0, line: str = "", prefix: str = "") -> None:
        """`count` is how many the file has in all, and is said where the file first comes up."""
        braced = f"{prefix}{{{entry}" if prefix else entry
        closing = "}" if self._prefix else ""
        lead = "more " if file == self._file else f"{count} " if count else ""
        alone = ": ".join(filter(None, (f"{lead}in {file}" if file else "", f"at :{line}" if line else "", braced)))
        if self._is_apart or file != self._file or (self._line and not line):
            more = f"{closing}; {alone}"
        elif line != self._line:
            more = f"{closing}; at :{line}: {braced}"
        elif prefix != self._prefix:
            more = closing + self._between + braced
        else:
            more = self._between + entry
        if self._text and len(self._text) + len(more) < LONGEST_NOTE:
            self._text += more
        else:
            self._end_marker()
            self._text = clipped(self._opening + alone, LONGEST_NOTE - len("}"))
        self._file, self._line, self._prefix, self._is_apart = file, line, prefix, False

    def add_apart(self, text: str) -> None:
        """Under no heading, and in no list with its neighbours."""
        self._is_apart = True
        self.add(text)
        self._is_apart = True

    def finished(self) -> list[str]:
        self._end_marker()
        return self._texts

    def _end_marker(self) -> None:
        if self._text:
            self._texts.append(self._text + ("}" if self._prefix else ""))
