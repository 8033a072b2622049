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
