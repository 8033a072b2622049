"""What the tests of `refresh` share."""
from datetime import timedelta

import pytest

import mails
from buildbot_mock import BuildbotMock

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
