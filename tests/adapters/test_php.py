"""PHPUnit and Collision: long lists of deprecations, and whose frames are the project's."""

import pytest
from support import dry_run

METADATA = (
    "Metadata found in doc-comment for method Till\\CartTest::test{}(). Metadata in doc-comments is deprecated and "
    "will no longer be supported in PHPUnit 12. Update your test code to use attributes instead."
)
ERROR = "There was 1 error:\n\n1) CartTest::testTotal\nError: no tariff\n\n{}\n\nERRORS!\nTests: 1, Errors: 1.\n"


def test_collision_names_every_method_with_an_annotation():
    warnings = "".join(f"\n   WARN  {METADATA.format(number)}\n" for number in range(120))
    text = f"{warnings}\n   PASS  Till\\CartTest\n  ✓ total\n\n  Tests:    1 passed (1 assertions)\n"
    delivered = dry_run(text, "php artisan test").text
    assert delivered.count("Update your test code") == 1
    assert [number for number in range(120) if f"test{number}()" not in delivered] == []


@pytest.mark.parametrize(
    ("heading", "entry"),
    [
        ("There were 80 PHPUnit test runner warnings:", "Class Till\\Step{0}Test is abstract and cannot be run"),
        (
            "1 test triggered 80 deprecations:",
            "/srv/till/src/Cart.php:{0}\nstep{0}() is deprecated\n\nTriggered by:\n\n* A::b\n  /srv/till/A.php:3",
        ),
    ],
)
def test_warnings_do_not_crowd_a_failure_out_of_a_budget(heading, entry):
    entries = "".join(f"{number}) {entry.format(number)}\n\n" for number in range(1, 81))
    text = f"{heading}\n\n{entries}--\n\n" + ERROR.format("/srv/till/tests/CartTest.php:8")
    delivered = dry_run(text, "phpunit", exit_code=2, budget=1500).text
    assert "1) CartTest::testTotal\nError: no tariff" in delivered
    assert entry.format(1).partition("\n\n")[0] in delivered


def test_a_test_under_vendor_keeps_its_frame():
    frames = [f"/srv/shop/vendor/acme/till/src/Cart.php:{line}" for line in range(6)]
    own = "/srv/shop/vendor/acme/till/tests/CartTest.php:8"
    delivered = dry_run(ERROR.format("\n".join([*frames, own, *frames])), "phpunit").text
    assert own in delivered
    assert "library frames" in delivered


def test_the_runners_script_is_not_taken_for_the_test():
    entries = "".join(
        f"{n}) CartTest::test{n}\nError: no tariff\n\n/srv/till/tests/CartTest.php:{n}\n/srv/till/bin/phpunit:9\n\n"
        for n in range(1, 5)
    )
    delivered = dry_run(f"There were 4 errors:\n\n{entries}ERRORS!\n", "bin/phpunit").text
    assert "at /srv/till/tests/CartTest.php:4 in: test4" in delivered
