"""The store stays private, and works for its owner whoever else uses it."""
import os
import sqlite3
import stat
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import mails
import release
from mails import own_failure, report
from rig import Bot

NOBODY = 65534
two_users = pytest.mark.skipif(os.geteuid() != 0, reason="it needs two users")


@pytest.fixture
def open_bot():
    """A Bot in a folder that other users can enter."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        bot = Bot(Path(folder))
        bot.env["ASAN_OPTIONS"] += ":detect_leaks=0"  # it cannot trace itself as another user
        yield bot


def start_as_another_user(bot, *words):
    """Root ignores modes, so it runs the program as nobody, from a descriptor that it can reach."""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with open(bot.command()[0], "rb") as program:
        return subprocess.Popen(
            [f"/proc/self/fd/{program.fileno()}", *map(str, words)], pass_fds=[program.fileno()],
            env={"HOME": "/nonexistent", "ASAN_OPTIONS": "detect_leaks=0"}, cwd=bot.home,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **user)


def as_another_user(bot, *words):
    process = start_as_another_user(bot, *words)
    printed, said = process.communicate()
    assert process.returncode == 0, said
    return printed


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("site, store", [
    ("www", "www/store"), ("www/", "www/a/b/store"), (".", "www/store"), ("/", "store"),
    ("new", "new/deeper/store"), ("to-www", "www/new/store"), ("www", "to-www/new/store"),
    ("to-new", "new/store"), ("new/a", "to-new/a/b/store"), ("www", "to-store"),
    ("www", "www/to-private/store"), ("new/../www", "www/store")])
def test_a_site_may_not_hold_the_store_by_any_name(bot, site, store):
    for folder in ("www", "private"):
        (bot.home / folder).mkdir()
    for link, target in {"to-www": "www", "to-new": "new", "to-store": "www/store",
                         "www/to-private": "../private"}.items():
        (bot.home / link).symlink_to(target)
    said = bot("--db", store, "export", "--format", "site", "-o", site, code=78).stderr
    assert "would publish the store" in said
    bot.configure(store={"path": bot.home / store}, site={"path": bot.home / site})
    for command in ("check", "run"):
        assert "would publish the store" in bot(command, code=78).stderr
    assert not list(bot.home.rglob("index.html")) and not (bot.home / "new").exists()


@pytest.mark.parametrize("role, sections", [
    ("the config", {}),
    ("a password file", {"smtp": {"user": "me", "password_file": "../../www/secret"}}),
    ("a password file", {"source_list": {"url": "imaps://localhost/", "user": "me",
                                         "password_file": "../../www/secret"}}),
    ("the command mailbox", {"source_requests": {"url": "../../www/mail"},
                             "subscriptions": {"source": "requests"}})])
def test_a_site_may_not_hold_other_private_files(bot, role, sections):
    site = bot.home / ("www" if sections else "config")
    bot.configure(**sections)
    assert role in bot("export", "--format", "site", "-o", site, code=78).stderr
    bot.configure(site={"path": site}, **sections)
    assert role in bot("run", code=78).stderr


def test_a_site_may_lie_beside_the_store_but_takes_no_backup(bot):
    site = bot.db.parent / "botdigest"
    bot.configure(site={"path": site})
    bot("run")
    assert (site / "index.html").exists()
    assert "the backup" in bot("backup", site / "copy", code=78).stderr
    assert "the store" in bot("--db", site / "store", "run", code=78).stderr


@pytest.mark.parametrize("private", [0o600, 0o640])
def test_no_copy_or_side_file_is_less_private_than_the_store(bot, smtp, private):
    release.restore(bot, smtp)
    bot.db.chmod(private)
    bot.write(bot.db.parent / "old", "", 0o666)
    for name in ("new", "old"):
        bot("backup", bot.db.parent / name, umask=0)
    assert mode(Path(f"{bot.db}.v1.bak")) == private
    bot.write(f"{bot.db}.v1.bak", "", 0o664)  # as an earlier release left it
    (bot.home / "list.mbox").unlink()
    bot("run", code=66, umask=0)
    modes = {file.name.removeprefix(bot.db.name): mode(file) for file in bot.db.parent.iterdir()}
    assert modes.keys() >= {".v1.bak", ".faults", ".lock", "new", "old"}
    assert {name: each for name, each in modes.items() if each & ~private} == {}


@two_users
def test_a_backup_is_not_opened_to_another_group(bot):
    bot.load(report())
    bot.db.chmod(0o660)
    os.chown(bot.db, 0, NOBODY)
    old = bot.write("old", "", 0o660)
    bot("backup", "old")
    bot("backup", "new", umask=0o027)
    new = bot.home / "new"
    assert (mode(old), mode(new), new.stat().st_gid) == (0o600, 0o640, NOBODY)


def test_a_store_behind_a_link_in_a_closed_folder_is_read_as_it_is_now(open_bot):
    bot = open_bot
    bot.load(own_failure(1))
    os.chmod(bot.db.parent, 0o777)
    os.chmod(bot.db, 0o666)
    (bot.home / "links").mkdir()
    (bot.home / "links/store").symlink_to(bot.db)
    os.chmod(bot.home / "links", 0o555)
    second = bot.write("second.mbox", mails.mbox([own_failure(2)]), 0o644)
    as_another_user(bot, "--db", "links/store", "import", second)
    assert len(bot.builds()) == 2


@two_users
@pytest.mark.parametrize("has_store", [False, True])
@pytest.mark.parametrize("command", [
    ["run"], ["fetch"], ["import", "list.mbox"], ["subscribe", "ada@example.org"],
    ["export", "--format", "site", "-o", "own/site"], ["status"]], ids=lambda words: words[0])
def test_root_leaves_nothing_that_the_owner_cannot_write(open_bot, smtp, command, has_store):
    bot, own = open_bot, open_bot.home / "own"
    own.mkdir()
    os.chown(own, NOBODY, NOBODY)
    bot.mail_through(smtp, store={"path": own / "data/store"}, site={"path": own / "site"},
                     source_list={"url": bot.write("list.mbox", mails.mbox([report()]), 0o644)})
    bot.config.chmod(0o644)
    if has_store:
        as_another_user(bot, "-c", bot.config, "fetch")
    bot(*command)
    assert {path.stat().st_uid for path in [own, *own.rglob("*")]} == {NOBODY}
    as_another_user(bot, "-c", bot.config, "run")
    assert (own / "site/pr/100.html").exists()


@two_users
def test_root_checks_as_the_owner_and_still_writes_its_own_files(open_bot):
    bot = open_bot
    bot.load(report())
    for path in (bot.db, bot.db.parent):
        os.chown(path, NOBODY, NOBODY)
    bot.configure(site={"path": bot.home / "site"})
    assert "FAILED site" in bot("check", code=74).stdout
    bot("backup", "copy")
    bot("export", "--format", "site", "-o", "other")
    assert (bot.home / "other/index.html").stat().st_uid == 0


@two_users
@pytest.mark.parametrize("rewritten", [False, True])
def test_a_reader_who_cannot_write_gets_right_rows_or_a_true_message(open_bot, rewritten):
    bot = open_bot
    bot.load(*(own_failure(n, time=f"2026-{1 + n // 200:02}-03T12:00") for n in range(1, 400)))
    bot.db.chmod(0o644)
    export = ["--db", bot.db, "--now", "2026-03-04", "export", "--format", "jsonl", "-o", "-"]
    before = as_another_user(bot, *export)
    with start_as_another_user(bot, *export) as reader:
        printed = reader.stdout.read(1)  # it now waits for room in the pipe
        bot.load(*(own_failure(n, time="2026-02-03T13:00") for n in range(400, 420)))
        if rewritten:  # as a long import does on its way
            with closing(sqlite3.connect(bot.db)) as store:
                store.executescript("VACUUM; PRAGMA wal_checkpoint")
        assert as_another_user(bot, *export).count("\n") == 419
        printed += reader.stdout.read()
        said = reader.stderr.read()
    if rewritten:
        assert reader.returncode == 75 and "changed while it was read" in said
        assert before.startswith(printed)
    else:
        assert (reader.returncode, said, printed) == (0, "", before)
