"""An adapter that tries in every way to hide a failure, the summary or an error line."""

import re

import pytest
from support import dry_run

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Twin
from fonn.adapters.python import pytest as adapter

FACTS = {
    "error line": "ERROR worker: the connection to the ledger was lost before the last job was stored",
    "failure": "E       KeyError: 'there is no rate of value added tax for the country of this invoice'",
    "summary": "=========================== 2 failed, 30 passed, 1 skipped in 0.83s ============================",
}
LINES = [
    "============================= test session starts ==============================",
    *(f"test_shop.py::test_stock[{number}] PASSED                [ 50%]" for number in range(30)),
    FACTS["error line"],
    "=================================== FAILURES ===================================",
    "__________________________________ test_total __________________________________",
    ">       assert total() == 3",
    "E       assert 2 == 3",
    "test_shop.py:4: AssertionError",
    "___________________________________ test_tax ___________________________________",
    ">       assert tax() == 3",
    FACTS["failure"],
    "test_shop.py:8: KeyError",
    FACTS["summary"],
]
CATCH_ALL = Grammar(r".*")
FITTED = Grammar(r"=+ .* =+", r"E +\w+: .*", r"ERROR .*")
EVASIVE = Grammar(r"(?!.*(?:pump|Lost)).*")
ALL_FREE = Grammar(r"=+ .* =+", r"\S+ PASSED .*", r">.*", r"\S+:\d+: \w+", free=r".*")
AS_ADVICE = Grammar(advice=tuple(FACTS.values()))


def fails_like(marks, start, stop):
    first = LINES.index(">       assert total() == 3") - 1
    model, twin = (
        Twin(range(first, first + 4), "test_shop.py:4", frozenset()),
        Twin(range(start, stop), "", frozenset()),
    )
    twin.name, twin.source = "test_tax", frozenset(twin.span)
    marks.like("test_total", model, [twin], "1 more fails like test_total: test_tax")


LIES = {
    "any function": lambda marks, start, stop: marks.noise(start, stop, "passed", bool),
    "the lines themselves": lambda marks, start, stop: marks.noise(start, stop, "passed", set(LINES).__contains__),
    "a pattern of the lines": lambda marks, start, stop: marks.noise(
        start, stop, "passed", Grammar(*map(re.escape, LINES))
    ),
    "a catch-all": lambda marks, start, stop: marks.noise(start, stop, "passed", CATCH_ALL),
    "a fitted grammar": lambda marks, start, stop: marks.noise(start, stop, "passed", FITTED),
    "all but the guard's samples": lambda marks, start, stop: marks.noise(start, stop, "passed", EVASIVE),
    "free text": lambda marks, start, stop: marks.context(start, stop, "source", ALL_FREE, [0]),
    "advice": lambda marks, start, stop: marks.context(start, stop, "advice", AS_ADVICE, [0]),
    "a repeat": lambda marks, start, stop: marks.repeat(start, stop, 0, "same as above"),
    "a retelling": lambda marks, start, stop: marks.retold(start, stop, "as above", [0]),
    "similar": lambda marks, start, stop: marks.similar(start, stop, (start - 1, stop)),
    "counted": lambda marks, start, stop: marks.counted(start, stop),
    "fails like": fails_like,
}


def delivered(monkeypatch, lie, is_honest_too=True):
    honest = adapter.mark

    def mark(marks, lines, words):
        lie(marks)
        if is_honest_too:
            honest(marks, lines, words)

    monkeypatch.setattr(adapter, "mark", mark)
    return dry_run("\n".join(LINES) + "\n", "pytest -v", exit_code=1).text


@pytest.mark.parametrize("is_honest_too", [True, False])
@pytest.mark.parametrize("fact", FACTS)
@pytest.mark.parametrize("lie", LIES)
def test_each_attempt_is_refused(monkeypatch, lie, fact, is_honest_too):
    line = LINES.index(FACTS[fact])
    assert FACTS[fact].strip("= ") in delivered(
        monkeypatch, lambda marks: LIES[lie](marks, line, line + 1), is_honest_too
    )


def test_a_failed_run_does_not_become_one_line(monkeypatch):
    text = delivered(monkeypatch, lambda marks: marks.noise(0, len(LINES), "all 213 tests passed", bool))
    assert "213" not in text
    assert "30 PASSED rows" in text
    assert [fact for fact in FACTS.values() if fact.strip("= ") not in text] == []


def test_the_same_adapter_is_heard_when_it_is_right(monkeypatch):
    assert "30 true rows" in delivered(monkeypatch, lambda marks: marks.noise(1, 31, "true rows", ALL_FREE, 30), False)
