"""Whatever news arrives, in whatever order, the site that `run` keeps equals a full export."""
import itertools
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from time import sleep

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from rig import rounds, seeded
from site_reader import crawl, files

DIRTY_CAUSE = 2  # of src/store/dirty.h
RED, GREEN = 1, 2  # of src/model/report.h
PEOPLE = [mails.ADA, mails.BO, mails.CY, mails.DI, mails.person("Ed")]
BUILDERS = ["linux", "mac", "aix", "lldb (arm)"]
TESTS = ["CodeGen/merge.ll", "Analysis/ranges.ll", "MC/relax.s"]
FILES = ["llvm/lib/Analysis/Ranges.cpp", "llvm/lib/CodeGen/Merge.cpp", "llvm/docs/Index.rst",
         *(f"llvm/test/{test}" for test in TESTS)]
LOGS = [*map(mails.lit_log, [*TESTS, TESTS[0], TESTS[0]]), mails.compile_log(), mails.DISK_LOG,
        mails.SILENT_LOG, mails.lit_log(TESTS[1]) + "\n" + mails.lit_log(TESTS[0])]


class History:
    """Draws news. Most of it is about the last PRs, and some about any."""

    def __init__(self, bot, draw):
        self.bot, self.draw = bot, draw
        self.now = mails.moment("2026-01-01T12:00")
        self.pulls, self.reports, self.follow_ups = [], [], []
        self.number = 100

    def next_number(self):
        self.number += 1
        return self.number

    def time(self, after=None):
        start = after or self.now - timedelta(days=self.draw.choice([1, 1, 1, 1, 9, 50, 120]))
        return min(self.now, start + timedelta(minutes=self.draw.choice([9, 70, 600, 2000, 9000])))

    def pull(self):
        return self.draw.choice(self.pulls[self.draw.choice([0, -3]):])

    def merge(self, pull):
        return mails.commit(pull["pr"], time=iso(pull["time"]), author=pull["author"],
                            files=pull["files"])

    def new_pull(self):
        self.pulls.append({"pr": self.next_number(), "time": self.time(),
                           "author": self.draw.choice(PEOPLE), "files": self.draw.sample(FILES, 1)})
        return [self.report(self.pulls[-1]), *self.draw.choice([[], [self.merge(self.pulls[-1])]])]

    def report(self, pull):
        own = mails.compile_log(f"llvm/lib/F{pull['pr'] // 9}.cpp")
        self.reports.append({"pr": pull["pr"], "builder": self.draw.choice(BUILDERS),
                             "number": self.next_number(), "time": iso(self.time(pull["time"])),
                             "log": self.draw.choice([*LOGS, own, own]),
                             "author": self.draw.choice([pull["author"], None])})
        return mails.report(**self.reports[-1])

    def more_mail(self):
        draw, pull, report = self.draw, self.pull(), self.draw.choice(self.reports[-9:])
        later = iso(draw.choice([self.now, self.time(pull["time"])]))
        earlier = mails.moment(report["time"]) - timedelta(hours=draw.choice([0, 1, 30]))
        return [draw.choice([
            lambda: self.report(pull),
            lambda: self.merge(pull),
            lambda: self.follow_up(pull, report, later),
            lambda: self.follow_up(pull, report, later),
            lambda: mails.report(**{**report, "time": iso(earlier), "author": pull["author"],
                                    "log": draw.choice(LOGS) + "\nand more" * 30}),
            lambda: mails.blame(report["builder"],
                                draw.choice([report["number"], self.next_number()]),
                                report["time"], draw.choice(LOGS), draw.sample(PEOPLE, 2)),
            lambda: mails.created(draw.choice([pull["pr"], self.next_number()]),
                                  time=iso(pull["time"]), author=pull["author"]),
            lambda: mails.comment(pull["pr"], "bo", f"Looking at {later}.", later),
            lambda: self.proposal(pull, later),
        ])()]

    def proposal(self, pull, time):
        self.follow_ups.append(self.next_number())
        return mails.created(self.number, f'Revert "Change {pull["pr"]}"',
                             f"Reverts #{pull['pr']}", time)

    def follow_up(self, pull, report, time):
        draw, pr = self.draw, pull["pr"]
        other = draw.choice(self.follow_ups or [pr])
        title, message = draw.choice([
            (f'Revert "Change {pr}"', ""), (f"Change {pr}", ""), (f"Revert #{other}", ""),
            ("Undo it", f"This reverts commit {mails.sha_of(pr)}."), ("Repair", f"Fixes #{pr}"),
            ("Fix the build", ""), ("Tidy up", ""),
            ("Repair", "Fixes " + mails.build_url(report["builder"], report["number"]))])
        number = draw.choice([other, self.pull()["pr"], *[self.next_number()] * 4])
        self.follow_ups.append(number)
        return mails.commit(number, title, message, time, files=draw.sample(FILES, 2),
                            sha=mails.sha_of(self.number))

    def answer_from_buildbot(self):
        report = self.draw.choice(self.reports[self.draw.choice([0, -5]):])
        with closing(sqlite3.connect(self.bot.db)) as store, store:
            store.execute("REPLACE INTO episodes (report, cause, state, url, time, listed_until, "
                          "base, repeats, last_position, next_passed, green_position) "
                          "SELECT serial, causes.id, ?, reports.url, ?, number, 0, 0, 0, 0, 0 "
                          "FROM reports JOIN causes ON report = serial WHERE number = ?",
                          (self.draw.choice([RED, RED, GREEN]), int(self.now.timestamp()),
                           report["number"]))
            store.execute("REPLACE INTO dirty SELECT ?, id, time, 1 FROM causes WHERE report IN "
                          "(SELECT serial FROM reports WHERE number = ?)",
                          (DIRTY_CAUSE, report["number"]))

    def note(self):
        draw = self.draw
        note = draw.choice([["claim"], ["claim"], ["not-mine"], ["flake"], ["undo"], ["issue", 7],
                            ["caused-by", self.pull()["pr"]], ["fixed-by", self.pull()["pr"]]])
        self.bot("note", self.pull()["pr"], *note, code=(0, 65, 66))

    def step(self):
        """Makes one thing happen, so that no other news hides that it was missed."""
        roll = self.draw.random()
        if roll < 0.15:
            self.now += timedelta(hours=self.draw.choice([5, 20, 60, 150]))
            self.bot.now = iso(self.now) + "Z"
        elif roll < 0.27:
            self.answer_from_buildbot()
        elif roll > 0.8:
            self.note()
        else:
            self.bot.load(*(self.new_pull() if roll < 0.42 else self.more_mail()))

    def begin(self):
        past = []
        for _ in range(25):
            self.now += timedelta(days=self.draw.choice([0, 1, 9]))
            past += self.new_pull() + self.more_mail()
        self.bot.now = iso(self.now) + "Z"
        self.bot.load(*past)


def iso(time):
    return time.strftime("%Y-%m-%dT%H:%M")


def interrupt(bot, draw):
    """Kills a run once it has begun on the site, or has a folder stand in the way of a page."""
    stamp = bot.home / "site/.botdigest-stamp"
    if draw.random() < 0.6:
        before, process = stamp.read_text(), bot.start("run")
        while process.poll() is None and stamp.read_text() == before:
            pass
        sleep(draw.random() / 50)
        process.kill()
        process.communicate()
        return
    page = draw.choice(sorted((bot.home / "site").rglob("*.html")))
    if page.name == "index.html":
        return
    aside = page.rename(bot.home / "aside")
    page.mkdir()
    bot("run", code=(0, 74))
    page.rmdir()
    aside.rename(page)


def check_each_step(bot, draw, step, may_delete=False):
    kept, fresh, copy = bot.home / "site", bot.home / "fresh", bot.home / "copy"
    origins, linked = set(), set()
    for number in range(rounds(25, 80)):
        step()
        roll = draw.random() if number else 1
        if roll < 0.3:
            interrupt(bot, draw)
        elif roll < 0.4 and copy.exists():
            shutil.rmtree(kept)
            copy.rename(kept)
        elif roll < 0.5 and not copy.exists():
            shutil.copytree(kept, copy)
        bot("run")
        shutil.rmtree(fresh, ignore_errors=True)
        bot("export", "--format", "site", "-o", fresh)
        assert {name for name, _ in files(kept).items() ^ files(fresh).items()} == set(), number
        origins.add((kept / ".botdigest-stamp").read_text().split()[0])
        lasting = {name for name in files(kept) if name.startswith(("incident/", "pr/", "day/"))}
        assert may_delete or linked - lasting == set(), number
        linked = lasting
    assert len(origins) == 1, "a run wrote the whole site again"
    return crawl(kept)[1]


@pytest.mark.parametrize("attempt", range(rounds(3, 30)))
def test_the_kept_site_equals_a_full_export_after_each_piece_of_news(bot, attempt):
    draw = seeded()
    draw.seed(draw.random() + attempt)
    bot.configure(site={"path": bot.home / "site"}, source_list={"url": bot.mbox()},
                  digest={"timezone": draw.choice(["UTC", "America/Los_Angeles", "Asia/Tokyo"])},
                  store={"retention": "100d" if attempt % 3 == 2 else None})
    history = History(bot, draw)
    history.begin()

    assert "days.html" in check_each_step(bot, draw, history.step, attempt % 3 == 2)


@pytest.mark.parametrize("attempt", range(rounds(1, 15)))
def test_so_it_does_with_watched_builders(bot, farm, attempt):
    draw = seeded()
    draw.seed(draw.random() + attempt)
    bot.configure(site={"path": bot.home / "site"}, buildbot={"url": farm.ci.url, "watch": "*"})
    farm.start(*BUILDERS)
    numbers, merged, builds = itertools.count(100), [1], [("linux", 1)]

    def step():
        roll = draw.random()
        if roll < 0.6:
            for _ in range(draw.choice([0, 1, 3])):
                merged.append(next(numbers))
                farm.commit(draw.choice([merged[-1]] * 5 + [None]), f"Change {merged[-1]}",
                            files=draw.sample(FILES, 1), author=draw.choice(PEOPLE))
            builder = draw.choice(BUILDERS[1:])
            builds.append((builder, farm.build(builder, draw.choice([None, None, *LOGS]))))
        elif roll < 0.75:
            farm.revert(next(numbers), draw.choice(merged[-6:]))
        elif roll < 0.85:
            link = farm.ci.page(*draw.choice(builds[-4:]))
            bot.load(mails.comment(draw.choice(merged[-6:]), "bo", f"This broke {link}",
                                   farm.tick()))
        else:
            bot.load(mails.created(draw.choice(merged), author=draw.choice(PEOPLE)))
        bot.now = farm.tick(hours=draw.choice([1, 1, 9, 70])) + "Z"

    assert "builder/linux.html" in check_each_step(bot, draw, step)
