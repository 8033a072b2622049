"""The records of a simulated build farm."""
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ..world import Builder, Fault, Pull, World

SUCCESS, WARNINGS, FAILURE, SKIPPED, EXCEPTION, RETRY = range(6)
RED = (FAILURE, EXCEPTION)
MAIN, RELEASE = "main", "release/22.x"


@dataclass(eq=False)
class Change:
    id: int
    pull: Pull
    branch: str
    seen: datetime  # by Buildbot's poller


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
    builds: list["Build"] = field(default_factory=list)


@dataclass(eq=False)
class FarmFault:
    fault: Fault
    builders: list[FarmBuilder]
    scope: str = ""
    first: int = 0  # of a breakage: the id of the change that brings it,
    end: int = 0  # and of the one that ends it, or 0
    chance: float = 0  # of a flake, in each build
    period: tuple[datetime, datetime] | None = None  # of machine trouble
    worker: str = ""  # of machine trouble, unless it hits all
    builds: list["Build"] = field(default_factory=list)  # that show it, in order of ending


@dataclass(eq=False)
class Build:
    id: int
    builder: FarmBuilder
    number: int
    worker: str
    reason: str  # scheduled, forced or rebuild
    head: Change
    changes: list[Change]  # whose requests it serves
    by_branch: bool  # it was forced with no revision
    started: datetime
    ended: datetime
    result: int
    faults: list[FarmFault]
    turned_red: bool = False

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
