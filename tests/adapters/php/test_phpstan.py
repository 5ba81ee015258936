"""Every PHPStan error can be rebuilt, with its file and line, from what the model reads."""

import random
import re

import pytest
from support import dry_run, places_listed_in

from fonn.adapters import registry

MESSAGES = [f"Call to an undefined method Till\\Payments\\GatewayInterface::refundInstalment{n}()." for n in range(5)]
LISTED = "repeated 5× in src/Cart.php: 11 12 13 14 15"
RULE = " ------ " + "-" * 90 + " "


def table(file, errors):
    rows = [f"  {number:<7}{message}" for number, message in errors]
    return [RULE, f"  Line   {file}", RULE, *rows, RULE, ""]


def report(files):
    return "\n".join([*(line for file, errors in files for line in table(file, errors)), " [ERROR] Found 9 errors", ""])


def read_back(text):
    """What a reader makes of the tables and their markers."""
    errors, file = [], ""
    for line in text.splitlines():
        if header := re.match(r"  Line +(\S+)", line):
            file = header[1]
        elif row := re.match(r"  (\d+) +(.*)", line):
            errors.append((file, int(row[1]), row[2]))
        for other, _, number in (place.rpartition(":") for place in places_listed_in(line)):
            errors.append((other, int(number), errors[-1][2]))
    return errors


@pytest.mark.parametrize("seed", range(20))
def test_every_error_keeps_its_file_line_and_message(seed):
    chance = random.Random(seed)
    files = [
        (file, [(number, chance.choice(MESSAGES)) for number in sorted(chance.choices(range(1, 40), k=20))])
        for file in ("src/Cart.php", "src/Web/Order.php", "src/Cli/Order.php", "src/Tax.php")
    ]
    delivered = dry_run(report(files), "phpstan").text
    assert "[fonn: repeated " in delivered
    assert set(read_back(delivered)) == {(file, *error) for file, errors in files for error in errors}


def test_a_second_run_does_not_point_at_the_first():
    run = report([("src/Cart.php", [(number, MESSAGES[0]) for number in range(10, 16)])])
    assert dry_run(run + run, "phpstan; phpstan").text.count(MESSAGES[0]) == 2


def test_spacing_inside_a_message_stays():
    message = "Strict comparison using === between 'a    b' and '....' will always evaluate to false."
    assert message in dry_run(report([("src/Cart.php", [(3, message), (4, MESSAGES[0])])]), "phpstan").text


def test_a_budget_keeps_every_file_and_one_error_of_each_kind():
    files = [
        (f"src/Part{n}.php", [(line, f"Call to an undefined method Part{n}::step{line}().") for line in range(1, 30)])
        for n in range(30)
    ]
    files[-1][1].append((99, "Unreachable statement - code above always terminates."))
    delivered = dry_run(report(files), "phpstan", budget=3000).text
    assert len(delivered) <= 3000
    assert [file for file, _ in files if file not in delivered] == []
    assert "src/Part29.php:99" in delivered
    assert "Unreachable statement" in delivered


def test_trimmed_trailing_spaces_change_nothing():
    errors = [row for number in range(10, 16) for row in ((number, MESSAGES[0]), ("", "💡 A tip."), ("", ""))]
    padded = report([("src/Cart.php", errors)])
    for text in (padded, re.sub(r" +\n", "\n", padded), padded.replace("\n", "\r\n")):
        assert LISTED in dry_run(text, "phpstan").text


def test_a_plain_link_does_not_make_an_error_distinct():
    errors = [row for number in range(10, 16) for row in ((number, MESSAGES[0]), ("", f"at src/Cart.php:{number}"))]
    assert LISTED in dry_run(report([("src/Cart.php", errors)]), "phpstan").text


def messages(lines):
    return [problem.message for problem in registry.run("phpstan", lines, frozenset()).problems]


@pytest.mark.parametrize(
    ("above", "between", "below"),
    [
        ("Till::weighEveryTinInT", "", "urn() is unused."),
        ("Till::weighEveryTinNow", "", "() is unused."),
        ("Till::weighTheTinNow()", " ", "overrides nothing."),
        ("Till_KitchenScaleModel", " ", "not found."),
        ("Till::weigh() invoked", " ", "twice."),
    ],
)
def test_a_word_that_the_table_cut_is_joined(above, between, below):
    rows = [(3, "Method"), ("", above), ("", below)]
    assert messages(table("src/Cart.php", rows)) == [f"Method {above}{between}{below}"]


def test_each_error_with_no_file_counts():
    rule = " -- " + "-" * 60 + " "
    starts = [f"Ignored error pattern #Call to {name}# was not" for name in ("weigh", "price", "stack")]
    rows = [f"     {cell}" for start in starts for cell in (start, "matched in reported errors.")]
    expected = [f"{start} matched in reported errors." for start in starts]
    assert messages([rule, "     Error   ", rule, *rows, rule]) == expected


def test_a_raw_row_keeps_the_class_that_uses_its_trait():
    files = [f"/srv/src/Rows.php (in context of class {name})" for name in ("Invoice", "Receipt")]
    text = "".join(f"{file}:{line}:{MESSAGES[0]}\n" for file in files for line in (3, 4, 5))
    delivered = dry_run(text, "phpstan").text
    assert [file for file in files if file not in delivered] == []
    assert delivered.count("repeated 2× in /srv/src/Rows.php: 4 5") == 2
