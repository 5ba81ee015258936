"""Filling the archive for the page to show."""

import json

from reports.making import hook, json_report, stored
from support import NOISY, ROOT, footer_id

SECRET = "hunter2"
GROUPS = (ROOT / "fonn" / "samples" / "groups.txt").read_text(encoding="utf-8")


def hooked(output=NOISY, command="make all", folder=None):
    """The id of the entry that the hook wrote."""
    reply = json.loads(hook(output, command, folder))
    return footer_id(reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"])


def archived_ids():
    return [entry["id"] for entry in json_report("list", "--limit", 999)]


def store_jobs(count, **known):
    for number in range(1, count + 1):
        stored(command=f"job {number}", days_ago=number / 100, **known)
    return [f"job {number}" for number in range(1, count + 1)]
