"""One fault is one incident: how reports join, whose it is, and where it stands."""
import re
from datetime import timedelta

import pytest

import mails
from buildbot_mock import FAILURE, SUCCESS
from buildbot_rig import mock_fixture  # noqa: F401
from mails import ADA, BO, CY, DI, blame, commit, compile_log, created, lit_log, report
from rig import seeded

SOURCE = "llvm/lib/MC/Fixups.cpp"
TEST = "llvm/test/CodeGen/spill.ll"
DOCS = "llvm/docs/Guide.rst"
ELSEWHERE = "llvm/lib/IR/Dialect.cpp"
ERROR = compile_log(SOURCE, "applyFixup")
SPILL = lit_log("CodeGen/spill.ll")
KILLED = ("FAILED: lib/MC/CMakeFiles/LLVMMC.dir/Fixups.cpp.o\n"
          "g++: fatal error: Killed signal terminated program cc1plus")
OFFLINE = "fatal: unable to access 'https://example.org/l/': Could not resolve host: example.org"
AUTHORS = [ADA, BO, CY, DI]


def at(hours=0, days=0, minutes=0):
    """A time counted from midnight at the start of 3 March 2026."""
    time = mails.moment("2026-03-03") + timedelta(days, hours=hours, minutes=minutes)
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def merge(pr, time, *files, author=ADA, title=None, message=""):
    """The mail that gives the author's login, and the commit mail."""
    files = files or [ELSEWHERE]
    return [created(pr, title, time=time, author=author, files=files),
            commit(pr, title, message, time, author, files)]


def revert(pr, of, time):
    return merge(pr, time, SOURCE, author=DI, title=f'Revert "Change {of}"',
                 message=f"This reverts commit {mails.sha_of(of)}.")


def fails(pr, builders, time, log=ERROR, author=ADA, **details):
    """`builders` is their names, or how many there are."""
    names = [f"quick{n:02}" for n in range(builders)] if isinstance(builders, int) else builders
    return [report(pr, name, time=time, log=log, author=author, **details) for name in names]


def broken(builders=3):
    """#10 breaks a file that it changes, at 06:00. #11 and #12 follow it and are innocent."""
    return [*merge(10, at(6), SOURCE), *merge(11, at(6, minutes=5), DOCS, author=BO),
            *merge(12, at(6, minutes=9), author=CY), *fails(10, builders, at(6, minutes=20))]


def echoes():
    return [*fails(11, ["asan"], at(9), author=BO), *fails(12, ["msan"], at(10), author=CY)]


def flake(days=(-6, -4, -2), builders=("arm",), authors=AUTHORS, log=SPILL, first_pr=50):
    return [report(first_pr + n, builders[n % len(builders)], time=at(3, day), log=log,
                   author=authors[n % len(authors)]) for n, day in enumerate(days)]


def load(bot, *groups, now=at(23)):
    bot.now = now
    bot.load(*(mail for group in groups for mail in group))


def incidents(bot, *words, **options):
    """In order of their start."""
    found = bot.json("digest", *(words or ["--all"]), **options)["incidents"]
    return sorted(found, key=lambda each: each["first"])


def culprit(incident):
    return incident["culprit"] and incident["culprit"]["pr"]


def failures(bot, key, *words):
    """Each PR's number, with the value that its one failure has under `key`."""
    prs = bot.json("digest", "--all", *words)["prs"]
    assert all(len(pr["failures"]) == 1 for pr in prs)
    return {pr["number"]: pr["failures"][0][key] for pr in prs}


# How reports join


def test_echoes_on_later_prs_belong_to_the_pr_that_broke_the_file(bot):
    load(bot, broken(), echoes())

    [incident] = incidents(bot)

    assert failures(bot, "verdict") == {10: "likely", 11: "inherited", 12: "inherited"}
    assert failures(bot, "culprit") == {10: 10, 11: 10, 12: 10}
    assert set(failures(bot, "incident").values()) == {incident["id"]}
    assert sorted(incident["builders"]) == ["asan", "msan", "quick00", "quick01", "quick02"]
    assert sorted(incident["prs"]) == [10, 11, 12]
    expected = {"verdict": "likely", "state": "open", "kind": "compile", "test": None,
                "file": SOURCE, "line": 71, "first": at(6, minutes=20), "last": at(10),
                "culprit": {"pr": 10, "commit": mails.sha_of(10)}, "closed_by": None}
    assert {key: incident[key] for key in expected} == expected
    assert "applyFixup" in incident["summary"] and "Fixups.cpp" in incident["reason"]
    suspect = incident["suspects"][0]
    assert (suspect["pr"], suspect["commit"], suspect["author"]["login"]) == (
        10, mails.sha_of(10), "ada")


def test_an_echo_that_comes_before_the_culprits_own_report_is_inherited(bot):
    load(bot, broken(), fails(12, ["quickest"], at(6, minutes=12), author=CY))
    assert failures(bot, "verdict") == {10: "likely", 12: "inherited"}


def test_an_echo_after_the_revert_is_handled_and_accuses_nobody(bot):
    load(bot, broken(), revert(20, 10, at(7)), fails(11, ["asan", "msan"], at(9), author=BO))

    [incident] = incidents(bot)

    assert failures(bot, "verdict") == {10: "likely", 11: "inherited"}
    assert failures(bot, "state") == {10: "reverted", 11: "reverted"}
    assert incident["closed_by"] == {"pr": 20, "commit": mails.sha_of(20), "time": at(7)}


def test_a_build_after_the_revert_that_fails_alike_is_a_new_incident(bot):
    load(bot, broken(), revert(20, 10, at(7)), merge(30, at(8), SOURCE, author=CY),
         fails(30, 2, at(9), author=CY), fails(11, ["asan"], at(10), author=BO))

    old, new = incidents(bot)

    assert [(culprit(each), each["state"], sorted(each["prs"])) for each in (old, new)] == [
        (10, "reverted", [10, 11]), (30, "open", [30])]
    assert old["id"] != new["id"]


@pytest.mark.parametrize("builder, hours, count", [
    ("asan", 5 * 24, 1), ("asan", 9 * 24, 2), ("quick00", 20, 1), ("quick00", 3 * 24, 2)])
def test_a_report_joins_within_a_day_or_a_week_if_its_builder_is_new(bot, builder, hours, count):
    load(bot, broken(), [blame(builder, 500, at(6 + hours), ERROR)], now=at(days=10))
    assert len(incidents(bot)) == count


def test_the_same_failure_two_months_apart_is_two_incidents(bot):
    load(bot, [blame("arm", 3, at(days=-60), SPILL), blame("mips", 700, at(8), SPILL)])
    assert [each["builders"] for each in incidents(bot)] == [["arm"], ["mips"]]


def test_blame_mail_inherits_the_breakage_and_stays_under_no_pr(bot):
    load(bot, broken(), revert(20, 10, at(7)), [blame("lto", 4, at(13), ERROR, [ADA, BO, CY])])

    [incident] = incidents(bot)

    assert (culprit(incident), incident["state"], incident["prs"]) == (10, "reverted", [10])
    assert "lto" in incident["builders"]
    assert failures(bot, "verdict") == {10: "likely", None: "inherited"}


def test_a_blamed_person_is_found_by_the_login_that_other_mail_gives(bot):
    eve = mails.Person("Eve Example", "night-owl", "eve@example.org")
    load(bot, merge(13, at(5), author=eve), [blame("lto", 4, at(13), ERROR, [ADA, eve])])
    assert bot.builds("--author", "night-owl") == [mails.build_url("lto", 4)]


@pytest.mark.parametrize("hours, builder", [(20, "lto"), (5 * 24, "lto{}")])
def test_a_breakage_that_blame_mail_carries_past_30_days_keeps_its_start(bot, hours, builder):
    load(bot, broken())
    [young] = incidents(bot)
    times = [at(later) for later in range(6 + hours, 50 * 24, hours)]
    load(bot, [blame(builder.format(n), 100 + n, time, ERROR) for n, time in enumerate(times)],
         now=at(days=51))

    for words in (["--date", times[-1][:10]], ["--open"], ["--all"]):
        [old] = incidents(bot, *words)
        assert (old["id"], old["first"], old["last"], culprit(old), old["state"]) == (
            young["id"], young["first"], times[-1], 10, "open")


def test_an_id_stays_as_reports_join_and_the_verdict_and_state_change(bot):
    seen = []
    for group in (fails(10, 1, at(7), SPILL), fails(10, ["arm"], at(8), SPILL),
                  merge(10, at(6), TEST) + merge(11, at(6, minutes=5), author=BO),
                  fails(11, ["asan"], at(9), SPILL, BO), revert(20, 10, at(10)),
                  [blame("lto", 4, at(13), SPILL)]):
        load(bot, group)
        seen += incidents(bot)

    assert len(seen) == 6 and len({each["id"] for each in seen}) == 1
    assert [(each["verdict"], each["state"]) for each in (seen[0], seen[-1])] == [
        ("unclear", "open"), ("likely", "reverted")]


def test_the_order_of_mail_does_not_matter(bot):
    story = [*broken(), *echoes(), *revert(20, 10, at(7)), *merge(30, at(8), SOURCE, author=CY),
             *fails(30, 2, at(9), author=CY), blame("lto", 4, at(13), ERROR), *flake(),
             *fails(60, 5, at(14), OFFLINE)]
    load(bot, story)
    expected, draw = bot.json("digest", "--all"), seeded()
    assert len(expected["incidents"]) == 4

    for n, order in enumerate([story[::-1], *(draw.sample(story, len(story)) for _ in range(3))]):
        bot("import", "--db", f"{n}.db", bot.mbox(*order[:10]))
        bot("import", "--db", f"{n}.db", bot.mbox(*order[10:]))
        assert bot.json("digest", "--all", "--db", f"{n}.db") == expected


@pytest.mark.parametrize("words", [
    "--date 2026-03-04", "--since 2026-03-04T01:30Z", "--all --builder asan", "--all --pr 11",
    "--all --author bo", "--all --worker w-quick01", "--all --verdict inherited"])
def test_a_window_or_filter_never_changes_an_incident(bot, words):
    load(bot, merge(10, at(23), SOURCE), merge(11, at(23, minutes=5), author=BO),
         fails(10, 4, at(23, minutes=50)), fails(10, ["arm"], at(1, 1)),
         fails(11, ["asan"], at(2, 1), author=BO), revert(20, 10, at(3, 1)), now=at(days=2))

    [whole] = incidents(bot)

    assert (len(whole["builders"]), whole["first"]) == (6, at(23, minutes=50))
    assert incidents(bot, *words.split()) == [whole]


def test_an_incident_is_described_whole_whatever_the_window(bot):
    load(bot, broken(), echoes(), revert(20, 10, at(11)))
    [then] = incidents(bot, "--since", at(), "--until", at(9, minutes=30))
    assert [then] == incidents(bot, "--all")
    assert then["state"] == "reverted" and then["last"] > at(9, minutes=30)


def test_a_pr_is_identified_by_repository_and_number(bot):
    [other] = fails(10, ["docs"], at(12), SPILL, CY, cte="8bit")
    load(bot, merge(10, at(6, -2), TEST), revert(20, 10, at(7, -2)),
         [other.replace(b"llvm-project/pull", b"llvm-test-suite/pull")])

    [pr] = bot.json("digest", "--all")["prs"]

    assert (pr["author"]["name"], pr["resolution"]) == (CY.name, "unresolved")
    assert (pr["failures"][0]["verdict"], pr["failures"][0]["state"]) == ("unclear", "open")


def test_a_build_number_that_comes_again_a_year_later_is_a_new_report(bot):
    load(bot, fails(10, 1, at(days=-365), number=7), fails(9000, 1, at(8), SPILL, number=7))
    assert [each["prs"] for each in incidents(bot)] == [[10], [9000]]


# Flakes and machine trouble


@pytest.mark.parametrize("days, builders", [
    ((0, 0.1, 0.2), ["arm"]), ((-28, -14, 0), ["arm"]), ((-6, -4, -2), ["arm", "mips", "ppc"])],
    ids=["one builder fails again", "four weeks", "several builders, days apart"])
def test_three_occasions_by_three_authors_are_a_flake(bot, days, builders):
    load(bot, flake(days, builders))

    [incident] = incidents(bot)

    assert failures(bot, "verdict") == dict.fromkeys([50, 51, 52], "recurring")
    assert failures(bot, "culprit") == dict.fromkeys([50, 51, 52])
    assert (incident["verdict"], incident["culprit"]) == ("recurring", None)


NO_FLAKES = {
    "two occasions": flake((-4, -2)),
    "two authors": flake((-8, -6, -4, -2), authors=[ADA, BO]),
    "an unknown author": flake(authors=[ADA, BO, None]),
    "more than 30 days": flake((-70, -35, 0)),
    "three builders at once": flake((0, 0.01, 0.02), ["arm", "mips", "ppc"]),
    "a cause that is not specific": flake(log=mails.SILENT_LOG),
    "slow builders days after a breakage": [
        *merge(50, at(2, -6), TEST), *merge(51, at(2, -6, 5), author=BO),
        *merge(52, at(2, -6, 9), author=CY), *flake(builders=["arm", "asan", "msan"])],
}


@pytest.mark.parametrize("case", NO_FLAKES)
def test_less_than_that_is_no_flake(bot, case):
    load(bot, NO_FLAKES[case])
    verdicts = set(failures(bot, "verdict").values())
    assert verdicts and verdicts <= {"likely", "inherited", "unclear"}


ENDS = {
    "fixed": ("Join the thread", f"Fixes {mails.build_url('arm', 51)}", [SOURCE]),
    "probably_fixed": ("Sort the output", "It failed intermittently.", [TEST]),
    "disabled": ("Mark spill.ll as UNSUPPORTED on Arm", "", [TEST]),
    "reverted": ('Revert "Change 9"', f"Reverts #9\n\n{mails.build_url('arm', 52)}", [SOURCE]),
}


def ending(state, time):
    title, message, files = ENDS[state]
    return [commit(70, title, message, time=time, files=files)]


@pytest.mark.parametrize("state", ENDS)
def test_a_commit_ends_a_flake_days_after_its_last_hit(bot, state):
    load(bot, flake((-16, -14, -12)))
    [before] = incidents(bot)

    load(bot, ending(state, at(3, -1)), flake((0,), first_pr=80))

    ended, later = incidents(bot)
    assert (ended["id"], ended["state"], ended["closed_by"]["pr"]) == (before["id"], state, 70)
    assert (sorted(ended["prs"]), later["verdict"]) == ([50, 51, 52], "unclear")
    assert "by #70" in " ".join(bot("show", ended["id"]).stdout.split())
    assert "by #70" in " ".join(bot("digest", "--all", "--full").stdout.split())


def test_late_hits_stay_with_an_ended_flake_and_later_ones_form_another(bot):
    load(bot, flake((-16, -14, -12)), ending("fixed", at(3, -7)), flake(first_pr=80),
         [commit(60, time=at(2, -7)), report(60, "slow", time=at(3, -5), log=SPILL)])

    old, new = incidents(bot)

    assert (old["state"], sorted(old["prs"])) == ("fixed", [50, 51, 52, 60])
    assert (new["verdict"], new["state"], sorted(new["prs"])) == ("recurring", "open", [80, 81, 82])


def test_a_flake_goes_on_once_its_fix_is_reverted(bot):
    load(bot, flake(), ending("fixed", at(3, -1)), flake((0,), first_pr=80))
    load(bot, [commit(71, 'Revert "Join the thread"', "Reverts #70", time=at(5))])

    [incident] = incidents(bot)

    assert (incident["state"], sorted(incident["prs"])) == ("open", [50, 51, 52, 80])


def test_a_cause_that_never_comes_first_can_be_a_flake(bot):
    load(bot, flake(log=SPILL + "\n" + lit_log("MC/align.s")))
    assert sorted((each["test"], each["verdict"]) for each in incidents(bot)) == [
        ("LLVM :: CodeGen/spill.ll", "recurring"), ("LLVM :: MC/align.s", "recurring")]


def test_a_flakes_builders_and_prs_are_those_of_its_last_30_days(bot):
    load(bot, flake((-49, -42, -35), ["retired"], first_pr=40),
         flake((-28, -21, -14, -7, 0), authors=AUTHORS[::-1]))

    [incident] = incidents(bot, "--date", "2026-03-03")

    assert (incident["builders"], sorted(incident["prs"])) == (["arm"], [50, 51, 52, 53, 54])
    assert incident in incidents(bot)


def test_two_workers_with_full_disks_are_two_incidents(bot):
    load(bot, *(fails(60 + n, ["arm", "mips"], at(8 + n), mails.DISK_LOG, author)
                for n, author in enumerate(AUTHORS)))

    assert sorted((each["builders"], len(each["prs"]), each["verdict"], each["culprit"])
                  for each in incidents(bot)) == [
        (["arm"], 4, "machine", None), (["mips"], 4, "machine", None)]


def test_an_outage_is_one_incident_and_takes_few_lines(bot):
    load(bot, *(fails(60 + n % 15, [f"b{n}"], at(8, minutes=n), OFFLINE, mails.person(f"P{n % 15}"))
                for n in range(45)))

    [outage] = incidents(bot)

    assert (outage["verdict"], outage["culprit"], len(outage["builders"])) == ("machine", None, 45)
    text = bot("digest", "--all").stdout
    assert len(text.splitlines()) <= 15 and "45" in text


# Whose it is

VERDICTS = {
    "a changed test beats a flake": (
        [*flake(), *merge(10, at(6), TEST, author=DI), *fails(10, ["arm"], at(7), SPILL, DI)],
        "likely"),
    "a reland that fails as before": (
        [*merge(5, at(6, -3)), *fails(5, 1, at(7, -3), SPILL), *revert(6, 5, at(8, -3)),
         *merge(10, at(6), title='Reland "Change 5" (#5)'),
         *fails(10, 1, at(7), SPILL, title='Reland "Change 5" (#5)')], "likely"),
    "three workers run out of memory on a changed file": (
        [*merge(10, at(6), SOURCE), *fails(10, 3, at(7), KILLED)], "likely"),
    "two workers do": ([*merge(10, at(6), SOURCE), *fails(10, 2, at(7), KILLED)], "machine"),
    "three builders of one worker do": (
        [*merge(10, at(6), SOURCE), *fails(10, 3, at(7), KILLED, worker="small")], "machine"),
    "three workers do on another file": (
        [*merge(10, at(6)), *fails(10, 3, at(7), KILLED)], "machine"),
    "a changed test prints that the disk is full": (
        [*merge(10, at(6), TEST),
         *fails(10, 4, at(7), SPILL.replace("Exit Code: 1", "Exit Code: 1\n" + mails.DISK_LOG))],
        "likely"),
    "three builders beat a flake of one": (
        [*flake(), *merge(10, at(6), author=DI), *fails(10, 3, at(7), SPILL, DI)], "likely"),
    "two builders do not": (
        [*flake(), *merge(10, at(6), author=DI), *fails(10, 2, at(7), SPILL, DI)], "recurring"),
    "two builders agree": ([*merge(10, at(6)), *fails(10, 2, at(7), SPILL)], "likely"),
    "a new build error": ([*merge(10, at(6)), *fails(10, 1, at(7))], "likely"),
    "a later build fails the same way": (
        [*merge(10, at(6)), *fails(10, 1, at(7), SPILL), *merge(11, at(6, minutes=30), author=BO),
         *fails(11, ["asan"], at(9), SPILL, BO)], "likely"),
    "an earlier PR changes the file": (
        [*merge(9, at(5), SOURCE, author=BO), *fails(9, 1, at(6), author=BO), *merge(10, at(6)),
         *fails(10, ["asan", "msan", "tsan"], at(9))], "inherited"),
    "one builder and no other evidence": (
        [*merge(10, at(6)), *fails(10, 1, at(7), SPILL)], "unclear"),
    "only the docs changed": ([*merge(10, at(6), DOCS), *fails(10, 4, at(7), SPILL)], "unclear"),
}


@pytest.mark.parametrize("case", VERDICTS)
def test_the_strongest_evidence_gives_the_verdict(bot, case):
    story, verdict = VERDICTS[case]
    load(bot, story)
    assert failures(bot, "verdict")[10] == verdict


def test_a_breakage_of_a_flaky_test_leaves_the_flake_as_it_was(bot):
    load(bot, flake(), merge(10, at(6), author=DI), fails(10, 9, at(7), SPILL, DI))
    assert [(each["verdict"], culprit(each), len(each["builders"])) for each in incidents(bot)] == [
        ("recurring", None, 1), ("likely", 10, 9)]


def test_breadth_that_a_flake_has_shown_before_is_still_the_flake(bot):
    load(bot, *(fails(50 + n, 3, at(3, 2 * n - 6), SPILL, who) for n, who in enumerate(AUTHORS)))
    assert failures(bot, "verdict")[53] == "recurring"


def test_an_unclear_incident_has_a_culprit_only_while_it_is_on_one_pr(bot):
    load(bot, merge(10, at(6), DOCS), fails(10, 1, at(7), SPILL))
    assert [(each["verdict"], culprit(each)) for each in incidents(bot)] == [("unclear", 10)]

    load(bot, merge(11, at(7), DOCS, author=BO), fails(11, ["asan"], at(9), SPILL, BO))

    assert [(each["verdict"], culprit(each)) for each in incidents(bot)] == [("unclear", None)]
    assert failures(bot, "verdict") == {10: "unclear", 11: "unclear"}


def test_a_file_outside_the_checkout_is_not_the_prs_file_of_that_name(bot):
    log = "FAILED: z.o\n/opt/sdk/include/zip/types.h:12:9: error: unknown type name 'zsize'"
    load(bot, merge(10, at(6), "lldb/include/lldb/types.h"), fails(10, 1, at(7), log))
    assert "changes types.h" not in failures(bot, "reason")[10]


def test_verdict_inherited_chooses_the_echoes(bot):
    load(bot, broken(), echoes(), flake())
    assert failures(bot, "culprit", "--verdict", "inherited") == {11: 10, 12: 10}
    assert failures(bot, "culprit", "--verdict", "likely") == {10: 10}


# Where it stands

FIX = merge(20, at(7), SOURCE, title="[MC] Fix the build after #10")
ENDINGS = {
    "nothing": ([], "open"),
    "a revert": (revert(20, 10, at(7)), "reverted"),
    "a fix that names the PR": (FIX, "fixed"),
    "a fix that links a build": (
        merge(20, at(7), SOURCE, title="[MC] Declare applyFixup",
              message=f"Fixes {mails.build_url('quick01', 10)}"), "fixed"),
    "a fix of the docs": (merge(20, at(7), DOCS, title="Fix a broken link after #10"), "open"),
    "a fix that is reverted": ([*FIX, *revert(21, 20, at(8))], "open"),
    "a mention": (merge(20, at(7), message="This builds on #10."), "open"),
    "a revert of a PR that only echoed it": ([*echoes(), *revert(20, 12, at(11))], "open"),
    "a proposed revert": ([created(20, 'Revert "Change 10"', "Reverts #10", at(7))], "open"),
    "a revert on a branch": (
        [commit(20, "Revert #10", time=at(7), prefix="[llvm-branch-commits] ")], "open"),
    "a reply": ([mails.comment(10, "ada", "Fixed and reverted.", at(7))], "open"),
}


@pytest.mark.parametrize("case", ENDINGS)
def test_only_a_commit_on_main_that_addresses_a_breakage_closes_it(bot, case):
    ending, state = ENDINGS[case]
    load(bot, broken(), ending)

    [incident] = incidents(bot)

    assert (incident["state"], failures(bot, "state")[10]) == (state, state)
    assert (incident["closed_by"] or {}).get("pr") == (None if state == "open" else 20)


@pytest.mark.parametrize("ending, states", [
    (FIX, ["fixed", "open"]), (revert(20, 10, at(7)), ["reverted", "reverted"])],
    ids=["fix", "revert"])
def test_a_revert_closes_a_second_fault_that_is_reported_later_but_a_fix_does_not(
        bot, ending, states):
    load(bot, broken(), ending, fails(10, ["arm", "mips"], at(11), SPILL))
    assert [(each["kind"], each["state"]) for each in incidents(bot)] == list(
        zip(["compile", "test"], states))


def test_a_late_report_of_a_build_without_the_fix_leaves_it_fixed(bot):
    load(bot, broken(), FIX, echoes())
    assert [(each["state"], len(each["prs"])) for each in incidents(bot)] == [("fixed", 3)]


def test_the_same_failure_in_a_build_with_the_fix_reopens_it(bot):
    load(bot, broken(), FIX)
    [fixed] = incidents(bot)

    load(bot, merge(30, at(8), author=CY), fails(30, ["arm"], at(9), author=CY))

    [again] = incidents(bot)
    assert (fixed["state"], again["state"], again["id"]) == ("fixed", "open", fixed["id"])
    assert failures(bot, "verdict") == {10: "likely", 30: "inherited"}


def test_a_breakage_is_stale_a_week_after_its_last_report(bot):
    load(bot, broken(), fails(11, ["asan"], at(6, 3), author=BO), now=at(7, 3))
    assert [incidents(bot, "--since", "30d", now=at(hours, 10))[0]["state"]
            for hours in (5, 7)] == ["open", "stale"]


@pytest.mark.parametrize("result, state", [(SUCCESS, "green"), (FAILURE, "open")])
def test_it_is_green_when_every_builder_passed_and_never_stale_while_one_is_red(
        bot, ci, result, state):
    load(bot, merge(10, at(6), SOURCE),
         [ci.report(10, name, 1, log=ERROR, time=at(7)) for name in ("arm", "mips")])
    ci.build("arm", 2, SUCCESS, at(8))
    ci.build("mips", 2, result, at(8))

    bot("refresh")
    assert [each["state"] for each in incidents(bot)] == [state]
    bot("refresh", now=at(12, 7))
    assert [each["state"] for each in incidents(bot, now=at(13, 7))] == [state]


def test_a_past_day_shows_a_later_recovery(bot, ci):
    load(bot, merge(10, at(6), SOURCE), [ci.report(10, "arm", 1, log=ERROR, time=at(7))])
    ci.build("arm", 2, SUCCESS, at(8, 2))
    bot("refresh", now=at(9, 2))
    assert [incidents(bot, *window, now=at(9, 2))[0]["state"]
            for window in (DAY[1:], ["--all"])] == ["green", "green"]


@pytest.mark.parametrize("words", ["--pr 11", "--verdict inherited", "--author bo"])
def test_a_filter_on_prs_says_which_one_inherited_the_breakage(bot, words):
    load(bot, broken(), echoes())
    text = " ".join(bot(*DAY, *words.split()).stdout.split())
    assert "#11 was hit by the failure of Fixups.cpp, which came with #10" in text
    assert "Nothing needs attention" in text


def test_a_revert_says_more_than_green_builders(bot, ci):
    load(bot, merge(10, at(6), SOURCE), [ci.report(10, "arm", 1, log=ERROR, time=at(7))],
         revert(20, 10, at(8)))
    ci.build("arm", 2, SUCCESS, at(9))
    bot("refresh")
    assert [each["state"] for each in incidents(bot)] == ["reverted"]


# What a reader gets


def busy_day():
    """An open breakage on 11 builders, a reverted one, a known flake and a full disk."""
    return [*broken(9), *echoes(), *merge(40, at(1), "llvm/lib/IR/Use.cpp", author=BO),
            *fails(40, ["ppc", "sparc"], at(2), compile_log("llvm/lib/IR/Use.cpp"), BO),
            *revert(41, 40, at(3)), *flake((-6, -4, -2, 0, 0.2, 0.4), first_pr=500),
            *(report(600 + n, "mips", time=at(15 + n), log=mails.DISK_LOG) for n in range(4))]


BUILDERS = {"asan", "msan", *(f"quick{n:02}" for n in range(9))}
NOISE = {"#503", "#504", "#505", "#600", "#601", "#602", "#603"}
DAY = ["digest", "--date", "2026-03-03"]


def detail_of(output):
    """The busy day's digest is "brief" if it counts builders and noise, "full" if it names them."""
    words = set(re.findall(r"#?\w+", output))
    assert {"#10", "applyFixup", "#40", "#41"} <= words and BUILDERS & words
    if BUILDERS | NOISE <= words:
        return "full"
    return "brief" if BUILDERS - words and not NOISE & words else "neither"


def test_digest_open_lists_the_open_breakages_whenever_they_began(bot):
    load(bot, busy_day())

    assert [culprit(each) for each in incidents(bot, "--open", now=at(days=5))] == [10]
    text = bot("digest", "--open", now=at(days=5)).stdout
    assert "#10" in text and "#40" not in text and "spill.ll" not in text
    assert incidents(bot, "--open", "--builder", "ppc", now=at(days=5)) == []
    assert incidents(bot, "--open", now=at(days=8)) == []


@pytest.mark.parametrize("form", ["text", "html", "markdown"])
def test_the_digest_is_short_unless_the_option_or_the_setting_says_full(bot, form):
    load(bot, busy_day())
    short, full = (bot(*DAY, "--format", form, *words).stdout for words in ([], ["--full"]))

    assert (detail_of(short), detail_of(full)) == ("brief", "full")
    for detail, expected in (("brief", short), ("full", full)):
        bot.configure(digest={"detail": detail})
        assert bot(*DAY, "--format", form).stdout == expected


@pytest.mark.parametrize("detail", [None, "full"])
def test_the_list_and_subscribers_get_the_same_detail(bot, smtp, detail):
    bot.mail_through(smtp, digest={"detail": detail})
    load(bot, busy_day())
    bot("subscribe", "reader@example.org", now=at(1, 1))

    bot("send", now=at(1, 1))

    assert [detail_of(part) for mail in smtp.take() for part in (mail.text, mail.html)] == [
        detail or "brief"] * 4


def test_json_is_always_whole(bot):
    load(bot, busy_day())
    digest = bot.json(*DAY)
    assert digest == bot.json(*DAY, "--full") and digest["totals"]["reports"] == 20


def test_many_causes_on_one_pr_fold_into_one_entry(bot):
    load(bot, merge(10, at(6)), *(fails(10, [f"b{n}", f"c{n}"], at(7, minutes=n),
                                        lit_log(f"MC/reloc-{n}.s")) for n in range(30)))

    short, full = (bot(*DAY, *words).stdout for words in ([], ["--full"]))

    assert len(short.splitlines()) <= 25 and "#10" in short
    assert all(f"reloc-{n}.s" in full for n in range(30))


def test_the_count_of_duplicates_is_left_to_the_full_digest(bot):
    [mail] = fails(10, 1, at(7))
    load(bot, [mail, mail.replace(b"Message-ID: <", b"Message-ID: <again")])
    assert "duplicate" not in bot(*DAY).stdout and "1 duplicate" in bot(*DAY, "--full").stdout


def test_a_filtered_digest_says_so_and_warns_of_a_value_that_matches_nothing(bot):
    load(bot, broken())

    known, unknown = (bot(*DAY, "--builder", name) for name in ("quick*", "quack"))

    assert "quick*" in known.stdout and known.stderr == ""
    assert "quack" in unknown.stdout and "quack" in unknown.stderr
