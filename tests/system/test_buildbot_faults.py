"""A Buildbot that is slow, down or confused, and a budget that is too small."""
import itertools
import json
import time

import pytest

import mails
from buildbot_mock import API, FAILURE, SUCCESS, Answer, BuildbotMock, Log
from buildbot_rig import GAP, at, failures, mock_fixture, states, words  # noqa: F401

PAGE = "<html><body>error: please log in</body></html>"
FAULTS = {
    "500": Answer(500, "TypeError"),
    "403": Answer(403, PAGE),
    "429": Answer(429),
    "a proxy's 404": Answer(404, PAGE),
    "HTML": Answer(body=PAGE, headers={"Content-Type": "text/html; charset=utf-8"}),
    "cut before the headers": Answer(None, then="cut"),
    "cut in the body": Answer(body='{"meta"', then="cut"),
    "a redirect out of the API": Answer(302, headers={"Location": "/login"}),
}
STALLS = [Answer(None, then="stall"), Answer(body='{"meta"', then="stall")]
STAGES = {
    "builders": lambda path: path == "builders",
    "builds": lambda path: "/builds?" in path,
    "steps": lambda path: path.endswith("/steps"),
    "logs": lambda path: path.endswith("/logs"),
    "log": lambda path: path.startswith("logs/"),
}
BUILD = {"builderid": 1, "number": 11, "complete": True, "results": 0, "started_at": 1772541000,
         "complete_at": 1772542800}


def builds(*changes):
    return json.dumps({"builds": [{**BUILD, **change} for change in changes]})


def asked_builders(ci):
    return [int(path.split("/")[1]) for path in ci.take() if "/builds?" in path]


def survives(bot, ci, stage, answers):
    """Each answer in turn, an hour apart, and then a Buildbot that is well."""
    bot.load(ci.report(full_log=Log(mails.compile_log())))
    ci.build("linux", 11, SUCCESS)
    for hour, answer in enumerate(answers):
        ci.fault = lambda path: STAGES[stage](path) and answer
        assert GAP in bot("refresh", now=at(hours=hour), code=75).stderr, answer
        asked = ci.take()
        assert any(map(STAGES[stage], asked)), answer
        assert not [path for path in asked if path.startswith("/")]
        bot("refresh", now=at(hours=hour, minutes=3), code=75)
        assert ci.take() == [], answer
    recovers(bot, ci, at(hours=len(answers)))


def recovers(bot, ci, now):
    ci.fault = lambda path: None
    bot.now = now
    bot("refresh")
    assert states(bot) == {("linux", 10): "green"} and failures(bot)[0]["kind"] == "compile"
    assert GAP not in bot("status").stdout


@pytest.mark.parametrize("stage", STAGES)
def test_a_fault_at_any_stage_is_told_retried_and_got_over(bot, ci, stage):
    survives(bot, ci, stage, FAULTS.values())


@pytest.mark.parametrize("stage", STAGES)
def test_every_wait_has_a_limit(bot, ci, stage):
    bot.load(ci.report(full_log=Log(mails.compile_log())))
    ci.build("linux", 11, SUCCESS)
    # With this much time for a run, only the timeout can end the wait.
    bot.configure(buildbot={"url": ci.url, "timeout": "1s", "max_time": "1h"})
    hours = iter(range(20))
    for stall in STALLS if stage == "builders" else STALLS[1:]:
        ci.fault = lambda path: STAGES[stage](path) and stall
        # On a busy machine an earlier, healthy request may time out, so try until the stall is met.
        for hour in hours:
            assert GAP in bot("refresh", now=at(hours=hour), code=75).stderr
            if any(map(STAGES[stage], ci.take())):
                break
        else:
            pytest.fail("the stalling request was never made")
    bot.configure(buildbot={"url": ci.url})
    recovers(bot, ci, at(hours=20))


def test_json_that_is_broken_or_of_another_shape_is_no_answer(bot, ci):
    bodies = ["", '{"builds": [', "[]", "null", '{"builds": {}}', '{"builds": [1]}',
              '{"builds": []} and more', "[" * 50_000, builds({"number": "11"}),
              builds({"number": 1e300}), builds({"results": None}), builds({"complete_at": None}),
              builds({"builderid": 2}), builds({"number": 3}), builds({"number": 12}, {})]
    survives(bot, ci, "builds", [Answer(body=body) for body in bodies])


def test_a_list_without_usable_builders_is_no_answer(bot, ci):
    lists = ["[]", '[{"builderid": 1}]', '[{"builderid": "../1", "name": "linux"}]']
    survives(bot, ci, "builders", [Answer(body=f'{{"builders": {each}}}') for each in lists])


@pytest.mark.parametrize("body", [itertools.repeat(b" " * 65536), "[" + "0," * 1_000_000 + "0]"],
                         ids=["bytes", "values"])
def test_an_answer_past_the_limits_is_refused_by_name(bot, ci, body):
    bot.load(ci.report())
    ci.fault = lambda path: Answer(body=body)
    assert "past the limit of 4096 KiB or 100000 values" in bot("refresh", code=75).stderr


def test_an_answer_that_trickles_ends_with_the_runs_time(bot, ci):
    def trickle():
        while not ci.closing.is_set():
            time.sleep(0.05)
            yield b" "

    bot.configure(buildbot={"url": ci.url, "max_time": "1s"})
    bot.load(ci.report())
    ci.fault = lambda path: Answer(body=trickle())
    assert "too slow" in bot("refresh", code=75).stderr


def test_redirects_are_followed_within_the_api_only(bot, ci):
    bot.load(ci.report())
    with BuildbotMock() as other:
        for hour, place in enumerate([other.url + "api/v2/builders", API + "../../login",
                                      API + "%2e%2e/%2E%2E/login"]):
            ci.fault = lambda path: Answer(302, headers={"Location": place})
            assert "redirects elsewhere" in bot("refresh", now=at(hours=hour), code=75).stderr
            assert ci.take() == ["builders"] and other.take() == []
    ci.fault = lambda path: path == "builders" and Answer(302, headers={"Location": "builders?a=1"})
    bot("refresh", now=at(hours=3))
    assert states(bot) == {("linux", 10): "red"}


def test_the_digest_goes_out_says_what_it_lacks_and_forgets_nothing(bot, ci, smtp):
    bot.mail_through(smtp, buildbot={"url": ci.url})
    bot.load(ci.report(100, "a"), ci.report(101, "b"))
    ci.build("a", 11, SUCCESS)
    bot("refresh")
    ci.fault = lambda path: Answer(503)

    done = bot("run", now="2026-03-04T00:05Z")

    [edition] = smtp.take()
    gap = f"{GAP} about 1 recent failed build (it answered HTTP 503)"
    assert "HTTP 503" in done.stderr and gap in edition.words and gap in edition.html
    assert states(bot) == {("a", 10): "green", ("b", 10): "red"}
    assert bot("run", now="2026-03-04T00:06Z").stderr == ""
    assert gap in bot("status", now="2026-03-04T03:00Z").stdout

    ci.fault = lambda path: None
    bot.load(ci.report(102, "c", time="2026-03-04T12:00"), now="2026-03-04T12:00Z")
    bot("run", now="2026-03-05T00:05Z")
    assert GAP not in smtp.take()[0].words


def test_a_buildbot_that_is_down_fails_refresh_and_check_but_not_run(bot):
    with BuildbotMock() as gone:
        bot.now = at()
        bot.configure(buildbot={"url": gone.url})
        bot.load(gone.report())
    assert gone.url in bot("run").stderr
    assert f"asked again from {at(minutes=4)}" in bot("refresh", code=75).stderr
    assert "FAILED buildbot" in bot("check", code=75).stdout
    assert GAP not in bot("status", now=at(days=9)).stdout


def test_a_private_certificate_needs_ca_file_and_mending_that_ends_the_pause(bot, certificates):
    with BuildbotMock(certificates.good) as ci:
        bot.now = at()
        bot.configure(buildbot={"url": ci.url})
        bot.load(ci.report())
        assert "ca_file" in bot("refresh", code=77).stderr
        bot.configure(buildbot={"url": ci.url, "ca_file": certificates.good.ca_file})
        bot("refresh")
    assert states(bot) == {("linux", 10): "red"}


@pytest.mark.parametrize("status, wait, hours", [(429, "10800", 3), (503, "10800", 3),
                                                 (429, "soon", 4 / 60), (429, "99999999999", 24)])
def test_retry_after_stops_this_run_and_later_ones(bot, ci, status, wait, hours):
    bot.load(ci.report(100, "a"), ci.report(101, "b"))
    ci.fault = lambda path: path != "builders" and Answer(status, headers={"Retry-After": wait})
    bot("refresh", code=75)
    assert len(ci.take()) == 2
    ci.fault = lambda path: None
    bot.load(ci.report(102, "c"))

    for moment in (at(seconds=-2), at(hours=hours, minutes=-1)):
        assert "3 recent failed builds" in bot("refresh", now=moment, code=75).stderr
    assert ci.take() == []

    bot("refresh", now=at(hours=hours))
    assert set(states(bot).values()) == {"red"}


def test_retry_after_as_a_date_is_counted_from_the_servers_clock(bot, ci):
    bot.load(ci.report())
    ci.fault = lambda path: Answer(429, headers={"Date": "Mon, 01 Jan 2001 10:00:00 GMT",
                                                 "Retry-After": "Mon, 01 Jan 2001 15:00:00 GMT"})
    assert f"asked again from {at(hours=5)}" in bot("refresh", code=75).stderr


def test_a_clock_set_back_does_not_silence_us(bot, ci):
    bot.load(ci.report())
    bot("refresh", now=at(days=2))
    ci.fault = lambda path: Answer(429, headers={"Retry-After": "7200"})
    bot("refresh", now=at(days=3), code=75)
    ci.fault = lambda path: None
    ci.build("linux", 11, SUCCESS)
    bot("refresh")
    assert states(bot) == {("linux", 10): "green"}


def test_three_failures_end_a_run_but_broken_builders_hold_up_nobody(bot, ci):
    bot.load(*[ci.report(100 + n, f"b{n}", time=f"2026-03-03T12:0{9 - n}") for n in range(1, 6)])
    ci.fault = lambda path: path[:10] in ("builders/1", "builders/2", "builders/3") and Answer(500)
    assert "5 recent failed builds" in bot("refresh", code=75).stderr
    assert asked_builders(ci) == [1, 2, 3]

    assert "3 recent failed builds" in bot("refresh", now=at(hours=1), code=75).stderr
    assert asked_builders(ci) == [4, 5, 1, 2, 3]

    bot.load(ci.report(200, "new"))
    assert "3 recent failed builds" in bot("refresh", now=at(minutes=61), code=75).stderr
    assert asked_builders(ci) == [6]


def test_the_budget_goes_to_the_newest_reports_and_the_next_run_goes_on(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_requests": 5})
    bot.load(*[ci.report(100 + n, f"b{n}", time=f"2026-03-03T12:0{n}") for n in range(1, 7)])
    assert "raise max_requests" in bot("refresh").stderr
    assert asked_builders(ci) == [6, 5, 4, 3]
    assert "2 recent failed builds (the budget of one run was spent)" in bot("status").stdout

    assert bot("refresh", now=at(minutes=1)).stderr == ""
    assert asked_builders(ci) == [2, 1] and GAP not in bot("status").stdout


def test_a_steady_flow_of_new_reports_starves_no_question(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_requests": 5})
    bot.load(ci.report(full_log=Log(mails.compile_log())))
    bot("refresh")
    ci.build("linux", 11, SUCCESS)
    bot.load(ci.report(99, "silent", full_log=Log(mails.lit_log())))
    for hour in range(1, 10):
        bot.load(*[ci.report(200 + n, f"b{hour}-{n}", time=f"2026-03-03T13:0{hour}")
                   for n in range(4)])
        ci.take()
        bot("refresh", now=at(hours=hour))
        assert len(ci.take()) <= 5
    assert states(bot)["linux", 10] == "green" and "test" in {x["kind"] for x in failures(bot)}


def test_paging_that_outlasts_a_budget_goes_on_where_it_stopped(bot, ci):
    bot.configure(buildbot={"url": ci.url, "max_requests": 5})
    bot.load(ci.report())
    for number in range(11, 1000):
        ci.build("linux", number, FAILURE if number < 999 else SUCCESS)
    bot("refresh", code=75)
    assert states(bot) == {("linux", 10): None}
    bot("refresh", now=at(hours=1))
    assert states(bot) == {("linux", 10): "green"}


def test_refresh_needs_a_url(bot):
    bot.configure(digest={"timezone": "UTC"})
    assert "add a url to [buildbot]" in bot("refresh", code=78).stderr


def test_refresh_keeps_other_runs_out(bot, ci):
    bot.load(ci.report())
    refusals = []
    ci.fault = lambda path: refusals.append(bot("refresh", code=75).stderr)
    bot("refresh")
    assert len(refusals) == 2 and "another" in refusals[0]
