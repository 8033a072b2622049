"""What the first release stored and offered keeps working.

These tests allow additions, new wording and better verdicts, so a failure here means that a user's
store, link or script would break."""
import csv
import io
import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote, urlsplit

import pytest

import mails
import release
from mails import LIST, commit, report
from release import FOLDER, SERVICE, SITE
from site_reader import Page, crawl
from subscriptions import ADA, BO, REQUESTS, submit, subscribers, visit

CY, DI, EVE = (f"{name}@example.org" for name in ("cy", "di", "eve"))
ANSWERS = json.loads((FOLDER / "answers.json").read_text())
REVERT = commit(110, 'Revert "Change 101"', "Reverts llvm/llvm-project#101", "2026-03-04T12:00",
                files=["llvm/lib/Analysis/Ranges.cpp"])


@pytest.fixture(autouse=True)
def installed(bot, smtp):
    release.restore(bot, smtp)


def post(bot, *messages, mailbox="list.mbox"):
    with open(bot.home / mailbox, "ab") as file:
        file.write(mails.mbox(messages))


def mailed(address, part):
    """The one link with `part` in it that the release mailed to `address`."""
    [link] = [each for each in ANSWERS["links"][address] if part in each]
    return urlsplit(link).query


def known(record, keys):
    return {key: record[key] for key in keys.split() if record[key] not in (None, [])}


def reports(digest):
    """What a digest knows of each build, without its verdicts and wording."""
    return {build["url"]: {
        **known(pr, "number title url resolution resolved_by"), **known(pr["author"], "name login"),
        **known(failure, "kind test file line"),
        "build": known(build, "builder worker number step time blamed recovery log_url"),
        "after_revert": build["after_revert"],
    } for pr in digest["prs"] for failure in pr["failures"] for build in failure["builds"]}


def assert_holds(now, released):
    """`now` equals `released`, except that its objects may have more keys."""
    if isinstance(released, dict):
        assert released.keys() <= now.keys()
        for key in released:
            assert_holds(now[key], released[key])
    else:
        assert now == released


def assert_reports_are_whole(bot):
    digest, released = bot.json("digest", "--all"), ANSWERS["digest"]
    assert_holds(reports(digest), reports(released))
    assert_holds(digest["totals"], released["totals"])
    assert [known(each, "subject time") for each in digest["set_aside"]] == [
        known(each, "subject time") for each in released["set_aside"]]


# The store


def test_the_store_opens_with_every_report(bot):
    assert_reports_are_whole(bot)
    bot("check")
    for words, count in [("--author ada", 2), ("--path llvm/lib/Other.cpp", 3)]:
        assert len(bot.builds(*words.split())) == count


def test_the_kept_mails_and_the_full_log_can_be_read_again(bot, smtp):
    bot("export", "--format", "mbox", "-o", "kept.mbox")
    assert reports(bot.json("digest", "kept.mbox")).keys() == reports(ANSWERS["digest"]).keys()
    release.configure(bot, smtp, rule_new={"pattern": "matches nothing", "kind": "infra"})
    bot("fetch")
    assert_reports_are_whole(bot)


def test_subscribers_keep_their_rules_preferences_and_state(bot):
    now = subscribers(bot)
    assert list(now) == [each["address"] for each in ANSWERS["subscribers"]]
    for released in ANSWERS["subscribers"]:
        subscriber = now[released["address"]]
        assert_holds(subscriber, known(
            released, "format every at timezone state last_sent problem"))
        # The migration takes our server's URL, which may hold a login, out of the reason.
        assert subscriber["suspended"] == (
            released["suspended"] and "the mail server said: 550 5.1.1 No such user")
        for rule, old in zip(subscriber["rules"], released["rules"], strict=True):
            assert_holds(rule, known(old, "number options filters floor"))


def test_a_source_goes_on_from_its_cursor(bot):
    # Reading the mailbox from its start would set this mail aside again.
    with closing(sqlite3.connect(bot.db)) as store, store:
        store.execute("DELETE FROM set_aside")
    post(bot, report(120, time="2026-03-04T00:30"))
    bot("fetch")
    digest = bot.json("digest", "--all")
    assert digest["set_aside"] == []
    assert reports(digest).keys() == {*reports(ANSWERS["digest"]), mails.build_url("linux", 120)}


def test_only_the_waiting_mail_goes_out_once_and_with_the_same_bytes(bot, smtp):
    with closing(sqlite3.connect(bot.db)) as store:
        [(waiting,)] = store.execute("SELECT mail FROM outbox_mails")
    bot("import", "list.mbox")
    for clock in ("01:00", "01:01", "23:00"):
        bot("run", now=f"2026-03-04T{clock}Z")
    [mail] = smtp.take()
    assert (mail.recipients, mail.raw) == ([CY], re.sub(r"\r?\n", "\r\n", waiting).encode())
    assert_reports_are_whole(bot)


def test_later_editions_carry_what_is_owed_and_nothing_twice(bot, smtp):
    bot("run")
    smtp.take()
    listing = ("{{#prs}}{{#failures}}{{#builds}}{{builder}}/{{number}} "
               "{{/builds}}{{/failures}}{{/prs}}")
    release.configure(bot, smtp, digest={"templates": bot.write("t/digest.txt", listing).parent})
    bot("import", "list.mbox")
    post(bot, mails.created(120),
         report(120, time="2026-03-03T23:00", log=mails.compile_log(symbol="late")))
    for day in ("05", "06", "09", "10"):
        bot("run", now=f"2026-03-{day}T08:00Z")
    carried = [(mail.recipients[0], build) for mail in smtp.take() for build in mail.text.split()]
    assert sorted(carried) == [(ADA, "linux/120"), (BO, "arm/20"), (BO, "arm/30"),
                               (LIST, "linux/120"), (CY, "linux/120")]


def test_the_revert_of_a_breakage_that_was_mailed_as_open_is_told_once(bot, smtp):
    bot("run")
    smtp.take()
    post(bot, REVERT)
    told = []
    for day in (5, 6, 7):
        bot("run", now=f"2026-03-0{day}T00:05Z")
        told += [(day, mail.recipients[0], "#110" in mail.text)
                 for mail in smtp.take() if "#101" in mail.text]
    assert sorted(told) == [(5, ADA, True), (5, LIST, True), (5, CY, True)]


# The links that it mailed


def test_a_manage_link_works(bot):
    query = mailed(BO, "?manage=")
    assert BO in visit(bot, query).words
    for form in [{"action": "add", "pr": "7"}, {"action": "edit", "rule": "1", "builder": "mac"},
                 {"action": "remove", "rule": "2"}, {"action": "resume"},
                 {"action": "preferences", "every": "day", "format": "html", "at": "09:00",
                  "timezone": "UTC"}]:
        assert submit(bot, query, form).status == 200
    bo = subscribers(bot)[BO]
    assert {rule["options"] for rule in bo["rules"]} == {"--builder mac", "--pr 7"}
    assert_holds(bo, {"every": "day", "format": "html", "at": "09:00", "timezone": "UTC"})
    visit(bot, query, {"action": "leave"})
    assert BO not in subscribers(bot)


def test_both_unsubscribe_links_work(bot):
    query = mailed(ADA, "?unsubscribe=")
    assert visit(bot, query).status == 200 and ADA in subscribers(bot)
    visit(bot, query, {"List-Unsubscribe": "One-Click"})
    subject = unquote(mailed(BO, f"mailto:{REQUESTS}")).removeprefix("subject=")
    post(bot, mails.mail(subject, "", "2026-03-04T00:30", From=BO), mailbox="requests.mbox")
    bot("run")
    assert list(subscribers(bot)) == [CY, DI]


def test_a_pending_confirmation_can_be_given(bot):
    query = mailed(EVE, "?confirm=")
    assert visit(bot, query).status == 200 and EVE not in subscribers(bot)
    visit(bot, query, {})
    eve = subscribers(bot)[EVE]
    assert (eve["every"], [rule["options"] for rule in eve["rules"]]) == ("week", ["--builder mac"])


def test_the_site_keeps_its_paths_and_anchors(bot):
    bot("run")
    site = bot.home / "site"
    linked = {link.removeprefix(SITE) for links in ANSWERS["links"].values() for link in links
              if link.startswith(SITE)}
    assert linked and [path for path in {*linked, *ANSWERS["site"]}
                       if not (site / path).is_file()] == []
    crawl(site)
    [pr] = bot.json("show", 101)["prs"]
    assert {pr["failures"][0]["id"], "linux-101", "win-x64~9c5e3034-101"} <= Page(
        site / "pr/101.html").ids
    assert "docs-7" in Page(site / "pr/none-2026-03.html").ids


def test_show_finds_the_released_ids_and_urls(bot):
    for pr in ANSWERS["digest"]["prs"]:
        [failure] = pr["failures"]
        url = failure["builds"][0]["url"]
        assert url in reports(bot.json("show", failure["id"]))
        assert url in reports(bot.json("show", url))


# Commands, settings and formats

COMMON = "-c --config --db --now -q --quiet -v --verbose -h --help"
WINDOW = "--date --since --until --all"
FILTERS = "--author --builder --worker --path --project --pr --kind --verdict"
FLAGS = {
    "digest": f"--format --by -o --output {WINDOW} {FILTERS}", "explain": "--format",
    "show": "--format", "init": "--force", "check": "", "status": "", "fetch": "",
    "import": "--since", "refresh": "", "send": "--dry-run --retry", "run": "",
    "subscribe": f"--format --every --at --timezone --csv {FILTERS}", "unsubscribe": "--rule",
    "subscribers": "--format -o --output --import", "backup": "", "cgi": "",
    "export": f"--format -o --output --digests {WINDOW} {FILTERS}"}
KINDS = "compile link configure docs test crash sanitizer timeout infra unknown".split()
EXIT_CODES = {
    0: ["--version", "--help", "status", "backup copy.db", "send --dry-run",
        *(f"digest --format {each}" for each in ("text", "html", "markdown", "json")),
        "digest --by pr --date yesterday", "digest --by builder --since 7d --until 12h",
        "digest --all " + " ".join(f"--kind {each}" for each in KINDS),
        "digest --verdict likely --verdict unclear --verdict recurring --verdict machine",
        "export --format mbox --digests -o -", "export --format site -o copy",
        "explain list.mbox --format text", "show 101 --format text", "subscribers --format text",
        f"subscribe {ADA} --format both --every day", f"unsubscribe {BO} --rule 2",
        "init --force"],
    64: ["no-such-command", "digest --no-such-flag", "digest --format no-such-format"],
    65: ["import photo"],
    66: ["import absent.mbox", "unsubscribe nobody@example.org", "show 999"],
    74: ["digest -o photo/digest.txt"],
    78: ["-c photo check", "refresh"]}


def test_every_command_keeps_its_flags(bot):
    for command, flags in FLAGS.items():
        offered = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", bot(command, "--help").stdout)
        assert {*COMMON.split(), *flags.split()} <= set(offered), command


@pytest.mark.parametrize("code", EXIT_CODES)
def test_command_lines_keep_their_exit_codes(bot, code):
    bot.write("photo", b"\x89PNG\r\n\x1a\n\0\0")
    for line in EXIT_CODES[code]:
        bot(*line.split(), code=code)


@pytest.mark.parametrize("stage, answer, code", [("DATA", "554 5.6.0 Refused", 69),
                                                 ("DATA", "451 4.3.0 Later", 75),
                                                 ("MAIL", "530 5.7.0 Log in first", 77)])
def test_a_servers_refusals_keep_their_exit_codes(bot, smtp, stage, answer, code):
    smtp.fail(stage, answer)
    bot("send", "--retry", code=code)


def test_every_setting_is_still_taken(bot, smtp):
    file = bot.write("files/secret", "secret\n")
    login = {"user": "digest", "auth": "xoauth2", "ca_file": file, "timeout": "30s"}
    for secret, transport in [({"password": "secret"}, {"url": smtp.url}),
                              ({"password_file": file}, {"url": smtp.url}),
                              ({"password_command": "echo secret"}, {"url": smtp.url}),
                              ({"password": "secret"}, {"sendmail": "true"})]:
        bot.configure(
            digest={"from": mails.SENDER, "to": LIST, "reply_to": ADA, "subject_prefix": "[ci]",
                    "format": "both", "by": "builder", "timezone": "Asia/Tokyo", "at": "06:00",
                    "max_size": "90KB", "list_max_size": "1MB", "templates": file.parent},
            store={"path": bot.db, "retention": "1y"},
            source_llvm={"url": "imaps://127.0.0.1/INBOX", "since": "2w", "stale_after": "3d",
                         "trust": mails.MASTER, **login, **secret},
            source_requests={"url": "requests.mbox"},
            smtp={**transport, **({**login, **secret} if "url" in transport else {})},
            buildbot={"url": "https://127.0.0.1/buildbot/", "ca_file": file, "timeout": "15s",
                      "max_requests": 300, "max_time": "1m", "max_log_size": "32MB"},
            site={"path": "site", "url": SITE},
            subscriptions={"address": REQUESTS, "source": "requests", "url": SERVICE,
                           "confirmations_per_address": 3, "confirmations_per_day": 200},
            rule_mine={"pattern": "^(?<test>a) (?<file>b):(?<line>1) (?<summary>c)",
                       "kind": "infra"})
        assert bot("subscribers").stderr == ""


def shape(value, path=""):
    """The path of each key, and the path and type of each value that is not null."""
    found = {(path, None)} | ({(path, type(value))} if value is not None else set())
    if isinstance(value, dict):
        return found.union(*(shape(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return found.union(*(shape(inner, f"{path}[]") for inner in value))
    return found


def test_json_keeps_its_keys_and_their_types(bot):
    digest = bot.json("digest", "--all")
    assert digest["schema"] == 1
    shown = [bot.json("show", each["failures"][0]["id"]) for each in ANSWERS["digest"]["prs"]]
    lines = bot("export", "--format", "jsonl", "-o", "-").stdout.splitlines()
    for now, released in [(digest, ANSWERS["digest"]),
                          (shown, [{**ANSWERS["digest"], "set_aside": []}]),
                          (list(map(json.loads, lines)), [ANSWERS["jsonl"]]),
                          (bot.json("explain", bot.mbox(report())), ANSWERS["explain"]),
                          (bot.json("subscribers"), ANSWERS["subscribers"])]:
        assert shape(released) - shape(now) == set()


@pytest.mark.parametrize("command, columns, first_row", [
    ("export -o -",
     "time pr title author login builder worker number step id kind summary test file line verdict "
     "reason resolution resolved_by_pr resolved_by_commit resolved_time recovery recovery_time "
     "blamed url pr_url log_url",
     {"time": "2026-03-01T09:00:00Z", "pr": "201", "builder": "arm", "recovery": "green"}),
    ("subscribers", "address rule filter format every at timezone state suspended last_sent",
     {"address": ADA, "rule": "1", "filter": "'--author ada", "format": "text"}),
], ids=["export", "subscribers"])
def test_csv_keeps_its_columns_in_order(bot, command, columns, first_row):
    text = bot(*command.split(), "--format", "csv").stdout.removeprefix("\ufeff")
    table = csv.DictReader(io.StringIO(text))
    assert table.fieldnames[:len(columns.split())] == columns.split()
    assert_holds(next(table), first_row)
