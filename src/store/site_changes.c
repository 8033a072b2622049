#include "store/site_changes.h"

#include "base/list.h"
#include "store/sql.h"

/* Each is a query for keys and times. ROW stands for the row before or after the change. */
// clang-format off
#define AND " UNION ALL "
#define KEY(key) "SELECT " key ", NULL"
#define OF_REPORT KEY("'" SITE_KEY_REPORT "' || ROW.report")
#define OF_PULL KEY("'#' || ROW.pr")
/* An open PR is shown with those that it proposes to revert or fix. */
#define OF_PROPOSAL KEY("key") " FROM proposals WHERE pr = ROW.pr"
/* A build may be filed under the PR of any commit that is new in it. */
#define OF_RANGE                                                                                   \
    KEY("'#' || pr") " FROM changes JOIN commits USING (sha) WHERE ROW.report NOT NULL "           \
    "AND ROW.base > 0 AND position > ROW.base AND position <= ROW.position"
/* Most PRs only repeat which login a name and an address belong to. */
#define OF_PERSON(column)                                                                          \
    KEY("'" SITE_KEY_PERSON "' || lower(ROW." column ")") " WHERE ROW.login NOT NULL AND NOT EXISTS "  \
    "(SELECT 1 FROM pull_facts WHERE " column " = ROW." column " COLLATE NOCASE "                  \
    "AND login = ROW.login COLLATE NOCASE AND name IS ROW.name AND address IS ROW.address "        \
    "AND arrival != ROW.rowid)"

static const struct {
    const char *table;
    const char *keys;
    const char *columns; /* those that matter in an update; NULL for all */
} logged[] = {
    {"reports", KEY("'" SITE_KEY_REPORT "' || ROW.serial")
                AND KEY("'" SITE_KEY_REPORT_ON_PR "' || ROW.pr")
                AND "SELECT '" SITE_KEY_ANY_REPORT "', ROW.time"
                AND "SELECT '" SITE_KEY_NO_PR "', ROW.time WHERE ROW.pr = 0", NULL},
    {"causes", OF_REPORT AND "SELECT '" SITE_KEY_CAUSE "' || ROW.id, ROW.time", NULL},
    {"report_mails", OF_REPORT, NULL},
    {"people", OF_REPORT, NULL},
    {"recoveries", OF_REPORT, NULL},
    {"full_logs", OF_REPORT, NULL},
    {"all_commits", OF_PULL AND OF_PROPOSAL AND KEY("substr(ROW.sha, 1, 7)")
                AND KEY("'" SITE_KEY_TITLE "' || ROW.title")
                AND "SELECT '" SITE_KEY_ANY_COMMIT "', ROW.time", NULL},
    {"mentions", KEY("ROW.key"), NULL},
    {"proposals", KEY("ROW.key"), NULL},
    {"all_pull_facts", OF_PULL AND OF_PROPOSAL AND OF_PERSON("name") AND OF_PERSON("address"), NULL},
    {"pull_events", OF_PULL AND OF_PROPOSAL, NULL},
    {"changes", KEY("substr(ROW.sha, 1, 7)"), NULL},
    {"failed_builds", OF_REPORT AND OF_RANGE, "report, base, position, green_position, projects"},
    {"repeats", OF_REPORT, NULL},
    {"build_links", KEY("ROW.build"), NULL},
    {"builders", KEY("'" SITE_KEY_BUILDER "' || ROW.name"), "ended, red_since, green_revision, green_time"},
};
// clang-format on

static GPtrArray *list_triggers(Store *store)
{
    return sql_texts(store,
                     "SELECT name FROM sqlite_master WHERE type = 'trigger' AND name GLOB 'site_*'",
                     NO_VALUES);
}

gboolean site_changes_are_logged(Store *store)
{
    g_autoptr(GPtrArray) triggers = list_triggers(store);
    return triggers->len > 0;
}

void site_changes_stop(Store *store)
{
    g_autoptr(GPtrArray) triggers = list_triggers(store);
    EACH (const char, name, triggers) {
        g_autofree char *drop = g_strconcat("DROP TRIGGER ", name, NULL);
        sql_script(store, drop);
    }
    sql_script(store, "DELETE FROM site_changes");
}

void site_changes_start(Store *store)
{
    static const struct {
        const char *name;
        const char *rows[3];
    } events[] = {{"insert", {"new."}}, {"update", {"old.", "new."}}, {"delete", {"old."}}};
    site_changes_stop(store);
    g_autoptr(GString) script = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(logged); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(events); j++) {
            const char *columns = g_str_equal(events[j].name, "update") ? logged[i].columns : NULL;
            g_string_printf(script, "CREATE TRIGGER site_%s_%s AFTER %s%s%s ON %s BEGIN ",
                            logged[i].table, events[j].name, events[j].name, columns ? " OF " : "",
                            columns ? columns : "", logged[i].table);
            for (const char *const *row = events[j].rows; *row; row++) {
                g_string_append_printf(script, "INSERT INTO site_changes %s; ", logged[i].keys);
                g_string_replace(script, "ROW.", *row, 0);
            }
            sql_script(store, g_string_append(script, "END")->str);
        }
    }
}

gint64 site_changes_read(Store *store, SiteChangeVisitor visit, gpointer data)
{
    g_auto(Query) row = sql_query(
        store, "SELECT DISTINCT key, time FROM site_changes WHERE key NOT NULL", NO_VALUES);
    while (sql_next(&row))
        visit(sql_peek(&row, 0), sql_number(&row, 1), data);
    return sql_value(store, "SELECT max(rowid) FROM site_changes", NO_VALUES);
}

void site_changes_forget(Store *store, gint64 position)
{
    sql_run(store, "DELETE FROM site_changes WHERE rowid <= ?", NUMBER(position));
}
