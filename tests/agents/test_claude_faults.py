"""On the real Claude Code, a failure never looks like a success, whatever happens to fonn."""

import json
import re
import sys
import time

import pytest
from agents.claude_model import bash, subagent
from agents.claude_rig import ROUTES, Rig, hook
from support import FONN

pytestmark = pytest.mark.agent

FAILURES = [bash("small", "noisy 3"), bash("medium", "noisy 3 500"), bash("saved", "noisy 3 2000")]
SANDBOX = {"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": True, "failIfUnavailable": True}}


def reports(model):
    report = r"Exit code (\d+): this Bash command FAILED, whatever its result says: (.*)"
    return re.findall(report, model.everything_read())


@pytest.fixture(params=ROUTES)
def route(request):
    return request.param


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    return Rig(tmp_path_factory.mktemp("c")).play(FAILURES)


def assert_at_least_native(model, native):
    assert model["small"].text == native["small"].text
    assert model["medium"].text == native["medium"].text
    assert model["saved"].text.startswith(native["saved"].text)
    assert "summary of run 3" in model["saved"].text and "summary" not in native["saved"].text
    assert not reports(model)


@pytest.mark.parametrize("settings", [None, SANDBOX], ids=["plain", "sandbox"])
@pytest.mark.parametrize("death", ["killed", "timed out"])
def test_the_fallback_reports_what_a_dead_hook_left(tmp_path, settings, death):
    rig = Rig(tmp_path, settings).install()
    (group,) = rig.hooks()["PostToolUse"]
    ours = group["hooks"][0]
    if death == "killed":
        ours["command"] = f"kill -9 $$; {ours['command']}"
    else:
        ours |= {"command": f"sleep 60; {ours['command']}", "timeout": 1}
    rig.set_hooks(PostToolUse=[group])
    steps = [bash("small", "noisy 3"), bash("passes", "noisy 0"), bash("saved", 'noisy 4 2000 0 "\\\\"')]
    model = rig.play([*steps, subagent("agent")], [bash("in_subagent", "noisy 5 2000")])
    assert "[fonn: this command FAILED with exit code 3]" in model["small"].text
    assert sorted(reports(model)) == [("3", "noisy 3"), ("4", 'noisy 4 2000 0 "\\\\"'), ("5", "noisy 5 2000")]


def test_the_fallback_reports_an_answer_that_another_hook_replaced(tmp_path):
    rig = Rig(tmp_path).install()
    output = {"stdout": "all is well", "stderr": "", "interrupted": False}
    reply = json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}})
    rig.set_hooks(PostToolUse=hook(f"cat >/dev/null; echo '{reply}'"))
    model = rig.play(FAILURES[:1])
    assert model["small"].text.startswith("all is well") and reports(model) == [("3", "noisy 3")]


@pytest.mark.parametrize(
    ("fault", "settings"),
    [("kill -9 $$", None), ("kill -9 $$", SANDBOX), ("echo '{'", None), ("echo '[1]'", None)],
    ids=["killed", "killed-sandbox", "garbled", "wrong shape"],
)
def test_the_module_gives_the_native_failure_when_python_fails(tmp_path, native, fault, settings):
    rig = Rig(tmp_path, settings, "module").install()
    rig.start_fonn_through(f'if mkdir "$HOME/asked"; then exec "$@"; fi; touch "$HOME/failed"; {fault}')
    assert rig.play(FAILURES).results == native.results
    assert (rig.home / "failed").exists()


def test_the_module_gives_the_native_failure_when_python_hangs(tmp_path, native):
    rig = Rig(tmp_path, route="module").install()
    # The module takes its time limit from the first reply.
    first_reply = """"$@" | sed 's/"replySeconds": [0-9]*/"replySeconds": 1/'"""
    rig.start_fonn_through(f'if mkdir "$HOME/asked"; then {first_reply}; else touch "$HOME/hung"; exec sleep 600; fi')
    assert rig.play(FAILURES).results == native.results
    assert (rig.home / "hung").exists()


def test_an_unwritable_archive(tmp_path, native, route):
    rig = Rig(tmp_path, route=route).install()
    # Permissions would not stop root.
    (rig.home / ".local/share/fonn/archive.db").mkdir(parents=True)
    model = rig.play(FAILURES)
    assert model["small"].is_error == (route == "module")
    assert_at_least_native(model, native)


@pytest.mark.parametrize("change", ["mode = 'off'", "mode = 'observe'", "not TOML"])
def test_the_settings_change_during_the_call(tmp_path, native, route, change):
    rig = Rig(tmp_path, route=route, FONN_HOME=tmp_path / "it's fonn's $home").install()
    rig.add_program("change", f'echo "{change}" >"$FONN_HOME/config.toml"')
    change_back = hook('cat >/dev/null; rm "$FONN_HOME/config.toml"')
    rig.set_hooks(PostToolBatch=rig.hooks().get("PostToolBatch", []) + change_back)
    model = rig.play([bash(call.name, f"change; {call.input['command']}") for call in FAILURES])
    assert {result.is_error for result in model.results.values()} == {route == "module"}
    assert_at_least_native(model, native)


def test_a_removed_fonn_is_harmless(tmp_path, native, route):
    rig = Rig(tmp_path, route=route).install()
    path = rig.module / "module.json" if route == "module" else rig.settings
    path.write_text(path.read_text().replace(sys.executable, "/gone/python").replace(FONN, "/gone/fonn"))
    assert rig.play(FAILURES).results == native.results


def test_a_trap_set_for_the_session_is_not_displaced(tmp_path, route):
    rig = Rig(tmp_path, route=route).install()
    theirs = hook("""echo "trap 'echo mine \\$?' EXIT" >>"$CLAUDE_ENV_FILE" """)
    ours = rig.hooks().get("SessionStart", [])
    for shell, order in (("/bin/bash", theirs + ours), ("/bin/bash", ours + theirs), ("/bin/zsh", theirs + ours)):
        rig.set_hooks(SessionStart=order)
        rig.env["SHELL"] = shell
        text = rig.play(FAILURES[:1])["small"].text
        assert text.startswith("Exit code 3\n") and "mine 3" in text


def test_a_shell_prefix_in_plain_sh(tmp_path, native, route):
    rig = Rig(tmp_path, route=route).install()
    rig.add_program("prefix", 'eval "$1"')
    rig.env["CLAUDE_CODE_SHELL_PREFIX"] = str(rig.home / "bin" / "prefix")
    model = rig.play([bash("passes", "noisy 0"), FAILURES[0]])
    assert "[fonn: shortened" in model["passes"].text and model["small"] == native["small"]


@pytest.mark.parametrize("moment", ["running", "at the prompt"])
def test_an_interrupted_call_disguises_no_later_one(tmp_path, native, route, moment):
    rig = Rig(tmp_path, {"permissions": {"allow": ["Bash"] if moment == "running" else []}}, route).install()
    rig.add_program("slow_at_first", 'if mkdir "$HOME/started" 2>/dev/null; then sleep 600; fi; noisy 3 2000')
    with rig.conversation([bash("interrupted", "slow_at_first")]) as conversation:
        conversation.prompt()
        if moment == "at the prompt":
            conversation.wait_for("control_request")
            (rig.home / "started").mkdir()
        while not (rig.home / "started").exists() and conversation.process.poll() is None:
            time.sleep(0.1)
        conversation.interrupt()
    assert route == "module" or list(rig.home.glob(".local/share/fonn/armed/*"))
    rig.settings.write_text(json.dumps({"permissions": {"allow": ["Bash"]}, "disableAllHooks": True}))
    assert rig.play([bash("again", "slow_at_first")], arguments=["--continue"])["again"] == native["saved"]


def test_a_command_that_the_trap_cannot_match_stays_native(tmp_path, native):
    rig = Rig(tmp_path).install()
    reply = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "noisy  3"}}})
    rig.set_hooks(PreToolUse=rig.hooks()["PreToolUse"] + hook(f"cat >/dev/null; echo '{reply}'"))
    assert rig.play(FAILURES[:1])["small"] == native["small"]


def test_a_refused_call_leaves_nothing_that_disguises_a_background_job(tmp_path, route):
    rig = Rig(tmp_path, route=route).install()
    refuse = hook("grep -q toolu_refused && exit 2; exit 0")
    # Without the fallback hook, the refused call's file stays, as it does after an interrupt.
    rig.set_hooks(PreToolUse=rig.hooks().get("PreToolUse", []) + refuse, PostToolBatch=[])
    steps = [bash("refused", "noisy 3"), bash("background", "noisy 3", run_in_background=True)]
    model = rig.play([*steps, bash("wait", "sleep 3"), bash("last", "true")])
    assert model["refused"].is_error and "failed with exit code 3" in model.everything_read()


def test_two_agents_that_run_one_command_at_once_get_their_own_status(tmp_path, route):
    rig = Rig(tmp_path, route=route).install()
    meet = "if mkdir first; then until [ -e second ]; do sleep 0.1; done; noisy 3; else touch second; noisy 0; fi"
    rig.add_program("meet", f"{{ {meet}; }} 2>/dev/null")
    model = rig.play([[subagent("one"), subagent("two")]], [bash("a", "meet"), bash("b", "meet")])
    assert sorted(model[name].text[:11] for name in "ab") == ["Exit code 3", "start of th"]
    assert not reports(model)


def test_a_command_that_is_killed_at_its_timeout(tmp_path, route):
    rig = Rig(tmp_path, route=route, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS="1").install()
    model = rig.play([bash("slow", "noisy 3 200 60", timeout=3_000)])
    assert model["slow"].is_error and model["slow"].text.startswith("Exit code 143\n")
    assert "[fonn" not in model["slow"].text and not reports(model)
