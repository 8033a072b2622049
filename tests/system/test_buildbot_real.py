"""`refresh` against a real Buildbot master and worker, which build and test a real project."""
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest

import mails
from buildbot_master import ADMIN, BUILDER, HOST, BuildbotMaster
from buildbot_mock import FAILURE, SUCCESS
from buildbot_rig import failures, recoveries, words
from mails import ADA, BO, CY, DI

RANGES, CAST = "llvm/lib/Analysis/Ranges.c", "clang/lib/Sema/Cast.c"
CLEAN, BUILD = "clean-build-dir", "build-unified-tree"
CLANG, LLVM = "test-check-clang", "test-check-llvm"
NOISE = """
add_custom_target(noise ALL seq -f "[%g/9000] Building CXX object lib/Other.cpp.o" 3000 VERBATIM)
add_dependencies(check-llvm noise)
"""


@pytest.fixture
def master(tmp_path_factory):
    server = BuildbotMaster(tmp_path_factory.mktemp("buildbot"))
    try:
        server.start()
        yield server
    finally:
        server.stop()


def clock(hours=0):
    return (datetime.now(timezone.utc) + timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%S")


def watch(bot, master):
    """Starts watching, and has the builder pass. Returns the commit that it passed."""
    bot.configure(buildbot={"url": master.url, "watch": "*"})
    assert look(bot) == ("unknown", {})
    good = master.source.add("Start (#100)")
    master.build()
    assert look(bot) == ("green", {})
    return good


def look(bot):
    """Polls. Gives the builder's status, and each incident's culprit and state by what failed."""
    bot("refresh")
    digest = bot.json("digest", "--all", "--builder", BUILDER)
    [builder] = digest["builders"]
    found = {(each["test"] or each["file"] or each["summary"]).split("/")[-1]:
             (each["culprit"] and each["culprit"]["pr"], each["state"])
             for each in digest["incidents"]}
    assert len(found) == len(digest["incidents"])
    return builder["status"], found


def test_a_mailed_report_gets_its_cause_and_its_recovery_without_watching(bot, master):
    def report(pr, url):
        bot.load(mails.report(pr, BUILDER, url=url, time=clock(), log=mails.SILENT_LOG))

    source = master.source
    bot.configure(buildbot={"url": master.url})
    good = source.edit("Print more", ADA, "llvm/CMakeLists.txt", "# The end", NOISE)
    master.build()
    bad = source.edit("Track ranges", BO, RANGES, "a + b", "a + getCost")
    broken = master.build()
    report(100, broken)
    assert failures(bot)[0]["kind"] == "unknown"
    master.force(good)
    master.rebuild(1)
    assert master.result == SUCCESS

    bot("refresh")

    assert recoveries(bot)[BUILDER, 2]["state"] == "red"
    for detail, credit in [([], ""), (["--full"], "The cause is from the full log: ")]:
        digest = words(bot("digest", "--all", *detail))
        assert "still red" in digest.lower() and "getCost" in digest
        assert f"{credit}{broken}/steps/5/logs/stdio" in digest

    source.revert(101, BO, bad)
    mended = master.build()
    # The next log is larger than the limit, and has its cause at the end.
    bot.configure(buildbot={"url": master.url, "max_log_size": "64KB"})
    source.edit("Merge faster", CY, RANGES, "a + b", "a * b")
    report(102, master.build())
    bot.now = clock(hours=2) + "Z"

    assert "/contents?offset=" in bot("-v", "refresh").stderr

    found = recoveries(bot)
    assert (found[BUILDER, 2]["state"], found[BUILDER, 2]["url"]) == ("green", mended)
    assert found[BUILDER, 6]["state"] == "red"
    assert {each["kind"] for each in failures(bot)} == {"compile", "test"}
    assert "green again" in words(bot("digest", "--all")).lower()
    assert "green again since" in words(bot("show", "100")).lower()
    assert "has 1 builder" in bot("check").stdout


def test_a_compile_error_in_a_batch_has_a_culprit_and_is_over_only_at_its_revert(bot, master):
    def incident():
        [only] = bot.json("digest", "--all")["incidents"]
        return only

    source, good = master.source, watch(bot, master)
    (master.work / "build/scratch").mkdir()  # The cleaning step fails from now on.
    source.add("Tidy the parser (#101)")
    bad = source.edit("Track ranges (#102)", BO, RANGES, "a + b", "a + getCost")
    source.add("Add a flag (#103)", CY)
    source.add("Rename a pass (#104)", DI)
    batch = master.build()
    assert master.failed_steps == [CLEAN, BUILD]

    assert look(bot) == ("red", {"Ranges.c": (102, "open")})
    found = incident()
    assert (found["verdict"], found["kind"]) == ("likely", "compile") and bot.builds() == [batch]
    assert found["culprit"]["commit"] == bad and "one of 4 commits" in found["reason"]
    assert bot.builds("--author", BO.name) and not bot.builds("--author", DI.name)

    master.force(good)
    master.rebuild(1)
    assert master.result == SUCCESS
    assert look(bot) == ("red", {"Ranges.c": (102, "open")}) and incident() == found
    assert f"last green commit is {good[:10]}" in words(bot("digest", "--builder", BUILDER))

    source.revert(105, BO, bad)
    mended = master.build()
    assert (master.result, master.failed_steps) == (SUCCESS, [CLEAN])
    assert look(bot) == ("green", {"Ranges.c": (102, "reverted")})
    assert incident()["closed_by"]["pr"] == 105 and recoveries(bot)[BUILDER, 2]["url"] == mended


def test_failures_in_two_suites_are_followed_apart(bot, master):
    source = master.source
    watch(bot, master)
    first = source.edit("Widen casts (#101)", ADA, CAST, "to int", "to long")
    master.build()
    assert look(bot) == ("red", {"cast.c": (101, "open")})

    second = source.edit("Merge faster (#102)", BO, RANGES, "a + b", "a * b")
    master.build()
    assert master.failed_steps == [CLANG, LLVM]
    both = ("red", {"cast.c": (101, "open"), "merge.ll": (102, "open")})
    assert look(bot) == both

    # The names of the per-test logs show that nothing is new.
    source.add("Add a flag (#103)", CY)
    master.build()
    requests = bot("-v", "refresh").stderr
    assert "/logs" in requests and "/contents" not in requests
    assert look(bot) == both

    source.add("Rename a pass (#104)", DI)
    master.build_with_locked("llvm-project")
    assert (master.result, master.failed_steps) == (SUCCESS, ["checkout"])
    assert look(bot) == both

    source.revert(105, ADA, first)
    master.build()
    assert master.failed_steps == [LLVM]
    one = ("red", {"cast.c": (101, "reverted"), "merge.ll": (102, "open")})
    assert look(bot) == one

    fix = source.edit("Fix merge.ll after #102 (#106)", BO, RANGES, "a * b", "b * a")
    master.build()
    assert master.failed_steps == [LLVM]
    assert look(bot) == one
    assert "#106 did not fix it" in words(bot("digest", "--open"))

    source.revert(107, BO, fix, second)
    master.build()
    assert look(bot) == ("green", {"cast.c": (101, "reverted"), "merge.ll": (102, "reverted")})
    incidents = bot.json("digest", "--all")["incidents"]
    assert sorted(each["closed_by"]["pr"] for each in incidents) == [105, 107]
    assert not bot.builds("--author", CY.name) and not bot.builds("--author", DI.name)


def test_another_checkout_is_a_candidate_and_the_machine_is_known_but_not_its_owner(bot, master):
    def stored(query):
        with closing(sqlite3.connect(bot.db)) as store:
            return store.execute(query).fetchall()

    watch(bot, master)
    assert stored("SELECT host, builders, connected FROM workers") == [(HOST, BUILDER, 1)]
    [(tags, cmake)] = stored("SELECT tags, cmake FROM builders")
    assert tags.split() == ["clang", "ve"]
    assert cmake.startswith("cmake -G Ninja -C ") and cmake.endswith(" ../llvm-project/llvm")

    flags = master.scripts.edit("Be stricter", ADA, "flags.cmake", "-Wall",
                                "-Werror=missing-prototypes")
    master.source.add("Add a flag (#101)", CY)
    master.build()
    assert master.failed_steps == [BUILD]
    assert look(bot) == ("red", {"Ranges.c": (101, "open")})
    [incident] = bot.json("digest", "--all")["incidents"]
    assert incident["verdict"] == "unclear" and '"update-scripts"' in incident["reason"]

    # This checkout fails the build, which says nothing of the compile error.
    master.source.add("Rename a pass (#102)", DI)
    master.build_with_locked("llvm-zorg")
    assert (master.result, master.failed_steps) == (FAILURE, ["update-scripts"])
    status, incidents = look(bot)
    assert (status, incidents["Ranges.c"]) == ("red", (101, "open"))
    assert [each["verdict"] for each in bot.json("digest", "--all", "--pr", 102)["incidents"]] \
        == ["machine"]

    master.scripts.revert(1, ADA, flags)
    master.source.add("Tidy the parser (#103)")
    master.build()
    status, incidents = look(bot)
    assert (status, incidents["Ranges.c"]) == ("green", (101, "green"))

    master.stop_worker()
    assert look(bot)[0] == "green" and stored("SELECT connected FROM workers") == [(0,)]
    bot.now = clock(hours=2) + "Z"
    assert look(bot)[0] == "unknown"

    assert ADMIN.address in master.get("workers", "workers")[0]["workerinfo"]["admin"]
    assert [name for name, text in outputs(bot).items() if ADMIN.address in text] == []


def outputs(bot):
    """What each command prints, and each file of the site."""
    commands = [("-v", "refresh"), ("check",), ("status",), ("status", "--format", "json")]
    commands += [("digest", "--all", "--full", "--builder", BUILDER, "--format", name)
                 for name in ["text", "html", "markdown", "json"]]
    commands += [("show", each["id"]) for each in bot.json("digest", "--all")["incidents"]]
    commands += [("export", "--format", name, "-o", "-") for name in ["csv", "jsonl"]]
    commands += [("export", "--format", "site", "-o", "site")]
    printed = {command: (done := bot(*command)).stdout + done.stderr for command in commands}
    pages = {path: path.read_text(errors="replace")
             for path in (bot.home / "site").rglob("*") if path.is_file()}
    assert any(BUILDER in text for text in pages.values())
    return {**printed, **pages}
