"""Subscribes every author with alerts, and compares their mail with what really happened."""
import email
import email.policy
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from email.message import EmailMessage

from .drive import Installation
from .records import Farm, FarmFault
from .score import Score

CHANGE = r"(#\d+|\b[0-9a-f]{10}\b)"


@dataclass
class Mail:
    login: str
    time: datetime
    kind: str  # "accusation", "suspicion", "other alert" or "edition"
    changes: set[str]  # those that it says are open, as "#100" or ten digits of a SHA


def read(raw: bytes, time: datetime) -> Mail:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    assert isinstance(message, EmailMessage)
    body = message.get_body(("plain",))
    assert isinstance(body, EmailMessage)
    text, login = str(body.get_content()), str(message["To"]).split("@")[0]
    if message["X-Botdigest"] == "edition":
        unresolved = re.split(r"(?m)^(?:YOURS, ALREADY|ON YOUR PRS, BUT|HANDLED|NOISE)", text)[0]
        return Mail(login, time, "edition", set(re.findall(CHANGE, unresolved)))
    if "The log:" not in text:
        return Mail(login, time, "other alert", set())
    kind = "accusation" if "Likely this" in text else "suspicion"
    return Mail(login, time, kind, set(re.findall(CHANGE, str(message["Subject"]))[:1]))


def label(fault: FarmFault) -> str:
    pull = fault.fault.culprit
    assert pull
    return f"#{pull.number}" if pull.number else pull.sha[:10]


class Readers:
    """Each has signed up with their login, from the address that they commit with."""

    def __init__(self, farm: Farm, bot: Installation, now: datetime) -> None:
        self.farm, self.outbox = farm, bot.folder / "sent"
        self.mails: list[Mail] = []
        self.logins = {x.email.split("@")[0]: x.login for x in farm.world.people}
        self.outbox.mkdir()
        sendmail = bot.folder / "sendmail"
        sendmail.write_text(f'#!/bin/sh\ncat >"$(mktemp -p "{self.outbox}")"\n')
        sendmail.chmod(0o700)
        with (bot.folder / "config").open("a") as config:
            config.write(f"[digest]\nfrom = digest@example.org\n[smtp]\nsendmail = {sendmail}\n")
        rows = "".join(f"{each.email},{each.login},yes\n" for each in farm.world.people)
        (bot.folder / "readers.csv").write_text("address,author,alert\n" + rows)
        bot.call(now, "subscribe", "--csv", str(bot.folder / "readers.csv"))

    def collect(self, now: datetime) -> None:
        for path in self.outbox.iterdir():
            mail = read(path.read_bytes(), now)
            mail.login = self.logins[mail.login]
            self.mails.append(mail)
            path.unlink()

    def faults_in(self, mail: Mail) -> list[FarmFault]:
        """The reader's real breakages that it tells of."""
        return [
            each
            for each in self.farm.faults
            if each.fault.culprit
            and each.fault.culprit.author.login == mail.login
            and label(each) in mail.changes
        ]

    def is_useful(self, mail: Mail) -> bool:
        faults = (each.fault for each in self.faults_in(mail))
        return any(not each.closed or each.closed > mail.time for each in faults)

    def figures(self, score: Score) -> dict[str, object]:
        alerts = [each for each in self.mails if each.kind in ("accusation", "suspicion")]
        accused = {x for each in alerts if each.kind == "accusation" for x in self.faults_in(each)}
        likely = [each for each in score.breakages if score.observed[each].was_open_and_named]
        wrong = Counter(each.kind for each in alerts if not self.faults_in(each))
        editions = [each for each in self.mails if each.kind == "edition"]
        return {
            "culprits named while it was open": len(likely),
            "of those, alerted": sum(each in accused for each in likely),
            "alerts that accuse an innocent": wrong["accusation"],
            "alerts that suspect an innocent": wrong["suspicion"],
            "alerts of an open breakage": len(alerts),
            "of those, with something to do": sum(map(self.is_useful, alerts)),
            "follow-ups and reverts": len(self.mails) - len(alerts) - len(editions),
            "editions": len(editions),
            "editions with something to do": sum(map(self.is_useful, editions)),
        }
