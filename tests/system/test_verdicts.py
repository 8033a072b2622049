"""Whose a failure is, and whether it has been dealt with."""
import pytest

import mails
from mails import ADA, BO, CY, DI, blame, commit, compile_log, created, lit_log, report, sha_of

FLAKE = lit_log("CodeGen/flaky.ll")
TIMEOUT = "command timed out: 1200 seconds without output running [b'ninja'], attempting to kill"


def pr_of(bot, messages, *window, number=100):
    digest = bot.json("digest", bot.mbox(*messages), *window)
    return next(pr for pr in digest["prs"] if pr["number"] == number)


def judged(bot, messages, *window):
    [failure] = pr_of(bot, messages, *window)["failures"]
    return failure["verdict"], failure["reason"]


def others(log=FLAKE, authors=(BO, CY), time="2026-03-01T12:00"):
    return [report(50 + i, log=log, author=who, time=time) for i, who in enumerate(authors)]


CASES = {
    "a full disk": ([report(log=mails.DISK_LOG), commit(100)], "machine", "w-linux"),
    "a changed file": (
        [report(), commit(100, files=["llvm/lib/Analysis/Ranges.cpp"]), *others(compile_log())],
        "likely",
        "changes Ranges.cpp",
    ),
    "a changed test": (
        [report(log=FLAKE), created(100, files=["llvm/test/CodeGen/flaky.ll"]), *others()],
        "likely",
        "changes flaky.ll",
    ),
    "a reland": (
        [report(log=FLAKE, title='Reland "Change 50"'), *others(authors=(BO, CY, DI))],
        "likely",
        "relands #50",
    ),
    "a late reland": (
        [report(log=FLAKE, title='Reapply "Change 50"'), *others(time="2025-11-01T00:00")],
        "likely",
        "relands #50",
    ),
    "two other authors": (
        [report(log=FLAKE), *others()],
        "recurring",
        "3 PRs by 3 authors since 1 Mar",
    ),
    "one other PR": ([report(log=FLAKE), *others(authors=[BO])], "unclear", "1 other PR"),
    "the author's own PRs": (
        [report(log=FLAKE), *others(authors=(ADA, BO))],
        "unclear",
        "different authors",
    ),
    "one author under two names": (
        [report(log=FLAKE), *others(authors=(BO, ADA._replace(name="A. E.")))],
        "unclear",
        "different authors",
    ),
    "unknown authors": (
        [report(log=FLAKE), *others(authors=(None, None))],
        "unclear",
        "different authors",
    ),
    "more than 30 days ago": (
        [report(log=FLAKE), *others(time="2026-01-30T00:00")],
        "unclear",
        "one builder",
    ),
    "blame mail": (
        [report(log=FLAKE), *(blame(number=n, log=FLAKE, blamed=[BO]) for n in (1, 2))],
        "unclear",
        "one builder",
    ),
    "a step's timeout": ([report(log=TIMEOUT), *others(TIMEOUT)], "unclear", "says too little"),
    "a silent log": (
        [report(log=mails.SILENT_LOG), *others(mails.SILENT_LOG)],
        "unclear",
        "does not show why",
    ),
    "a flake beside a new failure": (
        [report(log=FLAKE + "\n" + lit_log("CodeGen/new.ll")), *others()],
        "unclear",
        "more failed in this build",
    ),
    "builders that agree": (
        [report(log=FLAKE), report(builder="mac", log=FLAKE)],
        "likely",
        "2 builders",
    ),
    "a new build error": ([report(), commit(100)], "likely", "is new"),
    "an old build error": ([report(), *others(compile_log(), [BO])], "unclear", "1 other PR"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_first_rule_that_applies_gives_the_verdict_and_its_evidence(bot, case):
    messages, verdict, evidence = CASES[case]
    given, reason = judged(bot, messages)
    assert given == verdict and evidence in reason


def test_a_past_window_has_todays_verdicts_and_resolutions(bot):
    later = "2026-03-05T12:00"
    messages = [report(log=FLAKE), *others(time=later), commit(101, "Revert #100", time=later)]
    then, now = pr_of(bot, messages, "--date", "2026-03-03"), pr_of(bot, messages)
    assert then == now
    assert (now["failures"][0]["verdict"], now["resolution"]) == ("recurring", "reverted")


def at(hour):
    return {"time": f"2026-03-03T{hour}:00"}


REVERT = commit(101, 'Revert "Change 100"', "Reverts llvm/llvm-project#100", **at(13))
RELAND = commit(102, 'Reapply "Change 100" (#101)', f"This reverts commit {sha_of(101)}.", **at(14))
FIX = commit(101, "Fix build after #100", **at(13))
COURSES = {
    "by number": ([REVERT], "reverted", 101),
    "by SHA": (
        [commit(101, "Undo it", f"This reverts commit {sha_of(100)[:7]}.", **at(13))],
        "reverted",
        101,
    ),
    "by title": ([commit(101, 'Revert "Change 100"', **at(13))], "reverted", 101),
    "pushed directly": ([commit(None, 'Revert "Change 100" (#100)', **at(13))], "reverted", None),
    "body over title": (
        [commit(101, 'Revert "Change 100 (#100)"', "Reverts #99", **at(13))],
        "unresolved",
        None,
    ),
    "another change of that title": (
        [commit(101, 'Revert "Change 100"', f"This reverts commit {sha_of(7)}.", **at(13))],
        "unresolved",
        None,
    ),
    "before the merge": (
        [commit(90, 'Revert "Change 100"', time="2026-02-01T00:00")],
        "unresolved",
        None,
    ),
    "only proposed": (
        [created(101, 'Revert "Change 100"', "Reverts #100", **at(13))],
        "unresolved",
        None,
    ),
    "on a branch": (
        [commit(101, "Revert #100", prefix="[llvm-branch-commits] ", **at(13))],
        "unresolved",
        None,
    ),
    "in another repository": (
        [REVERT.replace(b"llvm-project/commit", b"llvm-zorg/commit")],
        "unresolved",
        None,
    ),
    "mentioned": ([commit(101, "Go on", "This builds on #100.", **at(13))], "unresolved", None),
    "relanded": ([REVERT, RELAND], "relanded", 102),
    "another change of that title relanded": ([RELAND], "unresolved", None),
    "revert reverted": (
        [REVERT, commit(102, 'Revert "Revert "Change 100""', "Reverts #101", **at(14))],
        "relanded",
        102,
    ),
    "reland called a fix": (
        [REVERT, commit(102, "Fix build failure in PR #100", **at(14))],
        "relanded",
        102,
    ),
    "reland reverted": ([REVERT, RELAND, commit(103, "Revert #102", **at(15))], "reverted", 103),
    "fixed": ([FIX], "fixed", 101),
    "fix reverted": (
        [FIX, commit(102, 'Revert "Fix build after #100"', "Reverts #101", **at(14))],
        "unresolved",
        None,
    ),
    "fixed, then reverted": ([FIX, commit(102, "Revert #100", **at(14))], "reverted", 102),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("course", COURSES)
def test_commits_on_main_resolve_a_pr_in_any_order(bot, course, order):
    commits, resolution, by = COURSES[course]
    pr = pr_of(bot, [commit(100), report(), *commits][::order])
    assert (pr["resolution"], (pr["resolved_by"] or {}).get("pr")) == (resolution, by)


def test_show_gives_the_whole_history_by_pr_build_or_id(bot):
    bot.load(commit(100), report(), report(builder="mac", **at(15)), REVERT, RELAND, report(200))
    text = bot("show", "#100").stdout
    for expected in [
        "Merged on 3 Mar at 10:00",
        "Reverted on 3 Mar at 13:00",
        "(#102)",
        "Reverted, then relanded on 3 Mar",
        "mac on w-mac, after the revert",
        "return getCost(I);",
    ]:
        assert expected in text
    by_url = bot.json("show", mails.build_url("mac", 100) + "/steps/2")
    assert by_url["totals"]["reports"] == 1
    assert bot.json("show", by_url["prs"][0]["failures"][0]["id"])["totals"]["prs"] == 2
    assert "no report of 999" in bot("show", "999", code=66).stderr


def test_new_rules_reread_reports_without_mailing_them_and_old_ids_still_lead_there(bot, smtp):
    bot.mail_through(smtp)
    bot.load(report(log="frob says: the widget is upside down"))
    bot("send", now="2026-03-04T01:00")
    [before] = bot.json("show", "100")["prs"][0]["failures"]

    bot.mail_through(smtp, rule_frob={"pattern": "^frob says: (?<summary>.+)", "kind": "infra"})
    bot("send", now="2026-03-05T01:00")

    [after] = bot.json("show", before["id"])["prs"][0]["failures"]
    assert (after["kind"], after["summary"]) == ("infra", "the widget is upside down")
    assert after["id"] != before["id"] and len(smtp.take()) == 1
    bot.config.unlink()
    assert bot.json("show", "100", "--db", bot.db)["prs"][0]["failures"] == [after]


@pytest.mark.parametrize(
    "words, prs",
    [
        ("--author ADA", [100]),
        ("--author bo@example.org", [200]),
        ("--author *Example", [100, 200]),
        ("--author Ad", []),
        ("--builder ma?", [200]),
        ("--builder mac --builder linux", [100, 200]),
        ("--builder mac --author ada", []),
        ("--worker w-linux", [100]),
        ("--path llvm/lib/IR/", [100]),
        ("--path llvm/lib/I", []),
        ("--path llvm/test/CodeGen", [200]),
        ("--path *Ranges.cpp", [100]),
        ("--project flang", [200]),
        ("--project adt", [100]),
        ("--pr #200", [200]),
        ("--kind compile", [100]),
        ("--verdict unclear", [200]),
    ],
)
def test_filters_match_whole_values(bot, words, prs):
    path = bot.mbox(
        report(title="[ADT] Fold"),
        created(100, files=["llvm/lib/IR/Type.cpp"]),
        report(200, "mac", log=FLAKE, author=BO, project="flang-rt,flang"),
    )
    assert sorted(pr["number"] for pr in bot.json("digest", path, *words.split())["prs"]) == prs
