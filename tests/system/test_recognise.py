"""Which mail is a report, and what is kept of the rest."""
import base64
from email.message import EmailMessage

import pytest

import mails
from mails import ADA, BO, blame, build_url, comment, commit, created, mail, report, report_body

URL = build_url("linux", 100)
BODY = report_body(100, "linux", URL, mails.compile_log())
SUBJECT = "[llvm] Change 100 (PR #100)"


def digest_of(bot, *messages):
    return bot.json("digest", bot.mbox(*messages))


def only_pr(bot, *messages):
    [pr] = digest_of(bot, *messages)["prs"]
    return pr


def raw(headers, body):
    return (
        f"From: a@example.org\nDate: Tue, 3 Mar 2026 12:00:00 +0000\n{headers}\n\n".encode() + body
    )


def with_attachments(*messages, subtype="mixed"):
    parts = b"".join(b"--b\nContent-Type: message/rfc822\n\n" + each + b"\n" for each in messages)
    return raw(
        f"Subject: Fwd: look\nContent-Type: multipart/{subtype}; boundary=b", parts + b"--b--\n"
    )


def with_footer_part():
    message = EmailMessage()
    message["Subject"], message["From"] = SUBJECT, "a@example.org"
    message.set_content(BODY)
    message.add_attachment("____\nlist footer", disposition="inline")
    return message.as_bytes()


def plain_digest(*messages, number="Message: {}\n"):
    entries = "".join(
        f"{number.format(i)}{each.decode()}\n{'-' * 30}\n\n" for i, each in enumerate(messages, 1)
    )
    return mail(
        "llvm-commits Digest, Vol 1, Issue 2",
        "Send llvm-commits mailing list submissions to\n\tx\n\nToday's Topics:\n\n"
        f"   1. {SUBJECT}\n\n\n{'-' * 70}\n\n{entries}Subject: Digest Footer\n\nx\n",
    )


OLD_LAYOUT = (
    BODY.replace("<details>\n<summary>", "").replace("</summary>", ":").replace("</details>\n", "")
)
FORMS = {
    "base64": mail(SUBJECT, BODY, cte="base64"),
    "quoted-printable": mail(SUBJECT, BODY, cte="quoted-printable"),
    "unpadded base64": raw(
        f"Subject: {SUBJECT}\nContent-Transfer-Encoding: BASE64",
        base64.encodebytes(BODY.strip().encode()).rstrip(b"=\n") + b"\n",
    ),
    "without details": mail(SUBJECT, OLD_LAYOUT),
    "without a subject": raw("X-Note: none", BODY.encode()),
    "unknown charset": raw(
        f"Subject: {SUBJECT}\nContent-Type: text/plain; charset=klingon",
        BODY.replace("ninja:", "caf\xe9").encode("latin-1"),
    ),
    "utf-16 body": raw(
        f"Subject: {SUBJECT}\nContent-Type: text/plain; charset=utf-16\n"
        "Content-Transfer-Encoding: base64",
        base64.encodebytes(BODY.encode("utf-16")),
    ),
    "NUL in the log": raw(f"Subject: {SUBJECT}", BODY.replace("FAILED:", "\0\nFAILED:").encode()),
    "no-break space": mail(SUBJECT, BODY.replace("new failure", "new\xa0failure")),
    "fence in the log": mail(SUBJECT, BODY.replace("FAILED:", "```\nFAILED:")),
    "many blank lines first": mail(SUBJECT, "\n" * 400 + BODY),
    "footer as a part": with_footer_part(),
    "forwarded": with_attachments(report()),
    "MIME digest": with_attachments(comment(5, "bo", "Fine."), report(), subtype="digest"),
    "plain digest": plain_digest(
        comment(5, "bo", "Fine.\n\n" + "-" * 30 + "\n\nBo"), mail(SUBJECT, BODY, cte="8bit")
    ),
    "plain digest without numbers": plain_digest(
        comment(5, "bo", "Fine."),
        mail(SUBJECT, BODY.replace("FAILED:", "-" * 30 + "\n\nFAILED:"), cte="8bit"),
        number="",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_report_is_read_in_every_form(bot, form):
    pr = only_pr(bot, FORMS[form])
    [failure] = pr["failures"]
    assert (pr["number"], failure["file"], failure["line"]) == (
        100,
        "llvm/lib/Analysis/Ranges.cpp",
        71,
    )
    assert [
        (b["builder"], b["worker"], b["number"], b["url"], b["step"]) for b in failure["builds"]
    ] == [("linux", "w-linux", 100, URL, "build")]


@pytest.mark.parametrize(
    "charset, words",
    [("gb2312", "目录不存在"), ("euc-kr", "책을 찾을 수 없음"), ("iso-2022-jp", "見つかりません")],
)
def test_a_body_is_read_in_the_charset_that_it_declares(bot, charset, words):
    body = BODY.replace("error: ", f"\0error: {words} ")
    headers = f"Subject: {SUBJECT}\nContent-Type: text/plain; charset={charset}"
    [failure] = only_pr(bot, raw(headers, body.encode(charset)))["failures"]
    assert words in failure["summary"]


def test_a_stray_byte_in_undeclared_text_spoils_no_other_letter(bot):
    text = "Subject: [llvm] “café” ¤ (PR #100)\n\n" + BODY.replace("error: ", "error: “café” ¤ ")
    pr = only_pr(bot, b"From: a@example.org\n" + text.encode().replace("¤".encode(), b"\xa4"))
    assert pr["title"] == "“café” \ufffd" and "“café” \ufffd" in pr["failures"][0]["summary"]


def test_a_digest_that_cannot_be_split_is_set_aside(bot):
    subject = "llvm-commits Digest, Vol 1, Issue 2"
    said = bot.load(mail(subject, "Topics\n\n====\n" + BODY), mail("Re: " + subject, "Thanks."))
    assert said.stderr.count("it is a digest, but no mail was found in it") == 1


def test_a_quoted_or_pasted_report_and_our_own_digest_are_not_reports(bot, smtp):
    bot.mail_through(smtp)
    bot.load(report())
    bot("send", now="2026-03-04T01:00")
    pasted = BODY.split("wrote:\n\n")[1]
    quoted = "".join(f"> {line}\n" for line in pasted.splitlines())
    digest = digest_of(
        bot,
        comment(100, "bo", pasted),
        comment(100, "bo", quoted),
        comment(100, "llvm-ci", quoted),
        mail("Re: " + SUBJECT, BODY),
        comment(100, "bo", blame().decode().split("\n\n", 1)[1]),
        smtp.take()[0].raw,
    )
    assert (digest["prs"], digest["set_aside"]) == ([], [])


def test_copies_of_one_build_count_once_and_importing_again_changes_nothing(bot):
    path = bot.mbox(
        report(),
        report(),
        report(subject="[Mlir-commits] " + SUBJECT),
        report(url=URL.replace("https://ci", "http://CI").replace("#/", "#") + "/steps/6"),
        report(url=URL.replace("buildbot", "staging")),
    )
    bot("import", path)
    first = bot.json("digest", "--all")
    bot("import", path, path)
    assert first["totals"] == {"reports": 2, "duplicates": 3, "prs": 1, "builders": 1}
    assert bot.json("digest", "--all") == first


def test_a_report_that_cannot_be_parsed_is_kept_counted_and_named(bot, smtp):
    bot.mail_through(smtp)
    broken = mail("[llvm] Odd one (PR #7)", BODY.replace(URL, "javascript:alert(1)"))
    assert "Odd one" in bot.load(broken, report()).stderr
    assert "1 mail that could not be read" in bot("status").stdout
    bot("send", now="2026-03-04T01:00")
    bot("send", now="2026-03-05T01:00")
    [digest] = smtp.take()
    assert 'Odd one (PR #7)"; it has no link to the build' in digest.words and "#100" in digest.text


def test_reports_from_an_untrusted_buildbot_wait_until_it_is_trusted(bot):
    other = "https://other.example.org/"
    source = {"url": bot.mbox(report(), report(101, url=build_url("linux", 101, other)))}
    bot.configure(source_llvm={**source, "trust": mails.MASTER})
    assert "trusts" in bot("fetch").stderr
    assert bot.builds() == [URL]
    bot.configure(source_llvm={**source, "trust": f"{mails.MASTER}, {other}"})
    bot("fetch")
    assert len(bot.builds()) == 2 and "Set aside" not in bot("status").stdout


def test_nesting_past_the_limit_is_named_and_the_other_mail_goes_on(bot):
    levels = "".join(
        f"--b{i}\nContent-Type: multipart/mixed; boundary=b{i + 1}\n\n" for i in range(5000)
    )
    nested = raw("Subject: deep\nContent-Type: multipart/mixed; boundary=b0", levels.encode())
    assert "limit of 16" in bot.load(nested, report()).stderr
    assert bot.builds() == [URL]


@pytest.mark.parametrize(
    "subject, title",
    [
        ("[Mlir-commits] [clang] [llvm] [ADT] Fold (PR #100)", "[ADT] Fold"),
        ("[llvm] [llvm] Fold (PR\n #100)", "[llvm] Fold"),
        ("[llvm] [mlir][nvvm] Undo (PR #7) (PR #100)", "[mlir][nvvm] Undo (PR #7)"),
        ("[llvm] =?utf-8?b?w6k=?= =?utf-8?b?w7w=?==?utf-8?b?w6k=?= (PR #100)", "éüé"),
        ("[llvm] Thank Åsa ✅ (PR #100)", "Thank Åsa ✅"),
        ("[llvm] =?utf-8?q?a=0D=0ABcc:_x?= (PR #100)", "a Bcc: x"),
    ],
)
def test_the_title_is_the_subject_without_the_mailers_additions(bot, subject, title):
    pr = only_pr(bot, raw(f"Subject: {subject}", BODY.encode()))
    assert (pr["number"], pr["title"]) == (100, title)


@pytest.mark.parametrize(
    "headers, time",
    [
        ("Date: 2026-03-02T10:00:00+01:00", "2026-03-02T09:00:00Z"),
        ("Date: Sun, 1 Jan 2090 00:00:00 +0000", "2026-03-05T00:00:00Z"),
        (
            "Date: Thu, 1 Jan 1970 00:00:00 +0000\nReceived: by x; Mon, 2 Mar 2026 01:00:00 +0000",
            "2026-03-02T01:00:00Z",
        ),
        ("Date: soon", "2026-03-03T12:00:00Z"),
    ],
)
def test_a_wrong_date_gives_way_to_the_next_best(bot, headers, time):
    bot.now = "2026-03-05"
    pr = only_pr(bot, f"From: a@example.org\n{headers}\nSubject: {SUBJECT}\n\n{BODY}".encode())
    assert pr["failures"][0]["builds"][0]["time"] == time


def summary(author, login="llvmbot", marker="<!--LLVM PR SUMMARY COMMENT-->"):
    return comment(100, login, f"{marker}\n\nAuthor: {author}\n\n<details>")


@pytest.mark.parametrize(
    "evidence, name, login",
    [
        ([summary("Cy (they) Example (cy)"), created(100, author=BO)], "Cy (they) Example", "cy"),
        ([summary("None (cy)")], ADA.name, "cy"),
        ([summary("Cy (cy)", "labeller[bot]")], "Cy", "cy"),
        ([summary("Cy (cy)", "labeller[bot]", marker="")], ADA.name, None),
        ([summary("Cy (cy)", "bo")], ADA.name, None),
        ([created(100, author=BO)], BO.name, "bo"),
        ([commit(100, author=BO)], BO.name, None),
        ([], ADA.name, None),
        ([created(100, author=BO).replace(b"llvm-project", b"llvm-zorg")], ADA.name, None),
    ],
)
def test_the_author_comes_from_the_best_evidence(bot, evidence, name, login):
    assert only_pr(bot, report(), *evidence)["author"] == {"name": name, "login": login}


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_copy_wins_over_a_lossy_one(bot, order):
    whole = report(log=mails.compile_log(symbol="größe"))
    lossy = bot.write(
        "page.txt", f"{SUBJECT}\n\n[LLVM CI via llvm-commits]\n" + BODY.replace("getCost", "gr??e")
    )
    for path in [lossy, bot.mbox(whole)][::order]:
        bot("import", path)
    [failure] = bot.json("digest", "--all")["prs"][0]["failures"]
    assert "größe" in failure["summary"] and failure["builds"][0]["time"] == "2026-03-03T12:00:00Z"


@pytest.mark.parametrize("order", [1, -1])
def test_a_complete_copy_wins_over_one_that_was_cut_short(bot, order):
    copies = [mail(SUBJECT, BODY.split("FAILED:")[0]), mail(SUBJECT, BODY)]
    assert only_pr(bot, *copies[::order])["failures"][0]["kind"] == "compile"


@pytest.mark.parametrize("order", [1, -1])
def test_one_build_by_both_routes_is_one_report(bot, order):
    pr = only_pr(bot, *[blame(number=100, blamed=[BO]), report()][::order])
    [build] = pr["failures"][0]["builds"]
    assert (pr["number"], build["blamed"]) == (100, [BO.name])


def test_a_long_list_of_changed_files_is_read_to_its_end(bot):
    bot.load(report(), commit(100, files=[f"llvm/lib/File{n}.cpp" for n in range(900)]))
    assert bot.builds("--path", "llvm/lib/File899.cpp") == [URL]


def test_a_report_needs_no_worker(bot):
    pr = only_pr(bot, mail(SUBJECT, BODY.replace("`w-linux`", "``")))
    assert pr["failures"][0]["builds"][0]["worker"] is None


def test_a_build_with_no_pr_is_shown_under_its_builder_and_matches_the_blamed(bot):
    bot.load(blame("solaris"))
    [pr] = bot.json("digest", "--all", "--author", BO.address)["prs"]
    assert (pr["number"], pr["failures"][0]["builds"][0]["blamed"]) == (None, [ADA.name, BO.name])
    text = bot("digest", "--all").stdout
    assert "solaris in a build with no PR (blamed: Ada Example and Bo Example)" in text
    assert "undeclared identifier" in text and ADA.address not in text


def test_a_builders_name_may_hold_spaces(bot):
    bot.load(report(builder="linux x64 (asserts)", worker="w1"), blame("old sun os"))
    builders = bot.json("digest", "--all")["builders"]
    assert sorted(each["name"] for each in builders) == ["linux x64 (asserts)", "old sun os"]


@pytest.mark.parametrize("time", ["2099-01-01T00:00", None])
def test_a_report_with_no_usable_date_is_not_new_again_after_retention(bot, smtp, time):
    path = bot.write("one.eml", report(time=time))
    bot.mail_through(smtp, store={"retention": "30d"})
    bot("import", path, now="2026-03-03")
    for day in ("2026-03-04", "2026-05-01", "2026-05-02"):
        bot("run", now=day)
    assert len(smtp.take()) == 1 and bot.builds() == []
    bot("import", path, now="2026-05-02T12:00")
    bot("run", now="2026-05-03T01:00")
    assert smtp.take() == []
