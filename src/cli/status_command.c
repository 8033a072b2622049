#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"
#include "buildbot/refresh.h"
#include "cli/cli.h"
#include "job/ingest.h"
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
    GString *out;
    GPtrArray *times; /* owns what `when` returns */
} Status;

static const char *when(Status *status, gint64 moment)
{
    if (!moment)
        return "never";
    char *text =
        moment_format(moment, status->context->config->digest.timezone, "%Y-%m-%d %H:%M %Z");
    g_ptr_array_add(status->times, text);
    return text;
}

static void describe_store(Status *status)
{
    ReportCounts counts = reports_count(status->context->store);
    g_string_append_printf(status->out, "Store: %s\n  %d report%s, %d commit%s\n",
                           status->context->config->store.path, (int)counts.reports,
                           text_plural(counts.reports), (int)counts.commits,
                           text_plural(counts.commits));
    if (counts.reports)
        g_string_append_printf(status->out, "  from %s to %s\n", when(status, counts.first_time),
                               when(status, counts.last_time));
    if (counts.duplicates)
        g_string_append_printf(status->out, "  %d duplicate mail%s dropped\n",
                               (int)counts.duplicates, text_plural(counts.duplicates));
    g_autoptr(GPtrArray) mails =
        mails_set_aside(status->context->store, 0, WINDOW_NO_START, WINDOW_NO_END);
    if (mails->len)
        g_string_append_printf(status->out,
                               "Set aside: %u mail%s that could not be read as a report\n",
                               mails->len, text_plural(mails->len));
    EACH (const SetAside, mail, mails)
        g_string_append_printf(status->out, "  %s \"%s\": %s\n", when(status, mail->time),
                               mail->subject, mail->problem);
}

static void describe_source(Status *status, const SourceConfig *source)
{
    const Context *context = status->context;
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    g_autofree char *cursor =
        state.cursor ? source_describe_cursor(state.cursor) : g_strdup("nothing read yet");
    g_string_append_printf(status->out, "Source %s: %s\n  %s\n  last read %s", source->name,
                           source->account.url, cursor, when(status, state.last_read));
    g_autoptr(GError) stale = NULL;
    if (!config_is_command_source(context->config, source)) {
        g_string_append_printf(status->out, ", last brought a report %s",
                               when(status, state.last_report));
        ingest_check_fresh(context, source, &stale);
    }
    g_string_append_c(status->out, '\n');
    if (state.problem || stale)
        g_string_append_printf(status->out, "  FAULT: %s\n",
                               state.problem ? state.problem : stale->message);
}

static void describe_recipients(Status *status)
{
    g_autoptr(GPtrArray) recipients = recipients_all(status->context->store);
    g_autoptr(GString) suspended = g_string_new(NULL);
    int subscribers = 0;
    EACH (const Recipient, recipient, recipients) {
        subscribers += !recipient->is_list;
        if (recipient->is_list)
            g_string_append_printf(status->out, "List: %s\n  covered up to %s, last sent %s\n",
                                   recipient->address, when(status, recipient->last_cutoff),
                                   when(status, recipient->last_sent));
        if (recipient->suspended)
            g_string_append_printf(suspended, "  %s is suspended: %s\n", recipient->address,
                                   recipient->suspended);
    }
    g_string_append_printf(status->out, "Subscribers: %d\n%s", subscribers, suspended->str);
}

static void describe_outbox(Status *status)
{
    g_autoptr(GPtrArray) outbox = outbox_list(status->context->store);
    if (outbox->len == 0)
        g_string_append(status->out, "Outbox: empty\n");
    else
        g_string_append_printf(status->out, "Outbox: %u waiting\n", outbox->len);
    for (guint named = 0; named < MIN(outbox->len, WAITING_NAMED); named++) {
        const OutboxEntry *entry =
            outbox->pdata[outbox->len - 1 - named]; /* the most troubled first */
        g_string_append_printf(status->out, "  to %s, made %s, %d attempt%s, next %s\n",
                               entry->address, when(status, entry->made), entry->attempts,
                               text_plural(entry->attempts),
                               when(status, MAX(entry->next_try, status->context->now)));
        if (entry->problem)
            g_string_append_printf(status->out, "    %s\n", entry->problem);
    }
    if (outbox->len > WAITING_NAMED)
        g_string_append_printf(status->out, "  and %u more\n", outbox->len - WAITING_NAMED);
    g_autoptr(GPtrArray) given_up = outbox_given_up(status->context->store);
    EACH (const char, mail, given_up)
        g_string_append_printf(status->out, "  delivery unknown, not sent again: %s\n", mail);
}

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error) || !cli_configure(cli, FALSE, error) ||
        !cli_open_store(cli, STORE_READ, error))
        return FALSE;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GPtrArray) times = list_new(g_free);
    g_autoptr(GPtrArray) gaps = list_new(g_free);
    Status status = {&cli->context, out, times};
    store_begin_reading(cli->context.store);
    describe_store(&status);
    EACH (const SourceConfig, source, cli->config->sources)
        describe_source(&status, source);
    refresh_list_gaps(&cli->context, gaps);
    EACH (const char, gap, gaps)
        g_string_append_printf(out, "Buildbot: %s\n", gap);
    describe_recipients(&status);
    describe_outbox(&status);
    return store_commit(cli->context.store, error) &&
           cli_output(text_clean(out->str, -1), NULL, error);
}

const Command status_command = {
    "status",
    "",
    0,
    0,
    "Show the sources' cursors, the counts and the outbox.",
    "  botdigest status",
    run,
};
