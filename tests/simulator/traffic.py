"""The list's ordinary mail: PRs, reviews and commits."""
from datetime import datetime
from email.utils import format_datetime

from .world import AREAS, REPO, Mail, Person, Pull, World

VERBS = ["Fold", "Hoist", "Sink", "Lower", "Widen", "Merge", "Split", "Track", "Expand", "Prune"]
NOUNS = [
    "Loads",
    "Stores",
    "Masks",
    "Calls",
    "Phis",
    "Frames",
    "Relocs",
    "Shuffles",
    "Selects",
    "Ranges",
]


def diff(world: World, files: list[str]) -> str:
    lines = min(int(world.rng.lognormvariate(4.6, 1.3)), len(world.filler) - 1)
    start = world.rng.randrange(len(world.filler) - lines)
    heads = "".join(
        f"diff --git a/{f} b/{f}\n--- a/{f}\n+++ b/{f}\n@@ -1,3 +1,4 @@\n" for f in files
    )
    return heads + "\n".join(world.filler[start:start + lines])


def new_pull(world: World, merged: datetime, title: str = "", author: Person | None = None) -> Pull:
    rng = world.rng
    world.next_number += rng.randint(1, 4)
    verb, noun, area = rng.choice(VERBS), rng.choice(NOUNS), rng.choice(AREAS)
    stem = verb + noun + "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=6)).title()
    title = title or f"[{area.split('/')[-1]}] {verb} {noun.lower()} " + rng.choice(
        [
            "across blocks",
            "when the type is vector<i1> & legal",
            "in the “fast” path",
            "once. NFC",
            "whose operands are only known to be non-negative after legalization",
        ]
    )
    files = [f"llvm/lib/{area}/{stem}.cpp", f"llvm/test/{area}/{stem.lower()}.ll"]
    return Pull(
        world.next_number,
        title,
        author or rng.choice(world.people),
        files,
        merged,
        world.hex(40),
        stem,
        area,
    )


def commit_mail(world: World, pull: Pull, list_name: str = "llvm-commits") -> None:
    url = f"{REPO}/commit/{pull.sha}"
    files, removed = "\n    ".join(pull.files), "\n    ".join(pull.removed)
    added, modified = (files, "") if removed else ("", files)
    body = (
        f"\nAuthor: {pull.author.name}\nDate: {pull.merged.isoformat()}\nNew "
        f"Revision: {pull.sha}\n\n"
        f"URL: {url}\nDIFF: {url}.diff\n\nLOG: {pull.first_line}\n\n{pull.message}\n\n"
        f"Added: \n    {added}\n\nModified: \n    {modified}\n\nRemoved: \n    {removed}\n\n"
        f"\n{'#' * 80}\n{diff(world, pull.files)}\n"
    )
    prefix = "" if list_name == "llvm-commits" else f"[{list_name}] "
    world.mails.append(
        Mail(
            pull.merged,
            "",
            f"{prefix}[llvm] {pull.sha[:7]} - {pull.first_line}",
            body,
            f"<{world.hex(24)}@mx.example.org>",
            list_name=list_name,
        )
    )


def review(world: World, pull: Pull, merge: bool = True, hours: float = 20) -> None:
    """Everything the list hears of one PR, from "created" to its commit mail."""
    rng, who, url = world.rng, pull.author, f"{REPO}/pull/{pull.number}"
    opened = pull.merged - world.minutes(5, hours * 60)
    patch = (
        f">From {world.hex(40)} Mon Sep 17 00:00:00 2001\nFrom: {who.name} <{who.email}>\n"
        f"Date: {format_datetime(opened)}\nSubject: [PATCH] {pull.title}\n\n"
        f"---\n{diff(world, pull.files)}"
    )
    world.post(
        pull,
        opened,
        who.name,
        f"https://github.com/{who.login} created {url}\n\n{pull.message or None}\n\n{patch}",
        True,
    )
    world.comment(
        pull,
        opened + world.minutes(0.3, 1),
        Person("", "llvmbot", ""),
        "<!--LLVM PR SUMMARY COMMENT-->\n\n@llvm/pr-subscribers-llvm-transforms\n\n"
        f"Author: {who.name} ({who.login})\n\n"
        "<details>\n<summary>Changes</summary>\n\n"
        f"``````````diff\n{diff(world, pull.files)[:20000]}\n``````````\n\n</details>",
    )
    for _ in range(rng.randint(1, 11) if world.chatter else 0):
        when, other, roll = (
            opened + (pull.merged - opened) * rng.uniform(0.3, 1),
            rng.choice(world.people),
            rng.random(),
        )
        when = when.replace(microsecond=0)
        if roll < 0.3:
            world.post(
                pull, when, who.name, f"https://github.com/{who.login} updated {url}\n\n{patch}"
            )
        elif roll < 0.75:
            world.post(
                pull,
                when,
                other.name,
                f"{'=' * 16}\n{diff(world, [])[:900]}\n{'-' * 16}\n{other.login} wrote:\n\nCan "
                f"this be const?\n\n{url}",
            )
        elif roll < 0.9:
            world.comment(
                pull,
                when,
                other,
                "From what I can see this is fine.\n\nerror: is only a word here.",
            )
        else:
            world.post(
                pull,
                when,
                other.name,
                f"https://github.com/{other.login} approved this pull request.\n\n\n{url}",
            )
    world.post(pull, pull.merged, who.name, f"https://github.com/{who.login} closed {url}")
    if merge:
        commit_mail(world, pull)
