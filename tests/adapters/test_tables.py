"""The interpreter, through tables like a user's, and the samples of the built-in ones."""

import re
import tomllib

import pytest
from support import ROOT

from fonn.adapters import indexing, registry
from fonn.adapters.marks import Tier
from fonn.adapters.tables import schema
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.reports.samples import Trial
from fonn.settings import Settings
from fonn.settings.formats import compile_limited

GUIDE = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
RUNNER = r"""
totals = 'done: \d+ passed, \d+ failed'
[[rows]]
label = "passing rows"
match = 'pass \S.* \(\d+ ms\)'
asked_by = "--timings"
keep = "last"
[[failures]]
match = '\*\* (?P<name>.+)'
frames = '   at \S+ \((?P<place>\S+:\d+)\)'
library_frames = '   at \S+ \(vendor/\S+:\d+\)'
output = '   printed:'
"""
PASSED = [f"pass cart/adds book {number} (3 ms)" for number in range(20)]
TRACE = [
    '   RangeError: no rate for "nl"',
    "   at rate (src/tax.js:6)",
    *(f"   at call (vendor/tester/run.js:{number})" for number in range(80, 84)),
    "   at test (test/cart.js:12)",
]
STEPS = [f"building the part called {name} with all the usual options" for name in "abcdef"]
BUILDER = """
totals = 'finished'
[[rows]]
label = "steps"
match = 'building the part called (?P<id>.) with all the usual options'
"""
LINTER = r"""
[[diagnostics]]
match = '(?P<place>\S+:\d+): (?P<severity>\w+): (?P<message>.+)'
"""
MESSAGE = "this total is added up before its rate is known, and so it will be wrong"


def table_of(text):
    return schema.checked({"name": "tool", "cues": ["e", "a"]} | tomllib.loads(text), compile_limited)


def shortened(table, lines, command="./tool"):
    return Trial(table_of(table), {"output": "\n".join(lines), "command": command}).delivered.splitlines()


@pytest.mark.parametrize("name", sorted(indexing.table_files()))
def test_a_built_in_table_passes_its_samples(name):
    table = indexing.read_table(indexing.table_files()[name])
    for sample in table["samples"]:
        trial = Trial(table, sample)
        assert sample["hides"]
        assert trial.problems == []
        assert [note for note in trial.notes if "refused" in note] == []


@pytest.mark.parametrize(("place", "stays"), [("till.py:3", True), (".py:3", True), ("till.py:3: error", False)])
def test_a_sample_keeps_a_place_that_is_listed_by_its_file(place, stays):
    table = indexing.read_table(indexing.table_files()["mypy"])
    output = "".join(f"till.py:{line}: error: {MESSAGE}  [misc]\n" for line in (1, 2, 3, 4))
    trial = Trial(table, {"output": output, "keeps": [place]})
    assert ":3" not in trial.delivered
    assert (trial.problems == []) is stays


def test_the_guide_names_every_key():
    keys = {key for section in schema.KEYS.values() for key in section} | set(schema.KEEPS)
    assert [key for key in keys if f"`{key}`" not in GUIDE and f"[formats.{key}]" not in GUIDE] == []


def test_a_sample_tells_its_groups_and_fails_if_the_totals_count_more():
    counting = RUNNER.replace(r"\d+ failed", r"(?P<failures>\d+) failed")
    sample = {"output": "\n".join(["** one", *TRACE, "** two", *TRACE, "done: 0 passed, 2 failed"])}
    trial = Trial(table_of(counting), sample)
    assert trial.groups == ['group 1 is 2 failures at src/tax.js:6: RangeError: no rate for "nl"']
    assert trial.problems == []
    mistyped = Trial(table_of("sign = 'done: .+ failed'" + counting.replace(r"\*\* ", r"\* ")), sample)
    assert mistyped.problems == ["the tool counts 2 failures; fonn could not place 2 of them in a group"]


def test_failures_that_differ_only_late_in_a_long_message_are_all_told_in_a_cut():
    reasons = ["no column vat_rate"] * 98 + ["the signature does not verify", "the cart is locked"]
    steps = [f"   step {name}" for name in ("connect", "login", "open", "fill", "submit", "wait", "check")]
    lines = [
        line
        for n, why in enumerate(reasons)
        for line in (f"** cart/check number {n}", *steps, f"   why: {why}", TRACE[1])
    ]
    observation = Observation("\n".join([*lines, "done: 0 passed, 100 failed\n"]), exit_code=1, budget=1_000)
    text = decide(observation, Settings(formats=(table_of(RUNNER),))).text
    assert "cut to fit" in text
    assert [why for why in reasons if why not in text] == []


def test_a_runner():
    failures = [line for name in ("one", "two", "three") for line in (f"** cart/totals {name}", *TRACE)]
    assert shortened(RUNNER, [*PASSED, *failures, "done: 20 passed, 3 failed"]) == [
        "[fonn: 20 passing rows, lines 1-20]",
        "** cart/totals one",
        *TRACE[:2],
        "[fonn: 4 library frames, lines 24-27]",
        TRACE[-1],
        "[fonn: 2 more fail like cart/totals one: cart/totals two | cart/totals three, lines 29-44]",
        "done: 20 passed, 3 failed",
    ]


def test_failures_that_differ_keep_what_differs():
    lines = ["** one", *TRACE, "   printed:", "   rate 7", "** two", *TRACE, "   printed:", "   rate 9"]
    lines += ["** three", '   RangeError: no rate for "be"', *TRACE[1:]]
    delivered = shortened(RUNNER, lines)
    assert {"** two", "   rate 7", "   rate 9", "** three", '   RangeError: no rate for "be"'} <= set(delivered)


def test_a_row_that_a_failing_test_printed_stays():
    lines = ["** one", "it broke", *PASSED[:5], "the end", *PASSED[5:], "done: 15 passed, 1 failed"]
    assert shortened(RUNNER + "until = 'the end'", lines) == [
        *lines[:8],
        "[fonn: 15 passing rows, lines 9-23]",
        lines[-1],
    ]


def test_rows_that_were_asked_for_stay():
    run = [*(f"pass cart/adds {'book' * n} (3 ms)" for n in range(9)), "done: 9 passed, 0 failed"]
    assert shortened(RUNNER, run) != run
    assert shortened(RUNNER, run, "./tool --timings") == run


def test_without_its_sign_a_table_does_nothing():
    table = "sign = 'builder [0-9.]+'" + BUILDER
    assert shortened(table, [*STEPS, "finished"]) == [*STEPS, "finished"]
    assert shortened(table, ["builder 2.1", *STEPS, "finished"])[1] == "[fonn: 6 steps, lines 2-7]"


@pytest.mark.parametrize(
    ("keys", "lines", "staying"),
    [
        ("", [*STEPS, "finished"], ""),
        ("", STEPS, "f"),
        ("keep = []", STEPS, ""),
        ("keep = 'first'", STEPS, "a"),
        ("", [*STEPS[:3], "error: no room", *STEPS[3:], "finished"], "c"),
        ("", [*STEPS[:3], "it was refused", *STEPS[3:], "finished"], "c"),
        ("", [*STEPS[:3], "  took a while", *STEPS[3:], "finished"], "c"),
        ("", [*STEPS[:3], "took a while", *STEPS[3:], "finished"], ""),
        ("keep = 'before_output'", [*STEPS[:3], "took a while", *STEPS[3:], "finished"], "c"),
        ("unless = 'verbose'", ["verbose", *STEPS, "finished"], "abcdef"),
        ("unless = 'no (?P<id>.)'", ["no c", *STEPS, "finished"], "c"),
        ("asked_by = '--part=(?P<id>.)'", [*STEPS, "finished"], "d"),
        ("after = 'go'", [*STEPS[:2], "go", *STEPS[2:], "finished"], "ab"),
        ("after = 'go'\nuntil = 'stop'", ["go", *STEPS[:4], "stop", *STEPS[4:], "finished"], "ef"),
        ("before = 'made (?P<id>.)'", ["made f", *STEPS, "made a", "made b", "finished"], "cdef"),
        ("fewest = 6", [*STEPS, "finished"], ""),
        ("fewest = 7", [*STEPS, "finished"], "abcdef"),
        ("heads_until = 'finished'", [*STEPS[:3], "took a while", *STEPS[3:], "finished", "bye"], "c"),
        ("heads_until = 'rest'", [*STEPS[:3], "rest", "took a while", *STEPS[3:], "finished"], "f"),
    ],
)
def test_which_rows_stay(keys, lines, staying):
    delivered = shortened(BUILDER + keys, lines, "./tool --part=d")
    assert "".join(name for name, step in zip("abcdef", STEPS, strict=True) if step in delivered) == staying


def test_the_largest_rows_of_each_run_stay():
    table = "totals = 'finished'\n[[rows]]\nlabel = 'files'\nmatch = 'wrote \\S+ \\d+ [kM]B'\nkeep = 'largest'"
    sizes = ("2 MB", "900 kB", "800 kB", "700 kB", "600 kB", "500 kB", "5 kB", "4 kB", "3 kB", "2 kB", "1 kB")
    rows = [f"wrote build/assets/pages/{name * 9}.js {size}" for name, size in zip("abcdefghijk", sizes, strict=True)]
    delivered = shortened(table, [*reversed(rows[:6]), "finished", *rows[6:], "finished"])
    assert [row for row in rows if row in delivered] == [*rows[:3], *rows[6:9]]


def test_a_diagnostic_of_two_lines_needs_both():
    table = "[[diagnostics]]\nmatch = 'problem: (?P<message>.+)'\nsecond = '  in (?P<place>.+)'"
    lines = [line for n in (1, 2) for line in (f"problem: {MESSAGE}", f"  in till.x:{n}")] + [f"problem: {MESSAGE}"]
    assert shortened(table, lines) == [*lines[:2], "[fonn: repeated at till.x:2, lines 3-4]", lines[4]]


@pytest.mark.parametrize(("others", "is_repeat"), [((4, 4), True), ((4, 5), False)])
def test_a_second_underlined_place_tells_diagnostics_apart(others, is_repeat):
    lines = []
    for n, other in enumerate(others):
        lines += [f"till.x:9{n}: error: {MESSAGE}", f"{other} | rate = 1", "    ^^^^", "rate = 2", "^^^^"]
    assert (lines[5] not in shortened(LINTER + "underline = ' *\\^+'", lines)) is is_repeat


@pytest.mark.parametrize(
    ("key", "is_repeat"), [("source", True), ("details", False), ("notes", False), ("label = 'x'\nneedless", False)]
)
def test_only_source_may_differ_between_repeats(key, is_repeat):
    lines = [line for n in (1, 2) for line in (f"till.x:{n}: error: {MESSAGE}", f"  > total{n} = rate * price")]
    assert (lines[2] not in shortened(f"{LINTER}{key} = '  > .*'", lines)) is is_repeat


def test_a_unique_diagnostic_and_one_of_another_severity_are_no_repeats():
    lines = [f"till.x:{n}: {severity}: {MESSAGE}" for n, severity in enumerate(("error", "warning", "error", "error"))]
    assert shortened(LINTER + "unique = true", lines) == lines
    assert [line in shortened(LINTER, lines) for line in lines] == [True, True, False, False]


def test_diagnostics_and_totals_are_ranked_for_a_budget():
    formats = registry.Formats([table_of("totals = 'finished'" + LINTER)])
    marks = formats.run("tool", [f"a.x:1: W: {MESSAGE}", f"a.x:2: E: {MESSAGE}", "finished"], frozenset())
    tiers = {line: min(tier for tier, unit in marks.ranks if line in unit) for line in range(3)}
    assert tiers == {0: Tier.WARNING, 1: Tier.MESSAGE, 2: Tier.SUMMARY}


def test_a_warning_is_a_repeat_only_with_the_lines_under_it():
    warning = "Notice from the settings of this project:"
    lines = [warning, f"  {MESSAGE}", "builder", warning, "  the rate is old", "builder", warning, f"  {MESSAGE}"]
    delivered = shortened("sign = 'builder'\nwarnings = 'Notice .*'", lines)
    assert delivered == [*lines[:6], "[fonn: repeated warnings, lines 7-8]"]


def test_pieces_leave_escaped_braces_and_counts_alone():
    table = table_of(r"sign = '\{word\} {word}{2} \p{Lu}'" + "\n[patterns]\nword = ['a', 'b']")
    assert table["sign"] == [r"\{word\} (?:a|b){2} \p{Lu}"]


def test_joined_patterns_take_the_same_lines():
    written = {"name": "tool", "cues": "x", "sign": ["ab|cd", "e(?P<id>f)", "gh"]}
    assert schema.checked(written, re.compile, join=True)["sign"] == ["e(?P<id>f)", "ab|cd|gh"]


@pytest.mark.parametrize("pattern", [r"(?P<message>E\d+) .*", r"E\d+ .* (?P<message>wrong)"])
def test_a_message_that_takes_too_little_makes_no_false_repeat(pattern):
    table = LINTER.replace("(?P<severity>\\w+): (?P<message>.+)", pattern)
    rows = [f"cart.x:{line}: E101 by {cents} cents {MESSAGE}" for line, cents in enumerate((10, 100, 10, 10), 1)]
    delivered = shortened(table, rows)
    assert delivered == [rows[0], "[fonn: repeated 2× in cart.x: 3 4]", rows[1], "[fonn: 2 named above, lines 3-4]"]


REPORTER = r"""
totals = '(?P<failures>\d+) failed, (?P<more_failures>\d+) crashed'
[[rows]]
label = "passing rows"
match = ' *ok - .+'
titles = ' *[A-Z][a-z ]+'
keep = []
[[failures]]
match = '(?P<number>\d+)\) broke'
second = '  test (?P<name>.+)'
progress = ".F"
source = '  > .*'
rerun = '  again: .*'
frames = ['  at (?P<place>\S+:\d+)', '  (?P<message>.+) \((?P<place>\S+:\d+)\)']
library_frames = '  in (?P<library>\w+) .*'
frames_asked_by = "--frames"
"""
LIBRARY = [f"  in web_kit at the step that is called {step}" for step in ("one", "two", "three")]


def described(table, lines, *words):
    return registry.Formats([table_of(table)], compile_limited).run("tool", lines, frozenset(words))


def test_a_failure_has_its_name_message_and_places_from_the_keys_that_give_them():
    lines = ["1) broke", "  test adds", "  no rate (tax.x:6)", "  > add(1)", "  at t.x:9", "  again: t.x:8"]
    marks = described(REPORTER, [*lines, "1 failed, 2 crashed"])
    (one,) = marks.problems
    assert (one.name, one.message, one.span) == ("adds", "no rate", range(6))
    assert (one.raised_at, one.test_place) == ((2, "tax.x:6"), (4, "t.x:9"))
    assert sum(count for _, count, _ in marks.totals) == 3


def test_a_repeat_is_quoted_with_its_own_way_to_rerun_it_even_across_dots():
    def report(number):
        return [f"{number}) broke", f"  test t{number}", f"  {MESSAGE}", *LIBRARY, f"  again: t.x:{number}", "..F"]

    marker = "[fonn: 2 more fail like 1): t2 with again: t.x:2 | t3 with again: t.x:3, lines 9-23]"
    assert marker in shortened(REPORTER, [*report(1), *report(2), *report(3)])
    assert "it is raining" in shortened(REPORTER, [*report(1), *report(2), "it is raining", *report(3)])
    assert "EEF" in shortened(REPORTER, [*report(1), *report(2), "EEF", *report(3)])
    assert "..F" in shortened(REPORTER.replace('progress = ".F"', ""), [*report(1), *report(2), *report(3)])[-3:-1]


def test_progress_takes_no_other_letters():
    with pytest.raises(schema.TableError, match="progress may hold only the signs"):
        table_of(REPORTER.replace('".F"', '"ok"'))


@pytest.mark.parametrize(
    ("name", "command", "stay"), [("Cart", "./tool", False), ("WebKit", "./tool", True), ("Cart", "./t --frames", True)]
)
def test_a_librarys_frames_stay_in_its_own_tests_and_where_they_were_asked_for(name, command, stay):
    assert (LIBRARY[-1] in shortened(REPORTER, ["1) broke", f"  test {name}", "  no", *LIBRARY], command)) is stay


@pytest.mark.parametrize(
    ("between", "frame", "stop"),
    [
        ("of two lines", "  at t.x:9", 5),
        ("ok - only like a row", "  at t.x:9", 5),
        ("ok - another test", "  its own remark (t.x:9)", 3),
    ],
)
def test_a_message_goes_on_without_an_indent_if_its_frames_follow(between, frame, stop):
    lines = ["1) broke", "  test adds", "  a message", between, frame, "something else"]
    assert described(REPORTER, lines).problems[0].span == range(stop)


def test_the_heading_of_a_failure_stays_though_it_comes_again():
    suite = ["LoanSpec:", *(f"- should last for {number} weeks at the most" for number in range(4))]
    lines = [*suite, "- should end *** FAILED ***", "  it did not (LoanSpec.scala:9)", *suite, "- should be kind"]
    trial = Trial(indexing.read_table(indexing.table_files()["scalatest"]), {"output": "\n".join(lines)})
    assert trial.delivered.startswith("LoanSpec:\n[fonn: 4 passing rows")


def test_a_title_stays_only_over_a_line_that_does():
    rows = [f"ok - adds up a basket of {number} books" for number in range(4)]
    lines = ["A cart", *rows, "A till", *rows, "1) broke", "  test rings", "  no"]
    delivered = shortened(REPORTER, lines)
    assert delivered[:3] == ["[fonn: 4 passing rows, lines 1-5]", "A till", "[fonn: 4 passing rows, lines 7-10]"]


@pytest.mark.parametrize(("source", "folds"), [("  def late = due", True), ("IOException: disk full", False)])
def test_source_behind_a_warnings_level_folds_with_it_unless_it_reports_trouble(source, folds):
    lines = []
    for number, text in enumerate(("  def early = due", source, "  def soon = due"), 1):
        lines += [f"[warn] src/Loan.scala:{number}:9: {MESSAGE}", f"[warn] {text}", "[warn]    ^"]
    trial = Trial(indexing.read_table(indexing.table_files()["sbt"]), {"output": "\n".join(lines)})
    assert (source not in trial.delivered) is folds
