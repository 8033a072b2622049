#include "cli/cli.h"
#include "cli/options.h"
#include "model/address.h"
#include "subscribe/csv_import.h"
#include "subscribe/subscribers.h"

/* The values are in the order of recipient_preference_names. */
static Change *change_of(const FilterOptions *filters, const char *const *preferences,
                         GError **error)
{
    g_autoptr(Change) change = change_new();
    change->filter = options_filter(filters, error);
    if (!change->filter)
        return NULL;
    if (filter_is_empty(change->filter))
        g_clear_pointer(&change->filter, filter_free);
    for (int i = 0; recipient_preference_names[i]; i++)
        if (preferences[i] &&
            !change_set(change, recipient_preference_names[i], preferences[i], error))
            return NULL;
    return g_steal_pointer(&change);
}

static gboolean subscribe(Cli *cli, const Change *change, GError **error)
{
    g_autofree char *address = address_parse(cli->operands[0], error);
    if (!address || !cli_open_store_as_it_is(cli, STORE_WRITE, error))
        return FALSE;
    g_autofree char *text = subscribers_change(&cli->context, address, change, error);
    return text && (cli->quiet || cli_output(g_steal_pointer(&text), NULL, error));
}

static gboolean run(Cli *cli, GError **error)
{
    g_autofree char *format = NULL, *every = NULL, *at = NULL, *zone = NULL, *csv = NULL;
    gboolean alert = FALSE, no_alert = FALSE;
    const GOptionEntry entries[] = {
        OPTION_FLAG("alert", &alert, "Also mail each breakage at once"),
        OPTION_FLAG("no-alert", &no_alert, "Stop doing so"),
        OPTION_TEXT("format", 0, &format, "text, html or both", "FORMAT"),
        OPTION_TEXT("every", 0, &every, "day or week; weeks end on Mondays", "PERIOD"),
        OPTION_TEXT("at", 0, &at, "When the period ends", "HH:MM"),
        OPTION_TEXT("timezone", 0, &zone, "Such as Europe/Berlin", "ZONE"),
        OPTION_TEXT("csv", 0, &csv, "Subscribe the rows of this file instead", "FILE"),
        {0},
    };
    g_auto(FilterOptions) filters;
    options_filter_init(&filters);
    if (!cli_parse(cli, OPTION_TABLES(entries, filters.entries), error) ||
        !cli_configure(cli, FALSE, error))
        return FALSE;
    g_autoptr(Change) change =
        change_of(&filters, (const char *[]){format, every, at, zone}, error);
    if (!change)
        return FALSE;
    if (alert && no_alert)
        return error_set(error, ERROR_USAGE, "give --alert or --no-alert, not both");
    change->alert = alert ? ALERT_ON : no_alert ? ALERT_OFF : ALERT_UNCHANGED;
    if (!csv)
        return cli->operands[0]
                   ? subscribe(cli, change, error)
                   : error_set(error, ERROR_USAGE, "subscribe needs ADDRESS, or --csv FILE");
    if (cli->operands[0] || !change_is_empty(change))
        return error_set(error, ERROR_USAGE,
                         "--csv takes addresses, filters and preferences from the file alone");
    return cli_open_store_as_it_is(cli, STORE_WRITE, error) &&
           csv_import_file(&cli->context, csv, error);
}

const Command subscribe_command = {
    "subscribe",
    "ADDRESS",
    0,
    1,
    "Add a rule to an address's personal edition.\n"
    "No filters means everything. Preferences belong to the address; given alone, they leave\n"
    "its rules as they are. --alert or --no-alert alone applies to all its rules, and with\n"
    "neither a rule keeps its alerts. Subscribing a suspended address resumes it.",
    "  botdigest subscribe ada@example.org --author ada --alert\n"
    "  botdigest subscribe bo@example.org --builder 'clang-ppc64*' --every week\n"
    "  botdigest subscribe ada@example.org --at 08:30 --timezone Europe/Berlin\n"
    "  botdigest subscribe --csv team.csv",
    run,
};
