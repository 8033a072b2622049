"""A real Buildbot master and worker on loopback. buildbot_config.py is the master's config."""
import contextlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import mails
from buildbot_project import SCRIPT_FILES, SOURCE_FILES, Repository, write_files
from rig import missing, need_program

BUILDER = "clang-ve.ninja"
ADMIN = mails.person("Olga")
HOST = "Debian on a small board, 2 cores"
OWNER = mails.REPOSITORY.rpartition("/")[0]
SOURCE, SCRIPTS = f"{OWNER}/llvm-project.git", f"{OWNER}/llvm-zorg.git"
PATIENCE = 180

FILES = {
    "master/master.cfg": Path(__file__).with_name("buildbot_config.py").read_text(),
    "master/buildbot.tac": """
from buildbot.master import BuildMaster
from twisted.application import service
application = service.Application('buildmaster')
BuildMaster(".").setServiceParent(application)
""",
    "worker/info/admin": f"{ADMIN.name} <{ADMIN.address}>\n",
    "worker/info/host": HOST + "\n",
    # The master does not start without a web interface, and Debian ships none.
    "emptywww/VERSION": "0",
    "emptywww/static/index.html": "",
    "emptywww/__init__.py": "from buildbot.www.plugin import Application\n"
                            "ep = Application(__name__, 'empty')\n",
    "emptywww-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: emptywww\nVersion: 0\n",
    "emptywww-0.dist-info/entry_points.txt": "[buildbot.www]\nbase = emptywww:ep\n",
}

# Git reads the repositories' URLs as local folders. GIT_ALLOW_PROTOCOL keeps it off the network.
GIT_CONFIG = """
[url "{folder}/"]
insteadOf = {owner}/
[user]
name = Merge Queue
email = queue@example.org
"""


def two_free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def need_llvm_tools():
    """Debian keeps lit and FileCheck in a folder for each version of LLVM. Any will do."""
    found = [lit.parents[3] for lit in Path("/usr/lib").glob("llvm-*/build/utils/lit/lit.py")]
    return max(found) if found else missing("llvm-19-tools")


class BuildbotMaster:
    """Commit to `source` or `scripts`, and call `build`. A build is given as its page's URL."""

    def __init__(self, folder):
        self.folder, self.processes, self.builds, self.requests = folder, [], 0, 0
        self.result, self.failed_steps = None, []
        self.work = folder / "worker" / BUILDER.replace(".", "_")
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def start(self):
        for program in ["buildbot", "buildbot-worker", "cc", "cmake", "git", "ninja"]:
            need_program(program)
        llvm = need_llvm_tools()
        web, workers = two_free_ports()
        self.url = f"http://127.0.0.1:{web}/"
        self.env = {
            "PATH": f"{os.environ['PATH']}:{llvm}/bin", "HOME": str(self.folder),
            "LC_ALL": "C.UTF-8", "PYTHONPATH": str(self.folder), "PYTHONDONTWRITEBYTECODE": "1",
            "GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_NOSYSTEM": "1",
            "LIT": f"{sys.executable};{llvm}/build/utils/lit/lit.py"}
        write_files(self.folder, {
            **FILES, ".gitconfig": GIT_CONFIG.format(folder=self.folder, owner=OWNER),
            "master/settings.json": json.dumps([BUILDER, SOURCE, SCRIPTS, web, workers])})
        self.source = Repository(self.folder / "llvm-project.git", SOURCE_FILES, self.env)
        self.scripts = Repository(self.folder / "llvm-zorg.git", SCRIPT_FILES, self.env)
        self.polled = self.source.commits

        self.processes.append(self._launch("buildbot", "start", "--nodaemon", "master"))
        assert self._launch("buildbot-worker", "create-worker", "worker", f"127.0.0.1:{workers}",
                            "w1", "pw").wait() == 0
        self.builder_id = self._wait_for("builders", "builders")["builderid"]
        self.processes.append(self._launch("buildbot-worker", "start", "--nodaemon", "worker"))
        self._wait_for("workers", "workers", lambda worker: worker["connected_to"])
        # The first poll only finds where the branch stands.
        self._wait("the first poll", (self.folder / "master/gitpoller-work/FETCH_HEAD").read_text)

    def _launch(self, *command):
        return subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def stop_worker(self):
        worker = self.processes.pop()
        worker.kill()
        worker.wait()
        self._wait_for("workers", "workers", lambda found: not found["connected_to"])

    def _wait(self, what, find):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and all(p.poll() is None for p in self.processes):
            with contextlib.suppress(OSError):
                if found := find():
                    return found
            time.sleep(0.1)
        raise AssertionError(f"Buildbot never gave {what}; see {self.folder}/master/twistd.log")

    def get(self, path, name):
        with self.opener.open(f"{self.url}api/v2/{path}", timeout=PATIENCE) as answer:
            return json.load(answer)[name]

    def _wait_for(self, path, name, is_ready=bool):
        return self._wait(path, lambda: next(filter(is_ready, self.get(path, name)), None))

    def _control(self, path, method, **params):
        call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        request = urllib.request.Request(f"{self.url}api/v2/{path}", json.dumps(call).encode(),
                                         {"Content-Type": "application/json"})
        self.opener.open(request, timeout=PATIENCE).close()

    def _next_build(self):
        self.builds += 1
        path = f"builders/{self.builder_id}/builds/{self.builds}"
        self.result = self._wait_for(path, "builds", lambda build: build["complete"])["results"]
        self.failed_steps = [step["name"] for step in self.get(path + "/steps", "steps")
                             if step["results"]]
        return f"{self.url}#/{path}"

    def _poll(self):
        self.opener.open(self.url + "change_hook/poller", b"", timeout=PATIENCE).close()
        self.requests += self.source.commits - self.polled
        self.polled = self.source.commits

    def build(self):
        """Builds the new commits together, and sets `result` and `failed_steps`."""
        if self.source.commits == self.polled + 1:
            self._poll()
            return self._next_build()
        # The requests collapse into the last while the worker is paused.
        self._control("workers/w1", "pause")
        self._wait_for("workers/w1", "workers", lambda worker: worker["paused"])
        self._poll()
        self._wait_for(f"buildrequests/{self.requests - 1}", "buildrequests",
                       lambda request: request["complete"])
        self._control("workers/w1", "unpause")
        return self._next_build()

    def build_with_locked(self, checkout):
        """That checkout fails, as it does after a git that was killed."""
        lock = self.work / checkout / ".git/index.lock"
        lock.touch()
        url = self.build()
        lock.unlink()
        return url

    def force(self, sha):
        self._control("forceschedulers/force-build-scheduler", "force", builderid=self.builder_id,
                      branch="main", revision=sha, repository=SOURCE, project="llvm")
        self.requests += 1
        return self._next_build()

    def rebuild(self, number):
        self._control(f"builders/{self.builder_id}/builds/{number}", "rebuild")
        self.requests += 1
        return self._next_build()
