"""The commands that fonn writes for Windows, run in the real shells. Their grammar is the same on every system."""

import json
import os
import subprocess
import sys

import pytest
from support import NOISY, footer_id

from fonn import hosts
from fonn.system import WINDOWS, launcher, shells

ODD_FOLDERS = ["plain", "Jo Li", "O'Brien & (Co); #1", "$HOME `x`", "Zoë’s “PC” 日本"]


def run_in(language, command, stdin=b""):
    argv = shells.argv_to_run(command, language)
    if language == shells.POWERSHELL:
        argv[0] = os.environ.get("TEST_POWERSHELL", "pwsh")
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    return subprocess.run(argv, input=stdin, capture_output=True, env=os.environ | quiet, timeout=120)


def program_in(folder, script='echo "$@"'):
    folder.mkdir()
    (folder / "fonn").write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
    (folder / "fonn").chmod(0o755)
    return str(folder / "fonn")


@pytest.mark.posix
@pytest.mark.parametrize("language", [shells.SH, pytest.param(shells.POWERSHELL, marks=pytest.mark.tools)])
def test_a_footer_for_windows_runs_in_either_language(language, tmp_path):
    programs = [shells.windows_program(program_in(tmp_path / name)) for name in ODD_FOLDERS]
    done = run_in(language, "\n".join(f"{program} show k3f9qh2m --lines 1-2" for program in programs))
    assert (done.stdout, done.stderr) == (b"show k3f9qh2m --lines 1-2\n" * len(programs), b"")


@pytest.mark.posix
@pytest.mark.tools
class TestPowerShellHook:
    @pytest.fixture(autouse=True)
    def in_powershell(self, monkeypatch):
        monkeypatch.setattr(launcher, "hook_shell", lambda host: shells.POWERSHELL)

    def reply(self):
        payload = json.dumps(hosts.load("copilot").sample(f"✓ café\n{NOISY}", "./build", "/"), ensure_ascii=False)
        done = run_in(shells.POWERSHELL, launcher.hook_command("copilot"), payload.encode())
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout and hosts.load("copilot").delivered(json.loads(done.stdout))

    def test_it_passes_the_payload_in_and_the_reply_out(self):
        reply = self.reply()
        assert reply.startswith("✓ café\n") and footer_id(reply)

    def test_the_second_command_serves_once_the_package_has_moved(self, monkeypatch):
        monkeypatch.setattr(launcher, "hook_argv", lambda host: [sys.executable, "/gone/hook_entry.py", host])
        assert footer_id(self.reply())

    def test_it_is_silent_and_succeeds_once_fonn_is_gone(self, monkeypatch):
        monkeypatch.setattr(sys, "executable", "/gone/python")
        assert self.reply() == b""

    def test_any_path_can_be_called(self, tmp_path):
        calls = [shells.powershell_call([program_in(tmp_path / name), "-I", name]) for name in ODD_FOLDERS]
        assert run_in(shells.POWERSHELL, "; ".join(calls)).stdout.decode().splitlines() == [
            f"-I {name}" for name in ODD_FOLDERS
        ]


def test_a_program_in_the_current_folder_is_not_found(tmp_path, monkeypatch):
    program = tmp_path / ("agent.cmd" if WINDOWS else "agent")
    program.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert shells.find_program("agent") == ""
    monkeypatch.setenv("PATH", str(tmp_path))
    assert shells.find_program("agent") == str(program)


@pytest.mark.windows
@pytest.mark.parametrize("git_folder", ["cmd", "mingw64/bin"])
def test_only_claude_code_runs_hooks_in_git_bash_and_only_if_it_is_there(git_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "Git" / git_folder))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "nothing"))
    assert launcher.hook_shell("claude") == shells.POWERSHELL
    for program in (tmp_path / "Git" / git_folder / "git.exe", tmp_path / "Git/bin/bash.exe"):
        program.parent.mkdir(parents=True)
        program.touch()
    assert [launcher.hook_shell(host) for host in ("claude", "codex")] == [shells.SH, shells.POWERSHELL]
    assert "\\" not in launcher.hook_command("claude")
