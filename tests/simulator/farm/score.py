"""Compares the incidents that botdigest shows over time with what really happened."""
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from ..logs import lit_name
from ..world import Pull
from .list_mail import gets_comment
from .records import Farm, FarmFault

Incident = dict[str, Any]

SUSPECTS = 3
OUTCOMES = ["named", "among the suspects", "other suspects", "wrong culprit", "no suspect", "noise"]
SLACK = timedelta(minutes=5)


def key_of(fault: FarmFault) -> str:
    symptom = fault.fault.symptom
    return lit_name(symptom.test) if symptom.test else f"{symptom.source}:{symptom.line}"


def accuses(incident: Incident) -> bool:
    return bool(incident["verdict"] == "likely" and incident["culprit"])


@dataclass
class Observation:
    """What botdigest has said of one fault."""

    seen: datetime | None = None
    first: str = ""  # one of OUTCOMES, when it was first shown
    last: str = ""
    state: str = ""
    closed_early: str = ""  # the state and time of a digest that called it over too soon
    incidents: int = 0  # the most that one digest showed
    accused: set[str] = field(default_factory=set)  # innocent logins that were called likely
    told: set[str] = field(default_factory=set)  # those, and innocent suspects


class Score:
    """Counts the faults that first failed a build from `since` on."""

    def __init__(self, farm: Farm, since: datetime) -> None:
        self.farm = farm
        shown = sorted((x for x in farm.faults if x.builds), key=lambda x: x.builds[0].ended)
        self.breakages = [x for x in shown if x.first and x.builds[0].ended >= since]
        self.noise = [x for x in shown if not x.first]
        self.observed: dict[FarmFault, Observation] = defaultdict(Observation)
        self.by_key: dict[str, list[FarmFault]] = defaultdict(list)
        for fault in shown:
            if not fault.period:
                self.by_key[key_of(fault)].append(fault)
        pulls = [change.pull for change in reversed(farm.changes)]
        self.pulls: dict[object, Pull] = {key: x for x in pulls for key in (x.sha, x.number) if key}

    def awaits(self, after: datetime, now: datetime) -> bool:
        """Whether a breakage that has not been shown yet failed a build in this time."""
        return any(
            after < build.ended <= now
            for fault in self.breakages
            if not self.observed[fault].seen
            for build in fault.builds
        )

    def fault_of(self, incident: Incident) -> FarmFault | None:
        """Of the faults with its symptom, the one that failed a build nearest to its start."""
        first = datetime.fromisoformat(incident["first"].replace("Z", "+00:00"))
        faults = self.by_key[incident["test"] or f"{incident['file']}:{incident['line']}"]
        gaps = [min(abs(build.ended - first) for build in fault.builds) for fault in faults]
        return faults[gaps.index(min(gaps))] if faults else None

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
        observed.incidents = max(observed.incidents, len(shown))
        is_over = fault.fault.closed and fault.fault.closed <= now + SLACK
        if not is_over and all(each["state"] not in ("open", "stale") for each in shown):
            observed.closed_early = observed.closed_early or f"{observed.state} at {now:%FT%TZ}"
        for incident in shown:
            if incident["verdict"] in ("likely", "unclear"):
                logins = {each.author.login for each in self.named(incident)}
                logins -= {culprit.author.login} if culprit else set()
                observed.told |= logins
                observed.accused |= logins if accuses(incident) else set()

    def mailed_by_buildbot(self, fault: FarmFault) -> int:
        """The innocent authors of the builds that it turned red."""
        builds = [each for each in fault.builds if each.turned_red and each.reason == "scheduled"]
        logins = {change.pull.author.login for build in builds for change in build.changes}
        culprit = fault.fault.culprit
        return len(logins - ({culprit.author.login} if culprit else set()))

    def figures(self) -> dict[str, object]:
        seen = {x: self.observed[x] for x in self.breakages if self.observed[x].seen}
        first = Counter(each.first for each in seen.values())
        last = Counter(each.last for each in seen.values())
        ended = [each for fault, each in seen.items() if fault.end]
        noise = [self.observed[each] for each in self.noise]
        delays = [x.seen - fault.builds[0].ended for fault, x in seen.items() if x.seen]
        return {
            "breakages": len(self.breakages),
            "with a comment by llvm-ci on any list": sum(
                any(map(gets_comment, each.builds)) for each in self.breakages
            ),
            "seen": len(seen),
            "median minutes until seen": median([x.total_seconds() // 60 for x in delays] or [0]),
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
        }

    def details(self) -> list[str]:
        """A line for each breakage, and for each flake that was held against someone."""
        lines = []
        for fault in self.breakages + [each for each in self.noise if self.observed[each].told]:
            real, said = fault.fault, self.observed[fault]
            early = f"; too early {said.closed_early}" if said.closed_early and fault.first else ""
            lines.append(
                f"{real.name}, {real.story}, {fault.scope}, {key_of(fault)}, first at "
                f"{fault.builds[0].ended:%FT%TZ}, {real.ending}: "
                + (
                    f"{said.first}, then {said.last}, {said.state}; {said.incidents} incidents, "
                    f"{len(said.told)} innocents told, {len(said.accused)} accused{early}"
                    if said.seen
                    else "not seen"
                )
            )
        return lines
