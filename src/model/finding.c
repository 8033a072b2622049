#include "model/finding.h"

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

void finding_set_aside_free(SetAside *mail)
{
    g_free(mail->subject);
    g_free(mail->problem);
    g_free(mail);
}
