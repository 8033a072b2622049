#include "job/ingest.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/url.h"
#include "buildbot/watch.h"
#include "job/save_mail.h"
#include "mail/recognise.h"
#include "mail/triage.h"
#include "source/source.h"
#include "store/context.h"
#include "store/cursors.h"
#include "store/mails.h"
#include "store/prune.h"
#include "store/saver.h"

#define DEFAULT_TIMEOUT MINUTE
#define ARCHIVE_INTERVAL_MINUTES 15

typedef struct {
    const Context *context;
    const SourceConfig *source;
    const char *state_name; /* NULL if no cursor is kept */
    const char *url;        /* as it is stored and shown */
    gint64 since;
    GHashTable *occurrences; /* a mail's key to how often this input has held it */

    /* While this exists, the store and the fields below are its thread's alone. */
    Saver *saver;
    SourceState state;
    int new_reports, known_reports, set_aside;
    MailCounts counts;
} Ingest;

static void count_skipped(gpointer data)
{
    saver_count_skipped(((Ingest *)data)->saver);
}

static void save_parsed(Ingest *ingest, ParsedMail *parsed)
{
    if (parsed->undated && parsed->mail_key)
        parsed->time = mails_first_time(ingest->context->store, parsed->mail_key, parsed->time);
    if (parsed->report)
        parsed->report->time = parsed->time;
    if ((parsed->mail || parsed->event) && parsed->time < ingest->since)
        return;
    gboolean is_new = save_mail(ingest->context, parsed, ingest->source);
    if (parsed->report) {
        *(is_new ? &ingest->new_reports : &ingest->known_reports) += 1;
        ingest->state.last_report = ingest->context->now;
    } else if (parsed->problem && is_new) {
        ingest->set_aside++;
        g_warning("%s: could not read \"%s\" as a report, and set it aside: %s", parsed->place,
                  parsed->subject, parsed->problem);
    }
}

static gboolean save_batch(MailBatch *batch, gpointer data, GError **error)
{
    Ingest *ingest = data;
    Store *store = ingest->context->store;
    MailCounts counts = {.of[COUNTED_OTHER] = batch->skipped};
    store_begin(store);
    EACH (ParsedMail, parsed, batch->mails) {
        save_parsed(ingest, parsed);
        counts.of[mail_counts_type_of(parsed)]++;
    }
    watch_confirm_commits(ingest->context);
    mails_add_counts(store, ingest->source->name, &counts);
    for (CountedType type = 0; type < COUNTED_TYPES; type++)
        ingest->counts.of[type] += counts.of[type];
    SourceState moved = ingest->state;
    moved.cursor = batch->cursor ? batch->cursor : moved.cursor;
    if (ingest->state_name)
        cursors_put(store, ingest->state_name, ingest->url, &moved);
    if (!store_commit(store, error))
        return FALSE;
    if (batch->cursor)
        text_replace(&ingest->state.cursor, g_steal_pointer(&batch->cursor));
    return TRUE;
}

static gboolean take_mail(const RawMail *mail, gpointer data, GError **error)
{
    Ingest *ingest = data;
    GPtrArray *parsed_mails =
        recognise_mail(mail, &ingest->context->config->project, ingest->context->now);
    EACH (ParsedMail, parsed, parsed_mails) {
        if (!parsed->mail_key)
            continue;
        parsed->occurrence +=
            GPOINTER_TO_INT(g_hash_table_lookup(ingest->occurrences, parsed->mail_key));
        g_hash_table_insert(ingest->occurrences, g_strdup(parsed->mail_key),
                            GINT_TO_POINTER(parsed->occurrence));
    }
    return saver_add_mails(ingest->saver, parsed_mails, error);
}

static gboolean take_checkpoint(const char *cursor, gpointer data, GError **error)
{
    Ingest *ingest = data;
    return !ingest->state_name || saver_add_cursor(ingest->saver, cursor, error);
}

/* A cursor has passed mail that other [project] settings may want, so it starts again if they
 * change. */
static gboolean restart_if_project_changed(Ingest *ingest, GError **error)
{
    Store *store = ingest->context->store;
    g_autofree char *key = g_strconcat("project of ", ingest->state_name, NULL);
    g_autofree char *before = store_get(store, key), *present = store_get(store, "project");
    if (g_strcmp0(before, present) == 0)
        return TRUE;
    store_begin(store);
    if (before) {
        g_clear_pointer(&ingest->state.cursor, g_free);
        cursors_put(store, ingest->state_name, ingest->url, &ingest->state);
    }
    store_set(store, key, present);
    return store_commit(store, error);
}

static gboolean read_source(Ingest *ingest, const char *label, GError **error)
{
    if (ingest->state_name && !restart_if_project_changed(ingest, error))
        return FALSE;
    const Context *context = ingest->context;
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ingest->occurrences = occurrences;
    if (context->config->store.retention) /* or it would come back as soon as it is deleted */
        ingest->since =
            MAX(ingest->since,
                prune_horizon(context->store, context->config->store.retention, context->now));

    SourceSink sink = {
        triage_wanted, take_mail, take_checkpoint, ingest, context->config->project.reporter,
        count_skipped};
    g_autofree char *cursor = g_strdup(ingest->state.cursor);
    GError *cause = NULL;
    ingest->saver = saver_new(save_batch, ingest);
    gboolean read = source_read(ingest->source, cursor, ingest->since, context->now, &sink, &cause);
    read = saver_finish(ingest->saver, read ? &cause : NULL) && read;
    progress_end();
    text_replace(&ingest->state.problem, read ? NULL : text_one_line(cause->message));
    ingest->state.problem_code = cause && cause->domain == BOTDIGEST_ERROR ? cause->code : ERROR_IO;
    ingest->state.last_try = context->now;
    ingest->state.skipped = 0;
    if (read)
        ingest->state.last_read = context->now;
    else
        g_propagate_error(error, cause);
    g_autoptr(GPtrArray) no_mails = g_ptr_array_new();
    if (!save_batch(&(MailBatch){.mails = no_mails}, ingest, read ? error : NULL))
        return FALSE;
    g_autofree char *counts = mail_counts_describe(&ingest->counts);
    if (read || mail_counts_total(&ingest->counts))
        g_info("%s: read %s", label, counts);
    if (store_exists(context->store) && (read || ingest->new_reports))
        g_message("%s: %d new report%s, %d already known, %d set aside", label, ingest->new_reports,
                  text_plural(ingest->new_reports), ingest->known_reports, ingest->set_aside);
    return read;
}

static void load_state(Ingest *ingest)
{
    ingest->state = cursors_get(ingest->context->store, ingest->state_name, ingest->url);
    if (!ingest->state.first_try)
        ingest->state.first_try = ingest->context->now;
}

/* Whole minutes are compared, so that a timer's jitter does not cost a turn. */
static gboolean was_asked_lately(const Ingest *ingest)
{
    gint64 minutes = ingest->context->now / MINUTE - ingest->state.last_try / MINUTE;
    return source_is_web_archive(ingest->source) &&
           ingest->context->now >= ingest->state.last_try && minutes < ARCHIVE_INTERVAL_MINUTES;
}

static gboolean skip_source(Ingest *ingest, const char *label, GError **error)
{
    SourceState *state = &ingest->state;
    g_info("%s: skipped, since run asks a web archive only every %d minutes", label,
           ARCHIVE_INTERVAL_MINUTES);
    state->skipped = ingest->context->now;
    cursors_put(ingest->context->store, ingest->state_name, ingest->url, state);
    return store_check(ingest->context->store, error) &&
           (!state->problem || error_set(error, state->problem_code, "%s", state->problem));
}

static gboolean ingest_source(const Context *context, const SourceConfig *source,
                              gboolean only_if_due, GError **error)
{
    Ingest ingest = {.context = context,
                     .source = source,
                     .state_name = source->name,
                     .url = source->account.url};
    load_state(&ingest);
    /* A span counts back from the first try, so that a long outage opens no gap. */
    if (source->since)
        moment_parse(source->since, context->config->digest.timezone, ingest.state.first_try,
                     &ingest.since, NULL);
    g_autofree char *label = g_strconcat("source ", source->name, NULL);
    gboolean read = only_if_due && was_asked_lately(&ingest) ? skip_source(&ingest, label, error)
                                                             : read_source(&ingest, label, error);
    cursors_state_clear(&ingest.state);
    if (!read)
        g_prefix_error(error, "%s: ", label);
    return read;
}

gboolean ingest_named(const Context *context, const char *location, gint64 since, GError **error)
{
    SourceConfig source = {.account = {.url = (char *)location, .timeout = DEFAULT_TIMEOUT}};
    gboolean is_url = url_scheme(location) != NULL;
    g_autofree char *shown = is_url ? url_without_login(location) : g_strdup(location);
    g_autofree char *state_name = is_url ? g_strconcat("import ", shown, NULL) : NULL;
    Ingest ingest = {.context = context,
                     .source = &source,
                     .state_name = state_name,
                     .url = shown,
                     .since = since};
    if (state_name)
        load_state(&ingest);
    gboolean read = read_source(&ingest, shown, error);
    cursors_state_clear(&ingest.state);
    return read;
}

gboolean ingest_check_fresh(const Context *context, const SourceConfig *source, GError **error)
{
    g_auto(SourceState) state = cursors_get(context->store, source->name, source->account.url);
    gint64 silence = cursors_silence(&state, source->stale_after, context->now);
    g_autofree char *span = moment_describe_span(silence);
    return !silence ||
           error_set(error, ERROR_TEMPORARY,
                     "source %s is stale: it has brought no report for %s; check that it still "
                     "gets the list's mail, or raise stale_after",
                     source->name, span);
}

static gboolean ingest_each(const Context *context, gboolean only_if_due, GError **error)
{
    GError *first = NULL;
    EACH (const SourceConfig, source, context->config->sources) {
        GError *fault = NULL;
        if (!config_is_command_source(context->config, source) &&
            ingest_source(context, source, only_if_due, &fault))
            ingest_check_fresh(context, source, &fault);
        error_keep_first(&first, fault);
    }
    return error_propagate(error, first);
}

gboolean ingest_sources(const Context *context, GError **error)
{
    return ingest_each(context, FALSE, error);
}

gboolean ingest_due_sources(const Context *context, GError **error)
{
    return ingest_each(context, TRUE, error);
}
