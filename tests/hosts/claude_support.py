"""Recorded Claude Code payloads, and the real hook to give them to."""

import itertools
import json
from pathlib import Path

from support import run_fonn

PAYLOADS = Path(__file__).parent / "payloads" / "claude"
# Nothing in it folds and every line matters, so a cut uses all its room.
MANY_ERRORS = "".join(
    f"error: the name {''.join(letters)} is not defined\n" for letters in itertools.product("ghkmnpqrstvw", repeat=3)
)


def recorded(name, command=None, **response):
    payload = json.loads((PAYLOADS / f"{name}.json").read_text(encoding="utf-8"))
    if command is not None:
        payload["tool_input"]["command"] = command
    if response:
        payload["tool_response"] |= response
    return payload


def result(stdout, command="make", **response):
    return recorded("exit0.PostToolUse", command, stdout=stdout, **response)


def saved_result(folder, data, command="make"):
    """A result too long for Claude Code, which has saved it beside the transcript."""
    path = folder / "session" / "tool-results" / "bwu46dir6.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    start = data[:30_000].decode(errors="replace")
    payload = result(start, command, persistedOutputPath=str(path), persistedOutputSize=len(data))
    return payload | {"transcript_path": str(folder / "session.jsonl")}


def reply_to(payload, env):
    finished = run_fonn("hook", "claude", stdin=payload if isinstance(payload, bytes) else json.dumps(payload), env=env)
    assert (finished.returncode, finished.stderr) == (0, b"")
    return json.loads(finished.stdout) if finished.stdout else None


def answer(payload, **env):
    """What is under `hookSpecificOutput` in the reply to a settings hook, or None if it is silent."""
    reply = reply_to(payload, env)
    return reply and reply["hookSpecificOutput"]


def module_answer(payload, **env):
    return reply_to({"fonn_module": 1, "fonn_beneath": []} | payload, env)


def read_by_model(payload, **env):
    return answer(payload, **env)["updatedToolOutput"]["stdout"]
