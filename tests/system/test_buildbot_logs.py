"""Causes that only the full log shows."""
import json
import random
import re
import sqlite3
import zlib
from contextlib import closing

import pytest

import mails
from buildbot_mock import NOT_FOUND, SUCCESS, Answer, Log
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


def pages(ci):
    """The log, offset and limit of each page that was asked for."""
    return [tuple(map(int, re.findall(r"\d+", path))) for path in ci.take() if "/contents?" in path]


def assert_kept_as_whole(bot, log):
    whole = bot.json("explain", bot.write("whole.log", b"".join(log.raw())))
    assert bot.json("explain", bot.write("kept.log", kept_log(bot))) == whole
    return whole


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

    assert len(assert_kept_as_whole(bot, log)) == 3 and len(kept_log(bot)) < 100_000


def unit_tests(first, count):
    return "\n".join(f"[ RUN      ] Map.Case{n}\nerror: provoked on purpose\n"
                     f"[       OK ] Map.Case{n} (0 ms)" for n in range(first, first + count))


UNIT_FAILURE = ("[ RUN      ] Map.Grows\n/b/llvm-project/llvm/unittests/MapTest.cpp:7: Failure\n"
                "Value of: m.empty()\n[  FAILED  ] Map.Grows (0 ms)")
WARNING = "/b/llvm-project/llvm/lib/A.cpp:3:1: warning: unused variable 'x'"
FAILED, ERROR = CAUSE.split("\n", 1)
LAYOUTS = {
    "an error amid its target's warnings": (
        FAILED, "c++ -c Ranges.cpp", (WARNING, 20_000), ERROR.split("\nninja")[0],
        (WARNING, 20_000), noise(1)),
    "a unit test amid thousands that pass": (
        "FAILED: unittests/run", "./MapTests", unit_tests(0, 9000), UNIT_FAILURE,
        unit_tests(9000, 9000), noise(1)),
    "unit tests outside any target": (unit_tests(0, 30_000), UNIT_FAILURE, unit_tests(0, 30_000)),
    "a failure after thousands of harmless errors": (
        "\n".join([NOISE, "error: no such option, trying another"] * 20_000), CAUSE, noise(3)),
    "a tolerated failure": (
        "@@@BUILD_STEP stage 1@@@", mails.lit_log("a.ll"), noise(3), "@@@STEP_WARNINGS@@@",
        "@@@BUILD_STEP stage 2@@@", noise(3), mails.lit_log("b.ll"), noise(1)),
    "make's output above its target": (
        noise(2), ERROR.split("\nninja")[0], "make[2]: *** [Makefile:9: Ranges.o] Error 1",
        noise(2)),
    "a full disk outside any target": (noise(1), mails.DISK_LOG, noise(3), CAUSE, noise(1)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_failing_blocks_give_the_causes_of_the_whole_log(bot, ci, layout):
    log = Log("@@@BUILD_STEP all@@@", *LAYOUTS[layout])
    bot.load(ci.report(full_log=log))
    bot("refresh")
    assert assert_kept_as_whole(bot, log)[0]["kind"] != "unknown" and len(kept_log(bot)) < 200_000


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_failures_and_noise_is_kept_as_the_whole_log_shows_it(bot, ci, seed):
    rng = random.Random(seed)
    parts = ["@@@BUILD_STEP first@@@"]
    for n in range(12):
        parts += [(rng.choice([NOISE, "PASS: LLVM :: fine.ll (1 of 9)"]), rng.randint(1, 9000)),
                  rng.choice([mails.lit_log(f"t{n}.ll"), mails.compile_log(line=n + 1),
                              f"@@@BUILD_STEP part {n}@@@", "@@@STEP_WARNINGS@@@", UNIT_FAILURE,
                              unit_tests(0, 2000), (WARNING, 5000)])]
    log = Log(*parts, NOISE, CAUSE)
    bot.load(ci.report(full_log=log))
    bot("refresh")
    assert assert_kept_as_whole(bot, log)


def test_a_line_that_only_the_operators_rule_knows_is_kept(bot, ci):
    bot.configure(buildbot={"url": ci.url}, rule_odd={"pattern": "^lmgr: ", "kind": "infra"})
    bot.load(ci.report(full_log=Log(noise(3), ("text", 9000), "lmgr: 0 seats", ("text", 9000),
                                    noise(3))))
    bot("refresh")
    assert failures(bot)[0]["summary"] == "lmgr: 0 seats"


def test_thousands_of_failures_leave_a_small_part_with_the_same_causes(bot, ci):
    log = Log(*[mails.lit_log(f"t{n * 7919 % 10_000}.ll", f"ret i{n}") for n in range(10_000)],
              noise(9))
    bot.load(ci.report(full_log=log))
    bot("refresh")
    whole = bot.json("explain", bot.write("whole.log", b"".join(log.raw())))
    assert failures(bot)[0]["summary"] == whole[0]["summary"] and len(kept_log(bot)) < 600_000
    assert sum(limit for _, _, limit in pages(ci)) < log.length


def test_a_log_is_read_once_and_only_if_the_excerpt_shows_no_cause(bot, ci):
    bot.load(ci.report(100, "told"), ci.report(101, "silent", full_log=Log(noise(0.2), "odd end")))
    bot("refresh")
    assert log_requests(ci) == ["builders/2/builds/10/steps", "builders/2/builds/10/steps/1/logs",
                                "logs/1/contents?offset=0&limit=2001"]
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
    # The mock may need long to build an answer of endless lines.
    bot.configure(buildbot={"url": ci.url, "timeout": "5m", "max_time": "1h"})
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
    # Each request gave a sample, and the last one came after the large downloads.
    assert len(peaks) == len(ci.requests) and "/contents?" in log_requests(ci)[-1]
    assert SANITIZED or max(peaks) < 64 * 1024


def test_no_more_than_max_log_size_is_read(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_log_size": "1MB"})
    bot.load(ci.report(full_log=Log(noise(1.05), CAUSE, noise(5))))
    bot("refresh")
    assert failures(bot)[0]["kind"] == "unknown"
    assert 500_000 < sum(limit for _, _, limit in pages(ci)) * len(NOISE) < 1024 * 1024


def test_lines_that_are_longer_at_the_end_are_asked_for_in_smaller_numbers(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_log_size": "1MB"})
    bot.load(ci.report(full_log=Log(noise(1), ("y" * 1000, 2000), "nul \0 here", CAUSE)))
    bot("refresh")
    assert failures(bot)[0]["kind"] == "compile"
    (_, _, many), (_, _, fewer), *_ = pages(ci)
    assert many > 250 > fewer


def test_a_line_that_is_larger_than_a_page_is_passed_over(bot, ci):
    bot.load(ci.report(full_log=Log("x" * 5_000_000, CAUSE, noise(2))))
    bot("refresh")
    assert failures(bot)[0]["kind"] == "compile"


def test_the_end_serves_when_buildbot_cannot_send_the_whole(bot, ci):
    bot.load(ci.report(full_log=Log(noise(5), CAUSE)))
    ci.fault = lambda path: "offset=0&" in path and Answer(504)
    bot("refresh")
    assert failures(bot)[0]["kind"] == "compile"


@pytest.mark.parametrize("end", ["odd end", "cannot go on"])
def test_half_a_log_without_a_clear_cause_is_asked_for_again(bot, ci, end):
    """Buildbot 4.3 may cut an answer short."""
    bot.load(ci.report(full_log=Log(noise(0.1), CAUSE, noise(5), end)))
    ci.fault = lambda path: "offset=0&" in path and Answer(body='{"logchunks": [', then="cut")
    bot("refresh", code=75)
    assert "why 1 build failed" in words(bot("status"))
    ci.fault = lambda path: None
    bot("refresh", now=at(hours=1))
    assert failures(bot)[0]["kind"] == "compile"


def test_a_log_that_other_requests_left_no_budget_for_is_read_whole_in_the_next_run(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_requests": 12})
    log = Log(mails.lit_log("a.ll"), noise(5), mails.lit_log("b.ll"))
    bot.load(ci.report(full_log=log), *[ci.report(200 + n, f"b{n}") for n in range(7)])
    bot("refresh")
    assert len(pages(ci)) == 1

    bot("refresh", now=at(minutes=1))

    assert len(assert_kept_as_whole(bot, Log("@@@BUILD_STEP build@@@", *log.runs))) == 2


def test_a_page_from_another_place_in_the_log_is_no_answer(bot, ci):
    bot.load(ci.report(full_log=Log(CAUSE, noise(2))))
    start = json.dumps({"logchunks": [{"firstline": 0, "content": "otext\n"}]})
    ci.fault = lambda path: "/contents?" in path and Answer(body=start)
    assert GAP in bot("refresh", code=75).stderr


def test_a_log_is_read_in_pages_that_hold_each_line_once_and_never_raw(bot, ci):
    """A hang-up on raw can wedge Buildbot 4, whose raw also has lines that num_lines omits."""
    log = Log(noise(4), CAUSE, noise(4))
    bot.load(ci.report(full_log=log))

    bot("refresh")

    assert not [path for path in ci.requests if "raw" in path]
    asked = sorted(pages(ci))
    assert 3 < len(asked) < 8 and failures(bot)[0]["kind"] == "compile"
    assert [offset for _, offset, _ in asked] + [log.length] == [0] + [
        offset + limit for _, offset, limit in asked]


@pytest.mark.parametrize("reported", ["annotate", "stage 2"])
def test_the_failed_child_of_annotate_is_read_in_its_place(bot, ci, reported):
    bot.load(ci.report(log=mails.SILENT_LOG, step=reported))
    ci.step("linux", 10, "annotate", Log(noise(5), CAUSE))
    ci.step("linux", 10, "stage 1", Log(noise(5)), result=SUCCESS)
    ci.step("linux", 10, "stage 2", Log(CAUSE))

    bot("refresh")

    assert [log for log, _, _ in pages(ci)] == [2]
    assert failures(bot)[0]["builds"][0]["log_url"].endswith("/steps/2/logs/stdio")


@pytest.mark.parametrize("silent_children", [0, 4])
def test_annotate_is_read_when_no_child_shows_why(bot, ci, silent_children):
    bot.load(ci.report(log=mails.SILENT_LOG, step="annotate"))
    ci.step("linux", 10, "annotate", Log("@@@BUILD_STEP quick@@@", CAUSE))
    ci.step("linux", 10, "quick", Log(CAUSE), result=SUCCESS)
    for n in range(silent_children):
        ci.step("linux", 10, f"later {n}", Log("nothing"))

    bot("refresh")

    assert [log for log, _, _ in pages(ci)] == [2, 3, 4, 5][:silent_children] + [0]
    assert failures(bot)[0]["kind"] == "compile"


def test_the_state_of_a_step_without_a_log_may_show_why(bot, ci):
    bot.load(ci.report(log=mails.SILENT_LOG))
    ci.step("linux", 10, "check")
    state = "command timed out: 1200 seconds without output running [b'ninja'], attempting to kill"
    steps = json.dumps({"steps": [
        {"number": 0, "name": "check", "results": 2, "state_string": state}]})
    ci.fault = lambda path: path.endswith("/steps") and Answer(body=steps)
    bot("refresh")
    assert failures(bot)[0]["kind"] == "timeout"


def test_each_failed_steps_main_log_is_read_and_the_one_that_shows_why_is_linked(bot, ci):
    bot.load(ci.report(log=mails.SILENT_LOG, step="check"))
    ci.step("linux", 10, "build", Log("<p>", slug="page", type="h"),
            Log(CAUSE, slug="../a b", type="t"))
    ci.step("linux", 10, "check", Log("a warning", slug="warnings", type="t"), Log("nothing"))

    bot("refresh")

    assert [log for log, _, _ in pages(ci)] == [1, 3]
    assert failures(bot)[0]["builds"][0]["log_url"].endswith("/steps/0/logs/..%2Fa%20b")


@pytest.mark.parametrize("stage", ["steps", "logs", "contents"])
def test_a_log_that_buildbot_no_longer_has_is_a_final_answer(bot, ci, stage):
    bot.load(ci.report(full_log=Log(CAUSE)))
    ci.fault = lambda path: path.split("?")[0].endswith(stage) and NOT_FOUND
    bot("refresh")
    ci.take()
    bot("refresh", now=at(hours=2))
    assert log_requests(ci) == [] and GAP not in bot("status").stdout


@pytest.mark.parametrize("distance", [0, 1500])
def test_the_line_that_the_scorer_chooses_is_kept(bot, ci, distance):
    chatter = "packed one more of the many files of the archive"
    log = Log("@@@BUILD_STEP all@@@", "\n".join([NOISE, "error: trying another"] * 20_000),
              "probe: assertion mismatch", (chatter, 50_000), "sealer: expected 3 seals",
              (chatter, distance), "sealer: expected a key", (chatter, 400))
    bot.load(ci.report(full_log=log))
    bot("refresh")
    assert assert_kept_as_whole(bot, log)[0]["summary"] == "sealer: expected 3 seals"
    assert len(kept_log(bot)) < 300_000
