#include "judge/filing.h"

#include "base/list.h"

#include <string.h>

static gboolean is_outweighed(JudgedCause current, JudgedCause other)
{
    /* A machine fault explains whatever else failed, and a generic cause proves nothing. */
    if (current.verdict == VERDICT_MACHINE || other.is_vague)
        return FALSE;
    return other.verdict < current.verdict ||
           (other.verdict == current.verdict && other.urgency < current.urgency);
}

static void add_filing(GPtrArray *filings, Filing filing)
{
    g_ptr_array_add(filings, g_memdup2(&filing, sizeof filing));
}

/* The reports on a PR may be of its reland, whose failure is another one. */
static char *failure_key(const JudgedCause *main_cause)
{
    return g_strjoin(" ", main_cause->cause, main_cause->pull, NULL);
}

/* Whether a report on `pull` shows the breakage of another change, such as its reland. */
static gboolean is_anothers(const JudgedCause *cause, const char *pull)
{
    return cause->verdict <= VERDICT_UNCLEAR && *cause->pull && strcmp(cause->pull, pull) != 0;
}

static JudgedCause as_seen_from(const JudgedCause *cause, const char *pull)
{
    JudgedCause seen = *cause;
    if (is_anothers(cause, pull)) {
        seen.verdict = VERDICT_INHERITED;
        seen.urgency = URGENCY_INHERITED;
    }
    return seen;
}

/* A breakage is filed under its culprit's PR, and otherwise with the builds that have none. */
static void file_under_culprit(GPtrArray *filings, const JudgedCause *cause)
{
    const char *pull = cause->is_culprit && strchr(cause->pull, '#') ? cause->pull : "";
    add_filing(filings, (Filing){cause, cause, pull, filings->len > 0, cause->verdict});
}

GPtrArray *filing_of_pull(const char *pull, const GPtrArray *causes)
{
    GPtrArray *filings = list_new(g_free);
    g_autoptr(GHashTable) deciding = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const JudgedCause *main_cause = NULL;
    EACH (const JudgedCause, cause, causes) {
        if (!main_cause || main_cause->report != cause->report) {
            main_cause = cause;
            add_filing(filings, (Filing){.shown = cause, .pull = pull});
        }
        const Filing *last = filings->pdata[filings->len - 1];
        if (is_anothers(cause, pull) &&
            !(last->is_further && g_str_equal(last->shown->pull, cause->pull)))
            file_under_culprit(filings, cause);
        g_autofree char *key = failure_key(main_cause);
        const JudgedCause *current = g_hash_table_lookup(deciding, key);
        if (!current || is_outweighed(as_seen_from(current, pull), as_seen_from(cause, pull)))
            g_hash_table_insert(deciding, g_steal_pointer(&key), (gpointer)cause);
    }
    EACH (Filing, filing, filings) {
        if (filing->is_further)
            continue;
        g_autofree char *key = failure_key(filing->shown);
        filing->deciding = g_hash_table_lookup(deciding, key);
        filing->verdict = as_seen_from(filing->deciding, pull).verdict;
    }
    return filings;
}

static gboolean is_undecided(const JudgedCause *cause)
{
    return cause->candidates && !*cause->pull;
}

/* One mistake can fail many tests of a step, and among many tests chance puts some other commit
 * ahead. Only a common culprit ties two steps together. */
static gboolean explains(const JudgedCause *known, const JudgedCause *other)
{
    if (known->verdict >= VERDICT_RECURRING)
        return known->verdict == VERDICT_MACHINE;
    if (!g_str_equal(other->step, known->step) || (*other->pull && !other->singled_by_rank))
        return *other->pull && g_str_equal(other->pull, known->pull);
    g_autofree char *position = g_strdup_printf(" %" G_GINT64_FORMAT " ", known->position);
    return !other->candidates || is_undecided(known) || strstr(other->candidates, position);
}

static gboolean is_explained(const GPtrArray *filings, const JudgedCause *cause)
{
    EACH (const Filing, known, filings)
        if (known->shown == cause || explains(known->shown, cause))
            return TRUE;
    return cause->verdict >= VERDICT_RECURRING || cause->is_vague;
}

GPtrArray *filing_of_batch(const GPtrArray *causes)
{
    const JudgedCause *first = causes->pdata[0];
    EACH (const JudgedCause, other, causes)
        if (is_outweighed(*first, *other) &&
            (is_undecided(first) || g_str_equal(other->pull, first->pull) ||
             !explains(first, other)))
            first = other;
    GPtrArray *filings = list_new(g_free);
    file_under_culprit(filings, first);
    /* Those with a culprit come first, because they may explain the others. */
    for (int has_culprit = TRUE; has_culprit >= FALSE; has_culprit--)
        EACH (const JudgedCause, other, causes)
            if ((*other->pull != '\0') == has_culprit && !is_explained(filings, other))
                file_under_culprit(filings, other);
    return filings;
}
