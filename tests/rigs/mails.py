"""Invented mail in the layouts of llvm-commits. Times are ISO 8601, in UTC."""
import hashlib
import re
from datetime import datetime, timezone
from email.message import EmailMessage
from email.policy import default
from email.utils import format_datetime, formataddr
from typing import NamedTuple

SENDER = "CI digest <digest@example.org>"
LIST = "commits@example.org"
MASTER = "https://ci.example.org/buildbot/"
REPOSITORY = "https://github.com/llvm/llvm-project"
NOON = "2026-03-03T12:00"


class Person(NamedTuple):
    name: str
    login: str
    address: str


def person(name):
    return Person(f"{name} Example", name.lower(), f"{name.lower()}@example.org")


ADA, BO, CY, DI = map(person, ["Ada", "Bo", "Cy", "Di"])


def moment(time):
    return datetime.fromisoformat(time).replace(tzinfo=timezone.utc)


def sha_of(what):
    return hashlib.sha1(str(what).encode()).hexdigest()


def mail(subject, body, time=NOON, sender="Someone", cte=None, **headers):
    """Other headers are keywords, with "_" for "-"; None leaves one out."""
    message = EmailMessage(default.clone(max_line_length=78))
    fields = {"From": formataddr((f"{sender} via llvm-commits", "llvm-commits@example.org")),
              "Date": time and format_datetime(moment(time)), "Subject": subject,
              "Message_ID": f"<{sha_of((subject, body, time))[:20]}@example.org>", **headers}
    for name, value in fields.items():
        if value is not None:
            message[name.replace("_", "-")] = value
    message.set_content(body, cte=cte)
    return message.as_bytes()


def build_url(builder, number, master=MASTER):
    return f"{master}#/builders/{int(sha_of(builder)[:4], 16)}/builds/{number}"


def compile_log(file="llvm/lib/Analysis/Ranges.cpp", symbol="getCost", line=71):
    return (f"FAILED: lib/Analysis/CMakeFiles/LLVMAnalysis.dir/{file.split('/')[-1]}.o\n"
            f"/b/llvm-project/{file}:{line}:10: error: use of undeclared identifier '{symbol}'\n"
            f"   {line} |   return {symbol}(I);\n      |          ^\n"
            "ninja: build stopped: subcommand failed.")


def lit_log(test="CodeGen/merge.ll", check="call void @f()"):
    return (f"{'*' * 20} TEST 'LLVM :: {test}' FAILED {'*' * 20}\nExit Code: 1\n\n"
            "Command Output (stderr):\n--\n"
            f"/b/llvm-project/llvm/test/{test}:9:10: error: CHECK: expected string not found in "
            f"input\n; CHECK: {check}\n         ^\n<stdin>:1:1: note: scanning from here\n--\n\n"
            + "*" * 20)


DISK_LOG = "fatal error: error in backend: IO failure on output stream: No space left on device"
SILENT_LOG = "[12/40] Building CXX object lib/A.cpp.o\n[13/40] Building CXX object lib/B.cpp.o"


def report_body(pr, builder, url, log, worker=None, project="llvm", step="build"):
    return (f"\nllvm-ci wrote:\n\nLLVM Buildbot has detected a new failure on builder `{builder}` "
            f"running on `{worker or 'w-' + builder}` while building `{project}` at step 6 "
            f'"{step}".\n\nFull details are available at: {url}\n\n<details>\n<summary>Here is the '
            "relevant piece of the build log for the reference</summary>\n\n"
            f"```\nStep 6 ({step}) failure: {step} (failure)\n{log}\n\n```\n\n</details>\n\n"
            f"{REPOSITORY}/pull/{pr}\n")


def report(pr=100, builder="linux", number=None, time=NOON, log=None, title=None, author=ADA,
           worker=None, project="llvm", step="build", url=None, **headers):
    """The build's number defaults to the PR's."""
    body = report_body(pr, builder, url or build_url(builder, number or pr),
                       compile_log() if log is None else log, worker, project, step)
    reply_to = author and formataddr((author.name, author.address))
    return mail(headers.pop("subject", f"[{project}] {title or f'Change {pr}'} (PR #{pr})"), body,
                time, "LLVM Continuous Integration", **{"Reply_To": reply_to, **headers})


def own_failure(pr=100, builder="linux", **details):
    """A report of a fault that no other PR has, so that it is an incident of its own."""
    return report(pr, builder, log=compile_log(f"llvm/lib/F{pr}.cpp", f"f{pr}"), **details)


def blame(builder="linux", number=1, time=NOON, log=None, blamed=(ADA, BO), url=None,
          branch="main"):
    names = ",\n".join(f"    {each.name} <{each.address}>" for each in blamed)
    body = (f"The Buildbot has detected a new failure on builder {builder} while building llvm.\n\n"
            f"Full details are available at:\n    {url or build_url(builder, number)}\n\n"
            f"Worker for this Build: w-{builder}\nBlamelist:\n{names}\n\n"
            "BUILD FAILED: failed build (failure)\n\nStep 6 (build) failure: build (failure)\n"
            f"{compile_log() if log is None else log}\n\nSincerely,\nLLVM Buildbot\n")
    return mail(f"☠ Buildbot (LLVM Buildbot): {builder} - failed build ({branch})", body, time,
                From="buildmaster@example.org")


def commit(pr, title=None, message="", time="2026-03-03T10:00", author=ADA,
           files=("llvm/lib/Other.cpp",), sha=None, prefix="", removed=()):
    """`pr` is None for a direct push. The SHA defaults to sha_of(pr)."""
    sha = sha or sha_of(pr or title)
    line = (title or f"Change {pr}") + (f" (#{pr})" if pr else "")
    listed, gone = "\n    ".join(files), "\n    ".join(removed)
    body = (f"\nAuthor: {author.name}\nDate: {moment(time).isoformat()}\nNew Revision: {sha}\n\n"
            f"URL: {REPOSITORY}/commit/{sha}\nDIFF: {REPOSITORY}/commit/{sha}.diff\n\n"
            f"LOG: {line}\n\n{message}\n\nAdded: \n    \n\nModified: \n    {listed}\n\n"
            f"Removed: \n    {gone}\n\n\n{'#' * 80}\ndiff  --git a/x b/x\n")
    return mail(f"{prefix}[llvm] {sha[:7]} - {line}", body, time)


def created(pr, title=None, message="None", time="2026-03-03T08:00", author=ADA,
            files=("llvm/lib/Other.cpp",)):
    diffs = "".join(f"diff --git a/{file} b/{file}\n+x\n" for file in files)
    body = (f"\nhttps://github.com/{author.login} created {REPOSITORY}/pull/{pr}\n\n{message}\n\n"
            f">From {sha_of(-pr)} Mon Sep 17 00:00:00 2001\n"
            f"From: {author.name} <{author.address}>\nSubject: [PATCH] x\n\n---\n{diffs}")
    return mail(f"[llvm] {title or f'Change {pr}'} (PR #{pr})", body, time, author.name)


def comment(pr, login, text, time=NOON):
    return mail(f"[llvm] Change {pr} (PR #{pr})",
                f"\n{login} wrote:\n\n{text}\n\n{REPOSITORY}/pull/{pr}\n", time)


def mbox(messages):
    return b"".join(b"From list@example.org Tue Mar  3 12:00:00 2026\n"
                    + re.sub(rb"(?m)^(>*From )", rb">\1", each) + b"\n" for each in messages)
