#include "view/reverts.h"

#include "base/list.h"
#include "store/pulls.h"

#include <stdlib.h>
#include <string.h>

static void revert_free(Revert *revert)
{
    person_free(revert->author);
    g_free(revert);
}

Person *reverts_commit_author(Store *store, const Pull *pull, const Commit *commit)
{
    Person *author = pulls_commit_author(store, commit, pull_number_of_commit(pull, commit));
    if (person_same(author, pull->author))
        person_complete(author, pull->author);
    return author;
}

gboolean reverts_is_own(const Pull *pull, const Person *person)
{
    if (person->login && pull->author->login)
        return g_ascii_strcasecmp(person->login, pull->author->login) == 0;
    return person_same(person, pull->author) ||
           (pull->commit && person_same(person, &(Person){.name = pull->commit->author}));
}

static int compare_reverts(gconstpointer a, gconstpointer b)
{
    const Revert *first = a, *second = b;
    int order = COMPARE(first->commit->time, second->commit->time);
    order = order ? order : strcmp(first->commit->sha, second->commit->sha);
    return order ? order : pull_compare(first->pull, second->pull);
}

/* Whether the revert takes out a reland that has a PR of its own. That PR is then the news. */
static gboolean reverts_other_pull(const Pull *pull, const Commit *revert)
{
    int number = 0;
    EACH (const Commit, reland, pull->outcome.relands)
        if (reland->time <= revert->time)
            number = pull_number_of_commit(pull, reland);
    return number != 0;
}

Reverts *reverts_load(Store *store, const Window *window)
{
    Reverts *reverts = g_new(Reverts, 1);
    *reverts = (Reverts){selection_new(store, window, 0), list_new(revert_free)};
    /* To undo a revert is to land the change again, which is no news for the reverter. */
    g_autoptr(GPtrArray) names = pulls_reverted(store, window);
    EACH (const char, name, names) {
        const Pull *pull = selection_pull(reverts->selection, name);
        EACH (const Commit, commit, pull->outcome.reverts) {
            g_autoptr(Person) author = reverts_commit_author(store, pull, commit);
            if (commit->time < window->since || commit->time >= window_end(window) ||
                reverts_is_own(pull, author) || reverts_other_pull(pull, commit))
                continue;
            Revert revert = {pull, commit, g_steal_pointer(&author)};
            g_ptr_array_add(reverts->list, g_memdup2(&revert, sizeof revert));
        }
    }
    list_sort(reverts->list, compare_reverts);
    return reverts;
}

void reverts_free(Reverts *reverts)
{
    g_ptr_array_unref(reverts->list);
    selection_free(reverts->selection);
    g_free(reverts);
}

gboolean reverts_match(const Filter *filter, const Revert *revert)
{
    if (!(filter_has(filter, FILTER_AUTHOR) || filter_has(filter, FILTER_PR)) ||
        filter_has(filter, FILTER_KIND))
        return FALSE;
    /* Filters match reports, so this stands for the one that the PR might have had. */
    g_autoptr(Report) report = report_new();
    report->pr = revert->pull->number;
    EACH (const char, file, revert->pull->files) {
        g_autofree char *project = g_strndup(file, strcspn(file, "/"));
        list_add_string_once(report->tags, project);
    }
    return filter_matches(filter, report, revert->pull, VERDICT_LIKELY);
}
