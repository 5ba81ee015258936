"""Routine rows of a CI job's set-up and clean-up.

Only steps that passed fold, and any other line of theirs stays.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.trouble import mentions_trouble

# What the runner echoes of the workflow. An input may be called `fail-on-cache-miss`.
_ECHOED = Grammar(r"##\[group\].*|##\[endgroup\]|(?:##)?\[command\].*|with:|env:")
# These are routine only in a list that opens in one of these ways: the inputs, or git's advice on naming a branch.
_LISTED = Grammar(r"  [\w.-]++:(?: .*)?|hint:(?:\s.*)?")
_OPENS_A_LIST = ("with:", "env:", "hint: Using 'master' as the name")
_VERBS = (
    "Acquiring|Adding|Added|Caching|Checking|Cleaning|Copying|Deleting|Download|Downloading|Extracting|Fetching|Getting|"
    "Initialized|Prepare|Preparing|Pulling|Received|Removing|Restored|Sent|Syncing|Updating|Uploaded|Uploading|Writing"
)
_STOCK_WORDS = (
    "a|action|actions|all|and|as|at|bytes|cache|changes|command|config|configuration|contents|credentials|depth|"
    "directory|docker|done|empty|entries|entry|extra|files|from|git|global|header|image|in|includeIf|info|key|of|out|"
    "pointing|repository|required|safe|set|temporary|the|to|up|with|workflow|Git|HTTP|SSH|-"
)
_ROUTINE = Grammar(
    _ECHOED,
    _LISTED,
    # A step that is being taken. With any word but those, a path or a number, the line may tell of something else.
    rf"(?:{_VERBS})(?: (?:(?:{_STOCK_WORDS})[:.]*+|[^\s\d/\\]*+[\d/\\]\S*+))+",
    # The runner's machine.
    r"(?:Version|Commit|Build Date|Worker ID|Azure Region|Image|Image Release|Included Software|Secret source|"
    r"Runner name|Runner group name|Machine name): .*|[A-Z][A-Za-z]++: (?:read|write|none)",
    r"Hosted Compute Agent|Ubuntu|macOS|Microsoft Windows Server \d++|LTS|Datacenter|\d[\d.]*+",
    # A checkout.
    r" \* \[new (?:branch|tag|ref)\] .*|From \S++|git version \S++|Working directory is '.*'|[0-9a-f]{40}",
    r"Temporarily overriding HOME=.*|HEAD is now at .*|Switched to a new branch .*|branch '.*' set up to track .*",
    r"Created fresh repository\.|Skipping Git submodules setup|Note: switching to '.*'\.",
    r"(?:includeif\.gitdir|file|http\.https?):\S++(?:\t\S++)?|\S+git-credentials-[0-9a-f-]++\.config",
    r"You are in 'detached HEAD' state\..*|changes and commit them, .*|state without impacting .*|  git switch -.*",
    r"If you want to create a new branch .*|do so \(now or later\) .*|Or undo this operation with:",
    r"Turn off this advice .*",
    # Caches, artifacts and checksums.
    r"Cache (?:hit for: |Size: |restored |saved ).*|Found in cache @ .*|Successfully (?:set up|cached|extracted) .*",
    r" *+[0-9a-f]{64} \S++|Using (?:[Dd]ocker (?:executor with )?image|effective pull policy) .*",
    r"Running on \S++ via .*",
)


def mark(marks: Marks, lines: Lines, steps: Sequence[range]) -> None:
    for step in steps:
        heading = next((index for index in step if lines[index].strip()), step.stop)
        routine = set(_routine_rows(lines, range(heading + 1, step.stop)))
        for is_routine, group in groupby(with_text(lines, heading + 1, step.stop), routine.__contains__):
            if is_routine:
                rows = list(group)
                marks.noise(rows[0], rows[-1] + 1, "routine rows", _ROUTINE, len(rows))


def _routine_rows(lines: Lines, span: range) -> Iterator[int]:
    is_in_a_list = False
    for index in span:
        line = lines[index]
        is_in_a_list = line.startswith(_OPENS_A_LIST) or (is_in_a_list and line.startswith((" ", "hint:")))
        if _LISTED(line):
            is_routine = is_in_a_list
        else:
            is_routine = bool(_ECHOED(line) or (_ROUTINE(line) and not mentions_trouble(line)))
        if is_routine:
            yield index
