"""Whether a builder is green again: what is asked, and how editions tell it."""
import re

import pytest

import mails
from buildbot_mock import (CANCELLED, EXCEPTION, FAILURE, RETRY, RUNNING, SKIPPED, SUCCESS,
                           WARNINGS, Answer, BuildbotMock, Log)
from buildbot_rig import GAP, at, failures, mock_fixture, recoveries, states, words  # noqa: F401

FLAKE = "points to a flake"
OWN_FILE = mails.commit(100, files=["llvm/lib/Analysis/Ranges.cpp"])


@pytest.mark.parametrize("later, state, shown, is_flake", [
    ([], "red", 10, False),
    ([FAILURE, EXCEPTION], "red", 12, False),
    ([RUNNING], "red", 10, False),
    ([CANCELLED, RETRY, SKIPPED], "red", 10, False),
    ([SUCCESS, FAILURE], "green", 11, True),
    ([WARNINGS], "green", 11, True),
    ([FAILURE, SUCCESS, SUCCESS], "green", 12, False),
    ([EXCEPTION, SUCCESS], "green", 12, False),
    ([CANCELLED, RETRY, SUCCESS], "green", 13, True),
    ([RUNNING, SUCCESS], "green", 12, False),
])
def test_only_builds_that_ran_to_their_end_count(bot, ci, later, state, shown, is_flake):
    bot.load(ci.report())
    for number, result in enumerate(later, 11):
        ci.build("linux", number, result, "2026-03-03T13:07")

    done = bot("refresh")

    assert done.stdout + done.stderr == ""
    time = "2026-03-03T13:07:00Z" if state == "green" else at()
    assert recoveries(bot)["linux", 10] == {"state": state, "url": ci.page("linux", shown),
                                            "time": time}
    assert (FLAKE in failures(bot)[0]["reason"]) == is_flake


@pytest.mark.parametrize("result, first_green, is_flake",
                         [(SUCCESS, 11, True), (CANCELLED, 12, True), (FAILURE, 12, False)])
def test_a_build_that_was_overtaken_is_waited_for(bot, ci, result, first_green, is_flake):
    bot.load(ci.report())
    ci.build("linux", 11, RUNNING)
    ci.build("linux", 12, SUCCESS)
    bot("refresh")
    ci.build("linux", 11, result)

    bot("refresh", now=at(hours=1))

    assert recoveries(bot)["linux", 10]["url"] == ci.page("linux", first_green)
    assert (FLAKE in failures(bot)[0]["reason"]) == is_flake


def test_a_pass_after_a_revert_is_no_flake(bot, ci):
    revert = mails.commit(101, 'Revert "Change 100"', "Reverts llvm/llvm-project#100",
                          time="2026-03-03T12:30")
    bot.load(OWN_FILE, ci.report(), revert)
    ci.build("linux", 11, SUCCESS)
    bot("refresh")
    assert states(bot) == {("linux", 10): "green"} and FLAKE not in failures(bot)[0]["reason"]


def test_one_request_serves_all_of_a_builders_reports_and_names_us(bot, ci):
    bot.load(*[ci.report(100 + n, number=n, time=f"2026-03-03T12:{n}") for n in (10, 12, 14)])
    ci.build("linux", 11, SUCCESS, "2026-03-03T12:11")
    ci.build("linux", 13, SUCCESS, "2026-03-03T12:13")

    bot("refresh")

    assert [path.split("&property=")[0] for path in ci.take()] == [
        "builders", "builders/1/builds?number__gt=9&order=number&limit=200",
        "builders/1/builds/11/steps", "builders/1/builds/13/steps"]
    assert states(bot) == {("linux", 10): "green", ("linux", 12): "green", ("linux", 14): "red"}
    for headers in ci.headers:
        assert headers["User-Agent"].startswith("botdigest/")
        assert headers["Accept"] == "application/json"


def test_a_long_red_run_is_paged_through_once(bot, ci):
    def listings():
        *pages, steps = ci.take()[1:]
        assert steps.endswith("/steps")
        return pages

    bot.load(ci.report())
    for number in range(11, 460):
        ci.build("linux", number, FAILURE)
    bot("refresh")
    assert len(listings()) == 3 and recoveries(bot)["linux", 10]["url"] == ci.page("linux", 459)
    ci.build("linux", 460, SUCCESS)

    bot("refresh", now=at(hours=1))

    assert len(listings()) == 1 and recoveries(bot)["linux", 10]["url"] == ci.page("linux", 460)
    assert FLAKE not in failures(bot)[0]["reason"]


def test_open_questions_are_asked_hourly_and_final_ones_never_again(bot, ci):
    bot.load(ci.report())
    bot("run")
    ci.take()
    ci.build("linux", 11, SUCCESS)
    bot("run", now=at(minutes=59))
    assert ci.take() == []
    bot("run", now=at(minutes=60))
    assert ci.take() and states(bot) == {("linux", 10): "green"}
    bot("run", now=at(days=1))
    assert ci.take() == []


def test_a_red_builder_is_asked_about_until_it_passes(bot, ci):
    bot.load(ci.report())
    bot("refresh")
    bot.now = at(days=20)
    bot("refresh")
    assert recoveries(bot)["linux", 10]["time"] == bot.now
    ci.build("linux", 11, SUCCESS, "2026-04-01T12:00")
    bot.now = at(days=40)
    bot("refresh")
    assert states(bot) == {("linux", 10): "green"}
    ci.take()
    bot("refresh", now=at(days=41))
    assert ci.take() == []


@pytest.mark.parametrize("how", ["retired", "removed", "reset"])
def test_an_old_report_is_red_no_longer_once_its_builder_is_gone(bot, ci, how):
    bot.load(ci.report())
    ci.build("other", 1, SUCCESS)
    bot("refresh")
    if how == "retired":
        ci.retired.add("linux")
    elif how == "removed":
        del ci.ids["linux"]
    else:
        ci.builds[ci.ids["linux"]].clear()
    bot.now = at(days=9)
    bot("refresh")
    assert states(bot) == {("linux", 10): None}
    ci.take()
    bot("refresh", now=at(days=10))
    assert ci.take() == []


def test_a_buildbot_that_is_starting_or_down_leaves_an_old_report_red(bot, ci):
    bot.load(ci.report())
    bot("refresh")
    ci.retired.add("linux")
    bot("refresh", now=at(days=9))
    ci.fault = lambda path: Answer(500) if "/builds" in path else None
    bot.now = at(days=10)
    bot("refresh", code=75)
    assert states(bot) == {("linux", 10): "red"}


def test_old_reports_and_other_buildbots_are_not_asked_about(bot, ci):
    with BuildbotMock() as other:
        staging = ci.url.replace("/buildbot/", "/staging/") + "#/builders/1/builds/10"
        bot.load(ci.report(time="2026-02-20T12:00"), other.report(101), ci.report(102, url=staging))
        bot("refresh")
        assert ci.take() == other.take() == []


@pytest.mark.parametrize("ids", [{"other": 1}, {"other": 1, "linux": 2}])
def test_an_id_that_no_longer_carries_the_name_is_not_believed(bot, ci, ids):
    bot.load(ci.report(full_log=Log(mails.compile_log())))
    ci.build("linux", 11, SUCCESS)
    ci.ids = ids

    bot("refresh")

    assert ci.take() == ["builders"] and states(bot) == {("linux", 10): None}
    assert GAP not in bot("status").stdout


def test_an_empty_list_of_builds_does_not_mean_red(bot, ci):
    bot.load(ci.report())
    ci.builds.clear()
    bot("refresh")
    assert len(ci.take()) == 2 and states(bot) == {("linux", 10): None}


def test_no_text_from_a_mail_reaches_a_request(bot, ci):
    odd = "../../x?y"
    bot.load(ci.report(100, odd, step="../../z", full_log=Log(mails.compile_log())),
             ci.report(101, "named", url=ci.url + "#builders/named/builds/10"),
             ci.report(102, "dots", url=ci.url + "#/builders/../builds/10"))

    bot("refresh")

    assert states(bot) == {(odd, 10): "red", ("named", 10): "red", ("dots", 10): None}
    assert not [path for path in ci.take() if ".." in path or "named" in path]


@pytest.mark.parametrize("ending", ["", "/#/", "/api/v2/", "/#/builders/3"])
def test_links_come_from_the_configured_url_without_its_user(bot, ci, ending):
    bot.configure(buildbot={"url": ci.url.replace("//", "//secret@")[:-1] + ending})
    bot.load(ci.report())
    done = bot("-v", "refresh")
    assert recoveries(bot)["linux", 10]["url"] == ci.page("linux", 10)
    assert "secret" not in done.stderr


def test_a_failure_leaves_needs_attention_when_its_last_builder_recovers(bot, ci):
    bot.load(OWN_FILE, *[ci.report(builder=name) for name in "abc"])
    for name in "abc":
        ci.build(name, 11, FAILURE)
    ci.build("a", 12, SUCCESS)
    bot("refresh")
    for form in ("text", "html", "markdown"):
        for detail, health in [([], "3 builders since 12:00, 2 still red"),
                               (["--full"], "still red on 2 of 3 builders")]:
            digest = words(bot("digest", "--format", form, *detail)).lower()
            assert "needs attention" in digest and health in digest
    assert "still red on 2 of 3 builders" in words(bot("show", "100")).lower()
    ci.build("b", 12, SUCCESS, "2026-03-03T14:12")
    ci.build("c", 12, SUCCESS, "2026-03-03T14:05")
    bot.now = at(hours=1)

    bot("refresh")

    for form in ("text", "html", "markdown"):
        for detail in ([], ["--full"]):
            digest = words(bot("digest", "--format", form, *detail)).lower()
            handled = digest.partition("handled")[2]
            assert "#100" in handled and "green again" in handled
            assert "1 pr needs attention" not in digest
    assert "NEEDS ATTENTION" not in bot("digest").stdout


def test_a_breakage_stays_in_editions_with_its_age_for_as_long_as_it_is_red(bot, ci, smtp):
    bot.mail_through(smtp, buildbot={"url": ci.url})
    bot.load(OWN_FILE, ci.report())
    bot("run", now="2026-03-04T00:05Z")
    assert "still red" in smtp.take()[0].words.lower()

    for day in range(5, 16):
        bot("run", now=f"2026-03-{day:02}T00:05Z")
        [edition] = smtp.take()
        assert "STILL RED FROM EARLIER DAYS" in edition.text and "#100" in edition.text
        assert "still red" in edition["Subject"] and ci.take()
        age = "36 hours" if day == 5 else f"{day - 4} days"
        assert all(f"still red after {age}" in part for part in (edition.words, edition.html))
    ci.build("linux", 11, SUCCESS, "2026-03-15T12:00")

    bot("run", now="2026-03-16T00:05Z")
    assert smtp.take() == []


def test_a_breakage_that_recovers_on_its_last_day_is_not_called_red(bot, ci, smtp):
    bot.mail_through(smtp, buildbot={"url": ci.url})
    bot.load(OWN_FILE, ci.report(time="2026-03-03T00:01"))
    bot("run", now="2026-03-04T00:05Z")
    smtp.take()
    ci.build("linux", 11, SUCCESS, "2026-03-09T23:00")

    bot("run", now="2026-03-10T23:00Z")

    assert states(bot) == {("linux", 10): "green"} and smtp.take() == []


def test_the_site_follows_a_recovery_that_comes_days_later(bot, ci):
    def pages_saying(phrase):
        hints = r"unless a builder is still red|&ldquo;still red&rdquo;"
        return {page for page in site.rglob("*.html")
                if phrase in re.sub(hints, "", page.read_text().lower())}

    site = bot.home / "site"
    bot.configure(buildbot={"url": ci.url}, site={"path": site})
    bot.load(OWN_FILE, ci.report(full_log=Log(mails.compile_log())))
    bot("run")
    red_pages = pages_saying("still red")
    assert red_pages and pages_saying("/steps/1/logs/stdio")
    ci.build("linux", 11, SUCCESS, "2026-03-06T04:12")

    bot("run", now=at(days=3))

    assert pages_saying("green again since") and not pages_saying("still red") & red_pages


def test_an_old_answer_says_how_old_it_is(bot, ci):
    bot.load(ci.report())
    bot("refresh")
    for detail, health in [([], "still red"), (["--full"], "Still red after 2 hours")]:
        text = words(bot("digest", "--since", "60d", *detail, now=at(days=40)))
        assert f"{health} when last checked on 3 Mar" in text
