#include "base/moment.h"
#include "model/schedule.h"

static gint64 at(const char *iso)
{
    gint64 moment = 0;
    g_assert_true(moment_parse_iso(iso, NULL, &moment));
    return moment;
}

static void reads_times_as_typed(void)
{
    static const char *const cases[][2] = {
        {"2026-03-03", "2026-03-02T23:00:00Z"},
        {"2026-03-03 04:12", "2026-03-03T03:12:00Z"},
        {"2026-03-03T04:12z", "2026-03-03T04:12:00Z"},
        {"2026-03-03T04:12:05-0800", "2026-03-03T12:12:05Z"},
        {"yesterday", "2026-03-08T23:00:00Z"},
        {"12h", "2026-03-10T00:00:00Z"},
        {"2 weeks", "2026-02-24T12:00:00Z"},
        {"2026-02-30", NULL},
        {"03/04/2026", NULL},
        {"7", NULL},
    };
    g_autoptr(GTimeZone) zone = moment_zone("europe/berlin", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 moment = 0;
        g_autofree char *iso =
            moment_parse(cases[i][0], zone, at("2026-03-10T12:00"), &moment, NULL)
                ? moment_iso(moment)
                : NULL;
        g_assert_cmpstr(iso, ==, cases[i][1]);
    }
}

static void refuses_what_is_no_zone(void)
{
    static const char *const names[] = {"Europe/Berlim", "UTC+2", "/etc/passwd",
                                        "../UTC",        "",      "Europe"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_null(moment_zone(names[i], NULL));
}

static void days_have_23_or_25_hours_when_the_clocks_change(void)
{
    g_autoptr(GTimeZone) zone = moment_zone("Europe/Berlin", NULL);
    Schedule daily = {EVERY_DAY, 0, zone};
    gint64 spring = at("2026-03-30T05:00"), autumn = at("2026-10-26T05:00");
    g_assert_cmpint(schedule_cutoff(&daily, spring) - schedule_floor(&daily, spring), ==,
                    23 * HOUR);
    g_assert_cmpint(schedule_cutoff(&daily, autumn) - schedule_floor(&daily, autumn), ==,
                    25 * HOUR);
    Schedule weekly = {EVERY_WEEK, 8 * 60, zone};
    g_assert_cmpint(schedule_cutoff(&weekly, at("2026-03-30T05:59")), ==, at("2026-03-23T07:00"));
    g_assert_cmpint(schedule_cutoff(&weekly, at("2026-03-30T06:00")), ==, at("2026-03-30T06:00"));
}

/* Some of these zones skip or repeat midnight itself. */
static void periods_tile_a_year_in_any_zone_at_any_hour(void)
{
    static const char *const names[] = {"America/Santiago", "America/Havana", "Australia/Lord_Howe",
                                        "America/Los_Angeles"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GTimeZone) zone = moment_zone(names[i], NULL);
        for (int minutes = 0; minutes <= 180; minutes += 30) {
            Schedule daily = {EVERY_DAY, minutes, zone};
            gint64 start = schedule_cutoff(&daily, at("2026-01-01"));
            for (int day = 0; day < 365; day++) {
                gint64 end = schedule_next_cutoff(&daily, start);
                g_assert_cmpint(ABS(end - start - DAY), <=, HOUR);
                g_assert_cmpint(schedule_cutoff(&daily, end - 1), ==, start);
                g_assert_cmpint(schedule_cutoff(&daily, end), ==, end);
                start = end;
            }
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/moment/reads-times-as-typed", reads_times_as_typed);
    g_test_add_func("/moment/refuses-what-is-no-zone", refuses_what_is_no_zone);
    g_test_add_func("/schedule/short-and-long-days",
                    days_have_23_or_25_hours_when_the_clocks_change);
    g_test_add_func("/schedule/periods-tile-a-year", periods_tile_a_year_in_any_zone_at_any_hour);
    return g_test_run();
}
