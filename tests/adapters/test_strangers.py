"""Another thread or process may write anywhere in a tool's output. What it says of trouble must reach the model."""

import random
import re

import pytest
from support import MARKER, all_cases, dry_run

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
# A result, a share, a time or a position. A title, a path or source may end in anything.
DEFINITE_END = re.compile(
    r"(?:%[\])]|\.\.\. (?:ok|OK|done)|PASSED|\d ?m?s[\])]|:\d+:\d+\)|\.(?:php|go):\d+|[kMi]B[\])])$"
)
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
    rows = [line for line in hidden_lines(case) if DEFINITE_END.search(lines[line])]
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
