"""Which commit closes a breakage, which only probably does, and which brings a PR back."""
import pytest

from mails import BO, DI, build_url, commit, compile_log, sha_of
from test_incidents import (DOCS, ELSEWHERE, SOURCE, SPILL, TEST, at, broken, culprit, fails, flake,
                            incidents, load, merge, revert)

BUILD = build_url("quick01", 10)
OTHER_TEST = "llvm/test/CodeGen/reload.ll"


def follow_up(title, *files, message="", time=at(7), pr=20):
    return merge(pr, time, *files, title=title, message=message)


def standing(bot):
    [incident] = incidents(bot)
    return incident["state"], incident["closed_by"] and incident["closed_by"]["pr"]


REPAIR = follow_up("[MC] Fix the build", SOURCE)
LINKED_FIX = follow_up("Declare it", message=f"Fixes {BUILD}")
GUESSED, OPEN = ("probably_fixed", 20), ("open", None)
AFTER_A_COMPILE_ERROR = {
    "a repair of the file": (REPAIR, GUESSED),
    "a repair after midnight": (follow_up("Fix a warning", SOURCE, time=at(5, 1)), GUESSED),
    "a repair after a day": (follow_up("Fix a warning", SOURCE, time=at(7, 1)), OPEN),
    "a repair before the merge": (follow_up("Fix a warning", SOURCE, time=at(5)), OPEN),
    "a repair of a namesake": (follow_up("Fix a warning", "lld/ELF/Fixups.cpp"), OPEN),
    "a repair of a comment": (follow_up("Fix a comment", SOURCE), OPEN),
    "a repair that names another PR": (follow_up("Fix a clash with #7", SOURCE), GUESSED),
    "other work on the file": (follow_up("Skip empty fragments", SOURCE), OPEN),
    "a reference": (follow_up("Declare what PR 10 uses"), GUESSED),
    "a reference by SHA": (follow_up("Declare it", message=f"{sha_of(10)[:9]} uses it."), GUESSED),
    "a reference to the build": (follow_up("Declare it", message=f"Seen in {BUILD}"), GUESSED),
    "a reference after a week": (follow_up("Declare what #10 uses", time=at(7, 7)),
                                 ("stale", None)),
    "a reference before the merge": (follow_up("Prepare for #10", time=at(5)), OPEN),
    "a reference from the docs": (follow_up("Describe #10", DOCS), OPEN),
    "a reference in passing": (follow_up("Relax more", SOURCE, message="Depends on #10."), OPEN),
    "a guess, then a fix": (
        REPAIR + follow_up("Fix the build after #10", time=at(8), pr=21), ("fixed", 21)),
    "a guess, then a revert": (REPAIR + revert(21, 10, at(8)), ("reverted", 21)),
    "a guess that is reverted": (REPAIR + revert(21, 20, at(8)), OPEN),
    "a fix of the build": (LINKED_FIX, ("fixed", 20)),
    "a fix of the build that is reverted": (LINKED_FIX + revert(21, 20, at(8)), OPEN),
    "a guess that a later build disproves": (
        REPAIR + merge(30, at(8), author=BO) + fails(30, ["asan"], at(9), author=BO), OPEN),
}


@pytest.mark.parametrize("story", AFTER_A_COMPILE_ERROR)
def test_a_guess_closes_only_what_it_can_address(bot, story):
    later, expected = AFTER_A_COMPILE_ERROR[story]
    load(bot, broken(), later, now=at(0, 9))
    assert standing(bot) == expected


@pytest.mark.parametrize("title, files, state", [
    ("XFAIL spill.ll on AIX", [TEST], "disabled"),
    ("Disable a test after #10", [TEST], "disabled"),
    ("Remove the XFAIL that #10 made wrong", [TEST], "probably_fixed"),
    ("Disable the folding of #10", [SOURCE, TEST], "probably_fixed"),
    ("Mark reload.ll UNSUPPORTED", [OTHER_TEST], "open"),
    ("Cover more of #10", [OTHER_TEST], "open")])
def test_a_test_that_is_switched_off_is_not_called_fixed(bot, title, files, state):
    load(bot, merge(10, at(6), SOURCE), fails(10, 3, at(6.5), SPILL), follow_up(title, *files))
    assert standing(bot)[0] == state


@pytest.mark.parametrize("title, words", [
    ("Fix a test", "probably fixed by #20"), ("Skip a test", "test probably disabled by #20")])
def test_every_output_words_a_guess_as_one(bot, title, words):
    load(bot, merge(10, at(6), SOURCE), fails(10, 3, at(6.5), SPILL), follow_up(title, TEST))
    for command in (["digest", "--all"], ["digest", "--all", "--full"], ["show", "10"]):
        assert words in " ".join(bot(*command).stdout.lower().split())
    assert "/pull/20" in bot("digest", "--all", "--format", "html").stdout
    assert bot.json("digest", "--all")["prs"][0]["resolution"] == "unresolved"


def test_a_guess_does_not_make_a_culprit_of_a_flakes_hit(bot):
    load(bot, flake(days=(-6, -4)), merge(10, at(6), author=DI),
         fails(10, 2, at(6.5), SPILL, author=DI), follow_up("Fix a test", TEST))
    assert [(each["verdict"], culprit(each), each["closed_by"]) for each in incidents(bot)] == [
        ("recurring", None, None)]


@pytest.mark.parametrize("removed, state", [
    ([TEST], "probably_fixed"), ([OTHER_TEST], "open"), ([], "open")])
def test_a_commit_that_removes_the_test_closes_it_in_any_words(bot, removed, state):
    load(bot, merge(10, at(6), SOURCE), fails(10, 3, at(6.5), SPILL))
    assert standing(bot)[0] == "open"
    load(bot, [commit(20, "Tidy up", time=at(7, 3), removed=removed,
                      files=sorted({SOURCE, TEST, OTHER_TEST} - {*removed}))], now=at(8, 3))
    assert standing(bot)[0] == state


@pytest.mark.parametrize("title, message, resolution", [
    ("Partially revert #10", "", "fixed"),
    ('Partial revert of "Change 10"', "", "fixed"),
    ("Revert the MLIR part of #10 to fix the bots", "", "fixed"),
    ("Revert the MLIR changes from #10", "", "fixed"),
    ('Revert "Change 10 (#10)" (partially)', "", "fixed"),
    ('Revert "Change 10"', f"This partially reverts commit {sha_of(10)}.", "fixed"),
    ("Bring the old dialect back", "This reverts part of #10.", "fixed"),
    ('Revert "Change 10"', f"This reverts commit {sha_of(10)}.", "reverted")])
def test_a_partial_revert_closes_only_its_own_part(bot, title, message, resolution):
    load(bot, merge(10, at(6), SOURCE, ELSEWHERE), fails(10, ["arm"], at(6.4)),
         fails(10, ["mlir"], at(6.5), compile_log(ELSEWHERE, "addType")),
         follow_up(title, ELSEWHERE, message=message))
    assert [each["state"] for each in incidents(bot)] == ["open", resolution]
    assert resolutions(bot) == {10: resolution}


def test_a_title_with_the_word_partial_is_reverted_whole(bot):
    load(bot, merge(10, at(6), SOURCE, title="Undo part of #7 for partial stores"),
         fails(10, 1, at(6.5), title="Undo part of #7 for partial stores"),
         follow_up('Revert "Undo part of #7 for partial stores"', SOURCE, message="Reverts #10"))
    assert standing(bot) == ("reverted", 20)


@pytest.mark.parametrize("reland_comes_last", [False, True])
def test_a_report_on_the_first_try_may_be_the_relands(bot, reland_comes_last):
    reland = merge(21, at(9), SOURCE, author=BO, title='Reapply "Change 10 (#10)"')
    again = fails(10, ["quick00"], at(9.5), number=77)
    load(bot, broken(), revert(20, 10, at(7)), fails(10, ["slow"], at(9.2)))
    for mails in [again, reland] if reland_comes_last else [reland, again]:
        load(bot, mails)
    assert [(culprit(each), each["state"]) for each in incidents(bot)] == [
        (10, "reverted"), (21, "open")]
    assert [culprit(each) for each in incidents(bot, "--all", "--author", BO.login)] == [21]
    assert resolutions(bot)[10] == "relanded"


def resolutions(bot):
    return {pr["number"]: pr["resolution"] for pr in bot.json("digest", "--all")["prs"]}


@pytest.mark.parametrize("title, message, file, resolution", [
    ("Change 10", "", SOURCE, "relanded"),
    ("Change 10", "", ELSEWHERE, "reverted"),
    ("Relax fixups", "Another go at #10.", SOURCE, "relanded"),
    ("Relax fixups", "It was backed out by #20.", SOURCE, "relanded"),
    ("Add a test for the crash in #10", "", TEST, "reverted"),
    ("Relax fixups", "", SOURCE, "reverted")])
def test_a_reland_in_other_words_needs_the_files(bot, title, message, file, resolution):
    load(bot, broken(), revert(20, 10, at(7)),
         follow_up(title, file, message=message, time=at(9), pr=21))
    assert resolutions(bot) == {10: resolution}


@pytest.mark.parametrize("days, message, resolution", [
    (80, "", "reverted"), (100, "", "unresolved"), (100, "Reverts #10", "reverted")])
def test_a_title_alone_does_not_reach_a_pr_of_long_ago(bot, days, message, resolution):
    load(bot, broken(), follow_up('Revert "Change 10"', SOURCE, message=message, time=at(7, days)),
         now=at(8, days))
    assert resolutions(bot) == {10: resolution}


@pytest.mark.parametrize("second_file", [SOURCE, ELSEWHERE])
@pytest.mark.parametrize("title, second", [
    ('Reapply "Change 10" (#20)', "reverted"), ('Reapply "Back out both" (#20)', "relanded")])
def test_a_reland_counts_only_for_the_prs_that_it_brings_back(bot, second_file, title, second):
    files = {SOURCE, second_file} if second == "relanded" else {SOURCE}
    load(bot, broken(), merge(13, at(6.1), second_file), fails(13, 1, at(6.5), SPILL),
         follow_up("Back out both", SOURCE, second_file, message="Reverts #10 and #13."),
         follow_up(title, *sorted(files), time=at(9), pr=21))
    assert resolutions(bot) == {10: "relanded", 13: second}


@pytest.mark.parametrize("named, resolution", [(11, "unresolved"), (999, "reverted")])
def test_a_reverts_title_counts_unless_its_message_names_another_known_commit(
        bot, named, resolution):
    load(bot, broken(),
         [commit(20, 'Revert "Change 10 (#10)"', f"This reverts commit {sha_of(named)}.", at(7))])
    assert resolutions(bot) == {10: resolution}
