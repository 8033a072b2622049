#include "source_collector.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/pattern.h"

#include <gmime/gmime.h>
#include <libdeflate.h>
#include <string.h>

#define SEPARATOR "From ada@example.org Tue Mar  3 04:12:00 2026\n"
#define PIPERMAIL "From ada at example.org  Tue Mar  3 04:12:00 2026\n"
#define MAIL(subject) "From: ada@example.org\nSubject: " subject "\n\nbody \xC3\xA9\n"
#define TWO_MAILS SEPARATOR MAIL("a") "\n" SEPARATOR MAIL("b") "\n"
#define PATCH "From 0123456789abcdef Mon Sep 17 00:00:00 2001\nFrom: Bo <bo@example.org>\n"
#define BOM "\xEF\xBB\xBF"
#define TITLE "[llvm] Fold <x> & y (PR #7)"
#define BODY "llvm-ci wrote:\n\nif (a < b) \xE2\x80\x98x\xE2\x80\x99\n"
#define MADE_UP "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n"
#define LINKS "    Previous message: x\n    Next message: y\n    Messages sorted by: [ date ]\n"
#define PAGE_HEADERS                                                                               \
    "Subject: " TITLE "\nFrom: list at example.org (CI via list)\n"                                \
    "Date: Tue, 03 Mar 2026 04:12:00 -0800\n" MADE_UP

static void assert_reads(const char *bytes, gssize length, const char *subjects, const char *flags)
{
    g_autoptr(Collector) got = collector_of(bytes, length);
    g_assert_no_error(got->error);
    g_assert_cmpstr(collector_subjects(got), ==, subjects);
    g_assert_cmpstr(got->flags->str, ==, flags);
}

static void assert_refused(const Collector *got, const char *reason)
{
    g_assert_error(got->error, BOTDIGEST_ERROR, ERROR_DATA);
    g_assert_true(g_str_has_prefix(got->error->message, "file"));
    if (!strstr(got->error->message, reason))
        g_error("\"%s\" is not in: %s", reason, got->error->message);
}

static void test_separators(void)
{
    static const char *const cases[][2] = {
        {"From ada@example.org Tue Mar  3 04:12:00 2026", "2026-03-03T04:12:00Z"},
        {"From - Tue Mar 03 04:12:00 2026", "2026-03-03T04:12:00Z"},
        {"From 1825@xxx Tue Mar 03 04:12:00 +0100 2026", "2026-03-03T03:12:00Z"},
        {"From MAILER-DAEMON  Tue Mar 3 04:12 2026", "2026-03-03T04:12:00Z"},
        {"From ada Tue Mar  3 04:12:00 PST 2026", "2026-03-03T12:12:00Z"},
        {"From ada Tue Mar  3 04:12:00 2026 -0800", "2026-03-03T12:12:00Z"},
        {"From \"a b\"@example.org Tue, 3 Mar 2026 04:12:00 +0000", "2026-03-03T04:12:00Z"},
        {"From  Tue Mar  3 04:12:00 2026", "2026-03-03T04:12:00Z"},
        {"From ", "1970-01-01T00:00:00Z"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *mbox =
            g_strconcat(SEPARATOR MAIL("a") "\n", cases[i][0], "\n" MAIL("b"), NULL);
        g_autoptr(Collector) got = collector_of(mbox, -1);
        g_autofree char *arrival = moment_iso(got->arrival);
        g_assert_cmpstr(collector_subjects(got), ==, "a b");
        g_assert_cmpstr(arrival, ==, cases[i][1]);
    }
}

static void test_forms(void)
{
    static const char *const cases[][3] = {
        {TWO_MAILS, "a b", "ww"},
        {"\xEF\xBB\xBF\r\n\n" TWO_MAILS, "a b", "ww"},
        {SEPARATOR MAIL("a") SEPARATOR MAIL("b"), "a b", "ww"},
        {SEPARATOR MAIL("a") "\n" SEPARATOR ">" SEPARATOR MAIL("b"), "a b", "ww"},
        {"From nobody\n" MAIL("a"), "a", "w"},
        {SEPARATOR MAIL("a") "\n" PATCH "\nFrom here on\nNote: x\n\n" SEPARATOR "\n", "a", "w"},
        {PIPERMAIL MAIL("a") "\n" PATCH "\n" PIPERMAIL "Note: x\n\n" PIPERMAIL MAIL("b"), "a b",
         "ll"},
        {"\n" MAIL("a") "\n" SEPARATOR MAIL("quoted"), "a", "w"},
        {"Subject: a\r\rbody\r", "a", "w"},
        {"17        \nSubject: a\n\nbody\n<?xml version=\"1.0\"?>", "a", "w"},
        {"The Buildbot has detected a new failure on builder b\n", "-", "l"},
        {"Send list mailing list submissions to\n\tlist@example.org\n", "-", "l"},
        {"[a] 1\n\n[CI via list]\n\n" BODY "[b] 2\n\n[CI via list]\n\n" BODY, "[a] 1 [b] 2", "ll"},
        {"[a] long\ntitle\n\n[Bo via list]\n\nbo wrote:\n", "[a] long title", "l"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_reads(cases[i][0], -1, cases[i][1], cases[i][2]);
}

static void test_bytes(void)
{
    static const char *const cases[][2] = {
        {SEPARATOR "A: b\n\n>From x\n>>From y\n >From z\n>Frome\n\n",
         "A: b\n\nFrom x\n>From y\n >From z\n>Frome\n"},
        {SEPARATOR "A: b\r\n\r\n>From x\r\n\r\n", "A: b\r\n\r\nFrom x\r\n"},
        {SEPARATOR "Content-Length: 59\n\n>From x\n" SEPARATOR "A: b\n\n",
         "Content-Length: 59\n\n>From x\n" SEPARATOR "A: b\n"},
        {SEPARATOR "Content-Length: 9\n\nx\n\n" SEPARATOR MAIL("b"), "Content-Length: 9\n\nx\n"},
        {SEPARATOR "Content-Length: 9999\n\nx\n\n" TWO_MAILS, "Content-Length: 9999\n\nx\n"},
        {"17\nSubject: a\n\nbody\n<?xml?>", "Subject: a\n\nbody\n"},
        {TITLE "\r\n\r\n[CI via list]\r\n\r\nllvm-ci wrote:\r\n‘x’",
         "Subject: " TITLE "\nFrom: CI via list\n" MADE_UP
         "llvm-ci wrote:\n\xE2\x80\x98x\xE2\x80\x99"},
        {BODY, MADE_UP BODY},
        {"llvm-ci\xC2\xA0wrote:\n", MADE_UP "llvm-ci wrote:\n"},
        {TITLE "\nCI via list list at example.org\nTue Mar  3 04:12:00 PST 2026\n\n" LINKS
               "\n" BODY LINKS "More information about the list mailing list\n",
         PAGE_HEADERS BODY},
        {"<!DOCTYPE HTML PUBLIC>\n<HTML><BODY><H1>[llvm] Fold &lt;x&gt; &amp; y (PR #7)</H1>\n"
         "<B>CI via list</B>\n<A HREF=\"mailto:x\"\n TITLE=\"y\">list at example.org\n</A><BR>\n"
         "<I>Tue Mar  3 04:12:00 PST 2026</I><UL><LI><B>Messages sorted by:</B></UL>\n"
         "<!--beginarticle-->\n<PRE>\nllvm-ci wrote:\n\n<A HREF=\"x\">if</A> (a &lt; b) "
         "&#8216;x&#x2019;\n</PRE>\n<!--endarticle--></BODY></HTML>",
         PAGE_HEADERS BODY},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Collector) got = collector_of(cases[i][0], -1);
        g_assert_no_error(got->error);
        g_assert_cmpstr(got->mails->pdata[0], ==, cases[i][1]);
    }
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {" \r\n\n", "empty"},
        {"PK\3\4....", "zip"},
        {"!BDN....", "readpst"},
        {"FAIL: LLVM :: a.ll\nExit Code: 1\n", "explain"},
        {"ninja\n[  FAILED  ]\n", "explain"},
        {"bo wrote:\n\nThe Buildbot has detected a new failure on builder b\n",
         "without mail headers"},
        {"<html><h1>Not found</h1></html>", "web page"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Collector) got = collector_of(cases[i][0], -1);
        assert_refused(got, cases[i][1]);
    }
    g_autoptr(Collector) got = collector_of("\177ELF\0\0\0", 7);
    assert_refused(got, "binary");
}

static void test_lost_start(void)
{
    g_test_expect_message("botdigest", G_LOG_LEVEL_WARNING, "file: passed over 9 bytes*");
    assert_reads("the end\n\n" TWO_MAILS, -1, "a b", "ww");
    g_test_assert_expected_messages();
}

static void test_nul(void)
{
    g_autoptr(GString) page = g_string_new(BODY);
    g_string_append_printf(page, "%300s", "");
    g_string_append(g_string_append_c(page, '\0'), "the end\n");
    g_autoptr(Collector) got = collector_of(page->str, (gssize)page->len);
    g_assert_true(g_str_has_suffix(got->mails->pdata[0], "the end\n"));
}

static void test_utf16(void)
{
    static const char *const charsets[] = {"UTF-16LE", "UTF-16BE"};
    for (gsize i = 0; i < G_N_ELEMENTS(charsets); i++) {
        gsize length = 0;
        g_autofree char *wide =
            g_convert(BOM MAIL("a"), -1, charsets[i], "UTF-8", NULL, &length, NULL);
        g_autoptr(Collector) marked = collector_of(wide, (gssize)length);
        assert_refused(marked, "UTF-16");
        g_autoptr(Collector) unmarked = collector_of(wide + 2, (gssize)length - 2);
        assert_refused(unmarked, "UTF-16");
    }
}

static GString *gzipped(const GString *plain)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    GString *packed = g_string_new(NULL);
    g_string_set_size(packed, libdeflate_gzip_compress_bound(compressor, plain->len));
    g_string_set_size(packed, libdeflate_gzip_compress(compressor, plain->str, plain->len,
                                                       packed->str, packed->len));
    libdeflate_free_compressor(compressor);
    return packed;
}

static void test_gzip(void)
{
    g_autoptr(GString) plain = g_string_new(TWO_MAILS);
    g_autoptr(GString) once = gzipped(plain);
    g_autoptr(GString) twice = gzipped(once);
    g_autoptr(GString) thrice = gzipped(twice);
    assert_reads(once->str, (gssize)once->len, "a b", "ww");
    assert_reads(twice->str, (gssize)twice->len, "a b", "ww");
    g_autoptr(Collector) too_deep = collector_of(thrice->str, (gssize)thrice->len);
    assert_refused(too_deep, "limit of 2");

    g_autoptr(Collector) cut = collector_of(once->str, (gssize)once->len - 10);
    assert_refused(cut, "cut short");
    g_assert_cmpstr(cut->flags->str, ==, "wl");

    g_string_append_len(once, once->str, (gssize)once->len);
    g_string_append_len(once, "\0\0\0", 3);
    assert_reads(once->str, (gssize)once->len, "a b a b", "wwww");
    once->str[once->len - 9] ^= 1;
    g_autoptr(Collector) damaged = collector_of(once->str, (gssize)once->len);
    assert_refused(damaged, "damaged");

    g_autoptr(GString) wrong_sum = gzipped(plain);
    wrong_sum->str[wrong_sum->len - 6] ^= 1;
    g_autoptr(Collector) unchecked = collector_of(wrong_sum->str, (gssize)wrong_sum->len);
    assert_refused(unchecked, "damaged");
    g_assert_cmpstr(unchecked->flags->str, ==, "wl");
}

static void test_limits(void)
{
    g_autofree char *filler = g_strnfill(LIMIT_MAIL_BYTES + 3 * MIB, 'x');
    g_autoptr(GString) mbox = g_string_new(SEPARATOR MAIL("big"));
    g_string_append(g_string_append(mbox, filler), "\n" TWO_MAILS);
    g_autoptr(Collector) got = collector_of(mbox->str, -1);
    g_assert_cmpstr(collector_subjects(got), ==, "big a b");
    g_assert_cmpstr(got->flags->str, ==, "oww");
    g_assert_cmpuint(strlen(got->mails->pdata[0]), ==, LIMIT_MAIL_BYTES);
    assert_reads(mbox->str + strlen(SEPARATOR), -1, "big", "o");

    g_autoptr(GString) bomb = gzipped(mbox);
    g_autoptr(Collector) stopped = collector_of(bomb->str, (gssize)bomb->len);
    assert_refused(stopped, "limit of 200");
}

static char *random_mail(GRand *random)
{
    static const char *const lines[] = {SEPARATOR, PIPERMAIL, (">" SEPARATOR), ">>From \n",
                                        PATCH,     "From \n", "A: b\n",        "\n",
                                        "F\n",     ">\n"};
    GString *mail = g_string_new("Subject: x\n\n");
    for (int count = g_rand_int_range(random, 0, 12); count > 0; count--) {
        g_autofree char *filler = g_strnfill(g_rand_int_range(random, 0, 40000), 'F');
        g_string_append(mail, lines[g_rand_int_range(random, 0, G_N_ELEMENTS(lines))]);
        if (g_rand_int_range(random, 0, 8) == 0)
            g_string_append_c(g_string_append(mail, filler), '\n');
    }
    return g_string_free(mail, FALSE);
}

static void test_round_trip(void)
{
    static Pattern from_line = PATTERN("(?m)^(>*From )");
    for (guint32 seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) written = list_new(g_free);
        g_autoptr(GString) mbox = g_string_new(NULL);
        while (written->len < 30) {
            g_autofree char *mail = random_mail(random);
            gboolean counted = g_rand_boolean(random);
            char *kept = counted ? g_strdup_printf("Content-Length: %zu\n%s",
                                                   strlen(strstr(mail, "\n\n") + 2), mail)
                                 : g_strdup(mail);
            g_autofree char *escaped = pattern_replace(&from_line, mail, ">\\1");
            g_string_append_printf(mbox, SEPARATOR "%s\n", counted ? kept : escaped);
            g_ptr_array_add(written, kept);
        }
        g_autoptr(Collector) got = collector_of(mbox->str, -1);
        g_assert_cmpuint(got->mails->len, ==, written->len);
        for (guint i = 0; i < written->len; i++)
            g_assert_cmpstr(got->mails->pdata[i], ==, written->pdata[i]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_mime_init();
    g_test_add_func("/forms/separators of every dialect split and give the time", test_separators);
    g_test_add_func("/forms/are told by content", test_forms);
    g_test_add_func("/forms/give the bytes of the mail", test_bytes);
    g_test_add_func("/forms/a file without mail is named with the reason", test_refusals);
    g_test_add_func("/forms/an mbox without its start is read with a warning", test_lost_start);
    g_test_add_func("/forms/a NUL does not end a saved page", test_nul);
    g_test_add_func("/forms/UTF-16 is refused by name", test_utf16);
    g_test_add_func("/forms/gzip is read up to any damage", test_gzip);
    g_test_add_func("/forms/limits are named and stop no other mail", test_limits);
    g_test_add_func("/forms/random mboxes read back as written", test_round_trip);
    return g_test_run();
}
