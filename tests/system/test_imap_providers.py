"""What large providers' IMAP servers say and do, replayed in front of Dovecot."""
import pytest

from mails import report
from proxy import Fault, Proxy
from sources import duplicates, prs, watch

THROTTLED = b"Request is throttled. Suggested Backoff Time: 299500 milliseconds\r\n"
EXPIRED = b"* BYE Session invalidated - AccessTokenExpired\r\n"
UNAVAILABLE = b"TAG NO [UNAVAILABLE] UID FETCH Server error - Please try again later\r\n"
COMMANDS = [b"LOGIN", b" ID ", b"EXAMINE", b"SEARCH", b"HEADER.FIELDS", b"INTERNALDATE"]
ALWAYS = 10 ** 6


@pytest.fixture
def proxy(bot, dovecot):
    bot.now = "2026-03-04T00:00Z"
    for number in (1, 2, 3):
        dovecot.deliver(report(number))
    with Proxy(dovecot) as running:
        watch(bot, dovecot, url=running.url())
        yield running


def logins(proxy):
    return sum(b" LOGIN " in line or b" AUTHENTICATE " in line for line in proxy.commands)


def greeting(capabilities):
    return Fault(b"greeting", b"* OK [CAPABILITY IMAP4rev1 %s] hello\r\n" % capabilities,
                 times=ALWAYS)


def refusing(uids, answer):
    """Refuses each fetch of one of these mails, and of any range."""
    return Fault(rb"FETCH (%s|\S+[:,]\S+) " % "|".join(map(str, uids)).encode(), answer,
                 times=ALWAYS)


@pytest.mark.parametrize("status", [b"TAG NO ", b"TAG BAD ", b"* BYE "])
def test_a_wait_that_any_answer_asks_for_holds_across_runs(bot, proxy, status):
    for hour, command in enumerate(COMMANDS):
        proxy.faults = [Fault(command, status + THROTTLED)]
        proxy.commands.clear()
        said = bot("fetch", code=75, now=f"2026-03-04T0{hour}:00Z").stderr
        assert "throttled" in said and "password" not in said
        assert logins(proxy) == 1 and command in proxy.commands[-1]
        proxy.commands.clear()
        said = bot("fetch", code=75, now=f"2026-03-04T0{hour}:04Z").stderr
        assert f"stay away until 2026-03-04T0{hour}:05" in said and proxy.commands == []
    bot("fetch", now="2026-03-04T05:06Z")
    assert prs(bot) == [1, 2, 3]


@pytest.mark.parametrize("words", [
    b"[OVERQUOTA] Account exceeded command or bandwidth limits.", b"[LIMIT] Slow down",
    b"[INUSE] Mailbox busy", b"[ALERT] Too many simultaneous connections. (Failure)",
    b"[ALERT] Account exceeded command or bandwidth limits. (Failure)"])
def test_a_limit_ends_the_run_and_does_not_blame_the_password(bot, proxy, words):
    for command in COMMANDS:
        proxy.faults = [Fault(command, b"TAG NO " + words + b"\r\n")]
        proxy.commands.clear()
        said = bot("fetch", code=75).stderr
        assert words.decode() in said and "password" not in said
        assert logins(proxy) == 1 and command in proxy.commands[-1]
    bot("fetch")
    assert prs(bot) == [1, 2, 3]


def test_what_was_read_before_a_limit_is_not_fetched_again(bot, dovecot, proxy):
    dovecot.deliver(report(4, log="noise\n" * 20000))
    proxy.faults = [Fault(rb"BODY.PEEK\[\]", b"TAG NO [LIMIT] enough\r\n")]
    bot("fetch", code=75)
    assert "1 new report, 0 already known" in bot("-v", "fetch").stderr


@pytest.mark.parametrize("command", COMMANDS[2:])
def test_an_expired_token_is_replaced_within_the_run(bot, dovecot, proxy, command):
    watch(bot, dovecot, url=proxy.url(), auth="xoauth2", password_file=None,
          password_command=f"echo >> {bot.home}/calls; cat {bot.home}/imap-password")
    proxy.faults = [Fault(command, EXPIRED)]
    assert bot("fetch").stderr == ""
    assert (bot.home / "calls").read_text() == "\n\n"
    assert (prs(bot), duplicates(bot)) == ([1, 2, 3], 0)


def test_tokens_that_expire_at_once_end_the_run(bot, proxy):
    proxy.faults = [Fault(b"FETCH", EXPIRED, times=ALWAYS)]
    assert "fresh token" in bot("fetch", code=75).stderr
    assert logins(proxy) == 2


@pytest.mark.parametrize("command", [b"EXAMINE", b"FETCH"])
def test_a_mailbox_that_is_not_connected_is_explained(bot, proxy, command):
    proxy.faults = [Fault(command, b"TAG BAD User is authenticated but not connected.\r\n")]
    assert "IMAP is turned on" in bot("fetch", code=75).stderr
    assert logins(proxy) == 1


@pytest.mark.parametrize("bad", [[1], [2], [3], [1, 3], [1, 2]])
def test_a_mail_that_is_never_available_blocks_no_other(bot, proxy, bad):
    proxy.faults = [refusing(bad, UNAVAILABLE)]
    said = bot("fetch").stderr
    assert [uid for uid in (1, 2, 3) if f"UID {uid}:" in said] == bad
    assert prs(bot) == sorted({1, 2, 3} - set(bad)) and logins(proxy) == 1
    assert bot("fetch").stderr == ""
    proxy.faults = []
    bot("fetch")
    assert prs(bot) == [1, 2, 3]


@pytest.mark.parametrize("answer, most", [(UNAVAILABLE, 1), (b"TAG NO failed\r\n", 1),
                                          (b"* BYE Internal error\r\n", 5)])
@pytest.mark.parametrize("command", [b"FETCH", b"INTERNALDATE"])
def test_a_server_that_refuses_every_mail_is_at_fault(bot, dovecot, proxy, command, answer, most):
    for number in range(4, 120):
        dovecot.deliver(report(number))
    proxy.faults = [Fault(command, answer, times=ALWAYS)]
    assert "refuses other mails too" in bot("fetch", code=75).stderr
    assert logins(proxy) == most and len(proxy.commands) < 30
    assert "unreadable" not in bot("status").stdout
    proxy.faults = []
    bot("fetch")
    assert prs(bot) == list(range(1, 120))


def test_many_mails_that_end_the_session_cost_few_logins_in_each_run(bot, dovecot, proxy):
    for number in range(4, 17):
        dovecot.deliver(report(number))
    proxy.faults = [refusing(range(2, 16), b"* BYE Internal error\r\n")]
    for code, most in [(75, 10), (75, 10), (0, 7), (0, 4)]:
        proxy.commands.clear()
        bot("fetch", code=code)
        assert logins(proxy) <= most
    assert prs(bot) == [1, 16]


def test_login_is_not_sent_where_it_is_disabled(bot, proxy):
    proxy.faults = [greeting(b"LOGINDISABLED AUTH=XOAUTH2")]
    assert "auth = xoauth2" in bot("fetch", code=77).stderr
    assert proxy.commands == []
    proxy.faults = [greeting(b"logindisabled AUTH=PLAIN")]
    bot("fetch")
    assert prs(bot) == [1, 2, 3]
    bot.write("imap-password", "wrong\n")
    assert "cannot log in" in bot("fetch", code=77).stderr
    assert not any(b"LOGIN" in line for line in proxy.commands)


def test_only_the_capabilities_after_starttls_count(bot, dovecot):
    with Proxy(dovecot, greeting(b"STARTTLS LOGINDISABLED"), scheme="imap") as proxy:
        watch(bot, dovecot, url=proxy.url())
        bot("fetch")
        proxy.faults = [Fault(b"CAPAB", b"* CAPABILITY IMAP4rev1 LOGINDISABLED\r\nTAG OK x\r\n")]
        assert "LOGINDISABLED" in bot("fetch", code=77).stderr


@pytest.mark.parametrize("answer", [b'* ID ("name" "x" "os" NIL)\r\nTAG OK done\r\n',
                                    b"* ID NIL\r\nTAG OK done\r\n", b"TAG BAD unknown\r\n"])
def test_id_is_sent_before_the_folder_is_opened_whatever_it_brings(bot, proxy, answer):
    proxy.faults = [Fault(b" ID ", answer)]
    bot("fetch")
    assert [line.split()[1] for line in proxy.commands[:3]] == [b"LOGIN", b"ID", b"EXAMINE"]
    assert b'"name" "botdigest"' in proxy.commands[1] and prs(bot) == [1, 2, 3]


def test_id_is_not_sent_where_it_is_not_offered(bot, proxy):
    proxy.faults = [greeting(b"AUTH=PLAIN"), Fault(b"EXAMINE", b"TAG NO no\r\n"),
                    Fault(b"LOGIN", b"TAG OK [CAPABILITY IMAP4rev1] in\r\n")]
    bot("fetch", code=66)
    assert [line.split()[1] for line in proxy.commands] == [b"LOGIN", b"EXAMINE"]
