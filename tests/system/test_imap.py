"""Reading a real Dovecot."""
import imaplib
import random

import pytest

import mails
from certificates import BAD
from dovecot import Dovecot
from mails import report
from proxy import Proxy
from sources import duplicates, prs, watch


@pytest.mark.parametrize("scheme, host, auth", [
    ("imaps", "localhost", "password"), ("imaps", "127.0.0.1", "xoauth2"),
    ("imap", "localhost", "xoauth2"), ("imap", "127.0.0.1", "password")])
def test_each_way_of_logging_in_works_and_a_wrong_secret_is_not_shown(
        bot, dovecot, scheme, host, auth):
    dovecot.deliver(report(1))
    watch(bot, dovecot, url=dovecot.url(scheme=scheme, host=host), auth=auth)
    assert "INBOX holds 1 mail" in bot("check").stdout
    bot("fetch")
    assert prs(bot) == [1]

    bot.write("imap-password", "hunter2\n")
    refusal = bot("-v", "fetch", code=77).stderr
    assert "cannot log in as digest" in refusal and "hunter2" not in refusal


@pytest.mark.parametrize("scheme", ["imaps", "imap"])
def test_a_bad_certificate_gets_no_password(bot, dovecot, certificates, scheme):
    cases = [(getattr(certificates, name), "localhost", certificates.ca_file) for name in BAD]
    cases += [(certificates.name_only, "127.0.0.1", certificates.ca_file),
              (certificates.good, "localhost", None)]
    for certificate, host, ca_file in cases:
        with Proxy(dovecot, certificate=certificate, scheme=scheme) as proxy:
            watch(bot, dovecot, url=proxy.url(host), ca_file=ca_file)
            assert "certificate is refused" in bot("fetch", code=77).stderr
        assert all(b"STARTTLS" in command for command in proxy.commands)


def test_the_server_is_told_its_name_but_not_an_address(bot, dovecot):
    with Proxy(dovecot) as proxy:
        for host in ("localhost", "127.0.0.1"):
            watch(bot, dovecot, url=proxy.url(host))
            bot("fetch")
    assert proxy.server_names == ["localhost", None]


def test_mistakes_in_the_source_are_named(bot, dovecot):
    watch(bot, dovecot, url=dovecot.url("Nowhere"))
    assert 'cannot open the folder "Nowhere"' in bot("fetch", code=66).stderr
    watch(bot, dovecot, ca_file=bot.write("ca.pem", "not a certificate"))
    assert "holds no certificate" in bot("fetch", code=78).stderr
    watch(bot, dovecot, url=dovecot.imap_url.replace("imap:", "imaps:"))
    assert "port suits the scheme" in bot("fetch", code=75).stderr
    assert "needs a login" in bot("import", dovecot.imaps_url, code=78).stderr


def test_a_folder_may_have_any_name_typed_or_encoded(bot, dovecot):
    dovecot.deliver(report(1), "Büro & 日本")
    dovecot.deliver(report(2), 'C++ "CI" ü')
    bot.configure(
        source_typed=bot.imap_source(dovecot, url=dovecot.url("") + "Büro & 日本"),
        source_encoded=bot.imap_source(dovecot, url=dovecot.url('C++ "CI" ü')))
    bot("fetch")
    assert prs(bot) == [1, 2]


def test_only_new_mail_is_fetched_and_none_is_marked(bot, dovecot, certificates):
    dovecot.deliver(report(1))
    with Proxy(dovecot) as proxy:
        watch(bot, dovecot, url=proxy.url())
        bot("fetch")
        proxy.commands.clear()
        bot("fetch")
        assert [command.split()[1] for command in proxy.commands] == [
            b"LOGIN", b"ID", b"EXAMINE", b"UID", b"LOGOUT"]
        dovecot.deliver(report(2))
        assert "1 new report, 0 already known" in bot("-v", "fetch").stderr
    assert "up to UID 2" in bot("status").stdout
    with imaplib.IMAP4_SSL("localhost", dovecot.imaps_port,
                           ssl_context=certificates.client_context()) as client:
        client.login(dovecot.user, dovecot.password)
        client.select(readonly=True)
        assert client.search(None, "NEW") == ("OK", [b"1 2"])


def test_a_renumbered_folder_is_read_again_and_doubles_nothing(bot, dovecot):
    first = dovecot.deliver(report(1))
    dovecot.deliver(report(2))
    watch(bot, dovecot)
    bot("fetch")
    dovecot.file(first).unlink()
    dovecot.deliver(report(3))
    dovecot.renumber()

    bot("fetch")

    assert prs(bot) == [1, 2, 3]
    assert duplicates(bot) == 0


def test_a_folder_restored_with_lower_uids_is_read_again(bot, dovecot):
    lost = [dovecot.deliver(report(number)) for number in (1, 2)]
    watch(bot, dovecot)
    bot("fetch")
    validity = int((dovecot.maildir() / "dovecot-uidlist").read_text().split()[1][1:])
    for name in lost:
        dovecot.file(name).unlink()
    dovecot.deliver(report(3))
    dovecot.renumber(validity)
    bot("fetch")
    assert prs(bot) == [1, 2, 3]


def test_old_mail_stays_on_the_server_until_since_is_moved_back(bot, dovecot):
    dovecot.deliver(report(1, time="2025-01-01T12:00"),
                    arrival=mails.moment("2025-01-01T12:00").timestamp())
    dovecot.deliver(report(2, time=None), arrival=mails.moment(mails.NOON).timestamp())
    bot.now = "2026-03-04T00:00Z"
    with Proxy(dovecot) as proxy:
        watch(bot, dovecot, url=proxy.url(), since="7d")
        bot("fetch")
        assert {command.split()[3] for command in proxy.commands if b"FETCH" in command} == {b"2"}
        [pr] = bot.json("digest", "--all")["prs"]
        assert pr["failures"][0]["builds"][0]["time"] == "2026-03-03T12:00:00Z"
        watch(bot, dovecot, url=proxy.url(), since="2024-01-01")
        bot("fetch")
    assert prs(bot) == [1, 2]


def test_of_each_mail_only_what_matters_is_fetched(bot, dovecot):
    filler = "+ a line of a long patch\n" * 40000
    dovecot.deliver(mails.comment(1, "bo", filler))
    dovecot.deliver(mails.created(1, author=mails.CY) + filler.encode())
    dovecot.deliver(report(1, author=None))
    with Proxy(dovecot) as proxy:
        watch(bot, dovecot, url=proxy.url())
        bot("fetch")
    assert proxy.sent < len(filler) / 10
    assert bot.json("digest", "--all")["prs"][0]["author"]["login"] == "cy"


def test_mail_of_any_size_is_read_in_batches(bot, dovecot):
    dovecot.deliver(b"")
    dovecot.deliver(report(1, log="noise\n" * 20000 + mails.compile_log(symbol="atTheEnd")))
    dovecot.deliver(b"Received: from a relay\n" * 3000 + report(2))
    dovecot.deliver(report(3) + (b"x" * 1023 + b"\n") * 17 * 1024)
    for number in range(4, 300):
        dovecot.deliver(report(number))
    watch(bot, dovecot)

    assert "UID 4: larger than the limit of 16 MiB" in bot("fetch").stderr

    assert prs(bot) == list(range(1, 300))
    assert "atTheEnd" in bot("digest", "--all", "--pr", 1).stdout


def test_mail_that_is_fetched_in_pieces_is_kept_whole(bot, dovecot):
    rng = random.Random(1)
    sent = [report(number, log="noise\n" * rng.randrange(size // 3) + mails.compile_log())
            for number, size in enumerate([256, 2048, 8192, 65536] * 6, 1)]
    for mail in sent:
        dovecot.deliver(mail)
    watch(bot, dovecot)
    bot("fetch")
    kept = bot("export", "--format", "mbox", "-o", "-").stdout.replace("\r\n", "\n")
    assert [mail.decode() in kept for mail in sent] == [True] * len(sent)


def test_a_note_counts_wherever_a_fetch_of_its_comment_ends(bot, dovecot):
    words = [0, 35, 45, 395, 405, 9000]
    for number, count in enumerate(words, 1):
        dovecot.deliver(mails.created(number))
        dovecot.deliver(mails.commit(number))
        dovecot.deliver(mails.own_failure(number))
        dovecot.deliver(mails.comment(number, "ada", "word " * count + "\n\n/botdigest claim",
                                      time="2026-03-03T13:00"))
    watch(bot, dovecot)
    bot("fetch", now="2026-03-03T14:00Z")
    incidents = bot.json("digest", "--all", now="2026-03-03T14:00Z")["incidents"]
    assert [len(incident["notes"]) for incident in incidents] == [1] * len(words)


def test_many_mails_take_few_round_trips_and_short_commands(bot, dovecot):
    for number in range(1, 3501):
        dovecot.deliver(mails.comment(number, "bo" if number % 2 else "some-bot", "Thanks."))
    with Proxy(dovecot) as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert "1750 comments" in bot("-v", "fetch").stderr
    assert sum(b"FETCH" in command for command in proxy.commands) <= 7
    assert max(map(len, proxy.commands)) < 8192


def test_a_server_that_is_down_is_a_passing_fault(bot, certificates):
    with Dovecot(certificates.good) as stopped:
        watch(bot, stopped)
    assert "cannot connect" in bot("fetch", code=75).stderr
