"""The real `fonn ui`, and requests to it."""

import http.client
import json
import signal
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import parse_qs, urlsplit

from support import FONN

from fonn.system import WINDOWS


class Page:
    def __init__(self, process):
        self.process = process
        self.address = address = process.stdout.readline().strip()
        self.port = urlsplit(address).port
        (self.token,) = parse_qs(urlsplit(address).query)["token"]

    def request(self, path, body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def api(self, path, form=None):
        status, text, _ = self.request(f"/{self.token}/api/{path}", None if form is None else json.dumps(form))
        assert status == 200, text
        return json.loads(text)


def heed_interrupts():
    """A test runner that was started in the background hands down an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def serving(*arguments):
    with subprocess.Popen(
        [FONN, "ui", *(arguments or ["--no-open"])],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=None if WINDOWS else heed_interrupts,
    ) as process:
        try:
            yield Page(process)
        finally:
            # Windows can send Ctrl+C only to a whole console.
            process.send_signal(signal.SIGTERM if WINDOWS else signal.SIGINT)
        assert process.communicate(timeout=60)[1].count("\n") <= 1
        assert WINDOWS or process.returncode == 0
