#include "view/log.h"

#include "base/text.h"
#include "mail/recognise.h"
#include "store/mails.h"
#include "store/reports.h"

#include <string.h>

char *log_find_cause(char *log, const Cause *cause)
{
    char *found = *cause->summary ? strstr(log, cause->summary) : NULL;
    const char *proof = cause->excerpt->len ? cause->excerpt->pdata[0] : "";
    return found || !*proof ? found : strstr(log, proof);
}

char *log_showing(Store *store, gint64 serial, const Cause *cause)
{
    g_autoptr(KeptMail) mail = mails_best_of_report(store, serial);
    g_autofree char *mailed = mail ? recognise_log(&mail->raw) : NULL;
    g_autofree char *url = NULL;
    g_autoptr(GBytes) full =
        mailed && log_find_cause(mailed, cause) ? NULL : reports_full_log(store, serial, &url);
    return full ? text_clean(g_bytes_get_data(full, NULL), (gssize)g_bytes_get_size(full))
                : g_steal_pointer(&mailed);
}
