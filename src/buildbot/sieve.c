/* The sieve knows nothing of logs. It cuts out ever smaller runs of lines, and keeps each cut after
 * which diagnose_log still says the same. So it stays right when the rules change. */
#include "buildbot/sieve.h"

#include "base/limits.h"
#include "base/list.h"
#include "cause/diagnose.h"

#include <string.h>

#define FULL_BYTES (2 * MIB)
#define OPEN_END_BYTES (128 * KIB) /* spared while more is to come: a failure may be under way */
#define KEPT_END_BYTES (16 * KIB)
#define EVIDENCE_BYTES (48 * KIB) /* the aim for all that lies before the spared end */
#define CHOKED_BYTES (3 * EVIDENCE_BYTES)
#define MAX_EVIDENCE_BYTES (512 * KIB)
#define SMALLEST_CUT_BYTES 512
#define EFFORT 12 /* how many times its length a text may be read in one thinning */

struct Sieve {
    char *heading; /* with its line feed */
    const GPtrArray *rules;
    GString *text;
    gsize line_bytes; /* of the unfinished last line */
    gboolean choked;
};

Sieve *sieve_new(const char *heading, const GPtrArray *rules)
{
    Sieve *sieve = g_new0(Sieve, 1);
    sieve->heading = g_strconcat(heading, "\n", NULL);
    sieve->rules = rules;
    sieve->text = g_string_new(sieve->heading);
    return sieve;
}

void sieve_free(Sieve *sieve)
{
    g_free(sieve->heading);
    g_string_free(sieve->text, TRUE);
    g_free(sieve);
}

/* All that a reader would see of the first `count` causes. */
static char *describe_causes(const Sieve *sieve, const GString *text, guint count)
{
    g_autoptr(GPtrArray) causes = diagnose_log(text->str, text->len, sieve->rules);
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < MIN(count, causes->len); i++) {
        const Cause *cause = causes->pdata[i];
        g_autofree char *excerpt = list_join(cause->excerpt, "\n");
        const char *const fields[] = {cause->signature, cause->summary, cause->test, cause->file,
                                      cause->reproduce, cause->step,    excerpt};
        g_string_append_printf(all, "%d %d\n", cause->kind, cause->line);
        for (gsize field = 0; field < G_N_ELEMENTS(fields); field++)
            g_string_append_printf(all, "%s\n", fields[field] ? fields[field] : "");
    }
    return g_string_free(all, FALSE);
}

/* The first start of a line from `offset` on, which is not 0. */
static gsize line_start_from(const GString *text, gsize offset)
{
    const char *feed =
        offset < text->len ? memchr(text->str + offset - 1, '\n', text->len - offset + 1) : NULL;
    return feed ? (gsize)(feed + 1 - text->str) : text->len;
}

/* The bytes between the heading and the last `spared` ones. */
static gsize cuttable(const Sieve *sieve, gsize spared)
{
    return sieve->text->len - strlen(sieve->heading) - spared;
}

static void thin(Sieve *sieve, gsize spared, guint causes)
{
    if (cuttable(sieve, spared) <= EVIDENCE_BYTES)
        return;
    GString *text = sieve->text;
    g_autofree char *wanted = describe_causes(sieve, text, causes);
    g_autoptr(GString) trial = g_string_sized_new(text->len);
    gssize effort = (gssize)(EFFORT * MAX(text->len, FULL_BYTES / 2));
    for (gsize size = cuttable(sieve, spared);
         size >= SMALLEST_CUT_BYTES && cuttable(sieve, spared) > EVIDENCE_BYTES; size /= 2) {
        for (gsize start = strlen(sieve->heading); start < text->len - spared && effort > 0;) {
            gsize end = MIN(line_start_from(text, start + size), text->len - spared);
            g_string_truncate(trial, 0);
            g_string_append_len(trial, text->str, (gssize)start);
            g_string_append_len(trial, text->str + end, (gssize)(text->len - end));
            effort -= (gssize)trial->len;
            g_autofree char *found = describe_causes(sieve, trial, causes);
            if (strcmp(found, wanted) == 0)
                g_string_erase(text, (gssize)start, (gssize)(end - start));
            else
                start = end;
        }
    }
}

static void boil_down(Sieve *sieve, gsize end_bytes)
{
    GString *text = sieve->text;
    gsize start = strlen(sieve->heading);
    if (text->len <= start + end_bytes)
        return;
    gsize spared = text->len - line_start_from(text, text->len - end_bytes);
    thin(sieve, spared, G_MAXUINT);
    sieve->choked = cuttable(sieve, spared) > CHOKED_BYTES;
    if (cuttable(sieve, spared) > MAX_EVIDENCE_BYTES)
        thin(sieve, spared, 1);
    /* The bound on memory holds even for a log that defeats both. */
    if (cuttable(sieve, spared) > MAX_EVIDENCE_BYTES) {
        gsize cut = line_start_from(text, start + MAX_EVIDENCE_BYTES);
        g_string_erase(text, (gssize)cut, (gssize)(text->len - spared - cut));
    }
}

void sieve_add(Sieve *sieve, const char *bytes, gsize length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *feed = memchr(bytes, '\n', end - bytes);
        gsize taken =
            MIN((gsize)((feed ? feed : end) - bytes), LIMIT_LINE_BYTES - sieve->line_bytes);
        g_string_append_len(sieve->text, bytes, (gssize)taken);
        sieve->line_bytes += taken;
        if (!feed)
            return;
        g_string_append_c(sieve->text, '\n');
        sieve->line_bytes = 0;
        bytes = feed + 1;
        if (sieve->text->len >= FULL_BYTES)
            boil_down(sieve, OPEN_END_BYTES);
    }
}

gboolean sieve_is_choked(const Sieve *sieve)
{
    return sieve->choked;
}

void sieve_skip(Sieve *sieve)
{
    g_string_truncate(sieve->text, sieve->text->len - sieve->line_bytes);
    sieve->line_bytes = 0;
    /* A heading ends whatever test or target was open, so none is blamed for what follows. */
    g_string_append(sieve->text, sieve->heading);
}

GBytes *sieve_finish(Sieve *sieve, gboolean *shows_why)
{
    boil_down(sieve, KEPT_END_BYTES);
    g_autoptr(GPtrArray) causes = diagnose_log(sieve->text->str, sieve->text->len, sieve->rules);
    *shows_why = ((const Cause *)causes->pdata[0])->kind != KIND_UNKNOWN;
    return g_bytes_new(sieve->text->str, sieve->text->len);
}
