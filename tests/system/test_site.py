"""What the site's pages say."""
import html
import json
import re

import pytest

import mails
from buildbot_mock import SUCCESS, Log
from buildbot_rig import failures, farm_fixture, mock_fixture  # noqa: F401
from mails import ADA, BO, CY, DI, blame, commit, report
from site_reader import ATOM, Page, crawl, feed_entries, files, target, unreached

HOSTILE = "<script>alert(1)</script><img/src=x/onerror=alert(2)>'&amp;{{root}}]]></textarea>"


def flakes(log=mails.lit_log()):
    return [report(200 + i, author=author, log=log, time=f"2026-03-0{1 + i}T09:00")
            for i, author in enumerate([ADA, BO, CY, DI])]


def publish(bot, *words, folder="site"):
    bot("export", "--format", "site", "-o", folder, *words)
    return bot.home / folder


def test_the_front_page_shows_what_is_open_and_leaves_the_rest_to_its_day(bot):
    bot.load(*flakes(), report(100), report(90, time="2026-02-01T12:00",
                                            log=mails.compile_log("llvm/lib/Old.cpp")),
             commit(101), report(101, "mac", log=mails.compile_log("llvm/lib/Gone.cpp")),
             commit(102, 'Revert "Change 101"', time="2026-03-03T13:00"))

    pages, _ = crawl(publish(bot))

    front, day = pages["index.html"].words, pages["day/2026-03-03.html"].words
    assert "1 PR needs attention" in front and "#100 Change 100" in front
    assert "#101" not in front and "#90" not in front
    assert "LLVM :: CodeGen/merge.ll" in front.split("Flakiest tests")[-1]
    assert "reverted on 3 Mar at 13:00 by #102" in day and "#202" in day.split("Recurring")[1]
    assert "#90" in pages["day/2026-02-01.html"].words


def test_a_pr_page_holds_each_build_with_its_whole_excerpt(bot):
    logs = {name: f"  only on {name}\n\n{mails.compile_log()}" for name in ("linux", "mac")}
    bot.load(*(report(100, name, log=log) for name, log in logs.items()))

    page = Page(publish(bot) / "pr/100.html")

    for name, log in logs.items():
        assert log in page.text and f"{name}-100" in page.ids
        assert {mails.build_url(name, 100), f"../builder/{name}.html"} <= set(page.links)
    assert "mark" in page.tags and "../day/2026-03-03.html" in page.links


def test_the_lines_long_before_the_error_are_folded_and_none_is_lost(bot):
    lines = [f"[{n}/99] Building CXX object lib/File{n}.cpp.o" for n in range(40)]
    bot.load(report(log="\n".join([*lines, mails.compile_log()])))
    text = (publish(bot) / "pr/100.html").read_text()
    folded, shown = re.findall(r'(?s)<pre class="code log">(.*?)</pre>', text)
    assert "39 earlier lines" in text and shown.split("<mark>")[0].count("\n") == 3
    assert "\n".join(lines) in folded + shown


def test_a_huge_excerpt_is_cut_and_says_so(bot):
    bot.load(report(log="ü" * 90 + ("\n" + "ü" * 99) * 2000))
    page = Page(publish(bot) / "pr/100.html")
    assert 20_000 < len(page.text) < 40_000 and "too long for this page" in page.words


def test_a_recurring_failure_has_its_history_ready_for_a_bug_report(bot):
    bot.configure(site={"url": "https://ci.example.org/archive"})
    bot.load(*flakes(mails.lit_log(check="call ```` @f()")))
    path = f"failure/{failures(bot)[0]['id']}.html"

    text = Page(publish(bot) / path).text

    assert "4 failed builds on 1 builder and 4 PRs by 4 authors, from 1 Mar 2026 to 4 Mar" in text
    assert "### ````` LLVM :: CodeGen/merge.ll" in text and text.count("\n`````\n") == 2
    assert (f"- 4 Mar 2026, `linux`, [#203](<{mails.REPOSITORY}/pull/203>): "
            f"<{mails.build_url('linux', 203)}>") in text
    assert f"<https://ci.example.org/archive/{path}>" in text


def test_a_bug_report_notifies_nobody_and_links_no_other_issue(bot):
    log = mails.lit_log(check="call void @main() #0")
    bot.load(*(report(200 + i, "@bot|#1", author=author, log=log, time=f"2026-03-0{1 + i}T09:00")
               for i, author in enumerate([ADA, BO, CY])))
    page = (publish(bot) / f"failure/{failures(bot)[0]['id']}.html").read_text()
    markdown = html.unescape(re.search(r"(?s)<textarea.*?>(.*)</textarea>", page)[1])
    assert "@main() #0`" in markdown and "| `@bot\\|#1` | 3 |" in markdown
    assert not set("@#") & set(re.sub(r"(?s)(`+).*?\1|<\S+>|\[#\d+]|^###", "", markdown))


def test_an_author_has_a_page_and_a_feed_with_the_open_breakage_first(bot):
    dev1, dev10 = mails.person("Dev1"), mails.person("Dev10")
    bot.load(mails.created(100, author=dev1), mails.own_failure(100, author=dev1),
             mails.own_failure(101, author=dev1, time="2026-03-03T13:00"),
             commit(102, "Revert #101", time="2026-03-03T14:00"),
             mails.created(110, author=dev10), mails.own_failure(110, author=dev10))

    pages, _ = crawl(publish(bot))

    assert all("../author/dev1.html" in pages[f"pr/{pr}.html"].links for pr in (100, 101))
    open_ones, reports = pages["author/dev1.html"].words.split("Reports")
    assert "1 PR needs attention" in open_ones and "#100" in open_ones and "#101" not in open_ones
    assert re.findall(r"#\d+", reports) == ["#101", "#100"] and "#110" not in open_ones
    assert len(feed_entries(bot.home / "site/author/dev1.xml")) == 2


def test_columns_add_up_and_builders_come_in_the_order_of_their_noise(bot):
    bot.load(*flakes(), *(mails.own_failure(pr) for pr in range(100, 104)),
             report(110, "disk", log=mails.DISK_LOG), report(111, "mac", log=mails.SILENT_LOG))

    site = publish(bot)

    for name in ("days.html", "builders.html", "index.html"):
        rows = [row[1:] for row in Page(site / name).rows if len(row) > 6 and row[1].isdigit()]
        assert sum(int(row[0]) for row in rows) == 10
        assert all(int(row[0]) == sum(map(int, row[1:6])) for row in rows)
    assert [(row[0], row[-1]) for row in Page(site / "builders.html").rows[1:]] == [
        ("linux", "4 50%"), ("disk", "1 100%"), ("mac", "0 0%")]
    assert "50% noise: 4 recurring and 0 machine" in Page(site / "builder/linux.html").words


def test_a_chart_names_its_period_and_leads_to_that_builders_reports(bot):
    bot.load(report(1, time="2025-12-01T12:00"), report(2, time="2026-03-01T12:00"),
             *(mails.own_failure(pr, time="2026-03-02T12:00") for pr in (3, 4)),
             *(mails.own_failure(pr) for pr in range(100, 199)))
    page = Page(publish(bot) / "builder/linux.html")
    assert "from 3 Jan to 3 Mar 2026 102 likely" in page.words
    assert {"../builder/linux.html#2026-03-03",
            "../search.html?list&q=builder:%22linux%22%20day:2026-03-01"} <= set(page.links)


def test_a_link_that_reads_as_a_prs_number_leads_to_that_pr(bot):
    bot.load(*flakes(), report(100), report(101, "mac"), commit(100),
             mails.created(102, 'Revert "Change 100"', "Reverts #100", time="2026-03-03T13:00"))
    pages, _ = crawl(publish(bot))
    numbered = [(number[1], link) for page in pages.values() for text, link in page.labels
                if (number := re.match(r"#(\d+)", text)) and link != "#main"]
    assert {number for number, _ in numbered} >= {"100", "102", "200"}
    assert [each for each in numbered
            if not re.search(rf"(pr/{each[0]}\.html|/pull/{each[0]}$)", each[1])] == []


def test_pages_of_distant_days_link_to_each_other(bot):
    bot.load(report(100, time="2026-03-01T23:00"), report(100, "slow", time="2026-03-02T09:00"),
             report(101, "mac", time="2026-03-02T10:00"), commit(100, time="2026-03-01T22:00"),
             report(300, time="2026-08-01T12:00"),
             commit(300, "Revert #100", time="2026-08-01T10:00"))

    pages, _ = crawl(publish(bot))

    assert not unreached(bot.home / "site")
    assert {"linux-100", "slow-100"} <= pages["pr/100.html"].ids
    assert f"{mails.REPOSITORY}/pull/300" in pages["pr/100.html"].links
    assert "../pr/100.html" in pages["pr/101.html"].links
    history = pages[f"failure/{failures(bot)[0]['id']}.html"]
    assert {f"../incident/{each['incident']}.html" for each in failures(bot)} <= set(history.links)
    assert "day/2026-08.html" in pages["days.html"].links
    assert "../day/2026-08-01.html" in pages["day/2026-03-02.html"].links


@pytest.mark.parametrize("detail, linked", [(None, {"index.html", "incident"}),
                                            ("full", {"index.html", "incident", "builder"})])
def test_the_links_of_a_digest_outlive_a_change_of_verdict(bot, detail, linked):
    bot.configure(site={"url": "https://ci.example.org/archive/"}, digest={"detail": detail})
    bot.load(*flakes(), report(100), blame("mac", log=mails.compile_log(symbol="other")))
    digest = Page(bot.write("digest.html", bot("digest", "--all", "--format", "html").stdout))
    links = {link.split("/archive/")[1] for link in digest.links if "/archive/" in link}
    assert {link.split("/")[0] for link in links} >= linked
    bot.load(*(commit(pr, files=["llvm/test/CodeGen/merge.ll"]) for pr in range(200, 204)))
    assert "recurring" not in {each["verdict"] for each in failures(bot)}

    assert links <= set(files(publish(bot)))


def test_an_id_that_a_new_rule_changed_leads_to_the_new_page(bot):
    bot.configure()
    bot.load(*flakes("error: gremlin 7 ate the build"))
    old = failures(bot)[0]["id"]
    bot.configure(rule_gremlin={"pattern": r"gremlin \d+ ate", "kind": "infra"})
    new = failures(bot)[0]["id"]
    assert new != old

    site = publish(bot)

    assert f'content="0;url=../failure/{new}.html"' in (site / f"failure/{old}.html").read_text()
    assert "gremlin 7" in Page(site / target(site, f"failure/{old}.html")).words


def test_a_flake_keeps_its_page_when_a_new_rule_puts_another_cause_first(bot):
    bot.configure()
    bot.load(*flakes(mails.lit_log() + "\ngremlin 7 ate the build"))
    old = failures(bot)[0]["id"]
    bot.configure(rule_gremlin={"pattern": r"gremlin \d+ ate", "kind": "infra"})
    assert failures(bot)[0]["id"] != old

    page = Page(publish(bot) / f"failure/{old}.html")

    assert "CodeGen/merge.ll As a flake: 4 failed builds" in page.words


def test_builds_with_no_pr_are_filed_by_month_with_the_people_blamed(bot):
    bot.load(blame("mac", 1, "2026-02-28T12:00"), blame("mac", 2, blamed=[CY]))

    pages, _ = crawl(publish(bot))

    assert "mac-1" in pages["pr/none-2026-02.html"].ids
    assert "../pr/none-2026-02-28.html#mac-1" in pages["pr/none-2026-02.html"].links
    assert "Cy Example" in pages["pr/none-2026-03-03.html"].words
    assert "../pr/none-2026-02.html" in pages["pr/none.html"].links


def test_recovery_and_the_full_log_are_shown(bot, ci):
    bot.load(ci.report(builder="linux", full_log=Log(mails.compile_log())),
             ci.report(builder="mac", full_log=Log(mails.compile_log())))
    ci.build("linux", 11, SUCCESS, "2026-03-03T13:07")
    bot("refresh")

    pages, _ = crawl(publish(bot))

    for name in ("index.html", "day/2026-03-03.html", "pr/100.html"):
        assert "Still red on 1 of 2 builders" in pages[name].words
        assert "The cause is from the full log" in pages[name].words
    assert "Green again since 3 Mar 13:07" in pages["builder/linux.html"].words
    assert ci.page("linux", 11) in pages["pr/100.html"].links


def test_a_watched_builders_page_says_where_it_stands_and_its_builds_name_suspects(bot, farm):
    farm.start("slow build", "steady")
    farm.commits(*range(100, 106))
    farm.build("slow build", mails.lit_log())
    farm.poll()

    pages, _ = crawl(publish(bot))

    [slow] = [page.words for name, page in pages.items() if name.startswith("builder/slow_build")]
    assert f"Red since 3 Mar 06:10. Its last green commit is {mails.sha_of(1)[:10]}" in slow
    assert "Green now" in pages["builder/steady.html"].words
    for name in ("index.html", "pr/none-2026-03-03.html"):
        assert len([link for link in pages[name].links if "pr/10" in link]) == 3
    assert "mark" in pages["pr/none-2026-03-03.html"].tags


def test_a_build_that_two_prs_broke_is_on_both_their_pages_and_counts_once(bot, farm):
    farm.start()
    for pr, test in [(100, "CodeGen/merge.ll"), (101, "MC/relax.s")]:
        farm.commit(pr, files=[f"llvm/test/{test}"])
    farm.build(log=mails.lit_log() + "\n" + mails.lit_log("MC/relax.s"))
    farm.poll()

    pages, _ = crawl(publish(bot))

    assert not unreached(bot.home / "site")
    for pr in (100, 101):
        assert "slow-2" in pages[f"pr/{pr}.html"].ids
        assert f"#{pr}" in pages["day/2026-03-03.html"].words
        assert json.loads(bot("export", "--format", "jsonl", "-o", "-", "--pr", pr).stdout)[
            "pr"] == pr
    assert pages["days.html"].rows[1][1] == "1"


def test_feeds_hold_the_newest_failures_of_the_whole_and_of_each_builder(bot):
    bot.configure(site={"url": "https://ci.example.org/archive/"})
    bot.load(report(100), report(100, "mac", time="2026-03-03T12:30"),
             report(101, time="2026-03-03T13:00", log=mails.DISK_LOG))

    site = publish(bot)

    newer, older = feed_entries(site / "feed.xml")
    assert newer.findtext("title", namespaces=ATOM).startswith("[machine] #101")
    assert "failed on linux and mac" in older.findtext("summary", namespaces=ATOM)
    assert older.findtext("updated", namespaces=ATOM) == "2026-03-03T12:30:00Z"
    [entry] = feed_entries(site / "builder/mac.xml")
    assert entry.findtext("id", namespaces=ATOM) == mails.build_url("mac", 100)
    assert entry.find("link", ATOM).get("href") == (
        f"https://ci.example.org/archive/incident/{failures(bot)[0]['incident']}.html")


def test_hostile_text_stays_text_and_no_name_leaves_the_folder(bot):
    log = mails.lit_log(check=HOSTILE + "\uffff\x1b[31m\x07")
    builders = [HOSTILE, "../../escape", "..", "Linux", "linux", "x" * 200, "名前"]
    bot.load(*flakes(log), *(
        report(100, name, title=HOSTILE + "\ufffe", worker=HOSTILE, step=HOSTILE, log=log,
               author=mails.Person(HOSTILE, "x", "x@example.org")) for name in builders))

    site = publish(bot, folder="deep/site")

    pages, _ = crawl(site)
    assert not unreached(site) and list(site.parent.iterdir()) == [site]
    assert len({name.lower() for name in pages if name.startswith("builder/")}) == len(builders)
    for name, page in pages.items():
        assert "img" not in page.tags and "onerror" not in page.attributes
        assert page.scripts == [("../" if "/" in name else "") + "site.js"] or name == "search.html"
    assert pages["pr/100.html"].text.count(HOSTILE) > 3 * len(builders)
    assert [entry for entry in feed_entries(site / "feed.xml")
            if HOSTILE in entry.findtext("summary", namespaces=ATOM)]


def test_no_file_holds_an_address(bot):
    log = mails.lit_log(check="by a_b@example.org") + "\nAuthor: Bo <bo@example.org>\nf@GLIBC_2.14"
    bot.load(mails.created(200), commit(200), *flakes(log), blame("mac"),
             report(100, title="Ask ada@example.org"),
             report(101, "for-bo@example.org",
                    author=mails.Person("cy@example.org", "", "c@d.org")))

    site = files(publish(bot))

    assert [name for name, content in site.items()
            if re.search(b"(@|%40)example.org", content)] == []
    assert [name for name in site if name.startswith("author/") and "example.org" in name] == []
    assert b"bo@...&gt;\nf@GLIBC_2.14" in site["pr/200.html"]


def test_the_same_mail_gives_the_same_bytes_in_any_order_and_at_any_time(bot):
    story = [*flakes(), report(100), report(100, "mac"), commit(100), blame("aix")]
    bot.load(*story)
    bot("--db", "other.db", "import", bot.mbox(*reversed(story)))

    other = publish(bot, "--db", "other.db", "--now", "2030-01-01", folder="other")

    assert files(publish(bot)) == files(other)


def test_days_follow_the_configured_zone(bot):
    bot.configure(digest={"timezone": "Asia/Tokyo"})
    bot.load(report(100, time="2026-03-03T14:59"), report(101, time="2026-03-03T15:00"))
    pages, _ = crawl(publish(bot))
    assert "#100" in pages["day/2026-03-03.html"].words
    assert "#101" in pages["day/2026-03-04.html"].words


def test_a_filtered_or_empty_site_is_whole(bot):
    bot.load(*flakes(), report(100, "mac"))
    for words, prs in [(["--author", "Bo *"], {"pr/201.html"}), (["--pr", "7"], set())]:
        site = publish(bot, *words)
        assert not unreached(site)
        assert {name for name in files(site) if re.match(r"pr/\d", name)} == prs


def test_an_own_template_gets_the_variables(bot):
    bot.write("own/site/pr.html", '{"pr": {{number}}, "root": "{{root}}", "builds": [0'
              '{{#failures}}{{#builds}}, "{{anchor}}"{{/builds}}{{/failures}}]}')
    bot.configure(digest={"templates": bot.home / "own"})
    bot.load(report())
    assert json.loads((publish(bot) / "pr/100.html").read_text()) == {
        "pr": 100, "root": "../", "builds": [0, "linux-100"]}
