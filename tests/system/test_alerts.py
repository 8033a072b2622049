"""One mail at once for a breakage, one for each change of the truth, and nothing for noise."""
import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from mails import ADA, BO, CY, DI, DISK_LOG, commit, created, lit_log, own_failure, report, sha_of
from smtp_server import CUT
from subscriptions import prs, visit

RANGES = "llvm/lib/Analysis/Ranges.cpp"


def at(clock, day=3):
    return f"2026-03-{day:02}T{clock}"


def merged(pr, time=at("10:00"), files=(RANGES,), **details):
    return [created(pr, time=time, files=files, **details),
            commit(pr, time=time, files=files, **details)]


def revert(pr, of, time=at("11:00"), author=BO, why=""):
    return merged(pr, time, title=f'Revert "Change {of}"', author=author,
                  message=f"Reverts llvm/llvm-project#{of}\n\n{why}")


def broken(pr, time=mails.NOON):
    return [created(pr), own_failure(pr, time=time)]


class Scene:
    def __init__(self, bot, smtp):
        self.bot, self.smtp = bot, smtp
        bot.mail_through(smtp, to=None, subscriptions={"url": "https://example.org/s"})

    def follow(self, *words, address=ADA.address):
        self.bot("subscribe", address, *(words or ["--author", "ada"]), "--alert", now=at("00:30"))

    def send(self, now, *messages, code=0):
        if messages:
            self.bot.load(*messages, now=now)
        self.bot("send", now=now, code=code)
        return self.smtp.take()

    def alerts(self, now, *messages):
        return [mail for mail in self.send(now, *messages) if mail["X-Botdigest"] == "alert"]

    def break_the_build(self):
        [alert] = self.send(at("10:11"), *merged(100), report(time=at("10:10")))
        return alert


@pytest.fixture
def scene(bot, smtp):
    return Scene(bot, smtp)


def test_an_alert_says_what_broke_and_how_to_take_it_out(scene):
    scene.follow()
    scene.follow("--author", "bo", address=BO.address)
    alert = scene.break_the_build()
    assert alert.recipients == [ADA.address]
    assert "#100 broke Ranges.cpp: use of undeclared identifier 'getCost'" in alert["Subject"]
    for part in (alert.words, alert.html):
        for expected in ["Ranges.cpp:71", "On linux at 10:10 UTC", "it changes Ranges.cpp",
                         f"git revert {sha_of(100)}", mails.build_url("linux", 100),
                         "?unsubscribe="]:
            assert expected in part
    assert len(alert.text.splitlines()) <= 25
    assert "?unsubscribe=" in alert["List-Unsubscribe"] and alert["List-Unsubscribe-Post"]
    assert alert["List-Id"] == "<botdigest.example.org>"
    assert alert["Auto-Submitted"] == "auto-generated"
    [edition] = scene.send(at("00:05", 4))
    assert prs(edition) == {100}


def test_more_builders_tests_echoes_and_late_reports_send_nothing_more(scene):
    scene.follow()
    scene.break_the_build()
    assert scene.send(at("10:30"), report(100, "mac", time=at("10:20"))) == []
    assert scene.send(at("10:31"), report(100, "early", time=at("10:05"))) == []
    assert scene.send(at("10:40"), *(report(100, name, time=at("10:35"), log=lit_log())
                                     for name in "abc")) == []
    assert scene.send(at("10:50"), *merged(101, at("10:20"), ["lld/ELF/Driver.cpp"]),
                      report(101, "slow", time=at("10:45"))) == []


@pytest.mark.parametrize("closing, words", [
    (revert(110, 100, why="Red on every builder."), ["reverted at 11:00 UTC by #110", "Red on"]),
    (merged(110, at("11:00"), title="Fix build after #100", author=BO),
     ["fixed at 11:00 UTC by #110"]),
], ids=["revert", "fix"])
def test_one_follow_up_comes_in_the_thread_when_someone_else_ends_it(scene, closing, words):
    scene.follow()
    alert = scene.break_the_build()
    [over] = scene.send(at("11:01"), *closing)
    assert over["In-Reply-To"] == alert["Message-ID"] and alert["In-Reply-To"] is None
    assert over["References"].split() == [alert["References"], alert["Message-ID"]]
    assert over["Subject"] == "Re: " + alert["Subject"] and over["List-Unsubscribe"]
    assert all(each in over.words and each in over.html for each in [*words, "Bo Example"])
    assert scene.send(at("13:01"), report(100, "slow", time=at("13:00"))) == []


@pytest.mark.parametrize("closing", [
    revert(110, 100, author=ADA),
    merged(110, at("11:00"), title="Fix build after #100"),
    [commit(None, "Fix build after #100", time=at("11:00"), files=[RANGES])],
], ids=["revert", "fix", "direct push"])
def test_people_are_not_told_of_their_own_fix_but_others_are(scene, closing):
    scene.follow(address="private@example.org")
    scene.follow("--builder", "linux", address="owner@example.org")
    assert len(scene.send(at("10:11"), *merged(100), report(time=at("10:10")))) == 2
    [over] = scene.send(at("11:01"), *closing)
    assert over.recipients == ["owner@example.org"]


def test_an_owner_is_known_by_address_and_not_told_of_their_own_revert(scene):
    scene.follow("--builder", "linux", address=BO.address)
    scene.break_the_build()
    assert scene.send(at("11:01"), *revert(110, 100)) == []


def test_a_revert_after_a_fix_is_still_news_in_the_same_thread(scene):
    scene.follow()
    alert = scene.break_the_build()
    assert scene.send(at("10:31"), *merged(105, at("10:30"), title="Fix build after #100")) == []
    [news] = scene.send(at("11:01"), *revert(110, 100, why="Still broken."))
    assert news["In-Reply-To"] == alert["Message-ID"] and "Still broken." in news.text


def test_a_fix_that_uncovers_another_breakage_brings_that_ones_evidence(scene):
    scene.follow()
    scene.break_the_build()
    fix = merged(110, at("11:00"), title="Fix build after #100", author=BO)
    [news] = scene.send(at("11:30"), *fix, *(report(100, name, time=at("11:20"), log=lit_log())
                                             for name in "abc"))
    assert "The failure in Ranges.cpp is over, but there is one in merge.ll." in news.words
    assert "; CHECK: call void @f()" in news.text and "git revert" in news.text


def test_a_follow_up_names_what_is_still_open_but_unclear(scene):
    scene.follow()
    scene.break_the_build()
    fix = merged(110, at("11:00"), title="Fix build after #100", author=BO)
    [over] = scene.send(at("11:30"), *fix, report(100, "a", time=at("11:20"), log=lit_log()))
    assert "fixed at 11:00" in over.words
    assert "Also open: LLVM :: CodeGen/merge.ll" in over.words and "(unclear)" in over.words


def test_when_the_blame_moves_the_accused_is_cleared_and_the_culprit_alerted(scene):
    scene.follow()
    scene.follow("--author", "bo", address=BO.address)
    scene.follow("--builder", "*", address="owner@example.org")
    first = scene.send(at("10:11"), *merged(99, at("09:58"), author=BO),
                       *merged(100, files=["llvm/lib/Analysis/Cost.h"]), report(time=at("10:10")))
    assert [mail.recipients for mail in first] == [[ADA.address], ["owner@example.org"]]

    cleared, accused, owners = scene.send(at("10:21"),
                                          report(99, "slow", time=at("10:20"), author=BO))

    for mail, alert in zip([cleared, owners], first):
        assert mail["In-Reply-To"] == alert["Message-ID"] and "now points to #99" in mail.words
    assert accused.recipients == [BO.address] and "#99 broke" in accused["Subject"]
    assert "no need to revert #100" in cleared.words and "git revert" not in owners.text
    [other] = scene.send(at("10:41"), *(report(100, name, time=at("10:40"), log=lit_log())
                                        for name in "abc"))[:1]
    assert other["In-Reply-To"] == first[0]["Message-ID"]
    assert "There is another failure, in merge.ll." in other.words


def test_a_breakage_that_turns_out_to_be_a_flake_is_taken_back(scene):
    scene.follow()
    [alert] = scene.send(at("10:11"), *merged(100),
                         *(report(100, name, time=at("10:10"), log=lit_log()) for name in "ab"))
    [cleared] = scene.send(at("10:21"), *(
        report(90 + n, name, time=f"2026-02-{10 + 3 * n}T12:00", log=lit_log(), author=author)
        for n, author in enumerate([BO, CY, DI]) for name in "ab"[:1 + (n == 0)]))
    assert cleared["In-Reply-To"] == alert["Message-ID"] and "looks like a flake" in cleared.words


@pytest.mark.parametrize("rule", [["--author", "ada"], ["--pr", "100"], ["--path", "lld"]])
def test_noise_and_other_peoples_breakages_wait_for_the_edition(scene, rule):
    scene.follow(*rule)
    assert scene.send(
        at("10:30"),
        *(report(90 + n, "flaky", time=f"2026-02-{10 + 3 * n}T12:00", log=lit_log(), author=author)
          for n, author in enumerate([BO, CY, DI])),
        *merged(99, at("09:58"), author=BO), report(99, time=at("10:05"), author=BO),
        *merged(100, files=["lld/ELF/Driver.cpp"]), report(100, "slow", time=at("10:10")),
        report(100, "flaky", time=at("10:11"), log=lit_log()),
        report(100, "full", time=at("10:12"), log=DISK_LOG),
        report(100, "odd", time=at("10:13"), log=lit_log("Other/thing.ll")),
        mails.blame("batch", time=at("10:14"))) == []
    assert 100 in prs(scene.send(at("00:05", 4))[0])


def test_an_unclear_failure_alerts_when_it_becomes_likely_even_after_a_day(scene):
    scene.follow()
    assert scene.send(at("10:11"), *merged(100), report(time=at("10:10"), log=lit_log())) == []
    assert scene.alerts(at("00:05", 4)) == []
    second = report(100, "slow", time=at("15:00", 4), log=lit_log())
    assert len(scene.alerts(at("15:01", 4), second)) == 1


def test_what_is_old_or_over_when_we_learn_of_it_waits_for_the_edition(scene):
    scene.follow()
    assert scene.alerts(at("12:00", 4), *merged(100), report(time=at("10:10")),
                        *merged(101, at("10:00", 4)), *broken(101, time=at("10:10", 4)),
                        *revert(111, 101, at("10:30", 4), ADA),
                        *merged(102), *revert(112, 102)) == []
    [alert] = scene.alerts(at("13:01", 4), report(100, "slow", time=at("13:00", 4)))
    assert "#100 broke" in alert["Subject"]


def test_a_report_dated_after_the_runs_clock_is_alerted_once(scene):
    scene.follow()
    scene.bot.load(*merged(100), report(time=at("10:10")))
    assert [len(scene.send(at(clock))) for clock in ("10:09", "10:11")] == [1, 0]


def test_a_run_with_nothing_new_loads_no_reports(scene):
    scene.follow()
    scene.break_the_build()

    def searches(clock):
        return "for alerts" in scene.bot("send", "-v", now=at(clock)).stderr

    assert not searches("10:13")
    scene.bot.load(commit(120))
    assert not searches("10:14")
    scene.bot.load(report(100, "mac", time=at("10:14")))
    assert searches("10:15") and not searches("10:17")
    scene.follow("--builder", "linux", address="owner@example.org")
    assert searches("10:19") and len(scene.smtp.take()) == 1


@pytest.mark.parametrize("rule", [["--builder", "full"], ["--worker", "w-full"]])
def test_an_owner_hears_once_of_machine_trouble_and_again_of_the_next(scene, rule):
    scene.follow(*rule)
    killed = "c++: fatal error: Killed signal terminated program cc1plus"
    [alert] = scene.alerts(at("10:01"), report(1, "full", time=at("10:00"), log=DISK_LOG))
    assert "Machine trouble on w-full" in alert["Subject"] and "No space left" in alert.text
    for pr, time in enumerate([at("11:00"), at("23:00"), at("11:00", 4), at("23:00", 4)], 2):
        assert scene.alerts(time, report(pr, "full", time=time, log=DISK_LOG),
                            report(pr + 10, "full", time=time, log=killed)) == []
    again = report(9, "full", time=at("10:00", 9), log=DISK_LOG)
    assert len(scene.alerts(at("10:01", 9), again)) == 1


def test_an_address_gets_ten_alerts_a_day_about_others_and_all_of_its_own(scene):
    scene.follow("--builder", "linux")
    scene.follow()
    sent = scene.send(at("12:01"), *(own_failure(pr, author=BO) for pr in range(1, 13)),
                      *broken(13))
    assert len(sent) == 11 and "#13 " in sent[0]["Subject"]
    assert ["10 alerts in a day" in mail.words for mail in sent] == [False] * 10 + [True]
    own, edition = scene.send(at("11:01", 4), *broken(14, time=at("11:00", 4)),
                              own_failure(15, author=BO, time=at("11:00", 4)))
    assert prs(own) == {14} and prs(edition) == set(range(1, 14))
    [held] = scene.send(at("12:03", 4))
    assert prs(held) == {15}


@pytest.mark.parametrize("title, message, reason", [
    ('Revert "Change 100"', "Reverts llvm/llvm-project#100\n\nIt miscompiles\nstage 2.",
     "It miscompiles stage 2."),
    ('Revert "Change 100 (#100)"', f"This reverts commit {sha_of(100)}. Too slow, see #7.\n\n"
     "Co-authored-by: Cy Example <cy@example.org>", "Too slow, see #7."),
    ("Revert the range change", f"This reverts commit {sha_of(100)} as <b>it</b> hangs.",
     f"This reverts commit {sha_of(100)} as <b>it</b> hangs."),
    ('Revert "Change 100"', f"This reverts commit\n{sha_of(100)}.", None),
    ('Revert "Change 100"', "", None),
], ids=["button", "git", "sentence", "no reason", "title only"])
def test_a_revert_with_no_report_is_in_an_alert_the_edition_and_show(scene, title, message, reason):
    scene.follow()
    scene.follow("--builder", "linux", address="owner@example.org")
    scene.bot("subscribe", "daily@example.org", "--author", "ada", now=at("00:30"))
    [alert] = scene.send(at("18:01"), *merged(100),
                         *merged(115, at("18:00"), title=title, message=message, author=BO))
    [edition] = scene.send(at("00:05", 4))
    assert alert["Subject"].endswith("#100 was reverted: Change 100")
    assert edition["Subject"].endswith("1 PR reverted")
    assert edition.recipients == ["daily@example.org"]
    shown = " ".join(scene.bot("show", 100).stdout.split())
    for words in (alert.words, edition.words, shown):
        assert "#115" in words and (reason is None or f'"{reason}"' in words)
    assert "<b>it" not in alert.html + edition.html
    [pr] = scene.bot.json("show", 100)["prs"]
    assert (pr["resolution"], pr["revert_reason"]) == ("reverted", reason)
    assert scene.send(at("00:05", 5)) == []


def test_a_revert_of_several_prs_is_one_alert(scene):
    scene.follow()
    message = f"This reverts commit {sha_of(100)}.\nThis reverts commit {sha_of(101)}."
    [alert] = scene.send(at("18:01"), *merged(100), *merged(101),
                         commit(None, "Revert two changes", message, at("18:00"), BO))
    assert "#100 and #101 were reverted" in alert["Subject"]


def test_a_reland_is_no_news_for_the_reverter_and_its_revert_is_for_the_author(scene):
    scene.follow()
    scene.follow("--author", "bo", address=BO.address)
    assert len(scene.send(at("11:01"), *merged(100), *revert(110, 100))) == 1
    reland = merged(120, at("12:00"), title='Reland "Change 100" (#100)')
    assert scene.send(at("12:01"), *reland) == []
    [alert] = scene.send(at("13:01"), *revert(130, 120, at("13:00")))
    assert "#120 was reverted: Reland" in alert["Subject"]


def test_a_waiting_edition_and_a_waiting_alert_do_not_hold_each_other_back(scene):
    scene.follow()
    scene.smtp.fail("RCPT", "450 4.2.0 busy")
    scene.send(at("23:58"), *broken(1, time=at("23:57")), code=75)
    scene.send(at("00:00", 4), code=75)
    assert "Outbox: 2 waiting" in scene.bot("status").stdout
    scene.smtp.mend()
    [alert] = scene.send(at("00:01", 4), *broken(2, time=at("00:01", 4)), code=75)
    assert "#2 broke" in alert["Subject"]
    assert [mail["X-Botdigest"] for mail in scene.send(at("00:10", 4))] == ["alert", "edition"]


def test_a_mail_that_no_server_has_taken_gives_way_to_the_truth(scene):
    scene.follow()
    scene.smtp.fail("RCPT", "450 4.2.0 busy")
    scene.send(at("10:11"), *merged(100), report(time=at("10:10")), code=75)
    scene.smtp.mend()
    [news] = scene.send(at("10:20"), *revert(110, 100, at("10:12")))
    assert "#100 was reverted" in news["Subject"] and news["In-Reply-To"] is None


def test_a_sign_up_sends_no_waiting_alert_because_it_may_no_longer_be_true(scene):
    scene.follow()
    scene.smtp.fail("RCPT", "450 4.2.0 busy")
    scene.send(at("10:11"), *merged(100), report(time=at("10:10")), code=75)
    scene.smtp.mend()
    scene.bot.load(*revert(110, 100, at("10:12")), now=at("10:13"))
    visit(scene.bot, form={"address": BO.address, "pr": "7"}, now=at("10:20"))
    assert [mail["X-Botdigest"] for mail in scene.smtp.take()] == ["reply"]
    [news] = scene.send(at("10:21"))
    assert "#100 was reverted" in news["Subject"]


def test_taking_back_not_mine_brings_the_alert_back_with_the_readers_own_build(scene):
    scene.follow()
    scene.send(at("10:11"), *merged(100), report(time=at("10:10")))
    scene.bot.load(*merged(101, files=["llvm/lib/Other.cpp"], author=CY),
                   report(101, builder="mac", time=at("10:12"), author=CY), now=at("10:13"))
    scene.bot("note", 100, "not-mine", "--by", "ada", now=at("10:14"))
    assert scene.send(at("10:15")) == []
    scene.bot("note", 100, "undo", "--by", "ada", now=at("10:16"))
    [again] = scene.send(at("10:17"))
    assert "as on linux" in again.text


def test_a_waiting_follow_up_is_dropped_if_the_alert_is_true_again(scene):
    scene.follow()
    scene.break_the_build()
    scene.smtp.fail("RCPT", "450 4.2.0 busy")
    fix = merged(105, at("10:30"), title="Fix build after #100", author=BO)
    scene.send(at("10:31"), *fix, code=75)
    scene.smtp.mend()
    assert scene.send(at("11:01"), *revert(110, 105, author=CY)) == []


def test_a_follow_up_does_not_overtake_an_alert_that_may_have_arrived(scene):
    scene.follow()
    scene.smtp.fail("DONE", CUT)
    [first] = scene.send(at("10:11"), *merged(100), report(time=at("10:10")), code=75)
    scene.smtp.mend()
    assert scene.send(at("10:13"), *revert(110, 100, at("10:12")), code=75) == []
    again, over = scene.send(at("10:15"))
    assert again.raw == first.raw and over["In-Reply-To"] == first["Message-ID"]


def test_a_failing_source_and_new_rules_neither_hold_nor_repeat_an_alert(scene):
    bot = scene.bot
    scene.follow()
    sources = {"source_good": {"url": bot.mbox(*merged(100), report(time=at("10:10")))},
               "source_gone": {"url": "absent"}}
    bot.mail_through(scene.smtp, to=None, **sources)
    bot("run", now=at("10:11"), code=66)
    [alert] = scene.smtp.take()
    bot.mail_through(scene.smtp, to=None, rule_mine={
        "pattern": r"error: (?<summary>use of undeclared)", "kind": "compile"})
    assert scene.send(at("10:13")) == []
    [over] = scene.send(at("11:01"), *revert(110, 100))
    assert over["In-Reply-To"] == alert["Message-ID"]


def test_news_that_comes_with_new_rules_does_not_wait_for_the_hourly_search(scene):
    def change_rules(name):
        scene.bot.mail_through(scene.smtp, to=None, rule_mine={"pattern": name, "kind": "compile"})

    scene.follow()
    assert scene.send(at("10:05"), *merged(100)) == []
    change_rules("first")
    [alert] = scene.send(at("10:11"), report(time=at("10:10")))
    change_rules("second")
    [over] = scene.send(at("10:31"), *merged(
        110, at("10:30"), title="Fix the build after #100", author=BO))
    assert over["In-Reply-To"] == alert["Message-ID"]


def test_a_broken_alert_template_loses_no_alert_and_holds_no_edition(scene):
    template = scene.bot.write("templates/alert.txt", "{{#breakage}}")
    scene.bot.mail_through(scene.smtp, to=None, digest={"templates": template.parent})
    scene.follow()
    [edition] = scene.send(at("00:05", 4), *broken(1, time=at("23:59")), code=78)
    template.unlink()
    [alert] = scene.send(at("00:07", 4))
    assert (edition["X-Botdigest"], alert["X-Botdigest"]) == ("edition", "alert")


def test_a_dry_run_shows_an_alert_and_leaves_it_owed(scene):
    scene.follow()
    scene.bot.load(*broken(1))
    assert "#1 broke" in scene.bot("send", "--dry-run", now=at("12:01")).stdout
    assert len(scene.send(at("12:01"))) == 1


def test_only_alert_rules_of_active_subscribers_alert(scene):
    scene.bot("subscribe", ADA.address, "--author", "ada", now=at("00:30"))
    scene.follow("--builder", "mac")
    scene.follow("--builder", "linux", address=BO.address)
    assert scene.break_the_build().recipients == [BO.address]
    scene.bot("unsubscribe", BO.address)
    assert scene.send(at("11:01"), *revert(110, 100, author=CY)) == []


def test_a_blame_mail_alerts_only_someone_who_is_blamed_alone(scene):
    scene.follow("--author", "Ada Example")
    shared = [mails.blame(name, 1, log=mails.compile_log("lld/A.cpp")) for name in "abc"]
    assert scene.send(at("12:01"), *shared) == []
    alone = [mails.blame(name, 2, blamed=[ADA]) for name in "abc"]
    [alert] = scene.send(at("12:03"), *alone)
    assert "getCost" in alert["Subject"] and "git revert" not in alert.text


@pytest.mark.parametrize("pr", [101, None], ids=["PR", "direct push"])
def test_of_a_watched_batch_only_the_culprits_author_is_alerted(bot, farm, smtp, pr):
    bot.mail_through(smtp, to=None, buildbot={"url": farm.ci.url, "watch": "*"})
    for login in ("a100", "ada", "a102"):
        bot("subscribe", f"{login}@example.org", "--author", f"{login}@example.org", "--alert",
            now=at("00:30"))
    farm.start()
    farm.commits(100)
    culprit = farm.commit(pr, "Track ranges", files=[RANGES], author=ADA)
    farm.commits(102)
    farm.build(log=mails.compile_log())
    bot("run", now=farm.tick())
    [alert] = smtp.take()
    assert alert.recipients == [ADA.address] and f"git revert {culprit}" in alert.text
    farm.commit(110, 'Revert "Track ranges"', f"This reverts commit {culprit}.\n\nIt broke slow.")
    bot("run", now=farm.tick(minutes=20))
    [over] = smtp.take()
    assert over["In-Reply-To"] == alert["Message-ID"] and "It broke slow." in over.words
