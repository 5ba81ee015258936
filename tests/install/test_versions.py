"""`install` and `doctor` with agents of each age. The agents are scripts that only say their version."""

import json

import pytest
from support import run_fonn

from fonn import hosts
from fonn.install import versions

pytestmark = pytest.mark.posix


@pytest.fixture
def agent(tmp_path, monkeypatch):
    def put_on_the_path(name, script):
        program = tmp_path / hosts.load(name).program
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    return put_on_the_path


def oldest(name):
    return ".".join(map(str, hosts.load(name).oldest_version))


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("2.1.98 (Claude Code)", (2, 1, 98)),
        ("codex-cli 0.177.3-alpha.2", (0, 177, 3)),
        ("Hermes Agent v0.19.0 (2026.7.20)\nPython: 3.11.9", (0, 19, 0)),
        ("GitHub Copilot CLI 1.0.102.\nRun 'copilot update' to check for updates.", (1, 0, 102)),
        ("codex-cli 0.0.0", None),
        ("local", None),
    ],
)
def test_reading_a_version(text, version):
    assert versions.parse(text) == version


@pytest.mark.parametrize("name", hosts.NAMES)
def test_an_older_agent_is_refused_and_doctor_notices_a_downgrade(name, agent, home):
    agent(name, "echo 0.0.9")
    refused = run_fonn("install", name, "--yes", "--mode", "observe")
    assert (refused.returncode, list(home.iterdir())) == (1, [])
    assert f"{oldest(name)} or later. This is 0.0.9" in refused.stderr.decode()

    agent(name, f"echo {oldest(name)}")
    accepted = run_fonn("install", name, "--yes")
    assert accepted.returncode == 0 and b"could not ask" not in accepted.stdout

    agent(name, "echo 0.0.9")
    (finding,) = [row for row in json.loads(run_fonn("doctor", "--json").stdout)["findings"] if row["subject"] == name]
    assert "This is 0.0.9" in finding["text"] and "Upgrade" in finding["fix"]
    assert b"is removed" in run_fonn("uninstall", name, "--yes").stdout


@pytest.mark.parametrize("script", [None, "echo 'needs Node 0.0.9'; exit 1", "echo a local build"])
def test_with_no_version_to_be_had_it_installs_and_names_the_one_needed(script, agent):
    if script:
        agent("pi", script)
    for arguments in (["install", "pi", "--yes"], ["doctor"]):
        result = run_fonn(*arguments)
        assert result.returncode == 0 and f"needs pi {oldest('pi')} or later" in result.stdout.decode()


def test_a_version_that_is_said_on_stderr_counts(agent):
    agent("pi", "echo 0.0.9 >&2")
    assert versions.of_program("pi") == (0, 0, 9)
    agent("pi", "echo 'Node 18.0.1 is old' >&2; echo 1.2.3")
    assert versions.of_program("pi") == (1, 2, 3)


def test_one_old_agent_does_not_stop_the_others(agent, home):
    agent("gemini", "echo 0.0.9")
    agent("pi", "echo 99.0.0")
    assert run_fonn("install", "--yes").returncode == 1
    assert (home / ".pi").exists() and not (home / ".gemini").exists()
