"""What holds for any input, tried on seeded draws."""
import csv
import html.parser
import io
import json
import re
import subprocess

import pytest

import mails
from rig import ROOT, missing, rounds, seeded


def split(mbox):
    return [b"From " + mail for mail in re.split(rb"(?m)^From ", mbox)[1:]]


def test_order_and_repetition_of_input_never_change_a_digest(bot):
    draw = seeded()
    for attempt in range(rounds(1, 10)):
        bot.simulate("--days", 2, "--seed", draw.randrange(999), "--no-chatter", "--mbox", "m")
        forms = ["text", "html", "json"]
        expected = [bot("digest", "m", "--format", form).stdout for form in forms]
        messages = split((bot.home / "m").read_bytes())
        for shuffle in range(2):
            store = ["--db", f"{attempt}-{shuffle}.db"]
            for part in (
                draw.sample(messages, 300),
                draw.sample(messages, len(messages)),
                messages[::-3],
            ):
                bot("import", "-", *store, stdin=b"".join(part))
            assert [
                bot("digest", "--all", "--format", form, *store).stdout for form in forms
            ] == expected


def test_export_then_import_changes_nothing(bot):
    bot("import", ROOT / "contrib/demo.mbox")
    before = bot("digest", "--all", "--format", "json").stdout
    for words in ([], ["--digests"]):
        bot.configure(digest={"from": mails.SENDER})
        bot("export", "--format", "mbox", *words, "-o", "out.mbox")
        bot("import", "out.mbox")
        assert bot("digest", "--all", "--format", "json").stdout == before


PIECES = [
    "<script>evil()</script>",
    "<img/src=evil>",
    '"onload="evil',
    "'><evil>",
    "&lt;",
    "{{&evil}}",
    "[evil](javascript:evil)",
    "![evil](//evil)",
    "*evil*",
    "_evil_",
    "|",
    "\\",
    "<!--",
    "]]>",
    "\x1b[31m",
    "\x1b]0;evil\x07",
    "\x07",
    "\u202e",
    "\x9b",
    "=evil()",
    "$(touch${IFS}evil)",
    ";",
    "%n%s",
]


def hostile_mail(draw):
    def text():
        return "".join(draw.sample(PIECES, 3))

    def encoded():
        return (
            "=?utf-8?q?"
            + "".join(f"={byte:02X}" for byte in (text() + "\r\nBcc: x").encode())
            + "?="
        )

    messages = []
    for pr in range(1, 9):
        log = (
            draw.choice(
                [
                    mails.compile_log(f"llvm/{text()}.cpp", text()),
                    mails.lit_log(text(), text()),
                    mails.DISK_LOG + text(),
                ]
            )
            + "\n"
            + text()
        )
        body = mails.report_body(
            pr, "b" + text(), mails.build_url("b", pr), log, text(), text(), text()
        )
        messages.append(
            f"From: a@example.org\nDate: Tue, 3 Mar 2026 12:00:00 +0000\nSubject: {encoded()} "
            f"(PR #{pr})\nReply-To: {encoded()} <a@example.org>\n\n{body}".encode()
        )
    return [
        *messages,
        f"From: a@example.org\nSubject: {encoded()}\n\nllvm-ci wrote:\n{text()}\n".encode(),
        mails.commit(9, "Revert #1"),
    ]


class Markup(html.parser.HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("img", "evil", "em", "iframe")
        for name, value in attributes:
            assert not name.startswith("on") and "evil" not in name
            assert name not in ("href", "src") or not re.match(r"\s*(javascript:|//)", value)

    def handle_data(self, data):
        assert self.cdata_elem != "script" or "evil" not in data


def assert_is_only_text(output):
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", output)


@pytest.mark.parametrize("detail", [None, "full"])
@pytest.mark.parametrize("attempt", range(rounds(2, 40)))
def test_hostile_text_in_any_field_stays_text_in_every_output(bot, smtp, attempt, detail):
    try:
        from markdown_it import MarkdownIt
    except ImportError:
        missing("markdown-it")
    draw = seeded()
    draw.seed(draw.random() + attempt)
    bot.mail_through(smtp, digest={"detail": detail})
    assert_is_only_text(bot.load(*hostile_mail(draw)).stderr)
    bot("send", now="2026-03-04T01:00")
    bot("export", "--format", "site", "-o", "site")
    [mail] = smtp.take()
    markdown = bot("digest", "--all", "--format", "markdown").stdout
    pages = [
        mail.html,
        bot("digest", "--all", "--format", "html", "--by", "builder").stdout,
        MarkdownIt().enable("table").render(markdown),
        *(page.read_text() for page in (bot.home / "site").rglob("*.html")),
    ]
    for page in pages:
        Markup().feed(page)
    for output in [*pages, mail.text, markdown, bot("status").stdout, bot("show", "1").stdout]:
        assert_is_only_text(output)
    assert mail["Bcc"] is None and mail.recipients == [mails.LIST]

    rows = list(csv.reader(io.StringIO(bot("export", "--format", "csv", "-o", "-").stdout)))
    assert len(rows) == 9 and not any(cell[:1] in tuple("=+-@") for row in rows for cell in row)
    digest = json.loads(bot("digest", "--all", "--format", "json").stdout)
    assert digest["totals"]["reports"] == 8
    for failure in (failure for pr in digest["prs"] for failure in pr["failures"]):
        if failure["reproduce"]:
            words = subprocess.run(
                ["sh", "-ec", f"printf '%s\\n' {failure['reproduce']}"], cwd=bot.home
            )
            assert words.returncode == 0 and not (bot.home / "evil").exists()
