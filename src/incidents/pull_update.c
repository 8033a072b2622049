#include "incidents/pull_update.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "judge/pull_summary.h"
#include "judge/resolution.h"
#include "mail/intent.h"
#include "model/incident.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/discussion.h"
#include "store/pulls.h"
#include "store/reports.h"

#include <stdlib.h>
#include <string.h>

#define CONTRIBUTORS_MAX 50
#define REVERTED_MAX 50 /* PRs for one commit */

static const char *own_repository(const Records *records)
{
    return records->context->config->project.repository;
}

/* Whether the first commit that ends in a PR's number is that PR, and no push that reverts it. */
static gboolean is_own_commit(const Commit *commit)
{
    return commit->position || commit->intent.action != ACTION_REVERT ||
           commit->intent.body_targets->len;
}

static Pull *read_numbered(Records *records, const char *repository, int number)
{
    Store *store = records->store;
    g_auto(PullRecords) known = pulls_get(store, repository, number);
    /* Only the project's own commits are stored. */
    g_autoptr(GPtrArray) numbered =
        repository ? g_ptr_array_new()
                   : records_commits(records, commits_with_number(store, number));
    const Commit *first = numbered->len ? numbered->pdata[0] : NULL;
    if (!known.first_report && !repository) {
        if (first && (!known.title || first->position || !commit_is_undoing(first)) &&
            is_own_commit(first))
            text_replace(&known.title, g_strdup(first->title));
    }
    if (!known.url && !repository)
        known.url = commit_page(&records->context->config->project, number, first);
    Person *author = first && first->position ? changes_author(store, first) : NULL;
    if (author)
        g_ptr_array_add(known.reply_to, author);
    return pull_summary_new(&known, numbered, own_repository(records));
}

/* A direct push stands in for a PR. */
static Pull *read_push(Records *records, const char *sha)
{
    Pull *pull = pull_new(0);
    g_autoptr(GPtrArray) commits =
        records_commits(records, commits_starting_with(records->store, sha));
    if (!commits->len)
        return pull;
    const Commit *commit = pull->commit = commits->pdata[0];
    pull->title = g_strdup(commit->title);
    pull->url = commit_page(&records->context->config->project, 0, commit);
    g_autoptr(Person) author = changes_author(records->store, commit);
    person_complete(pull->author, author);
    EACH (const char, file, commit->files)
        g_ptr_array_add(pull->files, g_strdup(file));
    pull->intent = intent_parse(commit->title, commit->message, own_repository(records));
    return pull;
}

static void depend_on_person(Store *store, const Dependent *dependent, const Person *person)
{
    dirty_depend_on_person(store, dependent, person->name);
    dirty_depend_on_person(store, dependent, person->address);
}

/* Adds those who answer for a merged change besides its authors, and all logins that are known. */
static void complete_contributors(const Records *records, const Dependent *dependent, Pull *pull)
{
    static Pattern trailer = PATTERN("(?im)^Co-authored-by: *([^<\\n]{0,200})<([^<>\\s]{3,200})>");
    EACH_MATCH (match, &trailer, pull->commit ? pull->commit->message : NULL) {
        if (pull->contributors->len >= CONTRIBUTORS_MAX)
            break;
        g_autofree char *name = pattern_group(match, 1), *address = pattern_group(match, 2);
        g_autoptr(Person) person = person_new(name, NULL, address);
        pull_summary_add_contributor(pull, person);
    }
    EACH (Person, person, pull->contributors) {
        if (person->login)
            continue;
        depend_on_person(records->store, dependent, person);
        person->login = reports_find_login(records->store, person);
    }
    g_autofree char *merger =
        pull->commit && pull->number
            ? discussion_last_closer(records->store, own_repository(records), pull->number)
            : NULL;
    if (merger && g_strcmp0(merger, pull->author->login) != 0)
        pull_summary_add_contributor(pull, &(Person){.login = merger});
}

static GPtrArray *keys_of(const Pull *pull)
{
    return commit_keys(pull->number, pull->commit ? pull->commit->sha : NULL,
                       pull->intent.title_key);
}

static void add_outcome(Records *records, const Dependent *dependent, Pull *pull)
{
    const Commit *merge = pull->commit;
    CommitSearch search = {records, dependent, pull->related, merge};
    records_add_mentioners(&search, keys_of(pull), merge ? merge->time : pull->first_report);
    if (merge && pull->related->len) /* a reland may only repeat the title */
        records_add_namesakes(&search);
    records_finish_search(&search);
    PullOutcome outcome = resolution_decide(pull);
    pull_outcome_clear(&pull->outcome);
    pull->outcome = outcome;
}

/* Whether `proposal` would revert or fix the PR if it were merged. */
static gboolean would_resolve(const Pull *pull, Commit *proposal)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, proposal);
    Pull with_proposal = *pull;
    with_proposal.related = alone;
    g_auto(PullOutcome) outcome = resolution_decide(&with_proposal);
    return outcome.resolution == RESOLUTION_REVERTED || outcome.resolution == RESOLUTION_FIXED;
}

static void add_proposals(const Records *records, Pull *pull)
{
    g_autoptr(GPtrArray) keys = keys_of(pull);
    GPtrArray *open = discussion_open_pulls(records->store, own_repository(records), keys);
    for (guint i = open->len; i-- > 0;) {
        Commit *proposal = open->pdata[i];
        proposal->intent =
            intent_parse(proposal->title, proposal->message, own_repository(records));
        if (proposal->pr == pull->number || !would_resolve(pull, proposal))
            g_ptr_array_remove_index(open, i);
    }
    g_ptr_array_extend_and_steal(pull->proposals, open);
}

static char *author_key_of(Store *store, const Person *person)
{
    g_autofree char *found =
        !person->login && person->name ? reports_find_login(store, person) : NULL;
    const char *login = person->login ? person->login : found;
    char *key = login ? g_ascii_strdown(login, -1) : g_strdup(person->name);
    if (key && (!*key || strchr(key, '@'))) /* it is published */
        g_clear_pointer(&key, g_free);
    return key;
}

static void write_rows(Records *records, const Dependent *dependent, Pull *pull)
{
    Store *store = records->store;
    dirty_depend(store, dependent, KEY_ABOUT, dependent->name);
    /* A login is looked up only for these. */
    if (!pull->author->login || (pull->commit && pull->commit->position)) {
        depend_on_person(store, dependent, pull->author);
        EACH (const Person, person, pull->contributors)
            depend_on_person(store, dependent, person);
    }
    if (!pull->repository)
        add_proposals(records, pull);
    pulls_put(store, pull);
}

const Pull *pull_get(Records *records, const char *name)
{
    Pull *pull = g_hash_table_lookup(records->pulls, name);
    if (pull)
        return pull;
    const char *hash = strchr(name, '#');
    g_autofree char *repository = hash && hash > name ? g_strndup(name, hash - name) : NULL;
    pull = hash    ? read_numbered(records, repository, (int)strtol(hash + 1, NULL, 10))
           : *name ? read_push(records, name)
                   : pull_new(0);
    g_hash_table_insert(records->pulls, g_strdup(name), pull);
    if (!pull_is_change(pull))
        return pull;
    /* A row that exists has recorded its keys already. */
    const Dependent *dependent =
        pulls_has(records->store, name) ? NULL : &(Dependent){DIRTY_PULL, name, 0};
    if (!repository)
        add_outcome(records, dependent, pull);
    complete_contributors(records, dependent, pull);
    pull->author_key = author_key_of(records->store, pull->author);
    if (dependent)
        write_rows(records, dependent, pull);
    return pull;
}

void pull_update(Records *records, const char *name)
{
    Store *store = records->store;
    dirty_remove(store, DIRTY_PULL, name, 0, 0);
    if (!pulls_has(store, name))
        return;
    pulls_remove(store, name);
    g_hash_table_remove(records->pulls, name);
    const Pull *pull = pull_get(records, name);
    /* With no report and no merge, it keeps its row only if a revert still names it. */
    if (!pull->first_report && !pull->commit) {
        EACH (const Commit, revert, pull->outcome.reverts)
            dirty_add(store, &(Dependent){DIRTY_REVERT, revert->sha, 0}, TRUE);
        pulls_remove(store, name);
        g_hash_table_remove(records->pulls, name);
    }
    dirty_add_readers(store, KEY_PULL, name, 0);
}

static void add_number(GPtrArray *numbers, int number)
{
    if (number && numbers->len < REVERTED_MAX &&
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
static GPtrArray *numbers_reverted_by(Store *store, const Commit *commit)
{
    static Pattern quoted = PATTERN("\"(.+)\"");
    Dependent dependent = {DIRTY_REVERT, commit->sha, 0};
    g_autoptr(GPtrArray) keys = commit_mentioned_keys(commit);
    EACH (const char, key, keys)
        dirty_depend(store, &dependent, key, NULL);
    GPtrArray *numbers = g_ptr_array_new();
    add_numbers_of_targets(numbers, store, commit->intent.body_targets);
    if (!numbers->len)
        add_numbers_of_targets(numbers, store, commit->intent.title_targets);
    if (numbers->len)
        return numbers;
    g_autofree char *title = pattern_capture(&quoted, commit->title, 1);
    if (title) {
        dirty_depend(store, &dependent, KEY_TITLE, title);
        add_numbers_of_commits(
            numbers, store,
            commits_with_title(store, title, commit->time - EVIDENCE_REACH, commit->time));
    }
    add_number(numbers, commit->pr);
    return numbers;
}

void pull_update_reverted(Records *records, const char *sha)
{
    Store *store = records->store;
    dirty_remove(store, DIRTY_REVERT, sha, 0, 0);
    g_autoptr(GPtrArray) commits = records_commits(records, commits_starting_with(store, sha));
    const Commit *commit = commits->len ? commits->pdata[0] : NULL;
    if (!commit || commit->intent.action != ACTION_REVERT)
        return;
    g_autoptr(GPtrArray) numbers = numbers_reverted_by(store, commit);
    for (guint i = 0; i < numbers->len; i++) {
        g_autofree char *name = pull_name_of(NULL, GPOINTER_TO_INT(numbers->pdata[i]));
        pull_get(records, name);
    }
}
