"""What the tests of sources share."""
import re
from email import message_from_bytes
from email.policy import default


def prs(bot):
    return sorted(pr["number"] for pr in bot.json("digest", "--all")["prs"])


def duplicates(bot):
    return bot.json("digest", "--all")["totals"]["duplicates"]


def watch(bot, dovecot, **settings):
    bot.configure(source_list=bot.imap_source(dovecot, **settings))


def archived(*messages):
    """The mails as pipermail writes them into a period's text file."""
    text = ""
    for each in messages:
        mail = message_from_bytes(each, policy=default)
        body = re.sub(r"(?<=[-+,.\w])@(?=[-+.\w])", " at ", mail.get_content())
        text += (f"From list at example.org  {mail['Date'].datetime.ctime()}\n"
                 f"From: list at example.org (CI via list)\nDate: {mail['Date']}\n"
                 f"Subject: {mail['Subject']}\nMessage-ID: {mail['Message-ID']}\n\n{body}\n")
    return text.encode("ascii", "replace")
