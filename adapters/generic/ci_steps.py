"""The routine rows of a CI job's steps that only set up or cleaned up, and passed. Any other line of theirs stays."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import runs
from fonn.adapters.shared.trouble import mentions_trouble

# What the runner echoes of the workflow. An input may be called `fail-on-cache-miss`.
_ECHOED = Grammar(r"##\[group\].*|##\[endgroup\]|(?:##)?\[command\].*|with:|env:|  [\w.-]++:(?: .*)?|hint:(?:\s.*)?")
_ROUTINE = Grammar(
    _ECHOED,
    # A step that is being taken, or has been.
    r"(?:Acquiring|Adding|Added|Caching|Checking out|Cleaning|Copying|Creating|Deleting|Download|Downloading|"
    r"Extracting|Fetching|Finalizing|Getting|Initialized|Loaded|Prepare|Preparing|Pulling|Received|Removing|Resolved|"
    r"Restored|Saving|Sent|Syncing|Updating|Uploaded|Uploading|Writing) [^;!]*+",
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
        for start, stop, count in runs(lines, heading + 1, step.stop, _is_routine):
            marks.noise(start, stop, "routine rows", _ROUTINE, count)


def _is_routine(line: str) -> bool:
    return bool(_ECHOED(line) or (_ROUTINE(line) and not mentions_trouble(line)))
