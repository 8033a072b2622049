"""Reading a list's web archive."""
import gzip
import time
from email.utils import formatdate

import pytest

from mails import report
from pipermail_server import BASE, PipermailServer, Reply
from sources import archived, duplicates, prs

OLD, LAST, THIS = (f"Week-of-Mon-{day}.txt" for day in (20240219, 20240226, 20240304))


def reports(*numbers, day="2024-03-05"):
    return archived(*(report(number, time=f"{day}T12:00") for number in numbers))


@pytest.fixture
def server(bot):
    bot.now = "2024-03-08T00:00Z"
    with PipermailServer() as running:
        yield running


@pytest.fixture
def weeks(server):
    for name, text in [(OLD, reports(1, day="2024-02-20")), (LAST, reports(2, day="2024-02-27"))]:
        server.files.update({name: text, f"{name}.gz": gzip.compress(text)})
    server.files[THIS] = reports(3, 4)
    return server


def test_only_the_periods_needed_are_fetched_even_when_since_moves_back(bot, weeks):
    bot("import", weeks.url, "--since", "3d")
    assert weeks.requests[0].headers["User-Agent"].startswith("botdigest/")
    assert weeks.take_log() == [("", 200), (THIS, 200)]
    assert prs(bot) == [3, 4]

    bot("import", weeks.url, "--since", "30d")
    assert (prs(bot), duplicates(bot)) == ([1, 2, 3, 4], 0)


def test_early_monday_in_utc_is_looked_for_in_the_week_before(bot, weeks):
    weeks.files[LAST] += archived(report(9, time="2024-03-04T03:00"))
    bot("import", weeks.url, "--since", "2024-03-04")
    assert prs(bot) == [3, 4, 9]


@pytest.mark.parametrize("ending", ["", "/", "/index.html"])
def test_a_monthly_archive_is_read_however_its_url_ends(bot, server, ending):
    server.files = {"2024-January.txt": reports(1, day="2024-01-31"),
                    "2024-February.txt": reports(2, day="2024-02-29"), "2024-March.txt": reports(3)}
    bot("import", server.url.rstrip("/") + ending, "--since", "2024-02-20")
    assert prs(bot) == [2, 3]
    assert ("2024-January.txt", 200) not in server.take_log()


@pytest.mark.parametrize("etags", [True, False])
def test_an_unchanged_archive_costs_three_empty_answers(bot, weeks, etags):
    weeks.etags = etags
    bot.configure(source_web={"url": weeks.url})
    assert "3 periods, up to Week-of-Mon-20240304" in bot("check").stdout
    bot("fetch")
    weeks.take_log()
    bot("fetch")
    assert weeks.take_log() == [("", 304), (LAST, 304), (THIS, 304)]
    assert "up to mail 2 of Week-of-Mon-20240304" in bot("status").stdout


@pytest.mark.parametrize("ranges", [True, False])
def test_a_growing_file_is_read_on_from_its_last_mail(bot, server, ranges):
    server.ranges = ranges
    server.files[THIS] = reports(1, 2, 3)
    bot("import", server.url)
    server.files[THIS] += reports(4)
    assert "1 new report, 0 already known" in bot("-v", "import", server.url).stderr
    assert server.requests[-1].size == len(reports(3, 4) if ranges else server.files[THIS])


def test_a_date_too_close_to_the_answer_is_not_relied_on(bot, server):
    server.etags, server.modified = False, time.time() + 3600
    server.files[THIS] = reports(1)
    bot("import", server.url)
    server.files[THIS] += reports(2)
    bot("import", server.url)
    assert prs(bot) == [1, 2]


@pytest.mark.parametrize("rebuilt", [(5,), (5, 6, 7, 8)])
def test_a_rebuilt_file_is_read_afresh(bot, server, rebuilt):
    server.files[THIS] = reports(1, 2, 3)
    bot("import", server.url)
    server.files[THIS] = reports(*rebuilt)
    bot("import", server.url)
    assert prs(bot) == [1, 2, 3, *rebuilt]


@pytest.mark.parametrize("form", ["stale", "twice", "half", "missing", "alone"])
def test_whatever_state_the_gz_is_in_each_mail_is_read_once(bot, server, form):
    text = reports(1, 2, 3)
    server.files = {THIS: text, f"{THIS}.gz": {
        "stale": gzip.compress(reports(1, 2)), "twice": gzip.compress(gzip.compress(text)),
        "half": gzip.compress(text, 0)[:-400]}.get(form, gzip.compress(text))}
    if form == "missing":
        server.faults[f"{THIS}.gz"] = [Reply(404)]
    if form == "alone":
        del server.files[THIS]
    assert "3 new reports, 0 already known, 0 set aside" in bot("-v", "import", server.url).stderr
    assert "0 new reports, 0 already known" in bot("-v", "import", server.url).stderr


def test_a_download_that_is_cut_is_resumed(bot, server):
    server.files[THIS] = reports(1, 2, 3, 4)
    server.faults[THIS] = [Reply(after=len(reports(1, 2, 3)) - 300)]
    assert "4 new reports, 0 already known, 0 set aside" in bot("-v", "import", server.url).stderr
    assert server.requests[-1].size == len(reports(2, 3, 4))


def test_a_stalled_download_is_given_up_and_resumed_by_the_next_run(bot, server):
    server.files[THIS] = reports(1, 2, 3)
    busy = Reply(503, {"Retry-After": "0"})
    server.faults[THIS] = [Reply(after=len(reports(1, 2)) + 300, stall=True), busy, busy]
    bot.configure(source_web={"url": server.url, "timeout": "1s"})
    message = bot("-v", "fetch", code=75).stderr
    assert "timed out after 1 s" in message and "HTTP 503" in message
    assert prs(bot) == [1, 2]
    assert "1 new report, 0 already known" in bot("-v", "fetch").stderr


def test_a_short_retry_after_is_waited_for(bot, weeks):
    weeks.faults[""] = [Reply(429, {"Retry-After": "1"})]
    assert "trying again in 1 s" in bot("-v", "import", weeks.url).stderr
    assert prs(bot) == [1, 2, 3, 4]


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_keeps_later_runs_away(bot, weeks, as_date):
    wait = formatdate(time.time() + 3600, usegmt=True) if as_date else "3600"
    weeks.faults[THIS] = [Reply(503, {"Retry-After": wait})]
    bot("import", weeks.url, code=75)
    weeks.take_log()
    assert "stay away until" in bot("import", weeks.url, code=75).stderr
    assert weeks.take_log() == []
    assert prs(bot) == [1, 2]


def test_a_pause_is_measured_by_the_clock_of_the_run(bot, weeks):
    weeks.faults[THIS] = [Reply(503, {"Retry-After": "3600"})]
    bot("import", weeks.url, code=75, now="2026-03-04T01:00")
    waiting = bot("import", weeks.url, code=75, now="2026-03-04T01:59")
    assert "stay away until 2026-03-04T02:0" in waiting.stderr
    bot("import", weeks.url, now="2026-03-04T02:10")
    assert prs(bot) == [1, 2, 3, 4]


def test_one_bad_period_is_named_and_stops_no_other(bot, weeks):
    weeks.files[OLD] = weeks.files[f"{OLD}.gz"] = b"<html>Sorry</html>"
    assert f"{OLD} holds no mail" in bot("import", weeks.url, code=65).stderr
    assert prs(bot) == [2, 3, 4]


def test_a_url_may_name_one_file(bot, weeks):
    bot("import", f"{weeks.url}{OLD}.gz", weeks.url + THIS)
    assert weeks.take_log() == [(f"{OLD}.gz", 200), (THIS, 200)]
    assert prs(bot) == [1, 3, 4]
    assert "not found" in bot("import", weeks.url + "2020.txt", code=66).stderr
    weeks.files["2020.txt"] = b""
    assert "it is empty" in bot("import", weeks.url + "2020.txt", code=65).stderr


def test_no_link_or_redirect_leads_to_another_server(bot, server):
    with PipermailServer() as other:
        other.files[THIS] = server.files["moved.txt"] = reports(1)
        server.files[""] = f'<a href="{other.url}{THIS}"> <a href="../{LAST}">'.encode()
        assert "links no archive files" in bot("import", server.url, code=65).stderr
        server.faults[THIS] = [Reply(302, {"Location": place})
                               for place in (other.url + THIS, BASE + "moved.txt")]
        assert "another server" in bot("import", server.url + THIS, code=69).stderr
        bot("import", server.url + THIS)
        assert other.requests == []
    assert prs(bot) == [1]


def test_endless_redirects_and_answers_are_stopped(bot, server):
    server.faults[""] = [Reply(301, {"Location": BASE})] * 6
    assert "more than 5 times" in bot("import", server.url, code=69).stderr
    server.files[""] = b" " * 9 * 1024 * 1024
    assert "limit of 8 MiB" in bot("import", server.url, code=65).stderr
    server.files["2024.txt"] = reports(1)
    server.faults["2024.txt"] = [Reply(headers={"Content-Length": str(2 ** 40)})]
    assert "limit of 2048 MiB" in bot("import", server.url + "2024.txt", code=65).stderr


def test_https_needs_a_good_certificate_and_never_falls_back(bot, server, certificates):
    with PipermailServer(certificates.wrong_name) as impostor:
        bot.configure(source_web={"url": impostor.url, "ca_file": certificates.ca_file})
        assert "certificate is refused" in bot("fetch", code=77).stderr
    with PipermailServer(certificates.good) as secure:
        secure.faults[""] = [Reply(302, {"Location": server.url})]
        bot.configure(source_web={"url": secure.url, "ca_file": certificates.ca_file})
        assert "another server" in bot("fetch", code=(69, 75)).stderr
        assert "the archive is empty" in bot("check").stdout
    assert server.requests == []


def test_a_password_in_a_url_is_not_shown(bot, server):
    url = server.url.replace("//", "//ada:hunter2@") + "2020.txt"
    message = bot("import", url, code=66).stderr
    assert "2020.txt" in message and "hunter2" not in message


@pytest.mark.parametrize("name", [
    "export/list@example.org-2024-03.mbox.gz?start=2024-03-01&end=2024-04-01",
    "api/mbox.lua?list=dev&date=2024-3"])
def test_an_export_with_a_query_is_one_file_that_may_grow(bot, server, name):
    pack = gzip.compress if ".gz" in name else bytes
    server.files[name] = pack(reports(1, 2))
    bot("import", server.url + name)
    server.files[name] = pack(reports(1, 2, 3))
    assert "1 new report, 0 already known" in bot("-v", "import", server.url + name).stderr
    assert [request.name for request in server.requests] == [name, name]


@pytest.mark.parametrize("status, code", [(403, 77), (401, 77), (451, 69), (404, 66)])
def test_a_forbidden_old_period_fails_one_run_and_stops_no_other_period(bot, weeks, status, code):
    weeks.faults = {name: [Reply(status)] * 2 for name in (OLD, f"{OLD}.gz")}
    bot.configure(source_web={"url": weeks.url})
    assert OLD in bot("fetch", code=code).stderr
    assert prs(bot) == [2, 3, 4]
    assert bot("fetch").stderr == ""
    assert "could not read Week-of-Mon-20240219" in bot("status").stdout
    bot("fetch")
    assert prs(bot) == [1, 2, 3, 4] and "could not read" not in bot("status").stdout


def test_run_asks_every_quarter_of_an_hour_and_fetch_always(bot, weeks):
    bot.configure(source_web={"url": weeks.url})
    asked = []
    for minute in range(0, 40, 2):
        assert bot("run", now=f"2024-03-08T10:{minute:02}Z").stderr == ""
        asked += [minute] * bool(weeks.take_log())
    assert asked == [0, 16, 32]
    bot("status", "--check", now="2024-03-08T10:38Z")
    for command, clock in [("fetch", "10:39"), ("run", "09:00")]:  # the clock was set back
        bot(command, now=f"2024-03-08T{clock}Z")
        assert weeks.take_log()


def test_an_archive_that_failed_is_not_asked_sooner_and_its_fault_stands(bot, weeks):
    bot.configure(source_web={"url": weeks.url})
    weeks.faults[""] = [Reply(403)]
    bot("run", code=77, now="2024-03-08T10:00Z")
    weeks.take_log()
    assert "HTTP 403" in bot("-v", "run", code=77, now="2024-03-08T10:02Z").stderr
    assert weeks.take_log() == []
    bot("run", now="2024-03-08T10:15Z")


def test_an_edition_waits_until_the_archive_has_been_read_after_its_period(bot, weeks, smtp):
    bot.mail_through(smtp, source_web={"url": weeks.url})
    bot("run", now="2024-03-08T23:55Z")
    smtp.take()
    weeks.files[THIS] += archived(report(9, time="2024-03-08T23:58"))
    for command in ("run", "send"):
        assert bot(command, now="2024-03-09T00:01Z").stderr == ""
    assert smtp.take() == []
    bot("run", now="2024-03-09T00:11Z")
    [edition] = smtp.take()
    assert "#9" in edition.text and "could not be read" not in edition.text
