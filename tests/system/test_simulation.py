"""Simulated traffic, scored against what really happened in it."""
import json
import subprocess
from collections import Counter, defaultdict

import pytest

from rig import need_shared

# What the program's cautious states claim about the world.
REAL_STATES = {"stale": "open", "probably_fixed": "fixed"}
# Mail cannot tell this PR from one that really broke a test of another area.
UNDECIDABLE = "first report of an expired test"
# Their reports differ in cause, worker or supposed culprit, so they may form several incidents.
MAY_SPLIT = {"crash", "old CMake", "expired test"}
# Their endings show in the mail.
PLAIN_ENDINGS = {"revert", "reland", "reland that fails", "named fix", "moved test",
                 "partial revert", "revert of the other part"}


def simulated(bot, seed):
    """Writes a fortnight to the mbox "m", and returns its right answers."""
    bot.simulate("--days", 14, "--seed", seed, "--no-chatter", "--misleading",
                 "--mbox", "m", "--truth", "t")
    return json.loads((bot.home / "t").read_text())


def print_share(what, answers):
    """Each answer is a story, what is right in it, and what the program said."""
    wrong = Counter(story for story, right, said in answers if right != said)
    print(f"{what}: {len(answers) - wrong.total()} of {len(answers)} right;",
          "wrong:", dict(wrong))


def test_the_simulator_tells_every_story_and_repeats_itself(bot):
    truth = simulated(bot, 1)
    mbox = (bot.home / "m").read_bytes()

    assert {(each["story"], each["verdict"]) for each in truth["reports"]} == {
        ("changed file", "likely"), ("unchanged file", "likely"), ("related test", "likely"),
        ("unrelated test", "likely"), ("flaky test broken", "likely"), ("two faults", "likely"),
        ("reland", "likely"), ("echo", "inherited"), ("echo after the end", "inherited"),
        ("blame mail", "inherited"), ("flake", "recurring"),
        ("flake on several builders", "recurring"), ("full disk", "machine"), ("outage", "machine"),
        ("expired test", "unclear"), (UNDECIDABLE, "unclear"), ("old CMake", "machine"),
        ("overloaded worker", "machine"), ("stray file", "inherited"), ("crash", "likely"),
        ("crash under a sanitizer", "inherited"), ("lagging builder", "inherited"),
        ("reland reported on the first try", "inherited"), ("two parts", "likely"),
        ("flake that is fixed", "recurring"), ("fixed flake broken", "likely")}
    assert {(each["ending"], each["state"]) for each in truth["faults"].values()} >= {
        ("revert", "reverted"), ("named fix", "fixed"), ("unnamed fix", "fixed"),
        ("fix of the other fault", "open"), ("proposed revert", "open"),
        ("revert on a branch", "open"), ("mention", "open"), ("moved test", "fixed"),
        ("partial revert", "fixed"), ("revert of the other part", "open"),
        ("fix of a flake", "fixed")}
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
    failures = {url: failure for url, _, failure in told}
    pairs = [(each, failures[each["url"]]) for each in truth["reports"]]
    faults = truth["faults"]
    breakages = [(real, said) for real, said in pairs
                 if faults[real["fault"]]["type"] == "breakage"]
    assert [real for real, said in breakages if said["verdict"] in ("recurring", "machine")] == []
    accused = [real for real, said in pairs
               if said["verdict"] == "likely" and real["verdict"] != "likely"]
    assert [real for real in accused if real["story"] != UNDECIDABLE] == []
    assert [real for real, said in breakages if said["culprit"] != real["culprit"] and real["story"]
            in ("crash under a sanitizer", "lagging builder", "reland reported on the first try")
            ] == []
    incidents = defaultdict(set)
    for real, said in pairs:
        incidents[real["fault"]].add(said["incident"])
    assert [fault for fault, ids in incidents.items()
            if len(ids) > 1 and faults[fault]["story"] not in MAY_SPLIT] == []
    states = {real["fault"]: REAL_STATES.get(said["state"], said["state"])
              for real, said in breakages}
    assert [name for name, state in states.items()
            if faults[name]["ending"] in PLAIN_ENDINGS and state != faults[name]["state"]] == []

    # Some answers show in no mail, so these are measured and not asserted. "-rP" prints them.
    print("innocents called likely:", len(accused))
    print_share("verdicts of reports",
                [(real["story"], real["verdict"], said["verdict"]) for real, said in pairs])
    print_share("culprits of reports",
                [(real["story"], real["culprit"], said["culprit"]) for real, said in pairs])
    print_share("states of breakages",
                [(faults[name]["ending"], faults[name]["state"], state)
                 for name, state in states.items()])
    guessed = {real["fault"] for real, said in breakages
               if said["state"] in ("probably_fixed", "disabled")}
    print("guesses:", len(guessed), "of which really open:",
          sum(faults[name]["state"] == "open" for name in guessed))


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
