"""Claude Code's allow rules for the footer's command."""

from __future__ import annotations

import re
from pathlib import Path

from fonn.hosts.shared.other_hooks import listed
from fonn.install import own_commands
from fonn.install.documents import read_data
from fonn.install.plan import Entries
from fonn.nested import at
from fonn.system import WINDOWS, launcher


def entries(settings_file: Path) -> Entries:
    def is_ours(rule: object) -> bool:
        return rule in _rules([*_spellings(), *_installs_hooked_in(settings_file)])

    return Entries(settings_file, ("permissions", "allow"), rules(), is_ours, users_write_these=True)


def rules() -> list[str]:
    """A rule matches one spelling. Where the path needs quoting, a model may quote it its own way, or leave it out."""
    spellings = _spellings()
    if _needs_quoting():
        spellings.append("fonn")
    return _rules(spellings)


def _needs_quoting() -> bool:
    return launcher.show_command() != " ".join([*launcher.fonn_argv(), "show"])


def _spellings() -> list[str]:
    """Of this install's `fonn`. The footer's comes first."""
    program, *arguments = launcher.fonn_argv()
    spellings = [launcher.show_command().removesuffix(" show")]
    if _needs_quoting():
        single_quoted = launcher.shell_words([program])
        double_quoted = '"' + re.sub(r'["$`\\]', r"\\\g<0>", program) + '"'
        # Claude Code lets no rule match a path with a backslash before its space.
        spellings += [" ".join([word, *arguments]) for word in (single_quoted, double_quoted)]
    return list(dict.fromkeys(spellings))


def _installs_hooked_in(settings_file: Path) -> list[str]:
    """Each install wrote its rule together with its hook."""
    groups = listed(at(read_data(settings_file), "hooks", "PostToolUse"))
    commands = (at(hook, "command") for group in groups for hook in listed(at(group, "hooks")))
    installs = (own_commands.fonn_in_hook(command, "claude") for command in commands)
    return [fonn for fonn in installs if fonn]


def _rules(spellings: list[str]) -> list[str]:
    tools = ("Bash", "PowerShell") if WINDOWS else ("Bash",)
    return [f"{tool}({fonn} show:*)" for tool in tools for fonn in spellings]
