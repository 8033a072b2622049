"""An IMAP server on loopback that relays to a Dovecot, and goes wrong where a test says."""
import re
import socket
import socketserver
import threading
from collections.abc import Callable
from dataclasses import dataclass

from certificates import Certificate
from dovecot import Dovecot

HANDSHAKE = b"(handshake)"
GREETING = b"(greeting)"


class HangUp(Exception):
    pass


@dataclass
class Fault:
    """Strikes at the command, HANDSHAKE or GREETING that `pattern` matches, after `skip` of them.

    `action` is "cut" or "stall" halfway through the answer, bytes to answer with instead ("TAG"
    is the command's), or a function to call before the command is relayed."""
    pattern: bytes
    action: str | bytes | Callable[[], object]
    skip: int = 0
    times: int = 1


class Proxy(socketserver.ThreadingTCPServer):
    """Ends TLS itself, so `commands` holds all that clients sent, and `sent` counts the answers."""

    daemon_threads = True

    def __init__(self, dovecot: Dovecot, *faults: Fault, certificate: Certificate | None = None,
                 scheme: str = "imaps"):
        super().__init__(("127.0.0.1", 0), Relay)
        self.dovecot, self.faults, self.scheme = dovecot, list(faults), scheme
        self.commands: list[bytes] = []
        self.server_names: list[str | None] = []
        self.sent = 0
        self.context = (certificate or dovecot.certificate).server_context()
        self.context.sni_callback = lambda _, name, __: self.server_names.append(name)

    def __enter__(self) -> "Proxy":
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def url(self, host: str = "localhost") -> str:
        return f"{self.scheme}://{host}:{self.server_address[1]}/INBOX"

    def action_for(self, command: bytes) -> str | bytes | Callable[[], object] | None:
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, command):
                fault.skip -= 1
                if fault.skip < 0:
                    fault.times -= 1
                    return fault.action
        return None


class Relay(socketserver.BaseRequestHandler):
    server: Proxy

    def handle(self) -> None:
        address = ("127.0.0.1", self.server.dovecot.imap_port)
        with socket.create_connection(address) as upstream, upstream.makefile("rb") as self.answers:
            try:
                self.relay(upstream)
            except (HangUp, OSError):
                self.request.close()

    def relay(self, upstream: socket.socket) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.server.scheme == "imaps":
            self.start_tls()
        self.answer(self.server.action_for(GREETING), self.answers.readline())
        tag = b""
        while command := self.read_command():
            self.server.commands.append(command)
            tag = command.split()[0] if b" " in command else tag
            action = self.server.action_for(command)
            if isinstance(action, bytes):
                self.answer(action.replace(b"TAG", tag), b"")
            elif b"STARTTLS" in command:
                self.answer(action, tag + b" OK go on\r\n")
                self.start_tls()
            else:
                if callable(action):
                    action()
                upstream.sendall(command)
                self.answer(action, self.read_answer(tag))

    def read_command(self) -> bytes:
        command = b""
        while not command.endswith(b"\n") and (more := self.request.recv(65536)):
            command += more
        return command

    def read_answer(self, tag: bytes) -> bytes:
        answer = b""
        while line := self.answers.readline():
            answer += line
            if literal := re.search(rb"\{(\d+)\}\r\n$", line):
                answer += self.answers.read(int(literal[1]))
            elif line.startswith((tag + b" ", b"+")):
                return answer
        self.request.sendall(answer)
        raise HangUp

    def start_tls(self) -> None:
        self.answer(self.server.action_for(HANDSHAKE), b"")
        self.request = self.server.context.wrap_socket(self.request, server_side=True)

    def answer(self, action: object, answer: bytes) -> None:
        if isinstance(action, bytes):
            answer = action
        elif isinstance(action, str):
            answer = answer[:len(answer) // 2]
        self.request.sendall(answer)
        self.server.sent += len(answer)
        while action == "stall" and self.request.recv(65536):
            pass
        if isinstance(action, str) or re.search(rb"\{\d+\}\r\n$|^\* BYE .*\n$", answer):
            raise HangUp
