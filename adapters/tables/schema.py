"""What a table may hold. `checked` refuses a wrong one, and puts a right one in the form that the interpreter runs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import product
from typing import TYPE_CHECKING, Any

from fonn.adapters.shared.rebuilding import PROGRESS_SIGNS
from fonn.adapters.tables.patterns import TableGrammar

if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Compile, Entry

_RESERVED = ("identical", "counting", "blocks", "similar", "diff", "ci_steps", "rules", "cleanup", "budget")
KEEPS = ("first", "last", "before_trouble", "before_output", "heading", "largest")
_KEPT_BY_DEFAULT = ["last", "before_trouble", "heading"]
_PATTERNS, _TEXTS, _SECTIONS = "a pattern or a list of patterns", "a string or a list of strings", "a list of tables"
_TYPES = {str: "a string", bool: "true or false", int: "a whole number", dict: "a table"}


def _patterns(keys: str) -> dict[str, object]:
    return dict.fromkeys(keys.split(), _PATTERNS)


KEYS: dict[str, dict[str, object]] = {
    "": {"name": str, "description": str, "cues": _TEXTS, "patterns": dict, "told_twice": bool}
    | _patterns("sign totals errors warnings padded")
    | dict.fromkeys(("rows", "diagnostics", "failures", "samples"), _SECTIONS),
    "rows": {"label": str, "keep": _TEXTS, "fewest": int}
    | _patterns("match asked_by unless after until before heads_until titles"),
    "diagnostics": {"unique": bool, "label": str}
    | _patterns("match second heading details notes source underline needless last"),
    "failures": {"is_error": bool, "progress": str}
    | _patterns("match second heading until last source needs_source rerun output")
    | _patterns("frames library_frames frames_asked_by"),
    "samples": {"command": str, "exit_code": int, "output": str, "keeps": _TEXTS, "hides": _TEXTS},
}
_REQUIRED = {
    "": ("name", "cues"),
    "rows": ("match", "label"),
    "diagnostics": ("match",),
    "failures": ("match",),
    "samples": ("output", "keeps"),
}
_GROUPS = {("failures", "frames"): ("place",)}
_GROUPS_OF_AN_OPENING = {"diagnostics": ("place", "message"), "failures": ("name",)}
_MUST_TELL_LINES_APART = ("sign", "totals", "match", "underline", "library_frames")
_MAY_BE_HIDDEN = {
    "rows": ("match", "titles"),
    "diagnostics": ("match", "second", "heading", "underline", "source", "notes", "details", "needless"),
    "failures": ("library_frames",),
}
_ESCAPE_OR_PIECE = re.compile(r"\\[pPN]\{[^}]*\}|\\.|\{([A-Za-z_]\w*)\}", re.DOTALL)


class TableError(ValueError):
    """`path` leads to the key, as in `("rows", 2, "match")`."""

    def __init__(self, path: tuple[str | int, ...], problem: str) -> None:
        where = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
        super().__init__(f"{where} {problem}".lstrip())
        self.path = path


def checked(written: Mapping[str, object], compile: Compile, join: bool = False) -> Entry:
    """The table with every pattern in a list, its pieces filled in, and the grammars for the guard.

    `join` makes one pattern of those under a key that name no group. That is quicker, but renumbers their groups.
    """
    checker = _Checker(compile, join)
    checker.add_pieces(next((value for key, value in written.items() if key.lower() == "patterns"), {}))
    table = checker.section("", written, ())
    table.pop("patterns", None)
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", table["name"]):
        raise TableError(("name",), "must start with a letter, and hold only a-z, 0-9, _ and -")
    if table["name"] in _RESERVED:
        raise TableError(("name",), f"cannot be any of {', '.join(_RESERVED)}: fonn's own folds have those names")
    if not any(key in table for key in ("sign", *_MAY_BE_HIDDEN)):
        raise TableError((), "needs rows, diagnostics, failures or a sign")
    table["grammars"] = {name: checker.grammar(name, table[name]) for name in _MAY_BE_HIDDEN if name in table}
    return table


class _Checker:
    def __init__(self, compile: Compile, join: bool) -> None:
        self._compile = compile
        self._join = join
        self._pieces: dict[str, str] = {}

    def add_pieces(self, pieces: object) -> None:
        for name, piece in pieces.items() if isinstance(pieces, dict) else ():
            path = ("patterns", name)
            self._pieces[name] = "|".join(self._pattern(one, path) for one in _strings(piece, path, _PATTERNS))

    def section(self, name: str, written: Mapping[str, object], path: tuple[str | int, ...]) -> Entry:
        section: Entry = {}
        for spelling, value in written.items():
            key = spelling.lower().replace("-", "_")
            if key not in KEYS[name]:
                raise TableError((*path, spelling), _unknown(key, name))
            section[key] = self._value(name, key, value, (*path, spelling))
        for key in _REQUIRED[name]:
            if not section.get(key):
                raise TableError(path, f"needs the key {key}, with something in it")
        if "label" in section or "needless" in section:
            section["label"] = " ".join(section.get("label", "").split())
            if not section["label"] or any(map(str.isdigit, section["label"])):
                raise TableError((*path, "label"), "must say in words, with no digit, what the hidden lines are")
        if section.get("progress", "").strip(PROGRESS_SIGNS):
            raise TableError((*path, "progress"), f"may hold only the signs {' '.join(PROGRESS_SIGNS)}")
        if name == "rows":
            _check_rows(section, path)
        if name in _GROUPS_OF_AN_OPENING:
            self._check_opening(section, _GROUPS_OF_AN_OPENING[name], path)
        if name == "":
            section["name"] = section["name"].lower()
        return {key: value for key, value in section.items() if value != [] or key == "keep"}

    def _check_opening(self, section: Entry, groups: tuple[str, ...], path: tuple[str | int, ...]) -> None:
        for first, second, last in product(*(section.get(key) or [""] for key in ("match", "second", "last"))):
            found = {*self._compile(first).groupindex, *self._compile(second).groupindex}
            found |= {"place"}.intersection(self._compile(last).groupindex)
            for name in groups:
                if name not in found:
                    raise TableError((*path, "match"), f"needs a group (?P<{name}>...) in '{first}'")

    def _value(self, section: str, key: str, value: Any, path: tuple[str | int, ...]) -> object:
        kind = KEYS[section][key]
        if isinstance(kind, type):
            if type(value) is not kind:
                raise TableError(path, f"must be {_TYPES[kind]}, not {value!r}")
            return value
        if kind == _SECTIONS:
            sections = [value] if isinstance(value, dict) else value
            if not isinstance(sections, list) or not all(isinstance(one, dict) for one in sections):
                raise TableError(path, f"must be {kind}, not {value!r}")
            return [self.section(key, one, (*path, number)) for number, one in enumerate(sections, 1)]
        texts = _strings(value, path, str(kind))
        if kind == _TEXTS:
            return texts
        patterns = [self._pattern(text, path) for text in texts]
        for text, pattern in zip(texts, patterns, strict=True):
            for name in _GROUPS.get((section, key), ()):
                if name not in self._compile(pattern).groupindex:
                    raise TableError(path, f"needs a group (?P<{name}>...) in '{text}'")
            if key in _MUST_TELL_LINES_APART and self._takes_any_text(pattern):
                raise TableError(path, f"takes any text with '{text}'; spell out what only this tool prints")
        plain = [pattern for pattern in patterns if "(?P<" not in pattern and not self._takes_any_text(pattern)]
        if self._join and plain:
            return [*(pattern for pattern in patterns if pattern not in plain), "|".join(plain)]
        return patterns

    def _pattern(self, text: str, path: tuple[str | int, ...]) -> str:
        def filled(found: re.Match[str]) -> str:
            if found[1] and found[1] not in self._pieces:
                raise TableError(path, f"uses {found[0]}, which is not among the patterns above it; a brace is \\{{")
            return f"(?:{self._pieces[found[1]]})" if found[1] else found[0]

        pattern = _ESCAPE_OR_PIECE.sub(filled, text)
        if "\n" in pattern:
            raise TableError(path, "has a line break, but a pattern matches one line; write a list")
        try:
            self._compile(pattern)
        except (re.error, ValueError) as error:
            raise TableError(path, f"has the broken pattern '{text}': {error}") from None
        return pattern

    def _takes_any_text(self, pattern: str) -> bool:
        return not TableGrammar([pattern], (), self._compile).is_sound

    def grammar(self, name: str, sections: list[Entry]) -> tuple[list[str], list[str]]:
        """The patterns that vouch for a line by themselves, and those that need such a line beside them."""
        patterns = dict.fromkeys(
            one for entry in sections for key in _MAY_BE_HIDDEN[name] for one in entry.get(key, ())
        )
        free = [pattern for pattern in patterns if self._takes_any_text(pattern)]
        above_underlines = [".*"] if any("underline" in entry for entry in sections) else []
        return [pattern for pattern in patterns if pattern not in free], free + above_underlines


def _strings(value: object, path: tuple[str | int, ...], kind: str) -> list[str]:
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise TableError(path, f"must be {kind}, not {value!r}")
    if not all(map(str.strip, texts)):
        raise TableError(path, "has a blank entry")
    return texts


def _unknown(key: str, section: str) -> str:
    if section and key in KEYS[""]:
        return f"is not a key of {section}; move it above the table's first section"
    if close := get_close_matches(key, KEYS[section], 1):
        return f"is not a key; did you mean {close[0]}?"
    return f"is not a key; the keys are {', '.join(KEYS[section])}"


def _check_rows(rows: Entry, path: tuple[str | int, ...]) -> None:
    rows["keep"] = [word.lower().replace("-", "_") for word in rows.get("keep", _KEPT_BY_DEFAULT)]
    for word in rows["keep"]:
        if word not in KEEPS:
            raise TableError((*path, "keep"), f"may hold {', '.join(KEEPS)}, and not {word!r}")
    if "until" in rows and "after" not in rows:
        raise TableError((*path, "until"), "needs after, which says where the rows start")
