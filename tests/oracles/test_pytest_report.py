"""Real pytest on generated suites: what its JUnit report holds, and it printed, must reach the model."""

import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import dry_run, is_told, squeezed

from fonn.engine import cleanup

AWKWARD = [
    "plain",
    "a - b",
    "x] - [y",
    "PASSED",
    "x] PASSED",
    "t.py::test_x PASSED [ 50%]",
    "1 failed, 2 passed in 0.10s",
    "E   assert 1 == 2",
    "= FAILURES =",
    "____ test_other ____",
    "_ _ _ _ _ _",
    "lib.py:12: in helper",
    "wide    gap....",
    "Traceback (most recent call last):",
    "<Thing object at 0x7f00deadbeef>",
    "naïve ☃",
    "",
]
HELPERS = """\
import json


def reject(text):
    raise ValueError(f"rejected: {text}")


def parse(text):
    return json.loads("{" + text)


def wrap(text):
    try:
        parse(text)
    except ValueError as error:
        raise LookupError(f"no entry\\n{text}") from error
"""
BODIES = [
    "pass",
    "pass",
    "assert word == 'expected'",
    "assert not word + '!', {text!r}",
    "helpers.reject({text!r})",
    "helpers.reject(word)",
    "helpers.parse(word)",
    "helpers.wrap({text!r})",
    "print('printed:', {text!r}, word, 'end'); assert False",
    "print({text!r}); pytest.fail('gave up')",
    "request.getfixturevalue('unplugged')",
    "request.addfinalizer(lambda: helpers.reject('at teardown'))",
    "warnings.warn('careful: ' + {text!r})",
    "pytest.skip({text!r})",
]
REPORTERS = [
    "",
    "-q --tb=short",
    "-v --color=yes",
    "-vv --tb=long -l",
    "-v --tb=native -rA",
    "-v -s",
    "-q --tb=line",
    "-v --tb=no",
    "-v -rN -n 2",
]


def run_pytest(folder, options):
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "-p", "no:hypothesispytest", "--junitxml=report.xml"]
    done = subprocess.run([*command, *options.split()], cwd=folder, capture_output=True, encoding="utf-8", timeout=300)
    return done.stdout


def generate_suite(folder, chance):
    (folder / "helpers.py").write_text(HELPERS)
    for module in ("one", "two"):
        source = "import warnings\nimport pytest\nimport helpers\n"
        source += "@pytest.fixture\ndef unplugged():\n    raise OSError('unplugged')\n"
        for number in range(9):
            steps = [f"step_{step} = {step}" for step in range(chance.randrange(9))]
            body = chance.choice(BODIES).format(text=chance.choice(AWKWARD))
            source += f"@pytest.mark.parametrize('word', {chance.sample(AWKWARD, 2)!r})\n"
            source += f"def test_{number}(request, word):\n" + "".join(f"    {line}\n" for line in [*steps, body])
        (folder / f"test_{module}.py").write_text(source, encoding="utf-8")


def reported_failures(folder):
    """The id, the message's first line and the report of each failure and error."""
    for case in ElementTree.parse(folder / "report.xml").iter("testcase"):
        for result in (*case.iter("failure"), *case.iter("error")):
            message = re.sub(r'^failed on \w+ with "(.*)"$', r"\1", result.get("message"), flags=re.DOTALL)
            yield f"{case.get('classname')}.py::{case.get('name')}", message.partition("\n")[0], result.text or ""


def places(report):
    """Each place in the project's own files."""
    return re.findall(r'\b(?:test_one|test_two|helpers)\.py(?::|", line )\d+', report)


@pytest.mark.parametrize(("seed", "options"), list(enumerate(REPORTERS)))
def test_every_reported_fact_reaches_the_model(tmp_path, seed, options):
    generate_suite(tmp_path, random.Random(seed))
    output = run_pytest(tmp_path, options)
    lines = cleanup.clean_lines(output)
    facts = {lines[-1].strip("= "), *re.findall(r"(?:printed|careful): .*", "\n".join(lines))}
    facts = {fact for fact in facts if "'" not in fact}  # Not the source that prints them.
    for test_id, message, report in reported_failures(tmp_path):
        facts |= {test_id, message, *places(report)}
    printed = squeezed("\n".join(lines))
    facts = {fact for fact in map(squeezed, facts) if fact in printed}
    decision = dry_run(output, f"pytest {options}", exit_code=1)

    assert len(facts) > 15
    assert "pytest" in decision.adapters
    assert sorted(fact for fact in facts if fact not in squeezed(decision.text)) == []


def twins_in(text, order):
    """Each failure that a "fail like" marker names, with the one that it is like. `order` is the summary's."""
    for original, said in re.findall(
        r"^\[fonn: \d+ more fails? like (test_\d\[.*?\])([:;] .*), lines ", text, re.MULTILINE
    ):
        name = original
        for entry in re.split(r" \| |; at \S+: ", re.sub(r"^(?:; in \S+)?: ", " | ", said))[1:]:
            if listed := re.fullmatch(r"the next (\d+) listed", entry):
                names = order[order.index(name) + 1 :][: int(listed[1])]
            else:
                entry = entry.partition(" with ")[0]
                names = [name.partition("[")[0] + entry if entry.startswith("[") else entry]
            for name in names:
                yield name, original


@pytest.mark.parametrize("options", ["", "--tb=short", "--tb=native"])
def test_each_failure_leads_to_its_own_message(tmp_path, options):
    generate_suite(tmp_path, random.Random(options))
    (tmp_path / "test_two.py").unlink()
    output = run_pytest(tmp_path, options)
    text = dry_run(output, "pytest", exit_code=1).text.partition("short test summary")[0]
    header = re.compile(r"^_+ (?:ERROR at teardown of )?(test_\d\[.*\]) _+$", re.MULTILINE)
    order, pieces = header.findall(output), header.split(text)[1:]
    reports = dict(zip(pieces[::2], pieces[1::2], strict=True))

    originals = dict(twins_in(text, order))

    def told(name):
        """A failure's report, and those that its markers point to. A marker may also stand for the whole failure."""
        if name not in reports:
            return told(originals[name])
        label = r"same error as (test_\d\[.*?\])(?=, (?:lines? \d|same |\d))"
        pointed = re.findall(label, reports[name])
        return reports[name] + "".join(map(told, pointed))

    failures = list(reported_failures(tmp_path))
    assert re.search("same error as|fails? like", text)
    assert [test_id for test_id, message, _ in failures if message.strip() not in told(test_id.split("::", 1)[1])] == []


def test_900_passing_tests_take_a_dozen_lines(tmp_path):
    (tmp_path / "test_many.py").write_text(
        "import pytest\n@pytest.mark.parametrize('number', range(900))\ndef test_number(number):\n    pass\n"
    )
    text = dry_run(run_pytest(tmp_path, "-v"), "pytest -v").text
    assert "900 PASSED rows" in text
    assert "900 passed" in text
    assert len(text.splitlines()) <= 13


@pytest.mark.parametrize("options", ["", "-v --tb=long"])
def test_61_failures_from_two_causes_fit_a_budget(tmp_path, options):
    (tmp_path / "helpers.py").write_text(HELPERS)
    steps = "".join(f"    column_{number} = 'a value that the test sets up first'\n" for number in range(16))
    calls = ["helpers.reject('the ledger is closed')", "assert len('order') == 6, 'the order is short'"]
    names = [f"test_the_checkout_handles_order_{number}" for number in range(61)]
    tests = (f"def {name}():\n{steps}    {calls[number % 2]}\n" for number, name in enumerate(names))
    (tmp_path / "test_checkout.py").write_text("import helpers\n" + "".join(tests))
    output = run_pytest(tmp_path, options)
    text = dry_run(output, "pytest", exit_code=1, budget=10_000).text

    assert len(output) > 60_000
    assert len(text) <= 10_000
    facts = ["61 failed", "ValueError: rejected: the ledger is closed", "AssertionError: the order is short"]
    assert [fact for fact in [*facts, "helpers.py:5"] if fact not in text] == []
    assert [name for name in names if not is_told(f"test_checkout.py::{name}", text)] == []
