/* What an IMAP server means when it refuses a command. It does no I/O. */
#pragma once

#include <glib.h>

typedef enum {
    IMAP_REFUSAL_PLAIN,
    IMAP_REFUSAL_UNAVAILABLE,   /* the mail or the folder is out of reach for now */
    IMAP_REFUSAL_THROTTLED,     /* the account has asked for too much */
    IMAP_REFUSAL_EXPIRED,       /* the token that opened the session has expired */
    IMAP_REFUSAL_NOT_CONNECTED, /* the login worked, but does not reach the mailbox */
} ImapRefusalKind;

typedef struct {
    ImapRefusalKind kind;
    gint64 wait;     /* the seconds that a throttling server asks for; 0 if it does not say */
    gboolean is_bye; /* the server has ended the session */
    gboolean is_bad; /* it did not accept the command's form */
    char *words;     /* its text, as one clean line; NULL if the answer holds no refusal */
} ImapRefusal;

/* Reads the NO, BAD and BYE lines that end `answer`. */
ImapRefusal imap_refusal_parse(const char *answer, gsize length);
void imap_refusal_clear(ImapRefusal *refusal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImapRefusal, imap_refusal_clear)
