#include "judge/pull_summary.h"

#include "base/list.h"
#include "mail/intent.h"

#include <string.h>

/* A revert that was pushed directly may end in the number of the PR that it reverts. */
static const Commit *find_merge(const char *title, const GPtrArray *numbered,
                                const char *repository)
{
    EACH (const Commit, commit, numbered) {
        if (!commit_is_undoing(commit) || g_strcmp0(commit->title, title) == 0)
            return commit;
        g_auto(Intent) by_title = intent_parse(title, NULL, repository);
        if (by_title.action == commit->intent.action)
            return commit;
    }
    return NULL;
}

void pull_summary_add_contributor(Pull *pull, const Person *person)
{
    EACH (Person, known, pull->contributors) {
        if (person_same(known, person) &&
            (!known->address || !person->address || strcmp(known->address, person->address) == 0)) {
            person_complete(known, person);
            return;
        }
    }
    g_ptr_array_add(pull->contributors, person_new(person->name, person->login, person->address));
}

/* Of the commits' authors, one who is known to be someone else must not lend the PR a name. */
static void complete_author(Pull *pull)
{
    g_autoptr(Person) merged = person_new(pull->commit ? pull->commit->author : NULL, NULL, NULL);
    if (!pull->author->name || strchr(pull->author->name, '?'))
        person_complete(pull->author, merged);
    EACH (const Person, person, pull->contributors)
        if (!pull->author->name || strchr(pull->author->name, '?') ||
            person_same(pull->author, person))
            person_complete(pull->author, person);
}

static void add_files(Pull *pull, const GPtrArray *files)
{
    EACH (const char, file, files)
        g_ptr_array_add(pull->files, g_strdup(file));
}

/* One whole list makes up for those that were cut. */
static void add_mailed_files(Pull *pull, const GPtrArray *all_facts)
{
    gboolean is_whole = FALSE;
    EACH (const PullFacts, facts, all_facts) {
        is_whole |= commit_files_are_whole(facts->files);
        EACH (const char, file, facts->files)
            if (strcmp(file, COMMIT_MORE_FILES) != 0)
                list_add_string_once(pull->files, file);
    }
    if (pull->files->len && !is_whole)
        g_ptr_array_add(pull->files, g_strdup(COMMIT_MORE_FILES));
}

Pull *pull_summary_new(const PullRecords *records, const GPtrArray *numbered,
                       const char *project_repository)
{
    Pull *pull = pull_new(records->number);
    pull->repository = g_strdup(records->repository);
    const char *repository = pull->repository ? pull->repository : project_repository;
    const Commit *merge = pull->commit =
        pull->repository ? NULL : find_merge(records->title, numbered, repository);
    pull->title = g_strdup(records->title || !merge ? records->title : merge->title);
    pull->url = g_strdup(records->url);
    pull->first_report = records->first_report;
    EACH (const PullFacts, facts, records->facts) {
        if (facts->origin != ORIGIN_UPDATED)
            person_complete(pull->author, facts->author);
        pull_summary_add_contributor(pull, facts->author);
        if (!pull->message)
            pull->message = g_strdup(facts->message);
    }
    EACH (const Person, person, records->reply_to)
        pull_summary_add_contributor(pull, person);
    complete_author(pull);
    if (merge)
        add_files(pull, merge->files);
    else
        add_mailed_files(pull, records->facts);
    pull->intent = intent_parse(pull->title, merge ? merge->message : pull->message, repository);
    return pull;
}
