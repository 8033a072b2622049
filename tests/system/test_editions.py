"""Each report is mailed once and only once."""
import re
import sqlite3

import pytest

import mails
from mails import commit, own_failure, report
from subscriptions import link, prs


@pytest.fixture(autouse=True)
def configured(bot, smtp):
    bot.mail_through(smtp)


def carried(delivery):
    return sorted(prs(delivery))


def day(number, clock="12:00"):
    return f"2026-03-{number:02}T{clock}"


def test_importing_history_floods_nobody_and_a_period_is_half_open(bot, smtp):
    bot.load(
        own_failure(1, time=day(2, "23:59:59")),
        own_failure(2, time=day(3, "00:00")),
        own_failure(3, time=day(3, "23:59:59")),
        own_failure(4, time=day(4, "00:00")),
    )
    for today in (4, 4, 5, 6):
        bot("send", now=day(today))
    assert [carried(each) for each in smtp.take()] == [[2, 3], [4]]


def test_missed_days_make_one_catch_up_edition(bot, smtp):
    bot("send", now=day(2))
    bot.load(*(own_failure(n, time=day(n)) for n in range(2, 20)))
    bot("send", now=day(20))
    [edition] = smtp.take()
    assert carried(edition) == list(range(2, 20)) and "2 to 19 Mar" in edition["Subject"]


def test_mail_over_a_week_late_is_counted_once_and_not_listed(bot, smtp):
    bot("send", now=day(2))
    bot("send", now=day(15))
    bot.load(own_failure(1, time=day(7)), own_failure(2, time=day(8)),
             own_failure(3, time="2026-02-01T00:00"))
    bot("send", now=day(16))
    bot("send", now=day(17))
    [edition] = smtp.take()
    assert carried(edition) == [2] and "1 report turned up more than a week late" in edition.words


@pytest.mark.parametrize(
    "date, first, last",
    [
        ("2026-03-29", "2026-03-28T23:00", "2026-03-29T21:59"),
        ("2026-10-25", "2026-10-24T22:00", "2026-10-25T22:59"),
    ],
)
def test_days_follow_the_zone_when_the_clocks_change(bot, smtp, date, first, last):
    bot.mail_through(smtp, digest={"timezone": "Europe/Berlin"})
    minute = mails.moment("2026-01-01T00:01") - mails.moment("2026-01-01T00:00")
    before, after = (
        (mails.moment(time) + step).isoformat()[:16]
        for time, step in [(first, -minute), (last, minute)]
    )
    times = [before, first, last, after]
    bot.load(*(own_failure(n, time=time) for n, time in enumerate(times, 1)))
    bot("send", now=after + "Z")
    [edition] = smtp.take()
    assert carried(edition) == [2, 3] and "00:00-24:00 CE" in edition.text
    assert len(bot.json("digest", "--date", date)["prs"]) == 2


@pytest.mark.parametrize("detail, line", [
    (None, "#100 reverted by #101: Ranges.cpp, linux"),
    ("full", "#100 Change 100 (Ada Example): reverted at 12:00 by #101")], ids=["short", "full"])
def test_a_breakage_mailed_as_unresolved_gets_one_line_after_its_revert(bot, smtp, detail, line):
    bot.mail_through(smtp, digest={"detail": detail})
    bot.load(report(100), report(200, log=mails.lit_log()))
    bot("send", now=day(4))
    smtp.take()
    bot("send", now=day(20, "01:00"))
    bot.load(commit(101, "Revert #100", time=day(20)), commit(201, "Revert #200", time=day(20)))
    for today in (20, 21, 22):
        bot("send", now=day(today, "13:00"))
    [edition] = smtp.take()
    assert line in edition.text
    assert "#200" not in edition.text and "1 PR handled" in edition["Subject"]


def test_a_failing_source_holds_editions_for_a_day_and_is_then_named(bot, smtp):
    bot.mail_through(smtp, source_good={"url": bot.mbox(report())}, source_gone={"url": "absent"})
    for now in (day(4, "00:05"), day(4, "23:59")):
        assert "source gone" in bot("run", "-v", now=now, code=66).stderr
    assert smtp.take() == [] and "FAULT" in bot("status").stdout
    bot("run", now=day(5, "00:00"), code=66)
    [edition] = smtp.take()
    assert carried(edition) == [100] and "Source gone could not be read" in edition.words


def test_a_held_edition_goes_out_as_soon_as_its_source_is_back(bot, smtp):
    bot.mail_through(smtp, source_llvm={"url": bot.home / "later.mbox"})
    bot("run", now=day(4, "00:05"), code=66)
    bot.write("later.mbox", mails.mbox([report()]))
    bot("run", now=day(4, "00:10"))
    assert "Incomplete" not in smtp.take()[0].text


def test_a_source_that_brings_nothing_for_too_long_is_a_fault(bot, smtp):
    bot.mail_through(smtp, source_llvm={"url": bot.mbox(report()), "stale_after": "3d"})
    bot("run", now=day(4))
    bot("run", now=day(6))
    assert "no report for 4 days" in bot("run", now=day(8), code=75).stderr
    assert "stale" in bot("status", now=day(8)).stdout


def test_an_outage_longer_than_since_opens_no_gap(bot, smtp):
    bot.mail_through(smtp, source_llvm={"url": bot.write("m", b""), "since": "2d"})
    bot("run", now=day(3))
    bot.write("m", mails.mbox([report(1, time="2026-02-01T00:00"), report(2, time=day(4))]))
    bot("run", now=day(9))
    assert bot.builds() == [mails.build_url("linux", 2)]


def test_a_dry_run_shows_the_mail_and_changes_nothing(bot, smtp):
    bot.load(report())
    before = bot.db.read_bytes()
    shown = bot("send", "--dry-run", now=day(4)).stdout
    assert bot.db.read_bytes() == before and smtp.connections == 0
    bot("send", now=day(4))
    assert smtp.take()[0].raw.decode().replace("\r\n", "\n") in shown


def test_a_clock_set_back_sends_nothing_twice(bot, smtp):
    bot.load(*(own_failure(n, time=day(2 + n)) for n in (1, 2, 3)))
    for today in (4, 5, 3, 4, 5, 6):
        bot("send", now=day(today))
    assert [carried(each) for each in smtp.take()] == [[1], [2], [3]]


def test_a_restored_backup_repeats_a_mail_only_under_its_old_message_id(bot, smtp):
    bot.load(report())
    bot("backup", "copy.db")
    bot("send", now=day(4))
    (bot.home / "copy.db").replace(bot.db)
    bot("send", now=day(4, "13:00"))
    first, second = smtp.take()
    assert first["Message-ID"] == second["Message-ID"]


def test_a_broken_template_loses_no_edition(bot, smtp):
    template = bot.write("templates/card.html", "<p>\n{{#as_short}}")
    bot.mail_through(smtp, digest={"templates": template.parent})
    bot.load(report())
    assert f"{template}:2: " in bot("send", now=day(4), code=78).stderr
    assert f"{template}:2: " in bot("check", code=78).stdout
    template.write_text("<p>{{#as_short}}mine {{label}}{{/as_short}}")
    bot("send", now=day(4))
    [edition] = smtp.take()
    assert "mine #100" in edition.html and "NEEDS ATTENTION" in edition.text


def test_retention_deletes_old_reports_only_when_set_and_never_unmailed_ones(bot, smtp):
    old = bot.mbox(own_failure(1, time=day(3)), commit(1), own_failure(2, time=day(25)))
    bot("import", old)
    bot("run", now=day(4))
    bot.mail_through(smtp, store={"retention": "7d"})
    bot("run", now="2026-06-01")
    assert [carried(each) for each in smtp.take()] == [[1], [2]]
    bot("run", now="2026-06-02")
    bot("import", old, now="2026-06-02")
    assert bot.builds() == []
    with sqlite3.connect(bot.db) as store:
        assert store.execute("SELECT count(*) FROM report_mails").fetchone() == (0,)


def test_a_dry_run_escapes_the_lines_that_would_split_its_mbox(bot, smtp):
    template = bot.write("t/digest.txt", "From here on\n>From there\n")
    bot.mail_through(smtp, digest={"templates": template.parent, "format": "text"})
    bot.load(report(1, time=day(3)))
    shown = bot("send", "--dry-run", now=day(4)).stdout
    assert "\n>From here on\n>>From there\n" in shown


@pytest.mark.parametrize("outage", ["failing", "silent"])
def test_reports_are_listed_after_a_source_was_down_for_twelve_days(bot, smtp, outage):
    source = bot.write("list.mbox", b"")
    bot.mail_through(smtp, source_llvm={"url": source, "stale_after": "3d"})
    bot("run", now=day(3, "00:05"))
    if outage == "failing":
        source.unlink()
    for today in range(4, 16):
        bot("run", now=day(today, "00:05"), code=(0, 66, 75))
    source.write_bytes(mails.mbox(own_failure(n, time=day(n)) for n in range(3, 15)))
    bot("run", now=day(16, "00:05"))
    [edition] = smtp.take()
    assert carried(edition) == list(range(3, 15)) and "not listed" not in edition.words
    assert "3 to 15 Mar:" in edition["Subject"] and "back to 3 Mar 12:00" in edition.words

    bot.load(own_failure(99, time=day(5)))
    bot("run", now=day(17, "00:05"))
    assert "1 report turned up more than a week late" in smtp.take()[0].words


def test_a_new_rule_reaches_its_floor_and_repeats_nothing(bot, smtp):
    bot.mail_through(smtp, to=None)
    bot.load(*(own_failure(10 * n + i, name, time=day(n))
               for n in (1, 3, 12) for i, name in enumerate(["linux", "mac"])))
    bot("subscribe", "ada@example.org", "--builder", "linux", now=day(1))
    for today in range(2, 16):
        bot("send", now=day(today, "00:05"))
    assert [carried(each) for each in smtp.take()] == [[10], [30], [120]]
    bot("subscribe", "ada@example.org", "--every", "week", "--builder", "*", now=day(15))
    for today in (16, 23):
        bot("send", now=day(today, "00:05"))
    [edition] = smtp.take()
    assert carried(edition) == [31, 121] and "3 to 15 Mar:" in edition["Subject"]


def test_after_a_restore_one_message_id_never_stands_for_two_contents(bot, smtp):
    bot.load(own_failure(1))
    bot("backup", "copy.db")
    bot("send", now=day(4))
    (bot.home / "copy.db").replace(bot.db)
    bot.load(own_failure(2))
    bot("send", now=day(4, "13:00"))
    first, second = smtp.take()
    assert carried(second) == [1, 2] and first["Message-ID"] != second["Message-ID"]


def test_identical_editions_are_laid_out_once_and_keep_their_own_footers(bot, smtp):
    bot.mail_through(smtp, to=None, digest={"max_size": "20KB"},
                     subscriptions={"url": "https://example.org/s"})
    bot.load(*(own_failure(n) for n in range(1, 100)))
    addresses = [f"reader{n}@example.org" for n in range(4)]
    for address in addresses:
        bot("subscribe", address, now=day(3))
    bot("subscribe", "zoe@example.org", "--timezone", "Africa/Abidjan", now=day(3))
    assert "laid out 2 of them" in bot("send", "-v", now=day(4)).stderr
    *same, other = smtp.take()
    assert len({re.sub(r"note=\w+", "", each.text.split("You get this mail")[0])
                for each in same}) == 1
    assert len({link(each, "unsubscribe") for each in same}) == 4 and "GMT" in other.text
    for address, each in zip(addresses, same):
        assert f"because {address} is" in each.words and len(each.raw) <= 20 * 1024


def test_the_backlog_of_a_source_that_was_silent_for_weeks_is_listed(bot, smtp):
    source = bot.write("list.mbox", "")
    bot.mail_through(smtp, source_llvm={"url": source})
    for day in range(2, 15):
        bot("run", now=f"2026-03-{day:02}T00:05Z")
    source.write_bytes(mails.mbox([mails.report(100, time="2026-03-04T12:00")]))
    bot("run", now="2026-03-15T00:05Z")
    [edition] = smtp.take()
    assert "#100" in edition.text and "not listed" not in edition.text
