"""`python -I -S relay.py ROLL COPY KEEPS WORD...` passes stdin to stdout, and then writes what copies.py reads.

Unlike `tee`, it leaves as soon as its reader has. Until then the output is only in memory, so a run that is killed
leaves nothing, and one that needs the disk has all of it. It runs by itself, and imports nothing of fonn's.
"""

import os
import select
import sys

LONGEST = 32 * 2**20
# The agent's own output file may be on this disk.
SPARE_BYTES = 256 * 2**20
_CHUNK = 2**16


class Held:
    """The output so far, or None if it is not wanted or has grown too long."""

    def __init__(self, is_wanted: bool) -> None:
        self.output = bytearray() if is_wanted else None

    def add(self, data: bytes) -> None:
        if self.output is not None and len(self.output) + len(data) <= LONGEST:
            self.output += data
        else:
            self.output = None


def pass_on(held: Held) -> bool:
    """Whether the run had closed its output by the time that the reader left."""
    poll = select.poll()
    poll.register(0, select.POLLIN)
    poll.register(1, 0)
    while 1 not in dict(poll.poll()):
        data = os.read(0, _CHUNK)
        if not data:
            return True
        held.add(data)
        try:
            while data:
                data = data[os.write(1, data) :]
        except BrokenPipeError:
            break
    # Reading on from a run that is still going would spare it the signal that it gets without fonn.
    if not dict(poll.poll(0)).get(0, 0) & select.POLLHUP:
        return False
    while data := os.read(0, _CHUNK):
        held.add(data)
    return True


def write_copy(path: str, words: list[str], output: bytearray | None, has_ended: bool) -> None:
    folder = os.path.dirname(path)
    os.makedirs(folder, 0o700, exist_ok=True)
    disk = os.statvfs(folder)
    if output is not None and disk.f_bavail * disk.f_frsize < SPARE_BYTES + len(output):
        output = None
    fields = ["ended" if has_ended else "closed", str(-1 if output is None else len(output)), str(len(words)), *words]
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(os.fsencode("\0".join([*fields, ""])))
        file.write(output or b"")


def add_to_roll(roll: str, copy: str, words: list[str]) -> None:
    os.makedirs(os.path.dirname(roll), 0o700, exist_ok=True)
    fields = [copy.rpartition(".")[2], os.getcwd(), str(len(words)), *words, ""]
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK
    with open(os.open(roll, flags, 0o600), "wb") as file:
        file.write(os.fsencode("\0".join(fields)))


def main(roll: str, path: str, keeps: str, *words: str) -> None:
    held = Held(keeps == "output")
    has_ended = pass_on(held)
    os.close(0)
    try:
        if roll:
            add_to_roll(roll, path, list(words))
        write_copy(path, list(words), held.output, has_ended)
    except OSError:
        return


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)
