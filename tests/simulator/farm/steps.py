"""The steps of a build, and their whole logs."""
import random
from dataclasses import dataclass, replace

from ..logs import failure_log, passes
from .records import RED, SUCCESS, Build, Farm

STAGES = ["checkout", "build", "check"]
STAGE_OF = {"network": "checkout", "disk": "build", "compile": "build"}
PROGRESS = "[812/4711] Building CXX object lib/Support/CMakeFiles/LLVMSupport.dir/Other.cpp.o"
TESTS = 60000


@dataclass
class Step:
    name: str
    result: int
    lines: list[str]


def failed_step(build: Build) -> str:
    return STAGE_OF.get(build.faults[0].fault.symptom.kind, "check")


def stage_log(farm: Farm, build: Build, stage: str, fails: bool) -> list[str]:
    """The same lines whenever it is asked for."""
    world = replace(farm.world, rng=random.Random(build.id))
    builder = replace(build.builder.identity, worker=build.worker)
    lines = [PROGRESS] * (0 if stage == "checkout" else world.rng.randrange(4000))
    for fault in build.faults if fails else []:
        lines += [x for x in failure_log(world, fault.fault.symptom, builder)[1] if x != "..."]
    if stage == "check" and build.builder.verbose:
        others, before = passes(world, 100) * (TESTS // 100), world.rng.randrange(TESTS)
        lines = others[:before] + lines + others[before:]
    return [*lines, f"program finished with exit code {int(fails)}"]


def steps_of(farm: Farm, build: Build) -> list[Step]:
    failed = failed_step(build) if build.result in RED else ""
    stages = STAGES[: STAGES.index(failed) + 1] if failed else STAGES
    steps = [
        Step(x, build.result if x == failed else SUCCESS, stage_log(farm, build, x, x == failed))
        for x in stages
    ]
    if not build.builder.annotated:
        return steps
    whole = [line for step in steps for line in (f"@@@BUILD_STEP {step.name}@@@", *step.lines)]
    if failed == "checkout":  # a child that ends within seconds may show success
        steps[0].result = SUCCESS
    return [Step("annotate", build.result, whole), *steps]
