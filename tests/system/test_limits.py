"""Input past a limit is refused by name, the other mail goes on, and memory stays bounded."""
import base64
import gzip
import html
import resource

import pytest

import mails
from mails import mail, report
from rig import SANITIZED

MIB = 1 << 20
GOOD = mails.build_url("linux", 100)


def capped():
    """A backstop, far above what linear work takes."""
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120) if SANITIZED else (30, 30))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (200 * MIB, 200 * MIB))


def plain(body, headers="Subject: [llvm] Odd (PR #7)"):
    return f"From: a@example.org\n{headers}\n\n{body}\n".encode()


def report_with(log):
    return plain(mails.report_body(7, "odd", mails.build_url("odd", 7), log))


def forwarded(inner, times):
    return b"From: a@example.org\nContent-Type: message/rfc822\n\n" * times + inner


def multipart(parts):
    return plain(parts, "Content-Type: multipart/mixed; boundary=b")


def attached(headers):
    return multipart(f"--b\nContent-Type: message/rfc822\n\n{headers}\n\nx\n--b--")


def encoded_part(inner):
    return ("--b\nContent-Type: a/b; name=a.eml\nContent-Transfer-Encoding: base64\n\n"
            + base64.encodebytes(inner).decode())


def numbered(form, count=800_000):
    return "".join(map(form.format, range(count)))


def html_report(markup):
    text = html.escape(mails.report_body(7, "odd", mails.build_url("odd", 7), "error: odd"))
    return plain(f"<pre>{text}</pre>{markup}", "Content-Type: text/html")


COMMIT = mails.commit(7, message="MESSAGE").decode().split("\n\n", 1)[1].replace("=\n", "")
BLAME = mails.blame().decode().split("\n\n", 1)[1]
READ, SET_ASIDE, IGNORED = (1, 0), (0, 1), (0, 0)
# Each case makes a mail, and gives its numbers of reports and of mails set aside, and the warning.
HOSTILE = {
    "a huge report": (lambda: report_with(("y" * 99 + "\n") * 400_000), READ, "16 MiB"),
    "a huge line": (lambda: report_with("a.cpp:1:1: error: " + "/x" * 4 * MIB), READ, None),
    "forwards in forwards": (lambda: forwarded(report(7), 100), SET_ASIDE, "limit of 16"),
    "many forwards in forwards": (
        lambda: forwarded(report(7), 20_000), SET_ASIDE, "limit of 50000"),
    "large forwards in forwards": (
        lambda: forwarded(report_with(("x" * 99 + "\n") * 140_000), 15), READ, None),
    "many parts": (lambda: multipart("--b\n\nx\n" * 1_000_000), SET_ASIDE, "limit of 50000"),
    "many headers": (
        lambda: plain("llvm-ci wrote:", "A: b\n" * 1_000_000 + "Subject: x"),
        SET_ASIDE, "set it aside"),
    "many inner headers": (
        lambda: multipart("--b\n" + "A: b\n" * 2_000_000 + "\nx"), SET_ASIDE, "limit of 50000"),
    "a huge subject": (
        lambda: plain("llvm-ci wrote:", "Subject: " + "[a] =?utf-8?b?QQ==?=\n " * 200_000 + "x"),
        SET_ASIDE, "set it aside"),
    "nested address groups": (
        lambda: report(7).replace(b"Reply-To:", b"Reply-To:" + b"a:" * 100_000), READ, None),
    "many fences": (lambda: report_with("```\n" * MIB), READ, None),
    "many references": (
        lambda: plain(COMMIT.replace("MESSAGE", "Reverts " + "#1 fix error " * 100_000)),
        IGNORED, None),
    "a long blamelist": (
        lambda: plain(BLAME.replace("Blamelist:", "Blamelist:" + " a" * MIB)), READ, None),
    "a digest of separators": (
        lambda: mail("x Digest, Vol 1, Issue 1", ("-" * 30 + "\n\nMessage: 1\n") * 100_000),
        SET_ASIDE, "limit of 50000"),
    "many attributes": (lambda: html_report("<p" + numbered(" a{}") + ">"), READ, None),
    "many quoted attributes": (lambda: html_report("<p " + numbered('a{}=">"') + ">"), READ, None),
    "many tags with attributes": (
        lambda: html_report(("<p" + numbered(" a{}", 20_000) + ">") * 100), READ, None),
    "many names of tags": (lambda: html_report(numbered("<t{}/>")), READ, None),
    "many entities": (lambda: html_report(numbered("&e{};")), READ, None),
    "deep HTML": (lambda: html_report("<b>" * MIB + "</i>" * MIB), READ, None),
    "many inner addresses": (
        lambda: attached("To: " + "a@b," * MIB), SET_ASIDE, "limit of 50000"),
    "a repeated inner field": (
        lambda: attached("To: a@b\n" * 40_000), SET_ASIDE, "limit of 50000"),
    "nested inner groups": (lambda: attached("To: " + "a:" * 100_000), SET_ASIDE, "limit of 50000"),
    "many parameters": (
        lambda: multipart("--b\nContent-Type: a/b" + numbered(";\n a*{}=b")),
        SET_ASIDE, "limit of 50000"),
    "many inner mails that are each within the limit": (
        lambda: multipart(encoded_part(attached("To: a@b\n" * 280)) * 2000),
        SET_ASIDE, "limit of 50000"),
    "base64 of NULs": (
        lambda: plain(base64.encodebytes(b"llvm-ci wrote:" + bytes(8 * MIB)).decode(),
                      "Content-Transfer-Encoding: base64"),
        SET_ASIDE, "set it aside"),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_mail_does_not_stop_the_next(bot, case):
    make, outcome, warning = HOSTILE[case]
    said = bot.load(make(), report(), preexec_fn=capped).stderr
    assert (warning in said) if warning else (said == "")
    digest = bot.json("digest", "--all")
    assert GOOD in bot.builds()
    assert (digest["totals"]["reports"] - 1, len(digest["set_aside"])) == outcome
    assert "#100" in bot("digest", "--all", preexec_fn=capped).stdout
    bot.load(*(mails.own_failure(pr) for pr in range(101, 106)))  # a busy digest is cut
    assert "#100" in bot("digest", "--all", preexec_fn=capped).stdout


def test_a_gzip_bomb_is_refused_and_the_next_file_is_read(bot):
    bomb = gzip.compress(
        gzip.compress(mails.mbox([plain("x")])) + gzip.compress(bytes(16 * MIB)) * 200
    )
    done = bot("import", bot.write("bomb", bomb), bot.mbox(report()), code=65, preexec_fn=capped)
    assert "limit" in done.stderr and bot.builds() == [GOOD]


@pytest.mark.parametrize(
    "template",
    [
        "{{>digest.txt}}" * 2,
        " {{>digest.txt}}\n" + "x\n" * 400_000,
        "{{#totals}}" * 99,
        "{{#prs}}" * 40 + "{{/prs}}" * 40,
    ],
    ids=["recursion", "indentation", "nesting", "multiplication"],
)
def test_a_template_past_a_limit_is_refused_with_its_line(bot, template):
    bot.configure(digest={"templates": bot.write("t/digest.txt", template).parent})
    said = bot("digest", bot.mbox(report(), report(101)), code=78, preexec_fn=capped).stderr
    assert "digest.txt:1: " in said and "limit" in said


def test_a_config_past_the_limit_is_refused(bot):
    assert "limit" in bot("-c", "/dev/zero", "check", code=78, preexec_fn=capped).stderr
