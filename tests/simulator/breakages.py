"""Failures that a PR caused, how they spread to later builds, and how they end."""
from dataclasses import replace
from datetime import datetime, timedelta

from .traffic import NOUNS, VERBS, commit_mail, new_pull, review
from .world import AREAS, Fault, Person, Pull, Report, Symptom, World

# Each story and ending, with its weight.
STORIES = {
    "changed file": 42,
    "unchanged file": 12,
    "related test": 20,
    "unrelated test": 10,
    "flaky test broken": 6,
    "two faults": 10,
}
ENDINGS = {
    "revert": 30,
    "reland": 9,
    "reland that fails": 7,
    "named fix": 22,
    "unnamed fix": 14,
    "proposed revert": 6,
    "revert on a branch": 6,
    "mention": 6,
}
BREADTHS = [1, 1, 2, 3, 3, 4, 6, 8, 13]


def draw(world: World, weights: dict[str, int]) -> str:
    return world.rng.choices(list(weights), list(weights.values()))[0]


def symptom_of(pull: Pull, kind: str) -> Symptom:
    """A failure in the source file or the test that `pull` changes."""
    return Symptom(kind, pull.files[0], pull.files[1], f"get{pull.stem}", pull.number % 900 + 20)


def related_test(world: World, pull: Pull) -> str:
    """A test that `pull` does not change, but which shares its folder and some words."""
    words = [word for word in VERBS + NOUNS if word in pull.stem]
    last = world.rng.choice([pull.stem[-6:], f"pr{pull.number - 200000}"])
    return f"llvm/test/{pull.area}/{'-'.join([*words, last]).lower()}.ll"


def unrelated_test(world: World, pull: Pull) -> str:
    """A test that shares neither a folder nor a word with `pull`."""
    noun = world.rng.choice([each for each in NOUNS if each not in pull.stem])
    area = world.rng.choice([each for each in AREAS if each != pull.area])
    return f"llvm/test/{area}/{noun.lower()}-pr{pull.number - 200000}.ll"


def breakage(world: World, pull: Pull, flakes: list[Fault]) -> None:
    """Call this in order of merging, so that it knows which flaky tests are broken already."""
    rng, story = world.rng, draw(world, STORIES)
    flakes = [flake for flake in flakes if not world.is_broken(flake.symptom, pull)]
    if story == "flaky test broken" and not flakes:
        story = "changed file"
    if story == "two faults":
        two_faults(world, pull)
        return
    breadth, ending = rng.choice(BREADTHS), draw(world, ENDINGS)
    if story == "changed file":
        symptom = symptom_of(pull, rng.choice(["compile", "compile", "test", "test", "crash"]))
    elif story == "unchanged file":  # the error is in a caller of a function that the PR renames
        user = f"llvm/lib/{rng.choice(AREAS)}/{rng.choice(NOUNS)}{world.hex(4)}.cpp"
        symptom = replace(symptom_of(pull, "compile"), source=user)
    elif story == "flaky test broken":
        symptom = rng.choice(flakes).symptom
        breadth, ending = rng.randint(4, 10), rng.choice(["revert", "named fix"])
    elif story == "related test":
        symptom = replace(symptom_of(pull, "test"), test=related_test(world, pull))
    else:
        symptom = Symptom("test", test=unrelated_test(world, pull), symbol="f", line=9)
    fault, noticed = new_breakage(world, pull, story, symptom, breadth, pull.merged)
    end(world, fault, pull, ending, noticed)
    if story != "flaky test broken":  # nobody could tell its echo from the flake
        echo(world, fault, pull)
        # Blame mail names no commit, so it could as well be of the reland's failure.
        if ending != "reland that fails" and rng.random() < 0.3:
            blame(world, fault, pull)


def new_breakage(
    world: World, pull: Pull, story: str, symptom: Symptom, breadth: int, after: datetime
) -> tuple[Fault, datetime]:
    """Reports the breakage on its own PR. Returns it, and the time of its first report."""
    fault = Fault(f"{symptom.kind}-{pull.number}", "breakage", story, symptom, pull)
    world.breakages.append(fault)
    free = [
        builder
        for builder in world.builders
        if not builder.slow and (pull.number, builder.id) not in world.built
    ]
    times = [after + world.minutes(4, 200) for _ in range(breadth)]
    for builder, time in zip(world.rng.sample(free, breadth), times):
        world.fail(fault, story, pull, builder, time)
    return fault, min(times)


def two_faults(world: World, pull: Pull) -> None:
    """A fix repairs the build. A test fails too, and is reported before or after that fix."""
    rng, story = world.rng, "two faults"
    build, noticed = new_breakage(
        world, pull, story, symptom_of(pull, "compile"), rng.randint(1, 3), pull.merged
    )
    fix = follow_up(world, pull, noticed, f"[llvm] Fix build after #{pull.number}")
    fix.files = pull.files[:1]
    land(world, fix, build, "fixed")
    build.ending = "named fix"
    world.resolutions[pull.number] = "fixed"
    after = rng.choice([pull.merged, fix.merged])
    test, _ = new_breakage(world, pull, story, symptom_of(pull, "test"), rng.randint(1, 4), after)
    test.ending = "fix of the other fault"


def broken_pulls(world: World, fault: Fault, culprit: Pull) -> list[Pull]:
    """The later PRs whose builds contain the fault: all, or six hours of them if it stays open."""
    until = fault.closed or culprit.merged + timedelta(hours=6)
    return [each for each in world.merged_between(culprit.merged, until) if each is not culprit]


def echo(world: World, fault: Fault, culprit: Pull) -> None:
    """Slow builders report the fault on later PRs. The first of them may take over a day."""
    rng, pulls = world.rng, broken_pulls(world, fault, culprit)
    slow = [builder for builder in world.builders if builder.slow]
    for index, builder in enumerate(rng.sample(slow, rng.choice([0, 0, 1, 2, 3]) if pulls else 0)):
        pull, very_slow = rng.choice(pulls), index == 0 and rng.random() < 0.15
        time = pull.merged + (world.minutes(1500, 2400) if very_slow else world.minutes(40, 240))
        late = fault.closed and time > fault.closed
        world.fail(fault, "echo after the end" if late else "echo", pull, builder, time)


def blame(world: World, fault: Fault, culprit: Pull) -> None:
    """A builder takes several commits at once, and Buildbot mails all of their authors."""
    batch = [
        *world.merged_between(culprit.merged - timedelta(hours=1), culprit.merged),
        culprit,
        *broken_pulls(world, fault, culprit)[:3],
    ]
    authors = list({pull.author.login: pull.author for pull in batch}.values())
    red = [report.builder for report in world.reports if report.fault is fault]
    builder = world.rng.choice([each for each in world.builders if each.slow and each not in red])
    if len(batch) > 1:
        time = batch[-1].merged + world.minutes(60, 400)
        world.reports.append(Report(fault, "blame mail", None, builder, time, authors))


def follow_up(
    world: World,
    pull: Pull,
    after: datetime,
    title: str,
    message: str = "",
    author: Person | None = None,
) -> Pull:
    follower = new_pull(world, after + world.minutes(20, 120), title, author)
    follower.message, follower.files = message, pull.files
    return follower


def revert_of(world: World, pull: Pull, after: datetime) -> Pull:
    return follow_up(
        world,
        pull,
        after,
        *world.rng.choice(
            [
                (f'Revert "{pull.title}"', f"Reverts llvm/llvm-project#{pull.number}"),
                (f'Revert "{pull.title} (#{pull.number})"', f"This reverts commit {pull.sha}."),
                (
                    f"Revert {pull.title}",
                    f"This reverts commit {pull.sha[:9]}, as it breaks several bots.",
                ),
                (f"[llvm] Revert #{pull.number}", ""),
            ]
        ),
    )


def land(world: World, closer: Pull, fault: Fault, state: str) -> None:
    review(world, closer, hours=0.3)
    fault.state, fault.closed = state, closer.merged


def end(world: World, fault: Fault, pull: Pull, ending: str, noticed: datetime) -> None:
    """What people do about a breakage after its first report."""
    rng, symptom = world.rng, fault.symptom
    fault.ending = ending
    what = "build" if symptom.kind == "compile" else "test"
    if ending in ("revert", "reland", "reland that fails"):
        revert = revert_of(world, pull, noticed)
        land(world, revert, fault, "reverted")
        world.resolutions[pull.number] = "reverted" if ending == "revert" else "relanded"
        if ending != "revert":
            title = f'Reapply "{pull.title}" (#{revert.number})'
            message = f"This reverts commit {revert.sha}."
            reland = follow_up(world, pull, revert.merged, title, message, pull.author)
            review(world, reland, hours=0.3)
            if ending == "reland that fails":
                new_breakage(world, reland, "reland", symptom, rng.randint(1, 2), reland.merged)
    elif ending == "named fix":
        title = rng.choice(
            [f"[llvm] Fix {what} after", "Fix buildbot failure after", "[llvm] Fix for"]
        )
        land(world, follow_up(world, pull, noticed, f"{title} #{pull.number}"), fault, "fixed")
        world.resolutions[pull.number] = "fixed"
    elif ending == "unnamed fix":
        title = rng.choice([f"Fix the {what}", f"Repair a broken {what}", "Handle an empty block"])
        fix = follow_up(world, pull, noticed, f"[{pull.area.split('/')[-1]}] {title}")
        fix.files = [symptom.test if symptom.kind == "test" else symptom.source]
        land(world, fix, fault, "fixed")
    elif ending == "proposed revert":
        review(world, revert_of(world, pull, noticed), merge=False, hours=0.3)
    elif ending == "revert on a branch":
        commit_mail(world, revert_of(world, pull, noticed), "llvm-branch-commits")
    else:
        mention = follow_up(world, pull, noticed, "", f"This builds on #{pull.number}.")
        review(world, mention, hours=0.3)
