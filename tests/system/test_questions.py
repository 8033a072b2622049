"""The last good commit, whether a PR is through, where a breakage fails, and the worst flakes."""
import json
import re

import pytest

import mails
from buildbot_mock import FAILURE, SUCCESS
from buildbot_rig import farm_fixture, mock_fixture, words  # noqa: F401
from mails import compile_log, lit_log, sha_of
from site_reader import Page

RANGES = ["llvm/lib/Analysis/Ranges.cpp"]


def good(farm, *options):
    """The number of the good commit's PR, or None."""
    farm.poll()
    done = farm.bot("good", *options, code=(0, 66))
    answer = json.loads(farm.bot("good", *options, "--format", "json", code=done.returncode).stdout)
    assert done.stdout.split()[:1] == ([answer["commit"]] if answer["commit"] else [])
    return next((pr for pr in range(1, 200) if sha_of(pr) == answer["commit"]), None)


def limit(bot):
    """The builder that newer commits wait for, and the reason that every output gives."""
    answer = bot.json("good")
    bot("export", "--format", "site", "-o", "site")
    for text in (words(bot("good")), Page(bot.home / "site/index.html").words):
        assert (answer["limit"] or "") in text
        assert ("wait for" in text) == bool(answer["waits_for"])
    return answer["waits_for"], answer["limit"]


def coverage(farm, pr):
    farm.poll()
    return farm.bot.json("show", pr)["prs"][0]["coverage"]


def two_steps(log=None, is_halting=False):
    first = ("test-llvm", FAILURE, log) if log else ("test-llvm", SUCCESS)
    return [first] if is_halting else [first, ("test-clang", SUCCESS)]


def test_the_good_commit_waits_only_for_builders_that_have_a_reason_to_build(bot, farm):
    farm.start("fast", "slow")
    farm.build("lld", scheduler="main:lld")
    farm.commits(100)
    farm.build("slow")
    farm.commits(101, 102)
    farm.build("fast")
    assert (good(farm), good(farm, "--builder", "fast", "--builder", "l*")) == (100, 102)
    answer = bot.json("good")
    assert (answer["behind"], answer["waits_for"]) == (2, "slow")
    assert limit(bot) == ("slow", "Newer ones wait for slow.")
    assert answer["builders"] == ["fast", "lld", "slow"] and answer["left_out"] == []
    assert coverage(farm, 101) == {"passed": ["fast"], "failed": [], "waiting": ["slow"]}
    assert "1 builder has not reached it yet: slow" in words(bot("show", sha_of(101)))
    assert "No failure was reported on it. Passed on 2" in words(bot("show", 100))
    assert "it is through" in words(bot("show", 100))
    assert good(farm, "--builder", "typo") is None


def test_a_commit_between_a_breakage_and_its_revert_is_not_good(bot, farm):
    farm.start("fast", "slow")
    farm.commits(100)
    farm.commit(101, files=RANGES)
    farm.build("fast", compile_log())
    farm.commits(102)
    farm.build("slow")
    assert good(farm) == 1
    assert coverage(farm, 101) == {"passed": ["slow"], "failed": ["fast"], "waiting": []}
    farm.revert(103, 101, files=RANGES)
    farm.poll()
    assert "1 of 2 builders is red, 1 of them waiting for a fix" in words(bot("digest", "--open"))
    farm.build("fast")
    assert (good(farm), good(farm, "--builder", "slow")) == (100, 102)
    assert limit(bot) == (
        None, f"The next one is ruled out by the breakage {farm.incident()['id']}.")
    farm.build("slow")
    assert good(farm) == 103
    assert limit(bot) == (None, None)
    opening = " ".join(bot("digest").stdout.split("\n\n")[0].split())
    assert f"1 PR handled 0 of 2 builders are red. Last good commit: {sha_of(103)[:10]}" in opening
    bot("export", "--format", "site", "-o", "site")
    assert (bot.home / "site/good.txt").read_text() == sha_of(103) + "\n"
    assert sha_of(103)[:10] in (bot.home / "site/index.html").read_text()


def test_a_failure_from_before_the_watching_began_is_not_taken_for_harmless(farm):
    farm.start("fast", "slow")
    farm.commits(100)
    farm.build("fast")
    farm.commit(101, files=RANGES)
    farm.build("fast", compile_log())
    farm.commits(102, 103)
    farm.build("fast")
    farm.tick(days=2)
    farm.build("slow", revision=sha_of(102))
    assert (good(farm), good(farm, "--builder", "slow")) == (100, 102)
    assert limit(farm.bot) == (None, "The next one is ruled out by an unread failed build of fast.")


def test_no_candidate_of_an_unclear_breakage_is_good(farm):
    farm.start("fast", "slow")
    farm.commits(100, 101)
    farm.build("slow")
    farm.commits(102)
    farm.build("fast", lit_log())
    farm.commits(103)
    farm.build("fast")
    assert good(farm) == 1


@pytest.mark.parametrize("is_halting, expected", [(False, 100), (True, 1)])
def test_a_build_with_a_flake_counts_if_it_ran_all_its_steps(bot, farm, is_halting, expected):
    farm.commits(1)
    farm.build(steps=two_steps())
    farm.commits(100)
    farm.build(steps=two_steps(lit_log() + "\nFailed Tests (1):\n  LLVM :: CodeGen/merge.ll\n",
                               is_halting))
    assert good(farm) == 1
    bot("note", 100, "flake")
    assert good(farm) == expected


def test_a_builder_that_is_red_for_days_is_left_out_and_named(bot, farm):
    farm.start("fine", "broken")
    for pr in range(100, 105):
        farm.commits(pr)
        farm.build("fine")
        farm.build("broken", compile_log())
        assert good(farm) == (pr if pr > 102 else 1)
        farm.tick(days=1)
    assert "Left out: broken, because it has been red since" in words(bot("good"))


def test_without_watching_each_answer_says_that_it_needs_it(bot):
    bot.load(mails.created(100), mails.commit(100))
    assert "only if builders are watched" in bot("good", code=66).stderr
    assert bot.json("show", 100)["prs"][0]["coverage"] is None
    for target in (100, sha_of(100)):
        assert "only if they are watched" in words(bot("show", target))
    assert "Change 100 (Ada Example)" in words(bot("show", 100))
    assert "Without watching, no commit is known good" in words(bot("digest"))
    bot("export", "--format", "site", "-o", "site")
    assert (bot.home / "site/good.txt").read_text().startswith("none\n")


def test_before_the_first_poll_each_answer_says_that_nothing_was_read(bot, farm):
    bot.load(mails.commit(100))
    text = words(bot("digest"))
    assert "No build has been read yet" in text and "Without watching" not in text
    assert "no build has been read yet" in bot("good", code=66).stderr


def test_only_on_needs_two_that_fail_and_one_that_passes_the_same_code(bot, farm):
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*"}, site={"path": bot.home / "site"})
    farm.start("clang-x64-windows", "llvm-x64-windows", "clang-x64-linux")
    farm.build("lld-windows", scheduler="main:lld")
    farm.commit(100, files=RANGES)
    found = []
    for builder in ("clang-x64-windows", "llvm-x64-windows", "clang-x64-linux"):
        farm.build(builder, compile_log() if "windows" in builder else None)
        farm.commit(len(found) + 101, files=["lld/ELF/Driver.cpp"])
        farm.build("lld-windows", scheduler="main:lld")
        found.append(farm.incident()["only_on"])
        bot("run")
    assert found == [[], [], ["windows"]]
    for command in (["digest"], ["digest", "--full"], ["show", 100]):
        assert "Only on windows" in words(bot(*command))
    page = (bot.home / f"site/incident/{farm.incident()['id']}.html").read_text()
    assert "Only on windows" in page and "clang-x64-linux" in page


def test_the_flake_report_has_a_line_for_each_flake_with_the_worst_first(bot, farm):
    farm.start()
    for n in range(56):
        farm.tick(hours=5)
        farm.commits(100 + n)
        farm.build(log=lit_log("A/often.ll") if n % 4 == 1 else
                   lit_log("A/seldom.ll") if n % 12 == 3 else None)
        if n % 8 == 7:
            farm.poll()
    often = next(each for each in farm.incidents() if "often" in each["test"])
    assert often["rate"] == {"failed": 8, "builds": 34}
    bot("note", often["id"], "issue", 4711)
    text = words(bot("digest", "--since", "7d", "--verdict", "recurring"))
    assert re.search(r"often.ll: 8 of 34 builds in 7 days \(24%\), 6 the week before; on slow; "
                     r".*issue 4711.* LLVM :: A/seldom.ll: 3 of 34", text)
    assert "#1" not in text
    assert "put down to noise: #153 (often.ll)" in words(bot("digest", "--author", "a153*"))


def test_an_owner_gets_a_line_for_each_builder_after_what_needs_attention(bot, smtp, farm):
    bot.mail_through(smtp, to=None, buildbot={"url": farm.ci.url, "watch": "*"})
    bot("subscribe", "owner@example.org", "--builder", "mine-*", now=farm.tick())
    farm.start("other", "mine-a", "mine-b")
    farm.commit(100, files=RANGES)
    for builder in ("other", "mine-a"):
        farm.build(builder, compile_log())
    farm.commits(101)
    bot("run", now="2026-03-04T00:05")
    [edition] = smtp.take()
    assert edition.text.index("NEEDS ATTENTION") < edition.text.index("YOUR BUILDERS")
    assert re.search(r"mine-a: red since (3 Mar )?06:\d\d; 1 of 2 builds failed; 1 commit behind; "
                     r"last green \w{10} "
                     r"mine-b: green at \w{10}; 0 of 1 build failed; 2 commits behind",
                     edition.words)
    assert "mine-a and other" in edition.words and "%" not in edition.text
