/* What every edition and alert to one recipient has: the address, the format, the list headers and
 * the way to stop. */
#pragma once

#include "base/json.h"
#include "model/recipient.h"
#include "store/context.h"
#include "view/view.h"

typedef struct {
    const Context *context;
    const Recipient *recipient;
    const char *token_key;
    Footer footer; /* empty for the list */
} Envelope;

/* All three arguments must outlive the result. */
Envelope envelope_new(const Context *context, const Recipient *recipient, const char *token_key);
void envelope_clear(Envelope *envelope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Envelope, envelope_clear)

typedef struct {
    const char *template; /* without ".txt" or ".html" */
    cJSON *model;         /* has the "subject", and gains this recipient's footer */
    const char *label;    /* begins the Message-ID */
    gboolean is_alert;
    const char *thread;  /* the Message-ID of the first mail of its thread, or NULL */
    const char *follows; /* that of the last one so far, which must go out first */
} MailContent;

typedef struct {
    char *message_id;
    char *bytes;
    char *follows;
} ComposedMail;

/* Fails if a template does. */
ComposedMail *envelope_compose(const Envelope *envelope, const MailContent *content,
                               GError **error);
void envelope_mail_free(ComposedMail *mail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ComposedMail, envelope_mail_free)
