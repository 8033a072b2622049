"""Anyone can post to a list, so a source takes reports only from Buildbots that it trusts."""
import pytest

import mails
import release
from mails import build_url, own_failure

LLVM, STAGING = "https://lab.llvm.org/buildbot/", "https://lab.llvm.org/staging/"
STRANGERS = ["https://lab.llvm.org.example.org/buildbot/", "https://lab.llvm.org@example.org/",
             "https://example.org/lab.llvm.org/buildbot/", "https://lab.llvm.org/buildbot/x/"]
MASTERS = [LLVM, STAGING, mails.MASTER, *STRANGERS]
OTHER_PROJECT = {"repository": "example/tool"}


def from_each(bot):
    return bot.mbox(*(own_failure(100 + n, url=build_url("linux", 1, master))
                      for n, master in enumerate(MASTERS)))


@pytest.mark.parametrize("trust, sections, taken", [
    (None, {}, [LLVM, STAGING]),
    (None, {"project": {"repository": "https://github.com/LLVM/llvm-project"}}, [LLVM, STAGING]),
    (None, {"buildbot": {"url": mails.MASTER + "api/v2"}}, [mails.MASTER]),
    (None, {"buildbot": {"url": mails.MASTER}, "project": OTHER_PROJECT}, [mails.MASTER]),
    (STAGING, {"buildbot": {"url": mails.MASTER}}, [STAGING]),
])
def test_a_source_trusts_the_projects_buildbot_and_sets_the_rest_aside(bot, trust, sections, taken):
    bot.configure(source_list={"url": from_each(bot), "trust": trust}, **sections)
    bot("fetch")
    assert bot.builds() == [build_url("linux", 1, master) for master in taken]
    assert bot("status").stdout.count("source list trusts") == len(MASTERS) - len(taken)


def test_another_project_must_name_its_buildbot_but_not_for_the_command_mailbox(bot):
    source = {"url": bot.mbox(), "trust": None}
    bot.configure(source_list=source, project=OTHER_PROJECT)
    for command in ("check", "fetch", "run"):
        assert 'add "trust = URL"' in bot(command, code=78).stderr
    bot.configure(source_requests=source, project=OTHER_PROJECT,
                  subscriptions={"source": "requests"})
    bot("check")


def test_what_was_set_aside_is_taken_once_its_buildbot_is_configured(bot):
    source = {"url": bot.mbox(own_failure(100)), "trust": None}
    bot.configure(source_list=source)
    bot("fetch")
    assert bot.builds() == []
    bot.configure(source_list=source, buildbot={"url": mails.MASTER})
    bot("fetch")
    assert len(bot.builds()) == 1


def test_files_that_the_user_names_need_no_trust(bot):
    bot.configure(source_list={"url": bot.mbox(), "trust": None})
    named = bot.mbox(own_failure(100))
    bot("import", named)
    assert len(bot.builds()) == len(bot.builds(named)) == 1


def test_reports_that_a_release_stored_stay_though_their_buildbot_is_not_trusted(bot, smtp):
    release.restore(bot, smtp)
    before = bot.json("digest", "--all")["prs"]
    set_aside = bot.json("status")["set_aside"]
    # Under another name, the source is read again from its start.
    release.configure(bot, smtp, source_llvm={"url": bot.mbox(), "trust": None},
                      source_again={"url": bot.home / "list.mbox", "trust": None})
    bot("fetch")
    assert before and bot.json("digest", "--all")["prs"] == before
    assert bot.json("status")["set_aside"] == set_aside
