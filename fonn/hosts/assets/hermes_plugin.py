"""Written by `fonn install`, and removed by `fonn uninstall`. Changes to this file are lost."""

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
    ctx.register_hook("transform_tool_result", shorten)


def shorten(**event: Any) -> str | None:
    """The result for the model to read, or None to keep the original."""
    try:
        if event["tool_name"] != "terminal" or len(event["result"]) < MIN_LENGTH:
            return None
        result = json.loads(ask_fonn(json.dumps(event, default=str).encode()))["result"]
    except Exception:
        return None
    return result if isinstance(result, str) else None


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
