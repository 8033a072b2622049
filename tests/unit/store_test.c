#include "base/error.h"
#include "store/builds.h"
#include "store/open.h"
#include "store/schema.h"
#include "store/sql.h"

#include <glib/gstdio.h>

typedef struct {
    char *folder;
    char *path;
    char *backup;
    Store *store;
    int format;
    const char *steps[16]; /* today's, with room for one more */
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    for (; schema_steps[fixture->format]; fixture->format++)
        fixture->steps[fixture->format] = schema_steps[fixture->format];
    fixture->folder = g_dir_make_tmp(NULL, NULL);
    fixture->path = g_build_filename(fixture->folder, "a b?.db", NULL);
    fixture->backup = g_strdup_printf("%s.v%d.bak", fixture->path, fixture->format);
    fixture->store = store_open(fixture->path, STORE_WRITE, NULL);
    store_set(fixture->store, "mark", "kept");
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
    store_close(fixture->store);
    g_remove(fixture->path);
    g_remove(fixture->backup);
    g_assert_cmpint(g_rmdir(fixture->folder), ==, 0);
    g_free(fixture->folder);
    g_free(fixture->path);
    g_free(fixture->backup);
}

static void assert_mark(Store *store, const char *expected)
{
    g_autofree char *mark = store_get(store, "mark");
    g_assert_cmpstr(mark, ==, expected);
}

static void
a_migration_backs_up_first_and_locks_out_older_releases(Fixture *fixture,
                                                        G_GNUC_UNUSED gconstpointer data)
{
    fixture->steps[fixture->format] = "UPDATE meta SET value = 'migrated' WHERE name = 'mark'";
    g_assert_true(store_migrate(fixture->store, fixture->steps, NULL));
    assert_mark(fixture->store, "migrated");
    g_autoptr(Store) backup = store_open(fixture->backup, STORE_READ, NULL);
    assert_mark(backup, "kept");

    g_autoptr(GError) error = NULL;
    g_assert_null(store_open(fixture->path, STORE_WRITE, &error));
    g_assert_error(error, BOTDIGEST_ERROR, ERROR_CONFIG);
}

static void a_migration_that_fails_changes_nothing(Fixture *fixture,
                                                   G_GNUC_UNUSED gconstpointer data)
{
    fixture->steps[fixture->format] = "DELETE FROM meta; DROP TABLE absent";
    g_assert_false(store_migrate(fixture->store, fixture->steps, NULL));
    assert_mark(fixture->store, "kept");
    g_assert_cmpint(sql_value(fixture->store, "PRAGMA user_version", NO_VALUES), ==,
                    fixture->format);
}

static void one_failed_statement_undoes_its_whole_transaction(Fixture *fixture,
                                                              G_GNUC_UNUSED gconstpointer data)
{
    Store *store = fixture->store;
    store_begin(store);
    store_set(store, "mark", "lost");
    store_begin(store);
    sql_run(store, "INSERT INTO meta VALUES (?, '')", TEXT("mark"));
    g_assert_false(store_commit(store, NULL));
    store_set(store, "mark", "lost too");
    g_assert_false(store_commit(store, NULL));
    assert_mark(store, "kept");
}

static void a_value_is_remembered_only_while_it_cannot_change(Fixture *fixture,
                                                              G_GNUC_UNUSED gconstpointer data)
{
    Store *store = fixture->store;
    store_begin(store);
    assert_mark(store, "kept");
    store_begin(store);
    store_set(store, "mark", "lost");
    assert_mark(store, "lost");
    store_rollback(store);
    assert_mark(store, "kept");
    g_assert_true(store_commit(store, NULL));

    g_autoptr(Store) other = store_open(fixture->path, STORE_WRITE, NULL);
    assert_mark(store, "kept");
    store_set(other, "mark", "second");
    assert_mark(store, "second");
    store_set(other, "mark", "third");
    store_begin_reading(store);
    assert_mark(store, "third");
    g_assert_true(store_commit(store, NULL));
}

static void an_outage_does_not_raise_the_usual_wait(Fixture *fixture,
                                                    G_GNUC_UNUSED gconstpointer data)
{
    static const struct {
        int wait, usual;
    } builds[] = {{500, 0}, {600, 600}, {200000, 600}, {700, 700}, {400, 600}};
    Store *store = fixture->store;
    sql_run(store, "INSERT INTO builders (key, name) VALUES (1, ?)", TEXT("linux"));
    for (gsize i = 0; i < G_N_ELEMENTS(builds); i++) {
        SqlValue number = NUMBER(i + 1), time = NUMBER(i * 1000000);
        sql_run(store, "INSERT INTO changes (position, sha, time) VALUES (?1, ?1, ?2)", number,
                time);
        sql_run(store,
                "INSERT INTO builds (builder, number, id, position, started, ended, result, kind) "
                "VALUES (1, ?1, ?1, ?1, ?2, ?2 + ?3, 0, 0)",
                number, time, NUMBER(builds[i].wait));
        g_assert_cmpint(builds_usual_wait(store, 1), ==, builds[i].usual);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/store/migration", Fixture, NULL, set_up,
               a_migration_backs_up_first_and_locks_out_older_releases, tear_down);
    g_test_add("/store/failed-migration", Fixture, NULL, set_up,
               a_migration_that_fails_changes_nothing, tear_down);
    g_test_add("/store/failed-statement", Fixture, NULL, set_up,
               one_failed_statement_undoes_its_whole_transaction, tear_down);
    g_test_add("/store/values", Fixture, NULL, set_up,
               a_value_is_remembered_only_while_it_cannot_change, tear_down);
    g_test_add("/store/usual-wait", Fixture, NULL, set_up, an_outage_does_not_raise_the_usual_wait,
               tear_down);
    return g_test_run();
}
