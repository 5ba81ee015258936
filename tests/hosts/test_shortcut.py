"""The shortcut must agree with a real parser, and import next to nothing."""

import json
import subprocess

import pytest
from hosts.claude_support import recorded, result
from hypothesis import given
from hypothesis import strategies as st

from fonn import limits
from fonn.shortcut import nothing_to_do
from fonn.system import launcher

PIECES = st.sampled_from(["a", "u", "\\", '"', "\n", "\x1b", "é", "✓", '"stdout":""', "\\u0041"])


def skips(payload, host="claude", **style):
    return nothing_to_do(host, json.dumps(payload, **style).encode())


@given(st.lists(PIECES, min_size=1).map("".join), st.integers(-2, 2), st.booleans(), st.sampled_from([None, 2]))
def test_length_is_counted_in_characters(piece, offset, ensure_ascii, indent):
    text = (piece * 3_000)[: limits.MIN_LENGTH + offset]
    failure = recorded("exit1.PostToolUseFailure", piece) | {"error": text}
    for payload in (result(text, piece * 100), failure):
        assert skips(payload, ensure_ascii=ensure_ascii, indent=indent) == (offset < 0)


@pytest.mark.parametrize(
    "payload",
    [
        result("", persistedOutputPath="saved.txt"),
        recorded("exit1.PreToolUse"),
        recorded("startup.SessionStart"),
        result("a" * 100_000),
        result("") | {"tool_name": "mcp__a__b", "tool_input": {"stdout": ""}, "tool_response": ["a" * 3_000]},
    ],
    ids=["saved", "before", "start", "long", "mcp"],
)
def test_claude_payloads_that_need_the_dispatcher(payload):
    assert not skips(payload)


def test_other_agents():
    codex = {"hook_event_name": "PostToolUse", "tool_use_id": "call_1", "tool_response": "a" * 2_000}
    assert not skips(codex, "codex")
    assert skips(codex | {"tool_response": "ok"}, "codex") and skips(codex | {"tool_use_id": "exec-1"}, "codex")
    assert skips({"text": "ok\n<shellId: 0 completed with exit code 0>"}, "copilot")
    assert not skips({"text": "Output too large\n<shellId: 0 completed with exit code 0>"}, "copilot")
    assert not skips({"text": "still running"}, "copilot")


def imports(arguments, data=b""):
    python, *options = launcher.hook_argv("claude")[:3]
    report = subprocess.run([python, *options, "-X", "importtime", *arguments], input=data, capture_output=True).stderr
    return {line.rpartition("|")[2].strip() for line in report.decode().splitlines()}


def test_a_short_result_imports_only_the_shortcut():
    data = json.dumps(result('"é"\n' * 499)).encode()
    added = imports(launcher.hook_argv("claude")[3:], data) - imports(["-c", ""])
    assert added == {"fonn", "fonn.limits", "fonn.shortcut"}
