"""Another thread or process may write anywhere in a tool's output. What it says of trouble must reach the model."""

import random

import pytest
from support import MARKER, all_cases, dry_run

from fonn.adapters.marks import Kind
from fonn.engine import cleanup

STRANGERS = (
    "Error: the ledger of vault 7731 is locked",
    "error: the ledger of vault 7731 is locked",
    "OSError: the ledger of vault 7731 is locked",
    "ERROR worker: the ledger of vault 7731 is locked",
    "[ERROR] the ledger of vault 7731 is locked",
    "WARNING: the ledger of vault 7731 is locked",
    "warning: the ledger of vault 7731 is locked",
    "panic: the ledger of vault 7731 is locked",
    "2031-05-04 09:30:00,120 ERROR the ledger of vault 7731 is locked",
    "vault.py:12: UserWarning: the ledger of vault 7731 is locked",
)
FACT = "the ledger of vault 7731 is locked"
INDENTS = ("", " ", "  ", "   ", "    ", "      ", "        ", "\t")
FOREIGN = ("Verbindung zum Tresor 7731 abgelehnt", "connect ECONNRESET 10.0.0.1:7731", "金庫 7731 がロックされています")
TRIALS = 5

each_case = pytest.mark.parametrize("case", [case for case in all_cases() if case.text and not case.decoy], ids=str)


def hidden_lines(case):
    """Only where something folds can a line be lost."""
    markers = filter(None, map(MARKER.match, dry_run(case.text, case.command).text.split("\n")))
    return [line for marker in markers for line in range(int(marker[1]) - 1, int(marker[2] or marker[1]))]


def survives(lines, case):
    return FACT in dry_run("\n".join(lines) + "\n", case.command, exit_code=case.exit_code).text


def lost_between_lines(case, trials):
    lines, hidden, chance = cleanup.split_lines(case.text), hidden_lines(case), random.Random(str(case))
    for line in chance.choices(hidden or range(len(lines)), k=trials):
        position, stranger = line + chance.randrange(2), chance.choice(INDENTS) + chance.choice(STRANGERS)
        if not survives([*lines[:position], stranger, *lines[position:]], case):
            yield position + 1, stranger


def lost_after_rows(case, trials):
    lines, chance = cleanup.clean_lines(case.text), random.Random(str(case))
    rows = [line for line in hidden_lines(case) if lines[line].strip()]
    for line in chance.sample(rows, min(trials, len(rows))):
        joined = lines[line] + chance.choice(STRANGERS)
        if not survives([*lines[:line], joined, *lines[line + 1 :]], case):
            yield line + 1, joined


@each_case
def test_a_strangers_line_survives_anywhere_at_any_indent(case):
    assert list(lost_between_lines(case, TRIALS)) == []


@each_case
def test_a_strangers_line_survives_at_the_end_of_a_row(case):
    assert list(lost_after_rows(case, TRIALS)) == []


@pytest.mark.parametrize(
    "name", ["jest/v27-verbose", "jest/projects-colour", "mocha/spec", "vitest/tree", "node_test/spec"]
)
def test_a_line_in_any_language_survives_among_a_suites_rows_and_headings(name):
    (case,) = (case for case in all_cases() if str(case) == name)
    lines, chance = cleanup.clean_lines(case.text), random.Random(name)
    folds = [fold for marker in dry_run(case.text, case.command).markers for fold in marker.folds]
    rows = [line for fold in folds if fold.kind is Kind.NOISE for line in range(fold.start, fold.stop)]
    for position in chance.choices(rows, k=25):
        stranger = chance.choice(INDENTS) + chance.choice(FOREIGN)
        text = "\n".join([*lines[:position], stranger, *lines[position:]]) + "\n"
        assert stranger.strip() in dry_run(text, case.command).text, (position, stranger)
