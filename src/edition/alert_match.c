#include "edition/alert_match.h"

#include "base/list.h"
#include "store/alerts.h"

static gboolean was_learned_in_time(Store *store, const Incident *incident)
{
    gint64 first_stored = G_MAXINT64;
    EACH (const Report, report, incident->reports)
        first_stored = MIN(first_stored, report->serial);
    return alerts_arrival(store, first_stored) <= incident->first + ALERT_MAX_AGE;
}

GPtrArray *alert_match_urgent(const Context *context, const Analysis *analysis)
{
    g_autoptr(GHashTable) urgent = g_hash_table_new(NULL, NULL);
    EACH (Incident, incident, analysis->incidents)
        if ((incident->verdict == VERDICT_LIKELY || incident->verdict == VERDICT_MACHINE) &&
            incident->state == STATE_OPEN && incident->last >= context->now - ALERT_MAX_AGE &&
            was_learned_in_time(context->store, incident))
            g_hash_table_add(urgent, incident);
    GPtrArray *failures = g_ptr_array_new();
    EACH (Failure, failure, analysis->failures)
        if (g_hash_table_contains(urgent, failure_incident(failure)))
            g_ptr_array_add(failures, failure);
    return failures;
}

static gboolean follows_machines(const Filter *filter)
{
    return (filter_has(filter, FILTER_BUILDER) || filter_has(filter, FILTER_WORKER)) &&
           !filter_has(filter, FILTER_AUTHOR) && !filter_has(filter, FILTER_PR);
}

/* Being one of several on a build's blame list does not make a breakage someone's own. */
static Choice match_culprit(const Filter *filter, const Report *report, const Failure *failure)
{
    g_autoptr(GPtrArray) nobody = g_ptr_array_new();
    Report without_blame = *report;
    without_blame.blamed = nobody;
    gboolean names_culprit = report->blamed->len == 1 && !failure_incident(failure)->culprit;
    return digest_match(filter, names_culprit || !report->blamed->len ? report : &without_blame,
                        failure);
}

Choice alert_match_report(const Report *report, const Failure *failure, gconstpointer data)
{
    const Recipient *recipient = data;
    Choice choice = CHOICE_SKIP;
    EACH (const Rule, rule, recipient->rules) {
        if (!rule->alert || report->time < rule->floor)
            continue;
        if (follows_machines(rule->filter))
            choice = MAX(choice, MIN(digest_match(rule->filter, report, failure), CHOICE_TAKE));
        else if (failure_verdict(failure) == VERDICT_LIKELY)
            choice = MAX(choice, match_culprit(rule->filter, report, failure));
    }
    return choice;
}

gboolean alert_match_revert(const Recipient *recipient, const Revert *revert)
{
    EACH (const Rule, rule, recipient->rules)
        if (rule->alert && revert->commit->time >= rule->floor &&
            reverts_match(rule->filter, revert))
            return !alert_match_is_reader(recipient, revert->pull, revert->author);
    return FALSE;
}

/* A subscriber who follows several authors could be any of them, and is then taken for the PR's. */
gboolean alert_match_is_reader(const Recipient *recipient, const Pull *pull, const Person *person)
{
    int matching = 0, others = 0;
    EACH (const Rule, rule, recipient->rules) {
        EACH (const char, pattern, rule->filter->values[FILTER_AUTHOR]) {
            if (person_matches(person, pattern))
                matching++;
            else
                others++;
        }
    }
    return person_same(person, &(Person){.address = recipient->address}) ||
           (matching && (!others || reverts_is_own(pull, person)));
}
