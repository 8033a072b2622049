"""The digest as its reader sees it."""
import re

import pytest

import browser
import mails
from mails import report
from rig import ROOT

DEMO = [ROOT / "contrib/demo.mbox", "--date", "2026-03-03"]
DETAILS = [(), ("--full",)]
each_detail = pytest.mark.parametrize("detail", DETAILS, ids=["short", "full"])


@pytest.mark.parametrize("detail, keys", [([], set()), (["--full"], {"recurring", "builders"})])
def test_a_template_gets_only_the_sections_that_are_shown(bot, detail, keys):
    template = bot.write("own/digest.txt", "{{#sections}}{{key}} {{/sections}}")
    bot.configure(digest={"templates": template.parent})
    shown = set(bot("digest", *DEMO, *detail).stdout.split())
    assert shown & {"attention", "recurring", "builders"} == {"attention", *keys}


def test_the_short_text_is_in_order_of_urgency(bot):
    text = bot("digest", *DEMO).stdout
    assert text.startswith(
        """\
Tue 3 Mar: 1 PR needs attention, 1 in hand, 1 handled

NEEDS ATTENTION
#300412 [Analysis] Track ranges across blocks (Ada Example)
  TrackRanges.cpp:71: use of undeclared identifier 'getCost'
  6 builders since 03:12: clang-x86_64-debian and 5 more. Likely: it changes
"""
    )
    assert re.findall(r"(?m)^[A-Z]{5,}", text) == ["NEEDS", "HANDLED", "NOISE"]
    assert text.index("NEEDS") < text.index("IN HAND") < text.index("HANDLED")
    assert "#300388 reverted by #300391: merge.ll, 3 builders\n" in text
    assert "16 failed builds on 10 builders" in text and "duplicate" not in text


def test_the_full_text_is_in_order_of_urgency(bot):
    text = bot("digest", *DEMO, "--full").stdout
    assert text.startswith(
        """\
16 failed builds on 10 builders, 3 Mar 2026, 00:00-24:00 UTC

NEEDS ATTENTION
#300412 [Analysis] Track ranges across blocks (Ada Example)
  Compile error on 6 builders, first at 03:12
    TrackRanges.cpp:71: use of undeclared identifier 'getCost'
"""
    )
    assert re.findall(r"(?m)^[A-Z]{5,}", text) == [
        "NEEDS",
        "HANDLED",
        "RECURRING",
        "MACHINE",
        "BUILDERS",
    ]
    assert re.search(r"(?m)^lldb-aarch64-ubuntu +4 +0 +4 +0 +0 +100%$", text)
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
    short, full = (bot("digest", *DEMO, "--format", form, "--by", by, *detail).stdout
                   for detail in DETAILS)
    prs = bot.json("digest", *DEMO)["prs"]
    assert len(prs) == 10 and all(f"#{pr['number']}" in full for pr in prs)
    # The short digest counts the PRs that only noise hit.
    assert all(f"#{pr}" in short for pr in (300412, 300415, 300455, 300388))
    assert "@example.org" not in short + full


@each_detail
def test_by_builder_turns_the_grouping_round(bot, detail):
    text = bot("digest", *DEMO, "--by", "builder", *detail).stdout
    windows = re.search(r"(?ms)^llvm-x86_64-windows$(.*?)^[a-z]", text)[1]
    assert re.findall(r"(?m)^#\d+", windows) == ["#300412", "#300388"]


def awkward_reports():
    url = mails.build_url("linux", 1, "https://ci.example.org/" + "deep/" * 20)
    return url, [
        mails.own_failure(1, url=url, title="漢字" * 60),
        report(2, "b" * 90, log=mails.compile_log(symbol="Long" * 40), title="x" * 150),
    ]


@each_detail
def test_text_fits_78_columns_and_never_breaks_a_url(bot, detail):
    url, reports = awkward_reports()
    lines = bot("digest", bot.mbox(*reports), DEMO[0], *detail).stdout.splitlines()
    assert [line.strip() for line in lines if len(line) + len(re.findall("[漢字]", line)) > 78] == [
        url
    ]


@each_detail
def test_html_fits_a_phone_and_follows_dark_mode_with_nothing_from_elsewhere(bot, detail):
    bot("digest", bot.mbox(*awkward_reports()[1]), DEMO[0], "--format", "html", "-o", "d.html",
        *detail)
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


@pytest.mark.parametrize("detail", [None, "full"])
def test_a_day_of_2000_reports_fits_each_budget_most_urgent_first(bot, smtp, detail):
    bot.load(
        *(report(n, f"b{n % 150}", log=mails.lit_log(f"t{n}.ll")) for n in range(1000, 2997)),
        *(report(5000, f"b{n}") for n in range(3)),
    )
    bot.mail_through(smtp, digest={"detail": detail})
    bot("subscribe", "ada@example.org", now="2026-03-04T01:00")
    bot("send", now="2026-03-04T01:00")
    to_list, to_ada = smtp.take()
    assert 30_000 < len(to_list.raw) < 40_000 and 70_000 < len(to_ada.raw) < 100_000
    for mail in (to_list, to_ada):
        assert re.search(r"#\d+", mail.text)[0] == "#5000"
        left_out = int(re.search(r"Left out to keep this mail small: (\d+) failed", mail.words)[1])
        assert left_out + len(re.findall(r"(?m)^#[12]\d{3} Change", mail.text)) + 3 == 2000
    assert len(set(re.findall(r"#\d{4}", to_ada.text))) == 1998


@pytest.mark.parametrize("detail", [None, "full"])
def test_the_budget_can_be_set(bot, smtp, detail):
    bot("import", DEMO[0], bot.mbox(*(mails.own_failure(pr) for pr in range(1, 11))))
    bot.mail_through(smtp, digest={"list_max_size": "8KB", "detail": detail})
    bot("send", now="2026-03-04T01:00")
    [mail] = smtp.take()
    assert len(mail.raw) <= 8192 and "#300412" in mail.text and "Left out" in mail.html
