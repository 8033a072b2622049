"""People answer: by command, by reply, on the page behind a link, and in a comment on the PR."""
import csv
import io
import json
import re

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from mails import ADA, BO, CY, comment, lit_log, report
from subscriptions import REQUESTS, link, submit, visit
from test_alerts import at, merged, revert
from test_mail_commands import Mailbox, command, reply

OTHER = ["llvm/lib/Support/Path.cpp"]
OWNER = "owner@example.org"
TWO_TESTS = lit_log() + "\n" + lit_log("CodeGen/sink.ll")


def failing(pr=100, builders=("linux", "mac"), time=at("10:10"), log=None, **details):
    return [report(pr, builder, time=time, log=log or lit_log(), **details) for builder in builders]


@pytest.fixture
def broken(bot):
    """Two builders agree, so Ada's #100 is likely. Bo's #99 was merged just before it."""
    bot.now = at("10:15")
    bot.load(*merged(99, at("09:50"), OTHER, author=BO), *merged(100), *failing())
    return bot


def incidents(bot, *words):
    return sorted(bot.json("digest", "--all", *words)["incidents"], key=lambda each: each["first"])


def standing(bot):
    return [(each["verdict"], each["culprit"] and each["culprit"]["pr"], each["state"])
            for each in incidents(bot)]


def notes(bot):
    return [(note["action"], note["value"], note["by"])
            for each in incidents(bot) for note in each["notes"]]


def words(bot, *command, **options):
    return " ".join(bot(*command, **options).stdout.split())


# What each note does

def test_a_claim_shows_in_every_output_and_lapses_after_a_day(broken):
    bot = broken
    bot.load(comment(100, "cy", "Thanks!", at("10:14")))
    assert "Thanks!" in words(bot, "digest", "--open")
    bot("note", 100, "claim", "--by", "ada")
    [incident] = incidents(bot)
    assert incident["notes"] == [{"action": "claim", "value": None, "by": "ada",
                                  "time": "2026-03-03T10:15:00Z", "disputed": False}]
    for form in (["--open"], ["--all", "--full"], ["--all", "--format", "html"],
                 ["--all", "--format", "markdown"], ["--all", "--by", "builder"]):
        text = words(bot, "digest", *form)
        assert "ada is on it since" in text and "Thanks!" not in text, form
    assert "1 PR in hand IN HAND #100 broke merge.ll" in words(bot, "digest", "--open")
    assert "ada is on it since" in words(bot, "show", 100)
    row = json.loads(bot("export", "--format", "jsonl", "-o", "-").stdout.splitlines()[0])
    assert row["notes"] == incident["notes"]
    row = next(csv.DictReader(io.StringIO(bot("export", "--format", "csv", "-o", "-").stdout)))
    assert row["notes"] == "claim ada 2026-03-03T10:15:00Z"
    bot("export", "--format", "site", "-o", "site")
    for path in ("index.html", "pr/100.html", f"incident/{incident['id']}.html", "feed.xml"):
        assert "ada is on it since" in (bot.home / "site" / path).read_text(), path
    assert "/botdigest not-mine" in (bot.home / f"site/incident/{incident['id']}.html").read_text()

    assert "Incomplete" not in words(bot, "show", 100)
    for target in (100, incident["id"]):
        assert words(bot, "show", target, now=at("10:16", 4)).endswith(
            "Incomplete: The store has nothing from after 3 Mar at 10:15 UTC.")
    text = words(bot, "digest", "--open", now=at("10:16", 4))
    assert "1 PR needs attention" in text and "that claim has lapsed" in text
    bot("note", 100, "on", "it", "--by", "ada", now=at("10:17", 4))
    text = words(bot, "digest", "--date", "2026-03-04", now=at("10:18", 4))
    assert "1 PR in hand" in text and "lapsed" not in text


def test_not_mine_leaves_the_breakage_open_and_passes_it_to_nobody(broken):
    bot = broken
    bot.load(*merged(101, at("10:05"), OTHER, author=CY),
             *failing(101, ("aix", "ppc"), at("10:12"), author=CY))
    assert standing(bot) == [("likely", 100, "open")]
    bot("note", 100, "not-mine", "--by", "ada")
    [incident] = incidents(bot)
    assert standing(bot) == [("unclear", None, "open")]
    assert 100 not in [each["pr"] for each in incident["suspects"]]
    assert not bot.builds("--author", "ada") and bot.builds("--pr", 100)
    assert "#100 is not the cause" in words(bot, "digest", "--open")
    assert "Unclear: #101 repeats a failure that came first with #100." in incident["reason"]
    assert "failed the same way without #101." in incident["reason"]
    bot("note", 100, "undo", "--by", "ada")
    assert standing(bot) == [("likely", 100, "open")] and not notes(bot)


def test_elimination_convicts_nobody_but_evidence_may(bot, farm):
    farm.start()
    farm.commits(100, 101)
    farm.build(log=lit_log())
    farm.build(log=lit_log())
    assert [each["pr"] for each in farm.incident()["suspects"]] == [100, 101]
    bot("note", 100, "not-mine")
    incident = farm.incident()
    assert (incident["verdict"], incident["culprit"]) == ("unclear", None)
    assert [each["pr"] for each in incident["suspects"]] == [101] and farm.told(100, 101) == [101]

    for pr in (102, 103):
        farm.commit(pr, files=["llvm/test/MC/relax.s"])
    farm.build(log=lit_log() + "\n" + lit_log("MC/relax.s"))
    farm.poll()
    bot("note", 102, "not-mine")
    assert standing(bot)[1] == ("likely", 103, "open")


def test_caused_by_outweighs_the_rules_until_its_author_disowns_it(broken):
    bot = broken
    bot.load(*merged(98, at("09:40"), ["llvm/docs/Index.rst"], author=CY))
    [before] = incidents(bot)
    bot("note", 100, "caused-by", 98, "--by", "ada")
    [after] = incidents(bot)
    assert standing(bot) == [("likely", 98, "open")] and after["id"] == before["id"]
    assert after["reason"] == "Likely this PR: ada says so."
    [pr] = bot.json("digest", "--all")["prs"]
    assert (pr["number"], pr["failures"][0]["verdict"]) == (100, "inherited")
    bot("note", 98, "not-mine", "--by", "cy")
    assert standing(bot) == [("likely", 100, "open")]
    assert "#98 is the cause (disputed)" in words(bot, "digest", "--open")
    bot("note", 100, "caused-by", 99, "--by", "ada")
    bot.load(*revert(110, 99), now=at("11:05"))
    assert standing(bot) == [("likely", 99, "reverted")]


def test_naming_a_pr_that_was_reverted_long_before_closes_nothing(broken):
    broken.load(*merged(90, at("08:00"), OTHER), *revert(91, 90, at("08:30")))
    broken("note", 100, "caused-by", 90)
    assert standing(broken) == [("likely", 90, "open")]


def test_a_flake_note_covers_later_hits_until_three_workers_fail(broken):
    bot = broken
    bot("note", 100, "flake", "--by", "ada")
    assert standing(bot) == [("recurring", None, "open")]
    assert "ada called it a flake" in words(bot, "digest", "--all")
    bot.now = at("12:00", 9)
    bot.load(*failing(120, ["linux"], at("09:00", 6), author=BO))
    bot("note", 100, "issue", 4711, "--by", "bo")
    assert standing(bot) == [("recurring", None, "open")]
    assert "/issues/4711" in words(bot, "digest", "--all", "--full")
    bot.load(*failing(100, ["aix"], at("10:20")))
    assert [each[0] for each in standing(bot)] == ["likely", "unclear"]
    assert "ada called it a flake on 3 Mar at 10:15 (disputed)" in words(bot, "digest", "--all")


def test_the_command_says_if_a_note_is_disputed_at_once(broken):
    assert "disputed" not in broken("note", 100, "flake", "--by", "ada").stdout
    broken("note", 100, "undo", "--by", "ada")
    broken.load(*failing(100, ["aix"], at("10:12")))
    assert "shown as disputed" in broken("note", 100, "flake", "--by", "ada").stdout


def test_three_failures_in_a_row_overrule_a_flake_note(bot, farm):
    farm.start()
    farm.commits(100)
    farm.build(log=lit_log())
    farm.poll()
    bot("note", 100, "flake")
    verdicts = []
    for pr in (101, 102):
        farm.commits(pr)
        farm.build(log=lit_log())
        verdicts.append(farm.incident()["verdict"])
    assert verdicts == ["recurring", "likely"] and farm.incident()["notes"][0]["disputed"]


@pytest.mark.parametrize("sequel", [
    [*merged(106, at("11:10"), OTHER, author=BO), *failing(106, ["aix"], at("11:30"), author=BO)],
    revert(106, 105, at("11:30"))], ids=["it fails again", "it is reverted"])
def test_a_named_fix_closes_it_and_reopens_like_any_fix(broken, sequel):
    bot = broken
    bot.now = at("12:00")
    bot.load(*merged(105, at("11:00"), ["lld/ELF/Driver.cpp"], author=CY))
    bot("note", 100, "fixed-by", "#105", "--by", "cy")
    assert standing(bot) == [("likely", 100, "fixed")]
    assert "fixed by #105" in words(bot, "digest", "--date", "2026-03-03")
    bot.load(*sequel)
    assert standing(bot) == [("likely", 100, "open")]
    assert "#105 fixes it (disputed)" in words(bot, "digest", "--open")


def test_a_named_fix_ends_a_flake(bot):
    bot.now = at("12:00", 9)
    bot.load(*(report(n, "lldb", time=at("10:00", n), log=lit_log(), author=mails.person(f"A{n}"))
               for n in (3, 4, 5)), *merged(105, at("11:00", 6), OTHER))
    bot("note", incidents(bot)[0]["id"], "fixed-by", 105)
    assert standing(bot) == [("recurring", None, "fixed")]


@pytest.mark.parametrize("note, code, message", [
    ("100 caused-by 555", 66, "no commit of #555 is known"),
    ("100 caused-by 105", 65, "had begun before #105 was merged"),
    ("100 fixed-by 99", 65, "#99 is in the build that failed"),
    ("100 not-mine --by bo", 65, "no change by bo"),
    ("100 undo", 65, "no note by the operator"),
    ("99 claim", 66, "no failure is held against #99"),
    ("i0123456789ab claim", 66, "there is no incident"),
    ("100 fixed-by", 64, "is no note"),
    ("100 issue http://example.org", 64, "is no note"),
    ("main claim", 64, "not an incident's id"),
    ("100 claim --by ada@example.org", 64, "cannot be an address"),
    ("100 claim --db typo.db", 66, "there is no store")])
def test_a_note_that_makes_no_sense_changes_nothing(broken, note, code, message):
    broken.load(*merged(105, at("10:12"), OTHER))
    assert message in broken("note", *note.split(), code=code).stderr
    assert not notes(broken) and standing(broken) == [("likely", 100, "open")]


def test_a_closed_incident_takes_only_an_issue_and_an_undo(broken):
    bot = broken
    bot("note", 100, "claim")
    bot.now = at("11:05")
    bot.load(*revert(101, 100))
    for note in (["claim"], ["flake"], ["not-mine"], ["caused-by", 99]):
        assert "is over: reverted" in bot("note", 100, *note, "--by", "ada", code=65).stderr
    bot("note", 100, "undo")
    bot("note", 100, "issue", 7)
    assert notes(bot) == [("issue", 7, "the operator")]


def test_one_person_gives_thirty_notes_a_day(broken):
    for number in range(1, 31):
        broken("note", 100, "issue", number, "--by", "cy")
    assert "at most 30" in broken("note", 100, "claim", "--by", "Cy", code=65).stderr
    broken("note", 100, "claim", "--by", "bo")
    broken("note", 100, "claim", "--by", "cy", now=at("10:16", 4))


def test_notes_survive_a_better_log_new_rules_a_backup_and_go_with_their_reports(bot):
    bot.now = at("10:15")
    bot.load(*merged(100), report(time=at("10:10"), log=mails.SILENT_LOG))
    bot("note", 100, "issue", 7)
    bot.load(report(time=at("10:10"), log=mails.compile_log() + "\nand more" * 30))
    assert [each["kind"] for each in incidents(bot)] == ["compile"] and len(notes(bot)) == 1
    bot.configure(rule_mine={"pattern": "(?<summary>undeclared identifier)", "kind": "link"})
    bot("backup", "copy.db")
    assert [len(each["notes"]) for each in incidents(bot, "--db", "copy.db")] == [1]
    bot.configure(store={"retention": "40d"}, source_list={"url": bot.mbox()})
    bot("run", now="2026-06-01T00:00")
    bot.load(report(time=at("10:10")))
    assert incidents(bot) and not notes(bot)


# Comments

@pytest.mark.parametrize("login, text, expected", [
    ("bo", "I bisected it.\n\n/botdigest caused-by #99\n/botdigest claim",
     ["caused-by", "claim"]),
    ("bo", "Some words.\n" * 900 + "/botdigest issue 12", ["issue"]),
    ("merger", "/botdigest on it", ["claim"]),
    ("stranger", "/botdigest flake", []),
    ("bo", "/botdigest not-mine", []),
    ("ada", "> /botdigest flake\n\nNo.", []),
    ("ada", "Write this:\n```\n/botdigest flake\n```", []),
    ("ada", "/botdigest flake, I guess", []),
    ("ada", "flake", [])], ids=range(9))
def test_a_comment_is_a_note_only_in_a_committers_own_words(broken, login, text, expected):
    closed = mails.mail("[llvm] Change 99 (PR #99)",
                        f"\nhttps://github.com/merger closed {mails.REPOSITORY}/pull/99\n",
                        at("09:50"))
    broken.load(closed, comment(100, login, text, at("10:14")))
    assert [note[0] for note in notes(broken)] == expected


def test_a_comment_is_accepted_once_and_waits_for_what_it_needs(bot):
    bot.now = at("12:00")
    early = [comment(100, "ada", "/botdigest claim", at("10:05")),
             comment(100, "ada", "/botdigest fixed-by 105", at("11:01"))]
    bot.load(*early)
    bot.load(*merged(100), *failing())
    assert notes(bot) == [("claim", None, "ada")]
    bot.load(*merged(105, at("11:00"), OTHER))
    assert standing(bot) == [("likely", 100, "fixed")]
    bot.load(comment(100, "ada", "/botdigest undo", at("11:02")))
    bot.load(*early)
    assert notes(bot) == [("claim", None, "ada")] and standing(bot) == [("likely", 100, "open")]


# Replies and the page

@pytest.fixture
def mailbox(broken, smtp):
    box = Mailbox(broken, smtp)
    box.configure(url="https://example.org/s")
    broken.now = at("10:20")
    for address, *rule in [(ADA.address, "--author", "ada"), (BO.address, "--author", "bo"),
                           (OWNER, "--builder", "linux")]:
        broken("subscribe", address, *rule, "--alert", now=at("00:30"))
    box.alert, box.owners = box()
    return box


def answer(alert, text, **details):
    details = {"sender": alert.recipients[0], "In_Reply_To": alert["Message-ID"],
               "time": at("10:20"), **details}
    return reply(alert, text, **details)


def test_a_reply_comes_through_dovecot_and_needs_no_answer(bot, mailbox, dovecot):
    mailbox.configure(bot.imap_source(dovecot), url="https://example.org/s")
    mailbox.deliver = dovecot.deliver
    assert mailbox.alert["Reply-To"] == REQUESTS and 'Reply "on it"' in mailbox.alert.text
    assert mailbox(answer(mailbox.alert, "On it!\n\nPlease do not revert.\n-- \nAda")) == []
    assert notes(bot) == [("claim", None, "ada")]

    bot.load(*revert(101, 100, at("10:19"), author=ADA))
    [follow_up] = mailbox()
    assert follow_up.recipients == [OWNER] and "ada took it up at 10:20" in follow_up.words


@pytest.mark.parametrize("text, action", [
    ("I’m on it.", "claim"), ("“Not mine”", "not-mine"), ("FLAKY", "flake"),
    ("caused by PR #99", "caused-by"), ("Issue: 12", "issue"),
    ("On Tuesday, CI\n<ci@example.org> wrote:\n> It broke.\n\nlooking", "claim")])
def test_a_reply_is_read_as_people_type_it(bot, mailbox, text, action):
    assert not [mail for mail in mailbox(answer(mailbox.alert, text)) if "noted" in mail["Subject"]]
    assert [note[0] for note in notes(bot)] == [action]


def test_a_reply_proves_itself_in_any_of_three_ways(bot, mailbox):
    alert = mailbox.alert
    root = alert["References"].split()[0]
    assert mailbox(command("Re: x", "issue 1", In_Reply_To=alert["Message-ID"]),
                   command("Re: x", "issue 2", In_Reply_To="<relay@example.org>", References=root),
                   reply(alert, "issue 3"), command("Re: x", "issue 4", sender="x@example.org"),
                   answer(alert, "issue 5", Auto_Submitted="auto-replied")) == []
    [help] = mailbox(command("Re: x", "issue 6", In_Reply_To="<guess@example.org>"))
    assert "does not show which alert" in help.words
    assert sorted(note[1] for note in notes(bot)) == [1, 2, 3]


def test_a_reply_that_is_no_note_gets_help_which_can_be_answered(bot, mailbox):
    [help] = mailbox(answer(mailbox.alert, "Hi,\n\nnot mine"))
    assert help.recipients == [ADA.address] and "not mine" in help.text and not notes(bot)
    [refusal] = mailbox(answer(mailbox.alert, "fixed by 555"))
    assert "no commit of #555 is known" in refusal.words
    [rules] = mailbox(answer(mailbox.alert, "show"))
    assert "Rule 1: author ada" in rules.text
    assert mailbox(answer(help, "not mine", References=help["References"])) == []
    assert notes(bot) == [("not-mine", None, "ada")]


def test_a_dispute_sends_no_mail_and_its_author_hears_no_more(bot, mailbox):
    assert mailbox(answer(mailbox.alert, "not mine")) == []
    bot.now = at("00:05", 4)
    [edition] = mailbox()
    assert edition.recipients == [OWNER] and "#100 is not the cause" in edition.words
    bot.load(*merged(105, at("00:01", 4), OTHER))
    bot("note", 100, "fixed-by", 105, "--by", "cy")
    [follow_up] = mailbox()
    assert follow_up.recipients == [OWNER] and "#100 is not the cause" in follow_up.words


def test_the_named_author_and_the_owner_are_told_but_not_who_said_it(bot, mailbox):
    bot.now = at("09:00", 5)
    mailbox()
    sent = mailbox(answer(mailbox.alert, "caused by 99"))
    assert sorted(mail.recipients[0] for mail in sent) == [BO.address, OWNER]
    assert all("ada says so" in mail.words for mail in sent)


def test_nobody_is_shown_by_address_or_as_someone_they_may_not_be(bot, mailbox):
    bot("subscribe", "mallory@example.org", "--author", "ada", "--alert")
    [alert] = mailbox()
    mailbox(answer(alert, "issue 1"), answer(mailbox.owners, "issue 2"),
            answer(mailbox.owners, "issue 3", sender=BO.address))
    assert sorted(notes(bot)) == [("issue", 1, "ada (unverified)"), ("issue", 2, "a subscriber"),
                                  ("issue", 3, "bo (unverified)")]
    assert "@" not in bot("export", "--format", "jsonl", "-o", "-").stdout.replace("@f()", "")


def test_the_link_allows_notes_on_one_incident_while_the_subscription_lasts(bot, mailbox):
    query = link(mailbox.alert, "note").split("?")[1]
    bot.load(*merged(102, at("10:16"), OTHER), report(102, time=at("10:18")))
    first, second = (each["id"] for each in incidents(bot))
    assert visit(bot, query + "&action=claim").status == 200 and not notes(bot)
    for forged in (query.replace(first, second), query.replace("note=", "manage="),
                   query.replace("note=", "unsubscribe="), query[:-13]):
        assert visit(bot, forged, {"action": "claim"}).status == 403
    for _ in range(2):
        assert "Your note is below" in submit(bot, query, {"action": "not-mine"}).words
    assert [len(each["notes"]) for each in incidents(bot)] == [1, 0]
    page = submit(bot, query, {"action": "fixed-by", "value": "<b>"})
    assert page.status == 400 and "needs its number" in page.words
    bot("unsubscribe", ADA.address)
    assert visit(bot, query, {"action": "claim"}).status == 403
    bot("subscribe", ADA.address)
    assert visit(bot, query).status == 403


def test_one_answer_covers_the_tests_that_one_mistake_fails(bot, smtp):
    box = Mailbox(bot, smtp)
    box.configure(url="https://example.org/s")
    bot("subscribe", ADA.address, "--author", "ada", "--alert", now=at("00:30"))
    bot.load(*merged(100), *failing(log=TWO_TESTS))
    [alert] = box()
    submit(bot, link(alert, "note").split("?")[1], {"action": "not-mine"})
    assert box() == [] and not bot.builds("--author", "ada")


def test_each_edition_has_its_readers_own_link(bot, smtp):
    box = Mailbox(bot, smtp)
    box.configure(url="https://example.org/s", to=mails.LIST)
    for address in (ADA.address, BO.address):
        bot("subscribe", address)
    box()
    bot.load(*merged(99, at("09:50"), OTHER, author=BO), *merged(100), *failing())
    bot.now = at("00:05", 4)
    for edition in box():
        found = re.search(r"note=\w+", edition.text)
        assert bool(found) == (edition.recipients != [mails.LIST])
        if found:
            assert found[0] in edition.html
            submit(bot, found[0], {"action": "issue", "value": "1"})
    assert sorted(notes(bot)) == [("issue", 1, "ada"), ("issue", 1, "bo")]


def test_both_forms_of_an_edition_link_to_the_answers_of_what_is_in_hand(bot, smtp):
    box = Mailbox(bot, smtp)
    box.configure(url="https://example.org/s")
    bot("subscribe", ADA.address, "--author", "ada")
    box()
    bot.load(*merged(100), *failing())
    bot("note", 100, "claim", "--by", "ada", now=at("10:15"))
    bot.now = at("00:05", 4)
    [edition] = box()
    assert re.search(r"(?s)ada is on it.*Answer: \S+(note=\w+)", edition.text)[1] in edition.html
