"""What a file's name says about whether it is a log. In doubt it is none, and so stays exact."""

from __future__ import annotations

import re

from fonn.shell.traits import word_set

_LOG_WORDS = word_set("log logs err stderr")
_OPEN_ENDINGS = _LOG_WORDS | word_set("txt out output stdout tmp tap")
_KEPT_WORDS = word_set("""
    expected expect want golden goldens fixture fixtures testdata snapshot snapshots snap baseline approved
    readme changelog change changes license requirements constraints
""")
_DATA_WORDS = word_set("data dataset input sample samples reference seed")
_FIXTURE_FOLDERS = word_set("expected golden goldens fixtures __fixtures__ testdata snapshots __snapshots__ baselines")
_OLD_COPIES = word_set("old bak")


def may_be_a_log(word: str) -> bool:
    """It is not named like a fixture, data, a document or source code."""
    folders, words, ending = _parts(word)
    if not words or (ending and ending not in _OPEN_ENDINGS):
        return False
    if ending not in _LOG_WORDS and not _DATA_WORDS.isdisjoint(words):
        return False
    return _KEPT_WORDS.isdisjoint(words) and _FIXTURE_FOLDERS.isdisjoint(folders)


def is_named_like_a_log(word: str) -> bool:
    """`build.log`, `build.log.2`, `build-log.txt`, `logs/latest`. `results.out` and `output.txt` may be data."""
    folders, words, _ = _parts(word)
    is_named_so = not _LOG_WORDS.isdisjoint([*words, *folders[-1:]]) or words == ["nohup", "out"]
    return is_named_so and may_be_a_log(word)


def _parts(word: str) -> tuple[list[str], list[str], str]:
    """The folders, the words of the name, and its ending before any number or date."""
    *folders, name = word.replace("\\", "/").lower().split("/")
    endings = name.split(".")[1:]
    while endings and (endings[-1] in _OLD_COPIES or re.fullmatch(r"[\d_-]*|\$.*", endings[-1])):
        endings.pop()
    return folders, re.findall(r"[^\W\d_]+|\d+", name), "".join(endings[-1:])
