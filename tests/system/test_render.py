"""The digest as its reader sees it."""
import re

import pytest

import browser
import mails
from mails import report
from rig import ROOT

DEMO = [ROOT / "contrib/demo.mbox", "--date", "2026-03-03"]


def test_the_text_is_in_order_of_urgency(bot):
    text = bot("digest", *DEMO).stdout
    assert text.startswith(
        """\
16 failed builds on 10 builders, 3 Mar 2026, 00:00-24:00 UTC

NEEDS ATTENTION

#300412 [Analysis] Track ranges across blocks (Ada Example)
  Compile error on 5 builders, first at 03:12
    TrackRanges.cpp:71: use of undeclared identifier 'getCost'
"""
    )
    assert re.findall(r"(?m)^[A-Z]{5,}", text) == [
        "NEEDS",
        "UNCLEAR",
        "ALREADY",
        "RECURRING",
        "MACHINE",
        "BUILDERS",
    ]
    assert re.search(r"(?m)^lldb-aarch64-ubuntu +4 +0 +4 +0 +100%$", text)
    for expected in [
        "reverted at 03:40 by #300391",
        "2 reported after the revert",
        "4 PRs by 4 authors",
        "2 duplicate mails dropped",
    ]:
        assert expected in " ".join(text.split())


@pytest.mark.parametrize("by", ["pr", "builder"])
@pytest.mark.parametrize("form", ["text", "html", "markdown"])
def test_every_format_names_every_pr_and_no_address(bot, form, by):
    output = bot("digest", *DEMO, "--format", form, "--by", by).stdout
    prs = bot.json("digest", *DEMO)["prs"]
    assert len(prs) == 10 and all(f"#{pr['number']}" in output for pr in prs)
    assert "@example.org" not in output


def test_by_builder_turns_the_grouping_round(bot):
    text = bot("digest", *DEMO, "--by", "builder").stdout
    windows = re.search(r"(?ms)^llvm-x86_64-windows$(.*?)^[a-z]", text)[1]
    assert re.findall(r"(?m)^#\d+", windows) == ["#300412", "#300388"]


def awkward_reports():
    url = mails.build_url("linux", 1, "https://ci.example.org/" + "deep/" * 20)
    return url, [
        report(1, url=url, title="漢字" * 60),
        report(2, "b" * 90, log=mails.compile_log(symbol="Long" * 40), title="x" * 150),
    ]


def test_text_fits_78_columns_and_never_breaks_a_url(bot):
    url, reports = awkward_reports()
    lines = bot("digest", bot.mbox(*reports), DEMO[0]).stdout.splitlines()
    assert [line.strip() for line in lines if len(line) + len(re.findall("[漢字]", line)) > 78] == [
        url
    ]


def test_html_fits_a_phone_and_follows_dark_mode_with_nothing_from_elsewhere(bot):
    bot("digest", bot.mbox(*awkward_reports()[1]), DEMO[0], "--format", "html", "-o", "d.html")
    assert not re.search(r"<script|<img|<link|url\(|src=", (bot.home / "d.html").read_text())
    with browser.chromium() as driver:
        backgrounds = set()
        for width, dark in [(375, False), (375, True), (900, False)]:
            browser.emulate(driver, width, dark)
            driver.get((bot.home / "d.html").as_uri())
            assert (
                driver.execute_script(
                    "return [...document.querySelectorAll('td, div, h3')]"
                    ".filter(each => each.getBoundingClientRect().right > innerWidth).length"
                )
                == 0
            )
            backgrounds.add(
                driver.execute_script("return getComputedStyle(document.body).backgroundColor")
            )
    assert backgrounds == {"rgb(255, 255, 255)", "rgb(21, 23, 26)"}


def test_a_day_of_2000_reports_fits_each_budget_most_urgent_first(bot, smtp):
    bot.load(
        *(report(n, f"b{n % 150}", log=mails.lit_log(f"t{n}.ll")) for n in range(1000, 2997)),
        *(report(5000, f"b{n}") for n in range(3)),
    )
    bot.mail_through(smtp)
    bot("subscribe", "ada@example.org", now="2026-03-04T01:00")
    bot("send", now="2026-03-04T01:00")
    to_list, to_ada = smtp.take()
    assert 30_000 < len(to_list.raw) < 40_000 and 70_000 < len(to_ada.raw) < 100_000
    for mail in (to_list, to_ada):
        assert re.search(r"#\d+", mail.text)[0] == "#5000"
        left_out = int(re.search(r"Left out to keep this mail small: (\d+) failed", mail.words)[1])
        assert left_out + mail.text.count("Test failure on") + 3 == 2000
    assert len(set(re.findall(r"#\d{4}", to_ada.text))) == 1998


def test_the_budget_can_be_set(bot, smtp):
    bot("import", DEMO[0])
    bot.mail_through(smtp, digest={"list_max_size": "8KB"})
    bot("send", now="2026-03-04T01:00")
    [mail] = smtp.take()
    assert len(mail.raw) <= 8192 and "#300412" in mail.text and "Left out" in mail.html
