"""The subscription pages, called as a web server calls them."""
import fcntl
import html
import sqlite3
import subprocess
from contextlib import closing

import pytest

import mails
from rig import PROGRAM, ROOT
from subscriptions import ADA, BO, TODAY, TOMORROW, rules, subscribers, token, visit

URL = "https://example.org/subscribe"


def contents(bot):
    with closing(sqlite3.connect(bot.db)) as store:
        return list(store.iterdump())


@pytest.fixture(autouse=True)
def serving(bot, smtp):
    bot.now = TODAY
    bot.mail_through(smtp, to=None, subscriptions={"url": URL})


@pytest.fixture
def links(bot, smtp):
    """The query of each of Ada's routes."""
    bot.load(mails.report())
    bot("subscribe", ADA, "--builder", "linux")
    bot("send", now=TOMORROW)
    visit(bot, form={"address": ADA, "pr": "7"})
    edition, question = smtp.take()
    return {route: f"{route}={token(mail, route)}" for route, mail in
            [("manage", edition), ("unsubscribe", edition), ("confirm", question)]}


def test_the_pages_are_off_until_configured(bot, smtp):
    bot.mail_through(smtp)
    assert visit(bot, form={"address": ADA}, code=78).status == 404
    assert not bot.db.exists()
    assert "web server" in bot("cgi", code=64).stderr


def test_a_get_changes_nothing(bot, smtp, links):
    before = contents(bot)
    for query in ["", *links.values()]:
        query += f"&action=leave&address={BO}&List-Unsubscribe=One-Click"
        page, head = visit(bot, query), visit(bot, query, REQUEST_METHOD="HEAD")
        assert page.status == 200 and '<form method="post"' in page.body
        assert "Referrer-Policy: no-referrer" in page.head and "no-store" in page.head
        assert (head.head, head.body) == (page.head, "")
    assert contents(bot) == before and smtp.take() == []


@pytest.mark.parametrize("action", ["subscribe", "link"])
def test_no_page_tells_who_is_subscribed(bot, smtp, action):
    bot("subscribe", ADA)
    pages = {visit(bot, form={"address": address, "action": action})
             for address in [ADA, BO, *[ADA] * 3]}
    assert len(pages) == 1
    sent = smtp.take()
    assert [each["To"] for each in sent] == [ADA, BO, ADA, ADA]
    assert ["?manage=" in each.text for each in sent[:2]] == [action == "link", False]


def test_a_confirmation_waits_for_the_run_that_holds_the_lock(bot, smtp):
    bot.db.parent.mkdir(parents=True)
    with open(f"{bot.db}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert visit(bot, form={"address": ADA}).status == 200
    assert smtp.take() == []
    bot("run")
    assert [each["To"] for each in smtp.take()] == [ADA]


def test_a_token_is_good_only_unchanged_for_its_purpose_and_in_time(bot, links):
    bot("subscribe", BO)
    before = contents(bot)
    tokens = dict(query.split("=") for query in links.values())
    wrong = [f"{route}={text}" for route, own in tokens.items()
             for text in [*set(tokens.values()) - {own}, own[:9] + "2" + own[10:], own[:-1], ""]]
    pages = {visit(bot, query, {"action": "leave"}) for query in wrong}
    pages.add(visit(bot, links["confirm"], {}, now="2026-03-06T13:00Z"))
    assert [page.status for page in pages] == [403] and contents(bot) == before


def test_a_confirmation_link_works_once(bot, links):
    assert "pr 7" in visit(bot, links["confirm"], {}).body
    bot("unsubscribe", ADA, "--rule", "2")
    assert "works only once" in visit(bot, links["confirm"], {}).body
    assert rules(bot) == {ADA: ["builder linux"]}


@pytest.mark.parametrize("kind, body", [
    ("application/x-www-form-urlencoded", b"List-Unsubscribe=One-Click"),
    ("multipart/form-data; boundary=b", b'--b\r\nContent-Disposition: form-data; '
     b'name="List-Unsubscribe"\r\n\r\nOne-Click\r\n--b--\r\n')])
def test_one_click_unsubscribes_and_old_links_bring_nobody_back(bot, links, kind, body):
    for _ in range(2):
        assert visit(bot, links["unsubscribe"], body=body, CONTENT_TYPE=kind).status == 200
    assert "You are unsubscribed" in visit(bot, links["manage"], {"action": "add"}).body
    assert rules(bot) == {}


def test_saving_what_a_page_shows_changes_nothing(bot, links):
    bot("subscribe", ADA, "--author", 'Example, "A"', "--author", "b")
    before = contents(bot)
    shown = '"Example, ""A""", b'
    assert f'value="{html.escape(shown)}"' in visit(bot, links["manage"]).body
    for form in [{"action": "edit", "rule": 2, "author": shown}, {"action": "resume"},
                 {"action": "preferences", "every": "day", "at": "00:00", "timezone": "UTC"}]:
        assert visit(bot, links["manage"], form).status == 200
    assert visit(bot, links["manage"], {"action": "remove", "rule": 0}).status == 400
    assert contents(bot) == before


def test_a_suspended_subscriber_can_resume(bot, smtp, links):
    smtp.fail("RCPT", "550 5.1.1 no such user")
    visit(bot, form={"address": ADA})
    assert "no such user" in visit(bot, links["manage"]).body
    visit(bot, links["manage"], {"action": "resume"})
    assert subscribers(bot)[ADA]["state"] == "active" and rules(bot) == {ADA: ["builder linux"]}


def test_an_address_can_give_itself_only_so_many_rules(bot, links):
    bot("subscribe", "--csv", bot.write("a.csv", "\n".join(f"{ADA},pr={n}" for n in range(49))))
    page = visit(bot, links["manage"], {"action": "add", "pr": "99"})
    assert page.status == 400 and "50 rules" in page.body and len(rules(bot)[ADA]) == 50


@pytest.mark.parametrize("form, named", [
    ({"address": "<script>x"}, '"<script>x" is not a mail address'),
    ({"address": f"{ADA}\r\nBcc: {BO}"}, "is not a mail address"),
    ({"builder": f"x\r\nBcc: {BO}"}, "builder filter must be one line"),
    ({"timezone": '"><script>'}, 'unknown time zone ""><script>"'),
    ({"kind": "lnik"}, '"lnik"')])
def test_a_mistake_is_named_as_text_and_the_form_keeps_the_rest(bot, smtp, form, named):
    page = visit(bot, form={"address": ADA, "author": "José", **form})
    assert page.status == 400 and named in page.words and 'value="José"' in page.body
    assert "<script" not in page.body and smtp.take() == []


@pytest.mark.parametrize("request_, status, named", [
    ({"body": b"x" * 65537}, 413, "65536 bytes"), ({"query": "x" * 9000}, 414, "8192 bytes"),
    ({"body": b"a=b", "CONTENT_LENGTH": "9"}, 400, "cut short"),
    ({"body": b"a=b", "CONTENT_LENGTH": "-1"}, 400, "not a number"),
    ({"body": b"address=ada%40example.org&author=%FF"}, 400, "UTF-8"),
    ({"body": b"address=ada%40example.org%00x"}, 400, "UTF-8"), ({"query": "a=%"}, 400, "damaged"),
    ({"body": b"{}", "CONTENT_TYPE": "application/json"}, 415, "urlencoded"),
    ({"REQUEST_METHOD": "DELETE"}, 405, "only GET")])
def test_a_bad_request_is_refused_by_name(bot, request_, status, named):
    page = visit(bot, **request_)
    assert page.status == status and named in page.body


def test_a_broken_template_changes_nothing_and_tells_the_visitor_no_path(bot, smtp, links):
    bot.write("own/subscribe/notice.html", "{{#open}}")
    bot.mail_through(smtp, digest={"templates": bot.home / "own"}, subscriptions={"url": URL})
    page = visit(bot, links["unsubscribe"], {}, code=78)
    assert page.status == 503 and "notice.html" not in page.body and ADA in rules(bot)


def test_the_wrapper_passes_no_query_words_on(bot):
    done = subprocess.run([ROOT / "contrib/botdigest.cgi", "--version"], capture_output=True, env={
        **bot.env, "BOTDIGEST": PROGRAM, "BOTDIGEST_CONFIG": bot.config, "REQUEST_METHOD": "GET"})
    assert done.stdout.startswith(b"Status: 200 OK\r\n")
