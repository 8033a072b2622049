#include "job/rediagnose.h"

#include "base/error.h"
#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "buildbot/step_log.h"
#include "buildbot/watched_report.h"
#include "cause/diagnose.h"
#include "job/save_mail.h"
#include "mail/intent.h"
#include "mail/recognise.h"
#include "model/window.h"
#include "store/builders.h"
#include "store/commits.h"
#include "store/dirty.h"
#include "store/mails.h"
#include "store/open.h"
#include "store/reports.h"
#include "store/save.h"

#include <string.h>

/* The store's "rules" are these versions, and then a hash of the settings that were applied to all
 * of its reports, if any were. */
#define VERSIONS G_STRINGIFY(RECOGNISE_VERSION) " " G_STRINGIFY(DIAGNOSE_VERSION) " "
#define FINGERPRINT_DIGITS 16

static const SourceConfig *find_source(const Config *config, const char *name)
{
    EACH (const SourceConfig, source, config->sources)
        if (g_strcmp0(source->name, name) == 0)
            return source;
    return NULL;
}

static void retry_set_aside(const Context *context, gint64 serial)
{
    g_autoptr(KeptMail) mail = mails_get_set_aside(context->store, serial);
    const SourceConfig *source = mail ? find_source(context->config, mail->source) : NULL;
    if (!mail || (mail->source && !source)) /* what that source trusts is not known */
        return;
    g_autoptr(GPtrArray) parsed_mails =
        recognise_mail(&mail->raw, &context->config->project, mail->raw.arrival);
    EACH (ParsedMail, parsed, parsed_mails)
        save_mail(context, parsed, source);
}

static void reindex_commits(Store *store, const char *repository)
{
    g_autoptr(GPtrArray) shas = commits_all(store);
    EACH (const char, sha, shas) {
        g_autoptr(Commit) commit = commits_get(store, sha);
        if (!commit)
            return;
        commit->intent = intent_parse(commit->title, commit->message, repository);
        save_mentions(store, commit);
        store_yield(store, NULL);
    }
}

static void read_all_again(const Context *context)
{
    Store *store = context->store;
    const Project *project = &context->config->project;
    save_choose_repository(store, project->repository);
    dirty_add_everything(store);
    guint64 done = 0;
    for (gint64 serial = 0; (serial = reports_next(store, serial));) {
        g_autoptr(KeptMail) mail = mails_best_of_report(store, serial);
        g_autoptr(Report) report = mail ? recognise_report(&mail->raw, project) : NULL;
        if (report) {
            report->serial = serial;
            save_report_fields(store, report);
            save_mail_causes(context, report);
        } else {
            watched_report_diagnose(context, serial);
        }
        progress_update("reading stored reports with the new rules", ++done, 0);
        store_yield(store, NULL);
    }
    progress_end();
    step_log_diagnose_all(context);
    reindex_commits(store, project->repository);
    g_autoptr(GPtrArray) set_aside = mails_set_aside(store, 0, WINDOW_NO_START, WINDOW_NO_END);
    EACH (const SetAside, mail, set_aside)
        retry_set_aside(context, mail->serial);
}

static char *describe_project(const Project *project)
{
    return g_strjoin(" ", project->repository, project->reporter, project->branch,
                     project->location, NULL);
}

static char *fingerprint_of(const Config *config)
{
    g_autofree char *project = describe_project(&config->project);
    g_autoptr(GString) settings = g_string_new(project);
    EACH (const CauseRule, rule, config->rules)
        g_string_append_printf(settings, "\n%s %d %s", rule->name, rule->kind,
                               rule->pattern->source);
    EACH (const SourceConfig, source, config->sources)
        if (source->trust)
            g_string_append_printf(settings, "\n%s %s", source->name, source->trust);
    g_autofree char *hash = text_hash(settings->str, FINGERPRINT_DIGITS);
    return g_strconcat(VERSIONS, hash, NULL);
}

void rediagnose_adopt_project(Store *store, Project *project)
{
    g_autofree char *stored = store_get(store, "project");
    g_auto(GStrv) words = g_strsplit(stored ? stored : "", " ", -1);
    if (g_strv_length(words) < 3)
        return;
    text_replace(&project->repository, g_strdup(words[0]));
    text_replace(&project->reporter, g_strdup(words[1]));
    text_replace(&project->branch, g_strdup(words[2]));
    text_replace(&project->location, g_strdup(words[3]));
}

/* With a misspelt repository, the project's commits would be passed over and lost. */
static gboolean check_repository(const Context *context, GError **error)
{
    const char *wanted = context->config->project.repository;
    g_autofree char *stored = store_get(context->store, "repository");
    if (!stored || save_may_choose_repository(context->store, wanted))
        return TRUE;
    return store_check(context->store, error) &&
           error_set(error, ERROR_CONFIG,
                     "repository in [project] is %s, but the store is about %s and no mail in it "
                     "names the other; correct the name, or use a new store",
                     wanted, stored);
}

gboolean rediagnose_if_rules_changed(const Context *context, RediagnoseFor purpose, GError **error)
{
    Store *store = context->store;
    g_autofree char *wanted = fingerprint_of(context->config);
    g_autofree char *applied = store_get(store, "rules");
    if (g_strcmp0(applied, wanted) == 0 || !store_is_writable(store))
        return store_check(store, error);
    gboolean same_release = applied && g_str_has_prefix(applied, VERSIONS);
    /* A command without a config must not undo the operator's rules. What it adds lacks them, so
     * the next command with a config reads everything again. */
    if (same_release && !context->config->path) {
        if (purpose == FOR_ADDING)
            store_set(store, "rules", VERSIONS);
        return store_check(store, error);
    }
    if (!check_repository(context, error))
        return FALSE;
    if (same_release && purpose == FOR_READING) {
        g_message("the rules differ from those of the last run, so a copy of the store is read");
        store_switch_to_copy(store);
    }
    store_begin(store);
    /* Work that is cut off must not pass for the result of either set of rules. */
    store_set(store, "rules", same_release ? VERSIONS : "");
    read_all_again(context);
    g_autofree char *project = describe_project(&context->config->project);
    g_autofree char *former = store_get(store, "project");
    if (former && !g_str_equal(former, project))
        builders_choose_master(store, "");
    store_set(store, "project", project);
    store_set(store, "rules", wanted);
    return store_commit(store, error);
}
