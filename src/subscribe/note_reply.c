#include "subscribe/note_reply.h"

#include "base/error.h"
#include "base/list.h"
#include "notes/give.h"
#include "store/alerts.h"
#include "store/recipients.h"
#include "subscribe/access.h"
#include "subscribe/reply.h"

struct NoteReply {
    const CommandMail *mail;
    Recipient *reader;      /* whose alert it proves to answer; NULL if it proves nothing */
    const char *message_id; /* of that alert; NULL if a quoted link is the proof */
    char *incident;
    char *pull;
};

void note_reply_free(NoteReply *answer)
{
    g_clear_pointer(&answer->reader, recipient_free);
    g_free(answer->incident);
    g_free(answer->pull);
    g_free(answer);
}

/* A Message-ID is a proof, because nobody can guess ours. */
static NoteReply find_proof(const Context *context, const CommandMail *mail)
{
    EACH (const char, message_id, mail->references) {
        g_autoptr(AlertRecord) record = alerts_find_mail(context->store, message_id);
        g_autoptr(Recipient) reader =
            record ? recipients_get(context->store, record->recipient) : NULL;
        /* The topic of an owner's thread is a culprit too, but that of a notice is no change. */
        if (reader && reader->rules->len)
            return (NoteReply){mail, g_steal_pointer(&reader), message_id,
                               g_strdup(record->incident),
                               record->word == WORD_NOTICE ? NULL : g_strdup(record->topic)};
    }
    g_autofree char *address = mail->is_note && mail->note_token
                                   ? access_address(context, mail->note_token, TOKEN_NOTE, NULL)
                                   : NULL;
    return address ? (NoteReply){mail, subscriptions_find(context, address),
                                 .incident = g_strdup(mail->note_token + TOKEN_LENGTH)}
                   : (NoteReply){.mail = mail};
}

NoteReply *note_reply_find(const Context *context, const CommandMail *mail)
{
    if (!mail->is_note && mail_commands_any(mail->commands))
        return NULL;
    NoteReply answer = find_proof(context, mail);
    /* A subscriber whose note proves nothing is told so. */
    g_autoptr(Recipient) sender =
        mail->is_note && mail->sender ? subscriptions_find(context, mail->sender) : NULL;
    return answer.reader || sender ? g_memdup2(&answer, sizeof answer) : NULL;
}

static gboolean give(const Context *context, const NoteReply *answer, GError **error)
{
    const CommandMail *mail = answer->mail;
    if (!mail->is_note)
        return error_set(error, ERROR_DATA, "the first line of your reply is not a note");
    if (!answer->reader)
        return error_set(error, ERROR_DATA,
                         "your mail does not show which alert it answers; reply to the alert "
                         "itself, or use its link");
    if (!answer->incident && !answer->pull)
        return error_set(error, ERROR_DATA, "that alert is not about a failed build");
    /* The writer's clock may be wrong. */
    gint64 time = mail->time ? CLAMP(mail->time, context->now - HOUR, context->now) : context->now;
    NoteRequest request = {mail->statement,          time,
                           answer->incident,         answer->pull,
                           .reader = answer->reader, .sender = mail->sender};
    g_autoptr(GPtrArray) noted = give_note(context, &request, error);
    return noted != NULL;
}

gboolean note_reply_handle(const Context *context, const NoteReply *answer, GError **error)
{
    const CommandMail *mail = answer->mail;
    g_autoptr(GError) fault = NULL;
    if (give(context, answer, &fault))
        return TRUE;
    if (!give_is_refusal(fault))
        return error_propagate(error, g_steal_pointer(&fault));
    Reply reply = {.address = mail->sender,
                   .in_reply_to = mail->message_id,
                   .alert = answer->message_id,
                   .proven =
                       answer->reader && g_strcmp0(answer->reader->address, mail->sender) == 0,
                   .problem = fault->message};
    return !reply.address || reply_send_note_help(context, &reply, error);
}
