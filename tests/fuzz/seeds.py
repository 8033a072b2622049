"""usage: seeds.py TARGET FOLDER. Writes a fuzz target's first corpus."""
import gzip
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests/rigs"), str(ROOT / "tests/system")]

import mails  # noqa: E402
import test_gateways as gateways  # noqa: E402
from test_recognise import FORMS, summary  # noqa: E402


MARKS = list(zip(gateways.BANNERS, gateways.TAGS))
STOCK = (
    f"A new failure has been detected on builder a b <{gateways.URL}> while building llvm.\n\n"
    "Information:\nBuild state: failed\nWorker: w\nBlamelist: a, b\n\nSteps:\n- 1: x ( failure )\n"
)


def links():
    wrappers = [*gateways.WRAPPERS.values(), *gateways.NOTED.values()]
    return [f"See {outer(inner(gateways.URL))}." for outer in wrappers for inner in wrappers]


def refusals():
    return [
        "4 BAD Request is throttled. Suggested Backoff Time: 1200 milliseconds\r\n",
        "* NO [ALERT] Too many connections; try again in 2 minutes\r\n1 NO [LIMIT] no\r\n",
        "* 1 FETCH (UID 1 BODY[] {3}\r\nabc\r\n)* BYE AccessTokenExpired\r\n",
    ]


def letters():
    return [
        *FORMS.values(),
        *(gateways.changed(mails.report(), banner, tag) for banner, tag in MARKS),
        *(gateways.changed(mails.blame(), "Take care.", form=form) for form in ("html", "parts")),
        *gateways.NO_REPORTS,
        mails.mail("Build Failure: a b", STOCK),
        mails.blame(),
        mails.created(1),
        mails.comment(1, "ada", "> No.\n\n/botdigest fixed-by 2"),
        summary("Ada (ada)"),
        mails.commit(2, 'Reapply "Fold (#1)"', "This reverts commit 0123abc. Fixes #3."),
    ]


def mailboxes():
    mbox = mails.mbox(letters()[-5:])
    page = "[llvm] Fold (PR #1)\n\n[CI]\n" + mails.report_body(1, "b", mails.build_url("b", 1), "x")
    return [
        *letters(),
        mbox,
        mbox.replace(b"\n", b"\r\n"),
        mbox.replace(b" Tue Mar  3 12:00:00 2026", b""),
        gzip.compress(mbox),
        page,
        page.encode("utf-16"),
        f"<HTML><H1>Fold (PR #1)</H1><PRE>{page}</PRE>",
    ]


def logs():
    samples = [path.read_bytes() for path in (ROOT / "tests/logs").rglob("*") if path.is_file()]
    return [
        mails.compile_log(),
        mails.lit_log(),
        *(text[at:][:2000] for text in samples for at in range(0, len(text), 1500)),
    ]


def answers():
    named = {"revision": "a1" * 20, "scheduler": "main:llvm", "branch": "main", "workername": "w"}
    build = {"buildid": 7, "builderid": 2, "number": 3, "started_at": 1772500000, "results": 2,
             "complete": True, "complete_at": 1772500900,
             "properties": {name: [value, "Build"] for name, value in named.items()}}
    change = {**named, "changeid": 4, "author": "Ada <ada@example.org>", "project": "llvm",
              "comments": 'Revert "Fold (#1)" (#2)\n\nReverts #1', "files": ["llvm/test/a.ll"],
              "repository": mails.REPOSITORY, "when_timestamp": 1772500000,
              "sourcestamp": {"created_at": 1772500060}}
    return [json.dumps(build), json.dumps(change), *logs()[:20]]


def templates():
    return [
        "{{=< >=}}<#wrap><#l> <>p>\n</l><a></wrap>",
        "{{#command}}" + "{{{a}}} " * 9 + "{{/command}}",
        *(path.read_bytes() for path in (ROOT / "templates").glob("*.*")),
    ]


def configs():
    sample = subprocess.run(
        ["./botdigest", "-c", "-", "init"], capture_output=True, check=True
    ).stdout
    settings = b"\n".join(line.lstrip(b"#") for line in sample.splitlines() if line[:2] != b"# ")
    return [sample, *(b"[" + section for section in settings.split(b"\n["))]


def commands():
    token = "c" + "0" * 48
    bounce = (
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; x\n\n"
        "Final-Recipient: rfc822; a@example.org\nAction: failed\nStatus: 5.1.1\n\n"
        "--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: <a@example.org>\n--b--\n"
    )
    start = "From: a@example.org\n"
    return [
        f'{start}Subject: Re: confirm {token}\n\nsubscribe --author "A B" weekly\n> show\n-- \nA',
        f"{start}References: <a@example.org>\n\nCI wrote:\n> n{token[1:]}i{token[-12:]}\n\non it",
        f"{start}Content-Type: text/html\n\n<p>unsubscribe&nbsp;rule 2<blockquote>{token}</p>",
        f"{start}Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        + bounce,
        f"{start}Content-Type: multipart/report; report-type=feedback-report; boundary=b\n\n"
        "--b\nContent-Type: message/feedback-report\n\nFeedback-Type: abuse\n\n"
        "--b\nContent-Type: text/rfc822-headers\n\nDate: 4 Mar 2026 00:05 +0000\n"
        f"List-Unsubscribe: <https://example.org/?unsubscribe=u{token[1:]}>\n--b--\n",
    ]


def notes():
    return ["I'm on it!", '"not mine"', "/botdigest caused-by #99", "Fixed by PR 105.", "issue: 7"]


def requests():
    part = '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\nx\r\n--b--\r\n'
    return [
        "GET\nmanage=m00&a=%41\n\n",
        "POST\n\napplication/x-www-form-urlencoded\naddress=a%40example.org&kind=link&kind=a+b",
        f"POST\nunsubscribe=u0\nmultipart/form-data; boundary=b\n{part}",
    ]


def sheets():
    return [
        'sep=;\nE-mail;Builder;Every;At;Timezone\n"A <a@example.org>";"a*, b";week;8:30 AM;UTC\n',
        "a@example.org\t--author ada\n",
    ]


SEEDS = {
    "buildbot": answers,
    "command": commands,
    "note": notes,
    "link": links,
    "refusal": refusals,
    "cgi": requests,
    "sheet": sheets,
    "mailbox": mailboxes,
    "report": letters,
    "cause": logs,
    "mustache": templates,
    "config": configs,
}

folder = Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(SEEDS[sys.argv[1]]()):
    (folder / f"seed{number}").write_bytes(seed if isinstance(seed, bytes) else seed.encode())
