"""Which commands the plugins of OpenCode and pi start Python for."""

import json
import subprocess

import pytest
from watch.piping import BATTERY

from fonn.hosts.shared.shims import watching_shim
from fonn.shell.piped import plan_watch

pytestmark = [pytest.mark.tools, pytest.mark.posix]

WATCHED = (
    *BATTERY,
    "cd 'my app' && A=$(pwd) B='a b;c' uv run --with x pytest -k \"a or b|c\" 2>&1 | tail -30",
    'npm run "test:unit" -- --run 2>&1 | head',
    "go test \\\n  ./... |& tail",
    "true || mise run lint | tail",
)
NOT_WATCHED = ("pytest", "pytest || echo no", "git log | head", "grep -r test . | head", "go doc fmt | head", None)
# The pattern alone would not end on these.
TRAPS = (
    "pytest " + "'a' " * 200 + "; ls | wc",
    "env " + "-a " * 200 + "ls | wc",
    "(" * 50_000 + "|",
    "a-" * 25_000 + "|",
)


def answers(commands):
    script = watching_shim("pi", "pi_extension.js") + f"console.log({json.dumps(commands)}.map(mayPipeRun).join())"
    done = subprocess.run(["node", "--input-type=module"], input=script.encode(), capture_output=True, check=True)
    return dict(zip(commands, json.loads(b"[%s]" % done.stdout), strict=True))


def test_fonn_is_asked_about_what_it_would_watch():
    assert all(plan_watch(command).runs for command in WATCHED)
    assert answers(WATCHED) == dict.fromkeys(WATCHED, True)


def test_fonn_is_not_asked_about_other_commands():
    assert not any(answers(NOT_WATCHED + TRAPS).values())
