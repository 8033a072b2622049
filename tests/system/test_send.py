"""The mail's form, the ways of sending, and the outbox."""
import email
import os
import re
import signal

import pytest

import mails
from mails import report
from smtp_server import CUT, STALL, SmtpServer

SECRET = "hunter2 #1"


@pytest.fixture(autouse=True)
def one_report(bot):
    bot.load(report(title="Größe " + "word " * 300, log=mails.compile_log() + "\n.\n.dot"))
    bot.now = "2026-03-04T01:00"


def login(bot, server, certificates, **settings):
    bot.mail_through(
        server,
        smtp={
            "user": "digest",
            "ca_file": certificates.ca_file,
            "password_command": f"echo '{SECRET}'",
            **settings,
        },
    )


@pytest.mark.parametrize(
    "form, types",
    [
        ("text", ["text/plain"]),
        ("html", ["text/html"]),
        ("both", ["multipart/alternative", "text/plain", "text/html"]),
    ],
)
def test_the_mail_is_correct_mime(bot, smtp, form, types):
    bot.mail_through(
        smtp,
        digest={
            "format": form,
            "from": '"Zoë, CI" <digest@example.org>',
            "subject_prefix": "[ü]",
            "reply_to": "team@example.org",
        },
    )
    bot("send")
    [mail] = smtp.take()
    assert [part.get_content_type() for part in mail.message.walk()] == types
    assert not any(part.defects for part in mail.message.walk())
    assert mail.raw.isascii() and not re.search(rb"(?<!\r)\n|\r(?!\n)", mail.raw)
    assert max(map(len, mail.raw.splitlines())) <= 998
    assert "Größe" in (mail.text or mail.html)
    assert mail["Subject"] == "[ü] Tue 3 Mar: 1 PR needs attention"
    assert (mail.sender, mail["From"].addresses[0].display_name) == (
        "digest@example.org",
        "Zoë, CI",
    )
    assert (mail["Auto-Submitted"], mail["List-Id"]) == (
        "auto-generated",
        "<botdigest.example.org>",
    )
    assert (mail["Reply-To"], mail["List-Unsubscribe"]) == ("team@example.org", None)
    assert mail.raw.startswith(b"Date: Wed, 04 Mar 2026 01:00:00 +0000\r\n")


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
@pytest.mark.parametrize(
    "auth, seen",
    [("password", ("digest", SECRET)), ("xoauth2", ("user=digest", f"auth=Bearer {SECRET}"))],
)
def test_it_logs_in_over_tls(bot, certificates, tls, auth, seen):
    with SmtpServer(certificates.good, tls, SECRET) as server:
        login(bot, server, certificates, auth=auth)
        assert "is ready" in bot("check").stdout and server.take() == []
        assert SECRET not in bot("send", "-v").stderr
        assert server.logins[-1] == seen and len(server.take()) == 1


@pytest.mark.parametrize("kind", ["wrong_name", "expired", "self_signed", None])
def test_a_server_that_cannot_be_trusted_gets_no_password(bot, certificates, kind):
    with SmtpServer(kind and getattr(certificates, kind), kind and "starttls", SECRET) as server:
        login(bot, server, certificates)
        assert ("certificate" if kind else "STARTTLS") in bot("send", code=77).stderr
        assert server.logins == []


@pytest.mark.parametrize(
    "offered, used",
    [
        ("PLAIN", "PLAIN"),
        ("LOGIN", "LOGIN"),
        ("GSSAPI NTLM LOGIN", "LOGIN"),
        ("CRAM-MD5 LOGIN XOAUTH2", "LOGIN"),
        ("GSSAPI DIGEST-MD5 CRAM-MD5 PLAIN", "PLAIN"),
        ("CRAM-MD5", "CRAM-MD5"),
        ("GSSAPI CRAM-MD5", "CRAM-MD5"),
    ],
)
def test_it_logs_in_whatever_else_the_server_offers(bot, certificates, offered, used):
    offered = offered.split()
    with SmtpServer(certificates.good, "starttls", SECRET, offered, {*offered} - {used}) as server:
        login(bot, server, certificates, user="digest@example.org")
        bot("check")
        bot("send")
        assert server.tried == [used, used] and len(server.take()) == 1


@pytest.mark.parametrize(
    "auth, offered, lacking",
    [("password", "GSSAPI XOAUTH2", "a password"), ("xoauth2", "PLAIN CRAM-MD5", "XOAUTH2")],
)
def test_a_server_with_no_fitting_login_gets_no_secret(bot, certificates, auth, offered, lacking):
    with SmtpServer(certificates.good, "starttls", SECRET, offered.split()) as server:
        login(bot, server, certificates, user="digest@example.org", auth=auth)
        assert f"offers no login with {lacking}" in bot("send", code=77).stderr
        assert server.tried == server.logins == []


def test_a_refused_password_is_not_tried_in_another_way(bot, certificates):
    with SmtpServer(certificates.good, "starttls", "another", ["CRAM-MD5", "PLAIN"]) as server:
        login(bot, server, certificates)
        bot("send", code=77)
        assert server.tried == ["PLAIN"]


def test_a_wrong_password_keeps_the_mail_and_is_not_repeated(bot, certificates):
    with SmtpServer(certificates.good, "starttls", "another") as server:
        login(bot, server, certificates)
        said = (
            bot("send", "-v", code=77).stderr + bot("status").stdout + bot("check", code=77).stdout
        )
        assert "refused the login" in said and "hunter2" not in said
        server.password = SECRET
        bot("send", "--retry")
        assert len(server.take()) == 1


@pytest.mark.parametrize(
    "stage, answer, code",
    [
        *(
            (stage, answer, 75)
            for stage in ("EHLO", "MAIL", "RCPT", "DATA")
            for answer in (CUT, STALL, "451 4.3.0 busy", "421 4.3.2 closing")
        ),
        ("RCPT", "550 5.1.1 no such list", 69),
        ("RCPT", "554 5.7.1 no relay", 69),
        ("DATA", "552 5.3.4 too big", 69),
    ],
)
def test_a_mail_that_is_not_taken_is_kept_and_sent_once_later(bot, smtp, stage, answer, code):
    bot.mail_through(smtp, smtp={"timeout": "1s"} if answer == STALL else {})
    smtp.fail(stage, answer)
    assert "1 mail waits" in bot("send", code=code).stderr
    assert "Outbox: 1 waiting" in bot("status").stdout
    smtp.mend()
    bot("send", now="2026-03-04T01:10")
    bot("send", now="2026-03-04T09:00")
    assert len(smtp.take()) == 1 and "Outbox: empty" in bot("status").stdout


def test_retries_back_off_to_four_hours_and_no_new_edition_is_made_meanwhile(bot, smtp):
    bot.mail_through(smtp)
    bot.load(mails.own_failure(101, time="2026-03-04T00:30"))
    smtp.fail("RCPT", "450 4.2.0 busy")
    bot("send", code=75)
    waits = []
    for _ in range(12):
        next_try = re.search(r"next (\S+ \S+)", bot("status").stdout)[1]
        waits.append((mails.moment(next_try) - mails.moment(bot.now)).seconds // 60)
        connections = smtp.connections
        bot("send", code=75)
        assert smtp.connections == connections
        bot.now = next_try
        bot("send", code=75)
    assert waits == [4, 8, 16, 32, 64, 128, *[240] * 6]
    assert "Outbox: 1 waiting" in bot("status").stdout
    smtp.mend()
    bot("send", "--retry")
    assert ["#101" in each.text for each in smtp.take()] == [False, True]


def test_an_edition_whose_text_is_refused_holds_up_no_later_one(bot, smtp):
    bot.mail_through(smtp)
    bot.load(mails.own_failure(101, time="2026-03-04T00:30"))
    smtp.fail("DATA", "554 5.7.1 a link in this mail is on a blocklist")
    bot("send", code=69)
    answers = iter(["554 5.7.1 a link in this mail is on a blocklist"])
    smtp.fault = lambda stage, address: next(answers, None) if stage == "DATA" else None
    assert "1 mail waits" in bot("send", now="2026-03-05T01:00", code=69).stderr
    assert ["#101" in each.text for each in smtp.take()] == [True]
    bot("send", "--retry", now="2026-03-05T01:05")
    assert ["#101" in each.text for each in smtp.take()] == [False]


def test_a_mail_whose_fate_is_unknown_goes_out_three_times_at_most(bot, smtp):
    bot.mail_through(smtp)
    smtp.fail("DONE", CUT)
    for _ in range(3):
        bot("send", "--retry", code=75)
    bot("send", "--retry")
    copies = smtp.take()
    assert len(copies) == 3 and len({each.raw for each in copies}) == 1
    assert "delivery unknown" in bot("status").stdout


def test_mending_the_lists_address_frees_its_edition(bot, smtp):
    bot.mail_through(smtp, to="comits@example.org")
    smtp.fail("RCPT", "550 5.1.1 unknown", "comits@example.org")
    bot("send", code=69)
    bot.mail_through(smtp)
    bot("send")
    assert [each.recipients for each in smtp.take()] == [[mails.LIST]]


@pytest.mark.parametrize(
    "ending, code", [("exit 75", 75), ("echo no route >&2; exit 68", 69), ("exec sleep 60", 75)]
)
def test_a_sendmail_program_gets_the_mail_and_may_fail(bot, ending, code):
    program = bot.write("sendmail", f"#!/bin/sh\ncat >/dev/null\n{ending}\n", 0o755)
    bot.configure(
        digest={"from": mails.SENDER, "to": mails.LIST}, smtp={"sendmail": program, "timeout": "2s"}
    )
    bot("send", code=code)
    program.write_text('#!/bin/sh\necho "$@" >>arguments\ncat >>sent\n')
    bot("send", "--retry")
    bot("send", "--retry")
    assert (bot.home / "arguments").read_text() == f"-i -f digest@example.org -- {mails.LIST}\n"
    assert (
        "needs attention" in email.message_from_bytes((bot.home / "sent").read_bytes())["Subject"]
    )


def test_the_greeting_has_a_full_host_name(bot, smtp):
    for settings in [{}, {"hostname": "ci.example.org"}, {"url": f"{smtp.url}/path.example.org"}]:
        bot.mail_through(smtp, smtp=settings)
        bot("check")
    assert "." in smtp.greetings[0] and smtp.greetings[1:] == ["ci.example.org", "path.example.org"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_never_leaves_sendmail_with_half_a_mail(bot, number):
    template = bot.write("t/digest.txt", "more than a pipe holds\n" * 20_000 + "the end\n")
    program = bot.write("sendmail", "#!/bin/sh\necho >started\nread line <go\ncat >sent\n"
                        "echo >done\n", 0o755)
    for name in ("started", "go", "done"):
        os.mkfifo(bot.home / name)
    bot.configure(digest={"from": mails.SENDER, "to": mails.LIST, "templates": template.parent,
                          "format": "text", "list_max_size": "1MB"}, smtp={"sendmail": program})
    with bot.start("send") as process:
        (bot.home / "started").read_text()
        process.send_signal(number)
    (bot.home / "go").write_text("\n")
    (bot.home / "done").read_text()
    assert (bot.home / "sent").read_text().endswith("the end\n")
