"""Finds or builds the program of the last release, for tests/bench."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

COMMIT = "5b8c961"
ROOT = Path(__file__).resolve().parent.parent


def is_in_history() -> bool:
    question = ["git", "-C", str(ROOT), "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    return (
        shutil.which("git") is not None
        and subprocess.run(question, capture_output=True).returncode == 0
    )


def build(tree: Path) -> None:
    print(f"Building {COMMIT} in {tree}.", file=sys.stderr)
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir()
    steps = [
        ["git", "-C", str(ROOT), "archive", "-o", str(tree / "source.tar"), COMMIT],
        ["tar", "xf", "source.tar"],
        ["autoreconf", "-i"],
        ["./configure"],
        ["make", f"-j{len(os.sched_getaffinity(0))}"],
    ]
    # The options and variables of `make bench` are not meant for this build.
    environment = {**os.environ, "MAKEFLAGS": ""}
    for step in steps:
        done = subprocess.run(step, cwd=tree, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{tree}: {' '.join(step)}: {done.stderr}")


def program(folder: Path) -> Path | None:
    """It is built in `folder`, once for each CC and CFLAGS. None if there is no git history."""
    if ready := os.environ.get("BENCH_RELEASE"):
        if not os.access(ready, os.X_OK):
            sys.exit(f"BENCH_RELEASE: {ready} is not a program")
        return Path(ready).resolve()
    tree = folder.resolve() / f"release-{COMMIT}"
    stamp, compiler = tree / "built-with", f"{os.getenv('CC', '')} {os.getenv('CFLAGS', '')}\n"
    if not stamp.exists() or stamp.read_text() != compiler:
        if not is_in_history():
            print(
                f"The comparison with the last release is skipped: {ROOT} has no git history "
                f"with {COMMIT}. BENCH_RELEASE can name a build of it.",
                file=sys.stderr,
            )
            return None
        build(tree)
        stamp.write_text(compiler)
    return tree / "botdigest"
