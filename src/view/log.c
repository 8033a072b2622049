#include "view/log.h"

#include "base/limits.h"
#include "base/text.h"
#include "mail/recognise.h"
#include "store/mails.h"
#include "store/reports.h"
#include "view/phrase.h"

#include <string.h>

#define EXCERPT_BYTES (64 * KIB)
#define CONTEXT_LINES 3
#define CONTEXT_BYTES 240

/* Returns a pointer into `log`, or NULL if it does not show the cause. */
static char *find_cause(char *log, const Cause *cause)
{
    char *found = *cause->summary ? strstr(log, cause->summary) : NULL;
    const char *proof = cause->excerpt->len ? cause->excerpt->pdata[0] : "";
    return found || !*proof ? found : strstr(log, proof);
}

char *log_showing(Store *store, gint64 serial, const Cause *cause)
{
    g_autoptr(KeptMail) mail = mails_best_of_report(store, serial);
    g_autofree char *mailed = mail ? recognise_log(&mail->raw) : NULL;
    g_autofree char *url = NULL;
    g_autoptr(GBytes) full =
        mailed && find_cause(mailed, cause) ? NULL : reports_full_log(store, serial, &url);
    return full ? text_clean(g_bytes_get_data(full, NULL), (gssize)g_bytes_get_size(full))
                : g_steal_pointer(&mailed);
}

/* Cuts the log to the EXCERPT_BYTES around `error`, and returns its new start. */
static char *cut_around(char *log, gsize length, const char *error)
{
    gsize from = MIN(MAX((gsize)(error - log), EXCERPT_BYTES / 2) - EXCERPT_BYTES / 2,
                     length - EXCERPT_BYTES);
    if (from + EXCERPT_BYTES < length)
        *g_utf8_find_prev_char(log, log + from + EXCERPT_BYTES + 1) = '\0';
    char *line_end = from ? memchr(log + from, '\n', error - log - from) : NULL;
    return line_end ? line_end + 1 : g_utf8_find_prev_char(log, log + from + 1);
}

/* Where the few lines begin that are shown before `line`. */
static const char *context_before(const char *log, const char *line)
{
    const char *start = line - log <= CONTEXT_BYTES ? log : line;
    for (int lines = 0; lines < CONTEXT_LINES && start > log; lines++) {
        const char *end = memrchr(log, '\n', start - 1 - log);
        const char *earlier = end ? end + 1 : log;
        if (line - earlier > CONTEXT_BYTES)
            break;
        start = earlier;
    }
    return start;
}

/* A template marks the line with `error`, if any, and folds what comes long before it. */
static void put_parts(cJSON *excerpt, const char *log, const char *error)
{
    const char *start = error, *end = error ? strchrnul(error, '\n') : log;
    while (start && start > log && start[-1] != '\n')
        start--;
    const char *context = start ? context_before(log, start) : log;
    gint64 lines = 0;
    for (const char *at = log; at < context; at++)
        lines += *at == '\n';
    json_take_text(excerpt, "earlier", lines ? g_strndup(log, context - log) : NULL);
    json_take_text(excerpt, "earlier_lines", phrase_count(lines, "earlier line"));
    json_take_text(excerpt, "context", start ? g_strndup(context, start - context) : NULL);
    json_take_text(excerpt, "marked", start ? g_strndup(start, end - start) : NULL);
    json_put_text(excerpt, "after", end);
}

void log_put_excerpt(cJSON *object, Store *store, gint64 serial, const Cause *cause, gsize *room)
{
    g_autofree char *log = *room ? log_showing(store, serial, cause) : NULL;
    gsize length = log ? strlen(g_strchomp(log)) : 0;
    json_put_flag(object, "cut", !*room || length > EXCERPT_BYTES);
    if (!length)
        return;
    const char *error = find_cause(log, cause);
    const char *start = length > EXCERPT_BYTES ? cut_around(log, length, error ? error : log) : log;
    put_parts(json_put_object(object, "log"), start, error);
    *room -= MIN(*room, MIN(length, EXCERPT_BYTES));
}
