"""Gemini CLI gets the shorter text through `read_file`. The model must never read that tool's error instead."""

import pytest
from agents.chat_model import Call
from agents.chat_rigs import Gemini
from hosts.events import label
from support import NOISY

pytestmark = pytest.mark.agent

MANY_LINES = NOISY + "".join(f"n{number}\n" for number in range(2500))
WIDE = "".join(f"第{number}个测试已经开始运行\n" for number in range(40)) + NOISY
LONG_LINE = "ab" * 1500


def rule(tool, decision, prefix=None):
    text = f'[[rule]]\ntoolName = "{tool}"\ndecision = "{decision}"\npriority = 100\n'
    return text + (f'commandPrefix = "{prefix}"\n' if prefix else "")


def test_with_the_default_approval_mode_and_a_projects_hook(home):
    rig = Gemini(home, "install")
    allowed = ("./short", "./many", "./wide", "./long", f"{home}/install/bin/fonn show")
    rig.write(".gemini/policies/shell.toml", "".join(rule(rig.shell_tool, "allow", prefix) for prefix in allowed))
    rig.install("--project")
    calls = [
        rig.job("short", NOISY),
        rig.shell("show", lambda read: rig.footer_command(read["short"])),
        rig.job("many", MANY_LINES),
        rig.job("wide", WIDE),
        rig.job("long", f"{NOISY}{LONG_LINE}\n"),
        rig.job("unlisted", NOISY),
    ]
    read = rig.run(calls, "default")
    assert "[fonn: shortened" in rig.text(read["short"])
    assert NOISY in rig.text(read["show"])
    assert "[fonn: shortened" in rig.text(read["many"])
    assert MANY_LINES.removeprefix(NOISY) in rig.text(read["many"])
    assert "[fonn: shortened" in rig.text(read["wide"])
    assert WIDE.removesuffix(NOISY) in rig.text(read["wide"])
    assert f"{NOISY}{LONG_LINE}\n" in rig.text(read["long"])
    assert "start of the run" not in str(read["unlisted"])


def deny_by_policy(rig):
    rig.write(".gemini/policies/reading.toml", rule("read_file", "deny"))


def leave_out_of_the_core_tools(rig):
    rig.configure(tools={"core": ["run_shell_command"]})


def ignore_everything_in_home(rig):
    rig.project = rig.home
    rig.write(".geminiignore", ".gemini/\n")


@pytest.mark.parametrize("obstruct", [deny_by_policy, leave_out_of_the_core_tools, ignore_everything_in_home])
def test_where_reading_would_fail_only_a_failure_is_shortened(home, obstruct):
    rig = Gemini(home)
    obstruct(rig)
    rig.install()
    read = rig.run([rig.job("passing", NOISY), rig.job("failing", NOISY, 3)])
    assert NOISY in rig.text(read["passing"])
    assert "end of the run\nExit Code: 3\n" in read["failing"]["error"]
    assert "[fonn: shortened" in read["failing"]["error"]


def test_a_subagent_and_a_raised_limit(home):
    rig = Gemini(home)
    rig.configure(tools={"truncateToolOutputThreshold": 60_000})
    rig.install()
    rows = "".join(f"copied part {label(number)} to shelf {number * 7}\n" for number in range(1600))
    assert 45_000 < len(rows) < 55_000
    delegate = Call("delegate", "invoke_agent", {"agent_name": "generalist", "prompt": "SCRIPT:child"})
    child = [rig.job("in_child", NOISY), Call("end", "complete_task", {"result": {"response": "done"}})]
    read = rig.run([rig.job("rows", rows), delegate], child=child)
    assert rows in rig.text(read["rows"])
    assert "[fonn: shortened" in rig.text(read["in_child"])
