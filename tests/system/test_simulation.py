"""Simulated traffic, scored against what really happened in it."""
import json
import subprocess

import pytest

from rig import need_shared


def simulated(bot, seed):
    """Writes a fortnight to the mbox "m", and returns its right answers."""
    bot.simulate("--days", 14, "--seed", seed, "--no-chatter", "--mbox", "m", "--truth", "t")
    return json.loads((bot.home / "t").read_text())


def test_the_simulator_tells_every_story_and_repeats_itself(bot):
    truth = simulated(bot, 1)
    mbox = (bot.home / "m").read_bytes()

    assert {(each["story"], each["verdict"]) for each in truth["reports"]} == {
        ("changed file", "likely"), ("unchanged file", "likely"), ("related test", "likely"),
        ("unrelated test", "likely"), ("flaky test broken", "likely"), ("two faults", "likely"),
        ("reland", "likely"), ("echo", "inherited"), ("echo after the end", "inherited"),
        ("blame mail", "inherited"), ("flake", "recurring"),
        ("flake on several builders", "recurring"), ("full disk", "machine"), ("outage", "machine")}
    assert {(each["ending"], each["state"]) for each in truth["faults"].values()} >= {
        ("revert", "reverted"), ("named fix", "fixed"), ("unnamed fix", "fixed"),
        ("fix of the other fault", "open"), ("proposed revert", "open"),
        ("revert on a branch", "open"), ("mention", "open")}
    assert simulated(bot, 1) == truth and (bot.home / "m").read_bytes() == mbox


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_simulated_fortnight_is_told_as_it_happened(bot, seed):
    truth = simulated(bot, seed)

    prs = bot.json("digest", "m")["prs"]

    told = [(build["url"], pr["number"], failure)
            for pr in prs for failure in pr["failures"] for build in failure["builds"]]
    assert sorted((url, number) for url, number, _ in told) == sorted(
        (each["url"], each["pr"]) for each in truth["reports"])
    assert {str(pr["number"]): (pr["resolution"], pr["author"]["login"])
            for pr in prs if pr["number"]} == {
        number: (pr["resolution"], pr["author"]["login"]) for number, pr in truth["prs"].items()}
    ids = {url: failure["id"] for url, _, failure in told}
    faults = {(each["fault"], ids[each["url"]])
              for each in truth["reports"] if each["verdict"] != "machine"}
    assert len(faults) == len(dict(faults)), "a fault has more than one id"


def test_fortnights_from_an_independent_simulator_are_told_rightly(bot):
    make, score = need_shared("tools/make-list-mail"), need_shared("tools/score-story")
    for seed in "123":
        subprocess.run([make, "--days", "14", "--seed", seed, "--mbox", "m", "--truth", "t"],
                       cwd=bot.home, check=True, capture_output=True)
        digest = bot("digest", "m", "--format", "json").stdout
        scores = json.loads(subprocess.run([score, "t"], input=digest, text=True, cwd=bot.home,
                                           check=True, capture_output=True).stdout)
        assert [scores[key] for key in ("missing", "extra", "split_faults", "waved_off")] == [0] * 4
        assert min(scores["verdict"], scores["resolution"], scores["author"]) >= 0.98
