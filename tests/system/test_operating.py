"""An operator's slips lose nothing, and a monitor can see what is wrong."""
import os
import signal
import sqlite3
import stat
import subprocess
import time
from datetime import timedelta

import pytest

import mails
from mails import own_failure, report

LICENCE_RULE = "[rule licence]\npattern = ^lmgr: (?<summary>.+)\nkind = infra\n"


def day(number, clock="12:00"):
    return (mails.moment(f"2026-03-01T{clock}") + timedelta(number - 1)).isoformat()[:16]


def stored(bot, query):
    with sqlite3.connect(bot.db) as db:
        rows = [row[0] for row in db.execute(query)]
    db.close()
    return rows


def kinds(bot, *words):
    return [failure["kind"] for pr in bot.json("digest", "--all", *words)["prs"]
            for failure in pr["failures"]]


def faults(bot, now):
    listed = [fault["part"] for fault in bot.json("status", now=now)["faults"]]
    checked = bot("status", "--check", now=now, code=75 if listed else 0)
    assert checked.stdout.count("FAULT") == len(listed)
    return listed


@pytest.mark.parametrize("command", [
    ["export", "--format", "csv", "-o"], ["digest", "-o"], ["subscribers", "-o"], ["backup"]])
def test_no_output_replaces_the_store_the_config_a_source_or_a_password(bot, command):
    source, password = bot.mbox(report()), bot.write("password", "secret")
    bot.configure(source_list={"url": source},
                  smtp={"url": "smtp://localhost", "user": "me", "password_file": password})
    bot("fetch")
    (bot.home / "soft").symlink_to(bot.db)
    os.link(source, bot.home / "hard")
    files = [bot.db, bot.config, source, password]
    before = [file.read_bytes() for file in files]
    for name in [*files, "soft", "hard", f"{bot.db}-wal", "config/../data/botdigest/botdigest.db"]:
        assert "name another file" in bot(*command, name, code=64).stderr
    assert [file.read_bytes() for file in files] == before


def test_a_digest_does_not_replace_its_input(bot):
    source = bot.mbox(report())
    before = source.read_bytes()
    assert "is an input" in bot("digest", source, "-o", source, code=64).stderr
    with source.open() as redirected:
        assert subprocess.run(bot.command("digest", "-", "-o", source), stdin=redirected,
                              env=bot.env, capture_output=True).returncode == 64
    assert source.read_bytes() == before


def test_a_backup_follows_links_keeps_the_mode_and_refuses_a_special_file(bot):
    bot.load(report())
    private = bot.write("private", "", 0o600)
    (bot.home / "link").symlink_to("private")
    (bot.home / "dangling").symlink_to("new")
    for name in ("link", "dangling"):
        bot("backup", name)
        assert (bot.home / name).is_symlink() and bot.builds("--db", name) == bot.builds()
    assert stat.S_IMODE(private.stat().st_mode) == 0o600
    assert not (bot.home / "new").stat().st_mode & stat.S_IRWXO

    os.mkfifo(bot.home / "pipe")
    (bot.home / "loop").symlink_to("loop")
    for name in ("pipe", "loop", "data"):
        assert "not a regular file" in bot("backup", name, code=74).stderr
    assert (bot.home / "pipe").is_fifo()


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_temporary_file(bot, number):
    bot.load(report())
    (bot.home / "templates").mkdir()
    os.mkfifo(bot.home / "templates/digest.txt")  # reading it blocks while the output is open
    bot.configure(digest={"from": mails.SENDER, "templates": bot.home / "templates"})
    out = bot.home / "out"
    out.mkdir()
    with subprocess.Popen(
            bot.command("export", "--format", "mbox", "--digests", "-o", out / "digests"),
            env=bot.env, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(out.iterdir()):
            time.sleep(0.01)
        process.send_signal(number)
    assert process.returncode == -number and not any(out.iterdir())


@pytest.mark.parametrize("command", [
    ["digest", "--all", "--format", "json"], ["export", "--format", "jsonl", "-o", "-"]])
def test_a_reader_that_has_seen_enough_causes_no_message(bot, command):
    bot.load(*map(own_failure, range(1, 300)))
    with bot.start(*command) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.stderr.read() == ""


def test_reading_with_other_rules_shows_their_causes_and_stores_nothing(bot):
    bot.configure(LICENCE_RULE)
    bot.load(report(log="lmgr: no licence left"))
    before = bot.db.read_bytes()
    other = bot.write("other.conf", LICENCE_RULE.replace("infra", "docs"))
    assert kinds(bot, "-c", other) == ["docs"]
    for command in (["status"], ["show", 100], ["subscribers"], ["check"],
                    ["export", "--format", "csv", "-o", "-"]):
        bot("-c", other, *command)
    assert bot.db.read_bytes() == before


def test_what_is_imported_without_the_config_gets_its_rules_at_the_next_run(bot):
    config = bot.configure(LICENCE_RULE, source_list={"url": bot.mbox(report(1))})
    config = config.rename(bot.home / "own.conf")
    bot("-c", config, "fetch")
    bot("--db", bot.db, "import", bot.mbox(report(2, log="lmgr: no licence left")))
    assert sorted(kinds(bot, "-c", config)) == ["compile", "infra"]
    bot("-c", config, "fetch")
    assert stored(bot, "SELECT kind FROM causes ORDER BY kind") == ["compile", "infra"]


def test_a_command_without_the_config_keeps_to_the_stores_project(bot):
    config = bot.write("own.conf", "[project]\nreporter = example-ci\n")
    first, second = (own_failure(pr, cte="8bit").replace(b"llvm-ci wrote", b"example-ci wrote")
                     for pr in (1, 2))
    bot("-c", config, "import", bot.mbox(first))
    bot("import", bot.mbox(second))
    assert len(bot.builds()) == 2


def test_a_rule_that_backtracks_is_named_once_and_the_other_rules_apply(bot):
    bot.configure("[rule slow]\npattern = ^(\\w+\\s?)+: ok$\nkind = docs\n" + LICENCE_RULE)
    log = "some words that go on and on and on for quite a while: ok?\n" * 40 + "lmgr: none left"
    said = bot.load(report(1, log=log), report(2, log=log)).stderr
    assert said.count("[rule slow]") == 1 and kinds(bot) == ["infra", "infra"]


def run_for_months(bot, code=0):
    for number in range(10, 130, 10):
        bot.load(own_failure(number, time=day(number)), now=day(number, "13:00"))
        bot("run", now=day(number + 1), code=code)
    return stored(bot, "SELECT pr FROM reports ORDER BY pr")


def test_retention_goes_on_when_the_list_is_no_longer_mailed(bot, smtp):
    bot.mail_through(smtp, store={"retention": "30d"})
    bot("run", now=day(1))
    bot.mail_through(smtp, to=None, store={"retention": "30d"})
    assert run_for_months(bot) == [100, 110, 120]


def test_retention_goes_on_when_one_address_never_takes_its_mail(bot, smtp):
    bot.mail_through(smtp, store={"retention": "30d"})
    smtp.fail("RCPT", "450 4.2.2 Full")
    assert run_for_months(bot, code=75) == [100, 110, 120]


def test_mail_goes_out_although_the_site_cannot_be_written(bot, smtp):
    bot.mail_through(smtp, site={"path": bot.write("site", "a file, not a folder")})
    bot.load(report())
    bot("run", now=day(4), code=74)
    assert len(smtp.take()) == 1 and faults(bot, day(4)) == ["site"]
    (bot.home / "site").unlink()
    bot("run", now=day(4))
    assert faults(bot, day(4)) == []


def test_a_monitor_sees_each_fault_for_as_long_as_it_lasts(bot, smtp):
    source = bot.mbox(report())
    bot.mail_through(smtp, source_list={"url": source, "stale_after": "3d"})
    assert faults(bot, day(3)) == ["store", "source list"]
    smtp.fail("RCPT", "450 4.2.2 Full")
    bot("run", now=day(4), code=75)
    assert faults(bot, day(4)) == ["mail"]
    smtp.mend()
    bot("run", now=day(4, "13:00"))
    assert faults(bot, day(5)) == [] and bot("status", "--check", now=day(5)).stdout == "OK\n"
    assert faults(bot, day(6)) == ["run"]
    bot("run", now=day(8), code=75)
    assert faults(bot, day(8)) == ["source list"]

    status = bot.json("status", now=day(8))
    assert status["last_run"] == "2026-03-08T12:00:00Z" and status["store"]["reports"] == 1
    assert status["list"]["last_sent"] == "2026-03-04T13:00:00Z" and status["outbox"] == []


def test_a_standing_fault_is_printed_when_it_begins_and_then_once_a_day(bot):
    source = bot.mbox(report())
    bot.configure(source_list={"url": source, "stale_after": "12h"})
    bot("run", now=day(3, "12:01"))

    def printed(now, *words, code=75):
        return bool(bot("run", *words, now=now, code=code).stderr)

    times = [day(4, "02:00"), day(4, "02:02"), day(4, "23:00"), day(5, "01:00"), day(5, "02:00")]
    assert list(map(printed, times)) == [True, False, False, False, True]
    assert printed(day(5, "02:02"), "-v")
    leader, terminal = os.openpty()
    subprocess.run(bot.command("run", now=day(5, "02:04")), env=bot.env, stderr=terminal)
    assert b"stale" in os.read(leader, 4096)

    away = source.rename(bot.home / "away")
    assert [printed(day(5, "03:00"), code=66) for _ in range(2)] == [True, False]
    source.write_bytes(away.read_bytes() + mails.mbox([own_failure(2, time=day(5, "03:00"))]))
    assert not printed(day(5, "03:02"), code=0)
    source.unlink()
    assert printed(day(5, "03:04"), code=66)


def test_a_broken_config_is_a_standing_fault_too(bot):
    bot.load(report())
    bot.configure("[nonsense]\n")
    assert [bool(bot("run", code=78).stderr) for _ in range(2)] == [True, False]


def test_a_monitor_sees_that_strangers_have_used_up_the_confirmations(bot, smtp):
    bot.mail_through(smtp, subscriptions={"url": "https://ci.example.org/subscribe",
                                          "confirmations_per_day": 1})
    bot("run", now=day(3))
    form = b"address=ada%40example.org&author=ada"
    bot.env.update(REQUEST_METHOD="POST", CONTENT_LENGTH=str(len(form)),
                   CONTENT_TYPE="application/x-www-form-urlencoded")
    bot("cgi", stdin=form, now=day(3))
    assert faults(bot, day(3)) == ["subscriptions"] and faults(bot, day(4, "13:00")) == []


def test_mail_that_a_wrong_branch_passed_over_is_read_once_that_is_corrected(bot):
    source = {"url": bot.mbox(mails.commit(100), own_failure(100))}
    bot.configure(source_list=source, project={"branch": "mian"})
    bot("fetch")
    assert stored(bot, "SELECT pr FROM commits") == []
    bot.configure(source_list=source)
    bot("fetch")
    assert stored(bot, "SELECT pr FROM commits") == [100]
    assert bot.json("digest", "--all")["totals"]["duplicates"] == 0
    assert "0 already known" in bot("-v", "fetch").stderr
