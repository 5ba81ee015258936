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
    frames = [f"/srv/shop/vendor/acme/scales/src/Cart.php:{line}" for line in range(6)]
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
    assert "at /srv/till/tests/CartTest.php:4: test4" in delivered


def test_a_budget_keeps_the_exception_behind_each_status_of_500():
    trace = "".join(f"#{n} /srv/till/app/Http/Step{n}.php(9): handle()\n" for n in range(40))
    causes = [f"ErrorException: Undefined property ${name} in /srv/till/app/Cart.php:5" for name in ("net", "gross")]
    failures = "".join(
        f"   FAILED  Tests\\CartTest > it shows total {n}\n  Expected response status code [200] but received 500.\n\n"
        f"The following exception occurred during the last request:\n\n{cause}\nStack trace:\n{trace}\n"
        f"  at tests/CartTest.php:1{n}\n  ➜  1{n}▕ $response->assertOk();\n\n"
        for n, cause in enumerate(causes)
    )
    delivered = dry_run(f"\n{failures}  Tests:    2 failed (2 assertions)\n", "pest", exit_code=1, budget=1200).text
    assert [cause for cause in causes if cause not in delivered] == []


def test_testdox_failures_that_differ_after_an_empty_line_are_not_the_same():
    box = "   │\n   │ Method was expected to be called 1 time, actually called 0 times.\n\n   │ {}\n   │\n"
    rows = "".join(f" ✘ Counts {name}\n{box.format(f'in the {name} basket')}" for name in ("first", "second"))
    delivered = dry_run(f"Cart\n{rows}\nFAILURES!\nTests: 2, Assertions: 2, Failures: 2.\n", "phpunit --testdox").text
    assert "in the second basket" in delivered
    assert "same failure" not in delivered


def test_a_budget_gives_the_place_of_a_methods_data_sets_once():
    place = "/srv/till/tests/Integration/Pricing/DiscountsAndCouponsTest.php:20"
    messages = [f"Failed asserting that {number} is identical to 100." for number in range(20)]
    entries = "".join(
        f"{number}) CartTest::testTotal with data set #{number}\n{message}\n\n{place}\n\n"
        for number, message in enumerate(messages, 1)
    )
    text = f"There were 20 failures:\n\n{entries}FAILURES!\n"
    assert dry_run(text, "phpunit").text.count(place) == 20
    delivered = dry_run(text, "phpunit", exit_code=1, budget=2500).text
    assert "is 20 failures, the same but for values" in delivered
    assert [number for number in range(20) if f"Failed asserting that {number} is " not in delivered] == []
    assert delivered.count(place) <= 2


def test_testdox_warning_rows_do_not_crowd_a_failure_out_of_a_budget():
    rows = "".join(f" ⚠ Totals a cart with data set #{number}\n" for number in range(200))
    failure = " ✘ Refunds\n   │\n   │ Error: no tariff\n   │\n   │ /srv/till/tests/CartTest.php:8\n   │\n"
    text = f"Cart\n{rows}{failure}{rows.replace('cart', 'bag')}\nERRORS!\nTests: 401, Assertions: 400, Errors: 1.\n"
    assert "Error: no tariff" in dry_run(text, "phpunit --testdox", exit_code=2, budget=1500).text


def test_a_budget_keeps_what_was_looked_for_in_a_dumped_page():
    page = "".join(f"  <li class='{word * 30}'>hive</li>\n" for word in "abcdefghijklmnopqrstuvwxyz" * 3)
    failures = "".join(
        f"   FAILED  Tests\\HiveTest > it shows {word}\n  Expected: <html>\n{page}\n"
        f"  To contain: the {word} of the hive\n\n"
        f"  at tests/HiveTest.php:{len(word)}\n  ➜  14▕     $response->assertSee($text);\n\n"
        for word in ("queen", "harvest")
    )
    delivered = dry_run(failures + "  Tests:    2 failed (2 assertions)\n", "pest", budget=2000).text
    assert "To contain: the queen" in delivered
    assert "To contain: the harvest" in delivered


def phpunit_list(heading, numbers, body):
    return f"{heading}\n\n" + "".join(
        f"{n}) CartTest::test{n}\n{body}\n\n/srv/till/CartTest.php:5\n\n" for n in numbers
    )


def test_risky_tests_are_not_said_to_fail():
    text = phpunit_list("There were 5 risky tests:", range(1, 6), "This test did not perform any assertions")
    assert "4 more like 1)" in dry_run(text + "OK, but there were issues!\n", "phpunit").text


def test_a_number_that_two_lists_use_names_no_failure():
    errors = phpunit_list("There was 1 error:", [1], "Error: no tariff")
    failures = phpunit_list("There were 3 failures:", [1, 2, 3], "Failed asserting that false is true.")
    delivered = dry_run(f"{errors}--\n\n{failures.replace('::test', '::testTax')}ERRORS!\n", "phpunit").text
    assert '2 more fail like "testTax1"' in delivered


def test_entries_after_an_agents_cut_still_fold():
    before, after = (phpunit_list("", numbers, "Error: no tariff") for numbers in ([1], range(40, 50)))
    text = f"There were 49 errors:{before}... [3000 characters cut] ...{after}ERRORS!\n"
    assert dry_run(text, "phpunit").text.count("no tariff") <= 2
