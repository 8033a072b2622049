"""The derived tables that are kept up to date equal those that are made anew."""
import sqlite3
import time
from contextlib import closing
from datetime import timedelta

import pytest

import mails
from buildbot_rig import farm_fixture, mock_fixture  # noqa: F401
from mails import comment, commit, compile_log, created, lit_log, report
from rig import rounds, seeded
from subscriptions import visit

START = mails.moment("2026-01-01T00:00")
END = "2026-09-01T00:00Z"
PEOPLE = [mails.person(f"Dev{n}") for n in range(25)]
BUILDERS = [f"b{n}" for n in range(6)]
TESTS = ["Dense/a.ll", "Sparse/b.ll", "Rare/c.ll"]
# A later hit's `recognised` is never read. A PR that nothing refers to any more may keep its row.
IN_USE = ("(SELECT pull FROM sightings UNION SELECT pull FROM suspects "
          "UNION SELECT pull FROM links JOIN pulls ON name = pull "
          "WHERE links.resolution = 1 AND pulls.action != 1)")
DERIVED = {
    "incidents": "SELECT * FROM incidents",
    "sightings": "SELECT cause, first, report, builder, head, incident, verdict, pull, notable, "
                 "width, findings, candidates, singled_by_rank, flake_end FROM sightings",
    "flake_ends": "SELECT DISTINCT cause, sha, state, time, position FROM flake_ends",
    "suspects": "SELECT * FROM suspects",
    "failures": "SELECT * FROM failures",
    "pulls": f"SELECT * FROM pulls WHERE name IN {IN_USE}",
    "links": f"SELECT * FROM links WHERE pull IN {IN_USE}",
    "dirty": "SELECT * FROM dirty"}


def tables(path):
    with closing(sqlite3.connect(path)) as store:
        return {name: set(store.execute(query)) for name, query in DERIVED.items()}


def assert_equals_rebuild(bot):
    bot("digest")
    copy = bot.home / "rebuilt.db"
    copy.unlink(missing_ok=True)
    bot("backup", copy)
    with closing(sqlite3.connect(copy)) as store, store:
        store.execute("DELETE FROM meta WHERE name = 'judged'")
    bot("digest", "--db", copy)
    kept, rebuilt = tables(bot.db), tables(copy)
    assert kept["failures"] and not kept["dirty"]
    for name in DERIVED:
        assert (sorted(kept[name] - rebuilt[name], key=str)[:3],
                sorted(rebuilt[name] - kept[name], key=str)[:3]) == ([], []), name


def iso(hours):
    return (START + timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%S")


def undo(draw, pr, hour, files, log):
    """What may follow a PR: a revert and a reland that may fail again, a fix, or a repair."""
    later, new = hour + draw.uniform(0.5, 30), pr + 10000
    details = {"time": iso(later), "author": draw.choice(PEOPLE), "files": files}
    way = draw.choice(["revert", "reland", "fix", "link", "repair"])
    if way in ("revert", "reland"):
        yield created(new, f'Revert "Change {pr}"', f"Reverts #{pr}", **details)
        yield commit(new, f'Revert "Change {pr}"', f"This reverts commit {mails.sha_of(pr)}.",
                     **details)
    if way == "reland":
        later += draw.choice([5, 100, 2500])
        title = f'Reapply "Change {pr}"'
        yield commit(new + 10000, title, **{**details, "time": iso(later)})
        if draw.random() < 0.6:
            yield report(new + 10000, "b0", time=iso(later + 1), log=log, title=title)
    if way == "fix":
        yield commit(new, f"Fix build after #{pr}", **details)
    if way == "link":
        yield commit(new, "Fix the bots", f"Fixes {mails.build_url('b0', pr)}", **details)
    if way == "repair":
        yield commit(new, "Fix a test", **details)


def end_flake(draw, pr, hour, test, builder):
    """A commit that may end a flake that hit a PR, and at times its revert."""
    later, new = hour + draw.choice([1, 20, 200]) * draw.uniform(1, 2), pr + 30000
    link, files = mails.build_url(builder, pr), [f"llvm/test/{test}"]
    title, message = draw.choice([
        ("Wait for the thread", f"Fixes {link}"), ("Disable a test", ""), ("Deflake a test", ""),
        (f'Revert "Change {pr // 2}"', f"Reverts #{pr // 2}\n\nSee {link}")])
    yield commit(new, title, message, time=iso(later), files=files)
    if draw.random() < 0.25:
        yield commit(new + 10000, f'Revert "{title}"', f"Reverts #{new}", time=iso(later + 9),
                     files=files)


def story(draw, count=330):
    """Months of mail, with a spell in which one flake hits every few hours, and a long pause."""
    hour, found = 0, []
    for pr in range(1, count):
        is_busy = count // 4 < pr < 3 * count // 4
        hour += 800 if pr == 7 * count // 8 else draw.uniform(0.2, 5 if is_busy else 30)
        author, test = draw.choice(PEOPLE), draw.choices(TESTS, [70, 8, 3])[0]
        log = draw.choices([lit_log(test), lit_log(test) + "\n" + lit_log(draw.choice(TESTS)),
                            compile_log(f"llvm/lib/F{draw.randrange(4)}.cpp"), mails.DISK_LOG,
                            mails.SILENT_LOG], [70, 8, 10, 8, 3])[0]
        files = [draw.choices([f"llvm/lib/F{draw.randrange(30)}.cpp", f"llvm/test/{test}",
                               "llvm/docs/a.rst"], [90, 4, 3])[0]]
        if draw.random() < 0.8:
            found.append(commit(pr, time=iso(hour), author=author, files=files))
        if draw.random() < 0.4:
            found.append(created(pr, time=iso(hour - 5), author=author, files=files))
        for builder in draw.sample(BUILDERS, draw.choices([1, 2, 3, 5], [85, 9, 4, 2])[0]):
            late = iso(hour + draw.choices([0.5, 5, 40], [90, 8, 2])[0] * draw.uniform(1, 2))
            found.append(report(pr, builder, time=late, log=log, author=author))
            if draw.random() < 0.1:
                found.append(mails.blame(builder, pr + draw.choice([0, 5000]), late, log, [author]))
        if draw.random() < 0.12:
            found += undo(draw, pr, hour, files, log)
        if draw.random() < 0.025:
            found += end_flake(draw, pr, hour, test, builder)
        if draw.random() < 0.05:
            found.append(comment(pr, author.login, "Looking.", iso(hour + 2)))
    return found


def give_note(bot, draw, last_pr):
    """Any note on any incident. Many are refused."""
    with closing(sqlite3.connect(bot.db)) as store:
        # An id may depend on the mock's port, so an order by id would differ from run to run.
        found = store.execute("SELECT id, prs FROM incidents "
                              "ORDER BY first, cause, builders").fetchall()
    if not found:
        return
    incident, prs = draw.choice(found)
    near = int(draw.choice(prs.split() or [f"#{last_pr}"])[1:]) % 10000
    note = draw.choice([["claim"], ["not-mine"], ["flake"], ["flake"], ["undo"],
                        ["caused-by", max(near - draw.randrange(3), 1)],
                        ["fixed-by", near + draw.randrange(1, 4)]])
    bot("note", draw.choice([incident, near]), *note, code=(0, 65, 66))


def count_notes(bot):
    with closing(sqlite3.connect(bot.db)) as store:
        return store.execute("SELECT count(DISTINCT action) FROM notes").fetchone()[0]


def draw_for(attempt):
    draw = seeded()
    draw.seed(draw.random() + attempt)
    return draw


@pytest.mark.parametrize("attempt", range(rounds(2, 20)))
def test_mail_in_any_order_leaves_the_tables_of_a_rebuild(bot, attempt):
    draw, bot.now = draw_for(attempt), END
    messages = story(draw)
    bot("import", bot.mbox(*messages), "--db", "at-once.db")
    # Most mail comes in order, and the last mails one by one, each into the middle of history.
    late = draw.sample(messages, 60)
    rest = [each for each in messages if each not in late]
    parts = [rest[start:start + 40] for start in range(0, len(rest), 40)]
    if attempt % 2:
        draw.shuffle(parts)
    for number, part in enumerate(parts + [[each] for each in late]):
        bot.load(*part)
        if number % 25 == 10:
            assert_equals_rebuild(bot)
    assert_equals_rebuild(bot)
    assert bot.json("digest", "--all") == bot.json("digest", "--all", "--db", "at-once.db")


@pytest.mark.parametrize("attempt", range(rounds(2, 20)))
def test_notes_leave_the_tables_of_a_rebuild(bot, attempt):
    draw, bot.now = draw_for(attempt), END
    messages = story(draw)
    parts = [messages[start:start + 25] for start in range(0, len(messages), 25)]
    if attempt % 2:
        draw.shuffle(parts)
    for number, part in enumerate(parts):
        bot.load(*part)
        for _ in range(3):
            give_note(bot, draw, 100)
        if number % 10 == 9:
            assert_equals_rebuild(bot)
    assert_equals_rebuild(bot)
    assert count_notes(bot) == 5


@pytest.mark.parametrize("attempt", range(rounds(1, 10)))
def test_kills_retention_and_new_rules_leave_the_tables_of_a_rebuild(bot, attempt):
    draw, bot.now = draw_for(attempt), END
    source = bot.mbox(*story(draw))
    for _ in range(5):
        process = bot.start("import", source)
        time.sleep(draw.uniform(0.02, 0.3))
        process.kill()
        process.communicate()
    bot("import", source)
    assert_equals_rebuild(bot)
    bot.configure(rule_mine={"pattern": "(?<summary>undeclared identifier)", "kind": "infra"})
    bot.load(commit(9999))
    assert_equals_rebuild(bot)
    for days in sorted(draw.sample(range(150, 235), 4), reverse=True):
        bot.configure(store={"retention": f"{days}d"}, source_list={"url": bot.mbox()})
        bot("run")
        assert_equals_rebuild(bot)


@pytest.mark.parametrize("attempt", range(rounds(2, 20)))
def test_watching_leaves_the_tables_of_a_rebuild(bot, farm, attempt):
    draw = draw_for(attempt)
    farm.start(*BUILDERS)
    broken = {}
    for pr in range(100, 220):
        farm.tick(minutes=draw.uniform(1, 90))
        if broken and draw.random() < 0.25:
            farm.revert(pr, broken.popitem()[0], files=["llvm/lib/R.cpp"])
        elif pr % 50 == 10:
            farm.commit(pr, title="Deflake a test", files=[f"llvm/test/{TESTS[0]}"])
        else:
            file = f"llvm/lib/F{pr}.cpp"
            farm.commit(pr, author=draw.choice(PEOPLE), files=[file])
            if draw.random() < 0.1:
                broken[pr] = draw.choice([compile_log(file), lit_log(f"T/t{pr}.ll"),
                                          lit_log(TESTS[0])])
        for builder in BUILDERS:
            if draw.random() < 0.8 / (1 + BUILDERS.index(builder)):
                # The first flaky test may be broken for the whole run, and so never be a flake.
                flakes = [lit_log(test) for test in TESTS[:2] if draw.random() < 0.2]
                logs = [*broken.values(), *flakes]
                farm.build(builder, "\n".join(dict.fromkeys(logs)))
        if draw.random() < 0.1:
            bot.load(created(pr - 3, time=farm.tick(), author=draw.choice(PEOPLE)))
        if draw.random() < 0.5:
            farm.poll()
            if attempt % 2:
                give_note(bot, draw, pr - draw.randrange(9))
    farm.poll()
    assert_equals_rebuild(bot)
    assert {each["verdict"] for each in farm.incidents()} >= {"likely", "recurring"}


def test_a_flake_keeps_its_id_when_retention_deletes_its_first_hits(bot):
    bot.load(*(report(n, "lldb", time=iso(24 * n), log=lit_log(), author=PEOPLE[n % 25])
               for n in range(1, 60)), now=iso(24 * 60))
    [before] = bot.json("digest", "--all")["incidents"]
    bot.configure(store={"retention": "40d"}, source_list={"url": bot.mbox()})
    for day in (60, 61):
        bot("run", now=iso(24 * day))
    [after] = bot.json("digest", "--all")["incidents"]
    assert len(bot.builds()) < 41 and after == before


def test_a_flake_keeps_its_id_when_retention_deletes_the_one_that_ended_before_it(bot):
    bot.now = iso(24 * 60)
    bot.load(*(report(n, "lldb", time=iso(24 * n), log=lit_log(), author=PEOPLE[n % 25])
               for n in range(1, 60)),
             commit(99, "Wait", f"Fixes {mails.build_url('lldb', 2)}", time=iso(24 * 9 + 5)))
    [before] = [each for each in bot.json("digest", "--all")["incidents"] if not each["closed_by"]]
    for days in (55, 45, 40):
        bot.configure(store={"retention": f"{days}d"}, source_list={"url": bot.mbox()})
        bot("run")
        assert before["id"] in [each["id"] for each in bot.json("digest", "--all")["incidents"]]
    assert_equals_rebuild(bot)


def test_every_id_leads_to_the_incident_that_holds_its_first_report(bot):
    ids = []
    for n in (3, 2, 1):
        bot.load(report(n, "lldb", time=iso(100 * n), log=lit_log(), author=PEOPLE[n]))
        ids += [each["id"] for each in bot.json("digest", "--all")["incidents"]]
    assert len(set(ids)) == 3
    for each in ids:
        [flake] = bot.json("show", each)["incidents"]
        assert (flake["id"], flake["verdict"]) == (ids[-1], "recurring")


def test_judging_a_whole_store_lets_the_subscription_pages_in(bot, smtp):
    bot.now = END
    bot.mail_through(smtp, subscriptions={"url": "https://example.org/s"})
    bot.load(*story(seeded()))
    expected = tables(bot.db)
    with closing(sqlite3.connect(bot.db)) as store, store:
        store.execute("DELETE FROM meta WHERE name = 'judged'")
    judging = bot.start("digest")
    assert visit(bot, form={"address": "new@example.org", "author": "new"}).status == 303
    judging.communicate()
    assert judging.returncode == 0 and tables(bot.db) == expected
