"""Starting a command. `filter` and `run` carry someone else's output, so they deliver it even if they cannot load."""

from __future__ import annotations

import importlib
import sys

from fonn.system import streams


def start(arguments: list[str]) -> None:
    streams.prepare()
    try:
        _start(arguments)
    except streams.OutputError as error:
        sys.exit(f"Error: {error}")


def _start(arguments: list[str]) -> None:
    carries_output = arguments[:1] in (["filter"], ["run"])
    try:
        from fonn.commands.cli import cli

        if carries_output:
            importlib.import_module(f"fonn.commands.{arguments[0]}")
    except Exception as error:  # A broken install, or too little memory.
        if not carries_output:
            raise
        streams.warn(f"left unchanged: fonn cannot be loaded: {error!r}")
        _do_without_fonn(arguments)
        return
    # On Windows, click would expand `*` and `%NAME%` in patterns and in the words of a command.
    cli(arguments, prog_name="fonn", windows_expand_args=False)


def _do_without_fonn(arguments: list[str]) -> None:
    if arguments[0] == "filter":
        if not sys.stdin.isatty():
            streams.pass_on_stdin()
        return
    from fonn.system import processes

    words = arguments[1:]
    while words and words[0].startswith(("--mode", "--level")):
        words = words[1:] if "=" in words[0] else words[2:]
    if len(words) == 2 and words[0] == "-c":
        processes.become(processes.script_argv(words[1]))
    if words[:1] == ["--"]:
        words = words[1:]
    if not words:
        sys.exit(2)
    processes.become(words)
