"""What a card says and links to, wherever it stands."""
import pytest

from mails import BO, DISK_LOG, commit, lit_log, report

SITE = "https://ci.example.org/site"
RANGES = ["llvm/lib/Analysis/Ranges.cpp"]
REVERT = commit(110, 'Revert "Change 100"', "Reverts #100", "2026-03-04T00:23", author=BO)


def page_of(bot, verdict):
    [key] = [each["id"] for each in bot.json("digest", "--all")["incidents"]
             if each["verdict"] == verdict]
    return f"{SITE}/incident/{key}.html"


def test_alerts_and_follow_ups_link_to_the_incidents_page(bot, smtp):
    bot.mail_through(smtp, to=None, site={"url": SITE, "path": bot.home / "site"})
    bot("subscribe", "owner@example.org", "--builder", "*", "--alert", now="2026-03-03T01:00")
    bot.load(commit(100, files=RANGES), report(), report(101, "mac", log=DISK_LOG))
    bot("send", now="2026-03-03T12:05")
    bot.load(commit(110, 'Revert "Change 100"', "Reverts #100", "2026-03-03T13:00", author=BO))
    bot("send", now="2026-03-03T13:05")
    for mail, verdict in zip(smtp.take(), ["likely", "machine", "likely"], strict=True):
        assert page_of(bot, verdict) in mail.text
        assert f'href="{page_of(bot, verdict)}"' in mail.html


def test_a_first_edition_does_not_ask_to_fix_what_was_reverted_after_its_period(bot, smtp):
    bot.mail_through(smtp, to=None)
    bot.load(commit(100, files=RANGES), report(), REVERT)
    bot("subscribe", "ada@example.org", "--author", "Ada Example", now="2026-03-04T09:00")
    bot("send", now="2026-03-04T09:02")
    [edition] = smtp.take()
    assert "YOURS, ALREADY HANDLED" in edition.text and "YOURS TO FIX" not in edition.text


def test_show_gives_each_breakage_of_a_fixed_pr_its_own_state(bot):
    bot.load(commit(100, files=RANGES), report(),
             commit(116, "Fix build after #100", time="2026-03-03T12:30", files=RANGES),
             *(report(builder=name, time="2026-03-03T18:00", log=lit_log()) for name in "abc"))
    heading, test, build = bot("show", "100").stdout.split("\n  Failure ")
    assert "Fix merged on 3 Mar at 12:30" in heading
    assert "fixed" not in (heading + test).lower() and "Open." in test
    assert "Fixed on 3 Mar at 12:30 by #116." in build


def test_show_takes_a_present_or_former_id_or_the_pages_url(bot):
    bot.configure(site={"url": SITE, "path": bot.home / "site"})
    bot.load(report(101, "slow", time="2026-03-03T13:30", author=BO))
    [former] = [each["id"] for each in bot.json("digest", "--all")["incidents"]]
    bot.load(commit(100, files=RANGES), report())
    page = page_of(bot, "likely")
    assert former not in page
    text = bot("show", former).stdout
    assert text.startswith("#100 Change 100") and page in text
    assert bot("show", page).stdout == text


@pytest.mark.parametrize("since, until, days", [
    ("2026-03-03", "2026-03-04", "Tue 3 Mar"),
    ("2026-03-03T08:00", "2026-03-03T20:00", "Tue 3 Mar"),
    ("2026-03-02T08:00", "2026-03-03T08:00", "2 to 3 Mar"),
    ("2026-02-28", "2026-03-03", "28 Feb to 2 Mar"),
    ("2025-12-30", "2026-01-03", "30 Dec 2025 to 2 Jan 2026"),
])
def test_the_heading_names_the_days_that_a_digest_covers(bot, since, until, days):
    bot.load(report())
    assert bot("digest", "--since", since, "--until", until).stdout.startswith(f"{days}: ")
