"""Codex's execution rules. They see only the rewritten command, so fonn rewrites nothing that one of them names.

Rules are Starlark programs. Only Codex can say what they match, so it is asked.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence

from fonn.hosts.codex import files
from fonn.nested import at
from fonn.run.rewrite import Declined
from fonn.shell import lexer, programs

_SECONDS = 10
_MACOS_POLICIES = "/Library/Managed Preferences"


def ensure_unmatched(commands: Sequence[str], folders: Sequence[str]) -> None:
    """Raise `Declined` if a rule matches any part of these commands, or might."""
    if source := _managed_rules():
        raise Declined(f"{source} may hold execution rules that fonn cannot check")
    rule_files = [
        os.path.join(layer, "rules", name)
        for layer in files.layers(*folders)
        for name in files.names_in(os.path.join(layer, "rules"))
        if name.lower().endswith(".rules")
    ]
    if not rule_files:
        return
    check = [_codex(folders), "execpolicy", "check", "--resolve-host-executables"]
    check += [f"--rules={file}" for file in rule_files]
    deadline = time.monotonic() + _SECONDS
    for words in dict.fromkeys(tuple(words) for command in commands for words in _views_of(command)):
        if matches := _matches([*check, "--", *words], deadline - time.monotonic()):
            prefix = json.dumps(at(matches[0], "prefixRuleMatch", "matchedPrefix") or words)
            raise Declined(f"an execution rule of Codex matches {prefix}")


def _views_of(command: str) -> Iterator[Sequence[str]]:
    """The word lists that Codex may hold against its rules. A script that it cannot split is matched whole."""
    for link in lexer.parse(command):
        plain = next((index for index, word in enumerate(link.words) if not programs.is_assignment(word)), 0)
        yield from (link.words[plain:], programs.unwrap(link.words))
    for flag in ("-lc", "-c"):
        yield _login_shell(), flag, command


def _login_shell() -> str:
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        return "/bin/sh"


def _managed_rules() -> str:
    requirements = (os.path.join(layer, "requirements.toml") for layer in files.layers())
    for path in (*requirements, os.path.join(files.home(), "cloud-config-bundle-cache.json")):
        if "prefix_rules" in files.text_of(path):
            return path
    for scope in ("", os.environ.get("USER", "")):
        if os.path.exists(path := os.path.join(_MACOS_POLICIES, scope, "com.openai.codex.plist")):
            return path
    return ""


def _codex(folders: Sequence[str]) -> str:
    """Codex's program. A hook is outside the sandbox, so it runs none that a sandboxed command may have put there."""
    projects = tuple(os.path.join(folder, "") for folder in folders if not files.home().startswith(folder))
    entries = [entry for entry in os.get_exec_path() if os.path.isabs(entry) and not (entry + "/").startswith(projects)]
    # A running Codex puts links to itself on the PATH of its hooks, and those start faster than npm's launcher.
    own = [os.path.join(entry, "apply_patch") for entry in entries if "codex-arg0" in os.path.basename(entry)]
    for path in (*own, *(os.path.join(entry, "codex") for entry in entries)):
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return os.path.realpath(path)
    raise Declined("there are execution rules, and `codex` was not found to check them")


def _matches(check: list[str], seconds: float) -> list[object]:
    import subprocess

    try:
        done = subprocess.run(check, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=True)
        matches = at(json.loads(done.stdout), "matchedRules")
    except (ValueError, subprocess.SubprocessError):
        matches = None
    if not isinstance(matches, list):
        raise Declined("`codex execpolicy check` could not check the execution rules")
    return matches
