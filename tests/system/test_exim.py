"""Sending through a real Exim, and reading its bounces."""
import email

import mails
from exim import Exim
from rig import need_program
from subscriptions import ADA, subscribers


def test_exim_delivers_editions_and_its_bounces_suspend_dead_addresses(bot):
    gone, unrouteable = "gone@example.org", "typo@example.org"
    bot.load(*(mails.own_failure(day, time=f"2026-03-{day:02}T12:00") for day in (3, 11)))

    def suspended():
        return {address: each["suspended"] for address, each in subscribers(bot).items()
                if each["suspended"]}

    with Exim(need_program("exim4")) as exim:
        bot.mail_through(exim, to=None, subscriptions={"source": "bounces"},
                         source_bounces={"url": exim.home / "digest", "since": "2000-01-01"})
        for address in (ADA, gone, unrouteable):
            bot("subscribe", address, now="2026-03-03T01:00")

        bot("run", now="2026-03-04T00:05")
        exim.wait_for(ada=1, digest=2)
        assert "suspended gone@" in bot("run", now="2026-03-04T00:07").stderr
        assert "1 PR needs attention" in email.message_from_bytes(exim.mails("ada")[0])["Subject"]
        assert list(suspended()) == [gone] and "5.1.1 No such user" in suspended()[gone]

        bot("run", now="2026-03-12T00:05")
        exim.wait_for(ada=2, digest=3)
        bot("run", now="2026-03-12T00:07")
        assert list(suspended()) == [gone, unrouteable]
        assert "Unrouteable address" in suspended()[unrouteable]
