"""Causes, as `explain` and `digest` show them."""
import json
import subprocess
import sys

import pytest

from rig import PROGRAM, need_shared

LEAST_SCORES = {"cause": 0.97, "kind": 0.97, "test": 0.97, "precision": 1.0, "recall": 0.95}


@pytest.mark.parametrize("folder", ["real", "field", "toolchain"])
def test_labelled_reports_get_their_causes_and_groups(bot, folder):
    command = [sys.executable, need_shared("tools/score-causes"), "-v", PROGRAM,
               need_shared(f"data/{folder}")]
    output = subprocess.run(command, env=bot.env, check=True, capture_output=True, text=True).stdout
    scores = json.loads(output.splitlines()[-1])
    assert all(scores[name] >= least for name, least in LEAST_SCORES.items()), output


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
