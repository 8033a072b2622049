"""Alerts reach the right person, hold enough to act on, and never leave a wrong last word."""
import re
from datetime import timedelta

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from mails import ADA, BO, CY, DI, Person, created, lit_log, report
from rig import rounds, seeded
from test_alerts import RANGES, Scene, at, merged, revert

OWNER = "owner@example.org"


@pytest.fixture
def scene(bot, smtp):
    return Scene(bot, smtp)


@pytest.fixture
def watched(bot, smtp, farm):
    """Runs, and returns the alerts by recipient."""
    bot.mail_through(smtp, to=None, buildbot={"url": farm.ci.url, "watch": "*"},
                     site={"url": "https://example.org/site/"})
    farm.start("slow", "other")

    def run(**span):
        bot("run", now=farm.tick(**span or {"minutes": 10}))
        sent = [mail for mail in smtp.take() if mail["X-Botdigest"] == "alert"]
        assert len({mail.recipients[0] for mail in sent}) == len(sent)
        return {mail.recipients[0]: mail for mail in sent}

    return run


def follow(bot, address, *rule):
    bot("subscribe", address, *rule, "--alert", now=at("00:30"))


def fix(pr, of, time, author=BO):
    return merged(pr, time, title=f"Fix build after #{of}", author=author)


def closed(pr, login, time):
    return mails.mail(f"[llvm] Change {pr} (PR #{pr})",
                      f"\nhttps://github.com/{login} closed {mails.REPOSITORY}/pull/{pr}\n", time)


def test_co_authors_and_whoever_merged_it_are_told_and_a_commenter_is_not(scene):
    for person in (BO, CY, DI):
        scene.follow("--author", person.login, address=person.address)
    trailer = f"Co-authored-by: {CY.name} <{CY.address}>"
    sent = scene.send(at("10:11"), *merged(100, message=trailer), closed(100, "bo", at("10:00")),
                      mails.comment(100, "di", "Nice.", at("09:00")), report(time=at("10:10")))
    assert [mail.recipients for mail in sent] == [[BO.address], [CY.address]]
    assert all("git revert" in mail.text for mail in sent)


@pytest.mark.parametrize("rule, is_own", [
    (["--author", "ada"], True),
    (["--author", "ada", "--author", "ada@elsewhere.example.org"], True),
    (["--author", "ada", "--author", "bo"], False),
    (["--author", "Ada Example"], False),
    (["--author", "a*"], False),
    (["--pr", "100"], False),
    (["--path", "llvm/lib"], False),
])
def test_only_the_author_is_told_to_revert(scene, rule, is_own):
    scene.follow(*rule, address="reader@example.org")
    alert = scene.break_the_build()
    assert ("git revert" in alert.text) == ("git revert" in alert.html) == is_own


def test_a_name_does_not_decide_who_is_mailed(bot, farm, watched):
    follow(bot, BO.address, "--author", "bo")
    follow(bot, "kim@example.org", "--author", "kim")
    follow(bot, "second@example.org", "--author", "unlinked")
    bot.load(created(90, author=Person("Lee Park", "bo", BO.address)))
    farm.commit(100, files=[RANGES], author=Person("Lee Park", "", "second@example.org"))
    farm.build(log=mails.compile_log())
    farm.commit(101, files=["llvm/lib/B.cpp"], author=Person("Kim", "", "third@example.org"))
    farm.build("other", log=mails.compile_log("llvm/lib/B.cpp", "g"))
    assert list(watched()) == ["second@example.org"]


def test_the_excerpt_has_the_command_the_error_and_the_possible_match(scene):
    log = lit_log().replace("--\n/b/", "--\n" + "".join(
        f"RUN: at line {n}: /b/build/bin/opt -passes=p{n} "
        "/b/llvm-project/llvm/test/a.ll | FileCheck"
        f"\n+ /b/build/bin/opt -passes=p{n}\n" for n in (1, 2)) + "/b/").replace(
        "from here\n", "from here\n; ModuleID\n^\n<stdin>:4:2: note: possible intended match here"
        "\n call void @g()\n ^\nInput file: <stdin>\n")
    scene.follow()
    [alert] = scene.send(at("10:11"), *merged(100), *(
        report(100, name, time=at("10:10"), log=lit_log("Other/b.ll") + "\n" + log if n else log)
        for n, name in enumerate("abc")))[:1]
    assert re.findall(r"(?m)^    (.*)", alert.text.split("To repeat")[0])[-7:] == [
        "RUN: at line 2: opt -passes=p2 llvm/test/a.ll | FileCheck",
        "llvm/test/CodeGen/merge.ll:9:10: error: CHECK: expected string not found in input",
        "; CHECK: call void @f()", "         ^",
        "<stdin>:4:2: note: possible intended match here", " call void @g()", " ^"]


def test_an_owner_gets_the_owners_builder_and_no_revert(bot, farm, watched):
    follow(bot, OWNER, "--worker", "w-other")
    farm.commit(100, files=[RANGES])
    farm.build(log=mails.compile_log())
    assert watched() == {}
    number = farm.build("other", log=mails.compile_log())
    alert = watched()[OWNER]
    assert "#100 broke Ranges.cpp on other" in alert["Subject"] and "git revert" not in alert.text
    assert f"/builders/{farm.ci.ids['other']}/builds/{number}" in alert.text
    assert "other and slow" in alert.words and "example.org/site/incident/" in alert.text


def test_suspects_are_told_once_it_is_confirmed_and_then_how_it_turns_out(bot, farm, watched):
    one, two = "a100@example.org", "a101@example.org"
    for address in (one, two, "a102@example.org"):
        follow(bot, address, "--author", address)
    farm.commits(100, 101)
    farm.build(log=lit_log())
    assert watched() == {}
    farm.commits(102)
    farm.build(log=lit_log())
    maybe = watched()
    assert sorted(maybe) == [one, two] and "#101 may have broken merge.ll" in maybe[two]["Subject"]
    assert not any("git revert" in mail.text for mail in maybe.values())
    farm.revert(103, 101)
    farm.build()
    ended = watched(minutes=20)
    assert "now points to #101 instead" in ended[one].words
    assert "#101 broke merge.ll; reverted" in ended[two].words


def test_four_candidates_tell_only_the_owner(bot, farm, watched):
    follow(bot, OWNER, "--builder", "slow")
    follow(bot, "a100@example.org", "--author", "a100@example.org")
    farm.commits(100, 101, 102, 103)
    farm.build(log=lit_log())
    farm.commits(104)
    farm.build(log=lit_log())
    assert list(watched()) == [OWNER]


def test_an_alert_is_taken_back_when_the_builder_passes_by_itself(bot, farm, watched):
    follow(bot, ADA.address, "--author", "ada")
    farm.commit(100, files=["llvm/lib/B.cpp"], author=ADA)
    farm.build(log=mails.compile_log())
    assert "git revert" in watched()[ADA.address].text
    farm.commits(101)
    farm.build()
    assert "no need to revert #100" in watched()[ADA.address].words


def test_a_new_subscriber_hears_of_what_is_still_red_but_not_of_history(bot, farm, watched):
    farm.commit(100, files=[RANGES], author=ADA)
    farm.build(log=mails.compile_log())
    watched()
    bot.load(mails.own_failure(7, "unwatched", time="2026-03-03T01:00"))
    for _ in range(3):
        watched(days=1)
    bot("subscribe", ADA.address, "--author", ADA.address, "--alert", now=farm.tick())
    assert "#100 broke" in watched()[ADA.address]["Subject"]


def test_an_owner_hears_once_that_a_builder_has_stopped(bot, farm, watched):
    follow(bot, OWNER, "--builder", "slow")
    sent = []
    for pr in range(100, 112):
        farm.commits(pr)
        farm.build("other")
        sent += watched(hours=6).values()
    assert [mail["Subject"] for mail in sent] == ["[llvm CI] slow has stopped building"]
    assert "commits have waited for it since" in sent[0].words


@pytest.mark.parametrize("news, words", [
    (revert(110, 105, author=CY), "#105 was reverted"),
    ([report(105, "mac", time=at("11:00"), author=BO)], "#105 did not fix it"),
])
def test_whoever_was_told_of_a_fix_hears_that_it_no_longer_holds(scene, news, words):
    scene.follow()
    alert = scene.break_the_build()
    assert len(scene.send(at("10:31"), *fix(105, 100, at("10:30")))) == 1
    [again] = scene.send(at("11:01"), *news)
    assert words in again.words and again["In-Reply-To"] == alert["Message-ID"]
    assert again["Message-ID"] != alert["Message-ID"]


def test_a_partial_revert_by_someone_else_is_news(scene):
    scene.follow()
    partly = merged(110, at("11:00"), title="Partially revert #100", author=BO)
    [alert] = scene.send(at("11:01"), *merged(100), *partly)
    assert "#100 was partly reverted" in alert["Subject"]


def test_a_long_thread_pauses_and_still_gets_its_last_word(scene):
    scene.follow()
    sent = [scene.break_the_build()]
    for n in range(4):
        sent += scene.send(at(f"1{n + 1}:01"), *fix(110 + n, 100, at(f"1{n + 1}:00")))
        sent += scene.send(at(f"1{n + 1}:31"), *revert(120 + n, 110 + n, at(f"1{n + 1}:30"), CY))
    assert ["pauses for a week" in mail.words for mail in sent] == [False] * 5 + [True]
    assert "fixed" in sent[-1].words
    [edition] = scene.send(at("00:05", 4))
    assert "YOURS TO FIX" in edition.text and "Likely this PR" in edition.words
    [last] = scene.alerts(at("14:00", 10))
    assert "open again" in last.words


def test_an_edition_comes_only_for_what_is_open_or_untold(scene):
    scene.follow()
    scene.bot("subscribe", "daily@example.org", "--author", "ada", now=at("00:30"))
    scene.break_the_build()
    edition, full = scene.send(at("00:05", 4))
    assert "#100 broke Ranges.cpp on linux\n  Answer: https://" in edition.text
    assert "Likely this PR" in full.text and "Likely this PR" not in edition.text

    scene.alerts(at("09:01", 4), *revert(110, 100, at("09:00", 4)),
                 report(100, "full", time=at("09:00", 4), log=mails.DISK_LOG))
    assert [mail.recipients for mail in scene.send(at("00:05", 5))] == [["daily@example.org"]]

    assert scene.alerts(at("09:00", 5), *merged(200, at("08:00", 5)),
                        mails.own_failure(200, time=at("08:10", 5)),
                        *fix(201, 200, at("08:30", 5))) == []
    untold, _ = scene.send(at("00:05", 6))
    assert "#200" in untold.text and "No space" not in untold.text


class History:
    """Random commits and reports on three PRs. Di makes every fix and revert."""

    AUTHORS = {100: ADA, 101: BO, 102: CY}
    LOGS = [mails.compile_log(), mails.compile_log("llvm/lib/B.cpp", "g"), lit_log()]

    def __init__(self, draw):
        self.draw, self.clock, self.number = draw, mails.moment(at("01:00")), 200
        self.followers = []
        self.start = [each for pr, author in self.AUTHORS.items() for each in merged(
            pr, self.tick(), [draw.choice([RANGES, "llvm/lib/B.cpp", "llvm/lib/C.cpp"])],
            author=author)]

    def tick(self):
        self.clock += timedelta(minutes=self.draw.choice([2, 5, 20, 90]))
        return self.clock.strftime("%Y-%m-%dT%H:%M")

    def event(self):
        draw, time, pr = self.draw, self.tick(), self.draw.choice(list(self.AUTHORS))
        self.number += 1
        kind = draw.choice(["report"] * 5 + ["fix", "fix", "revert", "undo", "still fails"])
        if kind in ("fix", "revert"):
            self.followers.append(self.number)
            return fix(self.number, pr, time, DI) if kind == "fix" else revert(
                self.number, pr, time, DI)
        if kind == "undo" and self.followers:
            return revert(self.number, self.followers.pop(), time, DI)
        if kind == "still fails" and self.followers:
            pr = self.followers[-1]
        return [report(pr, draw.choice("abcd"), self.number, time, draw.choice(self.LOGS),
                       author=self.AUTHORS.get(pr, DI))]


def says_likely(mail):
    return "Likely this PR" in mail.words and "The log:" in mail.text or (
        "Also open" in mail.words and "(unclear)" not in mail.words.split("Also open")[1])


@pytest.mark.parametrize("number", range(rounds(6, 60)))
def test_each_readers_last_mail_agrees_with_the_incidents_after_every_run(scene, number):
    draw = seeded()
    draw.seed(draw.random() + number)
    history, last = History(draw), {}
    for author in History.AUTHORS.values():
        scene.follow("--author", author.login, address=author.address)
    scene.bot.load(*history.start)
    for _ in range(12):
        events = [mail for _ in range(draw.randint(1, 2)) for mail in history.event()]
        now = history.tick()
        scene.bot.load(*events, now=now)
        if draw.random() < 0.2:
            scene.smtp.fail("RCPT", "450 4.2.0 busy")
            scene.bot("send", now=now, code=(0, 75))
            scene.smtp.mend()
            continue
        scene.bot("send", "--retry", now=now)
        sent = [mail for mail in scene.smtp.take() if mail["X-Botdigest"] == "alert"]
        assert len({mail.recipients[0] for mail in sent}) == len(sent)
        last.update({mail.recipients[0]: mail for mail in sent})
        incidents = scene.bot.json("digest", "--open", now=now)["incidents"]
        for pr, author in History.AUTHORS.items():
            mail = last.get(author.address)
            if mail and "pauses for a week" in mail.words:
                continue
            own = [each for each in incidents if pr in [one["pr"] for one in each["suspects"]]]
            likely = [each for each in own if each["verdict"] == "likely"]
            assert bool(mail and says_likely(mail)) == bool(likely), (pr, now)
            if mail and "The log:" in mail.text:
                assert any(each["summary"] in mail.words for each in likely or own), (pr, now)
