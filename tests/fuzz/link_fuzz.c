/* Links that gateways have rewritten. */
#include "base/text.h"
#include "fuzz.h"
#include "mail/rewritten_link.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_clean((const char *)data, (gssize)size);
    g_autofree char *restored = rewritten_link_restore_all(text);
    g_autofree char *clean = restored ? text_clean(restored, -1) : NULL;
    g_assert_cmpstr(clean, ==, restored); /* decoding brings in no control characters */
    return 0;
}
