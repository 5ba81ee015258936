"""Results of MCP tools in Claude Code: a list of blocks, or one string if the result is structured."""

from __future__ import annotations

from fonn.engine.observation import Observation
from fonn.nested import Json, text_at

# How Claude Code turns an embedded file into text.
_RESOURCE = "[Resource from "


def observation(payload: Json) -> Observation | None:
    """The longest block of a result that is all plain text."""
    blocks = payload.get("tool_response")
    if not isinstance(blocks, list) or not blocks or any(text_at(block, "type") != "text" for block in blocks):
        return None
    text = max((text_at(block, "text") for block in blocks), key=len)
    if text.startswith(_RESOURCE):
        return None
    tool, session, folder = (text_at(payload, key) for key in ("tool_name", "session_id", "cwd"))
    return Observation(text, command=tool, agent="claude", session=session, folder=folder, identical_only=True)


def replaced(payload: Json, original: str, shorter: str) -> list[object]:
    blocks = payload["tool_response"]
    assert isinstance(blocks, list)
    return [{**block, "text": shorter} if text_at(block, "text") == original else block for block in blocks]
