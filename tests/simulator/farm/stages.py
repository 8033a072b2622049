"""What each kind of builder does in a build, and in which stage it meets a fault."""
import random

from .records import SUITE, ZORG, FarmBuilder, FarmFault, Stage, Visit
from .tree import project_of


def test_stages(rng: random.Random, builder: FarmBuilder, prefix: str) -> list[Stage]:
    if len(builder.tests) > 1 and rng.random() < 0.4:
        return [Stage(f"{prefix}check-all", "test", builder.tests)]
    halts = builder.annotated and rng.random() < 0.5
    return [Stage(f"{prefix}check-{x}", "test", [x], halts=halts) for x in builder.tests]


def sanitizer_stages(builder: FarmBuilder) -> list[Stage]:
    others = [each for each in builder.tests if each != "libcxx"]
    stages = [
        Stage("update", "checkout", halts=True),
        Stage("stage1 cmake", "cmake", halts=True),
        Stage("stage1 build", "build", halts=True),
        Stage("stage2/asan build", "build", second=True, halts=True),
    ]
    for name, tests in (("stage2/asan check", others), ("stage2/asan check-cxx", ["libcxx"])):
        stages.append(Stage(name, "test", tests, second=True))
        stages.append(Stage(f"sanitizer logs: {name}", "report"))
    return stages


def bootstrap_stages(rng: random.Random, builder: FarmBuilder) -> list[Stage]:
    halts, stages = rng.random() < 0.3, []
    for n in (1, 2):
        stages += [
            Stage(f"clean stage {n}", "clean"),
            Stage(f"cmake stage {n}", "cmake", halts=True),
            Stage(f"build stage {n}", "build", second=n == 2, halts=True),
            Stage(f"ninja check {n}", "test", builder.tests, second=n == 2, halts=halts),
        ]
    return stages


def new_stages(rng: random.Random, builder: FarmBuilder) -> list[Stage]:
    scripts = Stage("update-annotate-scripts", "fetch", repository=ZORG)
    checkout = Stage("checkout", "checkout", halts=True)
    if builder.sanitizes:
        return [scripts, Stage("annotate", "script"), *sanitizer_stages(builder)]
    if builder.annotated:
        work = [Stage(kind, kind, halts=True) for kind in ("cmake", "build")]
        tests = test_stages(rng, builder, "")
        return [scripts, checkout, Stage("annotate", "script"), *work, *tests]
    if "clang-2stage" in builder.traits:
        stages = [checkout, *bootstrap_stages(rng, builder)]
    else:
        stages = [
            Stage("clean-src-dir", "clean"),
            checkout,
            Stage("cmake-configure", "cmake", halts=True),
            Stage("build-unified-tree", "build", halts=True),
            *test_stages(rng, builder, "test-build-unified-tree-"),
        ]
    if "clang" in builder.tests and not builder.nightly and rng.random() < 0.4:
        stages.append(Stage("Checkout the test-suite", "fetch", repository=SUITE))
        stages.append(Stage("test-suite", "suite"))
    return stages


def shown_in(stage: Stage, present: list[FarmFault]) -> list[FarmFault]:
    met = [x for x in present if x.stage == stage.kind and (stage.second or not x.second)]
    if stage.kind != "test":
        return met[:1]  # the first error ends the command
    by_test = {x.tests[0]: x for x in reversed(met) if project_of(x.tests[0]) in stage.projects}
    return [each for each in met if each in by_test.values()]


def visits(builder: FarmBuilder, present: list[FarmFault]) -> list[Visit]:
    """The stages that run, each with the faults that it shows."""
    ran = []
    for stage in builder.stages:
        shown = shown_in(stage, present) if present else []
        ran.append((stage, shown))
        if shown and stage.halts:
            break
    return ran
