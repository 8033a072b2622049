"""Buildbot's REST API for a farm, as it would answer at a given time."""
import json
import re
import threading
from bisect import bisect_left, bisect_right
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable
from urllib.parse import parse_qs, unquote

from ..world import REPO
from .query import BadRequest, Query, Row, select
from .records import RED, Build, Change, Farm, FarmBuilder
from .schedule import FIRST_NUMBER
from .steps import Log, Step, steps_of
from .tree import project_of

PREFIX = "/buildbot/api/v2/"
IDS = 32  # for the steps of each build, and for the logs of each step
NESTED = [("builders", "builds"), ("builds", "steps"), ("steps", "logs")]
NEWEST = 500  # more builds than start together
# These load a whole table or log, or can block a master.
HARMFUL = re.compile(r"^sourcestamps(\?|$)|/(changes|raw|raw_inline)(\?|$)")
UNBOUNDED = re.compile(r"(^|/)(builds|changes|contents)(\?(?!(.*&)?(limit|buildid|revision)=)|$)")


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


def properties(farm: Farm, build: Build, now: datetime) -> dict[str, str | None]:
    builder, change, is_nightly = build.builder, build.head, build.builder.nightly
    scheduler = f"{builder.branch.split('/')[0]}:{','.join(builder.projects)}"
    # A rebuild copies the properties of the first build.
    scheduler = "nightly" if is_nightly else scheduler
    known = {
        "revision": None if is_nightly else "" if build.by_branch else change.pull.sha,
        "scheduler": "force-build-scheduler" if build.reason == "forced" else scheduler,
        "branch": change.branch,
        "project": "" if is_nightly else project_string(change),
        "repository": "" if is_nightly else f"{REPO}.git",
        "buildername": builder.identity.name,
        "workername": build.worker,
    }
    # The last Git step sets it, whichever repository that fetches. A script's own is no Git step.
    for stage, shown in build.visits if build.ended <= now else []:
        if stage.kind == "script":
            break
        if stage.kind in ("checkout", "fetch") and not shown:
            known["got_revision"] = farm.checked_out(build, stage)
    return known


def state_string(build: Build) -> str:
    if build.result not in RED:
        return "retry lost connection" if build.result else "build successful"
    names = ["annotate"] if build.builder.annotated else [x.name for x, _ in build.failures]
    return "failed " + " ".join(f"{name} (failure)" for name in names)


class FarmApi:
    """Set `now` before each run. A LookupError becomes a 404."""

    def __init__(self, farm: Farm) -> None:
        self.farm = farm
        self.now = datetime.fromtimestamp(0, timezone.utc)
        self.worker_ids = {
            name: n for n, name in enumerate((x for b in farm.builders for x in b.workers), 1)
        }
        self.builders = {each.identity.id: each for each in farm.builders}
        self.logs: Callable[[int], list[Log]] = lru_cache(8)(lambda x: self.step(x).logs())

    def is_listed(self, build: Build) -> bool:
        """Builds that start together may be committed out of the order of their ids."""
        return build.started + timedelta(seconds=build.id * 7 % 5) <= self.now

    def build(self, build_id: int) -> Build:
        if build_id < 1 or not self.is_listed(self.farm.builds[build_id - 1]):
            raise LookupError
        return self.farm.builds[build_id - 1]

    def steps(self, build_id: int) -> list[Step]:
        build = self.build(build_id)
        return steps_of(self.farm, build) if build.ended <= self.now else []

    def step(self, step_id: int) -> Step:
        return self.steps(step_id // IDS)[step_id % IDS]

    def child_id(self, table: str, parent: int, key: str) -> int:
        """Of a builder's build, a build's step or a step's log, by its number, name or slug."""
        if table == "builders":
            index = int(key) - FIRST_NUMBER
            return self.builders[parent].builds[index].id if index >= 0 else 0
        if table == "builds":
            ids = {x: n for n, step in enumerate(self.steps(parent)) for x in (str(n), step.name)}
        else:
            ids = {log.slug: n for n, log in enumerate(self.logs(parent))}
        return parent * IDS + ids[key]

    def build_row(self, build: Build) -> Row:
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
            "state_string": state_string(build) if ended else "building",
            "properties": build,  # worked out only for the rows that are chosen
        }

    def list_builds(self, builds: list[Build], query: Query) -> list[Row]:
        # Like the database's index, this spares most requests a scan.
        first = bisect_right(builds, int(query.get("buildid__gt", ["0"])[0]), key=lambda x: x.id)
        end = bisect_right(builds, self.now, key=lambda x: x.started)
        for below in query.get("buildid__lt", []):
            end = min(end, bisect_left(builds, int(below), key=lambda x: x.id))
        builds = builds[first:end]
        ids = query.get("buildid") or query.get("buildid__eq")
        if ids and all(map(str.isdigit, ids)):
            wanted = set(map(int, ids))
            builds = [each for each in builds if each.id in wanted]
        builds[-NEWEST:] = filter(self.is_listed, builds[-NEWEST:])
        keys = ["buildid", "number"] if len({x.builder for x in builds}) == 1 else ["buildid"]
        rows = select(builds, self.build_row, keys, self.build_row(self.farm.builds[0]), query)
        asked = query.get("property", [])
        for row in rows:
            if "properties" in row:
                known = properties(self.farm, row["properties"], self.now) if asked else {}
                names = known if "*" in asked else filter(known.__contains__, asked)
                row["properties"] = {name: [known[name], "Build"] for name in names}
        return rows

    def list_changes(self, query: Query) -> list[Row]:
        changes, first = self.farm.changes, max(int(query.get("changeid__gt", ["0"])[0]), 0)
        seen = [each for each in changes[first:] if each.seen <= self.now]
        if "revision" in query:
            seen = [each for each in seen if each.pull.sha in query["revision"]]
        return select(seen, change_row, ["changeid"], change_row(changes[0]), query)[::-1]

    def builder_row(self, builder: FarmBuilder) -> Row:
        row = {"builderid": builder.identity.id, "name": builder.identity.name}
        return {**row, "tags": builder.tags, "masterids": [1], "description": None}

    def worker_row(self, builder: FarmBuilder, name: str) -> Row:
        is_offline = self.farm.is_offline([name], self.now, self.now)
        info = {
            "admin": f"Owner {builder.identity.id} <owner-{builder.identity.id}@example.org>\n",
            "host": f"{builder.traits[1].title()} on {builder.traits[0]}, 64 cores\n",
            "version": "3.11.7",
        }
        return {
            "workerid": self.worker_ids[name],
            "name": name,
            "connected_to": [] if is_offline else [{"masterid": 1}],
            "configured_on": [{"builderid": builder.identity.id, "masterid": 1}],
            "workerinfo": {} if is_offline and not builder.builds else info,
            "paused": False,
            "pause_reason": None,
            "graceful": False,
        }

    def worker_rows(self, builders: list[FarmBuilder]) -> list[Row]:
        return [self.worker_row(builder, name) for builder in builders for name in builder.workers]

    def step_rows(self, build_id: int) -> list[Row]:
        return [
            {
                "stepid": build_id * IDS + number,
                "buildid": build_id,
                "number": number,
                "name": step.name,
                "results": step.result,
                "complete": True,
                "hidden": False,
                "state_string": step.name + " (failure)" * (step.result in RED),
            }
            for number, step in enumerate(self.steps(build_id))
        ]

    def log_rows(self, step_id: int) -> list[Row]:
        return [
            {
                "logid": step_id * IDS + number,
                "stepid": step_id,
                "name": log.name,
                "slug": log.slug,
                "type": "t" if number else "s",
                "num_lines": len(log.lines),
                "complete": True,
            }
            for number, log in enumerate(self.logs(step_id))
        ]

    def log_page(self, log_id: int, query: Query) -> Row:
        first = int(query.get("offset", ["0"])[0])
        lines = self.logs(log_id // IDS)[log_id % IDS].lines[first:first + int(query["limit"][0])]
        return {"logid": log_id, "firstline": first, "content": "\n".join([*lines, ""])}

    def buildset_row(self, build: Build) -> Row:
        reasons = {"scheduled": "a change", "forced": "Narrow down blamelist", "rebuild": "rebuild"}
        reason = reasons.get(build.reason, "The Nightly scheduler triggered this build")
        return {"bsid": build.id, "reason": reason, "sourcestamps": [sourcestamp(build.head)]}

    def rows(self, path: str, query: Query) -> tuple[str, list[Row]]:
        def small(rows: list[Row]) -> list[Row]:
            return select(rows, dict, [], rows[0], query) if rows else []

        parts = [unquote(part) for part in path.split("/")]
        while len(parts) > 3 and (parts[0], parts[2]) in NESTED:
            parts[:4] = parts[2], str(self.child_id(parts[0], int(parts[1]), parts[3]))
        n = int(parts[1]) if parts[1:] else 0
        shapes: dict[str, Callable[[], list[Row]]] = {
            "builders": lambda: small([self.builder_row(x) for x in self.farm.builders]),
            "builders/N": lambda: small([self.builder_row(self.builders[n])]),
            "builders/N/builds": lambda: self.list_builds(self.builders[n].builds, query),
            "builders/N/workers": lambda: small(self.worker_rows([self.builders[n]])),
            "workers": lambda: small(self.worker_rows(self.farm.builders)),
            "changes": lambda: self.list_changes(query),
            "builds": lambda: self.list_builds(self.farm.builds, query),
            "builds/N": lambda: self.list_builds([self.build(n)], query),
            "builds/N/steps": lambda: small(self.step_rows(n)),
            "steps/N/logs": lambda: small(self.log_rows(n)),
            "logs/N": lambda: [self.log_rows(n // IDS)[n % IDS]],
            "logs/N/contents": lambda: [self.log_page(n, query)],
            "buildrequests/N": lambda: [{"buildrequestid": n, "buildsetid": n}],
            "buildsets/N": lambda: [self.buildset_row(self.build(n))],
        }
        shape = "/".join("N" if index == 1 else part for index, part in enumerate(parts))
        if shape not in shapes:
            raise BadRequest(f"Invalid path: {path}")
        name = shape.removesuffix("/N").rsplit("/", 1)[-1]
        return name.replace("contents", "logchunks"), shapes[shape]()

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
        body = json.dumps(answer, separators=(",", ":")).encode()
        self.server.requests.append((request, status, len(body)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        try:
            self.wfile.write(body)
        except ConnectionError:  # a client may hang up on an answer that is too large
            self.close_connection = True
