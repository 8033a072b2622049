"""Buildbot's REST API for a farm, as it would answer at a given time."""
import json
import re
import threading
from bisect import bisect_right
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable, Iterable
from urllib.parse import parse_qs

from ..world import REPO
from .query import BadRequest, Query, Row, select
from .records import Build, Change, Farm, FarmBuilder
from .schedule import FIRST_NUMBER
from .steps import Step, steps_of
from .tree import project_of

PREFIX = "/buildbot/api/v2/"
STEPS = 10  # ids for each build; a step's log has the id of its step
# These load a whole table or log, or can block a master.
HARMFUL = re.compile(r"^sourcestamps(\?|$)|/(changes|raw|raw_inline)(\?|$)")
UNBOUNDED = re.compile(r"(^|/)(builds|changes|contents)(\?(?!(.*&)?(limit|buildid)=)|$)")


def seconds(time: datetime) -> int:
    return int(time.timestamp())


def project_string(change: Change) -> str:
    return ",".join(dict.fromkeys(map(project_of, change.pull.files)))


def sourcestamp(change: Change) -> Row:
    return {
        "ssid": change.id,
        "branch": change.branch,
        "revision": change.pull.sha,
        "project": project_string(change),
        "repository": f"{REPO}.git",
        "codebase": "",
        "created_at": seconds(change.seen),
    }


def change_row(change: Change) -> Row:
    pull, stamp = change.pull, sourcestamp(change)
    return {
        **{name: stamp[name] for name in ("branch", "revision", "project", "repository")},
        "changeid": change.id,
        "author": f"{pull.author.name} <{pull.author.email}>",
        "committer": "GitHub <noreply@example.org>" if pull.number else None,
        "comments": f"{pull.first_line}\n\n{pull.message}".strip(),
        "files": pull.files,
        "revlink": f"{REPO}/commit/{pull.sha}",
        "when_timestamp": seconds(pull.merged),
        "sourcestamp": stamp,
    }


def properties(build: Build) -> dict[str, str]:
    builder, change = build.builder, build.head
    scheduler = f"{builder.branch.split('/')[0]}:{','.join(builder.projects)}"
    return {
        "revision": "" if build.by_branch else change.pull.sha,
        # The sanitizers' last checkout is of another repository.
        "got_revision": "5a" * 20 if "sanitizer" in builder.traits else change.pull.sha,
        # A rebuild copies the properties of the first build.
        "scheduler": "force-build-scheduler" if build.reason == "forced" else scheduler,
        "branch": change.branch,
        "project": project_string(change),
        "repository": f"{REPO}.git",
        "buildername": builder.identity.name,
        "workername": build.worker,
    }


class FarmApi:
    """Set `now` before each run. A LookupError becomes a 404."""

    def __init__(self, farm: Farm) -> None:
        self.farm = farm
        self.now = datetime.fromtimestamp(0, timezone.utc)
        self.worker_ids = {
            name: n for n, name in enumerate((x for b in farm.builders for x in b.workers), 1)
        }
        self.steps: Callable[[Build], list[Step]] = lru_cache(8)(lambda x: steps_of(farm, x))

    def is_listed(self, build: Build) -> bool:
        """Builds that start together may be committed out of the order of their ids."""
        return build.started + timedelta(seconds=build.id * 7 % 5) <= self.now

    def build(self, build_id: int) -> Build:
        if build_id < 1 or not self.is_listed(self.farm.builds[build_id - 1]):
            raise LookupError
        return self.farm.builds[build_id - 1]

    def builder(self, builder_id: int) -> FarmBuilder:
        return {each.identity.id: each for each in self.farm.builders}[builder_id]

    def build_id(self, builder_id: int, number: int) -> int:
        builds = self.builder(builder_id).builds
        return builds[number - FIRST_NUMBER].id if number >= FIRST_NUMBER else 0

    def build_row(self, build: Build, wanted: list[str]) -> Row:
        ended = build.ended <= self.now
        return {
            "buildid": build.id,
            "number": build.number,
            "builderid": build.builder.identity.id,
            "buildrequestid": build.id,
            "workerid": self.worker_ids[build.worker],
            "masterid": 1,
            "started_at": seconds(build.started),
            "complete": ended,
            "complete_at": seconds(build.ended) if ended else None,
            "results": build.result if ended else None,
            "state_string": "finished" if ended else "building",
            "properties": {
                name: [value, "Build"]
                for name, value in (properties(build).items() if wanted else ())
                if name in wanted or "*" in wanted
            },
        }

    def list_builds(self, builds: list[Build], query: Query) -> list[Row]:
        # Like the database's index, this spares most requests a scan.
        first = bisect_right(builds, int(query.get("buildid__gt", ["0"])[0]), key=lambda x: x.id)
        builds = builds[first:bisect_right(builds, self.now, key=lambda x: x.started)]
        ids = query.get("buildid") or query.get("buildid__eq")
        if ids and all(map(str.isdigit, ids)):
            wanted = set(map(int, ids))
            builds = [each for each in builds if each.id in wanted]
        asked = query.get("property", [])
        rows = (self.build_row(each, asked) for each in builds if self.is_listed(each))
        return select(rows, "buildid", self.build_row(self.farm.builds[0], []), query)

    def list_changes(self, query: Query) -> list[Row]:
        first = max(int(query.get("changeid__gt", ["0"])[0]), 0)
        rows = (change_row(each) for each in self.farm.changes[first:] if each.seen <= self.now)
        return select(rows, "changeid", change_row(self.farm.changes[0]), query)[::-1]

    def builder_rows(self) -> list[Row]:
        return [
            {"builderid": x.identity.id, "name": x.identity.name, "tags": x.tags, "masterids": [1]}
            for x in self.farm.builders
        ]

    def worker_rows(self) -> list[Row]:
        return [
            {
                "workerid": self.worker_ids[name],
                "name": name,
                "connected_to": [{"masterid": 1}],
                "configured_on": [{"builderid": builder.identity.id, "masterid": 1}],
                "paused": False,
            }
            for builder in self.farm.builders
            for name in builder.workers
        ]

    def step_rows(self, build_id: int) -> list[Row]:
        build = self.build(build_id)
        return [
            {
                "stepid": build_id * STEPS + number,
                "buildid": build_id,
                "number": number,
                "name": step.name,
                "results": step.result,
                "complete": True,
                "state_string": step.name + " (failure)" * (step.result > 0),
            }
            for number, step in enumerate(self.steps(build) if build.ended <= self.now else [])
        ]

    def lines(self, step_id: int) -> list[str]:
        return self.steps(self.build(step_id // STEPS))[step_id % STEPS].lines

    def log_row(self, step_id: int) -> Row:
        row = {"logid": step_id, "stepid": step_id, "name": "stdio", "slug": "stdio", "type": "s"}
        return {**row, "num_lines": len(self.lines(step_id)), "complete": True}

    def log_page(self, log_id: int, query: Query) -> Row:
        first = int(query.get("offset", ["0"])[0])
        lines = self.lines(log_id)[first:first + int(query["limit"][0])]
        return {"logid": log_id, "firstline": first, "content": "".join(f"o{x}\n" for x in lines)}

    def buildset_row(self, build: Build) -> Row:
        reasons = {"scheduled": "a change", "forced": "Narrow down blamelist", "rebuild": "rebuild"}
        stamps = [sourcestamp(build.head)]
        return {"bsid": build.id, "reason": reasons[build.reason], "sourcestamps": stamps}

    def rows(self, path: str, query: Query) -> tuple[str, list[Row]]:
        def small(rows: list[Row], key: str) -> list[Row]:
            return select(rows, key, rows[0], query)

        n = [int(digits) for digits in re.findall(r"/(\d+)", path)]
        builds: dict[str, Callable[[], list[Build]]] = {
            "builds": lambda: self.farm.builds,
            "builds/N": lambda: [self.build(n[0])],
            "builders/N/builds": lambda: self.builder(n[0]).builds,
            "builders/N/builds/N": lambda: [self.build(self.build_id(*n))],
        }
        others: dict[str, Callable[[], Iterable[Row]]] = {
            "builders": lambda: small(self.builder_rows(), "builderid"),
            "workers": lambda: small(self.worker_rows(), "workerid"),
            "changes": lambda: self.list_changes(query),
            "builds/N/steps": lambda: self.step_rows(n[0]),
            "builders/N/builds/N/steps": lambda: self.step_rows(self.build_id(*n)),
            "steps/N/logs": lambda: [self.log_row(n[0])],
            "builds/N/steps/N/logs": lambda: [self.log_row(n[0] * STEPS + n[1])],
            "builders/N/builds/N/steps/N/logs": lambda: [
                self.log_row(self.build_id(*n[:2]) * STEPS + n[2])
            ],
            "logs/N/contents": lambda: [self.log_page(n[0], query)],
            "buildrequests/N": lambda: [{"buildrequestid": n[0], "buildsetid": n[0]}],
            "buildsets/N": lambda: [self.buildset_row(self.build(n[0]))],
        }
        shape = re.sub(r"/\d+", "/N", path)
        if shape in builds:
            return "builds", self.list_builds(builds[shape](), query)
        if shape not in others:
            raise BadRequest(f"Invalid path: {path}")
        name = shape.removesuffix("/N").rsplit("/", 1)[-1]
        return name.replace("contents", "logchunks"), list(others[shape]())

    def answer(self, request: str) -> tuple[int, Row]:
        """The status and the body. A request that would harm a real master is refused."""
        if HARMFUL.search(request) or UNBOUNDED.search(request):
            return 403, {"error": "this would overload a real master"}
        path, _, parameters = request.partition("?")
        try:
            name, rows = self.rows(path, parse_qs(parameters, keep_blank_values=True))
        except (BadRequest, ValueError) as error:
            return 400, {"error": str(error)}
        except LookupError:
            return 404, {"error": f"not found while getting from {path}"}
        return 200, {"meta": {"total": len(rows)}, name: rows}


class FarmServer(ThreadingHTTPServer):
    """It listens from the start, because a farm's mail links to it. Set `api` before use."""

    api: FarmApi

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/buildbot/"
        self.requests: list[tuple[str, int, int]] = []  # path, status and bytes of the answer
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: FarmServer

    def log_message(self, format: str, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        request = self.path.removeprefix(PREFIX)
        status, answer = self.server.api.answer(request)
        body = json.dumps(answer).encode()
        self.server.requests.append((request, status, len(body)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        try:
            self.wfile.write(body)
        except ConnectionError:  # a client may hang up on an answer that is too large
            self.close_connection = True
