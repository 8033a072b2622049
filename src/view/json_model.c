#include "view/json_model.h"

#include "base/list.h"
#include "view/builder_scope.h"
#include "view/builder_status.h"
#include "view/caveats.h"
#include "view/coverage.h"
#include "view/discussion_card.h"
#include "view/flake_rate.h"
#include "view/note_card.h"
#include "view/phrase.h"
#include "view/reason.h"
#include "view/revert_card.h"

#include <stdlib.h>
#include <string.h>

#define JSON_SCHEMA 1

static void put_what_failed(cJSON *object, const Cause *cause)
{
    json_put_text(object, "kind", cause_kind_names[cause->kind]);
    json_put_text(object, "summary", cause->summary);
    json_put_text(object, "test", cause->test);
    json_put_text(object, "file", cause->file);
    json_put_known_number(object, "line", cause->line);
    json_put_text(object, "branch", cause->branch);
}

cJSON *json_cause(const Cause *cause)
{
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", cause->id);
    put_what_failed(object, cause);
    json_put_strings(object, "excerpt", cause->excerpt);
    json_put_text(object, "reproduce", cause->reproduce);
    return object;
}

static cJSON *recovery_of(const Recovery *recovery)
{
    if (recovery->state == RECOVERY_UNKNOWN)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "state", recovery->state == RECOVERY_GREEN ? "green" : "red");
    json_put_text(object, "url", recovery->url);
    json_put_time(object, "time", recovery->time);
    return object;
}

cJSON *json_build(const Report *report, const Pull *pull)
{
    cJSON *build = cJSON_CreateObject();
    json_put_text(build, "builder", report->builder);
    json_put_text(build, "worker", report->worker);
    json_put_number(build, "number", report->number);
    json_put_text(build, "url", report->url);
    json_put_text(build, "step", report->step);
    json_put_time(build, "time", report->time);
    cJSON *blamed = json_put_array(build, "blamed");
    EACH (const Person, person, report->blamed)
        if (person_label(person))
            cJSON_AddItemToArray(blamed, cJSON_CreateString(person_label(person)));
    json_put(build, "recovery", recovery_of(report_recovery(report, NULL)));
    json_put_flag(build, "after_revert", failure_after_revert(pull, report));
    json_put_text(build, "log_url", report->log_url);
    json_put_flag(build, "log_cut", report->is_log_cut);
    return build;
}

cJSON *json_failure(const Failure *failure, GTimeZone *zone)
{
    const Incident *incident = failure_incident(failure);
    cJSON *object = json_cause(failure->cause);
    json_put_text(object, "verdict", verdict_names[failure->verdict]);
    json_take_text(object, "reason", reason_of_failure(failure, zone));
    json_put_text(object, "incident", incident->id);
    json_put_text(object, "state", verdict_state_names[incident->state]);
    json_put_known_number(object, "culprit", incident->culprit ? incident->culprit->number : 0);
    cJSON *others = json_put_array(object, "other_causes");
    g_autoptr(GPtrArray) causes = report_other_causes(failure->reports, failure->cause);
    EACH (const Cause, cause, causes)
        cJSON_AddItemToArray(others, json_cause(cause));
    return object;
}

/* `commit` acts on `pull`, and may be NULL. */
static cJSON *commit_of(const Pull *pull, const Commit *commit)
{
    if (!commit)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_put_known_number(object, "pr", pull_number_of_commit(pull, commit));
    json_put_text(object, "commit", commit->sha);
    json_put_time(object, "time", commit->time);
    return object;
}

static void put_author(cJSON *object, const Person *person)
{
    cJSON *author = json_put_object(object, "author");
    json_put_text(author, "name", person->name);
    json_put_text(author, "login", person->login);
}

cJSON *json_pull(const Pull *pull)
{
    cJSON *object = cJSON_CreateObject();
    json_put_known_number(object, "number", pull->number);
    json_put_text(object, "title", pull->title);
    json_put_text(object, "url", pull->url);
    put_author(object, pull->author);
    json_put_text(object, "resolution", verdict_resolution_names[pull->outcome.resolution]);
    json_put(object, "resolved_by", commit_of(pull, pull->outcome.resolved_by));
    const GPtrArray *reverts = pull->outcome.reverts;
    json_take_text(object, "revert_reason",
                   reverts->len ? revert_card_reason(reverts->pdata[reverts->len - 1]) : NULL);
    json_put_text(object, "repository", pull->repository);
    json_put_text(object, "commit", pull->commit ? pull->commit->sha : NULL);
    return object;
}

static cJSON *change_of(const Pull *pull)
{
    cJSON *object = cJSON_CreateObject();
    json_put_known_number(object, "pr", pull->number);
    json_put_text(object, "commit", pull->commit ? pull->commit->sha : NULL);
    return object;
}

/* Takes `reason`. */
static void add_suspect(cJSON *suspects, const Pull *pull, char *reason)
{
    cJSON *suspect = change_of(pull);
    json_put_text(suspect, "title", pull->title);
    put_author(suspect, pull->author);
    json_take_text(suspect, "reason", reason);
    cJSON_AddItemToArray(suspects, suspect);
}

static void put_suspects(cJSON *object, const Incident *incident, GTimeZone *zone)
{
    cJSON *suspects = json_put_array(object, "suspects");
    EACH (const Sighting, sighting, incident->sightings) {
        if (sighting->verdict > VERDICT_UNCLEAR)
            continue;
        if (pull_is_change(sighting->pull) && !incident_is_disowned(sighting) &&
            (sighting == incident->lead || sighting->pull != incident->lead->pull))
            add_suspect(suspects, sighting->pull, reason_of_sighting(sighting, zone));
        EACH (const Suspect, ranked, sighting->suspects)
            add_suspect(suspects, ranked->pull, phrase_sentence(reason_of_suspect(ranked)));
    }
}

cJSON *json_incident(const Incident *incident)
{
    const Cause *cause = incident->lead->cause;
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", incident->id);
    json_put_text(object, "verdict", verdict_names[incident->verdict]);
    json_put_text(object, "state", verdict_state_names[incident->state]);
    put_what_failed(object, cause);
    json_put_time(object, "first", incident->first);
    json_put_time(object, "last", incident->last);
    json_put_strings(object, "builders", incident->extent.builders);
    cJSON *prs = json_put_array(object, "prs");
    EACH (const char, name, incident->extent.prs)
        cJSON_AddItemToArray(prs, cJSON_CreateNumber(strtod(strchr(name, '#') + 1, NULL)));
    json_put(object, "culprit",
             incident->culprit ? change_of(incident->culprit) : cJSON_CreateNull());
    discussion_card_put_json(object, incident);
    return object;
}

static cJSON *incident_of(const Selection *selection, const Incident *incident, GTimeZone *zone)
{
    cJSON *object = json_incident(incident);
    note_card_put_json(object, incident);
    json_take_text(object, "reason", reason_of_sighting(incident->lead, zone));
    put_suspects(object, incident, zone);
    json_put(object, "closed_by", commit_of(incident->lead->pull, incident->closed_by));
    g_autoptr(GPtrArray) only_on = coverage_only_on(selection, incident, NULL);
    json_put_strings(object, "only_on", only_on);
    flake_rate_put(object, selection, incident);
    return object;
}

int json_noise_percent(const Counts *counts)
{
    return (int)((100 * (gint64)digest_noise(counts) + counts->reports / 2) /
                 MAX(counts->reports, 1));
}

void json_put_counts(cJSON *object, const Counts *counts)
{
    json_put_number(object, "reports", counts->reports);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put_number(object, verdict_names[verdict], counts->verdicts[verdict]);
    json_put_number(object, "noise_percent", json_noise_percent(counts));
}

cJSON *json_builder(const View *view, const DigestBuilder *builder)
{
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "name", builder->name);
    json_put_counts(object, &builder->counts);
    cJSON *prs = json_put_array(object, "prs");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Report, report, builder->reports)
        if (report->pr && g_hash_table_add(seen, GINT_TO_POINTER(report->pr)))
            cJSON_AddItemToArray(prs, cJSON_CreateNumber(report->pr));
    const BuilderState *state = selection_builder(view->digest->selection, builder->name);
    StatusContext context = builder_status_context(view);
    builder_status_put(object, &context, state);
    /* `show` has no outline, and no window to count in. */
    if (view->outline && builder_status_is_watched(view->config, state)) {
        BuildCounts counts = builder_scope_count(view, state);
        json_put_number(object, "failed_builds", MAX(counts.failed, builder->counts.reports));
        json_put_number(object, "unplaced_builds", counts.unplaced);
    }
    return object;
}

static void put_builders(cJSON *root, const View *view)
{
    cJSON *builders = json_put_array(root, "builders");
    EACH (const DigestBuilder, builder, view->digest->builders)
        cJSON_AddItemToArray(builders, json_builder(view, builder));
    g_autoptr(GPtrArray) named = builder_scope_list(view, SCOPE_NAMED);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    EACH (const BuilderState, state, named)
        if (!builder_scope_reports(view, state->name))
            cJSON_AddItemToArray(builders,
                                 json_builder(view, &(DigestBuilder){state->name, none, {0}}));
}

static cJSON *pull_with_failures(const DigestPull *entry, GTimeZone *zone)
{
    cJSON *pull = json_pull(entry->pull);
    cJSON *failures = json_put_array(pull, "failures");
    EACH (const Failure, failure, entry->failures) {
        cJSON *object = json_failure(failure, zone);
        cJSON *builds = json_put_array(object, "builds");
        EACH (const Report, report, failure->reports)
            cJSON_AddItemToArray(builds, json_build(report, entry->pull));
        cJSON_AddItemToArray(failures, object);
    }
    return pull;
}

cJSON *json_digest(const View *view)
{
    const Digest *digest = view->digest;
    cJSON *root = cJSON_CreateObject();
    json_put_number(root, "schema", JSON_SCHEMA);
    json_put_time(root, "since", digest->window.since);
    json_put_time(root, "until", digest->window.until < WINDOW_NO_END ? digest->window.until : 0);
    json_take_text(root, "filter",
                   view->filter && view->filtered ? filter_describe(view->filter) : NULL);
    cJSON *totals = json_put_object(root, "totals");
    json_put_number(totals, "reports", digest->reports);
    json_put_number(totals, "duplicates", digest->duplicates);
    json_put_number(totals, "prs", digest->prs);
    json_put_number(totals, "builders", digest->builders->len);

    if (view->outline && !view->only_open && view->config->buildbot.watch)
        json_put_number(root, "failed_builds",
                        digest->reports + builder_scope_unlisted(view, NULL).all);
    caveats_put(root, view);

    cJSON *prs = json_put_array(root, "prs");
    EACH (const DigestPull, entry, digest->pulls)
        cJSON_AddItemToArray(prs, pull_with_failures(entry, view->zone));
    cJSON *incidents = json_put_array(root, "incidents");
    EACH (const Incident, incident, digest->incidents)
        cJSON_AddItemToArray(incidents, incident_of(digest->selection, incident, view->zone));
    put_builders(root, view);
    cJSON *unparsed = json_put_array(root, "set_aside");
    EACH (const SetAside, mail, view->set_aside) {
        cJSON *object = json_append_object(unparsed);
        json_put_text(object, "subject", mail->subject);
        json_put_time(object, "time", mail->time);
        json_put_text(object, "problem", mail->problem);
    }
    return root;
}
