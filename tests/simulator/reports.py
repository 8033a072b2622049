"""The mail that announces a failed build, with its duplicates and look-alikes."""
from dataclasses import replace

from .logs import failure_log
from .world import Mail, Person, Pull, Report, World


def announce(world: World, report: Report) -> None:
    """Call this in order of time, so that each builder's build numbers rise."""
    builder = report.builder
    builder.builds += world.rng.randint(2, 9)
    report.url = f"https://lab.llvm.org/buildbot/#/builders/{builder.id}/builds/{builder.builds}"
    step, lines = failure_log(world, report.fault.symptom, builder)
    log = "\n".join([f"Step 6 ({step}) failure: build (failure)", *lines])
    if report.thread:
        comment_on(world, report.thread, report, step, log)
    else:
        mail_blamelist(world, report, step, log)


def fill_in_links(world: World) -> None:
    for report in world.linked:
        link = report.link
        for mail in world.mails:
            mail.body = mail.body.replace(link, report.url)


def comment_on(world: World, pull: Pull, report: Report, step: str, log: str) -> None:
    builder = report.builder
    sentence = (
        f"LLVM Buildbot has detected a new failure on builder `{builder.name}` running on "
        f'`{builder.worker}` while building `llvm` at step 6 "{step}".\n\n'
        f"Full details are available at: {report.url}"
    )
    mail = world.comment(
        pull,
        report.time,
        Person("LLVM Continuous Integration", "llvm-ci", ""),
        f"{sentence}\n\n<details>\n<summary>Here is the relevant piece of the build log for "
        f"the reference</summary>\n\n```\n{log}\n\n```\n\n</details>",
    )
    roll = world.rng.random()
    if roll < 0.12:  # cross-posted
        world.mails.append(
            replace(mail, list_name="mlir-commits", subject="[Mlir-commits] " + mail.subject)
        )
        report.copies = 2
    elif roll < 0.16:  # posted twice
        world.mails.append(replace(mail, message_id=f"<{world.hex(24)}@mx.example.org>"))
        report.copies = 2
    elif roll < 0.30:  # a person repeats a report that is not on the list, quoted or not
        words = sentence.replace(f"/builds/{builder.builds}", f"/builds/{builder.builds + 500000}")
        words = words if roll < 0.2 else "\n".join("> " + row for row in words.split("\n"))
        world.comment(pull, report.time + world.minutes(3, 60), pull.author, f"{words}\n\nLooking.")


def mail_blamelist(world: World, report: Report, step: str, log: str) -> None:
    builder = report.builder
    names = ",\n".join(f"    {who.name} <{who.email}>" for who in report.blamed)
    world.mails.append(
        Mail(
            report.time,
            "LLVM Buildbot",
            f"☠ Buildbot (LLVM Buildbot): {builder.name} - failed {step} (main)",
            f"The Buildbot has detected a new failure on builder {builder.name} while building "
            f"llvm.\n\nFull details are available at:\n    {report.url}\n\n"
            f"Worker for this Build: {builder.worker}\nBlamelist:\n{names}\n\n"
            f"BUILD FAILED: failed {step} (failure)\n\n{log}\n\nSincerely,\nLLVM Buildbot\n",
            f"<{world.hex(24)}@mx.example.org>",
            list_name="",
        )
    )
