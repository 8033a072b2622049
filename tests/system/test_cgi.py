"""The subscription pages, called as a web server calls them."""
import fcntl
import html
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

import mails
from rig import PROGRAM, ROOT, rounds, seeded
from subscriptions import (ADA, BO, TODAY, TOMORROW, alerts, prs, rules, submit, subscribers, token,
                           visit)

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
    def pages():
        forms = [{"address": ADA, "action": action, "pr": n} for n in (1, 1, 2, 3, 4, 5)]
        return [visit(bot, form=forms[0]), *(submit(bot, "", form) for form in forms)]

    stranger = pages()
    assert not [each for each in smtp.take() if "?manage=" in each.text]
    bot("subscribe", ADA)
    bot.now = "2026-03-05T13:00Z"
    assert pages() == [each._replace(body=each.body.replace("on 4 Mar", "on 6 Mar"))
                       for each in stranger]
    assert ["?manage=" in each.text for each in smtp.take()] == (
        [True] if action == "link" else [False] * 3)


def test_a_confirmation_waits_for_the_run_that_holds_the_lock(bot, smtp):
    bot.db.parent.mkdir(parents=True)
    with open(f"{bot.db}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert visit(bot, form={"address": ADA, "pr": 1}).status == 303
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


def test_a_confirmation_link_works_once_and_then_leads_to_the_subscription(bot, links):
    assert "pr 7" in visit(bot, links["confirm"], {}).body
    bot("unsubscribe", ADA, "--rule", "2")
    for page in submit(bot, links["confirm"], {}), visit(bot, links["confirm"]):
        assert page.status == 200 and links["manage"] in page.body and "pr 7" not in page.body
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


def test_the_unsubscribe_button_leads_to_a_page_that_can_be_reloaded(bot, links):
    button = re.search(r'<button name="(\w+)" value="(\w+)"', visit(bot, links["unsubscribe"]).body)
    assert "You are unsubscribed" in submit(bot, links["unsubscribe"], {button[1]: button[2]}).body
    assert rules(bot) == {}


def test_saving_what_a_page_shows_changes_nothing(bot, links):
    bot("subscribe", ADA, "--author", 'Example, "A"', "--author", "b")
    before = contents(bot)
    shown = '"Example, ""A""", b'
    page = visit(bot, links["manage"] + "&action=edit&rule=2")
    assert f'value="{html.escape(shown)}"' in page.body
    for form in [{"action": "edit", "rule": 2, "author": shown}, {"action": "resume"},
                 {"action": "preferences", "every": "day", "at": "00:00", "timezone": "UTC"}]:
        assert visit(bot, links["manage"], form).status == 303
    for rule in (0, 3):
        assert submit(bot, links["manage"], {"action": "remove", "rule": rule}).status == 400
    assert contents(bot) == before


def test_a_suspended_subscriber_can_resume(bot, smtp, links):
    smtp.fail("RCPT", "550 5.1.1 no such user")
    visit(bot, form={"address": ADA, "pr": 1})
    page = visit(bot, links["manage"])
    assert "no such user" in page.body and smtp.url not in page.words
    visit(bot, links["manage"], {"action": "resume"})
    assert subscribers(bot)[ADA]["state"] == "active" and rules(bot) == {ADA: ["builder linux"]}


def test_an_address_can_give_itself_only_so_many_values(bot, links):
    boxes = [",".join(f"*{rule}/{n}*" for n in range(100)) for rule in range(5)]
    pages = [submit(bot, links["manage"], {"action": "add", "path": box}) for box in boxes]
    assert [page.status for page in pages] == [200] * 4 + [400]
    assert "500 values" in pages[-1].body and len(rules(bot)[ADA]) == 5


def test_an_address_can_give_itself_only_so_many_rules(bot, links):
    bot("subscribe", "--csv", bot.write("a.csv", "\n".join(f"{ADA},pr={n}" for n in range(49))))
    page = submit(bot, links["manage"], {"action": "add", "pr": "99"})
    assert page.status == 400 and "50 rules" in page.body and len(rules(bot)[ADA]) == 50


@pytest.mark.parametrize("form, named", [
    ({"address": "<script>x"}, '"<script>x" is not a mail address'),
    ({"address": f"{ADA}\r\nBcc: {BO}"}, "is not a mail address"),
    ({"builder": f"x\r\nBcc: {BO}"}, "builder filter must be one line"),
    ({"timezone": '"><script>'}, 'unknown time zone ""><script>"'),
    ({"address": "ada@example"}, '"ada@example" has no dot in its domain'),
    ({"address": "buildbot-owner@example.org"}, "we do not mail it"),
    ({"address": "digest+x@example.org"}, "we do not mail it"),
    ({"builder": "https://ci.example.org/#/builders/56"}, "does not name the builder"),
    ({"everything": "yes"}, "untick it"), ({"alert": "maybe"}, "write yes or no"),
    ({"kind": "lnik"}, '"lnik"')])
def test_a_mistake_is_named_as_text_and_the_form_keeps_the_rest(bot, smtp, form, named):
    page = submit(bot, "", {"address": ADA, "author": "José", **form})
    assert page.status == 400 and named in page.words and 'value="José"' in page.body
    assert "<script" not in page.body and smtp.take() == []


@pytest.mark.parametrize("tick", [{}, {"alert": "yes"}])
def test_a_mistake_leaves_the_alert_box_as_it_was_sent(bot, tick):
    page = submit(bot, "", {"address": "nobody", "author": "ada", **tick})
    assert ('name="alert" value="yes" checked' in page.body) == bool(tick)


def test_a_link_cannot_put_a_problem_on_the_page(bot):
    real = visit(bot, form={"address": "nobody"}).location
    page = visit(bot, real.replace("mail%20address", "payment"))
    assert page.status == 200 and "payment" not in page.body


def test_a_form_too_long_for_a_link_is_answered_in_place(bot):
    paths = ", ".join(f"{n}/{'x' * 100}" for n in range(90))
    page = visit(bot, form={"address": "nobody", "path": paths})
    assert page.status == 400 and paths in page.body


def test_a_redirect_keeps_the_query_of_the_configured_url(bot, smtp):
    bot.mail_through(smtp, subscriptions={"url": f"{URL}?site=ci"})
    assert visit(bot, "site=ci", {"address": ADA}).location.startswith("site=ci&")


def test_a_mistake_under_send_me_the_link_stays_in_that_form(bot):
    page = submit(bot, "", {"address": "ada@example", "action": "link"})
    assert re.findall(r'<form[^>]* id="(\w+)"', page.body) == ["link"]
    assert page.status == 400 and 'value="ada@example"' in page.body


@pytest.mark.parametrize("request_, status, named", [
    ({"body": b"x" * 65537}, 413, "65536 bytes"), ({"query": "x" * 9000}, 414, "8192 bytes"),
    ({"body": b"a=b", "CONTENT_LENGTH": "9"}, 400, "cut short"),
    ({"body": b"a=b", "CONTENT_LENGTH": "-1"}, 400, "not a number"),
    ({"body": b"address=ada%40example.org&author=%FF"}, 400, "UTF-8"),
    ({"body": b"address=ada%40example.org%00x"}, 400, "UTF-8"), ({"query": "a=%"}, 400, "damaged"),
    ({"query": "%FF=1"}, 400, "damaged"),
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


# Signing up


def sign_up(bot, smtp, **form):
    """Gives the confirmation's query, and the mail that confirming brought."""
    submit(bot, "", {"address": ADA, **form})
    [question] = smtp.take()
    query = f"confirm={token(question, 'confirm')}"
    submit(bot, query, {})
    return query, smtp.take()


def test_a_new_subscriber_is_welcomed_once_with_the_link_and_the_next_edition(bot, smtp):
    query, [welcome] = sign_up(bot, smtp, author="ada", alert="yes", at="08:30",
                               timezone="Asia/Tokyo")
    assert "Rule 1: author ada, with alerts" in welcome.words
    assert alerts(bot) == {"author ada": True}
    assert "due on Wed 4 Mar at 08:30 Asia/Tokyo" in welcome.words
    assert ADA in visit(bot, f"manage={token(welcome, 'manage')}").body
    submit(bot, query, {})
    assert smtp.take() == [] and sign_up(bot, smtp, pr="7")[1] == []


def test_a_repeated_request_is_mailed_again_only_after_an_hour_or_an_answer(bot, smtp):
    form = {"address": ADA, "author": "ada"}
    for clock, count in [("13:00", 1), ("13:59", 0), ("14:01", 1)]:
        assert ADA in submit(bot, "", form, now=f"2026-03-03T{clock}Z").words
        sent = smtp.take()
        assert len(sent) == count
    bot.now = "2026-03-03T14:02Z"
    submit(bot, f"confirm={token(sent[0], 'confirm')}", {})
    bot("unsubscribe", ADA)
    smtp.take()
    sign_up(bot, smtp, author="ada")
    assert rules(bot) == {ADA: ["author ada"]}


@pytest.mark.parametrize("form", [{"action": "add"}, {"action": "edit", "rule": 1}, {}])
def test_empty_fields_never_mean_everything(bot, smtp, links, form):
    query, form = links["manage"] if form else "", {"address": BO, **form}
    for empty in [{}, {"author": "", "alert": "yes"}, {"builder": " , "}, {"every": "week"},
                  {"everything": ""}, {"everything": "no"}]:
        assert "say what to follow" in submit(bot, query, {**form, **empty}).words
    assert rules(bot) == {ADA: ["builder linux"]} and smtp.take() == []
    page = submit(bot, query, {**form, "everything": "yes"})
    assert page.status == 200 and re.search(r'(</b> |rule ")everything', page.words)


def test_a_city_names_its_zone(bot, links):
    submit(bot, links["manage"], {"action": "preferences", "timezone": "new york"})
    assert subscribers(bot)[ADA]["timezone"] == "America/New_York"


def test_signing_up_again_sets_what_was_chosen_and_nothing_else(bot, smtp):
    bot("subscribe", ADA, "--every", "week", "--at", "08:30")
    blank = dict.fromkeys(["every", "format", "at", "timezone"], "")
    sign_up(bot, smtp, pr="1", **blank)
    assert subscribers(bot)[ADA]["schedule"].startswith("on Mondays at 08:30")
    sign_up(bot, smtp, pr="1", **{**blank, "every": "day"})
    assert subscribers(bot)[ADA]["schedule"].startswith("daily at 08:30")


@pytest.mark.parametrize("query, ticked", [
    ("", True), ("author=ada", True), ("builder=linux", False), ("builder=linux&alert=yes", True),
    ("author=ada&alert=no", False)])
def test_the_form_offers_alerts_for_ones_own_prs(bot, query, ticked):
    assert ('name="alert" value="yes" checked' in visit(bot, query).body) == ticked


def test_a_confirmation_mail_carries_no_strangers_message(bot, smtp):
    bot.load(mails.created(100, files=["llvm/lib/A.cpp"]), mails.report())
    visit(bot, form={"address": BO, "path": "llvm/lib/A.cpp, win.example.com/prize",
                     "author": "Ada Example, Call us to claim it, www.example.net",
                     "worker": "one, two, three, twofold, zebra"})
    [question] = smtp.take()
    assert ('"author Ada Example or ..., worker one or three or two or ..., '
            'path llvm/lib/A.cpp or ..."') in question.words
    assert "Call us to claim it" in visit(bot, f"confirm={token(question, 'confirm')}").words


def test_strangers_cannot_lock_a_subscriber_out_and_the_page_tells_of_the_limit(bot, smtp):
    bot.mail_through(smtp, to=None, subscriptions={"url": URL, "confirmations_per_day": 5})
    bot("subscribe", ADA)
    for n, address in enumerate([ADA, "a.da@example.org", ADA, BO, BO]):
        assert "Check your mail" in submit(bot, "", {"address": address, "pr": n}).words
    assert len(smtp.take()) == 5
    for page in visit(bot), submit(bot, "", {"address": "cy@example.org", "pr": 1}):
        assert "after 13:00 UTC on 4 Mar" in page.words and "Check your mail" not in page.words
    submit(bot, "", {"address": ADA, "action": "link"})
    [answer] = smtp.take()
    assert answer.recipients == [ADA] and "?manage=" in answer.text
    assert "as we may" not in visit(bot, now="2026-03-04T13:00Z").words


# Rules


@pytest.mark.parametrize("name, typed, meant", [
    ("author", "ada or bo AND @cy", "ada or bo or cy"),
    ("author", "Ada Orr, or bo", "Ada Orr or bo"),
    ("author", "https://github.com/ada/?tab=stars", "ada"), ("author", "github.com/ada", "ada"),
    ("author", "Ada <ada@example.org>", "ada@example.org"),
    ("builder", "a b|c or d", "a or b or c or d"),
    ("builder", "https://ci.example.org/#/builders/linux/builds/5", "linux"),
    ("pr", "PR #1 and llvm/llvm-project#2 #3", "1 or 2 or 3"),
    ("pr", f"{mails.REPOSITORY}/pull/7/files#r1", "7"), ("kind", "link or test", "link or test"),
    ("path", f"{mails.REPOSITORY}/blob/main/llvm/lib/A.cpp#L7", "llvm/lib/A.cpp"),
    ("path", f"{mails.REPOSITORY}/tree/main/lld/ or ./mlir/", "lld or mlir")])
def test_a_box_is_read_as_it_is_plainly_meant(bot, links, name, typed, meant):
    submit(bot, links["manage"], {"action": "edit", "rule": 1, name: typed})
    assert rules(bot) == {ADA: [f"{name} {meant}"]}


def test_every_value_reads_back_from_its_box(bot, links):
    random = seeded()
    for _ in range(rounds(12, 300)):
        name = random.choice(["author", "builder"])
        values = {"x" + "".join(random.choices(["a", " ", " or ", "and ", ",", "|", '"', "é"], k=4))
                  for _ in range(3)}
        bot("subscribe", ADA, *(f"--{name}={value}" for value in values))
        before = subscribers(bot)[ADA]["rules"]
        number = before[-1]["number"]
        page = visit(bot, f"{links['manage']}&action=edit&rule={number}")
        box = html.unescape(re.search(f'name="{name}" value="([^"]*)"', page.body)[1])
        visit(bot, links["manage"], {"action": "edit", "rule": number, name: box})
        assert subscribers(bot)[ADA]["rules"] == before, box


@pytest.mark.parametrize("form, said", [
    ({"author": "ada"}, "matched 2 failed builds on 1 PR in the last 30 days"),
    ({"author": "ada"}, "#100 Change 100"), ({"author": "cy"}, "matched no failed build"),
    ({"author": "adda"}, 'The author "adda" was not seen in the last 30 days. Did you mean "ada"?'),
    ({"builder": "linux, macc"}, 'Did you mean "mac"?'),
    ({"builder": "lin"}, 'Did you mean "lin*"?'),
    ({"path": "llvm/lbi"}, 'Did you mean "llvm/lib"?'),
    ({"builder": "retired"}, "Check its spelling")])
def test_each_page_shows_what_a_rule_matched_and_what_may_be_meant(bot, smtp, form, said):
    bot.load(mails.created(100), mails.report(), mails.report(builder="mac"),
             mails.created(101, author=mails.CY),
             mails.report(90, "retired", time="2026-01-20T12:00"))
    sent = submit(bot, "", {"address": BO, **form})
    query = f"confirm={token(smtp.take()[0], 'confirm')}"
    pages = [sent, visit(bot, query), submit(bot, query, {})]
    [welcome] = smtp.take()
    for page in [*pages, visit(bot, f"manage={token(welcome, 'manage')}")]:
        assert said in page.words
        assert ("was not seen" in page.words) == (form.get("author") not in ("ada", "cy"))
    # Only the pages list examples.
    assert (said in welcome.words) == (said != "#100 Change 100")


def test_no_hint_gives_an_address_away(bot):
    bot.load(mails.created(100), mails.report())
    assert ADA not in submit(bot, "", {"address": BO, "author": "ada.example.org"}).words


def test_the_forms_suggest_builders_and_zones(bot, links):
    for query, value in [("", "linux"), ("", "Asia/Tokyo"),
                         (links["manage"] + "&action=add", "linux"),
                         (links["manage"] + "&action=preferences", "Europe/Berlin")]:
        assert f'<option value="{value}">' in visit(bot, query).body


def test_an_edited_rule_keeps_its_number_its_floor_and_what_it_is_owed(bot, smtp, links):
    bot("subscribe", ADA, "--pr", "7")
    before = subscribers(bot)[ADA]["rules"][0]
    bot.load(mails.own_failure(101, time="2026-03-04T12:00"))
    bot.now = "2026-03-07T12:00Z"
    submit(bot, links["manage"], {"action": "edit", "rule": 1, "builder": "linux, mac"})
    after = subscribers(bot)[ADA]["rules"][0]
    assert (after["number"], after["floor"]) == (1, before["floor"])
    bot("send")
    assert 101 in prs(smtp.take()[0])


def test_a_rule_that_exists_is_neither_added_nor_overwritten(bot, links):
    bot("subscribe", ADA, "--pr", "7", "--alert")
    before = subscribers(bot)
    page = submit(bot, links["manage"], {"action": "add", "pr": "7"})
    assert "You have that rule already: it is rule 2." in page.words
    page = submit(bot, links["manage"], {"action": "edit", "rule": 1, "pr": "7"})
    assert "rule 2 has these filters already" in page.words and subscribers(bot) == before


def test_the_fourth_sign_up_of_a_day_promises_no_mail(bot, smtp):
    pages = [submit(bot, "", {"address": BO, "pr": n}).words for n in (1, 2, 3, 3, 4)]
    assert ["We are sending a mail" in each for each in pages] == [True] * 4 + [False]
    assert "No further mail was sent" in pages[-1] and len(smtp.take()) == 3


@pytest.mark.parametrize("address, author, is_asked", [
    (BO, "ada", False), (ADA, "unlinked", False), (BO, "unlinked", True),
    (BO, f"unlinked, {ADA}", False), (BO, "work@example.org", True)])
def test_sign_up_asks_for_the_commit_address_if_it_finds_no_commit(bot, address, author, is_asked):
    bot.load(mails.created(100))
    page = submit(bot, "", {"address": address, "author": author}).words
    assert (f"If you commit with an address other than {address}" in page) == is_asked
    assert ('name="commit_address"' in page) == is_asked
    assert page.count('class="hint"') == ("unlinked" in author or is_asked)


def test_the_link_back_to_the_form_keeps_a_fields_name_whole(bot):
    page = visit(bot, f"sent=yes&address={BO}&pr=7&a%23b=1")
    assert f"{URL}?a%23b=1&" in page.words


def test_a_city_may_have_accents_and_one_that_names_no_zone_gets_advice(bot, links):
    submit(bot, links["manage"], {"action": "preferences", "timezone": "São Paulo"})
    assert subscribers(bot)[ADA]["timezone"] == "America/Sao_Paulo"
    page = submit(bot, links["manage"], {"action": "preferences", "timezone": "Munich"})
    assert "named after their largest city, as in Europe/Berlin" in page.words


def test_the_tick_sets_alerts_and_the_other_forms_leave_them(bot, links):
    edit = {"action": "edit", "rule": 1, "builder": "linux"}
    submit(bot, links["manage"], {**edit, "alert": "yes"})
    for form in [{"action": "resume"}, {"action": "preferences", "every": "week"}]:
        visit(bot, links["manage"], form)
        assert alerts(bot) == {"builder linux": True}
    submit(bot, links["manage"], edit)
    assert alerts(bot) == {"builder linux": False}


def test_the_only_rule_is_not_removed_by_a_stale_page(bot, links):
    assert 'value="remove"' not in visit(bot, links["manage"]).body
    page = submit(bot, links["manage"], {"action": "remove", "rule": 1})
    assert "would end the subscription" in page.words and ADA in rules(bot)


@pytest.mark.parametrize("confirmed", [False, True])
def test_no_link_of_an_ended_subscription_opens_the_next(bot, smtp, links, confirmed):
    if confirmed:
        submit(bot, links["confirm"], {})
    for _ in range(2):
        submit(bot, links["manage"], {"action": "leave"})
        assert all("You are unsubscribed" in visit(bot, query).body for query in links.values())
        query, [welcome] = sign_up(bot, smtp, author="ada")
        assert {visit(bot, query, {"action": "leave"}).status for query in links.values()} == {403}
        assert rules(bot) == {ADA: ["author ada"]}
        links = {"confirm": query, "manage": f"manage={token(welcome, 'manage')}"}
    bot.load(mails.created(101), mails.own_failure(101, time="2026-03-04T12:00"))
    bot("send", now="2026-03-05T00:05Z")
    assert visit(bot, f"unsubscribe={token(smtp.take()[0], 'unsubscribe')}", {}).status == 200
    assert rules(bot) == {}
