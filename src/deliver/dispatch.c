#include "deliver/dispatch.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/progress.h"
#include "base/text.h"
#include "deliver/sendmail.h"
#include "deliver/smtp.h"
#include "deliver/suspension.h"
#include "model/address.h"
#include "store/outbox.h"

#define FIRST_RETRY (4 * MINUTE)
#define LONGEST_RETRY (4 * HOUR)
#define DOUBTS_MAX 3
#define CUTS_IN_A_ROW_MAX 5 /* so many mean that the server is at fault, not one mailbox */
#define MAX_AGE (3 * DAY)   /* of a reply or an alert */

struct Dispatch {
    Context context;
    Smtp *smtp;
    int cuts_in_a_row;
    int sent;
    gboolean holds_old_alerts;
    GError *stopped; /* why nothing more is tried in this run */
    GError *given_up;

    OutboxEntry *entry; /* the mail under way */
    gboolean doubt_noted;
    GError *store_error;
};

Dispatch *dispatch_new(const Context *context)
{
    Dispatch *dispatch = g_new(Dispatch, 1);
    *dispatch = (Dispatch){.context = *context};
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
    outbox_update(dispatch->context.store, dispatch->entry);
    dispatch->doubt_noted = store_check(dispatch->context.store, &dispatch->store_error);
    return dispatch->doubt_noted;
}

static void give_up_in_doubt(Dispatch *dispatch, const OutboxEntry *entry)
{
    outbox_mark_sent(dispatch->context.store, entry, TRUE, dispatch->context.now);
    GError *notice = NULL;
    error_set(
        &notice, ERROR_TEMPORARY,
        "the mail <%s> to %s went out %d times without an answer; it has probably arrived, and is "
        "not sent again",
        entry->message_id, entry->address, entry->doubts);
    error_keep_first(&dispatch->given_up, notice);
}

static OutboxRefusal refusal_of(SendError code)
{
    if (code == SEND_TEXT_REFUSED)
        return OUTBOX_TEXT_REFUSED;
    return code == SEND_REFUSED || code == SEND_RECIPIENT_REFUSED || code == SEND_DENIED
               ? OUTBOX_REFUSED
               : OUTBOX_NOT_REFUSED;
}

static void postpone(Dispatch *dispatch, OutboxEntry *entry, const GError *failure)
{
    SendError code = failure->code;
    gint64 delay = FIRST_RETRY << MIN(entry->attempts, 16);
    entry->attempts++;
    entry->next_try = dispatch->context.now + MIN(delay, LONGEST_RETRY);
    entry->doubts -= dispatch->doubt_noted && code != SEND_IN_DOUBT;
    entry->refused = refusal_of(code);
    text_replace(&entry->problem, g_strdup(failure->message));
    if (entry->doubts >= DOUBTS_MAX)
        give_up_in_doubt(dispatch, entry);
    else
        outbox_update(dispatch->context.store, entry);
}

static void record_delivery(Dispatch *dispatch, const OutboxEntry *entry)
{
    outbox_mark_sent(dispatch->context.store, entry, FALSE, dispatch->context.now);
    dispatch->sent++;
    dispatch->cuts_in_a_row = 0;
    g_info("sent <%s> to %s", entry->message_id, entry->address);
}

/* Returns whether the address is dead. The list's address is never given up. */
static gboolean record_refusal(Dispatch *dispatch, const OutboxEntry *entry, const char *answer)
{
    g_autofree char *why = g_strconcat("the mail server said: ", answer, NULL);
    RefusalEvent event = {entry->address,
                          entry->to_list || !*answer ? REFUSAL_OTHER : suspension_classify(answer),
                          why, FALSE};
    return suspension_handle(&dispatch->context, &event);
}

static void record_failure(Dispatch *dispatch, OutboxEntry *entry, const GError *failure,
                           const char *answer)
{
    Store *store = dispatch->context.store;
    SendError code = failure->code;
    const char *problem = failure->message;
    if ((code == SEND_RECIPIENT_REFUSED || code == SEND_TEXT_REFUSED) &&
        record_refusal(dispatch, entry, answer)) {
        outbox_withdraw(store, entry->message_id);
    } else if ((!entry->recipient || entry->is_alert) &&
               dispatch->context.now - entry->made > MAX_AGE) {
        /* Anyone can cause a reply to any address, so one must not fail every run for ever. An
         * edition tells what the alert would have. */
        outbox_withdraw(store, entry->message_id);
        g_warning("gave up on %s to %s: %s", entry->is_alert ? "an alert" : "a reply",
                  entry->address, problem);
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
    const Config *config = dispatch->context.config;
    g_autofree char *mail = outbox_mail(dispatch->context.store, entry);
    if (!mail)
        return store_check(dispatch->context.store, error);
    g_autofree char *sender = address_as_typed(config->digest.from, NULL);
    dispatch->entry = entry;
    dispatch->doubt_noted = FALSE;
    g_autoptr(GString) answer = g_string_new(NULL);
    Transfer transfer = {sender, entry->address, mail, note_doubt, dispatch, answer};
    g_autoptr(GError) failure = NULL;
    gboolean accepted = dispatch->smtp
                            ? smtp_send(dispatch->smtp, &transfer, &failure)
                            : sendmail_send(config->smtp.sendmail, config->smtp.account.timeout,
                                            &transfer, &failure);
    if (!error_propagate(error, g_steal_pointer(&dispatch->store_error)))
        return FALSE;
    store_begin(dispatch->context.store);
    if (accepted)
        record_delivery(dispatch, entry);
    else
        record_failure(dispatch, entry, failure, answer->str);
    return store_commit(dispatch->context.store, error);
}

static gboolean is_due(const OutboxEntry *entry, gint64 now)
{
    /* No wait is that long, unless the clock has been set back. */
    return entry->next_try <= now || entry->next_try > now + LONGEST_RETRY;
}

void dispatch_hold_old_alerts(Dispatch *dispatch)
{
    dispatch->holds_old_alerts = TRUE;
}

static gboolean must_wait(const Dispatch *dispatch, const OutboxEntry *entry)
{
    return (dispatch->holds_old_alerts && entry->is_alert && entry->made < dispatch->context.now) ||
           outbox_must_wait(dispatch->context.store, entry);
}

static gboolean is_ready(Dispatch *dispatch)
{
    const Account *account = &dispatch->context.config->smtp.account;
    if (!dispatch->stopped && account->url && !dispatch->smtp) {
        dispatch->smtp = smtp_open(dispatch->context.config, &dispatch->stopped);
        g_prefix_error(&dispatch->stopped, "[smtp]: ");
    }
    return !dispatch->stopped;
}

gboolean dispatch_due(Dispatch *dispatch, gboolean at_once, GError **error)
{
    g_autoptr(GPtrArray) outbox = outbox_list(dispatch->context.store);
    gboolean store_works = store_check(dispatch->context.store, error);
    for (guint i = 0; store_works && i < outbox->len; i++) {
        OutboxEntry *entry = outbox->pdata[i];
        progress_update("sending", i, outbox->len);
        if (entry->doubts >= DOUBTS_MAX) {
            store_begin(dispatch->context.store);
            give_up_in_doubt(dispatch, entry);
            store_works = store_commit(dispatch->context.store, error);
        } else if ((at_once || is_due(entry, dispatch->context.now)) &&
                   !must_wait(dispatch, entry) && is_ready(dispatch)) {
            store_works = attempt(dispatch, entry, error);
        }
    }
    progress_end();
    return store_works;
}

gboolean dispatch_finish(Dispatch *dispatch, GError **error)
{
    g_autoptr(GPtrArray) outbox = outbox_list(dispatch->context.store);
    if (!store_check(dispatch->context.store, error))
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
    g_autoptr(Smtp) smtp = smtp_open(config, error);
    return smtp && smtp_check(smtp, error);
}
