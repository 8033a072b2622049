#include "base/error.h"
#include "base/html.h"
#include "base/list.h"
#include "base/moment.h"
#include "source/archive/archive_period.h"
#include "source/imap/imap_url.h"

static void test_imap_urls(void)
{
    static const char *const cases[][2] = {
        {"imaps://mail.example.org", "tls mail.example.org 993 INBOX"},
        {"imap://mail.example.org/", "starttls mail.example.org 143 INBOX"},
        {"IMAPS://ada@[::1]:1993/Lists/llvm/", "tls ::1 1993 Lists/llvm"},
        {"imaps://h/[Gmail]/All%20Mail", "tls h 993 [Gmail]/All Mail"},
        {"imaps://h/#shared/100% R&D?", "tls h 993 #shared/100% R&-D?"},
        {"imaps://h/Entw%C3%BCrfe", "tls h 993 Entw&APw-rfe"},
        {"imaps://h/台北/日本語", "tls h 993 &U,BTFw-/&ZeVnLIqe-"},
        {"imaps://h/a%0D%0Ab", "tls h 993 a&AA0ACg-b"},
        {"imaps://h/%FF", NULL},
        {"imaps://h:99999/INBOX", NULL},
        {"imaps:///INBOX", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(ImapUrl) url = {0};
        g_autoptr(GError) error = NULL;
        g_autofree char *shown = NULL;
        if (imap_url_parse(cases[i][0], &url, &error))
            shown = g_strdup_printf("%s %s %d %s", url.starttls ? "starttls" : "tls", url.host,
                                    url.port, url.encoded_folder);
        else
            g_assert_error(error, BOTDIGEST_ERROR, ERROR_CONFIG);
        g_assert_cmpstr(shown, ==, cases[i][1]);
    }
}

static void test_periods(void)
{
    g_auto(GStrv) links = html_links(
        "<A href=\"Week-of-Mon-20260302.txt.gz\"> <a HREF='./2026-February.txt'>"
        "<a href=/pipermail/list/2025q4.txt> <a href=\"https://example.org/pipermail/list/2024.txt\">"
        "<a href=\"20260310.txt\"> <a href=\"2026-February.txt.gz\">"
        "<a href=\"../other/2020.txt\"> <a href=\"https://example.com/pipermail/list/2021.txt\">"
        "<a href=\"2022/../../2022.txt\"> <a href=\"2026-Smarch.txt\"> <a href=\"20261340.txt\">");
    g_autoptr(GPtrArray) periods =
        archive_period_list(links, "https://example.org/pipermail/list/");
    g_autoptr(GString) shown = g_string_new(NULL);
    EACH (const ArchivePeriod, period, periods) {
        g_autofree char *start = moment_format(period->start, NULL, "%F");
        g_string_append_printf(shown, "%s+%d%s ", start, (int)((period->end - period->start) / DAY),
                               period->gzipped ? "z" : "");
    }
    g_assert_cmpstr(shown->str, ==,
                    "2024-01-01+366 2025-10-01+92 2026-02-01+28 2026-03-02+7z 2026-03-10+1 ");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/imap/URLs give the server and the folder", test_imap_urls);
    g_test_add_func("/pipermail/the index gives the periods below it", test_periods);
    return g_test_run();
}
