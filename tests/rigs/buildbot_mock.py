"""Buildbot's REST API on loopback, traps included. It goes wrong where a test says."""
import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import mails

SUCCESS, WARNINGS, FAILURE, SKIPPED, EXCEPTION, RETRY, CANCELLED = range(7)
RUNNING = None
API = "/buildbot/api/v2/"


class Answer(NamedTuple):
    """`body` is text or an iterable of bytes. `then` is "cut" or "stall" to stop after it, and
    with no `status` even before the headers."""
    status: int = 200
    body: object = ""
    headers: dict = {}
    then: str = None


NOT_FOUND = Answer(404, '{"error": "not found while getting from endpoint"}')


class Log:
    """Parts are text, or (line, count) for a line that repeats."""

    def __init__(self, *parts, slug="stdio", type="s", name=None, command=None):
        self.slug, self.type, self.name, self.command = slug, type, name or slug, command
        self.runs = []
        for part in parts:
            self.runs += [part] if isinstance(part, tuple) else [(x, 1) for x in part.split("\n")]
        self.length = sum(count for _, count in self.runs)

    def raw(self):
        for line, count in self.runs:
            step = max(1, 65536 // (len(line) + 1))
            for done in range(0, count, step):
                yield (line + "\n").encode() * min(step, count - done)

    def contents(self, offset, limit):
        lines = itertools.chain.from_iterable(itertools.repeat(*run) for run in self.runs)
        letter = "o" if self.type == "s" else ""
        return "".join(f"{letter}{x}\n" for x in itertools.islice(lines, offset, offset + limit))


def seconds(time):
    return int(mails.moment(time).timestamp())


def select(items, query):
    """Filters, orders and cuts as Buildbot does, which ignores a filter that it does not know."""
    for key, values in query.items():
        name, _, operator = key.partition("__")
        if operator == "gt":
            items = [x for x in items if x[name] > int(values[0])]
        elif key in ("buildid", "revision"):
            items = [x for x in items if str(x[key]) in values]
    for order in query.get("order", []):
        items = sorted(items, key=lambda x: x[order.lstrip("-")], reverse=order[0] == "-")
    items = items[:int(query["limit"][0])]
    if "field" in query:
        return [{name: x[name] for name in query["field"]} for x in items]
    return [{**x, "properties": {name: [value, "Build"] for name, value
                                 in x.get("properties", {}).items()
                                 if name in query.get("property", [])}} for x in items]


def listing(name, items):
    return Answer(body=json.dumps({"meta": {"total": len(items)}, name: items}))


class BuildbotMock:
    """`fault(path)` returns an Answer in place of the right one, or None."""

    def __init__(self, certificate=None):
        self.certificate = certificate
        self.ids, self.builds, self.steps, self.logs = {}, {}, {}, []
        self.requests, self.headers = [], []
        self.retired, self.tags, self.workers = set(), {}, {}
        self.changes, self.last_id = [], 0
        self.fault = lambda path: None
        self.closing = threading.Event()

    def __enter__(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.mock = self
        self.server.handle_error = lambda *_: None
        if self.certificate:
            self.server.socket = self.certificate.server_context().wrap_socket(
                self.server.socket, server_side=True)
        scheme = "https" if self.certificate else "http"
        self.url = f"{scheme}://127.0.0.1:{self.server.server_port}/buildbot/"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def take(self):
        """The paths asked for since the last call, relative to the API."""
        taken, self.requests = self.requests, []
        return taken

    def page(self, builder, number):
        return f"{self.url}#/builders/{self.ids[builder]}/builds/{number}"

    def build(self, builder, number, result, time="2026-03-03T13:00", minutes=30, **properties):
        """Adds a build that ends at `time`, or replaces one."""
        builder_id = self.ids.setdefault(builder, len(self.ids) + 1)
        builds = self.builds.setdefault(builder_id, {})
        self.last_id += number not in builds
        known = builds.get(number, {"buildid": self.last_id, "properties": properties,
                                    "started_at": seconds(time) - 60 * minutes})
        ended = result is not RUNNING
        builds[number] = {**known, "builderid": builder_id, "number": number, "complete": ended,
                          "results": result, "complete_at": seconds(time) if ended else None}

    def change(self, pr, title=None, message="", time="2026-03-03T10:00", author=mails.ADA,
               files=("llvm/lib/Other.cpp",), **fields):
        """Takes the arguments of mails.commit, and returns the SHA."""
        line = (title or f"Change {pr}") + (f" (#{pr})" if pr else "")
        self.changes.append({
            "changeid": len(self.changes) + 1, "revision": mails.sha_of(pr or title),
            "author": f"{author.name} <{author.address}>", "comments": f"{line}\n\n{message}",
            "files": list(files), "branch": "main", "repository": mails.REPOSITORY + ".git",
            "project": ",".join({file.split("/")[0] for file in files}),
            "revlink": "",
            "when_timestamp": seconds(time), "sourcestamp": {"created_at": seconds(time) + 60},
            **fields})
        return self.changes[-1]["revision"]

    def worker(self, name, *builders, connected=True, host="Debian 12"):
        self.workers[name] = {
            "name": name, "paused": False, "connected_to": [{"masterid": 1}] * connected,
            "configured_on": [{"builderid": self.ids.setdefault(x, len(self.ids) + 1)}
                              for x in builders],
            "workerinfo": {"admin": "Olga Owner <olga@example.org>\n", "host": host + "\n"}}

    def step(self, builder, number, name, *logs, result=FAILURE):
        self.steps.setdefault((self.ids[builder], number), []).append((name, result, logs))
        self.logs += logs

    def report(self, pr=100, builder="linux", number=10, full_log=None, **details):
        """Adds a failed build, and returns its mail. With a full log, the mail shows no cause."""
        self.build(builder, number, FAILURE, details.get("time", mails.NOON))
        if full_log:
            self.step(builder, number, "checkout", Log("Cloning"), result=SUCCESS)
            self.step(builder, number, "build", full_log)
            details["log"] = mails.SILENT_LOG
        return mails.report(pr, builder, **{"url": self.page(builder, number), **details})

    def answer(self, path):
        parts = urlsplit(path)
        query = parse_qs(parts.query)
        numbers = tuple(map(int, re.findall(r"/(\d+)", parts.path)))
        shape = re.sub(r"/\d+", "/N", parts.path)
        if shape == "builders":
            return listing("builders", [
                {"builderid": n, "name": x, "masterids": [] if x in self.retired else [1],
                 "tags": self.tags.get(x, [])} for x, n in self.ids.items()])
        if shape == "workers":
            return listing("workers", list(self.workers.values()))
        if shape == "builders/N/builds":
            return listing("builds", select(self.builds.get(numbers[0], {}).values(), query))
        if shape == "builds":
            builds = [x for each in self.builds.values() for x in each.values()]
            return listing("builds", select(builds, query))
        if shape == "changes":
            return listing("changes", select(self.changes, query)[::-1])
        if shape == "builders/N/builds/N/steps" and numbers in self.steps:
            return listing("steps", [{"number": n, "name": name, "results": result}
                                     for n, (name, result, _) in enumerate(self.steps[numbers])])
        if shape == "builders/N/builds/N/steps/N/logs":
            return listing("logs", [{"logid": self.logs.index(log), "slug": log.slug,
                                     "name": log.name, "type": log.type, "num_lines": log.length}
                                    for log in self.steps[numbers[:2]][numbers[2]][2]])
        if shape == "builders/N/builds/N/steps/N/logs/stdio/contents":
            for log in self.steps[numbers[:2]][numbers[2]][2][:1]:
                content = f"h{log.command}\n" + log.contents(0, int(query["limit"][0]) - 1)
                return listing("logchunks", [{"content": content, "firstline": 0}])
        if shape == "logs/N/raw":
            return Answer(body=self.logs[numbers[0]].raw())
        if shape == "logs/N/contents":
            offset = int(query["offset"][0])
            content = self.logs[numbers[0]].contents(offset, int(query["limit"][0]))
            return listing("logchunks", [{"content": content, "firstline": offset}])
        return NOT_FOUND


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        mock = self.server.mock
        path = self.path.removeprefix(API)
        mock.requests.append(path)
        mock.headers.append(self.headers)
        answer = mock.fault(path) or mock.answer(path)
        if answer.status:
            self.send_response(answer.status)
            for name, value in {"Transfer-Encoding": "chunked", **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            body = [answer.body.encode()] if isinstance(answer.body, str) else answer.body
            for piece in filter(None, body):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        if answer.then == "stall":
            mock.closing.wait()
        if answer.then:
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")
