"""An unprivileged Exim on loopback. It has no router or transport but for local Maildirs, and looks
nothing up."""
import os
import pwd
import socket
import subprocess
import tempfile
import time
from pathlib import Path

CONFIG = """
primary_hostname = mx.example.org
exim_user = {uid}
exim_group = {gid}
deliver_drop_privilege
spool_directory = {home}/spool
log_file_path = {home}/%s.log
pid_file_path = {home}/pid
keep_environment =
local_interfaces = 127.0.0.1
daemon_smtp_ports = {port}
disable_ipv6
host_lookup =
rfc1413_hosts =
tls_advertise_hosts =
pipelining_connect_advertise_hosts =
acl_smtp_rcpt = recipient

begin acl
recipient:
  deny message = 5.5.2 Helo command rejected: need a full host name
       !condition = ${{if match{{$sender_helo_name}}{{[.]}}}}
  accept

begin routers
gone:
  driver = redirect
  local_parts = gone
  allow_fail
  data = :fail: 550 5.1.1 No such user
known:
  driver = accept
  local_parts = ada : digest
  transport = maildir

begin transports
maildir:
  driver = appendfile
  directory = {home}/$local_part_data
  maildir_format
  return_path_add
"""


class Exim:
    """Accepts all mail, delivers that for ada and digest, and bounces the rest."""

    def __init__(self, program):
        self.program = program

    def __enter__(self):
        user = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.folder = tempfile.TemporaryDirectory(dir="/tmp")
        self.home = Path(self.folder.name)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"smtp://127.0.0.1:{self.port}"
        config = self.home / "exim.conf"
        config.write_text(CONFIG.format(uid=user.pw_uid, gid=user.pw_gid, home=self.home,
                                        port=self.port))
        for name in ("digest/new", "digest/cur", "digest/tmp"):
            (self.home / name).mkdir(parents=True)
        as_user = {}
        if os.geteuid() == 0:
            as_user = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in [self.home, *self.home.rglob("*")]:
                os.chown(path, user.pw_uid, user.pw_gid)
        with (self.home / "output.log").open("w") as output:
            self.process = subprocess.Popen([self.program, "-C", config, "-bdf", "-oY"],
                                            stdout=output, stderr=output, cwd=self.home, **as_user)
        try:
            self.wait_until(self.listens)
        except AssertionError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()

    def listens(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0

    def mails(self, name):
        return [path.read_bytes() for path in (self.home / name / "new").glob("*")]

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, "".join(
                path.read_text() for path in self.home.glob("*.log"))
            time.sleep(0.05)

    def wait_for(self, **counts):
        """Waits until the queue is empty and each Maildir has that many mails."""
        self.wait_until(lambda: not list(self.home.glob("spool/input/*"))
                        and all(len(self.mails(name)) == count for name, count in counts.items()))
