"""Written by `fonn install`, and removed by `fonn uninstall`. Changes to this file are lost."""

import json
import subprocess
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
            left = deadline - time.monotonic()
            return subprocess.run(command, input=payload, capture_output=True, timeout=left, check=True).stdout
        except (OSError, subprocess.CalledProcessError):
            continue
    return b""
