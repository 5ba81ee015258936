"""What the patterns must avoid to mean the same on every supported Python."""

import re

from support import ROOT


def test_no_group_is_repeated_possessively():
    """Before 3.11.5, Debian 12's Python among them, `(?:(?!C).)++` matches "ABC" in "ABCD". Write `(?>(?:…)+)`."""
    sources = [path for folder in ("fonn", "adapters", "store") for path in (ROOT / folder).rglob("*.py")]
    # It holds the tables' patterns with their pieces filled in, each of which is a group.
    sources.append(ROOT / "adapters" / "index.json")
    found = [
        f"{path.name}:{number}"
        for path in sources
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        if re.search(r"(?<!\\)\)(?:[*+?]|\{\d*,?\d*\})\+", line)
    ]
    assert found == []
