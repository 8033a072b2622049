"""`show SHA`: the breakages that were present at a commit, and what to cherry-pick."""
import csv
import io

import pytest

import mails
from mails import commit, own_failure, sha_of


def broken(pr, time, reported=None):
    return [commit(pr, time=time, files=[f"llvm/lib/F{pr}.cpp"]),
            own_failure(pr, time=reported or time[:-2] + "30")]


def revert(pr, of, time):
    return commit(pr, f'Revert "Change {of}"', f"Reverts llvm/llvm-project#{of}", time)


def present(bot, target):
    return sorted(each["culprit"]["pr"] for each in bot.json("show", target)["incidents"])


def test_a_breakage_is_present_from_its_culprit_up_to_its_closing_commit(bot):
    bot.load(commit(99, time="2026-03-03T09:00"), *broken(100, "2026-03-03T10:00"),
             *broken(101, "2026-03-03T11:00", reported="2026-03-05T11:00"),
             *broken(102, "2026-03-03T12:00"), revert(110, 102, "2026-03-03T13:00"),
             revert(111, 100, "2026-04-20T13:00"), commit(120, time="2026-08-01T12:00"))
    assert {pr: present(bot, sha_of(pr)) for pr in (99, 100, 102, 110, 111, 120)} == {
        99: [], 100: [100], 102: [100, 101, 102], 110: [100, 101], 111: [101], 120: []}
    text = bot("show", sha_of(102)[:7].upper()).stdout
    assert "3 breakages at this commit" in text
    assert text.replace("\\", "").split()[-4:] == ["git", "cherry-pick", sha_of(110), sha_of(111)]
    assert "No known breakage" in bot("show", sha_of(99)).stdout


def later(pr, title, message="", file="llvm/lib/F100.cpp"):
    return commit(pr, title, message, f"2026-03-03T{pr - 100}:00", files=[file])


@pytest.mark.parametrize("others, picks, guesses", [
    ([later(111, "Fix another call after #100")], [111, 112], 0),
    ([later(113, "Fix a test after #112"), later(114, "Fix one more after #113")],
     [112, 113, 114], 0),
    ([later(113, "Rename the last call", "Follow-up to #112.")], [112, 113], 1),
    ([later(113, "Use it in lld", "See #112.", "lld/ELF/Writer.cpp")], [112], 0),
    ([later(113, "Fix a leak after #7")], [112], 0),
    ([later(113, "Fix the guide after #100", file="llvm/docs/Guide.rst")], [112], 0),
    ([later(113, "Fix more after #100"), revert(114, 113, "2026-03-03T14:00")], [112], 0)])
def test_every_part_of_a_fix_is_picked_in_order(bot, others, picks, guesses):
    bot.load(*broken(100, "2026-03-03T10:00"), later(112, "Fix the build after #100"))
    bot.load(*others)
    words, command = bot("show", sha_of(100)).stdout.split("git cherry-pick")
    assert command.replace("\\", "").split() == [sha_of(pr) for pr in picks]
    assert " ".join(words.split()).count("is a guess") == guesses


def test_a_number_or_an_id_with_reports_goes_before_a_commit(bot):
    bot.load(*broken(1234567, "2026-03-03T10:00"))
    failure = bot.json("show", 1234567)["prs"][0]["failures"][0]["id"]
    shas = [start.ljust(40, "a") for start in ("1234567", failure, "7654321", "f000000")]
    bot.load(*(commit(pr, sha=sha) for pr, sha in enumerate(shas, 200)))
    shown = [bot.json("show", target).get("commit")
             for target in ("1234567", failure, "7654321", "f000000", "1234567a")]
    assert shown == [None, None, shas[2], shas[3], shas[0]]


def test_an_unknown_ambiguous_or_short_sha_is_an_error(bot):
    bot.load(commit(1, sha="abcdef01" * 5), commit(2, sha="abcdef02" * 5))
    assert "ambiguous" in bot("show", "abcdef0", code=64).stderr
    assert "no commit mail" in bot("show", "abcdef03", code=66).stderr
    assert "7 to 40 digits" in bot("show", "abcdef", code=64).stderr


def test_json_and_rows_have_the_merge_commit(bot):
    bot.load(*broken(100, "2026-03-03T10:00"))
    row, = csv.DictReader(io.StringIO(bot("export", "--format", "csv", "-o", "-").stdout))
    assert row["commit"] == bot.json("show", 100)["prs"][0]["commit"] == sha_of(100)


def test_a_guess_is_marked_as_one_and_is_not_called_no_fix(bot):
    ranges = ["llvm/lib/Analysis/Ranges.cpp"]
    bot.load(mails.commit(100, files=ranges), mails.report(100),
             mails.commit(101, "Fix the build", files=ranges, time="2026-03-03T13:00"))
    guess = mails.sha_of(101)[:10]
    text = " ".join(bot("show", mails.sha_of(100)).stdout.split())
    assert f"Cherry-pick {guess} Fix the build (a guess: it probably fixes this)" in text
    assert f"oldest first ({guess} is a guess)" in text
    assert "Probably fixed by #101." in bot("show", "100").stdout
    bot("export", "--all", "--format", "site", "-o", "site")
    assert "no revert or fix seen" not in (bot.home / "site/pr/100.html").read_text()
