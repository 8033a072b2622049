"""In each build a cause is present, absent or unknown, and little is read to find out which."""
import sqlite3
from contextlib import closing

import pytest

import mails
from buildbot_mock import FAILURE, SKIPPED, SUCCESS, WARNINGS, Answer, Log
from buildbot_rig import GAP, farm_fixture, mock_fixture, recoveries, states  # noqa: F401
from rig import rounds, seeded

COMPILE = mails.compile_log()
MERGE, SPLIT = mails.lit_log(), mails.lit_log("CodeGen/split.ll")
NOISE = "PASS: LLVM :: CodeGen/fine.ll (1 of 9)"
DIED = MERGE.split("--\n")[0] + "--\nerror: command failed with exit status: -6\n--\n" + "*" * 20
BUILT = ("build", SUCCESS)


def step(name, log=None):
    return (name, FAILURE, log) if log else (name, SUCCESS)


def suspects(incident):
    return sorted(each["pr"] for each in incident["suspects"])


def by_test(farm):
    return {(each["test"] or each["kind"]).split("/")[-1]: each for each in farm.incidents()}


def downloads(farm):
    return [path for path in farm.ci.take() if path.startswith("logs/")]


def summary(*tests):
    return f"Failed Tests ({len(tests)}):\n" + "\n".join(f"  LLVM :: {test}" for test in tests)


def stored(bot, query):
    with closing(sqlite3.connect(bot.db)) as store:
        return store.execute(query).fetchall()


def test_each_failed_step_has_its_own_culprit_and_its_own_end(bot, farm):
    farm.start()
    for pr, first, second in [(100, MERGE, None), (101, MERGE, SPLIT), (102, None, SPLIT)]:
        farm.commits(pr)
        farm.build(steps=[step("check-a", first), step("check-b", second)])
    found = by_test(farm)
    assert (found["merge.ll"]["prs"], found["merge.ll"]["state"]) == ([100], "green")
    assert (found["split.ll"]["prs"], found["split.ll"]["state"]) == ([101], "open")
    assert recoveries(bot)["slow", 2]["url"] == farm.ci.page("slow", 4)


@pytest.mark.parametrize("unrun", [[], [("stage 2", SKIPPED)]], ids=["absent", "skipped"])
def test_a_step_that_did_not_run_neither_clears_a_commit_nor_ends_a_failure(farm, unrun):
    farm.start()
    for pr, steps in [(100, [step("stage 1", MERGE), *unrun]),
                      (101, [step("stage 1"), step("stage 2", SPLIT)]),
                      (102, [step("stage 1", COMPILE), *unrun])]:
        farm.commits(pr)
        farm.build(steps=steps)
    split = by_test(farm)["split.ll"]
    assert (suspects(split), split["state"]) == ([100, 101], "open")


def test_two_causes_of_one_build_each_have_their_own_candidates(farm):
    farm.start()
    farm.commit(100, files=["llvm/test/CodeGen/split.ll"])
    farm.build(steps=[step("check-a"), step("build-b", COMPILE)])
    farm.commits(101)
    farm.build(steps=[step("check-a", MERGE), step("build-b"), step("check-b", SPLIT)])
    found = by_test(farm)
    assert [found[test]["culprit"]["pr"] for test in ("merge.ll", "split.ll")] == [101, 100]


def test_a_build_error_is_not_over_because_the_build_now_stops_at_another(bot, farm):
    farm.start()
    for pr, log in [(100, COMPILE), (101, mails.compile_log("llvm/lib/Early.cpp"))]:
        farm.commits(pr)
        farm.build(log=log)
    assert [each["state"] for each in farm.incidents()] == ["open", "open"]


def test_a_test_that_fails_in_other_words_is_not_over_and_clears_nobody(farm):
    farm.start()
    for pr, log in [(100, MERGE), (101, DIED)]:
        farm.commits(pr)
        farm.build(log=log)
    first, second = farm.incidents()
    assert (first["state"], suspects(second)) == ("open", [100, 101])


NOTHING_BUILT = {
    "a script that ends well": (SUCCESS, [("update-scripts", SUCCESS), ("annotate", WARNINGS),
                                          ("Prepare", SUCCESS), ("update 1234abc", SUCCESS)]),
    "cleaning after git": (WARNINGS, [("git", FAILURE), ("compile", SKIPPED), ("clean", SUCCESS)]),
}


@pytest.mark.parametrize("watch", ["*", None])
@pytest.mark.parametrize("how", NOTHING_BUILT)
def test_a_pass_that_built_nothing_is_no_recovery(bot, farm, how, watch):
    bot.configure(buildbot={"url": farm.ci.url, "watch": watch})
    farm.start()
    farm.commits(100)
    page = farm.ci.page("slow", farm.build(log=MERGE))
    bot.load(mails.report(100, "slow", url=page, time=farm.tick(), log=MERGE))
    farm.commits(101)
    farm.build(result=NOTHING_BUILT[how][0], steps=NOTHING_BUILT[how][1])
    assert farm.incident()["state"] == "open" and states(bot) == {("slow", 2): "red"}
    farm.commits(102)
    farm.build(log=MERGE)
    farm.tick(hours=1)
    assert farm.incident()["prs"] == [100]


@pytest.mark.parametrize("how", NOTHING_BUILT)
def test_a_pass_that_built_nothing_clears_nobody(farm, how):
    farm.start()
    farm.commits(100)
    farm.build(result=NOTHING_BUILT[how][0], steps=NOTHING_BUILT[how][1])
    farm.commits(101)
    farm.build(log=MERGE)
    assert suspects(farm.incident()) == [100, 101]


def test_a_real_pass_ends_a_failure_whatever_its_steps_are_called(farm):
    farm.start()
    farm.commits(100)
    farm.build(steps=[step("check-all", MERGE)])
    farm.build(steps=[step("git"), step("ninja test"), step("update docs")])
    assert farm.incident()["state"] == "green"


def test_a_cleaning_step_counts_only_if_nothing_else_failed(bot, farm):
    farm.start("one", "two")
    farm.commits(100)
    farm.build("one", steps=[step("clean-build-dir", mails.DISK_LOG), step("build", COMPILE)])
    farm.build("two", steps=[step("clean-build-dir", mails.DISK_LOG)])
    assert {each["kind"]: each["builders"] for each in farm.incidents()} == {
        "compile": ["one"], "infra": ["two"]}


@pytest.mark.parametrize("result", [SUCCESS, WARNINGS])
def test_a_sanitizers_report_is_read_from_the_step_after_the_tests(farm, result):
    found = ("==7==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x70\n"
             "    #0 0x40 in llvm::pack() /b/llvm-project/llvm/lib/IR/Pack.cpp:9:3\n"
             "SUMMARY: AddressSanitizer: stack-buffer-overflow "
             "/b/llvm-project/llvm/lib/IR/Pack.cpp:9:3 in llvm::pack()")
    farm.start()
    farm.commits(100)
    farm.build(steps=[step("annotate", DIED), step("asan check", DIED),
                      ("sanitizer logs: asan check", result, found)])
    assert "stack-buffer-overflow" in farm.incident()["summary"]


def test_a_failure_that_comes_and_goes_on_a_red_builder_is_seen_at_once(bot, farm):
    farm.start()
    for pr in range(100, 112):
        farm.commits(pr)
        farm.build(log=f"{MERGE}\n{SPLIT}" if pr == 108 else MERGE, minutes=4)
        bot("run", now=farm.tick() + "Z")
        assert len(bot.json("digest", "--all")["incidents"]) == 1 + (pr >= 108)
    assert states(bot) == {("slow", 2): "red", ("slow", 10): "green"}


def with_test_logs(*tests):
    blocks = [mails.lit_log(test) for test in tests]
    return [("check", FAILURE, Log(*blocks, (NOISE, 1000)),
             *[Log(block, type="t", name=f"FAIL: LLVM:: {test}", slug=f"t{n}")
               for n, (test, block) in enumerate(zip(tests, blocks))][:20])]


@pytest.mark.parametrize("count, is_read", [(1, False), (19, False), (20, True)])
def test_no_log_is_read_while_the_names_of_the_tests_logs_stay(farm, count, is_read):
    tests = [f"t{n}.ll" for n in range(count)]
    farm.start()
    farm.commits(100)
    farm.build(steps=with_test_logs(*tests))
    farm.poll()
    farm.ci.take()
    farm.commits(101)
    farm.build(steps=with_test_logs(*tests[::-1]))
    farm.poll()
    assert bool(downloads(farm)) == is_read
    farm.commits(102)
    farm.build(steps=with_test_logs("new.ll", *tests[1:]))
    assert ("new.ll" in str(farm.incidents())) != is_read


def test_the_same_test_after_a_pass_is_read_again(farm):
    farm.start()
    for pr, steps in enumerate([with_test_logs("a.ll"), [BUILT], with_test_logs("a.ll")], 100):
        farm.commits(pr)
        farm.build(steps=steps)
        farm.poll()
        assert bool(downloads(farm)) == (pr != 101)


@pytest.mark.parametrize("parts, more, is_enough", [
    (((NOISE, 5000), COMPILE), mails.compile_log("llvm/lib/B.cpp"), True),
    ((MERGE, (NOISE, 5000), summary("CodeGen/merge.ll")),
     summary("CodeGen/merge.ll", "CodeGen/split.ll"), True),
    (((NOISE, 5000), MERGE), SPLIT, False),
    ((COMPILE, (NOISE, 5000)), mails.compile_log("llvm/lib/B.cpp"), False),
], ids=["an error", "a summary", "a test without a summary", "nothing"])
def test_the_end_of_a_log_tells_whether_the_rest_is_needed(farm, parts, more, is_enough):
    farm.start()
    for pr in (100, 101):
        farm.commits(pr)
        farm.build(steps=[step("all", Log(*parts))])
        farm.ci.take()
        farm.poll()
    assert ([path[-10:] for path in downloads(farm)] == ["&limit=100"]) == is_enough
    farm.commits(102)
    farm.build(steps=[step("all", Log(*parts, more))])
    assert len(farm.incidents()) == 2


@pytest.mark.parametrize("has_test_logs", [True, False])
def test_a_log_that_is_too_large_still_gives_its_tests_and_proves_no_absence(bot, farm,
                                                                             has_test_logs):
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*", "max_log_size": "1MB"})
    farm.start()
    farm.commits(100)
    farm.build(steps=[step("check", MERGE)])
    farm.commits(101)
    end = [] if has_test_logs else [summary("CodeGen/split.ll")]
    own = [Log(SPLIT, type="t", name="FAIL: LLVM:: split.ll", slug="t")] * has_test_logs
    farm.build(steps=[("check", FAILURE, Log((NOISE, 50_000), SPLIT, (NOISE, 50_000), *end), *own)])
    found = by_test(farm)
    assert (found["merge.ll"]["state"], found["split.ll"]["prs"]) == ("open", [101])
    assert stored(bot, "SELECT number FROM reports WHERE is_log_cut") == [(3,)]


def test_a_nightly_build_is_placed_by_what_it_checked_out(farm):
    for pr, log in [(1, None), (100, COMPILE)]:
        farm.commits(pr)
        farm.build(log=log, revision=None, got_revision=farm.head, scheduler="nightly")
    assert farm.incident()["culprit"]["pr"] == 100


def test_a_pass_of_another_repositorys_commit_is_no_recovery(farm):
    farm.start()
    farm.commits(100)
    farm.build(log=COMPILE)
    farm.build(revision=mails.sha_of("suite"), repository="https://git.example.org/suite.git")
    assert farm.incident()["state"] == "open"


def checkouts(farm, scripts):
    return [("update-scripts", SUCCESS, f"git rev-parse HEAD\n{mails.sha_of(scripts)}"),
            ("checkout", SUCCESS, f"git rev-parse HEAD\n{farm.head}")]


@pytest.mark.parametrize("scripts, file, verdict", [
    ("old", "llvm/lib/Other.cpp", "likely"), ("new", "llvm/lib/Other.cpp", "unclear"),
    ("new", "llvm/lib/Analysis/Ranges.cpp", "likely")])
def test_a_new_commit_of_another_repository_is_one_more_candidate(farm, scripts, file, verdict):
    farm.commits(1)
    farm.build(steps=[*checkouts(farm, "old"), BUILT])
    farm.commit(100, files=[file])
    farm.build(steps=[*checkouts(farm, scripts), step("build", COMPILE)])
    incident = farm.incident()
    assert (incident["verdict"], suspects(incident)) == (verdict, [100])
    assert ('"update-scripts" also checked out' in incident["reason"]) == (verdict == "unclear")


def test_without_watching_a_later_failure_in_another_step_ends_a_mailed_one(bot, ci):
    bot.load(ci.report(log=MERGE, step="check-a"))
    for hour, (number, steps, state) in enumerate([
            (11, [("build", FAILURE, COMPILE)], "red"),
            (12, [("check-a", SUCCESS, ""), ("check-b", FAILURE, SPLIT)], "green")], 15):
        ci.build("linux", number, FAILURE)
        for name, result, log in steps:
            ci.step("linux", number, name, Log(log), result=result)
        bot("refresh", now=f"2026-03-03T{hour}:00Z")
        assert states(bot) == {("linux", 10): state}


def test_what_is_known_of_builders_and_workers_is_kept_but_no_address(bot, farm):
    farm.commits(1)
    farm.build(steps=[("cmake-configure", SUCCESS, Log("ok", command="cmake -G Ninja ..")), BUILT])
    farm.ci.tags["slow"] = ["arm", "asan"]
    farm.ci.worker("w-slow", "slow", host="Debian 12; ask olga@example.org")
    farm.poll()
    assert stored(bot, "SELECT tags, cmake FROM builders") == [("arm\nasan", "cmake -G Ninja ..")]
    [(host, connected)] = stored(bot, "SELECT host, connected FROM workers")
    assert host.startswith("Debian 12") and connected
    with closing(sqlite3.connect(bot.db)) as store:
        assert "olga@example" not in "".join(store.iterdump())


def test_passes_are_kept_for_a_month_and_longer_beside_a_failure(bot, farm):
    farm.start()
    for log in [None, None, None, COMPILE, None, None, None, None]:
        farm.commits(100 + len(farm.ci.changes))
        farm.build(log=log)
    farm.poll()
    for days, numbers in [(30, range(1, 10)), (10, [1, 4, 5, 6, 9])]:
        bot("run", now=farm.tick(days=days) + "Z")
        assert stored(bot, "SELECT number FROM builds") == [(each,) for each in numbers]


def test_new_rules_do_not_make_a_standing_failure_new(bot, farm):
    farm.start()
    for pr in (100, 101, 102):
        farm.commits(pr)
        farm.build(log=MERGE)
        farm.poll()
        bot.configure(buildbot={"url": farm.ci.url, "watch": "*"}, rule_own={
            "pattern": "(?<summary>expected string not found)", "kind": "test"})
    incident = farm.incident()
    assert (incident["prs"], incident["summary"]) == ([100], "expected string not found")
    assert states(bot) == {("slow", 2): "red"}


def test_a_cold_start_reads_what_is_red_now_first(bot, farm):
    names = [f"b{n}" for n in range(200)]
    farm.start(*names)
    for pr in range(100, 104):
        farm.commits(pr)
        for name in names:
            farm.build(name, mails.lit_log(f"old{pr}.ll"), minutes=0.1)
    farm.commits(104)
    for name in names:
        farm.build(name, minutes=0.1)
    farm.commit(105, files=["llvm/lib/Analysis/Ranges.cpp"])
    for name in names[-30:]:
        farm.build(name, COMPILE, minutes=0.1)
    assert GAP in farm.poll().stderr
    [incident] = bot.json("digest", "--open")["incidents"]
    assert (incident["culprit"]["pr"], len(incident["builders"])) == (105, 30)


def test_the_wait_after_a_bad_answer_starts_at_minutes_and_doubles_up_to_an_hour(bot, farm):
    farm.start()
    for stage in ("builders", "changes"):
        farm.ci.fault = lambda path: None
        farm.poll(hours=2)
        farm.ci.fault = lambda path: path.startswith(stage) and Answer(502)
        asked = []
        for minute in range(0, 200, 4):
            farm.ci.take()
            bot("run", now=farm.tick(minutes=4 if minute else 5) + "Z")
            asked += [minute] * bool(farm.ci.take())
        assert asked == [0, 4, 12, 28, 60, 120, 180]


@pytest.mark.parametrize("attempt", range(rounds(2, 30)))
def test_reports_and_episodes_do_not_depend_on_the_order_of_reading(bot, farm, attempt):
    def result():
        return bot.json("digest", "--all")["incidents"], recoveries(bot)

    draw = seeded()
    draw.seed(draw.random() + attempt)
    settings = {"url": farm.ci.url, "watch": "*"}
    farm.start(*"ab")
    farm.poll()
    failing = {"a": set(), "b": set()}
    for pr in range(100, 140):
        farm.commits(pr)
        name = draw.choice("ab")
        failing[name] ^= {draw.choice([MERGE, SPLIT, COMPILE, None])}
        now = failing[name]
        if draw.random() < 0.1:
            farm.build(name, result=SUCCESS, steps=[("git", WARNINGS)])
        else:
            farm.build(name, steps=[step("build", COMPILE)] if COMPILE in now else [
                BUILT, step("check-a", MERGE in now and MERGE),
                step("check-b", SPLIT in now and SPLIT)])
        if draw.random() < 0.4:
            bot.configure(buildbot={**settings, "max_requests": draw.choice([10, 14, 300])})
            farm.ci.fault = lambda path: "/steps" in path and draw.random() < 0.1 and Answer(500)
            bot("refresh", now=farm.tick(minutes=10) + "Z", code=(0, 75))
    farm.ci.fault = lambda path: None
    bot.configure(buildbot={**settings, "max_requests": 1000})
    farm.poll(hours=2)
    piecemeal = result()
    bot.configure(buildbot={**settings, "max_requests": 1000}, store={"path": bot.home / "once.db"})
    bot("refresh")
    assert piecemeal[0] and result() == piecemeal


def test_checkouts_and_commands_wait_until_every_red_builder_is_read(bot, farm):
    names = [f"b{n}" for n in range(100)]
    farm.start(*names)
    farm.commits(100)
    for name in names:
        steps = [*checkouts(farm, "old"), step("cmake"), step("check", mails.lit_log(f"{name}.ll"))]
        farm.build(name, steps=steps, minutes=0.1)
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*", "max_requests": 330})
    bot("refresh", now=farm.tick() + "Z")
    assert stored(bot, "SELECT count(*) FROM reports") == [(100,)]


def test_a_busy_poll_reads_few_passes_of_builders_that_stay_green(bot, farm):
    names = [f"b{n}" for n in range(40)]
    farm.start(*names)
    farm.poll()
    for pr, hours, most, least in [(100, 0, 15, 1), (101, 3, 40, 40)]:
        farm.tick(hours=hours)
        farm.commits(pr)
        for name in names:
            farm.build(name, minutes=0.1)
        farm.ci.take()
        farm.poll()
        assert least <= sum(path.endswith("/steps") for path in farm.ci.take()) <= most
        assert stored(bot, "SELECT count(*) FROM builders WHERE doubt OR red_since") == [(0,)]
        farm.poll()
        assert not [path for path in farm.ci.take() if path.endswith("/steps")]
