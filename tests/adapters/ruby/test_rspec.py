"""RSpec's documentation rows are prose, and so are a test's own prints."""

from support import dry_run

ROWS = "".join(f"  totals a cart that holds {number} books and a pen\n" for number in range(9))
ENDING = "\nFinished in 0.1 seconds (files took 0.2 seconds to load)\n10 examples, 0 failures\n"


def test_a_print_is_not_counted_in_place_of_an_earlier_group():
    assert "passing rows" in dry_run(f"\nTax\n  rounds up\n\nCart\n{ROWS}{ENDING}", "rspec -fd").text
    printed = f"\nTax\n  rounds up\n\nCart\n  cents is 249\n{ROWS}{ENDING}"
    assert "cents is 249" in dry_run(printed, "rspec -fd").text


def test_a_print_after_a_group_does_not_stop_the_rows_from_folding():
    rows = ROWS.replace("  totals", "    totals")
    text = dry_run(f"\nCart\n  #total\n{rows}  warmed the cache\n  #clear\n    empties\n{ENDING}", "rspec -fd").text
    assert "warmed the cache" in text
    assert "holds 4 books" not in text


def test_the_titles_of_a_tail_stay_since_no_count_vouches_for_them():
    tail = f"{ROWS}  Lager ist gesperrt\n{ENDING}".replace("10 ex", "90 ex")
    assert "Lager ist gesperrt" in dry_run(tail, "rspec -fd | tail -n 13").text


def test_an_example_with_a_print_under_it_is_no_group_after_which_a_title_is_misplaced():
    rows = ROWS.replace("  totals a cart that holds 8 books and a pen\n", "")
    run = f"\nCart\n{rows}  Lager ist gesperrt\n  is empty\n    checked twice\n  is cheap\n{ENDING}"
    assert "Lager ist gesperrt" in dry_run(run, "rspec -fd").text


def test_a_title_with_a_value_is_not_taken_for_the_line_too_many():
    run = f"\nCart\n  answers 400 for page=0: no such page\n{ROWS}  Lager ist gesperrt\n{ENDING}"
    assert "Lager ist gesperrt" in dry_run(run, "rspec -fd").text


def test_a_print_that_no_title_could_be_does_not_stop_the_rows_from_folding():
    text = dry_run(f"\nCart\n  is empty\n{ROWS}  cents = 249\n{ENDING}", "rspec -fd").text
    assert "cents = 249" in text
    assert "passing rows" in text


def test_a_tail_that_starts_among_the_failures_has_no_rows():
    message = "".join(f"    the shelf holds {word} tins too many\n" for word in ("two", "six", "ten", "forty", "fifty"))
    ending = ENDING.replace("10 examples, 0", "90 examples, 2")
    assert message in dry_run(f"  the report says\n{message}{ending}", "rspec -fd | tail -n 9").text


def test_a_list_under_an_unknown_heading_holds_no_failures():
    entry = "  {0}) Cart saves {0}\n     Failure/Error: save\n\n       the database did not answer in time\n"
    entry += "     # ./a_spec.rb:4\n\n"
    entries = "".join(entry.format(number) for number in range(1, 5))
    assert "fail like" in dry_run(f"Failures:\n\n{entries}{ENDING}", "rspec").text
    assert "fail like" not in dry_run(f"Passed when tried again:\n\n{entries}{ENDING}", "rspec").text
