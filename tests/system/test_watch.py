"""Which builds `watch` makes reports of, what it asks, and the traps of Buildbot's API."""
import json
import sqlite3
from contextlib import closing

import pytest

import mails
from buildbot_mock import (CANCELLED, EXCEPTION, FAILURE, RETRY, SKIPPED, SUCCESS, WARNINGS, Answer,
                           Log, listing)
from buildbot_rig import (GAP, failures, farm_fixture, mock_fixture, recoveries,  # noqa: F401
                          states, words)
from rig import rounds, seeded

COMPILE = mails.compile_log()
MERGE, SPLIT = mails.lit_log(), mails.lit_log("CodeGen/split.ll")
SILENCE = "silence does not mean green"


def reported(bot):
    return sorted(recoveries(bot))


def break_builder(farm, log=COMPILE):
    farm.start()
    farm.commits(100)
    return farm.build(log=log)


def test_only_a_new_failure_is_a_report(bot, farm):
    break_builder(farm, MERGE)
    for pr, log in enumerate([MERGE, f"{MERGE}\n{SPLIT}", f"{SPLIT}\n{MERGE}"], 101):
        farm.commits(pr)
        farm.build(log=log)
    first, second = farm.incidents()
    assert reported(bot) == [("slow", 2), ("slow", 4)]
    assert (first["prs"], second["prs"], second["test"]) == ([100], [102],
                                                             "LLVM :: CodeGen/split.ll")
    assert {each["url"] for each in recoveries(bot).values()} == {farm.ci.page("slow", 5)}
    farm.commits(104)
    farm.build()
    assert [each["state"] for each in farm.incidents()] == ["green", "green"]


def test_a_failure_that_a_build_error_hid_may_be_any_commits_since(farm):
    break_builder(farm)
    farm.commits(101)
    farm.build(log=COMPILE)
    farm.commits(102)
    farm.build(log=MERGE)
    assert sorted(each["pr"] for each in farm.incidents()[1]["suspects"]) == [100, 101, 102]


def test_a_failure_that_is_gone_from_a_red_builder_is_not_red_and_can_return(bot, farm):
    break_builder(farm, MERGE)
    for pr, log in enumerate([f"{MERGE}\n{SPLIT}", MERGE, COMPILE, MERGE], 101):
        farm.commits(pr)
        farm.build(log=log)
    farm.poll()
    assert states(bot) == {("slow", 2): "red", ("slow", 3): "green", ("slow", 5): "green"}
    farm.commits(105)
    farm.build(log=f"{MERGE}\n{SPLIT}")
    farm.poll()
    assert states(bot)["slow", 7] == "red"


def test_a_failure_that_a_build_error_hides_stays_red_and_is_not_new_when_it_shows(bot, farm):
    break_builder(farm, MERGE)
    for pr, log, expected in [(101, COMPILE, ["red", "red"]), (102, MERGE, ["red", "green"])]:
        farm.commits(pr)
        farm.build(log=log)
        farm.poll()
        assert states(bot) == dict(zip([("slow", 2), ("slow", 3)], expected))


def test_a_repeat_that_the_reporter_took_for_a_new_failure_is_inherited(bot, farm):
    farm.start(*"abc")
    for pr in (100, 101):
        farm.commits(pr)
        for name in "abc":
            page = farm.ci.page(name, farm.build(name, MERGE))
            bot.load(mails.report(pr, name, url=page, time=farm.tick(), log=MERGE))
    incident = farm.incident()
    assert (incident["culprit"]["pr"], incident["prs"]) == (100, [100, 101])


def test_logs_that_show_nothing_or_too_much_are_compared_by_their_step(bot, farm):
    farm.start("silent", "many")
    for pr in (100, 101, 102):
        farm.commits(pr)
        farm.build("silent", mails.SILENT_LOG)
        farm.build("many", "\n".join(mails.lit_log(f"T/t{pr}x{n}.ll") for n in range(30)))
    farm.poll()
    assert reported(bot) == [("many", 2), ("silent", 2)]


def test_an_exception_is_machine_trouble_and_a_void_build_is_nothing(bot, farm):
    farm.start()
    for pr, result in enumerate([CANCELLED, RETRY, SKIPPED, EXCEPTION], 100):
        farm.commits(pr)
        farm.build(result=result)
    assert farm.incident()["verdict"] == "machine" and reported(bot) == [("slow", 5)]


def test_only_the_named_builders_are_watched_and_silence_is_explained(bot, farm):
    farm.start("asan-x86", "linux")
    farm.commits(100, 101)
    farm.build("asan-x86", COMPILE)
    farm.build("linux", COMPILE)
    assert SILENCE in words(bot("digest"))
    bot.configure(buildbot={"url": farm.ci.url, "watch": "ASAN-*, other"})
    farm.poll()
    assert reported(bot) == [("asan-x86", 2)]
    assert f"1 builder is not watched, and there {SILENCE}" in words(bot("digest"))
    assert SILENCE not in words(bot("digest", "--builder", "asan*"))
    assert SILENCE in words(bot("digest", "--builder", "linux"))
    assert 'no builder matches "other"' in bot("check", code=78).stdout

    bot.configure(buildbot={"url": farm.ci.url, "watch": "*"})
    farm.commits(102)
    farm.build("linux", COMPILE)
    assert farm.incident()["builders"] == ["asan-x86", "linux"]
    assert SILENCE not in words(bot("digest")) and "2 of them watched" in bot("check").stdout


def test_an_owner_reads_whether_the_builder_is_red_and_its_last_green_commit(bot, farm, smtp):
    bot.mail_through(smtp, to=None, buildbot={"url": farm.ci.url, "watch": "s*"})
    bot("subscribe", "owner@example.org", "--builder", "s*", now="2026-03-03T01:00Z")
    farm.start("slow", "steady", "other")
    farm.commits(100, 101)
    farm.build(log=MERGE)
    farm.build("steady")
    old, new = (mails.sha_of(pr)[:10] for pr in (1, 101))
    for day in (4, 5):
        bot("run", now=f"2026-03-0{day}T00:05Z")
        [edition] = smtp.take()
        for part in (edition.words, edition.html):
            assert "red since 3 Mar 06:07" in part and f"last green {old}" in part
            assert f"green at {new}" in part
            assert SILENCE not in part
    [builder] = bot.json("digest", "--all")["builders"]
    assert (builder["red_since"], builder["last_green"]["commit"]) == ("2026-03-03T06:07:00Z",
                                                                       mails.sha_of(1))


def test_the_first_poll_reaches_back_two_days_and_not_through_history(bot, farm):
    farm.start("old", "slow")
    farm.commits(2)
    farm.build("old", COMPILE)
    for _ in range(3000):
        farm.build("busy", minutes=3)
    farm.build("slow")
    farm.commits(3)
    farm.build("earlier", COMPILE)
    farm.build("earlier")
    farm.build("red", COMPILE)
    farm.tick(hours=3)
    farm.commits(100)
    farm.build("slow", MERGE)
    farm.poll(hours=47)
    assert reported(bot) == [("red", 1), ("slow", 3)] and len(farm.ci.take()) < 30
    with closing(sqlite3.connect(bot.db)) as db:
        assert db.execute("SELECT count(*) FROM builds").fetchone()[0] < 1000


def test_an_idle_poll_of_200_builders_takes_six_requests_every_five_minutes(bot, farm):
    names = [f"b{n}" for n in range(200)]
    farm.start(*names)
    farm.commits(100)
    for name in names[:30]:
        farm.build(name, COMPILE)
    for name in names:
        farm.build(name, result="running")
    farm.poll()
    farm.poll()
    asked = []
    for _ in range(11):
        farm.ci.take()
        assert bot("run", now=farm.tick() + "Z").stderr == ""
        asked.append(len(farm.ci.take()))
    assert asked == [0, 0, 0, 0, 6, 0, 0, 0, 0, 6, 0]
    farm.poll(hours=2)
    assert len(farm.ci.take()) == 6
    assert {each["time"] for each in recoveries(bot).values()} == {bot.now}


def test_a_build_waits_for_the_one_before_it_but_not_for_ever(bot, farm):
    farm.start("one", "two")
    farm.commits(100)
    for builder in ("one", "two"):
        farm.build(builder, COMPILE, result="running")
    farm.commits(101)
    for builder in ("one", "two"):
        farm.build(builder, COMPILE)
    for _ in range(30):
        farm.build("busy")
    assert farm.incidents() == []
    farm.ci.build("one", 2, FAILURE, farm.tick())
    assert farm.incident()["prs"] == [100]
    farm.poll(hours=2)
    assert reported(bot) == [("one", 2), ("two", 3)]


def test_a_build_whose_id_is_committed_late_is_not_missed(bot, farm):
    break_builder(farm)
    farm.build("other")
    late = farm.ci.builds[1].pop(2)
    farm.poll()
    farm.ci.builds[1][2] = late
    assert farm.incident()["prs"] == [100]


@pytest.mark.parametrize("mail_first", [True, False])
def test_mail_and_the_api_give_one_report_and_one_commit_in_either_order(bot, farm, mail_first):
    break_builder(farm)
    mbox = bot.mbox(mails.commit(100, time="2026-03-03T06:04", author=mails.person("A100")),
                    mails.report(100, "slow", url=farm.ci.page("slow", 2), time="2026-03-03T06:05",
                                 author=mails.person("A100"), log=mails.SILENT_LOG))
    steps = [lambda: bot("import", mbox), farm.poll]
    for step in steps if mail_first else steps[::-1]:
        step()
    digest = bot.json("digest", "--all")
    assert digest["totals"] == {"reports": 1, "duplicates": 0, "prs": 1, "builders": 1}
    assert (digest["incidents"][0]["kind"], digest["incidents"][0]["first"]) == (
        "compile", "2026-03-03T06:04:00Z")
    assert "1 report, 2 commits" in bot("status").stdout
    assert "Merged on 3 Mar at 06:03" in bot("show", "100").stdout
    assert bot("export", "--format", "mbox", "-o", "-").stdout.count("llvm-ci wrote") == 1


def test_a_revert_that_no_mail_told_of_closes_a_report_from_mail(bot, farm):
    farm.start()
    farm.commits(100)
    bot.load(mails.report(100, time=farm.tick()))
    farm.revert(101, 100)
    assert farm.incident()["state"] == "reverted"


def test_a_report_without_mail_is_exported_and_read_again_with_new_rules(bot, farm):
    break_builder(farm, "widget: the frobnicator is jammed")
    assert farm.incident()["kind"] == "unknown"
    assert bot("export", "--all", "--format", "mbox", "-o", "-").stdout == ""
    row = bot("export", "--all", "--format", "jsonl", "-o", "-").stdout
    assert json.loads(row)["builder"] == "slow"
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*"},
                  rule_jam={"pattern": "frobnicator is jammed", "kind": "infra"})
    assert farm.incident()["kind"] == "infra"


def test_a_failure_whose_log_cannot_be_read_yet_is_told_and_completed_later(bot, farm):
    break_builder(farm, MERGE)
    for pr, log in [(101, MERGE), (102, f"{MERGE}\n{SPLIT}")]:
        farm.commits(pr)
        farm.build(log=log)
    farm.ci.fault = lambda path: path.startswith("logs/") and Answer(500)
    assert "why 3 builds failed (it answered HTTP 500)" in farm.poll(code=75).stderr
    assert [each["kind"] for each in failures(bot)] == ["unknown"]
    farm.build()
    farm.ci.take()
    farm.poll(code=75)
    assert states(bot) == {("slow", 2): "green"}
    assert [path for path in farm.ci.take() if "steps" in path] == ["builders/1/builds/5/steps"]

    farm.ci.fault = lambda path: None
    farm.poll(hours=1)
    assert states(bot) == {("slow", 2): "green", ("slow", 4): "green"}
    assert [each["prs"] for each in farm.incidents()] == [[100], [102]]
    assert GAP not in bot("status").stdout


LIES = [Answer(500), Answer(body="<html>"), Answer(body='{"builds": [], "changes": []}'),
        Answer(body='{"builds": [{"buildid": 99}], "changes": [{"changeid": "x"}]}')]


@pytest.mark.parametrize("stage", ["builders", "builds?buildid__gt", "changes?"])
def test_a_broken_buildbot_delays_no_mail_and_loses_nothing(bot, farm, smtp, stage):
    bot.mail_through(smtp, buildbot={"url": farm.ci.url, "watch": "*"})
    farm.start()
    farm.poll()
    farm.commits(100)
    farm.build(log=COMPILE)
    bot.load(mails.own_failure(7))
    for answer in LIES:
        farm.ci.fault = lambda path: path.startswith(stage) and answer
        assert GAP in farm.poll(code=75, hours=1).stderr
        farm.ci.take()
        bot("run", now=farm.tick(minutes=3) + "Z")
        assert farm.ci.take() == []
    smtp.take()
    bot("run", now="2026-03-04T00:05Z")
    assert f"{GAP} about its builds since 2026-03-03T06:03" in smtp.take()[0].words

    farm.ci.fault = lambda path: None
    bot("run", now="2026-03-05T00:05Z")
    [edition] = smtp.take()
    assert "#100" in edition.words and GAP not in edition.words


def test_watching_goes_on_after_buildbot_is_reset(bot, farm):
    break_builder(farm)
    for pr in (101, 102):
        farm.commits(pr)
        farm.build(log=COMPILE)
    farm.poll()
    farm.ci.builds.clear()
    farm.ci.changes.clear()
    farm.ci.last_id = 0
    farm.commits(103)
    farm.build()
    farm.poll()
    assert states(bot) == {("slow", 2): "green"}


def test_a_retired_builder_is_red_no_longer_after_a_week(bot, farm):
    break_builder(farm)
    farm.build("other")
    farm.poll()
    farm.ci.retired.add("slow")
    farm.poll(days=9)
    assert states(bot) == {("slow", 2): None}


def test_a_change_with_too_many_files_does_not_block_the_stream(farm):
    farm.start()
    farm.commit(99, files=[f"llvm/{n}" for n in range(110_000)])
    farm.build()
    farm.commits(100)
    farm.build(log=COMPILE)
    assert farm.incident()["prs"] == [100]


def test_the_result_depends_neither_on_when_we_poll_nor_on_the_budget(bot, farm):
    def result():
        digest = bot.json("digest", "--all")
        return digest["incidents"], states(bot)

    draw = seeded()
    farm.start(*"abc")
    settings = {"url": farm.ci.url, "watch": "*"}
    bot.configure(buildbot={**settings, "max_requests": 8})
    for pr in range(100, 100 + rounds(30, 200)):
        farm.commits(pr)
        farm.build(draw.choice("abc"), draw.choice([None, None, MERGE, SPLIT, COMPILE]))
        if draw.random() < 0.3:
            farm.poll()
    bot.configure(buildbot=settings)
    farm.poll()
    often = result()
    bot.configure(buildbot={**settings, "max_requests": 1000}, store={"path": bot.home / "once.db"})
    farm.poll()
    assert often[0] and result() == often


# The traps of the API.

def test_an_answer_that_ignores_our_filter_is_refused(bot, farm):
    farm.start()
    for _ in range(30):
        farm.build()
    farm.poll()
    farm.commits(100)
    farm.build(log=COMPILE)
    farm.ci.fault = lambda path: farm.ci.answer(path.replace("__gt", "__gtt"))
    assert "not Buildbot's JSON" in farm.poll(code=75).stderr and reported(bot) == []


def test_every_list_has_a_limit_and_an_order_and_no_costly_one_is_asked_for(farm):
    break_builder(farm)
    for _ in range(30):
        farm.build("busy", result="running")
    farm.poll()
    farm.poll()
    asked = farm.ci.take()
    lists = [path for path in asked if path.startswith(("builds", "changes"))]
    assert all("limit=" in path and ("order=" in path or "?buildid=" in path) for path in lists)
    assert any("buildid=3&buildid=4&" in path for path in lists)
    for costly in ("/changes", "/builds?", "sourcestamps", "__in", "results", "complete", "_at"):
        assert not [path for path in asked if costly in path]


@pytest.mark.parametrize("watch", ["*", None])
@pytest.mark.parametrize("how", ["forced older", "forced head", "rebuilt", "release"])
def test_a_forced_build_or_a_rebuild_of_an_older_commit_is_no_recovery(bot, farm, watch, how):
    break_builder(farm)
    bot.configure(buildbot={"url": farm.ci.url, "watch": watch})
    bot.load(mails.report(100, "slow", url=farm.ci.page("slow", 2), time=farm.tick()))
    older = mails.sha_of(1)
    properties = {"forced older": dict(scheduler="force-build-scheduler", revision=older),
                  "forced head": dict(scheduler="force-build-scheduler", revision=""),
                  "rebuilt": dict(revision=older),
                  "release": dict(scheduler="release:llvm", branch="release/22.x")}[how]
    farm.build(**properties)
    incident = farm.incident()
    assert incident["state"] == "open" and "flake" not in incident["reason"]
    farm.build(log=MERGE, **properties)
    farm.commits(101)
    farm.build()
    farm.poll(hours=1)
    assert reported(bot) == [("slow", 2)]
    assert recoveries(bot)["slow", 2]["url"] == farm.ci.page("slow", 5)


def test_a_rebuild_of_the_same_commit_that_passes_points_to_a_flake(farm):
    break_builder(farm, MERGE)
    farm.build()
    assert "points to a flake" in farm.incident()["reason"]


def test_got_revision_is_not_taken_for_the_commit(farm):
    farm.start()
    farm.commits(100)
    farm.build(log=COMPILE, got_revision=mails.sha_of("zorg"))
    assert farm.incident()["prs"] == [100]


def test_collapsed_commits_count_across_reversed_pages_whose_total_is_their_length(farm):
    farm.start()
    farm.commits(*range(100, 150))
    farm.commit(150, files=["llvm/lib/Analysis/Ranges.cpp"])
    farm.commits(*range(151, 350))
    for _ in range(450):
        farm.build("busy")
    farm.build(log=COMPILE)
    incident = farm.incident()
    assert incident["culprit"]["pr"] == 150 and "one of 250 commits" in incident["reason"]


def test_a_commit_keeps_its_place_whatever_time_it_claims(bot, farm):
    farm.start()
    farm.commit(100, when_timestamp=2_000_000_000)
    farm.build(log=COMPILE)
    farm.poll()
    farm.revert(101, 100, when_timestamp=1_000_000_000)
    assert farm.incident()["state"] == "reverted"


def test_changes_of_other_branches_and_repositories_are_no_commits(bot, farm):
    break_builder(farm)
    farm.revert(101, 100, branch="release/22.x")
    farm.revert(102, 100, repository="https://github.com/llvm/llvm-lnt.git")
    farm.revert(103, 100, revision=None)
    assert farm.incident()["state"] == "open" and "2 commits" in bot("status").stdout


@pytest.mark.parametrize("watch", ["*", None])
def test_warnings_are_no_pass_if_the_build_stopped_at_its_checkout(bot, farm, watch):
    break_builder(farm)
    bot.configure(buildbot={"url": farm.ci.url, "watch": watch})
    bot.load(mails.report(100, "slow", url=farm.ci.page("slow", 2), time=farm.tick()))
    for pr, steps, state in [(101, [], "red"), (102, ["stage2 check"], "green")]:
        farm.commits(pr)
        number = farm.build(result=WARNINGS)
        for name in ["annotate", f"update {farm.head}", *steps]:
            farm.ci.step("slow", number, name, Log("text"), result=SUCCESS)
        farm.poll(hours=1)
        assert states(bot) == {("slow", 2): state}


def test_a_build_whose_change_comes_late_is_kept(farm):
    break_builder(farm)
    farm.ci.fault = lambda path: path.startswith("changes") and listing("changes",
                                                                        farm.ci.changes[:1])
    assert farm.incidents() == []
    farm.ci.fault = lambda path: None
    assert farm.incident()["prs"] == [100]
