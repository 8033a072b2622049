#include "view/reverts.h"

#include "base/list.h"
#include "store/changes.h"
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
    g_autoptr(Person) pushed = changes_author(store, commit);
    person_complete(author, pushed);
    if (person_same(author, pull->author))
        person_complete(author, pull->author);
    return author;
}

static gboolean is_by(const Pull *pull, const Person *person)
{
    /* A commit's mail may spell the name otherwise than GitHub does. */
    Person merged = {pull->commit ? pull->commit->author : NULL, pull->author->login,
                     pull->author->address};
    return person_same(person, pull->author) || person_same(person, &merged);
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
        EACH (const Commit, commit, pull->related) {
            gboolean is_partial = commit->intent.action == ACTION_REVERT &&
                                  g_ptr_array_find(pull->outcome.fixes, commit, NULL);
            if (!is_partial && !g_ptr_array_find(pull->outcome.reverts, commit, NULL))
                continue;
            g_autoptr(Person) author = reverts_commit_author(store, pull, commit);
            if (commit->time < window->since || commit->time >= window_end(window) ||
                is_by(pull, author) || reverts_other_pull(pull, commit))
                continue;
            Revert revert = {pull, commit, g_steal_pointer(&author), is_partial};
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
    return (filter_has(filter, FILTER_AUTHOR) || filter_has(filter, FILTER_PR)) &&
           filter_matches_change(filter, NULL, revert->pull, VERDICT_LIKELY);
}
