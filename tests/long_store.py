"""Measures the site and the exports on 2.5 years of simulated history, for tests/bench.

Each function works in the current folder, which holds the program as ./botdigest, and keeps the
simulated mail (about 1 GB) there between calls.
"""
import os
import shlex
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # mypy looks for modules in the top folder, not beside a script
    from tests.simulator import formats, history
    from tests.simulator.world import World
else:
    from simulator import formats, history
    from simulator.world import World

MONTHS, SHORT_MONTHS = 30, 3
RUNS_PER_MONTH = 4  # one simulation gives about 50 reports a day
NEWS = 9
START = datetime(2023, 10, 1, tzinfo=timezone.utc)
MONTH = timedelta(days=30)
END = START + MONTHS * MONTH
FOLDER = Path("long-mail")


class Usage(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    """The arguments of `report` in tests/bench."""

    work: str
    ours: Usage
    peer: str
    ratio: str


def simulate_run(run: int, start: datetime, days: int) -> World:
    """One of several simulations that add up, with only the mail that bears on its reports."""
    world = history.simulate(run + 1, start, days, False, 300000 + 10000 * run)
    reported = {report.pull.sha[:7] for report in world.reports if report.pull}
    others = {pull.sha[:7] for pull in world.pulls} - reported
    world.mails = [
        mail
        for mail in world.mails
        if mail.body.startswith("\nllvm-ci wrote:")
        or (mail.body.startswith("\nAuthor: ") and mail.subject.split()[1] not in others)
    ]
    return world


def simulate(month: int) -> list[bytes]:
    runs = range(month * RUNS_PER_MONTH, (month + 1) * RUNS_PER_MONTH)
    mails = [mail for run in runs for mail in simulate_run(run, START + month * MONTH, 30).mails]
    mails.sort(key=lambda mail: mail.time)
    return [formats.as_mbox(mail) for mail in mails]


def write_mail() -> None:
    """The last reports before the end get a file each, to arrive as news."""
    FOLDER.mkdir(exist_ok=True)
    for month in reversed(range(MONTHS)):
        path = FOLDER / f"{month:02}.mbox"
        if path.exists():
            continue
        mails = simulate(month)
        if month == MONTHS - 1:
            day_before_end = len(mails) * 29 // 30
            reports = [mail for mail in mails[day_before_end:] if b"llvm-ci wrote:" in mail]
            for number, mail in enumerate(reports[:NEWS]):
                (FOLDER / f"news{number}").write_bytes(mail)
            mails = mails[:day_before_end]
        path.with_suffix(".new").write_bytes(b"".join(mails))
        path.with_suffix(".new").rename(path)


def botdigest(store: str, words: str) -> Usage:
    now = END.strftime("%Y-%m-%dT%H:%MZ")
    command = f"/usr/bin/time -f %M ./botdigest -c {store}.conf --now {now} {words}"
    started = time.perf_counter()
    done = subprocess.run(
        shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if done.returncode:
        sys.exit(f"{command}: {done.stderr}")
    return Usage(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024)


def make_store(store: str, months: int) -> None:
    for path in Path().glob(f"{store}.db*"):
        path.unlink()
    shutil.rmtree(f"{store}-site", ignore_errors=True)
    Path(f"{store}.mbox").write_bytes(b"")
    Path(f"{store}.conf").write_text(
        f"[store]\npath = {store}.db\n[source llvm]\nurl = {store}.mbox\n"
        f"[site]\npath = {store}-site\n"
    )
    os.chmod(f"{store}.conf", 0o600)
    files = (f"{FOLDER}/{month:02}.mbox" for month in range(MONTHS - months, MONTHS))
    botdigest(store, "import " + " ".join(files))


def run_with_news(store: str, number: int) -> Usage:
    with open(f"{store}.mbox", "ab") as source:
        source.write((FOLDER / f"news{number}").read_bytes())
    os.sync()  # or the run waits for what was written before it
    return botdigest(store, "run")


def measure_news() -> Row:
    """The mean, because a report of a flake costs several times as much as another."""
    pairs = [(run_with_news("short", n), run_with_news("long", n)) for n in range(NEWS)]
    short, long = (statistics.mean(each.seconds for each in side) for side in zip(*pairs))
    return Row(
        "a run with one new report and a site, 2.5 years stored",
        Usage(long, max(each.megabytes for _, each in pairs)),
        f"90 days stored {short:.3f} s",
        f"{long / short:.2f} times the cost",
    )


def measure_exports() -> Iterator[Row]:
    with closing(sqlite3.connect("long.db")) as store:
        [(reports,)] = store.execute("SELECT count(*) FROM reports")
        [(flake, hits)] = store.execute(
            "SELECT id, count(*) FROM causes WHERE test NOT NULL "
            "GROUP BY id ORDER BY 2 DESC LIMIT 1"
        )
        [(pr,)] = store.execute(
            "SELECT pr FROM causes JOIN reports ON serial = report WHERE id = ? "
            "ORDER BY causes.time LIMIT 1 OFFSET ?",
            (flake, hits // 2),
        )
    for work, words in [
        (f"export of {reports} reports as a site", "export --format site -o long-site"),
        ("the same as JSON Lines", "export --format jsonl -o -"),
        ("the same as CSV", "export --format csv -o -"),
        ("the same as an mbox", "export --format mbox -o -"),
        ("export of a PR that the top flake hit", f"export --format jsonl -o - --pr {pr}"),
        (f"show of the top flake, with {hits} reports", f"show {flake}"),
        ("the same as JSON", f"show {flake} --format json"),
    ]:
        yield Row(work, botdigest("long", words), "", "")


def measure() -> Iterator[Row]:
    write_mail()
    make_store("short", SHORT_MONTHS)
    make_store("long", MONTHS)
    yield from measure_exports()
    for store in ("short", "long"):
        botdigest(store, "run")
    yield measure_news()
