"""The page's server. The archive holds secrets, so every request must prove that it comes from the user's own page.

The token keeps out other users and programs, and the checks of `Host` and `Origin` other sites and DNS rebinding.
Nothing is cached, logged or kept in a cookie, since each would be a copy on disk that `forget` misses.
"""

from __future__ import annotations

import secrets
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib import resources
from urllib.parse import parse_qsl, unquote

from fonn import limits
from fonn.reports.layout import to_json
from fonn.settings import SettingsError
from fonn.store.archive import RemovedError, UnknownIdError
from fonn.store.record import ArchiveError
from fonn.system import WINDOWS
from fonn.ui import api
from fonn.ui.forms import Form, Refusal

LOOPBACK = "127.0.0.1"
_ASSETS = resources.files("fonn.ui") / "assets"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_Reply = tuple[str, str]


class Server(socketserver.ThreadingTCPServer):
    """Not an `HTTPServer`, which asks DNS for the machine's name as it starts."""

    # On Windows this would let another program take the port while it is in use.
    allow_reuse_address = not WINDOWS
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.token = secrets.token_hex(20)
        self.port = self.server_address[1]

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    @property
    def hosts(self) -> set[str]:
        ports = (":80", "") if self.port == 80 else (f":{self.port}",)
        return {name + port for name in (LOOPBACK, "localhost") for port in ports}

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser drops the requests that it no longer needs."""
        if not isinstance(error := sys.exception(), ConnectionError | TimeoutError):
            print(f"fonn: a request failed: {error!r}", file=sys.stderr)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def do_GET(self) -> None:
        try:
            status, (kind, text) = HTTPStatus.OK, self._reply()
        except Exception as error:
            status, message = _explained(error)
            kind, text = "text/plain", message + "\n"
        data = text.encode("utf-8", "replace")
        self.send_response(status)
        for name, value in {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(data), **_HEADERS}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """Addresses hold the token and what was searched for."""

    def _reply(self) -> _Reply:
        """The page is `/?token=TOKEN`. What it loads is under `/TOKEN/`, so that its modules can import each other."""
        path, _, query_text = self.path.partition("?")
        query = dict(parse_qsl(query_text))
        token, *route = [query.get("token", "")] if path == "/" else map(unquote, path.removeprefix("/").split("/"))
        self._admit(token)
        match self.command, route:
            case "GET", []:
                return _TYPES["html"], _asset("index.html")[1].replace("{token}", self.server.token)
            case "GET", ["assets", name]:
                return _asset(name)
            case "GET", ["api", *rest]:
                return "application/json", to_json(api.get(rest, Form(query)))
            case "POST", ["api", name] if name in api.POSTS:
                return "application/json", to_json(api.POSTS[name](Form.of_body(self._body())))
        raise Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _admit(self, token: str) -> None:
        hosts = [host.lower() for host in self.headers.get_all("Host", [])]
        if len(hosts) != 1 or hosts[0] not in self.server.hosts:
            raise Refusal(HTTPStatus.FORBIDDEN, f"This server only answers as {LOOPBACK}:{self.server.port}.")
        if any(origin.lower() != f"http://{hosts[0]}" for origin in self.headers.get_all("Origin", [])):
            raise Refusal(HTTPStatus.FORBIDDEN, "This server only answers its own page.")
        if not secrets.compare_digest(token.encode("utf-8", "replace"), self.server.token.encode()):
            raise Refusal(
                HTTPStatus.FORBIDDEN, "Open the whole address that `fonn ui` printed. It is new at each start."
            )

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or len(length) > 20:
            raise Refusal(HTTPStatus.LENGTH_REQUIRED, "The request has no Content-Length.")
        if int(length) > limits.MAX_PAYLOAD:
            message = f"The request is {limits.OVER_THE_LIMIT} {limits.MAX_PAYLOAD:,} bytes."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        return self.rfile.read(int(length))


def _asset(name: str) -> _Reply:
    for asset in _ASSETS.iterdir():
        if asset.name == name and (kind := _TYPES.get(name.rpartition(".")[2])):
            return kind, asset.read_text(encoding="utf-8")
    raise Refusal(HTTPStatus.NOT_FOUND, "There is no such file.")


def _explained(error: Exception) -> tuple[HTTPStatus, str]:
    if isinstance(error, Refusal):
        return error.status, str(error)
    if isinstance(error, UnknownIdError | RemovedError):
        return HTTPStatus.NOT_FOUND, str(error)
    if isinstance(error, ArchiveError | SettingsError):
        return HTTPStatus.CONFLICT, str(error)
    return HTTPStatus.INTERNAL_SERVER_ERROR, f"fonn failed, and a hook would deliver the original: {error!r}"
