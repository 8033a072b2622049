#include "base/child.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, OUTPUT, DIAGNOSTICS, PIPE_COUNT };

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

static void close_pipe(struct pollfd *end)
{
    if (end->fd >= 0)
        close(end->fd);
    end->fd = -1;
}

static void drain(struct pollfd *end, GString *into)
{
    char block[BUFSIZ];
    if (!end->revents)
        return;
    ssize_t count = read(end->fd, block, sizeof block);
    if (count > 0 && into->len < LIMIT_CONFIG_BYTES)
        g_string_append_len(into, block, count);
    else if (count == 0 || (count < 0 && errno != EINTR))
        close_pipe(end);
}

static void feed(struct pollfd *end, const ChildRequest *request, gsize *written)
{
    if (!end->revents)
        return;
    ssize_t count = *written < request->input_length ? write(end->fd, request->input + *written,
                                                             request->input_length - *written)
                                                     : 0;
    *written += MAX(count, 0);
    if (*written == request->input_length || (count < 0 && errno != EAGAIN && errno != EINTR))
        close_pipe(end);
}

static void converse(GPid pid, struct pollfd *pipes, const ChildRequest *request,
                     ChildResult *result)
{
    gint64 deadline = g_get_monotonic_time() + request->timeout * G_USEC_PER_SEC;
    gsize written = 0;
    int status = 0;
    /* A daemon that the child leaves behind may hold the pipes open, so its exit is the end. */
    for (gboolean exited = FALSE; !result->timed_out;) {
        gboolean any_open = pipes[OUTPUT].fd >= 0 || pipes[DIAGNOSTICS].fd >= 0;
        exited = exited || waitpid(pid, &status, WNOHANG) == pid;
        int ready = poll(pipes, PIPE_COUNT, exited ? 0 : any_open ? 50 : 1);
        gboolean late = g_get_monotonic_time() > deadline;
        if (exited && (ready <= 0 || late))
            break;
        if (ready > 0) {
            feed(&pipes[INPUT], request, &written);
            drain(&pipes[OUTPUT], result->output);
            drain(&pipes[DIAGNOSTICS], result->diagnostics);
        }
        result->timed_out = late;
    }
    if (result->timed_out) {
        kill(-pid, SIGKILL);
        waitpid(pid, &status, 0);
    }
    result->took_input = written == request->input_length;
    result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

gboolean child_run(const ChildRequest *request, ChildResult *result, GError **error)
{
    *result = (ChildResult){.output = g_string_new(NULL), .diagnostics = g_string_new(NULL)};
    g_autofree char *script =
        g_strconcat(request->command, request->arguments ? " \"$@\"" : "", NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    const char *shell[] = {"/bin/sh", "-c", script, "sh"};
    for (gsize i = 0; i < G_N_ELEMENTS(shell); i++)
        g_ptr_array_add(words, (char *)shell[i]);
    for (const char *const *word = request->arguments; word && *word; word++)
        g_ptr_array_add(words, (char *)*word);
    g_ptr_array_add(words, NULL);

    struct pollfd pipes[PIPE_COUNT] = {{.events = POLLOUT}, {.events = POLLIN}, {.events = POLLIN}};
    GPid pid;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)words->pdata, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                  prepare_child, NULL, &pid, &pipes[INPUT].fd, &pipes[OUTPUT].fd,
                                  &pipes[DIAGNOSTICS].fd, &cause))
        return error_set(error, ERROR_TEMPORARY, "cannot start /bin/sh: %s", cause->message);
    g_unix_set_fd_nonblocking(pipes[INPUT].fd, TRUE, NULL);
    converse(pid, pipes, request, result);
    for (int i = 0; i < PIPE_COUNT; i++)
        close_pipe(&pipes[i]);
    return TRUE;
}
