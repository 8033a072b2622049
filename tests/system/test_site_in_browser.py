"""The site in Chromium. Each test does much, since making its site is most of the cost."""
import contextlib
import functools
import json
import re
import sqlite3
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import mails
from browser import chromium, emulate, scrolls_sideways
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from site_reader import Page, Watcher, crawl, unreached

HOSTILE = "<img src=x onerror=document.title=1></script>"
TAB, ENTER, CONTROL = "\ue004", "\ue007", "\ue009"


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


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def counted(driver):
    """What the search says when it has ended."""
    wait_for(lambda: "incident" in find(driver, "#count").text)
    return find(driver, "#count").text


def check_index(site):
    """Every page and anchor that a search can lead to exists."""
    texts = "".join(path.read_text() for path in site.glob("search/*.js"))
    links = {*re.findall(r'"((?:pr|author|builder)/[^"]*)"', texts),
             *(f"incident/{each}.html" for each in re.findall(r"i[0-9a-f]{12}\b", texts)),
             *(f"failure/{each}.html" for each in re.findall(r'(?:"|\\n)(f[0-9a-f]{12})\b', texts))}
    anchors = functools.cache(lambda path: {"", *Page(site / path).ids})
    assert links
    for path, _, anchor in (link.partition("#") for link in links):
        assert anchor in anchors(path) if anchor else (site / path).is_file(), path


def check_links(site, rows):
    check_index(site)
    pages, _ = crawl(site)
    assert not unreached(site)
    assert len([name for name in pages if name.startswith("day/")]) >= 90
    for row in rows:
        assert f"{row['builder']}-{row['number']}" in pages[f"pr/{row['pr']}.html"].ids


def click_through_without_scripts(driver, root):
    emulate(driver, width=375, dark=True, scripts=False)
    driver.get(root + "index.html")
    for selector in [".bars a:nth-last-of-type(9)", "a[rel=next]", "#recurring a[href*='failure/']",
                     "table a[href*='builder/']", ".rows a[href*='pr/']"]:
        assert not scrolls_sideways(driver)
        follow(driver, selector)
    assert find(driver, ":target > pre").text and not scrolls_sideways(driver)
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
    assert f"#{row['pr']}" in find(driver, "#results a:has(.number)").text
    tab_to(driver, "#results a:has(.number)")
    press(driver, ENTER)
    assert find(driver, ":target > pre").text
    assert find(driver, "h1").text == row["title"]


def search_each_field(driver, root, rows):
    def count(query):
        box = find(driver, "#query")
        box.clear()
        box.send_keys(query)
        return counted(driver).split()[0]

    def expected(text, field):
        return str(len({row["incident"] for row in rows
                        if text.lower() in (field(row) or "").lower()}))

    driver.get(root + "search.html")
    row = next(row for row in rows if row["verdict"] == "recurring")
    name, builder, test = row["author"]["name"], row["builder"], row["test"].split()[-1]
    count("e")
    for button in driver.find_elements("css selector", "#older:not([hidden])"):
        button.click()
    wait_for(lambda: not find(driver, "#older").is_displayed())
    assert count(row["pr_url"]) == expected(row["pr_url"], lambda row: row["pr_url"])
    assert count(f'author:"{name}"') == expected(
        f"<{name}>", lambda row: f"<{row['author']['name']}>")
    assert count("builder:" + builder) == expected(
        f"<{builder}>", lambda row: f"<{row['builder']}>")
    assert count(f"builder:*{builder[2:]}*") == expected(builder[2:], lambda row: row["builder"])
    assert count(test) == expected(test, lambda row: row["test"])
    assert count('"NO SPACE left"') == expected("no space left", lambda row: row["summary"])
    assert count("verdict:*") == expected("", lambda row: "")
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


DEV1, DEV10 = mails.Person("Łukasz O’Müller", "dev1", "l@example.org"), mails.person("Dev10")
ODD_BUILDER = 'lldb c++ (arm) "new"'
LONG_LOG = "".join(f"[{n}/99] /usr/bin/c++ {'-Wall ' * 20}File{n}.cpp\n" for n in range(40))


def publish_small_site(bot):
    """#100 is older than the months that a search loads at first."""
    bot.load(
        mails.created(100, author=DEV1),
        mails.own_failure(100, author=DEV1, time="2025-06-03T12:00"),
        mails.own_failure(99, author=mails.Person("Old Hand", "old", "o@example.org"),
                          time="2025-06-01T12:00"),
        mails.created(99, author=mails.Person("Old Hand", "old", "o@example.org")),
        mails.own_failure(101, author=DEV1, title="Use the “fast” path", time="2026-01-05T12:00"),
        mails.own_failure(1010, "linux-arm", author=DEV10, time="2026-02-05T12:00"),
        mails.created(1010, author=DEV10), mails.commit(1011, "Revert #1010"),
        mails.report(102, "odd", log=LONG_LOG + mails.compile_log(), title="Long words " * 12),
        mails.report(102, "mac", log=LONG_LOG + mails.lit_log(), title="Long words " * 12),
        mails.commit(103, "Revert #102", time="2026-03-03T13:00"),
        *(mails.report(200 + i, "flaky", log=mails.lit_log("MC/relax.s"),
                       author=mails.person(f"P{i}"),
                       time=f"2026-03-0{1 + i % 3}T{i // 3:02}:00") for i in range(60)))
    with contextlib.closing(sqlite3.connect(bot.db)) as store, store:
        store.execute("UPDATE reports SET builder = ? WHERE builder = 'odd'", (ODD_BUILDER,))
        store.execute("DELETE FROM meta WHERE name = 'judged'")
    bot("export", "--format", "site", "-o", "site")
    return (bot.home / "site").as_uri() + "/"


def results(driver):
    counted(driver)
    return driver.execute_script(
        "return [...document.querySelectorAll('#results .number')].map((each) => each.textContent)")


def test_a_query_leads_to_what_it_names(bot):
    root = publish_small_site(bot)
    failures = [bot.json("show", pr)["prs"][0]["failures"][0] for pr in (100, 101, 200)]
    [odd_page] = (bot.home / "site/builder").glob("lldb*.html")
    build = mails.build_url("mac", 102)
    builder = build.split("/builds/")[0]
    leads = {
        "pr/101.html": ["101", "#101", "PR #101", "pr 101", "PR101", "pr: 101", "(#101)",
                        "Pull request #101", "llvm/llvm-project#101", "LLVM/llvm-project#101,",
                        "llvm#101", "llvm-project#101", "pull/101", "/pull/101",
                        f"{mails.REPOSITORY}/pull/101/files#r1",
                        "github.com/llvm/llvm-project/pull/101"],
        "pr/100.html": ["#100"],
        "pr/102.html#mac-102": [build, build + "/steps/6/logs/stdio", build.replace("#/", "#"),
                                mails.MASTER + "builders/mac/builds/102"],
        "author/dev1.html": ["dev1", "@dev1", "author: dev1", "Author:@DEV1", 'author:"dev1"',
                             "lukasz o'muller", "author: Łukasz O’Müller",
                             "author:“Lukasz O’Muller”", "https://github.com/dev1",
                             "github.com/Dev1/?tab=repositories"],
        "author/old.html": ["old", "Old Hand", "https://github.com/old"],
        "builder/linux.html": ["linux", "builder: linux", mails.MASTER + "#/builders/linux"],
        "builder/mac.html": [builder, builder + "?numbuilds=9"],
        f"builder/{odd_page.name}": [ODD_BUILDER, r'builder:"lldb c++ (arm) \"new\""'],
        **{f"failure/{each['id']}.html": [each["id"], f"id:{each['id']}"] for each in failures},
        **{f"incident/{each['incident']}.html": [each["incident"]] for each in failures},
    }
    lists = {"author:dev1 verdict:likely": ["#101"],
             "builder:linux* verdict:likely": ["#1010", "#101"],
             "#1011": ["#1010"], "1011": ["#1010"], mails.sha_of(1011)[:10]: ["#1010"],
             "“fast” path": ["#101"], 'the "fast"': ["#101"], "day:2025-06-03": ["#100"],
             "dev1 likely": ["#101"], "dev10 likely": ["#1010"], "muller likely": ["#101"],
             "dev likely": [], "state:reverted day:2026-02": ["#1010"],
             "resolution:reverted day:2026-03": ["#102", "#102"],
             "author:dev": [], "other/project#101": [], "#10": []}
    with chromium() as driver:
        for page, queries in leads.items():
            for query in queries:
                driver.get(root + "search.html?q=" + quote(query))
                wait_for(lambda: "search.html" not in driver.current_url or driver.execute_script(
                    "return document.querySelector('#count')?.textContent.startsWith('No')"))
                assert driver.current_url == root + page, query
        for query, expected in lists.items():
            driver.get(root + "search.html?q=" + quote(query))
            assert results(driver) == expected, query
        assert driver.get_log("browser") == []


def test_older_months_load_when_asked_and_back_keeps_the_results(bot):
    root = publish_small_site(bot)
    with chromium("--disable-back-forward-cache") as driver:
        driver.get(root + "search.html")
        press(driver, "change")
        assert counted(driver) == "2 incidents after June 2025, newest first"
        assert not driver.find_elements("css selector", "head script[src*='2025-06']")
        find(driver, "#older").click()
        wait_for(lambda: find(driver, "#count").text == "4 incidents, newest first")
        find(driver, "#results summary").click()
        wait_for(lambda: len(results(driver)) == 63)
        follow(driver, "#results li:last-child a:has(.number)")
        assert "pr/99.html" in driver.current_url

        driver.back()

        wait_for(lambda: results(driver) == ["#259", "#1010", "#100", "#99"])
        find(driver, "#query").clear()
        find(driver, "#query").send_keys("@dev1" + ENTER)
        wait_for(lambda: driver.current_url == root + "author/dev1.html")
        driver.back()
        wait_for(lambda: results(driver) == ["#101", "#100"])


def listed(driver):
    """The state of each result, by the id of the incident that it links to."""
    counted(driver)
    return dict(driver.execute_script("""
        return [...document.querySelectorAll('#results > li')].map((item) => [
            /(\\w+).html$/.exec(item.querySelector('a').href)[1],
            item.querySelector('.state')?.textContent ?? null])"""))


def search_for(driver, root, query):
    driver.get(root + "search.html?list&q=" + quote(query))
    return listed(driver)


def named_pages(driver, root):
    return [link.get_property("href").removeprefix(root)
            for link in driver.find_elements("css selector", "#pages a")]


def test_suspects_and_direct_pushes_find_their_builds(bot, farm):
    farm.start("slow", "mac", "idle")
    farm.commits(100, 101)
    farm.build("slow", log=mails.lit_log())
    farm.build("mac")
    sha = farm.commit(None, "Track ranges", files=["llvm/lib/Analysis/Ranges.cpp"], author=mails.DI)
    farm.build("mac", log=mails.compile_log())
    batch, push = ({each["id"]: "open"} for each in farm.incidents())
    bot.load(*(mails.created(pr, author=mails.person(f"A{pr}")) for pr in (100, 101)))
    bot("export", "--format", "site", "-o", "site")
    root = (bot.home / "site").as_uri() + "/"
    check_index(bot.home / "site")
    bot("export", "--format", "site", "--author", "a100", "-o", "own")
    check_index(bot.home / "own")
    assert "getCost" not in (bot.home / "own/search/2026-03-03.js").read_text()
    cases = [("#100", batch, ["pr/100.html"]), ("pull/101", batch, ["pr/101.html"]),
             ("a100", batch, ["author/a100.html"]), ("a101 merge.ll", batch, []),
             ("a10 merge.ll", {}, []), (mails.sha_of(100)[:7], batch, []),
             (sha[:7], push, []), (sha, push, []), (f"{mails.REPOSITORY}/commit/{sha}", push, []),
             (sha[:6] + " getCost", {}, []), ("author:*di*", push, []),
             (*push, push, [f"incident/{each}.html" for each in push]),
             (farm.ci.page("slow", 2).split("/builds/")[0], batch, ["builder/slow.html"]),
             ("idle", {}, ["builder/idle.html"])]
    with chromium() as driver:
        for query, incidents, pages in cases:
            assert search_for(driver, root, query) == incidents, query
            assert named_pages(driver, root) == pages, query
            assert all((bot.home / "site" / page).exists() for page in pages), query
        search_for(driver, root, "a100")
        assert "suspects: #100, #101" in find(driver, "#results").text
        follow(driver, "#results a")
        assert "merge.ll" in find(driver, "main").text
        assert driver.get_log("browser") == []


def test_results_have_the_incidents_state_and_the_front_page_links_to_the_open_ones(bot, farm):
    """The red breakage is older than the months that a search loads at first."""
    farm.start()
    farm.commit(100, files=["llvm/lib/Analysis/Ranges.cpp"])
    farm.build(log=mails.compile_log())
    farm.poll()
    bot.configure()
    bot.now = "2026-06-21T00:00:00Z"
    bot.load(
        mails.own_failure(101, time="2026-04-03T12:00"),
        mails.own_failure(102, time="2026-05-03T12:00"),
        mails.commit(103, "Revert #102", time="2026-05-03T13:00"),
        mails.report(104, "mac", log=mails.compile_log("llvm/lib/Parse.cpp"),
                     time="2026-06-20T10:00"),
        mails.commit(105, "Fix the build after #104", time="2026-06-20T11:00"),
        mails.report(104, "arm", log=mails.lit_log("MC/late.s"), time="2026-06-20T12:00"),
        *(mails.report(200 + i, "flaky", log=mails.lit_log("MC/relax.s"),
                       author=mails.person(f"P{i}"), time=f"2026-06-20T0{i}:00") for i in range(3)))
    bot("export", "--format", "site", "-o", "site")
    root = (bot.home / "site").as_uri() + "/"
    incidents = sorted(bot.json("digest", "--all")["incidents"], key=lambda each: each["first"])
    red, stale, reverted, flake, fixed, late = (each["id"] for each in incidents)
    with chromium() as driver:
        driver.get(root + "index.html")
        find(driver, "main a[href^='search.html']").click()
        assert listed(driver) == {late: "open", red: "open"}
        assert search_for(driver, root, "#104") == {late: "open", fixed: "fixed"}
        assert search_for(driver, root, "#102") == {reverted: "reverted"}
        assert search_for(driver, root, "state:stale") == {stale: "no news for a week"}
        assert search_for(driver, root, "relax.s") == {flake: None}
        # The last release's front page linked to this.
        driver.get(root + "search.html?q=verdict:likely+resolution:unresolved")
        assert listed(driver) == {stale: "no news for a week"}

        (bot.home / "site/search/2026-05-03.js").unlink()
        assert search_for(driver, root, "#102") == {}
        assert "could not be loaded" in counted(driver)


def test_a_kept_index_follows_the_clock_and_leaves_other_days_alone(bot):
    bot.configure(site={"path": bot.home / "site"})
    root, watcher = (bot.home / "site").as_uri() + "/", Watcher(bot.home / "site/search")
    bot.load(mails.own_failure(100, time="2026-03-01T12:00"),
             mails.own_failure(101, time="2026-03-03T12:00"))
    bot("run", now="2026-03-03T13:00:00Z")
    watcher.changes()
    bot.load(mails.own_failure(102, time="2026-03-09T12:00"))
    bot("run", now="2026-03-09T13:00:00Z")
    assert watcher.changes() == {"2026-03-01.js", "2026-03-09.js", "2026-03.js"}
    with chromium() as driver:
        assert [*search_for(driver, root, "likely").values()] == [
            "open", "open", "no news for a week"]


def is_in_view(driver, selector):
    """Whether its top can be seen, and nothing covers it."""
    return driver.execute_script("""
        const element = document.querySelector(arguments[0]), box = element.getClientRects()[0];
        return element.contains(document.elementFromPoint(box.left + 4, box.top + 6))""", selector)


def test_a_phone_lands_on_the_error_and_can_tap_filter_and_copy(bot):
    root = publish_small_site(bot)
    failure = bot.json("show", 102)["prs"][0]["failures"][-1]
    flake = bot.json("show", 200)["prs"][0]["failures"][0]["id"]
    with chromium() as driver:
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": 375, "height": 560, "deviceScaleFactor": 1, "mobile": True})
        for anchor, error in [("mac-102", ":target mark"), (failure["id"], ":target .code")]:
            driver.get(root + "days.html")
            driver.get(f"{root}pr/102.html#{anchor}")
            assert is_in_view(driver, error) and is_in_view(driver, ".pull-bar")
            assert "#102" in find(driver, ".pull-bar").text
            assert "reverted" in find(driver, ".pull-bar").text

        driver.get(root + "builder/flaky.html")
        assert find(driver, ".bars a").size["width"] >= 24 and not scrolls_sideways(driver)
        follow(driver, ".bars a:nth-last-of-type(2)")
        assert find(driver, ":target .when").text == "2026-03-02 19:00"
        assert is_in_view(driver, ":target")

        driver.get(root + "builders.html")
        assert all(cell.is_displayed() for cell in driver.find_elements("css selector", "td"))
        find(driver, "#filter").send_keys("ARM c++")
        assert [row.text for row in driver.find_elements("css selector", "tbody a")
                if row.is_displayed()] == [ODD_BUILDER]

        driver.get(f"{root}failure/{flake}.html")
        markdown = find(driver, "#bug-report").get_property("value")
        find(driver, "#copy").click()
        wait_for(lambda: find(driver, "#copy").text == "Copied")
        driver.execute_script("document.body.append(document.createElement('textarea'))")
        find(driver, "body > textarea").send_keys(CONTROL + "v")
        assert find(driver, "body > textarea").get_property("value") == markdown
        assert driver.get_log("browser") == []


def test_on_a_phone_the_first_card_is_on_the_first_screen(bot, farm):
    farm.start("sanitizer-x86_64-linux-bootstrap", "clang-aarch64-linux-two-stage")
    farm.ci.worker("w-new", *(f"clang-armv8-never-built-{number}" for number in range(5)))
    farm.commit(100, files=["llvm/lib/Analysis/Ranges.cpp"])
    farm.build("sanitizer-x86_64-linux-bootstrap", mails.compile_log())
    farm.poll()
    bot("export", "--format", "site", "-o", "site")
    with chromium() as driver:
        emulate(driver, width=375)
        driver.get((bot.home / "site/index.html").as_uri())
        assert "The status of 5 builders is unknown" in find(driver, "main").text
        assert find(driver, "#good").rect["y"] < find(driver, ".card").rect["y"] < 375
