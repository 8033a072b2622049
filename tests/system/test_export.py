"""The store as an mbox, JSON Lines and CSV, read back here and by other programs."""
import csv
import email
import email.policy
import io
import json
import mailbox
import resource
import signal
import subprocess
from datetime import timedelta

import pytest

import mails
from mails import BO, blame, commit, report
from rig import Bot, need_program

STORY = [
    mails.created(100),
    commit(100, files=["llvm/lib/Analysis/Ranges.cpp"]),
    report(100), report(100, "windows", time="2026-03-03T12:30"),
    commit(101, 'Revert "Change 100"', "Reverts llvm/llvm-project#100", "2026-03-04T09:00"),
    report(102, author=BO, time="2026-03-05T08:00", log=mails.DISK_LOG, title="Größe, “quoted”"),
]


def export(bot, form, *words, **options):
    return bot("export", "--format", form, "-o", "-", *words, **options).stdout


def rows(bot, *words):
    return [json.loads(line) for line in export(bot, "jsonl", *words).splitlines()]


def table(bot):
    text = export(bot, "csv")
    assert text.startswith("\ufeff") and text.endswith("\r\n")
    return list(csv.DictReader(io.StringIO(text[1:], newline=""), strict=True))


def read_mbox(path):
    box = mailbox.mbox(path)
    try:
        return [email.message_from_bytes(box.get_bytes(key), policy=email.policy.default)
                for key in box.keys()]
    finally:
        box.close()


def test_every_form_of_the_list_gives_the_same_rows(bot, tmp_path):
    bot.simulate("--days", 3, "--no-chatter", "--mbox", "mbox", "--maildir", "maildir",
                 "--pipermail", "pipermail")
    found = []
    for form in ("mbox", "maildir", "pipermail"):
        reader = Bot(tmp_path / f"from-{form}")
        reader.home.mkdir()
        reader("import", bot.home / form)
        found.append([(row["url"], row["time"], row["id"], row["author"]["login"], row["verdict"],
                       row["resolution"], str(row["resolved_by"])) for row in rows(reader)])

    assert found[0] == found[1] == found[2]
    _, _, _, logins, verdicts, resolutions, _ = map(set, zip(*found[0]))
    assert len(logins) > 20 and len(verdicts) >= 3 and len(resolutions) >= 3


@pytest.mark.parametrize("form", ["mbox", "pipermail"])
def test_export_then_import_changes_nothing(bot, form):
    bot.simulate("--days", 3, "--no-chatter", f"--{form}", "list")
    bot("import", "list")
    before = bot.json("digest", "--all")
    bot("export", "--format", "mbox", "-o", "out.mbox")

    bot("import", "out.mbox")
    bot("--db", "new.db", "import", "out.mbox")

    assert bot.json("digest", "--all") == before
    assert bot.builds("--db", "new.db") == bot.builds()
    assert export(bot, "mbox", "--db", "new.db") == (bot.home / "out.mbox").read_bytes().decode()


def test_the_mbox_holds_the_original_mails_and_opens_in_other_programs(bot):
    log = "From the start\n>From here\n\nFrom a@example.org Tue Mar  3 12:00:00 2026\nTo: nobody"
    originals = [report(100, log=log), blame(number=100), report(101, time="2026-03-03T13:00")]
    bot.load(*originals)

    bot("export", "--format", "mbox", "-o", "out.mbox")

    assert [mail["Subject"] for mail in read_mbox(bot.home / "out.mbox")] == [
        email.message_from_bytes(each, policy=email.policy.default)["Subject"]
        for each in originals]
    mailbox.Maildir(bot.home / "box")
    subprocess.run([need_program("mdeliver"), "-M", bot.home / "box"], check=True,
                   input=(bot.home / "out.mbox").read_bytes())
    assert sorted(path.read_bytes().rstrip() for path in bot.home.glob("box/*/*")) == sorted(
        each.rstrip() for each in originals)


def test_a_mail_without_a_date_or_with_a_length_reads_back_the_same(bot):
    undated = report(100, time=None, log="From here on")
    length = len(undated.split(b"\n\n", 1)[1])
    bot("import", bot.write("one.eml", b"Content-Length: %d\n" % length + undated),
        now="2026-03-01T07:00Z")

    bot("--db", "new.db", "import", "-", stdin=export(bot, "mbox").encode())

    assert rows(bot, "--db", "new.db") == rows(bot)
    assert "Content-Length" not in export(bot, "mbox")


def test_a_lossy_copy_stays_replaceable_after_export_and_import(bot):
    body = mails.report_body(100, "linux", mails.build_url("linux", 100), mails.compile_log())
    bot("import", bot.write("saved.txt", "[llvm] Cut title (PR #100)\n\n[CI via list]\n" + body))
    bot("--db", "new.db", "import", "-", stdin=export(bot, "mbox").encode())
    assert [row["title"] for row in rows(bot, "--db", "new.db")] == ["Cut title"]

    bot("--db", "new.db", "import", bot.mbox(report(100, title="Whole title", author=None)))

    assert [row["title"] for row in rows(bot, "--db", "new.db")] == ["Whole title"]


@pytest.mark.parametrize("detail", [None, "full"])
def test_daily_digests_have_each_days_reports_in_their_present_state(bot, detail):
    bot.configure(digest={"detail": detail})
    bot.load(*STORY)

    bot("export", "--format", "mbox", "--digests", "-o", "digests.mbox")

    first, second = read_mbox(bot.home / "digests.mbox")
    assert "Tue 3 Mar: 1 PR handled" in first["Subject"]
    assert first["Date"] == "Wed, 04 Mar 2026 00:00:00 +0000"
    assert first.get_body(["plain"]).get_content() == bot("digest", "--date", "2026-03-03").stdout
    assert "No space left" in second.get_body(["html"]).get_content()
    assert first["Message-ID"] != second["Message-ID"]
    assert export(bot, "mbox", "--digests", "--author", "Bo *").count("\nSubject:") == 1
    assert "1 failed build on" in export(bot, "mbox", "--digests", "--until", "2026-03-03T12:15")


def test_a_day_whose_builds_have_no_pr_gets_a_digest(bot):
    bot.load(mails.blame())
    assert "1 failed build on" in export(bot, "mbox", "--digests")


def test_a_row_has_cause_verdict_and_resolution(bot):
    bot.load(*STORY)

    first, second, third = rows(bot)

    assert (first["builder"], second["builder"], third["verdict"]) == (
        "linux", "windows", "machine")
    assert first | {
        "pr": 100, "pr_url": mails.REPOSITORY + "/pull/100", "title": "Change 100",
        "author": {"name": "Ada Example", "login": "ada"}, "number": 100,
        "url": mails.build_url("linux", 100), "time": "2026-03-03T12:00:00Z", "kind": "compile",
        "file": "llvm/lib/Analysis/Ranges.cpp", "line": 71, "verdict": "likely",
        "resolution": "reverted", "recovery": None,
        "resolved_by": {"pr": 101, "commit": mails.sha_of(101), "time": "2026-03-04T09:00:00Z"},
    } == first


def test_the_csv_says_what_the_json_says(bot):
    bot.load(*STORY, blame("mac", time="2026-03-06T00:00"))

    lines = table(bot)

    for line, row in zip(lines, rows(bot), strict=True):
        plain = {key: "" if value is None else str(value) for key, value in row.items()
                 if key in line and not isinstance(value, (dict, list))}
        assert len(plain) >= 19 and line | plain == line
    assert (lines[0]["login"], lines[0]["resolved_by_pr"]) == ("ada", "101")
    assert lines[3]["blamed"] == "Ada Example; Bo Example"


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", '=HYPERLINK("x","y")'])
def test_no_cell_becomes_a_formula(bot, title):
    bot.load(report(title=title, worker=title.replace('"', "")))
    [line] = table(bot)
    assert line["title"] == "'" + title
    assert not [cell for cell in line.values() if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_rows_hold_no_address(bot, form):
    bot.load(mails.created(100), blame("mac"),
             report(title="Ask ada@example.org", log=mails.compile_log(symbol="bo@example.org")))
    text = export(bot, form)
    assert "@example.org" not in text and "Ask ada@..." in text


def test_window_and_filters_choose_the_rows_and_the_mails(bot):
    bot.load(*STORY)
    assert [row["builder"] for row in rows(bot, "--builder", "win*")] == ["windows"]
    assert [row["pr"] for row in rows(bot, "--since", "2026-03-04")] == [102]
    assert {row["resolution"] for row in rows(bot, "--date", "2026-03-03")} == {"reverted"}
    assert export(bot, "mbox", "--verdict", "machine").count("llvm-ci wrote") == 1
    assert export(bot, "mbox", "--pr", "7") == export(bot, "jsonl", "--pr", "7") == ""


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))


def test_a_failed_export_leaves_the_old_file(bot):
    bot.load(*(report(pr) for pr in range(100, 200)))
    old = bot.write("out/reports.mbox", "old")

    done = bot("export", "--format", "mbox", "-o", old, code=74, preexec_fn=limit_file_size)

    assert "cannot write" in done.stderr
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("words, complaint", [
    ("-o x", "needs --format"),
    ("--format xml -o x", "choose from mbox, jsonl, csv, site"),
    ("--format csv", "needs -o"),
    ("--format site -o -", "name its folder"),
    ("--format csv --digests -o x", "--format mbox"),
])
def test_a_wrong_command_line_is_explained(bot, words, complaint):
    assert complaint in bot("export", *words.split(), code=64).stderr
    assert not (bot.home / "x").exists()


def long_flake(count, hours):
    start = mails.moment("2026-01-01T00:00")
    return [mails.report(1000 + n // 2, f"bot{n % 3}", number=n + 1, log=mails.lit_log(),
                         author=mails.person(f"P{n // 2 % 7}"),
                         time=(start + timedelta(hours=n * hours)).strftime("%Y-%m-%dT%H:%M"))
            for n in range(count)]


def test_a_filter_gives_the_rows_of_the_whole_export_however_long_the_history_is(bot):
    def lines(*words):
        return bot("export", "--format", "jsonl", "-o", "-", *words).stdout.splitlines()

    bot.load(*long_flake(120, 40))
    whole = {line: json.loads(line) for line in lines()}

    assert [row["number"] for row in whole.values()] == list(range(1, 121))
    assert len({(row["verdict"], row["incident"]) for row in whole.values()}) == 1
    for words, wanted in [
            (["--pr", 1030], lambda row: row["pr"] == 1030),
            (["--pr", "103?", "--builder", "BOT1"],
             lambda row: row["pr"] // 10 == 103 and row["builder"] == "bot1"),
            (["--author", "P3 *"], lambda row: row["author"]["name"] == "P3 Example")]:
        assert lines(*words) == [line for line, row in whole.items() if wanted(row)] != []


def test_the_first_hits_of_a_rare_flake_are_recurring_though_the_proof_came_weeks_later(bot):
    bot.load(*(report(100 + n, author=mails.person(f"P{n}"), log=mails.lit_log(),
                      time=f"2026-02-{2 + 12 * n:02}T12:00") for n in range(3)))
    assert [row["verdict"] for row in rows(bot)] == ["recurring"] * 3


def test_show_prints_each_report_of_a_very_long_flake_once(bot):
    def summary(digest):
        return (digest["since"], digest["until"], digest["totals"], digest["incidents"],
                {each["name"]: {**each, "prs": sorted(each["prs"])} for each in digest["builders"]},
                sorted((pr["number"], build["url"]) for pr in digest["prs"]
                       for failure in pr["failures"] for build in failure["builds"]))

    bot.load(*long_flake(1100, 2.3))
    whole = bot.json("digest", "--all")
    flake = whole["prs"][0]["failures"][0]["id"]

    shown = bot.json("show", flake)

    assert shown.keys() == whole.keys() and summary(shown) == summary(whole)
    entries = ("\n\n" + bot("show", flake).stdout).split("\n\n#")[1:]
    assert sorted(int(entry[:4]) for entry in entries) == list(range(1000, 1550))
    assert {entry.count("/builds/") for entry in entries} == {2}
