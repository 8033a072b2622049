#include "alert/role.h"

#include "base/list.h"

#include <string.h>

static gboolean names_exactly(const Filter *filter, FilterKey key)
{
    EACH (const char, pattern, filter->values[key])
        if (!strpbrk(pattern, "*?"))
            return TRUE;
    return FALSE;
}

/* For a rule that matches. `people` (const Person *) are the change's, besides `author`. */
static AlertRole role_by_rule(const Recipient *reader, const Filter *filter, const Person *author,
                              const GPtrArray *people)
{
    gboolean is_own = recipient_is_person(reader, author);
    EACH (const Person, person, people)
        is_own |= recipient_is_person(reader, person);
    if (is_own)
        return ROLE_AUTHOR;
    return names_exactly(filter, FILTER_AUTHOR) || names_exactly(filter, FILTER_PR) ? ROLE_COLLEAGUE
                                                                                    : ROLE_FOLLOWER;
}

/* Its owner has asked Buildbot to tell no author of its failures. */
static gboolean is_silent(const Selection *selection, const Report *report)
{
    const BuilderState *builder = selection_builder(selection, report->builder);
    return builder && list_has_string(builder->tags, "silent");
}

/* Returns the first report of the breakage that makes the rule match the change, or NULL. */
static const Report *find_match(const Filter *filter, const Selection *selection,
                                const Incident *incident, const Pull *change)
{
    EACH (const Report, report, incident->reports) {
        /* Being one of several on a blame list does not make a breakage someone's own. */
        gboolean is_shared =
            !change && filter_has(filter, FILTER_AUTHOR) && report->blamed->len != 1;
        if (!is_shared &&
            filter_matches_change(filter, report, change ? change : incident->lead->pull,
                                  incident->verdict) &&
            !is_silent(selection, report))
            return report;
    }
    return NULL;
}

AlertRole role_in_breakage(const Recipient *reader, const Selection *selection,
                           const Incident *incident, const Pull *change)
{
    AlertRole role = ROLE_NONE;
    EACH (const Rule, rule, reader->rules) {
        const Filter *filter = rule->filter;
        if (!rule->alert || filter_is_owners(filter) ||
            (change && !filter_follows_change(filter, change)))
            continue;
        const Report *report = find_match(filter, selection, incident, change);
        const Pull *pull = change ? change : incident->lead->pull;
        AlertRole own = report ? role_by_rule(reader, filter, pull->author,
                                              change ? change->contributors : report->blamed)
                               : ROLE_NONE;
        role = MAX(role, own);
    }
    return role;
}

AlertRole role_in_revert(const Recipient *reader, const Revert *revert)
{
    AlertRole role = ROLE_NONE;
    const Pull *pull = revert->pull;
    EACH (const Rule, rule, reader->rules) {
        if (rule->alert && revert->commit->time >= rule->floor &&
            reverts_match(rule->filter, revert)) {
            AlertRole own = role_by_rule(reader, rule->filter, pull->author, pull->contributors);
            role = MAX(role, own);
        }
    }
    return role && !recipient_is_person(reader, revert->author) ? role : ROLE_NONE;
}

GHashTable *role_own_builders(const Recipient *reader, const Incident *incident,
                              const GPtrArray *reports)
{
    GHashTable *names = NULL;
    EACH (const Rule, rule, reader->rules) {
        for (guint i = 0; rule->alert && filter_is_owners(rule->filter) && i < reports->len; i++) {
            const Report *report = reports->pdata[i];
            if (!filter_matches_change(rule->filter, report, incident->lead->pull,
                                       incident->verdict))
                continue;
            names = names ? names : g_hash_table_new(g_str_hash, g_str_equal);
            g_hash_table_add(names, report->builder);
        }
    }
    return names;
}

gboolean role_owns_builder(const Recipient *reader, const char *builder, const GPtrArray *workers)
{
    EACH (const Rule, rule, reader->rules)
        if (rule->alert && filter_is_owners(rule->filter) &&
            filter_matches_builder(rule->filter, builder, workers))
            return TRUE;
    return FALSE;
}
