"""Running a command for `fonn run`: this process stands in for it, and ends as it ends."""

from __future__ import annotations

import errno
import os
import resource
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from fonn import limits, settings
from fonn.run import relay
from fonn.run.held_output import HeldOutput
from fonn.settings.loading import load_settings
from fonn.shell.intent import read_intent
from fonn.system import errorlog

NESTED = "FONN_INSIDE_RUN"
_ENDING = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM}
_AWAITED = _ENDING | {signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGCHLD}


def run(argv: list[str], command: str, **flags: object) -> NoReturn:
    """Run `argv`. `command` is how the user wrote it, and `flags` are settings."""
    held = _holder(command, flags)
    # With a standard stream closed, a pipe would take its number.
    if held is None or None in (sys.stdin, sys.stdout, sys.stderr):
        _become(argv)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    # With a terminal, the command must stay in the group that may read from it.
    own_group = not _has_terminal()
    try:
        output, news = _start_relay(held)
        child = os.fork()
    except OSError:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        _become(argv)
    if own_group:
        # Both processes do this, since either may run first.
        with suppress(OSError):
            os.setpgid(child, child)
    if not child:
        _tell(news, relay.STARTED, -os.getpid() if own_group else os.getpid())
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.environ[NESTED] = "1"
        signal.signal(signal.SIGINT, _inherited_interrupt())
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        _become(argv)
    os.close(output)
    status = _wait(child, -child if own_group else child, news)
    _tell(news, relay.ENDED, status if status >= 0 else 128 - status)
    # From here a signal ends this process as it would any other, and the relay still prints what it holds.
    signal.signal(signal.SIGINT, _inherited_interrupt())
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    with suppress(OSError):
        news.recv(1)
    _end_with(status)


def _holder(command: str, flags: dict[str, object]) -> HeldOutput | None:
    """What will shorten the output, or None if the command is best run as if fonn were not there."""
    try:
        in_force = load_settings(**flags)
    except settings.SettingsError as error:
        errorlog.record("run", str(error))
        print(f"fonn: left unchanged: {error}", file=sys.stderr, flush=True)
        return None
    intent = read_intent(command)
    if in_force.mode == "off" or intent.read or intent.opts_out or os.environ.get(NESTED):
        return None
    if session := os.environ.get("CODEX_THREAD_ID"):
        # A hook is not told that the model asked for a terminal, so it rewrites such calls too.
        return None if os.isatty(1) else HeldOutput(command, in_force, "codex", session, limits.CODEX_SHOWS)
    return HeldOutput(command, in_force)


def _has_terminal() -> bool:
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True


def _inherited_interrupt() -> signal.Handlers:
    return signal.SIG_IGN if signal.getsignal(signal.SIGINT) == signal.SIG_IGN else signal.SIG_DFL


def _start_relay(held: HeldOutput) -> tuple[int, socket.socket]:
    """The pipe for the command's output, and a socket to the relay."""
    reading, writing = os.pipe()
    ours, theirs = socket.socketpair()
    if not os.fork():
        try:
            os.setsid()
            os.close(writing)
            ours.close()
            # Holding the command's input open would keep its writer from learning that the command has closed it.
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGALRM})
            relay.Relay(held, reading, theirs.detach()).run()
        finally:
            os._exit(0)
    os.close(reading)
    theirs.close()
    return writing, ours


def _tell(news: socket.socket, word: bytes, number: int) -> None:
    with suppress(OSError):
        os.write(news.fileno(), b"%s %d\n" % (word, number))


def _wait(child: int, target: int, news: socket.socket) -> int:
    """Pass signals on to `target` until the child ends. A negative status is the signal that ended it."""
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        number, from_terminal = _next_signal()
        if number in _ENDING:
            _tell(news, relay.SIGNALLED, number)
        # Ctrl-C has reached the whole group already, and a second one would cut a test runner's report short.
        if number != signal.SIGCHLD and not (from_terminal and target > 0):
            with suppress(OSError):
                os.kill(target, number)
    return os.waitstatus_to_exitcode(ended[1])


def _next_signal() -> tuple[int, bool]:
    """The next signal, and whether it came from the keyboard."""
    if sys.platform == "darwin":
        number, sender = signal.sigwait(_AWAITED), 0
    else:
        about = signal.sigwaitinfo(_AWAITED)
        number, sender = about.si_signo, about.si_pid
    return number, not sender and number in (signal.SIGINT, signal.SIGQUIT)


def _become(argv: list[str]) -> NoReturn:
    """Replace this process by the command, or fail as a shell does."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        if error.errno == errno.ENOEXEC:
            # A script without a `#!` line.
            os.execv("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *argv])
        missing = error.errno in (errno.ENOENT, errno.ENOTDIR)
        os.write(2, os.fsencode(f"fonn: {argv[0]}: {'command not found' if missing else error.strerror}\n"))
        os._exit(127 if missing else 126)


def _end_with(status: int) -> NoReturn:
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status if status >= 0 else 128 - status)
