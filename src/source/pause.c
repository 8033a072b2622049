#include "source/pause.h"

#include "base/error.h"
#include "base/moment.h"

#define GROUP "server"
#define LONGEST_PAUSE DAY

void pause_begin(Cursor *cursor, gint64 now, gint64 seconds)
{
    cursor_set_number(cursor, GROUP, "not_before", now + MIN(seconds, LONGEST_PAUSE));
    cursor_save(cursor, NULL); /* the caller reports the server's answer */
}

gboolean pause_check(Cursor *cursor, gint64 now, GError **error)
{
    gint64 until = cursor_number(cursor, GROUP, "not_before");
    gboolean clock_was_set_back = until - now > 2 * LONGEST_PAUSE;
    if (now >= until || clock_was_set_back) {
        cursor_drop(cursor, GROUP);
        return TRUE;
    }
    g_autofree char *time = moment_iso(until);
    return error_set(error, ERROR_TEMPORARY,
                     "the server asked us to stay away until %s; try again then", time);
}
