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
    g_free(records->repository);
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
    g_free(pull->repository);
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

/* Windows builders change the letter case of paths. */
static gboolean ends_with_path(const char *whole, const char *end)
{
    gsize whole_length = strlen(whole), length = strlen(end);
    return whole_length >= length && g_ascii_strcasecmp(whole + whole_length - length, end) == 0 &&
           (whole_length == length || whole[whole_length - length - 1] == '/');
}

const char *pull_changed_file(const Pull *pull, const char *path)
{
    if (!path || !*path)
        return NULL;
    EACH (const char, file, pull->files)
        if (ends_with_path(file, path))
            return file;
    return NULL;
}

/* The path may still be in a checkout that was not recognised. It then ends in a whole path of the
 * repository. */
static const char *changed_outside_path(const Pull *pull, const char *path)
{
    EACH (const char, file, pull->files)
        if (strchr(file, '/') && ends_with_path(path, file))
            return file;
    return NULL;
}

const char *pull_changed_cause(const Pull *pull, const Cause *cause)
{
    const char *file = cause->outside_path ? changed_outside_path(pull, cause->outside_path)
                                           : pull_changed_file(pull, cause->file);
    return file ? file : pull_changed_file(pull, cause->test_file);
}
