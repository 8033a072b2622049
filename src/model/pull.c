#include "model/pull.h"

#include "base/list.h"

#include <string.h>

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
    g_free(facts);
}

void pull_records_clear(PullRecords *records)
{
    g_free(records->title);
    g_free(records->url);
    g_ptr_array_unref(records->facts);
    g_ptr_array_unref(records->reply_to);
}

Pull *pull_new(int number)
{
    Pull *pull = g_new0(Pull, 1);
    pull->number = number;
    pull->author = person_new(NULL, NULL, NULL);
    pull->contributors = list_new(person_free);
    pull->files = list_new(g_free);
    pull->related = g_ptr_array_new();
    pull->reverts = g_ptr_array_new();
    pull->relands = g_ptr_array_new();
    pull->fixes = g_ptr_array_new();
    return pull;
}

void pull_free(Pull *pull)
{
    g_free(pull->title);
    g_free(pull->url);
    g_free(pull->message);
    person_free(pull->author);
    g_ptr_array_unref(pull->contributors);
    g_ptr_array_unref(pull->files);
    commit_intent_clear(&pull->intent);
    g_ptr_array_unref(pull->related);
    g_ptr_array_unref(pull->reverts);
    g_ptr_array_unref(pull->relands);
    g_ptr_array_unref(pull->fixes);
    g_free(pull);
}

const char *pull_changed_file(const Pull *pull, const char *path)
{
    if (!path || !*path)
        return NULL;
    gsize length = strlen(path);
    EACH (const char, file, pull->files) {
        gsize file_length = strlen(file);
        /* Windows builders change the letter case of paths. */
        if (file_length >= length && g_ascii_strcasecmp(file + file_length - length, path) == 0 &&
            (file_length == length || file[file_length - length - 1] == '/'))
            return file;
    }
    return NULL;
}
