"""The promises, on real outputs that are cut up, mixed and repeated."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support import all_cases, assert_accounted_for

from fonn import limits
from fonn.engine import archiving, render
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings import LEVELS, Settings
from fonn.store.record import Record, new_id, to_bytes, to_text

OUTPUTS = [case.text.splitlines(keepends=True) for case in all_cases()]


@st.composite
def outputs(draw):
    parts = []
    for _ in range(draw(st.integers(1, 4))):
        lines = OUTPUTS[draw(st.integers(0, len(OUTPUTS) - 1))]
        start = draw(st.integers(0, len(lines) // 2))
        parts += lines[start : start + draw(st.integers(20, 200))] * draw(st.integers(1, 2))
        parts += [draw(st.text(max_size=40)) + "\n"] * draw(st.sampled_from([0, 1, 60]))
    return "".join(parts)


@settings(max_examples=200)
@given(outputs(), st.sampled_from(LEVELS))
def test_changed_output_is_shorter_accounted_for_and_final(text, level):
    delivered = decide(Observation(text), Settings(level=level)).text
    if delivered != text:
        assert len(delivered) <= len(text) - limits.MIN_SAVING
        assert_accounted_for(text, delivered)
    assert decide(Observation(delivered), Settings(level=level)).text == delivered


@settings(max_examples=200)
@given(outputs(), st.integers(limits.MIN_BUDGET, 6_000))
def test_a_budget_is_never_exceeded(text, budget):
    decision = decide(Observation(text, budget=budget), Settings())
    if decision.checks[1].passed and len(text) > budget + limits.MIN_SAVING:
        assert render.size(decision.text) <= budget
        assert_accounted_for(text, decision.text)


@settings(max_examples=40)
@given(st.binary())
def test_the_archive_returns_any_bytes(data):
    record = Record(id=new_id(), original=to_text(data), proposed="", command=to_text(data))
    archiving.save(record, Settings())
    assert to_bytes(archiving.find(archiving.opened(), record.id).original) == data
