"""The records of a simulation."""
import random
from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import datetime, timedelta

REPO = "https://github.com/llvm/llvm-project"
AREAS = [
    "CodeGen",
    "Analysis",
    "Transforms/IPO",
    "Transforms/Scalar",
    "Target/X86",
    "Target/RISCV",
    "MC",
    "Object",
]


@dataclass
class Person:
    name: str
    login: str
    email: str


@dataclass
class Pull:
    number: int
    title: str
    author: Person
    files: list[str]
    merged: datetime
    sha: str
    stem: str
    area: str
    message: str = ""
    removed: list[str] = field(default_factory=list)  # by moving them to `files`

    @property
    def first_line(self) -> str:
        """Of its commit. One that was pushed without a PR has the number 0."""
        return f"{self.title} (#{self.number})" if self.number else self.title

    @property
    def changes_code(self) -> bool:
        return not self.files[0].startswith("llvm/docs/")


@dataclass
class Mail:
    time: datetime
    sender: str
    subject: str
    body: str
    message_id: str
    reply_to: Person | None = None
    in_reply_to: str = ""
    list_name: str = "llvm-commits"  # empty for Buildbot's own mail, which no list carries


@dataclass
class Builder:
    id: int
    name: str
    worker: str
    builds: int = 1000

    @property
    def windows(self) -> bool:
        return "win" in self.name and "darwin" not in self.name

    @property
    def slow(self) -> bool:
        return self.name.startswith("sanitizer")

    def path(self, relative: str) -> str:
        if self.windows:
            return f"C:\\buildbot\\{self.name}\\llvm-project\\" + relative.replace("/", "\\")
        return f"/home/buildbot/{self.worker}/{self.name}/llvm-project/{relative}"


@dataclass(frozen=True)
class Symptom:
    """What a log shows. Equal symptoms have one signature."""

    kind: str  # a branch of logs.failure_log
    source: str = ""
    test: str = ""
    symbol: str = ""
    line: int = 0


@dataclass
class Fault:
    """One incident, as it really happened."""

    name: str
    type: str  # breakage, flake or machine
    story: str
    symptom: Symptom
    culprit: Pull | None = None
    state: str = "open"
    ending: str = "none"
    closed: datetime | None = None


@dataclass
class Report:
    """One failed build. A build of several commits has a blamelist and no PR."""

    fault: Fault
    story: str
    pull: Pull | None
    builder: Builder
    time: datetime
    blamed: list[Person] = field(default_factory=list)
    url: str = ""
    copies: int = 1
    posted_on: Pull | None = None  # if that is not the PR that was built

    @property
    def thread(self) -> Pull | None:
        return self.posted_on or self.pull

    @property
    def link(self) -> str:
        """Stands for the URL in a mail that is written before the builds are numbered."""
        return f"<build of {self.builder.name} at {self.time}>"

    @property
    def verdict(self) -> str:
        if self.fault.type == "breakage":
            if not self.fault.culprit:
                return "unclear"
            return "likely" if self.thread is self.fault.culprit else "inherited"
        return "recurring" if self.fault.type == "flake" else "machine"


@dataclass
class World:
    rng: random.Random
    people: list[Person]
    builders: list[Builder]
    filler: list[str]
    chatter: bool
    mails: list[Mail] = field(default_factory=list)
    pulls: list[Pull] = field(default_factory=list)  # in order of merging, without follow-ups
    breakages: list[Fault] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    built: set[tuple[int, int]] = field(default_factory=set)  # PR number and builder id
    linked: list[Report] = field(default_factory=list)  # those whose `link` is in some mail
    resolutions: dict[int, str] = field(default_factory=dict)
    next_number: int = 300000

    def hex(self, digits: int) -> str:
        return f"{self.rng.getrandbits(4 * digits):0{digits}x}"

    def minutes(self, low: float, high: float) -> timedelta:
        return timedelta(seconds=int(self.rng.uniform(low, high) * 60))

    def merged_between(self, start: datetime, end: datetime) -> list[Pull]:
        """The PRs merged from `start` up to, but not at, `end`."""
        first, last = (
            bisect_left(self.pulls, time, key=lambda pull: pull.merged) for time in (start, end)
        )
        return self.pulls[first:last]

    def is_broken(self, symptom: Symptom, pull: Pull) -> bool:
        """Whether a build of `pull` contains a breakage that shows `symptom`."""
        return any(
            fault.culprit.merged <= pull.merged <= (fault.closed or pull.merged)
            for fault in self.breakages
            if fault.culprit and fault.symptom == symptom
        )

    def fail(
        self, fault: Fault, story: str, pull: Pull, builder: Builder, time: datetime
    ) -> None:
        """Records a failed build of one PR, unless the builder already failed on that PR."""
        if (pull.number, builder.id) not in self.built:
            self.built.add((pull.number, builder.id))
            self.reports.append(Report(fault, story, pull, builder, time))

    def post(self, pull: Pull, time: datetime, sender: str, body: str, first: bool = False) -> Mail:
        thread = f"<llvm.org/llvm/llvm-project/pull/{pull.number}@github.com>"
        mail = Mail(
            time,
            sender,
            f"[llvm] {pull.title} (PR #{pull.number})",
            "\n" + body + "\n",
            thread if first else f"<{self.hex(24)}@mx.example.org>",
            pull.author,
            "" if first else thread,
        )
        self.mails.append(mail)
        return mail

    def comment(self, pull: Pull, time: datetime, who: Person, text: str) -> Mail:
        return self.post(
            pull, time, who.name, f"{who.login} wrote:\n\n{text}\n\n{REPO}/pull/{pull.number}"
        )
