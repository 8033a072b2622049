"""Plays the days of a farm: commits arrive, builders build them, and people react."""
import heapq
import itertools
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from math import ceil, cos, pi
from typing import Callable

from ..history import DAY, new_world
from ..world import Pull
from . import faults, list_mail, stages, tree
from .builders import draw, new_builders
from .records import (
    EXCEPTION,
    FAILURE,
    MAIN,
    RED,
    RELEASE,
    RETRY,
    SUCCESS,
    SUITE,
    ZORG,
    Build,
    Change,
    Farm,
    FarmBuilder,
    FarmFault,
    Visit,
)

POLL_SECONDS = 120
BREAKING = 0.09  # the share of changes to code that break something
WITHDRAWN = 0.01  # and of those that are reverted although no builder fails
REFORMATTED = 0.3  # the share of errors in an unchanged file that the next commit reformats
TO_RUNTIMES, BREAKING_RUNTIMES = 0.015, 0.25  # the share of commits, and of those
ELSEWHERE, BREAKING_ELSEWHERE = {ZORG: 2, SUITE: 1}, 0.2  # commits in a day, and their share
TOLERATED = 10  # a breakage of more builders than this is always dealt with
UNCLEAN = 0.05  # the share of builds whose cleaning steps fail
OFFLINE, ABSENT = 0.01, 0.01  # the share of builders that go offline in a day, and that never build
PATIENCE = timedelta(minutes=30)  # after which an offline builder gets no more requests
FIRST_NUMBER = 1000


@dataclass
class Request:
    reason: str
    changes: list[Change]
    by_branch: bool = False


def result_of(builder: FarmBuilder, visits: list[Visit]) -> int:
    kinds = {fault.fault.symptom.kind for _, shown in visits for fault in shown}
    if not kinds or (builder.sanitizes and "network" in kinds):
        return SUCCESS
    return EXCEPTION if builder.annotated and "disk" in kinds else FAILURE


class Schedule:
    def __init__(self, farm: Farm, start: datetime, misleading: bool) -> None:
        self.misleading = misleading
        self.farm, self.world, self.rng, self.now = farm, farm.world, farm.world.rng, start
        self.areas = tree.new_areas(farm.world)
        self.events: list[tuple[datetime, int, Callable[[], object]]] = []
        self.order = itertools.count()
        self.waiting: dict[FarmBuilder, list[Request]] = {each: [] for each in farm.builders}
        self.idle = {each: list(each.workers) for each in farm.builders}
        self.faults: dict[FarmBuilder, list[FarmFault]] = {each: [] for each in farm.builders}

    def at(self, time: datetime, action: Callable[[], object]) -> None:
        heapq.heappush(self.events, (time.replace(microsecond=0), next(self.order), action))

    def play(self, end: datetime) -> None:
        while self.events and self.events[0][0] <= end:
            self.now, _, action = heapq.heappop(self.events)
            action()

    def add_fault(self, fault: FarmFault) -> None:
        self.farm.faults.append(fault)
        for builder in fault.builders:
            self.faults[builder].append(fault)

    def push(self, pull: Pull, branch: str = MAIN) -> Change:
        seen = self.now + timedelta(seconds=-self.now.timestamp() % POLL_SECONDS)
        change = Change(len(self.farm.changes) + 1, pull, branch, seen)
        self.farm.changes.append(change)
        if branch == MAIN:
            list_mail.announce_commit(self.farm, pull)
        self.at(seen, partial(self.request_builds, change))
        return change

    def commit_to_runtimes(self) -> None:
        pull = tree.runtimes_commit(self.world, self.now)
        change = self.push(pull)
        if self.rng.random() < BREAKING_RUNTIMES:
            self.add_fault(replace(faults.runtimes_breakage(self.farm, pull), first=change.id))

    def commit_elsewhere(self, repository: str) -> None:
        self.farm.elsewhere.append((self.now, repository, self.world.hex(40)))
        if self.rng.random() < BREAKING_ELSEWHERE:
            end = self.now + self.world.minutes(90, 600)
            self.farm.elsewhere.append((end, repository, self.world.hex(40)))
            self.add_fault(faults.fault_elsewhere(self.farm, repository, (self.now, end)))

    def commit(self) -> None:
        if self.rng.random() < TO_RUNTIMES:
            return self.commit_to_runtimes()
        work = tree.ordinary_commit(self.world, self.areas, self.now)
        roll = self.rng.random() if work.source else 1
        broken = faults.new_breakage(self.farm, self.areas, work) if roll < BREAKING else None
        change = self.push(work.pull)
        if broken:
            broken.first = change.id
            self.add_fault(broken)
            is_untouched = broken.fault.story == "unchanged file"
            if self.misleading and is_untouched and self.rng.random() < REFORMATTED:
                self.push(faults.reformat_of(self.farm, broken.fault.symptom.source, self.now))
        elif roll < BREAKING + WITHDRAWN:
            self.at(
                self.now + self.world.minutes(60, 2000),
                lambda: self.push(faults.revert_of(self.farm, work.pull, self.now)),
            )

    def backport(self) -> None:
        """The release branch gets a commit of main, even a revert of what is broken there."""
        if self.farm.changes:
            pull = self.rng.choice(self.farm.changes[-50:]).pull
            self.push(replace(pull, sha=self.world.hex(40), merged=self.now), RELEASE)

    def request_builds(self, change: Change) -> None:
        for builder in self.farm.builders:
            if builder.is_started_by(change) and not builder.nightly:
                self.request(builder, Request("scheduled", [change]))

    def request(self, builder: FarmBuilder, request: Request) -> None:
        if self.farm.is_offline(builder.workers, self.now - PATIENCE, self.now):
            return
        waiting = self.waiting[builder]
        like = [each for each in waiting if each.reason == request.reason == "scheduled"]
        if like and builder.collapses:
            like[0].changes += request.changes
        else:
            waiting.append(request)
        # The changes of one poll are all requested before a worker takes any.
        self.at(self.now + timedelta(seconds=1), partial(self.start_builds, builder))

    def start_builds(self, builder: FarmBuilder) -> None:
        for worker in list(self.idle[builder]):
            if self.waiting[builder] and not self.farm.is_offline([worker], self.now, self.now):
                self.idle[builder].remove(worker)
                self.start_build(builder, worker, self.waiting[builder].pop(0))

    def start_build(self, builder: FarmBuilder, worker: str, request: Request) -> None:
        head = request.changes[-1]
        present = [fault for fault in self.faults[builder] if self.strikes(fault, worker, head)]
        visits = stages.visits(builder, present)
        share = {"checkout": 0.02, "cmake": 0.03, "build": 0.3}.get(visits[-1][0].kind, 1)
        length = builder.duration * share * self.rng.uniform(0.7, 1.3)
        ended = self.now + timedelta(seconds=int(length.total_seconds()) + 1)
        lost = [x for x, _ in self.farm.offline.get(worker, []) if self.now < x < ended]
        lost += [ended] * (self.rng.random() < 0.002)
        build = Build(
            id=len(self.farm.builds) + 1,
            builder=builder,
            number=FIRST_NUMBER + len(builder.builds),
            worker=worker,
            reason=request.reason,
            head=head,
            changes=request.changes,
            by_branch=request.by_branch,
            started=self.now,
            ended=min(lost, default=ended),
            result=RETRY if lost else result_of(builder, visits),
            visits=[(builder.stages[0], [])] if lost else visits,
            unclean=self.rng.random() < UNCLEAN,
        )
        self.farm.builds.append(build)
        builder.builds.append(build)
        self.at(build.ended, partial(self.end_build, build))

    def strikes(self, fault: FarmFault, worker: str, head: Change) -> bool:
        if fault.period:
            return fault.period[0] <= self.now < fault.period[1] and fault.worker in ("", worker)
        if fault.chance:
            return self.rng.random() < fault.chance
        return fault.first <= head.id and (not fault.end or head.id < fault.end)

    def end_build(self, build: Build) -> None:
        builder = build.builder
        self.idle[builder].append(build.worker)
        earlier = (builder.builds[n] for n in reversed(range(build.number - FIRST_NUMBER)))
        before = next((b for b in earlier if b.ended <= self.now and b.result != RETRY), None)
        build.turned_red = build.result in RED and not (before and before.result in RED)
        list_mail.announce_build(self.farm, build)
        for fault in build.faults:
            fault.builds.append(build)
            if fault.fault.culprit and len(fault.builds) == 1:
                self.react(fault, fault.fault.culprit)
        if build.result == RETRY:
            self.waiting[builder].insert(0, Request(build.reason, build.changes, build.by_branch))
        elif build.turned_red and self.rng.random() < 0.06:
            self.at(self.now + self.world.minutes(5, 120), partial(self.investigate, build, before))
        self.start_builds(builder)

    def investigate(self, red: Build, green: Build | None) -> None:
        """Someone rebuilds one of the two builds, or forces a commit of the batch."""
        requests = [
            Request("rebuild", [red.head]),
            Request("rebuild", [(green or red).head]),
            Request("forced", [self.rng.choice(red.changes)]),
            Request("forced", red.changes[:1]),
        ]
        self.request(red.builder, self.rng.choice(requests))

    def build_head(self, builder: FarmBuilder, reason: str) -> None:
        changes = [x for x in self.farm.changes if x.branch == builder.branch]
        if changes:
            self.request(builder, Request(reason, changes[-1:], by_branch=True))

    def force_head(self) -> None:
        self.build_head(self.rng.choice(self.farm.builders), "forced")

    def take_offline(self, builder: FarmBuilder, start: datetime, length: timedelta) -> None:
        for worker in builder.workers:
            self.farm.offline.setdefault(worker, []).append((start, start + length))
        self.at(start + length, partial(self.start_builds, builder))

    def react(self, broken: FarmFault, culprit: Pull) -> None:
        ending = draw(self.rng, faults.ENDINGS)
        is_test = bool(broken.fault.symptom.test)
        is_wide = broken.scope == "general" or len(broken.builders) > TOLERATED
        if (ending == "disabled" and not is_test) or (ending == "none" and is_wide):
            ending = "revert"
        broken.fault.ending = ending
        wait = faults.time_to_close(self.farm, broken)
        build = broken.builds[0]
        if len(build.changes) > 1 and self.rng.random() < 0.4:
            # A builder's owner asks on a PR, and now and then on the wrong one.
            asked = culprit if self.rng.random() < 0.85 else self.rng.choice(build.changes).pull
            list_mail.ask_author(self.farm, asked, build, self.now + wait * self.rng.random())
        if ending != "none":
            self.at(self.now + wait, partial(self.close, broken, culprit))

    def close(self, broken: FarmFault, culprit: Pull) -> None:
        closer = faults.closing_commit(self.farm, broken, culprit, self.now)
        broken.end, broken.fault.closed = self.push(closer).id, self.now
        if broken.fault.ending == "revert" and self.rng.random() < 0.6:
            time = self.now + self.world.minutes(120, 3000)
            self.at(time, partial(self.reland, broken, culprit, closer))

    def reland(self, broken: FarmFault, culprit: Pull, revert: Pull) -> None:
        pull = faults.reland_of(self.farm, culprit, revert, self.now)
        change = self.push(pull)
        if self.rng.random() < 0.2:
            name = f"breakage-{pull.sha[:7]}"
            fault = replace(broken.fault, name=name, story="reland", culprit=pull, closed=None)
            self.add_fault(replace(broken, fault=fault, first=change.id, end=0, builds=[]))

    def some_builders(self, share: float) -> list[FarmBuilder]:
        return self.rng.sample(self.farm.builders, ceil(len(self.farm.builders) * share))

    def plan_day(self, day: datetime, commits: int, with_outage: bool) -> None:
        """Most commits come on working days, and in the afternoon of UTC."""
        hours = [1 + 0.6 * cos((hour - 16) * pi / 12) for hour in range(24)]
        count = round(commits * (0.45 if day.weekday() >= 5 else 1.22))
        actions = [(self.commit, count), (self.backport, 3), (self.force_head, 3)]
        actions += [(partial(self.commit_elsewhere, x), times) for x, times in ELSEWHERE.items()]
        for action, times in actions:
            for hour in self.rng.choices(range(24), hours, k=times):
                self.at(day + timedelta(hours=hour) + self.world.minutes(0, 60), action)
        for builder in self.farm.builders:
            if builder.nightly:
                self.at(day + timedelta(hours=2), partial(self.build_head, builder, "nightly"))
        for builder in self.some_builders(OFFLINE):
            start = day + self.world.minutes(0, 1440)
            self.take_offline(builder, start, self.world.minutes(20, 3000))
        for fault in faults.machine_trouble(self.farm, day, with_outage):
            self.add_fault(fault)


def simulate(
    seed: int,
    url: str,
    start: datetime,
    days: int,
    builders: int,
    commits: int,
    misleading: bool = False,
) -> Farm:
    """`url` is Buildbot's front page, and `commits` the mean number in a day."""
    world = new_world(seed, chatter=False, first_pr=300000)
    farm = Farm(world, url, new_builders(world.rng, builders))
    schedule = Schedule(farm, start, misleading)
    for flake in faults.new_flakes(farm, schedule.areas):
        schedule.add_fault(flake)
    if misleading:
        schedule.add_fault(faults.new_race(farm, schedule.areas))
    for builder in schedule.some_builders(ABSENT):
        schedule.take_offline(builder, start - DAY, 1000 * DAY)
    for day in range(days):
        schedule.plan_day(start + day * DAY, commits, with_outage=day % 7 == 3)
    schedule.play(start + days * DAY)
    world.mails.sort(key=lambda mail: mail.time)
    return farm
