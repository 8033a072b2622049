"""What the tests of `refresh` share."""
from datetime import timedelta

import pytest

import mails
from buildbot_mock import FAILURE, RUNNING, SUCCESS, BuildbotMock, Log

GAP = "Buildbot has not told us"


def at(**span):
    """A time counted from the first refresh, two hours after the usual report."""
    return (mails.moment("2026-03-03T14:00") + timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")


@pytest.fixture(name="ci")
def mock_fixture(bot):
    """A mock that `bot` is configured to ask."""
    with BuildbotMock() as mock:
        bot.now = at()
        bot.configure(buildbot={"url": mock.url})
        yield mock


class Farm:
    """Commits and builds on a mock, a minute apart, for a `bot` that watches them."""

    def __init__(self, bot, ci):
        self.bot, self.ci = bot, ci
        self.clock = mails.moment("2026-03-03T06:00")
        self.head = None
        bot.configure(buildbot={"url": ci.url, "watch": "*"})

    def tick(self, **span):
        self.clock += timedelta(**span or {"minutes": 1})
        return self.clock.strftime("%Y-%m-%dT%H:%M:%S")

    def commit(self, pr, *words, **details):
        """Without an author, each PR has its own: a100 for #100."""
        details.setdefault("author", mails.person(f"A{pr}"))
        self.head = self.ci.change(pr, *words, time=self.tick(), **details)
        return self.head

    def commits(self, *prs):
        for pr in prs:
            self.commit(pr, files=[f"llvm/lib/Other{pr}.cpp"])

    def revert(self, pr, reverted, **details):
        return self.commit(pr, f'Revert "Change {reverted}"',
                           f"This reverts commit {mails.sha_of(reverted)}.", **details)

    def build(self, builder="slow", log=None, result=None, minutes=1, steps=(), **properties):
        """Builds the last commit, and fails if there is a log, or one of `steps` fails. Each of
        those is a name, a result and any logs. Returns the build's number."""
        number = len(self.ci.builds.get(self.ci.ids.get(builder), ())) + 1
        if result is None:
            result = FAILURE if log or FAILURE in [step[1] for step in steps] else SUCCESS
        result = RUNNING if result == "running" else result
        self.ci.build(builder, number, result, self.tick(minutes=minutes), minutes, **{
            "revision": self.head, "scheduler": "main:llvm", "branch": "main",
            "workername": f"w-{builder}", **properties})
        if log:
            self.ci.step(builder, number, "build", Log(log))
        for name, ended, *logs in steps:
            logs = [Log(each) if isinstance(each, str) else each for each in logs]
            self.ci.step(builder, number, name, *logs, result=ended)
        return number

    def start(self, *builders):
        """Has the builders pass a first commit."""
        self.commits(1)
        for builder in builders or ["slow"]:
            self.build(builder)

    def poll(self, code=0, **span):
        self.bot.now = self.tick(**span) + "Z"
        return self.bot("refresh", code=code)

    def incidents(self, *words):
        """Polls first. By time."""
        self.poll()
        found = self.bot.json("digest", "--all", *words)["incidents"]
        return sorted(found, key=lambda incident: incident["first"])

    def incident(self):
        [only] = self.incidents()
        return only

    def told(self, *prs):
        """Those of the PRs whose authors hear of anything."""
        return [pr for pr in prs if self.bot.builds("--author", f"a{pr}@example.org")]


@pytest.fixture(name="farm")
def farm_fixture(bot, ci):
    return Farm(bot, ci)


def failures(bot):
    return [each for pr in bot.json("digest", "--all")["prs"] for each in pr["failures"]]


def recoveries(bot):
    """By builder and number."""
    return {(build["builder"], build["number"]): build["recovery"]
            for failure in failures(bot) for build in failure["builds"]}


def states(bot):
    return {key: recovery and recovery["state"] for key, recovery in recoveries(bot).items()}


def words(done):
    return " ".join(done.stdout.split())
