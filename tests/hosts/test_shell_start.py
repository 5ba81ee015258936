import shutil
import subprocess

import pytest

from fonn.hosts.shared import shell_start

pytestmark = pytest.mark.posix

SHELLS = pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=pytest.mark.tools)])
PROBE = "echo $? \"it's\" $(greet 2>/dev/null) ${own-}; env | grep -v '^_=' | sort"


def printed(shell, command, environment):
    done = subprocess.run([shutil.which(shell), "-c", command], env=environment, input=b"", capture_output=True)
    assert done.stderr == b""
    return done.stdout.decode()


def greeting(word):
    return f"greet() {{ echo {word}; }}"


@SHELLS
@pytest.mark.parametrize("own_file", ["", ".zshenv", "my files/.zshenv"])
def test_the_shell_runs_the_script_and_is_otherwise_as_it_was(shell, own_file, home):
    environment = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    if own_file:
        (home / own_file).parent.mkdir(exist_ok=True)
        (home / own_file).write_text("own=read\n")
        environment["BASH_ENV"] = str(home / own_file)
    if "/" in own_file:
        environment["ZDOTDIR"] = str(home / "my files")
    native = printed(shell, PROBE, environment)
    assert ("it's read" in native) == bool(own_file)
    environment |= shell_start.variables(shell, PROBE, greeting("hello"), environment)
    assert printed(shell, PROBE, environment) == native.replace("it's", "it's hello", 1)
    assert printed(shell, f"{PROBE} # another", environment) == native


@SHELLS
def test_calls_that_share_an_environment_each_run_their_own_script(shell, home):
    environment = {"HOME": str(home)}
    for word in ("one", "two"):
        environment |= shell_start.variables(shell, f"greet 2>&- # {word}", greeting(word), environment)
    said = [printed(shell, f"greet 2>&- # {word}", environment) for word in ("one", "two", "other")]
    assert said == ["one\n", "two\n", ""]


@pytest.mark.parametrize(
    ("shell", "command", "inherited"),
    [("sh", "true", {}), ("bash", "true", {"BASH_ENV": "$HOME/env"}), ("bash", "é" * 70_000, {}), ("zsh", "\0", {})],
    ids=["another shell", "a name to expand", "too long", "a NUL"],
)
def test_in_doubt_the_environment_stays(shell, command, inherited):
    assert shell_start.variables(shell, command, ":", inherited) == {}


@pytest.mark.parametrize(("text", "is_used"), [("# ZDOTDIR\n", True), (': "${ZDOTDIR:=$HOME/.config/zsh}"\n', False)])
def test_a_system_file_that_reads_zdotdir_keeps_zsh_as_it_is(text, is_used, home, monkeypatch):
    (home / "zshenv").write_text(text)
    monkeypatch.setattr(shell_start, "_SYSTEM_ZSH_FILES", [home / "zshenv"])
    assert bool(shell_start.variables("zsh", "true", ":", {})) == is_used
