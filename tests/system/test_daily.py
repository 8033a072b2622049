"""The main job, from Dovecot to an SMTP server."""
import configparser

import pytest

import mails
from dovecot import Dovecot
from mails import own_failure, report
from rig import need_shared
from subscriptions import prs
from test_manual import blocks


def as_mail(page, time):
    subject, _, _, _, body = page.read_text().split("\n", 4)
    return mails.mail(subject, "\n" + body, time, "LLVM Continuous Integration")


def invented_reports():
    """Three reports, and what their digest must say."""
    return ([report(100, "a"), report(101, "b", log=mails.lit_log()),
             report(102, "c", log=mails.DISK_LOG)],
            ["#100", "Ranges.cpp:71", "undeclared identifier", "#101", "CodeGen/merge.ll",
             "CHECK not found", "w-c", "No space left on device"])


def real_reports():
    pages = sorted(need_shared("data/real").glob("pr*.txt"))
    return ([as_mail(page, mails.NOON) for page in pages],
            ["#120455", "ThinLTO/X86/memprof-missing-callsite.ll", "shell parser error",
             "#208009", "MergeFunctionsTest.TrueOutputModuleTest", "SIGSEGV", "#105473",
             "MemProfilerTest.cpp:71", "class template argument deduction failed"])


@pytest.mark.parametrize("detail", [None, "full"])
@pytest.mark.parametrize("sample", [invented_reports, real_reports])
def test_reports_arrive_as_one_digest_and_only_once(bot, dovecot, smtp, sample, detail):
    reports, phrases = sample()
    for mail in [*reports, reports[0]]:
        dovecot.deliver(mail)
    trust = None if sample is real_reports else mails.MASTER
    bot.mail_through(smtp, digest={"detail": detail},
                     source_llvm=bot.imap_source(dovecot, trust=trust))

    done = bot("run", now="2026-03-04T00:05Z")

    assert done.stdout + done.stderr == ""
    [digest] = smtp.take()
    assert digest.recipients == [mails.LIST]
    for expected in [*phrases, "3 failed builds on 3 builders"]:
        assert expected in digest.words and expected in digest.html
    for part in (digest.words, digest.html):
        assert ("1 duplicate mail dropped" in part) == (detail == "full")
        if detail == "full":
            assert all(f"#{pr['number']}" in part for pr in bot.json("digest", "--all")["prs"])
    bot("run", now="2026-03-04T00:06Z")
    bot("run", now="2026-03-05T00:06Z")
    assert smtp.take() == []


def test_the_manuals_config_mails_the_real_reports(bot, dovecot, smtp):
    reports, phrases = real_reports()
    for mail in reports:
        dovecot.deliver(mail)
    manual = configparser.ConfigParser()
    manual.read_string(blocks("docs/operating.md", "ini")[0])
    manual.read_dict({"source llvm": bot.imap_source(dovecot), "smtp": {"url": smtp.url}})
    with bot.configure().open("w") as file:
        manual.write(file)
    # Not `run`, which would ask LLVM's Buildbot.
    bot("fetch", now="2026-03-04T00:05Z")
    bot("send", now="2026-03-04T00:05Z")
    [digest] = smtp.take()
    assert all(phrase in digest.words for phrase in phrases)


def test_a_late_report_comes_in_the_next_edition(bot, dovecot, smtp):
    bot.mail_through(smtp, source_llvm=bot.imap_source(dovecot))
    dovecot.deliver(own_failure(100))
    bot("run", now="2026-03-04T00:05Z")
    dovecot.deliver(own_failure(101, time="2026-03-03T23:50"))
    bot("run", now="2026-03-04T00:20Z")
    [first] = smtp.take()

    bot("run", now="2026-03-05T00:05Z")

    [second] = smtp.take()
    assert (prs(first), prs(second)) == ({100}, {101})
    assert "Open from earlier days: #100\n" in second.text
    assert "on 3 Mar at 23:50" in second.words


def test_a_wrong_certificate_gets_no_password_and_no_digest_goes_out(bot, certificates, smtp):
    with Dovecot(certificates.wrong_name) as impostor:
        bot.mail_through(smtp, source_llvm=bot.imap_source(impostor))
        bot.load(report())
        done = bot("run", now="2026-03-04T00:05Z", code=77)
        assert "user=<digest>" not in impostor.log()
    assert "certificate" in done.stderr and impostor.password not in done.stderr
    assert smtp.take() == []
