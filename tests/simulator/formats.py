"""Mail as bytes: delivered, in an mbox, or in a pipermail archive."""
import base64
import binascii
import re
from datetime import timedelta, timezone
from email.header import Header
from email.utils import format_datetime, formataddr

from .world import Mail

BUILDBOT = "buildbot@example.org"


def subject_field(subject: str) -> str:
    return Header(
        subject, "us-ascii" if subject.isascii() else "utf-8", header_name="Subject"
    ).encode()


def list_fields(mail: Mail) -> dict[str, str]:
    """The headers that Mailman sets."""
    name, address = mail.list_name, f"{mail.list_name}@lists.llvm.org"
    return {
        "Return-Path": f"<{name}-bounces@lists.llvm.org>",
        "From": formataddr((f"{mail.sender} via {name}".strip(), address)),
        "To": address,
        "Reply-To": formataddr((mail.reply_to.name, mail.reply_to.email))
        if mail.reply_to
        else "GitHub <noreply@github.com>",
        "Cc": "llvmlistbot@llvm.org",
        "List-Id": f"<{name}.lists.llvm.org>",
        "X-BeenThere": address,
        "Precedence": "list",
    }


def as_delivered(mail: Mail) -> bytes:
    """The mail as a subscriber receives it from Mailman, or a developer from Buildbot."""
    name, text = mail.list_name, mail.body
    if name:
        info = f"https://lists.llvm.org/cgi-bin/mailman/listinfo/{name}"
        text += f"{'_' * 47}\n{name} mailing list\n{name}@lists.llvm.org\n{info}\n"
    body = text.encode()
    if not text.isascii():
        charset, encoding, body = "utf-8", "base64", base64.encodebytes(body)
    elif max(map(len, body.split(b"\n"))) > 998:
        charset, encoding, body = "utf-8", "quoted-printable", binascii.b2a_qp(body)
    else:
        charset, encoding = "us-ascii", "7bit"
    fields = {
        "Received": f"from lists.example.org by mx.example.org;\n\t{format_datetime(mail.time)}",
        "Date": format_datetime(mail.time.astimezone(timezone(timedelta(hours=-8)))),
        **(list_fields(mail) if name else {"From": formataddr((mail.sender, BUILDBOT))}),
        "Subject": subject_field(mail.subject),
        "Message-ID": mail.message_id,
        "In-Reply-To": mail.in_reply_to,
        "MIME-Version": "1.0",
        "Content-Type": f'text/plain; charset="{charset}"',
        "Content-Transfer-Encoding": encoding,
    }
    return (
        "".join(f"{key}: {value}\n" for key, value in fields.items() if value).encode()
        + b"\n"
        + body
    )


def as_mbox(mail: Mail) -> bytes:
    sender = f"{mail.list_name}-bounces@lists.llvm.org" if mail.list_name else BUILDBOT
    separator = f"From {sender} {mail.time.ctime()}\n".encode()
    return separator + re.sub(rb"(?m)^(>*From )", rb">\1", as_delivered(mail)) + b"\n"


def as_pipermail(mail: Mail) -> bytes:
    """The mail as Mailman 2 writes it into a Week-of-Mon-*.txt archive."""
    local = mail.time.astimezone(timezone(timedelta(hours=-8)))
    sender, name = BUILDBOT.replace("@", " at "), mail.sender
    if mail.list_name:
        sender = f"{mail.list_name} at lists.llvm.org"
        name = f"{mail.sender} via {mail.list_name}".strip()
    name = name if name.isascii() else Header(name, "utf-8").encode(maxlinelen=0)
    body = re.sub(r"(?<=[-+,.\w])@(?=[-+.\w])", " at ", mail.body)
    body = (
        body.replace("\nFrom ", "\n>From ")
        if body.isascii()
        else body.replace("\n>From ", "\nFrom ")
    )
    thread = f"In-Reply-To: {mail.in_reply_to}\n" if mail.in_reply_to else ""
    return (
        f"From {sender}  {local.ctime()}\nFrom: {sender} ({name})\nDate: {format_datetime(local)}\n"
        f"Subject: {subject_field(mail.subject)}\n{thread}Message-ID: {mail.message_id}\n\n{body}\n"
    ).encode("ascii", "replace")
