"""An operator's templates: which are refused, and which variables they may use."""
import re
import shutil

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from mails import report
from rig import ROOT
from subscriptions import ADA, REQUESTS, TOMORROW, visit

DEMO = ROOT / "contrib/demo.mbox"
URL = "https://example.org/subscribe"
# A template of each family, and the passages that offer its variables: page, start, end.
OFFERS = {
    "digest.txt": [("templates", "## A digest's variables", "\n#"),
                   ("templates", "### A card", "\n#"),
                   ("templates", "| `show.txt`", "\n| `site/"),
                   ("alerts", "## Templates", "\n#"),
                   ("formats", "## `digest --format json`", "\n`explain")],
    "site/index.html": [("archive", "## Templates", "\n#")],
    "subscribe/answer.txt": [("subscriptions", "### Templates", "\n#")],
    "status.txt": [("templates", "| `status.txt`", "\n"), ("formats", "## `status", "\n#")],
    "explain.txt": [("templates", "| `explain.txt`", "\n"), ("formats", "| a cause", "\n"),
                    ("formats", "`explain --format json`", "\n#")],
}
# Words that those passages set as code, but which are values, commands, settings or files.
NOT_VARIABLES = {
    "digest.txt": "alert attention buildbot detail fix green handled resolved revert show source "
                  "in_hand stale still_red unknown unknown_builders unplaced watch",
    "subscribe/answer.txt": "active waiting",
    "status.txt": "buildbot mail run site status subscriptions",
    "explain.txt": "explain",
}


def override(bot, name, text):
    path = bot.write(f"own/{name}", text)
    bot.configure(digest={"templates": bot.home / "own"})
    return path


def tags(names):
    return "".join("{{%s}}\n" % name for name in sorted(names))


@pytest.mark.parametrize("fault", ["variable", "file"])
def test_a_fault_stops_the_outputs_of_its_family_and_the_edition_stays_owed(bot, smtp, fault):
    name, text, message = {
        "variable": ("digest.txt", "Hello\n{{#set_aside}}{{headlin}}{{/set_aside}}",
                     ':2: this template has no variable "headlin"; did you mean "headline"?'),
        "file": ("section.txt", "{{title}}", ": no built-in template has this name"),
    }[fault]
    path = bot.write(f"own/{name}", text)
    bot.mail_through(smtp, digest={"templates": path.parent}, subscriptions={"url": URL})
    bot.load(report())
    for words in (["check"], ["run"], ["send"], ["digest", "--all"], ["show", "100"]):
        assert f"{path}{message}" in bot(*words, now=TOMORROW, code=78).stderr
    bot("export", "--format", "site", "-o", "site")
    assert visit(bot).status == 200
    assert smtp.take() == []
    path.unlink()
    bot("run", now=TOMORROW)
    [edition] = smtp.take()
    assert "#100" in edition.text


@pytest.mark.parametrize("name, text", [("alert.txt", "{{nonsense}}"), ("section.txt", ""),
                                        ("site/foot.html", "{{nonsense}}"), ("site/old.html", "")])
def test_people_can_unsubscribe_while_another_family_has_a_fault(bot, smtp, name, text):
    bot.mail_through(smtp, to=None, digest={"templates": bot.home / "own"},
                     subscriptions={"url": URL})
    bot.write("own/README", "")
    bot("subscribe", ADA, "--pr", 100, now="2026-03-03T01:00")
    bot.load(report())
    bot("run", now=TOMORROW)
    [edition] = smtp.take()
    bot.write(f"own/{name}", text)
    bot("check", code=78)
    query = re.search(r"Unsubscribe:\s+\S+\?(\S+)", edition.text)[1]
    assert visit(bot, query).status == 200
    assert visit(bot, query, {"List-Unsubscribe": "One-Click"}).status == 200
    assert ADA not in bot("subscribers").stdout


@pytest.mark.parametrize("name", ["site/foot.html", "subscribe/notice.html", "explain.txt"])
def test_a_fault_in_another_family_does_not_stop_a_digest(bot, name):
    override(bot, name, "{{nonsense}}")
    assert "#100" in bot("digest", bot.mbox(report())).stdout


@pytest.mark.parametrize("name, text, unknown", [
    ("digest.txt", "{{#no_such_list}}{{title}}{{/no_such_list}}", "no_such_list"),
    ("digest.html", "{{^nothing}}{{/nothing}}", "nothing"),
    ("digest.md", "{{{totals.reprots}}}", "reprots"),
    ("digest.txt", "{{=<% %>=}}<%& Headline %>", "Headline"),
    ("digest.txt", "{{command}}", "command"),
    ("digest.txt", "{{confirm_url}}", "confirm_url"),
    ("alert.txt", "{{noise_percent}}{{feed_href}}", "feed_href"),
    ("site/pr.html", "{{manage_token}}", "manage_token"),
    ("subscribe/confirm.txt", "{{headline}}", "headline"),
])
def test_an_unknown_variable_is_refused(bot, name, text, unknown):
    path = override(bot, name, text)
    assert f'{path}:1: this template has no variable "{unknown}"' in bot("check", code=78).stdout


def test_an_own_partial_has_the_variables_of_the_templates_that_include_it(bot):
    override(bot, "digest.txt", "{{>parts/outer.txt}}")
    override(bot, "parts/outer.txt", "{{#clip}}{{>./inner}}{{/clip}}")
    inner = override(bot, "inner", "{{headline}}\n{{feed_href}}")
    assert 'inner:2: this template has no variable "feed_href"' in bot("check", code=78).stdout
    override(bot, "site/foot.html", "{{>./inner}}")
    assert "1 PR needs attention" in bot("digest", bot.mbox(report())).stdout
    inner.write_text("{{#open}}")
    assert "never closed" in bot("check", code=78).stdout


@pytest.mark.parametrize("name", ["section.html", "pr.html", "site/digest.txt", "parts/a.md"])
def test_a_file_that_no_used_template_includes_is_refused(bot, name):
    path = override(bot, name, "{{>%s}}" % name)
    assert f"{path}: no built-in template" in bot("check", code=78).stdout


def test_a_whole_copy_with_backups_notes_and_links_changes_nothing(bot):
    expected = bot("digest", DEMO).stdout
    own = shutil.copytree(ROOT / "templates", bot.home / "own")
    for name in ("digest.txt~", "#digest.txt#", ".digest.txt.swp", "digest.txt.bak", "README",
                 "site/pr.html.orig", "._digest.txt", ".git/a.txt", "Readme.md", "LICENSE.txt",
                 "site/logo.png"):
        override(bot, name, "{{#nonsense}}")
    (own / ".#digest.txt").symlink_to("ada@example.org.1")
    (own / "site/up").symlink_to("..")
    (own / "digest.txt").rename(own / "mine.txt")
    (own / "digest.txt").symlink_to("mine.txt")
    assert bot("digest", DEMO).stdout == expected


def offered(template):
    names = set()
    for page, start, end in OFFERS[template]:
        passage = (ROOT / f"docs/{page}.md").read_text().split(start, 1)[1].split(end)[0]
        found = re.findall(r"`([a-z_]+)(?:\[\])?`", passage)
        assert found, f"{start} in {page}.md offers no variable"
        names.update(found)
    return names - set(NOT_VARIABLES.get(template, "").split())


def listed():
    """The variables of families.c, by the template that stands for their family."""
    rows = re.findall(r'\] =\s+\{"(.*?)",(.*?)\}',
                      (ROOT / "src/template/families.c").read_text(), re.S)
    assert len(rows) == len(OFFERS)
    return {next(name for name in OFFERS if name.startswith(prefix)):
            set(re.findall(r"\w+", names)) for prefix, names in rows}


def keys(value):
    if isinstance(value, dict):
        return set(value) | keys(list(value.values()))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("template", OFFERS)
def test_the_variables_of_the_docs_are_accepted_and_the_list_adds_no_others(bot, template):
    override(bot, template, tags(offered(template)))
    bot("check")
    assert listed()[template] - offered(template) == set()


def test_every_json_key_is_accepted_and_every_listed_variable_is_in_a_real_model(bot, farm, smtp):
    farm.start("slow")
    farm.commits(100, 101)
    farm.build(log=mails.compile_log())
    farm.poll()
    unreadable = mails.mail("[llvm] Change (PR #9)", mails.report_body(9, "b", "nowhere", ""))
    bot.load(report(102), unreadable,
             mails.created(103, 'Revert "Change 102"', "Reverts #102", time="2026-03-03T13:00"))
    bot("import", DEMO)
    bot("subscribe", ADA, "--builder", "linux")
    bot("note", 102, "issue", 1)
    commits = f"{mails.sha_of(100)}..{mails.sha_of(101)}"
    real = {
        "digest.txt": keys([bot.json("digest", "--all"), bot.json("show", 100),
                            bot.json("good")]),
        "site/index.html": set(),
        "subscribe/answer.txt": keys(bot.json("subscribers")),
        "status.txt": keys(bot.json("status")),
        "explain.txt": keys(bot.json("explain", bot.write("report", report()), "--trace",
                                     "--commits", commits)),
    }
    for template, names in real.items():
        override(bot, template, tags(names))
    bot("check")

    # The rest are not in any JSON, so each section of the built-in templates prints them.
    own = shutil.copytree(ROOT / "templates", bot.home / "probed")
    for path in own.rglob("*.*"):
        name = str(path.relative_to(own))
        family = next((each for each in OFFERS if each.split("/")[0] == name.split("/")[0]),
                      "digest.txt")
        probe = "".join("\n@%s={{%s}}{{#%s}}1{{/%s}}\n" % ((each,) * 4)
                        for each in listed()[family] - real[family])
        path.write_text(probe + re.sub(r"\{\{#\w+\}\}", lambda tag: tag[0] + probe,
                                       path.read_text()))
    request = mails.mail("help", "help", To=REQUESTS, From=ADA)
    bot.mail_through(smtp, to=None, digest={"templates": own},
                     source_requests={"url": bot.mbox(request)},
                     subscriptions={"address": REQUESTS, "source": "requests"})
    bot("run")
    bot("export", "--format", "site", "-o", "site")
    outputs = {
        "digest.txt": bot("digest", "--all").stdout + bot("digest", "--all", "--full").stdout,
        "site/index.html": "".join(page.read_text() for page in bot.home.glob("site/**/*.html")),
        "subscribe/answer.txt": "".join(mail.text for mail in smtp.take()),
    }
    for template, names in listed().items():
        printed = set(re.findall(r"@(\w+)=\S", outputs.get(template, "")))
        assert names - real[template] - printed == set()
