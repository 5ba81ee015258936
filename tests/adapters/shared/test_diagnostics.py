"""Compilers and checkers: a reader can tell every location's message from what is delivered."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, dry_run

MESSAGES = (
    ("TS2339", "Property 'price' does not exist on type 'Item'."),
    ("TS2339", "Property 'a_much_longer_name_than_price' does not exist on type 'InvoiceLine'."),
    ("TS2322", "Type 'a' is bad."),
    ("TS2322", "Type 'b' is bad."),
    ("TS7006", "Parameter 'raw' implicitly has an 'any' type."),
)
ERROR = re.compile(r"(\S+): error (TS\d+): (.*)")


def tsc(place, message=MESSAGES[0]):
    return f"{place}: error {message[0]}: {message[1]}\n"


def delivered(text, level="standard", **known):
    return dry_run(text, "npm run build", level, **known).text


def read_back(text):
    """Each location with its error, as someone who follows the markers would find them."""
    told, shown = set(), []
    for line in text.splitlines():
        if error := ERROR.fullmatch(line):
            shown.append(error.groups())
            told.add(error.groups())
        elif marker := re.fullmatch(
            r"\[fonn: (?:\d+ more identical diagnostics?(?:, )?)?(.*?)(?:, )?lines? [\d-]+\]", line
        ):
            for group in filter(None, re.split(r"; |, (?=\D)", marker[1])):
                name, _, places = group.rpartition(" at ")
                (meant,) = {
                    (code, message)
                    for place, code, message in (shown[-1:] if name == "same error" else shown)
                    if name in ("same error", f"same error as {place}", f"{code} again", f'"{message}" again')
                }
                told.update((place, *meant) for place in places.split())
    return told


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(1, 6), st.sampled_from(MESSAGES)), max_size=30))
def test_markers_say_which_message_each_location_has(errors):
    expected = [(f"src/{file}.ts({line},1)", *message) for file, line, message in errors]
    text = "".join(tsc(place, message) for place, *message in expected)
    assert read_back(delivered(text)) == set(expected)


def test_strict_folds_only_adjacent_identical_diagnostics():
    elaborated = tsc("a.ts(1,1)") + "  Type 'undefined' is not assignable to type 'string'.\n"
    others = tsc("a.ts(2,1)") + tsc("a.ts(3,1)") + tsc("a.ts(4,1)")
    text = delivered(elaborated * 4 + others + tsc("a.ts(4,1)"), "strict")
    assert text.startswith(f"{elaborated}[fonn: 3 more identical diagnostics, lines 3-8]\n{others}")
    assert f"{others}[fonn: 1 more identical diagnostic, line 12]\n" in text


def test_another_elaboration_is_another_message():
    text = "".join(
        tsc(f"a.ts({line},1)") + f"  Types of property '{name}' are incompatible.\n"
        for line, name in enumerate(["sku", "sku", "sku", "cents"], 1)
    )
    shown = delivered(text)
    assert (shown.count("'sku'"), shown.count("'cents'")) == (1, 1)
    assert all(f"a.ts({line},1)" in shown for line in range(1, 5))


def test_a_budget_keeps_a_late_message_and_every_location():
    places = [f"src/a.ts({line},1)" for line in range(1, 60)]
    text = "".join(tsc(place) + f"  because of {'x' * 200}\n" for place in places) + tsc("z.ts(1,1)", MESSAGES[4])
    shown = delivered(text + "".join(f"unrelated row {chr(97 + n % 26)} {n}\n" for n in range(400)), budget=2200)
    assert len(shown) <= 2200
    assert [fact for fact in (*places, MESSAGES[4][1]) if fact not in shown] == []


def test_gcc_keeps_the_function_of_a_later_new_error():
    repeat = "a.c:{}:5: warning: comparison of integer expressions of different signedness [-Wsign-compare]\n"
    text = "a.c: In function ‘one’:\n" + repeat.format(1) + "a.c: In function ‘two’:\n"
    text += repeat.format(2) + repeat.format(3) + "a.c:4:1: error: expected ‘;’ before ‘}’ token\n"
    assert "In function ‘two’:\n[fonn: -Wsign-compare again at a.c:2:5 a.c:3:5, lines 4-5]\na.c:4:1" in delivered(text)


def test_an_eslint_message_that_runs_over_lines_keeps_its_row():
    problem = "  {}:5  error  Error: Calling setState synchronously within an effect can trigger renders\n\nWhy: {}\n"
    text = "\n/srv/app/a.jsx\n" + "".join(problem.format(line, line) for line in range(1, 5))
    assert text in delivered(text)


def test_lines_of_gos_logger_are_not_diagnostics():
    text = "".join(f"main.go:{line}: opened the connection to the database\n" for line in (10, 20, 30, 40))
    assert text in delivered(text)


def test_a_build_that_stops_keeps_its_last_crate():
    text = "".join(f"   Compiling crate{number} v1.0.{number}\n" for number in range(9))
    assert delivered(text).startswith("[fonn: 8 crate progress rows, lines 1-8]\n   Compiling crate8 v1.0.8\n")


def test_ruffs_older_full_format():
    finding = (
        "a.py:{0}:1: E402 Module level import not at top of file\n  |\n{0} | import os\n  | ^^^^^^^^^ E402\n  |\n\n"
    )
    text = delivered("".join(finding.format(line) for line in (3, 4, 5)))
    assert text.startswith(finding.format(3) + "[fonn: E402 again at a.py:4:1 a.py:5:1, lines 7-17]\n")


def test_googletest_rows_fold_under_ctest_but_not_those_around_a_print():
    passing = "".join(f"[ RUN      ] Gauge.Case{n}\n[       OK ] Gauge.Case{n} (0 ms)\n" for n in range(4))
    telling = "[ RUN      ] Gauge.Rounds\ngauge.cc:9: Failure\n[  FAILED  ] Gauge.Rounds (0 ms)\n"
    text = delivered("    Start 1: gauge\n1/1 Test #1: gauge .......***Failed    0.01 sec\n" + passing + telling)
    assert "Case2" not in text
    assert telling in text


def test_a_ctest_run_quoted_by_a_failing_test_stays():
    inner = (CASES / "ctest" / "plain.txt").read_text(encoding="utf-8")
    outer = "1/2 Test #1: nested ....***Failed    0.01 sec\n{}2/2 Test #2: last ....   Passed    0.01 sec\n"
    assert inner in delivered(outer.format(inner) + "\n50% tests passed, 1 tests failed out of 2\n")


def test_tsc_keeps_its_table_of_files_where_their_errors_were_cut_off():
    errors = [f"src/part{n}.ts:3:1 - error TS2339: {MESSAGES[0][1]}\n\n" for n in range(8)]
    table = "".join(f"     1  src/part{n}.ts:3\n" for n in range(8))
    ending = f"Found 8 errors in 8 files.\n\nErrors  Files\n{table}"
    assert "7 files that are named above" in delivered("".join(errors) + ending)
    # The first file that is named may have lost some of its errors too.
    assert "".join(table.splitlines(keepends=True)[:3]) in delivered("".join(errors[2:]) + ending)


def test_a_ctest_name_keeps_its_own_spaces():
    assert "pads a    b" in delivered("    Start 1: pads\n1/1 Test #1: pads a    b .......***Failed    0.01 sec\n")


def test_an_error_is_no_repeat_of_a_warning_with_the_same_words():
    row = "src/till.c:{}:5: {}: comparison of integer expressions of different signedness in the total\n"
    text = "".join(row.format(line, "warning") for line in (1, 2, 3))
    text += "".join(row.format(line, "error") for line in (4, 5, 6))
    shown = delivered(text)
    assert row.format(4, "error") in shown
    assert "same warning as src/till.c:1:5 at src/till.c:2:5 src/till.c:3:5," in shown
    assert "same error as src/till.c:4:5 at src/till.c:5:5 src/till.c:6:5," in shown


def test_a_budget_keeps_a_late_error_before_any_warning():
    warnings = "".join(f"a.c:{n}:5: warning: unused variable ‘{'xyz'[n % 3] * n}’ [-Wunused]\n" for n in range(1, 90))
    errors = [f"b.c:{n}:1: error: unknown type name ‘{name}’\n" for n, name in enumerate(("cents", "tins", "rate"), 1)]
    shown = delivered(warnings + "".join(errors) + warnings.replace("variable", "parameter"), budget=1000)
    assert [error for error in errors if error not in shown] == []


def borrow_error(first, name):
    return (
        "error[E0382]: borrow of moved value: `basket`\n"
        f"  --> src/lib.rs:{first + 5}:5\n   |\n"
        f"{first} |     {name}(basket);\n   |          ------ value moved here\n...\n"
        f"{first + 5} |     basket.len()\n   |     ^^^^^^ value borrowed here after move\n\n"
    )


def test_a_second_place_makes_another_diagnostic():
    shown = delivered(borrow_error(10, "weigh") + borrow_error(20, "price") + borrow_error(30, "stack"))
    assert all(f"{name}(basket)" in shown for name in ("weigh", "price", "stack"))


def lint(line, old, new):
    return (
        "warning: the loop can be written in a plainer way\n"
        f"  --> src/lib.rs:{line}:5\n   |\n{line} |     {old}\n   |     ^^^\n   |\n"
        f"help: write it so\n   |\n{line} -     {old}\n{line} +     {new}\n   |\n\n"
    )


@pytest.mark.parametrize(
    ("edits", "differ"),
    [
        ([("for i in 5..12", "for x in v.take(12).skip(5)"), ("for i in 3..7", "for x in v.take(7).skip(3)")], True),
        ([("return total;", "total"), ("return count + 1;", "count + 1")], False),
        ([("weigh(basket)", "weigh(&basket)"), ("price(shelf)", "price(&shelf)")], False),
    ],
)
def test_a_repeat_keeps_its_fix_if_that_is_another_change(edits, differ):
    shown = delivered(lint(10, *edits[0]) + lint(20, *edits[1]))
    assert "same warning as src/lib.rs:10:5 at src/lib.rs:20:5" in shown
    assert (f"20 +     {edits[1][1]}" in shown) is differ


def test_a_place_with_two_diagnostics_names_neither():
    long = ("TS2339", MESSAGES[1][1])
    text = tsc("a.ts(1,1)", MESSAGES[0]) + tsc("a.ts(2,1)", long) + tsc("a.ts(2,1)", MESSAGES[0])
    text += tsc("a.ts(3,1)", MESSAGES[4]) + "".join(tsc(f"a.ts({line},1)", long) for line in range(4, 9))
    assert "as a.ts(2,1)" not in delivered(text)


def test_gcc_keeps_the_function_of_a_repeat_that_is_too_short_to_fold():
    long = "a.c:{}:5: warning: comparison of integer expressions of different signedness [-Wsign-compare]\n"
    short = "a.c:{}:1: error: no {}\n"
    text = "a.c: In function ‘one’:\n" + long.format(1) + short.format(2, "tin") + short.format(2, "lid")
    text += "a.c: In function ‘two’:\n" + long.format(3) + long.format(4) + short.format(5, "tin")
    assert "In function ‘two’" in delivered(text)


def test_a_line_that_starts_with_a_number_is_not_tscs_source_without_squiggles():
    errors = "".join(f"src/part{n}.ts:3:1 - error TS2339: {MESSAGES[0][1]}\n\n" for n in range(8))
    assert "3 of the bundles are stale" in delivered(errors + "3 of the bundles are stale\n")
