"""A pytest plugin with which `run_fonn` calls fonn's `main` in the test's own process.

Under Wine, starting Python and importing fonn takes many times as long as most commands do.
"""

import gc
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, chdir, contextmanager
from unittest import mock

import support

from fonn.__main__ import main
from fonn.store.record import to_bytes

in_new_process = support.run_fonn


def pytest_configure():
    support.run_fonn = run_fonn


def run_fonn(*arguments, stdin=b"", env=None, cwd=None):
    # `run` ends its process, and Python reads its own variables only as it starts.
    if arguments[:1] == ("run",) or any(name.startswith("PYTHON") for name in env or ()):
        return in_new_process(*arguments, stdin=stdin, env=env, cwd=cwd)
    argv = [support.FONN, *map(str, arguments)]
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
        files[0].write(to_bytes(stdin) if isinstance(stdin, str) else stdin)
        files[0].seek(0)
        with standard_streams(files), mock.patch.dict(os.environ, env or {}), chdir(cwd or "."):
            status = status_of(argv)
        for file in files:
            file.seek(0)
        return subprocess.CompletedProcess(argv, status, files[1].read(), files[2].read())


def status_of(argv):
    try:
        with mock.patch.object(sys, "argv", argv):
            main()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    finally:
        # A hook turns it off.
        gc.enable()
    return 0


@contextmanager
def standard_streams(files):
    """Both the descriptors and the objects in `sys`, since fonn uses both."""
    with ExitStack() as stack:
        for descriptor, (name, mode) in enumerate([("stdin", "r"), ("stdout", "w"), ("stderr", "w")]):
            saved = os.dup(descriptor)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, descriptor)
            os.dup2(files[descriptor].fileno(), descriptor)
            stream = stack.enter_context(open(descriptor, mode, closefd=False))
            stack.enter_context(mock.patch.object(sys, name, stream))
        yield
