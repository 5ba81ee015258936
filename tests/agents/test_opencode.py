"""OpenCode with a project's plugin and a limit of the user's own."""

import pytest
from agents.chat_model import Call
from agents.chat_rigs import OpenCode
from hosts.events import label
from support import NOISY

pytestmark = pytest.mark.agent


def test_a_lowered_limit_a_subagent_and_a_timeout(home):
    rig = OpenCode(home)
    rig.write("project/opencode.jsonc", '{\n  // Small on purpose.\n  "tool_output": {"max_bytes": 9000}\n}\n')
    rig.install("--project")
    rows = "".join(f"copied part {label(number)} to shelf {number * 7}\n" for number in range(1600))
    delegate = Call("delegate", "task", {"description": "a step", "prompt": "SCRIPT:child", "subagent_type": "general"})
    calls = [
        rig.job("rows", f"error: no shelf\n{rows}"),
        delegate,
        rig.shell("late", "./job; sleep 99", timeout=10_000),
    ]
    read = rig.run(calls, child=[rig.job("job", NOISY)])
    assert "error: no shelf" in read["rows"]
    assert len(read["rows"]) <= 9000
    assert "[fonn: shortened" in read["job"]
    assert NOISY in read["late"]
    assert "exceeding timeout" in read["late"]
