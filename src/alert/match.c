#include "alert/match.h"

#include "base/list.h"

static gboolean follows_machines(const Filter *filter)
{
    return (filter_has(filter, FILTER_BUILDER) || filter_has(filter, FILTER_WORKER)) &&
           !filter_has(filter, FILTER_AUTHOR) && !filter_has(filter, FILTER_PR);
}

static gboolean follows_any(const Filter *filter, const GPtrArray *people)
{
    EACH (const char, pattern, filter->values[FILTER_AUTHOR])
        EACH (const Person, person, people)
            if (person_matches(person, pattern))
                return TRUE;
    return FALSE;
}

/* Being one of several on a build's blame list does not make a breakage someone's own. */
static gboolean follows_culprit(const Filter *filter, const Report *report, const Pull *culprit)
{
    if (!filter_has(filter, FILTER_AUTHOR))
        return TRUE;
    if (!culprit)
        return report->blamed->len == 1;
    g_autoptr(GPtrArray) people = g_ptr_array_new();
    g_ptr_array_add(people, culprit->author);
    g_ptr_array_extend(people, culprit->contributors, NULL, NULL);
    return follows_any(filter, people);
}

/* Its owner has asked Buildbot to tell no author of its failures. */
static gboolean is_silent(const Selection *selection, const Report *report)
{
    const BuilderState *builder = selection_builder(selection, report->builder);
    return builder && list_has_string(builder->tags, "silent");
}

Choice alert_match_report(const Report *report, const Failure *failure, gconstpointer data)
{
    const AlertReader *reader = data;
    Choice choice = CHOICE_SKIP;
    EACH (const Rule, rule, reader->recipient->rules) {
        if (!rule->alert || report->time < rule->floor)
            continue;
        Choice match = digest_match(rule->filter, report, failure);
        if (match != CHOICE_SKIP && follows_machines(rule->filter))
            choice = MAX(choice, CHOICE_TAKE);
        else if (match != CHOICE_SKIP && failure->verdict == VERDICT_LIKELY &&
                 follows_culprit(rule->filter, report, failure_incident(failure)->culprit) &&
                 !is_silent(reader->selection, report))
            choice = MAX(choice, match);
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
