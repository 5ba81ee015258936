"""Scripts that are written into the command, as in `python -c …`: whether they show data."""

from __future__ import annotations

import re
from collections.abc import Sequence

_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "deno", "bun")
_READS_DATA = (
    r"\.read(?:lines|_text|_bytes)?\(|readFile|file_get_contents|readfile|File\.read|getsource|\bin open\(|"
    r"\.(?:execute|fetchall)\("
)
_WRITES_A_FILE = r"\.write(?:lines|_text|_bytes)?\(|writeFile|file_put_contents|\bdump\("
# A quote that is never closed takes the rest, so that it costs one pass.
_COMMENT_OR_STRING = (
    r"(?<!\S)# [^\n]*+|(?P<prefix>\b[fF][rR]?|\b[rR][fF])?"
    r"""(?P<quote>'{3}|"{3}|'|")(?>(?:\\.|(?!(?P=quote))[^\\])*)(?P<closed>(?P=quote))?"""
)
_LONGEST_SCRIPT = 100_000
_SAYS_FIXED_WORDS = r"\b(?:print|console\.log|exit|SystemExit)\(\s*(?:TEXT|\d*)\s*\)"
_MAY_PRINT = (
    r"(?i)print|std(?:out|err)|console|\becho\b|\bputs\b|\bpp?(?: \w|\()|\bsay\b|readfile\(|var_dump|"
    r"logg(?:ing|er)|warn|subprocess|system|spawn|\bexec|os\.write|writeSync|exit\(|display|show"
)


def is_interpreter(name: str) -> bool:
    return name.startswith(_INTERPRETERS) or name == "py"


def shows_data(name: str, words: Sequence[str], heredoc: str) -> bool:
    if name in ("perl", "ruby") and any(re.fullmatch(r"-[lawi0-9]*[np][lae]*", word) for word in words):
        return not any(re.match(r"-[lawnp0-9]*i", word) for word in words)
    if not heredoc and {"-c", "-e", "-p", "-r"}.isdisjoint(words[1:3]):
        return False
    script = "\n".join((*words[1:], heredoc))
    if not re.search(_READS_DATA, script):
        return False
    return "-p" in words[1:3] or not _only_edits(script)


def _only_edits(script: str) -> bool:
    """The new text of an edit often holds a `print`, so what stands in quotes does not count."""
    if len(script) > _LONGEST_SCRIPT or "/dev/" in script:
        return False
    code = re.sub(_COMMENT_OR_STRING, _placeholder, script, flags=re.DOTALL)
    return bool(re.search(_WRITES_A_FILE, code)) and not re.search(_MAY_PRINT, re.sub(_SAYS_FIXED_WORDS, "", code))


def _placeholder(found: re.Match[str]) -> str:
    if found[0].startswith("#"):
        return ""
    if not found["closed"]:
        return "print(VALUES)"
    holds_values = found["prefix"] or (found[0].startswith('"') and ("#{" in found[0] or "$" in found[0]))
    return "VALUES" if holds_values else "TEXT"
