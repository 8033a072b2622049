"""Input past a limit is refused by name, the other mail goes on, and memory stays bounded."""
import base64
import gzip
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


COMMIT = mails.commit(7, message="MESSAGE").decode().split("\n\n", 1)[1].replace("=\n", "")
HOSTILE = {
    "a huge report": (lambda: report_with(("y" * 99 + "\n") * 400_000), "16 MiB"),
    "a huge line": (lambda: report_with("a.cpp:1:1: error: " + "/x" * 4 * MIB), ""),
    "forwards in forwards": (lambda: forwarded(report(7), 20_000), "limit of 16"),
    "large forwards in forwards": (
        lambda: forwarded(report_with(("x" * 99 + "\n") * 140_000), 15),
        "",
    ),
    "many parts": (lambda: multipart("--b\n\nx\n" * 1_000_000), "limit"),
    "many headers": (
        lambda: plain("llvm-ci wrote:", "A: b\n" * 1_000_000 + "Subject: x"),
        "set it aside",
    ),
    "many inner headers": (lambda: multipart("--b\n" + "A: b\n" * 2_000_000 + "\nx"), "limit"),
    "a huge subject": (
        lambda: plain("llvm-ci wrote:", "Subject: " + "[a] =?utf-8?b?QQ==?=\n " * 200_000 + "x"),
        "",
    ),
    "nested address groups": (
        lambda: report(7).replace(b"Reply-To:", b"Reply-To:" + b"a:" * 100_000),
        "",
    ),
    "many fences": (lambda: report_with("```\n" * MIB), ""),
    "many references": (
        lambda: plain(COMMIT.replace("MESSAGE", "Reverts " + "#1 fix error " * 100_000)),
        "",
    ),
    "a long blamelist": (
        lambda: plain(
            mails.blame()
            .decode()
            .split("\n\n", 1)[1]
            .replace("Blamelist:", "Blamelist:" + " a" * MIB)
        ),
        "",
    ),
    "a digest of separators": (
        lambda: mail("x Digest, Vol 1, Issue 1", ("-" * 30 + "\n\nMessage: 1\n") * 100_000),
        "",
    ),
    "base64 of NULs": (
        lambda: plain(
            base64.encodebytes(b"llvm-ci wrote:" + bytes(8 * MIB)).decode(),
            "Content-Transfer-Encoding: base64",
        ),
        "set it aside",
    ),
}


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_mail_does_not_stop_the_next(bot, case):
    make, named = HOSTILE[case]
    assert named in bot.load(make(), report(), preexec_fn=capped).stderr
    assert GOOD in bot.builds()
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
