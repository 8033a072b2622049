#include "view/good.h"

#include "base/list.h"
#include "store/builds.h"
#include "store/changes.h"
#include "store/commits.h"
#include "store/standing.h"

#define RED_LIMIT (3 * DAY)
#define LOOKS_BACK WEEK

typedef struct {
    const StatusContext *context;
    GHashTable *sound; /* a chosen builder's name to the position of its last sound build */
    gint64 position;   /* the last that nothing has ruled out yet */

    /* What rules out the commit after that one. At most one of these is set. */
    const char *slowest; /* the builder that is furthest behind */
    const BrokenSpan *broken;
} GoodSearch;

static char *reason_to_leave_out(const StatusContext *context, const BuilderState *state)
{
    if (builder_status_of(context, state) == STATUS_UNKNOWN)
        return builder_status_doubt(context, state);
    if (list_has_string(state->tags, "silent"))
        return g_strdup("it is tagged silent");
    g_autofree char *since = phrase_time(&context->clock, state->red_since);
    return state->red_since && state->red_since < context->now - RED_LIMIT
               ? g_strconcat("it has been red since ", since, NULL)
               : NULL;
}

static void choose(GoodSearch *search, const BuilderState *state)
{
    Store *store = search->context->store;
    gint64 sound = builds_last_sound(store, state);
    gint64 unbuilt = changes_backlog(store, sound, state->projects, 1).first;
    g_hash_table_insert(search->sound, state->name, GSIZE_TO_POINTER(sound));
    if (unbuilt && unbuilt <= search->position) {
        search->position = unbuilt - 1;
        search->slowest = state->name;
    }
}

static gboolean span_has(Span span, gint64 position)
{
    return span.first <= position && position <= span.last;
}

static void step_before_breakages(GoodSearch *search, const GPtrArray *spans)
{
    for (gboolean has_moved = TRUE; has_moved;) {
        has_moved = FALSE;
        EACH (const BrokenSpan, broken, spans) {
            /* A red builder is behind too, but its breakage says more. */
            if (span_has(broken->span, search->position) ||
                (search->slowest && span_has(broken->span, search->position + 1))) {
                search->position = broken->span.first - 1;
                search->slowest = NULL;
                search->broken = broken;
                has_moved = TRUE;
            }
        }
    }
}

static char *describe_broken(const BrokenSpan *broken)
{
    return broken->incident ? g_strconcat("the breakage ", broken->incident, NULL)
                            : g_strconcat("an unread failed build of ", broken->builder, NULL);
}

static char *describe_limit(const GoodSearch *search)
{
    if (search->slowest)
        return g_strdup_printf("Newer ones wait for %s.", search->slowest);
    g_autofree char *broken = search->broken ? describe_broken(search->broken) : NULL;
    return broken ? g_strdup_printf("The next one is ruled out by %s.", broken) : NULL;
}

static char *describe_none(const GoodSearch *search, guint builders)
{
    if (!search->context->config->buildbot.watch)
        return g_strdup("The last good commit is known only if builders are watched.");
    if (!search->context->polled && !builders)
        return g_strdup("No commit is known to be good: no build has been read yet.");
    if (!g_hash_table_size(search->sound))
        return g_strdup(builders ? "No commit is known to be good: every builder is left out."
                                 : "No commit is known to be good: no such builder is watched.");
    const char *none = "No commit of the last week is known to be good";
    if (search->slowest)
        return g_strdup_printf("%s; %s is furthest behind.", none, search->slowest);
    g_autofree char *broken = search->broken ? describe_broken(search->broken) : NULL;
    return broken ? g_strdup_printf("%s; %s reaches furthest back.", none, broken)
                  : g_strconcat(none, ".", NULL);
}

static void put_commit(cJSON *good, const GoodSearch *search, const BranchCommit *change,
                       gint64 behind)
{
    const StatusContext *context = search->context;
    g_autoptr(Commit) commit = commits_get(context->store, change->sha);
    g_autofree char *time = phrase_time(&context->clock, change->time);
    g_autofree char *count = phrase_count(behind, "commit");
    json_put_text(good, "title", commit ? commit->title : NULL);
    json_take_text(good, "url", commit ? commit_page(&context->config->project, 0, commit) : NULL);
    json_put_number(good, "behind", behind);
    json_put_text(good, "waits_for", search->slowest);
    json_take_text(good, "limit", describe_limit(search));
    json_take_text(good, "message",
                   g_strdup_printf("Last good commit: %.*s, of %s, %s%s.", PHRASE_SHA_DIGITS,
                                   change->sha, time, behind ? count : "the newest",
                                   behind ? " behind" : ""));
}

cJSON *good_new(const StatusContext *context, const GPtrArray *builders)
{
    g_autoptr(GHashTable) sound = g_hash_table_new(g_str_hash, g_str_equal);
    gint64 last = changes_last(context->store);
    GoodSearch search = {context, sound, .position = last};
    cJSON *good = cJSON_CreateObject(), *chosen = json_put_array(good, "builders");
    cJSON *left_out = json_put_array(good, "left_out");
    EACH (const BuilderState, state, builders) {
        char *reason = reason_to_leave_out(context, state);
        if (reason) {
            cJSON *entry = json_append_object(left_out);
            json_put_text(entry, "builder", state->name);
            json_take_text(entry, "reason", reason);
        } else {
            choose(&search, state);
            cJSON_AddItemToArray(chosen, cJSON_CreateString(state->name));
        }
    }
    g_autoptr(GPtrArray) spans =
        chosen->child
            ? standing_broken_spans(context->store, builders, sound, context->now - LOOKS_BACK)
            : NULL;
    if (spans)
        step_before_breakages(&search, spans);
    g_autoptr(BranchCommit) change =
        chosen->child ? changes_get(context->store, search.position) : NULL;
    /* Older breakages were not looked at, unless nothing has landed since. */
    gboolean is_found =
        change && (change->time >= context->now - LOOKS_BACK || search.position == last);
    json_put_text(good, "commit", is_found ? change->sha : NULL);
    json_put_time(good, "time", is_found ? change->time : 0);
    if (is_found)
        put_commit(good, &search, change, last - search.position);
    else
        json_take_text(good, "message", describe_none(&search, builders->len));
    return good;
}
