"""The master.cfg of a BuildbotMaster: one builder, in the shape of LLVM's."""
import json
import re
from pathlib import Path
from types import SimpleNamespace

from buildbot.config.master import set_is_in_unit_tests
from buildbot.plugins import changes, schedulers, steps, util, worker
from buildbot.process.logobserver import BufferLogObserver
from buildbot.www import rest
from twisted.internet.defer import inlineCallbacks, maybeDeferred

set_is_in_unit_tests(False)  # Debian 13's Buildbot believes otherwise, and then stores no logs
# Buildbot 4 writes JSON from a second thread, which cuts or stalls answers on a busy machine.
rest.threads = SimpleNamespace(deferToThread=maybeDeferred)

BUILDER, SOURCE, SCRIPTS, WEB_PORT, WORKER_PORT = json.loads(Path("settings.json").read_text())
FAILED_TEST = re.compile(r"^\*{20} TEST '(.+?) ::(.+?)' FAILED .*?^\*{20}$", re.M | re.S)


class Poller(changes.GitPoller):
    """A change's project is the list of its top folders."""

    @inlineCallbacks
    def _get_commit_files(self, rev):
        files = yield super()._get_commit_files(rev)
        self.project = ",".join({file.split("/")[0] for file in files})
        return files


class Lit(steps.ShellCommand):
    """Adds a log for each failed test."""

    @inlineCallbacks
    def run(self):
        output = BufferLogObserver()
        self.addLogObserver("stdio", output)
        result = yield super().run()
        for test in FAILED_TEST.finditer(output.getStdout()):
            yield self.addCompleteLog(f"FAIL: {test[1]}::{Path(test[2]).name}", test[0])
        return result


factory = util.BuildFactory([
    # If this one fails, the build stops and has the result "success", as a sanitizer builder's has.
    steps.Git(name="checkout", repourl=SOURCE, workdir="llvm-project", flunkOnFailure=False),
    # It comes last, so got_revision is not the project's commit.
    steps.Git(name="update-scripts", repourl=SCRIPTS, branch="main", workdir="llvm-zorg",
              alwaysUseLatest=True),
    steps.ShellCommand(name="clean-build-dir", command="rm -f scratch", flunkOnFailure=False),
    steps.ShellCommand(name="cmake-configure", haltOnFailure=True, command=[
        "cmake", "-G", "Ninja", "-C", "../llvm-zorg/flags.cmake", "-DLLVM_ENABLE_PROJECTS=clang",
        "../llvm-project/llvm"]),
    steps.ShellCommand(name="build-unified-tree", command=["ninja", "-k", "0"], haltOnFailure=True),
    Lit(name="test-check-clang", command=["ninja", "check-clang"]),
    Lit(name="test-check-llvm", command=["ninja", "check-llvm"])])

BuildmasterConfig = dict(
    buildbotNetUsageData=None, buildbotURL=f"http://127.0.0.1:{WEB_PORT}/",
    db={"db_url": "sqlite://"},
    protocols={"pb": {"port": f"tcp:{WORKER_PORT}:interface=127.0.0.1"}},
    www={"port": f"tcp:{WEB_PORT}:interface=127.0.0.1", "plugins": {},
         "change_hook_dialects": {"poller": True}},
    change_source=Poller(SOURCE, branch="main", pollAtLaunch=True, pollInterval=86400),
    workers=[worker.Worker("w1", "pw")],
    builders=[util.BuilderConfig(name=BUILDER, workernames=["w1"], tags=["clang", "ve"],
                                 factory=factory)],
    schedulers=[
        schedulers.SingleBranchScheduler(
            name="main:clang,llvm", builderNames=[BUILDER], change_filter=util.ChangeFilter(
                branch="main", project_fn=lambda names: {"clang", "llvm"} & {*names.split(",")})),
        schedulers.ForceScheduler(name="force-build-scheduler", builderNames=[BUILDER])])
