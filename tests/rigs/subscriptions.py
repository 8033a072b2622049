"""What the tests of subscriptions share."""
import html
import re
import subprocess
from typing import NamedTuple
from urllib.parse import urlencode

TODAY, TOMORROW = "2026-03-03T13:00Z", "2026-03-04T00:05Z"
ADA, BO = "ada@example.org", "bo@example.org"
REQUESTS = "digest-request@example.org"


def subscribers(bot):
    return {each["address"]: each for each in bot.json("subscribers")}


def rules(bot):
    return {address: [rule["description"] for rule in each["rules"]]
            for address, each in subscribers(bot).items()}


def alerts(bot, address=ADA):
    return {rule["description"]: rule["alert"] for rule in subscribers(bot)[address]["rules"]}


def token(delivery, purpose):
    """`purpose` is confirm, manage or unsubscribe."""
    return re.search(rf"\b{purpose[0]}[0-9a-f]{{48}}\b", delivery.text)[0]


def link(delivery, route):
    return re.search(rf"http\S+[?&]{route}=\w+", delivery.text)[0]


def prs(delivery):
    """The PRs that an edition tells of, without those that it only lists as open from before."""
    news = re.sub(r"Open from earlier days:(\s+#\d+,?)+", "", delivery.text)
    return {int(number) for number in re.findall(r"#(\d+)", news)}


class Page(NamedTuple):
    status: int
    head: str
    body: str

    @property
    def words(self):
        return html.unescape(self.body)

    @property
    def location(self):
        """The query that a redirect leads to, or None."""
        found = re.search(r"(?m)^Location: \?(\S*)", self.head)
        return found and found[1]


def visit(bot, query="", form=None, body=b"", code=0, now=None, **variables):
    body = body or urlencode(form or {}).encode()
    done = subprocess.run(bot.command("cgi", now=now), input=body, capture_output=True, env={
        **bot.env, "REQUEST_METHOD": "POST" if body or form is not None else "GET",
        "QUERY_STRING": query, "CONTENT_LENGTH": str(len(body)),
        "CONTENT_TYPE": "application/x-www-form-urlencoded", **variables})
    assert done.returncode == code, done.stderr
    head, page = done.stdout.decode().split("\r\n\r\n", 1)
    return Page(int(head.split()[1]), head, page)


def submit(bot, query, form, **options):
    """Posts a form as the pages do, and gives the page that the redirect leads to."""
    answer = visit(bot, query, form, **options)
    assert answer.status == 303
    return visit(bot, answer.location, **options)
