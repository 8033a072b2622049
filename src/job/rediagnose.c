#include "job/rediagnose.h"

#include "base/list.h"
#include "base/progress.h"
#include "base/text.h"
#include "cause/diagnose.h"
#include "mail/recognise.h"
#include "model/window.h"
#include "store/mails.h"
#include "store/reports.h"
#include "store/save.h"

#include <string.h>

#define FINGERPRINT_DIGITS 16

GPtrArray *analysis_causes(const Config *config, const Report *report, const char *log,
                           gsize length)
{
    GPtrArray *causes = diagnose_log(log, length, config->rules);
    EACH (Cause, cause, causes)
        cause_assign_id(cause, report ? report->builder : "", report ? report->number : 0);
    return causes;
}

static gboolean shows_why(const GPtrArray *causes)
{
    return ((const Cause *)causes->pdata[0])->kind != KIND_UNKNOWN;
}

void analysis_store_causes(const Context *context, const Report *report)
{
    g_autoptr(GPtrArray) causes =
        analysis_causes(context->config, report, report->log, strlen(report->log));
    g_autofree char *url = NULL;
    g_autoptr(GBytes) log =
        shows_why(causes) ? NULL : reports_full_log(context->store, report->serial, &url);
    g_autoptr(GPtrArray) deeper =
        log ? analysis_causes(context->config, report, g_bytes_get_data(log, NULL),
                              g_bytes_get_size(log))
            : NULL;
    gboolean from_full_log = deeper && shows_why(deeper);
    reports_set_causes(context->store, report->serial, from_full_log ? deeper : causes,
                       from_full_log ? url : NULL);
}

static gboolean is_trusted(const Report *report, const SourceConfig *source)
{
    g_autoptr(GPtrArray) urls = list_split(source ? source->trust : NULL, " ");
    EACH (const char, url, urls) {
        g_autofree char *master = report_master(url);
        if (g_strcmp0(master, report->master) == 0)
            return TRUE;
    }
    return urls->len == 0;
}

gboolean analysis_file(const Context *context, ParsedMail *parsed, const SourceConfig *source)
{
    if (parsed->report && !is_trusted(parsed->report, source)) {
        parsed->problem =
            g_strdup_printf("its Buildbot is not one that source %s trusts", source->name);
        g_clear_pointer(&parsed->report, report_free);
    }
    SaveResult result = save_mail(context->store, parsed, source ? source->name : NULL);
    if (parsed->report && result != SAVED_KNOWN)
        analysis_store_causes(context, parsed->report);
    return result == SAVED_NEW;
}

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
    g_autoptr(GPtrArray) parsed_mails = mails_recognise(mail);
    EACH (ParsedMail, parsed, parsed_mails)
        analysis_file(context, parsed, source);
}

static void read_all_again(const Context *context)
{
    Store *store = context->store;
    guint64 done = 0;
    for (gint64 serial = 0; (serial = reports_next(store, serial));) {
        g_autoptr(Report) report = mails_parse_report(store, serial);
        if (report) {
            save_report_fields(store, report);
            analysis_store_causes(context, report);
        }
        progress_update("reading stored reports with the new rules", ++done, 0);
    }
    progress_end();
    save_reindex_commits(store);
    g_autoptr(GPtrArray) set_aside = mails_set_aside(store, 0, WINDOW_NO_START, WINDOW_NO_END);
    EACH (const SetAside, mail, set_aside)
        retry_set_aside(context, mail->serial);
}

static char *fingerprint_of(const Config *config, const char *versions)
{
    g_autoptr(GString) settings = g_string_new(NULL);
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
