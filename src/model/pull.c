#include "model/pull.h"

#include "base/list.h"

PullFacts *pull_facts_new(int number, FactsOrigin origin)
{
    PullFacts *facts = g_new(PullFacts, 1);
    *facts = (PullFacts){.number = number, .origin = origin, .files = list_new(g_free)};
    return facts;
}

void pull_facts_free(PullFacts *facts)
{
    g_clear_pointer(&facts->author, person_free);
    g_free(facts->message);
    g_ptr_array_unref(facts->files);
    g_free(facts->title);
    g_clear_pointer(&facts->keys, g_ptr_array_unref);
    g_free(facts);
}

void pull_records_clear(PullRecords *records)
{
    g_free(records->repository);
    g_free(records->title);
    g_free(records->url);
    g_ptr_array_unref(records->facts);
    g_ptr_array_unref(records->reply_to);
}

PullOutcome pull_outcome_new(void)
{
    return (PullOutcome){
        .reverts = g_ptr_array_new(), .relands = g_ptr_array_new(), .fixes = g_ptr_array_new()};
}

void pull_outcome_clear(PullOutcome *outcome)
{
    g_clear_pointer(&outcome->reverts, g_ptr_array_unref);
    g_clear_pointer(&outcome->relands, g_ptr_array_unref);
    g_clear_pointer(&outcome->fixes, g_ptr_array_unref);
}

Pull *pull_new(int number)
{
    Pull *pull = g_new0(Pull, 1);
    pull->number = number;
    pull->author = person_new(NULL, NULL, NULL);
    pull->contributors = list_new(person_free);
    pull->files = list_new(g_free);
    pull->related = g_ptr_array_new();
    pull->outcome = pull_outcome_new();
    pull->proposals = list_new(commit_free);
    return pull;
}

void pull_free(Pull *pull)
{
    g_free(pull->repository);
    g_free(pull->title);
    g_free(pull->url);
    g_free(pull->message);
    person_free(pull->author);
    g_free(pull->author_key);
    g_ptr_array_unref(pull->contributors);
    g_ptr_array_unref(pull->files);
    commit_intent_clear(&pull->intent);
    g_ptr_array_unref(pull->related);
    pull_outcome_clear(&pull->outcome);
    g_clear_pointer(&pull->last_comment, pull_event_free);
    g_ptr_array_unref(pull->proposals);
    g_free(pull);
}

gboolean pull_is_change(const Pull *pull)
{
    return pull->number || pull->commit;
}

char *pull_name(const Pull *pull)
{
    return !pull->number && pull->commit ? g_strdup(pull->commit->sha)
                                         : pull_name_of(pull->repository, pull->number);
}

char *pull_name_of(const char *repository, int number)
{
    return number ? g_strdup_printf("%s#%d", repository ? repository : "", number) : g_strdup("");
}

int pull_compare(gconstpointer a, gconstpointer b)
{
    const Pull *first = a, *second = b;
    int order = g_strcmp0(first->repository, second->repository);
    return order ? order : COMPARE(first->number, second->number);
}

int pull_number_of_commit(const Pull *pull, const Commit *commit)
{
    const GPtrArray *undoing[] = {pull->outcome.reverts, pull->outcome.relands};
    for (gsize i = 0; i < G_N_ELEMENTS(undoing); i++)
        EACH (const Commit, earlier, undoing[i])
            if (earlier != commit && earlier->time <= commit->time && earlier->pr == commit->pr)
                return 0;
    return commit->pr == pull->number ? 0 : commit->pr;
}
