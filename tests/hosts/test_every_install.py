"""Installing into Hermes, Gemini CLI, OpenCode, Copilot CLI and pi."""

import json
import runpy
import sys
from pathlib import Path

import pytest
from hosts.events import HERMES_HOME, NAMES, event, write
from support import NOISY, run_fonn

from fonn import hosts
from fonn.install.plan import Setup
from fonn.settings import Settings

FOR_THE_USER = {
    "hermes": f"{HERMES_HOME}/plugins/fonn/__init__.py",
    "gemini": ".gemini/settings.json",
    "opencode": ".config/opencode/plugins/fonn.js",
    "copilot": ".copilot/hooks/fonn.json",
    "pi": ".pi/agent/extensions/fonn.ts",
}


def succeeds(*arguments, **options):
    result = run_fonn(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("host", NAMES)
def test_install_doctor_and_uninstall(host, home):
    path = home / FOR_THE_USER[host]
    succeeds("install", host, "--yes")
    installed = path.read_bytes()
    succeeds("install", host, "--yes")
    assert path.read_bytes() == installed
    succeeds("doctor", cwd=home)
    succeeds("uninstall", host, "--yes")
    assert not path.exists()


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("hermes", "HERMES_HOME", "plugins/fonn/plugin.yaml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "OPENCODE_CONFIG_DIR", "plugins/fonn.js"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/fonn.js"),
        ("copilot", "COPILOT_HOME", "hooks/fonn.json"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/fonn.ts"),
    ],
)
def test_the_agents_own_variable_moves_its_folder(host, variable, file, home):
    succeeds("install", host, "--yes", env={variable: str(home / "it's moved")})
    assert (home / "it's moved" / file).exists()
    assert not (home / FOR_THE_USER[host]).exists()


@pytest.mark.parametrize(
    ("host", "file", "text"),
    [
        ("hermes", f"{HERMES_HOME}/config.yaml", "# Mine.\nmodel: x  # fast\nplugins:\n  enabled:\n    - other\n"),
        (
            "gemini",
            ".gemini/settings.json",
            '{\n  // Mine.\n  "hooks": {"AfterTool": [{"hooks": [{"command": "x"}]}]}\n}',
        ),
    ],
)
def test_settings_keep_their_comments_and_come_back_exactly(host, file, text):
    path = write(file, text)
    succeeds("install", host, "--yes")
    assert "fonn" in path.read_text()
    assert "Mine." in path.read_text()
    succeeds("uninstall", host, "--yes")
    assert path.read_text() == text


def test_hermes_has_no_project_scope_and_follows_the_active_profile(home):
    assert b"leave out --project" in run_fonn("install", "hermes", "--yes", "--project", cwd=home).stderr
    write(f"{HERMES_HOME}/active_profile", "work\n")
    config = write(f"{HERMES_HOME}/profiles/work/config.yaml", "model: x\n")
    succeeds("install", "hermes", "--yes")
    assert "fonn" in config.read_text()


@pytest.mark.parametrize(
    ("host", "files", "expected"),
    [
        ("hermes", {f"{HERMES_HOME}/config.yaml": "plugins: {disabled: [fonn]}"}, "plugins.disabled"),
        ("hermes", {f"{HERMES_HOME}/config.yaml": "terminal: {backend: ssh}"}, "ssh backend"),
        ("gemini", {".gemini/settings.json": '{"hooksConfig": {"enabled": false}}'}, "hooksConfig.enabled"),
        ("gemini", {".gemini/settings.json": '{"hooksConfig": {"disabled": ["fonn"]}}'}, "hooksConfig.disabled"),
        pytest.param(
            "gemini",
            {".gemini/settings.json": '{"tools": {"exclude": ["read_file"]}}'},
            "only failing commands",
            marks=pytest.mark.posix,
        ),
        ("copilot", {".copilot/settings.json": '{"disableAllHooks": true}'}, "disableAllHooks"),
    ],
)
def test_what_keeps_a_hook_from_working_is_named(host, files, expected):
    assert list(hosts.load(host).problems(Setup(Settings()))) == []
    for name, text in files.items():
        write(name, text)
    (problem,) = hosts.load(host).problems(Setup(Settings()))
    assert expected in problem.what


@pytest.fixture
def hermes_plugin(home):
    succeeds("install", "hermes", "--yes")
    return runpy.run_path(str(home / FOR_THE_USER["hermes"]))["shorten"]


def test_the_hermes_plugin_falls_back_on_its_second_command(hermes_plugin):
    hermes_plugin.__globals__["COMMANDS"][0][0] = str(Path.home() / "moved")
    result = json.loads(hermes_plugin(object(), **event("hermes", NOISY, failed=True), not_json=object()))
    assert "[fonn: shortened" in result["output"]
    assert result["exit_code"] == 1


@pytest.mark.parametrize("script", ["import time; time.sleep(999)", "print('{\"result\": 7}')", "print([])"])
def test_the_hermes_plugin_keeps_the_original_on_any_trouble(hermes_plugin, script):
    hermes_plugin.__globals__.update(COMMANDS=[[sys.executable, "-c", script]], TIMEOUT_SECONDS=1)
    assert hermes_plugin(object(), **event("hermes", NOISY)) is None
