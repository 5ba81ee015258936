"""Each tool's problems have the name, the place and the message that a reader would pick."""

import pytest
from support import case_text

from fonn.adapters import registry
from fonn.adapters.marks import Tier
from fonn.adapters.problem import ERROR, FAILURE, SUITE
from fonn.engine import cleanup


def problems_in(case, adapter=None):
    lines = cleanup.clean_lines(case_text(case))
    return registry.run(adapter or case.partition("/")[0], lines, frozenset()).problems


def problems_of(adapter, text):
    return registry.run(adapter, text.splitlines(), frozenset()).problems


def told(problem):
    return problem.raised_at and problem.raised_at[1], " ".join(problem.message.split())


@pytest.mark.parametrize(
    ("case", "name", "place", "message"),
    [
        ("go_test/libraries", "TestOpen", "asserts_test.go:27", "Should be true the pass is closed"),
        ("go_test/libraries", "TestDistance", "checks_test.go:13", "values are not equal got: int(1) want: int(40)"),
        ("go_test/libraries", "TestLeg", "plain_test.go:16", "Plan() mismatch (-want +got): - Km: 470, + Km: 47,"),
        ("go_test/libraries", "TestLogs", "plain_test.go:22", "toll = 3, want 4"),
        ("go_test/panic", "TestOrder", "/srv/route/crash/crash_test.go:7", "panic: strings: negative Repeat count"),
        ("jest/matchers", "help", "j.test.js:4", "expect(received).toBe(expected) // Object.is equality - new + old"),
        ("node_test/values-tap", "rounds", "/srv/shop/n.test.js:2", "Expected values to be strictly equal: 19 !== 20"),
        ("node_test/values-tap", "slow", "/srv/shop/n.test.js:6", "error: 'test timed out after 10ms'"),
        ("ctest/sanitizer", "probe", None, "***Exception: SegFault"),
        (
            "ctest/sanitizer",
            "label_long",
            "/srv/gauge/label.c:4",
            "AddressSanitizer: heap-buffer-overflow WRITE of size 7",
        ),
        ("ctest/verbose", "config_a", None, "gauge.c:40: cannot read units.conf: No such file or directory"),
        ("ctest/on-failure", "volts", "check.c:31", "volts_round:FAIL: Expected 5 Was 4"),
        ("pytest/default", "tests/test_orders.py::test_cake_order[1]", "bakery/prices.py:16", "KeyError: 'cake'"),
        ("cargo/errors", "", "src/lib.rs:21:39", "mismatched types expected `u32`, found `&str`"),
        ("javac/errors", "", "Ledger.java:14", "cannot find symbol symbol: variable audit location: class Ledger"),
        ("go/build", "", "broken/broken.go:10:28", "not enough arguments in call to leg have (number) want (int, int)"),
        ("linker/make", "", "till.c", "undefined reference to `round_cents'"),
        ("linker/make", "", "/srv/till/till.c:3", "undefined reference to `rate'"),
        ("linker/make", "", None, "cannot find -lscale: No such file or directory"),
    ],
)
def test_the_whole_message(case, name, place, message):
    assert (place, message) in [told(problem) for problem in problems_in(case) if problem.name == name]


@pytest.mark.parametrize(
    ("case", "place", "words"),
    [
        ("jest/matchers", "j.test.js:5", '- "a": 2, - "b": 3, + "a": 1,'),
        ("jest/matchers", "j.test.js:2", "Expected: 2 Received 1: 1 2: 3"),
        ("rspec/mocks", "./spec/a_spec.rb:2", "expected: (1) got: (2)"),
        ("ctest/sanitizer", "/srv/gauge/units.cc:3", "volts(5000) Which is: 50 5"),
        ("cargo_test/version-1.63", "src/lib.rs:9:9", "left: `3`, right: `4`"),
        ("cargo_test/nocapture", "src/lib.rs:17:18", "not a whole number"),
        ("cargo_test/crash", None, "SIGABRT"),
        ("gradle/short", "RotaTest.java:8", "DateTimeParseException"),
        ("pytest/collection", '/srv/bakery/broken/test_syntax.py", line 1', "SyntaxError: invalid syntax"),
        ("tsc/plain", "core/src/cart.ts(7,80)", "Type 'number' is not assignable to type 'string'."),
        ("tsc/pretty", "core/src/cart.ts:6:39", "but got 1. An argument for 'rate' was not provided."),
        ("gcc/errors", "shapes.c:14:30", "but argument is of type ‘int’"),
        ("mypy/strict", "ledger/rates.py:24", "Possible overload variants:"),
        ("docker_build/buildkit-fails", "Dockerfile:5", "No matching distribution found for tram-fares==9.1"),
        ("docker_build/classic", None, "maps/zones.json is missing"),
        ("gradle/wrong-script", "/home/dev/clinic/build.gradle' line: 3", "Could not find method implementaton()"),
        ("maven/unresolved", None, "Could not resolve dependencies for project dev.clinic:clinic"),
        ("npm/refused", None, "code ERESOLVE ERESOLVE unable to resolve dependency tree"),
    ],
)
def test_what_tells_a_problem_apart_is_in_its_message(case, place, words):
    assert any(words in message for where, message in map(told, problems_in(case)) if where == place)


def test_each_go_test_counts_once():
    problems = problems_in("go_test/libraries")
    assert sum(problem.kind == FAILURE for problem in problems) == 12
    assert [(problem.kind, problem.name) for problem in problems if problem.kind != FAILURE] == [(SUITE, "TestParent")]
    helped = next(problem for problem in problems if problem.name == "TestReloads")
    assert (helped.raised_at[1], helped.test_place[1]) == ("asserts_test.go:19", "asserts_test.go:23")


def test_a_go_tests_error_at_another_place_is_a_problem_too():
    rows = ["a_test.go:5: got 1, want 2", "a_test.go:5: got 2, want 3", "a_test.go:9: cannot close the map"]
    problems = problems_of("go_test", "--- FAIL: TestLegs (0.00s)\n" + "".join(f"    {row}\n" for row in rows))
    assert {(problem.kind, *told(problem)) for problem in problems} == {
        (FAILURE, "a_test.go:5", "got 1, want 2"),
        (ERROR, "a_test.go:9", "cannot close the map"),
    }


def test_a_mocha_test_is_named_with_its_suites():
    assert problems_in("mocha/spec")[0].name == "total > abroad > adds the tax of fr"


def test_pytest_says_where_a_false_came_from():
    report = """=== FAILURES ===
___ test_open ___
test_shop.py:4: in test_open
    assert is_open("sunday")
E   AssertionError: assert False
E    +  where False = is_open('sunday')
=== 1 failed in 0.01s ==="""
    wide = report.replace("===", "=" * 30).replace("___", "_" * 30)
    assert [told(problem) for problem in problems_of("pytest", wide)] == [
        ("test_shop.py:4", "AssertionError: assert False + where False = is_open('sunday')")
    ]


@pytest.mark.parametrize("case", ["gradle/short", "gradle/parallel-modules", "maven/colour", "maven/parallel-modules"])
def test_a_build_that_failed_for_its_tests_or_its_compiler_is_no_further_problem(case):
    assert [problem.message for problem in problems_in(case) if problem.kind == ERROR] == []


def test_make_tells_only_of_its_own_errors():
    assert [problem.message for problem in problems_in("linker/make", "make")] == [
        "No rule to make target 'label.o', needed by 'label'."
    ]


def test_ctests_closing_list_ranks_with_the_names():
    lines = cleanup.clean_lines(case_text("ctest/sanitizer"))
    ranks = registry.run("ctest", lines, frozenset()).ranks
    assert "\t  5 - probe (SEGFAULT)" in [lines[unit[0]] for tier, unit in ranks if tier is Tier.NAME]


def test_an_older_rusts_message_does_not_hold_the_tests_name():
    messages = [problem.message for problem in problems_in("cargo_test/version-1.63") if "loads" in problem.name]
    assert messages == ["no shelf is free"] * 2


def test_a_go_example_tells_what_it_got():
    [problem] = problems_of("go_test", "--- FAIL: ExamplePlan (0.00s)\ngot:\nLyon\nwant:\nNice\nFAIL\n")
    assert (problem.name, problem.message) == ("ExamplePlan", "got:\nLyon\nwant:\nNice")


def test_npm_says_no_more_of_a_script_that_failed():
    assert problems_of("npm", "npm ERR! code ELIFECYCLE\nnpm ERR! errno 1\nnpm ERR! Exit status 1\n") == []
