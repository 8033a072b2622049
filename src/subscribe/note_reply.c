#include "subscribe/note_reply.h"

#include "base/error.h"
#include "base/list.h"
#include "notes/give.h"
#include "store/alerts.h"
#include "store/recipients.h"
#include "subscribe/access.h"
#include "subscribe/reply.h"

/* What a mail proves that it answers. Nobody can guess our Message-IDs. */
typedef struct {
    Recipient *reader; /* NULL if it proves nothing */
    char *incident;
    char *pull;
    const char *message_id;
} Answered;

static void answered_clear(Answered *answered)
{
    g_clear_pointer(&answered->reader, recipient_free);
    g_free(answered->incident);
    g_free(answered->pull);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answered, answered_clear)

static Answered find_answered(const Context *context, const CommandMail *mail)
{
    EACH (const char, message_id, mail->references) {
        gint64 recipient = 0;
        g_autoptr(AlertRecord) record = alerts_find_mail(context->store, message_id, &recipient);
        g_autoptr(Recipient) reader = record ? recipients_get(context->store, recipient) : NULL;
        /* The topic of an owner's thread is a culprit too, but that of a notice is no change. */
        if (reader && reader->rules->len)
            return (Answered){g_steal_pointer(&reader), g_strdup(record->incident),
                              record->word == WORD_NOTICE ? NULL : g_strdup(record->topic),
                              message_id};
    }
    g_autofree char *address =
        mail->note_token ? access_address(context, mail->note_token, TOKEN_NOTE, NULL) : NULL;
    return address ? (Answered){subscriptions_find(context, address),
                                .incident = g_strdup(mail->note_token + TOKEN_LENGTH)}
                   : (Answered){0};
}

gboolean note_reply_applies(const Context *context, const CommandMail *mail)
{
    if (!mail->is_note && mail_commands_any(mail->commands))
        return FALSE;
    g_auto(Answered) answered = find_answered(context, mail);
    g_autoptr(Recipient) sender =
        mail->is_note && mail->sender ? subscriptions_find(context, mail->sender) : NULL;
    return answered.message_id || (mail->is_note && answered.reader) || sender;
}

static gboolean give(const Context *context, const CommandMail *mail, const Answered *answered,
                     GError **error)
{
    if (!mail->is_note)
        return error_set(error, ERROR_DATA, "the first line of your reply is not a note");
    if (!answered->reader)
        return error_set(error, ERROR_DATA,
                         "your mail does not show which alert it answers; reply to the alert "
                         "itself, or use its link");
    if (!answered->incident && !answered->pull)
        return error_set(error, ERROR_DATA, "that alert is not about a failed build");
    /* The writer's clock may be wrong. */
    gint64 time = mail->time ? CLAMP(mail->time, context->now - HOUR, context->now) : context->now;
    NoteRequest request = {
        mail->statement,       time, answered->incident, answered->pull, .reader = answered->reader,
        .sender = mail->sender};
    g_autoptr(GPtrArray) noted = give_note(context, &request, error);
    return noted != NULL;
}

gboolean note_reply_handle(const Context *context, const CommandMail *mail, GError **error)
{
    g_auto(Answered) answered = find_answered(context, mail);
    g_autoptr(GError) fault = NULL;
    if (give(context, mail, &answered, &fault))
        return TRUE;
    if (!give_is_refusal(fault))
        return error_propagate(error, g_steal_pointer(&fault));
    Reply reply = {.address = mail->sender,
                   .in_reply_to = mail->message_id,
                   .alert = answered.message_id,
                   .proven =
                       answered.reader && g_strcmp0(answered.reader->address, mail->sender) == 0,
                   .problem = fault->message};
    return !reply.address || reply_send_note_help(context, &reply, error);
}
