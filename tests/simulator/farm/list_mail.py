"""What llvm-commits hears of the farm. Mail about other projects goes to other lists."""
from dataclasses import replace
from datetime import datetime

from ..reports import comment_on
from ..traffic import commit_mail, review
from ..world import Pull, Report
from .records import FAILURE, MAIN, Build, Farm
from .steps import symptom_lines
from .tree import projects

ON_THE_LIST = {"llvm", "lld", "polly", "compiler-rt"}


def is_on_the_list(pull: Pull) -> bool:
    return bool(projects(pull) & ON_THE_LIST)


def gets_comment(build: Build) -> bool:
    """Whether llvm-ci comments on the build's PR, whichever list that goes to."""
    return (
        build.turned_red
        and (build.result, build.reason, build.head.branch) == (FAILURE, "scheduled", MAIN)
        and len(build.changes) == 1
        and build.head.pull.number > 0
        and "silent" not in build.builder.tags
    )


def announce_commit(farm: Farm, pull: Pull) -> None:
    if is_on_the_list(pull) and pull.number:
        review(farm.world, pull, hours=0.3)
    elif is_on_the_list(pull):
        commit_mail(farm.world, pull)


def announce_build(farm: Farm, build: Build) -> None:
    pull = build.head.pull
    if not gets_comment(build) or not is_on_the_list(pull):
        return
    builder = replace(build.builder.identity, worker=build.worker, builds=build.number)
    stage, shown = build.failures[0]
    step, fault = stage.name, shown[0].fault
    lines = ["...", *symptom_lines(farm.world, fault.symptom, builder)]
    report = Report(fault, fault.story, pull, builder, build.ended, url=farm.url + build.path)
    log = "\n".join([f"Step 6 ({step}) failure: {step} (failure)", *lines])
    comment_on(farm.world, pull, report, "annotate" if build.builder.annotated else step, log)


def ask_author(farm: Farm, pull: Pull, build: Build, time: datetime) -> None:
    if is_on_the_list(pull) and pull.number:
        text = f"Could this be the cause of {farm.url}{build.path}?"
        owner = farm.world.rng.choice(farm.world.people)
        farm.world.comment(pull, time.replace(microsecond=0), owner, text)
