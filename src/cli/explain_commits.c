#include "cli/explain_commits.h"

#include "base/error.h"
#include "base/json.h"
#include "base/list.h"
#include "base/pattern.h"
#include "store/changes.h"
#include "store/commit_history.h"
#include "store/commits.h"
#include "store/pulls.h"
#include "view/phrase.h"
#include "view/reason.h"

GPtrArray *explain_commits_read(Store *store, const char *range, GError **error)
{
    static Pattern two_commits =
        PATTERN("(?i)^\\s*([0-9a-f]{7,40})\\.\\.\\.?([0-9a-f]{7,40})\\s*$");
    g_autofree char *first = pattern_capture(&two_commits, range, 1);
    g_autofree char *last = pattern_capture(&two_commits, range, 2);
    if (!first) {
        error_set(error, ERROR_USAGE,
                  "--commits \"%s\" is not GOOD..BAD, with 7 to 40 digits of each commit's SHA",
                  range);
        return NULL;
    }
    g_autofree char *good = commit_history_find(store, first, error);
    g_autofree char *bad = good ? commit_history_find(store, last, error) : NULL;
    g_autoptr(GPtrArray) shas = bad ? commit_history_between(store, good, bad) : NULL;
    if (shas && shas->len == 0) {
        error_set(error, ERROR_USAGE,
                  "commit %s does not come after %s; write the last good commit first", last,
                  first);
        return NULL;
    }
    if (!shas)
        return NULL;
    GPtrArray *commits = list_new(commit_free);
    EACH (const char, sha, shas) {
        Commit *commit = commits_get(store, sha);
        if (commit)
            g_ptr_array_add(commits, commit);
    }
    return commits;
}

static void put_author(cJSON *object, Store *store, const Commit *commit)
{
    g_autoptr(Person) person = pulls_commit_author(store, commit, commit->pr);
    g_autoptr(Person) known = changes_author(store, commit);
    person_complete(person, known);
    cJSON *author = json_put_object(object, "author");
    json_put_text(author, "name", person->name);
    json_put_text(author, "login", person->login);
}

cJSON *explain_commits_rank(Store *store, SuspectScorer *scorer, const GPtrArray *commits,
                            const Cause *cause, guint most)
{
    cJSON *all = cJSON_CreateArray();
    if (!commits->len)
        return all;
    g_autoptr(GPtrArray) ranking =
        scorer_rank(scorer, commits, cause, ((const Commit *)commits->pdata[0])->time);
    for (guint i = 0; i < MIN(ranking->len, most); i++) {
        const Scored *scored = ranking->pdata[i];
        const Commit *commit = commits->pdata[scored->index];
        cJSON *object = json_append_object(all);
        json_put_known_number(object, "pr", commit->pr);
        json_put_text(object, "commit", commit->sha);
        json_take_text(object, "short_commit", g_strndup(commit->sha, PHRASE_SHA_DIGITS));
        json_put_text(object, "title", commit->title);
        put_author(object, store, commit);
        json_take_text(object, "reason", phrase_sentence(reason_of_relation(scored->relation)));
        json_put_flag(object, "stands_out", scored->relation->stands_out);
    }
    return all;
}
