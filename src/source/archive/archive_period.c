#include "source/archive/archive_period.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

static gboolean set_span(ArchivePeriod *period, gint64 year, gint64 month, gint64 day, int months,
                         int days)
{
    g_autoptr(GDateTime) start = g_date_time_new_utc((int)year, (int)month, (int)day, 0, 0, 0);
    g_autoptr(GDateTime) end = start ? g_date_time_add_full(start, 0, months, days, 0, 0, 0) : NULL;
    if (!end)
        return FALSE;
    period->start = g_date_time_to_unix(start);
    period->end = g_date_time_to_unix(end);
    return TRUE;
}

static gboolean read_span(ArchivePeriod *period)
{
    static const char *const months[] = {"January",  "February", "March",  "April",     "May",
                                         "June",     "July",     "August", "September", "October",
                                         "November", "December", NULL};
    static Pattern name =
        PATTERN("^(Week-of-Mon-)?(\\d{4})(?:(\\d\\d)(\\d\\d)|-([A-Za-z]+)|q([1-4]))?\\z");
    enum { WEEKLY = 1, YEAR, MONTH, DAY_OF_MONTH, MONTH_NAME, QUARTER };
    g_autoptr(Match) match = pattern_match(&name, period->name);
    if (!match)
        return FALSE;
    g_autofree char *weekly = pattern_group(match, WEEKLY);
    g_autofree char *month_name = pattern_group(match, MONTH_NAME);
    gint64 year = pattern_number(match, YEAR), quarter = pattern_number(match, QUARTER);
    gint64 month = pattern_number(match, MONTH), day = pattern_number(match, DAY_OF_MONTH);
    if (weekly || month || day)
        return set_span(period, year, month, day, 0, weekly ? 7 : 1);
    if (month_name)
        return set_span(period, year, text_choice(month_name, months) + 1, 1, 1, 0);
    return quarter ? set_span(period, year, quarter * 3 - 2, 1, 3, 0)
                   : set_span(period, year, 1, 1, 12, 0);
}

/* Returns NULL unless `file` is the name of a period with .txt or .txt.gz. */
static ArchivePeriod *period_from_file(const char *file)
{
    static Pattern stem = PATTERN("^([\\w-]{1,40})\\.txt(?:\\.gz)?\\z");
    ArchivePeriod period = {pattern_capture(&stem, file, 1),
                            .gzipped = g_str_has_suffix(file, ".gz")};
    if (period.name && read_span(&period))
        return g_memdup2(&period, sizeof period);
    g_free(period.name);
    return NULL;
}

static void period_free(ArchivePeriod *period)
{
    g_free(period->name);
    g_free(period);
}

static int compare_periods(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const ArchivePeriod *)a)->start, ((const ArchivePeriod *)b)->start);
}

GPtrArray *archive_period_list(GStrv links, const char *base)
{
    GPtrArray *periods = list_new(period_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *folder = g_uri_resolve_relative(base, ".", G_URI_FLAGS_ENCODED, NULL);
    for (char **link = links; *link; link++) {
        g_autofree char *url = g_uri_resolve_relative(base, *link, G_URI_FLAGS_ENCODED, NULL);
        gboolean is_inside = url && folder && g_str_has_prefix(url, folder);
        ArchivePeriod *period = is_inside ? period_from_file(url + strlen(folder)) : NULL;
        if (period && !g_hash_table_contains(seen, period->name)) {
            g_hash_table_add(seen, period->name);
            g_ptr_array_add(periods, period);
        } else if (period) {
            period_free(period);
        }
    }
    list_sort(periods, compare_periods);
    return periods;
}
