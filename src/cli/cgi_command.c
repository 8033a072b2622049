#include "cli/cli.h"
#include "cli/owner.h"
#include "deliver/dispatch.h"
#include "subscribe/web.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define BODY_TIMEOUT_SECONDS 60

static WebRequest *read_request(const WebVariables *variables)
{
    gsize wanted = web_request_body_length(variables);
    g_autofree char *body = g_malloc(wanted + 1);
    alarm(BODY_TIMEOUT_SECONDS); /* nothing is open yet, so the signal may end the program */
    gsize length = fread(body, 1, wanted, stdin);
    alarm(0);
    return web_request_parse(variables, body, length);
}

/* Always returns a response. An error may name paths, so it goes only to the server's log. */
static char *respond(Cli *cli, const WebRequest *request, gboolean *queued_mail, GError **error)
{
    gboolean configured = cli_configure(cli, TRUE, error);
    if (configured && !cli->config->subscriptions.url) {
        error_set(error, ERROR_CONFIG,
                  "%s: the subscription pages are off; add \"url = URL\" to [subscriptions]",
                  cli->config->path);
        return web_format(HTTP_NOT_FOUND, "plain", "The subscription pages are not turned on.\n");
    }
    /* Not cli_open_store: a visitor must not wait while old reports are read again. */
    if (configured && config_check_sender(cli->config, TRUE, error) &&
        owner_become(cli->config->store.path, error))
        cli->context.store =
            store_open(cli->config->store.path, request->is_post ? STORE_WRITE : STORE_READ, error);
    char *response =
        cli->context.store ? web_respond(&cli->context, request, queued_mail, error) : NULL;
    return response ? response
                    : web_format(HTTP_SERVICE_UNAVAILABLE, "plain",
                                 "The subscription pages are out of order, and nothing was "
                                 "changed. Please try again later.\n");
}

/* Runs after the page is complete, so that a visitor learns nothing from the mail server's speed or
 * answer. Mail that cannot go now waits in the outbox for the next run. */
static void send_at_once(const Context *context)
{
    if (!config_can_send(context->config) || !freopen("/dev/null", "w", stdout) ||
        !store_lock(context->store, NULL))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Dispatch) dispatch = dispatch_new(context);
    dispatch_hold_old_alerts(dispatch);
    if (!dispatch_due(dispatch, FALSE, &error) || !dispatch_finish(dispatch, &error))
        g_warning("%s", error->message);
}

static gboolean run(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, error))
        return FALSE;
    WebVariables variables = {g_getenv("REQUEST_METHOD"), g_getenv("QUERY_STRING"),
                              g_getenv("CONTENT_TYPE"), g_getenv("CONTENT_LENGTH")};
    if (!variables.request_method)
        return error_set(error, ERROR_USAGE,
                         "REQUEST_METHOD is not set; a web server runs this command, as in "
                         "contrib/lighttpd.conf");
    g_autoptr(WebRequest) request = read_request(&variables);
    gboolean queued_mail = FALSE;
    GError *first = NULL, *fault = NULL;
    char *response = respond(cli, request, &queued_mail, &first);
    if (g_str_equal(variables.request_method, "HEAD"))
        strstr(response, "\r\n\r\n")[strlen("\r\n\r\n")] = '\0';
    if (queued_mail)
        signal(SIGTERM, SIG_IGN); /* which web servers send once they have the page */
    cli_output(response, NULL, &fault);
    if (queued_mail)
        send_at_once(&cli->context);
    error_keep_first(&first, fault);
    return error_propagate(error, first);
}

const Command cgi_command = {
    "cgi",
    "",
    0,
    0,
    "Serve the subscription pages, behind a web server.\n"
    "Needs url in [subscriptions]. The server starts it through contrib/botdigest.cgi.",
    "  REQUEST_METHOD=GET botdigest -c /etc/botdigest/botdigest.conf cgi",
    run,
};
