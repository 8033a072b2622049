"""Stories in which the PR that gets the report, or the obvious state, is the wrong answer."""
from dataclasses import replace
from datetime import timedelta

from .breakages import (
    broken_pulls,
    end,
    follow_up,
    land,
    new_breakage,
    related_test,
    revert_of,
    symptom_of,
    unrelated_test,
)
from .noise import new_flake
from .traffic import NOUNS, new_pull, review
from .world import AREAS, Builder, Fault, Pull, Report, Symptom, World

DAY = timedelta(days=1)


def fast_builders(world: World, low: int, high: int) -> list[Builder]:
    fast = [builder for builder in world.builders if not builder.slow]
    return world.rng.sample(fast, world.rng.randint(low, high))


def builders_of_one_worker(world: World) -> list[Builder]:
    worker = world.rng.choice(world.builders).worker
    return [builder for builder in world.builders if builder.worker == worker]


def fail_on(world: World, fault: Fault, story: str, pull: Pull, builders: list[Builder]) -> None:
    for builder in builders:
        world.fail(fault, story, pull, builder, pull.merged + world.minutes(10, 90))


def expired_test(world: World, pull: Pull, later: Pull) -> None:
    """A date passes. One builder meets the failure on `pull`, and the others on the next PR."""
    symptom = Symptom("expiry", test=unrelated_test(world, pull), line=pull.number)
    fault = Fault(f"expiry-{pull.number}", "breakage", "expired test", symptom)
    first, *others = fast_builders(world, 3, 7)
    story = "first report of an expired test"
    if world.rng.random() < 0.5:  # a PR that plainly cannot have caused it
        pull, story = new_pull(world, pull.merged, f"[docs] Explain {pull.stem}"), fault.story
        pull.files = [f"llvm/docs/{pull.stem}.md"]
        review(world, pull)
    fail_on(world, fault, story, pull, [first])
    fail_on(world, fault, fault.story, later, others)


def old_cmake(world: World, pull: Pull, later: Pull) -> None:
    symptom = Symptom("cmake", source=world.rng.choice(["", "llvm/"]), line=pull.number)
    fault = Fault(f"cmake-{pull.number}", "machine", "old CMake", symptom, state="green")
    first, *others = builders_of_one_worker(world)
    fail_on(world, fault, fault.story, pull, [first])
    fail_on(world, fault, fault.story, world.rng.choice([pull, later]), others)


def overloaded_worker(world: World, pull: Pull, _later: Pull) -> None:
    symptom = Symptom("timeout", test=unrelated_test(world, pull), line=pull.number)
    fault = Fault(f"load-{pull.number}", "machine", "overloaded worker", symptom, state="green")
    fail_on(world, fault, fault.story, pull, builders_of_one_worker(world))


def stray_file(world: World, pull: Pull, later: Pull) -> None:
    """A test writes into the source tree, and the next build takes its output for a test."""
    rng = world.rng
    output = pull.files[1].removesuffix("ll") + rng.choice(["s", "opt.ll", "mir"])
    symptom = Symptom("stray", test=output)
    fault = Fault(f"stray-{pull.number}", "breakage", "stray file", symptom, pull)
    fail_on(world, fault, fault.story, later, fast_builders(world, 2, 6))
    report = world.reports[-1]
    title, message = rng.choice(
        [
            (f"[test] Fix stray output after #{pull.number}", f"It broke {report.link}"),
            ("Fix a test's output path", f"Introduced by #{pull.number}. See {report.link}"),
            ("Write to %t", f"This fixes the failure introduced in {pull.sha[:9]}: {report.link}"),
        ]
    )
    world.linked.append(report)
    fix = follow_up(world, pull, report.time, title, message)
    fix.files = pull.files[1:]
    land(world, fix, fault, "fixed")
    fault.ending = "named fix"
    world.resolutions[pull.number] = "fixed"


def memory_error(world: World, pull: Pull, later: Pull) -> None:
    """Most builders crash. Those with a sanitizer report the same bug, on the next PR."""
    rng = world.rng
    test = rng.choice([pull.files[1], unrelated_test(world, pull)])
    symptom = replace(symptom_of(pull, "memory"), test=test)
    fault, noticed = new_breakage(world, pull, "crash", symptom, rng.randint(2, 5), pull.merged)
    end(world, fault, pull, rng.choice(["revert", "named fix"]), max(noticed, later.merged))
    sanitized = [builder for builder in world.builders if builder.slow and not builder.windows]
    for builder in rng.sample(sanitized, rng.randint(1, 3)):
        time = later.merged + world.minutes(90, 400)
        world.fail(fault, "crash under a sanitizer", later, builder, time)


def lagging_builder(world: World, pull: Pull, later: Pull) -> None:
    rng = world.rng
    symptom = symptom_of(pull, rng.choice(["compile", "test", "crash"]))
    breadth = rng.randint(1, 5)
    fault, noticed = new_breakage(world, pull, "changed file", symptom, breadth, pull.merged)
    end(world, fault, pull, rng.choice(["revert", "named fix"]), max(noticed, later.merged))
    built = rng.choice(broken_pulls(world, fault, pull))
    builder = rng.choice([each for each in world.builders if each.slow])
    lag = 7 * DAY + world.minutes(300, 7000)
    world.fail(fault, "lagging builder", built, builder, built.merged + lag)


def reland_reported_on_first_try(world: World, pull: Pull, _later: Pull) -> None:
    """llvm-ci comments on the first PR number in a commit's title."""
    rng, story = world.rng, "reland reported on the first try"
    symptom = symptom_of(pull, rng.choice(["compile", "test"]))
    first, noticed = new_breakage(world, pull, "changed file", symptom, 3, pull.merged)
    revert = revert_of(world, pull, noticed)
    land(world, revert, first, "reverted")
    first.ending = "reland that fails"
    title = rng.choice(['Reapply "{}"', 'Reland "{}"', "Recommit {}"]).format(pull.first_line)
    message = f"This reverts commit {revert.sha}."
    after = revert.merged + world.minutes(240, 4000)
    reland = follow_up(world, pull, after, title, message, pull.author)
    review(world, reland, hours=0.3)
    world.resolutions[pull.number] = "relanded"
    builders = [report.builder for report in world.reports if report.fault is first]
    if rng.random() < 0.5:  # another error, which any builder may meet
        symptom = replace(symptom, kind="compile", symbol=f"is{pull.stem}", line=symptom.line + 40)
        builders = fast_builders(world, 1, 4)
    fault = Fault(f"{symptom.kind}-{reland.number}", "breakage", story, symptom, reland)
    for builder in builders:
        time = reland.merged + world.minutes(10, 90)
        world.reports.append(Report(fault, story, reland, builder, time, posted_on=pull))


def moved_test(world: World, pull: Pull, _later: Pull) -> None:
    """The test needs a target that some builders lack, and moves to that target's folder."""
    rng, symptom = world.rng, symptom_of(pull, "test")
    breadth = rng.randint(1, 4)
    fault, noticed = new_breakage(world, pull, "changed file", symptom, breadth, pull.merged)
    folder, name = symptom.test.rsplit("/", 1)
    target = rng.choice(["AArch64", "PowerPC", "SystemZ"])
    title = rng.choice(
        [f"Move {name} under {target}", f"[test] Run a test for {target} only", "Sort a test. NFC"]
    )
    move = follow_up(world, pull, noticed, title)
    move.files, move.removed = [f"{folder}/{target}/{name}"], [symptom.test]
    land(world, move, fault, "fixed")
    fault.ending = "moved test"


def partial_revert(world: World, pull: Pull, _later: Pull) -> None:
    """Two files of one PR do not compile, and only one of them is restored."""
    rng, story = world.rng, "two parts"
    area = rng.choice([each for each in AREAS if each != pull.area])
    source, part = f"llvm/lib/{area}/{rng.choice(NOUNS)}{world.hex(4)}.cpp", area.split("/")[-1]
    # The mail of `pull` is written already, so a PR with a second source file follows it.
    wide = follow_up(world, pull, pull.merged, "")
    wide.files = [f"llvm/lib/{wide.area}/{wide.stem}.cpp", source]
    review(world, wide)
    kept = symptom_of(wide, "compile")
    stays, _ = new_breakage(world, wide, story, kept, rng.randint(1, 3), wide.merged)
    stays.name, stays.ending = f"kept-{wide.number}", "revert of the other part"
    restored = replace(kept, source=source, symbol=f"emit{wide.stem}")
    goes, noticed = new_breakage(world, wide, story, restored, rng.randint(1, 3), wide.merged)
    title, message = rng.choice(
        [
            (f"Partially revert #{wide.number}", ""),
            (f"Revert the {part} part of #{wide.number}", "It does not compile."),
            (f"[{part}] Restore the old code", f"This partially reverts commit {wide.sha}."),
        ]
    )
    revert = follow_up(world, wide, noticed, title, message)
    revert.files = [source]
    land(world, revert, goes, "fixed")
    goes.ending = "partial revert"
    world.resolutions[wide.number] = "fixed"


def fixed_flake(world: World, pull: Pull, _later: Pull) -> None:
    """A test flakes for some days and is repaired. Days later, `pull` really breaks it."""
    rng, test = world.rng, related_test(world, pull)
    flake, (builder,) = new_flake(world, f"fixed-{pull.number}", 1)
    flake.story, flake.ending = "flake that is fixed", "fix of a flake"
    flake.symptom = replace(flake.symptom, test=test)
    start = pull.merged - rng.randint(7, 9) * DAY
    for day in range(5):
        hit = rng.choice(world.merged_between(start + day * DAY, start + (day + 1) * DAY))
        fail_on(world, flake, flake.story, hit, [builder])
    last, name = world.reports[-1], test.rsplit("/", 1)[1]
    title, message = rng.choice(
        [
            (f"[test] Fix flaky {name}", ""),
            (f"Deflake {name}", "The order of the output was left to chance."),
            ("Sort the output of a test", f"This fixes {last.link}"),
        ]
    )
    world.linked.append(last)
    fix = follow_up(world, pull, last.time, title, message)
    fix.files = [test]
    land(world, fix, flake, "fixed")
    story, breadth = "fixed flake broken", rng.randint(1, 2)
    fault, noticed = new_breakage(world, pull, story, flake.symptom, breadth, pull.merged)
    end(world, fault, pull, rng.choice(["revert", "named fix", "mention"]), noticed)


# Each story, with the days of traffic that it needs before its PR.
STORIES = {
    expired_test: 0,
    old_cmake: 0,
    overloaded_worker: 0,
    stray_file: 0,
    memory_error: 0,
    lagging_builder: 0,
    reland_reported_on_first_try: 0,
    moved_test: 0,
    partial_revert: 0,
    fixed_flake: 9,
}
TIMES = 3


def mislead(world: World) -> None:
    """Tells each story a few times, each on two neighbouring PRs that have no report so far."""
    for story, days in STORIES.items():
        for _ in range(TIMES):
            taken = {number for number, _builder in world.built} | world.resolutions.keys()
            pairs = [
                pair
                for pair in zip(world.pulls, world.pulls[1:])
                if pair[0].merged >= world.pulls[0].merged + days * DAY
                and all(pull.changes_code and pull.number not in taken for pull in pair)
            ]
            if pairs:
                story(world, *world.rng.choice(pairs))
