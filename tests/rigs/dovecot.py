"""A private Dovecot 2.3 or 2.4 on free loopback ports, for root or any user."""
import base64
import grp
import json
import os
import pwd
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from certificates import Certificate, Certificates

PROGRAM = shutil.which("dovecot") or "/usr/sbin/dovecot"
CONFIG = """\
base_dir = {root}/run
state_dir = {root}/run
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {owner}
default_internal_group = {group}
default_login_user = {login}
first_valid_uid = 1
mail_fsync = never
auth_failure_delay = 0
auth_verbose = yes
auth_mechanisms = plain xoauth2
service anvil {{
  chroot =
  # no growing delay after a wrong password
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap_port}
  }}
  inet_listener imaps {{
    port = {imaps_port}
  }}
}}
{settings}
"""
CONFIG_2_3 = """\
mail_location = maildir:~
ssl_cert = <{certificate.cert_file}
ssl_key = <{certificate.key_file}
passdb {{
  driver = passwd-file
  args = username_format=any {root}/passwd
  mechanisms = plain
}}
passdb {{
  driver = static
  args = password={token}
  mechanisms = xoauth2
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={root}/mail/%u
}}
"""
CONFIG_2_4 = """\
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
mail_driver = maildir
mail_path = ~
mail_home = {root}/mail/%{{user}}
mail_uid = {owner}
mail_gid = {group}
ssl_server_cert_file = {certificate.cert_file}
ssl_server_key_file = {certificate.key_file}
passdb passwd-file {{
  auth_username_format = any
  passwd_file_path = {root}/passwd
}}
userdb static {{
}}
oauth2 {{
  introspection_mode = auth
  introspection_url = http://127.0.0.1:{tokens.server_port}/
  username_attribute = user
}}
"""


class TokenChecker(BaseHTTPRequestHandler):
    """Dovecot 2.4 asks a web server whose a token is."""

    def do_GET(self):
        valid = self.headers["Authorization"] == f"Bearer {Dovecot.token}"
        body = json.dumps({"user": Dovecot.user} if valid else {"error": "invalid_token"}).encode()
        self.send_response(200 if valid else 401)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def modified_utf7(name: str) -> str:
    def encode(match: re.Match) -> str:
        return "&" + base64.b64encode(match[0].encode("utf-16-be"), b"+,").decode().strip("=") + "-"
    return re.sub("[^ -~]+", encode, name.replace("&", "&-"))


class Dovecot:
    """Any name logs in with `password` and has its own mailbox. `user` also has a `token`."""

    user = "digest"
    password = 'se"cret \\ pass'
    token = "a-token_1"

    def __init__(self, certificate: Certificate | None = None, settings: str = ""):
        self.certificate = certificate
        self.settings = settings
        self.delivered = 0
        as_root = os.geteuid() == 0
        self.owner = pwd.getpwnam("dovecot") if as_root else pwd.getpwuid(os.geteuid())
        self.login = "dovenull" if as_root else self.owner.pw_name

    def __enter__(self) -> "Dovecot":
        # Not pytest's folder: socket paths must be short, and the mail user must get in.
        self.root = Path(tempfile.mkdtemp(prefix="dovecot-", dir="/tmp"))
        self.root.chmod(0o755)
        self.certificate = self.certificate or Certificates(self.root / "tls").good
        self.ca_file = self.certificate.ca_file
        self._make_folder(self.root / "mail")
        (self.root / "passwd").write_text(f"any:{{PLAIN}}{self.password}\n")
        (self.root / "passwd").chmod(0o644)
        self.tokens = ThreadingHTTPServer(("127.0.0.1", 0), TokenChecker)
        threading.Thread(target=self.tokens.serve_forever, args=[0.02], daemon=True).start()
        for _ in range(3):  # another process may take a port first
            if self._start():
                return self
        log = self.log()
        shutil.rmtree(self.root)
        raise RuntimeError(f"Dovecot did not start:\n{log}")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        self.tokens.shutdown()
        self.tokens.server_close()
        shutil.rmtree(self.root, ignore_errors=True)

    def url(self, folder: str = "INBOX", scheme: str = "imaps", host: str = "localhost") -> str:
        port = self.imaps_port if scheme == "imaps" else self.imap_port
        return f"{scheme}://{host}:{port}/{quote(folder)}"

    @property
    def imaps_url(self) -> str:
        return self.url()

    @property
    def imap_url(self) -> str:
        return self.url(scheme="imap")

    def maildir(self, folder: str = "INBOX", user: str | None = None) -> Path:
        """The folder's Maildir, made on first use."""
        home = self.root / "mail" / (user or self.user)
        path = home if folder == "INBOX" else home / f".{modified_utf7(folder)}"
        for each in (home, path, path / "cur", path / "new", path / "tmp"):
            self._make_folder(each)
        return path

    def deliver(self, mail: bytes, folder: str = "INBOX", user: str | None = None,
                arrival: float | None = None) -> str:
        """Returns the file's name. `arrival` is its INTERNALDATE, by default now."""
        self.delivered += 1
        maildir = self.maildir(folder, user)
        draft = maildir / "tmp" / f"{1700000000 + self.delivered}.test"
        draft.write_bytes(mail)
        os.chown(draft, self.owner.pw_uid, -1)
        if arrival is not None:
            os.utime(draft, (arrival, arrival))
        draft.rename(maildir / "new" / draft.name)
        return draft.name

    def file(self, name: str) -> Path:
        """Where a mail that was delivered to the default INBOX is now."""
        return next(self.maildir().glob(f"*/{name}*"))

    def renumber(self, validity: int = 7) -> None:
        """Gives the default INBOX new UIDs, as a move to another server does."""
        for index in self.maildir().glob("dovecot.*"):
            index.unlink()
        (self.maildir() / "dovecot-uidlist").write_text(f"3 V{validity} N1\n")

    def log(self) -> str:
        return (self.root / "log").read_text(errors="replace")

    def _make_folder(self, path: Path) -> None:
        path.mkdir(exist_ok=True)
        os.chown(path, self.owner.pw_uid, -1)

    def _start(self) -> bool:
        self.imap_port, self.imaps_port = free_ports(2)
        config = self.root / "dovecot.conf"
        version = subprocess.check_output([PROGRAM, "--version"], text=True)
        text = (CONFIG_2_3 if version.startswith("2.3") else CONFIG_2_4) + CONFIG
        config.write_text(text.format_map({**vars(self), "owner": self.owner.pw_name,
                                           "token": self.token,
                                           "group": grp.getgrgid(self.owner.pw_gid).gr_name}))
        with (self.root / "log").open("ab") as log:
            self.process = subprocess.Popen([PROGRAM, "-F", "-c", config], stdout=log, stderr=log)
        deadline = time.monotonic() + 30
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                with socket.create_connection(("127.0.0.1", self.imap_port), timeout=30) as probe:
                    if probe.recv(4) == b"* OK":
                        return True
            except OSError:
                time.sleep(0.02)
        self.process.kill()
        self.process.wait()
        return False
