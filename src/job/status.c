#include "job/status.h"

#include "base/json.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "job/health.h"
#include "model/window.h"
#include "source/source.h"
#include "store/cursors.h"
#include "store/mails.h"
#include "store/outbox.h"
#include "store/recipients.h"
#include "store/reports.h"

#define WAITING_NAMED 20

typedef struct {
    const Context *context;
    gboolean for_people;
} Status;

static void put_time(const Status *status, cJSON *object, const char *key, gint64 moment)
{
    GTimeZone *zone = status->context->config->digest.timezone;
    if (status->for_people)
        json_take_text(object, key,
                       moment ? moment_format(moment, zone, "%Y-%m-%d %H:%M %Z")
                              : g_strdup("never"));
    else
        json_put_time(object, key, moment);
}

static void put_count(const Status *status, cJSON *object, const char *key, gint64 count,
                      const char *noun)
{
    if (status->for_people)
        json_take_text(object, key,
                       g_strdup_printf("%d %s%s", (int)count, noun, text_plural(count)));
    else
        json_put_number(object, key, count);
}

/* With a NULL `source`, those of all sources and imports. */
static void put_mails_read(const Status *status, cJSON *object, const char *source)
{
    MailCounts counts = mails_counts(status->context->store, source);
    if (status->for_people) {
        json_take_text(object, "mails_read", mail_counts_describe(&counts));
        return;
    }
    cJSON *types = json_put_object(object, "mails_read");
    for (int type = 0; type < COUNTED_TYPES; type++)
        json_put_number(types, mail_counts_names[type], counts.of[type]);
}

static void put_store(const Status *status, cJSON *model)
{
    Store *store = status->context->store;
    ReportCounts counts = reports_count(store);
    cJSON *object = json_put_object(model, "store");
    json_put_text(object, "path", status->context->config->store.path);
    put_count(status, object, "reports", counts.reports, "report");
    put_count(status, object, "commits", counts.commits, "commit");
    put_count(status, object, "duplicates", counts.duplicates, "duplicate mail");
    put_time(status, object, "first_report", counts.first_time);
    put_time(status, object, "last_report", counts.last_time);
    put_mails_read(status, object, NULL);
    put_time(status, model, "last_run", health_last_run(store));

    g_autoptr(GPtrArray) mails = mails_set_aside(store, 0, WINDOW_NO_START, WINDOW_NO_END);
    cJSON *set_aside = json_put_array(model, "set_aside");
    EACH (const SetAside, mail, mails) {
        cJSON *entry = json_append_object(set_aside);
        put_time(status, entry, "time", mail->time);
        json_put_text(entry, "subject", mail->subject);
        json_put_text(entry, "problem", mail->problem);
    }
    if (!status->for_people)
        return;
    json_put_flag(object, "has_reports", counts.reports > 0);
    json_put_flag(object, "has_duplicates", counts.duplicates > 0);
    if (mails->len)
        put_count(status, model, "set_aside_count", mails->len, "mail");
}

static void put_source(const Status *status, cJSON *object, const SourceConfig *source)
{
    const Context *context = status->context;
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    json_put_text(object, "name", source->name);
    json_put_text(object, "url", source->account.url);
    json_put_flag(object, "holds_commands", config_is_command_source(context->config, source));
    json_take_text(object, "cursor", state.cursor ? source_describe_cursor(state.cursor) : NULL);
    put_time(status, object, "last_read", state.last_read);
    put_time(status, object, "last_report", state.last_report);
    put_mails_read(status, object, source->name);
}

static void put_recipients(const Status *status, cJSON *model)
{
    g_autoptr(GPtrArray) recipients = recipients_all(status->context->store);
    const Recipient *first = recipients->len ? recipients->pdata[0] : NULL;
    gboolean has_list = first && first->is_list;
    cJSON *list = has_list ? cJSON_CreateObject() : cJSON_CreateNull();
    json_put(model, "list", list);
    if (has_list) {
        json_put_text(list, "address", first->address);
        put_time(status, list, "covered_until", first->last_cutoff);
        put_time(status, list, "last_sent", first->last_sent);
    }
    json_put_number(model, "subscribers", recipients->len - has_list);
    cJSON *suspended = json_put_array(model, "suspended");
    EACH (const Recipient, recipient, recipients) {
        if (!recipient->suspended)
            continue;
        cJSON *entry = json_append_object(suspended);
        json_put_text(entry, "address", recipient->address);
        json_put_text(entry, "reason", recipient->suspended);
    }
}

static void put_outbox(const Status *status, cJSON *model)
{
    g_autoptr(GPtrArray) outbox = outbox_list(status->context->store);
    guint named = status->for_people ? MIN(outbox->len, WAITING_NAMED) : outbox->len;
    cJSON *waiting = json_put_array(model, "outbox");
    for (guint i = 1; i <= named; i++) {
        const OutboxEntry *mail = outbox->pdata[outbox->len - i]; /* the most troubled first */
        cJSON *entry = json_append_object(waiting);
        json_put_text(entry, "address", mail->address);
        put_time(status, entry, "made", mail->made);
        put_count(status, entry, "attempts", mail->attempts, "attempt");
        put_time(status, entry, "next_try", MAX(mail->next_try, status->context->now));
        json_put_text(entry, "problem", mail->problem);
    }
    g_autoptr(GPtrArray) given_up = outbox_given_up(status->context->store);
    json_put_strings(model, "delivery_unknown", given_up);
    if (status->for_people) {
        json_put_known_number(model, "waiting", outbox->len);
        json_put_known_number(model, "unnamed", outbox->len - named);
    }
}

cJSON *status_model(const Context *context, const GPtrArray *faults, gboolean for_people)
{
    Status status = {context, for_people};
    cJSON *model = cJSON_CreateObject();
    cJSON *listed = json_put_array(model, "faults");
    EACH (const Fault, fault, faults) {
        cJSON *entry = json_append_object(listed);
        json_put_text(entry, "part", fault->part);
        json_put_text(entry, "message", fault->message);
    }
    put_store(&status, model);
    cJSON *sources = json_put_array(model, "sources");
    EACH (const SourceConfig, source, context->config->sources)
        put_source(&status, json_append_object(sources), source);
    put_recipients(&status, model);
    put_outbox(&status, model);
    return model;
}
