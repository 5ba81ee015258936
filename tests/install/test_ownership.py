"""The installer removes only what fonn wrote."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from hosts.events import write
from support import run_fonn, write_config

from fonn import hosts, paths
from fonn.hosts.shared import show_rules
from fonn.install import changes, own_commands
from fonn.install.plan import OWN_FILE_MARK, OwnFile, Plan
from fonn.system import launcher

WRITTEN = "{ /v/bin/python -I -S /v/lib/fonn/hook_entry.py HOST || /v/bin/fonn hook HOST; } 2>/dev/null || true"
OURS = [
    WRITTEN,
    WRITTEN.replace("/v/bin/fonn", "/v/bin/python -P -m fonn"),
    WRITTEN.replace("/v/", r"'/jo'\''s é/").replace(" -I", "' -I").replace(".py", ".py'").replace(" hook ", "' hook "),
    f'exec 2>/dev/null; printf %s "$({WRITTEN})"',
    "try { & 'C:/jo''s/python.exe' -I -S 'C:/jo''s/fonn/hook_entry.py' HOST 2>$null } catch {}; "
    "if ($LASTEXITCODE -ne 0) { try { & 'C:/jo''s/fonn.exe' hook HOST 2>$null } catch {} }; exit 0",
]
THEIRS = [
    "/opt/fonnish/bin/other hook HOST",
    "cd ~/src/fonn && other hook HOST",
    "echo fonn hook HOST >>~/log",
    "redact | fonn hook HOST",
    f"{WRITTEN}; notify-send done",
    f"audit && {WRITTEN}",
    WRITTEN.replace("/bin/fonn", "/bin/notfonn"),
]
HOOK_FILES = {
    "claude": (".claude/settings.json", "PostToolUse"),
    "codex": (".codex/hooks.json", "PostToolUse"),
    "gemini": (".gemini/settings.json", "AfterTool"),
}


def succeeds(*arguments):
    result = run_fonn(*arguments, "--yes")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def with_hooks(host, commands, **more):
    file, event = HOOK_FILES[host]
    hooks = [{"type": "command", "command": command.replace("HOST", host)} for command in commands]
    return write(file, json.dumps({"hooks": {event: [{"hooks": hooks}]}, **more}))


def allowed(path):
    return json.loads(path.read_text(encoding="utf-8"))["permissions"]["allow"]


@pytest.mark.parametrize("host", hosts.NAMES)
def test_every_form_that_fonn_writes_is_known_for_its_own_agent_only(host):
    for command in [launcher.hook_command(host), *(form.replace("HOST", host) for form in OURS)]:
        assert [name for name in hosts.NAMES if own_commands.is_hook(command, name)] == [host]


@pytest.mark.parametrize("host", HOOK_FILES)
def test_hooks_that_only_look_like_fonns_stay(host):
    path = with_hooks(host, THEIRS)
    before = path.read_bytes()
    assert b"not installed" in succeeds("uninstall", host)
    succeeds("install", host)
    assert (
        json.loads(before)["hooks"][HOOK_FILES[host][1]][0]
        in json.loads(path.read_bytes())["hooks"][HOOK_FILES[host][1]]
    )
    succeeds("uninstall", host)
    assert path.read_bytes() == before


def test_a_moved_installs_rule_goes_with_its_hook_and_the_users_rules_stay():
    theirs = ["Bash(fonn show:*)", "Bash(~/bin/fonn show:*)", "Bash(/opt/bin/fonn show:*)"]
    path = with_hooks("claude", [WRITTEN], permissions={"allow": [*theirs, "Bash(/v/bin/fonn show:*)"]})
    succeeds("install", "claude")
    assert set(allowed(path)) == {*theirs, *show_rules.rules()}
    succeeds("uninstall", "claude")
    assert allowed(path) == theirs


@pytest.mark.parametrize("host", ["claude", "codex", "hermes"])
def test_an_item_that_the_user_had_already_is_not_doubled_or_removed(host, monkeypatch):
    file, text = {
        "claude": (".claude/settings.json", json.dumps({"permissions": {"allow": show_rules.rules()}})),
        "codex": (".codex/config.toml", f"[sandbox_workspace_write]\nwritable_roots = ['{paths.spool_dir()}']\n"),
        "hermes": (".hermes/config.yaml", "plugins:\n  enabled: [fonn]\n"),
    }[host]
    monkeypatch.setenv("HERMES_HOME", str(Path.home() / ".hermes"))
    write_config('rewrite = ["codex"]')
    path = write(file, text)
    assert b"not installed" in succeeds("uninstall", host)
    succeeds("install", host)
    assert b"already installed" in succeeds("install", host)
    succeeds("uninstall", host)
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.posix
def test_without_receipts_only_fonns_own_writable_root_goes(home):
    text = f'[sandbox_workspace_write]\nwritable_roots = ["{home}/src/fonn/spool"]\n'
    path = write(".codex/config.toml", text)
    succeeds("install", "codex", "--rewrite")
    shutil.rmtree(Path(paths.data_dir(), "installs"))
    succeeds("uninstall", "codex")
    assert path.read_text() == text


def test_a_plan_can_take_away_an_own_file_with_its_folders_but_not_the_users(home):
    ours, theirs = home / "new" / "folder" / "ours.js", write("theirs.js", "// mine")
    changes.to_install(Plan(home, [OwnFile(ours, OWN_FILE_MARK)])).apply()
    assert ours.exists()
    changes.to_install(Plan(home, [OwnFile(ours, None), OwnFile(theirs, None)])).apply()
    assert theirs.exists() and not (home / "new").exists()


@pytest.mark.posix
def test_a_path_with_a_space_is_allowed_in_either_kind_of_quotes_or_left_out(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/Application Support/bin/python")
    assert show_rules.rules() == [
        "Bash('/Application Support/bin/python' -P -m fonn show:*)",
        'Bash("/Application Support/bin/python" -P -m fonn show:*)',
        "Bash(fonn show:*)",
    ]
