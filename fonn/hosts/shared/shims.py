"""The text of the plugins that call fonn from inside an agent's own process."""

from __future__ import annotations

import json
from pathlib import Path

from fonn import limits, shortcut
from fonn.shell import piped_hint
from fonn.system import launcher

_ASSETS = Path(__file__).parent.parent / "assets"


def shim(host: str, *assets: str) -> str:
    """The assets joined, with this install's values in place of the empty ones at their top."""
    text = "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in assets)
    return (
        text.replace("TIMEOUT_SECONDS = 0", f"TIMEOUT_SECONDS = {limits.HOOK_TIMEOUT_SECONDS}", 1)
        .replace("MIN_LENGTH = 0", f"MIN_LENGTH = {limits.MIN_LENGTH}", 1)
        .replace('RegExp("", ', f"RegExp({json.dumps(shortcut.MAY_WRITE_A_FILE)}, ", 1)
        .replace(" = []", f" = {commands(host)}", 1)
    )


def watching_shim(host: str, asset: str) -> str:
    """For an agent whose plugin is JavaScript, and watches piped runs."""
    hint = json.dumps(piped_hint.pattern())
    return shim(host, "ask_fonn.js", "watch_calls.js", asset).replace('RegExp("")', f"RegExp({hint})", 1)


def commands(host: str) -> str:
    """The ways to start this install's hook, as a literal that Python and JavaScript both read."""
    return json.dumps([launcher.hook_argv(host), [*launcher.fonn_argv(), "hook", host]], ensure_ascii=False)
