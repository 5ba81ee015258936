"""When Codex's commands may be put behind `fonn run`: only where it runs and asks just as it would have."""

from __future__ import annotations

import os
import re
import sys

from fonn.hosts.codex import files, rules, transcript
from fonn.nested import Json, at, text_at
from fonn.run import rewrite
from fonn.run.rewrite import Declined
from fonn.shell import programs
from fonn.system import WINDOWS

# Under `untrusted` and `granular`, Codex offers to retry a command that the sandbox stopped, but only if it failed
# at once. The start of `fonn run` takes long enough to lose that question. `on-failure` is read as `on-request`.
_SAFE_POLICIES = ("on-request", "never")


def rewritten_call(payload: Json) -> str:
    """The command of a PreToolUse event, rewritten. Raises `Declined`."""
    command, transcript_path = text_at(payload, "tool_input", "command"), text_at(payload, "transcript_path")
    # Most commands end here, before any file is read.
    rewrite.runners_in(command)
    context = transcript.turn_context(transcript_path)
    if context is None and payload.get("permission_mode") == "bypassPermissions":
        context = {"approval_policy": "never"}
    elif not transcript_path:
        raise Declined("the session keeps no transcript, so its approval policy is not known")
    sessions = (text_at(payload, "session_id"), text_at(payload, "agent_id"))
    return rewritten(command, text_at(payload, "cwd"), context, sessions)


def rewritten(command: str, folder: str, context: object = None, sessions: tuple[str, ...] = ()) -> str:
    """Raises `Declined`. Without the `context` of a turn, the policy is the one in Codex's settings."""
    if WINDOWS:
        raise Declined("rewriting is off on Windows")
    wrapped = rewrite.through_run(command)
    folders = [path for path in (folder, text_at(context, "cwd")) if path]
    try:
        policy = at(context, "approval_policy") or configured_policy(*folders)
        if problem := policy_problem(policy) or _reach_problem(context) or _shadowing_problem(command, sessions):
            raise Declined(problem)
        rules.ensure_unmatched((command, wrapped), folders)
    except OSError as error:
        raise Declined(f"Codex's settings cannot be checked: {error}") from None
    return wrapped


def configured_policy(*folders: str) -> object:
    import tomllib

    policy: object = "on-request"
    for layer in files.layers(*folders):
        try:
            policy = tomllib.loads(files.text_of(os.path.join(layer, "config.toml"))).get("approval_policy", policy)
        except ValueError:
            return "unreadable"
    return "on-request" if policy == "on-failure" else policy


def policy_problem(policy: object) -> str:
    if policy in _SAFE_POLICIES:
        return ""
    name = "granular" if isinstance(policy, dict) else policy
    return f"Codex's approval policy is {name}, and a rewrite could skip a question"


def _reach_problem(context: object) -> str:
    """A command must not fail because fonn is not to be found where it runs."""
    remote = os.environ.get("CODEX_EXEC_SERVER_URL") or files.text_of(f"{files.home()}/environments.toml")
    if remote:
        return "Codex may run commands on another machine"
    entries = at(context, "permission_profile", "file_system", "entries")
    if not isinstance(entries, list):
        return ""
    readable = [entry for entry in entries if at(entry, "access") in ("read", "write")]
    hidden = tuple(
        os.path.join(text_at(entry, "path", "path") or "-", "") for entry in entries if entry not in readable
    )
    sees_all = any(at(entry, "path", "value", "kind") == "root" for entry in readable)
    if sees_all and not any(
        os.path.join(path, "").startswith(hidden) for path in (sys.prefix, sys.base_prefix, __file__)
    ):
        return ""
    return "the sandbox may not let fonn be read"


def _shadowing_problem(command: str, sessions: tuple[str, ...]) -> str:
    """Codex gives commands the user's aliases and functions, which `fonn run` could not call."""
    folder = os.path.join(files.home(), "shell_snapshots")
    names = [name for name in files.names_in(folder) if name.partition(".")[0] in sessions]
    snapshot = "\n".join(files.text_of(os.path.join(folder, name)) for name in names)
    for runner in rewrite.runners_in(command):
        program = next(word for word in runner.words if word != "time" and not programs.is_assignment(word))
        if re.search(rf"^(?:alias (?:-- )?{re.escape(program)}=|{re.escape(program)} ?\(\))", snapshot, re.MULTILINE):
            return f"`{program}` is an alias or a function of your shell"
    return ""
