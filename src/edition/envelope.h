/* Adds what every edition and alert to one recipient has: the address, the format, the list headers
 * and the links with which to answer or to stop. */
#pragma once

#include "base/json.h"
#include "store/context.h"

typedef struct {
    const char *template; /* without ".txt" or ".html" */
    cJSON *model;         /* has the "subject", and gains this recipient's footer */
    const char *label;    /* begins the Message-ID */
    gboolean is_alert;
    const char *thread; /* the Message-ID of the first mail of its thread, or NULL */
} MailContent;

typedef struct {
    char *message_id;
    char *bytes;
    char *follows; /* for the caller to set: the Message-ID of a mail that must go out first */
} ComposedMail;

/* Fails if a template does. */
ComposedMail *envelope_compose(const Context *context, const Recipient *recipient,
                               const MailContent *content, GError **error);
void envelope_mail_free(ComposedMail *mail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ComposedMail, envelope_mail_free)
