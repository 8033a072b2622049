"""Failures that no PR caused: flakes, full disks and outages."""
from datetime import datetime, timedelta

from .breakages import symptom_of
from .traffic import new_pull
from .world import Builder, Fault, Pull, Symptom, World


def new_flake(world: World, start: datetime, builders: int) -> tuple[Fault, list[Builder]]:
    """A flaky test, and the builders on which it fails."""
    origin = new_pull(world, start)
    story = "flake" if builders == 1 else "flake on several builders"
    fault = Fault(f"flake-{origin.number}", "flake", story, symptom_of(origin, "test"))
    return fault, world.rng.sample(world.builders, builders)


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
