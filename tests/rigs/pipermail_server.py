"""A list's pipermail archive on loopback, served as Apache would, with faults to order."""
import hashlib
import re
import threading
from dataclasses import dataclass, field
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from certificates import Certificate

BASE = "/pipermail/list/"


@dataclass
class Reply:
    """In place of the next answer for a file: another status, or the body ended after `after`."""
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    after: int | None = None
    stall: bool = False


@dataclass
class Request:
    name: str
    headers: dict[str, str]
    status: int
    size: int


class PipermailServer(ThreadingHTTPServer):
    """`files` and `faults` go by the name below BASE. "" is the index, made from `files`."""

    def __init__(self, certificate: Certificate | None = None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files: dict[str, bytes] = {}
        self.faults: dict[str, list[Reply]] = {}
        self.requests: list[Request] = []
        self.ranges = self.etags = True
        self.modified = 1700000000
        if certificate:
            self.socket = certificate.server_context().wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}{BASE}"

    def __enter__(self) -> "PipermailServer":
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, *_: object) -> None:
        """Clients hang up on purpose."""

    def take_log(self) -> list[tuple[str, int]]:
        log = [(request.name, request.status) for request in self.requests]
        self.requests.clear()
        return log

    def index(self) -> bytes:
        names = [name for name in reversed(self.files) if f"{name}.gz" not in self.files]
        rows = "".join(f'<tr><td><A href="{name.split(".")[0]}/thread.html">[ Thread ]</a></td>\n'
                       f'<td><A href="{name}">[ Text ]</a></td></tr>\n' for name in names)
        return f"<HTML><BODY>{rows or 'Currently, there are no archives.'}</BODY></HTML>".encode()


class Handler(BaseHTTPRequestHandler):
    server: PipermailServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        name = self.path.removeprefix(BASE)
        faults = self.server.faults.get(name)
        reply = faults.pop(0) if faults else Reply()
        status, headers, body = (reply.status, {}, b"") if reply.status else self.look_up(name)
        sent = body[:reply.after]
        self.server.requests.append(Request(name, dict(self.headers), status, len(sent)))
        self.send_response(status)
        for key, value in {**headers, "Content-Length": str(len(body)), **reply.headers}.items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(sent)
        if reply.stall:
            self.rfile.read()
        self.close_connection = reply.after is not None

    def look_up(self, name: str) -> tuple[int, dict[str, str], bytes]:
        body = self.server.files.get(name, None if name else self.server.index())
        if body is None:
            return 404, {}, b"<html>Not Found</html>"
        headers = {"Last-Modified": formatdate(self.server.modified, usegmt=True)}
        if self.server.etags:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()}"'
        if {self.headers["If-None-Match"], self.headers["If-Modified-Since"]} & {*headers.values()}:
            return 304, headers, b""
        wanted = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if not wanted or not self.server.ranges:
            return 200, headers, body
        start = int(wanted[1])
        if start >= len(body):
            return 416, {}, b""
        headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return 206, headers, body[start:]
