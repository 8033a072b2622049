#include "job/save_mail.h"

#include "base/list.h"
#include "buildbot/watched_report.h"
#include "cause/diagnose.h"
#include "mail/intent.h"
#include "store/reports.h"
#include "store/save.h"

#include <string.h>

void save_mail_causes(const Context *context, const Report *report)
{
    if (watched_report_diagnose(context, report->serial))
        return;
    g_autoptr(GPtrArray) causes =
        diagnose_log(report->log, strlen(report->log), context->config->rules);
    cause_assign_ids(causes, report->builder, report->number);
    reports_set_causes(context->store, report->serial, causes, NULL);
}

static gboolean is_trusted(const Report *report, const SourceConfig *source)
{
    if (!source || !source->name) /* the user chose this input */
        return TRUE;
    g_autoptr(GPtrArray) urls = list_split(source->trust, " ");
    EACH (const char, url, urls) {
        g_autofree char *master = report_master(url);
        if (g_strcmp0(master, report->master) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Done while storing, and not while parsing, so that the two threads have equal work. */
static void read_intent(ParsedMail *parsed, const char *repository)
{
    Commit *commit = parsed->commit;
    PullFacts *facts = parsed->facts;
    if (commit)
        commit->intent = intent_parse(commit->title, commit->message, repository);
    if (!facts || !facts->title)
        return;
    g_auto(Intent) intent = intent_parse(facts->title, facts->message, repository);
    if (intent.action == ACTION_REVERT || intent.action == ACTION_FIX)
        facts->keys = commit_mentioned_keys(&(Commit){.intent = intent});
}

gboolean save_mail(const Context *context, ParsedMail *parsed, const SourceConfig *source)
{
    if (parsed->report && !is_trusted(parsed->report, source)) {
        parsed->problem =
            g_strdup_printf("its Buildbot is not one that source %s trusts", source->name);
        g_clear_pointer(&parsed->report, report_free);
    }
    read_intent(parsed, context->config->project.repository);
    SaveResult result = save_parsed_mail(context->store, parsed, source ? source->name : NULL);
    if (parsed->report && result != SAVED_KNOWN)
        save_mail_causes(context, parsed->report);
    return result == SAVED_NEW;
}
