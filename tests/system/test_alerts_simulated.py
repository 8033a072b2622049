"""Simulated traffic with every author subscribed, and a run every two minutes. The runs that would
bring neither a report nor a commit are left out."""
import json
import mailbox
import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

import mails
from rig import rounds, seeded

START, STEP = datetime.fromisoformat("2026-03-02T00:00+00:00"), timedelta(minutes=2)
HISTORY_DAYS = 7
DELAYS = [0] * 17 + [3, 10, 40]  # minutes


def arrivals(bot, draw):
    """The mails of each run. Some come late, and all come in any order."""
    runs = defaultdict(list)
    box = mailbox.mbox(bot.home / "all.mbox")
    for key in box.keys():
        raw = box.get_bytes(key)
        sent = parsedate_to_datetime(re.search(rb"(?m)^Date: (.*)", raw)[1].decode())
        arrival = sent + timedelta(minutes=draw.choice(DELAYS))
        runs[START + ((arrival - START) // STEP + 1) * STEP].append(raw)
    box.close()
    for each in runs.values():
        draw.shuffle(each)
    return dict(sorted(runs.items()))


def owed_now(bot, now):
    """The culprits of the likely breakages that are open, as the digest has them."""
    incidents = bot.json("digest", "--open", now=now)["incidents"]
    return {each["culprit"]["pr"] for each in incidents
            if each["verdict"] == "likely" and each["culprit"]}


def test_each_likely_breakage_brings_its_author_one_alert_within_a_run(bot, smtp):
    draw, span = seeded(), timedelta(hours=rounds(8, 7 * 24))
    bot.simulate("--days", HISTORY_DAYS + rounds(1, 7), "--seed", draw.randrange(1000),
                 "--no-chatter", "--mbox", "all.mbox", "--truth", "truth")
    truth, runs = json.loads((bot.home / "truth").read_text()), arrivals(bot, draw)
    start = START + timedelta(days=HISTORY_DAYS)
    authors = {int(number): pr["author"]["login"] for number, pr in truth["prs"].items()}
    bot.mail_through(smtp, to=None,
                     source_list={"url": bot.home / "list.mbox", "since": "30d", "trust": None})
    history = (raw for time in runs if time <= start for raw in runs[time])
    source = bot.write("list.mbox", mails.mbox(history))
    bot("run", now=start.isoformat())
    rows = "".join(f"{login}@example.org,{login},yes\n" for login in sorted(set(authors.values())))
    bot("subscribe", "--csv", bot.write("authors.csv", "address,author,alert\n" + rows),
        now=start.isoformat())
    bot("run", now=start.isoformat())
    before, sent, alerted = owed_now(bot, start.isoformat()), [], Counter()
    smtp.take()

    for time in (time for time in runs if start < time <= start + span):
        with source.open("ab") as file:
            file.write(mails.mbox(runs[time]))
        if not any(b"llvm-ci wrote" in raw or b"New Revision" in raw for raw in runs[time]):
            continue
        bot("run", now=time.isoformat())
        owed = owed_now(bot, time.isoformat()) - before
        new = smtp.take()
        for mail in new:
            if match := re.match(r"\[.*?\] #(\d+) broke", mail["Subject"]):
                pr = int(match[1])
                assert mail.recipients == [f"{authors[pr]}@example.org"] and pr in owed | before
                alerted[pr] += 1
        assert owed <= set(alerted), time
        sent += new

    assert alerted and max(alerted.values()) == 1
    reports = [each for each in truth["reports"]
               if each["pr"] and start < mails.moment(each["time"][:16]) <= start + span]
    culprits = {fault["culprit"] for fault in truth["faults"].values()}
    hit_by_breakage = {each["pr"] for each in truth["reports"] if each["culprit"]}
    assert set(alerted) <= hit_by_breakage, "noise alone brought an alert"

    # "-rP" prints these.
    kinds = Counter("follow-up" if mail["In-Reply-To"] else mail["X-Botdigest"] for mail in sent)
    readers = Counter(authors[each["pr"]] for each in reports)
    print(f"{len(reports)} reports on the PRs of {len(readers)} authors; mails: {dict(kinds)};",
          f"most reports for one author: {max(readers.values())};",
          f"most mails: {max(Counter(mail.recipients[0] for mail in sent).values())};",
          f"PRs alerted: {len(alerted)}, innocent: {len(set(alerted) - culprits)};",
          f"real culprits reported: {len({each['culprit'] for each in reports} - {None} - before)}")
