"""What readers are told of builders: unknown is never shown as green, and no gap is hidden."""
import re

import pytest

import mails
from buildbot_mock import FAILURE, SUCCESS, Answer, Log
from buildbot_rig import GAP, farm_fixture, mock_fixture, words  # noqa: F401
from site_reader import Page

COMPILE = mails.compile_log()
SUITE = "https://git.example.org/suite.git"
FORMATS = ("text", "html", "markdown")


def site_of(bot):
    bot("export", "--format", "site", "-o", "site")
    return bot.home / "site"


def rows(bot, *options):
    return {row["name"]: row for row in bot.json("digest", "--builder", "*", *options)["builders"]}


def said(bot, *options):
    return words(bot("digest", *options)).replace("\\", "")


def caveats(bot, *options):
    return {each["kind"]: each["message"] for each in bot.json("digest", *options)["caveats"]}


def everywhere(bot):
    """Each output that could be read as "all is well", as one line."""
    sha = mails.sha_of(1)
    return [*(said(bot, "--open", "--format", name) for name in (*FORMATS, "json")), said(bot),
            words(bot("show", sha)), words(bot("show", sha, "--format", "json")),
            Page(site_of(bot) / "index.html").words]


def fail_on_another_repository(farm, builder):
    farm.commit(900, repository=SUITE)
    farm.build(builder, COMPILE, repository=SUITE)


def test_every_output_gives_a_builder_one_status_and_the_reason(bot, farm):
    farm.start("good", "broken", "away", "behind")
    farm.ci.worker("w-away", "away", "broken", connected=False)
    farm.ci.worker("w-new", "new")
    farm.commit(100)
    farm.build("broken", COMPILE)
    farm.build("good")
    farm.build("lost", revision="f" * 40)
    farm.poll()
    farm.poll(hours=30)
    offline = "workers have been offline since 3 Mar 06:10."
    expected = {
        "good": ("green", "Green now."),
        "broken": ("red", f"Its {offline}"),
        "away": ("unknown", f"Unknown: its {offline}"),
        "behind": ("unknown", "Unknown: commits have waited for it since 3 Mar 06:0"),
        "new": ("unknown", "Unknown: it has never built"),
        "lost": ("unknown", "Unknown: its builds are of no known commit."),
    }

    found, site = rows(bot), site_of(bot)

    assert found.keys() == expected.keys()
    for name, (status, reason) in expected.items():
        assert found[name]["status"] == status
        page = site / f"builder/{name}.html"
        assert f'<b class="{status}">' in page.read_text()
        assert not bot("digest", "--builder", name).stderr
        for text in [found[name]["standing"], Page(page).words,
                     *(said(bot, "--builder", name, "--format", each) for each in FORMATS),
                     re.search(rf'"{name}","[^"]*', (site / "search/names.js").read_text())[0],
                     *(row[0] for listing in ("index.html", "builders.html")
                       for row in Page(site / listing).rows if row[0].startswith(name))]:
            assert reason in text and ("Green now" in text) == (status == "green")
    for text in everywhere(bot):
        assert "The status of 4 builders is unknown: away, behind, lost and 1 more." in text


def test_a_poll_that_is_over_a_day_old_shows_no_builder_as_green(bot, farm):
    farm.start()
    farm.poll()
    assert rows(bot)["slow"]["status"] == "green"
    for text in everywhere(bot):
        assert "Incomplete" not in text and "unknown" not in text
    assert "Nothing needs attention" in said(bot, "--open") and not caveats(bot, "--open")

    bot.now = "2026-03-07T12:00Z"

    assert rows(bot)["slow"]["status"] == "unknown"
    assert "Unknown: Buildbot was last read on 3 Mar at 06:03." in said(bot, "--builder", "slow")
    for text in everywhere(bot):
        assert "Buildbot was last read on 3 Mar at 06:03 UTC, 4 days ago." in text
        assert "Nothing needs attention" not in text and "Green now" not in text
    assert not caveats(bot, "--date", "2026-03-02")


def test_the_kept_site_stops_saying_green_while_buildbot_is_down(bot, farm):
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*"}, site={"path": bot.home / "kept"})
    farm.start()
    working = farm.ci.fault
    for day, fault, status in [(3, working, "green"), (5, lambda _: Answer(503), "unknown"),
                               (6, working, "green")]:
        farm.ci.fault, bot.now = fault, f"2026-03-0{day}T12:00Z"
        bot("run")
        site = site_of(bot)
        for name in ("builder/slow.html", "builders.html", "search/names.js"):
            kept = (bot.home / "kept" / name).read_text()
            assert kept == (site / name).read_text()
            assert ("Green now" in kept) == (status == "green")


def test_the_last_green_commit_links_to_buildbots_page_for_it(bot, farm):
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*"}, project={"repository": SUITE})
    farm.commit(1, repository=SUITE, revlink="https://git.example.org/c/1")
    farm.build(repository=SUITE)
    farm.poll()
    assert rows(bot)["slow"]["last_green"]["url"] == "https://git.example.org/c/1"


def test_failed_builds_that_show_nothing_new_are_counted(bot, farm):
    bot.configure(buildbot={"url": farm.ci.url, "watch": "*"}, site={"path": bot.home / "kept"})
    farm.start()
    for pr in range(100, 106):
        farm.commit(pr)
        farm.build(log=COMPILE)
        bot.now = farm.tick(hours=6) + "Z"
        bot("run")
    day = ("--date", "2026-03-04")

    row = rows(bot, *day)["slow"]

    assert (row["reports"], row["failed_builds"], row["unplaced_builds"]) == (0, 3, 0)
    assert bot.json("digest", *day)["failed_builds"] == 3
    assert rows(bot, "--all")["slow"]["failed_builds"] == 6
    for options, cell in [(["--full"], "slow 3 0"), (["--builder", "slow"], "slow 3 0"),
                          (["--full", "--format", "markdown"], "| 3 | 0 |"),
                          (["--full", "--format", "html"], "<td>3</td><td>0</td>")]:
        text = said(bot, *day, *options)
        assert cell in text and "3 failed builds on 1 builder" in text
        assert "3 showed nothing new" in text
    assert "No matching report" in said(bot, *day, "--author", "a100@example.org")
    assert Page(bot.home / "kept/builders.html").rows[1][1] == "6"
    assert "5 more failed builds showed nothing" in Page(bot.home / "kept/builder/slow.html").words


def test_failed_builds_that_cannot_be_placed_are_admitted(bot, farm):
    farm.start("slow", "other")
    fail_on_another_repository(farm, "slow")
    farm.poll()
    row = rows(bot)["slow"]
    assert (row["status"], row["failed_builds"], row["unplaced_builds"]) == ("red", 1, 1)
    for text in everywhere(bot):
        assert "1 failed build on slow could not be placed on the branch." in text
        assert "botdigest check" in text
        assert "No failed builds" not in text and "Nothing needs attention" not in text
    assert not caveats(bot, "--builder", "other")


def test_unread_builds_are_admitted(bot, farm):
    farm.start()
    farm.poll()
    farm.commit(100)
    farm.build(log=COMPILE)
    farm.ci.fault = lambda path: Answer(503) if "/steps" in path else None
    farm.poll(code=75)
    for text in everywhere(bot):
        assert f"{GAP} why 1 build failed" in text and "Nothing needs attention" not in text
        assert "nothing new" not in text


def test_a_buildbot_that_was_never_read_is_admitted(bot, farm):
    bot.load(mails.commit(1))
    assert caveats(bot, "--open") == {"buildbot": "Buildbot has not been read yet."}


def test_the_age_of_mail_is_admitted_but_not_for_named_files(bot):
    box = bot.mbox(mails.commit(1))
    bot("import", box, now="2026-03-03T13:00Z")
    bot.now = "2026-03-07T14:00Z"
    assert "The store has nothing from after 3 Mar" in said(bot, "--open")
    bot.configure(f"[source list]\nurl = {box}\n")
    assert caveats(bot) == {"source": "Source list has not been read yet."}
    bot("fetch", now="2026-03-03T13:00Z")
    for text in everywhere(bot):
        assert "Source list was last read on 3 Mar at 13:00 UTC, 4 days ago." in text
    assert not caveats(bot, box)


def test_an_unknown_builder_is_named_in_an_edition_but_causes_none(bot, farm, smtp):
    bot.mail_through(smtp, buildbot={"url": farm.ci.url, "watch": "*"})
    farm.start()
    farm.ci.worker("w-new", "new")
    for day in (3, 4):
        assert not bot("run", now=f"2026-03-0{day}T07:00Z").stderr
    assert smtp.take() == []
    farm.tick(hours=26)
    farm.commit(100)
    farm.build(log=COMPILE)
    bot("run", now="2026-03-05T00:05Z")
    [edition] = smtp.take()
    for part in (edition.words, edition.html):
        assert "The status of 1 builder is unknown: new." in part and "Incomplete" not in part


def test_a_silent_builder_alerts_an_author_only_through_another(bot, farm, smtp):
    bot.mail_through(smtp, to=None, buildbot={"url": farm.ci.url, "watch": "*"})
    author, owner = "a100@example.org", "owner@example.org"
    for address, rule in [(author, ["--author", author]), (owner, ["--builder", "trial"])]:
        bot("subscribe", address, *rule, "--alert", now="2026-03-03T01:00Z")

    def alerted():
        bot("run", now=farm.tick(minutes=6) + "Z")
        return sorted(mail.recipients[0] for mail in smtp.take())

    farm.ci.tags["trial"] = ["silent"]
    farm.start("trial", "loud")
    farm.commit(100)
    farm.build("trial", COMPILE)
    assert alerted() == [owner]
    farm.commits(101)
    farm.build("loud", COMPILE)
    assert alerted() == [author]
    farm.ci.tags["loud"] = ["silent"]
    farm.revert(102, 100)
    assert alerted() == [author, owner]


@pytest.mark.parametrize("lines, is_cut", [(10, False), (400_000, True)])
def test_a_log_that_was_too_large_to_read_whole_is_said_to_be(bot, farm, lines, is_cut):
    farm.start()
    farm.commit(100)
    farm.build(steps=[("build", FAILURE, Log(("." * 200, lines), COMPILE))])
    incident = farm.incident()["id"]
    [build] = bot.json("digest")["prs"][0]["failures"][0]["builds"]
    assert build["log_cut"] == is_cut
    for text in [*(said(bot, "--format", name, *more) for name in FORMATS
                   for more in ([], ["--full"])), words(bot("show", incident)),
                 Page(site_of(bot) / f"incident/{incident}.html").words]:
        assert ("too large to read whole" in text) == is_cut


def test_a_builders_page_has_its_tags_and_cmake_command_but_no_address(bot, farm):
    farm.ci.tags["slow"] = ["clang", "<arm>", "olga@example.org"]
    farm.ci.worker("w-slow", "slow", host="Debian 12, ask olga@example.org")
    farm.commits(1)
    command = "cmake -G Ninja -DOWNER=olga@example.org ../llvm"
    farm.build(steps=[("cmake-configure", SUCCESS, Log("done", command=command)),
                      ("build", SUCCESS)])
    farm.poll()
    site = site_of(bot)
    page = Page(site / "builder/slow.html").words
    assert "Tags: clang, <arm>" in page and "cmake -G Ninja" in page
    for text in [said(bot, "--builder", "slow", "--format", "json"),
                 *(path.read_text() for path in site.rglob("*.*") if path.is_file())]:
        assert "olga@example.org" not in text
