"""Running a real agent with an empty environment, on a network that has only loopback. Linux only.

The agent gets its own network and process namespaces, so nothing that it starts outlives it. The scripted model
stays in the test's process: the listening socket is opened inside the namespace and handed out.
"""

import fcntl
import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

PORT = 8765
URL = f"http://127.0.0.1:{PORT}"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def installed(relative):
    """A file in the folder that install.sh filled."""
    folder = os.environ.get("TEST_AGENTS")
    assert folder, "run tests/agents/install.sh FOLDER, and set TEST_AGENTS to that folder"
    path = Path(folder).absolute() / relative
    assert path.exists(), f"{path} is missing: run tests/agents/install.sh {folder}"
    return path


def environment(home, *folders, **variables):
    """All that an agent inherits. `folders` come first on its PATH, which does not hold fonn."""
    temporary = Path(home) / "tmp"
    temporary.mkdir(parents=True, exist_ok=True)
    path = ":".join([*map(str, folders), str(installed("node/bin")), SYSTEM_PATH])
    basics = {"HOME": home, "PATH": path, "TMPDIR": temporary, "SHELL": "/bin/bash", "LANG": "C.UTF-8", "TERM": "dumb"}
    return {name: str(value) for name, value in (basics | variables).items()}


def run(argv, *, env, cwd, handler=None, model=None, timeout=600):
    """Run a program to its end, with no input. The result's `stdout` is text, and holds stderr too."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with started(argv, env=env, cwd=cwd, handler=handler, model=model, **options) as process:
        output, _ = process.communicate(timeout=timeout)
    return subprocess.CompletedProcess(argv, process.returncode, output.decode(errors="replace"))


@contextmanager
def started(argv, *, env, cwd, handler=None, model=None, **options):
    """A running program, as a `Popen`. `handler`, a request handler class, answers it at `URL`.

    The handler finds `model`, which may be any object, in `self.server.model`.
    """
    unshare = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
    unshare += ["--map-root-user"] * (os.geteuid() != 0)
    ours, theirs = socket.socketpair()
    command = [*unshare, sys.executable, "-I", __file__, str(theirs.fileno()), *map(str, argv)]
    with ours, theirs, subprocess.Popen(command, env=env, cwd=cwd, pass_fds=[theirs.fileno()], **options) as process:
        theirs.close()
        try:
            descriptors = socket.recv_fds(ours, 1, 1)[1]
            assert descriptors, "could not make the namespaces: these tests need Linux, and root or user namespaces"
            with socket.socket(fileno=descriptors[0]) as listener, _serving(listener, handler, model):
                yield process
        finally:
            process.kill()


@contextmanager
def _serving(listener, handler, model):
    if handler is None:
        listener.close()
        yield
        return
    server = ThreadingHTTPServer(listener.getsockname(), handler, bind_and_activate=False)
    server.socket.close()
    server.socket, server.model = listener, model
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield
    finally:
        server.shutdown()


def _inside(channel, argv):
    """The first process of the namespaces. It has to reap orphans, and its end ends all the others."""
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_interface_flags, struct.pack("16sH22x", b"lo", up))
    with socket.create_server(("127.0.0.1", PORT)) as listener, socket.socket(fileno=channel) as test:
        socket.send_fds(test, [b"."], [listener.fileno()])
    program = subprocess.Popen(argv)
    while (ended := os.wait())[0] != program.pid:
        pass
    return os.waitstatus_to_exitcode(ended[1])


if __name__ == "__main__":
    sys.exit(_inside(int(sys.argv[1]), sys.argv[2:]))
