import marshal
import re
from pathlib import Path

import pytest

from fonn import paths
from fonn.pattern_cache import PatternCache

PATTERN = r"(?P<name>[a-zé]++)=(\d{1,3})(?!x)"


@pytest.fixture
def cache():
    Path(paths.data_dir()).mkdir(parents=True)
    return Path(paths.data_dir(), "patterns.cache")


def found(flags=0):
    re.purge()
    with PatternCache():
        return [(match["name"], match[2]) for match in re.finditer(PATTERN, "Café=12 b=3x", flags)]


def test_the_next_hook_gets_the_same_pattern_without_parsing_it(cache, monkeypatch):
    assert (found(), found(re.IGNORECASE)) == ([("afé", "12")], [("Café", "12")])
    with monkeypatch.context() as patch:
        patch.setattr(re._parser, "parse", None)
        again = found(), found(re.IGNORECASE)
    assert again == ([("afé", "12")], [("Café", "12")])


def test_a_damaged_cache_or_another_pythons_is_not_used(cache):
    found()
    python, known = marshal.loads(cache.read_bytes())
    other_pattern = {(PATTERN, 0): marshal.dumps([PATTERN, 32, [0], 0, {}, (None,)])}
    for data in (
        b"",
        b"\xff" * 9,
        cache.read_bytes()[:-9],
        marshal.dumps((python, dict.fromkeys(known, b"?"))),
        marshal.dumps(("2.7", other_pattern)),
    ):
        cache.write_bytes(data)
        assert found() == [("afé", "12")]


def test_it_makes_no_folder_and_leaves_re_as_it_was():
    usual = re._compiler.compile, re._compiler._sre.compile
    assert found() == [("afé", "12")]
    with pytest.raises(re.error), PatternCache():
        re.compile("(")
    assert (re._compiler.compile, re._compiler._sre.compile) == usual
    assert not Path(paths.data_dir()).exists()
