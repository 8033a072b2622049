#include "base/text.h"
#include "config/config.h"
#include "config/config_file.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_decode((const char *)data, size, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse(text, "/nowhere/c", &error);
    g_assert_true(config || g_str_has_prefix(error->message, "/nowhere/c:"));
    return 0;
}
