"""After any fault, the next good run leaves each report stored once and each mail sent once."""
import collections
import os
import pwd
import re
import resource
import shutil
import sqlite3
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest

import mails
import rig
from mails import report
from proxy import Fault, Proxy
from rig import rounds, seeded
from smtp_server import CUT
from subscriptions import prs

EARLIER, NOW, LATER = "2026-03-03T12:01", "2026-03-04T00:05", "2026-03-04T00:30"
PRS = range(100, 112)
WANTED = {
    mails.LIST: set(PRS),
    **{f"owner{n}@example.org": {pr for pr in PRS if pr % 3 == n} for n in range(3)},
}
# Each mail by its recipient and kind. The first owner has alerts, and #102 has had its own already.
WANTED = {(address, "edition"): numbers for address, numbers in WANTED.items()}
WANTED.update({("owner0@example.org", f"#{pr}"): {pr} for pr in (105, 108, 111)})
WANTED["owner0@example.org", "Re:"] = {102, 200}
# The alert about #103 waits, and gives way to the news of its revert.
WANTED["waiting@example.org", "#103"] = {103, 201}
WANTED[mails.LIST, "edition"].add(201)
WANTED["owner1@example.org", "edition"].add(201)
for address in (mails.LIST, "owner0@example.org"):
    WANTED[address, "edition"].add(200)


def kind_of(mail):
    kind = mail["X-Botdigest"]
    return re.search(r"Re:|#\d+", mail["Subject"])[0] if kind == "alert" else kind


class Scene:
    """A mailbox with a day's reports, the list, three subscribers, and a site. One subscriber is
    owed alerts and a follow-up too, and a fourth has an alert that is no longer true."""

    def __init__(self, bot, dovecot, smtp):
        self.bot, self.dovecot, self.smtp = bot, dovecot, smtp
        for pr in [*PRS, *PRS[:3]]:
            dovecot.deliver(mails.own_failure(pr, f"b{pr % 3}"))
            dovecot.deliver(mails.commit(pr))
        dovecot.deliver(mails.commit(200, "Revert #102", time="2026-03-03T20:00", author=mails.BO))
        bot.mail_through(smtp, to=None)
        bot.load(mails.own_failure(102, "b0"))
        bot("subscribe", "owner0@example.org", "--builder", "b0", "--alert", now=EARLIER)
        bot("send", now=EARLIER)
        [self.alert] = smtp.take()
        bot.load(mails.own_failure(103, "b1"))
        bot("subscribe", "waiting@example.org", "--pr", "103", "--alert", now=EARLIER)
        smtp.fail("RCPT", "450 4.2.0 busy")
        bot("send", now=EARLIER, code=75)
        smtp.mend()
        bot.load(mails.commit(201, "Revert #103", time="2026-03-03T20:00", author=mails.BO))
        self.configure()
        for n in (1, 2):
            bot("subscribe", f"owner{n}@example.org", "--builder", f"b{n}", now=NOW)
        self.start = bot.db.read_bytes()

    def configure(self, **source):
        self.bot.mail_through(
            self.smtp,
            source_llvm=self.bot.imap_source(self.dovecot, **source),
            site={"path": self.bot.home / "site"},
            subscriptions={"url": "https://example.org/s"},
        )

    def reset(self):
        shutil.rmtree(self.bot.db.parent)
        shutil.rmtree(self.bot.home / "site", ignore_errors=True)
        self.bot.write(self.bot.db, self.start)
        self.smtp.take()

    def recover(self, repeats=0):
        """Runs well once, checks the promises, and returns how many mails came twice."""
        self.bot("run", now=LATER)
        assert self.bot.builds() == sorted(mails.build_url(f"b{pr % 3}", pr) for pr in PRS)
        copies = collections.defaultdict(list)
        for mail in self.smtp.take():
            copies[mail.recipients[0], kind_of(mail)].append(mail)
        assert {key: prs(each[0]) for key, each in copies.items()} == WANTED
        assert copies["owner0@example.org", "Re:"][0]["In-Reply-To"] == self.alert["Message-ID"]
        assert all(len({mail.raw for mail in each}) == 1 for each in copies.values())
        assert all(
            (self.bot.home / f"site/pr/{pr}.html").read_text().endswith("</html>\n") for pr in PRS
        )
        twice = sum(map(len, copies.values())) - len(copies)
        assert twice <= repeats
        return twice


@pytest.fixture
def scene(bot, dovecot, smtp):
    return Scene(bot, dovecot, smtp)


def test_a_run_may_be_killed_at_any_moment(scene):
    def duration():
        scene.reset()
        started = time.monotonic()
        scene.bot("run", now=NOW)
        return time.monotonic() - started

    span, draw = max(duration(), duration()), seeded()
    killed = twice = 0
    while killed < rounds(15, 200):
        scene.reset()
        process = scene.bot.start("run", now=NOW)
        time.sleep(draw.uniform(0, span))
        process.kill()
        process.communicate()
        killed += process.returncode < 0
        # Only a mail that the server had just taken may come again, and then as the same bytes.
        twice += scene.recover(repeats=process.returncode < 0)
    print(f"{killed} kills, {twice} between a delivery and its record")


def test_a_kill_just_after_the_server_took_a_mail_repeats_only_that_mail(scene):
    process = scene.bot.start("run", now=NOW)
    scene.smtp.fault = lambda stage, address: process.kill() if stage == "DONE" else None
    process.communicate()
    scene.smtp.mend()
    assert scene.recover(repeats=1) == 1


def test_the_disk_may_fill_at_any_point(scene):
    draw, failures = seeded(), 0
    for _ in range(rounds(8, 100)):
        scene.reset()
        limit = draw.randrange(1024, 500_000)
        done = scene.bot(
            "run",
            now=NOW,
            code=(0, 74),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
        assert done.returncode == 0 or re.search("free space|too large", done.stderr)
        failures += done.returncode != 0
        scene.recover(repeats=done.returncode != 0)
    assert failures > 0


def test_connections_may_be_cut_at_random(scene):
    def run_twice(imap_step, smtp_step):
        """Cuts each protocol at a step. Editions wait for the source, so SMTP needs a second run.
        Returns the exit codes, and the number of steps that each protocol took."""
        scene.reset()
        cut, stages = Fault(b".", "cut", skip=imap_step), []

        def cut_smtp(stage, _):
            if stage != "DONE":
                stages.append(stage)
                return CUT if len(stages) - 1 == smtp_step else None

        scene.smtp.fault = cut_smtp
        with Proxy(scene.dovecot, cut) as proxy:
            scene.configure(url=proxy.url())
            codes = [scene.bot("run", now=NOW, code=(0, 75)).returncode]
            imap_steps = imap_step - cut.skip
            codes.append(scene.bot("run", now=NOW, code=(0, 75)).returncode)
            steps = imap_steps, len(stages)
            scene.smtp.mend()
            scene.recover()
        return codes, steps

    codes, steps = run_twice(1000, 1000)
    assert codes == [0, 0]
    draw, failures = seeded(), 0
    for _ in range(rounds(5, 100)):
        imap_step, smtp_step = map(draw.randrange, steps)
        codes, (imap_steps, smtp_steps) = run_twice(imap_step, smtp_step)
        assert imap_steps > imap_step and smtp_steps > smtp_step, "a connection was not cut"
        failures += 75 in codes
    assert failures > 0


def test_two_runs_and_the_cgi_at_once_are_harmless(scene):
    bot, reached, go_on = scene.bot, threading.Event(), threading.Event()

    def pause():
        reached.set()
        go_on.wait(120)

    with Proxy(scene.dovecot, Fault(b"FETCH", pause)) as proxy:
        scene.configure(url=proxy.url())
        first = bot.start("run", now=NOW)
        assert reached.wait(120)
        assert "another run" in bot("run", now=NOW, code=75).stderr
        bot("backup", "copy.db")
        form = b"address=new%40example.org&author=new"
        page = subprocess.run(
            bot.command("cgi", now=NOW),
            input=form,
            capture_output=True,
            check=True,
            env={
                **bot.env,
                "REQUEST_METHOD": "POST",
                "CONTENT_LENGTH": str(len(form)),
                "CONTENT_TYPE": "application/x-www-form-urlencoded",
            },
        )
        assert b"Status: 5" not in page.stdout
        rivals = [bot.start("run", now=NOW) for _ in range(3)]
        go_on.set()
        for process in [first, *rivals]:
            process.communicate()
        assert first.returncode == 0 and {each.returncode for each in rivals} <= {0, 75}
        [confirmation] = [
            mail for mail in scene.smtp.deliveries if mail.recipients == ["new@example.org"]
        ]
        scene.smtp.deliveries.remove(confirmation)
        scene.recover()
    assert "Subscribers: 4" in bot("status", "--db", "copy.db").stdout


def test_a_damaged_store_is_named_and_a_backup_brings_everything_back(scene):
    bot, draw = scene.bot, seeded()
    bot("fetch", now=NOW)
    bot("backup", "copy.db")
    scene.start = (bot.home / "copy.db").read_bytes()
    for _ in range(rounds(6, 100)):
        scene.reset()
        with bot.db.open("r+b") as store:
            store.seek(draw.randrange(len(scene.start) // 4096) * 4096)
            store.write(draw.randbytes(4096))
        assert "damaged" in bot("check", code=74).stderr
        bot("run", now=NOW, code=(0, 74))
    scene.reset()
    scene.recover()


def test_a_read_only_store_can_be_read_and_sends_nothing(smtp):
    # Root may write anything, so then another user runs the program, from a place it can reach.
    user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        bot = rig.Bot(Path(home))
        bot.mail_through(smtp)
        bot.load(report())
        program = shutil.copy(rig.PROGRAM, home)
        bot.env[
            "ASAN_OPTIONS"
        ] += ":detect_leaks=0"  # it cannot trace itself after a change of user
        for path in [bot.home, *bot.home.rglob("*")]:
            path.chmod(0o555)
        assert "#100" in bot("digest", "--all", user=user, executable=program).stdout
        assert "cannot write" in bot("run", now=NOW, code=74, user=user, executable=program).stderr
        assert smtp.connections == 0
        for path in [bot.home, *bot.home.rglob("*")]:
            path.chmod(0o700)
        bot("run", now=NOW)
        assert len(smtp.take()) == 1


def test_readers_and_a_writer_do_not_hold_each_other_up(bot):
    bot.load(report())
    other = sqlite3.connect(bot.db, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    other.execute("DELETE FROM reports")
    assert len(bot.builds()) == 1
    other.close()
