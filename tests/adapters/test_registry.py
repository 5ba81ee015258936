import pytest

from fonn.adapters import indexing, registry


@pytest.mark.parametrize("filler", [30_000, 499_990])
def test_every_cue_is_found_in_a_long_output_and_no_other(filler):
    before = [" " * filler]
    assert registry.suggested_by(before) == []
    for cues in registry.CUES.values():
        for cue in cues[:1] if filler > 100_000 else cues:
            lines = f"7{cue}7".split("\n")
            assert registry.suggested_by(before + lines) == registry.suggested_by([" ", *lines]) != []


def test_the_index_is_current():
    assert indexing.INDEX.read_text("utf-8") == indexing.index_text(), "run `python -m fonn.adapters.indexing`"
