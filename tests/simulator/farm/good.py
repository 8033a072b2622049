"""Compares the last good commit with the breakages that it really has."""
from datetime import datetime
from statistics import median
from typing import Any

from .records import Farm


class GoodScore:
    def __init__(self, farm: Farm) -> None:
        self.farm, self.changes = farm, {change.pull.sha: change for change in farm.changes}
        self.asked = self.shown = self.unshown = 0
        self.hours: list[float] = []
        self.details: list[str] = []

    def observe(self, now: datetime, answer: dict[str, Any]) -> None:
        self.asked += 1
        if not answer["commit"]:
            return
        change = self.changes[answer["commit"]]
        self.hours.append((now - change.seen).total_seconds() / 3600)
        present = [
            each
            for each in self.farm.faults
            if each.first and each.first <= change.id and (not each.end or change.id < each.end)
        ]
        shown = [
            each.fault.name
            for each in present
            for build in each.builds
            if build.counts
            and build.ended <= now
            and build.builder.identity.name in answer["builders"]
        ]
        self.shown += bool(shown)
        self.unshown += bool(present and not shown)
        if shown:
            self.details.append(f"good at {now:%FT%TZ}: {answer['commit']} has {shown[0]}")

    def figures(self) -> dict[str, object]:
        return {
            "good commits asked for": self.asked,
            "of those, found": len(self.hours),
            "their median age, hours": round(median(self.hours), 1) if self.hours else "-",
            "with a breakage that a chosen builder had shown": self.shown,
            "with one that none had shown": self.unshown,
        }
