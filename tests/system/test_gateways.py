"""Mail that a gateway has changed reads like the original, or is named."""
import base64
import html
import re
import sqlite3
from contextlib import closing
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import default
from urllib.parse import quote

import pytest

import mails
from mails import BO, REPOSITORY, blame, build_url, comment, commit, created, mail, report
from proxy import Proxy
from rig import rounds, seeded
from sources import watch

BOT = "LLVM Continuous Integration"
SUBJECT = "[llvm] Change 100 (PR #100)"
URL = build_url("linux", 100)
BODY = mails.report_body(100, "linux", URL, mails.compile_log())
INLINE = (f"\n{'=' * 16}\n@@ -1 +1 @@\n+x\n{'-' * 16}\ncy wrote:\n\nThis line.\n\n"
          f"{REPOSITORY}/pull/100\n")
STORY = [
    created(100, files=["llvm/lib/Analysis/Ranges.cpp"]),
    comment(100, "llvmbot", "<!--LLVM PR SUMMARY COMMENT-->\n\nAuthor: Ada E (ada)\n\n<details>"),
    commit(100, files=[f"llvm/lib/File{number}.cpp" for number in range(500)]),
    report(log="noise\n" * 12000 + mails.compile_log()),
    blame("solaris"),
    comment(100, "bo", "> quoted\n" * 1500 + f"\nLooking at {URL} now."),
    mail(SUBJECT, INLINE, "2026-03-03T12:10"),
    mail(SUBJECT, f"\nhttps://github.com/bo closed {REPOSITORY}/pull/100\n"),
    mail(SUBJECT, f"\nhttps://github.com/bo edited {REPOSITORY}/pull/100\n"),
    commit(101, 'Revert "Change 100"', f"Reverts {REPOSITORY}/pull/100", "2026-03-03T13:00", BO),
    commit(102, prefix="[llvm-branch-commits] "),
]
BANNERS = [
    "CAUTION: This mail comes from outside. Open no links.\n",
    "[You don't often get email from a@example.org. Learn why this is important at\n"
    "https://help.example.org/senders ]\n\n",
    f"ACHTUNG: Externe Nachricht!\nVon: unbekannt\nBitte prüfen Sie:\n{'-' * 40}\n",
    "注意：此邮件来自组织外部。除非您确认发件人，否则请勿点击链接。\n" * 12,
    f"{'=' * 16}\nEXTERNAL\n{'=' * 16}\n",
    ">>> External sender <<<\n\n",
    "A long notice that the legal department has asked for.\n" * 80,
]
TABLES = ["reports", "causes", "people", "commits", "pull_facts", "pull_events", "set_aside"]
TAGS = ["[EXTERNAL] ", "[EXT]", "EXTERNAL: ", "**Extern** ", "[外部] [SPAM?] ", "{Caution} ", "EXT "]


def safe_link(url):
    return f"https://safe.example.com/?url={quote(url, safe='')}&data=05%7C{'A' * 300}&reserved=0"


def proofpoint_v2(url):
    encoded = re.sub(r"[^A-Za-z0-9./]", lambda match: f"-{ord(match[0]):02X}", url)
    return f"https://defense.example.com/v2/url?u={encoded.replace('/', '_')}&d=DwI&c=x-y_z&e="


def proofpoint_v3(url, special="#%*$"):
    taken = "".join(character for character in url if character in special)
    starred = re.sub(f"[{special}]+", lambda run: "*" if len(run[0]) == 1
                     else "**" + chr(ord("A") + len(run[0]) - 2), url)
    digits = base64.urlsafe_b64encode(taken.encode()).decode().rstrip("=")
    return f"https://defense.example.com/v3/__{starred}__;{digits}!!AbC!d-e_f$"


WRAPPERS = {
    "query": safe_link,
    "query with slashes": lambda url: f"https://gw.example.com/go?id=1&a={quote(url)}&c=E,1,x",
    "path": lambda url: f"https://gw.example.com/1Ab-c/{quote(url, safe='')}",
    "base64": lambda url: "https://gw.example.com?d=example.org&u="
                          f"{base64.urlsafe_b64encode(url.encode()).decode()}&i=NjE=",
    "underscores": lambda url: f"https://gw.example.com/v2/___{url}___.YzJ1Om",
    "v2": proofpoint_v2,
    "v3": proofpoint_v3,
    "v3 with runs": lambda url: proofpoint_v3(url, "#%*$l"),
}
NOTED = {
    "host behind it": lambda url: f"{proofpoint_v3(url)} [{url.split('/')[2]}]",
    "target behind it": lambda url: f"{url}<{safe_link(url)}>",
}


def changed(message, banner="", tag="", rewrite=str, cte=None, form="plain", footer=""):
    old, new = message_from_bytes(message, policy=default), EmailMessage()
    for name, value in old.items():
        if not name.startswith(("Content-", "MIME-")):
            new[name] = tag + value if name == "Subject" else value
    text = re.sub(r"https://\S+", lambda link: rewrite(link[0]), old.get_content())
    if form == "html":
        new.set_content(f"<p>{html.escape(banner)}</p><pre>{html.escape(text)}</pre>", "html")
    elif form == "parts":
        new.set_content(banner)
        new.add_attachment(text, disposition="inline")
    else:
        new.set_content(banner + text + footer, cte=cte)
    return new.as_bytes()


def facts(bot):
    """Empties the store, and returns all that it had learnt."""
    with closing(sqlite3.connect(bot.db)) as store:
        rows = {table: store.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
    for path in bot.db.parent.iterdir():
        path.unlink()
    return rows


def clean_facts(bot):
    bot.load(*STORY)
    rows = facts(bot)
    assert [len(rows[table]) for table in ("reports", "commits", "pull_facts", "pull_events")] == [
        2, 2, 2, 3]
    return rows


def assert_reads_as_clean(bot, **changes):
    wanted = clean_facts(bot)
    assert bot.load(*(changed(each, **changes) for each in STORY)).stderr == ""
    assert facts(bot) == wanted


@pytest.mark.parametrize("number", range(len(BANNERS)))
def test_a_banner_and_a_subject_tag_hide_nothing(bot, number):
    assert_reads_as_clean(bot, banner=BANNERS[number], tag=TAGS[number])


def test_a_disclaimer_below_the_text_changes_nothing(bot):
    assert_reads_as_clean(bot, footer="\nThis mail is confidential.\n")


@pytest.mark.parametrize("form", ["parts", "html"])
def test_a_banner_may_be_a_part_of_its_own_or_turn_the_mail_into_html(bot, form):
    assert_reads_as_clean(bot, banner=BANNERS[0], form=form, rewrite=safe_link)


@pytest.mark.parametrize("name", [*WRAPPERS, *NOTED])
def test_rewritten_links_are_restored(bot, name):
    assert_reads_as_clean(bot, rewrite={**WRAPPERS, **NOTED}[name])


def test_links_are_restored_through_any_two_gateways(bot):
    wrappers = [wrapper for name, wrapper in WRAPPERS.items() if name != "v3 with runs"]
    pairs = [(outer, inner) for outer in wrappers for inner in wrappers]
    bot.load(*(changed(report(number), rewrite=lambda url: outer(inner(url)))
               for number, (outer, inner) in enumerate(pairs, 1)))
    assert bot.builds() == sorted(build_url("linux", 1 + number) for number in range(len(pairs)))


def test_any_mix_of_changes_reads_over_imap_as_the_originals_do_from_a_file(bot, dovecot):
    wanted, draw = clean_facts(bot), seeded()
    for number in range(rounds(4, 40)):
        for each in STORY:
            dovecot.deliver(changed(each, draw.choice(["", *BANNERS]), draw.choice(["", *TAGS]),
                                    draw.choice([str, *WRAPPERS.values(), *NOTED.values()]),
                                    draw.choice(["8bit", "base64", "quoted-printable"])),
                            f"round{number}")
        watch(bot, dovecot, url=dovecot.url(f"round{number}"))
        assert bot("fetch").stderr == ""
        assert facts(bot) == wanted


def test_a_banner_does_not_make_us_download_long_patches(bot, dovecot):
    for number in range(1, 21):
        dovecot.deliver(changed(created(number, message="+ a line\n" * 20000), BANNERS[3]))
    with Proxy(dovecot) as proxy:
        watch(bot, dovecot, url=proxy.url())
        assert "20 about PRs" in bot("-v", "fetch").stderr
    assert proxy.sent < 20 * 30000 and sum(b"FETCH" in line for line in proxy.commands) == 3


def test_the_letters_behind_a_rewritten_link_stay_whole(bot):
    bot.load(mail(SUBJECT, BODY.replace("'getCost'", f"{safe_link(URL)}à voilà"), sender=BOT))
    assert f"{URL}à voilà" in bot.json("digest", "--all")["prs"][0]["failures"][0]["summary"]


def test_a_log_keeps_its_own_nested_links(bot):
    link = "https://mirror.example.org/get?url=https%3A%2F%2Fexample.org%2Fa.tar"
    bot.load(report(log=f"a.cpp:1:1: error: no {link}"))
    assert link in bot.json("digest", "--all")["prs"][0]["failures"][0]["summary"]


def test_an_opaque_link_sets_a_report_aside_with_the_reason_and_spares_other_mail(bot):
    def opaque(url):
        return f"https://protect.example.com/s/{mails.sha_of(url) * 10}?domain={url.split('/')[2]}"
    opening = created(2, author=mails.BO).replace(
        b"Message-ID: <", b"Message-ID: <example.org/llvm/llvm-project/pull/2.")
    originals = [report(), blame(), commit(1), opening]
    said = bot.load(*(changed(each, rewrite=opaque) for each in originals)).stderr
    assert said.count("a gateway rewrote its links") == 2 and "protect.example.com" in said
    bot.load(report(2, author=None))
    assert bot.json("digest", "--all")["prs"][0]["author"]["name"] == mails.BO.name
    assert len(facts(bot)["commits"]) == 1


PASTED = BODY.split("wrote:\n\n")[1]
BLAME = message_from_bytes(blame(), policy=default).get_content()
NO_REPORTS = [
    comment(100, "bo", PASTED),
    comment(100, "bo", "I got this\n" + BODY),
    comment(100, "bo", BLAME),
    mail(SUBJECT, f"\nhttps://github.com/bo approved this pull request.\n{BODY}"),
    mail(SUBJECT, f"\nhttps://github.com/bo requested changes to this pull request.\n\n{BLAME}"),
    created(7, message=BODY),
    commit(7, message=BLAME),
    mail("Re: " + SUBJECT, BODY),
    mail("AW: " + SUBJECT, "Nicht von mir.\n" + BODY),
    mail("Fwd: Buildbot (LLVM): linux - failed", "See below.\n\n" + BLAME),
    mail(SUBJECT, f"Not mine.\n\nOd: CI\nTemat: {SUBJECT}\n{BODY}"),
    mail(SUBJECT, "Not mine.\n\n" + "".join(f"> {line}\n" for line in BODY.splitlines())),
]


@pytest.mark.parametrize("banner, tag", [("", ""), *zip(BANNERS, TAGS)], ids=range(len(TAGS) + 1))
def test_a_pasted_or_quoted_report_stays_no_report(bot, banner, tag):
    assert bot.load(*(changed(each, banner, tag) for each in NO_REPORTS)).stderr == ""
    assert bot.json("digest", "--all")["totals"]["reports"] == 0


LOOK_ALIKES = {
    "does not open as": [
        mail(SUBJECT, "The content was removed by a filter.", sender=BOT),
        mail("Re: " + SUBJECT, BODY, sender=BOT),
        mail(SUBJECT, "Notice.\n" * 1500 + BODY, sender=BOT),
        mail(SUBJECT, PASTED),
        mail("☠ Buildbot (LLVM): linux - failed", "Something else.")],
    "its sender is not the bot": [
        mail(SUBJECT, "Look at this:\n" + BODY), mail("Who broke it?", "Any idea?\n\n" + BLAME)],
    "set reporter": [
        mail(SUBJECT, BODY.replace("llvm-ci", "new-ci")),
        mail(SUBJECT, BODY.replace("llvm-ci", "builder"), sender=BOT)],
}


def test_a_mail_that_only_looks_like_a_report_is_counted_and_named(bot, dovecot):
    for each in sum(LOOK_ALIKES.values(), []):
        dovecot.deliver(each)
    watch(bot, dovecot)
    said = bot("-v", "fetch").stderr
    assert "read 9 mails: 0 reports" in said and "9 set aside, 0 other" in said
    for output in (said, bot("status").stdout):
        assert {words: output.count(words) for words in LOOK_ALIKES} == {
            words: len(messages) for words, messages in LOOK_ALIKES.items()}


def test_the_reports_of_a_renamed_bot_are_read_once_the_reporter_is_set(bot):
    bot.load(changed(mail(SUBJECT, BODY.replace("llvm-ci", "new-ci")), BANNERS[0]))
    bot.configure(project={"reporter": "new-ci"})
    assert bot.builds() == [URL]


def test_mails_are_counted_by_type_from_any_source(bot, dovecot):
    counts = "read 11 mails: 2 reports, 2 commits, 3 about PRs, 2 comments, 0 set aside, 2 other"
    for each in STORY:
        dovecot.deliver(each)
    bot.configure(source_imap=bot.imap_source(dovecot), source_mbox={"url": bot.mbox(*STORY)},
                  source_folder={"url": dovecot.maildir()})
    assert bot("-v", "fetch").stderr.count(counts) == 3
    status = bot("status").stdout
    assert status.count(counts.removeprefix("read ")) == 3 and "33 mails: 6 reports" in status
    assert "source imap: read 0 mails\n" in bot("-v", "fetch").stderr


def test_a_stored_report_keeps_its_banner_out_of_the_site_and_survives_new_rules(bot):
    bot.load(changed(report(), "Take care.\n```\nnot the log\n```\n", rewrite=safe_link))
    bot.configure("[rule cost]\npattern = identifier '(?<summary>getCost)'\nkind = infra\n")
    [failure] = bot.json("digest", "--all")["prs"][0]["failures"]
    assert (failure["kind"], failure["builds"][0]["url"]) == ("infra", URL)
    bot("export", "--format", "site", "-o", "site")
    pages = "".join(path.read_text() for path in (bot.home / "site").rglob("*.html"))
    assert "ninja: build stopped" in pages and "not the log" not in pages
