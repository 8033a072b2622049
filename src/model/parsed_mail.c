#include "model/parsed_mail.h"

#include <string.h>

void parsed_mail_free(ParsedMail *parsed)
{
    g_clear_pointer(&parsed->report, report_free);
    g_clear_pointer(&parsed->commit, commit_free);
    g_clear_pointer(&parsed->facts, pull_facts_free);
    g_clear_pointer(&parsed->event, pull_event_free);
    g_free(parsed->problem);
    g_clear_pointer(&parsed->mail, g_bytes_unref);
    g_free(parsed->subject);
    g_free(parsed->place);
    g_free(parsed->mail_key);
    g_free(parsed);
}

gsize parsed_mail_size(const ParsedMail *parsed)
{
    enum { OVERHEAD = 512, FILE_NAME = 100 };
    if (parsed->mail)
        return OVERHEAD + 2 * g_bytes_get_size(parsed->mail); /* the mail, and its log */
    if (parsed->event)
        return OVERHEAD;
    const GPtrArray *files = parsed->commit ? parsed->commit->files : parsed->facts->files;
    const char *message = parsed->commit ? parsed->commit->message : parsed->facts->message;
    return OVERHEAD + (gsize)files->len * FILE_NAME + (message ? strlen(message) : 0);
}

void set_aside_free(SetAside *mail)
{
    g_free(mail->subject);
    g_free(mail->problem);
    g_free(mail);
}
