"""`fonn run` on Linux, macOS and the BSDs: this process stands in for the command, and passes signals on to it.

After HUP, INT, QUIT or TERM, output is no longer held. After KILL the command is killed too, and the relay prints what
was held. Only if the relay is killed as well, as when a whole sandbox is torn down, are those seconds lost.
"""

from __future__ import annotations

import os
import signal
import socket
from contextlib import suppress

from fonn.run import relay
from fonn.run.pacing import Pacer
from fonn.system import processes

_FROM_KEYS = {signal.SIGINT, signal.SIGQUIT}
_ENDING = _FROM_KEYS | {signal.SIGHUP, signal.SIGTERM}
_AWAITED = _ENDING | {signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGCHLD}


def run_through(argv: list[str], pacer: Pacer) -> tuple[int, bool]:
    """The command's status, and whether stdout failed. A negative status is the signal that ended it."""
    # macOS and some BSDs discard a SIGCHLD that has no handler, even while a process waits for it.
    signal.signal(signal.SIGCHLD, lambda *signal_and_frame: None)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    # With a terminal, the command must stay in the group that may read from it.
    own_group = _foreground_group() is None
    try:
        output, news = _start_relay(pacer)
        child = os.fork()
    except OSError:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        processes.become(argv)
    if own_group:
        # Both processes do this, since either may run first.
        with suppress(OSError):
            os.setpgid(child, child)
    if not child:
        _tell(news, relay.STARTED, -os.getpid() if own_group else os.getpid())
        os.dup2(output, 1)
        os.dup2(output, 2)
        _stop_awaiting(mask)
        processes.become(argv)
    os.close(output)
    status = _wait(child, own_group, news)
    _tell(news, relay.ENDED, status if status >= 0 else 128 - status)
    # From here a signal ends this process as it would any other, and the relay still prints what it holds.
    _stop_awaiting(mask)
    try:
        return status, news.recv(1) == relay.WRITE_FAILED
    except OSError:
        return status, False


def _foreground_group() -> int | None:
    """The process group that the terminal's keys signal, if there is a terminal."""
    try:
        terminal = os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        return os.tcgetpgrp(terminal)
    except OSError:
        return None
    finally:
        os.close(terminal)


def _stop_awaiting(mask: set[int | signal.Signals]) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_relay(pacer: Pacer) -> tuple[int, socket.socket]:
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
            relay.Relay(pacer, reading, theirs.detach()).run()
        finally:
            os._exit(0)
    os.close(reading)
    theirs.close()
    return writing, ours


def _tell(news: socket.socket, word: bytes, number: int) -> None:
    with suppress(OSError):
        os.write(news.fileno(), b"%s %d\n" % (word, number))


def _wait(child: int, own_group: bool, news: socket.socket) -> int:
    """Pass signals on until the child ends."""
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        number, from_keys = _next_signal()
        if number in _ENDING:
            _tell(news, relay.SIGNALLED, number)
        # Ctrl-C has reached the whole group already, and a second one would cut a test runner's report short.
        if number == signal.SIGCHLD or (from_keys and not own_group):
            continue
        with suppress(OSError):
            os.kill(-child if own_group else child, number)
    return os.waitstatus_to_exitcode(ended[1])


def _next_signal() -> tuple[int, bool]:
    """The next signal, and whether it came from the keyboard."""
    if hasattr(signal, "sigwaitinfo"):
        about = signal.sigwaitinfo(_AWAITED)
        return about.si_signo, about.si_signo in _FROM_KEYS and not about.si_pid
    # macOS and OpenBSD do not say who sent it, but keys reach only the terminal's foreground group.
    number = signal.sigwait(_AWAITED)
    return number, number in _FROM_KEYS and _foreground_group() == os.getpgrp()
