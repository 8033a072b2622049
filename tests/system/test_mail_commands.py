"""Self-service by mail, and bounces."""
import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest

import mails
from subscriptions import (ADA, BO, REQUESTS, TODAY, TOMORROW, alerts, prs, rules, subscribers,
                           token)


class Mailbox:
    """The command mailbox, as a Maildir. mailbox(...) delivers, runs, and gives what was sent."""

    def __init__(self, bot, smtp):
        self.bot, self.smtp, self.count = bot, smtp, 0
        self.folder = bot.home / "requests"
        for part in ("cur", "new", "tmp"):
            (self.folder / part).mkdir(parents=True)
        bot.now = TODAY
        self.configure()

    def configure(self, source=None, digest=None, to=None, **settings):
        self.bot.mail_through(self.smtp, to, digest, source_requests=source or {"url": self.folder},
                              subscriptions={"address": REQUESTS, "source": "requests", **settings})

    def deliver(self, mail):
        (self.folder / f"new/mail{self.count}").write_bytes(mail)

    def __call__(self, *messages, **options):
        for mail in messages:
            self.count += 1
            self.deliver(mail)
        self.bot("run", **options)
        return self.smtp.take()


@pytest.fixture
def mailbox(bot, smtp):
    return Mailbox(bot, smtp)


@pytest.fixture
def edition(bot, mailbox):
    """Ada's first, with her tokens in its links."""
    mailbox.configure(url="https://example.org/s")
    bot.load(mails.report())
    bot("subscribe", ADA, "--builder", "linux")
    bot.now = TOMORROW
    [sent] = mailbox()
    return sent


def command(subject, body="", sender=ADA, **details):
    return mails.mail(subject, body, From=sender, To=REQUESTS, **details)


def reply(delivery, words="", mark="> ", **details):
    quoted = "".join(mark + line for line in delivery.text.splitlines(True))
    return command(f"Re: {delivery['Subject']}", f"{words}\n\n{quoted}", **details)


def one_click(edition, **details):
    subject = re.search(r"\?subject=([^>]+)", edition["List-Unsubscribe"])[1]
    return command(unquote(subject), "Sent for you by your provider.", **details)


def bounce(message_id, status="5.1.1", action="failed", recipient=ADA, said="550 no such user",
           returned="text/rfc822-headers", original=""):
    return (f"Return-Path: <>\nFrom: MAILER-DAEMON@example.org\nSubject: Undelivered Mail\n"
            f"Date: Wed, 4 Mar 2026 00:06:00 +0000\nMIME-Version: 1.0\n"
            f"Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
            f"--b\n\nunsubscribe\n--b\nContent-Type: message/delivery-status\n\n"
            f"Reporting-MTA: dns; example.org\n\n{original}Final-Recipient: rfc822; {recipient}\n"
            f"Action: {action}\nStatus: {status}\nDiagnostic-Code: smtp;\n {said}\n\n"
            f"--b\nContent-Type: {returned}\n\nMessage-ID: {message_id}\nSubject: x\n\n--b--\n"
            ).encode()


def test_by_mail_from_signing_up_to_leaving(bot, mailbox, dovecot):
    mailbox.configure(bot.imap_source(dovecot))
    mailbox.deliver = dovecot.deliver
    bot.load(mails.own_failure(101), mails.own_failure(102, "mac", author=mails.BO))

    [question] = mailbox(command("subscribe", "author: Ada Example", Message_ID="<1@example.org>",
                                 Reply_To=BO))
    assert question.recipients == [ADA] and rules(bot) == {}
    assert 'Add the rule "author Ada Example"' in question.text
    assert [question[name] for name in ("Reply-To", "In-Reply-To", "Auto-Submitted")] == [
        REQUESTS, "<1@example.org>", "auto-replied"]
    [welcome] = mailbox(reply(question))
    assert "Rule 1: author Ada Example" in welcome.text

    bot.now = TOMORROW
    [edition] = mailbox()
    assert prs(edition) == {101} and REQUESTS in edition.words

    [question] = mailbox(command("unsubscribe"))
    assert rules(bot) == {ADA: ["author Ada Example"]}
    [goodbye] = mailbox(reply(question, "yes"))
    assert f"{ADA} is not subscribed" in goodbye.text and rules(bot) == {}


def test_a_confirmation_keeps_every_change_and_works_once(bot, mailbox):
    [question] = mailbox(command("", "subscribe pr 1 weekly\nsubscribe author \"O'Example, A\""))
    mailbox(command(f"confirm {token(question, 'confirm').upper()}", sender="ada@example.com"))
    assert rules(bot) == {ADA: ["pr 1", "author O'Example, A"]}
    assert subscribers(bot)[ADA]["every"] == "week"
    bot("unsubscribe", ADA)
    assert mailbox(reply(question)) == [] and rules(bot) == {}


def test_alerts_are_turned_on_and_off_by_mail(bot, mailbox):
    [question] = mailbox(command("subscribe author ada, alert me at once"))
    assert 'Add the rule "author ada" with alerts' in question.text
    [answer] = mailbox(reply(question))
    assert "Welcome" in answer["Subject"] and "due on Wed 4 Mar at 00:00 UTC" in answer.words
    for words, expected in [("subscribe author ada\nsubscribe pr 7", [True, False]),
                            ("set alerts on", [True, True]),
                            ("stop alerts for rule 2", [True, False]),
                            ("unsubscribe from alerts", [False, False])]:
        [answer] = mailbox(reply(answer, words))
        assert list(alerts(bot).values()) == expected
    [answer] = mailbox(command("set alerts off", sender=BO))
    assert f"{BO} is not subscribed" in answer.text


def test_preferences_may_come_before_the_first_rule(bot, mailbox):
    [question] = mailbox(command("", "set every week\nsubscribe pr 7"))
    mailbox(reply(question))
    assert rules(bot) == {ADA: ["pr 7"]}


@pytest.mark.parametrize("words", ["subscribe", "subscribe with alerts", "set every week"])
def test_a_command_that_names_no_rule_never_means_everything(bot, mailbox, words):
    [answer] = mailbox(command(words))
    assert "say what to follow" in answer.words
    mailbox(reply(answer, "yes"))
    assert rules(bot) == {}


def test_removing_the_last_rule_is_announced_and_replacing_it_ends_nothing(bot, mailbox, edition):
    [answer] = mailbox(reply(edition, "unsubscribe rule 1\nsubscribe builder mac"))
    assert "Rule 1: builder mac" in answer.text
    assert token(answer, "manage") == token(edition, "manage")
    [question] = mailbox(command("unsubscribe builder mac"))
    assert "it ends your subscription" in question.words
    [answer] = mailbox(reply(question))
    assert "its last rule" in answer.words and rules(bot) == {}


def test_a_token_of_an_ended_subscription_does_not_change_the_next(bot, mailbox, edition):
    bot("unsubscribe", ADA)
    bot("subscribe", ADA, "--pr", "7")
    mailbox(one_click(edition, Auto_Submitted="auto-replied"), reply(edition, "subscribe pr 8"))
    assert rules(bot) == {ADA: ["pr 7"]}


@pytest.mark.parametrize("words", [
    "subscribe to our prize at https://prize.example.com", "subscribe prize.example.com",
    'subscribe timezone "claim your prize"', "subscibe and claim your prize",
    "subscribe prize.example.com/x@example.org", "subscribe author Claim Big prize"])
def test_an_answer_to_a_mail_without_a_token_carries_no_message(mailbox, words):
    [answer] = mailbox(command(words))
    assert "prize" not in answer.text


def test_a_forged_expired_or_declined_confirmation_changes_nothing(bot, mailbox):
    first, second = mailbox(command("subscribe pr 1"), command("subscribe pr 2"))
    real = token(first, "confirm")
    [answer] = mailbox(command(f"confirm {real[:-1]}{'1' if real[-1] == '0' else '0'}", sender=BO))
    assert answer.recipients == [BO] and "not one of ours" in answer.words
    assert mailbox(reply(second, "No, that was not me.")) == []
    [answer] = mailbox(reply(first, time="2026-03-06T13:00"), now="2026-03-06T13:01Z")
    assert "expired" in answer.words and rules(bot) == {}


def test_a_reply_that_quotes_a_token_needs_no_confirmation(bot, mailbox, edition):
    [answer] = mailbox(reply(edition, "subscribe pr 7\nunsubscribe builder linux"))
    assert rules(bot) == {ADA: ["pr 7"]} and 'Done: Add the rule "pr 7"' in answer.text
    [answer] = mailbox(reply(answer, "subscribe pr 8\nunsubscribe rule 9"))
    assert rules(bot) == {ADA: ["pr 7"]} and "has no rule 9" in answer.words
    mailbox(reply(answer, "unsubscribe"))
    [question] = mailbox(reply(answer, "subscribe pr 9"))
    assert rules(bot) == {} and "confirm" in question["Subject"]


def test_a_token_is_good_only_for_its_address_and_purpose(bot, mailbox, edition):
    [answer] = mailbox(reply(edition, "unsubscribe", sender=BO))
    assert answer.recipients == [BO] and ADA not in answer.text
    [question] = mailbox(command(f"subscribe pr 7 {token(edition, 'unsubscribe')}"))
    assert "confirm" in question["Subject"] and rules(bot) == {ADA: ["builder linux"]}


def test_our_own_words_quoted_without_marks_are_no_commands(bot, mailbox, edition):
    [answer] = mailbox(command("help"))
    assert "subscribe author YOUR-LOGIN" in answer.text and "Rule 1: builder linux" in answer.text
    assert mailbox(*[reply(each, "Thanks!", mark="") for each in (answer, edition)]) == []
    assert rules(bot) == {ADA: ["builder linux"]}


def test_a_reply_to_an_alert_can_stop_alerts_and_its_own_words_are_no_commands(bot, mailbox):
    mailbox.configure(url="https://example.org/s")
    bot("subscribe", ADA, "--author", "ada", "--alert")
    bot.load(mails.created(100, files=["llvm/lib/Analysis/Ranges.cpp"]), mails.report())
    [alert] = mailbox()
    assert mailbox(reply(alert, "Thanks!", mark="")) == []
    mailbox(reply(alert, "No more alerts, please."))
    assert alerts(bot) == {"author ada": False}


@pytest.mark.parametrize("marks, answers", [({}, 1), ({"Auto_Submitted": "auto-replied"}, 0)])
def test_the_list_unsubscribe_mail_works_at_once_from_any_address(bot, mailbox, edition, marks,
                                                                  answers):
    sent = mailbox(one_click(edition, sender="relay@example.com", **marks))
    assert rules(bot) == {} and [each.recipients for each in sent] == [[ADA]] * answers


def test_a_mistake_is_answered_by_name(bot, mailbox):
    sent = mailbox(command("subscribe timezone Mars/Base"), command(f"subscribe {BO}"),
                   command("subscribe pr X", sender=BO).replace(
                       b"pr X", b"pr =?utf-8?q?1=0D=0ABcc:_c@example.org?="))
    assert sorted(each.recipients for each in sent) == [[ADA], [ADA], [BO]]
    said = " ".join(each.words for each in sent)
    assert '"Mars/Base"' in said and f"names {BO}" in said and '"Bcc:"' in said
    assert all("Nothing was changed" in each["Subject"] and not each["Bcc"] for each in sent)


def test_programs_lists_and_spam_are_never_answered_and_confirm_nothing(bot, mailbox):
    mailbox.configure(to=mails.LIST, confirmations_per_address=100)
    [question] = mailbox(command("subscribe everything"))
    marks = [{"Auto_Submitted": "auto-generated"}, {"Precedence": "bulk"}, {"Return_Path": "<>"},
             {"List_Id": "<x.example.org>"}, {"X_Autoreply": "yes"}, {"X_Spam_Flag": "YES"},
             {"sender": "MAILER-DAEMON@example.org"}, {"sender": "x-request@example.org"}]
    assert mailbox(
        *[command("help", str(mark), **mark) for mark in marks],
        *[reply(question, str(mark), **mark) for mark in marks],
        command(f"Automatic reply: {question['Subject']}"), question.raw,
        *[command("subscribe", sender=each) for each in (mails.LIST, mails.SENDER, f"{ADA}, {BO}")],
        command("Cheap watches", "Buy now.")) == []
    assert rules(bot) == {}


def test_nobody_can_flood_a_stranger(mailbox):
    mailbox.configure(confirmations_per_day=5)
    aliases = [ADA, "a.da@example.org", "ada+1@example.org", "ADA+2@example.org"]
    assert len(mailbox(*[command(word, sender=alias) for alias in aliases
                         for word in ("subscribe", "help", "show")])) == 3
    assert len(mailbox(*[command("help", sender=f"s{n}@example.org") for n in range(9)])) == 2
    assert len(mailbox(command("help", "again"), now="2026-03-04T13:01Z")) == 1


def test_who_confirms_can_go_on_asking(bot, mailbox):
    for pr in range(1, 6):
        [question] = mailbox(command(f"subscribe pr {pr}"))
        mailbox(reply(question))
    assert len(rules(bot)[ADA]) == 5


def test_even_a_valid_token_gets_only_so_many_answers(mailbox, edition):
    assert len(mailbox(*[reply(edition, f"show\n\n{n}") for n in range(25)])) == 20


def test_a_flood_does_not_keep_a_subscriber_from_leaving(bot, mailbox, edition):
    mailbox(*[command("help", str(n)) for n in range(4)])
    assert len(mailbox(one_click(edition))) == 1 and rules(bot) == {}


def test_a_redelivery_or_a_rescan_repeats_nothing(bot, mailbox, edition):
    mail = one_click(edition)
    assert len(mailbox(mail, command("help", sender=BO, time=None))) == 2
    bot("subscribe", ADA)
    assert mailbox(b"Received: by example.org\r\n" + mail.replace(b"\n", b"\r\n")) == []
    for now in (TOMORROW, "2026-06-01T00:00Z", "2026-06-02T00:00Z"):
        with closing(sqlite3.connect(bot.db)) as store, store:
            store.execute("UPDATE sources SET cursor = NULL")
        assert mailbox(now=now) == [] and rules(bot) == {ADA: ["everything"]}


def test_a_first_read_passes_over_old_mail_but_an_outage_loses_none(mailbox):
    assert mailbox(command("help", time="2023-01-01T00:00"),
                   command("show", time="2026-02-20T00:00")) == []
    assert len(mailbox(command("help", time="2026-03-04T00:00"), now="2026-03-14T00:00Z")) == 1


def test_a_command_that_cannot_be_answered_waits_for_the_next_run(bot, mailbox):
    template = bot.write("templates/subscribe/confirm.txt", "{{#open}}")
    mailbox.configure(digest={"templates": bot.home / "templates"})
    assert mailbox(command("help"), command("subscribe everything"), code=78) == []
    assert "confirm.txt" in bot("status").stdout
    template.unlink()
    assert len(mailbox()) == 2


def test_a_broken_command_mailbox_fails_the_run_but_holds_no_edition(bot, mailbox):
    mailbox.configure({"url": bot.home / "absent"})
    bot.load(mails.report())
    bot("subscribe", ADA)
    [edition] = mailbox(now=TOMORROW, code=66)
    assert prs(edition) == {100} and "Incomplete" not in edition.text


def test_without_an_address_only_bounces_are_read(bot, mailbox, edition):
    mailbox.configure(address=None)
    assert mailbox(command("help"), bounce(edition["Message-ID"])) == []
    assert subscribers(bot)[ADA]["state"] == "suspended"


@pytest.mark.parametrize("details", [
    {}, {"returned": "message/rfc822", "recipient": "<ADA@example.org>"},
    {"status": "5.0.0", "said": "550 5.1.1 no such user"},
    {"original": f"Original-Recipient: rfc822;{ADA}\n", "recipient": "forwarded@example.com"}])
def test_a_report_of_a_dead_address_suspends_it(bot, mailbox, edition, details):
    assert mailbox(bounce(edition["Message-ID"], **details)) == []
    assert all("no such user" in bot(name).stdout for name in ("status", "subscribers"))
    bot("subscribe", ADA, "--builder", "linux")
    mailbox(bounce(edition["Message-ID"], **details))
    assert subscribers(bot)[ADA]["state"] == "active"


def test_temporary_policy_and_unmatched_reports_suspend_nobody(bot, mailbox, edition):
    bot("subscribe", BO, "--builder", "mac")
    ours = edition["Message-ID"]
    assert mailbox(bounce(ours, "4.1.1"), bounce(ours, action="delayed"), bounce(ours, "5.2.2"),
                   bounce(ours, "5.7.1", said="550 5.1.1"), bounce(ours, "5.1.8"),
                   bounce(ours, recipient=BO), bounce("<guessed@example.org>")) == []
    assert {each["state"] for each in subscribers(bot).values()} == {"active"}


def test_a_verbose_run_names_each_mail_that_it_reads(bot, mailbox):
    mailbox.deliver(command("help"))
    assert "mail0: read from the command mailbox" in bot("-v", "run").stderr
    assert "command mailbox" not in bot("-v", "run").stderr
