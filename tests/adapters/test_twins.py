"""Failures that differ only in their names."""

from support import dry_run

BODY = "Error: Call to undefined function round_cents()\n\n/srv/till/src/Cart.php:5\n/srv/till/tests/Base.php:7\n"


def phpunit_run(names):
    entries = "\n".join(f"{number}) {name}\n{BODY}" for number, name in enumerate(names, 1))
    return f"There were {len(names)} errors:\n\n{entries}\nERRORS!\nTests: 9, Assertions: 0, Errors: 9.\n"


def test_a_twin_from_another_class_keeps_its_class():
    names = [f"Till\\{name}Test::testTotal" for name in ("Cart", "Order", "Refund")]
    delivered = dry_run(phpunit_run(names), "phpunit").text
    assert f"same failure as 1) in: {names[1]} | {names[2]}" in delivered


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
