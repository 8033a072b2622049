#include "base/error.h"

#include <sysexits.h>

G_DEFINE_QUARK(botdigest_error, error)

gboolean error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(BOTDIGEST_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

void error_keep_first(GError **first, GError *next)
{
    if (!next)
        return;
    if (first && !*first) {
        *first = next;
        return;
    }
    g_warning("%s", next->message);
    g_error_free(next);
}

int error_exit_code(const GError *error)
{
    static const int codes[] = {
        [ERROR_USAGE] = EX_USAGE,      [ERROR_DATA] = EX_DATAERR,
        [ERROR_NO_INPUT] = EX_NOINPUT, [ERROR_REFUSED] = EX_UNAVAILABLE,
        [ERROR_IO] = EX_IOERR,         [ERROR_TEMPORARY] = EX_TEMPFAIL,
        [ERROR_DENIED] = EX_NOPERM,    [ERROR_CONFIG] = EX_CONFIG,
    };
    if (!error)
        return EX_OK;
    if (error->domain == BOTDIGEST_ERROR)
        return codes[error->code];
    if (error->domain == G_OPTION_ERROR)
        return EX_USAGE;
    if (error->domain == G_FILE_ERROR)
        return error->code == G_FILE_ERROR_NOENT ? EX_NOINPUT : EX_IOERR;
    return EX_SOFTWARE;
}

gboolean error_propagate(GError **error, GError *fault)
{
    if (fault)
        g_propagate_error(error, fault);
    return fault == NULL;
}
