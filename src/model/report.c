#include "model/report.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define URL_MAX_BYTES 500

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->tags = list_new(g_free);
    report->authors = list_new(person_free);
    report->blamed = list_new(person_free);
    report->causes = list_new(cause_free);
    return report;
}

void report_free(Report *report)
{
    g_free(report->master);
    g_free(report->builder);
    g_free(report->url);
    g_free(report->worker);
    g_free(report->project);
    g_free(report->step);
    g_free(report->pr_url);
    g_free(report->title);
    g_ptr_array_unref(report->tags);
    g_ptr_array_unref(report->authors);
    g_ptr_array_unref(report->blamed);
    g_free(report->log);
    g_ptr_array_unref(report->causes);
    g_free(report->log_url);
    g_free(report->recovery.url);
    g_free(report);
}

const Cause *report_main_cause(const Report *report)
{
    return report->causes->pdata[0];
}

int report_compare(gconstpointer a, gconstpointer b)
{
    const Report *first = a, *second = b;
    int order = COMPARE(first->time, second->time);
    order = order ? order : strcmp(first->builder, second->builder);
    order = order ? order : COMPARE(first->number, second->number);
    return order ? order : strcmp(first->master, second->master);
}

char *report_master(const char *url)
{
    static Pattern parts = PATTERN("(?i)^https?://([^/#?]+?)(?::80|:443)?(/[^#?]*?)?"
                                   "(?:/api/v2|/builders/[^#?]*)?/*(?:[#?]|$)");
    g_autoptr(GMatchInfo) match = strlen(url) <= URL_MAX_BYTES ? pattern_match(&parts, url) : NULL;
    if (!match)
        return NULL;
    g_autofree char *host = pattern_group(match, 1);
    g_autofree char *lower_host = g_ascii_strdown(host, -1);
    g_autofree char *path = pattern_group(match, 2);
    gboolean at_root = !path || strcmp(path, "/") == 0 || g_str_has_prefix(path, "/builders/") ||
                       g_str_has_prefix(path, "/api/v2");
    return g_strconcat(lower_host, at_root ? "" : path, "/", NULL);
}

char *report_parse_url(const char *url, char **builder, gint64 *number)
{
    static Pattern build =
        PATTERN("^https?://\\S*?[#/]builders/([^/\\s]+)/builds/(\\d{1,15})(?!\\d)");
    g_autofree char *start = g_strndup(url, URL_MAX_BYTES);
    g_autoptr(GMatchInfo) match = pattern_match(&build, start);
    g_autofree char *plain = match ? pattern_group(match, 0) : NULL;
    if (!text_is_web_url(plain))
        return NULL;
    if (builder)
        *builder = pattern_group(match, 1);
    if (number)
        *number = pattern_number(match, 2);
    return g_steal_pointer(&plain);
}
