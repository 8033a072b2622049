"""The manual's examples work, and its links lead somewhere."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from dovecot import free_ports
from rig import PROGRAM, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language=""):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", (ROOT / page).read_text())
    return [text for named, text in found if named == language]


def test_the_readme_shows_what_the_demo_prints(bot):
    printed = bot("digest", ROOT / "contrib/demo.mbox", "--date", "2026-03-03").stdout
    for part in blocks("README.md")[0].split("...\n"):
        assert part in printed


def test_the_walk_through_leads_to_an_alert_an_edition_and_the_site(bot):
    [port] = map(str, free_ports(1))
    bot.write("contrib/demo.conf", (ROOT / "contrib/demo.conf").read_text().replace("8025", port))
    bot.write("contrib/quickstart", "#!/bin/sh\n", 0o700)
    shutil.copy(ROOT / "contrib/demo.mbox", bot.home / "contrib")
    (bot.home / "build").mkdir()
    (bot.home / "build/botdigest").symlink_to(Path(PROGRAM).resolve())
    [script] = [text for text in blocks("README.md", "sh") if "demo.conf" in text]
    wait = f"for _ in {{1..600}}; do (: </dev/tcp/127.0.0.1/{port}) 2>&- && break; sleep 0.1; done"
    script = script.replace("8025", port).replace("sleep 2", wait)

    printed = subprocess.check_output(["bash", "-c", script], cwd=bot.home, env=bot.env, text=True)

    assert re.findall("X-Botdigest: (.*)", printed) == ["alert", "edition"]
    assert blocks("docs/developers.md")[1].split("\n\n", 1)[1] in printed
    assert "YOURS, IN HAND" in printed and "only for your rules" in " ".join(printed.split())
    assert "ada is on it" in (bot.home / "build/try/site/index.html").read_text()


def test_the_laptop_example_shows_what_its_commands_print(bot, farm):
    builders = ["clang-aarch64-linux", "clang-x86_64-linux", "llvm-docs"]
    farm.commit(300410, "[Support] Add a ring buffer", author=mails.BO)
    for builder in builders:
        farm.build(builder)
    farm.commit(300412, "[Analysis] Track ranges across blocks", author=mails.ADA,
                files=["llvm/lib/Analysis/Ranges.cpp"])
    farm.commit(300413, "[docs] Fix a link", author=mails.CY, files=["llvm/docs/index.rst"])
    for builder in builders:
        farm.build(builder, mails.compile_log() if "clang" in builder else None)
    config = blocks("docs/developers.md", "ini")[0]
    bot.configure(re.sub("(?m)^url = .*", f"url = {farm.ci.url}", config))
    bot.now = "2026-03-03T06:30Z"

    [shown] = blocks("docs/developers.md", "console")
    printed = "".join(f"$ botdigest {words}\n" + bot(*words.split()).stdout
                      for words in re.findall(r"(?m)^\$ botdigest (.*)", shown))

    # An incident's id depends on its Buildbot's URL.
    printed = printed.replace(farm.ci.url.rstrip("/"), "https://ci.example.org")
    assert re.sub(r"\bi[0-9a-f]{12}\b", "if1cf4dc57e61", printed) == shown


def test_the_operators_config_is_valid(bot):
    bot.configure(blocks("docs/operating.md", "ini")[0])
    assert "Source llvm" in bot("status").stdout


def test_the_contributors_example_passes(bot):
    names = {}
    exec(blocks("docs/contributing.md", "python")[0], names)
    [example] = [value for name, value in names.items() if name.startswith("test_")]
    example(bot)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-")
                          for each in headings], f"{path}#{anchor}"
