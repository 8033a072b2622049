#include "view/reverts.h"

#include "base/list.h"
#include "base/pattern.h"
#include "mail/intent.h"
#include "store/commits.h"
#include "store/pulls.h"
#include "view/load_pull.h"

#include <stdlib.h>
#include <string.h>

#define PULLS_MAX 50 /* for one commit */

static void revert_free(Revert *revert)
{
    person_free(revert->author);
    g_free(revert);
}

Person *reverts_commit_author(Store *store, const Pull *pull, const Commit *commit)
{
    Person *author = person_new(commit->author, NULL, NULL);
    int number = pull_number_of_commit(pull, commit);
    if (number) {
        g_auto(PullRecords) records = pulls_get(store, NULL, number);
        EACH (const PullFacts, facts, records.facts)
            if (facts->origin != ORIGIN_UPDATED)
                person_complete(author, facts->author);
    }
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

static void add_number(GPtrArray *numbers, int number)
{
    if (number && numbers->len < PULLS_MAX &&
        !g_ptr_array_find(numbers, GINT_TO_POINTER(number), NULL))
        g_ptr_array_add(numbers, GINT_TO_POINTER(number));
}

/* Takes `shas`. */
static void add_numbers_of_commits(GPtrArray *numbers, Store *store, GPtrArray *shas)
{
    EACH (const char, sha, shas) {
        g_autoptr(Commit) commit = commits_get(store, sha);
        add_number(numbers, commit ? commit->pr : 0);
    }
    g_ptr_array_unref(shas);
}

static void add_numbers_of_targets(GPtrArray *numbers, Store *store, const GPtrArray *targets)
{
    EACH (const char, target, targets) {
        if (*target == '#')
            add_number(numbers, (int)strtol(target + 1, NULL, 10));
        else if (commit_target_is_sha(target))
            add_numbers_of_commits(numbers, store, commits_starting_with(store, target));
    }
}

/* The numbers of the PRs that the commit may revert, by the most exact way in which it names any.
 */
static GPtrArray *candidates_of(Store *store, const Commit *commit)
{
    static Pattern quoted = PATTERN("\"(.+)\"");
    GPtrArray *numbers = g_ptr_array_new();
    add_numbers_of_targets(numbers, store, commit->intent.body_targets);
    if (!numbers->len)
        add_numbers_of_targets(numbers, store, commit->intent.title_targets);
    if (numbers->len)
        return numbers;
    g_autofree char *title = pattern_capture(&quoted, commit->title, 1);
    if (title)
        add_numbers_of_commits(
            numbers, store,
            commits_with_title(store, title, commit->time - EVIDENCE_REACH, commit->time));
    add_number(numbers, commit->pr);
    return numbers;
}

static void add_if_reverted(Reverts *reverts, const Context *context, int number, const char *sha)
{
    const Pull *pull = evidence_pull(reverts->evidence, &(Report){.pr = number});
    if (!pull)
        pull = load_pull(context, reverts->evidence, NULL, number);
    EACH (const Commit, commit, pull->outcome.reverts) {
        /* To undo a revert is to land the change again, which is no news for the reverter. */
        if (strcmp(commit->sha, sha) != 0 || pull->intent.action == ACTION_REVERT)
            continue;
        g_autoptr(Person) author = reverts_commit_author(context->store, pull, commit);
        if (reverts_is_own(pull, author))
            continue;
        Revert revert = {pull, commit, g_steal_pointer(&author)};
        g_ptr_array_add(reverts->list, g_memdup2(&revert, sizeof revert));
    }
}

Reverts *reverts_load(const Context *context, const Window *window)
{
    Store *store = context->store;
    Reverts *reverts = g_new(Reverts, 1);
    *reverts = (Reverts){evidence_new(window, window->until), list_new(revert_free)};
    g_autoptr(GPtrArray) shas = commits_referring(store, window->since, window_end(window));
    EACH (const char, sha, shas) {
        g_autoptr(Commit) commit = commits_get(store, sha);
        if (!commit)
            continue;
        commit->intent =
            intent_parse(commit->title, commit->message, context->config->project.repository);
        if (commit->intent.action != ACTION_REVERT)
            continue;
        g_autoptr(GPtrArray) numbers = candidates_of(store, commit);
        for (guint i = 0; i < numbers->len; i++)
            add_if_reverted(reverts, context, GPOINTER_TO_INT(numbers->pdata[i]), sha);
    }
    return reverts;
}

void reverts_free(Reverts *reverts)
{
    g_ptr_array_unref(reverts->list);
    evidence_free(reverts->evidence);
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
