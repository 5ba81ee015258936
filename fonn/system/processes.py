"""Starting a user's command as a shell would, and ending by a status or a signal."""

from __future__ import annotations

import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fonn.system import MACOS, WINDOWS, shells, streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen
    from typing import NoReturn

_CRASHES = ("SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGQUIT", "SIGSEGV", "SIGSYS", "SIGTRAP")
_CMD_OPTIONS = ["/d", "/s", "/c"]


class Signalled(BaseException):
    """This process was told to end."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def signals_raised() -> Iterator[None]:
    """Inside the block, a signal that would end this process raises `Signalled`."""

    def interrupt(number: int, frame: object) -> None:
        raise Signalled(number)

    numbers = [signal.SIGINT] if WINDOWS else [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def script_argv(script: str) -> list[str]:
    """The user's shell, if fonn's lexer reads its language. Otherwise bash or sh, and on Windows cmd."""
    chosen = os.environ.get("SHELL", "")
    if os.path.basename(chosen).removesuffix(".exe") in ("bash", "zsh"):
        path = chosen if os.access(chosen, os.X_OK) else shells.find_program(chosen)
        if path:
            return [path, "-c", script]
    if WINDOWS:
        return [os.environ.get("COMSPEC", "cmd.exe"), *_CMD_OPTIONS, script]
    return [shells.find_program("bash") or "/bin/sh", "-c", script]


def become(argv: list[str]) -> NoReturn:
    """Replace this process by the command, or fail as a shell does. Windows can only wait for it."""
    if WINDOWS:
        # Ctrl+C reaches the command too, which decides what to make of it.
        signal.signal(signal.SIGINT, lambda *signal_and_frame: None)
        end_with(start_on_windows(argv, piped=False).wait())
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        if error.errno == errno.ENOEXEC:
            # A script without a `#!` line.
            os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *argv])
        _fail_to_start(argv[0], error)


def start_on_windows(argv: list[str], piped: bool) -> Popen[bytes]:
    """Start the command, or fail as a shell does. If it is `piped`, its stderr joins its stdout."""
    import subprocess

    if argv[1:-1] == _CMD_OPTIONS:
        # cmd reads its script as it stands, without the escapes that other programs undo.
        line = f'{subprocess.list2cmdline(argv[:-1])} "{argv[-1]}"'
    else:
        # By itself Windows finds `pytest.exe`, but not `npm.cmd`.
        line = subprocess.list2cmdline([shells.find_program(argv[0]) or argv[0], *argv[1:]])
    try:
        if piped:
            return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0)
        return subprocess.Popen(line)
    except OSError as error:
        _fail_to_start(argv[0], error)


def _fail_to_start(program: str, error: OSError) -> NoReturn:
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        streams.warn(f"{program}: command not found")
        os._exit(127)
    streams.warn(f"{program}: {error.strerror}")
    os._exit(126)


def end_with(status: int) -> NoReturn:
    """End with an exit status, or by a signal if `status` is its number made negative."""
    if sys.platform == "win32":
        if status < 0:
            os._exit(128 - status)
        # A crash has a status such as 0xC0000005, which `_exit` takes only as a signed number.
        os._exit(status - 2**32 if status >= 2**31 else status)
    if status >= 0:
        os._exit(status)
    import resource

    number = -status
    # macOS would tell the user that Python has crashed.
    if not (MACOS and number in [getattr(signal, name) for name in _CRASHES]):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if number != signal.SIGKILL:
            signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(128 + number)
