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
# A command may write a file if it has one of these programs, or a `>` with none of these before or after it.
_WRITERS = ("tee", "cp", "mv", "out-file", "tee-object", "copy-item", "move-item")
_NO_FILE_BEFORE = ("-", "=")
_NO_FILE_AFTER = ("=", "&", "/dev/", " /dev/", "$null", " $null")
MAY_WRITE_A_FILE = r"(?<![{}])>(?!>|{})|\b(?:{})\s".format(
    "".join(_NO_FILE_BEFORE), "|".join(_NO_FILE_AFTER).replace("$", r"\$"), "|".join(_WRITERS)
)
"""For shims too, in any letter case. After such a command a log may have been written or replaced."""


def nothing_to_do(host: str, data: bytes) -> bool:
    if host != "copilot" and _may_write_a_file(data):
        return False
    if host == "claude":
        return _is_short_claude_result(data) and not (b"|" in data and _has_failed_pipes(data))
    if host == "codex":
        return _is_codex_result_to_leave(data) and not _has_spooled()
    if host == "copilot" and b"completed with exit code" in data:
        return len(data) < limits.MIN_LENGTH and not any(sign in data for sign in _COPILOT_HAS_WORK)
    return host == "gemini" and len(data) < limits.MIN_LENGTH


def _is_short_claude_result(data: bytes) -> bool:
    event = _string_start(data, b'"hook_event_name":')
    tool = _string_start(data, b'"tool_name":')
    is_read = tool.startswith(b'Read"')
    if event.startswith(b'PostToolUseFailure"'):
        return _is_short(data, b'"error":') and not is_read
    if not event.startswith(b'PostToolUse"') or b'"persistedOutputPath"' in data or b'"backgroundOutputPath"' in data:
        return False
    if is_read:
        return b'"truncatedByTokenCap"' not in data and (_is_short(data, b'"content":') or not _may_be_a_log(data))
    if tool.startswith((b'Bash"', b'PowerShell"')):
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


def _may_write_a_file(data: bytes) -> bool:
    """`MAY_WRITE_A_FILE`, as near as it gets without `re`."""
    command = _string(data, b'"command":')[0].decode("utf-8", "surrogateescape").lower()
    pieces = command.split(">")
    for before, after in zip(pieces, pieces[1:], strict=False):  # noqa: RUF007 (`itertools` is one more import)
        if after and not before.endswith(_NO_FILE_BEFORE) and not after.startswith(_NO_FILE_AFTER):
            return True
    words = command.replace("\\n", " ").translate(str.maketrans("|;&(/", "     ")).split()
    return any(writer in words for writer in _WRITERS)


def _may_be_a_log(data: bytes) -> bool:
    from fonn import paths

    session, path = (_string_start(data, key).partition(b'"')[0] for key in (b'"session_id":', b'"file_path":'))
    name = path.replace(b"\\\\", b"/").rpartition(b"/")[2]
    return b"\\" in name or paths.has_log_note(session.decode(), name.decode())


def _is_codex_result_to_leave(data: bytes) -> bool:
    """A short one, or one that goes to a script in code mode."""
    if not _string_start(data, b'"hook_event_name":').startswith(b'PostToolUse"'):
        return False
    return _string_start(data, b'"tool_use_id":').startswith(b"exec-") or _is_short(data, b'"tool_response":')


def _has_spooled() -> bool:
    from fonn import paths

    return paths.has_spooled()


def _is_short(data: bytes, key: bytes) -> bool:
    text, closed = _string(data, key)
    characters = len(text.decode("utf-8", "surrogateescape")) - text.count(b"\\") - 4 * text.count(b"\\u")
    return closed and characters < limits.MIN_LENGTH


def _string(data: bytes, key: bytes) -> tuple[bytes, bool]:
    """The start of the string under `key`, and whether that is all of it."""
    # With each escaped backslash and quote made one plain byte, the next quote ends the string.
    text, closed, _ = _string_start(data, key).replace(b"\\\\", b"_").replace(b'\\"', b"_").partition(b'"')
    return text, bool(closed)


def _string_start(data: bytes, key: bytes) -> bytes:
    """What follows the opening quote of the string under `key`, as far as a short string can reach."""
    start = data.find(key)
    value = data[start + len(key) : start + _LONGEST_ESCAPE * limits.MIN_LENGTH].lstrip()
    return value[1:] if start >= 0 and value.startswith(b'"') else b""
