"""The builders of the farm, in about the mix that LLVM has."""
import random
from datetime import timedelta
from math import ceil

from ..world import Builder
from .records import RELEASE, FarmBuilder
from .stages import new_stages

# A family's name, share, usual minutes a build, the projects it tests, and others that it builds.
FAMILIES: list[tuple[str, int, int, list[str], list[str]]] = [
    ("clang", 26, 45, ["llvm", "clang"], []),
    ("clang-2stage", 12, 240, ["llvm", "clang", "lld", "compiler-rt"], []),
    ("llvm", 12, 25, ["llvm"], []),
    ("sanitizer", 9, 130, ["llvm", "clang", "lld", "compiler-rt", "libcxx"], []),
    ("libcxx", 10, 10, ["libcxx"], []),
    ("flang", 7, 40, ["flang"], ["llvm", "clang", "mlir"]),
    ("openmp", 6, 20, ["openmp"], ["llvm", "clang"]),
    ("lldb", 5, 30, ["lldb"], ["llvm", "clang", "lld"]),
    ("mlir", 5, 20, ["mlir"], ["llvm"]),
    ("polly", 4, 25, ["polly"], ["llvm", "clang"]),
    ("lld", 2, 20, ["lld", "llvm"], []),
    ("all", 2, 25, ["llvm", "clang", "lld", "mlir", "flang", "polly"], []),
]
MACHINES = {"x86_64": 50, "aarch64": 24, "ppc64le": 10, "armv7": 7, "riscv64": 5, "s390x": 4}
SYSTEMS = {"debian": 44, "ubuntu": 36, "windows": 12, "darwin": 4, "aix": 4}
OPTIONS = {"release": 60, "shared": 12, "gcc": 12, "werror": 10, "checks": 6}
# Shares of the builders.
EACH_COMMIT, ANNOTATED, SILENT, NIGHTLY, FOR_RELEASE = 0.12, 0.27, 0.015, 0.02, 0.03
MINUTES_A_WORKER = 6  # a builder that builds each commit has enough workers to keep up


def draw(rng: random.Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def new_builder(rng: random.Random, number: int) -> FarmBuilder:
    family, _, minutes, tests, others = rng.choices(FAMILIES, [row[1] for row in FAMILIES])[0]
    traits = [draw(rng, MACHINES), draw(rng, SYSTEMS), draw(rng, OPTIONS)]
    name = "-".join([family, *traits, str(number)])
    return FarmBuilder(
        identity=Builder(number, name, ""),
        projects=sorted({*tests, *others}),
        tests=tests,
        traits=[*traits, family],
        duration=timedelta(minutes=max(3, minutes * rng.lognormvariate(0, 0.7))),
        workers=[f"worker-{number}"],
        collapses=True,
        annotated=family == "sanitizer" or rng.random() < ANNOTATED,
        verbose=rng.random() < 0.3,
        tags=[family, *traits[:2]],
    )


def new_builders(rng: random.Random, count: int) -> list[FarmBuilder]:
    """`count` builders of main, and a few more of the release branch."""
    builders = [new_builder(rng, n + 1) for n in range(count + ceil(count * FOR_RELEASE))]
    for builder in builders[count:]:
        builder.branch, builder.tags = RELEASE, ["release"]
    fast = sorted(builders[:count], key=lambda builder: builder.duration)[: count // 2]
    for builder in rng.sample(fast, ceil(count * EACH_COMMIT)):
        builder.collapses = False
        workers = ceil(builder.duration / timedelta(minutes=MINUTES_A_WORKER))
        builder.workers = [f"{builder.workers[0]}-{n}" for n in range(workers)]
    for builder in rng.sample(builders[:count], ceil(count * SILENT)):
        builder.tags.append("silent")
    plain = [each for each in builders[:count] if each.collapses and not each.sanitizes]
    for builder in rng.sample(plain, min(ceil(count * NIGHTLY), len(plain))):
        builder.nightly = True
    for builder in builders:
        builder.stages = new_stages(rng, builder)
        if builder.collapses and rng.random() < 0.2:
            builder.workers.append(builder.workers[0] + "-spare")
    return builders
