#include "view/json.h"

#include "base/list.h"

#define JSON_SCHEMA 1

cJSON *json_cause(const Cause *cause)
{
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", cause->id);
    json_put_text(object, "kind", cause_kind_names[cause->kind]);
    json_put_text(object, "summary", cause->summary);
    json_put_text(object, "test", cause->test);
    json_put_text(object, "file", cause->file);
    json_put_known_number(object, "line", cause->line);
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

static void append_build(cJSON *builds, const Report *report, const Pull *pull)
{
    cJSON *build = json_append_object(builds);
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
    json_put(build, "recovery", recovery_of(&report->recovery));
    json_put_flag(build, "after_revert", failure_after_revert(pull, report));
    json_put_text(build, "log_url", report->log_url);
}

cJSON *json_failure(const Failure *failure)
{
    cJSON *object = json_cause(failure_cause(failure));
    json_put_text(object, "verdict", verdict_names[failure->verdict]);
    json_put_text(object, "reason", failure->reason);
    cJSON *others = json_put_array(object, "other_causes");
    g_autoptr(GPtrArray) causes = failure_other_causes(failure);
    EACH (const Cause, cause, causes)
        cJSON_AddItemToArray(others, json_cause(cause));
    cJSON *builds = json_put_array(object, "builds");
    EACH (const Report, report, failure->reports)
        append_build(builds, report, failure->pull);
    return object;
}

cJSON *json_pull(const Pull *pull)
{
    cJSON *object = cJSON_CreateObject();
    json_put_known_number(object, "number", pull->number);
    json_put_text(object, "title", pull->title);
    json_put_text(object, "url", pull->url);
    cJSON *author = json_put_object(object, "author");
    json_put_text(author, "name", pull->author->name);
    json_put_text(author, "login", pull->author->login);
    json_put_text(object, "resolution", verdict_resolution_names[pull->resolution]);
    if (!pull->resolved_by) {
        json_put_text(object, "resolved_by", NULL);
        return object;
    }
    cJSON *by = json_put_object(object, "resolved_by");
    json_put_known_number(by, "pr", pull->resolved_by_pr);
    json_put_text(by, "commit", pull->resolved_by->sha);
    json_put_time(by, "time", pull->resolved_by->time);
    return object;
}

cJSON *json_builder(const DigestBuilder *builder)
{
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "name", builder->name);
    json_put_number(object, "reports", builder->reports->len);
    cJSON *prs = json_put_array(object, "prs");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Report, report, builder->reports)
        if (report->pr && g_hash_table_add(seen, GINT_TO_POINTER(report->pr)))
            cJSON_AddItemToArray(prs, cJSON_CreateNumber(report->pr));
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put_number(object, verdict_names[verdict], builder->verdicts[verdict]);
    gint64 noise = builder->verdicts[VERDICT_RECURRING] + builder->verdicts[VERDICT_MACHINE];
    json_put_number(object, "noise_percent",
                    (100 * noise + builder->reports->len / 2) / builder->reports->len);
    return object;
}

cJSON *json_digest(const Digest *digest, const GPtrArray *set_aside)
{
    cJSON *root = cJSON_CreateObject();
    json_put_number(root, "schema", JSON_SCHEMA);
    json_put_time(root, "since", digest->window.since);
    json_put_time(root, "until", digest->window.until < WINDOW_NO_END ? digest->window.until : 0);
    cJSON *totals = json_put_object(root, "totals");
    json_put_number(totals, "reports", digest->reports);
    json_put_number(totals, "duplicates", digest->duplicates);
    json_put_number(totals, "prs", digest->prs);
    json_put_number(totals, "builders", digest->builders->len);

    cJSON *prs = json_put_array(root, "prs");
    EACH (const DigestPull, entry, digest->pulls) {
        cJSON *pull = json_pull(entry->pull);
        cJSON *failures = json_put_array(pull, "failures");
        EACH (const Failure, failure, entry->failures)
            cJSON_AddItemToArray(failures, json_failure(failure));
        cJSON_AddItemToArray(prs, pull);
    }
    cJSON *builders = json_put_array(root, "builders");
    EACH (const DigestBuilder, builder, digest->builders)
        cJSON_AddItemToArray(builders, json_builder(builder));
    cJSON *unparsed = json_put_array(root, "set_aside");
    EACH (const SetAside, mail, set_aside) {
        cJSON *object = json_append_object(unparsed);
        json_put_text(object, "subject", mail->subject);
        json_put_time(object, "time", mail->time);
        json_put_text(object, "problem", mail->problem);
    }
    return root;
}
