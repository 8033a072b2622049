"""subscribe, unsubscribe, subscribers, and lists from spreadsheets."""
import csv
import fcntl
import fnmatch
import io

import pytest

import mails
from rig import rounds, seeded
from subscriptions import ADA, BO, TODAY, alerts, rules, subscribers

TEAM = {ADA: ["author José Example"], BO: ["builder a* or b"]}
ROWS = [["address", "author", "builder"], [ADA, "José Example", ""], [BO, "", "a*, b"]]


def sheet(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_rules_add_up_and_keep_their_numbers(bot):
    bot("subscribe", "Ada <ADA@example.org>", "--author", "ada")
    bot("subscribe", ADA, "--author", "ADA")
    bot("subscribe", ADA, "--builder", "b", "--builder", "a")
    bot("subscribe", ADA)
    left = bot("unsubscribe", ADA, "--rule", "2").stdout
    assert "rule 1: author ada\n  rule 3: everything" in left
    assert left == bot("subscribers").stdout
    assert "no rule 2; choose rule 1, 3" in bot("unsubscribe", ADA, "--rule", "2", code=66).stderr
    bot("unsubscribe", ADA, "--rule", "0", code=64)
    bot("unsubscribe", ADA)
    assert rules(bot) == {}
    assert f"{ADA} is not subscribed" in bot("unsubscribe", ADA, code=66).stderr


def test_preferences_alone_leave_the_rules_of_a_subscriber(bot):
    bot.configure(digest={"format": "text", "at": "06:00"})
    bot("subscribe", ADA, "--author", "ada")
    for address in (ADA, BO):
        bot("subscribe", address, "--every", "week", "--timezone", "asia/tokyo")
    assert rules(bot) == {ADA: ["author ada"], BO: ["everything"]}
    ada = subscribers(bot)[ADA]
    assert [ada[key] for key in ("format", "every", "at", "timezone", "state")] == [
        "text", "week", "06:00", "Asia/Tokyo", "active"]


@pytest.mark.parametrize("words, named", [
    (["ada"], '"ada" is not a mail address'),
    ([f"{ADA}\r\nBcc: {BO}"], "is not a mail address"),
    ([ADA, "--timezone", "Mars/Base"], '"Mars/Base"'),
    ([ADA, "--at", "25:00"], '"25:00"'),
    ([ADA, "--kind", "lnik"], '"lnik"'),
    ([ADA, "--builder", f"x\nBcc: {BO}"], "builder filter must be one line"),
    ([ADA, "--csv", "team.csv"], "from the file alone"),
    ([ADA, "--alert", "--no-alert"], "not both"), (["--alert", "--csv", "a.csv"], "file alone"),
    ([], "needs ADDRESS")])
def test_a_mistake_is_named_and_stores_nothing(bot, words, named):
    assert named in bot("subscribe", *words, code=64).stderr
    assert not bot.db.exists()


def test_the_commands_need_no_config_and_wait_for_no_run(bot):
    with open(bot.home / "own.db.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        bot("--db", "own.db", "subscribe", ADA)
        assert ADA in bot("--db", "own.db", "subscribers").stdout
        bot("--db", "own.db", "unsubscribe", ADA)


SAVED = {
    "BOM": sheet(ROWS).encode("utf-8-sig"),
    "tabs": sheet(ROWS, delimiter="\t"),
    "semicolons": sheet(ROWS, delimiter=";"),
    "sep line": "sep=;\r\n" + sheet(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
    "old Mac": sheet(ROWS, lineterminator="\r"),
    "titles and gaps": sheet([["Team, March", "", ""], [], ROWS[0], ["", "", ""], *ROWS[1:], []]),
    "other headings": sheet([["Name", " E-Mail Address ", "GitHub login", "Builder(s)"],
                             *[["Some One", *row] for row in ROWS[1:]]]),
    "no header": sheet([[ADA, "--author 'José Example'"],
                        ["Bo Example", BO, "builder=a* builder=b"]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_list_imports_as_spreadsheets_save_it(bot, form):
    assert bot("subscribe", "--csv", bot.write("team.csv", SAVED[form])).stderr == ""
    assert rules(bot) == TEAM


@pytest.mark.parametrize("charset", ["utf-16", "cp1252"])
def test_a_list_in_another_charset_is_refused_with_the_cause(bot, charset):
    done = bot("subscribe", "--csv", bot.write("team.csv", sheet(ROWS).encode(charset)), code=65)
    assert "save the file as UTF-8" in done.stderr and rules(bot) == {}


def test_values_that_a_spreadsheet_reformats_are_understood(bot):
    bot("subscribers", "--import", "-",
        stdin=f"email,pr,time,author\n{ADA},120455.0,8:30:00 PM,Ada\xa0Example".encode())
    assert rules(bot) == {ADA: ["author Ada Example, pr 120455"]}
    assert subscribers(bot)[ADA]["at"] == "20:30"


def test_a_bad_row_is_named_with_its_line_and_loses_no_other(bot):
    path = bot.write("team.csv", "\n".join([
        "address,pr,timezone,notes", f'{ADA},1,,"two\nlines"', "nobody,2", 'c@example.org,"3',
        'd@example.org,4,"Mars/Base"', 'e@example.org,"120,455"', "f@example.org,6,,,surplus",
        ",,,-", f"{BO},8"]))
    said = bot("subscribe", "--csv", path, code=65).stderr
    for problem in ['4: "nobody"', "5: a quote is not closed", '6: unknown time zone "Mars/Base"',
                    '7: pr "120,455"', '8: cannot tell what "surplus"',
                    "9: the row has no address"]:
        assert f"team.csv: line {problem}" in said
    assert "imported 2 rows and left out 6" in said
    assert rules(bot) == {ADA: ["pr 1"], BO: ["pr 8"]}


@pytest.mark.parametrize("text, named", [
    (f"address,buidler\n{ADA},x", 'did you mean "builder"?'),
    (f"{ADA},clang-x86", 'cannot tell what "clang-x86" is'),
    ("address\n", "holds no subscribers"), ("PK\3\4\x14", "save it as CSV")])
def test_a_filter_that_is_not_understood_never_becomes_everything(bot, text, named):
    assert named in bot("subscribe", "--csv", bot.write("team.csv", text), code=65).stderr
    assert rules(bot) == {}


@pytest.mark.parametrize("skipped_lines", [0, 1])
def test_an_exported_list_reads_back_and_holds_no_formula(bot, skipped_lines):
    bot("subscribe", "+ada@example.org", "--author", '=cmd|"x", O\'Example; é', "--at", "08:30")
    bot("subscribe", BO, "--timezone", "+05:30", "--format", "html")
    bot("subscribe", BO, "--path", "@a b", "--pr", "1", "--pr", "2", "--alert")
    bot("subscribe", "cy@example.org", "--pr", "1", "--every", "week")
    bot("subscribe", "cy@example.org")
    bot("subscribe", "cy@example.org", "--author", "everything")
    exported = bot("subscribers", "--format", "csv").stdout
    assert not [cell for row in csv.reader(io.StringIO(exported)) for cell in row
                if cell.startswith(tuple("=+-@"))]
    path = bot.write("team.csv", "".join(exported.splitlines(True)[skipped_lines:]))
    for _ in range(2):
        assert bot("--db", "copy.db", "subscribers", "--import", path).stderr == ""
        assert bot("--db", "copy.db", "subscribers", "--format", "csv").stdout == exported


def test_importing_again_does_not_lift_a_suspension(bot):
    bot("subscribe", "--csv", bot.write("a.csv", f"address,pr,suspended\n{ADA},1,550 5.1.1 gone"))
    bot("subscribe", "--csv", bot.write("b.csv", f"{ADA},pr=1"))
    assert subscribers(bot)[ADA]["suspended"] == "550 5.1.1 gone"


def test_alerts_change_only_when_asked_to(bot):
    said = bot("subscribe", ADA, "--author", "ada", "--alert").stdout
    assert "rule 1: author ada, with alerts" in said
    for words in ["--author ada", "--every week", "--pr 7"]:
        bot("subscribe", ADA, *words.split())
    assert alerts(bot) == {"author ada": True, "pr 7": False}
    for words, expected in [("--alert", [True, True]), ("--pr 7 --no-alert", [True, False]),
                            ("--no-alert", [False, False])]:
        bot("subscribe", ADA, *words.split())
        assert list(alerts(bot).values()) == expected
    bot("subscribe", BO, "--alert")
    assert alerts(bot, BO) == {"everything": True}


@pytest.mark.parametrize("text, alert", [
    *((f"email,login,Alerts?\n{ADA},ada,{cell}", True) for cell in ["yes", "TRUE", "x", "1", "✓"]),
    *((f"email,login,alert\n{ADA},ada,{cell}", False) for cell in ["no", "FALSE", "0"]),
    (f"email,login,alert\n{ADA},ada,", None), (f"email,login\n{ADA},ada", None),
    (f"{ADA},--author ada --alert", True), (f"{ADA},--author ada,alerts", True),
    (f"address,filter\n{ADA},--no-alert --author ada", False)])
def test_a_row_sets_alerts_or_leaves_them(bot, text, alert):
    for flag in ("--alert", "--no-alert"):
        bot("subscribe", ADA, "--author", "ada", flag)
        assert bot("subscribe", "--csv", bot.write("team.csv", text)).stderr == ""
        assert alerts(bot) == {"author ada": flag == "--alert" if alert is None else alert}


def test_an_alert_cell_that_is_not_understood_is_named(bot):
    path = bot.write("team.csv", f"address,alert\n{ADA},sometimes")
    assert 'line 2: alert is "sometimes"' in bot("subscribe", "--csv", path, code=65).stderr


def test_a_row_of_preferences_adds_no_rule(bot):
    path = bot.write("team.csv",
                     f"address,author,every,alert\n{ADA},,week,no\n{ADA},ada,,yes\n{BO},,week,")
    for _ in range(2):
        said = bot("subscribe", "--csv", path, code=65).stderr
        assert "line 4: the row does not say" in said and "imported 2 rows and left out 1" in said
        assert alerts(bot) == {"author ada": True}
        assert [each["every"] for each in subscribers(bot).values()] == ["week"]


@pytest.mark.parametrize("heading, cells", [
    ("author,alert", ",yes"), ("author,alert", ",no"), ("author,alert", ","), ("author", ""),
    ("author", '" , "'), ("author", "\xa0"), ("author,every,alert", ",week,yes"),
    ("filter", "--alert"), ("rule,filter", "1,"), ("handle", "ada"), ("name", "Ada Example"),
    (None, ""), (None, "alerts")])
def test_an_empty_cell_never_means_everything(bot, heading, cells):
    bot("subscribe", ADA, "--pr", "1")
    header = f"address,{heading}" if heading else ""
    path = bot.write("team.csv", f"{header}\n{ADA},{cells}\n{BO},{cells}\n")
    said = bot("subscribe", "--csv", path, code=65).stderr
    assert all(f"line {n}: the row does not say what to follow" in said for n in (2, 3))
    assert rules(bot) == {ADA: ["pr 1"]} and alerts(bot) == {"pr 1": False}


@pytest.mark.parametrize("text", [
    *(f"address,{column},alert\n{ADA},Everything,yes" for column in ("author", "pr", "filter")),
    f"{ADA},everything,alerts", f"{ADA},everything --alert"])
def test_a_row_can_ask_for_everything(bot, text):
    assert bot("subscribe", "--csv", bot.write("team.csv", text)).stderr == ""
    assert alerts(bot) == {"everything": True}


def test_turning_alerts_off_subscribes_nobody(bot):
    assert "is not subscribed" in bot("subscribe", ADA, "--no-alert", code=66).stderr
    assert rules(bot) == {}


def test_a_name_that_was_not_seen_lately_gets_a_warning(bot):
    bot.now = TODAY
    bot.load(mails.created(100), mails.report())
    assert 'Did you mean "ada"?' in bot("subscribe", ADA, "--author", "adda").stderr
    assert bot("subscribe", ADA, "--author", "@ada", "--author", BO, "--pr", "9").stderr == ""
    assert bot("subscribe", BO, "--author", "@ada").stderr == ""
    said = bot("subscribe", "--csv", bot.write("team.csv", f"address,builder\n{BO},linus")).stderr
    assert 'line 2: The builder "linus" was not seen' in said


def test_the_schedule_outlasts_the_last_rule_but_not_leaving(bot):
    for words, every in [(["--rule", "1"], "week"), ([], "day")]:
        bot("subscribe", ADA, "--every", "week")
        bot("unsubscribe", ADA, *words)
        bot("subscribe", ADA)
        assert subscribers(bot)[ADA]["every"] == every


def test_a_path_matches_as_a_wildcard_for_a_file_or_a_folder(bot):
    random = seeded()
    files = {pr: ["/".join(random.choices(["ab", "Ba", "é", "b"], k=3)) for _ in range(2)]
             for pr in range(100, 112)}
    bot.load(*(mail for pr in files for mail in [mails.commit(pr, files=files[pr]),
                                                 mails.report(pr, log=mails.SILENT_LOG)]))
    for _ in range(rounds(30, 1000)):
        pattern = "".join(random.choices(["a", "b", "é", "*", "*", "?", "b/a"], k=3))
        expected = [mails.build_url("linux", pr) for pr in files
                    if any(fnmatch.fnmatchcase(file.lower(), pattern + ending)
                           for file in files[pr] for ending in ("", "/*"))]
        assert bot.builds("--path", pattern.upper()) == expected
