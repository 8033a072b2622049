"""What the site says of an incident: on its own page, and alike on all others."""
import html
import re

import pytest

import mails
from buildbot_mock import SUCCESS
from buildbot_rig import at, failures, farm_fixture, mock_fixture  # noqa: F401
from mails import BO, CY, commit, report
from site_reader import Page, crawl, unreached
from test_site import flakes, publish


def incident_page(bot, site, pr):
    return Page(site / f"incident/{bot.json('show', pr)['incidents'][0]['id']}.html")


def test_an_incidents_page_tells_its_whole_story(bot, ci):
    bot.load(commit(100, time="2026-03-03T11:00"), ci.report(builder="linux"),
             report(101, "mac", time="2026-03-03T12:30", author=BO),
             commit(110, 'Revert "Change 100"', time="2026-03-03T13:00"))
    ci.build("linux", 11, SUCCESS, "2026-03-03T13:07")
    bot("refresh")

    site = publish(bot)

    page = incident_page(bot, site, 100)
    card, timeline, log, builders, prs = re.split(
        "Timeline|The log build|Builders 2|Reported on 2", page.words)
    assert "reverted on 3 Mar at 13:00 by #110" in card and "no revert or fix" not in card
    assert failures(bot)[0]["reason"] in card
    assert re.findall(r"\d\d:\d\d(\w+)", timeline) == ["Merged", "Failed", "Failed", "reverted"]
    assert "getCost" in log and "mark" in page.tags
    assert re.search("linux.*green again since 3 Mar 13:07.*mac", builders)
    assert re.search("#100.*likely.*#101.*inherited", prs)
    assert {"../pr/100.html", "../pr/101.html", "../builder/mac.html"} <= set(page.links)
    link = f"../incident/{failures(bot)[0]['incident']}.html"
    for name in ("pr/100.html", "pr/101.html", "day/2026-03-03.html", "builder/mac.html"):
        assert link in Page(site / name).links, name


@pytest.mark.parametrize("before, after", [(9000, 0), (4000, 4000), (0, 9000)])
def test_the_error_is_shown_wherever_it_lies_in_a_huge_excerpt(bot, before, after):
    filler = "building ünïcode\n"
    bot.load(report(log=filler * before + mails.compile_log() + "\n" + filler * after))
    site = publish(bot)
    for path in (site / "pr/100.html", *site.glob("incident/*")):
        assert "getCost" in re.search("<mark>(.*)</mark>", path.read_text())[1]
        assert path.stat().st_size < 80_000 and "too long for this page" in Page(path).words


def test_a_suspect_finds_the_batch_on_the_pages_of_the_pr_and_the_author(bot, farm):
    farm.start()
    for pr, author in [(100, BO), (101, CY)]:
        farm.commit(pr, author=author)
        bot.load(mails.created(pr, author=author))
    farm.build(log=mails.lit_log())
    farm.poll()

    pages, _ = crawl(publish(bot))

    for name in ("pr/100.html", "pr/101.html", "author/bo.html", "author/cy.html"):
        assert "merge.ll" in pages[name].words and "Suspect: #100" in pages[name].words, name
    assert "1 breakage unclear" in pages["author/bo.html"].words
    assert "merge.ll" in (bot.home / "site/author/bo.xml").read_text()


def test_a_front_page_of_imported_mail_gives_its_age_before_the_headline(bot):
    bot.load(report())
    page = Page(publish(bot) / "index.html").words
    assert page.index("Newest report: Tue 3 Mar 2026") < page.index("1 PR needs attention")


def test_a_suspect_has_a_reason_only_if_it_stands_out(bot, farm):
    farm.start()
    farm.commits(100)
    for pr in (101, 102):
        farm.commit(pr, files=["llvm/test/CodeGen/merge.ll"])
    farm.build(log=mails.lit_log())
    farm.poll()

    page = Page(publish(bot) / f"incident/{farm.incident()['id']}.html").words

    suspects = {each[:4]: each for each in page.split("History")[0].split("Suspect: ")[1:]}
    assert "it changes merge.ll" in suspects["#101"]
    assert " it " not in suspects["#100"] and "\N{MIDDLE DOT}" not in suspects["#100"]
    assert page.index("Timeline") < page.index("Do you know better?")


def test_a_direct_push_is_on_its_authors_page(bot, farm):
    farm.start()
    bot.load(mails.created(90, author=CY))
    farm.commit(None, "Simplify ranges", author=CY)
    farm.build(log=mails.compile_log())
    farm.poll()

    site = publish(bot)

    card, rows = Page(site / "author/cy.html").words.split("Reports")
    for part in (card, rows):
        assert re.search(r"[0-9a-f]{10} Simplify ranges.*getCost", part)
    assert not unreached(site)


def test_a_flakes_figures_leave_out_the_breakages_of_its_test(bot):
    bot.load(*flakes(), commit(100, time="2026-03-05T11:00", files=["llvm/test/CodeGen/merge.ll"]),
             *(report(100, f"wide-{n}", time="2026-03-05T12:00", log=mails.lit_log())
               for n in range(6)))
    site = publish(bot)
    path = site / f"failure/{failures(bot)[0]['id']}.html"

    markdown = html.unescape(re.search(r"(?s)<textarea.*?>(.*)</textarea>", path.read_text())[1])

    assert "4 failed builds on 1 builder and 4 PRs by 4 authors" in markdown
    assert "wide-" not in path.read_text() and "On 6 builders, with #100" in Page(path).words
    assert Page(site / "flaky.html").rows[1][1] == "4"


def test_every_table_gives_a_builder_the_same_state(bot, farm):
    farm.start("slow", "mended")
    farm.commit(100)
    for name in ("slow", "mended"):
        farm.build(name, mails.compile_log())
    farm.commit(101)
    farm.build("mended")
    farm.poll()

    pages, _ = crawl(publish(bot))

    for name in ("index.html", "builders.html"):
        assert {row[0] for row in pages[name].rows[1:]} == {"slow Still red.", "mended Green now."}


def test_a_reverted_breakage_stays_on_the_front_page_for_as_long_as_it_is_red(bot, ci):
    bot.load(commit(100, time="2026-03-03T11:00"), ci.report(),
             commit(110, 'Revert "Change 100"', time="2026-03-03T13:00"))
    bot("refresh")
    bot.now = at(days=20)
    bot.load(commit(555, time="2026-03-23T12:00"))

    front = Page(publish(bot) / "index.html").words

    assert re.search("Handled, but still red 1 #100", front)


def test_an_open_breakage_is_not_called_fixed_because_its_pr_had_another(bot):
    files = ["llvm/lib/Analysis/Ranges.cpp", "llvm/test/CodeGen/merge.ll"]
    bot.load(commit(100, time="2026-03-03T08:00", files=files), report(time="2026-03-03T08:10"),
             commit(116, "Mend the build", "Fixes #100", time="2026-03-03T08:25"),
             *(report(100, f"fast-{n}", log=mails.lit_log()) for n in range(3)))
    assert {each["state"] for each in failures(bot)} == {"open", "fixed"}

    site = publish(bot)

    assert "open" in Page(site / "builder/fast-0.html").words
    assert "fixed" not in Page(site / "builder/fast-0.html").words
    heading, still_open, mended = Page(site / "pr/100.html").words.split(" likely ")
    assert "fixed" not in heading + still_open and "fixed on 3 Mar at 08:25 by #116" in mended
    assert re.search("Commits that refer to it.*#116 Mend the build", mended)


def test_a_filtered_site_shows_an_incident_whole_and_has_no_dead_link(bot):
    bot.load(commit(100, time="2026-03-03T11:00"), report(100),
             report(101, "mac", time="2026-03-03T12:30", author=BO))

    pages, _ = crawl(publish(bot, "--builder", "mac"))

    assert "pr/100.html" not in pages and ("#100", "left-out.html") in pages["index.html"].labels
    assert "on 2 builders" in pages["index.html"].words
