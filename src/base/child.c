#include "base/child.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <gio/gio.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    ChildResult *result;
    GInputStream *output; /* the child's standard output */
    GCancellable *cancel;
    int pending; /* callbacks that have yet to come */
    gboolean exited;
} RunningChild;

void child_result_clear(ChildResult *result)
{
    if (result->output)
        g_string_free(result->output, TRUE);
    if (result->diagnostics)
        g_string_free(result->diagnostics, TRUE);
}

static void prepare_child(G_GNUC_UNUSED gpointer data)
{
    setpgid(0, 0); /* so that a timeout ends the shell's children too */
    signal(SIGPIPE, SIG_DFL);
}

static void on_read(GObject *source, GAsyncResult *task, gpointer data)
{
    RunningChild *child = data;
    GInputStream *pipe = G_INPUT_STREAM(source);
    GString *text = pipe == child->output ? child->result->output : child->result->diagnostics;
    g_autoptr(GBytes) block = g_input_stream_read_bytes_finish(pipe, task, NULL);
    gssize length = block ? (gssize)g_bytes_get_size(block) : 0;
    if (length && text->len < LIMIT_CONFIG_BYTES)
        g_string_append_len(text, g_bytes_get_data(block, NULL), length);
    if (length)
        g_input_stream_read_bytes_async(pipe, BUFSIZ, 0, child->cancel, on_read, child);
    child->pending -= !length;
}

static void on_exited(G_GNUC_UNUSED GObject *process, G_GNUC_UNUSED GAsyncResult *task,
                      gpointer data)
{
    RunningChild *child = data;
    child->exited = TRUE;
    child->pending--;
}

static gboolean on_timeout(gpointer late)
{
    *(gboolean *)late = TRUE;
    return G_SOURCE_CONTINUE;
}

/* g_subprocess_communicate has no cap on output, and waits for the pipes to close, which a daemon
 * that the child leaves behind may never do. */
static void communicate(GSubprocess *process, const ChildRequest *request, ChildResult *result)
{
    const char *id = g_subprocess_get_identifier(process);
    pid_t group = id ? (pid_t)g_ascii_strtoll(id, NULL, 10) : 0;
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    RunningChild child = {result, g_subprocess_get_stdout_pipe(process), cancel, .pending = 3};
    g_input_stream_read_bytes_async(child.output, BUFSIZ, 0, cancel, on_read, &child);
    g_input_stream_read_bytes_async(g_subprocess_get_stderr_pipe(process), BUFSIZ, 0, cancel,
                                    on_read, &child);
    g_subprocess_wait_async(process, NULL, on_exited, &child);

    gboolean late = FALSE;
    guint timer = g_timeout_add(MIN(request->timeout * 1000, G_MAXINT), on_timeout, &late);
    while (!late && (g_main_context_iteration(NULL, !child.exited) || !child.exited))
        ;
    g_source_remove(timer);
    result->timed_out = !child.exited;
    if (result->timed_out && group)
        kill(-group, SIGKILL);
    g_cancellable_cancel(cancel);
    while (child.pending)
        g_main_context_iteration(NULL, TRUE);
}

/* A pipe would end early if this process were killed, and the child would act on half its input. */
static int input_file(const char *text, gssize length, GError **error)
{
    int fd = memfd_create("input", MFD_CLOEXEC);
    if (fd >= 0 && pwrite(fd, text, length, 0) == length)
        return fd;
    error_set(error, ERROR_TEMPORARY, "cannot hold a command's input: %s", g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

gboolean child_run(const ChildRequest *request, ChildResult *result, GError **error)
{
    *result = (ChildResult){.output = g_string_new(NULL), .diagnostics = g_string_new(NULL)};
    g_autofree char *script =
        g_strconcat(request->command, request->arguments ? " \"$@\"" : "", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char **word = (const char *[]){"/bin/sh", "-c", script, "sh", NULL}; *word; word++)
        g_strv_builder_add(builder, *word);
    for (const char *const *word = request->arguments; word && *word; word++)
        g_strv_builder_add(builder, *word);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    gssize length = request->input ? (gssize)strlen(request->input) : 0;
    int input = input_file(length ? request->input : "", length, error);
    if (input < 0)
        return FALSE;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_take_stdin_fd(launcher, input);
    g_subprocess_launcher_set_child_setup(launcher, prepare_child, NULL, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &cause);
    if (!process)
        return error_set(error, ERROR_TEMPORARY, "cannot start /bin/sh: %s", cause->message);
    communicate(process, request, result);
    result->exit_code =
        g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process) : -1;
    /* A child that opens /dev/stdin has an offset of its own. */
    off_t offset = lseek(input, 0, SEEK_CUR);
    result->took_input = offset == length || (offset == 0 && result->exit_code == 0);
    return TRUE;
}
