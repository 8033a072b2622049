/* What the libFuzzer targets share. tests/fuzz/run builds and runs them. */
#pragma once

#include <glib.h>
#include <gmime/gmime.h>
#include <stdint.h>
#include <stdlib.h>

#define FUZZ_NOW 1772582400

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void fuzz_log(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
    if (!(level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL)))
        return;
    g_log_default_handler(domain, level, message, data);
    abort(); /* after GLib's own SIGTRAP, libFuzzer would not save the input */
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    g_log_set_default_handler(fuzz_log, NULL);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL); /* structured logs bypass the handler */
    g_mime_init();
    return 0;
}

/* All that is kept of a mail must be safe to print. */
static inline void fuzz_assert_clean(const char *text)
{
    g_assert_true(!text || (g_utf8_validate(text, -1, NULL) && !strpbrk(text, "\r\n\033")));
}
