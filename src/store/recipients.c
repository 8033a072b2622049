#include "store/recipients.h"

#include "base/list.h"
#include "store/alerts.h"
#include "store/preference_columns.h"
#include "store/requests.h"

#define RECIPIENTS                                                                                   \
    "SELECT id, address, is_list, suspended, last_cutoff, last_sent, seen_report, seen_set_aside, "  \
    "EXISTS (SELECT 1 FROM outbox WHERE recipient = recipients.id), last_rule, generation, "         \
    "(SELECT problem FROM outbox WHERE recipient = recipients.id ORDER BY attempts DESC, id DESC), " \
    "format, every, at, timezone FROM recipients "
#define FIRST_PREFERENCE_COLUMN 12

static void read_rules(Store *store, Recipient *recipient)
{
    g_auto(Query) row = sql_query(
        store, "SELECT number, filter, floor, alert FROM rules WHERE recipient = ? ORDER BY number",
        NUMBER(recipient->id));
    while (sql_next(&row)) {
        g_autoptr(GError) error = NULL;
        Rule rule = {sql_int(&row, 0), filter_parse(sql_peek(&row, 1), &error), sql_number(&row, 2),
                     sql_int(&row, 3)};
        if (rule.filter) {
            rule.filter->subscriber = recipient->is_list ? NULL : recipient->address;
            g_ptr_array_add(recipient->rules, g_memdup2(&rule, sizeof rule));
        } else {
            g_warning("rule %d of %s is ignored: %s", rule.number, recipient->address,
                      error->message);
        }
    }
}

static Recipient *read_recipient(const Query *row)
{
    Recipient *recipient = recipient_new();
    recipient->id = sql_number(row, 0);
    recipient->address = g_strdup(sql_peek(row, 1));
    recipient->is_list = sql_int(row, 2);
    recipient->suspended = sql_text(row, 3);
    recipient->last_cutoff = sql_number(row, 4);
    recipient->last_sent = sql_number(row, 5);
    recipient->seen_report = sql_number(row, 6);
    recipient->seen_set_aside = sql_number(row, 7);
    recipient->waiting = sql_int(row, 8);
    recipient->last_rule = sql_int(row, 9);
    recipient->generation = sql_int(row, 10);
    recipient->problem = sql_text(row, 11);
    preference_columns_read(row, FIRST_PREFERENCE_COLUMN, &recipient->preferences);
    read_rules(row->store, recipient);
    return recipient;
}

GPtrArray *recipients_all(Store *store)
{
    GPtrArray *all = list_new(recipient_free);
    g_auto(Query) row = sql_query(
        store,
        RECIPIENTS "WHERE id IN (SELECT recipient FROM rules) ORDER BY is_list DESC, address",
        NO_VALUES);
    while (sql_next(&row))
        g_ptr_array_add(all, read_recipient(&row));
    return all;
}

Recipient *recipients_find(Store *store, const char *address)
{
    g_auto(Query) row =
        sql_query(store, RECIPIENTS "WHERE address = ? AND NOT is_list", TEXT(address));
    return sql_next(&row) ? read_recipient(&row) : NULL;
}

Recipient *recipients_get(Store *store, gint64 id)
{
    g_auto(Query) row = sql_query(store, RECIPIENTS "WHERE id = ? AND NOT is_list", NUMBER(id));
    return sql_next(&row) ? read_recipient(&row) : NULL;
}

static gint64 add_recipient(Store *store, const char *address, gboolean is_list, gint64 floor)
{
    sql_run(store, "INSERT INTO recipients (address, is_list, last_cutoff) VALUES (?, ?, ?)",
            TEXT(address), NUMBER(is_list), NUMBER(floor));
    return sqlite3_last_insert_rowid(store->db);
}

static int add_rule(Store *store, gint64 id, const char *options, gint64 floor)
{
    gint64 number = sql_value(
        store, "SELECT number FROM rules WHERE recipient = ? AND filter = ? COLLATE NOCASE",
        NUMBER(id), TEXT(options));
    if (number)
        return (int)number;
    number = sql_value(
        store, "UPDATE recipients SET last_rule = last_rule + 1 WHERE id = ? RETURNING last_rule",
        NUMBER(id));
    sql_run(store, "INSERT INTO rules (recipient, number, filter, floor) VALUES (?, ?, ?, ?)",
            NUMBER(id), NUMBER(number), TEXT(options), NUMBER(floor));
    return (int)number;
}

void recipients_keep_list(Store *store, const char *address, const Schedule *schedule, gint64 now)
{
    gint64 id = sql_value(store, "SELECT id FROM recipients WHERE is_list", NO_VALUES);
    gint64 floor = schedule_floor(schedule, now);
    if (!id)
        add_rule(store, add_recipient(store, address, TRUE, floor), "", floor);
    else if (sql_run(store, "UPDATE recipients SET address = ?1 WHERE id = ?2 AND address != ?1",
                     TEXT(address), NUMBER(id)))
        /* When the operator corrects the address, the edition that is waiting must follow. */
        sql_run(store, "UPDATE outbox SET address = ?, next_try = 0 WHERE recipient = ?",
                TEXT(address), NUMBER(id));
}

static void put_preferences(Store *store, gint64 id, const Preferences *chosen)
{
    g_auto(PreferenceColumns) columns = preference_columns_of(chosen);
    sql_run(store, "UPDATE recipients SET format = ?, every = ?, at = ?, timezone = ? WHERE id = ?",
            PREFERENCE_VALUES(columns), NUMBER(id));
}

int recipients_subscribe(Store *store, const char *address, const Filter *filter,
                         const Preferences *changes, const Preferences *defaults, gint64 now)
{
    g_autoptr(Recipient) known = recipients_find(store, address);
    Preferences chosen = known ? recipient_with_defaults(changes, &known->preferences) : *changes;
    Preferences all = recipient_with_defaults(&chosen, defaults);
    Schedule schedule = recipient_schedule(&all);
    gint64 floor = schedule_floor(&schedule, now);

    gint64 id = known ? known->id : add_recipient(store, address, FALSE, floor);
    if (known && known->rules->len == 0) {
        /* The old links lasted until now, so that they could say that the subscription had ended.
         */
        sql_run(store, "UPDATE recipients SET generation = generation + 1 WHERE id = ?",
                NUMBER(id));
        requests_delete_closed(store, address);
    }
    if (known && (known->suspended || known->rules->len == 0)) {
        alerts_forget_search(store);
        sql_run(store, "UPDATE rules SET floor = max(floor, ?) WHERE recipient = ?", NUMBER(floor),
                NUMBER(id));
        sql_run(
            store,
            "UPDATE recipients SET suspended = NULL, last_cutoff = max(last_cutoff, ?) WHERE id = ?",
            NUMBER(floor), NUMBER(id));
    }
    put_preferences(store, id, &chosen);
    g_autofree char *options = filter ? filter_to_options(filter) : NULL;
    return options ? add_rule(store, id, options, floor) : 0;
}

static gint64 subscriber_id(Store *store, const char *address)
{
    return sql_value(store, "SELECT id FROM recipients WHERE address = ? AND NOT is_list",
                     TEXT(address));
}

void recipients_edit_rule(Store *store, const char *address, int rule, const Filter *filter)
{
    g_autofree char *options = filter_to_options(filter);
    if (sql_run(
            store,
            "UPDATE rules SET filter = ?3 WHERE recipient = ?1 AND number = ?2 AND filter != ?3",
            NUMBER(subscriber_id(store, address)), NUMBER(rule), TEXT(options)))
        alerts_forget_search(store);
}

void recipients_set_alert(Store *store, const char *address, int rule, gboolean alert)
{
    if (sql_run(
            store,
            "UPDATE rules SET alert = ?1 WHERE recipient = ?2 AND ?3 IN (0, number) AND alert != ?1",
            NUMBER(alert), NUMBER(subscriber_id(store, address)), NUMBER(rule)))
        alerts_forget_search(store);
}

static void drop_pending(Store *store, gint64 id)
{
    sql_run(
        store,
        "DELETE FROM alerts WHERE recipient = ?1 AND message_id IN (SELECT message_id FROM outbox WHERE recipient = ?1)",
        NUMBER(id));
    sql_run(store, "DELETE FROM outbox WHERE recipient = ?", NUMBER(id));
    sql_run(store, "DELETE FROM watched WHERE recipient = ?", NUMBER(id));
}

gboolean recipients_unsubscribe(Store *store, const char *address, int rule)
{
    gint64 id = subscriber_id(store, address);
    if (!sql_run(store, "DELETE FROM rules WHERE recipient = ? AND ?2 IN (0, number)", NUMBER(id),
                 NUMBER(rule)))
        return FALSE;
    if (!sql_value(store, "SELECT count(*) FROM rules WHERE recipient = ?", NUMBER(id))) {
        drop_pending(store, id);
        requests_close_all(store, address);
        if (!rule)
            put_preferences(store, id, &PREFERENCES_UNSET);
        sql_run(store, "UPDATE recipients SET last_rule = 0, suspended = NULL WHERE id = ?",
                NUMBER(id));
    }
    return TRUE;
}

gboolean recipients_suspend(Store *store, const char *address, const char *why)
{
    gint64 id = subscriber_id(store, address);
    drop_pending(store, id);
    return sql_run(
               store,
               "UPDATE recipients SET suspended = ? WHERE id = ? AND id IN (SELECT recipient FROM rules)",
               TEXT(why), NUMBER(id)) > 0;
}
