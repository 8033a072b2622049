#include "base/list.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "edition/due.h"
#include "export/mboxrd.h"
#include "job/run.h"
#include "store/outbox.h"

/* Prints what would go out, as an mbox. */
static gboolean print_mail(Cli *cli, GError **error)
{
    const Context *context = &cli->context;
    if (!cli_open_store(cli, STORE_DRY_RUN, error) || !edition_keep_list(context, error) ||
        !run_build_due(context, error))
        return FALSE;
    g_autoptr(GPtrArray) outbox = outbox_list(context->store);
    g_autoptr(GPtrArray) mails = list_new(g_free);
    EACH (const OutboxEntry, entry, outbox)
        g_ptr_array_add(mails, outbox_mail(context->store, entry));
    if (!store_check(context->store, error))
        return FALSE;
    g_clear_pointer(&cli->context.store, store_close); /* a pager must not hold up the next run */
    if (outbox->len == 0)
        g_warning("nothing would be sent: no edition is due, or it would be empty");
    EACH (const char, mail, mails)
        mboxrd_write_composed(mail, context->now, stdout);
    return TRUE;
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
        !config_check_sender(cli->config, dry_run, error))
        return FALSE;
    return dry_run ? print_mail(cli, error)
                   : cli_lock_store(cli, error) && run_send(&cli->context, retry, error);
}

const Command send_command = {
    "send",
    "",
    0,
    0,
    "Make the alerts and editions that are due, and empty the outbox.\n"
    "Exits 75 while a mail waits for a retry.",
    "  botdigest send --dry-run\n"
    "  botdigest send --retry",
    run,
};
