"""With watching, a commit mail counts only if Buildbot has the commit too."""
import pytest

import mails
from buildbot_mock import Answer
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401

FILES = ["llvm/lib/Analysis/Ranges.cpp"]


@pytest.fixture(autouse=True)
def broken(farm):
    farm.start()
    farm.commit(100, files=FILES)
    farm.build(log=mails.compile_log())
    farm.poll()


def mail_revert(farm, time=None):
    farm.bot.load(mails.commit(110, 'Revert "Change 100"', "Reverts #100", time or farm.tick(),
                               files=FILES))


def state(farm, **later):
    farm.poll(code=(0, 75), **later)
    return farm.bot.json("digest", "--all")["incidents"][0]["state"]


def fail_polls(farm):
    farm.ci.fault = lambda path: Answer(502, "Bad Gateway")


def test_a_mailed_revert_waits_for_its_change(farm):
    mail_revert(farm)
    assert farm.bot.json("digest", "--all")["incidents"][0]["state"] == "open"
    assert state(farm) == "open"
    farm.revert(110, 100)
    assert state(farm) == "reverted"


def test_a_waiting_revert_counts_only_while_polls_fail(farm):
    mail_revert(farm)
    working = farm.ci.fault
    fail_polls(farm)
    assert state(farm) == "reverted"
    farm.ci.fault = working
    assert state(farm, hours=2) == "open"


def test_a_revert_that_the_changes_have_passed_counts_only_if_it_turns_up(farm):
    mail_revert(farm)
    farm.tick(minutes=20)
    farm.commits(111)
    assert state(farm) == "open"
    working = farm.ci.fault
    fail_polls(farm)
    assert state(farm) == "open"
    farm.ci.fault = working
    farm.revert(110, 100)
    assert state(farm, hours=2) == "reverted"


def test_a_revert_that_is_dated_before_watching_closes_no_later_breakage(farm):
    mail_revert(farm, "2026-03-02T12:00")
    assert state(farm) == "open"


def test_a_waiting_revert_counts_once_watching_is_switched_off(bot, farm):
    mail_revert(farm)
    bot.configure(source_llvm={"url": bot.mbox()})
    bot("fetch")
    assert bot.json("digest", "--all")["incidents"][0]["state"] == "reverted"
