"""The golden cases, and the contract that every adapter meets on them."""

import random
import re

import pytest
from support import CASES, all_cases, assert_accounted_for, dry_run, guarded, is_told, places_listed_in

from fonn.adapters import registry
from fonn.engine import cleanup
from fonn.engine.groups.group import is_diagnostic, place_of
from fonn.engine.reduction import Reduction
from fonn.settings import LEVELS, Settings
from fonn.shell.intent import read_intent
from fonn.store.record import to_bytes

each_case = pytest.mark.parametrize("case", all_cases(), ids=str)
LATER_OUTPUT = "".join(f"a later command printed this, row {letter}\n" for letter in "abcdef")


@each_case
def test_golden(case, request):
    decision = dry_run(case.text, case.command, exit_code=case.exit_code)
    if case.decoy:
        assert case.adapter not in decision.adapters
        return
    if request.config.getoption("--update-goldens"):
        case.golden.write_bytes(to_bytes(decision.text))
    assert to_bytes(decision.text) == case.golden.read_bytes()


@each_case
def test_facts_survive_every_level(case):
    assert case.keeps or case.decoy or not case.text, "a case names the facts that it must keep"
    for level in LEVELS:
        decision = dry_run(case.text, case.command, level, exit_code=case.exit_code)
        if decision.proposed:
            assert [fact for fact in case.keeps if not is_told(fact, decision.text)] == []
            assert_accounted_for(case.text, decision.text)


@each_case
def test_each_diagnostics_place_is_shown_or_listed_under_its_message(case):
    decision = dry_run(case.text, case.command, exit_code=case.exit_code)
    observation = decision.observation
    reduction = Reduction(observation, read_intent(observation.command, observation.shell), Settings())
    found = list(filter(is_diagnostic, reduction.findings.problems()))
    # Sass's warnings about a dependency are only counted after the first.
    found = [one for one in found if not re.match(r"node_modules/.*\.scss ", place_of(one))]
    hidden = {line for marker in decision.markers for line in range(marker.start, marker.stop)}
    told = {(place_of(one), one.message) for one in found if one.raised_at[0] not in hidden}
    for marker in decision.markers:
        for place in places_listed_in(marker.text):
            above = max(line for line in range(marker.start) if line not in hidden and reduction.shown[line].strip())
            told.update((place, one.message) for one in found if above in one.span)
    assert {(place_of(one), one.message) for one in found} - told == set()


@each_case
def test_the_guard_accepts_what_the_adapter_proposes(case):
    lines = cleanup.clean_lines(case.text)
    marks = registry.run(case.adapter, lines, frozenset(case.command.split()))
    accepted, _ = guarded(lines, marks)
    hidden = {line for fold in accepted for line in range(fold.start, fold.stop)}
    assert [(fold.start + 1, fold.label) for fold in marks.folds if fold.start not in hidden] == []
    assert all(quote.text in lines[quote.line] for quote in marks.quotes)


@each_case
def test_fragments_and_later_commands_are_safe(case):
    lines = case.text.split("\n")
    chance = random.Random(case.name)
    for _ in range(6):
        cut = chance.randrange(len(lines))
        for part in (lines[:cut], lines[cut:]):
            text = "\n".join(part) + "\n" + LATER_OUTPUT
            decision = dry_run(text, case.command)
            assert LATER_OUTPUT in decision.text
            if decision.proposed:
                assert_accounted_for(text, decision.text)


@each_case
def test_filtering_twice_changes_nothing(case):
    once = dry_run(case.text, case.command).text
    assert dry_run(once, case.command).text == once


@each_case
def test_a_read_stays_exact(case):
    assert dry_run(case.text, "cat saved.log", "similar", budget=500).replacement is None


@pytest.mark.parametrize("adapter", registry.CUES)
def test_every_adapter_has_cases_and_a_decoy(adapter):
    cases = [case for case in all_cases() if case.adapter == adapter]
    assert {case.decoy for case in cases} == {True, False}
    assert {path.stem for path in (CASES / adapter).glob("*.txt")} == {case.name for case in cases}
    for case in cases:
        is_cued = adapter in registry.suggested_by(cleanup.clean_lines(case.text))
        # Behind a prefix, a cue shows only once that is set aside.
        assert case.decoy or not case.text or is_cued or adapter in dry_run(case.text, case.command).adapters


@pytest.mark.parametrize("adapter", registry.CUES)
def test_spliced_output_gets_marks_that_are_in_range(adapter):
    outputs = [cleanup.clean_lines(case.text) for case in all_cases() if case.adapter == adapter and case.text]
    chance = random.Random(adapter)
    for _ in range(150):
        lines = []
        for output in chance.choices(outputs, k=chance.randint(1, 8)):
            start = chance.randrange(len(output))
            lines += output[start : start + chance.choice((1, 2, 5, 30, 300))]
        marks = registry.run(adapter, lines, frozenset())
        assert all(0 <= fold.start < fold.stop <= len(lines) for fold in marks.folds)
        assert all(0 <= line < len(lines) for _, unit in marks.ranks for line in unit)
        assert all(quote.text in lines[quote.line] for quote in marks.quotes)
        guarded(lines, marks)
