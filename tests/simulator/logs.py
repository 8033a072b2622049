"""The part of a build's log that a report quotes."""
from pathlib import Path

from .world import AREAS, REPO, Builder, Symptom, World

SUITES = {
    "llvm/test/": "LLVM",
    "clang/test/": "Clang",
    "mlir/test/": "MLIR",
    "flang/test/": "Flang",
    "lld/test/": "lld",
    "polly/test/": "Polly",
    "lldb/test/Shell/": "lldb-shell",
    "compiler-rt/test/asan/": "AddressSanitizer-x86_64-linux",
    "libcxx/test/": "llvm-libc++-shared.cfg.in",
    "openmp/runtime/test/": "libomp",
}
EXPIRIES = [
    "error: the signing key expired yesterday",
    "error: cannot verify the peer: certificate has expired",
    "error: timestamp lies in the past",
]


def lit_name(path: str) -> str:
    folder = next(each for each in SUITES if path.startswith(each))
    return f"{SUITES[folder]} :: {path.removeprefix(folder)}"


def passes(world: World, count: int) -> list[str]:
    first = world.rng.randrange(1000, 50000)
    return [
        f"PASS: LLVM :: {world.rng.choice(AREAS)}/case-{world.hex(5)}.ll ({first + i} of 57350)"
        for i in range(count)
    ]


def build_failure(
    world: World, builder: Builder, source: str, lines: list[str]
) -> tuple[str, list[str]]:
    first = world.rng.randrange(100, 4000)
    progress = [
        f"[{first + i}/4711] Building CXX object "
        f"lib/Support/CMakeFiles/LLVMSupport.dir/U{world.hex(4)}.cpp.o"
        for i in range(10)
    ]
    command = "ccache c++ -Werror=date-time " + " ".join(
        f"-I{builder.path(f'llvm/include/d{i}')}" for i in range(18)
    )
    target = f"lib/CMakeFiles/LLVMCore.dir/{Path(source).name}.o"
    return "build-unified-tree", [
        "...",
        *progress,
        f"FAILED: {target} ",
        f"{command} -c {builder.path(source)}",
        *lines,
        "ninja: build stopped: subcommand failed.",
    ]


def lit_failure(
    world: World, test: str, lines: list[str], result: str = "FAIL"
) -> tuple[str, list[str]]:
    stars = "*" * 20
    if result == "FAIL":
        lines = ["Exit Code: 1", "", "Command Output (stderr):", "--", *lines, "", "--", ""]
    return "test-build-unified-tree-check-llvm", [
        "...",
        *passes(world, 9),
        f"{result}: {test} ({world.rng.randrange(57350)} of 57350)",
        f"{stars} TEST '{test}' FAILED {stars}",
        *lines,
        stars,
        *passes(world, 22),
    ]


def old_cmake(symptom: Symptom) -> list[str]:
    needed, found = 20 + symptom.line % 9, 10 + symptom.line % 7
    return [
        f"CMake Error at {symptom.source}CMakeLists.txt:{symptom.line % 5 + 2} "
        "(cmake_minimum_required):",
        f"  CMake 3.{needed}.0 or higher is required.  You are running version 3.{found}.2",
        "",
        "-- Configuring incomplete, errors occurred!",
    ]


def memory_error(world: World, symptom: Symptom, builder: Builder) -> list[str]:
    """A sanitizer's report where the builder has one, and a plain crash elsewhere."""
    place = f"llvm::{symptom.symbol}(llvm::Function&) {builder.path(symptom.source)}:{symptom.line}"
    if builder.slow:
        error = ["heap-use-after-free", "heap-buffer-overflow"][symptom.line % 2]
        return [
            f"=={world.rng.randrange(99999)}==ERROR: AddressSanitizer: {error} on address "
            f"0x{world.hex(12)}",
            f"READ of size 4 at 0x{world.hex(12)} thread T0",
            f"    #0 0x{world.hex(12)} in {place}:7",
        ]
    return [
        "Stack dump:",
        "0.\tProgram arguments: opt -S",
        f" #0 0x0000{world.hex(12)} llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)",
        f" #1 0x0000{world.hex(12)} {place}:7",
        "Segmentation fault (core dumped)",
    ]


def failure_log(world: World, symptom: Symptom, builder: Builder) -> tuple[str, list[str]]:
    """The step name and excerpt with which one builder shows a symptom."""
    kind, source, symbol, line = symptom.kind, symptom.source, symptom.symbol, symptom.line
    if kind == "compile":
        if builder.windows:
            error = f"{builder.path(source)}({line}): error C3861: '{symbol}': identifier not found"
        elif builder.id % 2:
            words = f"‘{symbol}’ was not declared in this scope"
            error = f"{builder.path(source)}:{line}:10: error: {words}"
        else:
            error = (
                f"{builder.path(source)}:{line}:10: error: use of undeclared identifier '{symbol}'"
            )
        return build_failure(
            world,
            builder,
            source,
            [error, f"  {line} |   return {symbol}(I);", "      |          ^"],
        )
    if kind == "race":
        error = f"{builder.path(source)}:{line}:10: fatal error: '{symbol}.inc' file not found"
        return build_failure(world, builder, source, [error, f'  {line} | #include "{symbol}.inc"'])
    if kind == "disk":
        return build_failure(
            world,
            builder,
            f"llvm/lib/Support/U{world.hex(4)}.cpp",
            ["fatal error: error in backend: IO failure on output stream: No space left on device"],
        )
    if kind == "network":
        return "checkout", [
            f"fatal: unable to access '{REPO}.git/': Could not resolve host: github.com"
        ]
    if kind == "cmake":
        return "cmake-configure", old_cmake(symptom)
    test, path = lit_name(symptom.test), builder.path(symptom.test)
    run = f"RUN: at line 1: opt -S {path} | FileCheck {path}"
    if kind == "expiry":
        return lit_failure(world, test, [run, EXPIRIES[line % len(EXPIRIES)]])
    if kind == "memory":
        return lit_failure(world, test, [run, *memory_error(world, symptom, builder)])
    if kind == "stray":
        return lit_failure(world, test, ["Test has no 'RUN:' line"], "UNRESOLVED")
    if kind == "timeout":
        limit = f"Timeout: Reached timeout of {60 * (line % 9 + 1)} seconds"
        return lit_failure(world, test, [limit], "TIMEOUT")
    if kind == "crash":
        return lit_failure(
            world,
            test,
            [
                run,
                f'opt: {builder.path(source)}:{line}: void {symbol}(): Assertion '
                f'`{symbol}Seen.empty() && "visited twice"\' failed.',
                "Stack dump:",
                f" #0 0x0000{world.hex(12)} llvm::sys::PrintStackTrace(llvm::raw_ostream&, int)",
                "FileCheck error: '<stdin>' is empty.",
            ],
        )
    return lit_failure(
        world,
        test,
        [
            run,
            f"{path}:{line}:10: error: CHECK: expected string not found in input",
            f"; CHECK: call void @{symbol}()",
            "         ^",
            "<stdin>:1:1: note: scanning from here",
        ],
    )
