#include "model/finding.h"

#include <string.h>

void finding_free(Finding *finding)
{
    g_clear_pointer(&finding->report, report_free);
    g_clear_pointer(&finding->commit, commit_free);
    g_clear_pointer(&finding->facts, pull_facts_free);
    g_free(finding->problem);
    g_clear_pointer(&finding->mail, g_bytes_unref);
    g_free(finding->subject);
    g_free(finding->place);
    g_free(finding->mail_key);
    g_free(finding);
}

gsize finding_size(const Finding *finding)
{
    enum { OVERHEAD = 512, FILE_NAME = 100 };
    if (finding->mail)
        return OVERHEAD + 2 * g_bytes_get_size(finding->mail); /* the mail, and its log */
    const GPtrArray *files = finding->commit ? finding->commit->files : finding->facts->files;
    const char *message = finding->commit ? finding->commit->message : finding->facts->message;
    return OVERHEAD + (gsize)files->len * FILE_NAME + (message ? strlen(message) : 0);
}

void finding_set_aside_free(SetAside *mail)
{
    g_free(mail->subject);
    g_free(mail->problem);
    g_free(mail);
}
