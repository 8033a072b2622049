#include "deliver/sendmail.h"

#include "base/child.h"
#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "deliver/compose.h"

#include <sysexits.h>

#define DIAGNOSTICS_CHARS 200
#define SHELL_CANNOT_RUN 126
#define SHELL_NOT_FOUND 127
#define SHELL_KILLED 128 /* and above */

static SendError classify(const ChildResult *result)
{
    int code = result->exit_code;
    if (code < 0 || code > SHELL_KILLED)
        return result->took_input ? SEND_IN_DOUBT : SEND_CUT;
    if (code == EX_OK)
        return SEND_CUT;
    if (code == SHELL_CANNOT_RUN || code == SHELL_NOT_FOUND)
        return SEND_UNREACHABLE;
    if (code == EX_TEMPFAIL)
        return SEND_LATER;
    return SEND_RECIPIENT_REFUSED;
}

/* Of all that the program printed, only the server's answer is fit for a subscriber to read. */
static void note_answer(const Transfer *transfer, const ChildResult *result)
{
    static Pattern answer =
        PATTERN("(?<![\\w.:])((?:5\\d\\d[ -]|5\\.\\d\\.\\d{1,3}(?!\\.?\\d)).*)");
    g_autofree char *found = pattern_capture(&answer, result->diagnostics->str, 1);
    g_autofree char *line = text_one_line(found);
    g_autofree char *shortened = line ? text_truncate(line, DIAGNOSTICS_CHARS) : NULL;
    if (shortened)
        g_string_assign(transfer->answer, shortened);
    else if (result->exit_code == EX_NOUSER)
        g_string_assign(transfer->answer, "unknown user");
}

gboolean sendmail_send(const char *command, gint64 timeout, const Transfer *transfer,
                       GError **error)
{
    g_autofree char *mail = compose_with_lf(transfer->mail);
    const char *arguments[] = {"-i", "-f", transfer->sender, "--", transfer->recipient, NULL};
    ChildRequest request = {command, arguments, mail, timeout};
    g_auto(ChildResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (!transfer->about_to_finish(transfer->data) || !child_run(&request, &result, &cause)) {
        g_set_error_literal(error, SEND_ERROR, SEND_UNREACHABLE,
                            cause ? cause->message : "called off");
        return FALSE;
    }
    if (result.exit_code == EX_OK && result.took_input)
        return TRUE;
    g_autofree char *said = text_one_line(result.diagnostics->str);
    g_autofree char *shortened = text_truncate(said, DIAGNOSTICS_CHARS);
    int code = (int)classify(&result);
    note_answer(transfer, &result);
    if (result.timed_out)
        g_set_error(error, SEND_ERROR, code, "sendmail did not end within %d seconds",
                    (int)timeout);
    else
        g_set_error(error, SEND_ERROR, code, "sendmail %s with exit code %d%s%s",
                    result.exit_code ? "failed" : "ended early", result.exit_code,
                    *shortened ? ": " : "", shortened);
    return FALSE;
}

gboolean sendmail_check(const char *command, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return error_set(error, ERROR_CONFIG, "sendmail in [smtp] has a quote that is not closed");
    g_autofree char *name = g_str_has_prefix(words[0], "~/")
                                ? g_build_filename(g_get_home_dir(), words[0] + 1, NULL)
                                : g_strdup(words[0]);
    g_autofree char *program = g_find_program_in_path(name);
    return program || error_set(error, ERROR_CONFIG,
                                "there is no program %s; correct sendmail in [smtp]", name);
}
