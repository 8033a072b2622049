#include "deliver/dispatch.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/progress.h"
#include "base/text.h"
#include "deliver/sendmail.h"
#include "deliver/smtp.h"
#include "model/address.h"
#include "store/outbox.h"
#include "store/recipients.h"

#define FIRST_RETRY (4 * MINUTE)
#define LONGEST_RETRY (4 * HOUR)
#define DOUBTS_MAX 3
#define CUTS_IN_A_ROW_MAX 5 /* so many mean that the server is at fault, not one mailbox */
#define REPLY_MAX_AGE (3 * DAY)

struct Dispatch {
    const Config *config;
    Store *store;
    gint64 now;
    Smtp *smtp;
    int cuts_in_a_row;
    int sent;
    GError *stopped; /* why nothing more is tried in this run */
    GError *given_up;

    OutboxEntry *entry; /* the mail under way */
    gboolean doubt_noted;
    GError *store_error;
};

Dispatch *dispatch_new(const Context *context)
{
    Dispatch *dispatch = g_new(Dispatch, 1);
    *dispatch = (Dispatch){.config = context->config, .store = context->store, .now = context->now};
    return dispatch;
}

void dispatch_free(Dispatch *dispatch)
{
    g_clear_pointer(&dispatch->smtp, smtp_close);
    g_clear_error(&dispatch->stopped);
    g_clear_error(&dispatch->given_up);
    g_free(dispatch);
}

/* Records a possible delivery before the last bytes are sent, in case the program then crashes. If
 * the store cannot record that, it could not record the delivery either, so the mail is held. */
static gboolean note_doubt(gpointer data)
{
    Dispatch *dispatch = data;
    if (dispatch->doubt_noted || dispatch->store_error)
        return dispatch->doubt_noted;
    dispatch->entry->doubts++;
    outbox_update(dispatch->store, dispatch->entry);
    dispatch->doubt_noted = store_check(dispatch->store, &dispatch->store_error);
    return dispatch->doubt_noted;
}

static void give_up_in_doubt(Dispatch *dispatch, const OutboxEntry *entry)
{
    outbox_mark_sent(dispatch->store, entry, TRUE, dispatch->now);
    GError *notice = NULL;
    error_set(
        &notice, ERROR_TEMPORARY,
        "the mail <%s> to %s went out %d times without an answer; it has probably arrived, and is "
        "not sent again",
        entry->message_id, entry->address, entry->doubts);
    error_keep_first(&dispatch->given_up, notice);
}

static void postpone(Dispatch *dispatch, OutboxEntry *entry, const GError *failure)
{
    SendError code = failure->code;
    gint64 delay = FIRST_RETRY << MIN(entry->attempts, 16);
    entry->attempts++;
    entry->next_try = dispatch->now + MIN(delay, LONGEST_RETRY);
    entry->doubts -= dispatch->doubt_noted && code != SEND_IN_DOUBT;
    entry->refused = code == SEND_REFUSED || code == SEND_BAD_ADDRESS || code == SEND_DENIED;
    text_replace(&entry->problem, g_strdup(failure->message));
    if (entry->doubts >= DOUBTS_MAX)
        give_up_in_doubt(dispatch, entry);
    else
        outbox_update(dispatch->store, entry);
}

static void record_delivery(Dispatch *dispatch, const OutboxEntry *entry)
{
    outbox_mark_sent(dispatch->store, entry, FALSE, dispatch->now);
    dispatch->sent++;
    dispatch->cuts_in_a_row = 0;
    g_info("sent <%s> to %s", entry->message_id, entry->address);
}

static void record_failure(Dispatch *dispatch, OutboxEntry *entry, const GError *failure)
{
    Store *store = dispatch->store;
    SendError code = failure->code;
    const char *problem = failure->message;
    if (code == SEND_BAD_ADDRESS && !entry->to_list) {
        outbox_drop(store, entry);
        if (recipients_suspend(store, entry->address, problem))
            g_warning("suspended %s: %s", entry->address, problem);
    } else if (!entry->recipient && dispatch->now - entry->made > REPLY_MAX_AGE) {
        /* Anyone can cause a reply to any address, so one must not fail every run for ever. */
        outbox_drop(store, entry);
        g_warning("gave up on a reply to %s: %s", entry->address, problem);
    } else {
        postpone(dispatch, entry, failure);
    }
    gboolean cut = code == SEND_CUT || code == SEND_IN_DOUBT;
    dispatch->cuts_in_a_row = cut ? dispatch->cuts_in_a_row + 1 : 0;
    if (code >= SEND_UNREACHABLE || dispatch->cuts_in_a_row >= CUTS_IN_A_ROW_MAX)
        error_set(&dispatch->stopped, code == SEND_DENIED ? ERROR_DENIED : ERROR_TEMPORARY, "%s",
                  problem);
}

static gboolean attempt(Dispatch *dispatch, OutboxEntry *entry, GError **error)
{
    const Config *config = dispatch->config;
    g_autofree char *mail = outbox_mail(dispatch->store, entry);
    if (!mail)
        return store_check(dispatch->store, error);
    g_autofree char *sender = address_as_typed(config->digest.from, NULL);
    dispatch->entry = entry;
    dispatch->doubt_noted = FALSE;
    Transfer transfer = {sender, entry->address, mail, note_doubt, dispatch};
    g_autoptr(GError) failure = NULL;
    gboolean accepted = dispatch->smtp
                            ? smtp_send(dispatch->smtp, &transfer, &failure)
                            : sendmail_send(config->smtp.sendmail, config->smtp.account.timeout,
                                            &transfer, &failure);
    if (!error_propagate(error, g_steal_pointer(&dispatch->store_error)))
        return FALSE;
    store_begin(dispatch->store);
    if (accepted)
        record_delivery(dispatch, entry);
    else
        record_failure(dispatch, entry, failure);
    return store_commit(dispatch->store, error);
}

static gboolean is_due(const OutboxEntry *entry, gint64 now)
{
    /* No wait is that long, unless the clock has been set back. */
    return entry->next_try <= now || entry->next_try > now + LONGEST_RETRY;
}

static gboolean is_ready(Dispatch *dispatch)
{
    const Account *account = &dispatch->config->smtp.account;
    if (!dispatch->stopped && account->url && !dispatch->smtp) {
        dispatch->smtp = smtp_open(account, &dispatch->stopped);
        g_prefix_error(&dispatch->stopped, "[smtp]: ");
    }
    return !dispatch->stopped;
}

gboolean dispatch_due(Dispatch *dispatch, gboolean at_once, GError **error)
{
    g_autoptr(GPtrArray) outbox = outbox_list(dispatch->store);
    gboolean store_works = store_check(dispatch->store, error);
    for (guint i = 0; store_works && i < outbox->len; i++) {
        OutboxEntry *entry = outbox->pdata[i];
        progress_update("sending", i, outbox->len);
        if (entry->doubts >= DOUBTS_MAX) {
            store_begin(dispatch->store);
            give_up_in_doubt(dispatch, entry);
            store_works = store_commit(dispatch->store, error);
        } else if ((at_once || is_due(entry, dispatch->now)) &&
                   !outbox_must_wait(dispatch->store, entry) && is_ready(dispatch)) {
            store_works = attempt(dispatch, entry, error);
        }
    }
    progress_end();
    return store_works;
}

gboolean dispatch_finish(Dispatch *dispatch, GError **error)
{
    g_autoptr(GPtrArray) outbox = outbox_list(dispatch->store);
    if (!store_check(dispatch->store, error))
        return FALSE;
    if (dispatch->sent)
        g_message("sent %d mail%s", dispatch->sent, text_plural(dispatch->sent));
    const OutboxEntry *worst = NULL;
    EACH (const OutboxEntry, entry, outbox)
        if (!worst || !worst->problem || entry->refused > worst->refused)
            worst = entry;
    GError *fault = g_steal_pointer(&dispatch->stopped);
    if (worst && !fault)
        error_set(&fault, worst->refused ? ERROR_REFUSED : ERROR_TEMPORARY, "for %s, %s",
                  worst->address, worst->problem ? worst->problem : "none has been tried");
    g_prefix_error(&fault, "%u mail%s for a retry: ", outbox->len,
                   outbox->len == 1 ? " waits" : "s wait");
    error_keep_first(&fault, g_steal_pointer(&dispatch->given_up));
    return error_propagate(error, fault);
}

gboolean dispatch_check(const Config *config, GError **error)
{
    if (config->smtp.sendmail)
        return sendmail_check(config->smtp.sendmail, error);
    g_autoptr(Smtp) smtp = smtp_open(&config->smtp.account, error);
    return smtp && smtp_check(smtp, error);
}
