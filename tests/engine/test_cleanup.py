import pytest
from hypothesis import given
from hypothesis import strategies as st

from fonn.engine import cleanup


@pytest.mark.parametrize(
    ("line", "cleaned"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]8;;file:///a\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("an unclosed \x1b]0;title", "an unclosed \x1b]0;title"),
        ("windows\r", "windows"),
        ("\r 10%\r 50%\r100%", "100%"),
        ("Read 1M words\rRead 2M words", "Read 2M words"),
        ("1/3\x1b[2K\x1b[1G2/3", "2/3"),
        ("10% loss 0.9\r20% loss 0.8\r30% lo", "20% loss 0.8\r30% lo"),
        ("1/3 has failed\r2/3", "1/3 has failed\r2/3"),
        ("\r00:01 +3: shows an error  \r00:01 +4 -1: adds up [E]  ", "00:01 +4 -1: adds up [E]"),
        ("00:01 +3: adds   the till is open\r00:01 +4: ends", "00:01 +3: adds   the till is open\r00:01 +4: ends"),
        ("old Mac line\ranother", "old Mac line\ranother"),
    ],
)
def test_clean_line(line, cleaned):
    assert cleanup.clean_lines(line + "\n") == [cleaned]


@pytest.mark.parametrize(
    ("line", "gaps", "shrunk"),
    [
        ("======== 4 failed ========", False, "=== 4 failed ==="),
        ("______ Test.____private____ ______", False, "___ Test.____private____ ___"),
        ("a      b   ", False, "a      b"),
        ("a      b ........ c", True, "a  b ... c"),
        ("_ _ _ _ _ _ _ _ ", False, "_ _ _"),
    ],
)
def test_padding(line, gaps, shrunk):
    assert cleanup.shrink_padding(line, gaps) == shrunk


def test_a_carriage_return_that_a_diff_compares_stays():
    original = ["- a\r", "+ a", "end"]
    shown = cleanup.clean_lines("\n".join(original))
    cleanup.restore_compared_returns(original, shown)
    assert shown == original


@given(st.text("a1% \n\r\b\x1b[]m\x07G\x0b\u2028"))
def test_line_numbers_are_the_originals(text):
    assert len(cleanup.clean_lines(text)) == len(cleanup.split_lines(text))
