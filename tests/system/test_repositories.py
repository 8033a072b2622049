"""Which repository and branch a change or a failure is of, where links lead, and which commits can
have broken a builder."""
import re

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture, words  # noqa: F401

COMPILE = mails.compile_log()
SOURCE = "llvm/lib/Analysis/Ranges.cpp"
GDB = "https://git.example.org/git/gdb.git"
RELEASE = "release/22.x"


def follow(farm, repository):
    farm.bot.configure(buildbot={"url": farm.ci.url, "watch": "*"},
                       project={"repository": repository})


def named(incident):
    changes = [incident["culprit"]] if incident["culprit"] else incident["suspects"]
    return sorted(each["pr"] for each in changes)


def is_stored(bot, pr):
    return bot("show", mails.sha_of(pr), code=(0, 66)).returncode == 0


# Repositories


@pytest.mark.parametrize("setting, own, others", [
    ("acme/tools",
     ["https://github.com/Acme/Tools", "git://github.com/acme/tools.git/", "",
      "git@github.com:acme/tools.git", "ssh://git@ssh.github.com:443/acme/tools",
      "https://bot:secret@www.github.com/acme/tools/"],
     ["https://github.com/acme/tools2", "https://git.example.org/acme/tools", "/srv/acme/tools",
      "https://notgithub.com/acme/tools"]),
    (GDB,
     ["git://git.example.org/git/gdb", "ssh://ada@git.example.org:2222/git/gdb.git",
      "git.example.org:/git/gdb.git/"],
     ["https://git.example.org/git/glibc.git", "https://github.com/git/gdb",
      "https://git.example.org/users/git/gdb.git"]),
    ("git@forge:gdb", ["http://forge:3000/gdb.git"], ["http://forge/glibc"]),
    ("/srv/git/gdb.git", ["file:///srv/git/gdb", "/srv/git/gdb/.git"], ["/srv/git/glibc"])])
def test_only_the_changes_of_the_projects_repository_are_commits(bot, farm, setting, own, others):
    follow(farm, setting)
    farm.build()
    for pr, url in enumerate(own + others, 1):
        farm.commit(pr, repository=url)
    farm.poll()
    assert [url for pr, url in enumerate(own + others, 1) if is_stored(bot, pr)] == own


@pytest.mark.parametrize("first, second", [
    ("llvm/llvm-project", mails.REPOSITORY + ".git"), (GDB, "ada@git.example.org:git/gdb")])
def test_another_spelling_of_the_repository_changes_nothing(bot, farm, first, second):
    follow(farm, first)
    farm.commit(100, repository=second)
    farm.build()
    farm.poll()
    bot("digest")
    before = bot.db.read_bytes()
    follow(farm, second)
    bot("digest")
    assert bot.db.read_bytes() == before and is_stored(bot, 100)


def outputs(bot, smtp):
    """All that the bot says or writes."""
    bot("run")
    texts = [bot("digest", "--all", *detail, "--format", form).stdout
             for form in ("text", "markdown", "html", "json") for detail in ([], ["--full"])]
    texts += [path.read_text() for path in (bot.home / "site").rglob("*.*")
              if path.suffix in (".html", ".xml")]
    sent = smtp.take()
    assert sent
    return texts + [part.get_content() for each in sent for part in each.message.walk()
                    if part.get_content_maintype() == "text"]


@pytest.mark.parametrize("pr", [100, None])
@pytest.mark.parametrize("revlink, is_link", [
    ("", False), ("javascript:alert(1)", False), ("https://git.example.org/gdb?id=", True)])
def test_outside_github_a_link_comes_from_the_change(bot, farm, smtp, pr, revlink, is_link):
    bot.mail_through(smtp, to=None, project={"repository": GDB}, site={"path": "site"},
                     buildbot={"url": farm.ci.url, "watch": "*"})
    bot("subscribe", "olga@example.org", "--builder", "slow", "--alert", now="2026-03-03T05:00")
    farm.commit(1, repository=GDB)
    farm.build()
    sha = farm.commit(pr, "Unwind", repository=GDB, files=[SOURCE],
                      revlink=revlink and revlink + "a")
    farm.build(log=COMPILE)
    farm.poll()
    texts = outputs(bot, smtp)
    farm.commit(pr and 101, 'Revert "Unwind"', f"This reverts commit {sha}.", repository=GDB,
                revlink=revlink and revlink + "b")
    farm.build()
    assert farm.incident()["state"] == "reverted"
    texts += [*outputs(bot, smtp), bot("show", pr or sha).stdout]
    found = {url for text in texts for url in re.findall(
        r'github\.com|javascript:|href=""|\]\(\)|https://git\.example[^\s"<)]*', text)}
    assert found == ({revlink + "a", revlink + "b"} if is_link else set())


@pytest.mark.parametrize("title, message, state", [
    ('gh-7: Revert "gh-7: Fold (GH-100)" (GH-101)', "", "reverted"),
    ('Revert "gh-7: Fold (gh-100)" (#101)', "", "reverted"),
    ("gh-7: Undo the folding (gh-101)", "Reverts GH-100.", "reverted"),
    ("gh-7: Fix the build after GH-100 (GH-101)", "", "fixed"),
    ("gh-100: Fix the parser (GH-101)", "", "open"),
    ('Revert "gh-100: Parse (GH-55)" (GH-101)', "", "open")])
def test_gh_marks_a_pr_unless_it_starts_the_title(farm, title, message, state):
    farm.start()
    farm.commit(None, "gh-7: Fold (GH-100)", files=[SOURCE])
    farm.build(log=COMPILE)
    farm.commit(None, title, message)
    incident = farm.incident()
    assert (named(incident), incident["state"]) == ([100], state)
    assert state == "open" or incident["closed_by"]["pr"] == 101


# Branches


def blame_on(branch, **details):
    return mails.blame("release", **details, branch=branch)


def test_another_branchs_failure_stays_apart_from_mains(bot):
    url = mails.build_url("release", 1)
    bot.load(mails.commit(100, files=[SOURCE]), mails.report(100),
             blame_on(RELEASE, time="2026-03-03T12:30"),
             mails.commit(101, 'Revert "Change 100"', "Reverts #100", "2026-03-03T13:00"),
             mails.commit(102, "Fix the build", f"Fixes {url}", "2026-03-03T13:10", files=[SOURCE]))
    incidents = bot.json("digest", "--all")["incidents"]
    assert {x["branch"]: (x["state"], named(x), x["builders"]) for x in incidents} == {
        None: ("reverted", [100], ["linux"]), RELEASE: ("open", [], ["release"])}
    assert "release" not in bot("show", mails.sha_of(102)).stdout


def test_every_output_names_the_branch(bot, smtp):
    bot.mail_through(smtp, to=None, site={"path": "site"})
    bot.now = "2026-03-03T12:05"
    bot("subscribe", "olga@example.org", "--builder", "release", "--alert", now="2026-03-03T05:00")
    bot.load(blame_on(RELEASE), blame_on(RELEASE, number=2, time="2026-03-03T12:01"))
    texts = outputs(bot, smtp) + [bot("export", "--format", "csv", "-o", "-").stdout]
    shown = [text for text in texts if "Ranges.cpp" in text]
    assert len(shown) > 10 and all(RELEASE in text for text in shown)


@pytest.mark.parametrize("ending, branch", [
    ("3.13", "3.13"), ("refs/heads/main", None), ("failure", None), ("0123abc" * 4, None),
    ("failure) (users/ada/x", "users/ada/x"), ("(unknown revision)", None)])
def test_the_subject_ends_in_a_branch_or_something_else(bot, ending, branch):
    bot.load(blame_on(ending))
    assert [each["branch"] for each in bot.json("digest", "--all")["incidents"]] == [branch]


def test_stored_reports_follow_the_projects_branch(bot):
    bot.load(blame_on(RELEASE), mails.blame())
    bot.configure(project={"branch": RELEASE})
    incidents = bot.json("digest", "--all")["incidents"]
    assert {each["builders"][0]: each["branch"] for each in incidents} == {
        "release": None, "linux": "main"}


# check


@pytest.mark.parametrize("change, build, found", [
    ({"repository": "https://bot:secret@github.com/python/cpython.git"}, {}, "python/cpython"),
    ({"branch": "master"}, {}, "changes are of llvm/llvm-project (branch master)"),
    ({}, {"repository": GDB}, "builds are of git.example.org/git/gdb (branch main)"),
    ({}, {"branch": RELEASE}, RELEASE)])
def test_check_fails_if_nothing_recent_is_the_projects(bot, farm, change, build, found):
    farm.commit(100, **change)
    farm.build(**build)
    said = words(bot("check", code=78))
    assert found in said and "secret" not in said
    farm.start()
    bot("check")


# Candidates


@pytest.mark.parametrize("files, is_candidate", [
    (["runtimes/CMakeLists.txt"], True), (["cmake/Modules/Policy.cmake"], True),
    (["third-party/unittest/gtest.cc"], True), (["pyproject.toml"], True),
    (["libcxx/src/ios.cpp"], True), (["mlir/lib/Op.cpp"], False),
    (["mlir/lib/Op.cpp", "utils/bazel/BUILD.bazel"], False),
    (["mlir/lib/Op.cpp", "llvm/utils/gn/BUILD.gn"], False),
    (["libcxx/src/ios.cpp", "utils/bazel/BUILD.bazel"], True),
    (["mlir/lib/Op.cpp", ".github/labels.yml", ".ci/run.sh"], False)])
def test_a_builder_builds_more_than_its_scheduler_lists(farm, files, is_candidate):
    farm.start()
    farm.commit(100, files=files)
    farm.commits(101, 102)
    log = mails.lit_log("std/io.pass.cpp").replace("llvm/test", "libcxx/test")
    farm.build(log=log.replace("LLVM ::", "llvm-libc++-shared.cfg.in ::"))
    assert named(farm.incident()) == [100] * is_candidate + [101, 102]
