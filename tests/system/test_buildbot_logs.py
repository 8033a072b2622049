"""Causes that only the full log shows."""
import sqlite3
import zlib
from contextlib import closing

import pytest

import mails
from buildbot_mock import NOT_FOUND, Answer, Log
from buildbot_rig import GAP, at, failures, mock_fixture, words  # noqa: F401
from rig import SANITIZED

NOISE = "[13/40] Building CXX object lib/Target/CMakeFiles/LLVMTarget.dir/Other.cpp.o".ljust(99)
LINES_A_MB = 10_000
CAUSE = mails.compile_log()


def noise(megabytes):
    return NOISE, int(megabytes * LINES_A_MB)


def kept_log(bot):
    with closing(sqlite3.connect(bot.db)) as store:
        return zlib.decompress(store.execute("SELECT log FROM full_logs").fetchone()[0][4:])


def log_requests(ci):
    return [path for path in ci.take() if "steps" in path or "logs" in path]


def test_the_cause_is_found_credited_and_read_again_offline(bot, ci):
    bot.load(ci.report(full_log=Log(noise(3), CAUSE, noise(3))))

    bot("refresh")

    [failure] = failures(bot)
    page = ci.page("linux", 10) + "/steps/1/logs/stdio"
    assert (failure["kind"], failure["line"]) == ("compile", 71)
    assert failure["builds"][0]["log_url"] == page
    for done in (bot("digest", "--full"), bot("show", "100")):
        assert f"The cause is from the full log: {page}" in words(done)
    assert page in bot("digest").stdout.split()
    for detail in ([], ["--full"]):
        assert f'href="{page}"' in bot("digest", "--format", "html", *detail).stdout
    assert len(kept_log(bot)) < 100_000
    bot.configure(rule_new={"pattern": "matches nothing", "kind": "infra"})
    assert failures(bot) == [failure]


def test_scattered_causes_are_kept_as_the_whole_log_shows_them(bot, ci):
    passes = "PASS: LLVM :: CodeGen/fine.ll (1 of 9)", 20_000
    banner, rest = mails.lit_log("long.ll", "ret").split("--\n", 1)
    log = Log("@@@BUILD_STEP stage 2@@@", passes, mails.lit_log("a.ll"), passes,
              mails.lit_log("b.ll", "br"), passes, banner + "--", ("some output", 20_000), rest,
              passes, passes)
    bot.load(ci.report(full_log=log))

    bot("refresh")

    whole = bot.json("explain", bot.write("whole.log", b"".join(log.raw())))
    kept = bot.json("explain", bot.write("kept.log", kept_log(bot)))
    assert len(whole) == 3 and kept == whole and len(kept_log(bot)) < 100_000


def test_thousands_of_failures_leave_a_small_part_with_the_same_causes(bot, ci):
    log = Log(*[mails.lit_log(f"t{n * 7919 % 10_000}.ll", f"ret i{n}") for n in range(10_000)])
    bot.load(ci.report(full_log=log))
    bot("refresh")
    whole = bot.json("explain", bot.write("whole.log", b"".join(log.raw())))
    assert failures(bot)[0]["summary"] == whole[0]["summary"] and len(kept_log(bot)) < 600_000
    assert "/contents?" in log_requests(ci)[-1]


def test_a_log_is_read_once_and_only_if_the_excerpt_shows_no_cause(bot, ci):
    bot.load(ci.report(100, "told"), ci.report(101, "silent", full_log=Log(noise(0.2), "odd end")))
    bot("refresh")
    assert log_requests(ci) == ["builders/2/builds/10/steps", "builders/2/builds/10/steps/1/logs",
                                "logs/1/raw"]
    assert "from the full log" not in bot("digest").stdout
    bot("refresh", now=at(hours=2))
    assert log_requests(ci) == []

    bot.configure(rule_odd={"pattern": "odd end", "kind": "infra"})
    assert {each["kind"] for each in failures(bot)} == {"compile", "infra"}


@pytest.mark.parametrize("parts", [
    (CAUSE, noise(300)),
    (noise(300), CAUSE, noise(0.01)),
    (("x" * 1_000_000, 300), (NOISE, 100), CAUSE),
], ids=["at its start", "at its end", "behind endless lines"])
def test_a_huge_log_gives_its_cause_in_bounded_memory(bot, ci, parts):
    bot.load(ci.report(full_log=Log(*parts)))

    # The kernel's own peak would count this interpreter, from which the program is forked.
    peaks = []
    with bot.start("refresh") as process:
        def note_peak(path):
            with open(f"/proc/{process.pid}/status") as status:
                peaks.extend(int(line.split()[1]) for line in status if "VmHWM" in line)
        ci.fault = note_peak
        assert process.wait() == 0

    assert failures(bot)[0]["kind"] == "compile" and len(kept_log(bot)) < 100_000
    # Each request gave a sample, and the last one came after the large download.
    assert len(peaks) == len(ci.requests) and "/contents?" in log_requests(ci)[-1]
    assert SANITIZED or max(peaks) < 64 * 1024


def test_no_more_than_max_log_size_is_read(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_log_size": "1MB"})
    bot.load(ci.report(full_log=Log(noise(1.05), CAUSE, noise(5))))
    bot("refresh")
    assert failures(bot)[0]["kind"] == "unknown"
    limit = int(log_requests(ci)[-1].split("limit=")[1])
    assert 0 < limit * len(NOISE) < 250_000


def test_lines_that_are_longer_at_the_end_are_asked_for_in_smaller_numbers(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_log_size": "1MB"})
    bot.load(ci.report(full_log=Log(noise(1), ("y" * 1000, 2000), "nul \0 here", CAUSE)))
    bot("refresh")
    assert failures(bot)[0]["kind"] == "compile"
    assert len([path for path in ci.take() if "contents" in path]) == 2


def test_the_end_serves_when_buildbot_cannot_send_the_whole(bot, ci):
    bot.load(ci.report(full_log=Log(noise(5), CAUSE)))
    ci.fault = lambda path: path.endswith("raw") and Answer(504)
    bot("refresh")
    assert failures(bot)[0]["kind"] == "compile"


def test_half_a_log_without_a_cause_is_asked_for_again(bot, ci):
    bot.load(ci.report(full_log=Log(noise(0.1), CAUSE, noise(5))))
    ci.fault = lambda path: path.endswith("raw") and Answer(body=NOISE, then="cut")
    bot("refresh", code=75)
    assert "causes that only the full log shows are missing" in words(bot("status"))
    ci.fault = lambda path: None
    bot("refresh", now=at(hours=1))
    assert failures(bot)[0]["kind"] == "compile"


def test_the_reports_own_step_comes_first_and_then_the_others(bot, ci):
    bot.load(ci.report(log=mails.SILENT_LOG, step="check"))
    ci.step("linux", 10, "annotate", Log("<p>", slug="page", type="h"),
            Log(CAUSE, slug="../a b", type="t"))
    ci.step("linux", 10, "check", Log("a warning", slug="warnings", type="t"), Log("nothing"))

    bot("refresh")

    assert [path for path in ci.take() if "raw" in path] == ["logs/3/raw", "logs/1/raw"]
    assert failures(bot)[0]["builds"][0]["log_url"].endswith("/steps/0/logs/..%2Fa%20b")


@pytest.mark.parametrize("stage", ["steps", "logs", "raw"])
def test_a_log_that_buildbot_no_longer_has_is_a_final_answer(bot, ci, stage):
    bot.load(ci.report(full_log=Log(CAUSE)))
    ci.fault = lambda path: path.endswith(stage) and NOT_FOUND
    bot("refresh")
    ci.take()
    bot("refresh", now=at(hours=2))
    assert log_requests(ci) == [] and GAP not in bot("status").stdout
