"""What pytest's output must still say once it is folded or cut."""

import re

import pytest
from support import case_text, dry_run

from fonn.adapters.python.python_paths import is_library


def banner(title, rule="="):
    return f" {title} ".center(80, rule)


def run(*failures, rows=(), after=()):
    reports = [line for number, report in enumerate(failures) for line in (banner(f"test_{number}", "_"), *report)]
    totals = banner(f"{len(failures)} failed in 0.10s")
    return "\n".join([banner("test session starts"), *rows, banner("FAILURES"), *reports, *after, totals, ""])


FILLER = [f"            steps.append(('hold the temperature for a while', {number}))" for number in range(8)]
RAISING = [
    "_ " * 40,
    "",
    "    def fire(steps):",
    ">       raise ValueError(steps)",
    "E       ValueError: []",
    "",
    "kiln.py:3: ValueError",
]


@pytest.mark.parametrize(
    ("heads", "last"),
    [
        (["        if ramp is not None:"], ["        else:"]),
        (["        for glaze in glazes:"], []),
        (["        try:"], ["        except KeyError:"]),
        (["        if (", "            ramp is None", "        ):"], []),
    ],
)
def test_a_calling_frame_shows_no_branch_or_body_without_its_head(heads, last):
    source = ["    def test_0():", *(line[4:] for line in FILLER), *heads, *FILLER, *last, ">           fire(steps)"]
    delivered = dry_run(run(["", *source, "", "test_kiln.py:30: ", *RAISING]), "pytest").text
    assert "\n".join(heads) in delivered
    assert FILLER[2] not in delivered


def test_the_projects_raising_frame_loses_only_its_docstring():
    docstring = [
        '        """Fire the kiln.',
        "    ",
        *["        The steps are taken in order, and none is left out."] * 2,
        '        """',
    ]
    code = ["        if ramp is not None:", *FILLER, "        else:", ">           ramp.top"]
    report = [
        "",
        "    def test_0():",
        *docstring,
        *code,
        "E           AttributeError: top",
        "",
        "test_kiln.py:9: AttributeError",
    ]
    delivered = dry_run(run(report), "pytest").text
    assert "\n".join(code) in delivered
    assert "taken in order" not in delivered


def test_sixty_failures_that_differ_in_an_argument_fold():
    for case, command in (("pytest/middle-cut", "pytest -v"), ("unittest/sixty", "python -m unittest -v")):
        counts = re.findall(r"(\d+) more fails? like ", dry_run(case_text(case), command).text)
        assert sum(map(int, counts)) >= 56


def test_a_section_of_a_plugins_holds_no_failures():
    report = [
        "",
        ">       assert fetch()",
        "E       TimeoutError: the server did not answer in time",
        "",
        "test_net.py:9: TimeoutError",
    ]
    reruns = [line for name in "ab" for line in (banner(f"test_{name}", "_"), *report)]
    assert "fail" not in dry_run(run(report, after=[banner("RERUNS"), *reruns]), "pytest").text.replace("1 failed", "")


def test_a_row_of_letters_that_stays_keeps_its_file():
    rows = [f"tests/test_{name}.py {'.' * 50} [ 10%]" for name in "abcd"] + [f"{'.' * 72} [ 20%]"] * 6
    delivered = dry_run("\n".join([banner("test session starts"), *rows, ""]), "pytest").text
    assert "tests/test_d.py" in delivered
    assert "tests/test_a.py" not in delivered


def test_what_a_flag_asked_for_stays():
    text = case_text("pytest/sugar")
    assert "decoder.py:337" not in dry_run(text, "pytest").text
    assert "decoder.py:337" in dry_run(text, "pytest --full-trace").text


def long_failure(number, message):
    source = [f"        step_{number}_{line}(the_kiln, with_many, further_arguments)" for line in range(40)]
    return [
        "",
        "    def test():",
        *source,
        ">       assert a == b",
        *message,
        "",
        f"test_kiln.py:{number}: AssertionError",
    ]


def test_a_budget_keeps_the_diff_of_an_elided_comparison():
    def message(number):
        first = "E       AssertionError: assert 'Usage: kiln ...and exit.' == 'Usage: kiln ...and exit.'"
        return [first, "E         ", f"E         - --cone {number}0", f"E         + --cone {number}1"]

    delivered = dry_run(run(*(long_failure(n, message(n)) for n in range(8))), "pytest", budget=3000).text
    assert [n for n in range(8) if f"- --cone {n}0" not in delivered or f"+ --cone {n}1" not in delivered] == []


def test_a_budget_keeps_the_assertion_that_follows_a_dumped_page():
    def message(number):
        page = [f"E         <li>row {number} {word * 20}</li>" for word in "abcdefghijklmnopqrstuvwxyz"]
        return ["E       AssertionError: <html>", *page, f"E       assert 40{number} == 200"]

    delivered = dry_run(run(*(long_failure(n, message(n)) for n in range(8))), "pytest", budget=3000).text
    assert [n for n in range(8) if f"assert 40{n} == 200" not in delivered] == []


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\Users\dev\shop\.venv\Lib\site-packages\requests\api.py", True),
        (r"C:\Users\dev\AppData\Local\Programs\Python\Python312\Lib\json\decoder.py", True),
        (r"..\AppData\Roaming\uv\python\cpython-3.12.4-windows-x86_64-none\Lib\json\decoder.py", True),
        (r"C:\hostedtoolcache\windows\Python\3.11.9\x64\Lib\json\decoder.py", True),
        (r"C:\Users\dev\miniconda3\envs\shop\Lib\json\decoder.py", True),
        (r"C:\Users\dev\shop\Lib\prices.py", False),
        (r"C:\Users\dev\shop\python\lib\prices.py", False),
        (r"src\shop\prices.py", False),
    ],
)
def test_windows_paths(path, expected):
    assert is_library(path) is expected
