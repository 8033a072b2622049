"""Runs the program in a folder of its own, and finds what the tests need."""
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mails

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("BOTDIGEST") or str(ROOT / "build/botdigest")
SHARED = ROOT.parent / "shared"
SANITIZED = "address" in os.environ.get("BOTDIGEST_SANITIZERS", "")
SANITIZER_EXIT = 99


def missing(what):
    if os.environ.get("BOTDIGEST_TEST_STRICT"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def need_program(name):
    return shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin") or missing(name)


def need_shared(path):
    """Development data that lies beside the checkout and is no part of it."""
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent")
    return SHARED / path


class Bot:
    """bot("digest", "--all") checks the exit code and returns the finished process."""

    def __init__(self, home):
        self.home = home
        self.config = home / "config/botdigest/botdigest.conf"
        self.db = home / "data/botdigest/botdigest.db"
        self.now = None
        self.files = 0
        self.env = {
            "PATH": os.environ["PATH"], "HOME": str(home), "G_SLICE": "always-malloc",
            "XDG_CONFIG_HOME": str(home / "config"), "XDG_DATA_HOME": str(home / "data"),
            "G_DEBUG": "fatal-criticals",
            "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}",
            "LSAN_OPTIONS": f"suppressions={ROOT}/tests/leaks.supp:print_suppressions=0",
            "UBSAN_OPTIONS": f"halt_on_error=1:print_stacktrace=1:exitcode={SANITIZER_EXIT}"}

    def command(self, *words, now=None):
        now = now or self.now
        return [PROGRAM, *(["--now", now] if now else []), *map(str, words)]

    def __call__(self, *words, code=0, now=None, stdin=b"", **options):
        """`code` may be a tuple of exit codes."""
        done = subprocess.run(self.command(*words, now=now), input=stdin, capture_output=True,
                              env=self.env, cwd=self.home, timeout=300, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode in (code if isinstance(code, tuple) else (code,)), done.stderr
        return done

    def start(self, *words, now=None):
        return subprocess.Popen(self.command(*words, now=now), env=self.env, cwd=self.home,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def json(self, *words, **options):
        return json.loads(self(*words, "--format", "json", **options).stdout)

    def builds(self, *words):
        """The URL of every report in the store, sorted."""
        digest = self.json("digest", "--all", *words)
        return sorted(build["url"] for pr in digest["prs"] for failure in pr["failures"]
                      for build in failure["builds"])

    def write(self, name, content, mode=0o600):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        path.chmod(mode)
        return path

    def configure(self, text="", **sections):
        """configure(smtp={"url": ...}, source_llvm={...}) writes [smtp] and [source llvm].

        A source trusts the invented mail's Buildbot and the configured one, unless its "trust" is
        given, or None."""
        trust = f"{mails.MASTER} {sections.get('buildbot', {}).get('url') or ''}"
        for name, settings in sections.items():
            if name.startswith("source_"):
                settings = {"trust": trust, **settings}
            text += f"\n[{name.replace('_', ' ', 1)}]\n"
            text += "".join(f"{key} = {value}\n" for key, value in settings.items()
                            if value is not None)
        return self.write(self.config, text)

    def mail_through(self, server, to=mails.LIST, digest=None, smtp=None, **sections):
        """A config that sends through an SmtpServer."""
        self.configure(digest={"from": mails.SENDER, "to": to, **(digest or {})},
                       smtp={"url": server.url, **(smtp or {})}, **sections)

    def imap_source(self, dovecot, **settings):
        """The settings of a source that reads a Dovecot."""
        secret = dovecot.token if settings.get("auth") == "xoauth2" else dovecot.password
        return {"url": dovecot.imaps_url, "user": dovecot.user, "ca_file": dovecot.ca_file,
                "password_file": self.write("imap-password", secret + "\n"), **settings}

    def mbox(self, *messages):
        self.files += 1
        return self.write(f"mail{self.files}.mbox", mails.mbox(messages))

    def load(self, *messages, **options):
        return self("import", self.mbox(*messages), **options)

    def simulate(self, *words):
        """Runs tests/make-list-mail in the home folder."""
        subprocess.run([sys.executable, ROOT / "tests/make-list-mail", *map(str, words)],
                       cwd=self.home, check=True, capture_output=True)


def rounds(quick, long):
    """How often a seeded test draws: "make long-check" asks for more."""
    return long if os.environ.get("BOTDIGEST_TEST_LONG") else quick


def seeded():
    return random.Random(os.environ.get("BOTDIGEST_TEST_SEED") or "1")
