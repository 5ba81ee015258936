"""Written by `fonn install`, and removed by `fonn uninstall`. Changes to this file are lost."""

import functools
import json
import subprocess
import threading
import time
from typing import Any

# The second command serves after an upgrade of Python has moved the package.
COMMANDS: list[list[str]] = []
TIMEOUT_SECONDS = 0
MIN_LENGTH = 0


def register(ctx: Any) -> None:
    ctx.register_hook("transform_tool_result", functools.partial(shorten, ctx))


def shorten(ctx: Any, /, **event: Any) -> str | None:
    """The result for the model to read, or None to keep the original."""
    try:
        if event["tool_name"] != "terminal" or len(event["result"]) < MIN_LENGTH:
            return None
        event["plugins"] = other_plugins(ctx)
        result = json.loads(ask_fonn(json.dumps(event, default=str).encode()))["result"]
    except Exception:
        return None
    return result if isinstance(result, str) else None


def other_plugins(ctx: Any) -> dict[str, list[str]] | None:
    """For each hook, the other plugins that use it. Hermes has no public way to ask, so this may find no answer."""
    try:
        manager = ctx._manager
        names = {loaded.module.__name__: name for name, loaded in manager._plugins.items() if loaded.module}
        found = {}
        for hook, callbacks in {**manager._hooks, **getattr(manager, "_middleware", {})}.items():
            modules = [getattr(callback, "func", callback).__module__ for callback in callbacks]
            found[hook] = [owner(module, names) for module in modules if module != __name__]
    except (AttributeError, TypeError):
        return None
    return found


def owner(module: str, names: dict[str, str]) -> str:
    return next((name for package, name in names.items() if f"{module}.".startswith(f"{package}.")), module)


def ask_fonn(payload: bytes) -> bytes:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    for command in COMMANDS:
        try:
            fonn = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        except OSError:
            continue
        # On Windows, `timeout` does not cover writing the input.
        timer = threading.Timer(deadline - time.monotonic(), fonn.kill)
        timer.start()
        try:
            reply = fonn.communicate(payload, timeout=deadline - time.monotonic())[0]
        except subprocess.TimeoutExpired:
            fonn.kill()
            raise
        finally:
            timer.cancel()
        if fonn.returncode == 0:
            return reply
    return b""
