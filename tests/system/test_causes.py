"""Causes, as `explain` and `digest` show them."""
import json
import re
import subprocess
import sys
from collections import defaultdict
from unittest.mock import ANY

import pytest

import mails
from rig import PROGRAM, ROOT, need_shared

LEAST_SCORES = {"cause": 0.97, "kind": 0.97, "test": 0.97, "precision": 1.0, "recall": 0.95}


def written_cases():
    """Yields the labels and the log of each case in tests/logs."""
    for path in sorted((ROOT / "tests/logs").glob("*.txt")):
        for case in re.split("(?m)^=== ", path.read_bytes().decode())[1:]:
            head, log = case.split("\n---\n", 1)
            title, *lines = head.split("\n")
            labels = dict(line.split(": ", 1) for line in lines)
            yield {"title": title, "fault": title, **labels}, log


def test_written_reports_get_their_causes_and_groups(bot):
    cases = dict(enumerate(written_cases(), 1000))
    # Each report has a PR of its own, so only the log can give two of them one id.
    mbox = bot.mbox(*(mails.report(pr, f"builder-{pr}", log=log, step="run")
                      for pr, (_, log) in cases.items()))
    digest = bot.json("digest", "--all", mbox)
    failures = {pr["number"]: pr["failures"] for pr in digest["prs"]}
    assert failures.keys() == cases.keys()
    by_id, by_fault = defaultdict(list), defaultdict(list)
    for pr, (labels, _) in cases.items():
        [cause] = failures[pr]
        found = {"kind": cause["kind"], "test": cause["test"] or "none"}
        assert found == {key: labels.get(key, found[key]) for key in found}, labels["title"]
        assert labels.get("says", "") in cause["summary"], labels["title"]
        if cause["kind"] != "infra":
            by_id[cause["id"]].append(labels["title"])
            by_fault[labels["fault"]].append(labels["title"])
    assert sorted(by_id.values()) == sorted(by_fault.values())
    assert any(len(titles) > 1 for titles in by_id.values())


@pytest.mark.parametrize("folder", ["real", "field", "toolchain"])
def test_labelled_reports_get_their_causes_and_groups(bot, folder):
    command = [sys.executable, need_shared("tools/score-causes"), "-v", PROGRAM,
               need_shared(f"data/{folder}")]
    output = subprocess.run(command, env=bot.env, check=True, capture_output=True, text=True).stdout
    scores = json.loads(output.splitlines()[-1])
    assert all(scores[name] >= least for name, least in LEAST_SCORES.items()), output


def test_logs_of_other_tools_get_their_causes(bot):
    def score(tool, data):
        command = [sys.executable, need_shared(f"tools/{tool}"), PROGRAM,
                   need_shared(f"data/{data}")]
        return json.loads(subprocess.check_output(command, env=bot.env))

    assert all(right >= 0.9 * count for right, count in score("score-logs", "logs").values())
    chunks = score("score-chunks", "logchunks.jsonl.gz")
    assert chunks["right"] >= 0.75 * chunks["logs"]
    assert chunks["false_machine"] <= 0.01 * chunks["logs"]


def test_a_message_of_no_known_kind_is_not_called_a_build_error(bot):
    mbox = bot.mbox(mails.commit(100), mails.report(100, log="packer: cannot seal the archive\n"))
    [incident] = bot.json("digest", "--all", mbox)["incidents"]
    assert incident["verdict"] != "likely"
    text = bot("digest", "--all", "--full", mbox).stdout
    assert "cannot seal" in text and "Test failure" not in text and "Compile error" not in text


def test_a_trace_gives_the_score_of_each_line(bot):
    log = bot.write("stdio.log", "packing\npacker: cannot seal the archive\n")
    scored, chosen = bot.json("explain", log, "--trace")[0]["trace"]
    assert re.fullmatch(r"scores -?\d+ for first problem, any, late", scored["outcome"])
    assert (chosen["log_line"], chosen["rule"]) == (2, "best score")


def test_explain_finds_the_failures_in_a_large_bare_log(bot):
    passes = "".join(f"PASS: LLVM :: Other/error-{n}.ll ({n} of 900000)\n" for n in range(200000))
    stars = "*" * 20
    log = bot.write("stdio.log", f"""{passes}\
FAIL: LLVM :: Transforms/walk.ll (200001 of 900000)
{stars} TEST 'LLVM :: Transforms/walk.ll' FAILED {stars}
opt: /b/llvm-project/llvm/lib/Walk.cpp:80: void run(): Assertion `!Seen && "twice"' failed.
{stars}
{passes}\
TIMEOUT: lld :: ELF/slow.s (400002 of 900000)
{passes}\
Failed Tests (1):
  LLVM :: Transforms/walk.ll
FAILED: CMakeFiles/check-all
cd /b/build && bin/llvm-lit
ninja: build stopped: subcommand failed.
""")
    causes = bot.json("explain", log)
    assert [(cause["kind"], cause["test"], cause["file"]) for cause in causes] == [
        ("crash", "LLVM :: Transforms/walk.ll", "llvm/lib/Walk.cpp"),
        ("timeout", "lld :: ELF/slow.s", None)]


def test_a_rule_in_the_config_comes_before_the_built_in_ones(bot):
    log = bot.write("stdio.log", "a.c:1:1: error: no licence\nlmgr: seat 4 is taken\n")
    assert bot.json("explain", log)[0]["kind"] == "compile"
    bot.configure(rule_licence={"pattern": "^lmgr: (?<summary>.+)", "kind": "infra"})
    cause = bot.json("explain", log)[0]
    assert (cause["kind"], cause["summary"]) == ("infra", "seat 4 is taken")


def test_a_trace_says_why_each_match_won_or_lost(bot):
    log = bot.write("stdio.log", "error: stale cache\n\nFAILED: a.o\ncc -c a.c\n"
                    "a.c:1:1: error: no type\na.c:2:1: error: no name\ncc: error: gave up\n")
    assert "trace" not in bot.json("explain", log)[0]
    trace = bot.json("explain", log, "--trace")[0]["trace"]
    assert [(each["log_line"], each["rule"], each["tier"], each["outcome"]) for each in trace] == [
        (1, "message", "loose message",
         "not shown: the main cause wins because its tier is better"),
        (1, "scorer", None, ANY),
        (5, "compiler", "explained failure",
         "main cause: it beats the next best because its tier is better"),
        (6, "compiler", None, "lost in its block to an earlier match of the same rank"),
        (7, "message", None, 'lost in its block to the higher rank "error"')]
    assert ("  Match in line 5: a.c:1:1: error: no type\n"
            "    rule compiler, rank error, tier explained failure\n"
            ) in bot("explain", log, "--trace").stdout


def test_a_compile_error_is_quoted_in_the_order_of_its_log(bot):
    [cause] = bot.json("explain", bot.write("log", mails.compile_log()))
    error, source = cause["excerpt"]
    assert "error: use of undeclared" in error and "return getCost" in source
