#include "store/dirty.h"

#include "base/list.h"
#include "model/commit.h"
#include "model/pull.h"
#include "store/revisions.h"
#include "store/sql.h"

#include <libdeflate.h>
#include <string.h>

#define JUDGED "judged" /* in `meta`: the version of the derived tables */
#define OR_TOUCH " ON CONFLICT DO UPDATE SET touched = max(touched, excluded.touched)"

/* Two keys with one hash only cause needless work. */
static SqlValue hash_of(const char *prefix, const char *value)
{
    guint32 hash = libdeflate_crc32(0, prefix, strlen(prefix));
    return NUMBER((gint32)(value ? libdeflate_crc32(hash, value, strlen(value)) : hash));
}

void dirty_depend_on_span(Store *store, const Dependent *dependent, const char *prefix,
                          const char *value, gint64 since, gint64 until)
{
    if (dependent)
        sql_run(store, "INSERT OR IGNORE INTO dependencies VALUES (?, ?, ?, ?, ?, ?)",
                hash_of(prefix, value), NUMBER(until), NUMBER(dependent->kind),
                TEXT(dependent->name), NUMBER(dependent->time), NUMBER(since));
}

void dirty_depend(Store *store, const Dependent *dependent, const char *prefix, const char *value)
{
    dirty_depend_on_span(store, dependent, prefix, value, 0, 0);
}

void dirty_depend_on_person(Store *store, const Dependent *dependent, const char *name)
{
    g_autofree char *lower = name ? g_ascii_strdown(name, -1) : NULL;
    if (lower)
        dirty_depend(store, dependent, KEY_PERSON, lower);
}

GPtrArray *dirty_pulls_reading(Store *store, const char *key)
{
    return sql_texts(store,
                     "SELECT subject FROM dependencies WHERE key = ? AND until = 0 AND kind = ?",
                     hash_of(key, NULL), NUMBER(DIRTY_PULL));
}

void dirty_add(Store *store, const Dependent *dependent, gboolean touched)
{
    sql_run(store, "INSERT INTO dirty VALUES (?, ?, ?, ?)" OR_TOUCH, NUMBER(dependent->kind),
            TEXT(dependent->name), NUMBER(dependent->time), NUMBER(touched));
}

/* The rows are deleted, because whatever is judged again records its keys again. */
void dirty_add_readers(Store *store, const char *prefix, const char *value, gint64 time)
{
#define READERS " FROM dependencies WHERE key = ?1 AND until >= ?2 AND since <= ?2"
    SqlValue key = hash_of(prefix, value);
    if (!sql_value(store, "SELECT 1" READERS, key, NUMBER(time)))
        return;
    sql_run(store, "INSERT INTO dirty SELECT kind, subject, time, 1" READERS OR_TOUCH, key,
            NUMBER(time));
    sql_run(store, "DELETE" READERS, key, NUMBER(time));
}

void dirty_add_causes_of(Store *store, gint64 serial)
{
    if (dirty_is_everything(store))
        return;
    sql_run(store, "INSERT INTO dirty SELECT ?, id, time, 1 FROM causes WHERE report = ?" OR_TOUCH,
            NUMBER(DIRTY_CAUSE), NUMBER(serial));
    g_auto(Query) crash = sql_query(store,
                                    "SELECT test, time FROM causes WHERE report = ? "
                                    "AND +kind IN ('crash', 'sanitizer') AND test NOT NULL",
                                    NUMBER(serial));
    while (sql_next(&crash))
        dirty_add_readers(store, KEY_CRASHES, sql_peek(&crash, 0), sql_number(&crash, 1));
}

void dirty_add_report(Store *store, gint64 serial)
{
    if (dirty_is_everything(store))
        return;
    dirty_add_causes_of(store, serial);
    g_auto(Query) row =
        sql_query(store,
                  "SELECT repository, pr, EXISTS (SELECT 1 FROM sightings WHERE report = serial) "
                  "FROM reports WHERE serial = ?",
                  NUMBER(serial));
    if (!sql_next(&row))
        return;
    g_autofree char *pull = pull_name_of(sql_peek(&row, 0), sql_int(&row, 1));
    if (*pull)
        dirty_add_readers(store, KEY_ABOUT, pull, 0);
    if (sql_int(&row, 2)) {
        revisions_add_report(store, serial);
        sql_run(store, "DELETE FROM scores WHERE report = ?", NUMBER(serial));
    }
}

void dirty_add_pull(Store *store, const char *repository, int number)
{
    if (dirty_is_everything(store))
        return;
    g_autofree char *name = pull_name_of(repository, number);
    dirty_add_readers(store, KEY_ABOUT, name, 0);
    g_autoptr(GPtrArray) proposed =
        sql_texts(store, "SELECT key FROM proposals WHERE pr = ?", NUMBER(number));
    EACH (const char, key, proposed)
        dirty_add_readers(store, key, NULL, 0);
}

void dirty_add_person(Store *store, const char *name)
{
    g_autofree char *lower = name ? g_ascii_strdown(name, -1) : NULL;
    if (lower)
        dirty_add_readers(store, KEY_PERSON, lower, 0);
}

/* A batch reads the PR of a candidate only if that is mentioned. */
static void add_batches_with(Store *store, const char *key)
{
    g_autoptr(GArray) times =
        *key == '#'
            ? sql_numbers(store,
                          "SELECT changes.time FROM commits CROSS JOIN changes USING (sha) "
                          "WHERE pr = CAST(substr(?, 2) AS INTEGER)",
                          TEXT(key))
            : sql_numbers(store, "SELECT time FROM changes WHERE sha >= ?1 AND sha < ?1 || 'g'",
                          TEXT(key));
    for (guint i = 0; i < times->len; i++)
        dirty_add_readers(store, KEY_MENTIONED, NULL, g_array_index(times, gint64, i));
}

void dirty_add_commit(Store *store, const char *sha)
{
    if (dirty_is_everything(store))
        return;
    g_auto(Query) row = sql_query(
        store, "SELECT pr, time, title FROM all_commits WHERE sha = ? AND repository = ''",
        TEXT(sha));
    if (!sql_next(&row))
        return;
    g_autoptr(GPtrArray) own = commit_keys(sql_int(&row, 0), sha, NULL);
    EACH (const char, key, own)
        dirty_add_readers(store, key, NULL, 0);
    if (sql_int(&row, 0))
        dirty_add_pull(store, NULL, sql_int(&row, 0));
    gint64 time = sql_number(&row, 1);
    dirty_add_readers(store, KEY_TITLE, sql_peek(&row, 2), 0);
    dirty_add_readers(store, KEY_COMMITS, NULL, time);
    dirty_add_readers(store, KEY_MENTIONED, NULL, time);
    if (sql_value(store, "SELECT 1 FROM scores WHERE until >= ?", NUMBER(time)))
        sql_run(store, "DELETE FROM scores WHERE until >= ?", NUMBER(time));
    g_autoptr(GPtrArray) keys =
        sql_texts(store, "SELECT key FROM mentions WHERE sha = ?", TEXT(sha));
    gboolean names_change = FALSE;
    EACH (const char, key, keys) {
        dirty_add_readers(store, key, NULL, 0);
        names_change |= commit_key_is_title(key) || !strchr(key, ' ');
        if (!strpbrk(key, " /\""))
            add_batches_with(store, key);
    }
    if (names_change)
        dirty_add(store, &(Dependent){DIRTY_REVERT, sha, 0}, TRUE);
}

void dirty_add_everything(Store *store)
{
    store_set(store, JUDGED, NULL);
}

gboolean dirty_is_everything(Store *store)
{
    return !store_has(store, JUDGED);
}

gboolean dirty_has_version(Store *store, const char *version)
{
    g_autofree char *stored = store_get(store, JUDGED);
    return g_strcmp0(stored, version) == 0;
}

void dirty_start_over(Store *store, const char *version)
{
    store_set(store, JUDGED, version);
    sql_script(store, "DELETE FROM links; DELETE FROM pulls; DELETE FROM incidents;"
                      "DELETE FROM sightings; DELETE FROM suspects; DELETE FROM failures;"
                      "DELETE FROM flake_ends WHERE seen != 0;"
                      "DELETE FROM scores; DELETE FROM dependencies; DELETE FROM dirty");
    sql_run(store,
            "INSERT OR IGNORE INTO dirty SELECT ?, id, time, 1 FROM causes "
            "UNION ALL SELECT ?, sha, 0, 1 FROM mentions",
            NUMBER(DIRTY_CAUSE), NUMBER(DIRTY_REVERT));
    revisions_begin_all(store);
}

char *dirty_next(Store *store, DirtyKind *kind)
{
    g_auto(Query) row = sql_query(
        store, "SELECT kind, subject FROM dirty ORDER BY kind, subject LIMIT 1", NO_VALUES);
    if (!sql_next(&row))
        return NULL;
    *kind = sql_int(&row, 0);
    return sql_text(&row, 1);
}

gint64 dirty_first_touched(Store *store, DirtyKind kind, const char *name)
{
    return sql_value(
        store,
        "SELECT coalesce(min(time), ?3) FROM dirty WHERE kind = ?1 AND subject = ?2 AND touched",
        NUMBER(kind), TEXT(name), NUMBER(WINDOW_NO_END));
}

GArray *dirty_times(Store *store, DirtyKind kind, const char *name, gint64 since, int most)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(DirtyTime));
    g_auto(Query) row =
        sql_query(store,
                  "SELECT time, touched FROM dirty WHERE kind = ? AND subject = ? AND time >= ? "
                  "ORDER BY time LIMIT ?",
                  NUMBER(kind), TEXT(name), NUMBER(since), NUMBER(most));
    while (sql_next(&row))
        g_array_append_vals(times, &(DirtyTime){sql_number(&row, 0), sql_int(&row, 1)}, 1);
    return times;
}

void dirty_remove(Store *store, DirtyKind kind, const char *name, gint64 first, gint64 last)
{
    sql_run(store, "DELETE FROM dirty WHERE kind = ? AND subject = ? AND time BETWEEN ? AND ?",
            NUMBER(kind), TEXT(name), NUMBER(first), NUMBER(last));
}

gint64 dirty_count(Store *store)
{
    return sql_value(store, "SELECT count(*) FROM dirty WHERE kind = ?", NUMBER(DIRTY_CAUSE));
}

void dirty_prune(Store *store)
{
    sql_run(store,
            "DELETE FROM dependencies WHERE CASE kind "
            "WHEN ? THEN subject NOT IN (SELECT sha FROM all_commits) "
            "WHEN ? THEN subject NOT IN (SELECT name FROM pulls) "
            "ELSE time < (SELECT coalesce(min(time), ?) FROM reports) END",
            NUMBER(DIRTY_REVERT), NUMBER(DIRTY_PULL), NUMBER(WINDOW_NO_END));
}
