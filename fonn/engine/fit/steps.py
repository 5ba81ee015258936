"""The order in which room is spent."""

from __future__ import annotations

from enum import Flag, auto


class Case(Flag):
    """How well it is known why a run failed."""

    UNEXPLAINED = auto()
    """No failure was recognised."""
    EXPLAINED = auto()
    COUNTED = auto()
    """The groups add up to the tool's own total, so other lines have little left to tell."""
    OPEN = UNEXPLAINED | EXPLAINED
    ANY = OPEN | COUNTED


class Step:
    """`action` names a method of the `Cutter`. It may use this share of the budget, or `least` characters if more."""

    def __init__(self, action: str, share: float = 1, *, least: int = 0, cases: Case = Case.ANY) -> None:
        self.action = action
        self.share = share
        self.least = least
        self.cases = cases


OF_A_CUT = (
    # The verdict.
    Step("failed_steps", 0.1),
    Step("totals", 0.15),
    Step("shortfalls"),
    Step("end", 0.35, cases=Case.UNEXPLAINED),
    Step("start", 0.05, cases=Case.UNEXPLAINED),
    # Each distinct failure.
    Step("heads", 0.85, least=2_000, cases=~Case.UNEXPLAINED),
    Step("heads", 0.35, least=1_000, cases=Case.UNEXPLAINED),
    Step("failures.details.unlike_variants", 0.2, least=1_000),
    Step("messages", 0.4),
    Step("errors", 0.05),
    Step("end", 0.15),
    # One example of each, and then the names and the values that differ.
    Step("failures.examples", 0.25, least=600),
    Step("failures.statements", 0.1, least=400),
    Step("failures.further_examples", 0.25),
    Step("failures.details.files", 0.1, least=400),
    Step("failures.details.variants", 0.1, least=1_000),
    Step("failures.names", 0.6),
    Step("closing_lists", 0.3),
    Step("other_names", 0.3),
    Step("messages"),
    Step("lesser_messages", 0.3),
    Step("failures.whole_heads"),
    Step("failures.details.variants", 0.4),
    Step("failures.details.variants", cases=Case.COUNTED),
    Step("failures.details.whole_variants"),
    Step("failures.whole_examples", 0.3),
    # What no group accounts for.
    Step("logged.heads", 0.15),
    Step("other_examples", 0.15),
    Step("unusual_lines", 0.15, cases=Case.OPEN),
    Step("unusual_lines", 0.25, cases=Case.UNEXPLAINED),
    Step("errors", 0.15),
    Step("small_gaps", 0.1, cases=Case.OPEN),
    Step("earlier_steps", 0.25),
    Step("warnings.heads", 0.5),
    Step("warnings.details.unlike_variants", 0.3),
    Step("other_warnings", 0.05),
    # Spare room.
    Step("failures.whole_examples"),
    Step("failures.names"),
    Step("failures.details.variants"),
    Step("other_warnings", cases=Case.OPEN),
    Step("warnings.details.variants"),
    Step("other_examples"),
    Step("unusual_lines", cases=Case.OPEN),
    Step("failures.examples_of_merged_groups"),
    Step("logged.examples", 0.2),
    Step("warnings.details.files"),
    Step("warnings.names"),
    Step("warnings.whole_examples"),
    Step("earlier_steps"),
    Step("rest", cases=Case.OPEN),
    Step("long_lines.widen"),
    Step("step_headings", 0.1),
)

# In a note that follows a part of the run. If these find nothing that the part lacks, nothing is missing.
OF_A_NOTE = (
    Step("heads", 0.95),
    Step("failures.details.unlike_variants"),
    Step("messages", 0.5),
    Step("errors", 0.3, cases=Case.EXPLAINED),
    Step("errors", 0.6, cases=Case.UNEXPLAINED),
    Step("end", 0.5, cases=Case.UNEXPLAINED),
)
OF_A_NOTE_WITH_NEWS = (
    Step("shortfalls"),
    Step("totals", 0.1),
    Step("failures.whole_heads"),
    Step("failures.statements"),
    Step("failures.examples", 0.5),
    Step("failures.details.files", 0.2),
    Step("failures.details.variants", 0.2),
    Step("failures.names"),
    Step("failures.details.variants"),
    Step("failures.whole_examples"),
    Step("lesser_messages"),
    Step("logged.heads"),
    Step("other_examples"),
    Step("unusual_lines", cases=Case.UNEXPLAINED),
    Step("long_lines.widen"),
)
