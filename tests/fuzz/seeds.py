"""usage: seeds.py TARGET FOLDER. Writes a fuzz target's first corpus."""
import gzip
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/system"))

import mails  # noqa: E402
from test_recognise import FORMS, summary  # noqa: E402


def letters():
    return [
        *FORMS.values(),
        mails.blame(),
        mails.created(1),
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


SEEDS = {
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
