"""Upgrading in place from the last release, which is installed from this repository's history."""

import json
import os
import runpy
import shutil
import subprocess
import tomllib

import pytest
from install.building import pip, repository, run, with_pip
from support import NOISY, ROOT, footer_id

from fonn import __version__, hosts

pytestmark = pytest.mark.packaging

RELEASE = "9d73df5"
USERS_FILES = {
    ".claude/settings.json": '{\n\t"permissions": {"allow": ["Bash(fonn show:*)"], "deny": []},\n\t"hooks": {}\n}\n',
    ".codex/config.toml": '# Mine.\nmodel = "gpt-5.5"\n',
    ".gemini/settings.json": '{\n  // Mine.\n  "ui": {"theme": "dark"}\n}\n',
    ".hermes/config.yaml": "plugins:\n  enabled:\n    - other  # mine\n",
}
AGENTS_FOLDERS = (".claude/", ".codex/", ".hermes/", ".gemini/", ".config/opencode/", ".copilot/", ".pi/")


def agents_files(home):
    files = {path.relative_to(home).as_posix(): path for path in home.rglob("*") if path.is_file()}
    return {name: path.read_text() for name, path in files.items() if name.startswith(AGENTS_FOLDERS)}


def hook_of(name, home):
    """The command line that the agent would run."""
    if name == "hermes":
        return runpy.run_path(str(home / ".hermes/plugins/fonn/__init__.py"))["COMMANDS"][0]
    if name in ("opencode", "pi"):
        shim = home / {"opencode": ".config/opencode/plugins/fonn.js", "pi": ".pi/agent/extensions/fonn.ts"}[name]
        return json.loads(shim.read_text().partition("COMMANDS = ")[2].partition(";\n")[0])[0]
    if name == "copilot":
        return [
            "sh",
            "-c",
            json.loads((home / ".copilot/hooks/fonn.json").read_text())["hooks"]["postToolUse"][0]["bash"],
        ]
    file, event = {
        "claude": (".claude/settings.json", "PostToolUse"),
        "codex": (".codex/hooks.json", "PostToolUse"),
        "gemini": (".gemini/settings.json", "AfterTool"),
    }[name]
    settings = json.loads((home / file).read_text().replace("// Mine.", ""))
    return ["sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]]


def shortened_by_each_hook(home, scratch):
    """The ids in the footers."""
    ids = []
    for name in hosts.NAMES:
        host = hosts.load(name)
        payload = json.dumps(host.sample(NOISY, "./start", str(scratch)))
        reply = run(*hook_of(name, home), stdin=payload, env={"HOME": str(home), "PATH": os.defpath}, cwd=scratch)
        ids.append(footer_id(host.delivered(json.loads(reply))))
    return ids


def problems(fonn, folder):
    """All but the trust in Codex's hooks, which only its user can give."""
    report = subprocess.run([fonn, "doctor", "--json"], capture_output=True, cwd=folder).stdout
    findings = json.loads(report)["findings"]
    assert {finding["subject"] for finding in findings} >= set(hosts.NAMES)
    return [finding["text"] for finding in findings if not finding["ok"] and "not trusted yet" not in finding["text"]]


def test_what_the_last_release_left_goes_on_working_and_comes_out_cleanly(home, tmp_path):
    run("git", "archive", "--output", tmp_path / "release.tar", RELEASE, cwd=ROOT)
    (tmp_path / "release").mkdir()
    run("tar", "-xf", tmp_path / "release.tar", "-C", tmp_path / "release")
    fonn = with_pip(tmp_path / "release", tmp_path / "my tools")
    for name, text in USERS_FILES.items():
        (home / name).parent.mkdir()
        (home / name).write_text(text)
    options = {"claude": ["--mcp"], "codex": ["--rewrite"]}
    for name in hosts.NAMES:
        run(fonn, "install", name, "--yes", *options.get(name, []), cwd=tmp_path)
    old_ids = shortened_by_each_hook(home, tmp_path)

    pip("install", repository(tmp_path / "today"), python=fonn.with_name("python"))
    assert __version__ in run(fonn, "--version")

    for output_id in old_ids + shortened_by_each_hook(home, tmp_path):
        assert run(fonn, "show", output_id).rstrip() == NOISY.rstrip()
    assert len(json.loads(run(fonn, "list", "--json"))) == 2 * len(hosts.NAMES)
    assert [text for text in problems(fonn, tmp_path) if "out of date" not in text] == []

    shutil.copytree(home, tmp_path / "as it was")
    run(fonn, "uninstall", "--all", "--yes", cwd=tmp_path)
    assert agents_files(home) == USERS_FILES

    shutil.copytree(tmp_path / "as it was", home, dirs_exist_ok=True)
    for name in hosts.NAMES:
        run(fonn, "install", name, "--yes", cwd=tmp_path)
    assert tomllib.loads((home / ".config/fonn/config.toml").read_text()) == {"mcp": True, "rewrite": ["codex"]}
    assert problems(fonn, tmp_path) == [] and "PostToolBatch" not in agents_files(home)[".claude/settings.json"]
    run(fonn, "uninstall", "--all", "--yes", cwd=tmp_path)
    assert agents_files(home) == USERS_FILES
