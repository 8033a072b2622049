#include "subscribe/enrol.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "store/recipients.h"
#include "subscribe/sheet.h"

#define FILE_MAX_BYTES (4 * MIB)

/* Importing last month's list again must not start mailing a dead address. */
static void enrol(const Desk *desk, const SheetEntry *entry)
{
    g_autoptr(Recipient) known = desk_subscriber(desk, entry->address);
    const char *suspended = known ? known->suspended : entry->suspended;
    desk_apply(desk, entry->address, entry->change, NULL);
    if (suspended)
        recipients_suspend(desk->store, entry->address, suspended);
}

gboolean enrol_file(const Desk *desk, const char *path, GError **error)
{
    g_autofree char *text =
        text_read_file(g_str_equal(path, "-") ? "/dev/stdin" : path, FILE_MAX_BYTES, error);
    if (!text)
        return FALSE;
    if (g_str_has_prefix(text, "PK\3\4"))
        return error_set(error, ERROR_DATA, "%s is a workbook or an archive; save it as CSV", path);
    g_autoptr(GPtrArray) entries = sheet_read(text);
    int good = 0, bad = 0;
    store_begin(desk->store);
    EACH (const SheetEntry, entry, entries) {
        if (entry->address)
            enrol(desk, entry);
        else
            g_warning("%s: line %d: %s", path, entry->line, entry->remark);
        good += entry->address != NULL;
        bad += entry->bad;
    }
    if (!store_commit(desk->store, error))
        return FALSE;
    if (bad)
        return error_set(error, ERROR_DATA,
                         "%s: imported %d row%s and left out %d; mend the file and import it again",
                         path, good, text_plural(good), bad);
    if (!good)
        return error_set(error, ERROR_DATA,
                         "%s holds no subscribers; it needs a column of mail addresses", path);
    g_message("%s: imported %d row%s", path, good, text_plural(good));
    return TRUE;
}
