"""The steps of a build as Buildbot lists them, and their logs."""
import random
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Callable

from ..logs import build_failure, failure_log, lit_failure, lit_name, passes
from ..world import REPO, Builder, Symptom, World
from .records import EXCEPTION, FAILURE, RETRY, SUCCESS, WARNINGS, Build, Farm, FarmFault, Stage

PROGRESS = "o[812/4711] Building CXX object lib/Support/CMakeFiles/LLVMSupport.dir/Other.cpp.o"
TESTS = {"llvm": 45000, "clang": 15000}  # other projects have 2,000
TEST_LOGS = 20  # at most, in a step
STARS = "*" * 20


@dataclass
class Log:
    name: str
    lines: list[str]  # each line of stdio starts with the letter of its stream

    @property
    def slug(self) -> str:
        return re.sub(r"\W", "_", self.name)


@dataclass
class Step:
    name: str
    result: int
    logs: Callable[[], list[Log]]  # the same whenever they are asked for


def symptom_lines(world: World, symptom: Symptom, builder: Builder) -> list[str]:
    """The lines around a failure."""
    source, line, symbol = symptom.source, symptom.line, symptom.symbol
    if symptom.kind == "cmake":
        where = f"CMake Error at {builder.path(source)}:{line} (message):"
        return [where, f"  {symbol} must be set", "", "-- Configuring incomplete, errors occurred!"]
    if symptom.kind == "suite":
        error = f"/b/test/test-suite/{source}:{line}:3: error: unknown type name '{symbol}'"
        return build_failure(world, builder, source, [error])[1][1:]
    if symptom.kind == "memory":
        lines = ["RUN: at line 1: opt -S", "error: command failed with exit status: -6"]
        return lit_failure(world, lit_name(symptom.test), lines)[1][1:]
    return [each for each in failure_log(world, symptom, builder)[1] if each != "..."]


def sanitizer_report(symptom: Symptom, builder: Builder) -> list[str]:
    place, function = f"{builder.path(symptom.source)}:{symptom.line}:7", f"{symptom.symbol}()"
    return [
        "==opt==4711==ERROR: AddressSanitizer: heap-use-after-free on address 0x5030000012a8",
        "READ of size 8 at 0x5030000012a8 thread T0",
        f"    #0 0x55d1c0a41f20 in llvm::{function} {place}",
        f"SUMMARY: AddressSanitizer: heap-use-after-free {place} in llvm::{function}",
    ]


def lit_summary(failed: list[str], total: int) -> list[str]:
    names = [STARS, f"Failed Tests ({len(failed)}):", *(f"  {x}" for x in sorted(failed)), ""]
    lines = ["", "Testing Time: 312.40s", "", f"Total Discovered Tests: {total}"]
    lines.append(f"  Passed: {total - len(failed)}")
    if not failed:
        return lines
    return [*names, *lines, f"  Failed: {len(failed)}", "ninja: build stopped: subcommand failed."]


def output(lines: list[str]) -> list[str]:
    return [f"o{line}" for line in lines]


class BuildLogs:
    def __init__(self, farm: Farm, build: Build) -> None:
        self.farm, self.build = farm, build
        self.identity = replace(build.builder.identity, worker=build.worker)

    def test_logs(self, world: World, stage: Stage, shown: list[FarmFault]) -> list[Log]:
        total = sum(TESTS.get(project, 2000) for project in stage.projects)
        symptoms = {x: replace(f.fault.symptom, test=x) for f in reversed(shown) for x in f.tests}
        # A fault's first test is its own, whichever other fault would fail it too.
        symptoms |= {each.tests[0]: each.fault.symptom for each in shown}
        others = output(passes(world, 100)) * (total // 100) if self.build.builder.verbose else []
        lines, logs = others, list[Log]()
        places = sorted((world.rng.randint(0, len(others)) for _ in symptoms), reverse=True)
        for (test, symptom), place in zip(symptoms.items(), places):
            own = [x for x in symptom_lines(world, symptom, self.identity) if x[:5] != "PASS:"]
            lines[place:place] = output(own)
            suite, path = lit_name(test).split(" :: ")
            logs.insert(0, Log(f"FAIL: {suite}:: {path.rsplit('/', 1)[-1]}", own[1:]))
        lines += output(lit_summary([lit_name(test) for test in symptoms], total))
        first = [f"hninja {stage.name.rsplit(' ', 1)[-1]}", f"o-- Testing: {total} tests --"]
        return [Log("stdio", first + lines), *logs[:TEST_LOGS]]

    def stdio(self, world: World, index: int) -> list[str]:
        build, (stage, shown) = self.build, self.build.visits[index]
        errors = [x for f in shown for x in symptom_lines(world, f.fault.symptom, self.identity)]
        if stage.kind in ("checkout", "fetch"):
            url, sha = stage.repository or f"{REPO}.git", self.farm.checked_out(build, stage)
            done = [f"hgit checkout -f {sha}", f"eHEAD is now at {sha[:9]} A change"]
            done += ["hgit rev-parse HEAD", f"o{sha}"]
            return [f"hgit fetch -f --progress -t {url} main", *(output(errors) or done)]
        if stage.kind == "clean":
            busy = ["erm: cannot remove 'build/.nfs0001': Device or resource busy"]
            return ["hrm -rf build", *busy * build.unclean]
        if stage.kind == "cmake":
            options = f"-DCMAKE_BUILD_TYPE=Release -DFLAVOR={build.builder.traits[2]}"
            done = output(errors or ["-- Generating done"])
            return [f"hcmake -G Ninja {options} ../llvm-project/llvm", *done]
        if stage.kind == "report":
            found = [sanitizer_report(x, self.identity) for x in memory_errors(build, index)]
            return ["hcat sanitizer_logs/*", *output(sum(found, []))]
        return ["hninja", *[PROGRESS] * world.rng.randrange(4000), *output(errors)]

    def of_stage(self, index: int) -> list[Log]:
        world = replace(self.farm.world, rng=random.Random(self.build.id * 100 + index))
        stage, shown = self.build.visits[index]
        if stage.kind == "test":
            return self.test_logs(world, stage, shown)
        return [Log("stdio", self.stdio(world, index))]

    def of_step(self, index: int, is_child: bool) -> list[Log]:
        """A script's log holds those of all later stages, and they have no header of their own."""
        build = self.build
        stage, shown = build.visits[index]
        fails = bool(shown) or (stage.kind == "clean" and build.unclean)
        if stage.kind == "script":
            logs, fails = [Log("stdio", ["hpython ../llvm-zorg/annotated.py"])], build.result > 1
            for later in range(index + 1, len(build.visits)):
                logs[0].lines.append(f"o@@@BUILD_STEP {build.visits[later][0].name}@@@")
                logs[0].lines += self.of_step(later, True)[0].lines
        else:
            logs = self.of_stage(index)
        lines = logs[0].lines
        if is_child:
            return [Log("stdio", [f"o+ {x[1:]}" if x[0] == "h" else x for x in lines])]
        lines += [f"hprogram finished with exit code {int(fails)}", "helapsedTime=12.500000"]
        return logs


def memory_errors(build: Build, index: int) -> list[Symptom]:
    """Those of the stage before this one."""
    symptoms = (each.fault.symptom for each in build.visits[index - 1][1])
    return [each for each in symptoms if each.kind == "memory"]


def step_result(build: Build, index: int, is_child: bool) -> int:
    stage, shown = build.visits[index]
    if build.result == RETRY and index == len(build.visits) - 1:
        return RETRY
    if stage.kind == "script":
        return WARNINGS if build.built_nothing else build.result
    if stage.kind == "clean":
        return FAILURE if build.unclean else SUCCESS
    if stage.kind == "report":  # a child that ends within seconds may show success
        return WARNINGS if memory_errors(build, index) and build.id % 3 else SUCCESS
    if not shown or (is_child and stage.kind == "cmake"):
        return SUCCESS
    return WARNINGS if build.built_nothing else EXCEPTION if build.result == EXCEPTION else FAILURE


def steps_of(farm: Farm, build: Build) -> list[Step]:
    logs, is_child = BuildLogs(farm, build), False
    steps = [Step("worker_preparation", SUCCESS, list)]
    for index, (stage, _) in enumerate(build.visits):
        name = f"update {build.head.pull.sha}" if stage.name == "update" else stage.name
        read = partial(logs.of_step, index, is_child)
        steps.append(Step(name, step_result(build, index, is_child), read))
        is_child |= stage.kind == "script"
    return steps
