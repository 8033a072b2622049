"""The site of 90 simulated days: crawled, and then used in Chromium. One test, since making the
site is most of the cost."""
import contextlib
import functools
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import mails
from browser import chromium, emulate, scrolls_sideways
from site_reader import crawl, files

HOSTILE = "<img src=x onerror=document.title=1></script>"
TAB, ENTER = "\ue004", "\ue007"


@contextlib.contextmanager
def served(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def find(driver, selector):
    return driver.find_element("css selector", selector)


def follow(driver, selector):
    link = find(driver, selector)
    target = link.get_property("href")
    link.click()
    assert driver.current_url == target


def press(driver, keys):
    driver.switch_to.active_element.send_keys(keys)


def tab_to(driver, selector):
    target = find(driver, selector)
    for _ in range(30):
        press(driver, TAB)
        if driver.switch_to.active_element == target:
            return
    raise AssertionError(f"the keyboard does not reach {selector}")


def check_links(site, rows):
    pages, reached = crawl(site)
    assert reached == set(files(site))
    assert len([name for name in pages if name.startswith("day/")]) >= 90
    for row in rows:
        assert f"{row['builder']}-{row['number']}" in pages[f"pr/{row['pr']}.html"].ids


def click_through_without_scripts(driver, root):
    emulate(driver, width=375, dark=True, scripts=False)
    driver.get(root + "index.html")
    for selector in [".bars a", "a[rel=next]", "#recurring a[href*='failure/']",
                     "table a[href*='builder/']", ".rows a[href*='pr/']"]:
        assert not scrolls_sideways(driver)
        follow(driver, selector)
    assert "Step " in find(driver, ":target pre").text and not scrolls_sideways(driver)
    assert find(driver, "body").value_of_css_property("background-color").startswith("rgba(21,")
    for page in ("days", "builders", "flaky"):
        follow(driver, f"header a[href$='{page}.html']")
        assert find(driver, "tbody a").text and not scrolls_sideways(driver)
    driver.get(root + "search.html?q=ada")
    assert "Search needs JavaScript" in find(driver, "main").text


def search_by_keyboard(driver, root, row):
    emulate(driver)
    driver.get(root + "index.html")
    tab_to(driver, "header input")
    press(driver, f"#{row['pr']} {row['builder']}{ENTER}")
    assert f"#{row['pr']}" in find(driver, "#results a").text
    tab_to(driver, "#results a")
    press(driver, ENTER)
    tab_to(driver, "summary")
    assert find(driver, "h1").text == row["title"]
    press(driver, ENTER)
    assert "Step " in find(driver, "details[open] pre").text


def search_each_field(driver, root, rows):
    def count(query):
        box = find(driver, "#query")
        box.clear()
        box.send_keys(query)
        return find(driver, "#count").text.split()[0]

    def expected(text, field):
        return str(len({(row["pr"], row["id"], row["time"][:7]) for row in rows
                        if text.lower() in (field(row) or "").lower()}))

    driver.get(root + "search.html")
    row = next(row for row in rows if row["verdict"] == "recurring")
    name, builder, test = row["author"]["name"], row["builder"], row["test"].split()[-1]
    assert count(row["pr_url"]) == expected(row["pr_url"], lambda row: row["pr_url"])
    assert count(f'author:"{name}"') == expected(name, lambda row: row["author"]["name"])
    assert count("builder:" + builder) == expected(builder, lambda row: row["builder"])
    assert count(test) == expected(test, lambda row: row["test"])
    assert count('"NO SPACE left"') == expected("no space left", lambda row: row["summary"])
    find(driver, "#more").click()
    assert len(driver.find_elements("css selector", "#results li")) == 100
    assert count("pr:3") == "No"
    assert count("author:bo-m") == count("muller onerror") == "1"
    assert find(driver, "#results").text.count(HOSTILE) == 2
    assert driver.find_elements("css selector", "img") == []


def test_ninety_days_have_no_broken_link_and_work_from_a_server_and_from_disk(bot):
    bot.simulate("--days", 90, "--reports-only", "--mbox", "list")
    author = mails.Person("Bo Müller", "bo-m", "bo@example.org")
    bot("import", "list", bot.mbox(
        mails.created(7, author=author),
        mails.report(7, title=HOSTILE, log=mails.lit_log(check=HOSTILE), author=author)))
    bot("export", "--format", "site", "-o", "site")
    rows = [json.loads(line)
            for line in bot("export", "--format", "jsonl", "-o", "-").stdout.splitlines()]
    site = bot.home / "site"

    check_links(site, rows)
    with chromium() as driver, served(bot.home) as server:
        driver.implicitly_wait(30)
        click_through_without_scripts(driver, server + "site/")
        search_by_keyboard(driver, server + "site/", rows[-1])
        driver.implicitly_wait(0)
        search_each_field(driver, site.as_uri() + "/", rows)
        assert driver.get_log("browser") == []
