"""Seeing from a payload's bytes that there is nothing to do. Importing `json` would double a hook's time.

A quote inside a JSON string has a backslash before it, so bytes such as `"stdout":` can only be a key.
"""

import sys

from fonn import limits

WATCHED = "fonn-watched"
"""Within Claude Code's temporary folder, where piped runs that failed leave their copies."""

# The longest way to write one character is a pair of `\uXXXX` escapes.
_LONGEST_ESCAPE = 12
_COPILOT_HAS_WORK = (b'"shellId"', b'\\"shellId\\"', b"Output too large", b"automatically compacted")


def nothing_to_do(host: str, data: bytes) -> bool:
    if host == "claude":
        return _is_short_claude_result(data) and not (b"|" in data and _has_failed_pipes(data))
    if host == "codex":
        return _is_codex_result_to_leave(data) and not _has_spooled()
    if host == "copilot" and b"completed with exit code" in data:
        return len(data) < limits.MIN_LENGTH and not any(sign in data for sign in _COPILOT_HAS_WORK)
    return host == "gemini" and len(data) < limits.MIN_LENGTH


def _is_short_claude_result(data: bytes) -> bool:
    event = _string_start(data, b'"hook_event_name":')
    if event.startswith(b'PostToolUseFailure"'):
        return _is_short(data, b'"error":')
    if not event.startswith(b'PostToolUse"') or b'"persistedOutputPath"' in data:
        return False
    if _string_start(data, b'"tool_name":').startswith((b'Bash"', b'PowerShell"')):
        return _is_short(data, b'"stdout":')
    return len(data) < limits.MIN_LENGTH


def _has_failed_pipes(data: bytes) -> bool:
    """Whether a run of this session has. It finds `folders.temporary_folder()` without importing `os`."""
    if sys.platform == "win32":
        return False
    import posix

    usual = b"/tmp" if sys.platform == "darwin" else posix.environ.get(b"TMPDIR") or b"/tmp"
    base = posix.environ.get(b"CLAUDE_CODE_TMPDIR") or usual
    session = _string_start(data, b'"session_id":').partition(b'"')[0]
    try:
        names = posix.listdir(b"%s/claude-%d/%s" % (base, posix.getuid(), WATCHED.encode()))
    except OSError:
        return False
    return any(name.startswith(session) for name in names)


def _is_codex_result_to_leave(data: bytes) -> bool:
    """A short one, or one that goes to a script in code mode."""
    if not _string_start(data, b'"hook_event_name":').startswith(b'PostToolUse"'):
        return False
    return _string_start(data, b'"tool_use_id":').startswith(b"exec-") or _is_short(data, b'"tool_response":')


def _has_spooled() -> bool:
    from fonn import paths

    return paths.has_spooled()


def _is_short(data: bytes, key: bytes) -> bool:
    # With each escaped backslash and quote made one plain byte, the next quote ends the string.
    text, closed, _ = _string_start(data, key).replace(b"\\\\", b"_").replace(b'\\"', b"_").partition(b'"')
    characters = len(text.decode("utf-8", "surrogateescape")) - text.count(b"\\") - 4 * text.count(b"\\u")
    return bool(closed) and characters < limits.MIN_LENGTH


def _string_start(data: bytes, key: bytes) -> bytes:
    """What follows the opening quote of the string under `key`, as far as a short string can reach."""
    start = data.find(key)
    value = data[start + len(key) : start + _LONGEST_ESCAPE * limits.MIN_LENGTH].lstrip()
    return value[1:] if start >= 0 and value.startswith(b'"') else b""
