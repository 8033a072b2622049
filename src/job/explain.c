#include "job/explain.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"
#include "cause/diagnose.h"
#include "mail/recognise.h"
#include "mail/triage.h"
#include "source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define SNIFF_BYTES (4 * KIB)

typedef struct {
    const Context *context;
    GPtrArray *reports;
} Explanation;

static void find_causes(const Explanation *explanation, Report *report, const char *log,
                        gsize length)
{
    g_ptr_array_extend_and_steal(report->causes,
                                 diagnose_log(log, length, explanation->context->config->rules));
    cause_assign_ids(report->causes, report->builder ? report->builder : "", report->number);
    g_ptr_array_add(explanation->reports, report);
}

static gboolean take_mail(const RawMail *mail, gpointer data, G_GNUC_UNUSED GError **error)
{
    const Explanation *explanation = data;
    g_autoptr(GPtrArray) parsed_mails = recognise_mail(mail, explanation->context->now);
    EACH (ParsedMail, parsed, parsed_mails) {
        Report *report = g_steal_pointer(&parsed->report);
        if (report)
            find_causes(explanation, report, report->log, strlen(report->log));
        else if (parsed->problem)
            g_warning("%s: could not read it as a report: %s", mail->place, parsed->problem);
    }
    return TRUE;
}

static gboolean ignore_checkpoint(G_GNUC_UNUSED const char *cursor, G_GNUC_UNUSED gpointer data,
                                  G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

static gboolean read_as_log(const Explanation *explanation, const char *path, const char *name,
                            GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return FALSE;
    const char *log = g_mapped_file_get_contents(file);
    gsize length = g_mapped_file_get_length(file);
    if (length == 0)
        return error_set(error, ERROR_DATA, "%s is empty", name);
    g_autofree char *decoded = NULL;
    if (text_is_utf16(log, length)) { /* UTF-16, as PowerShell saves a log */
        log = decoded = text_decode(log, length);
        length = strlen(decoded);
    }
    gsize sniffed = MIN(length, SNIFF_BYTES), odd = 0;
    for (gsize i = 0; i < sniffed; i++)
        odd += (guchar)log[i] < '\a' || ((guchar)log[i] > '\r' && (guchar)log[i] < '\033');
    if (odd > sniffed / 20)
        return error_set(error, ERROR_DATA,
                         "%s is neither a report nor a text log; unpack it first", name);
    find_causes(explanation, report_new(), log, length);
    return TRUE;
}

/* A pipe can be read only once, and this may take two tries. Returns a temporary file. */
static char *spool(const char *path, GError **error)
{
    g_autoptr(FILE) named = strcmp(path, "-") == 0 ? NULL : fopen(path, "rbe");
    FILE *in = strcmp(path, "-") == 0 ? stdin : named;
    if (!in) {
        error_set(error, errno == ENOENT ? ERROR_NO_INPUT : ERROR_IO, "%s: %s", path,
                  g_strerror(errno));
        return NULL;
    }
    g_autofree char *copy = NULL;
    int fd = g_file_open_tmp("botdigest-XXXXXX", &copy, error);
    g_autoptr(FILE) out = fd < 0 ? NULL : fdopen(fd, "w");
    if (!out)
        return NULL;
    char block[BUFSIZ];
    for (gsize count; (count = fread(block, 1, sizeof block, in)) && !ferror(out);)
        fwrite(block, 1, count, out);
    if (!ferror(in) && fflush(out) == 0 && !ferror(out))
        return g_steal_pointer(&copy);
    error_set(error, ERROR_IO, "cannot copy %s to %s: %s", path, copy, g_strerror(errno));
    unlink(copy);
    return NULL;
}

GPtrArray *explain_file(const Context *context, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_DATA, "%s is a folder; name one file, or use \"botdigest digest\"",
                  path);
        return NULL;
    }
    gboolean is_file = strcmp(path, "-") != 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autofree char *file = is_file ? g_canonicalize_filename(path, NULL) : spool(path, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) reports = list_new(report_free);
    Explanation explanation = {context, reports};
    SourceSink sink = {triage_wanted, take_mail, ignore_checkpoint, &explanation};
    source_read(&(SourceConfig){.account.url = file}, NULL, 0, &sink,
                NULL); /* a log is no mail, and fails */
    gboolean read = reports->len > 0 || read_as_log(&explanation, file, path, error);
    if (!is_file)
        unlink(file);
    return read ? g_steal_pointer(&reports) : NULL;
}
