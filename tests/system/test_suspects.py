"""Whose a failure is when its build holds several commits."""
import pytest

import mails
from buildbot_rig import failures, farm_fixture, mock_fixture, words  # noqa: F401

RANGES = "llvm/lib/Analysis/Ranges.cpp"
COMPILE = mails.compile_log()
TEST = mails.lit_log()
FLAKE = "points to a flake"


def culprit(incident):
    return incident["culprit"] and incident["culprit"]["pr"]


def suspects(incident):
    return [each["pr"] for each in incident["suspects"]]


def break_batch(farm, log=COMPILE):
    farm.start()
    farm.commits(100)
    farm.commit(101, files=[RANGES])
    farm.commits(102, 103)
    farm.build(log=log)


def test_the_commit_that_changes_the_failing_file_is_the_culprit(bot, farm):
    break_batch(farm)
    incident = farm.incident()
    assert (incident["verdict"], incident["state"]) == ("likely", "open")
    assert incident["culprit"] == {"pr": 101, "commit": mails.sha_of(101)}
    assert "it changes Ranges.cpp. It is one of 4 commits" in incident["reason"]
    assert farm.told(100, 101, 102, 103) == [101]
    [pr] = bot.json("digest")["prs"]
    assert (pr["number"], pr["title"], pr["url"]) == (101, "Change 101",
                                                      mails.REPOSITORY + "/pull/101")
    assert "#101 Change 101 (A101 Example)" in bot("digest").stdout
    assert "getCost" in bot("show", "101").stdout
    assert bot.json("show", "102")["prs"][0]["failures"] == []
    assert bot.builds("--pr", "101") and not bot.builds("--pr", "102")


def test_a_direct_push_is_named_by_its_sha_and_closed_by_its_revert(bot, farm):
    farm.start()
    farm.commits(100)
    sha = farm.commit(None, "Track ranges", files=[RANGES], author=mails.DI)
    farm.build(log=COMPILE)
    assert farm.incident()["culprit"] == {"pr": None, "commit": sha}
    text = words(bot("digest", "--author", "Di Example"))
    assert f"{sha[:10]} Track ranges (Di Example)" in text and "Likely this commit" in text
    assert f"/commit/{sha}" in bot("digest", "--format", "html").stdout
    assert f"The commit is {sha[:10]}" in bot("show", farm.ci.page("slow", 2)).stdout

    farm.revert(102, 100)
    assert farm.incident()["state"] == "open"
    farm.commit(None, 'Revert "Track ranges"', f"This reverts commit {sha}.", files=[RANGES])
    assert farm.incident()["state"] == "reverted"


def test_with_no_culprit_three_suspects_and_the_owner_hear_of_it(bot, farm):
    farm.start()
    farm.commits(*range(100, 106))
    farm.build(log=TEST)
    incident = farm.incident()
    assert (incident["verdict"], incident["culprit"]) == ("unclear", None)
    assert len(suspects(incident)) == 3 and all(each["reason"] for each in incident["suspects"])
    assert farm.told(*range(100, 106)) == sorted(suspects(incident))
    assert bot.builds("--builder", "slow") and bot.json("digest")["prs"][0]["number"] is None
    for form in ("text", "html", "markdown"):
        for detail in ([], ["--full"]):
            assert bot("digest", "--format", form, *detail).stdout.count("Suspect: ") == 3
    for target in (farm.ci.page("slow", 2), farm.head):
        assert bot("show", target).stdout.count("Suspect: ") == 3


def test_nobody_is_picked_from_a_large_batch_without_a_reason(farm):
    farm.start()
    farm.commits(*range(100, 130))
    farm.build(log=TEST)
    incident = farm.incident()
    assert not suspects(incident) and "any of 30 commits" in incident["reason"]


def test_a_commit_that_stands_well_ahead_is_likely_but_one_of_two_is_not(farm):
    farm.start("one", "two")
    farm.commits(100, 101)
    related = dict(files=["llvm/lib/Target/Hexagon/HexagonPacketizer.cpp"])
    farm.commit(102, "[Hexagon] Teach the packetizer about loads", **related)
    farm.build("one", mails.lit_log("CodeGen/Hexagon/packetizer.ll"))
    farm.commit(103, "[Hexagon] Teach the packetizer about stores", **related)
    farm.build("two", mails.lit_log("CodeGen/Hexagon/packetizer-bundle.ll"))
    first, second = farm.incidents()
    assert (first["verdict"], culprit(first)) == ("likely", 102)
    assert second["verdict"] == "unclear" and sorted(suspects(second)[:2]) == [102, 103]


def test_a_later_pr_inherits_from_a_ranked_batch_whatever_is_asked_for(bot, farm):
    log = mails.lit_log("CodeGen/Hexagon/packetizer.ll")
    farm.start()
    farm.commits(100, 101)
    farm.commit(102, "[Hexagon] Teach the packetizer about loads",
                files=["llvm/lib/Target/Hexagon/HexagonPacketizer.cpp"])
    farm.build(log=log)
    farm.poll(days=1)
    farm.commits(103)
    bot.load(mails.report(103, "other", time=farm.tick(), log=log))
    assert culprit(farm.incident()) == 102
    for command in (["show", "103"], ["digest", "--date", "2026-03-04"]):
        [pull] = [each for each in bot.json(*command)["prs"] if each["number"] == 103]
        assert pull["failures"][0]["verdict"] == "inherited"


def test_the_ranges_of_builders_that_fail_alike_are_intersected(farm):
    farm.start("one", "two")
    farm.commits(100, 101)
    farm.build("two")
    farm.commits(102)
    farm.build("one", TEST)
    first = farm.incident()
    farm.commits(103, 104)
    farm.build("two", TEST)
    incident = farm.incident()
    assert (incident["id"], incident["verdict"], culprit(incident)) == (first["id"], "likely", 102)
    assert farm.told(*range(100, 105)) == [102]


def test_builders_that_agree_accuse_nobody_while_several_commits_are_left(farm):
    farm.start(*"abc")
    farm.commits(100, 101)
    for builder in "abc":
        farm.build(builder, TEST)
    incident = farm.incident()
    assert (incident["verdict"], sorted(suspects(incident))) == ("unclear", [100, 101])


def test_commits_that_cannot_affect_the_builder_are_no_suspects(farm):
    farm.start()
    farm.commit(100, files=["llvm/docs/Guide.rst"])
    farm.commit(101, files=["flang/lib/Lower.cpp"])
    farm.commit(102, files=["cmake/Modules/Flags.cmake"])
    farm.commits(103, 104)
    farm.revert(105, 103, files=["llvm/lib/Other103.cpp"])
    farm.build(log=TEST)
    assert sorted(suspects(farm.incident())) == [102, 104, 105]


def test_a_slow_builder_joins_a_breakage_that_is_known_and_already_reverted(bot, farm):
    farm.start()
    farm.commits(100, 101)
    bot.load(*[mails.report(101, name, time=farm.tick(), log=TEST) for name in "ab"])
    farm.commits(102, 103)
    built = farm.head
    farm.revert(104, 101)
    farm.tick(days=1.5)
    farm.build(log=TEST, revision=built)
    incident = farm.incident()
    assert (incident["state"], culprit(incident)) == ("reverted", 101)
    assert incident["builders"] == ["a", "b", "slow"] and farm.told(100, 102, 103) == []
    assert len(bot.json("show", "101")["prs"][0]["failures"][0]["builds"]) == 3


def test_a_known_breakage_does_not_hide_a_new_one_in_the_same_build(bot, farm):
    farm.start()
    farm.commit(100, files=["llvm/test/CodeGen/merge.ll"])
    farm.commit(101, files=["llvm/test/CodeGen/split.ll"])
    farm.commits(102)
    tests = [mails.lit_log(f"CodeGen/{name}.ll") for name in ("merge", "split", "third")]
    farm.build(log="\n".join(tests))
    assert sorted(map(culprit, farm.incidents())) == [100, 101]
    assert farm.told(100, 101, 102) == [100, 101]
    assert bot.json("digest")["totals"]["reports"] == 1
    own = bot("digest", "--author", "a101@example.org").stdout
    assert "split.ll" in own and "#100" not in own


@pytest.mark.parametrize("text", ["Is {} mine?", "Full details are available at: {}",
                                  "Not my doing: {}"])
def test_a_comment_that_links_the_build_accuses_nobody(bot, farm, text):
    farm.start()
    farm.commits(*range(100, 106))
    page = farm.ci.page("slow", farm.build(log=TEST))
    bot.load(mails.comment(105, "bo", text.format(page), farm.tick()))
    assert culprit(farm.incident()) is None


def test_a_revert_that_links_the_build_singles_out_its_commit_at_once(farm):
    farm.start()
    farm.commits(*range(100, 130))
    page = farm.ci.page("slow", farm.build(log=TEST))
    farm.commit(130, 'Revert "Change 120"', f"Reverts #120. It broke {page}")
    incident = farm.incident()
    assert (culprit(incident), incident["state"]) == (120, "reverted")


def test_a_revert_that_turns_the_builder_green_singles_out_its_commit(farm):
    farm.start()
    farm.commits(100, 101, 102, 103)
    farm.build(log=TEST)
    farm.revert(104, 103)
    assert farm.incident()["state"] == "open"
    farm.build()
    incident = farm.incident()
    assert (incident["state"], culprit(incident), incident["closed_by"]["pr"]) == (
        "reverted", 103, 104)
    assert FLAKE not in incident["reason"]


def test_a_commit_is_cleared_if_the_failure_outlasts_its_revert(farm):
    break_batch(farm)
    farm.revert(104, 101, files=[RANGES])
    assert farm.incident()["state"] == "reverted"
    farm.build(log=COMPILE)
    incident = farm.incident()
    assert (incident["state"], sorted(suspects(incident))) == ("open", [100, 102, 103])


@pytest.mark.parametrize("title, state", [('Revert "Change 100"', "reverted"),
                                          ("Fix the build after #100", "fixed")])
def test_a_breakage_is_open_again_if_a_build_with_its_revert_or_fix_fails(bot, farm, title, state):
    farm.start()
    farm.commit(100, files=[RANGES])
    farm.build(log=COMPILE)
    farm.commit(101, title, files=[RANGES])
    assert farm.incident()["state"] == state
    farm.build(log=COMPILE)
    assert farm.incident()["state"] == "open"
    text = words(bot("digest", "--full"))
    assert "#101 did not fix it." in text and "No revert" not in text


def test_a_reland_in_a_batch_is_the_culprit_if_it_fails_as_before(farm):
    farm.start()
    farm.commits(100)
    farm.build(log=TEST)
    farm.revert(101, 100)
    farm.build()
    farm.commits(102, 103)
    farm.commit(104, 'Reland "Change 100"', files=["llvm/lib/Other100.cpp"])
    farm.commits(105)
    farm.build(log=TEST)
    first, second = farm.incidents()
    assert (culprit(first), culprit(second)) == (100, 104) and "relands #100" in second["reason"]


def test_a_failing_reland_does_not_reopen_the_first_breakage(farm):
    farm.start()
    farm.commits(100)
    farm.build(log=TEST)
    farm.revert(101, 100)
    farm.commit(102, 'Reland "Change 100"', files=["llvm/lib/Other100.cpp"])
    farm.build(log=TEST)
    assert farm.incident()["state"] == "reverted"


def test_a_test_that_fails_now_and_then_in_batches_is_a_flake_and_nobodys(bot, farm):
    farm.start()
    for first in (100, 110, 120):
        farm.commits(first, first + 1)
        farm.build(log=TEST)
        farm.commits(first + 2)
        farm.build()
    incident = farm.incident()
    assert (incident["verdict"], suspects(incident)) == ("recurring", [])
    assert "hit 3 builds" in incident["reason"] and farm.told(120, 121) == []

    farm.commits(130, 131)
    for pr in (132, 133, 134):
        farm.build(log=TEST)
        farm.commits(pr)
    assert sorted(suspects(farm.incidents()[-1])) == [130, 131]


def test_the_next_build_confirms_a_single_commit(farm):
    farm.start()
    farm.commits(100)
    farm.build(log=TEST)
    assert (farm.incident()["verdict"], culprit(farm.incident())) == ("unclear", 100)
    farm.commits(101)
    farm.build(log=TEST)
    assert "next build failed the same way" in farm.incident()["reason"]
    assert farm.incident()["verdict"] == "likely" and farm.told(100, 101) == [100]


@pytest.mark.parametrize("file, is_flake", [("llvm/lib/Other100.cpp", False),
                                            ("llvm/test/CodeGen/merge.ll", False),
                                            ("llvm/lib/Unrelated.cpp", True)])
def test_a_pass_after_a_plausible_fix_is_no_sign_of_a_flake(bot, farm, file, is_flake):
    farm.start()
    farm.commits(100)
    farm.build(log=TEST)
    farm.commit(101, "Handle one more case", files=[file])
    farm.build()
    assert farm.incident()["state"] == "green"
    assert (FLAKE in failures(bot)[0]["reason"]) == is_flake


def test_blame_mail_for_a_watched_build_does_not_tell_the_whole_blamelist(bot, farm):
    break_batch(farm)
    blamed = [mails.person(f"A{pr}") for pr in range(100, 104)]
    bot.load(mails.blame("slow", time=farm.tick(), url=farm.ci.page("slow", 2), blamed=blamed))
    assert culprit(farm.incident()) == 101 and farm.told(100, 101, 102, 103) == [101]


def test_an_author_is_found_by_login_once_mail_links_it_and_no_address_is_shown(bot, farm):
    break_batch(farm)
    farm.poll()
    assert bot.builds("--author", "A101 Example") and not bot.builds("--author", "a101")
    bot.load(mails.created(7, author=mails.person("A101")))
    assert bot.builds("--author", "a101")
    bot("export", "--all", "--format", "site", "-o", "site")
    pages = [page.read_text() for page in (bot.home / "site").rglob("*") if page.is_file()]
    assert "getCost" in (bot.home / "site/pr/101.html").read_text()
    shown = [bot("digest", "--format", form).stdout for form in ("text", "html", "json")]
    assert not [text for text in pages + shown if "@example.org" in text]


def test_the_culprits_edition_is_followed_by_one_line_on_its_revert(bot, farm, smtp):
    bot.mail_through(smtp, to=None, buildbot={"url": farm.ci.url, "watch": "*"})
    for pr in (101, 102):
        bot("subscribe", f"r{pr}@example.org", "--author", f"a{pr}@example.org",
            now="2026-03-03T01:00Z")
    break_batch(farm)
    bot("run", now="2026-03-04T00:05Z")
    [edition] = smtp.take()
    assert "r101" in edition["To"] and "YOURS TO FIX" in edition.text
    farm.tick(days=1)
    farm.revert(104, 101)
    farm.build()
    bot("run", now="2026-03-05T00:05Z")
    [edition] = smtp.take()
    assert "#101 reverted by #104: Ranges.cpp, slow" in edition.words
