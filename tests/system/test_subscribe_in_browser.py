"""The subscription pages in Chromium, behind contrib/lighttpd.conf."""
import socket
import subprocess
import time
import urllib.error
import urllib.request
from datetime import datetime, timedelta, timezone
from urllib.parse import urlencode

import pytest

import mails
from browser import chromium, emulate, scrolls_sideways
from dovecot import free_ports
from rig import PROGRAM, ROOT, need_program
from smtp_server import STALL
from subscriptions import ADA, alerts, link, prs, rules, subscribers

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def url(bot, smtp):
    [port] = free_ports(1)
    url = f"http://127.0.0.1:{port}/subscribe"
    bot.mail_through(smtp, to=None, subscriptions={"url": url})
    config = (ROOT / "contrib/lighttpd.conf").read_text()
    for shipped, ours in {"8080": port, "/usr/bin/botdigest": PROGRAM,
                          "/usr/share/botdigest": ROOT / "contrib",
                          "/etc/botdigest/botdigest.conf": bot.config}.items():
        assert shipped in config
        config = config.replace(shipped, str(ours))
    with bot.config.open("a") as settings:
        settings.write(f"[store]\npath = {bot.db}\n")
    with subprocess.Popen([need_program("lighttpd"), "-D", "-f",
                           bot.write("lighttpd.conf", config)]) as server:
        try:
            wait_for(lambda: listens(port))
            yield url
        finally:
            server.terminate()


@pytest.fixture
def driver(url):
    with chromium() as driver:
        emulate(driver, width=375, scripts=False)
        yield driver


def words(driver):
    """The words of the page, which must be one of ours and fit the window."""
    wait_for(lambda: driver.execute_script("return document.readyState") == "complete")
    assert driver.current_url.startswith("http://127.0.0.1") and not scrolls_sideways(driver)
    return driver.find_element("css selector", "body > main").text


def leave_by(driver, action):
    page = driver.find_element("tag name", "html")
    action()
    wait_for(lambda: driver.find_elements("tag name", "html") not in ([], [page]))
    return words(driver)


def press(driver, label):
    """Presses the one button or link with this label."""
    [control] = driver.find_elements("xpath", f"//*[self::button or self::a][. = '{label}']")
    return leave_by(driver, control.click)


def fill(driver, form, **typed):
    element = driver.find_element("id", form)
    for name, value in typed.items():
        box = element.find_element("name", name)
        for summary in box.find_elements("xpath", "ancestor::details[not(@open)]/summary"):
            summary.click()
        if isinstance(value, bool):
            if box.is_selected() != value:
                box.click()
            continue
        if box.tag_name == "input":
            box.clear()
        box.send_keys(value)
    assert not scrolls_sideways(driver)


def value(driver, form, name):
    return driver.find_element("css selector", f"#{form} [name={name}]").get_property("value")


def press_twice(driver, label):
    """A double click whose first request reached the server. The second one's answer is shown."""
    [button] = driver.find_elements("xpath", f"//button[. = '{label}']")
    fields = driver.execute_script("return [...new FormData(arguments[0].form, arguments[0])]",
                                   button)
    try:
        DIRECT.open(driver.current_url, urlencode(list(map(tuple, fields))).encode()).close()
    except urllib.error.HTTPError as mistake:
        assert mistake.code == 400
    return press(driver, label)


def mail(bot, smtp):
    """A page that finds another at work on the outbox leaves its mail to the next run."""
    wait_for(lambda: bot("send", code=(0, 75)).returncode == 0)
    return smtp.take()


def test_the_page_does_not_wait_for_the_mail_server(bot, smtp, url):
    smtp.fail("RCPT", STALL)
    with DIRECT.open(url, f"address={ADA}&author=ada".encode()) as page:
        assert b"Check your mail" in page.read()
    wait_for(lambda: smtp.connections)
    assert "0 attempts" in bot("status").stdout


def test_in_the_browser_from_signing_up_to_leaving(bot, smtp, url, driver):
    now = datetime.now(timezone.utc).replace(tzinfo=None)
    bot.load(*[mails.own_failure(pr, builder, time=now.isoformat())
               for pr, builder in [(101, "linux"), (102, "mac"), (103, "windows")]])
    driver.get(url)
    fill(driver, "signup", address=ADA, builder="lin*", timezone="Mars/Base", alert=False)
    assert '"Mars/Base"' in press(driver, "Subscribe")
    fill(driver, "signup", timezone="Asia/Tokyo")
    assert "1 failed build" in press(driver, "Subscribe")
    [question] = mail(bot, smtp)

    driver.get(link(question, "confirm"))
    assert rules(bot) == {}
    assert "You are subscribed" in press(driver, "Confirm")
    press(driver, "Change your subscription")
    press(driver, "Add a rule")
    fill(driver, "add", author="<b>José</b>" + "x" * 80)
    press(driver, "Add the rule")
    press(driver, "Edit rule 1")
    fill(driver, "edit", builder="linux, mac")
    assert "<b>José</b>" in press(driver, "Save the rule")
    press(driver, "Remove rule 2")
    press(driver, "Change the schedule")
    fill(driver, "preferences", format="Text")
    press(driver, "Save the schedule")
    assert alerts(bot) == {"builder linux or mac": False}
    assert subscribers(bot)[ADA]["schedule"] == "daily at 00:00 Asia/Tokyo, as text"

    assert ["Welcome" in each["Subject"] for each in mail(bot, smtp)] == [True]
    bot("send", now=f"{now + timedelta(days=1, hours=1):%Y-%m-%dT%H:%MZ}")
    [edition] = smtp.take()
    assert prs(edition) == {101, 102}

    driver.get(link(edition, "unsubscribe"))
    assert ADA in rules(bot)
    done = press_twice(driver, "Unsubscribe")
    assert "You are unsubscribed" in done and rules(bot) == {}
    assert leave_by(driver, driver.refresh) == done
    leave_by(driver, driver.back)
    assert leave_by(driver, driver.refresh) == done


def test_signing_up_and_confirming_bear_reload_back_and_double_clicks(bot, smtp, url, driver):
    driver.get(url)
    fill(driver, "signup", address="ada@example", author="ada")
    mistake = press_twice(driver, "Subscribe")
    assert "no dot" in mistake and leave_by(driver, driver.refresh) == mistake
    leave_by(driver, driver.back)
    assert value(driver, "signup", "author") == "ada"
    assert leave_by(driver, driver.forward) == mistake
    fill(driver, "signup", address=ADA)
    sent = press_twice(driver, "Subscribe")
    assert ADA in sent and leave_by(driver, driver.refresh) == sent
    leave_by(driver, driver.back)
    assert [value(driver, "signup", name) for name in ("address", "author")] == [ADA, "ada"]
    assert press(driver, "Subscribe") == sent
    press(driver, "Correct a mistake")
    assert value(driver, "signup", "author") == "ada"
    [question] = mail(bot, smtp)

    driver.get(link(question, "confirm"))
    done = press_twice(driver, "Confirm")
    assert "You are subscribed" in done and alerts(bot) == {"author ada": True}
    assert leave_by(driver, driver.refresh) == done
    leave_by(driver, driver.back)
    assert leave_by(driver, driver.refresh) == done
    assert len(mail(bot, smtp)) == 1


def open_subscription(bot, smtp, url, driver):
    driver.get(url)
    fill(driver, "link", address=ADA)
    press(driver, "Send me the link")
    driver.get(link(mail(bot, smtp)[0], "manage"))


def test_asking_for_the_link_bears_reload_back_and_double_clicks(bot, smtp, url, driver):
    driver.get(url)
    fill(driver, "link", address="ada@example")
    assert "no dot" in press(driver, "Send me the link")
    assert value(driver, "link", "address") == "ada@example"
    fill(driver, "link", address=ADA)
    sent = press_twice(driver, "Send me the link")
    assert ADA in sent and leave_by(driver, driver.refresh) == sent
    leave_by(driver, driver.back)
    assert press(driver, "Send me the link") == sent and len(mail(bot, smtp)) == 1


def test_each_change_bears_reload_back_and_double_clicks(bot, smtp, url, driver):
    bot("subscribe", "--csv", bot.write("a.csv", f"address,pr,suspended\n{ADA},1,gone\n{ADA},2,"))
    open_subscription(bot, smtp, url, driver)
    for opener, form, typed, button, said in [
            (None, None, {}, "Resume", "Delivery is resumed"),
            ("Add a rule", "add", {"author": "bo"}, "Add the rule", "it is rule 3"),
            ("Edit rule 1", "edit", {"pr": "9", "alert": True}, "Save the rule", "Rule 1 is saved"),
            ("Change the schedule", "preferences", {"timezone": "Asia/Tokyo"}, "Save the schedule",
             "Asia/Tokyo"),
            (None, None, {}, "Remove rule 2", "Rule 2 is removed"),
            (None, None, {}, "Unsubscribe", "You are unsubscribed")]:
        if opener:
            press(driver, opener)
            fill(driver, form, **typed)
        if button == "Unsubscribe":
            assert alerts(bot) == {"pr 9": True, "author bo": True}
        done = press_twice(driver, button)
        state = subscribers(bot)
        assert said in done and "Nothing was changed" not in done
        assert leave_by(driver, driver.refresh) == done
        assert "Nothing was changed" not in leave_by(driver, driver.back)
        for name in typed.keys() - {"alert"}:
            assert value(driver, form, name) == typed[name]
        assert leave_by(driver, driver.forward) == done and subscribers(bot) == state


def test_going_back_does_not_add_a_removed_rule_again(bot, smtp, url, driver):
    bot("subscribe", ADA, "--pr", "1")
    open_subscription(bot, smtp, url, driver)
    press(driver, "Add a rule")
    mistake = press(driver, "Add the rule")
    assert "say what to follow" in mistake and "Leave all the boxes above empty" in mistake
    fill(driver, "add", everything=True)
    press(driver, "Add the rule")
    press(driver, "Remove rule 2")
    for _ in range(4):
        leave_by(driver, driver.back)
        assert "is added" not in leave_by(driver, driver.refresh)
    assert rules(bot) == {ADA: ["pr 1"]}


def test_a_box_that_back_fills_in_again_is_in_sight(bot, smtp, url, driver):
    driver.get(url)
    fill(driver, "signup", address=ADA, author="ada", builder="linux")
    press(driver, "Subscribe")
    leave_by(driver, driver.back)
    box = driver.find_element("css selector", "#signup [name=builder]")
    assert box.get_property("value") == "linux"
    assert driver.execute_script("return arguments[0].checkVisibility()", box)


def test_an_unknown_author_adds_the_address_of_their_commits(bot, smtp, url, driver):
    bot.load(mails.created(100, time=datetime.now(timezone.utc).replace(tzinfo=None).isoformat()))
    driver.get(url)
    fill(driver, "signup", address="home@example.org", author="unlinked", timezone="Tokyo")
    assert "If you commit with an address other than" in press(driver, "Subscribe")
    fill(driver, "commits", commit_address=ADA)
    done = press(driver, "Follow that address too")
    assert f'"author {ADA} or unlinked" with alerts and set timezone Asia/Tokyo' in done
    assert "If you commit with" not in done


def test_a_note_by_keyboard_bears_a_double_click_reload_and_back(bot, smtp, url, driver):
    def notes():
        [incident] = bot.json("digest", "--all")["incidents"]
        return [(note["action"], note["value"]) for note in incident["notes"]]

    now = datetime.now(timezone.utc)
    merge, failure = ((now - timedelta(minutes=ago)).strftime("%Y-%m-%dT%H:%M") for ago in (20, 10))
    bot.now = None
    bot("subscribe", ADA, "--author", "ada", "--alert")
    bot.load(mails.created(100, time=merge), mails.commit(100, time=merge),
             mails.report(time=failure))
    [alert] = [each for each in mail(bot, smtp) if each["X-Botdigest"] == "alert"]
    driver.get(link(alert, "note"))
    assert "use of undeclared identifier" in words(driver) and not notes()

    assert "ada is on it since" in press_twice(driver, "I am on it")
    leave_by(driver, driver.refresh)
    leave_by(driver, driver.back)
    assert notes() == [("claim", None)]

    box = driver.find_element("css selector", "#fixed-by [name=value]")
    assert "no commit of #555 is known" in leave_by(driver, lambda: box.send_keys("555\n"))
    box = driver.find_element("css selector", "#issue [name=value]")
    assert "linked issue 12" in leave_by(driver, lambda: box.send_keys("#12\n"))
    press(driver, "It is not mine")
    assert "taken back" in press_twice(driver, "Take back my last note")
    assert notes() == [("claim", None), ("issue", 12)]
