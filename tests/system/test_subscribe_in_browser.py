"""The subscription pages in Chromium, behind contrib/lighttpd.conf."""
import socket
import subprocess
import time
import urllib.request
from datetime import datetime, timedelta, timezone

import pytest

import mails
from browser import chromium, emulate, scrolls_sideways
from dovecot import free_ports
from rig import PROGRAM, ROOT, need_program
from smtp_server import STALL
from subscriptions import ADA, link, prs, rules, subscribers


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


def submit(driver, form, button, **typed):
    """Gives the words of the next page, which must fit the window."""
    element = driver.find_element("css selector", form)
    for summary in element.find_elements("css selector", "details:not([open]) > summary"):
        summary.click()
    for name, value in typed.items():
        box = element.find_element("name", name)
        if box.tag_name == "input":
            box.clear()
        box.send_keys(value)
    assert not scrolls_sideways(driver)
    page = driver.find_element("tag name", "html")
    element.find_element("xpath", f".//button[starts-with(., '{button}')]").click()
    wait_for(lambda: driver.find_elements("tag name", "html") not in ([], [page]))
    wait_for(lambda: driver.execute_script("return document.readyState") == "complete")
    assert not scrolls_sideways(driver)
    return driver.find_element("tag name", "main").text


def test_the_page_does_not_wait_for_the_mail_server(bot, smtp, url):
    smtp.fail("RCPT", STALL)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, f"address={ADA}".encode()) as page:
        assert b"Check your mail" in page.read()
    wait_for(lambda: smtp.connections)
    assert "0 attempts" in bot("status").stdout


def test_in_the_browser_from_signing_up_to_leaving(bot, smtp, url):
    now = datetime.now(timezone.utc).replace(tzinfo=None)
    bot.load(*[mails.own_failure(pr, builder, time=now.isoformat())
               for pr, builder in [(101, "linux"), (102, "mac"), (103, "windows")]])
    with chromium() as driver:
        emulate(driver, width=375, scripts=False)
        driver.get(url)
        assert '"Mars/Base"' in submit(driver, "#signup", "Subscribe", address=ADA, builder="lin*",
                                       timezone="Mars/Base")
        assert "Check your mail" in submit(driver, "#signup", "Subscribe", timezone="Asia/Tokyo")
        wait_for(lambda: "Outbox: empty" in bot("status").stdout)
        [question] = smtp.take()

        driver.get(link(question, "confirm"))
        assert rules(bot) == {}
        assert "You are subscribed" in submit(driver, "form", "Confirm")
        driver.get(driver.find_element("partial link text", "Change").get_attribute("href"))
        submit(driver, "#add", "Add", author="<b>José</b>" + "x" * 80)
        assert "<b>José</b>" in submit(driver, "#rule-1", "Save", builder="linux, mac")
        submit(driver, "#rule-2", "Remove")
        submit(driver, "#preferences", "Save", format="text")
        assert rules(bot) == {ADA: ["builder linux or mac"]}
        assert subscribers(bot)[ADA]["schedule"] == "daily at 00:00 Asia/Tokyo, as text"

        bot("send", now=f"{now + timedelta(days=1, hours=1):%Y-%m-%dT%H:%MZ}")
        [edition] = smtp.take()
        assert prs(edition) == {101, 102}

        driver.get(link(edition, "unsubscribe"))
        assert ADA in rules(bot)
        assert "You are unsubscribed" in submit(driver, "form", "Unsubscribe")
        assert rules(bot) == {}
