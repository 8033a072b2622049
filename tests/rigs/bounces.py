"""Invented bounces, in the layouts of several mail servers. Each function takes a Delivery and the
remote server's answer."""
import base64
import html
import re

from smtp_server import Delivery

HEAD = "Return-Path: <>\nFrom: Mail System <MAILER-DAEMON@example.org>\nSubject: Returned mail\n"


def returned(sent):
    return sent.raw.decode().replace("\r\n", "\n")


def multipart(kind, *parts):
    boundary = re.match(r"\w+", kind)[0]
    return (f"MIME-Version: 1.0\nContent-Type: multipart/{kind}; boundary={boundary}\n\n"
            + "".join(f"--{boundary}\n{part}\n" for part in parts) + f"--{boundary}--\n")


def status_fields(sent, answer, action="failed"):
    """The status is the answer's own, or 5.0.0 if it has none, as servers do it."""
    status = re.search(r"(?<=^\d{3} )5\.\d\.\d+|$", answer)[0] or "5.0.0"
    return (f"Reporting-MTA: dns; mx.example.org\n\nFinal-Recipient: rfc822; {sent.recipients[0]}\n"
            f"Action: {action}\nStatus: {status}\nDiagnostic-Code: smtp; {answer}\n")


def standard(sent, answer, action="failed"):
    return HEAD + multipart(
        "report; report-type=delivery-status", "\nYour mail did not arrive.\n",
        f"Content-Type: message/delivery-status\n\n{status_fields(sent, answer, action)}",
        f"Content-Type: message/rfc822\n\n{returned(sent)}")


def wrapped(sent, answer):
    return HEAD + multipart("mixed", "\nThe gateway has scanned the attached mail.\n",
                            f"Content-Type: message/rfc822\n\n{standard(sent, answer)}")


def encoded(sent, answer):
    content = base64.encodebytes(standard(sent, answer).encode()).decode()
    return HEAD + multipart("mixed", "\nSee the attachment.\n", "Content-Type: "
                            "application/octet-stream\nContent-Transfer-Encoding: base64\n\n"
                            + content)


def inline(sent, answer):
    return f"{HEAD}\nNo delivery.\n\n{status_fields(sent, answer)}\n{returned(sent)}"


def exim(sent, answer):
    return (f"{HEAD}X-Failed-Recipients: {sent.recipients[0]}\n\nThese have failed for good:\n\n"
            f"  {sent.recipients[0]}\n    host mx.example.org [192.0.2.5]\n    {answer}\n\n"
            f"------ This is a copy of the message, with its headers. ------\n\n{returned(sent)}")


def qmail(sent, answer):
    return (f"{HEAD}\nWARNING: external mail.\n\nThe mail program has given up.\n\n"
            f"<{sent.recipients[0]}>:\n"
            f"Remote host said: {answer}\n\n--- Below this line is a copy of the message.\n\n"
            + returned(sent))


def html_only(sent, answer):
    return (f"Return-Path: <>\nFrom: Mail service <service@example.org>\nSubject: Unzustellbar\n"
            f"In-Reply-To: {sent['Message-ID']}\nContent-Type: text/html\n\n"
            f"<p>Keine Zustellung an <b>{sent.recipients[0]}</b>.</p><p>"
            f"Antwort: {html.escape(answer)}</p>\n")


def feedback(sent, kind="abuse"):
    return "From: Postmaster <loop@example.org>\nSubject: Report\n" + multipart(
        "report; report-type=feedback-report",
        f"\nAbout mail to {sent.recipients[0]}: 550 5.1.1\n",
        f"Content-Type: message/feedback-report\n\nVersion: 1\nFeedback-Type: {kind}\n",
        f"Content-Type: message/rfc822\n\n{returned(sent)}")


def changed(sent, pattern, replacement):
    """The mail as a relay passes it on."""
    return Delivery(sent.sender, sent.recipients, re.sub(pattern, replacement, sent.raw))


def with_new_id(sent):
    return changed(sent, rb"(?m)^Message-ID: <", b"Message-ID: <relay.")


def with_token_only(sent):
    return changed(with_new_id(sent), rb"X-Botdigest-ID: .*\n", b"")


def with_wrong_token(sent):
    return changed(with_token_only(sent), rb"(u[0-9a-f]{18})[0-9a-f]{30}", rb"\g<1>" + b"0" * 30)


def forwarded(sent):
    return Delivery(sent.sender, ["home@example.org"], sent.raw)


FORMS = [standard, wrapped, encoded, inline, exim, qmail, html_only]
