"""go test: which rows are results, and which test a marker means."""

from support import case_text, dry_run

NAMES = ("Open", "Close", "Weigh", "Price", "Stack")
PASSING = "".join(f"=== RUN   Test{name}\n--- PASS: Test{name} (0.00s)\n" for name in NAMES)


def delivered(text, command="go test -v ./..."):
    return dry_run(text, command).text


def test_one_name_in_two_packages_is_told_apart():
    assert "like TestNew in example.com/shop/api" in delivered(case_text("go_test/same-names"))


def test_a_result_for_a_test_that_never_started_stays():
    printed = "--- PASS: TestOfThePlugin (0.00s)\n"
    text = delivered(f"{PASSING}=== RUN   TestPlugin\n{printed}--- PASS: TestPlugin (0.00s)\nPASS\nok  \tshop\t0.1s\n")
    assert printed in text
    assert "TestWeigh" not in text


def test_a_test_that_passed_once_and_failed_once_shows_both():
    failing = "=== RUN   TestWeigh\n--- FAIL: TestWeigh (0.00s)\n"
    text = delivered(f"{PASSING}{failing}FAIL\nFAIL\tshop\t0.1s\n", "go test -v -count 2")
    assert "--- PASS: TestWeigh" in text
    assert "TestClose" not in text


def test_goroutines_that_were_asked_for_stay():
    assert "library" in delivered(case_text("go_test/timeout"))
    assert "library" not in delivered(case_text("go_test/timeout"), "GOTRACEBACK=all go test -v ./hang")
