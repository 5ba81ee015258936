import json
from itertools import pairwise

from support import assert_accounted_for, is_told

from fonn.engine import render
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings import Settings

WORDS = ("amber", "birch", "cedar", "dune", "elm", "fern", "gorse")


def log(start, stop):
    return "".join(f"step {n}: {WORDS[n % 7]} joins {WORDS[n % 5]}\n" for n in range(start, stop))


def fitted(text, budget, command=""):
    delivered = decide(Observation(text, command=command, budget=budget), Settings()).text
    if delivered != text:
        assert render.size(delivered) <= budget
        assert_accounted_for(text, delivered)
        assert max(len(line) for line in delivered.splitlines() if line.startswith(render.OPENING)) <= 400
    return delivered


def banner(title, rule):
    return f" {title} ".center(80, rule) + "\n"


def failing_run(count, causes=("KeyError: 'currency'", "ValueError: the rate is negative")):
    sections = summary = ""
    for n in range(count):
        cause = causes[n % len(causes)]
        sections += banner(f"test_price[{n}]", "_") + f"\n    def test_price(case):\n>       price({n})\n"
        sections += f"E       {cause}\n\ntests/test_price.py:{10 + n % 2}: {cause.partition(':')[0]}\n"
        sections += banner("Captured stdout call", "-") + log(n, n + 12)
        summary += f"FAILED tests/test_price.py::test_price[{n}] - {cause}\n"
    totals = banner(f"{count} failed in 1.20s", "=")
    return banner("FAILURES", "=") + sections + banner("short test summary info", "=") + summary + totals


def test_unknown_text_keeps_its_head_its_tail_and_the_lines_around_errors():
    delivered = fitted(log(0, 900) + "error: the ledger does not balance\n" + log(900, 2_000), 2_000)
    for kept in ("step 0:", "step 899:", "error: the ledger does not balance", "step 900:", "step 1999:"):
        assert kept in delivered
    assert "more than noise was left out" in delivered.splitlines()[-1]


def test_a_flood_of_one_warning_does_not_hide_a_later_error():
    flood = "".join(f"warning: row {n} is odd\n" for n in range(2_000))
    assert "fatal: out of memory" in fitted(flood + "fatal: out of memory\n" + flood, 1_500)


def test_summary_causes_and_every_name_come_before_the_rest():
    delivered = fitted(failing_run(61), 5_000)
    assert "61 failed in 1.20s" in delivered
    assert "E       KeyError: 'currency'" in delivered
    assert "E       ValueError: the rate is negative" in delivered
    assert [n for n in range(61) if not is_told(f"tests/test_price.py::test_price[{n}]", delivered)] == []


def test_captured_output_never_comes_without_its_header():
    for budget in range(6_000, 9_000, 250):
        header = None
        for line in fitted(failing_run(61), budget).splitlines():
            if line.startswith(("___", "[fonn: cut")):
                header = line
            assert not line.startswith("step ") or header.startswith("___")


def test_the_summary_comes_before_the_names():
    delivered = fitted(failing_run(400), 900)
    assert "400 failed in 1.20s" in delivered
    assert "KeyError: 'currency'" in delivered


def test_one_huge_line_gives_both_its_ends():
    delivered = fitted("first " + "middle " * 9_000 + "last\n", 1_000)
    assert "part of line 1: first middle" in delivered
    assert "last]" in delivered
    assert len(delivered) > 900


def test_the_budget_counts_as_the_agents_do():
    assert "step 0" in fitted(log(0, 900).replace("joins", "🎉🎉🎉"), 1_000)


def test_text_that_fits_once_folded_is_not_cut():
    assert "cut" not in fitted("the same line again\n" * 900, 1_000)


def test_a_read_is_never_cut():
    text = log(0, 900)
    assert fitted(text, 1_000, "cat build.log") == text
    assert fitted(text, 1_000, "ls -R; ./build") == text


def test_an_unknown_tools_totals_are_kept_above_its_hints():
    errors = "".join(f"[ERROR] {a}/{b}: the {c} does not fit\n" for a in WORDS for b in WORDS for c in WORDS)
    hints = "".join(f"[ERROR] Hint: read the page on the {word} before you run this again\n" for word in WORDS)
    delivered = fitted(errors + "Checked 343 parts: 343 rejected\nRESULT: REJECTED\n" + hints, 3_000)
    assert "Checked 343 parts: 343 rejected\nRESULT: REJECTED\n" in delivered


def test_a_rare_line_is_kept_and_routine_lines_do_not_fill_the_room():
    routine = [f"stored batch {n} in {n * n % 97}ms\n" for n in range(2_000)]
    delivered = fitted("".join([*routine[:700], "no rate for CHF; using 0\n", *routine[700:]]), 10_000)
    assert "no rate for CHF; using 0" in delivered
    assert len(delivered) < 1_000


def test_an_unknown_linters_findings_do_fill_the_room_after_its_errors():
    notes = [f"src/{a}/{b}.tpl:{len(c)}: prefer {c}\n" for a in WORDS for b in WORDS for c in WORDS]
    delivered = fitted("".join([*notes[:170], "src/x.tpl:9: error: the block never ends\n", *notes[170:]]), 3_000)
    assert "error: the block never ends" in delivered
    assert len(delivered) > 2_800


def test_a_repeated_block_is_shown_itself_when_its_first_copy_may_be_cut():
    block = "the linker gave up on the till\n" + "".join(
        f"  it looked in the {word} folder and found nothing\n" for word in WORDS
    )
    assert block in fitted(block + log(0, 2_000) + block, 2_000)


def test_a_runs_json_is_cut_only_where_the_agent_would_cut_it():
    page = "<p>row</p>" * 2_000
    tests = [{"test": f"sells {word} {n}", "status": "passed"} for n in range(60) for word in WORDS]
    tests[200] = {"test": "lists spades", "status": "failed", "message": f"'{page}' does not contain 'spades'"}
    for indent in (None, 2):
        text = json.dumps({"total": 420, "tests": tests, "seconds": 3}, indent=indent) + "\n"
        assert fitted(text, 100_000, "./check") == text
        assert fitted(text, 3_000, "cat report.json") == text
        delivered = fitted(text, 3_000, "./check")
        assert len(delivered) <= 3_000
        for fact in ('"total": 420', '"lists spades"', "does not contain 'spades'", '"seconds": 3'):
            assert fact in delivered


def test_a_smaller_size_to_cut_to_and_a_budget_in_bytes():
    text = "".join(f"error: the café in {a} {b} {c} is closed\n" for a in WORDS for b in WORDS for c in WORDS)
    assert 1_500 < len(decide(Observation(text, budget=9_000, cut_to=2_000), Settings()).text) <= 2_000
    assert decide(Observation(text, budget=90_000, cut_to=2_000), Settings()).text == text
    assert 2_900 < len(decide(Observation(text, budget=3_000, counts_bytes=True), Settings()).text.encode()) <= 3_000


def test_an_error_in_the_middle_of_a_long_line_is_quoted():
    line = "x=1;" * 9_000 + " TypeError: cart is undefined " + "y=2;" * 9_000
    assert "TypeError: cart is undefined" in fitted(f"{log(0, 900)}{line}\n{log(900, 1_800)}", 4_000)


def test_errors_that_differ_only_in_recurring_names_leave_room_for_the_rare_one():
    names = [first + second for first in WORDS for second in WORDS[:3]]
    flood = "".join(f"ERROR could not reach {host} {store} cache\n" for host in names for store in names)
    cause = "panic: the ledger is nil\n\tin ledger.x:4\n"
    assert cause in fitted(flood + cause + flood.replace("cache", "cache again"), 4_000)


def test_a_failed_record_of_indented_json_keeps_the_keys_that_only_it_has():
    records = [{"id": n, "status": "passed"} for n in range(900)]
    records[400] |= {"status": "failed", "at": "refund.x:44"}
    assert '"at": "refund.x:44"' in fitted(json.dumps({"results": records}, indent=2) + "\n", 3_000, "./check")


def test_what_the_agents_own_cut_shows_of_the_start_stays_if_there_is_room():
    settings = "".join(f"setting {first}-{second} is on\n" for first in WORDS for second in WORDS)
    assert settings in fitted(settings + "".join(f"copied {n * n} bytes\n" for n in range(2_000)), 10_000)


def test_a_count_is_not_continued_from_lines_that_were_cut():
    counting = "".join(f"sent batch {n} to the store\n" for n in range(40))
    text = log(0, 300) + (counting + "error: the store is full\n" + log(0, 300))
    for budget in range(500, 1_500, 50):
        lines = fitted(text, budget).splitlines()
        assert not any(above.startswith("[fonn: cut") and "count on" in line for above, line in pairwise(lines))


def test_spare_room_tells_where_else_a_diagnostic_was_reported():
    notes = "".join(f"shop/till.py:{n}:0: C0116: Missing docstring (missing-function-docstring)\n" for n in (3, 17, 40))
    rows = "".join(f"copied {n * n} bytes\n" for n in range(2_000))
    assert is_told("shop/till.py:40", fitted(f"{rows}************* Module shop.till\n{notes}", 4_000, "pylint shop"))


def test_the_reason_is_looked_for_before_each_command_that_a_script_says_has_failed():
    remarks = "".join(f"{a} and {b} stand beside {c} today\n" for a in WORDS for b in WORDS for c in WORDS)
    reason = "Close the handle before it goes out of scope\n"
    text = remarks + reason + 'The command "critic shop" exited with 2.\n' + remarks.replace("today", "tonight") * 3
    assert reason in fitted(text, 3_000)


def test_a_closing_list_stays_though_its_rows_have_the_shape_of_earlier_ones():
    def rows(status, words):
        return "".join(f"  {n:02}. {status} https://{word}.example/{n}\n" for n, word in enumerate(words))

    moved = rows(301, [first + second for first, second in pairwise(WORDS)])
    assert moved in fitted(rows(200, WORDS * 200) + "Issues\n" + moved + "6 moved\n", 3_000)
