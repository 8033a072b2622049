"""What goes wrong on the farm, and the commits with which people end a breakage."""
from dataclasses import replace
from datetime import datetime, timedelta

from ..world import Fault, Pull, Symptom
from .builders import draw
from .records import MAIN, SUITE, Farm, FarmBuilder, FarmFault
from .tree import (
    RUNTIMES,
    RUNTIMES_FILE,
    USERS,
    Area,
    Work,
    new_commit,
    project_of,
    projects,
    some_area,
    some_source,
    some_symbol,
    some_test,
)

# The weights are assumptions. Only the first two stories show a file that the culprit changes.
STORIES = {
    "changed file": 20,
    "changed test": 22,
    "unchanged file": 10,
    "related test": 26,
    "distant test": 16,
    "distant crash": 8,
    "memory error": 5,
}
SCOPES = {"general": 35, "platform": 40, "second stage": 7, "one builder": 18}
CRASHED_TESTS = [1, 1, 3, 8, 40]
ENDINGS = {"revert": 42, "named fix": 24, "unnamed fix": 20, "disabled": 6, "none": 8}
BUILDERS_A_FLAKE = 16


def distant_area(farm: Farm, areas: list[Area], work: Work) -> Area:
    reach = [work.area.project, *USERS.get(work.area.project, [])]
    others = [area for area in areas if area.project in reach and area is not work.area]
    return some_area(farm.world.rng, others or [work.area])


def new_symptom(farm: Farm, areas: list[Area], work: Work, story: str) -> Symptom:
    rng = farm.world.rng
    symptom = Symptom("test", symbol=some_symbol(rng), line=rng.randrange(20, 900))
    distant = distant_area(farm, areas, work)
    if story == "changed file":
        return replace(symptom, kind="compile", source=work.source)
    if story == "unchanged file":
        user = some_source(rng, rng.choice([work.area, distant]))
        return replace(symptom, kind="compile", source=user)
    if story == "changed test":
        work.pull.files.append(work.test)
    if story == "memory error":
        return replace(symptom, kind="memory", source=work.source, test=work.test)
    if story in ("changed test", "related test"):
        return replace(symptom, test=work.test)
    symptom = replace(symptom, test=some_test(rng, distant))
    if story == "distant crash":
        return replace(symptom, kind="crash", source=some_source(rng, distant))
    return symptom


def able_to_show(farm: Farm, symptom: Symptom) -> list[FarmBuilder]:
    return [
        builder
        for builder in farm.builders
        if builder.branch == MAIN
        and (builder.sanitizes or symptom.kind != "memory")
        and (
            project_of(symptom.test) in builder.tests
            or (not symptom.test and project_of(symptom.source) in builder.projects)
        )
    ]


def new_breakage(farm: Farm, areas: list[Area], work: Work) -> FarmFault:
    rng = farm.world.rng
    story, scope = draw(rng, STORIES), draw(rng, SCOPES)
    symptom = new_symptom(farm, areas, work, story)
    builders = [b for b in able_to_show(farm, symptom) if projects(work.pull) & set(b.projects)]
    if builders and scope == "platform":
        trait = rng.choice(sorted({trait for builder in builders for trait in builder.traits}))
        builders = [builder for builder in builders if trait in builder.traits]
    elif builders and scope == "one builder":
        builders = [rng.choice(builders)]
    tests = [symptom.test] if symptom.test else []
    if story == "distant crash":
        near = [area for area in areas if area.project == project_of(symptom.test)]
        tests += [some_test(rng, rng.choice(near)) for _ in range(rng.choice(CRASHED_TESTS) - 1)]
    fault = Fault(f"breakage-{work.pull.sha[:7]}", "breakage", story, symptom, work.pull)
    stage = "test" if tests else "build"
    return FarmFault(fault, builders, stage, tests, scope, second=scope == "second stage")


def cmake_error(farm: Farm, source: str) -> Symptom:
    rng = farm.world.rng
    return Symptom("cmake", source, symbol=some_symbol(rng).upper(), line=rng.randrange(20, 900))


def runtimes_breakage(farm: Farm, pull: Pull) -> FarmFault:
    """The runtimes are configured during the build."""
    symptom = cmake_error(farm, RUNTIMES_FILE)
    builders = [x for x in farm.builders if x.branch == MAIN and RUNTIMES.intersection(x.projects)]
    fault = Fault(f"breakage-{pull.sha[:7]}", "breakage", "runtimes", symptom, pull)
    return FarmFault(fault, builders, "build", scope="general")


def fault_elsewhere(farm: Farm, repository: str, period: tuple[datetime, datetime]) -> FarmFault:
    """A commit to the test suite breaks all who run it, and one to the scripts a few builders."""
    rng = farm.world.rng
    users = [x for x in farm.builders if any(stage.repository == repository for stage in x.stages)]
    symptom = cmake_error(farm, "llvm/CMakeLists.txt")
    if repository == SUITE:
        symptom = replace(symptom, kind="suite", source=f"MultiSource/{some_symbol(rng)}.c")
    else:
        users = rng.sample(users, min(len(users), rng.choice([1, 2, 4])))
    fault = Fault(f"elsewhere-{period[0]:%d-%H%M}", "elsewhere", repository, symptom)
    return FarmFault(fault, users, symptom.kind, period=period)


def new_flakes(farm: Farm, areas: list[Area]) -> list[FarmFault]:
    rng, flakes = farm.world.rng, []
    for number in range(len(farm.builders) // BUILDERS_A_FLAKE + 1):
        symptom = Symptom("test", test=some_test(rng, some_area(rng, areas)), symbol="f", line=12)
        able = able_to_show(farm, symptom)
        builders = rng.sample(able, min(len(able), rng.choice([1, 1, 1, 2, 5])))
        fault = Fault(f"flake-{number}", "flake", "flake", symptom)
        chance = rng.uniform(0.005, 0.06)
        flakes.append(FarmFault(fault, builders, "test", [symptom.test], chance=chance))
    return flakes


def new_race(farm: Farm, areas: list[Area]) -> FarmFault:
    """A file is now and then compiled before the header that is generated for it."""
    rng = farm.world.rng
    source = some_source(rng, some_area(rng, areas))
    symptom = Symptom("race", source, symbol=some_symbol(rng), line=rng.randrange(20, 60))
    able = able_to_show(farm, symptom)
    builders = rng.sample(able, min(len(able), 3))
    return FarmFault(Fault("race", "flake", "race", symptom), builders, "build", chance=0.01)


def reformat_of(farm: Farm, source: str, time: datetime) -> Pull:
    title = f"[NFC] Run clang-format on {source.rsplit('/', 1)[-1]}"
    return new_commit(farm.world, time, title, farm.world.rng.choice(farm.world.people), [source])


def machine_trouble(farm: Farm, day: datetime, with_outage: bool) -> list[FarmFault]:
    """A full disk, and perhaps an outage of the network."""
    world = farm.world

    def trouble(kind: str, worker: str, minutes: int) -> FarmFault:
        start = day + world.minutes(0, 1440)
        fault = Fault(f"{kind}-{day:%d}", "machine", kind, Symptom(kind))
        period = start, start + world.minutes(minutes / 4, minutes)
        stage = "build" if kind == "disk" else "checkout"
        return FarmFault(fault, farm.builders, stage, period=period, worker=worker)

    disk = trouble("disk", world.rng.choice(world.rng.choice(farm.builders).workers), 480)
    return [disk, trouble("network", "", 40)] if with_outage else [disk]


def reference(pull: Pull) -> str:
    return f"#{pull.number}" if pull.number else pull.sha[:12]


def revert_of(farm: Farm, pull: Pull, time: datetime, reason: str = "") -> Pull:
    world = farm.world
    author = pull.author if world.rng.random() < 0.5 else world.rng.choice(world.people)
    revert = new_commit(world, time, f'Revert "{pull.title}"', author, pull.files)
    by_button = pull.number and revert.number and world.rng.random() < 0.5
    revert.message = (
        f"Reverts llvm/llvm-project#{pull.number}"
        if by_button
        else f"This reverts commit {pull.sha}."
    ) + reason
    return revert


def reland_of(farm: Farm, pull: Pull, revert: Pull, time: datetime) -> Pull:
    reland = new_commit(farm.world, time, f'Reapply "{pull.title}"', pull.author, pull.files)
    reland.message = f"This reverts commit {revert.sha}."
    return reland


def closing_commit(farm: Farm, broken: FarmFault, culprit: Pull, time: datetime) -> Pull:
    """A fix changes the failing file or the culprit's, so it may go to another list than both."""
    world, symptom, ending = farm.world, broken.fault.symptom, broken.fault.ending
    rng = world.rng
    link = f"\n\nIt broke {farm.url}{broken.builds[0].path}" if rng.random() < 0.35 else ""
    if ending == "revert":
        return revert_of(farm, culprit, time, link)
    failing = symptom.test or symptom.source
    what = "test" if symptom.test else "build"
    file = failing if ending == "disabled" or rng.random() < 0.65 else culprit.files[0]
    title = {
        "named fix": f"Fix {what} after {reference(culprit)}",
        "unnamed fix": rng.choice([f"Fix the {what}", "Fix buildbots", "Handle an empty block"]),
        "disabled": f"XFAIL {failing.rsplit('/', 1)[-1]} for now",
    }[ending]
    author = culprit.author if rng.random() < 0.65 else rng.choice(world.people)
    fix = new_commit(world, time, f"[{project_of(file)}] {title}", author, [file])
    fix.message = link.strip()
    return fix


def time_to_close(farm: Farm, broken: FarmFault) -> timedelta:
    """From the first failed build. People act sooner when many builders are red."""
    usual = 50 if broken.scope == "general" else 240
    return timedelta(minutes=10 + usual * farm.world.rng.lognormvariate(0, 1))
