"""An invented source tree, and the commits that people make in it.

As in a real history, a few folders, files and authors get most commits, every folder uses the same
words, and most tests are not named after the code that they test. So a culprit is often surrounded
by commits that look like it."""
import random
from dataclasses import dataclass
from datetime import datetime
from typing import Sequence, TypeVar

from ..world import Person, Pull, World

T = TypeVar("T")

# The tag of titles, the folders of sources and of tests, and the share of commits.
FOLDERS = [
    ("RISCV", "llvm/lib/Target/RISCV", "llvm/test/CodeGen/RISCV", 7),
    ("AMDGPU", "llvm/lib/Target/AMDGPU", "llvm/test/CodeGen/AMDGPU", 7),
    ("X86", "llvm/lib/Target/X86", "llvm/test/CodeGen/X86", 4),
    ("AArch64", "llvm/lib/Target/AArch64", "llvm/test/CodeGen/AArch64", 4),
    ("DAG", "llvm/lib/CodeGen", "llvm/test/CodeGen/X86", 5),
    ("VPlan", "llvm/lib/Transforms/Vectorize", "llvm/test/Transforms/LoopVectorize", 5),
    ("InstCombine", "llvm/lib/Transforms/InstCombine", "llvm/test/Transforms/InstCombine", 3),
    ("Analysis", "llvm/lib/Analysis", "llvm/test/Transforms/InstCombine", 3),
    ("IR", "llvm/lib/IR", "llvm/test/Verifier", 3),
    ("Support", "llvm/lib/Support", "llvm/test/tools/llvm-objdump", 3),
    ("MC", "llvm/lib/MC", "llvm/test/MC/ELF", 2),
    ("Clang", "clang/lib/Sema", "clang/test/SemaCXX", 7),
    ("clang", "clang/lib/CodeGen", "clang/test/CodeGen", 5),
    ("Driver", "clang/lib/Driver", "clang/test/Driver", 3),
    ("clang", "clang/lib/AST", "clang/test/SemaCXX", 4),
    ("mlir", "mlir/lib/Dialect", "mlir/test/Dialect", 8),
    ("mlir", "mlir/lib/Conversion", "mlir/test/Conversion", 4),
    ("flang", "flang/lib/Lower", "flang/test/Lower", 5),
    ("lldb", "lldb/source/Target", "lldb/test/Shell/Commands", 6),
    ("lld", "lld/ELF", "lld/test/ELF", 2),
    ("asan", "compiler-rt/lib/asan", "compiler-rt/test/asan/TestCases", 3),
    ("libc++", "libcxx/src", "libcxx/test/std", 4),
    ("OpenMP", "openmp/runtime/src", "openmp/runtime/test/tasking", 2),
    ("Polly", "polly/lib/Transform", "polly/test/ScopInfo", 1),
]
# The projects that a change to each project can break, besides itself.
USERS = {
    "llvm": ["clang", "mlir", "flang", "lldb", "lld", "compiler-rt", "polly"],
    "clang": ["lldb", "compiler-rt", "libcxx", "openmp"],
    "mlir": ["flang"],
}
WORDS = """type vector load store call loop cost mask frame register inline constant shuffle select
range attribute builtin intrinsic pointer memory atomic branch switch cast shift compare reduce
extend truncate float integer scalar alias debug location symbol section reloc header module import
template lambda concept operator member base virtual default argument return stack spill schedule
pattern combine legal lower expand split merge widen narrow fold hoist sink unroll tail block
region value use operand result layout align offset size index stride gather scatter mul div abs
sat carry flag option target feature triple path file buffer string format parse print verify check
thread lock task barrier signal process unwind exception cleanup init global local weak common
table entry list map set cache profile counter probe trace shadow poison undef freeze assume known
demanded""".split()
VERBS = ["Add", "Fix", "Fix", "Use", "Remove", "Support", "Handle", "Avoid", "Simplify", "Don't"]
RUNTIMES, RUNTIMES_FILE = {"compiler-rt", "libcxx", "openmp"}, "runtimes/CMakeLists.txt"
SOURCES, TESTS, REGULARS = 40, 200, 6  # of each folder


@dataclass
class Area:
    tag: str
    folder: str
    weight: int
    tests: dict[str, list[str]]  # by the source file that they test most
    regulars: list[Person]

    @property
    def project(self) -> str:
        return project_of(self.folder)


def project_of(path: str) -> str:
    return path.split("/")[0]


def projects(pull: Pull) -> set[str]:
    return set(map(project_of, pull.files))


def skewed(rng: random.Random, items: Sequence[T]) -> T:
    """One of `items`, the earlier ones more often."""
    return rng.choices(items, [1 / (rank + 3) for rank in range(len(items))])[0]


def words_of(path: str) -> list[str]:
    name = path.rsplit("/", 1)[-1].split(".")[0]
    spaced = "".join(f" {c.lower()}" if c.isupper() else c for c in name)
    return spaced.replace("-", " ").split()


def header_of(source: str) -> str:
    project = project_of(source)
    return source.replace("/lib/", f"/include/{project}/").removesuffix(".cpp") + ".h"


def new_areas(world: World) -> list[Area]:
    rng, areas = world.rng, []
    for tag, folder, test_folder, weight in FOLDERS:
        names = [skewed(rng, WORDS).title() + rng.choice(WORDS).title() for _ in range(SOURCES)]
        tests: dict[str, list[str]] = {f"{folder}/{name}.cpp": [] for name in names}
        ending = {"llvm": "ll", "polly": "ll", "mlir": "mlir"}.get(project_of(folder), "cpp")
        for source in [*tests, *(skewed(rng, list(tests)) for _ in range(TESTS - SOURCES))]:
            words = [skewed(rng, WORDS) for _ in range(rng.randint(1, 2))]
            roll = rng.random()
            words.append(rng.choice(words_of(source) if roll < 0.25 else WORDS))
            name = f"pr{rng.randrange(20000, 99999)}" if roll > 0.85 else "-".join(words)
            tests[source].append(f"{test_folder}/{name}.{ending}")
        areas.append(Area(tag, folder, weight, tests, rng.sample(world.people, REGULARS)))
    return areas


def some_area(rng: random.Random, areas: list[Area]) -> Area:
    return rng.choices(areas, [area.weight for area in areas])[0]


def some_source(rng: random.Random, area: Area) -> str:
    return skewed(rng, list(area.tests))


def some_test(rng: random.Random, area: Area) -> str:
    return rng.choice(area.tests[some_source(rng, area)])


def some_symbol(rng: random.Random) -> str:
    return rng.choice(["get", "is"]) + rng.choice(WORDS).title() + skewed(rng, WORDS).title()


def new_commit(world: World, time: datetime, title: str, author: Person, files: list[str]) -> Pull:
    """One in twelve is pushed without a PR, and has the number 0."""
    world.next_number += world.rng.randint(1, 4)
    number = world.next_number if world.rng.random() > 1 / 12 else 0
    return Pull(number, title, author, list(dict.fromkeys(files)), time, world.hex(40), "", "")


@dataclass
class Work:
    """An ordinary commit, with what it is really about."""

    pull: Pull
    area: Area
    source: str  # empty if it changes no code
    test: str  # a test which depends on the change, and which it does not update


def runtimes_commit(world: World, time: datetime) -> Pull:
    """No scheduler's list has this folder, so it starts no build."""
    title = f"[runtimes] {world.rng.choice(VERBS)} {skewed(world.rng, WORDS)} options"
    return new_commit(world, time, title, world.rng.choice(world.people), [RUNTIMES_FILE])


def ordinary_commit(world: World, areas: list[Area], time: datetime) -> Work:
    rng = world.rng
    area = some_area(rng, areas)
    source = some_source(rng, area)
    nearby = some_area(rng, [each for each in areas if each.project == area.project])
    choices = [rng.choice(area.tests[source]), some_test(rng, area), some_test(rng, nearby)]
    test = rng.choices(choices, [55, 35, 10])[0]
    pool = [*words_of(source), *words_of(test)]
    words = [rng.choice(pool) if rng.random() < 0.15 else skewed(rng, WORDS) for _ in range(4)]
    tag = f"[{area.tag}] " if rng.random() < 0.8 else ""
    title = f"{tag}{rng.choice(VERBS)} {words[0]} {words[1]} in {words[2]} {words[3]}"
    tests = [
        rng.choice(area.tests[source]) if rng.random() < 0.6 else some_test(rng, area)
        for _ in range(int(rng.lognormvariate(0.6, 0.8)) or 1)
    ]
    roll = rng.random()
    if roll < 0.03:
        files, source = [f"{area.project}/docs/{words[0].title()}.rst"], ""
    elif roll < 0.15:
        files, source = tests, ""
    else:
        files = [source, *(some_source(rng, area) for _ in range(int(rng.lognormvariate(-0.5, 1))))]
        files += [header_of(source)] if rng.random() < 0.3 else []
        files += [some_source(rng, some_area(rng, areas))] if rng.random() < 0.1 else []
        if roll < 0.65:
            files += [each for each in tests if each != test]
        elif roll > 0.85:
            title += " (NFC)"
    author = skewed(rng, area.regulars) if rng.random() < 0.7 else rng.choice(world.people)
    pull = new_commit(world, time, title, author, files)
    pull.message = f"This makes {some_symbol(rng)} agree with {some_symbol(rng)}."
    return Work(pull, area, source, test)
