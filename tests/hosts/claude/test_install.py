"""`fonn install claude`, and the problems that `fonn doctor` hears of."""

import json

import pytest
from support import run_fonn

from fonn import hosts
from fonn.install.plan import Setup
from fonn.settings import Settings
from fonn.system import launcher

THEIRS = {
    "model": "opus",
    "permissions": {"allow": ["Bash(git status)"]},
    "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo ran >>log"}]}]},
}


@pytest.fixture
def settings(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = home / ".claude" / "settings.json"
    path.parent.mkdir()
    path.write_text(json.dumps(THEIRS, indent=2))
    return path


def install(*flags, **options):
    finished = run_fonn("install", "claude", "--yes", *flags, **options)
    assert finished.returncode == 0, finished.stderr
    return " ".join(finished.stdout.decode().split())


def problems():
    return [problem.what for problem in hosts.load("claude").problems(Setup(Settings()))]


@pytest.mark.posix
def test_install_can_be_repeated_and_undone(settings):
    before = settings.read_bytes()
    assert "EXIT trap" in install()
    once = settings.read_bytes()
    install("--mode", "observe")
    assert settings.read_bytes() == once
    data = json.loads(once)
    assert data["permissions"]["allow"] == ["Bash(git status)", f"Bash({launcher.show_command()}:*)"]
    assert set(data["hooks"]) == {"SessionStart", "PostToolUse", "PostToolUseFailure"}
    assert not problems()
    assert run_fonn("uninstall", "claude", "--yes").returncode == 0
    assert settings.read_bytes() == before


@pytest.mark.posix
def test_options_add_and_remove_hooks(settings):
    install()
    said = install("--no-trap", "--mcp")
    hooks = json.loads(settings.read_text())["hooks"]
    assert {event for event in hooks if hooks[event]} == {"SessionStart", "PostToolUse"}
    assert [group["matcher"] for group in hooks["PostToolUse"]] == ["Bash", "Bash|PowerShell|Read", "mcp__.*"]
    assert "EXIT trap" not in said and "prompt" not in said
    assert "will prompt you for each" in install("--rewrite")
    assert json.loads(settings.read_text())["hooks"]["PreToolUse"]


@pytest.mark.windows
def test_on_windows_the_hooks_name_their_shell_and_the_trap_is_off(settings):
    before = settings.read_bytes()
    assert "the trap and rewriting are off" in install()
    data = json.loads(settings.read_bytes())
    assert set(data["hooks"]) == {"SessionStart", "PostToolUse"}
    (hook,) = data["hooks"]["PostToolUse"][-1]["hooks"]
    assert hook["shell"] == launcher.hook_shell("claude") and hook["command"].endswith(launcher.hook_command("claude"))
    assert f"PowerShell({launcher.show_command()}:*)" in data["permissions"]["allow"]
    assert run_fonn("uninstall", "claude", "--yes").returncode == 0
    assert settings.read_bytes() == before


def test_where_the_hooks_go(settings, tmp_path):
    install("--project")
    install(env={"CLAUDE_CONFIG_DIR": str(tmp_path / "config")})
    assert json.loads(settings.read_text()) == THEIRS
    assert (tmp_path / ".claude/settings.local.json").read_text() == (tmp_path / "config/settings.json").read_text()


@pytest.mark.parametrize("text", ["// mine\n{}", '{"model": /* mine */ "opus"}'], ids=["line", "block"])
def test_a_file_that_claude_code_ignores_is_named(settings, text):
    settings.write_text(text)
    assert "Claude Code ignores" in install()
    (problem,) = problems()
    assert str(settings) in problem and "ignores" in problem


@pytest.mark.parametrize("text", ["", "\ufeff{\r\n}\r\n"], ids=["empty", "BOM"])
def test_a_file_that_claude_code_reads_is_no_problem(settings, text):
    settings.write_bytes(text.encode())
    assert "ignores" not in install() and not problems()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ('{"env": {"FONN_MODE": "off"}}', 1),
        ('{"permissions": {"deny": ["Bash(*fonn*)"]}}', 1),
        ('{"permissions": {"deny": ["Bash(fonn forget:*)", "Read(*)"]}}', 0),
    ],
)
def test_settings_that_stop_fonn_or_its_footer(settings, text, count):
    settings.write_text(text)
    assert len(problems()) == count


def test_disabled_hooks_are_a_problem_unless_the_project_enables_them(settings, tmp_path):
    settings.write_text('{"disableAllHooks": true}')
    (problem,) = problems()
    assert "disableAllHooks" in problem
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/settings.local.json").write_text('{"disableAllHooks": false}')
    assert not problems()
