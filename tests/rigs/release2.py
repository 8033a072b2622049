"""The installation that the release of store format 2 left behind in tests/release/format2."""
import json
import sqlite3
from contextlib import closing

import mails
from buildbot_mock import FAILURE, SUCCESS, Log
from mails import ADA, BO, CY, DI
from release import HOME, SERVICE, SITE
from rig import ROOT

FOLDER = ROOT / "tests/release/format2"
NOW = "2026-03-04T01:00Z"
RANGES = "llvm/lib/Analysis/Ranges.cpp"


def answers():
    return json.loads((FOLDER / "answers.json").read_text())


def configure(bot, smtp, ci):
    bot.mail_through(smtp, source_llvm={"url": f"{HOME}/list.mbox", "trust": mails.MASTER},
                     buildbot={"url": ci.url, "watch": "*"}, subscriptions={"url": SERVICE},
                     site={"path": bot.home / "site", "url": SITE})


def build(ci, builder, time, log=None):
    """Builds the last change, and fails if there is a log."""
    number = len(ci.builds.get(ci.ids.get(builder), ())) + 1
    ci.build(builder, number, FAILURE if log else SUCCESS, time, 5, branch="main",
             revision=ci.changes[-1]["revision"], scheduler="main:llvm", workername=f"w-{builder}")
    if log:
        ci.step(builder, number, "build", Log(log))


def play(ci):
    """Yields the time of each run of 3 March, and the list's mail since the run before."""
    def at(clock):
        return f"2026-03-03T{clock}"

    ci.change(1, time=at("06:00"), author=DI)
    for builder in ("linux", "slow", "arm"):
        build(ci, builder, at("06:10"))
    yield at("06:20"), []

    # Bo breaks a test, and Di reverts that.
    test = ["llvm/test/CodeGen/merge.ll"]
    ci.change(102, time=at("08:00"), author=BO, files=test)
    build(ci, "arm", at("08:10"), mails.lit_log())
    yield at("08:20"), [mails.created(102, time=at("07:00"), author=BO, files=test)]
    ci.change(103, 'Revert "Change 102"', "Reverts llvm/llvm-project#102", at("09:00"), DI, test)
    for builder in ("linux", "slow", "arm"):
        build(ci, builder, at("09:10"))
    yield at("09:20"), []

    # Nothing tells two commits apart, and another Buildbot's disk is full.
    ci.change(104, time=at("11:00"), author=CY, files=["llvm/lib/A.cpp"])
    ci.change(105, time=at("11:01"), author=DI, files=["llvm/lib/B.cpp"])
    build(ci, "slow", at("11:30"), mails.lit_log("tools/launch.test", "stopped"))
    yield at("11:40"), [mails.report(104, "docs", time=at("11:35"), author=CY, log=mails.DISK_LOG)]

    # Ada breaks the build, and it stays red.
    ci.change(101, time=at("20:00"), files=[RANGES])
    build(ci, "linux", at("20:10"), mails.compile_log())
    yield at("20:20"), [mails.created(101, time=at("12:00"), author=ADA, files=[RANGES]),
                        mails.commit(101, time=at("20:00"), files=[RANGES]),
                        mails.comment(101, "ada", "I am looking at it.", at("20:15"))]
    yield "2026-03-04T00:05", []


def restore(bot, smtp, ci):
    """The store names the mock by its port, so that is replaced."""
    bot.now = NOW
    configure(bot, smtp, ci)
    list(play(ci))
    bot.write("list.mbox", (FOLDER / "list.mbox").read_bytes())
    script = (FOLDER / "store.sql").read_bytes().decode()
    with closing(sqlite3.connect(bot.write(bot.db, ""))) as store:
        store.executescript(script.replace(answers()["buildbot"], ci.url.removeprefix("http://")))
