"""What counts against a suspect, as `show -v` and the incident's page give it. The rows themselves
have their stories in tests/unit/judge_test.c."""
import pytest

from mails import BO, commit, lit_log, report

FRAME = "llvm::Layout::relax(unsigned) /b/llvm-project/llvm/lib/MC/Layout.cpp:52:7"


def failing_test(output):
    return f"{'*' * 20} TEST 'LLVM :: MC/relax.s' FAILED {'*' * 20}\n{output}\n{'*' * 20}"


SEGV = failing_test(f"Stack dump:\n #3 0x2 {FRAME}\nSegmentation fault")
ASAN = failing_test(f"==7==ERROR: AddressSanitizer: heap-buffer-overflow\n    #0 0x2 in {FRAME}")
ASSERTION = failing_test("llvm-mc: /b/llvm-project/llvm/lib/MC/Layout.cpp:40: "
                         "void llvm::Layout::relax(unsigned int): Assertion `Size' failed.")


def flat(text):
    return " ".join(text.split())


def test_both_sides_are_listed_on_request_and_on_the_page(bot, tmp_path):
    bot.load(commit(100), *(report(100, name, log=lit_log(), worker="host") for name in "ab"))
    incident, = bot.json("digest", "--all")["incidents"]
    pro = "2 builders fail the same way."
    contra = "The builders all ran on one worker, host, which may be at fault."
    assert incident["reason"] == "Unclear: t" + contra[1:]
    assert pro not in flat(bot("show", "100").stdout)
    for target in ("100", incident["id"]):
        shown = flat(bot("show", "-v", target).stdout)
        assert f"For blaming #100: {pro} Against: {contra}" in shown
    bot("export", "--format", "site", "-o", tmp_path / "site")
    page = (tmp_path / "site" / "incident" / f"{incident['id']}.html").read_text()
    assert page.index("For and against blaming #100") < page.index(pro) < page.index(contra)


@pytest.mark.parametrize("log", [ASAN, ASSERTION])
@pytest.mark.parametrize("known_first", [True, False])
def test_another_face_of_a_known_crash_is_inherited_whichever_mail_comes_first(bot, log,
                                                                               known_first):
    known = [commit(100), report(100, log=SEGV, time="2026-03-03T10:20"),
             commit(110, 'Revert "Change 100"', "Reverts llvm/llvm-project#100",
                    "2026-03-03T11:00")]
    other = [commit(101, time="2026-03-03T10:10", author=BO, files=["llvm/lib/IR/Value.cpp"]),
             *(report(101, name, log=log, author=BO) for name in ("slow", "slower"))]
    for batch in (known, other) if known_first else (other, known):
        bot.load(*batch)
        bot("digest", "--all")
    failure, = bot.json("show", "101")["prs"][0]["failures"]
    assert (failure["verdict"], failure["state"]) == ("inherited", "reverted")
    assert failure["reason"] == "Inherited: this is the breakage that came with #100."
    assert "#101 may have" not in bot("digest", "--all").stdout
