"""`refresh` against a real Buildbot master and worker."""
import shlex
from datetime import datetime, timedelta, timezone

import pytest

import mails
from buildbot_master import BUILDER, BuildbotMaster
from buildbot_rig import failures, recoveries, words

NOISE = "seq -f '[%g/9000] Building CXX object lib/Other.cpp.o' 3000\n"


@pytest.fixture
def master(tmp_path_factory):
    server = BuildbotMaster(tmp_path_factory.mktemp("buildbot"))
    try:
        server.start()
        yield server
    finally:
        server.stop()


def failing_with(log):
    return f"printf '%s\\n' {shlex.quote(log)} >&2\n"


def test_a_real_builder_is_still_red_then_green_again_and_its_logs_give_the_causes(bot, master):
    def clock(hours=0):
        return (datetime.now(timezone.utc) + timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%S")

    def report(pr, url):
        bot.load(mails.report(pr, BUILDER, url=url, time=clock(), log=mails.SILENT_LOG))

    bot.configure(buildbot={"url": master.url})
    broken = master.build(failing_with(mails.compile_log()) + NOISE + "exit 1")
    report(100, broken)
    assert failures(bot)[0]["kind"] == "unknown"

    bot("refresh")

    for detail, credit in [([], ""), (["--full"], "The cause is from the full log: ")]:
        digest = words(bot("digest", "--all", *detail))
        assert "still red" in digest.lower() and "undeclared identifier 'getCost'" in digest
        assert f"{credit}{broken}/steps/2/logs/stdio" in digest

    mended = master.build("true")
    # The next log is larger than the limit, and has its cause at the end.
    bot.configure(buildbot={"url": master.url, "max_log_size": "64KB"})
    report(101, master.build(NOISE + mails.lit_log().join(["cat <<'END'\n", "\nEND\nexit 1"])))
    bot.now = clock(hours=2) + "Z"

    assert "/contents?offset=" in bot("-v", "refresh").stderr

    found = recoveries(bot)
    assert (found[BUILDER, 1]["state"], found[BUILDER, 1]["url"]) == ("green", mended)
    assert found[BUILDER, 3]["state"] == "red"
    assert {each["kind"] for each in failures(bot)} == {"compile", "test"}
    assert "green again since" in words(bot("digest", "--all")).lower()
    assert "green again since" in words(bot("show", "100")).lower()
    assert "has 1 builder" in bot("check").stdout


def test_watching_names_the_culprit_of_a_batch_and_closes_it_only_at_the_revert(bot, master):
    def incident():
        bot("refresh")
        [only] = bot.json("digest", "--all")["incidents"]
        return only

    def four_commits():
        failing = failing_with(mails.compile_log()) + "exit 1"
        master.commit("Tidy the parser (#101)", "true")
        master.commit("Track ranges (#102)", failing, "llvm/lib/Analysis/Ranges.cpp", mails.BO)
        master.commit("Add a flag (#103)", failing, author=mails.CY)
        master.commit("Rename a pass (#104)", failing, author=mails.DI)

    bot.configure(buildbot={"url": master.url, "watch": "*"})
    bot("refresh")
    master.build("true", "Start (#100)")
    bot("refresh")
    good, bad = mails.sha_of("Start (#100)"), mails.sha_of("Track ranges (#102)")
    batch = master.build_together(four_commits)

    found = incident()
    assert (found["verdict"], found["state"]) == ("likely", "open") and bot.builds() == [batch]
    assert found["culprit"] == {"pr": 102, "commit": bad} and "one of 4 commits" in found["reason"]
    assert bot.builds("--author", "Bo Example") and not bot.builds("--author", "Di Example")

    master.force(good)
    master.rebuild(1)
    assert incident() == found
    assert f"last green commit is {good[:10]}" in words(bot("digest", "--builder", BUILDER))

    mended = master.build("true", f'Revert "Track ranges" (#105)\n\nThis reverts commit {bad}.')
    assert (incident()["state"], incident()["closed_by"]["pr"]) == ("reverted", 105)
    assert recoveries(bot)[BUILDER, 2]["url"] == mended


def test_without_watch_a_real_forced_build_and_rebuild_are_no_recovery(bot, master):
    bot.configure(buildbot={"url": master.url})
    master.build("true", "Start")
    broken = master.build("exit 1")
    now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S")
    bot.load(mails.report(100, BUILDER, url=broken, time=now))
    master.force(mails.sha_of("Start"))
    master.rebuild(1)
    bot("refresh")
    assert recoveries(bot)[BUILDER, 2]["state"] == "red"
