"""Under a budget each distinct failure is told once, with its count, and the numbers add up."""

import random
import re
import subprocess
import sys
import textwrap
import uuid
from itertools import pairwise

import pytest
from support import NOTE, all_cases, assert_accounted_for, case_text, dry_run, is_told

from fonn.engine import render
from fonn.engine.fit.untold import untold
from fonn.engine.groups import keys
from fonn.engine.groups.census import Census
from fonn.engine.observation import Observation
from fonn.engine.reduction import Reduction
from fonn.settings import Settings
from fonn.shell.intent import read_intent

WORDS = ("amber", "birch", "cedar", "dune", "elm", "fern", "gorse", "holly", "ivy", "juniper")
HEAD = re.compile(r"^\[fonn: group (\d+) of (\d+)(?: \(in .*?\))? is (\d+) \w+", re.MULTILINE)
REST = re.compile(r"^\[fonn: (?:no room for|shown above:) (\d+) more groups?, with (.*)\]$", re.MULTILINE)


def banner(title, rule):
    return f" {title} ".center(80, rule) + "\n"


def pytest_run(failures, claimed=None):
    """Each failure is its message and its place."""
    sections = summary = ""
    for n, (message, place) in enumerate(failures):
        source = "".join(f"        step_{n}_{row}()\n" for row in range(5))
        sections += banner(f"test_{n}", "_") + f"\n    def test_{n}():\n{source}>       check({n})\n"
        sections += f"E       {message}\n\n{place}: {message.partition(':')[0]}\n"
        summary += f"FAILED tests/test_shop.py::test_{n} - {message[:30]}...\n"
    totals = banner(f"{claimed or len(failures)} failed in 1.20s", "=")
    return banner("FAILURES", "=") + sections + banner("short test summary info", "=") + summary + totals


def cut(text, budget, command="pytest"):
    decision = dry_run(text, command, exit_code=1, budget=budget)
    assert "budget" in decision.adapters
    assert render.size(decision.text) <= budget
    assert_accounted_for(text, decision.text)
    return decision.text


def counts(text):
    return sorted(int(head[3]) for head in HEAD.finditer(text))


def accounted_for(text):
    """The groups and the problems that the markers count."""
    rests = REST.findall(text)
    groups = len(counts(text)) + sum(int(count) for count, _ in rests)
    return groups, sum(counts(text)) + sum(int(count) for _, what in rests for count in re.findall(r"\d+", what))


def reduced(text, command="pytest"):
    return Reduction(Observation(text, command=command), read_intent(command), Settings())


def note(text, seen, room=1_800, command="pytest"):
    reduction = reduced(text, command)
    rest = untold(reduction, Census(reduction), seen, room, len)
    assert len(rest.text) <= room
    return rest


COMMON = ("AttributeError: 'Rate' object has no attribute 'percent'", "shop/tax.py:38")
RARE = [
    ("KeyError: 'postage'", "shop/cart.py:12"),
    ("ValueError: the stock cannot be negative", "shop/stock.py:7"),
    ("TypeError: unsupported operand", "shop/till.py:90"),
]


@pytest.mark.parametrize("budget", [1_200, 2_000, 5_000])
def test_many_copies_of_one_error_leave_room_for_the_others(budget):
    text = cut(pytest_run([COMMON] * 30 + RARE + [COMMON] * 231), budget)
    assert counts(text) == [1, 1, 1, 261]
    assert [failure for failure in (COMMON, *RARE) if not all(part in text for part in failure)] == []
    assert "264 failed" in text


def test_each_group_gets_one_whole_example_and_a_second_copy_gets_no_room():
    original = pytest_run([(f"{COMMON[0]} at 0x7f{n:010x}", COMMON[1]) for n in range(150)] + RARE)
    text = cut(original, 10_000)
    assert re.findall(r">       check\((\d+)\)", text) == ["0", "150", "151", "152"]
    assert "    def test_0():\n" + "".join(f"        step_0_{row}()\n" for row in range(5)) in text
    assert [n for n in range(153) if not is_told(f"tests/test_shop.py::test_{n}", text)] == []
    assert len(text) < 5_000


def test_temporary_paths_do_not_part_a_group():
    failures = [(f"FileNotFoundError: /tmp/pytest-3/test_{n}0/rates.csv", "shop/io.py:4") for n in range(90)]
    assert "group 1 of 1 is 90 failures at shop/io.py:4: FileNotFoundError" in cut(pytest_run(failures), 2_000)


def test_random_ids_do_not_part_a_group_but_folders_of_a_project_in_tmp_do():
    ids = [str(uuid.UUID(int=random.Random(n).getrandbits(128))) for n in range(80)]
    failures = [(f"LookupError: no order {one}", f"/tmp/shop/{WORDS[n % 2]}/util.py:4") for n, one in enumerate(ids)]
    text = cut(pytest_run(failures), 2_000)
    assert counts(text) == [40, 40]
    assert "values" not in text


def test_the_same_error_at_another_place_is_another_group():
    assert counts(cut(pytest_run([COMMON] * 80 + [(COMMON[0], "shop/tax.py:51")]), 2_000)) == [1, 80]


def test_failures_that_differ_only_in_values_are_one_group_that_lists_them():
    failures = [(f"AssertionError: assert {n % 3} == 100", "tests/test_shop.py:9") for n in range(90)]
    text = cut(pytest_run(failures), 3_000)
    assert "is 90 failures, the same but for values; 30 at tests/test_shop.py:9" in text
    assert "30× AssertionError: assert 1 == 100" in text
    assert "30× AssertionError: assert 2 == 100" in text


def test_where_the_groups_do_not_fit_those_of_one_shape_merge_and_the_unusual_stay_their_own():
    alike = [(f"AssertionError: assert {n} == 0", f"tests/test_shop.py:{n + 1}") for n in range(200)]
    text = cut(pytest_run(alike[:77] + RARE + alike[77:]), 2_000)
    assert counts(text) == [1, 1, 1, 200]
    assert "200 failures of one shape" in text
    assert [failure for failure in RARE if not all(part in text for part in failure)] == []


def test_a_merged_group_tells_its_most_unlike_members_first():
    alike = [(f"AssertionError: assert {n} == 0", f"tests/test_cart.py:{n + 1}") for n in range(100)]
    others = [(f"AssertionError: assert {n} == 7", f"tests/test_{WORDS[n % 2]}.py:{n + 1}") for n in range(100)]
    text = cut(pytest_run([*alike, ("AssertionError: assert 5 == 6", "tests/test_rare.py:3"), *others]), 1_500)
    assert "tests/test_rare.py:3: AssertionError: assert 5 == 6" in text


def test_groups_that_get_no_room_are_still_counted():
    failures = [(f"{a.title()}{b.title()}Error: no {a}", f"shop/{a}_{b}.py:3") for a in WORDS for b in WORDS]
    text = cut(pytest_run(failures), 2_000)
    assert "no room for" in text
    assert accounted_for(text) == (100, 100)


def test_a_marker_says_how_many_of_the_tools_total_are_in_no_group():
    assert "could not place" not in cut(pytest_run([COMMON] * 80), 2_000)
    text = cut(pytest_run([COMMON] * 80, claimed=83), 2_000)
    assert "the tool counts 83 failures; fonn could not place 3 of them" in text


def test_a_head_gives_the_failing_statement_where_no_example_does():
    failures = [(f"{word.title()}Error: gone", f"shop/{word}.py:3") for word in WORDS[:8]] * 12
    text = cut(pytest_run(failures), 2_000)
    assert sum(f"check({n})" in text for n in range(8)) == 8


def test_a_cut_says_whose_failures_it_holds():
    assert re.search(r"\[fonn: cut lines \d+-\d+: 79 failures of group 1\]", cut(pytest_run([COMMON] * 80), 3_000))


def test_diagnostics_group_by_message_with_a_count_for_each_file():
    rows = [f"src/{WORDS[n % 3]}.ts({n + 1},3): error TS2554: Expected 3 arguments, but got 2.\n" for n in range(600)]
    rare = "src/late.ts(9,1): error TS2322: Type 'A' is not assignable to type 'B'.\n  Property 'sku' is missing.\n"
    text = cut("".join([*rows[:300], rare, *rows[300:]]), 1_500, "tsc")
    assert counts(text) == [1, 600]
    assert [word for word in WORDS[:3] if f"200 in src/{word}.ts" not in text] == []
    assert "Property 'sku' is missing." in text


def test_a_linters_place_under_a_heading_is_told_with_its_file():
    def rows(file):
        return "".join(f"  {row + 1}:1  error  '{WORDS[row]}{file}' is not defined  no-undef\n" for row in range(6))

    text = "".join(f"/app/src/file{n}.js\n{rows(n)}\n" for n in range(40))
    text += "/app/src/last.js\n  8:2  error  Unreachable code  no-unreachable\n\n"
    text += "✖ 241 problems (241 errors, 0 warnings)\n"
    delivered = cut(text, 2_000, "eslint .")
    assert accounted_for(delivered)[1] == 241
    assert "/app/src/last.js:8:2" in delivered
    assert not re.search(r"^/app/src/file\d+.js\n\[fonn: cut", delivered, re.MULTILINE)
    assert "Unreachable code" in delivered


CHATTER = "".join(f"{a} {b} sent {n} rows\n" for n in range(8) for a in WORDS for b in WORDS)


@pytest.mark.parametrize(
    "heading",
    [
        "  {n}) test totals {word} (ShopTest)",
        "[E] totals {word}",
        "[info] - totals {word} *** FAILED ***",
        "    [-] totals {word} 45ms",
    ],
)
def test_a_numbered_or_tagged_block_of_an_unknown_tool_is_a_failure(heading):
    indent = "[info]   " if heading.startswith("[info]") else " " * 8

    def block(n, word, message):
        return f"{heading.format(n=n, word=word)}\n{indent}{message}\n{indent}lib/shop.x:{len(message)}\n"

    blocks = [block(n, word, "3 was not 4") for n, word in enumerate(WORDS, 1)]
    blocks.insert(4, block(11, "gifts", "the basket came back empty"))
    text = cut(CHATTER + "".join(blocks) + CHATTER.replace("sent", "got"), 3_000, "./check")
    assert counts(text) == [1, 10]
    assert "the basket came back empty" in text
    assert [word for word in WORDS if f"totals {word}" not in text] == []


WRAPPING = """
import logging, unittest

def region():
    return {}["region"]

def label():
    return None.strip()

def handle(step):
    try:
        step()
    except Exception as error:
        raise RuntimeError("request failed") from error

def get(step):
    try:
        step()
    except Exception:
        logging.exception("unhandled")
        return 500

class Shop(unittest.TestCase):
    pass

for n in range(30):
    setattr(Shop, f"test_{n:02}", lambda self, step=label if n == 17 else region: BODY)
"""


@pytest.mark.parametrize(
    ("runner", "body"),
    [("unittest", "handle(step)"), ("pytest", "handle(step)"), ("pytest", "self.assertEqual(get(step), 200)")],
)
def test_failures_with_one_message_are_told_apart_by_the_error_within_them(tmp_path, runner, body):
    (tmp_path / "test_shop.py").write_text(WRAPPING.replace("BODY", body))
    done = subprocess.run([sys.executable, "-m", runner], cwd=tmp_path, capture_output=True, text=True, check=False)
    text = cut(done.stdout + done.stderr, 1_500, f"python -m {runner}")
    assert counts(text) == [1, 29]
    assert "KeyError: 'region'" in text
    assert "AttributeError: 'NoneType' object has no attribute 'strip'" in text
    assert re.search(r'test_shop.py(?::|", line )8\b', text)


def test_an_unlike_variant_gets_its_name_and_an_example_from_spare_room():
    failures = [("KeyError: 'rates'", "shop/core.py:4")] * 60
    failures[33] = ("KeyError: 'prefix'", "shop/core.py:4")
    text = cut(pytest_run(failures), 5_000)
    assert "1× (tests/test_shop.py::test_33): KeyError: 'prefix'" in text
    assert re.search(r"also in group 1:\]\n_+ test_33 (?:.*\n)+>       check\(33\)", text)


def test_a_failure_in_comments_is_a_block():
    block = "#   Failed test '{}'\n#   at t/a.t line {}.\n#          got: '19'\n#     expected: '20'\n\n"
    text = cut(CHATTER + block.format("adds", 3) * 5 + block.format("taxes", 9) + CHATTER, 2_500, "prove t")
    assert counts(text) == [1, 5]
    assert "t/a.t line 9" in text


def test_a_blocks_message_is_the_changed_rows_of_its_diff():
    rows = "".join(f" row {n}\n" for n in range(3))
    diff = f"--- expected\n+++ actual\n@@ -1,7 +1,7 @@\n{rows}-row 17\n+row 71\n{rows}"
    block = f"1) rows [t.x:9]\n{textwrap.indent(diff, '    ')}\n"
    assert "2 failures at t.x:9: -row 17" in cut(CHATTER + block * 2 + CHATTER, 2_000, "./check")


def test_no_kept_line_follows_the_head_of_a_group_that_it_is_not_in():
    lines = cut(pytest_run([COMMON] * 30 + RARE + [COMMON] * 30), 900).splitlines()
    below = [after for line, after in pairwise(lines) if HEAD.match(line) and not after.startswith("[fonn: ")]
    assert all(" test_" in line for line in below)
    assert len(below) < 4


def test_an_example_whose_values_are_too_long_keeps_its_frames():
    values = f"     left:  {'1234, ' * 900}\n     right: {'4321, ' * 900}\n"
    frames = "       lib/tax.ex:6: Tax.rate/1\n       test/tax_test.exs:9: (test)\n"
    failure = f"  1) test adds (TaxTest)\n     test/tax_test.exs:8\n     == failed\n{values}     stacktrace:\n{frames}"
    assert frames in cut(failure + "\n1 test, 1 failure\n", 3_000, "mix test")


def test_spare_room_goes_to_the_source_of_errors_that_could_not_be_listed_as_repeats():
    error = "[error] src/Loan.scala:{}:9: not found: value due\n[error]   def {} = due\n[error]    ^\n"
    text = cut(CHATTER + error.format(3, "early") + error.format(7, "late") + CHATTER, 2_000, "sbt compile")
    assert "[fonn: also in group 1:]\n" + error.format(7, "late") in text


def java_trace(message, cause):
    frames = "".join(f"\tat shop.{word}.Service.call(Service.java:{n + 1})\n" for n, word in enumerate(WORDS))
    return f"java.lang.IllegalStateException: {message}\n{frames}Caused by: {cause}\n{frames[:45]}\n\t... 9 more\n"


def test_one_exception_told_four_times_is_one_group_with_its_deepest_cause():
    cause = "java.sql.SQLException: column " + "very_" * 40 + "long_name is missing"
    text = cut((CHATTER + java_trace("could not save", cause)) * 4 + CHATTER.replace("sent", "got"), 4_000, "./serve")
    assert counts(text) == [4]
    assert cause in text


def test_exceptions_that_passing_tests_log_do_not_crowd_out_the_failure():
    logged = "".join(java_trace(f"{a} is shut", f"shop.{b.title()}Exception: no") for a in WORDS for b in WORDS)
    failure = "[info] - wraps gifts *** FAILED ***\n[info]   the paper is torn\n"
    text = cut(logged + failure + logged + CHATTER, 2_500, "./check")
    assert counts(text) == [1]
    assert failure in text


def test_a_note_leaves_out_the_groups_that_were_seen_but_counts_them():
    text = pytest_run([COMMON] * 20 + RARE)
    seen = text[text.index(" test_22 ") :]
    rest = note(text, seen)
    assert rest.tally == "23 failures in 4 groups"
    assert accounted_for(rest.text) == (4, 23)
    assert counts(rest.text) == [1, 1, 20]
    assert RARE[2][0] not in rest.text
    assert "23 failed" not in rest.text


def test_a_note_is_empty_if_one_failure_of_each_group_was_seen():
    text = pytest_run([COMMON] * 20)
    assert note(text, text[text.index(" test_19 ") :]).text == ""
    assert note(text, text[text.index("short test summary") :]).text != ""


def test_a_diagnostic_is_not_seen_until_all_of_its_places_are():
    rows = [f"src/a.ts({n + 1},3): error TS2554: Expected 3 arguments, but got 2.\n" for n in range(12)]
    assert is_told("src/a.ts(2,3)", note("".join(rows), "".join(rows[-3:]), command="tsc").text)
    assert note("".join(rows), "".join(rows), command="tsc").text == ""


def test_a_note_on_an_unknown_tool_gives_the_error_that_was_not_seen():
    text = CHATTER + "fatal: the ledger is locked\n" + CHATTER
    assert "fatal: the ledger is locked" in note(text, CHATTER[-300:], command="./check").text


def test_a_note_does_not_repeat_the_few_lines_that_were_seen():
    assert note("one\ntwo\nthree\n", "three\n", command="make test").text == "one\ntwo\n"
    assert note("one\ntwo\nthree\n", "one\n", command="make test").text == "two\nthree\n"


def test_a_whole_message_in_quotes_is_no_value():
    assert keys.shape("error: '1 == 2'") == keys.shape("error: '3 == 4'")
    assert keys.shape("error: '1 == 2'") != keys.shape('error: "Cannot read properties of null"')


FAILING = [case for case in all_cases() if case.exit_code and not case.decoy and len(case.text) > 3_000]


@pytest.mark.parametrize("case", FAILING, ids=str)
def test_at_any_budget_the_markers_are_short_and_the_groups_add_up(case):
    census = Census(reduced(case.text, case.command))
    total = sum(group.count for group in census.failing)
    for budget in random.Random(str(case)).sample(range(700, 3_000), 2):
        decision = dry_run(case.text, case.command, exit_code=case.exit_code, budget=budget)
        if "budget" not in decision.adapters:
            continue
        assert render.size(decision.text) <= budget
        assert_accounted_for(case.text, decision.text)
        assert max(len(marker.text) for marker in decision.markers) <= 400
        assert all(NOTE.match(marker.text) for marker in decision.markers if marker.start == marker.stop)
        groups, problems = accounted_for(decision.text)
        assert problems == total
        assert {int(head[2]) for head in HEAD.finditer(decision.text)} <= {groups}


def test_a_real_run_is_told_as_its_one_cause():
    text = cut(case_text("pytest/one-cause"), 1_500)
    assert "group 1 of 1 is 12 failures at pantry/stock.py:17: RuntimeError: the scale is not calibrated" in text


def test_a_runners_second_telling_of_its_failures_gets_no_room():
    def failure(n):
        frames = "".join(f"      at step{row} (lib/cart.js:{row + 1}:9)\n" for row in range(4))
        return f"FAIL t/{n}.test.js\n  ● adds {n}\n\n    TypeError: cart is not a function\n\n{frames}\n"

    failures = "".join(map(failure, range(60)))
    totals = "Test Suites: 60 failed, 60 total\nTests:       60 failed, 60 total\n"
    text = cut(f"{failures}Summary of all failing tests\n{failures}\n{totals}", 4_000, "jest")
    assert text.count("\n    TypeError: cart is not a function") == 1


def test_an_abridged_example_never_starts_with_carets():
    for budget in range(1_000, 2_000, 20):
        assert not re.search(r"(?m)^\[fonn: .*\n *\^+$", cut(case_text("pytest/three_bugs"), budget)), budget
