"""A run's log that is read later, on the real agents other than Claude Code."""

import pytest
from agents.chat_rigs import RIGS
from agents.codex_model import direct
from agents.codex_rig import Codex
from support import NOISY

pytestmark = pytest.mark.agent
COMMANDS = {"writes": "sh tool > written 2>&1", "log": "cat written", "other": "cat noise"}


def assert_only_the_log_is_shortened(log, other):
    assert "[fonn: shortened" in log and len(log) < 1_000
    assert NOISY.strip() in other


@pytest.mark.parametrize(
    "kind", [rig for rig in RIGS if rig.name in ("gemini", "opencode", "pi")], ids=lambda rig: rig.name
)
def test_a_log_is_its_run(home, kind):
    rig = kind(home)
    rig.install()
    rig.write("project/noise", NOISY)
    rig.write("project/tool", "cat noise\n")
    read = rig.run([rig.shell(name, command) for name, command in COMMANDS.items()])
    assert_only_the_log_is_shortened(rig.text(read["log"]), rig.text(read["other"]))


def test_a_log_is_its_run_on_codex(home):
    codex = Codex(home)
    codex.write("project/noise", NOISY)
    codex.write("project/tool", "cat noise\n")
    codex.install()
    read = codex.exec([direct(name, command, yield_time_ms=30_000) for name, command in COMMANDS.items()]).read
    assert_only_the_log_is_shortened(read["log"], read["other"])
