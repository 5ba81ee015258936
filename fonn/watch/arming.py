"""The shell text that makes one call's bash or zsh watch its piped runs."""

from __future__ import annotations

import os
import sys

from fonn.engine.exemption import is_exempt
from fonn.settings import Settings
from fonn.shell.piped import Watch, plan_watch
from fonn.system import WINDOWS
from fonn.system.shells import shell_words
from fonn.watch.copies import ROLL

MOST_FAILED_RUNS = 20
_HERE = os.path.dirname(os.path.abspath(__file__))


def plan(command: str, project: str, settings: Settings) -> Watch:
    """`plan_watch`, unless the settings or the system forbid it. `project` is where the command runs."""
    if WINDOWS:
        return Watch(why_not="Runs are not watched on Windows.")
    if settings.mode == "off" or not settings.watch:
        return Watch(why_not="The mode is off." if settings.watch else "The setting `watch` is off.")
    watch = plan_watch(command)
    if watch.runs and is_exempt(command, project, settings):
        return Watch(why_not="One of your rules never filters this command.")
    return watch


def script(watch: Watch, folder: str, call: str) -> str:
    """One line for the call's shell to run before its command, or nothing. It prints nothing and always succeeds.

    Failed runs leave their copies in `folder`, under the name `call`, which holds no dot and no slash.
    """
    if not watch.runs:
        return ""
    values = {
        "python": sys.executable,
        "relay_script": os.path.join(_HERE, "relay.py"),
        "call": os.path.join(folder, call),
        "roll": os.path.join(folder, f"{call}.{ROLL}") if watch.may_repeat else "",
        "most_runs": str(MOST_FAILED_RUNS),
    }
    variables = " ".join(f"__fonn_{name}={shell_words([value])}" for name, value in values.items())
    keeps = {run.program: "status" if run.may_hide else "output" for run in watch.runs}
    functions = "".join(
        f'__fonn_is_free {program} && function {program} {{ __fonn_run {kept} {program} "$@"; }}; '
        for program, kept in keeps.items()
    )
    reading = f". {shell_words([os.path.join(_HERE, 'assets', 'functions.sh')])}"
    programs = " ".join(watch.programs)
    may_wrap = f"__fonn_may_wrap && __fonn_aliases_are_plain {programs} && __fonn_filters_are_plain {programs}"
    arming = f"if {reading} && {may_wrap}; then {variables}; {functions}fi"
    # Other shells could not parse it.
    return f'{{ [ -z "${{BASH_VERSION-}}${{ZSH_VERSION-}}" ] || eval {shell_words([arming])}; }} 2>/dev/null || :'
