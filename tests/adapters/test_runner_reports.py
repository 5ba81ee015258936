"""Where the reports of ScalaTest, Cypress, Minitest and ExUnit end, and what tells one from another."""

import pytest
from support import dry_run

from fonn.adapters import registry
from fonn.engine.fit.examples import statement_of
from fonn.engine.groups.group import groups_of, merged_until

ROWS = [f"- should keep volume {word} in its place on the shelf" for word in ("one", "two", "three", "four", "five")]
TOTALS = "Tests: succeeded 5, failed 1, canceled 0, ignored 0, pending 0"
FAILED = "- should open *** FAILED ***"
TRACE = ["  at shop.Conf$.get(Conf.scala:9)", "  at shop.ShelfSpec.$anonfun$new$1(ShelfSpec.scala:4)", "  ..."]


def problems(name, lines):
    return registry.run(name, lines, frozenset()).problems


def delivered(lines, command):
    return dry_run("\n".join([*lines, ""]), command).text or "\n".join(lines)


@pytest.mark.parametrize(("opening", "folds"), [("Plan", False), ("Run starting. Expected test count is: 9", True)])
def test_a_list_under_a_name_is_scalatests_only_with_a_line_of_its_own(opening, folds):
    assert ("passing rows" in delivered([opening, "PodSpec:", *ROWS], "make check")) is folds


@pytest.mark.parametrize(
    "report",
    [
        ["  java.lang.IllegalStateException: invalid:", *ROWS, *TRACE],
        ["  java.lang.IllegalStateException: invalid:", *(f"  {row}" for row in ROWS), *TRACE],
        ["  shop.Broken: no", *TRACE, "  Cause: shop.Invalid: these", *ROWS, *TRACE, "  Cause: those", *ROWS, *TRACE],
        ["  invalid:", *ROWS, "- and the last (ShelfSpec.scala:4)"],
    ],
)
def test_a_message_that_looks_like_rows_belongs_to_its_failure(report):
    (one,) = problems("scalatest", ["ShelfSpec:", FAILED, *report, *ROWS, TOTALS])
    assert one.span == range(1, 2 + len(report))


@pytest.mark.parametrize("report", [["  1 did not equal 2 (ShelfSpec.scala:4)"], ["  shop.Broken: no", *TRACE]])
@pytest.mark.parametrize(
    "nested",
    [
        ["  when full", f"  {ROWS[0]}"],
        ["  when full", "    of maps", f"    {ROWS[0]}"],
        ["  when full", f"  {FAILED}", "    3 did not equal 4 (ShelfSpec.scala:8)"],
    ],
)
def test_a_nested_scope_is_no_part_of_the_failure_above_it(report, nested):
    found = problems("scalatest", ["ShelfSpec:", FAILED, *report, *nested, TOTALS])
    assert found[0].span == range(1, 2 + len(report))
    assert len(found) == 1 + (f"  {FAILED}" in nested)


@pytest.mark.parametrize("printed", ["cart total is 41", "Connection to redis refused, falling back to memory"])
def test_a_print_that_may_be_scalatests_title_stays_or_is_quoted(printed):
    text = delivered(["ShelfSpec:", *ROWS, printed, *ROWS, "Run completed in 1 second.", TOTALS], "mvn test")
    assert printed in text
    assert ROWS[2] not in text


def test_a_word_that_a_minitest_printed_is_no_title():
    rows = [f"  test_heats_the_oven_for_{word}          PASS (0.00s)" for word in ("buns", "tarts", "pies", "rolls")]
    lines = ["OvenTest", *rows, "Reconnecting", *rows, "8 tests, 8 assertions, 0 failures, 0 errors, 0 skips"]
    text = delivered(lines, "rake test")
    assert "Reconnecting" in text
    assert "tarts" not in text


@pytest.mark.parametrize("script", ["bin/rails test", "bin/test", "engines/oven/bin/test"])
def test_a_rails_report_ends_at_its_rerun_line(script):
    report = ["Failure:", "OvenTest#test_heats [test/oven_test.rb:5]:", "Too cold", "", f"{script} test/oven_test.rb:4"]
    (one,) = problems("minitest", [*report, "", "...", ""])
    assert (one.message, one.span) == ("Too cold", range(5))


def exunit_report(number, *body):
    return [f"  {number}) test t{number} (FareTest)", "     test/fare_test.exs:3", *(f"     {line}" for line in body)]


def test_a_process_that_exited_is_placed_by_its_own_frames():
    lines = exunit_report(
        1,
        "** (EXIT from #PID<0.202.0>) an exception was raised:",
        "    ** (ArgumentError) argument error",
        "        :erlang.hd([])",
        "        (ferry 0.1.0) lib/till.ex:19: Ferry.Till.handle_call/3",
        "        (stdlib 4.2) gen_server.erl:1149: :gen_server.try_handle_call/4",
    )
    (one,) = problems("exunit", lines)
    assert one.raised_at[1] == "lib/till.ex:19"
    assert one.message.endswith("argument error")


@pytest.mark.parametrize(("message", "count"), [("Expected truthy, got false", 2), ("** (RuntimeError) no tide", 1)])
def test_exunits_code_tells_failures_apart_where_the_message_cannot(message, count):
    lines = []
    for number, code in enumerate(("Enum.empty?(cars)", "Map.has_key?(fares, :bus)"), 1):
        lines += exunit_report(number, message, f"code: assert {code}", "stacktrace:", "  test/a.exs:4: (test)")
    assert len({one.message for one in problems("exunit", lines)}) == count


def test_cypress_failures_are_told_apart_by_their_quoted_cause_and_their_command():
    request = "`cy.request()` failed on:\n\n/api/seats\n\nThe response we received was:\n\n  > {}\n\nThis is a failure."
    messages = [
        request.format("500: Server Error"),
        request.format("403: Forbidden"),
        "Timed out retrying: `cy.wait()`",
    ]
    text = "  0 passing (1s)\n  3 failing\n"
    for number, message in enumerate(messages, 1):
        text += f"\n  {number}) Seats\n       books {number}:\n     CypressError: {message}\n"
        text += f"      at Context.eval (cypress/e2e/seats.cy.js:{number}:8)\n"
    lines = text.splitlines()
    found = problems("mocha", lines)
    assert [one.message.rpartition("\n")[2] for one in found[:2]] == ["> 500: Server Error", "> 403: Forbidden"]
    assert statement_of(found[0], lines) is None
    assert sorted(group.count for group in merged_until(groups_of(found, lines), lambda group: 1, 0)) == [1, 2]
