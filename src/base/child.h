/* Runs a shell command with a time limit. */
#pragma once

#include <glib.h>

typedef struct {
    const char *command;          /* for /bin/sh */
    const char *const *arguments; /* appended as separate words; NULL-terminated, or NULL */
    const char *input;            /* for standard input, or NULL */
    gint64 timeout;               /* seconds, for the whole run */
} ChildRequest;

typedef struct {
    GString *output;
    GString *diagnostics; /* standard error */
    int exit_code;        /* -1 if the child was killed */
    gboolean timed_out;
    gboolean took_input; /* it read its input to the end */
} ChildResult;

void child_result_clear(ChildResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChildResult, child_result_clear)

/* Fails only if the shell cannot be started. Output past LIMIT_CONFIG_BYTES is dropped. */
gboolean child_run(const ChildRequest *request, ChildResult *result, GError **error);
