#include "source_collector.h"

#include "base/moment.h"

#include <glib/gstdio.h>
#include <gmime/gmime.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#define SEPARATOR "From ada@example.org Tue Mar  3 04:12:00 2026\n"
#define MAIL(subject) "Subject: " subject "\nDate: 3 Mar 2026 04:12:00 +0000\n\nbody\n"
#define ENTRY(subject) SEPARATOR MAIL(subject) "\n"
#define MAIL_TIME 1772511120
#define POLL(got, path, subjects) g_assert_cmpstr(collector_poll(got, path, 0), ==, subjects)

static const char *make_old(const char *path)
{
    struct utimbuf times = {1000000000, 1000000000};
    g_assert_cmpint(g_utime(path, &times), ==, 0);
    return path;
}

static const char *make_maildir(void)
{
    collector_path("maildir/cur/x");
    collector_path("maildir/new/x");
    collector_write("maildir/tmp/1772511119.unfinished", "w", MAIL("unfinished"));
    collector_write("maildir/dovecot-uidlist", "w", "3 V1 N1\n");
    return collector_path("maildir");
}

static void test_append(void)
{
    g_autoptr(Collector) got = collector_new();
    const char *path = collector_write("mbox", "w", "");
    POLL(got, path, "");
    g_assert_no_error(got->error);
    collector_write("mbox", "a", "\n" ENTRY("a") ENTRY("b"));
    POLL(got, path, "a b");
    POLL(got, path, "");
    g_assert_cmpuint(got->checkpoints, ==, 0);
    collector_write("mbox", "a", ENTRY("c"));
    POLL(got, path, "c");
    g_autofree char *words = source_describe_cursor(got->cursor);
    g_assert_cmpstr(words, ==, "up to mail 3");
}

static void test_rewrite(void)
{
    static const char *const versions[][2] = {
        {ENTRY("a") ENTRY("b"), "a b"},
        {ENTRY("c") ENTRY("b"), "c b"},
        {ENTRY("d") ENTRY("b") ENTRY("e"), "d b e"},
        {ENTRY("f"), "f"},
        {MAIL("g"), "g"},
    };
    g_autoptr(Collector) got = collector_new();
    for (gsize i = 0; i < G_N_ELEMENTS(versions); i++) {
        const char *path = make_old(collector_write("mbox", "w", versions[i][0]));
        POLL(got, path, versions[i][1]);
        POLL(got, path, "");
    }
}

static void test_append_under_way(void)
{
    static const char text[] = ENTRY("a") ENTRY("b") ENTRY("c");
    for (gsize cut = 0; cut < strlen(text); cut++) {
        g_autoptr(Collector) got = collector_new();
        g_autofree char *start = g_strndup(text, cut);
        const char *path = collector_write("mbox", "w", start);
        g_autoptr(GString) whole = g_string_new(NULL);
        for (int round = 0; round < 2; round++) {
            collector_poll(got, path, 0);
            for (guint i = 0; i < got->mails->len; i++)
                if (got->flags->str[i] == 'w' && g_str_has_suffix(got->mails->pdata[i], "body\n"))
                    g_string_append(whole, got->mails->pdata[i]);
            collector_write("mbox", "a", round == 0 ? text + cut : "");
        }
        g_assert_cmpstr(whole->str, ==, MAIL("a") MAIL("b") MAIL("c"));
    }
}

static void test_lock(void)
{
    g_autoptr(Collector) got = collector_new();
    const char *path = collector_write("mbox", "w", ENTRY("a") SEPARATOR "Subject: b\n\n");
    const char *lock = collector_write("mbox.lock", "w", "");
    POLL(got, path, "a");
    g_unlink(lock);
    POLL(got, path, "b");
}

static void test_failing_sink(void)
{
    g_autoptr(GString) mbox = g_string_new(NULL);
    for (int i = 0; i < 5003; i++)
        g_string_append_printf(mbox, SEPARATOR "Subject: %d\n\n", i);
    g_autoptr(Collector) got = collector_new();
    const char *path = collector_write("mbox", "w", mbox->str);
    got->room = 5002;
    collector_poll(got, path, 0);
    g_assert_cmpstr(got->error->message, ==, "the sink is full");
    POLL(got, path, "5000 5001 5002");
}

static void test_since(void)
{
    const char *paths[] = {collector_write("mbox", "w", ENTRY("a")), make_maildir()};
    collector_write("maildir/new/1", "w", MAIL("a"));
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Collector) got = collector_new();
        g_assert_cmpstr(collector_poll(got, paths[i], MAIL_TIME + 30 * DAY), ==, "");
        g_assert_cmpstr(collector_poll(got, paths[i], MAIL_TIME), ==, "a");
        g_assert_cmpstr(collector_poll(got, paths[i], MAIL_TIME), ==, "");
    }
}

static void test_foreign_cursor(void)
{
    g_autoptr(Collector) got = collector_new();
    got->cursor = g_strdup("\xFF not a cursor");
    POLL(got, collector_write("one", "w", ENTRY("a")), "a");
    POLL(got, collector_write("two", "w", ENTRY("a") ENTRY("b")), "a b");
}

static void test_maildir(void)
{
    g_autoptr(Collector) got = collector_new();
    const char *path = make_maildir();
    POLL(got, path, "");
    g_assert_no_error(got->error);
    collector_write("maildir/new/1772511121.x", "w", ENTRY("b") ENTRY("inside"));
    collector_write("maildir/cur/1772511120.x:2,S", "w", MAIL("a"));
    POLL(got, path, "a b");
    g_assert_cmpint(got->arrival, ==, MAIL_TIME + 1);
    POLL(got, path, "");

    make_old(collector_write("maildir/new/1000000000.x", "w", MAIL("late")));
    g_assert_true(g_str_has_prefix(collector_poll(got, path, 0), "late"));
    g_assert_no_error(got->error);
}

static void test_folder_moved_in(void)
{
    g_autoptr(Collector) got = collector_new();
    collector_write("elsewhere/cur/1", "w", MAIL("old"));
    collector_path("elsewhere/new/x");
    const char *path = make_maildir();
    collector_write("maildir/cur/2", "w", MAIL("a"));
    POLL(got, path, "a");
    g_assert_cmpint(g_rename(collector_path("elsewhere"), collector_path("maildir/.Lists")), ==, 0);
    POLL(got, path, "old a");
}

static void test_folder_of_files(void)
{
    g_autoptr(Collector) got = collector_new();
    collector_write("folder/1.eml", "w", MAIL("a"));
    collector_write("folder/2.txt", "w", "notes\n");
    collector_write("folder/new/deep/3", "w", ENTRY("b") ENTRY("c"));
    collector_write("folder/.git/4", "w", MAIL("hidden"));
    g_assert_cmpint(symlink("..", collector_path("folder/new/loop")), ==, 0);
    g_test_expect_message("botdigest", G_LOG_LEVEL_WARNING, "*2.txt holds no mail*");
    POLL(got, collector_path("folder"), "a b c");
    g_test_assert_expected_messages();
    g_assert_no_error(got->error);
    POLL(got, collector_path("folder"), "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_mime_init();
    g_test_add_func("/mbox/only appended mail is read", test_append);
    g_test_add_func("/mbox/a rewritten one is read afresh", test_rewrite);
    g_test_add_func("/mbox/an append caught at any byte loses nothing", test_append_under_way);
    g_test_add_func("/mbox/the last mail waits while it is locked", test_lock);
    g_test_add_func("/mbox/reading goes on from the last checkpoint", test_failing_sink);
    g_test_add_func("/cursor/an earlier since reads again", test_since);
    g_test_add_func("/cursor/one that is damaged or foreign starts afresh", test_foreign_cursor);
    g_test_add_func("/maildir/new mail is found whatever its name and time", test_maildir);
    g_test_add_func("/maildir/a subfolder that is moved in is read", test_folder_moved_in);
    g_test_add_func("/folder/strays and loops stop nothing", test_folder_of_files);
    return g_test_run();
}
