/* This file knows nothing about log formats, so it stays right when the rules change. It removes
 * ever smaller runs of lines, and keeps each removal after which diagnose_log gives the same
 * result. */
#include "buildbot/log_excerpt.h"

#include "base/limits.h"
#include "base/list.h"
#include "cause/diagnose.h"

#include <string.h>

#define BUFFER_BYTES (2 * MIB)
#define OPEN_END_BYTES                                                                             \
    (128 * KIB) /* never cut while more is to come: a failure may start there                      \
                 */
#define KEPT_END_BYTES (16 * KIB)
#define EVIDENCE_BYTES (48 * KIB) /* the target size of the text before the spared end */
#define FULL_EVIDENCE_BYTES (3 * EVIDENCE_BYTES)
#define MAX_EVIDENCE_BYTES (512 * KIB)
#define SMALLEST_CUT_BYTES 512
#define EFFORT 12 /* bounds the bytes that one reduction reads, as a multiple of the text */

struct LogExcerpt {
    char *heading; /* with its line feed */
    const GPtrArray *rules;
    GString *text;
    gsize line_bytes; /* of the unfinished last line */
    gboolean full;
};

LogExcerpt *log_excerpt_new(const char *heading, const GPtrArray *rules)
{
    LogExcerpt *excerpt = g_new0(LogExcerpt, 1);
    excerpt->heading = g_strconcat(heading, "\n", NULL);
    excerpt->rules = rules;
    excerpt->text = g_string_new(excerpt->heading);
    return excerpt;
}

void log_excerpt_free(LogExcerpt *excerpt)
{
    g_free(excerpt->heading);
    g_string_free(excerpt->text, TRUE);
    g_free(excerpt);
}

/* All that a reader would see of the first `count` causes. */
static char *describe_causes(const LogExcerpt *excerpt, const GString *text, guint count)
{
    g_autoptr(GPtrArray) causes = diagnose_log(text->str, text->len, excerpt->rules);
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < MIN(count, causes->len); i++) {
        const Cause *cause = causes->pdata[i];
        g_autofree char *lines = list_join(cause->excerpt, "\n");
        const char *const fields[] = {cause->signature, cause->summary, cause->test, cause->file,
                                      cause->reproduce, cause->step,    lines};
        g_string_append_printf(all, "%d %d\n", cause->kind, cause->line);
        for (gsize field = 0; field < G_N_ELEMENTS(fields); field++)
            g_string_append_printf(all, "%s\n", fields[field] ? fields[field] : "");
    }
    return g_string_free(all, FALSE);
}

/* Returns the first start of a line at or after `offset`. `offset` must not be 0. */
static gsize line_start_from(const GString *text, gsize offset)
{
    const char *feed =
        offset < text->len ? memchr(text->str + offset - 1, '\n', text->len - offset + 1) : NULL;
    return feed ? (gsize)(feed + 1 - text->str) : text->len;
}

/* The bytes between the heading and the last `spared` ones. */
static gsize cuttable(const LogExcerpt *excerpt, gsize spared)
{
    return excerpt->text->len - strlen(excerpt->heading) - spared;
}

static void remove_unneeded_lines(LogExcerpt *excerpt, gsize spared, guint causes)
{
    if (cuttable(excerpt, spared) <= EVIDENCE_BYTES)
        return;
    GString *text = excerpt->text;
    g_autofree char *wanted = describe_causes(excerpt, text, causes);
    g_autoptr(GString) trial = g_string_sized_new(text->len);
    gssize effort = (gssize)(EFFORT * MAX(text->len, BUFFER_BYTES / 2));
    for (gsize size = cuttable(excerpt, spared);
         size >= SMALLEST_CUT_BYTES && cuttable(excerpt, spared) > EVIDENCE_BYTES; size /= 2) {
        for (gsize start = strlen(excerpt->heading); start < text->len - spared && effort > 0;) {
            gsize end = MIN(line_start_from(text, start + size), text->len - spared);
            g_string_truncate(trial, 0);
            g_string_append_len(trial, text->str, (gssize)start);
            g_string_append_len(trial, text->str + end, (gssize)(text->len - end));
            effort -= (gssize)trial->len;
            g_autofree char *found = describe_causes(excerpt, trial, causes);
            if (strcmp(found, wanted) == 0)
                g_string_erase(text, (gssize)start, (gssize)(end - start));
            else
                start = end;
        }
    }
}

static void shorten(LogExcerpt *excerpt, gsize end_bytes)
{
    GString *text = excerpt->text;
    gsize start = strlen(excerpt->heading);
    if (text->len <= start + end_bytes)
        return;
    gsize spared = text->len - line_start_from(text, text->len - end_bytes);
    remove_unneeded_lines(excerpt, spared, G_MAXUINT);
    excerpt->full = cuttable(excerpt, spared) > FULL_EVIDENCE_BYTES;
    if (cuttable(excerpt, spared) > MAX_EVIDENCE_BYTES)
        remove_unneeded_lines(excerpt, spared, 1);
    /* If the text is still too long, it is cut, so that memory use stays bounded. */
    if (cuttable(excerpt, spared) > MAX_EVIDENCE_BYTES) {
        gsize cut = line_start_from(text, start + MAX_EVIDENCE_BYTES);
        g_string_erase(text, (gssize)cut, (gssize)(text->len - spared - cut));
    }
}

gboolean log_excerpt_add(LogExcerpt *excerpt, const char *bytes, gsize length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *feed = memchr(bytes, '\n', end - bytes);
        gsize taken =
            MIN((gsize)((feed ? feed : end) - bytes), LIMIT_LINE_BYTES - excerpt->line_bytes);
        g_string_append_len(excerpt->text, bytes, (gssize)taken);
        excerpt->line_bytes += taken;
        if (!feed)
            break;
        g_string_append_c(excerpt->text, '\n');
        excerpt->line_bytes = 0;
        bytes = feed + 1;
        if (excerpt->text->len >= BUFFER_BYTES)
            shorten(excerpt, OPEN_END_BYTES);
    }
    return !excerpt->full;
}

void log_excerpt_skip(LogExcerpt *excerpt)
{
    g_string_truncate(excerpt->text, excerpt->text->len - excerpt->line_bytes);
    excerpt->line_bytes = 0;
    /* A heading ends whatever test or target was open, so none is blamed for what follows. */
    g_string_append(excerpt->text, excerpt->heading);
}

GBytes *log_excerpt_finish(LogExcerpt *excerpt, GPtrArray **causes)
{
    shorten(excerpt, KEPT_END_BYTES);
    g_autoptr(GPtrArray) found =
        diagnose_log(excerpt->text->str, excerpt->text->len, excerpt->rules);
    if (cause_list_shows_why(found))
        *causes = g_steal_pointer(&found);
    return g_bytes_new(excerpt->text->str, excerpt->text->len);
}
