#include "job/rediagnose.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "cause/diagnose.h"
#include "job/save_mail.h"
#include "mail/intent.h"
#include "mail/recognise.h"
#include "model/window.h"
#include "store/commits.h"
#include "store/mails.h"
#include "store/reports.h"
#include "store/save.h"

#include <string.h>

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
    }
}

static void read_all_again(const Context *context)
{
    Store *store = context->store;
    const Project *project = &context->config->project;
    save_choose_repository(store, project->repository);
    guint64 done = 0;
    for (gint64 serial = 0; (serial = reports_next(store, serial));) {
        g_autoptr(KeptMail) mail = mails_best_of_report(store, serial);
        g_autoptr(Report) report = mail ? recognise_report(&mail->raw, project) : NULL;
        if (report) {
            report->serial = serial;
            save_report_fields(store, report);
            save_mail_causes(context, report);
        }
        progress_update("reading stored reports with the new rules", ++done, 0);
    }
    progress_end();
    reindex_commits(store, project->repository);
    g_autoptr(GPtrArray) set_aside = mails_set_aside(store, 0, WINDOW_NO_START, WINDOW_NO_END);
    EACH (const SetAside, mail, set_aside)
        retry_set_aside(context, mail->serial);
}

static char *fingerprint_of(const Config *config, const char *versions)
{
    g_autoptr(GString) settings = g_string_new(NULL);
    g_string_printf(settings, "%s %s %s\n", config->project.repository, config->project.reporter,
                    config->project.branch);
    EACH (const CauseRule, rule, config->rules)
        g_string_append_printf(settings, "%s %d %s\n", rule->name, rule->kind,
                               g_regex_get_pattern(rule->pattern));
    EACH (const SourceConfig, source, config->sources)
        g_string_append_printf(settings, "%s %s\n", source->name,
                               source->trust ? source->trust : "");
    g_autofree char *hash = text_hash(settings->str, FINGERPRINT_DIGITS);
    return g_strconcat(versions, hash, NULL);
}

gboolean rediagnose_if_rules_changed(const Context *context, GError **error)
{
    static const char versions[] =
        G_STRINGIFY(RECOGNISE_VERSION) " " G_STRINGIFY(DIAGNOSE_VERSION) " ";
    g_autofree char *wanted = fingerprint_of(context->config, versions);
    g_autofree char *applied = store_get(context->store, "rules");
    /* Someone who looks at a store without its config must not undo the operator's rules. */
    gboolean current = applied && (context->config->path ? strcmp(applied, wanted) == 0
                                                         : g_str_has_prefix(applied, versions));
    if (current || !store_is_writable(context->store))
        return store_check(context->store, error);
    store_begin(context->store);
    read_all_again(context);
    store_set(context->store, "rules", wanted);
    return store_commit(context->store, error);
}
