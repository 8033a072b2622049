"""IMAP servers and connections that go wrong."""
import pytest

from mails import comment, report
from proxy import Fault, Proxy
from sources import duplicates, prs, watch

TRIAGE, CONTENT = b"HEADER.FIELDS", b"INTERNALDATE"
STAGES = [b"greeting", b"STARTTLS", b"handshake", b"LOGIN", b"EXAMINE", b"SEARCH", TRIAGE, CONTENT]


@pytest.mark.parametrize("action, words", [("cut", ("was lost", "TLS failed")),
                                           ("stall", ("timed out after 1 s",))])
def test_a_connection_that_fails_at_any_stage_loses_nothing(bot, dovecot, action, words):
    dovecot.deliver(report(1))
    with Proxy(dovecot, scheme="imap") as proxy:
        watch(bot, dovecot, url=proxy.url(), timeout="1s" if action == "stall" else None)
        for stage in STAGES:
            proxy.faults = [Fault(stage, action)]
            message = bot("fetch", code=75).stderr
            assert any(word in message for word in words), stage
        watch(bot, dovecot, url=proxy.url())
        proxy.faults = [Fault(b"LOGOUT", "cut")]
        bot("fetch")
    assert prs(bot) == [1]


def test_a_fetch_that_is_cut_goes_on_from_its_last_batch(bot, dovecot):
    for number in range(1, 511):
        dovecot.deliver(report(number))
    with Proxy(dovecot, Fault(TRIAGE, "cut", skip=1)) as proxy:
        watch(bot, dovecot, url=proxy.url())
        bot("fetch", code=75)
        assert "10 new reports, 0 already known" in bot("-v", "fetch").stderr
    assert prs(bot) == list(range(1, 511))


@pytest.mark.parametrize("stage, answer, code, words", [
    (b"greeting", b"* PREAUTH come in\r\n", 77, "no password was sent"),
    (b"greeting", b"* BYE too busy\r\n", 75, "too busy"),
    (b"greeting", b"220 this is SMTP\r\n", 75, "not valid IMAP"),
    (b"STARTTLS", b"TAG BAD no such command\r\n", 77, "no password was sent"),
    (b"STARTTLS", b"TAG OK go on\r\n* OK slipped in\r\n", 77, "no password was sent"),
    (b"STARTTLS", b"* 1 FETCH (BODY[] {100}\r\n", 75, "was lost")])
def test_no_password_is_sent_unless_starttls_goes_well(bot, dovecot, stage, answer, code, words):
    if b"BYE" in answer:  # libetpan does not free such a greeting
        bot.env["LSAN_OPTIONS"] += f":suppressions={bot.write('leaks', 'leak:libetpan.so')}"
    with Proxy(dovecot, Fault(stage, answer), scheme="imap") as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert words in bot("fetch", code=code).stderr
    assert not any(b"LOGIN" in command for command in proxy.commands)


@pytest.mark.parametrize("answer, code", [(b"TAG NO [UNAVAILABLE] hunter2 must wait\r\n", 75),
                                          (b"TAG NO \x1b[2Jhunter2 is wrong\r\n", 77)])
def test_a_refused_login_is_quoted_without_the_password(bot, dovecot, answer, code):
    with Proxy(dovecot, Fault(b"LOGIN", answer)) as proxy:
        watch(bot, dovecot, url=proxy.url(), password_file=bot.write("other", "hunter2\r\nmore"))
        message = bot("fetch", code=code).stderr
    assert proxy.commands[0].replace(b'"', b"").endswith(b" hunter2\r\n")
    assert "the server says" in message and "hunter2" not in message and "\x1b" not in message


@pytest.mark.parametrize("stage", [TRIAGE, CONTENT])
def test_mail_that_is_expunged_during_a_fetch_is_passed_over(bot, dovecot, stage):
    names = [dovecot.deliver(report(number)) for number in (1, 2, 3)]
    with Proxy(dovecot, Fault(stage, lambda: dovecot.file(names[1]).unlink())) as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert bot("fetch").stderr == ""
    assert prs(bot) == [1, 3]


@pytest.mark.parametrize("answer", [b"TAG NO not now\r\n", b"TAG OK nothing\r\n",
                                    b"* 1 FETCH (((\r\nTAG OK done\r\n"])
def test_a_refused_batch_is_fetched_singly_and_counted_once(bot, dovecot, answer):
    dovecot.deliver(report(1))
    dovecot.deliver(report(2, log="noise\n" * 20000))
    with Proxy(dovecot, Fault(rb"BODY.PEEK\[\]", answer)) as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert bot("fetch").stderr == ""
    assert proxy.faults[0].times == 0
    assert (prs(bot), duplicates(bot)) == ([1, 2], 0)


def test_an_answer_without_end_is_stopped(bot, dovecot):
    dovecot.deliver(report(1))
    with Proxy(dovecot, Fault(TRIAGE, b"* OK " + b"x" * 33 * 1024 * 1024)) as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert "limit of 32 MiB" in bot("fetch", code=75).stderr


def test_an_unreadable_mail_is_named_once_and_read_when_it_is_mended(bot, dovecot):
    names = [dovecot.deliver(report(number)) for number in (1, 2, 3)]
    dovecot.file(names[1]).chmod(0)
    watch(bot, dovecot)

    assert "UID 2" in bot("fetch").stderr
    assert bot("fetch").stderr == ""
    assert prs(bot) == [1, 3]
    assert "1 unreadable mail" in bot("status").stdout

    dovecot.file(names[1]).chmod(0o644)
    bot("fetch")
    assert prs(bot) == [1, 2, 3]
    assert "unreadable mail" not in bot("status").stdout


def test_an_unreadable_mail_in_a_large_batch_has_few_others_tried_singly(bot, dovecot):
    for number in range(1, 1400):
        dovecot.deliver(comment(number, "some-bot", "Done."))
    for number in (1, 2):
        dovecot.deliver(report(number))
    with Proxy(dovecot, Fault(rb"FETCH (\d+:1401|1400) ", b"TAG NO no\r\n", times=99)) as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert "UID 1400" in bot("fetch").stderr
    assert prs(bot) == [2]
    assert sum(b"FETCH" in command for command in proxy.commands) < 500
