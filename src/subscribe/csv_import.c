#include "subscribe/csv_import.h"

#include "base/csv.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/address.h"
#include "store/recipients.h"
#include "subscribe/rule_preview.h"
#include "subscribe/subscribers.h"

#include <string.h>

#define FILE_MAX_BYTES (4 * MIB)
#define CELL_MAX_BYTES 32768
#define SHOWN_CHARS 60
#define MISSPELLING_MIN_BYTES 6 /* any shorter word is close to the name of some filter */
#define IGNORED ""
#define NO_RULE                                                                                    \
    "the row does not say what to follow; give an author or another filter, or write \"everything\""

typedef struct {
    GPtrArray *entries;
    GPtrArray *columns;  /* const char *: what each holds; NULL before a header */
    gboolean misspelled; /* the header misspells a filter; ignoring it would widen the rules */
} CsvTable;

static void entry_free(SubscriberRow *entry)
{
    g_free(entry->address);
    g_clear_pointer(&entry->change, change_free);
    g_free(entry->suspended);
    g_free(entry->remark);
    g_free(entry);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubscriberRow, entry_free)

static char *shorten(const char *cell)
{
    g_autofree char *line = text_one_line(cell);
    return text_truncate(line, SHOWN_CHARS);
}

/* Takes `remark`. */
static void add_remark(CsvTable *table, const CsvRow *row, gboolean bad, char *remark)
{
    SubscriberRow entry = {.line = row->line, .remark = remark, .bad = bad};
    g_ptr_array_add(table->entries, g_memdup2(&entry, sizeof entry));
}

/* NULL if the heading is unknown. */
static const char *column_of(const char *heading)
{
    static Pattern aside = PATTERN("^[#*\\s]+|\\s*\\([^()]*\\)|[*:?]+$");
    static Pattern address = PATTERN("(?i)^(?=[a-z])(?:(?:subscriber|recipient)[-_ ]?|your )?"
                                     "(?:(?:e[-_ ]?)?mails?)?[-_ ]?(?:add?ress?(?:es?)?|addr)?$");
    static Pattern filter = PATTERN("(?i)^(?:filters?|options)$");
    static Pattern alert = PATTERN("(?i)^-*(?:send |with |instant )?alerts?(?: me)?(?: at once)?$");
    static Pattern harmless =
        PATTERN("(?i)^(?:state|last.?sent|(?:full|first|last)?.?name|notes?|comments?|)$");
    if (strlen(heading) > SHOWN_CHARS)
        return NULL;
    g_autofree char *name = pattern_replace(&aside, heading, "");
    return pattern_test(&harmless, name)     ? IGNORED
           : pattern_test(&address, name)    ? "address"
           : pattern_test(&filter, name)     ? "filter"
           : text_matches("rule*", name)     ? "rule"
           : pattern_test(&alert, name)      ? "alert"
           : text_matches("suspended", name) ? "suspended"
                                             : change_field(name);
}

static gboolean has_address(const CsvRow *row)
{
    EACH (const char, cell, row->cells)
        if (strchr(cell, '@'))
            return TRUE;
    return FALSE;
}

static gboolean is_header(const CsvRow *row)
{
    if (row->broken || has_address(row))
        return FALSE;
    EACH (const char, cell, row->cells)
        if (g_strcmp0(column_of(cell), "address") == 0)
            return TRUE;
    return FALSE;
}

static void remark_on_heading(CsvTable *table, const CsvRow *row, const char *heading)
{
    g_autofree char *name = shorten(heading);
    const char *meant =
        strlen(name) >= MISSPELLING_MIN_BYTES ? text_closest(name, filter_key_names) : NULL;
    table->misspelled = table->misspelled || meant;
    add_remark(table, row, meant != NULL,
               meant ? g_strdup_printf("unknown column \"%s\", so no row below it is read; did you "
                                       "mean \"%s\"? If not, rename it to \"notes\"",
                                       name, meant)
                     : g_strdup_printf("the column \"%s\" is unknown and ignored", name));
}

static void read_header(CsvTable *table, const CsvRow *row)
{
    g_clear_pointer(&table->columns, g_ptr_array_unref);
    table->columns = g_ptr_array_new();
    table->misspelled = FALSE;
    EACH (const char, heading, row->cells) {
        const char *column = column_of(heading);
        if (!column)
            remark_on_heading(table, row, heading);
        g_ptr_array_add(table->columns, (char *)(column ? column : IGNORED));
    }
}

/* Returns the cell without "--alert" or the like at its start or end. */
static char *take_alert(const char *cell, AlertChoice *choice)
{
    static Pattern last_option = PATTERN("(?i),? +((?:--(?:no-)?|with |without )alerts?)$");
    g_autofree char *last = pattern_capture(&last_option, cell, 1);
    if (last && change_read_alert(last, choice))
        return pattern_replace(&last_option, cell, "");
    return g_strdup(cell + change_read_alert(cell, choice));
}

static gboolean says_everything(const char *text)
{
    return g_ascii_strcasecmp(text, "everything") == 0;
}

static gboolean is_filter_text(const char *cell)
{
    g_autofree char *options = take_alert(cell, &(AlertChoice){0});
    g_autoptr(Filter) filter = filter_parse(options, NULL);
    return filter || says_everything(options) || g_str_has_prefix(cell, "--");
}

/* Without a header, the column is told from the cell itself. Returns NULL if that fails. */
static const char *guess_column(const char *cell, gboolean address_seen)
{
    static Pattern full_name = PATTERN("^[A-Z\\x80-\\xFF][^\\s\\d/*]*+(?: [^\\s\\d/*]++)++$");
    if (*cell && is_filter_text(cell))
        return "filter";
    if (strchr(cell, '@'))
        return address_seen ? NULL : "address";
    for (const char *const *name = recipient_preference_names; *name; name++) {
        g_autoptr(Change) trial = change_new();
        if (change_set(trial, *name, cell, NULL))
            return *name;
    }
    return !*cell || pattern_test(&full_name, cell) ? IGNORED : NULL;
}

static gboolean read_filter(Change *change, const char *cell, GError **error)
{
    g_autofree char *options = take_alert(cell, &change->alert);
    gboolean everything = says_everything(options) || g_ascii_strcasecmp(options, "all") == 0;
    g_autoptr(Filter) filter = filter_parse(everything ? "" : options, error);
    if (filter && (everything || !filter_is_empty(filter))) {
        change_ensure_filter(change);
        filter_extend(change->filter, filter);
    }
    return filter != NULL;
}

/* A spreadsheet may format a PR's number as "300,412" or "300412.00". */
static gboolean read_prs(Change *change, const char *cell, GError **error)
{
    static Pattern grouped = PATTERN("^\\d{1,3}(?:,\\d{3})+$");
    static Pattern decimals = PATTERN("^(\\d+)[.,]00?$");
    if (pattern_test(&grouped, cell))
        return error_set(error, ERROR_USAGE,
                         "pr \"%s\" may be one number or several; leave out the comma, or put a "
                         "space after it",
                         cell);
    g_autofree char *whole = pattern_replace(&decimals, cell, "\\1");
    return change_set_list(change, "pr", whole, error);
}

static gboolean read_cell(SubscriberRow *entry, const char *column, const char *cell,
                          GError **error)
{
    static Pattern negative = PATTERN("(?i)^(?:no|false|0)$");
    if (!*cell || !*column)
        return TRUE;
    if (g_str_equal(column, "address")) {
        g_autofree char *address = address_parse(cell, error);
        if (address && entry->address && !g_str_equal(address, entry->address))
            return error_set(error, ERROR_USAGE, "two addresses, %s and %s; give each its own row",
                             entry->address, address);
        text_replace(&entry->address, g_steal_pointer(&address));
        return entry->address != NULL;
    }
    if (g_str_equal(column, "suspended")) {
        text_replace(&entry->suspended, pattern_test(&negative, cell) ? NULL : text_one_line(cell));
        return TRUE;
    }
    if (g_str_equal(column, "alert"))
        return change_set_alert(entry->change, cell, error);
    if (g_str_equal(column, "rule")) /* its number, as we write it, or its filter */
        return g_ascii_isdigit(*cell) || read_filter(entry->change, cell, error);
    if (says_everything(cell) && text_choice(column, filter_key_names) >= 0)
        return read_filter(entry->change, cell, error);
    return g_str_equal(column, "filter") ? read_filter(entry->change, cell, error)
           : g_str_equal(column, "pr")   ? read_prs(entry->change, cell, error)
                                         : change_set_list(entry->change, column, cell, error);
}

static gboolean is_exported_row(const CsvRow *row)
{
    static const char *const states[] = {"active", "waiting", "suspended", NULL};
    return row->cells->len == g_strv_length((char **)subscribers_columns) &&
           text_choice(row->cells->pdata[text_choice("state", subscribers_columns)], states) >= 0;
}

/* NULL if it is not known what the cell holds. */
static const char *column_at(const CsvTable *table, const CsvRow *row, guint index,
                             gboolean address_seen)
{
    if (table->columns)
        return index < table->columns->len ? table->columns->pdata[index] : NULL;
    return is_exported_row(row) ? column_of(subscribers_columns[index])
                                : guess_column(row->cells->pdata[index], address_seen);
}

static gboolean read_cells(const CsvTable *table, const CsvRow *row, SubscriberRow *entry,
                           GError **error)
{
    if (row->broken)
        return error_set(error, ERROR_USAGE, "a quote is not closed");
    for (guint i = 0; i < row->cells->len; i++) {
        const char *cell = row->cells->pdata[i];
        if (strlen(cell) > CELL_MAX_BYTES)
            return error_set(error, ERROR_USAGE, "cell %u is longer than %d bytes", i + 1,
                             CELL_MAX_BYTES);
        const char *column = column_at(table, row, i, entry->address != NULL);
        if (!column && *cell) {
            g_autofree char *value = shorten(cell);
            return error_set(error, ERROR_USAGE,
                             "cannot tell what \"%s\" is; name its column in a header row, such as "
                             "address,author,builder",
                             value);
        }
        if (!read_cell(entry, column, cell, error))
            return FALSE;
    }
    return entry->address || error_set(error, ERROR_USAGE, "the row has no address");
}

/* The alert cell is about the row's own rule, and never about the address's other rules. */
static gboolean check_rule(Change *change, GError **error)
{
    if (change->filter)
        return TRUE;
    if (change->alert == ALERT_ON || !change_has_preferences(change))
        return error_set(error, ERROR_USAGE, NO_RULE);
    change->alert = ALERT_UNCHANGED;
    return TRUE;
}

static void read_row(CsvTable *table, const CsvRow *row)
{
    g_autoptr(SubscriberRow) entry = g_new(SubscriberRow, 1);
    *entry = (SubscriberRow){row->line, .change = change_new()};
    g_autoptr(GError) error = NULL;
    if (read_cells(table, row, entry, &error) && check_rule(entry->change, &error))
        g_ptr_array_add(table->entries, g_steal_pointer(&entry));
    else
        add_remark(table, row, TRUE, text_one_line(error->message));
}

static gboolean is_comment(const CsvRow *row)
{
    return row->cells->len && *(const char *)row->cells->pdata[0] == '#';
}

GPtrArray *csv_import_parse(const char *text)
{
    g_autoptr(GPtrArray) rows = csv_parse(text);
    gboolean has_header = FALSE, in_title = TRUE;
    EACH (const CsvRow, row, rows)
        has_header = has_header || is_header(row);
    CsvTable table = {list_new(entry_free), NULL, FALSE};
    EACH (const CsvRow, row, rows) {
        if (is_header(row)) {
            read_header(&table, row);
            in_title = FALSE;
        } else if (is_comment(row) || table.misspelled) {
            continue;
        } else if (in_title && (has_header || !has_address(row))) {
            if (!has_header || has_address(row))
                add_remark(&table, row, FALSE, g_strdup("taken for a title, and passed over"));
        } else {
            read_row(&table, row);
            in_title = FALSE;
        }
    }
    g_clear_pointer(&table.columns, g_ptr_array_unref);
    return table.entries;
}

/* Returns whether it has imported the row. Otherwise it warns. */
static gboolean import_row(const Context *context, RulePreview *preview, const char *path,
                           const SubscriberRow *entry)
{
    g_autofree char *place = g_strdup_printf("%s: line %d: ", path, entry->line);
    g_autoptr(Recipient) known =
        entry->address ? subscriptions_find(context, entry->address) : NULL;
    /* Only a row that has no filter can fail, if its address has no rule. */
    if (!entry->address || !subscriptions_apply(context, entry->address, entry->change, NULL)) {
        g_warning("%s%s", place, entry->address ? NO_RULE : entry->remark);
        return FALSE;
    }
    /* Importing last month's list again must not start mailing a dead address. */
    const char *suspended = known ? known->suspended : entry->suspended;
    if (suspended)
        recipients_suspend(context->store, entry->address, suspended);
    if (entry->change->filter)
        rule_preview_warn(preview, entry->change->filter, place);
    return TRUE;
}

/* Preferences alone come last, because a later row may give the address its rule. */
static int compare_rows(gconstpointer a, gconstpointer b)
{
    const SubscriberRow *first = a, *second = b;
    return COMPARE(first->change && !first->change->filter,
                   second->change && !second->change->filter);
}

gboolean csv_import_file(const Context *context, const char *path, GError **error)
{
    g_autofree char *text =
        text_read_file(g_str_equal(path, "-") ? "/dev/stdin" : path, FILE_MAX_BYTES, error);
    if (!text)
        return FALSE;
    if (g_str_has_prefix(text, "PK\3\4"))
        return error_set(error, ERROR_DATA, "%s is a workbook or an archive; save it as CSV", path);
    g_autoptr(GPtrArray) entries = csv_import_parse(text);
    g_autoptr(RulePreview) preview = rule_preview_new(context);
    int good = 0, bad = 0;
    store_begin(context->store);
    list_sort(entries, compare_rows);
    EACH (const SubscriberRow, entry, entries) {
        if (import_row(context, preview, path, entry))
            good++;
        else if (entry->address || entry->bad)
            bad++;
    }
    if (!store_commit(context->store, error))
        return FALSE;
    if (bad)
        return error_set(
            error, ERROR_DATA,
            "%s: imported %d row%s and left out %d; correct the file and import it again", path,
            good, text_plural(good), bad);
    if (!good)
        return error_set(error, ERROR_DATA,
                         "%s holds no subscribers; it needs a column of mail addresses", path);
    g_message("%s: imported %d row%s", path, good, text_plural(good));
    return TRUE;
}
