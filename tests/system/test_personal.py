"""Personal editions."""
import re

import pytest

import mails
from mails import commit, created, own_failure, report
from smtp_server import CUT
from subscriptions import ADA, BO, REQUESTS, TODAY, TOMORROW, prs, rules, subscribers


@pytest.fixture(autouse=True)
def sending(bot, smtp):
    bot.now = TODAY
    bot.mail_through(smtp, to=None)


def load(bot, *messages):
    bot.load(*messages, now="2026-04-01T00:00Z")


def editions(bot, smtp, now=TOMORROW, code=0):
    bot("send", now=now, code=code)
    taken = smtp.take()
    assert all(each.recipients == [each["To"]] for each in taken)
    assert len({each["To"] for each in taken}) == len(taken)
    return {each["To"]: each for each in taken}


def test_one_mail_holds_the_union_of_the_rules_and_says_why(bot, smtp):
    load(bot, own_failure(101), own_failure(102, "mac", author=mails.BO), own_failure(103, "mac"),
         own_failure(104, author=mails.BO))
    bot("subscribe", ADA, "--author", "ada@example.org")
    bot("subscribe", ADA, "--builder", "MAC")
    bot("subscribe", BO, "--builder", "windows")
    got = editions(bot, smtp)
    assert list(got) == [ADA] and prs(got[ADA]) == {101, 102, 103}
    assert "3 failed builds" in got[ADA].words
    assert 'subscribed to "author ada@example.org" and "builder MAC"' in got[ADA].words
    assert 'To stop it, mail "unsubscribe" to digest@example.org' in got[ADA].words
    assert editions(bot, smtp, "2026-03-05T00:05Z") == {}


def test_each_gets_their_format(bot, smtp):
    load(bot, report())
    for form in ("text", "html", "both"):
        bot("subscribe", f"{form}@example.org", "--format", form)
    got = editions(bot, smtp)
    assert {to[:4]: each.message.get_content_type() for to, each in got.items()} == {
        "text": "text/plain", "html": "text/html", "both": "multipart/alternative"}


def test_an_author_is_known_by_login_address_or_name(bot, smtp):
    load(bot, created(101), own_failure(101), own_failure(102, author=mails.BO))
    for name, author in [("login", "ADA"), ("address", BO), ("name", "bo example")]:
        bot("subscribe", f"{name}@example.org", "--author", author)
    assert {to.split("@")[0]: prs(each) for to, each in editions(bot, smtp).items()} == {
        "login": {101}, "address": {102}, "name": {102}}


def test_a_weekly_edition_comes_on_monday(bot, smtp):
    load(bot, own_failure(101), own_failure(102, time="2026-03-08T23:00"),
         own_failure(103, time="2026-03-09T00:01"))
    bot("subscribe", ADA, "--every", "week")
    assert editions(bot, smtp, "2026-03-08T23:59Z") == {}
    assert prs(editions(bot, smtp, "2026-03-09T00:05Z")[ADA]) == {101, 102}
    assert editions(bot, smtp, "2026-03-15T00:05Z") == {}
    assert prs(editions(bot, smtp, "2026-03-16T00:05Z")[ADA]) == {103}


def test_an_edition_ends_at_its_own_hour_and_tells_local_times(bot, smtp):
    load(bot, own_failure(101), own_failure(102, time="2026-03-03T23:31"))
    bot("subscribe", ADA, "--at", "08:30", "--timezone", "Asia/Tokyo")
    assert editions(bot, smtp, "2026-03-03T23:29Z") == {}
    edition = editions(bot, smtp, "2026-03-03T23:35Z")[ADA]
    assert prs(edition) == {101} and "21:00" in edition.text and "JST" in edition.text


def test_changing_the_schedule_repeats_and_loses_nothing(bot, smtp):
    load(bot, *[own_failure(100 + day, time=f"2026-03-{day:02}T12:00") for day in range(3, 8)])
    bot("subscribe", ADA)
    assert prs(editions(bot, smtp)[ADA]) == {103}
    bot("subscribe", ADA, "--every", "week", "--timezone", "America/Lima", now=TOMORROW)
    assert prs(editions(bot, smtp, "2026-03-09T06:00Z")[ADA]) == {104, 105, 106, 107}


@pytest.mark.parametrize("detail, noise", [(None, "NOISE"), ("full", "PROBABLY A FLAKE")])
def test_an_author_reads_first_what_is_theirs_and_an_owner_their_builders(bot, smtp, detail, noise):
    bot.mail_through(smtp, to=None, digest={"detail": detail})
    flaky = [report(pr, "mac", log=mails.lit_log(), author=mails.person(f"P{pr}"),
                    time=f"2026-03-03T0{pr - 200}:00") for pr in range(201, 206)]
    load(bot, *flaky, report(102, "mac", log=mails.lit_log()), own_failure(101),
         commit(101, files=["llvm/lib/F101.cpp"]))
    bot("subscribe", ADA, "--author", ADA)
    bot("subscribe", BO, "--builder", "mac")
    got = editions(bot, smtp)
    assert re.search(rf"(?s)\A[^#]*YOURS TO FIX.*#101.*{noise}.*#102", got[ADA].text)
    assert prs(got[ADA]) == {101, 102}
    assert "YOUR BUILDERS\nmac: 6 failed builds reported" in got[BO].text
    assert prs(got[BO]) == ({102, *range(201, 206)} if detail else set())


@pytest.mark.parametrize("change", [("--author", ADA), ("--pr", 101)])
def test_following_a_change_on_a_builder_makes_nobody_its_owner(bot, smtp, change):
    load(bot, own_failure(101, "mac"))
    bot("subscribe", BO, "--builder", "mac", *change)
    edition = editions(bot, smtp)[BO]
    assert prs(edition) == {101} and "YOUR BUILDERS" not in edition.text


@pytest.mark.parametrize("detail", [None, "full"])
def test_even_a_long_edition_names_every_matching_pr(bot, smtp, detail):
    bot.mail_through(smtp, to=None, digest={"detail": detail})
    numbers = set(range(1000, 1400))
    load(bot, *[own_failure(pr) if pr % 2 else report(pr, log=mails.DISK_LOG) for pr in numbers])
    bot("subscribe", ADA, "--author", ADA)
    edition = editions(bot, smtp)[ADA]
    assert prs(edition) == numbers and len(edition.raw) <= 90 * 1024


def test_a_new_rule_reaches_back_one_period_and_no_further(bot, smtp):
    load(bot, *[own_failure(100 * (1 + mac) + day, "mac" if mac else "linux",
                            time=f"2026-03-0{day}T12:00") for day in range(1, 6) for mac in (0, 1)])
    bot("subscribe", ADA, "--builder", "linux")
    assert prs(editions(bot, smtp, TODAY)[ADA]) == {102}
    bot("subscribe", ADA, "--builder", "mac", now="2026-03-05T13:00Z")
    assert prs(editions(bot, smtp, "2026-03-06T00:05Z")[ADA]) == {103, 104, 105, 204, 205}


def test_leaving_and_coming_back_repeats_nothing(bot, smtp):
    load(bot, own_failure(101), own_failure(102, time="2026-03-04T12:00"))
    bot("subscribe", ADA)
    assert prs(editions(bot, smtp)[ADA]) == {101}
    bot("unsubscribe", ADA, now=TOMORROW)
    bot("subscribe", ADA, now=TOMORROW)
    assert prs(editions(bot, smtp, "2026-03-05T00:05Z")[ADA]) == {102}


@pytest.mark.parametrize("answer, code", [("452 4.2.2 mailbox full", 75), (CUT, 75),
                                          ("550 5.7.1 not allowed", 69)])
def test_a_busy_mailbox_delays_nobody_and_unsubscribing_clears_its_mail(bot, smtp, answer, code):
    load(bot, report())
    bot("subscribe", ADA)
    bot("subscribe", BO)
    smtp.fail("RCPT", answer, ADA)
    assert list(editions(bot, smtp, code=code)) == [BO]
    ada = subscribers(bot)[ADA]
    assert ada["state"] == "waiting" and ada["problem"] in bot("subscribers").stdout
    assert subscribers(bot)[BO]["last_sent"] == "2026-03-04T00:05:00Z"
    bot("unsubscribe", ADA)
    smtp.mend()
    assert editions(bot, smtp, "2026-03-04T06:00Z") == {}


def test_a_dead_address_is_suspended_until_it_is_subscribed_again(bot, smtp):
    load(bot, *[own_failure(100 + day, time=f"2026-03-0{day}T12:00") for day in range(3, 8)])
    bot("subscribe", ADA, "--builder", "linux")
    smtp.fail("RCPT", "550 5.1.1 no such user")
    bot("send", now=TOMORROW)
    smtp.mend()
    assert all("5.1.1 no such user" in bot(name).stdout for name in ("status", "subscribers"))
    assert editions(bot, smtp, "2026-03-06T00:05Z") == {}
    bot("subscribe", ADA, "--builder", "linux", now="2026-03-07T13:00Z")
    assert prs(editions(bot, smtp, "2026-03-08T00:05Z")[ADA]) == {106, 107}
    assert rules(bot) == {ADA: ["builder linux"]}


@pytest.mark.parametrize("url, one_click", [("https://example.org/s", "List-Unsubscribe=One-Click"),
                                            ("http://example.org/s", None), (None, None)])
def test_one_click_needs_https_and_the_list_gets_no_token(bot, smtp, url, one_click):
    bot.mail_through(smtp, source_requests={"url": bot.write("requests", "")},
                     subscriptions={"url": url, "address": REQUESTS, "source": "requests"})
    load(bot, report())
    bot("subscribe", ADA)
    got = editions(bot, smtp)
    assert f"<mailto:{REQUESTS}?subject=unsubscribe%20u" in got[ADA]["List-Unsubscribe"]
    assert (f"<{url}?unsubscribe=u" in got[ADA]["List-Unsubscribe"]) == bool(url)
    assert got[ADA]["List-Unsubscribe-Post"] == one_click
    public = got[mails.LIST]
    assert not re.search("[cmu][0-9a-f]{48}", public.text + public.html + public.raw.decode())
    assert list(rules(bot)) == [ADA]


def test_two_thousand_get_exactly_their_reports_once_though_the_server_fails_halfway(bot, smtp):
    builds = {pr: (f"b{pr % 20}", mails.person(f"P{pr % 13}")) for pr in range(1000, 1060)}
    load(bot, *[own_failure(pr, on, author=by) for pr, (on, by) in builds.items()])
    rows, owed = ["address,builder,author,pr"], {}
    for n in range(2000):
        address, builder, author = f"s{n}@example.org", f"b{n % 20}", f"p{n % 13}@example.org"
        single = 1000 + n % 59
        rows += [f"{address},{builder},{author if n % 3 else ''},", f"{address},,,{single}"]
        owed[address] = {single} | {pr for pr, (on, by) in builds.items()
                                    if on == builder and (n % 3 == 0 or by.address == author)}
    bot("subscribe", "--csv", bot.write("all.csv", "\n".join(rows)))
    bot.mail_through(smtp, to=None, digest={"format": "text"})
    smtp.fault = lambda stage, _: CUT if stage != "DONE" and len(smtp.deliveries) >= 1000 else None

    said = bot("-v", "send", now=TOMORROW, code=75).stderr
    assert len(smtp.deliveries) == 1000
    assert re.findall("read .* once.*", said) == ["read 60 reports once, for 2000 editions"]
    smtp.mend()
    bot("send", now="2026-03-04T01:00Z")
    bot("send", now="2026-03-05T01:00Z")

    assert len(smtp.deliveries) == 2000
    for each in smtp.deliveries:  # as raw bytes, because decoding so many takes long
        [address] = each.recipients
        assert set(map(int, re.findall(rb"#(\d+)", each.raw))) == owed.pop(address)
