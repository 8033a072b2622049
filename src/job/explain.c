#include "job/explain.h"

#include "base/cleanup.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "cause/diagnose.h"
#include "mail/recognise.h"
#include "mail/triage.h"
#include "source/file/local_file.h"
#include "source/file/mail_file.h"

#include <string.h>
#include <unistd.h>

#define SAMPLE_BYTES (4 * KIB)

typedef struct {
    const Context *context;
    GPtrArray *reports;
    GPtrArray *traces;
} Explanation;

static void find_causes(const Explanation *explanation, Report *report, const char *log,
                        gsize length)
{
    GPtrArray *trace = explanation->traces ? list_new(trace_match_free) : NULL;
    if (trace)
        g_ptr_array_add(explanation->traces, trace);
    g_ptr_array_extend_and_steal(
        report->causes,
        diagnose_with_trace(log, length, explanation->context->config->rules, trace));
    cause_assign_ids(report->causes, report->builder ? report->builder : "", report->number);
    cause_set_branch(report->causes, report->branch);
    g_ptr_array_add(explanation->reports, report);
}

static gboolean take_mail(const RawMail *mail, gpointer data, G_GNUC_UNUSED GError **error)
{
    const Explanation *explanation = data;
    g_autoptr(GPtrArray) parsed_mails =
        recognise_mail(mail, &explanation->context->config->project, explanation->context->now);
    EACH (ParsedMail, parsed, parsed_mails) {
        Report *report = g_steal_pointer(&parsed->report);
        if (report)
            find_causes(explanation, report, report->log, strlen(report->log));
        else if (parsed->problem)
            g_warning("%s: could not read it as a report: %s", mail->place, parsed->problem);
    }
    return TRUE;
}

/* Copies the rest of `input` to a temporary file. */
static FILE *spool(Input *input, const char *name, GError **error)
{
    g_autoptr(FILE) copy = local_file_open_temporary();
    for (; copy && !ferror(copy) && input_fill(input, 1); input_skip(input, input->available))
        fwrite(input->bytes, 1, input->available, copy);
    if (!copy || ferror(copy) || fflush(copy) != 0)
        local_file_fail_temporary(error);
    else if (input->error)
        g_propagate_prefixed_error(error, g_steal_pointer(&input->error), "%s: ", name);
    else
        return g_steal_pointer(&copy);
    return NULL;
}

/* Returns a seekable file that holds the text of `path`, since the text may be read twice. */
static FILE *open_text(const char *path, GError **error)
{
    struct stat status;
    g_autoptr(FILE) file = local_file_open(path, &status, error);
    if (!file)
        return NULL;
    g_autoptr(Input) input = input_from_descriptor(fileno(file));
    input_unpack(input);
    gboolean is_plain = S_ISREG(status.st_mode) && !input->encoding && strcmp(path, "-") != 0;
    return is_plain ? g_steal_pointer(&file) : spool(input, path, error);
}

static gboolean read_as_log(const Explanation *explanation, int descriptor, const char *name,
                            GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, error);
    if (!file)
        return FALSE;
    const char *log = g_mapped_file_get_contents(file);
    gsize length = g_mapped_file_get_length(file);
    if (length == 0)
        return error_set(error, ERROR_DATA, "%s is empty", name);
    gsize sample = MIN(length, SAMPLE_BYTES), controls = 0;
    for (gsize i = 0; i < sample; i++)
        controls += (guchar)log[i] < '\a' || ((guchar)log[i] > '\r' && (guchar)log[i] < '\033');
    if (controls > sample / 20)
        return error_set(error, ERROR_DATA,
                         "%s is neither a report nor a text log; unpack it, or save it as UTF-8",
                         name);
    find_causes(explanation, report_new(), log, length);
    return TRUE;
}

GPtrArray *explain_file(const Context *context, const char *path, GPtrArray *traces, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_DATA, "%s is a folder; name one file, or use \"botdigest digest\"",
                  path);
        return NULL;
    }
    g_autoptr(FILE) file = open_text(path, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) reports = list_new(report_free);
    Explanation explanation = {context, reports, traces};
    SourceSink sink = {.wanted = triage_wanted,
                       .mail = take_mail,
                       .data = &explanation,
                       .reporter = context->config->project.reporter};
    FileReader reader = {.sink = &sink, .name = path};
    lseek(fileno(file), 0, SEEK_SET);
    mail_file_read(input_from_descriptor(fileno(file)), &reader, NULL); /* this fails for a log */
    gboolean read = reports->len > 0 || read_as_log(&explanation, fileno(file), path, error);
    return read ? g_steal_pointer(&reports) : NULL;
}
