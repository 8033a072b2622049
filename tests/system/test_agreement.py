"""Every output uses the same words for an incident's state and verdict, over simulated weeks.

The JSON of all time gives the facts. Each other output is read as a person reads it.
"""
import csv
import io
import json
import re
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

import pytest

from mails import moment, report
from rig import rounds, seeded

DAYS = [f"2026-03-{day:02}" for day in range(2, 23)]
NOW = "2026-03-23T00:05:00Z"
SITE = "https://ci.example.org/site/"
CLOSED = {"reverted", "fixed", "probably_fixed", "disabled"}
WHEN = r"(?:at \d|on \d+ \w+ at)"
STATE_WORDS = {
    "reverted": rf"[Rr]everted(?:, then relanded)? (?:{WHEN}[\d: ]+ )?by",
    "fixed": rf"(?<!robably )\b[Ff]ixed (?:{WHEN}|by \S+(?: \(\d+ still red\))?:)",
    "probably_fixed": r"[Pp]robably fixed",
    "disabled": r"[Tt]est probably disabled",
    "open": r"\bOpen\.", "green": r"\bOver\.", "stale": r"No news for a week\.",
}
# The site also gives a state as a label of its own.
LABELS = {"open": "open", "green": "over", "stale": "no news for a week", "reverted": "reverted",
          "fixed": "fixed", "probably_fixed": "probably fixed",
          "disabled": "test probably disabled"}
VERDICT_WORDS = {
    "likely": r"Likely (?:this|one of)|^\S+ broke ",
    "unclear": r"Unclear: |^\S+ may have broken ",
    "recurring": r"Recurring: |^Flake: ",
    "machine": r"The machine, not the code|^Machine trouble on",
}
HANDLED, ANY = CLOSED | {"green"}, set(STATE_WORDS)
BREAKAGE = {"likely", "unclear"}
# What a section's title claims of the incidents that lead its cards: their states and verdicts.
SECTIONS = {
    "needs attention|yours to fix": ({"open"}, {"likely"}),
    "unclear, worth a look|on your prs, unclear whose doing": ({"open"}, {"unclear"}),
    "no news for a week": ({"stale"}, BREAKAGE),
    "handled|yours, already handled|handled since an earlier digest": (HANDLED, BREAKAGE),
    "hit by another change's breakage|on your prs, but broken by another change": (ANY, BREAKAGE),
    "recurring, probably not the authors' fault|on your prs, but probably a flake":
        (ANY, {"recurring"}),
    "machine trouble|on your prs, but machine trouble": (ANY, {"machine"}),
}


class Card(NamedTuple):
    section: str
    words: str
    ids: list


def card(section, text):
    """`text` has its links written out."""
    words = " ".join(re.sub(r"https://\S+", "", text).split())
    return Card(section.lower(), words, re.findall(r"/incident/(i\w+)\.html", text))


def claims_of(section):
    return next((claims for titles, claims in SECTIONS.items()
                 if re.fullmatch(titles, section.lower())), None)


def said(table, words):
    return {name for name, pattern in table.items() if re.search(pattern, words)}


def text_cards(text):
    pieces = re.split(r"(?m)^([A-Z][A-Z,' ]+)(?: failed .*)?$", text)
    return [card(title, entry) for title, body in zip(pieces[1::2], pieces[2::2])
            if claims_of(title) for entry in re.findall(r"(?m)^\S.*(?:\n .*)*", body)]


def markdown_cards(text):
    cards = []
    for title, body in re.findall(r"(?ms)^## (.*?)$(.*?)(?=^## |^Open from earlier|\Z)", text):
        for entry in re.split(r"(?m)^### " if "\n### " in body else r"(?m)^- ", body)[1:]:
            plain = re.sub(r"\[((?:\\.|[^]\\])*)\]\((\S*?)\)", r"\1 \2 ", entry)
            cards.append(card(title.replace("\\", ""), re.sub(r"\\|\*\*", "", plain)))
    return [each for each in cards if claims_of(each.section)]


class HtmlCards(HTMLParser):
    """The blocks that stand beside each h2 of a mail."""

    def __init__(self, html):
        super().__init__()
        self.cards, self.title, self.text, self.link, self.depth = [], "", "", "", 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        if tag == "h2" or (tag == "div" and not self.depth):
            self.text = ""
        self.depth += tag == "div" and bool(self.title)
        self.link = dict(attrs).get("href", self.link)
        self.text += " " * (tag in ("br", "div"))

    def handle_endtag(self, tag):
        if tag == "h2":
            self.title = self.text
        elif tag == "a":
            self.text += f" {self.link} "
        elif tag == "div" and self.depth:
            self.depth -= 1
            if not self.depth and claims_of(self.title) and "/incident/" in self.text:
                self.cards.append(card(self.title, self.text))

    def handle_data(self, data):
        self.text += data


def check_words(known, words, ids, needs_state=True):
    states = {known[key]["state"] for key in ids}
    shown = said(STATE_WORDS, words)
    assert shown <= states, words
    assert states & CLOSED <= shown or not needs_state, words
    assert "no revert or fix seen" not in words.lower() or not states & CLOSED, words
    assert said(VERDICT_WORDS, words) <= {known[key]["verdict"] for key in ids}, words


def check_cards(known, cards):
    for section, words, ids in cards:
        states, verdicts = claims_of(section)
        assert known[ids[0]]["verdict"] in verdicts, (section, words)
        assert {known[key]["state"] for key in ids} <= states, (section, words)
        check_words(known, words, ids, needs_state="another change" not in section)


def check_mail(known, text, html):
    """A line of text has no link, so it takes its ids from the same card in the HTML."""
    linked, plain = HtmlCards(html).cards, text_cards(text)
    assert len(plain) >= len(linked)
    for one, other in zip(plain, linked):
        assert (one.section, one.words.split()[0]) == (other.section, other.words.split()[0])
        assert one.ids in ([], other.ids)
    check_cards(known, linked)
    check_cards(known, [one._replace(ids=other.ids) for one, other in zip(plain, linked)])
    return linked


def check_json(known, digest):
    for incident in digest["incidents"]:
        assert incident == known[incident["id"]]
    for failure in (each for pr in digest["prs"] for each in pr["failures"]):
        check_row(known, failure)


def check_row(known, row):
    incident = known[row["incident"]]
    assert row["state"] == incident["state"]
    if row["verdict"] != "inherited":
        assert said(VERDICT_WORDS, row["reason"]) == {row["verdict"]}
        assert row["verdict"] == incident["verdict"] or {
            row["verdict"], incident["verdict"]} == BREAKAGE


def check_digest(bot, known, *words):
    """Returns the ids that its full form describes."""
    check_json(known, bot.json("digest", *words))
    for form in ([], ["--full"]):
        text, html, markdown = (bot("digest", *words, *form, "--format", name).stdout
                                for name in ("text", "html", "markdown"))
        linked, cards = check_mail(known, text, html), markdown_cards(markdown)
        assert [each.ids for each in cards] == [each.ids for each in linked]
        check_cards(known, cards)
    return {key for each in linked for key in each.ids}


def check_show(bot, known, target):
    """Returns the ids that it describes."""
    check_json(known, bot.json("show", target))
    parts = re.split(r"(?m)^  Failure |^(?=#\d)", bot("show", target).stdout)
    cards = [each for each in (card("", part) for part in parts) if each.ids]
    for _, words, [key] in cards:
        assert said(STATE_WORDS, words) == {known[key]["state"]}, words
        assert f"Incident {key}" in words
    return [each.ids[0] for each in cards]


def check_page(known, html):
    """Returns the ids of its cards, and of its rows that give a state."""
    ids = set()
    for tag, block in re.findall(r"(?s)<(article|li)\b(.*?)</\1>", html):
        key = re.search(r'(?:data-incident="|incident/)(i[0-9a-f]+)', block)
        labels = re.findall(r'class="state[^>]*>(.*?)<', block)
        if not key or not (labels or "data-incident" in block):
            continue
        state = known[key[1]]["state"]
        words = " ".join(unescape(re.sub(r"^[^>]*>|<[^>]*>", " ", block)).split())
        assert labels == [LABELS[state]] or (state in CLOSED and not labels), words
        check_words(known, words, [key[1]], needs_state=tag == "article")
        ids.add(key[1])
    return ids


def check_site(known, rows, site):
    shown = {str(path.relative_to(site)): check_page(known, path.read_text())
             for path in site.rglob("*.html")}
    for key in known:
        assert key in shown[f"incident/{key}.html"]
    for row in rows:
        if known[row["incident"]]["verdict"] in BREAKAGE:
            pages = [f"day/{row['time'][:10]}.html", f"builder/{row['builder']}.html"]
            pages += [f"pr/{row['pr']}.html"] * bool(row["pr"])
            pages += ["index.html"] * (row["state"] == "open")
            assert [page for page in pages if row["incident"] not in shown[page]] == []


def simulate(bot, draw):
    bot.simulate("--days", len(DAYS), "--start", DAYS[0], "--seed", draw.randrange(999),
                 "--no-chatter", "--maildir", "list")
    for path in (bot.home / "list/new").iterdir():
        if int(path.name.split(".")[0]) >= moment(NOW).timestamp():
            path.unlink()
    bot("import", "list")
    # An output with no window takes its states at the last report, and the others by the clock.
    bot.load(report(time=NOW))


@pytest.mark.parametrize("attempt", range(rounds(1, 20)))
def test_every_output_says_the_same_of_each_incident(bot, smtp, attempt):
    draw = seeded()
    draw.seed(draw.random() + attempt)
    bot.now = NOW
    bot.mail_through(smtp, site={"url": SITE, "path": bot.home / "site"})
    simulate(bot, draw)
    everything = bot.json("digest", "--all")
    known = {each["id"]: each for each in everything["incidents"]}
    assert {"open", "stale", "reverted", "fixed"} <= {each["state"] for each in known.values()}

    rows = [json.loads(line)
            for line in bot("export", "--format", "jsonl", "-o", "-").stdout.splitlines()]
    table = list(csv.DictReader(io.StringIO(bot("export", "--format", "csv", "-o", "-").stdout)))
    assert len(rows) == len(table) == everything["totals"]["reports"]
    for row in rows + table:
        check_row(known, row)

    assert check_digest(bot, known, "--all") == {row["incident"] for row in rows}
    assert check_digest(bot, known, "--open")
    for day in draw.sample(DAYS, 3):
        assert check_digest(bot, known, "--date", day) >= {
            row["incident"] for row in rows if row["time"].startswith(day)}
    on_prs = [row for row in rows if row["pr"] and row["author"]["login"]]
    for row in draw.sample(on_prs, 5):
        key = draw.choice(["builder", "worker", "pr", "kind", "verdict"])
        assert row["incident"] in check_digest(bot, known, "--all", f"--{key}", row[key])
        assert row["incident"] in check_show(bot, known, row["pr"])
    for key in {each["state"]: key for key, each in known.items()}.values():
        assert check_show(bot, known, key)[0] == key

    recent = sorted({row["author"]["login"] for row in on_prs if row["time"] >= DAYS[-5]})
    for login in draw.sample(recent, 10):
        bot("subscribe", f"{login}@example.org", "--author", login, now=DAYS[-5])
    bot("run")
    editions = smtp.take()
    assert len(editions) == 11
    assert sum(len(check_mail(known, each.text, each.html)) for each in editions) > 10
    check_site(known, rows, bot.home / "site")
