"""A group that the last archived run of the same command in the same folder did not have says so."""

import re
import subprocess
import sys

import pytest
from support import footer_id, run_fonn

SHOP = """
def total(prices):
    return sum(prices) * TAX

def postage(weight):
    return {{1: 3}}[{key}]
"""
TESTS = """
import pytest, shop

@pytest.mark.parametrize("price", range(25))
def test_total(price):
    assert shop.total([price]) >= 0

def test_postage():
    assert shop.postage(1) == 3
"""


def real_run(project, source):
    (project / "test_shop.py").write_text(TESTS)
    (project / "shop.py").write_text(source)
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "--color=no"]
    return subprocess.run(command, cwd=project, capture_output=True, text=True, check=False).stdout


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One bug, and then a second after an edit that also moves the first."""
    project = tmp_path_factory.mktemp("shop")
    sources = (SHOP.format(key="weight"), "# Prices are in cents.\n" + SHOP.format(key="'light'"))
    return [real_run(project, source) for source in sources]


def told(output, folder, command="pytest", *options):
    return run_fonn(
        "filter", "--command", command, "--exit-code", 1, *options, stdin=output, cwd=folder
    ).stdout.decode()


def news(text):
    return [line for line in text.splitlines() if "new since" in line]


@pytest.mark.parametrize("options", [(), ("--budget", 1_000)])
@pytest.mark.parametrize(
    "edit", ["timeout 60 ", "ruff check --fix . && ", "sed -i s/a/b/ shop.py && ", "python - <<'END'\nedit()\nEND\n"]
)
def test_only_the_new_group_says_so_and_the_old_one_is_still_told(runs, tmp_path, options, edit):
    first = told(runs[0], tmp_path, "pytest", *options)
    second = told(runs[1], tmp_path, f"{edit}pytest", *options)
    assert news(first) == []
    [marker] = news(second)
    assert f"1 failure, new since {footer_id(first)}" in marker
    assert "KeyError: 'light'" in second
    assert "NameError: name 'TAX' is not defined" in second
    assert news(told(runs[1], tmp_path, "pytest", *options)) == []


@pytest.mark.parametrize(
    "earlier",
    [
        "pytest -k total",
        "pytest | tail -200",
        "cd other && pytest",
        "pushd other && pytest",
        "DB=pg pytest",
        "uv run --directory other pytest",
    ],
)
def test_another_command_or_a_part_of_a_run_is_not_compared(runs, tmp_path, earlier):
    assert footer_id(told(runs[0], tmp_path, earlier))
    assert news(told(runs[1], tmp_path)) == []


def test_a_run_in_another_folder_is_not_compared(runs, tmp_path):
    (tmp_path / "other").mkdir()
    told(runs[0], tmp_path / "other")
    assert news(told(runs[1], tmp_path)) == []
    assert len(news(told(runs[1], tmp_path, "cd other && pytest"))) == 1


def test_explain_replays_the_comparison(runs, tmp_path):
    told(runs[0], tmp_path)
    second = told(runs[1], tmp_path)
    told(runs[1], tmp_path)
    explained = run_fonn("explain", footer_id(second)).stdout.decode()
    assert "new since" in explained
    assert "another result" not in explained


@pytest.mark.parametrize("budget", [700, 750, 800])
def test_a_new_group_gets_room_first(tmp_path, budget):
    def run(names):
        rows = (f"src/{name}.ts(1,1): error TS{2000 + n}: The {name} rule is broken here.\n" for n, name in names)
        return "".join(rows)

    old = [(n, f"old{'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]}") for n in range(100)]
    first = told(run(old), tmp_path, "tsc", "--budget", budget)
    assert "fresh" not in told(run([*old, (100, "fresh")]), tmp_path, "npx tsc -p .", "--budget", budget)
    second = told(run([*old, (100, "fresh")]), tmp_path, "tsc", "--budget", budget)
    # The place is in the marker, or in the tool's own line under it where that fits.
    assert re.search(rf"new since {footer_id(first)}(?: at |\]\n)src/fresh\.ts\(1,1\)", second)


@pytest.mark.parametrize("options", [(), ("--budget", 1_000)])
def test_new_failures_that_join_an_old_one_at_its_place_say_so(tmp_path, options):
    def run(otherwise):
        source = SHOP.format(key="weight").replace("TAX", f"(TAX if prices[0] < 10 else {otherwise})")
        return told(real_run(tmp_path, source), tmp_path, "pytest", *options)

    first = run("1")
    [marker] = news(run("VAT"))
    assert re.search(rf"15(?: failures)?, new since {footer_id(first)}", marker)
