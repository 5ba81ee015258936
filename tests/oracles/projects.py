"""Running a real tool on a generated project, and holding what the model reads against the tool's own report.

TEST_NODE_TOOLS names a folder in which this folder's package.json has been installed.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import dry_run, missing_from, squeezed

QUIET = {"DO_NOT_TRACK": "1", "DENO_NO_UPDATE_CHECK": "1"}


def node_modules():
    return Path(os.environ["TEST_NODE_TOOLS"]).resolve() / "node_modules"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def run(folder, command, *, env=None, stderr=subprocess.STDOUT):
    """The command's words are parted by spaces. Its program is one of the Node tools, or of this Python's."""
    path = os.pathsep.join((str(node_modules() / ".bin"), str(Path(sys.executable).parent), os.environ["PATH"]))
    return subprocess.run(
        command.split(),
        cwd=folder,
        env=os.environ | QUIET | {"PATH": path} | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=stderr,
        encoding="utf-8",
        timeout=300,
    ).stdout


def report_of(folder, command):
    return run(folder, command, stderr=subprocess.DEVNULL)


def without_colour(text):
    """Biome also makes each rule's name a link."""
    return re.sub(r"\x1b\[[0-9;]*m|\x1b\]8;;[^\x1b]*\x1b\\", "", text)


def assert_delivered(output, adapter, facts, *, at_least=20):
    """Every fact is in the tool's text, and still there once the adapter has shortened it. Returns that text."""
    facts = {squeezed(without_colour(fact)) for fact in facts} - {""}
    assert len(facts) >= at_least, output
    decision = dry_run(output, "./check.sh", exit_code=1)
    original, delivered = squeezed(without_colour(output)), squeezed(decision.text)
    assert [fact for fact in facts if fact not in original] == [], "the text lacks what the report has"
    assert missing_from(decision.text, facts) == []
    assert adapter in decision.adapters
    assert len(delivered) < 0.9 * len(original)
    return delivered
