from support import assert_accounted_for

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
    assert len(delivered) > 1_800


def test_a_flood_of_one_warning_does_not_hide_a_later_error():
    flood = "".join(f"warning: row {n} is odd\n" for n in range(2_000))
    assert "fatal: out of memory" in fitted(flood + "fatal: out of memory\n" + flood, 1_500)


def test_summary_causes_and_every_name_come_before_the_rest():
    delivered = fitted(failing_run(61), 5_000)
    assert "61 failed in 1.20s" in delivered
    assert "E       KeyError: 'currency'" in delivered
    assert "E       ValueError: the rate is negative" in delivered
    assert [delivered.count(f"tests/test_price.py::test_price[{n}]") for n in range(61)] == [1] * 61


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
    assert "starts: first middle" in delivered
    assert "middle last]" in delivered
    assert len(delivered) > 900


def test_the_budget_counts_as_the_agents_do():
    assert "step 0" in fitted(log(0, 900).replace("joins", "🎉🎉🎉"), 1_000)


def test_text_that_fits_once_folded_is_not_cut():
    assert "cut" not in fitted("the same line again\n" * 900, 1_000)


def test_a_read_is_never_cut():
    text = log(0, 900)
    assert fitted(text, 1_000, "cat build.log") == text
    assert fitted(text, 1_000, "ls -R; ./build") == text


def test_messages_that_do_not_fit_as_lines_are_quoted_with_their_names():
    causes = [f"KeyError: 'key{n}'" for n in range(40)]
    delivered = fitted(failing_run(40, causes), 5_000)
    for n, cause in enumerate(causes):
        assert f"test_price.py::test_price[{n}] ⏎ E       {cause} ⏎ tests/test_price.py:{10 + n % 2}" in delivered


def test_quoted_messages_follow_their_own_file():
    files = {f"/app/src/file{n}.js": [f"'name{n}x{row}' is not defined" for row in range(6)] for n in range(12)}
    text = "".join(
        f"{file}\n"
        + "".join(
            f"  {row + 1}:1  {'error  ' if row % 2 else 'warning'}  {message}  no-undef\n"
            for row, message in enumerate(messages)
        )
        + "\n"
        for file, messages in files.items()
    )
    delivered = fitted(text + "✖ 72 problems (36 errors, 36 warnings)\n", 3_000)
    assert "quoting" in delivered
    for file, messages in files.items():
        for message in (message for message in messages if message in delivered):
            assert delivered.rindex("/app/src/", 0, delivered.index(message)) == delivered.index(file)
