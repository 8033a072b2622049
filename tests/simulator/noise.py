"""Failures that no PR caused: flakes, full disks and outages."""
import random
from datetime import timedelta

from .world import Builder, Fault, Pull, Symptom, World


def new_flake(world: World, name: str, builders: int) -> tuple[Fault, list[Builder]]:
    """A flaky test and its builders. No seed changes them, so joined runs share their flakes."""
    story = "flake" if builders == 1 else "flake on several builders"
    symptom = Symptom("test", test=f"llvm/test/Other/{name}.ll", symbol="main", line=12)
    fault = Fault(f"flake-{name}", "flake", story, symptom)
    return fault, random.Random(name).sample(world.builders, builders)


def flake_for_a_day(world: World, flake: Fault, builders: list[Builder], pulls: list[Pull]) -> None:
    rng = world.rng
    # While the test is really broken, its failures are no flakes.
    for pull in [each for each in rng.sample(pulls, 3) if not world.is_broken(flake.symptom, each)]:
        for builder in rng.sample(builders, min(len(builders), rng.choice([1, 1, 2]))):
            world.fail(flake, flake.story, pull, builder, pull.merged + world.minutes(10, 90))


def full_disk(world: World, worker: str, first: Pull) -> None:
    fault = Fault(f"disk-{first.number}", "machine", "full disk", Symptom("disk"), state="green")
    builders = [builder for builder in world.builders if builder.worker == worker]
    for pull in world.merged_between(first.merged, first.merged + timedelta(hours=3))[:3]:
        builder = world.rng.choice(builders)
        world.fail(fault, fault.story, pull, builder, pull.merged + world.minutes(2, 30))


def outage(world: World, first: Pull) -> None:
    rng = world.rng
    fault = Fault(f"outage-{first.number}", "machine", "outage", Symptom("network"), state="green")
    pulls = world.merged_between(first.merged, first.merged + timedelta(minutes=45))
    for builder in rng.sample(world.builders, rng.randint(20, 40)):
        pull = rng.choice(pulls)
        world.fail(fault, fault.story, pull, builder, pull.merged + world.minutes(1, 10))
