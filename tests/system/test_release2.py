"""What the release of store format 2 stored opens whole, and nothing is mailed twice."""
import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest

import mails
import release
import release2
from buildbot_mock import BuildbotMock
from rig import Bot
from site_reader import Page
from subscriptions import ADA, BO, subscribers, visit
from test_release import assert_holds, known, reports

CY = "cy@example.org"
ANSWERS = release2.answers()


@pytest.fixture
def ci(bot, smtp):
    with BuildbotMock() as mock:
        release2.restore(bot, smtp, mock)
        yield mock


def incidents(digest):
    return [known(each, "verdict state kind test first last builders prs culprit closed_by reply")
            | {"suspects": [suspect["pr"] for suspect in each["suspects"]]}
            for each in digest["incidents"]]


def test_the_store_opens_with_every_report_incident_and_subscriber(bot, ci):
    released = json.loads(json.dumps(ANSWERS["digest"]).replace(
        ANSWERS["buildbot"], ci.url.removeprefix("http://")))
    digest = bot.json("digest", "--all")
    assert_holds(reports(digest), reports(released))
    assert incidents(digest) == incidents(released)
    for key in ("name", "red_now", "red_since", "last_green"):
        assert [each.get(key) for each in digest["builders"]] == [
            each.get(key) for each in released["builders"]]
    assert_holds(subscribers(bot), {each["address"]: each for each in ANSWERS["subscribers"]})
    assert bot.db.with_name("botdigest.db.v2.bak").exists()


def test_only_the_waiting_mail_goes_out_once_and_with_the_same_bytes(bot, smtp, ci):
    with closing(sqlite3.connect(bot.db)) as store:
        [(waiting,)] = store.execute("SELECT mail FROM outbox_mails")
    bot("import", "list.mbox")
    for clock in ("01:00", "01:06", "03:00", "23:00"):
        bot("run", now=f"2026-03-04T{clock}Z")
    [mail] = smtp.take()
    assert (mail.recipients, mail.raw) == ([CY], re.sub(r"\r?\n", "\r\n", waiting).encode())


def test_watching_goes_on_and_the_alert_gets_its_follow_up(bot, smtp, ci):
    ci.change(110, 'Revert "Change 101"', "Reverts llvm/llvm-project#101", "2026-03-04T00:30",
              mails.DI, [release2.RANGES])
    release2.build(ci, "linux", "2026-03-04T00:40")
    for clock in ("01:00", "01:06"):
        bot("run", now=f"2026-03-04T{clock}Z")
    [alert] = [each for each in ANSWERS["sent"] if (each["to"], each["kind"]) == (ADA, "alert")]
    [follow_up] = [mail for mail in smtp.take() if mail.recipients != [CY]]
    assert (follow_up.recipients, follow_up["In-Reply-To"]) == ([ADA], alert["id"])
    assert "#110" in follow_up.text and len(bot.builds()) == len(reports(ANSWERS["digest"]))


def test_the_mailed_links_and_the_sites_pages_still_work(bot, ci):
    bot("run")
    site = bot.home / "site"
    assert [path for path in ANSWERS["site"] if not (site / path).is_file()] == []
    for mail in ANSWERS["sent"]:
        for link in mail["links"]:
            parts = urlsplit(link)
            if link.startswith(release.SITE):
                page = Page(site / (parts.path.removeprefix("/digest/") or "index.html"))
                assert not parts.fragment or parts.fragment in page.ids
            elif parts.query:
                assert mail["to"] in visit(bot, parts.query).words
    [query] = {urlsplit(link).query for mail in ANSWERS["sent"] for link in mail["links"]
               if mail["to"] == BO and "?unsubscribe=" in link}
    visit(bot, query, {"List-Unsubscribe": "One-Click"})
    assert list(subscribers(bot)) == [ADA, CY]


def schema(path):
    """Everything that SQLite says of the tables, whatever statements made them."""
    with closing(sqlite3.connect(path)) as store:
        found = {}
        for kind, name, text in store.execute("SELECT type, name, sql FROM sqlite_master"):
            found[name] = " ".join((text or "").split()) if kind != "table" else [
                store.execute(f"SELECT * FROM pragma_table_list('{name}')").fetchall(),
                store.execute(f"PRAGMA table_info({name})").fetchall(),
                store.execute(f"PRAGMA foreign_key_list({name})").fetchall(),
                "AUTOINCREMENT" in text]
        return found


@pytest.mark.parametrize("folder", [release.FOLDER, release2.FOLDER], ids=["format1", "format2"])
def test_a_migrated_store_has_the_schema_of_a_new_one(tmp_path, folder):
    bot = Bot(tmp_path)
    with closing(sqlite3.connect(tmp_path / "old.db")) as store:
        store.executescript((folder / "store.sql").read_bytes().decode())
    for name in ("old.db", "new.db"):
        bot("--db", name, "import", bot.mbox(mails.commit(1)))
    assert schema(tmp_path / "old.db") == schema(tmp_path / "new.db")


def test_the_smtp_servers_url_is_removed_from_an_old_suspension(bot, smtp):
    release.restore(bot, smtp)
    with closing(sqlite3.connect(bot.db)) as store, store:
        store.execute("UPDATE recipients SET suspended = ? WHERE address = ?",
                      ("SMTPS://me:secret@mail.example.org:465: 550 No such user", ADA))
    assert subscribers(bot)[ADA]["suspended"] == "the mail server: 550 No such user"
