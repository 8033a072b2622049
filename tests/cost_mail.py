"""Writes the simulated mail for release_costs.py, and keeps it in the current folder.

Each function returns a folder with stored*.mbox, which is imported beforehand, and news*.mbox,
which arrive one by one. All of it is dated before NOW.
"""
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # mypy looks for modules in the top folder, not beside a script
    from tests.long_store import simulate_run
    from tests.simulator import breakages, formats, history, reports, traffic
    from tests.simulator.world import Fault, Mail, Report
else:
    from long_store import simulate_run
    from simulator import breakages, formats, history, reports, traffic
    from simulator.world import Fault, Mail, Report

NOW = datetime(2026, 3, 4, 21, tzinfo=timezone.utc)
NEWS_SINCE = NOW - timedelta(hours=12)
REPORTS_PER_RUN = 50  # in a day
PERIODS = 3  # simulated one after another, to bound the memory
NEWS_ROUNDS = 3


def write_mbox(path: Path, mails: Iterable[Mail]) -> None:
    with path.open("wb") as out:
        out.writelines(map(formats.as_mbox, sorted(mails, key=lambda mail: mail.time)))


def write_once(name: str, write: Callable[[Path], None]) -> Path:
    folder, unfinished = Path(name), Path(f"{name}.new")
    if not folder.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        write(unfinished)
        unfinished.rename(folder)
    return folder


def choose_news(failed: list[Report]) -> list[Report]:
    """Rounds of three: a flake's report, and the first and second of a new breakage."""
    flakes: list[Report] = []
    by_breakage: dict[str, list[Report]] = defaultdict(list)
    for report in sorted(failed, key=lambda report: report.time):
        if report.fault.type == "flake" and NEWS_SINCE <= report.time < NOW:
            flakes.append(report)
        elif report.story == "changed file" and report.time < NOW:
            by_breakage[report.fault.name].append(report)
    new = [each for each in by_breakage.values() if len(each) > 1 and each[0].time >= NEWS_SINCE]
    return [report for n in range(NEWS_ROUNDS) for report in (flakes[n], *new[n][:2])]


def steady(reports_per_day: int, days: int) -> Path:
    """Ordinary days. The commits that the news is about are already stored."""

    def write(folder: Path) -> None:
        runs, length = reports_per_day // REPORTS_PER_RUN, days // PERIODS
        for period in range(PERIODS):
            start = NOW - timedelta(days=days - period * length)
            worlds = [simulate_run(period * runs + run, start, length) for run in range(runs)]
            mails = [mail for world in worlds for mail in world.mails]
            write_mbox(folder / f"stored{period}.mbox", (x for x in mails if x.time < NEWS_SINCE))
        news = choose_news([report for world in worlds for report in world.reports])
        late = [mail for mail in mails if mail.time >= NEWS_SINCE]
        commits = {f"Revision: {report.pull.sha}" for report in news if report.pull}
        write_mbox(
            folder / f"stored{PERIODS}.mbox",
            (mail for mail in late if any(commit in mail.body for commit in commits)),
        )
        for number, report in enumerate(news):
            mail = next(mail for mail in late if f"{report.url}\n" in mail.body)
            write_mbox(folder / f"news{number}.mbox", [mail])

    return write_once(f"mail-{reports_per_day}-a-day", write)


def one_breakage(builders: int) -> Path:
    """A commit, and then one piece of news with its failed test on all the builders."""

    def write(folder: Path) -> None:
        world = history.new_world(1, chatter=False, first_pr=300000)
        world.builders = [
            replace(like, id=n + 1, name=f"{like.name}-{n}", worker=f"worker-{n}")
            for n in range(builders)
            for like in [world.builders[n % len(world.builders)]]
        ]
        pull = traffic.new_pull(world, NOW - timedelta(hours=2))
        traffic.commit_mail(world, pull)
        write_mbox(folder / "stored0.mbox", world.mails)
        world.mails.clear()
        fault = Fault("wide", "breakage", "changed file", breakages.symptom_of(pull, "test"))
        for builder in world.builders:
            time = pull.merged + world.minutes(4, 55)
            reports.announce(world, Report(fault, fault.story, pull, builder, time))
        write_mbox(folder / "news0.mbox", world.mails)

    return write_once(f"mail-{builders}-builders", write)
