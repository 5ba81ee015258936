"""Running an installed hook for real, on a sample and in a scratch archive, so that no statistic counts it."""

from __future__ import annotations

import functools
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fonn import hosts, limits
from fonn.nested import parsed
from fonn.system import WINDOWS, launcher, shells

_SAMPLE = "fonn doctor's sample\n" + "waiting for the sample service to start\n" * 120 + "the sample ends here"
_FOOTER = re.compile(r"^\[fonn: shortened\. [\w ]+: (.+ show \w+), optionally", re.MULTILINE)


def hook_commands(name: str, installed: Iterable[object]) -> list[Sequence[str]]:
    """The programs that the agent starts, from fonn's entries, edited or not. A plugin shim starts fonn directly."""
    commands = dict.fromkeys(text for text in _strings(installed) if f" hook {name}" in text)
    return [_program(name, command) for command in commands] or [launcher.hook_argv(name)]


def _program(name: str, command: str) -> list[str]:
    language = shells.POWERSHELL if command.startswith("try {") else shells.SH
    # Where doctor cannot start the agent's shell, as under Wine, it can still start what the command would.
    if WINDOWS and command.endswith(launcher.hook_command(name)) and not _runs_commands(language):
        return launcher.hook_argv(name)
    return shells.argv_to_run(command, language)


def _footer_program(name: str, command: str) -> list[str]:
    language = launcher.hook_shell(name)
    if WINDOWS and not _runs_commands(language):
        return shlex.split(command)
    return shells.argv_to_run(command, language)


@functools.cache
def _runs_commands(language: str) -> bool:
    argv = shells.argv_to_run("exit 7", language)
    try:
        return subprocess.run(argv, input=b"", capture_output=True, timeout=limits.HOOK_TIMEOUT_SECONDS).returncode == 7
    except (OSError, subprocess.TimeoutExpired):
        return False


def _strings(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str) and value.startswith('{\n  "'):
            yield from _strings([parsed(value)])
        elif isinstance(value, str) and "\n" not in value:
            yield value
        elif isinstance(value, dict | list):
            yield from _strings(value.values() if isinstance(value, dict) else value)


def failure_of(name: str, program: Sequence[str], config_text: str = "") -> str:
    """What went wrong between the payload and the recovered original, or the empty string."""
    with tempfile.TemporaryDirectory(prefix="fonn-doctor-", ignore_cleanup_errors=True) as folder:
        environment = {key: value for key, value in os.environ.items() if not key.startswith("FONN_")}
        environment["FONN_HOME"] = os.path.join(folder, "fonn")
        try:
            Path(folder, "fonn").mkdir()
            Path(folder, "fonn", "config.toml").write_text(config_text, "utf-8", "replace")
            return _try(name, program, folder, environment)
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"could not be run: {error}"


def _try(name: str, program: Sequence[str], folder: str, environment: dict[str, str]) -> str:
    def run(command: Sequence[str], stdin: bytes = b"") -> bytes:
        # A file, because on Windows the timeout does not cover writing to a pipe.
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(stdin)
            file.seek(0)
            return subprocess.run(
                command,
                stdin=file,
                capture_output=True,
                cwd=folder,
                env=environment,
                timeout=limits.HOOK_TIMEOUT_SECONDS,
            ).stdout

    host = hosts.load(name)
    reply = parsed(run(program, json.dumps(host.sample(_SAMPLE, "./start-sample", folder)).encode()))
    footer = _FOOTER.search(host.delivered(reply)) if isinstance(reply, dict) else None
    if footer is None:
        log = Path(environment["FONN_HOME"], "errors.log")
        cause = log.read_text("utf-8", errors="replace").rpartition("\t")[2].strip() if log.exists() else ""
        return "did not shorten a sample" + (f" ({cause})" if cause else "")
    if run(_footer_program(name, footer[1])).rstrip(b"\n") != _SAMPLE.encode():
        return f"shortened a sample, but `{footer[1]}` did not bring the original back"
    return ""
