"""PHPUnit's JUnit report is the oracle: every failing name, message and location in it reaches the model."""

import random
import re
import subprocess
from xml.etree import ElementTree

import pytest
from support import dry_run

pytestmark = pytest.mark.tools

DATA_SETS = [
    "plain",
    'say "hi" (twice)',
    "2) CartTest::testFake",
    "a | b",
    "three   spaces ....",
    "naïve ✔ ✘ 日本語",
    "FAILURES!",
    "/srv/app/vendor/x.php:3",
    "---- ====",
    "100% [done], lines 4-5]",
]
MESSAGES = [
    "the total is wrong",
    "the total is wrong",
    "the total is   wrong ....",
    "two lines\nand the second",
    "quoted rows\n" + "." * 63 + "  63 / 130 ( 48%)\n" + "." * 63 + " 126 / 130 ( 96%)",
    "ticks\n ✔ one thing that is said to have passed\n ✔ another thing that is said to have passed",
    "a list\n\n2) Shop\\CartTest::testFake\nwith a message",
    "a heading\n\n--\n\nThere was 1 failure:\n\n1) something",
    "a verdict\n\nOK (3 tests, 3 assertions)\nand more",
    "a frame\n/srv/app/src/Elsewhere.php:12",
    "naïve ✘ 日本語",
]
LIBRARY = """<?php
function relay($depth, $last) {
    return $depth ? relay($depth - 1, $last) : $last();
}
function refuse($message) {
    throw new DomainException($message);
}
"""
ACTIONS = [
    "$this->assertTrue(true);",
    "$this->fail($message);",
    "$this->assertSame(['a', $message], ['a', 'b'], $message);",
    "throw new \\RuntimeException($message);",
    "relay(6, fn () => refuse($message));",
    "relay(6, fn () => $this->fail($message));",
    "throw new \\LogicException('wrapped', 0, new \\RuntimeException($message));",
]


def php(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def write_suite(folder, chance):
    (folder / "vendor").mkdir()
    (folder / "vendor" / "relay.php").write_text(LIBRARY, encoding="utf-8")
    (folder / "tests").mkdir()
    for name in ("CartTest", "OrderTest"):
        source = ["<?php", "namespace Shop;", f"class {name} extends \\PHPUnit\\Framework\\TestCase {{"]
        for number, action in enumerate(chance.sample(ACTIONS, len(ACTIONS))):
            messages = chance.sample(MESSAGES, chance.choice((1, 1, 3)))
            rows = ", ".join(f"{php(key)} => [{index}]" for index, key in enumerate(chance.sample(DATA_SETS, 5)))
            source += [
                f"function rows{number}() {{ return [{rows}, [5], [6]]; }}",
                f"/** @dataProvider rows{number} */",
                f"function testStep{number}($row) {{",
                f"$message = [{', '.join(map(php, messages))}][$row % {len(messages)}];",
                action,
                "}",
            ]
        (folder / "tests" / f"{name}.php").write_text("\n".join([*source, "}"]), encoding="utf-8")


def facts(case, problem, testdox):
    """The test's name, each line of its message, the frame that raised, and the project's frames."""
    name = case.get("name")
    yield name.replace("testStep", "Step ") if testdox else name
    yield case.get("class").rpartition("\\")[2].removesuffix("Test")
    lines = [line for line in problem.text.split("\n")[1:] if line]
    for before, line in zip(["", *lines], lines, strict=False):
        if not (re.fullmatch(r"/.*/vendor/relay\.php:\d+", line) and re.fullmatch(r"/.*:\d+", before)):
            yield line


@pytest.mark.parametrize("options", [[], ["--colors=always", "--verbose"], ["--testdox"]], ids=" ".join)
@pytest.mark.parametrize("seed", range(4))
def test_every_fact_in_the_junit_report_reaches_the_model(tmp_path, seed, options):
    write_suite(tmp_path, random.Random(seed))
    command = ["phpunit", "--bootstrap=vendor/relay.php", "--log-junit=report.xml", *options, "tests"]
    run = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
    original = run.stdout.decode()
    delivered = dry_run(original, " ".join(command), exit_code=run.returncode).text

    cases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    failing = [(case, problem) for case in cases for problem in case if problem.tag in ("failure", "error")]
    assert len(failing) == 2 * (len(ACTIONS) - 1) * 7
    assert len(delivered) < 0.7 * len(original)
    expected = {fact for case, problem in failing for fact in facts(case, problem, "--testdox" in options)}
    assert sorted(fact for fact in expected if fact not in delivered) == []
    assert "Tests: 98" in delivered
