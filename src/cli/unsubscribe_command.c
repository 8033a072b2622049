#include "cli/cli.h"
#include "cli/options.h"
#include "model/address.h"
#include "subscribe/subscribers.h"

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *rule = NULL;
    const GOptionEntry entries[] = {
        OPTION_TEXT("rule", 0, &rule, "Remove only the rule with this number", "N"),
        {0},
    };
    if (!cli_parse(cli, OPTION_TABLES(entries), error))
        return FALSE;
    gint64 number = 0;
    if (rule && !g_ascii_string_to_signed(rule, 10, 1, G_MAXINT, &number, NULL))
        return error_set(
            error, ERROR_USAGE,
            "--rule \"%s\" is not a rule's number; \"botdigest subscribers\" lists them", rule);
    Change change = {.removes = TRUE, .rule = (int)number, .preferences = PREFERENCES_UNSET};
    g_autofree char *address = address_parse(cli->operands[0], error);
    if (!address || !cli_configure(cli, FALSE, error))
        return FALSE;
    /* A mistyped path must not create a store. */
    gboolean exists = g_file_test(cli->config->store.path, G_FILE_TEST_EXISTS);
    if (!cli_open_store_as_it_is(cli, exists ? STORE_WRITE : STORE_READ, error))
        return FALSE;
    g_autofree char *text = subscribers_change(&cli->context, address, &change, error);
    return text && (cli->quiet || cli_output(g_steal_pointer(&text), NULL, error));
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
