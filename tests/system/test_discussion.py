"""The last reply on a culprit's PR, and the PRs that propose to revert or fix it."""
import sqlite3

import pytest

import mails
from mails import REPOSITORY, comment, commit, created, mail, report
from site_reader import Page, Watcher

SOURCE = "llvm/lib/Analysis/Ranges.cpp"
BROKEN = [commit(100, files=[SOURCE]), report(100)]
LATER = "2026-03-03T12:30"
URL = f"{REPOSITORY}/pull/100"
THREAD = "<llvm.org/llvm/llvm-project/pull/100@example.org>"
ELSEWHERE = "https://github.com/llvm/llvm-zorg/pull/100"
REVERT = created(114, 'Revert "Change 100"', "Reverts llvm/llvm-project#100", LATER)
FIX = created(115, "Fix the build after #100", time=LATER, files=[SOURCE])


def on_pull(body, pr=100, time=LATER, **headers):
    return mail(f"[llvm] Change {pr} (PR #{pr})", f"\n{body}\n", time, **headers)


def event(pr, action, time):
    return on_pull(f"https://github.com/bo {action} {REPOSITORY}/pull/{pr}", pr, time)


def incident(bot, *window):
    found, = bot.json("digest", *(window or ["--all"]))["incidents"]
    return found


def proposed(bot, *window):
    return [(each["pr"], each["action"]) for each in incident(bot, *window)["proposed"]]


@pytest.mark.parametrize("text, kept", [
    ("> a report\n> ```\n> log\n\nLooking,\nthanks.", "Looking, thanks."),
    ("I get: ```\nerror: x\n```\nand\n~~~\ny\n~~~\n    z\nwill fix.", "I get: and will fix."),
    ("Before\n<details>\nlog\n</details>\n<!-- x -->![a](https://example.org/a)", "Before"),
    (f"Mine:\n{mails.compile_log()}\n\nReverting.", "Mine: Reverting."),
    (f"See\n\n{mails.lit_log().splitlines()[0]}\nExit Code: 1", "See"),
    ("Done.\n\nOn Tue, 3 Mar, Bo <\nbo@example.org> wrote:\n> x\n-- \nAda", "Done."),
    ("Ask bo@example.org or @cy.", "Ask bo@... or @cy."),
    (f"Fixed in\n{REPOSITORY}/pull/115", f"Fixed in {REPOSITORY}/pull/115"),
    ("> x\n" * 5000 + "\nAfter a long quotation.", "After a long quotation."),
    ("é" * 200, "é" * 117 + "..."),
    ("> only a quotation", "Earlier."),
], ids=lambda text: ascii(text[:20]))
@pytest.mark.parametrize("thread", [THREAD, None])
def test_a_reply_is_one_line_of_its_own_words(bot, text, kept, thread):
    bot.load(*BROKEN, comment(100, "ada", "Earlier.", "2026-03-03T12:10"),
             on_pull(f"ada wrote:\n\n{text}\n\n{URL}", In_Reply_To=thread))
    assert incident(bot)["reply"]["text"] == kept


@pytest.mark.parametrize("body", [
    f"https://github.com/bo commented:\n\nHere.\n\n{URL}",
    f"{'=' * 16}\n@@ -1 +1 @@\n+ // cy wrote: x\n{'-' * 16}\nbo wrote:\n\nHere.\n\n{URL}",
    f"{'=' * 16}\n int x;\n-int y;\n{'-' * 16}\nbo wrote:\n\nHere.\n\n{URL}",
    f"{'=' * 16}\n  External mail\n{'-' * 16}\nbo wrote:\n\nHere.\n\n{URL}",
    f"bo wrote:\n\nHere.\n\n{URL}\n{'_' * 47}\nllvm-commits mailing list",
], ids=["review", "inline", "inline after context", "banner", "footer"])
def test_other_forms_of_comment_count(bot, body):
    bot.load(*BROKEN, on_pull(body))
    assert incident(bot)["reply"] == {"login": "bo", "time": LATER + ":00Z", "text": "Here."}


def test_bots_other_repositories_and_earlier_comments_give_no_reply(bot):
    long = f"bo wrote:\n\n{'Words. ' * 1000}\n\n{ELSEWHERE}"
    bot.load(*BROKEN, comment(100, "cy", "LGTM", "2026-03-03T09:00"),
             comment(100, "github-actions[bot]", "Welcome", LATER),
             comment(100, "llvmbot", "Failed to cherry-pick", LATER),
             on_pull(f"{'=' * 16}\n+x\n{'-' * 16}\nCopilot wrote:\n\nA typo.\n\n{URL}"),
             on_pull(f"bo wrote:\n\nSee\n{URL}\n\n{ELSEWHERE}"), on_pull(long),
             on_pull(long, In_Reply_To=THREAD.replace("llvm-project", "llvm-zorg")))
    assert incident(bot)["reply"] is None


def test_the_last_comment_and_the_open_proposals_do_not_depend_on_the_order_of_mail(bot):
    bot.load(FIX, REVERT, *BROKEN)
    both = [(114, "revert"), (115, "fix")]
    for news, reply, open_ones in [
            (event(114, "closed", "2026-03-03T14:00"), None, both[1:]),
            (comment(100, "bo", "Second", "2026-03-03T15:00"), "Second", both[1:]),
            (comment(100, "ada", "First", LATER), "Second", both[1:]),
            (event(114, "reopened", "2026-03-03T16:00"), "Second", both),
            (event(114, "closed", "2026-03-03T15:30"), "Second", both)]:
        bot.load(news)
        assert ((incident(bot)["reply"] or {}).get("text"), proposed(bot)) == (reply, open_ones)
    assert incident(bot)["state"] == "open"


def test_merged_unrelated_and_backported_prs_are_no_proposals(bot):
    backport = created(118, "Fix the build after #100", time=LATER)
    bot.load(*BROKEN, FIX, commit(115, "Tidy", time="2026-03-03T13:00"),
             created(116, "Use ranges", "This builds on #100.", LATER),
             created(117, 'Revert "Change 100"', "Reverts llvm/llvm-project#90", LATER),
             backport.replace(b"Subject: [llvm]", b"Subject: [llvm-branch-commits] [llvm]"))
    assert proposed(bot) == []


def test_every_output_shows_them_as_text_until_the_breakage_is_closed(bot):
    bot.load(*BROKEN, REVERT, comment(100, "ada", "<i>*Mine*", LATER))
    forms = {"text": '"<i>*Mine*"', "html": "&lt;i&gt;*Mine*", "markdown": r"\*Mine\*"}
    for form, words in forms.items():
        for detail in [], ["--full"]:
            output = bot("digest", "--all", "--format", form, *detail).stdout
            assert words in output and "Revert proposed in" in output and "#114" in output
    for target in 100, mails.sha_of(100):
        assert '12:30: "<i>*Mine*" Revert proposed in #114.' in bot("show", target).stdout
    bot.load(commit(120, 'Revert "Change 100"', time="2026-03-03T13:00"))
    assert "Mine" not in bot("digest", "--all", "--full").stdout + bot("show", 100).stdout


def test_the_site_is_written_again_only_for_what_it_shows(bot):
    site = bot.home / "site"
    bot.now = "2026-03-03T20:00"
    bot.configure(site={"path": site})
    watcher = Watcher(site)

    def changes(*messages):
        bot.load(*messages)
        bot("run")
        return watcher.changes()

    changes(*BROKEN, created(550))  # which tells the author's login
    assert not changes(comment(555, "bo", "LGTM"), created(556), event(556, "closed", LATER))
    for news in (comment(100, "ada", "<i>Mine", LATER), REVERT,
                 event(114, "closed", "2026-03-03T14:00"), FIX,
                 commit(115, "Tidy", time="2026-03-03T15:00")):
        assert {"index.html", "pr/100.html"} <= changes(news)
    assert "<i>Mine" in Page(site / "pr/100.html").words


def test_retention_deletes_comments_and_they_do_not_come_back(bot):
    old = comment(100, "ada", "Old", LATER)
    bot.load(*BROKEN, old, comment(200, "bo", "New", "2026-06-01T12:00"))
    bot.now = "2026-06-02T12:00"
    bot.configure(store={"retention": "60d"}, site={"path": bot.home / "site"})
    bot("run")
    bot.load(old)
    assert sqlite3.connect(bot.db).execute("SELECT text FROM pull_events").fetchall() == [("New",)]
