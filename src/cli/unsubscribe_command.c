#include "cli/cli.h"
#include "cli/options.h"
#include "model/address.h"
#include "subscribe/subscribers.h"

static gboolean read_rule(const char *text, Change *change, GError **error)
{
    gint64 number = 0;
    if (text && !g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &number, NULL))
        return error_set(
            error, ERROR_USAGE,
            "--rule \"%s\" is not a rule's number; \"botdigest subscribers\" lists them", text);
    change->rule = (int)number;
    return TRUE;
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *rule = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("rule", 0, &rule, "Remove only the rule with this number", "N"),
        {0},
    };
    g_autoptr(Change) change = change_new();
    change->removes = TRUE;
    if (!cli_parse(cli, OPTION_TABLES(entries), error) || !read_rule(rule, change, error))
        return FALSE;
    g_autofree char *address = address_parse(cli->operands[0], error);
    /* Reading is enough to change a store that exists, and makes none at a mistyped path. */
    if (!address || !cli_configure(cli, FALSE, error) || !cli_open_store(cli, STORE_READ, error))
        return FALSE;
    Context context = cli->context;
    g_autoptr(GError) refusal = NULL;
    store_begin(context.store);
    subscriptions_apply(&context, address, change, &refusal);
    g_autoptr(Recipient) left = subscriptions_find(&context, address);
    if (!store_commit(context.store, error) || !error_propagate(error, g_steal_pointer(&refusal)))
        return FALSE;
    return cli->quiet || cli_output(left ? subscribers_describe(&context, left)
                                         : g_strconcat(address, " is unsubscribed.\n", NULL),
                                    NULL, error);
}

const Command unsubscribe_command = {
    "unsubscribe",
    "ADDRESS",
    1,
    1,
    "Remove a subscriber, or one of their rules.\n"
    "With the last rule goes any edition that waits in the outbox.",
    "  botdigest unsubscribe ada@example.org\n"
    "  botdigest unsubscribe ada@example.org --rule 2",
    run,
};
