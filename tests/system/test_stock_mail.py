"""The mail that Buildbot sends with its own templates."""
import subprocess
import sys

import pytest

import mails
from mails import ADA, BO, build_url
from rig import need_program
from test_gateways import BANNERS, changed, safe_link

URL = build_url("linux x64", 7)
RENDER = """
import sys, jinja2
from buildbot.process.results import Results
from buildbot.reporters import message
form, status, url = sys.argv[1:]
steps = [{"number": 0, "name": "checkout", "results": 0, "logs": []},
         {"number": 1, "name": "build all", "results": 2,
          "logs": [{"name": "stdio", "url": url + "/steps/1/logs/stdio"}]}]
print(jinja2.Template(getattr(message, "default_body_template_" + form)).render(
    status_detected=status, buildername="linux x64", projects="llvm", build_url=url,
    workername="w1", result_names=Results, results_style={0: "", 2: ""},
    blamelist=["Ada Example <ada@example.org>", "Bo Example <bo@example.org>"],
    build={"state_string": "failed 'ninja' (failure)", "properties": {}, "steps": steps}))
"""


def stock_mail(form, status="new failure"):
    need_program("buildbot")
    body = subprocess.run([sys.executable, "-c", RENDER, form, status, URL], check=True,
                          capture_output=True, text=True).stdout
    subject = "Build Failure: linux x64"
    message = mails.mail(subject, body, From="robot@example.org", cte="8bit")
    return message.replace(b"text/plain", f"text/{form}".encode())


@pytest.mark.parametrize("form, status", [("plain", "new failure"), ("html", "failed build")])
def test_a_stock_failure_mail_is_a_report_with_no_pr(bot, dovecot, form, status):
    dovecot.deliver(stock_mail(form, status))
    bot.configure(source_own=bot.imap_source(dovecot))
    assert bot("fetch").stderr == ""
    [pr] = bot.json("digest", "--all", "--author", BO.address)["prs"]
    [build] = pr["failures"][0]["builds"]
    assert (pr["number"], build["builder"], build["worker"], build["url"], build["step"]) == (
        None, "linux x64", "w1", URL, "build all")
    assert build["blamed"] == [ADA.name, BO.name]


def test_a_stock_mail_passes_a_gateway_and_gives_way_to_a_mail_with_a_log(bot):
    bot.load(changed(stock_mail("plain"), BANNERS[0], "[EXT] ", safe_link))
    assert bot.builds() == [URL]
    bot.load(mails.blame("linux x64", 7))
    [pr] = bot.json("digest", "--all")["prs"]
    assert [failure["kind"] for failure in pr["failures"]] == ["compile"]


def test_mail_about_a_build_that_passed_is_neither_a_report_nor_set_aside(bot):
    said = bot("-v", "import", bot.mbox(stock_mail("plain", "restored build"),
                                        stock_mail("html", "passing build"))).stderr
    assert "0 reports" in said and "0 set aside, 2 other" in said


def test_the_stock_mail_of_older_versions_is_read(bot):
    body = ("The Buildbot has detected a failed build on builder linux x64 while building llvm.\n"
            f"Full details are available at:\n    {URL}\n\nBuildbot URL: {mails.MASTER}\n\n"
            "Worker for this Build: w1\n\nBuild Reason: <unknown>\n"
            "Blamelist: Ada Example <ada@example.org>, bo\n\nBUILD FAILED: failed\n\nSincerely,\n")
    bot.load(mails.mail("Buildbot failure in LLVM on linux x64", body))
    [build] = bot.json("digest", "--all")["prs"][0]["failures"][0]["builds"]
    assert (build["builder"], build["worker"], build["blamed"]) == (
        "linux x64", "w1", [ADA.name, "bo"])
