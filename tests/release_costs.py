"""Measures CPU time and peak memory beside the last release's, for tests/bench.

Each program does each piece of work in a folder of its own, WORK/ours or WORK/release, with a
config, a store and a log of what each command cost. The state before the measured commands is
kept beside it in *.prepared, until the program, the mail or the config changes.
"""
import hashlib
import json
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # mypy looks for modules in the top folder, not beside a script
    from tests import cost_mail, last_release, long_store
    from tests.simulator import history
else:
    import cost_mail
    import last_release
    import long_store
    from simulator import history

HEADER = (
    f"| Work | CPU | Memory | {last_release.COMMIT}: CPU | Memory | Ratio | Target |\n"
    "|---|---|---|---|---|---|---|"
)
MOST_MEGABYTES = 64
INTERVAL = timedelta(minutes=2)  # of the shipped timer
STORE = "[store]\npath = store.db\n"
SERVICE = STORE + (
    "[source llvm]\nurl = inbox.mbox\n[site]\npath = site\n[digest]\nfrom = ci@example.org\n"
    "[subscriptions]\nurl = https://example.org/s\n[smtp]\nsendmail = sh -c 'cat >>sent'\n"
)
AUTHORS = [f"dev{n}@example.org,dev{n}@example.org,,yes" for n in range(120)]
OWNERS = [
    f"owner{n}@example.org,,{history.PROJECTS[n % 10]}-{history.MACHINES[n // 10 % 5]}-*,yes"
    for n in range(80)
]


class Usage(NamedTuple):
    seconds: float  # of CPU, in the program and in the kernel
    megabytes: float


def mean(usages: list[Usage]) -> Usage:
    return Usage(statistics.mean(x.seconds for x in usages), max(x.megabytes for x in usages))


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def copy_folder(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    subprocess.run(["cp", "-a", source, target], check=True)


@dataclass
class Installation:
    program: Path
    folder: Path
    stored: list[Path]
    now: datetime
    subscribers: list[str]  # as rows of CSV. With none, there is no source and no site either

    @property
    def config(self) -> str:
        return SERVICE if self.subscribers else STORE

    def fingerprint(self) -> str:
        """Of all that the prepared state depends on."""
        mail = [(path.name, path.stat().st_mtime_ns) for path in self.stored]
        inputs = repr((self.config, self.subscribers, mail, self.now)).encode()
        return hashlib.sha256(self.program.read_bytes() + inputs).hexdigest()

    def call(self, *words: str, later: timedelta = timedelta(), output: str = "/dev/null") -> Usage:
        command = [str(self.program), "-c", "config", f"--now={self.now + later:%FT%TZ}", *words]
        with open(self.folder / output, "wb") as out:
            before = children_seconds()
            # The kernel's peak for a child of ours would count this interpreter.
            done = subprocess.run(
                ["/usr/bin/time", "-f", "%M", *command],
                cwd=self.folder,
                stdout=out,
                stderr=subprocess.PIPE,
                text=True,
            )
        if done.returncode:
            sys.exit(f"{self.folder}: {shlex.join(command)}: {done.stderr}")
        usage = Usage(children_seconds() - before, int(done.stderr.split()[-1]) / 1024)
        with open(self.folder / "log", "a") as log:
            print(f"{usage.seconds:.3f} s {usage.megabytes:.0f} MB", shlex.join(command), file=log)
        return usage

    def prepare(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        (self.folder / "config").touch(0o600)
        (self.folder / "config").write_text(self.config)
        self.call("import", *(str(path.resolve()) for path in self.stored))
        if self.subscribers:
            (self.folder / "inbox.mbox").touch()
            rows = ["address,author,builder,alert", *self.subscribers]
            (self.folder / "subscribers.csv").write_text("\n".join(rows) + "\n")
            self.call("subscribe", "--csv", "subscribers.csv")
            self.call("run")  # makes the site, and sends what is owed
            (self.folder / "sent").write_text("")

    def reset(self) -> None:
        prepared = self.folder.with_suffix(".prepared")
        stamp = prepared / "fingerprint"
        if stamp.exists() and stamp.read_text() == self.fingerprint():
            copy_folder(prepared, self.folder)
        else:
            self.prepare()
            copy_folder(self.folder, prepared)
            stamp.write_text(self.fingerprint())

    def run_with_news(self, news: list[Path]) -> list[Usage]:
        self.reset()
        usages = []
        for number, path in enumerate(news, 1):
            with open(self.folder / "inbox.mbox", "ab") as inbox:
                inbox.write(path.read_bytes())
            usages.append(self.call("run", later=number * INTERVAL))
        if "X-Botdigest: alert" not in (self.folder / "sent").read_text():
            sys.exit(f"{self.folder}: the news has a breakage, but no alert was sent")
        return usages

    def top_flake(self) -> str:
        """The id of the cause with most reports in the last week."""
        since = f"--since={self.now - timedelta(days=7):%F}"
        self.call("digest", since, "--format=json", output="week.json")
        reports: Counter[str] = Counter()
        for pull in json.loads((self.folder / "week.json").read_text())["prs"]:
            for failure in pull["failures"]:
                if failure["verdict"] == "recurring":
                    reports[failure["id"]] += len(failure["builds"])
        return reports.most_common(1)[0][0]

    def export_and_show(self) -> list[Usage]:
        self.reset()
        flake = self.top_flake()
        return [self.call("export", "--format=jsonl", "-o", "-"), self.call("show", flake)]


class Result(NamedTuple):
    ours: list[Usage]
    release: list[Usage]  # of the same commands, or of the first few, or of none
    is_saved: bool  # whether the release's figures are from an earlier call

    def only(self, index: int) -> "Result":
        return Result([self.ours[index]], self.release[index:index + 1], self.is_saved)

    def speedup(self) -> float | None:
        if not self.release:
            return None
        return mean(self.release).seconds / mean(self.ours[:len(self.release)]).seconds


def row(work: str, result: Result, ratio: str = "", target: str = "", holds: bool = True) -> str:
    def cells(usages: list[Usage], note: str) -> str:
        if not usages:
            return "skipped | "
        return f"{mean(usages).seconds:.3f} s{note} | {mean(usages).megabytes:.0f} MB"

    note = f" (first {len(result.release)})" * (len(result.release) < len(result.ours))
    note += " (saved)" * result.is_saved
    speedup = result.speedup()
    ratios = [f"{speedup:.1f} times cheaper" if speedup else "", ratio]
    targets = {target: holds, f"{MOST_MEGABYTES} MB": mean(result.ours).megabytes < MOST_MEGABYTES}
    verdicts = (f"{name}: {'met' if met else 'missed'}" for name, met in targets.items() if name)
    return (
        f"| {work} | {cells(result.ours, '')} | {cells(result.release, note)} | "
        f"{'; '.join(filter(None, ratios))} | {'; '.join(verdicts)} |"
    )


def speedup_row(work: str, result: Result, least: int) -> str:
    speedup = result.speedup()
    if speedup is None:
        return row(work, result)
    return row(work, result, "", f"{least} times cheaper", speedup >= least)


def growth_row(work: str, result: Result, small: Result, most: int) -> str:
    """`small` is the same work at a size of 200."""
    growth = mean(result.ours).seconds / mean(small.ours).seconds
    ratio = f"{growth:.1f} times the cost at 200"
    if result.release and small.release:
        before = mean(result.release).seconds / mean(small.release[:len(result.release)]).seconds
        ratio += f" ({last_release.COMMIT}: {before:.1f})"
    return row(work, result, ratio, f"at most {most} times the cost at 200", growth <= most)


@dataclass
class Comparison:
    """Its methods that yield rows are parts of the benchmark."""

    ours: Path
    release: Path | None
    reuses_figures: bool
    results: dict[str, Result] = field(default_factory=dict)

    def measure(
        self,
        name: str,
        install: Callable[[Path, Path], Installation],
        work: Callable[[Installation], list[Usage]],
        release_work: Callable[[Installation], list[Usage]] | None = None,
    ) -> Result:
        if name in self.results:
            return self.results[name]
        theirs, is_saved = [], False
        if self.release:
            bot, path = install(self.release, Path(name, "release")), Path(name, "release.json")
            saved = json.loads(path.read_text()) if path.exists() and self.reuses_figures else {}
            theirs = [Usage(*each) for each in saved.get(bot.fingerprint(), [])]
            is_saved = bool(theirs)
            if not is_saved:
                theirs = (release_work or work)(bot)
                path.write_text(json.dumps({bot.fingerprint(): theirs}))
        self.results[name] = Result(work(install(self.ours, Path(name, "ours"))), theirs, is_saved)
        return self.results[name]

    def measure_runs(
        self, mail: Path, people: list[str], repeats: int = 1, release_news: int | None = None
    ) -> Result:
        stored, news = sorted(mail.glob("stored*")), sorted(mail.glob("news*"))
        return self.measure(
            f"run{mail.name.removeprefix('mail')}-{len(people)}-subscribers",
            lambda program, folder: Installation(program, folder, stored, cost_mail.NOW, people),
            lambda bot: [x for _ in range(repeats) for x in bot.run_with_news(news)],
            lambda bot: [x for _ in range(repeats) for x in bot.run_with_news(news[:release_news])],
        )

    def ordinary_runs(self) -> Result:
        return self.measure_runs(cost_mail.steady(200, 90), AUTHORS + OWNERS)

    def news(self) -> Iterator[str]:
        work = "a run with one new report, a site and 200 alert subscribers, at 200 reports a day"
        yield speedup_row(work, self.ordinary_runs(), 8)

    def busy(self) -> Iterator[str]:
        """45 days, because a flake is proved over 30 and a breakage waits a week for a builder."""
        result = self.measure_runs(cost_mail.steady(2000, 45), AUTHORS + OWNERS, release_news=3)
        work = "a run with one new report, at 2,000 reports a day"
        yield growth_row(work, result, self.ordinary_runs(), 10)

    def wide(self) -> Iterator[str]:
        """Also without the owners, whose 80 alerts add a cost that hides how the rest grows."""
        for alerted, people in (("its author", AUTHORS), ("80 owners too", AUTHORS + OWNERS)):
            small, result = (
                self.measure_runs(cost_mail.one_breakage(builders), people, repeats=3)
                for builders in (200, 2000)
            )
            yield row(f"a run with one breakage on 200 builders, alerting {alerted}", small)
            yield growth_row("the same on 2,000 builders", result, small, 12)

    def exports(self) -> Iterator[str]:
        long_store.write_mail()
        stored = sorted(long_store.FOLDER.glob("*.mbox"))
        result = self.measure(
            "exports",
            lambda program, folder: Installation(program, folder, stored, long_store.END, []),
            Installation.export_and_show,
        )
        yield speedup_row("JSON Lines of 2.5 years", result.only(0), 4)
        yield speedup_row("show of its top flake", result.only(1), 10)


PARTS = {
    "news": Comparison.news,
    "busy": Comparison.busy,
    "wide": Comparison.wide,
    "exports": Comparison.exports,
}
