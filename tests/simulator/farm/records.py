"""The records of a simulated build farm."""
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ..world import Builder, Fault, Pull, World
from .tree import projects

SUCCESS, WARNINGS, FAILURE, SKIPPED, EXCEPTION, RETRY = range(6)
RED = (FAILURE, EXCEPTION)
MAIN, RELEASE = "main", "release/22.x"
ZORG, SUITE = (f"https://github.com/llvm/llvm-{name}.git" for name in ("zorg", "test-suite"))

Period = tuple[datetime, datetime]


@dataclass(eq=False)
class Change:
    id: int
    pull: Pull
    branch: str
    seen: datetime  # by Buildbot's poller


@dataclass
class Stage:
    """A step as it is configured. Those after a script are the script's children."""

    name: str
    kind: str  # clean, checkout, fetch, script, cmake, build, test, report or suite
    projects: list[str] = field(default_factory=list)  # whose tests it runs
    repository: str = ""  # that it fetches
    second: bool = False  # it uses the compiler that an earlier stage built
    halts: bool = False  # its failure ends the build


@dataclass(eq=False)
class FarmBuilder:
    identity: Builder
    projects: list[str]  # it builds them, and gets the changes that touch them
    tests: list[str]  # the projects whose tests it runs
    traits: list[str]  # what a fault may be specific to
    duration: timedelta
    workers: list[str]
    collapses: bool
    annotated: bool
    verbose: bool  # its log names every test that passes
    tags: list[str]
    branch: str = MAIN
    nightly: bool = False
    stages: list[Stage] = field(default_factory=list)
    builds: list["Build"] = field(default_factory=list)

    @property
    def sanitizes(self) -> bool:
        return "sanitizer" in self.traits

    def is_started_by(self, change: Change) -> bool:
        return change.branch == self.branch and not projects(change.pull).isdisjoint(self.projects)


@dataclass(eq=False)
class FarmFault:
    fault: Fault
    builders: list[FarmBuilder]
    stage: str  # the kind of stage that shows it
    tests: list[str] = field(default_factory=list)  # that it fails; the first is its symptom's
    scope: str = ""
    second: bool = False  # only a second stage shows it
    first: int = 0  # of a breakage: the id of the change that brings it,
    end: int = 0  # and of the one that ends it, or 0
    chance: float = 0  # of a flake, in each build
    period: Period | None = None  # of machine trouble, or of a fault in another repository
    worker: str = ""  # of machine trouble, unless it hits all
    builds: list["Build"] = field(default_factory=list)  # that show it, in order of ending


Visit = tuple[Stage, list[FarmFault]]  # a stage that ran, and the faults that it showed


@dataclass(eq=False)
class Build:
    id: int
    builder: FarmBuilder
    number: int
    worker: str
    reason: str  # scheduled, nightly, forced or rebuild
    head: Change
    changes: list[Change]  # whose requests it serves
    by_branch: bool  # it was started with no revision
    started: datetime
    ended: datetime
    result: int
    visits: list[Visit]
    unclean: bool  # its cleaning steps fail, which does not fail the build
    turned_red: bool = False

    @property
    def failures(self) -> list[Visit]:
        return [visit for visit in self.visits if visit[1]]

    @property
    def faults(self) -> list[FarmFault]:
        return list(dict.fromkeys(fault for _, shown in self.visits for fault in shown))

    @property
    def built_nothing(self) -> bool:
        """The sanitizers' script gives up when its checkout fails, and the build succeeds."""
        return self.result == SUCCESS and bool(self.visits[-1][1])

    @property
    def counts(self) -> bool:
        return self.reason != "forced" and self.result != RETRY and not self.built_nothing

    @property
    def path(self) -> str:
        return f"#/builders/{self.builder.identity.id}/builds/{self.number}"


@dataclass
class Farm:
    world: World
    url: str
    builders: list[FarmBuilder]
    changes: list[Change] = field(default_factory=list)  # in order of id, from 1
    builds: list[Build] = field(default_factory=list)  # likewise
    faults: list[FarmFault] = field(default_factory=list)
    offline: dict[str, list[Period]] = field(default_factory=dict)  # by worker
    elsewhere: list[tuple[datetime, str, str]] = field(default_factory=list)  # repository and SHA

    def is_offline(self, workers: list[str], since: datetime, now: datetime) -> bool:
        """Whether none of them was connected in this time."""
        return all(
            any(start <= since and now < end for start, end in self.offline.get(worker, []))
            for worker in workers
        )

    def checked_out(self, build: Build, stage: Stage) -> str:
        if not stage.repository:
            return build.head.pull.sha
        commits = [x for x in self.elsewhere if x[1] == stage.repository and x[0] <= build.started]
        return max(commits)[2] if commits else "5a" * 20
