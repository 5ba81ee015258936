"""The JavaScript adapters on what the golden cases do not show: edges, budgets and cut output."""

import random

import pytest
from support import case_text, dry_run

from fonn.adapters.js.js_frames import is_frame, is_library, place_of
from fonn.engine import cleanup

JEST_TOTALS = "\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 total\n"
VITEST_TOTALS = "\n Test Files  1 passed (1)\n      Tests  9 passed (9)\n"


def delivered(text, **known):
    return dry_run(text, "npm test", **known).text


@pytest.mark.parametrize(
    ("frame", "place", "library"),
    [
        ("    at tax (src/cart.js:10:18)", "src/cart.js:10", False),
        ("    at async file:///srv/shop/a.mjs:3:1", "file:///srv/shop/a.mjs:3", False),
        ("    at Page (app/(shop)/page.tsx:4:2)", "app/(shop)/page.tsx:4", False),
        ("    at run (src/internal/run.js:4:2)", "src/internal/run.js:4", False),
        ("    at next (C:\\shop\\node_modules\\x\\a.js:1:2)", "C:\\shop\\node_modules\\x\\a.js:1", True),
        ("#     at require (node:internal/modules/helpers:182:18) {", "node:internal/modules/helpers:182", True),
        ("    at async Promise.all (index 0)", "", True),
    ],
)
def test_frames(frame, place, library):
    assert is_frame(frame)
    assert (place_of(frame), is_library(frame)) == (place, library)


def jest_failure(title, message, *frames):
    return f"  ● {title}\n\n    {message}\n\n" + "".join(f"      at {frame}\n" for frame in frames) + "\n"


def test_a_repeat_keeps_the_callers_that_differ():
    message = "TypeError: Cannot read properties of undefined (reading 'percent')"
    shared = ("rate (src/cart.js:6:16)", "tax (src/cart.js:10:18)")
    text = delivered(
        "FAIL a.test.js\n"
        + jest_failure("one", message, *shared, "total (src/cart.js:14:1)", "a.test.js:1:1")
        + jest_failure("two", message, *shared, "refund (src/refund.js:2:1)", "a.test.js:2:1")
    )
    assert text.count(message) == text.count("tax (src/cart.js:10:18)") == 1
    assert "refund (src/refund.js:2:1)\n      at a.test.js:2:1" in text


def test_a_title_that_two_failures_share_is_not_used_to_refer_to_one():
    first, second = (f"Error: the {word} service did not answer within the time allowed, twice" for word in ("a", "b"))
    failures = [("cart › saves", first), ("user › saves", second), ("loads", first)]
    text = "FAIL a.test.js\n" + "".join(jest_failure(*failure, "a.test.js:1:1") for failure in failures)
    assert 'like "cart › saves"' in delivered(text)


def test_a_table_in_a_message_is_not_a_code_frame():
    table = "\n    ".join(f"{number} | a row of the report that was compared;" for number in range(6))
    assert table in delivered("FAIL a.test.js\n" + jest_failure("one", table, "a.test.js:1:1") + JEST_TOTALS)


def test_failures_that_differ_only_in_name_are_listed_once():
    message = "Error: the database did not answer within the time allowed"
    suite = "FAIL a.test.js\n" + "".join(jest_failure(f"saves {n}!", message, "a.test.js:1:1") for n in range(6))
    text = delivered(f"{suite}Summary of all failing tests\n{suite}{JEST_TOTALS}")
    assert [text.count(fact) for fact in (message, "a.test.js:1:1", "saves 1!", "saves 5!")] == [1, 1, 1, 1]


def test_a_suite_of_the_recap_folds_only_as_far_as_it_repeats():
    failure = "  ● weighs {0}\n\n    Error: the scale is off by {0} grams\n\n      at weigh (src/scale.js:4:9)\n\n"
    suite = "FAIL test/scale.test.js\n" + "".join(failure.format(grams) for grams in (3, 50, 700))
    run = f"{suite}Summary of all failing tests\n{{}}Test Suites: 1 failed, 1 total\n"
    assert "3 repeated failures" in delivered(run.format(suite))
    assert "off by 51 grams" in delivered(run.format(suite.replace("by 50", "by 51")))
    assert "die Waage klemmt" in delivered(run.format(f"{suite}    die Waage klemmt\n\n"))


def test_a_recap_stays_when_the_failures_before_it_were_cut_off():
    text = case_text("jest/summary")
    recap = delivered(text[text.index("PASS ") :])
    assert 'Received: " a "' in recap
    assert "FAIL extra/gift.test.js" in recap


@pytest.mark.parametrize(
    ("name", "details", "row"),
    [
        ("jest/v27-verbose", "  ● ", "    abroad\n      ✕ adds the tax of fr"),
        ("vitest/v3", "⎯", "× total > abroad > adds the tax of fr"),
        ("mocha/spec", "  28 passing", "    abroad\n      1) adds the tax of fr"),
        ("node_test/spec", "ℹ tests", "TypeError [Error]: Cannot read properties"),
    ],
)
def test_failing_rows_stay_when_their_details_were_cut_off(name, details, row):
    text = case_text(name)
    assert row in delivered(text[: text.index(details)])


def test_a_failing_row_is_not_explained_by_a_later_run():
    text = case_text("vitest/v3")
    assert "× total > abroad > adds the tax of fr" in delivered(text[: text.index("⎯")] + text)


def test_a_run_that_a_test_prints_stays_whole():
    assert delivered(case_text("vitest/nested")).count("in de > stays below 3") >= 2


@pytest.mark.parametrize("remark", ["3ms (retry x2)", "3ms 41 MB heap used"])
def test_a_passing_row_with_a_remark_stays(remark):
    rows = [f" ✓ test/a.test.js > a long enough title, number {number} 1ms\n" for number in range(8)]
    rows.insert(4, f" ✓ test/a.test.js > flaky {remark}\n")
    text = delivered("".join(rows) + VITEST_TOTALS)
    assert f"flaky {remark}" in text
    assert "number 2" not in text


def vitest_logs(texts):
    return "".join(f"stdout | test/a.test.js > case {number}\n{text}\n\n" for number, text in enumerate(texts))


def test_a_few_debug_prints_keep_their_order():
    logs = vitest_logs(["state: open", "state: closed", "state: open", "state: open"])
    assert logs in delivered(logs + VITEST_TOTALS)


def test_a_failing_test_keeps_a_log_that_others_printed_too():
    logs = vitest_logs(["connecting to the database"] * 20)
    failure = "⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n\n FAIL  test/a.test.js > case 12\nError: no\n\n⎯⎯⎯[1/1]⎯\n"
    text = delivered(logs + failure + VITEST_TOTALS)
    assert "case 12\nconnecting to the database" in text
    assert text.count("connecting to the database") == 2


def test_what_a_mocha_test_prints_is_not_taken_for_a_heading():
    rows = "".join(f"    ✔ passes the check number {number}\n" for number in range(5))
    text = delivered(f"\n\n  cart\n{rows}  cache size: 3\n{rows}\n\n  10 passing (4ms)\n")
    assert "  cache size: 3" in text
    assert "number 3" not in text


@pytest.mark.parametrize("prefix", ["packages/api test: ", "@shop/api:test: ", "[api]: "])
def test_interleaved_packages_keep_their_own_failures(prefix):
    chance = random.Random(prefix)
    sources = {prefix: case_text("jest/default"), prefix.replace("api", "web"): case_text("jest/v27-verbose")}
    queues = [[name + line + "\n" for line in text.split("\n")] for name, text in sources.items()]
    text = ""
    while any(queues):
        queue, count = chance.choice(queues), chance.randint(1, 60)
        text += "".join(queue[:count])
        del queue[:count]
    shortened = delivered(text)
    assert len(shortened) < 0.8 * len(text)
    assert shortened.count("adds the tax of it") >= len(sources)
    for name in sources:
        assert f"{name}    TypeError: Cannot read properties" in shortened
        assert f"{name}  ● tax › itemises" in shortened
        assert f"{name}    Received: 38" in shortened


def test_a_budget_keeps_every_name_and_both_causes():
    causes = ("TypeError: rate is not a function", "RangeError: no such country")
    frames = [f"step{depth} (src/cart.js:{depth}:1)" for depth in range(1, 9)]
    failures = [jest_failure(f"cart › case {n}!", causes[n % 2], *frames, f"a.test.js:{n}:1") for n in range(80)]
    text = delivered("FAIL a.test.js\n" + "".join(failures) + JEST_TOTALS, exit_code=1, budget=4_000)
    assert len(text) <= 4_000
    wanted = [*causes, "1 failed, 1 total", "FAIL a.test.js", *(f"cart › case {n}!" for n in range(80))]
    assert [fact for fact in wanted if fact not in text] == []


def test_a_failing_tests_logs_keep_their_order():
    text = case_text("vitest/log-order")
    states = [line for line in cleanup.clean_lines(text) if line.startswith("the pantry door is")]
    assert len(states) > 10
    assert [line for line in delivered(text).splitlines() if line in states] == states


def test_the_source_around_the_line_that_raised_stays():
    source = [
        "    > 1 |   take(shelf[index]);",
        "        |   ^",
        "      2 |   index = index + 2; // the next tin on the shelf",
    ]
    failure = "FAIL a.test.js\n  ● adds\n\n    Error: no\n\n" + "\n".join(source) + "\n\n      at a.test.js:1:3\n"
    assert "index + 2" in delivered(failure + JEST_TOTALS)


def test_one_name_in_two_files_is_told_apart():
    first, second = (f"Error: the {word} service did not answer" + ", not at all" * 9 for word in ("a", "b"))
    files = [("a", first), ("b", second), ("c", first)]
    text = "".join(
        f"FAIL {name}.test.js\n" + jest_failure("saves", error, f"{name}.test.js:1:1") for name, error in files
    )
    assert '"saves" in a.test.js' in delivered(text + JEST_TOTALS)


def test_open_handles_are_not_failures():
    handle = "  ●  TCPSERVERWRAP\n\n      a server that is still listening\n\n      at listen (src/app.js:3:1)\n\n"
    heading = "\nJest has detected the following 4 open handles potentially keeping Jest from exiting:\n\n"
    assert "like" not in delivered("FAIL a.test.js\n" + JEST_TOTALS + heading + handle * 4)


def jest_rows(count):
    return "".join(f"    ✓ keeps the total of a cart with {'many ' * (n % 3)}items (1 ms)\n" for n in range(count))


@pytest.mark.parametrize(
    "stranger",
    ["  Error: cannot open the database\n", "    ✓ opens (1 ms)the database is locked\n", "    ○ skipped pays\n"],
)
def test_what_stays_in_a_passing_tree_keeps_its_file(stranger):
    text = delivered(f"PASS test/cart.test.js\n  cart\n{jest_rows(9)}{stranger}{jest_rows(9)}{JEST_TOTALS}")
    assert text.startswith("PASS test/cart.test.js\n")
    assert stranger in text
    assert "many" not in text


@pytest.mark.parametrize(
    ("name", "heading", "row"),
    [
        ("mocha/crash", "  crash\n", "warms up the cache, round 8"),
        ("vitest/default", " ❯ test/cart.test.js (16 tests", "↓ applies coupons"),
        ("jest/same-titles", "  api\n", "○ skipped exports"),
    ],
)
def test_a_row_that_stays_keeps_its_heading(name, heading, row):
    assert heading in delivered(case_text(name)).partition(row)[0]


def test_a_failing_row_is_not_explained_by_another_files_failure():
    rows = "".join(f"    ✕ saves the basket number {word} (1 ms)\n" for word in ("one", "two", "three"))
    details = "".join(jest_failure(f"cart › saves the basket number {word}", "no") for word in ("one", "two", "three"))
    assert rows in delivered(f"FAIL a.test.js\n  user\n{rows}\nFAIL b.test.js\n{details}{JEST_TOTALS}")
