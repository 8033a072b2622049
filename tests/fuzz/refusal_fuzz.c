/* The end of an IMAP server's answer. */
#include "fuzz.h"
#include "source/imap/imap_refusal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(ImapRefusal) refusal = imap_refusal_parse((const char *)data, size);
    fuzz_assert_clean(refusal.words);
    g_assert_cmpint(refusal.wait, >=, 0);
    return 0;
}
