"""Where the page puts a note's lines beside its run."""

import pytest
from ui.filling import GROUPS

from fonn.engine.observation import Observation
from fonn.settings import Settings
from fonn.ui import notes, pipes

RUN = "".join(f"{word}\n" for word in ["boom", "a", "b", "boom", "c", "d", "e", "f"])


def spans(*told):
    return [(one["first_line"], one["last_line"]) for one in notes.markers(RUN, "\n".join(["[fonn: lead]", *told]))]


def test_a_span_decides_between_equal_lines():
    assert spans("boom", "[fonn: cut lines 5-6]", "e", "[fonn: end]") == [(1, 0), (1, 3), (5, 6), (8, 7), (8, 8)]


def test_without_a_span_the_kept_lines_decide():
    assert spans("boom", "c") == [(1, 0), (1, 3), (6, 8)]


@pytest.mark.parametrize("told", ['[fonn: group 1 of 1 is 2 failures at "x.py", line 3: boom]', "not in the run"])
def test_what_ties_to_no_line_stands_above_the_run(told):
    assert spans(told) == [(1, 0), (1, 0), (1, 8)]


@pytest.mark.posix
@pytest.mark.parametrize(
    ("command", "exit_code", "reason"),
    [("pytest", 0, "exit code"), ("pytest", None, "exit code"), ("pytest | sed 1d", 1, "hide"), ("ls", 1, "")],
)
def test_a_trial_says_why_there_is_no_note(command, exit_code, reason):
    tried = pipes.tried(Observation(GROUPS, command=command, exit_code=exit_code), 10, Settings(), "fonn show")
    assert tried["proposed"] == "" and tried["checks"][-1]["passed"] is False
    assert reason in tried["checks"][-1]["reason"]
