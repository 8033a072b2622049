#include "model/mail_counts.h"

#include "base/text.h"

const char *const mail_counts_names[] = {"reports",   "commits", "prs", "comments",
                                         "set_aside", "other",   NULL};

CountedType mail_counts_type_of(const ParsedMail *parsed)
{
    if (parsed->report)
        return COUNTED_REPORT;
    if (parsed->commit)
        return COUNTED_COMMIT;
    if (parsed->event && parsed->event->kind == EVENT_COMMENT)
        return COUNTED_COMMENT;
    return parsed->problem ? COUNTED_SET_ASIDE : COUNTED_PULL;
}

gint64 mail_counts_total(const MailCounts *counts)
{
    gint64 total = 0;
    for (int type = 0; type < COUNTED_TYPES; type++)
        total += counts->of[type];
    return total;
}

char *mail_counts_describe(const MailCounts *counts)
{
    static const char *const words[COUNTED_TYPES][2] = {
        {"report", "reports"},   {"commit", "commits"},      {"about a PR", "about PRs"},
        {"comment", "comments"}, {"set aside", "set aside"}, {"other", "other"},
    };
    gint64 total = mail_counts_total(counts);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT " mail%s", total, text_plural(total));
    for (int type = 0; total && type < COUNTED_TYPES; type++)
        g_string_append_printf(text, "%s %" G_GINT64_FORMAT " %s", type ? "," : ":",
                               counts->of[type], words[type][counts->of[type] != 1]);
    return g_string_free(text, FALSE);
}
