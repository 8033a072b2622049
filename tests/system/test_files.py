"""Mail in files, folders and pipes. tests/unit/source_*_test.c hold the finer points."""
import gzip
import html
import os
import resource
import threading
from email import message_from_bytes
from email.policy import default

import pytest

import mails
from mails import report
from rig import need_shared, seeded
from sources import archived, duplicates, prs

REPORT = report(7, title="Fold <x> & y", log=mails.compile_log() + "\nFrom here on, noise")
MAIL = message_from_bytes(REPORT, policy=default)
SUBJECT, BODY = str(MAIL["Subject"]), MAIL.get_content()
MBOX = mails.mbox([mails.comment(7, "bo", "Fine."), REPORT])
LINKS = "Previous message: x\nNext message: y\nMessages sorted by: [ date ] [ thread ]\n"
SENDER, DATE = "CI via list", "Tue Mar  3 04:00:00 PST 2026"
FORMS = {
    "eml": REPORT,
    "mbox": MBOX,
    "windows": MBOX.decode().replace("\n", "\r\n").encode("utf-8-sig"),
    "padded mbox": MBOX.replace(b"\n", b"  \n"),
    "padded eml": REPORT.replace(b"\n", b" \t\r\n"),
    "gzip": gzip.compress(gzip.compress(MBOX)),
    "pipermail": archived(REPORT),
    "saved": f"{SUBJECT}\n\n[{SENDER}]\n{BODY}",
    "copied": f"{SUBJECT}\n{SENDER} list at example.org\n{DATE}\n\n{LINKS}{BODY}\n{LINKS}",
    "page": f"<HTML><H1>{html.escape(SUBJECT)}</H1><B>{SENDER}</B><BR><I>{DATE}</I>"
            f"<!--beginarticle--><PRE>{html.escape(BODY)}</PRE></HTML>",
    "body": BODY,
    "digest": f"Send list mailing list submissions to\n\tlist@example.org\n\n{'-' * 70}\n\n"
              f"Message: 1\nSubject: {SUBJECT}\n\n{BODY}\n{'-' * 30}\n\nEnd of list Digest\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_report_from_a_file_or_standard_input(bot, form):
    bot.now = mails.NOON
    [expected] = bot.json("digest", bot.write("plain", REPORT))["prs"]
    path = bot.write("misleading.zip", FORMS[form])
    for digest in (bot.json("digest", path), bot.json("digest", "-", stdin=path.read_bytes())):
        [pr] = digest["prs"]
        assert (pr["number"], pr["failures"]) == (7, expected["failures"])
        assert form == "body" or pr["title"] == expected["title"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("layers", [0, 1, 2])
def test_explain_reads_a_log_in_every_form(bot, encoding, layers):
    content = "a.c:1:2: error: no ‘x’ here\r\n".encode(encoding)
    for _ in range(layers):
        content = gzip.compress(content[:9]) + gzip.compress(content[9:])
    path = bot.write("log.gz", content)
    for [cause] in (bot.json("explain", path), bot.json("explain", "-", stdin=content)):
        assert (cause["file"], cause["line"]) == ("a.c", 1)
        assert "no ‘x’ here" in cause["summary"]


def test_a_folder_of_every_form_gives_one_report_and_names_the_strays(bot):
    for form, content in FORMS.items():
        bot.write(f"saved/{form}/file", content)
    bot.write("saved/photo", b"\x89PNG\r\n\x1a\n\0\0")
    [warning] = bot("import", "saved").stderr.splitlines()
    assert "saved/photo holds no mail: it is binary data" in warning
    assert len(bot.builds()) == 1


def test_the_real_saved_pages_are_read(bot):
    bot("import", *need_shared("data/real").glob("pr*.txt"))
    assert prs(bot) == [105473, 120455, 208009]


def test_a_named_pipe_is_read(bot):
    pipe = bot.home / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=(MBOX,), daemon=True).start()
    bot("import", pipe)
    assert prs(bot) == [7]


def test_a_truncated_gzip_gives_what_it_had_and_says_so(bot):
    packed = gzip.compress(mails.mbox([report(1), mails.comment(1, "bo", "Long.\n" * 99)]), 0)
    message = bot("import", bot.write("cut.gz", packed[:-99]), code=65).stderr
    assert "cut.gz: the gzip data is cut short" in message
    assert prs(bot) == [1]


def test_an_empty_path_is_an_error_only_when_it_is_named(bot):
    for folder in ("cur", "new", "tmp"):
        (bot.home / "Maildir" / folder).mkdir(parents=True)
    bot.configure(source_mbox={"url": bot.write("mbox", "")},
                  source_maildir={"url": bot.home / "Maildir"})
    assert bot("fetch").stderr == ""
    assert "mbox is empty" in bot("check").stdout
    assert "mbox holds no mail: it is empty" in bot("import", "mbox", code=65).stderr
    assert "Maildir holds no mail" in bot("import", "Maildir", code=65).stderr
    assert "standard input holds no mail" in bot("import", "-", code=65).stderr
    assert "cannot read nowhere" in bot("import", "nowhere", code=66).stderr
    assert "cannot read ftp://" in bot("import", "ftp://localhost/x", code=66).stderr


def test_check_tells_mail_from_other_files(bot):
    bot.configure(source_good={"url": bot.write("good", MBOX)},
                  source_bad={"url": bot.write("bad", mails.compile_log())})
    output = bot("check", code=65).stdout
    assert "of mail" in output and "bad holds no mail" in output


def test_a_watched_mbox_and_maildir_give_each_mail_once(bot):
    mbox = bot.write("mbox", mails.mbox([report(1)]))
    first = bot.write("Maildir/new/1772539200.a", report(2))
    (bot.home / "Maildir/cur").mkdir()
    bot.configure(source_mbox={"url": mbox}, source_maildir={"url": bot.home / "Maildir"})
    bot("fetch")
    appended = mails.mbox([report(3)])
    for part in (appended[:-205], appended[-205:]):
        with mbox.open("ab") as file:
            file.write(part)
        assert bot("fetch").stderr == ""
    first.rename(bot.home / "Maildir/cur/1772539200.a:2,S")
    os.utime(bot.write("Maildir/new/1000000000.b", report(4)), (0, 0))
    bot("fetch")
    assert (prs(bot), duplicates(bot)) == ([1, 2, 3, 4], 0)
    assert "up to mail 2" in bot("status").stdout


@pytest.mark.parametrize("limit", [700_000, 1_800_000])
def test_no_cursor_passes_a_batch_that_could_not_be_stored(bot, limit):
    draw = seeded()
    logs = (mails.compile_log() + "\n" + draw.randbytes(30_000).hex("\n", 40) for _ in range(80))
    mbox = bot.write("mbox", mails.mbox([report(n + 1, log=log) for n, log in enumerate(logs)]))
    bot.configure(source_mbox={"url": mbox})
    bot("fetch", code=74,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert len(prs(bot)) < 80
    bot("fetch")
    assert (prs(bot), duplicates(bot)) == (list(range(1, 81)), 0)


@pytest.mark.parametrize("encoding, line", [("utf-16", 1), ("utf-16-le", 1), ("cp1252", 2)])
def test_a_config_that_is_not_utf_8_is_refused_with_its_line(bot, encoding, line):
    path = bot.write("odd.conf", "[digest]\r\nsubject_prefix = “CI”\r\n".encode(encoding))
    assert f"odd.conf:{line}: this line is not UTF-8" in bot("-c", path, "status", code=78).stderr


def test_mail_or_a_log_that_is_not_utf_8_is_named(bot):
    wide = bot.write("wide", MBOX.decode().encode("utf-16"))
    assert "UTF-16" in bot("import", wide, code=65).stderr
    assert "save it as UTF-8" in bot("explain", wide, code=65).stderr
    page = bot.write("page", FORMS["saved"].replace("Fold", "Café").encode("cp1252"))
    assert "page:1: this line is not UTF-8" in bot("import", page).stderr
    assert prs(bot) == [7]


@pytest.mark.parametrize("separator", [
    "From 1700000000@xxx", "From MAILER-DAEMON", "From ada at example.org",
    "From ada@example.org 2026-03-03T12:00:00Z", "From ada mar. 3 mars 12:00:00 2026"])
def test_separators_need_no_date_and_prose_is_none(bot, separator):
    log = "From here\nerror: one\n\nFrom main:\nFrom: a\n\nFrom there\nFrom: a\nand so on"
    messages = [report(pr, log=f"{log}\n{mails.compile_log()}", cte="8bit") for pr in (1, 2)]
    path = bot.write("list", b"".join(b"%s\n%s\n" % (separator.encode(), m) for m in messages))
    assert "read 2 mails: 2 reports" in bot("-v", "import", path).stderr
