"""Standing back for other hooks: where each agent keeps them, and what the user is told and asked."""

import json
import os
import subprocess

import pytest
from hosts.events import HERMES_HOME, LARGE, SAVED_AS, cut_event, event, model_reads, write
from support import FONN, NOISY, run_fonn, write_config

from fonn import hosts
from fonn.hosts.codex import other_hooks as codex_hooks
from fonn.install.plan import Setup
from fonn.settings.loading import load_settings

GROUP = {"hooks": [{"type": "command", "command": "hide  --keys"}]}
AFTER_TOOL = json.dumps({"hooks": {"AfterTool": [GROUP]}})
POST_TOOL_USE = json.dumps({"hooks": {"PostToolUse": [GROUP]}})
IN_TOML = '[[hooks.PostToolUse]]\r\nhooks = [{ command = "hide --keys" }]  # mine\r\n'
FOR_COPILOT = json.dumps({"hooks": {"postToolUse": [{"bash": "hide --keys"}]}})
CODEX_PLUGIN = ".codex/plugins/cache/shop/guard/1.0"


def names(host, project):
    return [other.name for other in hosts.load(host).other_hooks(Setup(load_settings(), project))]


def archived():
    return json.loads(run_fonn("list", "--json").stdout)


@pytest.mark.parametrize(
    ("host", "path", "text", "name"),
    [
        ("codex", ".codex/hooks.json", f"\ufeff{POST_TOOL_USE}", "hide --keys"),
        ("codex", ".codex/config.toml", f"\ufeff{IN_TOML}", "hide --keys"),
        ("codex", ".codex/work.config.toml", IN_TOML, "hide --keys"),
        ("codex", ".codex/cloud-config-bundle-cache.json", json.dumps([IN_TOML]), "the cloud bundle's hooks"),
        ("codex", "project/.codex/hooks.json", POST_TOOL_USE, "hide --keys"),
        ("codex", f"{CODEX_PLUGIN}/hooks/hooks.json", POST_TOOL_USE, "plugin guard@shop"),
        ("codex", f"{CODEX_PLUGIN}/.codex-plugin/plugin.json", f'{{"hooks": {POST_TOOL_USE}}}', "plugin guard@shop"),
        ("gemini", "project/.gemini/settings.json", f"// mine\r\n{AFTER_TOOL}", "hide --keys"),
        ("gemini", ".gemini/extensions/guard/hooks/hooks.json", AFTER_TOOL, "plugin guard"),
        ("copilot", ".copilot/hooks/team/hide.json", FOR_COPILOT, "hide --keys"),
        ("copilot", "project/.claude/settings.json", POST_TOOL_USE, "hide --keys"),
        ("opencode", "project/opencode.jsonc", '{"plugin": [["@team/guard@1.2", {}],]}', "plugin @team/guard"),
        ("opencode", ".config/opencode/plugin/guard.ts", "", "plugin guard"),
        ("pi", "project/.pi/extensions/guard/index.ts", "", "plugin guard"),
        ("pi", ".pi/agent/settings.json", '{"extensions": ["~/guard.ts", "-off.ts"]}', "plugin guard"),
        ("hermes", f"{HERMES_HOME}/config.yaml", "plugins: {enabled: [fonn, guard]}", "plugin guard"),
    ],
)
def test_each_place_of_a_hook_is_looked_in(home, host, path, text, name):
    assert names(host, home / "project") == []
    write(path, text)
    assert set(names(host, home / "project")) == {name}


@pytest.mark.parametrize(
    ("host", "path", "data"),
    [
        ("gemini", ".gemini/settings.json", {"hooks": {"AfterTool": [GROUP | {"matcher": "write_file"}]}}),
        ("gemini", ".gemini/settings.json", json.loads(AFTER_TOOL) | {"hooksConfig": {"disabled": ["hide  --keys"]}}),
        ("codex", ".codex/hooks.json", {"hooks": {"PostToolUse": [{"hooks": [{"command": "fonn hook codex"}]}]}}),
        ("codex", ".codex/hooks.json", {"hooks": {"PreToolUse": [GROUP]}}),
        ("copilot", "project/.github/hooks/later.json", json.loads(FOR_COPILOT)),
        ("pi", ".pi/agent/extensions/later.ts", {}),
    ],
)
def test_a_hook_that_fonn_cannot_undo_does_not_count(home, host, path, data):
    write(path, json.dumps(data))
    run_fonn("install", host, "--yes")
    assert names(host, home / "project") == []


def test_a_codex_hook_or_plugin_that_is_turned_off_does_not_count(home):
    path = write(".codex/hooks.json", POST_TOOL_USE)
    write(f"{CODEX_PLUGIN}/hooks/hooks.json", POST_TOOL_USE)
    key = json.dumps(f"{os.path.normpath(path)}:post_tool_use:0:0")
    write(".codex/config.toml", f'hooks.state.{key}.enabled = false\nplugins."guard@shop".enabled = false\n')
    assert names("codex", home / "project") == []


def test_a_later_copilot_hook_counts_if_it_would_miss_show(home):
    run_fonn("install", "copilot", "--yes")
    hook = {"matcher": "read_bash|read_powershell", "bash": "hide --keys"}
    write("project/.github/hooks/later.json", json.dumps({"hooks": {"postToolUse": [hook]}}))
    assert names("copilot", home / "project") == ["hide --keys"]


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        ("pi", {"context": {"earlier": ["/from/a/flag/guard.ts"]}}),
        ("opencode", {"plugins": ["guard@2", "file:///plugins/fonn.js", "later"]}),
        ("hermes", {"plugins": {"transform_terminal_output": ["guard"], "pre_llm_call": ["later"]}}),
    ],
)
def test_the_saved_file_is_not_used_behind_a_plugin_that_only_the_session_shows(host, fields):
    payload = cut_event(host, LARGE, write(SAVED_AS[host], LARGE)) | fields
    run_fonn("install", host, "--yes")
    assert model_reads(host, payload) is None
    assert b"redaction by `plugin guard`\n" in run_fonn("doctor").stdout.replace(b"\r", b"")
    assert model_reads(host, event(host, NOISY) | fields)
    write_config('harmless_hooks = ["plugin guard"]')
    assert model_reads(host, payload)
    assert b"plugin guard" not in run_fonn("doctor").stdout


@pytest.fixture
def beside_a_hook():
    write(".gemini/settings.json", AFTER_TOOL)
    return event("gemini", NOISY, failed=True)


@pytest.mark.parametrize("mode", ["filter", "observe"])
def test_nothing_is_archived_and_stats_says_why(beside_a_hook, mode):
    assert model_reads("gemini", beside_a_hook, FONN_MODE=mode) is None
    assert archived() == []
    assert b"another hook may redact it" in run_fonn("stats").stdout


def test_only_the_users_file_names_a_hook_as_harmless(beside_a_hook):
    assert model_reads("gemini", beside_a_hook, FONN_HARMLESS_HOOKS="hide --keys") is None
    project = write("project/.fonn.toml", 'harmless_hooks = ["hide --keys"]').parent
    assert b"cannot be set here" in run_fonn("trust", "--yes", cwd=project).stderr
    write_config('harmless_hooks = ["hide   --keys"]')
    assert "[fonn: shortened" in model_reads("gemini", beside_a_hook)


@pytest.mark.parametrize("flags", [["--yes"], []])
def test_without_a_terminal_install_lists_the_hook_and_doctor_gives_the_line(beside_a_hook, flags):
    line = 'harmless_hooks = ["hide --keys"]'
    assert line in run_fonn("install", "gemini", *flags, stdin="y\n" * 5).stdout.decode()
    assert load_settings().harmless_hooks == ()
    report = run_fonn("doctor").stdout.decode()
    assert line in report and "1 problem found" in report
    write_config(line)
    assert run_fonn("doctor").returncode == 0


@pytest.mark.posix
@pytest.mark.parametrize(
    ("flags", "typed", "named"), [([], b"y\ny\n", ("hide --keys",)), ([], b"y\n\n", ()), (["--yes"], b"y\n", ())]
)
def test_in_a_terminal_install_asks(beside_a_hook, flags, typed, named):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    subprocess.run([FONN, "install", "gemini", *flags], stdin=terminal, capture_output=True, check=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert load_settings().harmless_hooks == named


def test_a_codex_worktree_has_the_hooks_of_its_main_checkout(home):
    write("project/api/.codex/hooks.json", POST_TOOL_USE)
    write("linked/.git", f"gitdir: {home / 'project/.git/worktrees/linked'}\n")
    assert (names("codex", home / "linked"), names("codex", home / "linked/api")) == ([], ["hide --keys"])


def test_a_codex_event_without_a_folder_is_in_no_worktree(home, monkeypatch):
    write("linked/.git", f"gitdir: {home / 'project/.git/worktrees/linked'}\n")
    monkeypatch.chdir(home / "linked")
    assert list(codex_hooks.on("PostToolUse", "")) == []
