"""Every output tells the same of an incident: its builders, its start and its state."""
import json
import re
from collections import defaultdict
from html.parser import HTMLParser

import pytest

from mails import moment
from rig import rounds, seeded

DAYS = ["2026-03-02", "2026-03-03", "2026-03-04"]
END = "2026-03-05T00:00:00Z"


def facts(incident):
    return sorted(incident["builders"]), incident["first"], incident["state"]


def is_breakage(incident):
    return incident["verdict"] not in ("recurring", "machine")


def simulate(bot, draw):
    """Stores the mail of three days, and returns all incidents by id."""
    bot.simulate("--days", len(DAYS), "--start", DAYS[0], "--seed", draw.randrange(999),
                 "--no-chatter", "--maildir", "list")
    # Outputs with no window read the whole store, so it must end where the windows do.
    for path in (bot.home / "list/new").iterdir():
        if int(path.name.split(".")[0]) >= moment(END).timestamp():
            path.unlink()
    bot.now = END
    bot("import", "list")
    known = {each["id"]: each for each in bot.json("digest", "--all")["incidents"]}
    assert len(known) > 15 and len({each["state"] for each in known.values()}) > 1
    return known


def check_json(known, digest):
    assert digest["incidents"]
    for incident in digest["incidents"]:
        assert facts(incident) == facts(known[incident["id"]])
    listed = {each["id"] for each in digest["incidents"]}
    for failure in (each for pr in digest["prs"] for each in pr["failures"]):
        assert failure["incident"] in listed
        assert failure["state"] == known[failure["incident"]]["state"]


def check_rows(known, rows):
    by_incident = defaultdict(list)
    for row in rows:
        by_incident[row["incident"]].append(row)
    assert by_incident.keys() == known.keys()
    for key, own in by_incident.items():
        builders, first, state = facts(known[key])
        assert sorted({row["builder"] for row in own}) == builders
        assert min(row["time"] for row in own) == first
        assert {(row["state"], row["culprit"]) for row in own} == {
            (state, (known[key]["culprit"] or {}).get("pr"))}


def check_text(known, text, since):
    """Reads the first entry of each culprit of one breakage that has a report since `since`."""
    by_culprit = defaultdict(list)
    for incident in known.values():
        if incident["culprit"]:
            by_culprit[incident["culprit"]["pr"]].append(incident)
    entries = {int(number): " ".join(entry.split())
               for number, entry in re.findall(r"(?m)^#(\d+)(.*(?:\n .*)*)", text)[::-1]}
    counts = {pr: len(own[0]["builders"]) for pr, own in by_culprit.items()
              if len(own) == 1 and own[0]["last"] >= since}
    assert counts and counts.keys() <= entries.keys()
    for pr, count in counts.items():
        stated = re.search(r"(\d+) builders?\b", entries[pr])
        assert (int(stated[1]) if stated else 1) == count, entries[pr]


class Breakages(HTMLParser):
    """The incidents that a page shows."""

    def __init__(self, path):
        super().__init__()
        self.found = []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if "data-incident" in attrs:
            self.found.append((attrs["data-incident"], int(attrs["data-builders"]),
                               attrs["data-first"], attrs["data-state"]))


def check_site(known, rows, site):
    expected = defaultdict(set)
    for row in rows:
        if is_breakage(known[row["incident"]]):
            expected[f"day/{row['time'][:10]}.html"].add(row["incident"])
            if row["pr"]:
                expected[f"pr/{row['pr']}.html"].add(row["incident"])
            if row["state"] == "open":
                expected["index.html"].add(row["incident"])
    assert expected["index.html"]
    for name, keys in expected.items():
        found = Breakages(site / name).found
        assert keys <= {key for key, *_ in found}, name
        for key, *shown in found:
            builders, first, state = facts(known[key])
            assert shown == [len(builders), first, state], name


@pytest.mark.parametrize("attempt", range(rounds(2, 20)))
def test_every_output_agrees_on_each_incident(bot, attempt):
    draw = seeded()
    draw.seed(draw.random() + attempt)
    known = simulate(bot, draw)
    rows = [json.loads(line)
            for line in bot("export", "--format", "jsonl", "-o", "-").stdout.splitlines()]
    bot("export", "--format", "site", "-o", "site")

    check_rows(known, rows)
    check_site(known, rows, bot.home / "site")
    for words in (["--date", DAYS[-1]], ["--open"]):
        check_json(known, bot.json("digest", *words))
    for row in draw.sample([row for row in rows if row["pr"]], 6):
        window = ["--since", row["time"], "--until", END]
        key = draw.choice(["builder", "worker", "pr", "kind", "verdict"])
        for command in (["digest", *window], ["digest", *window, f"--{key}", row[key]],
                        ["digest", "--all", "--author", row["author"]["login"]],
                        ["show", row["pr"]]):
            digest = bot.json(*command)
            assert row["incident"] in [each["id"] for each in digest["incidents"]], command
            check_json(known, digest)
    for day in DAYS:
        check_text(known, bot("digest", "--since", day, "--until", END).stdout, day)
