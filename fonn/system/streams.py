"""Standard streams that behave alike on every system, whether they are full, closed or no longer read."""

from __future__ import annotations

import errno
import io
import os
import sys

from fonn.system import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

    from _typeshed import ReadableBuffer

STDIN, STDOUT, STDERR = 0, 1, 2
CHUNK = 1 << 16


class OutputError(Exception):
    """stdout cannot be written. It is no `OSError`, so that code which handles its own files' errors lets it pass."""


def write_all(data: ReadableBuffer, descriptor: int = STDOUT) -> bool:
    """Write without copying. False means that the reader has left, as `head` does. Raises `OutputError`."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest[:CHUNK]) :]
        except BlockingIOError:
            import select

            select.select([], [descriptor], [])
        except OSError as error:
            # Windows reports a pipe without a reader as an invalid argument.
            if isinstance(error, BrokenPipeError) or (WINDOWS and error.errno == errno.EINVAL):
                return False
            raise _cannot_write(error.errno) from None
    return True


def read_chunk() -> bytes:
    """The next bytes of stdin, or none at its end. Another program may have left it non-blocking."""
    if sys.__stdin__ is None:
        return b""
    while True:
        try:
            return os.read(STDIN, CHUNK)
        except BlockingIOError:
            import select

            select.select([STDIN], [], [])


def pass_on_stdin() -> None:
    while chunk := read_chunk():
        if not write_all(chunk):
            return


def warn(message: str) -> None:
    """A line on stderr. If that fails, there is nowhere left to say so."""
    if sys.__stderr__ is not None:
        _Stderr(STDERR).write(f"fonn: {message}\n".encode(errors="replace"))


def any_closed() -> bool:
    return None in (sys.__stdin__, sys.__stdout__, sys.__stderr__)


def prepare() -> None:
    """Replace the streams of `sys` for a command. A terminal's stay: Python and click know how to write to it."""
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    sys.stdout = _replaced(sys.stdout, _Stdout)
    sys.stderr = _replaced(sys.stderr, _Stderr)


def _replaced(stream: TextIO | None, kind: type[_Stdout]) -> TextIO:
    if stream is None:
        return io.TextIOWrapper(kind(None), "utf-8", "backslashreplace", write_through=True)
    if stream.isatty():
        return stream
    # On Windows, Python would write to a pipe in a code page that lacks most characters, and turn LF into CRLF.
    encoding = stream.encoding
    if WINDOWS and not os.environ.get("PYTHONIOENCODING"):
        encoding = "utf-8"
    return io.TextIOWrapper(kind(stream.fileno()), encoding, "backslashreplace", newline="\n", write_through=True)


def _cannot_write(code: int | None) -> OutputError:
    reason = "it is closed" if code == errno.EBADF else os.strerror(code or errno.EIO)
    return OutputError(f"stdout cannot be written: {reason}")


class _Stdout(io.RawIOBase):
    """Holds nothing back, so nothing is left to fail while Python exits. A reader that has left is no error."""

    name = "<standard stream>"

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor
        """None for a closed stream, whose number may since have gone to a file."""

    def fileno(self) -> int:
        return super().fileno() if self._descriptor is None else self._descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer, /) -> int:
        size = len(memoryview(data))
        if self._descriptor is not None:
            write_all(data, self._descriptor)
        elif size:
            raise _cannot_write(errno.EBADF)
        return size


class _Stderr(_Stdout):
    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OutputError:
            return len(memoryview(data))
