"""Whether each builder is really green, red or unknown, and what botdigest says of it."""
from bisect import bisect_right
from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from .records import MAIN, RED, Build, Farm, FarmBuilder

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
RECENT = 60  # builds, among which a builder's newest commit is found


def last_build(builder: FarmBuilder, now: datetime) -> Build | None:
    """Of the builds that count, the one of the newest commit."""
    end = bisect_right(builder.builds, now, key=lambda build: build.started)
    ended = [x for x in builder.builds[max(end - RECENT, 0):end] if x.counts and x.ended <= now]
    return max(ended, key=lambda build: (build.head.id, build.number)) if ended else None


def is_overdue(farm: Farm, last: Build, now: datetime) -> bool:
    builder = last.builder
    since = now - max(DAY, 3 * (builder.duration * 2 + DAY * builder.nightly))
    waiting = farm.changes[last.head.id:bisect_right(farm.changes, since, key=lambda x: x.seen)]
    return any(builder.is_started_by(change) for change in waiting)


class StatusScore:
    """A worker is known to be offline from the first poll that finds it so."""

    def __init__(self, farm: Farm, first_poll: datetime, interval: timedelta) -> None:
        self.farm, self.first_poll, self.interval = farm, first_poll, interval
        self.counts: Counter[tuple[str, bool]] = Counter()  # by the truth and "said to be green"
        self.details: list[str] = []

    def truth(self, builder: FarmBuilder, now: datetime) -> str:
        last, before = last_build(builder, now), now - HOUR - self.interval
        if last and last.result in RED:
            return "red"
        if not last or is_overdue(self.farm, last, now):
            return "unknown"
        is_gone = before >= self.first_poll and self.farm.is_offline(builder.workers, before, now)
        return "unknown" if is_gone else "green"

    def observe(self, now: datetime, rows: list[dict[str, Any]]) -> None:
        said = {row["name"]: row.get("status") for row in rows}
        for builder in self.farm.builders:
            name = builder.identity.name
            truth, is_green = self.truth(builder, now), said.get(name) == "green"
            if builder.branch == MAIN or truth != "green":
                self.counts[truth, is_green] += 1
                if is_green != (truth == "green"):
                    self.details.append(f"{name} at {now:%FT%TZ}: {truth}, not {said.get(name)}")

    def figures(self) -> dict[str, object]:
        figures: dict[str, object] = {}
        for truth in ("green", "red", "unknown"):
            said_green = self.counts[truth, True]
            figures[f"{truth} builders"] = said_green + self.counts[truth, False]
            figures[f"{truth} builders shown as green"] = said_green
        return figures
