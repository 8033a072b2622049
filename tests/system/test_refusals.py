"""What refusals and bounces do to a subscription."""
import itertools

import pytest

import bounces
import mails
from rig import rounds, seeded
from subscriptions import ADA, BO, subscribers

SERIALS = itertools.count()
PAGES = "https://example.org/subscribe"
GONE = "550 5.1.1 no such user"
DEAD, MAYBE_DEAD, OTHER = "dead", "maybe dead", "other"
ANSWERS = {
    "550 5.1.1 <spam-filter@example.org>: no such user": DEAD,
    "550 5.1.2 Bad destination system": DEAD,
    "553 5.1.3 Bad address syntax": DEAD,
    "551 5.1.6 The recipient has moved": DEAD,
    "550 5.1.10 Recipient not found by address lookup": DEAD,
    "550 5.1.0 - Unknown address error 550-'5.1.1 no such user'": DEAD,
    "550 5.1.90 You have reached your daily limit for message recipients": OTHER,
    "501 5.1.7 Bad address": OTHER,
    "553 5.1.8 Domain does not exist": OTHER,
    "550 5.1.1 <digest@example.org>: Sender address rejected: unknown": OTHER,
    "550 5.1.0 Your address 192.0.2.1 is on a blocklist": OTHER,
    "550 5.1.0 SPF check failed": OTHER,
    "550 5.1.0 - Unknown address error 550-'5.2.2 over quota'": OTHER,
    "554 5.7.1 Refused": OTHER,
    "552 Mailbox is full": OTHER,
    "550 5.4.1 Recipient address rejected: Access denied": MAYBE_DEAD,
    "550 5.5.0 Requested action not taken: mailbox unavailable": MAYBE_DEAD,
    "550 5.2.1 The account is disabled": MAYBE_DEAD,
    "554 delivery error from 5.1.1.9": MAYBE_DEAD,
    "550 Unrouteable address": MAYBE_DEAD,
}


class Week:
    """Daily editions for subscribers, some of whom the server refuses or bounces."""

    def __init__(self, bot, smtp, addresses, to=None, **settings):
        self.bot, self.smtp, self.mailbox = bot, smtp, bot.write("requests.mbox", b"")
        bot.mail_through(smtp, to=to, source_requests={"url": self.mailbox},
                         subscriptions={"source": "requests", **settings})
        bot.load(*(mails.own_failure(day, time=f"2026-03-{day:02}T12:00") for day in range(1, 20)))
        for address in addresses:
            bot("subscribe", address, now="2026-03-01T01:00")

    def run(self, day, bounce=lambda sent: None):
        """Sends a day's editions, and reads the bounces. Returns who is suspended."""
        self.bot("run", now=f"2026-03-{day:02}T00:05", code=(0, 69))
        return self.read(day, *map(bounce, self.smtp.take()))

    def read(self, day, *reports):
        texts = [f"Message-ID: <{next(SERIALS)}@example.org>\n{text}".encode()
                 for text in reports if text]
        if texts:
            with self.mailbox.open("ab") as file:
                file.write(mails.mbox(texts))
            self.bot("run", now=f"2026-03-{day:02}T00:07")
        return {address for address, each in subscribers(self.bot).items() if each["suspended"]}


def refusing(smtp, answers, way):
    """Sets the server up, and returns the `bounce` for Week.run."""
    if way in ("RCPT", "DATA"):
        smtp.fault = lambda stage, address: answers.get(address) if stage == way else None
        return lambda sent: None
    return lambda sent: sent.recipients[0] in answers and way(sent, answers[sent.recipients[0]])


@pytest.mark.parametrize("way", ["RCPT", "DATA", *bounces.FORMS])
def test_each_answer_has_one_meaning_however_it_comes(bot, smtp, way):
    answers = {f"reader{n}@example.org": answer for n, answer in enumerate(ANSWERS)}
    week, bounce = Week(bot, smtp, [BO, *answers]), refusing(smtp, answers, way)

    def suspended(day):
        return {answers[address] for address in week.run(day, bounce)}

    dead = {answer for answer, kind in ANSWERS.items() if kind == DEAD}
    assert suspended(2) == suspended(8) == dead
    assert suspended(10) == {answer for answer, kind in ANSWERS.items() if kind != OTHER}
    for address, each in subscribers(bot).items():
        assert not each["suspended"] or answers[address] in each["suspended"]
        assert "127.0.0.1" not in str(each["suspended"])


@pytest.mark.parametrize("way", ["RCPT", "MAIL", bounces.standard])
def test_nobody_is_suspended_while_everybody_is_refused(bot, smtp, way):
    week = Week(bot, smtp, [ADA, BO])
    bounce = refusing(smtp, dict.fromkeys([ADA, BO], "554 no"), "RCPT" if way == "MAIL" else way)
    if way == "MAIL":
        smtp.fail("MAIL", "550 5.1.1 unknown")
    assert [week.run(day, bounce) for day in (2, 6, 10, 18)] == [set()] * 4


@pytest.mark.parametrize("way, suspended", [("RCPT", set()), (bounces.standard, {ADA})])
def test_the_only_subscriber_is_suspended_by_bounces_alone(bot, smtp, way, suspended):
    week, bounce = Week(bot, smtp, [ADA]), refusing(smtp, {ADA: "554 no"}, way)
    assert [week.run(day, bounce) for day in (2, 10)] == [set(), suspended]


@pytest.mark.parametrize("way", ["RCPT", bounces.standard])
def test_the_week_starts_again_after_a_delivery_and_after_resuming(bot, smtp, way):
    answers = {ADA: "554 no"}
    week, bounce = Week(bot, smtp, [ADA, BO]), refusing(smtp, answers, way)
    week.run(2, bounce)
    answers.clear()
    week.run(4, bounce)
    answers[ADA] = "554 no"
    assert [week.run(day, bounce) for day in (6, 11, 14)] == [set(), set(), {ADA}]
    bot("run", now="2026-03-14T00:09")
    bot("subscribe", ADA, now="2026-03-14T12:00")
    assert week.run(15, bounce) == set()


def delay_notice(sent):
    return bounces.qmail(sent, "550 5.1.1").replace("has given up", "will keep trying")


def absence_notice(sent):
    return (f"Return-Path: <>\nFrom: {ADA}\nAuto-Submitted: auto-replied\nSubject: Away\n"
            f"In-Reply-To: {sent['Message-ID']}\n\n{ADA} is away. Call 555-0100.\n")


def forged_in_the_returned_mail(sent):
    return (f"{bounces.HEAD}\nDelayed.\n\n{bounces.returned(sent)}\n"
            + bounces.status_fields(sent, "550 5.1.1"))


@pytest.mark.parametrize("notice", [
    delay_notice, absence_notice, forged_in_the_returned_mail,
    lambda sent: bounces.standard(sent, "550 5.1.1", "delayed"),
    lambda sent: bounces.qmail(sent, "550 5.1.1").replace("<digest.", "<other."),
    lambda sent: bounces.qmail(sent, "550 5.1.1").replace(f"<{ADA}>:", "")])
def test_what_is_no_final_bounce_of_our_mail_suspends_nobody(bot, smtp, notice):
    week = Week(bot, smtp, [ADA])
    assert [week.run(day, notice) for day in (2, 10)] == [set(), set()]


def only_ada(report):
    return lambda sent: sent.recipients == [ADA] and report(sent)


@pytest.mark.parametrize("form", [bounces.standard, bounces.encoded, bounces.exim, bounces.qmail])
@pytest.mark.parametrize("relay, settings", [(bounces.with_new_id, {}),
                                             (bounces.with_token_only, {"url": PAGES})])
def test_a_bounce_counts_though_a_relay_replaced_the_message_id(bot, smtp, form, relay, settings):
    week = Week(bot, smtp, [ADA, BO], **settings)
    assert week.run(2, only_ada(lambda sent: form(relay(sent), GONE))) == {ADA}


@pytest.mark.parametrize("form", [bounces.standard, bounces.exim])
@pytest.mark.parametrize("relay", [bounces.with_new_id, bounces.with_token_only])
def test_an_address_that_forwards_to_a_dead_one_is_suspended_after_a_week(bot, smtp, form, relay):
    week = Week(bot, smtp, [ADA, BO, "home@example.org"], url=PAGES)
    bounce = only_ada(lambda sent: form(bounces.forwarded(relay(sent)), GONE))
    assert [week.run(day, bounce) for day in (2, 3, 8, 10)] == [set(), set(), set(), {ADA}]


REPORTS = [bounces.feedback, lambda sent: bounces.standard(sent, GONE)]


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_without_proof_changes_nothing(bot, smtp, report):
    week = Week(bot, smtp, [ADA], url=PAGES)
    forged = only_ada(lambda sent: report(bounces.with_wrong_token(sent)))
    assert [week.run(day, forged) for day in (2, 10)] == [set(), set()]


@pytest.mark.parametrize("report", REPORTS)
def test_the_lists_public_mail_proves_nothing_against_a_subscriber(bot, smtp, report):
    week = Week(bot, smtp, [ADA], to=ADA)
    bot("run", now="2026-03-02T00:05")
    [public] = [sent for sent in smtp.take() if not sent["List-Unsubscribe"]]
    assert week.read(2, report(public)) == set()


@pytest.mark.parametrize("report", REPORTS)
def test_one_mail_counts_once_whatever_the_proof(bot, smtp, report):
    week = Week(bot, smtp, [ADA], url=PAGES)
    bot("run", now="2026-03-02T00:05")
    [first] = smtp.take()
    assert week.read(2, report(bounces.with_token_only(first))) == {ADA}
    bot("subscribe", ADA, now="2026-03-02T12:00")
    bot("run", now="2026-03-03T00:05")
    [second] = smtp.take()
    assert week.read(3, report(first), report(bounces.with_token_only(first))) == set()
    assert week.read(3, report(bounces.with_token_only(second))) == {ADA}


@pytest.mark.parametrize("kind, stops", [("abuse", True), ("Fraud", True), ("not-spam", False),
                                         ("auth-failure", False), ("virus", False)])
def test_only_a_complaint_stops_the_mail(bot, smtp, kind, stops):
    week = Week(bot, smtp, [ADA, BO])
    report = only_ada(lambda sent: bounces.feedback(sent, kind))
    assert [week.run(day, report) for day in (2, 10)] == [{ADA} if stops else set()] * 2
    assert ("marked as spam" in bot("status").stdout) == stops


def test_a_complaint_counts_even_about_a_forgotten_mail(bot, smtp):
    week = Week(bot, smtp, [ADA], url=PAGES)
    bot("run", now="2026-03-02T00:05")
    old = bounces.changed(bounces.with_token_only(smtp.take()[0]), rb"Mar 2026 ", b"Jan 2026 ")
    assert week.read(2, bounces.standard(old, GONE)) == set()
    assert week.read(2, bounces.feedback(old)) == {ADA}


def test_the_returned_text_cannot_pose_as_a_complaint(bot, smtp):
    week = Week(bot, smtp, [ADA])
    assert week.run(2, lambda sent: absence_notice(sent) + "\nFeedback-Type: abuse\n") == set()


def test_a_sendmail_programs_refusal_counts_without_its_other_words(bot):
    program = bot.write("sendmail", "#!/bin/sh\ncat >/dev/null\necho 'server: 550 5.1.1 gone\n"
                        "could not send (account from /etc/private)' >&2\nexit 65\n", 0o755)
    bot.configure(digest={"from": mails.SENDER}, smtp={"sendmail": program})
    bot.load(mails.report())
    bot("subscribe", ADA, now="2026-03-03T01:00")
    bot("send", now="2026-03-04T01:00")
    assert subscribers(bot)[ADA]["suspended"] == "the mail server said: 550 5.1.1 gone"


def test_damaged_bounces_stop_no_run_and_suspend_no_bystander(bot, smtp):
    week, draw = Week(bot, smtp, [ADA, BO]), seeded()
    bot("run", now="2026-03-02T00:05")
    sent = smtp.take()[0]

    def damaged():
        lines = draw.choice(bounces.FORMS)(sent, draw.choice(list(ANSWERS))).encode().split(b"\n")
        for _ in range(draw.randrange(1, 6)):
            at = draw.randrange(min(len(lines), 40))
            lines[at] = draw.choice([b"", draw.randbytes(20), lines[at][:9], draw.choice(lines),
                                     lines[at] * 200])
        return b"\n".join(lines[:draw.randrange(1, 2 * len(lines))]) + b"\n"

    week.mailbox.write_bytes(mails.mbox(damaged() for _ in range(rounds(200, 5000))))
    assert week.run(3) == {ADA}
