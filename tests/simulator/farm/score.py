"""Compares the incidents that botdigest shows over time with what really happened."""
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from ..logs import lit_name
from ..world import Pull
from .list_mail import gets_comment
from .records import Build, Farm, FarmFault
from .status import last_build

Incident = dict[str, Any]

SUSPECTS = 3
OUTCOMES = ["named", "among the suspects", "other suspects", "wrong culprit", "no suspect", "noise"]
SLACK, HOUR = timedelta(minutes=5), timedelta(hours=1)


def place(file: str | None, line: int | None) -> str:
    return f"{(file or '').rsplit('/', 1)[-1]}:{line}"


def keys_of(fault: FarmFault) -> list[str]:
    """Its place in a source file and its tests, as an incident may name them."""
    symptom = fault.fault.symptom
    places = [place(symptom.source, symptom.line)] if symptom.source else []
    return places + [lit_name(test) for test in fault.tests]


def first_builds(fault: FarmFault) -> list[Build]:
    """The first that shows it on each builder."""
    return list({x.builder: x for x in reversed(fault.builds) if x.counts}.values())


def is_in_second_step(fault: FarmFault, build: Build) -> bool:
    return fault not in build.failures[0][1]


def accuses(incident: Incident) -> bool:
    return bool(incident["verdict"] == "likely" and incident["culprit"])


@dataclass
class Observation:
    """What botdigest has said of one fault."""

    seen: datetime | None = None
    builders: dict[str, datetime] = field(default_factory=dict)  # and when each was first listed
    first: str = ""  # one of OUTCOMES, when it was first shown
    last: str = ""
    state: str = ""
    was_open_and_named: bool = False
    closed_early: str = ""  # the state and time of a digest that called it over too soon
    incidents: int = 0  # the most that one digest showed
    accused: dict[str, str] = field(default_factory=dict)  # innocents called likely: when and why
    told: set[str] = field(default_factory=set)  # those, and innocent suspects


class Score:
    """Counts the faults that first failed a build from `since` on."""

    def __init__(self, farm: Farm, since: datetime) -> None:
        self.farm = farm
        shown = sorted((x for x in farm.faults if x.builds), key=lambda x: x.builds[0].ended)
        self.breakages = [x for x in shown if x.first and x.builds[0].ended >= since]
        self.flakes = [x for x in shown if x.fault.type == "flake"]
        self.elsewhere = [x for x in shown if x.fault.type == "elsewhere"]
        self.elsewhere = [x for x in self.elsewhere if x.builds[0].ended >= since]
        self.failures = [(x, build) for x in self.breakages for build in first_builds(x)]
        self.second_steps = [each for each in self.failures if is_in_second_step(*each)]
        self.observed: dict[FarmFault, Observation] = defaultdict(Observation)
        self.by_key: dict[str, list[FarmFault]] = defaultdict(list)
        for fault in shown:
            for key in keys_of(fault):
                self.by_key[key].append(fault)
        pulls = [change.pull for change in reversed(farm.changes)]
        self.pulls: dict[object, Pull] = {key: x for x in pulls for key in (x.sha, x.number) if key}

    def listed(self, fault: FarmFault, build: Build) -> datetime | None:
        return self.observed[fault].builders.get(build.builder.identity.name)

    def awaits(self, now: datetime) -> bool:
        """Whether a new breakage, or one in a second step, has waited up to an hour to be shown."""
        unseen = [x.builds[0] for x in self.breakages if not self.observed[x].seen]
        unseen += [build for fault, build in self.second_steps if not self.listed(fault, build)]
        return any(now - HOUR <= build.ended <= now for build in unseen)

    def fault_of(self, incident: Incident) -> FarmFault | None:
        """Of the faults with its symptom, the one that failed a build nearest to its start."""
        first = datetime.fromisoformat(incident["first"].replace("Z", "+00:00"))
        faults = self.by_key[place(incident["file"], incident["line"])]
        faults = faults or self.by_key[incident["test"]]
        gaps = [min(abs(build.ended - first) for build in fault.builds) for fault in faults]
        return faults[gaps.index(min(gaps))] if faults else None

    def red_and_open(self, now: datetime) -> set[FarmFault]:
        """The breakages that a builder's last build shows, and that no commit has ended."""
        last = filter(None, (last_build(builder, now) for builder in self.farm.builders))
        red = {fault for build in last for fault in build.faults if fault.first}
        return {each for each in red if not each.fault.closed or each.fault.closed > now}

    def named(self, incident: Incident) -> list[Pull]:
        """The culprit if it is called likely, or else the suspects."""
        names = [incident["culprit"]] if accuses(incident) else incident["suspects"][:SUSPECTS]
        return [self.pulls[each["commit"] or each["pr"]] for each in names]

    def outcome(self, incident: Incident, culprit: Pull | None) -> str:
        named = self.named(incident)
        is_right = any(each is culprit for each in named)
        if incident["verdict"] in ("recurring", "machine"):
            return "noise"
        if accuses(incident):
            return "named" if is_right else "wrong culprit"
        return "among the suspects" if is_right else "other suspects" if named else "no suspect"

    def observe(self, now: datetime, incidents: list[Incident]) -> None:
        by_fault: dict[FarmFault | None, list[Incident]] = defaultdict(list)
        for incident in sorted(incidents, key=lambda each: str(each["first"])):
            by_fault[self.fault_of(incident)].append(incident)
        for fault, shown in by_fault.items():
            if fault:
                self.observe_fault(now, fault, shown)

    def observe_fault(self, now: datetime, fault: FarmFault, shown: list[Incident]) -> None:
        observed, culprit = self.observed[fault], fault.fault.culprit
        observed.last, observed.state = self.outcome(shown[0], culprit), shown[-1]["state"]
        observed.seen, observed.first = observed.seen or now, observed.first or observed.last
        observed.was_open_and_named |= (observed.last, shown[0]["state"]) == ("named", "open")
        observed.incidents = max(observed.incidents, len(shown))
        observed.builders = {x: now for each in shown for x in each["builders"]} | observed.builders
        is_over = fault.fault.closed and fault.fault.closed <= now + SLACK
        if not is_over and all(each["state"] not in ("open", "stale") for each in shown):
            observed.closed_early = observed.closed_early or f"{observed.state} at {now:%FT%TZ}"
        for incident in shown:
            if incident["verdict"] in ("likely", "unclear"):
                logins = {each.author.login for each in self.named(incident)}
                logins -= {culprit.author.login} if culprit else set()
                observed.told |= logins
                why = f"at {now:%FT%TZ} in {incident['id']}: {incident['reason']}"
                for login in logins if accuses(incident) else []:
                    observed.accused.setdefault(login, why)

    def mailed_by_buildbot(self, fault: FarmFault) -> int:
        """The innocent authors of the builds that it turned red."""
        builds = [each for each in fault.builds if each.turned_red and each.reason == "scheduled"]
        logins = {change.pull.author.login for build in builds for change in build.changes}
        culprit = fault.fault.culprit
        return len(logins - ({culprit.author.login} if culprit else set()))

    def is_prompt(self, fault: FarmFault, build: Build) -> bool:
        listed = self.listed(fault, build)
        return listed is not None and listed <= build.ended + HOUR

    def figures(self) -> dict[str, object]:
        seen = {x: self.observed[x] for x in self.breakages if self.observed[x].seen}
        first = Counter(each.first for each in seen.values())
        last = Counter(each.last for each in seen.values())
        ended = [each for fault, each in seen.items() if fault.end]
        noise = [self.observed[each] for each in self.flakes]
        elsewhere = [self.observed[each] for each in self.elsewhere]
        delays = [x.seen - fault.builds[0].ended for fault, x in seen.items() if x.seen]
        minutes = [each // timedelta(minutes=1) for each in delays] or [0]
        return {
            "breakages": len(self.breakages),
            "with a comment by llvm-ci on any list": sum(
                any(map(gets_comment, each.builds)) for each in self.breakages
            ),
            "seen": len(seen),
            "median minutes until seen": median(minutes),
            "most minutes until seen": max(minutes),
            "builders that they failed": len(self.failures),
            "of those, listed": sum(bool(self.listed(*each)) for each in self.failures),
            "failed in a second step": len(self.second_steps),
            "of those, listed within an hour": sum(self.is_prompt(*x) for x in self.second_steps),
            **{f"at first: {name}": first[name] for name in OUTCOMES},
            **{f"in the end: {name}": last[name] for name in OUTCOMES},
            "split into several incidents": sum(each.incidents > 1 for each in seen.values()),
            "closed too early": sum(bool(each.closed_early) for each in seen.values()),
            "left open after their end": sum(each.state == "open" for each in ended),
            "innocents told of a breakage": sum(len(each.told) for each in seen.values()),
            "innocents called its culprit": sum(len(each.accused) for each in seen.values()),
            "innocents in Buildbot's mail of it": sum(map(self.mailed_by_buildbot, self.breakages)),
            "innocents told of a flake": sum(len(each.told) for each in noise),
            "innocents called a flake's culprit": sum(len(each.accused) for each in noise),
            "faults of another repository": len(elsewhere),
            "of those, seen": sum(bool(each.seen) for each in elsewhere),
            "innocents called their culprit": sum(len(each.accused) for each in elsewhere),
        }

    def details(self) -> list[str]:
        """A line for each breakage, each flake that was held against someone, and each miss."""
        lines = []
        flakes = [each for each in self.flakes if self.observed[each].told]
        for fault in self.breakages + self.elsewhere + flakes:
            real, said = fault.fault, self.observed[fault]
            early = f"; too early {said.closed_early}" if said.closed_early and fault.first else ""
            lines.append(
                f"{real.name}, {real.story}, {fault.scope}, {keys_of(fault)[0]}, first at "
                f"{fault.builds[0].ended:%FT%TZ}, {real.ending}: "
                + (
                    f"{said.first}, then {said.last}, {said.state}; {said.incidents} incidents, "
                    f"{len(said.told)} innocents told, {len(said.accused)} accused{early}"
                    if said.seen
                    else "not seen"
                )
            )
            lines += [f"{real.name} accused {login} {why}" for login, why in said.accused.items()]
        for fault, build in self.failures:
            is_late = is_in_second_step(fault, build) and not self.is_prompt(fault, build)
            if is_late or not self.listed(fault, build):
                where = f"{build.builder.identity.name}, {build.path} at {build.ended:%FT%TZ}"
                lines.append(f"{fault.fault.name} on {where}: listed {self.listed(fault, build)}")
        return lines
