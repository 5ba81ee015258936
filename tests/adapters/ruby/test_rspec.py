"""RSpec's documentation rows are prose, and so are a test's own prints."""

from support import dry_run

ROWS = "".join(f"  totals a cart that holds {number} books and a pen\n" for number in range(9))
ENDING = "\nFinished in 0.1 seconds (files took 0.2 seconds to load)\n10 examples, 0 failures\n"


def test_a_print_is_not_counted_in_place_of_an_earlier_group():
    assert "passing rows" in dry_run(f"\nTax\n  rounds up\n\nCart\n{ROWS}{ENDING}", "rspec -fd").text
    printed = f"\nTax\n  rounds up\n\nCart\n  cents is 249\n{ROWS}{ENDING}"
    assert "cents is 249" in dry_run(printed, "rspec -fd").text
