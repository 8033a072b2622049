/* A spreadsheet of subscribers. */
#include "base/list.h"
#include "base/text.h"
#include "fuzz.h"
#include "subscribe/csv_import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_decode((const char *)data, size, NULL);
    g_autoptr(GPtrArray) entries = csv_import_parse(text);
    EACH (const SubscriberRow, entry, entries)
        fuzz_assert_clean(entry->address);
    return 0;
}
