"""What only the hook module does, on the real Claude Code. The other files run on both routes."""

import json
import shutil

import pytest
from agents import isolation
from agents.claude_model import bash
from agents.claude_rig import Rig, hook
from support import FONN

from fonn.install.own_commands import UNLESS_MODULE
from fonn.system import shells

pytestmark = pytest.mark.agent


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path, route="module").install()


def test_claude_code_finds_the_module_valid(rig):
    finished = isolation.run([rig.claude, "plugin", "validate", rig.module], env=rig.env, cwd=rig.project)
    assert finished.returncode == 0, finished.stdout


@pytest.mark.parametrize("sandbox", [False, True], ids=["plain", "sandbox"])
def test_a_short_call_starts_no_python(tmp_path, sandbox):
    settings = {"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": sandbox, "failIfUnavailable": True}}
    rig = Rig(tmp_path, settings, "module").install()
    rig.start_fonn_through('payload=$(cat); printf "%s\\n" "$payload" | tee -a "$HOME/payloads" | "$@"')
    rig.play(
        [bash("passes", "noisy 0 2"), bash("fails", "noisy 3 2"), bash("silent", "false"), bash("long", "noisy 0")]
    )
    payloads = map(json.loads, (rig.home / "payloads").read_text().splitlines())
    asked = sorted(payload.get("tool_use_id", payload["hook_event_name"]) for payload in payloads)
    assert asked == ["FonnModuleStart", "SessionStart", "toolu_long"]


def test_a_change_of_mode_holds_from_the_next_call(rig):
    config = rig.configure("mode = 'off'")
    model = rig.play([bash("off", "noisy 3 2000"), bash("change", f"rm {config}"), bash("on", "noisy 3 2000")])
    assert "[fonn" not in model["off"].text and "[fonn: shortened" in model["on"].text


@pytest.mark.parametrize("cause", ["rollout flag", "strictKnownMarketplaces", "disabled", "subfolder"])
def test_settings_hooks_take_over_where_the_module_does_not_load_and_doctor_says_so(tmp_path, cause):
    rig, arguments = Rig(tmp_path, route="module"), []
    project = rig.project
    rig.install(*["--project"] * (cause == "subfolder"))
    if cause == "subfolder":
        isolation.run(["git", "init"], env=rig.env, cwd=project)
        rig.project = project / "sub"
    elif cause == "rollout flag":
        rig.play([bash("earlier", "true")])
        rig.turn_modules_off()
    elif cause == "disabled":
        arguments = ["--settings", json.dumps({"enabledPlugins": {"fonn@skills-dir": False}})]
    else:
        arguments = ["--managed-settings", json.dumps({cause: []})]
    model = rig.play([bash("passes", "noisy 0"), bash("fails", "noisy 3 2000")], arguments=arguments)
    assert "[fonn: shortened" in model["passes"].text and "summary of run 3" in model["fails"].added
    assert "did not load the hook module in the latest session" in " ".join(rig.fonn("doctor").split())


def test_doctor_notices_a_latest_session_without_any_hook(rig):
    rig.play([bash("passes", "noisy 0")])
    assert "route: the hook module" in rig.fonn("doctor")
    rig.play([bash("passes", "noisy 0")], arguments=["--setting-sources", "project", "--allowedTools", "Bash"])
    assert "ran none of fonn's hooks" in " ".join(rig.fonn("doctor", status=1).split())


def test_a_powershell_hook_stands_back_as_the_one_for_sh_does(rig):
    """Windows without Git Bash runs hooks in PowerShell."""
    command = UNLESS_MODULE[shells.POWERSHELL] + "echo asked"
    argv = [isolation.installed("powershell/bin/pwsh"), "-NoProfile", "-Command", command]
    variables = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "FONN_CLAUDE_MODULE": "served /module"}
    for session, printed in (("served", ""), ("other", "asked\n")):
        env = rig.env | variables | {"CLAUDE_CODE_SESSION_ID": session}
        assert isolation.run(argv, env=env, cwd=rig.project).stdout == printed


def test_two_modules_and_the_settings_hooks_filter_once(rig, tmp_path):
    second = shutil.copytree(rig.module, tmp_path / "second")
    (second / ".claude-plugin" / "plugin.json").write_text('{"name": "fonn-again"}')
    # In observe mode no footer would stop a second look.
    for mode, archived in (("observe", 2), ("filter", 4)):
        rig.fonn("mode", mode)
        model = rig.play([bash("passes", "noisy 0"), bash("fails", "noisy 3")], arguments=["--plugin-dir", second])
        assert rig.fonn("list").count("noisy") == archived
    assert [result.text.count("[fonn: shortened") for result in model.results.values()] == [1, 1]
    assert model["fails"].is_error and not model["fails"].added


def test_the_users_own_hooks_keep_their_effect(rig):
    def reply(event, **fields):
        return hook(f"cat >/dev/null; echo '{json.dumps({'hookSpecificOutput': {'hookEventName': event, **fields}})}'")

    redacted = {"stdout": "redacted", "stderr": "", "interrupted": False}
    rig.add_hooks(
        PostToolUse=reply("PostToolUse", updatedToolOutput=redacted),
        PostToolUseFailure=reply("PostToolUseFailure", additionalContext="Read the guide first."),
    )
    model = rig.play([bash("passes", "noisy 0"), bash("fails", "noisy 3")])
    assert model["passes"].text == "redacted"
    assert model["fails"].text.startswith("Exit code 3\n") and "Read the guide first." in model.everything_read()


def test_a_call_may_outlast_a_hooks_budget_and_the_module_itself(rig):
    """Claude Code gives a hook ten seconds of its own, and may unload a module whose files are gone."""
    model = rig.play([bash("slow", f"{FONN} uninstall claude --yes >/dev/null; noisy 3 2000 12")])
    assert not rig.module.exists()
    assert model["slow"].is_error and model["slow"].text.startswith("Exit code 3\n")
