#include "subscribe/csv_import.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "store/recipients.h"
#include "subscribe/csv_rows.h"

#define FILE_MAX_BYTES (4 * MIB)

/* Importing last month's list again must not start mailing a dead address. */
static void import_row(const Context *context, const SubscriberRow *entry)
{
    g_autoptr(Recipient) known = subscriptions_find(context, entry->address);
    const char *suspended = known ? known->suspended : entry->suspended;
    subscriptions_apply(context, entry->address, entry->change, NULL);
    if (suspended)
        recipients_suspend(context->store, entry->address, suspended);
}

gboolean csv_import_file(const Context *context, const char *path, GError **error)
{
    g_autofree char *text =
        text_read_file(g_str_equal(path, "-") ? "/dev/stdin" : path, FILE_MAX_BYTES, error);
    if (!text)
        return FALSE;
    if (g_str_has_prefix(text, "PK\3\4"))
        return error_set(error, ERROR_DATA, "%s is a workbook or an archive; save it as CSV", path);
    g_autoptr(GPtrArray) entries = csv_rows_read(text);
    int good = 0, bad = 0;
    store_begin(context->store);
    EACH (const SubscriberRow, entry, entries) {
        if (entry->address)
            import_row(context, entry);
        else
            g_warning("%s: line %d: %s", path, entry->line, entry->remark);
        good += entry->address != NULL;
        bad += entry->bad;
    }
    if (!store_commit(context->store, error))
        return FALSE;
    if (bad)
        return error_set(
            error, ERROR_DATA,
            "%s: imported %d row%s and left out %d; correct the file and import it again", path,
            good, text_plural(good), bad);
    if (!good)
        return error_set(error, ERROR_DATA,
                         "%s holds no subscribers; it needs a column of mail addresses", path);
    g_message("%s: imported %d row%s", path, good, text_plural(good));
    return TRUE;
}
