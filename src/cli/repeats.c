#include "cli/repeats.h"

#include "base/moment.h"
#include "base/outfile.h"
#include "base/pattern.h"
#include "base/text.h"

#include <unistd.h>

#define GROUP "printed"
#define KEY_DIGITS 16

/* A daily job does not start at the same second each day. */
#define REPEAT_AFTER (DAY - MINUTE)

static struct {
    char *path;
    GKeyFile *printed; /* a message's key to when it was printed */
    gint64 now;
    gboolean any_message;
} repeats;

void repeats_open(const char *store_path, gint64 now)
{
    g_autofree char *real_path = outfile_resolve(store_path);
    repeats.path = g_strconcat(real_path, ".faults", NULL);
    repeats.printed = g_key_file_new();
    repeats.now = now;
    g_key_file_load_from_file(repeats.printed, repeats.path, 0, NULL);
    g_auto(GStrv) keys = g_key_file_get_keys(repeats.printed, GROUP, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        gint64 age = now - g_key_file_get_int64(repeats.printed, GROUP, *key, NULL);
        if (age < 0 || age >= REPEAT_AFTER)
            g_key_file_remove_key(repeats.printed, GROUP, *key, NULL);
    }
}

/* Counts, spans and times change from run to run while the fault stays the same. */
static char *key_of(const char *message)
{
    static Pattern amount = PATTERN("(?<= |^)\\d[\\w:.+-]*(?: \\w+)?(?: is| are)?");
    g_autofree char *constant = pattern_replace(&amount, message, "");
    return text_hash(constant, KEY_DIGITS);
}

/* If this fails, the fault is only printed more often. An Outfile would not do, since a warning may
 * come while another is being written. */
static void save(void)
{
    g_autofree char *text = g_key_file_to_data(repeats.printed, NULL, NULL);
    g_file_set_contents_full(repeats.path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                             S_IRUSR | S_IWUSR, NULL);
}

gboolean repeats_hides(const char *message)
{
    if (!repeats.printed)
        return FALSE;
    repeats.any_message = TRUE;
    g_autofree char *key = key_of(message);
    if (g_key_file_has_key(repeats.printed, GROUP, key, NULL))
        return TRUE;
    g_key_file_set_int64(repeats.printed, GROUP, key, repeats.now);
    save();
    return FALSE;
}

void repeats_forget(void)
{
    if (repeats.printed && !repeats.any_message)
        unlink(repeats.path);
}
