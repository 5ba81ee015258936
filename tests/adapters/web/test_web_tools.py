"""What the adapters of browser tests, bundlers, linters and coverage tables must do, beyond their golden cases."""

import re

import pytest
from support import MARKER, all_cases, case_text, dry_run, squeezed

from fonn.engine import cleanup

NAMES = {
    "playwright",
    "bun",
    "deno",
    "vite_build",
    "webpack",
    "next",
    "sass",
    "biome",
    "oxlint",
    "prettier",
    "istanbul",
    "coverage",
    "pylint",
    "pyright",
    "pre_commit",
}
# A path to a file, but no URL, and none of the module names that bundlers spell with slashes everywhere.
PATH = re.compile(r"(?<![\w./:@<-])/?(?:[\w-][\w.-]*/)+[\w.-]+\.(?:[jt]s|py|scss|md|png|zip)\b")


def on_windows(text):
    return PATH.sub(lambda path: re.sub("^/", "C:/", path[0]).replace("/", "\\"), text)


def hidden(text, command=""):
    markers = filter(None, map(MARKER.match, dry_run(text, command).text.split("\n")))
    return {line for marker in markers for line in range(int(marker[1]), int(marker[2] or marker[1]) + 1)}


@pytest.mark.parametrize("case", [case for case in all_cases() if case.adapter in NAMES and not case.decoy], ids=str)
def test_windows_paths_and_line_ends_fold_as_others_do(case):
    lines = cleanup.clean_lines(case.text)
    usual = hidden("\n".join(lines) + "\n", case.command)
    assert len(hidden(on_windows("\r\n".join(lines) + "\r\n"), case.command)) >= 0.95 * len(usual)


@pytest.mark.parametrize(
    ("name", "command", "row"),
    [
        ("istanbul/jest", "npx jest --coverage", "wishlist.js"),
        ("istanbul/jest", "npx jest --collectCoverage", "wishlist.js"),
        ("istanbul/vitest", "pnpm test:cov", "wishlist.js"),
        ("istanbul/vitest", "npx c8 node --test", "wishlist.js"),
        ("coverage/pytest-cov", "pytest --cov-report term-missing", "shop/orders.py"),
        ("coverage/pytest-cov", "python -m coverage report -m", "shop/orders.py"),
        ("coverage/pytest-cov", "PYTEST_ADDOPTS=--cov pytest", "shop/orders.py"),
        ("vite_build/assets", "npm run build:analyze", "dist/assets/orders-"),
        ("webpack/assets", "npx webpack --stats detailed", "./src/pages/stock.js"),
        ("webpack/lookups", "npx webpack --stats-error-details", "deep/b/node_modules doesn't exist"),
        ("next/version-15-lint", "ANALYZE=true npm run build", "/shipping"),
    ],
)
def test_rows_that_the_command_asked_for_stay(name, command, row):
    text = case_text(name)
    assert row not in squeezed(dry_run(text, "npm run check").text)
    assert row in squeezed(dry_run(text, command).text)


def test_biome_format_keeps_each_diff():
    diff = "src/{0}.ts format ━━━━━━━━\n\n  × Formatter would have printed the following content:\n  \n{1}  \n\n"
    rows = "    1 1 │   export const value = {{\n    2   │ - ··{0}:·1\n      2 │ + → {0}: 1\n    3 3 │   }};\n"
    text = "".join(diff.format(name, rows.format(name)) for name in "ab")
    assert "+ → b: 1" not in dry_run(text, "npx biome check").text
    assert "+ → b: 1" in dry_run(text, "npx biome format src").text


def test_a_word_that_only_holds_cov_asks_for_nothing():
    assert "shop/orders.py" not in dry_run(case_text("coverage/pytest-cov"), "pytest tests/test_discovery.py").text


def test_a_covered_folder_stays_over_a_file_that_stays():
    empty = "  coupon.js    |       0 |        0 |       0 |       0 |"
    text = re.sub(r"  coupon\.js .*", empty, case_text("istanbul/vitest"))
    assert "util | 100" in squeezed(dry_run(text, "npm test").text)


def test_a_call_log_ends_in_the_state_that_the_page_ended_in():
    steps = ["waiting for locator('#total')", *(f'unexpected value "{value}"' for value in [1, 2] * 8 + [1])]
    text = "  1) a.spec.js:1:1 › sums\n\n    Error: it failed\n    Call log:\n"
    text += "".join(f"      - {step}\n" for step in steps) + "\n  1 failed\n"
    assert re.findall(r'value "(\d)"', dry_run(text, "npx playwright test").text) == ["1", "2", "1"]


def test_a_retry_that_was_stopped_by_something_else_stays():
    before, heading, retry = case_text("playwright/list-retries").partition("    Retry #1 ")
    text = before + heading + retry.replace('unexpected value "12.50"', 'unexpected value "loading"', 1)
    assert 'unexpected value "loading"' in dry_run(text, "npx playwright test").text


def test_a_biome_fix_with_new_words_stays():
    report = (
        "src/{0}.ts:1:1 lint/style/useNumberNamespace  FIXABLE  ━━━━━━━━\n\n  × Use the equivalent from Number.\n  \n"
        "  > 1 │ size = {1};\n      │        ^^^\n  \n  i Safe fix: Use the namespace.\n  \n"
        "    1   │ - size·=·{1};\n      1 │ + size·=·Number.{2};\n  \n\n"
    )
    fixes = (("cart", "NaN", "NaN"), ("stock", "parseInt", "parseInt"), ("order", "Infinity", "POSITIVE_INFINITY"))
    text = dry_run("".join(report.format(*fix) for fix in fixes), "npx biome lint").text
    assert "Number.POSITIVE_INFINITY" in text
    assert "Number.parseInt" not in text


def test_a_biome_note_that_points_elsewhere_makes_no_repeat():
    report = (
        "src/{0}.ts:9:1 lint/suspicious/noRedeclare ━━━━━━━━\n\n  × Shouldn't redeclare 'a'.\n  \n"
        "  > 9 │ let a;\n      │     ^\n  \n  i 'a' is defined here:\n  \n  > {1} │ let a;\n      │     ^\n  \n\n"
    )
    text = report.format("cart", 2) + report.format("stock", 5) + report.format("order", 2) * 3
    assert "> 5 │ let a;" in dry_run(text, "npx biome lint").text


@pytest.mark.parametrize(
    ("name", "budget", "facts"),
    [
        ("playwright/list-retries", 5000, ["22 failed", "intercepts pointer events", "element is not enabled"]),
        ("bun/failures", 1500, ["10 fail", "Cannot find module", "rates are not loaded", "timed out after 50ms"]),
        ("deno/failures", 1800, ["9 failed", "no database is configured", "Requires read access"]),
        ("vite_build/error", 1200, ["Build failed in", "Error: [vite]: Rolldown"]),
        ("webpack/errors", 1500, ["compiled with 11 errors", "Can't resolve 'money-format'", "name 'missing'"]),
        ("next/module-not-found", 600, ["failed with 4 errors", "Can't resolve 'money-format'"]),
        ("sass/error", 600, ["Undefined variable.", "src/bad.scss 3:10"]),
        ("biome/lint", 1500, ["Found 7 errors.", "Using == may be unsafe", "debugger statement"]),
        ("oxlint/default", 900, ["Found 15 warnings and 5 errors.", "Unexpected `any`", "bad/syntax.ts:3:3"]),
        ("prettier/write", 400, ["SyntaxError: Unexpected token"]),
        ("istanbul/jest", 700, ["All files | 92.1", 'does not meet "global" threshold']),
        ("pylint/text", 1500, ["rated at 0.00/10", "Unable to import 'yamlx'", "Undefined variable"]),
        ("pyright/errors", 2000, ["25 errors", '"undefined_name" is not defined']),
        ("pre_commit/failed", 1800, ["fix end of files...Failed", "files were modified", "ruff check...Failed"]),
        ("coverage/asked-for", 500, ["TOTAL 38 3 92%", "16 passed"]),
    ],
)
def test_a_tight_budget_goes_to_the_verdict_and_the_errors(name, budget, facts):
    decision = dry_run(case_text(name), "npm run check", exit_code=1, budget=budget)
    assert "budget" in decision.adapters
    assert [fact for fact in facts if fact not in squeezed(decision.text)] == []
