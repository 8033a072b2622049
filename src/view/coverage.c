#include "view/coverage.h"

#include "base/list.h"
#include "model/llvm_tree.h"
#include "store/changes.h"
#include "store/standing.h"
#include "view/builder_status.h"

#include <string.h>

#define NAMED 3

/* The watched builders (const BuilderState *) that the commit can affect; NULL if it is not among
 * Buildbot's changes. */
static GPtrArray *concerned_by(const Config *config, const Selection *selection, gint64 position)
{
    g_autoptr(BranchCommit) change =
        config->buildbot.watch ? changes_get(selection->store, position) : NULL;
    if (!change)
        return NULL;
    GPtrArray *builders = g_ptr_array_new();
    EACH (BuilderState, state, selection->builders) {
        g_autoptr(GPtrArray) projects = list_split(state->projects, ",");
        if (builder_status_is_watched(config, state) && branch_commit_concerns(change, projects))
            g_ptr_array_add(builders, state);
    }
    return builders;
}

static char *describe_unknown(const Config *config)
{
    return g_strdup(config->buildbot.watch
                        ? "It is not among Buildbot's changes, so its builds are not known."
                        : "Which builders have built it is known only if they are watched.");
}

static void add_clause(GPtrArray *clauses, const char *verb, const GPtrArray *names)
{
    g_autofree char *count = phrase_count(names->len, "builder");
    g_autofree char *some = phrase_some(names, NAMED);
    if (names->len)
        g_ptr_array_add(clauses, g_strdup_printf("%s %s (%s)", verb, count, some));
}

char *coverage_put(cJSON *object, const Config *config, const Selection *selection,
                   const Pull *pull)
{
    Store *store = selection->store;
    gint64 position = changes_position(store, pull->commit ? pull->commit->sha : NULL);
    g_autoptr(GPtrArray) builders = concerned_by(config, selection, position);
    if (!builders) {
        json_put_text(object, "coverage", NULL);
        return describe_unknown(config);
    }
    /* A build with the revert does not have the change. */
    const GPtrArray *reverts = pull->outcome.reverts;
    gint64 revert =
        changes_position(store, reverts->len ? ((const Commit *)reverts->pdata[0])->sha : NULL);
    g_autofree char *name = pull_name(pull);
    g_autoptr(GPtrArray) broken = standing_broken_by(store, name);
    g_autoptr(GPtrArray) passed = g_ptr_array_new(), failed = g_ptr_array_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    EACH (const BuilderState, state, selection->builders) {
        gboolean is_concerned = g_ptr_array_find(builders, state, NULL);
        if (list_has_string(broken, state->name) && builder_status_is_watched(config, state))
            g_ptr_array_add(failed, state->name);
        else if (is_concerned &&
                 builds_has_sound(store, state, position, revert ? revert - 1 : G_MAXINT64))
            g_ptr_array_add(passed, state->name);
        else if (is_concerned && !revert)
            g_ptr_array_add(waiting, state->name);
    }
    cJSON *coverage = json_put_object(object, "coverage");
    json_put_strings(coverage, "passed", passed);
    json_put_strings(coverage, "failed", failed);
    json_put_strings(coverage, "waiting", waiting);
    g_autoptr(GPtrArray) clauses = list_new(g_free);
    add_clause(clauses, "failed on", failed);
    add_clause(clauses, "passed on", passed);
    add_clause(clauses, "still waiting for", waiting);
    if (passed->len && !failed->len && !waiting->len && !revert)
        g_ptr_array_add(clauses, g_strdup("it is through"));
    return clauses->len ? phrase_sentence(list_join(clauses, "; "))
                        : g_strdup("No watched builder builds it.");
}

char *coverage_describe_unreached(const Config *config, const Selection *selection,
                                  const Commit *commit)
{
    gint64 position = changes_position(selection->store, commit->sha);
    if (!config->buildbot.watch || !position)
        return describe_unknown(config);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const BuilderState, state, selection->builders) {
        gint64 unbuilt =
            changes_backlog(selection->store, state->position, state->projects, 1).first;
        if (builder_status_is_watched(config, state) && unbuilt && unbuilt <= position)
            g_ptr_array_add(names, state->name);
    }
    g_autofree char *count = phrase_count(names->len, "builder");
    g_autofree char *some = phrase_some(names, NAMED);
    return names->len ? g_strdup_printf("%s %s not reached it yet: %s.", count,
                                        names->len == 1 ? "has" : "have", some)
                      : NULL;
}

/* The positions at which the breakage is known to be present; `first` is 0 if there are none. A
 * pass proves something only there, so this is narrower than a BrokenSpan. */
static Span known_span(Store *store, const Incident *incident)
{
    Span span = {G_MAXINT64, 0};
    EACH (const Report, report, incident->reports) {
        span.first = MIN(span.first, report->position ? report->position : G_MAXINT64);
        span.last = MAX(span.last, report_last_failing(report, incident->lead->cause->id));
    }
    if (!span.last)
        return (Span){0};
    const Commit *merge =
        incident->verdict == VERDICT_LIKELY && incident->culprit ? incident->culprit->commit : NULL;
    gint64 culprit = changes_position(store, merge ? merge->sha : NULL);
    gint64 closing = changes_position(store, incident->closed_by ? incident->closed_by->sha : NULL);
    /* While it is red and no builder has recovered, nothing can have ended it. */
    gboolean lasts = !incident->closed_by && incident->health.red && !incident->health.green;
    return (Span){culprit ? MIN(culprit, span.first) : span.first,
                  lasts ? G_MAXINT64 : MAX(span.last, closing - 1)};
}

static gboolean builds_what_fails(const BuilderState *state, const Cause *cause)
{
    const LlvmSuite *suite = llvm_suite_of_test(cause->test);
    const char *path = suite ? suite->source : cause->test_file ? cause->test_file : cause->file;
    g_autofree char *folder = path ? g_strndup(path, strcspn(path, "/")) : NULL;
    g_autoptr(GPtrArray) projects = list_split(state->projects, ",");
    return !folder || !projects->len || list_has_string(projects, folder) ||
           llvm_is_common_folder(folder);
}

GPtrArray *coverage_passing(const Selection *selection, const Incident *incident)
{
    GPtrArray *passing = g_ptr_array_new();
    Span span = known_span(selection->store, incident);
    EACH (BuilderState, state, selection->builders)
        if (span.first && !list_has_string(incident->extent.builders, state->name) &&
            builds_what_fails(state, incident->lead->cause) &&
            builds_has_sound(selection->store, state, span.first, span.last))
            g_ptr_array_add(passing, state);
    return passing;
}

static GPtrArray *traits_of(const Selection *selection, const char *builder)
{
    const BuilderState *state = selection_builder(selection, builder);
    g_autoptr(GPtrArray) words = list_split(builder, "-. ");
    if (state)
        EACH (const char, tag, state->tags)
            g_ptr_array_add(words, g_strdup(tag));
    GPtrArray *traits = list_new(g_free);
    EACH (const char, word, words) {
        g_autofree char *lower = g_ascii_strdown(word, -1);
        list_add_string_once(traits, lower);
    }
    return traits;
}

/* Keeps those of `shared` that the builder has, or else those that it lacks. */
static void narrow(GPtrArray *shared, const Selection *selection, const char *builder, gboolean has)
{
    g_autoptr(GPtrArray) traits = shared->len ? traits_of(selection, builder) : NULL;
    for (guint i = shared->len; i-- > 0;)
        if (list_has_string(traits, shared->pdata[i]) != has)
            g_ptr_array_remove_index(shared, i);
}

GPtrArray *coverage_only_on(const Selection *selection, const Incident *incident,
                            GPtrArray *passing)
{
    const GPtrArray *failing = incident->extent.builders;
    if (failing->len < 2 || !selection->builders->len || !incident_is_breakage(incident))
        return list_new(g_free);
    GPtrArray *shared = traits_of(selection, failing->pdata[0]);
    EACH (const char, builder, failing)
        narrow(shared, selection, builder, TRUE);
    if (!shared->len)
        return shared;
    g_autoptr(GPtrArray) found = passing ? NULL : coverage_passing(selection, incident);
    passing = passing ? passing : found;
    EACH (const BuilderState, state, passing)
        narrow(shared, selection, state->name, FALSE);
    if (!passing->len)
        g_ptr_array_set_size(shared, 0);
    return shared;
}
