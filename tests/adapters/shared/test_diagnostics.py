"""Compilers and checkers: a reader can tell every location's message from what is delivered."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, dry_run, is_told, places_listed_in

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
    told, above = set(), None
    for line in text.splitlines():
        if error := ERROR.fullmatch(line):
            above = error.groups()
            told.add(above)
        told.update((place, *above[1:]) for place in places_listed_in(line))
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
    assert all(is_told(f"a.ts({line},1)", shown) for line in range(1, 5))


def test_a_budget_keeps_a_late_message_and_every_location():
    places = [f"src/a.ts({line},1)" for line in range(1, 60)]
    text = "".join(tsc(place) + f"  because of {'x' * 200}\n" for place in places) + tsc("z.ts(1,1)", MESSAGES[4])
    shown = delivered(text + "".join(f"unrelated row {chr(97 + n % 26)} {n}\n" for n in range(400)), budget=2200)
    assert len(shown) <= 2200
    assert [fact for fact in (*places, MESSAGES[4][1]) if not is_told(fact, shown)] == []


def test_gcc_keeps_the_function_of_a_later_new_error():
    repeat = "a.c:{}:5: warning: comparison of integer expressions of different signedness [-Wsign-compare]\n"
    text = "a.c: In function ‘one’:\n" + repeat.format(1) + "a.c: In function ‘two’:\n"
    text += repeat.format(2) + repeat.format(3) + "a.c:4:1: error: expected ‘;’ before ‘}’ token\n"
    listed = "[fonn: repeated 2× in a.c: 2:5 3:5]\n"
    assert f"{listed}a.c: In function ‘two’:\n[fonn: 2 named above, lines 4-5]\na.c:4:1" in delivered(text)


def test_gcc_folds_the_function_of_nothing_but_repeats():
    rows = "a.c:{0}:5: warning: comparison of integer expressions of different signedness [-Wsign-compare]\n"
    rows += "a.c:{0}:9: warning: passing an argument makes a pointer from an integer [-Wint-conversion]\n"
    text = "".join(f"a.c: In function ‘step{line}’:\n" + rows.format(line) for line in (1, 2, 3))
    assert delivered(text).count("In function") == 1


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
    assert text.startswith(finding.format(3) + "[fonn: repeated 2× in a.py: 4:1 5:1, lines 7-17]\n")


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
    assert row.format(1, "warning") + "[fonn: repeated 2× in src/till.c: 2:5 3:5, lines 2-3]" in shown
    assert row.format(4, "error") + "[fonn: repeated 2× in src/till.c: 5:5 6:5, lines 5-6]" in shown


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
        "   = help: for further information, see the list of lints in the linter's own manual\n"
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
    assert "[fonn: repeated at src/lib.rs:20:5" in shown
    assert ('plainer way" again at src/lib.rs:20:5, lines 14-20]\nhelp: ' in shown) is differ
    assert (f"20 +     {edits[1][1]}" in shown) is differ


def test_a_place_with_two_diagnostics_is_listed_under_each():
    errors = [(f"a.ts({line},1)", *message) for line in range(1, 9) for message in MESSAGES[:2]]
    shown = delivered("".join(tsc(place, message) for place, *message in errors))
    assert shown.count(": error ") == 2
    assert read_back(shown) == set(errors)


@pytest.mark.parametrize("depth", [1, 25, 30, 40, 90])
def test_no_place_is_clipped(depth):
    files = [f"{package}/{'part/' * depth}cart.ts" for package in ("shop", "till", "scale")]
    errors = [(f"{file}({line},1)", *MESSAGES[1]) for file in files for line in range(1, 5)]
    shown = delivered("".join(tsc(place, message) for place, *message in errors))
    assert read_back(shown) == set(errors)
    assert ("[fonn: repeated" in shown) is (depth < 40)


def test_a_list_that_takes_several_markers_loses_no_place():
    errors = [(f"src/part{file}.ts({line},1)", *MESSAGES[0]) for file in range(40) for line in range(1, file * 4)]
    shown = delivered("".join(tsc(place, message) for place, *message in errors))
    assert shown.count(": error ") == 1
    assert read_back(shown) == set(errors)


def test_a_repeat_that_stays_is_not_listed_as_well():
    rows = [f"a.c:{line}:1: error: no {name}\n" for line, name in enumerate(["tin"] * 9 + ["lid", "tin", "jar"], 1)]
    shown = delivered("".join(rows))
    assert shown.startswith(rows[0] + "[fonn: repeated 8× in a.c: 2:1 3:1 4:1 5:1 6:1 7:1 8:1 9:1, lines 2-9]\n")
    assert "".join(rows[9:]) in shown


@pytest.mark.parametrize("folder", ["/srv", "/srv" + "/packages" * 15])
def test_a_list_costs_less_than_the_rows_that_it_hides(folder):
    row = "  1:1  warning  Unexpected var, use let or const instead of it in this module  no-var\n"
    text = "".join(f"\n{folder}/part{number}.js\n{row}" for number in range(30))
    decision = dry_run(text, "eslint .")
    assert len(decision.body or text) <= len(text)
    assert ("[fonn: repeated" in decision.text) is (folder == "/srv")


def test_a_list_is_under_its_own_streams_diagnostic():
    def raw_type(line):
        head = f"Till.java:{line}: warning: [rawtypes] found raw type: List"
        source = (
            "    private final List entries;",
            "                  ^",
            "  missing type arguments for generic class List<E>",
        )
        return [head, *source, "  where E is a type-variable:", "    E extends Object declared in interface List"]

    rows = [f"till:build: {row}\n" for line in (6, 7, 8) for row in raw_type(line)]
    others = [f"shop:build: {tsc(f'a.ts({line},1)', message)}" for line, message in enumerate(MESSAGES, 1)]
    shown = delivered("".join([*rows[:4], *others, *rows[4:]]))
    assert rows[3] + "[fonn: repeated 2× in Till.java: 7 8]\n" in shown


def test_gcc_keeps_the_function_of_a_repeat_that_is_too_short_to_fold():
    long = "a.c:{}:5: warning: comparison of integer expressions of different signedness [-Wsign-compare]\n"
    short = "a.c:{}:1: error: no {}\n"
    text = "a.c: In function ‘one’:\n" + long.format(1) + short.format(2, "tin") + short.format(2, "lid")
    text += "a.c: In function ‘two’:\n" + long.format(3) + long.format(4) + "tick\n" + short.format(5, "tin")
    assert "In function ‘two’:\n[fonn: 2 named above, lines 6-7]\ntick\n" + short.format(5, "tin") in delivered(text)


def test_a_line_that_starts_with_a_number_is_not_tscs_source_without_squiggles():
    errors = "".join(f"src/part{n}.ts:3:1 - error TS2339: {MESSAGES[0][1]}\n\n" for n in range(8))
    assert "3 of the bundles are stale" in delivered(errors + "3 of the bundles are stale\n")
