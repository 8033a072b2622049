"""A real Buildbot master and worker on loopback."""
import json
import os
import socket
import subprocess
import time
import urllib.parse
import urllib.request

import mails
from rig import need_program

BUILDER = "clang-ve.ninja"
PATIENCE = 180

CONFIG = """
from types import SimpleNamespace

from buildbot.config.master import set_is_in_unit_tests
from buildbot.plugins import schedulers, steps, util, worker
from buildbot.www import rest
from twisted.internet.defer import maybeDeferred

set_is_in_unit_tests(False)  # Debian 13's Buildbot believes otherwise, and then stores no logs
# Buildbot 4 writes JSON from a second thread, which cuts or stalls answers on a busy machine.
rest.threads = SimpleNamespace(deferToThread=maybeDeferred)

@util.renderer
def script(properties):
    return "%(folder)s/" + properties.getProperty("revision") + ".sh"

factory = util.BuildFactory([
    steps.ShellCommand(name="checkout", command=["true"], logEnviron=False),
    steps.ShellCommand(name="build", command=["sh", script], logEnviron=False)])
BuildmasterConfig = dict(
    buildbotNetUsageData=None, buildbotURL="http://127.0.0.1:%(web)d/",
    protocols={"pb": {"port": "tcp:%(workers)d:interface=127.0.0.1"}},
    www={"port": "tcp:%(web)d:interface=127.0.0.1", "plugins": {},
         "change_hook_dialects": {"base": True}},
    workers=[worker.Worker("w1", "pw")],
    builders=[util.BuilderConfig(name="%(builder)s", workernames=["w1"], factory=factory)],
    schedulers=[
        schedulers.SingleBranchScheduler(name="main:llvm", builderNames=["%(builder)s"],
                                         change_filter=util.ChangeFilter(branch="main")),
        schedulers.ForceScheduler(name="force-build-scheduler", builderNames=["%(builder)s"])])
"""

# The master does not start without a web interface, and Debian ships none.
EMPTY_INTERFACE = {
    "emptywww/VERSION": "0",
    "emptywww/static/index.html": "",
    "emptywww/__init__.py": "from buildbot.www.plugin import Application\n"
                            "ep = Application(__name__, 'empty')\n",
    "emptywww-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: emptywww\nVersion: 0\n",
    "emptywww-0.dist-info/entry_points.txt": "[buildbot.www]\nbase = emptywww:ep\n",
}


def two_free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


class BuildbotMaster:
    def __init__(self, folder):
        self.folder, self.processes, self.builds, self.requests = folder, [], 0, 0
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def start(self):
        master, worker = need_program("buildbot"), need_program("buildbot-worker")
        web, workers = two_free_ports()
        self.url = f"http://127.0.0.1:{web}/"
        config = CONFIG % {"web": web, "workers": workers, "builder": BUILDER,
                           "folder": self.folder}
        for name, text in {**EMPTY_INTERFACE, "master/master.cfg": config}.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        options = {"cwd": self.folder, "env": {**os.environ, "PYTHONPATH": str(self.folder)},
                   "stdout": subprocess.DEVNULL}
        subprocess.run([master, "create-master", "-r", "master"], check=True, **options)
        self._launch(master, "master", options)
        subprocess.run([worker, "create-worker", "worker", f"127.0.0.1:{workers}", "w1", "pw"],
                       check=True, **options)
        self.builder_id = self._wait_for("builders", "builders")["builderid"]
        self._launch(worker, "worker", options)
        self._wait_for("workers", "workers", lambda found: found["connected_to"])

    def _launch(self, program, folder, options):
        self.processes.append(subprocess.Popen([program, "start", "--nodaemon", folder], **options))

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _wait_for(self, path, name, is_ready=bool):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and all(p.poll() is None for p in self.processes):
            try:
                with self.opener.open(f"{self.url}api/v2/{path}", timeout=PATIENCE) as answer:
                    found = json.load(answer)[name]
                if found and is_ready(found[0]):
                    return found[0]
            except OSError:
                pass
            time.sleep(0.1)
        raise AssertionError(f"Buildbot never gave {path}; see {self.folder}/master/twistd.log")

    def _control(self, path, method, **params):
        call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        request = urllib.request.Request(f"{self.url}api/v2/{path}", json.dumps(call).encode(),
                                         {"Content-Type": "application/json"})
        self.opener.open(request, timeout=PATIENCE).close()

    def _next_build(self):
        self.builds += 1
        path = f"builders/{self.builder_id}/builds/{self.builds}"
        self._wait_for(path, "builds", lambda build: build["complete"])
        return f"{self.url}#/{path}"

    def commit(self, message, script, file="llvm/lib/Other.cpp", author=mails.ADA):
        """Its build runs a shell script as the step "build". Returns its SHA."""
        sha = mails.sha_of(message)
        (self.folder / f"{sha}.sh").write_text(script)
        change = {"branch": "main", "project": "llvm", "repository": "r", "revision": sha,
                  "author": f"{author.name} <{author.address}>", "comments": message,
                  "files": json.dumps([file])}
        self.opener.open(self.url + "change_hook/base", urllib.parse.urlencode(change).encode(),
                         timeout=PATIENCE).close()
        self.requests += 1
        self._wait_for(f"buildrequests/{self.requests}", "buildrequests")
        return sha

    def build(self, script, message=None, **details):
        """Builds one commit, and returns the build's page."""
        self.commit(message or f"Change {self.builds}", script, **details)
        return self._next_build()

    def build_together(self, commits):
        """Calls `commits` while the worker is paused, so that their requests collapse."""
        self._control("workers/w1", "pause")
        self._wait_for("workers/w1", "workers", lambda worker: worker["paused"])
        commits()
        self._wait_for(f"buildrequests/{self.requests - 1}", "buildrequests",
                       lambda request: request["complete"])
        self._control("workers/w1", "unpause")
        return self._next_build()

    def force(self, sha):
        self._control("forceschedulers/force-build-scheduler", "force", builderid=self.builder_id,
                      branch="main", revision=sha, repository="r", project="llvm")
        self.requests += 1
        return self._next_build()

    def rebuild(self, number):
        self._control(f"builders/{self.builder_id}/builds/{number}", "rebuild")
        self.requests += 1
        return self._next_build()
