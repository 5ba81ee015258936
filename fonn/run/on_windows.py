"""`fonn run` on Windows, which can neither fork nor wait on a pipe with a time limit: a thread reads the output."""

from __future__ import annotations

import signal
from queue import Empty, Queue
from threading import Event, Thread
from typing import IO

from fonn.run.pacing import Pacer
from fonn.system import processes
from fonn.system.streams import CHUNK

# How long the pipe must be silent after the command's end. A daemon may keep it open for ever.
_SILENCE_SECONDS = 0.5
_WAITING_CHUNKS = 64


def run_through(argv: list[str], pacer: Pacer) -> tuple[int, bool]:
    """The command's status, and whether stdout failed."""
    # Ctrl+C and Ctrl+Break reach the command too, which decides what to make of them.
    interrupted = Event()
    for name in ("SIGINT", "SIGBREAK"):
        signal.signal(getattr(signal, name), lambda *signal_and_frame: interrupted.set())
    command = processes.start_on_windows(argv, piped=True)
    chunks: Queue[bytes] = Queue(_WAITING_CHUNKS)
    Thread(target=_read, args=(command.stdout, chunks, pacer), daemon=True).start()
    is_open = True
    while True:
        has_ended = command.poll() is not None
        if has_ended and not is_open:
            break
        try:
            chunk = chunks.get(timeout=_SILENCE_SECONDS if is_open else 0.01)
        except Empty:
            if has_ended:
                break
        else:
            is_open = bool(chunk)
            pacer.take(chunk)
        if interrupted.is_set():
            pacer.stop_holding()
        pacer.show_if_due()
    pacer.finish(command.returncode)
    return command.returncode, pacer.write_failed


def _read(output: IO[bytes], chunks: Queue[bytes], pacer: Pacer) -> None:
    """Once nobody reads stdout, the pipe is closed, so that the command learns of it as it would have."""
    try:
        with output:
            while pacer.is_read and (chunk := output.read(CHUNK)):
                chunks.put(chunk)
    finally:
        chunks.put(b"")
