"""Each step of the engine happens once, in order, and what the adapters find comes out in the original's numbers."""

from collections import Counter

import pytest
from support import case_text, dry_run

from fonn.adapters import registry
from fonn.adapters.problem import FAILURE
from fonn.engine import cleanup


@pytest.fixture
def runs(monkeypatch):
    """Each run of a format's adapter: its name, and the lines that it was given."""
    calls, run = [], registry.Formats.run

    def noting(self, name, lines, words):
        calls.append((name, tuple(lines)))
        return run(self, name, lines, words)

    monkeypatch.setattr(registry.Formats, "run", noting)
    return calls


def behind(prefix, name):
    return [prefix + line for line in cleanup.split_lines(case_text(name))]


def two_packages():
    api, web = behind("@shop/api:test: ", "pytest/default"), behind("@shop/web:test: ", "jest/default")
    return "\n".join(["• Running test in 2 packages", *api[:30], *web[:40], *api[30:], *web[40:], " Tasks: 2 total"])


def test_an_adapter_runs_once_on_a_stream_and_only_on_one_that_has_its_cues(runs):
    assert {"pytest", "jest"} <= set(dry_run(two_packages(), "turbo test").adapters)
    assert Counter(name for name, _ in runs).most_common(1)[0][1] == 1
    assert not any(line.startswith("@shop/") for _, lines in runs for line in lines)


def test_no_adapter_sees_a_line_that_was_read(runs):
    read = case_text("pytest/default").replace("test_", "saved_")
    decision = dry_run(f"{read}NEXT\n{case_text('jest/default')}", "cat saved.log; echo NEXT; npx jest")
    assert "jest" in decision.adapters
    assert not any("saved_" in line for _, lines in runs for line in lines)


def test_failures_of_all_streams_are_data_with_the_originals_numbers():
    lines = two_packages().split("\n")
    problems = dry_run(two_packages(), "turbo test").problems()
    alone = [dry_run(case_text(name)).problems() for name in ("pytest/default", "jest/default")]
    assert sorted(one.name for one in problems) == sorted(one.name for found in alone for one in found)
    assert sum(problem.kind == FAILURE for problem in problems) > 10
    for problem in problems:
        assert len({lines[number].partition(": ")[0] for number in problem.span}) == 1
        assert all(text in lines[number] for number, text in filter(None, (problem.raised_at, problem.test_place)))
        for text, number in zip(problem.message.split("\n"), problem.message_lines, strict=True):
            assert text in lines[number]


def test_a_run_that_a_failure_printed_gives_no_problems_of_its_own():
    before, heading, after = case_text("pytest/default").partition("Captured stdout call")
    rule, _, rest = after.partition("\n")
    quoting = dry_run(f"{before}{heading}{rule}\n{case_text('go_test/verbose')}{rest}", "pytest").problems()
    assert [one.name for one in quoting] == [one.name for one in dry_run(case_text("pytest/default")).problems()]
