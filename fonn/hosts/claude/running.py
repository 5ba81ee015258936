"""What a hook can tell about the Claude Code that runs it, which need not be the one on the PATH."""

from __future__ import annotations

import os

from fonn.nested import Json, text_at

# The first that lets a hook replace the result of a shell call.
OLDEST_VERSION = (2, 1, 121)
# The oldest with which the module has been tried.
OLDEST_MODULE_VERSION = (2, 1, 358)
# The module marks its payloads with the first, and names the session that it serves at the start of the second.
MODULE_FIELD = "fonn_module"
MODULE_VARIABLE = "FONN_CLAUDE_MODULE"
# The plugin's settings hooks set this.
PLUGIN_VARIABLE = "FONN_PLUGIN_HOOK"
# No version before the oldest sends either.
_LATER_FIELDS = ("prompt_id", "effort")


def honours_replies(payload: Json) -> bool:
    """Whether the running version is known to show the model a hook's replacement."""
    if is_from_module(payload) or any(field in payload for field in _LATER_FIELDS):
        return True
    return _named_version() >= OLDEST_VERSION


def may_ignore_replies(payload: Json) -> bool:
    """Every version names the project to its hooks. Without that, a person sent the payload."""
    return "CLAUDE_PROJECT_DIR" in os.environ and not honours_replies(payload)


def is_from_module(payload: Json) -> bool:
    return MODULE_FIELD in payload


def is_left_to_module(payload: Json) -> bool:
    """Whether a settings hook was called in a session that the module serves too."""
    served = os.environ.get(MODULE_VARIABLE, "")
    return served.startswith(text_at(payload, "session_id") + " ") and not is_from_module(payload)


def is_from_plugin_hook() -> bool:
    return PLUGIN_VARIABLE in os.environ


def project_folder(otherwise: str) -> str:
    """Where the session started, and so where its settings are."""
    return os.path.abspath(os.environ.get("CLAUDE_PROJECT_DIR") or otherwise)


def _named_version() -> tuple[int, ...]:
    """From `claude-code/2.1.121/harness` or `claude-code_2-1-358_harness`.

    A value that ends in `agent` was inherited from another Claude Code, whose command started this one.
    """
    words = os.environ.get("AI_AGENT", "").replace("/", "_").split("_")
    if len(words) != 3 or (words[0], words[2]) != ("claude-code", "harness"):
        return ()
    numbers = words[1].replace("-", ".").split(".")[:3]
    return tuple(map(int, numbers)) if all(number.isdecimal() for number in numbers) else ()
