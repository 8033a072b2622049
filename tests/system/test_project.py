"""Whose mail counts, what identifies a PR, a build and a person, and the store that holds them."""
import itertools
import os
import pwd
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

import mails
import release
from mails import ADA, BO, CY, Person, blame, comment, commit, created, report
from rig import PROGRAM, Bot, rounds, seeded

OWN, ZORG, ACME = "llvm/llvm-project", "llvm/llvm-zorg", "acme/tools"
REVERT = commit(101, 'Revert "It"', f"Reverts {OWN}#100", "2026-03-03T13:00")


def moved(message, repository, reporter="llvm-ci"):
    """The mail must be one whose words no transfer encoding has split."""
    return message.replace(OWN.encode(), repository.encode()).replace(
        b"llvm-ci wrote", f"{reporter} wrote".encode())


def report_in(repository, pr=100, reporter="llvm-ci", builder="linux", link=True, **headers):
    body = mails.report_body(pr, builder, mails.build_url(builder, pr), mails.compile_log())
    body = body if link else body[:body.index(mails.REPOSITORY)]
    return mails.mail(f"[llvm] Change {pr} (PR #{pr})",
                      moved(body.encode(), repository, reporter).decode(), **headers)


def commit_in(repository, pr, **details):
    return moved(commit(pr, **details), repository)


def rows(bot, query):
    with closing(sqlite3.connect(bot.db)) as store:
        return store.execute(query).fetchall()


def only_pr(bot):
    [pr] = bot.json("digest", "--all")["prs"]
    return pr


def day(number):
    return (mails.moment("2025-03-03T12:00") + timedelta(days=number)).strftime("%Y-%m-%dT%H:%M")


# Settings


@pytest.mark.parametrize("repository", [ACME, "Acme/Tools", f"https://github.com/{ACME}.git",
                                        f"git@github.com:{ACME}.git", f"github.com/{ACME}/"])
def test_another_project_is_read_with_its_own_names(bot, repository):
    bot.configure(project={"repository": repository, "reporter": "@Acme-Bot", "branch": "trunk"})
    bot.load(report_in(ACME, reporter="acme-bot"), report_in(ACME, 200, "llvm-ci"),
             moved(created(100, author=BO), ACME), created(100, author=CY),
             commit(102, 'Revert "It"', f"Reverts {ACME}#100", "2026-03-03T12:30"),
             commit_in(ACME, 103, title="Undo", message=f"Reverts {ZORG}#100"),
             commit_in(ACME, 104, title="Undo", message=f"Reverts {ACME}#100",
                       time="2026-03-03T13:00"))
    pr = only_pr(bot)
    assert (pr["number"], pr["author"]["login"], pr["resolution"]) == (100, "bo", "reverted")
    assert pr["resolved_by"]["pr"] == 104


def test_the_reporters_pasted_comment_and_unreadable_mail_are_recognised(bot):
    bot.configure(project={"repository": ACME, "reporter": "acme-bot"})
    body = mails.report_body(100, "linux", mails.build_url("linux", 100), mails.compile_log())
    bot("import", bot.write("pasted.txt", moved(body.encode(), ACME, "acme-bot")))
    assert "1 set aside" in bot("-v", "import", bot.mbox(comment(7, "acme-bot", "Hm."))).stderr
    assert only_pr(bot)["number"] == 100


@pytest.mark.parametrize("thread, repository", [(None, ACME), (ZORG, ZORG)])
def test_a_report_without_its_last_line_is_in_its_threads_repository(bot, thread, repository):
    bot.configure(project={"repository": ACME})
    bot.load(report_in(ACME, link=False,
                       In_Reply_To=thread and f"<example.org/{thread}/pull/100@example.org>"))
    assert rows(bot, "SELECT pr_url, repository FROM reports") == [
        (f"https://github.com/{repository}/pull/100", thread)]


@pytest.mark.parametrize("repository, branch, counted", [
    (OWN, "main", [1]), (OWN, "release/20.x", [2]), (ACME, "main", [1]), (ACME, "trunk", [1, 2])])
def test_the_list_decides_whether_a_commit_is_on_the_branch(bot, repository, branch, counted):
    bot.configure(project={"repository": repository, "branch": branch})
    bot.load(commit_in(repository, 1), commit_in(repository, 2, prefix="[llvm-branch-commits] "))
    assert [pr for pr, in rows(bot, "SELECT pr FROM commits ORDER BY pr")] == counted


@pytest.mark.parametrize("section, key, value, words", [
    ("project", "repository", "llvm-project", "OWNER/NAME"),
    ("project", "reporter", "the bot", "one word"), ("digest", "detail", "long", "brief, full")])
def test_a_wrong_setting_is_explained(bot, section, key, value, words):
    bot.configure(**{section: {key: value}})
    assert words in bot("status", code=78).stderr


def test_changing_the_project_reads_reports_again_and_loses_nothing(bot):
    bot.load(report_in(OWN), report_in(ZORG, builder="zorg"), created(100, author=BO), REVERT)
    before = bot.json("digest", "--all", now="2026-03-04")
    bot.configure(project={"repository": ZORG, "reporter": "other-bot"})
    prs = bot.json("digest", "--all")["prs"]
    assert {(pr["resolution"], pr["author"]["login"]) for pr in prs} == {("unresolved", None)}
    bot.load(report_in(OWN))
    assert rows(bot, "SELECT builder, repository FROM reports") == [("linux", OWN), ("zorg", None)]
    bot.configure()
    assert bot.json("digest", "--all", now="2026-03-04") == before


def test_a_repository_that_the_store_has_never_seen_is_refused(bot):
    bot.load(report_in(OWN), REVERT)
    bot.configure(project={"repository": "llvm/llvm-projec"})
    assert f"the store is about {OWN}" in bot.load(commit(102), code=78).stderr
    bot.configure()
    assert [pr["resolution"] for pr in bot.json("digest", "--all")["prs"]] == ["reverted"]


def test_changing_the_repository_and_back_mails_no_alert_again(bot, smtp):
    bot.now = "2026-03-03T12:05"
    bot("subscribe", ADA.address, "--pr", 100, "--alert", now="2026-03-03T08:00")
    bot.load(report_in(OWN), report_in(ZORG, 7, builder="zorg"))
    sent = []
    for repository in (OWN, ZORG, OWN):
        bot.mail_through(smtp, to=None, project={"repository": repository})
        bot("send")
        sent.append(len(smtp.take()))
    assert sent == [1, 0, 0]


# Other repositories


def test_only_the_reports_of_another_repository_are_stored(bot):
    text = "<!--LLVM PR SUMMARY COMMENT-->\n\nAuthor: Cy Example (cy)\n\n<details>\n"
    long = comment(102, "llvmbot", text + "+x\n" * 9000)
    bot.load(report_in(ZORG), commit_in(ZORG, 100), moved(created(100), ZORG),
             moved(comment(101, "llvmbot", text), ZORG),
             f"In-Reply-To: <example.org/{ZORG}/pull/102@example.org>\n".encode() + long,
             comment(103, "llvmbot", f"{text}Needs https://github.com/{ZORG}/pull/5."))
    assert rows(bot, "SELECT repository, pr FROM reports") == [(ZORG, 100)]
    assert rows(bot, "SELECT pr FROM commits UNION SELECT pr FROM pull_facts") == [(103,)]


def test_another_repositorys_report_lends_the_projects_pr_nothing(bot):
    bot.load(report(100, title="Ours", author=None),
             report_in(ZORG, builder="zorg", time="2026-03-04T12:00",
                       Reply_To=f"{CY.name} <{CY.address}>"))
    [pr] = bot.json("digest", "--date", "2026-03-03")["prs"]
    assert (pr["title"], pr["url"], pr["author"]["name"]) == (
        "Ours", f"{mails.REPOSITORY}/pull/100", None)


# Build numbers


@pytest.mark.parametrize("second, count", [
    (report(2, number=5, time=day(30)), 1), (report(2, number=5, time=day(31)), 2),
    (report(1, number=5, time=day(300)), 1), (blame(number=5, time=day(-30)), 1),
    (blame(number=5, time=day(-31)), 2),
], ids=["30 days", "31 days", "same PR", "blame within", "blame outside"])
def test_a_build_number_used_again_is_another_report(bot, second, count):
    for _ in range(2):
        bot.load(report(1, number=5, time=day(0)), second)
        assert len(bot.builds()) == count


def stored_reports(bot):
    return sorted(rows(bot, """
        SELECT time, pr, (SELECT sum(count) FROM copies WHERE report = serial),
               (SELECT group_concat(log_bytes) FROM report_mails WHERE report = serial),
               (SELECT group_concat(blamed || name) FROM people WHERE report = serial),
               (SELECT time || summary FROM causes WHERE report = serial) FROM reports"""))


def test_a_mail_that_connects_two_reports_merges_them(bot):
    messages = [blame(number=5, time=day(0)), report(1, number=5, time=day(1)),
                report(1, number=5, time=day(50))]
    for order in itertools.permutations(messages):
        bot.load(*order)
        assert len(bot.builds("--author", BO.address, "--pr", 1)) == len(bot.builds()) == 1
        assert "2 duplicate mails dropped" in bot("status").stdout
        bot.db.unlink()


def test_the_order_of_mail_does_not_decide_what_is_one_report(bot):
    random = seeded()
    for _ in range(rounds(8, 200)):
        messages = []
        for n in range(7):
            details = {"number": 5, "time": day(random.randrange(200)),
                       "log": mails.compile_log(symbol="f" * (n + 1))}
            messages.append(report(random.randint(1, 4), **details) if random.random() < 0.6 else
                            blame(blamed=[mails.person(f"P{n}")], **details))
        results = []
        for _ in range(3):
            bot.load(*random.sample(messages, len(messages)))
            results.append(stored_reports(bot))
            bot.db.unlink()
        assert results[0] == results[1] == results[2]


# People, fixes and files

NAMESAKE = Person(CY.name, "cy2", "cy2@example.org")
AT_WORK = CY._replace(address="cy@work.example.org")


@pytest.mark.parametrize("authors, blamed, logins", [
    ([CY], CY, ["cy"]), ([CY], Person("C. Example", None, "CY@example.org"), ["cy"]),
    ([CY, CY], AT_WORK, []), ([CY, NAMESAKE], CY, ["cy"]), ([CY, NAMESAKE], AT_WORK, []),
    ([CY, BO._replace(address=CY.address)], CY, ["cy"]), ([BO], CY, [])])
def test_a_blamed_person_is_found_by_the_login_that_other_mail_links(bot, authors, blamed, logins):
    bot.load(blame(blamed=[blamed]))
    bot.load(*(created(n, author=author) for n, author in enumerate(authors, 1)))
    assert [login for login in ("bo", "cy", "cy2") if bot.builds("--author", login)] == logins


def test_a_commit_is_indexed_under_a_build_that_it_links_other_than_in_passing(bot):
    url = mails.build_url("linux", 7)
    bot.load(commit(1, "Fix buildbot failure", url), commit(2, "Link it", f"Fixes {url}/steps/6"),
             commit(3, 'Revert "It"', f"This fixes {url}"), commit(4, "Log more", f"As in {url}"))
    found = rows(bot, "SELECT pr, key FROM mentions JOIN commits USING (sha) "
                      "WHERE key LIKE '%/builds/7' ORDER BY pr")
    assert found == [(pr, found[0][1]) for pr in (1, 2, 3)]


@pytest.mark.parametrize("path, is_changed", [
    ("/usr/include/valgrind/config.h", False), ("/usr/include/sys/config.h", False),
    ("C:\\Program Files\\SDK\\config.h", False), ("config.h", True), ("../sys/config.h", True),
    ("/b/llvm-project/extras/sys/config.h", True), ("D:\\b\\Extras\\sys\\config.h", True)])
def test_a_path_outside_the_checkout_is_not_a_changed_file_of_that_name(bot, path, is_changed):
    bot.load(commit(100, files=["extras/sys/config.h"]),
             report(log=f"FAILED: a.o\n{path}:7:2: error: #error unsupported platform"))
    [failure] = only_pr(bot)["failures"]
    assert failure["file"] == "config.h"
    assert ("changes config.h" in failure["reason"]) == is_changed


def test_machine_trouble_keeps_its_file_but_is_one_failure_in_every_file(bot):
    targets = {"lib/CMakeFiles/Lib.dir/Ranges.cpp.o": "Ranges.cpp", "bin/opt": None, "a.o": None,
               "lib\\CMakeFiles\\Lib.dir\\Sub\\Costs.cpp.obj": "Costs.cpp"}
    bot.load(*(report(n, log=f"FAILED: {target}\n{mails.DISK_LOG}")
               for n, target in enumerate(targets, 1)),
             report(9, log=mails.lit_log().replace("Exit Code: 1", mails.DISK_LOG)))
    assert rows(bot, "SELECT file, test_file FROM causes ORDER BY report") == [
        *((file, None) for file in targets.values()), (None, "llvm/test/CodeGen/merge.ll")]
    assert rows(bot, "SELECT count(DISTINCT id), kind FROM causes") == [(1, "infra")]


# Filters


def export_warnings(bot, *words):
    return bot("export", "--format", "jsonl", "-o", "-", *words).stderr.splitlines()


def test_a_value_that_matches_anything_in_the_store_gets_no_warning(bot):
    hidden = Person("Di Example", None, "7+dee@users.noreply.github.com")
    bot.load(report(project="flang-rt,flang", title="[ADT] Fold"), created(7, author=CY),
             commit(8, author=BO, files=["lld/ELF/Driver.cpp"]), blame(blamed=[hidden]))
    values = {"author": ["@cy", BO.name, ADA.address, "dee", "c*"], "builder": ["LINUX", "l*"],
              "worker": ["w-linux"], "project": ["flang", "adt"], "pr": ["100", "#7", "8", "1*"],
              "path": ["lld", "llvm/lib/Analysis/Ranges.cpp", "*/Other.cpp"], "kind": ["link"]}
    assert export_warnings(bot, "--date", "2020-01-01", *(
        f"--{key}={value}" for key in values for value in values[key])) == []


@pytest.mark.parametrize("key, value, closest", [
    ("author", "adda", "ada"), ("builder", "linuz", "linux"), ("worker", "solaris", None),
    ("project", "lvm", "llvm"), ("path", "llvm/lib/Analysys", "llvm/lib/Analysis"),
    ("pr", "101", None), ("pr", "0", None), ("pr", "2*", None)])
def test_a_value_that_matches_nothing_gets_one_warning(bot, key, value, closest):
    bot.load(report(), created(100), blame())
    [warning] = export_warnings(bot, f"--{key}", value, "--builder", "linux")
    assert warning.endswith(f'--{key} "{value}" matches nothing in the store'
                            + (f'; did you mean "{closest}"?' if closest else ""))


# Upgrading from format 1


def dump(bot):
    """The rows of each table, and the names of the indexes and triggers."""
    tables = {name: rows(bot, f"SELECT * FROM {name}")
              for name, in rows(bot, "SELECT name FROM sqlite_master WHERE type = 'table'")}
    return tables, set(rows(bot, "SELECT name FROM sqlite_master WHERE type != 'table' "
                                 "AND sql NOT NULL"))


def change(bot, statement):
    with closing(sqlite3.connect(bot.db)) as store, store:
        store.execute(statement)


def test_the_upgrade_keeps_every_row_serial_and_index(bot, smtp):
    release.restore(bot, smtp)
    change(bot, "UPDATE sqlite_sequence SET seq = 500 WHERE name = 'reports'")
    # The upgrade rewrites a reason that names the server, which test_release2.py checks.
    change(bot, "UPDATE recipients SET suspended = 'no such user' WHERE suspended NOT NULL")
    old_tables, old_names = dump(bot)
    bot("backup", "copy.db")  # It migrates, but reads no mail again.
    tables, names = dump(bot)
    assert rows(bot, "PRAGMA user_version") == [(3,)]
    assert all(str(name).count("site_") for name in old_names - names)  # only the site's mark goes
    del old_tables["site_mark"]
    for name in ("commits", "pull_facts"):
        old_tables[f"all_{name}"] = old_tables.pop(name)
    # Episodes hold the recoveries, and what is still to be asked follows from them.
    del old_tables["questions"]
    tables["recoveries"] = rows(bot, "SELECT report, CASE state WHEN 1 THEN 'red' WHEN 2 THEN "
                                     "'green' END, url, time, next_passed FROM episodes")
    assert rows(bot, "SELECT report FROM episodes WHERE listed_until != -1") == [(3,)]
    assert rows(bot, "PRAGMA foreign_key_check") == []
    for name, old in old_tables.items():
        assert {row[:len(old[0])] for row in tables[name]} == set(old), name
    bot.load(report(120))
    assert rows(bot, "SELECT serial FROM reports WHERE pr = 120") == [(501,)]
    assert rows(bot, "SELECT seq FROM sqlite_sequence WHERE name LIKE '%reports'") == [(501,)]


def test_after_the_upgrade_a_released_report_is_known_and_its_number_can_be_used_again(bot, smtp):
    release.restore(bot, smtp)
    count = len(bot.builds())
    bot.now = "2026-09-01"
    bot.load(blame(number=101, time="2026-03-04T00:00"), report(101, time="2026-05-01T00:00"))
    assert len(bot.builds()) == count
    bot.load(report(900, number=101, time="2026-08-01T00:00"))
    assert len(bot.builds()) == count + 1


def test_a_dry_run_leaves_an_old_store_as_it_is(bot, smtp):
    release.restore(bot, smtp)
    before = bot.db.read_bytes()
    assert "Subject:" in bot("send", "--dry-run", now="2026-03-09T08:00Z").stdout
    bot("check")
    assert bot.db.read_bytes() == before and list(bot.db.parent.glob("*.bak")) == []


def test_an_old_store_that_is_read_only_can_be_read_but_not_changed(smtp):
    # Root may write anything, so then another user runs the program, from a place it can reach.
    user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        bot = Bot(Path(home))
        release.restore(bot, smtp)
        before = bot.db.read_bytes()
        reader = {"user": user, "executable": shutil.copy(PROGRAM, home)}
        bot.env["ASAN_OPTIONS"] += ":detect_leaks=0"  # it cannot trace itself as another user
        for path in [bot.home, *bot.home.rglob("*")]:
            path.chmod(0o555)
        digest = bot.json("digest", "--all", **reader)
        bot("unsubscribe", ADA.address, code=74, **reader)
        bot("run", code=74, **reader)
        assert bot.db.read_bytes() == before and smtp.connections == 0
        for path in [bot.home, *bot.home.rglob("*")]:
            path.chmod(0o700)
        assert digest["prs"] and digest == bot.json("digest", "--all")
