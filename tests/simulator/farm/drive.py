"""Runs botdigest through the days of a farm, as cron would, and notes what it costs."""
import json
import os
import subprocess
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from ..formats import as_delivered
from .api import FarmServer

NO_INPUT, TEMPORARY_FAILURE = 66, 75


@dataclass
class Costs:
    requests: list[int] = field(default_factory=list)  # of each run
    idle_run: list[str] = field(default_factory=list)  # the requests of the costliest one
    log_requests: int = 0  # for steps and logs, after the first run
    answer_bytes: int = 0  # likewise
    refused: set[str] = field(default_factory=set)  # requests that got an error
    warnings: set[str] = field(default_factory=set)
    peak_kib: int = 0


class Installation:
    """A config, a store and a Maildir in `folder`."""

    def __init__(self, program: Path, folder: Path, server: FarmServer, mail: bool, watch: bool):
        self.program, self.folder, self.server = program, folder, server
        self.mails = server.api.farm.world.mails if mail else []
        self.delivered = 0
        self.costs = Costs()
        for part in ("cur", "new", "tmp"):
            (folder / "mail" / part).mkdir(parents=True)
        config = f"[source list]\nurl = {folder}/mail\ntrust = {server.url}\n" if mail else ""
        config += f"[buildbot]\nurl = {server.url}\nwatch = *\n" if watch else ""
        (folder / "config").write_text(config)

    def call(self, now: datetime, *words: str) -> str:
        options = [f"--config={self.folder}/config", f"--db={self.folder}/store.db"]
        options.append(f"--now={now:%FT%TZ}")
        # The kernel's peak for a child of ours would count this interpreter, so GNU time starts it.
        peak = self.folder / "peak"
        done = subprocess.run(
            ["time", "-q", "-f", "%M", "-o", str(peak), str(self.program), *options, *words],
            env={name: x for name, x in os.environ.items() if not name.lower().endswith("_proxy")},
            capture_output=True,
            text=True,
        )
        if done.returncode not in (0, NO_INPUT if words[0] == "good" else TEMPORARY_FAILURE):
            raise SystemExit(f"{words[0]} at {now} exited with {done.returncode}:\n{done.stderr}")
        self.costs.warnings.update(done.stderr.splitlines())
        self.costs.peak_kib = max(self.costs.peak_kib, int(peak.read_text()))
        return done.stdout

    def run(self, now: datetime, is_idle: bool = False) -> None:
        due = bisect_right(self.mails, now, key=lambda mail: mail.time)
        for index in range(self.delivered, due):
            (self.folder / f"mail/new/{index}.list").write_bytes(as_delivered(self.mails[index]))
        self.delivered = due
        self.server.requests.clear()
        self.call(now, "run")
        asked = self.server.requests
        if is_idle:
            self.costs.idle_run = max(self.costs.idle_run, [x for x, _, _ in asked], key=len)
            return
        if self.costs.requests:
            self.costs.log_requests += sum("steps" in x or "logs" in x for x, _, _ in asked)
            self.costs.answer_bytes += sum(size for _, _, size in asked)
        self.costs.requests.append(len(asked))
        self.costs.refused.update(path for path, status, _ in asked if status != 200)

    def digest(self, now: datetime, *options: str) -> dict[str, Any]:
        return dict(json.loads(self.call(now, "digest", *options, "--format", "json")))

    def recent_digest(self, now: datetime, reach: timedelta) -> dict[str, Any]:
        """With a row for each watched builder."""
        window = ["--since", f"{now - reach:%FT%TZ}", "--until", f"{now:%FT%TZ}"]
        return self.digest(now, *window, "--builder", "*")
