"""The installation that the first release left behind in tests/release."""
import sqlite3
from contextlib import closing

from rig import ROOT
from subscriptions import REQUESTS

FOLDER = ROOT / "tests/release"
# A cursor belongs to its source's path. This path is the same for every test's home folder.
HOME = "/proc/self/cwd"
NOW = "2026-03-04T01:00Z"
SITE, SERVICE = "https://ci.example.org/digest/", "https://ci.example.org/subscribe"


def configure(bot, smtp, **sections):
    bot.mail_through(smtp, **{
        "source_llvm": {"url": f"{HOME}/list.mbox"},
        "source_requests": {"url": f"{HOME}/requests.mbox"},
        "site": {"path": bot.home / "site", "url": SITE},
        "subscriptions": {"address": REQUESTS, "source": "requests", "url": SERVICE}, **sections})


def restore(bot, smtp):
    bot.now = NOW
    configure(bot, smtp)
    for name in ("list.mbox", "requests.mbox"):
        bot.write(name, (FOLDER / name).read_bytes())
    with closing(sqlite3.connect(bot.write(bot.db, ""))) as store:
        store.executescript((FOLDER / "store.sql").read_bytes().decode())
