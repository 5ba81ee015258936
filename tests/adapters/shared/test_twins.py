"""Failures that differ only in their names, or in where their tests are."""

import posixpath
import random
import re

import pytest
from support import dry_run

FOLDER = "/srv/till/tests"
BODY = "Error: Call to undefined function round_cents()\n\n/srv/till/src/Cart.php:5\n/srv/till/tests/Base.php:7\n"


def phpunit_run(names):
    entries = "\n".join(f"{number}) {name}\n{BODY}" for number, name in enumerate(names, 1))
    return f"There were {len(names)} errors:\n\n{entries}\nERRORS!\nTests: 9, Assertions: 0, Errors: 9.\n"


def test_a_twin_from_another_class_keeps_its_class():
    names = [f"Till\\{name}Test::testTotal" for name in ("Cart", "Order", "Refund")]
    delivered = dry_run(phpunit_run(names), "phpunit").text
    assert f"2 more fail like 1); at /srv/till/tests/Base.php:7: {names[1]} | {names[2]}" in delivered


def test_hundreds_of_twins_all_keep_their_names_and_data():
    titles = [f"testTotal with data set #{number} ({number * 7})" for number in range(300)]
    delivered = dry_run(phpunit_run([f"CartTest::{title}" for title in titles]), "phpunit").text
    assert delivered.count("round_cents") == 1
    assert [title for title in titles if title not in delivered] == []


def test_failures_with_different_exceptions_are_not_twins():
    exceptions = ("TypeError", "ValueError", "RangeException")
    failures = "".join(
        f"   FAILED  Tests\\CartTest > it adds {number}        {exception}   \n  {BODY}\n"
        for number, exception in enumerate(exceptions)
    )
    delivered = dry_run(failures + "  Tests:    3 failed (0 assertions)\n", "pest").text
    assert delivered.count("round_cents") == 1
    assert [exception for exception in exceptions if exception not in delivered] == []


def test_a_marker_starts_with_a_whole_name():
    delivered = dry_run(phpunit_run([f"Till\\CartTest::test{name}" for name in "ABC"]), "phpunit").text
    assert "Base.php:7: Till\\CartTest::testB | testC" in delivered


def read_back(text):
    """Each test's message and frames, as a reader works them out from the entries and the markers."""
    entries, told, name = {}, {}, None
    for line in text.splitlines():
        if header := re.match(r"(\d+\)) (.*)", line):
            name = header[2]
            entries[header[1]] = told[name] = []
        elif line.startswith(("Error: ", "/srv/")):
            told[name].append(line)
        elif marker := re.fullmatch(r"\[fonn: ((?:same|\d+ more) .*), lines? [\d-]+\]", line):
            for said in re.split(r", (?=same |\d+ more )", marker[1]):
                number, rest = re.fullmatch(r"(?:same \w+ as|\d+ more fails? like) (\d+\))(.*)", said).groups()
                earlier = entries[number]
                if not rest:
                    told[name] += earlier[:1]
                for place, names in re.findall(r"(?:; at (\S+))?: ([^;]+)", rest):
                    for twin in names.split(" | "):
                        told[twin.rpartition("::")[2]] = [earlier[0], posixpath.join(FOLDER, place or earlier[-1])]
    return {name.rpartition("::")[2]: (lines[0], lines[-1]) for name, lines in told.items()}


@pytest.mark.parametrize("seed", range(10))
def test_every_test_keeps_its_own_message_and_place(seed):
    chance = random.Random(seed)
    expected, entries = {}, []
    for number in range(1, 41):
        message = f"Error: Call to undefined function {chance.choice('aaab')}_in_the_pricing_rules()"
        frames = [f"/srv/till/src/Cart.php:{line}" for line in range(chance.choice((1, 1, 1, 3)))]
        place = f"/srv/till/tests/CartTest.php:{number // 3}"
        expected[f"test{number}"] = (message, place)
        entries += [f"{number}) CartTest::test{number}", message, "", *frames, place, ""]
    delivered = dry_run("\n".join(["There were 40 errors:", "", *entries, "ERRORS!", ""]), "phpunit").text
    assert re.search(r"like \d+\); at ", delivered)
    assert read_back(delivered) == expected


def test_pest_does_not_name_listed_tests_twice():
    names = [f"it totals a cart of books, pens and lamps with ({number})" for number in range(8)]
    rows = "".join(f"  ⨯ {name}\n" for name in names)
    failures = "".join(f"   FAILED  Tests\\CartTest > {name[:30]}…   Error   \n  {BODY}\n" for name in names)
    delivered = dry_run(f"   FAIL  Tests\\CartTest\n{rows}{failures}  Tests:    8 failed (0 assertions)\n", "pest").text
    assert rows in delivered
    assert f": Tests\\CartTest > {names[1]} | the next 5 listed | {names[7]}, lines" in delivered
