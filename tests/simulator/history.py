"""Days of merges, with their faults and the right answers."""
import random
from datetime import datetime, timedelta

from .breakages import breakage
from .misleading import mislead
from .noise import flake_for_a_day, full_disk, new_flake, outage
from .reports import announce, fill_in_links
from .traffic import VERBS, new_pull, review
from .world import Builder, Person, World

PULLS_PER_DAY = 72
BREAKAGES_PER_DAY = 6
FLAKES = {"timers": 1, "lock-file": 1, "thread-pool": 5}  # with the number of builders
DAY = timedelta(days=1)
PROJECTS = ["clang", "flang", "libc", "lld", "lldb", "llvm", "mlir", "openmp", "polly", "sanitizer"]
MACHINES = ["x86_64", "aarch64", "ppc64le", "riscv64", "s390x"]
SYSTEMS = ["debian", "rhel", "darwin", "windows"]
GIVEN = [
    "Ada",
    "Bo",
    "Chloé",
    "Dmitri",
    "Eun-ji",
    "Femi",
    "Gül",
    "Hiro",
    "Inés",
    "Jo",
    "Kai",
    "Łucja",
]
FAMILY = [
    "Example",
    "Sample",
    "O'Test",
    "Müster",
    "van Demo",
    "Placeholder",
    "Mock",
    "Fictive",
    "Dummy",
    "Nemo",
]


def new_world(seed: int, chatter: bool, first_pr: int) -> World:
    rng = random.Random(seed)
    people = [
        Person(f"{g} {f}", f"dev{i}", f"dev{i}@example.org")
        for i, (g, f) in enumerate((g, f) for g in GIVEN for f in FAMILY)
    ]
    names = [
        f"{project}-{machine}-{system}"
        for project in PROJECTS
        for machine in MACHINES
        for system in SYSTEMS
    ]
    builders = [
        Builder(i, name, f"worker-{i % 70}", 1000 + abs(first_pr - 300000))
        for i, name in enumerate(names, 1)
    ]
    filler = [
        f"{rng.choice('+- ')}  %v{rng.randrange(999)} = call i64 "
        f"@{rng.choice(VERBS).lower()}{rng.randrange(9999)}"
        f"(ptr %p{rng.randrange(99)}, i64 {rng.getrandbits(24)})"
        for _ in range(30000)
    ]
    world = World(rng, people, builders, filler if chatter else filler[:8], chatter)
    world.next_number = first_pr
    return world


def merge_a_day(world: World, start: datetime) -> None:
    for time in sorted(start + world.minutes(0, 1439) for _ in range(PULLS_PER_DAY)):
        pull = new_pull(world, time)
        if world.rng.random() < 0.08:
            pull.title = f"[docs] Describe {pull.stem}"
            pull.files = [f"llvm/docs/{pull.stem}.rst"]
        review(world, pull)
        world.pulls.append(pull)


def simulate(
    seed: int, start: datetime, days: int, chatter: bool, first_pr: int, misleading: bool = False
) -> World:
    world = new_world(seed, chatter, first_pr)
    rng = world.rng
    for day in range(days):
        merge_a_day(world, start + day * DAY)
    flakes = [new_flake(world, name, builders) for name, builders in FLAKES.items()]
    workers = sorted({builder.worker for builder in world.builders})
    rng.shuffle(workers)
    by_day = [world.merged_between(start + n * DAY, start + (n + 1) * DAY) for n in range(days)]
    for pulls in by_day:
        culprits = rng.sample([each for each in pulls if each.changes_code], BREAKAGES_PER_DAY)
        for pull in sorted(culprits, key=lambda each: each.merged):
            breakage(world, pull, [flake for flake, _ in flakes])
    for day, pulls in enumerate(by_day):
        for flake, builders in flakes:
            flake_for_a_day(world, flake, builders, pulls)
        full_disk(world, workers[day % len(workers)], rng.choice(pulls))
        if day % 7 == 4:
            outage(world, rng.choice(pulls))
    if misleading:
        mislead(world)
    world.reports.sort(key=lambda report: report.time)
    for report in world.reports:
        announce(world, report)
    fill_in_links(world)
    world.mails.sort(key=lambda mail: mail.time)
    return world


def truth(world: World) -> dict[str, object]:
    """The right answers. make-list-mail's help describes the keys."""
    return {
        "mails": len(world.mails),
        "reports": [
            {
                "url": report.url,
                "pr": report.thread and report.thread.number,
                "builder": report.builder.name,
                "worker": report.builder.worker,
                "time": report.time.isoformat(),
                "fault": report.fault.name,
                "story": report.story,
                "verdict": report.verdict,
                "culprit": report.fault.culprit and report.fault.culprit.number,
                "copies": report.copies,
            }
            for report in world.reports
        ],
        "faults": {
            fault.name: {
                "type": fault.type,
                "story": fault.story,
                "culprit": fault.culprit and fault.culprit.number,
                "state": fault.state,
                "ending": fault.ending,
            }
            for fault in (report.fault for report in world.reports)
        },
        "prs": {
            pull.number: {
                "title": pull.title,
                "author": vars(pull.author),
                "files": pull.files,
                "resolution": world.resolutions.get(pull.number, "unresolved"),
            }
            for pull in (report.thread for report in world.reports)
            if pull
        },
    }
