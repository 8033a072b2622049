"""The command line, the config file and the store's file."""
import os
import pty
import re
import sqlite3
import subprocess

import pytest

import mails
from mails import report
from rig import PROGRAM, ROOT


def commands(bot):
    listing = bot("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"(?m)^  (\w+)", listing)


def test_every_command_has_help_with_examples_and_a_place_in_the_manual(bot):
    manual = (ROOT / "docs/botdigest.1").read_text().replace("\\-", "-")
    shared, rest = manual.split(".SH COMMANDS")
    entries = {entry.split()[1]: entry for entry in rest.split(".SH")[0].split(".TP\n")[1:]}
    assert sorted(entries) == sorted(commands(bot))
    assert len(commands(bot)) >= 17 and re.fullmatch(r"botdigest \d\S+\n", bot("--version").stdout)
    for command in commands(bot):
        text = bot(command, "--help").stdout
        assert f"Usage:\n  botdigest {command}" in text and "Examples:" in text
        for option in re.findall(r"(?m)^  (?:-., )?(--[\w-]+)", text):
            assert option in shared or option in entries[command], command


def test_every_setting_has_a_place_in_the_manual(bot):
    manual = (ROOT / "docs/botdigest.conf.5").read_text()
    keys = re.findall(r"(?m)^#?(\w+) = ", bot("-c", "-", "init").stdout)
    assert (
        len(keys) > 40
        and [key for key in keys if not re.search(rf"(?m)^\.B.*\b{key}\b", manual)] == []
    )


@pytest.mark.parametrize(
    "words, code, said",
    [
        ("", 64, "no command"),
        ("digets", 64, 'did you mean "digest"'),
        ("digest --frob", 64, "--frob"),
        ("digest --format pdf", 64, "pdf"),
        ("digest --since soon", 64, "soon"),
        ("digest --all --date today", 64, "choose one"),
        ("digest --kind odd", 64, "odd"),
        ("digest --since 1d --until 2d", 64, "later than"),
        ("--now never status", 64, "never"),
        ("digest https://example.org/", 64, "import"),
        ("explain", 64, "PATH"),
        ("status now", 64, "now"),
        ("digest absent", 66, "absent"),
        ("explain absent", 66, "absent"),
        ("import absent", 66, "absent"),
        ("digest empty", 65, "empty"),
        ("explain empty", 65, "empty"),
        ("explain binary", 65, "binary"),
        ("run", 78, "botdigest init"),
        ("-c absent digest", 78, "absent"),
        ("--db binary status", 74, "damaged"),
    ],
)
def test_a_mistake_gets_its_exit_code_and_a_message(bot, words, code, said):
    bot.write("empty", b"")
    bot.write("binary", bytes(range(256)) * 9)
    done = bot(*words.split(), code=code)
    assert said in done.stderr and done.stdout == ""


def test_digest_of_files_stores_nothing_and_one_bad_file_does_not_stop_the_rest(bot):
    done = bot("digest", "absent", "-", stdin=report(), code=66)
    assert "#100" in done.stdout and list(bot.home.iterdir()) == []


def test_global_options_work_after_the_command_and_utf8_under_the_c_locale(bot):
    bot("import", bot.mbox(report(author=mails.ADA._replace(name="José Example"))), "--db", "x.db")
    digest = bot.json("digest", "--author", "JOSÉ*", "--db", "x.db", "--now", "2026-03-04T12:00")
    assert (digest["since"], digest["totals"]["reports"]) == ("2026-03-03T12:00:00Z", 1)
    assert bot.json("--db", "x.db", "--now", "2026-03-04T12:01", "digest")["prs"] == []


def test_a_report_read_this_second_is_in_the_default_window(bot):
    bot.now = "2026-03-01"
    bot.load(report())
    assert bot.json("digest")["totals"]["reports"] == 1


def test_init_writes_a_config_that_checks_and_is_never_overwritten(bot):
    bot("init")
    assert "FAILED" not in bot("check").stdout and not bot.db.parent.exists()
    assert re.search(r"(?m)^stale_after = .*\n.*\n#trust = ", bot.config.read_text())
    assert "--force" in bot("init", code=78).stderr
    assert "nothing to do" in bot("run", code=78).stderr


def test_a_secret_that_anyone_can_read_is_refused(bot, smtp):
    bot.mail_through(
        smtp, smtp={"user": "me", "password_file": bot.write("secret", "hunter2", 0o644)}
    )
    assert "chmod" in bot("check", code=78).stdout
    bot.mail_through(smtp, smtp={"user": "me", "password": "hunter2"})
    bot.config.chmod(0o644)
    assert "chmod" in bot("check", code=78).stderr


@pytest.mark.parametrize(
    "change, said",
    [("PRAGMA user_version = 999", "newer"), ("PRAGMA application_id = 1", "another program")],
)
def test_a_newer_or_foreign_store_is_refused_untouched(bot, change, said):
    bot.load(report())
    store = sqlite3.connect(bot.db)
    store.execute(change)
    store.close()
    before = bot.db.read_bytes()
    assert said in bot.load(report(101), code=78).stderr and bot.db.read_bytes() == before


def test_long_work_shows_progress_on_a_terminal_only(bot):
    path = [bot.write(f"mail/{n}.eml", report(n)) for n in range(1, 50)][0].parent
    ours, theirs = pty.openpty()
    subprocess.run(bot.command("import", path), stderr=theirs, env=bot.env, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "%" in shown and "49 new reports" in shown
    assert bot("import", path).stderr == ""


def test_output_that_cannot_be_written_is_an_error(bot):
    assert "No space left" in bot("digest", bot.mbox(report()), "-o", "/dev/full", code=74).stderr


def completions(bot, typed):
    script = (
        f'. "$1"; COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}; _botdigest "$2"; '
        'echo "${COMPREPLY[@]}"'
    )
    command = ["bash", "-c", script, "-", ROOT / "contrib/botdigest.bash", PROGRAM]
    return subprocess.check_output(command, env=bot.env, text=True).split()


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("botdigest ex", "explain export"),
        ("botdigest -v send --dr", "--dry-run"),
        ("botdigest export --format s", "site"),
    ],
)
def test_bash_completes_commands_options_and_values(bot, typed, offered):
    assert completions(bot, typed) == offered.split()


@pytest.mark.parametrize("typed", [
    "digest --format", "digest --by", "digest --kind", "digest --verdict", "export --format",
    "explain - --format", "show 1 --format", "good --format", "status --format",
    "subscribers --format", "subscribe a@example.org --format", "subscribe a@example.org --every"])
def test_bash_offers_the_values_that_an_option_takes(bot, typed):
    refusal = bot(*typed.split(), "xyzzy", code=64).stderr.splitlines()[0]
    taken = re.findall(r"\w+", refusal.split("xyzzy")[1])
    offered = completions(bot, f"botdigest {typed} ''")
    assert offered and offered == [word for word in taken if word not in ("choose", "from", "or")]
