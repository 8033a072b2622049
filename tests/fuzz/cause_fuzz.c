#include "base/limits.h"
#include "base/list.h"
#include "cause/diagnose.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) causes = diagnose_log((const char *)data, size, NULL);
    g_assert_cmpuint(causes->len, >, 0);
    EACH (const Cause, cause, causes) {
        const char *fields[] = {cause->summary,   cause->test,      cause->file,
                                cause->test_file, cause->reproduce, cause->step};
        for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
            fuzz_assert_clean(fields[i]);
        EACH (const char, line, cause->excerpt)
            fuzz_assert_clean(line);
        g_assert_nonnull(cause->signature);
        g_assert_cmpint(g_utf8_strlen(cause->summary, -1), <=, LIMIT_SUMMARY_CHARS);
    }
    return 0;
}
