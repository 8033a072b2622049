"""Whose a failure is when its PR does not touch the failing test, and `explain --commits`."""
import json
import subprocess

import pytest

from mails import ADA, BO, CY, commit, created, lit_log, report, sha_of
from rig import PROGRAM, need_shared

TEST = "llvm/test/CodeGen/stack-probe.ll"
LOG = lit_log("CodeGen/stack-probe.ll")
FRAMES = "llvm/lib/Target/Frames.cpp"
DRIVER = "llvm/tools/opt/Driver.cpp"
CRASH = lit_log("Other/a.ll", "opt: /b/llvm-project/llvm/lib/IR/Walk.cpp:9: void f(): "
                "Assertion `hasUniqueSuccessor(B)' failed.")


def at(day, hour=10):
    return f"2026-02-{day:02}T{hour:02}:00"


def history(together=4):
    """Sixty unrelated commits, and some that change FRAMES and the test."""
    return [*(commit(1000 + n, f"Tidy part{n}", time=at(1 + n // 10, n % 10), author=CY,
                     files=[f"llvm/lib/Part{n}/File{n}.cpp"]) for n in range(60)),
            *(commit(900 + n, f"Step {n}", time=at(10 + n), author=BO, files=[FRAMES, TEST])
              for n in range(together))]


def judged(bot, title, files, before=(), log=LOG, message=""):
    bot.load(*before, commit(100, title, message, at(20), ADA, files),
             report(100, log=log, title=title, time=at(20, 11)))
    [failure] = bot.json("show", "100")["prs"][0]["failures"]
    return failure["verdict"], failure["reason"]


@pytest.mark.parametrize("title, files, verdict, evidence", [
    ("[X86] Probe the stack in loops", ["llvm/lib/X86/StackProbe.cpp"], "likely", '"stack"'),
    ("[X86] Use the problem size", ["llvm/lib/X86/Problem.cpp"], "unclear", "does not change"),
    ("[llvm] Add a test", [DRIVER], "unclear", "does not change"),
    ("Describe the stack probe", ["llvm/docs/StackProbe.rst"], "unclear", "nothing that could"),
])
def test_rare_whole_words_relate_a_change_on_the_first_day(bot, title, files, verdict, evidence):
    given, reason = judged(bot, title, files)
    assert given == verdict and evidence in reason


def test_a_word_that_many_commits_have_accuses_nobody(bot):
    files = ["llvm/lib/X86/StackProbe.cpp"]
    before = [commit(500 + n, "Probe the stack", time=at(1 + n // 10, n % 10), files=files)
              for n in range(60)]
    assert judged(bot, "Probe the stack", files, before)[0] == "unclear"


def test_a_file_that_changed_with_the_test_relates_a_change(bot):
    assert judged(bot, "Align more", [FRAMES], history()) == (
        "likely",
        "Likely this PR: it changes Frames.cpp, as did 4 of the last 4 commits to this test.")


def test_another_file_and_later_commits_relate_nothing(bot):
    later = [commit(800 + n, time=at(21 + n), files=[DRIVER, TEST]) for n in range(4)]
    assert judged(bot, "Align more", [DRIVER], history() + later)[0] == "unclear"


def test_a_symbol_in_the_log_and_in_the_message_relates_a_change(bot):
    verdict, reason = judged(bot, "Merge more blocks", [DRIVER], history(), CRASH,
                             "This lets hasUniqueSuccessor see through switches.")
    assert verdict == "likely" and "name hasUniqueSuccessor" in reason


def test_a_known_flake_stays_one_on_a_related_pr(bot):
    flakes = [report(50 + n, log=LOG, author=who, time=at(14 + 2 * n))
              for n, who in enumerate([BO, CY])]
    assert judged(bot, "Align more", [FRAMES], history() + flakes)[0] == "recurring"


@pytest.fixture(name="batch")
def batch_fixture(bot):
    changes = [[DRIVER], ["llvm/docs/Guide.rst"], ["lld/ELF/Writer.cpp"], [FRAMES], [DRIVER],
               [FRAMES]]
    bot.load(*history(), *(commit(n, time=at(20, n), files=files)
                           for n, files in enumerate(changes, 1)))
    bot.write(bot.home / "log", LOG)


def test_explain_ranks_the_commits_after_good_up_to_bad(bot, batch):
    commits = f"{sha_of(1)[:8].upper()}..{sha_of(5)}"
    [cause] = bot.json("explain", "log", "--commits", commits)

    assert [(each["pr"], each["stands_out"]) for each in cause["suspects"]] == [
        (4, True), (5, False), (3, False), (2, False)]
    assert cause["suspects"][0]["commit"] == sha_of(4)
    text = " ".join(bot("explain", "log", "--commits", commits).stdout.split())
    assert f"{sha_of(4)[:10]} #4 Change 4 (Ada Example) It changes Frames.cpp" in text


@pytest.mark.parametrize("commits, code, message", [
    (f"{sha_of(5)}..{sha_of(1)}", 64, "does not come after"),
    (f"{sha_of(1)}..{sha_of(1)}", 64, "does not come after"),
    (f"{sha_of(1)}..{sha_of(77)}", 66, f"no commit {sha_of(77)}"),
    (sha_of(1), 64, "is not GOOD..BAD"),
    ("main~3..main", 64, "is not GOOD..BAD"),
])
def test_a_bad_range_is_refused_with_its_reason(bot, batch, commits, code, message):
    assert message in bot("explain", "log", "--commits", commits, code=code).stderr


def test_a_real_history_keeps_its_scores(bot):
    tool, commits = need_shared("tools/score-blame"), need_shared("data/history.jsonl")
    bot.write(bot.home / "history", "".join(commits.read_text().splitlines(True)[:1500]))
    scores = json.loads(subprocess.run([tool, PROGRAM, bot.home / "history"], check=True,
                                       capture_output=True).stdout)
    assert scores["caught"] >= 0.75 and scores["accused"] <= 0.05 and scores["top3"] >= 0.9


def test_a_tag_is_evidence_without_the_files(bot):
    bot.load(report(100, log=lit_log("Transforms/LoopUnroll/a.ll"),
                    title="[LoopUnroll] Peel the last round"))
    assert bot.json("show", "100")["prs"][0]["failures"][0]["verdict"] == "likely"


SYSTEM_ERROR = "/usr/include/tty.h:4:1: error: unknown type name 'speed'\n"


@pytest.mark.parametrize("log", [
    "FAILED: tools/lldb/source/Host/CMakeFiles/lldbHost.dir/Tty.cpp.o\n",
    "FAILED: Tty.cpp.o\nc++ -o Tty.cpp.o -c /b/llvm-project/lldb/source/Host/Tty.cpp\n",
    "FAILED: Tty.cpp.o\nc++ @flags\n"
    "In file included from /b/llvm-project/lldb/source/Host/Tty.cpp:3:\n",
])
@pytest.mark.parametrize("file, verdict",
                         [("mlir/lib/IR/A.cpp", "unclear"), ("lldb/source/Core/A.cpp", "likely")])
def test_an_error_in_a_header_belongs_to_the_compiled_file(bot, log, file, verdict):
    assert judged(bot, "Tidy", [file], log=log + SYSTEM_ERROR)[0] == verdict


BUILD_ERROR = "FAILED: a.o\nc++ @f\n/b/llvm-project/llvm/lib/IR/Walk.cpp:9:1: error: expected\n"
MANY_TESTS = [f"llvm/test/CodeGen/a-folder-of-generated-tests/with-long-names/case-{n}.ll"
              for n in range(1200)]


@pytest.mark.parametrize("files, verdict",
                         [(MANY_TESTS + [FRAMES], "likely"), (MANY_TESTS[:50], "unclear")])
def test_a_commits_list_that_was_cut_clears_nobody(bot, files, verdict):
    assert judged(bot, "Tidy", files, log=BUILD_ERROR)[0] == verdict


@pytest.mark.parametrize("files, verdict",
                         [(MANY_TESTS[:300] + [FRAMES], "likely"), (MANY_TESTS[:5], "unclear")])
def test_a_prs_list_that_was_cut_clears_nobody(bot, files, verdict):
    stat = "".join(f" {file} | 1 +\n" for file in files) + f" {len(files)} files changed\n"
    patch = f"None\n\nFrom {sha_of(1)} Mon Sep 17 00:00:00 2001\nSubject: Tidy\n\n---\n{stat}"
    bot.load(created(100, "Tidy", patch, files=()), report(100, log=BUILD_ERROR, title="Tidy"))
    assert bot.json("show", "100")["prs"][0]["failures"][0]["verdict"] == verdict
