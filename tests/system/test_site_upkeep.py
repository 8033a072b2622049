"""`run` keeps the site current, and touches no more than it must."""
import fcntl
import os
import shutil

import pytest

import mails
from buildbot_mock import SUCCESS
from buildbot_rig import at, farm_fixture, mock_fixture  # noqa: F401
from mails import commit, report
from site_reader import Page, Watcher, crawl, files, target, unreached

ADAS = "author/ada_example~b9f00a22"
MANIFEST, STAMP = ".botdigest-manifest", ".botdigest-stamp"
OLD = report(90, "mac", time="2026-01-10T12:00", author=mails.DI,
             log=mails.compile_log("llvm/lib/Old.cpp"))


class Kept:
    def __init__(self, bot):
        self.bot, self.path = bot, bot.home / "site"
        self.watcher = Watcher(self.path)

    def configure(self, **sections):
        self.bot.configure(site={"path": self.path}, **sections)

    def run(self, **options):
        """Returns what changed, having checked that the site is what a new export would be."""
        self.bot("run", **options)
        shutil.rmtree(self.bot.home / "fresh", ignore_errors=True)
        self.bot("export", "--format", "site", "-o", "fresh", now=options.get("now"))
        assert files(self.path) == files(self.bot.home / "fresh")
        return self.watcher.changes()

    def words(self, name):
        return Page(self.path / name).words


@pytest.fixture
def site(bot):
    kept = Kept(bot)
    bot.now = at()
    kept.configure()
    bot.load(OLD, report(100, author=None))
    kept.run()
    return kept


def test_a_run_with_nothing_that_concerns_the_site_touches_no_file(bot, site):
    assert site.run(now=at(days=30)) == set()
    bot.load(OLD, commit(555), mails.created(556))
    assert site.run() == set()


def test_the_front_page_says_when_the_sources_were_last_read(bot, site):
    site.configure(source_list={"url": bot.mbox()})
    site.run()
    assert site.run(now=at(hours=1)) == {"index.html"}
    assert "Last checked: Tue 3 Mar 2026, 15:00 UTC" in site.words("index.html")


def test_news_does_not_make_a_run_write_old_pages_again(bot, site):
    for name in ("pr/90.html", "day/2026-03-03.html"):
        (site.path / name).unlink()
    bot.load(report(101, time="2026-03-03T13:00"))
    bot("run")
    assert [(site.path / name).exists() for name in ("pr/90.html", "day/2026-03-03.html")] == [
        False, True]


def test_a_new_report_rewrites_only_the_pages_that_show_it(bot, site):
    bot.load(report(101, time="2026-03-03T13:00", log=mails.DISK_LOG))
    new = bot.json("show", 101)["prs"][0]["failures"][0]
    assert site.run() == {
        f"incident/{new['incident']}.html", f"failure/{new['id']}.html", "day/2026-03.html",
        MANIFEST, STAMP, "pr/101.html", "day/2026-03-03.html", "builder/linux.html",
        "builder/linux.xml", "index.html", "days.html", "builders.html", "feed.xml",
        "search/2026-03-03.js", f"{ADAS}.html", f"{ADAS}.xml"}


@pytest.mark.parametrize("news, shown", [
    (commit(100), "Merged on 3 Mar"),
    (mails.created(100), "Ada Example"),
    (commit(None, 'Revert "Change 100"', time="2026-03-03T13:00"), "reverted on 3 Mar"),
    (mails.blame(number=100, blamed=[mails.CY]), "Cy Example"),
    (report(100, author=None, time="2026-03-03T11:11"), "11:11"),
    (report(100, log=mails.compile_log() + "\na better copy"), "a better copy"),
], ids=["merge", "author", "revert", "blame", "earlier copy", "better copy"])
def test_news_of_a_pr_reaches_its_page(bot, site, news, shown):
    bot.load(news)
    changed = site.run()
    assert shown in site.words("pr/100.html") and "pr/90.html" not in changed


def test_a_commit_that_names_nothing_reaches_the_site(bot, site):
    files = [bot.json("show", "100")["prs"][0]["failures"][0]["file"]]
    bot.now = "2026-03-03T16:00:00Z"
    bot.load(commit(100, files=files))
    for news, shown in [
            (commit(101, "Fix the build", time="2026-03-03T13:00", files=files), "probably fixed"),
            (commit(102, "Revert #100", time="2026-03-03T14:00"), "reverted"),
            (commit(103, "Change 100", time="2026-03-03T15:00", files=files), "relanded")]:
        bot.load(news)
        site.run()
        assert shown in site.words("pr/100.html")


def test_a_recovery_reaches_the_site(bot, ci):
    site = Kept(bot)
    site.configure(buildbot={"url": ci.url})
    bot.load(ci.report())
    site.run()
    assert "Still red after 2 hours" in site.words("pr/100.html")
    site.run(now=at(hours=2))
    assert "Still red after 4 hours" in site.words("pr/100.html")
    ci.build("linux", 11, SUCCESS, "2026-03-03T16:30")

    site.run(now=at(hours=4))

    assert "Green again since 3 Mar 16:30" in site.words("pr/100.html")


def test_the_site_says_how_old_an_old_answer_is(bot, ci):
    site = Kept(bot)
    site.configure(buildbot={"url": ci.url})
    bot.load(ci.report())
    site.run()
    site.configure()
    bot.now = at(days=5)
    bot.load(commit(555, time="2026-03-08T12:00"))  # the site's time is that of its newest mail

    site.run()

    for name in ("index.html", "pr/100.html"):
        assert "when last checked on 3 Mar at 14:00" in site.words(name)


def test_rules_settings_and_templates_reach_the_site(bot, site):
    site.configure(rule_cost={"pattern": "getCost", "kind": "infra"})
    site.run()
    assert "Machine fault" in site.words("pr/100.html")

    site.configure(digest={"subject_prefix": "[our bots]", "timezone": "Asia/Tokyo"})
    site.run()
    assert "our bots" in site.words("pr/90.html") and "21:00" in site.words("pr/90.html")

    site.configure(digest={"templates": bot.home / "own"})
    bot.write("own/site/style.css", "b { color: red }")
    site.run()
    bot.write("own/site/style.css", "b { color: tan }")
    assert site.run() == {STAMP, "style.css"}


@pytest.mark.parametrize("partial", ["banner.html", "site/parts/banner.html"])
def test_a_changed_partial_reaches_the_site_wherever_it_is_kept(bot, site, partial):
    bot.write("own/site/pr.html", "{{>%s}}" % partial)
    site.configure(digest={"templates": bot.home / "own"})
    for words in ("First banner", "Other banner"):
        bot.write(f"own/{partial}", words)
        site.run()
        assert (site.path / "pr/90.html").read_text() == words


def test_pruned_pages_go_and_other_files_stay(bot, site):
    own = [bot.write(f"site/{name}", "mine") for name in ("robots.txt", "pr/7.html")]
    outside = bot.write("outside.html", "mine")
    with (site.path / MANIFEST).open("a") as manifest:
        manifest.write(f"- 4 ../outside.html\n- 4 {outside}\n")
    site.configure(store={"retention": "40d"})

    bot("run")

    _, reached = crawl(site.path)
    assert unreached(site.path) == {"robots.txt", "pr/7.html"}
    assert not reached & {"pr/90.html", "builder/mac.html", "day/2026-01-10.html"}
    assert [path.read_text() for path in [*own, outside]] == ["mine"] * 3


@pytest.mark.parametrize("name", ["index.html", "style.css"])
def test_a_file_of_the_user_is_not_replaced(bot, name):
    own = bot.write(f"www/{name}", "mine")
    bot.load(report())
    done = bot("export", "--format", "site", "-o", "www", code=74)
    assert f"www/{name} was not written by botdigest" in done.stderr
    assert files(own.parent) == {name: b"mine"}


def test_a_deleted_site_comes_back(site):
    shutil.rmtree(site.path)
    site.run()
    (site.path / "index.html").unlink()
    (site.path / "pr/90.html").write_text("")
    assert site.run() == {STAMP, "index.html", "pr/90.html"}


@pytest.mark.parametrize("damage", [b"", b"not a stamp at all\n", b"\xff" * 500])
def test_a_damaged_stamp_has_the_site_written_again(bot, site, damage):
    bot.write(f"site/{STAMP}", damage)
    (site.path / "pr/90.html").unlink()
    assert "pr/90.html" in site.run()


def test_no_news_is_missed_while_the_site_is_switched_off(bot, site):
    bot.configure(source_list={"url": bot.mbox()})
    bot.load(report(101))
    bot("run")
    site.configure()
    assert "pr/101.html" in site.run()


def test_the_index_of_an_earlier_release_is_removed(bot, site):
    index = bot.write(f"{bot.db}.site", "rows")
    site.run()
    assert not index.exists()


def test_a_long_manifest_still_tells_our_files_from_others(bot, site):
    bot.load(*(mails.own_failure(pr) for pr in range(1000, 1400, 2)))
    site.run()
    assert "sorted" in (site.path / MANIFEST).read_text().splitlines()[0]
    bot.load(*(commit(pr) for pr in range(1000, 1400, 2)))
    assert {f"pr/{pr}.html" for pr in range(1000, 1400, 2)} <= site.run()

    own = bot.write("site/pr/1201.html", "mine")
    bot.load(mails.own_failure(1201))

    assert "pr/1201.html was not written by botdigest" in bot("run", code=74).stderr
    assert own.read_text() == "mine"


def test_the_files_in_a_manifest_of_the_first_release_are_still_ours(bot):
    bot.write("www/" + MANIFEST, "0a1b 3 index.html\n- 3 pr/7.html\nstamp 0a1b-2c-3\n")
    front, gone = (bot.write(f"www/{name}", "old") for name in ("index.html", "pr/7.html"))
    bot.load(report())
    bot("export", "--format", "site", "-o", "www")
    assert "#100" in front.read_text() and not gone.exists()


def test_an_export_into_the_folder_or_a_restored_store_is_noticed(bot, site):
    bot("export", "--format", "site", "-o", site.path, "--pr", "90")
    assert "pr/100.html" in site.run()

    bot("backup", "backup.db")
    bot.load(report(101))
    site.run()
    shutil.copy(bot.home / "backup.db", bot.db)
    site.run()
    assert not (site.path / "pr/101.html").exists()


def test_a_restored_store_is_noticed_after_it_has_passed_the_sites_revision(bot, site):
    bot("backup", "backup.db")
    bot.load(report(101))
    site.run()
    shutil.copy(bot.home / "backup.db", bot.db)
    bot.load(*(mails.own_failure(pr) for pr in range(110, 130)))
    site.run()
    assert not (site.path / "pr/101.html").exists()


def test_a_site_that_is_restored_from_a_copy_catches_up_without_a_full_export(bot, site):
    copy = shutil.copytree(site.path, bot.home / "copy")
    bot.now = at(days=1)
    bot.load(report(101, "aix", time="2026-03-04T12:00"))
    site.run()
    shutil.rmtree(site.path)
    copy.rename(site.path)
    (site.path / "pr/90.html").write_text("not looked at")

    bot("run")

    assert "#101" in site.words("pr/101.html") and "Wed 4 Mar" in site.words("day/2026-03-03.html")
    assert site.words("pr/90.html") == "not looked at"


def test_a_breakage_goes_stale_on_all_its_pages(bot, site):
    incident = bot.json("show", 100)["incidents"][0]["id"]
    site.configure(source_list={"url": bot.mbox()})
    site.run(now=at(days=6))
    assert "#100" in site.words("index.html")

    site.run(now=at(days=8))

    assert "#100" not in site.words("index.html")
    for name in ("pr/100.html", "builder/linux.html", "day/2026-03-03.html",
                 f"incident/{incident}.html"):
        assert "no news" in site.words(name), name


def test_a_new_hit_of_a_flake_leaves_the_pages_of_earlier_hits_alone(bot, site):
    def hit(number):
        return report(200 + number, "lldb", author=mails.person(f"Dev{number}"),
                      log=mails.lit_log(), time=f"2026-02-{10 + number}T09:00")

    bot.load(*map(hit, range(6)))
    site.run()
    bot.load(hit(6))

    changed = site.run()

    assert {name for name in changed if name.startswith(("pr/", "day/2026-02-1"))} == {
        "pr/206.html", "day/2026-02-15.html", "day/2026-02-16.html"}
    flake = bot.json("show", 206)["prs"][0]["failures"][0]
    assert "7 PRs" in site.words(f"incident/{flake['incident']}.html")
    assert "7 PRs" in site.words(f"failure/{flake['id']}.html")


def test_an_authors_page_and_feed_outlive_learning_the_login(bot, site):
    bot.load(report(101, time="2026-03-03T13:00"))
    site.run()
    bot.load(mails.created(102), report(102, time="2026-03-03T13:30", log=mails.DISK_LOG))

    site.run()

    assert target(site.path, f"{ADAS}.html") == "author/ada.html"
    feed = (site.path / f"{ADAS}.xml").read_text()
    assert "#101" in feed and "#102" in feed


def test_a_former_id_leads_to_the_incident(bot, site):
    former = bot.json("show", 100)["incidents"][0]["id"]
    bot.load(commit(99, time="2026-03-03T10:00"),
             *(report(99, name, time="2026-03-03T10:10") for name in ("a", "b", "c")))

    site.run()

    present = bot.json("show", former)["incidents"][0]["id"]
    assert present != former
    assert target(site.path, f"incident/{former}.html") == f"incident/{present}.html"


def test_no_page_goes_when_the_culprit_of_a_batch_is_found(bot, farm):
    site = Kept(bot)
    site.configure(buildbot={"url": farm.ci.url, "watch": "*"})
    farm.start()
    farm.commits(100, 101)
    farm.build(log=mails.lit_log())
    bot.now = farm.tick(hours=1) + "Z"
    site.run()
    before = set(files(site.path))
    assert {"pr/none.html", "pr/none-2026-03-03.html", "pr/100.html", "pr/101.html"} <= before
    farm.revert(110, 100)
    farm.build()
    bot.now = farm.tick(hours=1) + "Z"

    site.run()

    assert before <= set(files(site.path)) and "merge.ll" not in site.words("pr/101.html")
    month = Page(site.path / "pr/none-2026-03.html")
    assert "slow-2" in month.ids and "../pr/100.html#slow-2" in month.links


def test_the_pages_of_a_day_forward_once_earlier_copies_have_emptied_it(bot, site):
    pages = ["day/2026-02-01.html", "day/2026-02.html", "pr/none-2026-02-01.html",
             "pr/none-2026-02.html"]
    bot.load(mails.blame("aix", 7, "2026-02-01T00:01"))
    site.run()
    assert [target(site.path, name) for name in pages] == pages

    for day in ("2026-01-31", "2026-01-30"):
        bot.load(report(95, "aix", 7, f"{day}T23:59"))
        site.run()
        assert {target(site.path, name) for name in pages} == {f"day/{day}.html"}
        assert f"day/{day}.html" in crawl(site.path)[1]

    bot.load(report(96, "aix", 8, "2026-02-01T09:00"))
    site.run()
    assert "../day/2026-02-01.html" in Page(site.path / "day/2026-01-30.html").links


def test_a_run_that_a_template_stopped_halfway_is_made_good(bot, site):
    bot.write("own/site/pr.html", "unfinished")
    bot.write("own/site/index.html", "{{#never closed}}")
    site.configure(digest={"templates": bot.home / "own"})
    assert "index.html:1" in bot("run", code=78).stderr
    assert "1 PR needs attention" in site.words("index.html")

    site.configure()
    site.run()

    assert "getCost" in site.words("pr/100.html")


def test_two_writers_do_not_share_a_folder(bot, site):
    folder = os.open(site.path, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    done = bot("export", "--format", "site", "-o", site.path, code=75)
    os.close(folder)
    assert "another botdigest is writing the site" in done.stderr


def test_the_search_finds_a_flakes_earlier_hits_by_the_commit_that_ends_it(bot, site):
    for pr, day in enumerate(["01-02", "01-09", "01-16", "02-07", "02-21"], 1):
        bot.load(report(pr, f"linux-{pr}", time=f"2026-{day}T12:00",
                        log=mails.lit_log("MC/relax.s"), author=mails.person(f"Dev{pr}")))
    site.run()
    bot.load(commit(200, "Fix a flaky test", time="2026-03-03T13:00",
                    files=["llvm/test/MC/relax.s"]))
    site.run()
    assert mails.sha_of(200) in (site.path / "search/2026-01-02.js").read_text()
