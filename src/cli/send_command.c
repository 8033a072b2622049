#include "base/list.h"
#include "base/moment.h"
#include "cli/command.h"
#include "cli/options.h"
#include "deliver/compose.h"
#include "edition/due.h"
#include "job/run.h"
#include "store/outbox.h"

/* Prints what would go out, as an mbox. */
static gboolean rehearse(Cli *cli, GError **error)
{
    const Context *context = &cli->context;
    if (!cli_open_store(cli, STORE_REHEARSAL, error) || !edition_keep_list(context, error) ||
        !edition_build_due(context, error))
        return FALSE;
    g_autoptr(GPtrArray) outbox = outbox_list(context->store);
    g_autofree char *date = moment_format(context->now, NULL, "%a %b %_d %H:%M:%S %Y");
    g_autoptr(GString) mbox = g_string_new(NULL);
    EACH (const OutboxEntry, entry, outbox) {
        g_autofree char *mail = outbox_mail(context->store, entry);
        g_autofree char *local = compose_with_lf(mail ? mail : "");
        g_string_append_printf(mbox, "From botdigest %s\n%s\n", date, local);
    }
    if (!store_check(context->store, error))
        return FALSE;
    g_clear_pointer(&cli->context.store, store_close); /* a pager must not hold up the next run */
    if (outbox->len == 0)
        g_warning("nothing would be sent: no edition is due, or it would be empty");
    return cli_output(g_string_free(g_steal_pointer(&mbox), FALSE), NULL, error);
}

static gboolean run(Cli *cli, GError **error)
{
    gboolean dry_run = FALSE, retry = FALSE;
    const GOptionEntry entries[] = {
        OPTION_FLAG("dry-run", &dry_run, "Print the mail, and change nothing"),
        OPTION_FLAG("retry", &retry, "Try waiting mail now, however recently it failed"),
        {0},
    };
    if (!cli_parse(cli, OPTION_TABLES(entries), error) || !cli_configure(cli, TRUE, error) ||
        !run_check_sender(cli->config, dry_run, error))
        return FALSE;
    return dry_run ? rehearse(cli, error)
                   : cli_lock_store(cli, error) && run_send(&cli->context, retry, error);
}

const Command send_command = {
    "send",
    "",
    0,
    0,
    "Make the editions that are due, and empty the outbox.\n"
    "Exits 75 while a mail waits for a retry.",
    "  botdigest send --dry-run\n"
    "  botdigest send --retry",
    run,
};
