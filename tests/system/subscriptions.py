"""What the tests of subscriptions share."""
import re

TODAY, TOMORROW = "2026-03-03T13:00Z", "2026-03-04T00:05Z"
ADA, BO = "ada@example.org", "bo@example.org"
REQUESTS = "digest-request@example.org"


def subscribers(bot):
    return {each["address"]: each for each in bot.json("subscribers")}


def rules(bot):
    return {address: [rule["description"] for rule in each["rules"]]
            for address, each in subscribers(bot).items()}


def token(delivery, purpose):
    """`purpose` is confirm, manage or unsubscribe."""
    return re.search(rf"\b{purpose[0]}[0-9a-f]{{48}}\b", delivery.text)[0]


def link(delivery, route):
    return re.search(rf"http\S+[?&]{route}=\w+", delivery.text)[0]


def prs(delivery):
    return {int(number) for number in re.findall(r"#(\d+)", delivery.text)}
