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


@pytest.fixture
def simulate(monkeypatch):
    """Returns a function that gives the API of three days of a farm."""
    monkeypatch.syspath_prepend(ROOT / "tests")
    schedule, api = (importlib.import_module(f"simulator.farm.{x}") for x in ("schedule", "api"))
    return lambda: api.FarmApi(schedule.simulate(1, URL, START, 3, 40, 110))


def rows(api, request):
    status, answer = api.answer(request)
    assert status == 200, answer
    return next(value for name, value in answer.items() if name != "meta")


def test_the_farm_repeats_itself_and_mails_only_single_commits_that_turn_a_builder_red(simulate):
    farm = simulate().farm

    assert simulate().farm.world.mails == farm.world.mails
    assert {build.reason for build in farm.builds} == {"scheduled", "forced", "rebuild"}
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


def test_watching_a_small_farm_shows_the_breakages_that_mail_misses(bot):
    need_program("time")
    done = subprocess.run(
        [sys.executable, "-B", ROOT / "tests/score-watch", PROGRAM, "--json", "--builders", "16",
         "--days", "1", "--lead-days", "1", "--interval", "60"],
        env=bot.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    mail, *watching = json.loads(done.stdout).values()
    for figures in watching:
        assert figures["seen"] == figures["breakages"] > mail["seen"] > 0
        assert figures["refused requests"] == figures["closed too early"] == 0
        assert figures["in the end: noise"] == figures["innocents called its culprit"] == 0
        right = figures["at first: named"] + figures["at first: among the suspects"]
        assert right >= 0.8 * figures["seen"]
        told = figures["innocents told of a breakage"]
        assert told < figures["innocents in Buildbot's mail of it"] / 4
        assert 0 < figures["most requests of an idle run"] <= 5
        assert SANITIZED or figures["peak memory, MB"] < 64
