"""A simulated build farm, and how well botdigest follows a small one."""
import importlib
import json
import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest

from rig import PROGRAM, ROOT, SANITIZED, need_program

START = datetime(2026, 3, 2, tzinfo=timezone.utc)
URL = "http://127.0.0.1/buildbot/"
FARMS = {}  # by seed


@pytest.fixture
def simulate(monkeypatch):
    """Returns a function that gives the API of four days of a farm."""
    monkeypatch.syspath_prepend(ROOT / "tests")
    schedule, api = (importlib.import_module(f"simulator.farm.{x}") for x in ("schedule", "api"))
    return lambda seed=1: api.FarmApi(schedule.simulate(seed, URL, START, 4, 40, 110))


@pytest.fixture
def find(simulate):
    """Returns a function that gives a wanted build's API, its path, and the result of each step."""
    def first(wanted):
        for seed in range(1, 20):
            api = FARMS[seed] = FARMS.get(seed) or simulate(seed)
            api.now = START + timedelta(days=9)
            for build in filter(wanted, api.farm.builds):
                path = f"builders/{build.builder.identity.id}/builds/{build.number}"
                return api, path, {x["name"]: x["results"] for x in rows(api, f"{path}/steps")}
        pytest.fail("no farm has such a build")
    return first


def rows(api, request):
    status, answer = api.answer(request)
    assert status == 200, answer
    return next(value for name, value in answer.items() if name != "meta")


def test_the_farm_repeats_itself_and_mails_only_single_commits_that_turn_a_builder_red(simulate):
    farm = simulate().farm

    assert simulate().farm.world.mails == farm.world.mails
    assert {build.reason for build in farm.builds} == {"scheduled", "nightly", "forced", "rebuild"}
    assert max(len(build.changes) for build in farm.builds) > 10
    text = "".join(mail.body for mail in farm.world.mails if mail.body.startswith("\nllvm-ci "))
    mailed = [build for build in farm.builds if build.result and f"{build.path}\n" in text]
    assert {(len(x.changes), x.turned_red, x.reason) for x in mailed} == {(1, True, "scheduled")}
    for build in farm.builds:
        for fault in build.faults:
            assert not fault.first or fault.first <= build.head.id < (fault.end or float("inf"))


def test_the_farms_api_knows_no_future_and_has_buildbots_quirks(simulate):
    api = simulate()
    api.now = START + timedelta(days=1, hours=16)

    builds = rows(api, "builds?buildid__gt=0&order=buildid&limit=99999&property=revision")
    assert max(max(x["started_at"], x["complete_at"] or 0) for x in builds) <= api.now.timestamp()
    assert {x["results"] for x in builds if not x["complete"]} == {None}
    assert None not in {x["results"] for x in rows(api, "builds?results__ne=0&limit=999")}
    assert [x["changeid"] for x in rows(api, "changes?order=changeid&limit=3")] == [3, 2, 1]
    assert len(rows(api, "builds?completeat__gt=9999999999&limit=5")) == 5
    assert api.answer("builds?buildid__in=1,2&limit=5")[0] == 400
    for request in ("builds", "builds/1/changes", "logs/10/raw", "sourcestamps"):
        assert api.answer(request)[0] == 403


def text_of(api, log):
    return rows(api, f"{log}/contents?limit=999999")[0]["content"]


def is_plain(build):
    return not build.builder.annotated and not build.unclean


def shows(build, kind):
    return any(fault.fault.symptom.kind == kind for fault in build.faults)


def test_the_farms_builds_go_on_or_halt_and_tolerate_a_failed_cleaning(find):
    *_, steps = find(lambda x: is_plain(x) and len(x.failures) == 2)
    assert list(steps.values()).count(2) == 2
    *_, steps = find(lambda x: shows(x, "test") and len(x.visits) < len(x.builder.stages))
    assert "check" in list(steps)[-1] and list(steps.values())[-1] == 2
    api, path, steps = find(lambda x: x.unclean and not x.result and "src" in x.visits[0][0].name)
    assert [name for name, result in steps.items() if result] == ["clean-src-dir"]
    assert text_of(api, f"{path}/steps/cmake-configure/logs/stdio").startswith("hcmake -G Ninja -D")


def test_the_farms_sanitizers_pass_without_a_checkout_and_report_after_the_tests(find):
    api, path, steps = find(lambda x: x.builder.sanitizes and shows(x, "network"))
    assert (rows(api, path)[0]["results"], steps["annotate"]) == (0, 1)
    assert list(steps)[-1].startswith("update ")
    api, path, steps = find(lambda x: shows(x, "memory"))
    logs = {name: text_of(api, f"{path}/steps/{n}/logs/stdio") for n, name in enumerate(steps) if n}
    found = [name for name, text in logs.items() if "ERROR: AddressSanitizer" in text]
    assert found == ["annotate", "sanitizer logs: stage2/asan check"]


def test_the_farms_test_steps_have_at_most_20_logs_of_tests_and_a_whole_summary(find):
    api, path, steps = find(lambda x: is_plain(x) and x.faults and x.faults[0].tests[30:])
    stdio, *tests = rows(api, f"{path}/steps/{list(steps.values()).index(2)}/logs")
    assert len(tests) == 20 and all(log["name"].startswith("FAIL: ") for log in tests)
    text = text_of(api, f"logs/{stdio['logid']}")
    assert f"Failed Tests ({text.count(' TEST ')}):" in text
    assert text.count("\n") == stdio["num_lines"]


def test_the_farm_has_nightly_silent_and_offline_builders(find):
    api, path, _ = find(lambda x: x.reason == "nightly")
    known = rows(api, f"{path}?property=revision&property=got_revision")[0]["properties"]
    assert known["revision"][0] is None
    assert len(rows(api, f"changes?revision={known['got_revision'][0]}")) == 1
    assert any("silent" in builder["tags"] for builder in rows(api, "builders"))
    workers = rows(api, "workers?field=name&field=connected_to")
    assert {(len(worker), len(worker["connected_to"])) for worker in workers} == {(2, 0), (2, 1)}


def score(bot, *setups):
    """The figures of each setup, for a day of a small farm on which breakages overlap."""
    need_program("time")
    done = subprocess.run(
        [sys.executable, "-B", ROOT / "tests/score-watch", PROGRAM, "--json", "--seed=13",
         "--builders=20", "--days=1", "--lead-days=1", "--interval=60",
         *(f"--setup={each}" for each in setups)],
        env=bot.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout).values()


@pytest.mark.parametrize("setup", ["both", "watch"])
def test_watching_a_small_farm_shows_every_breakage_and_no_false_green(bot, setup):
    figures, = score(bot, setup)

    assert figures["seen"] == figures["breakages"] > 10
    assert figures["of those, listed"] == figures["builders that they failed"]
    second = figures["failed in a second step"]
    assert figures["of those, listed within an hour"] >= 0.75 * second > 0
    assert figures["median minutes until seen"] <= 60
    right = figures["at first: named"] + figures["at first: among the suspects"]
    assert right >= 0.9 * figures["seen"]
    assert figures["in the end: named"] >= 0.7 * figures["seen"]
    assert figures["in the end: noise"] == figures["closed too early"] == 0
    assert figures["innocents called its culprit"] == 0
    told = figures["innocents told of a breakage"]
    assert told < figures["innocents in Buildbot's mail of it"] / 3

    for truth in ("red", "unknown"):
        assert figures[f"{truth} builders"] > figures[f"{truth} builders shown as green"] == 0
    assert figures["green builders shown as green"] >= 0.98 * figures["green builders"]

    assert figures["refused requests"] == 0 < figures["most requests of an idle run"] <= 7
    assert figures["requests an hour"] < 90 and figures["MB an hour"] < 5
    assert SANITIZED or figures["peak memory, MB"] < 64


def test_mail_alone_shows_some_breakages_and_a_cold_start_all_that_are_red(bot):
    mail, cold = score(bot, "mail", "cold")

    assert 0 < mail["seen"] < mail["breakages"]
    assert mail["innocents called its culprit"] == 0
    red = cold["breakages that are red at a cold start"]
    assert cold["of those, shown"] == cold["incidents that show them"] == red > 0
