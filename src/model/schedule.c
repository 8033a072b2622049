#include "model/schedule.h"

#include "base/moment.h"

const char *const schedule_every_names[] = {"day", "week", NULL};

/* The cut-off `periods` periods after the one on the day, or in the week, of `moment`. */
static gint64 cutoff_near(const Schedule *schedule, gint64 moment, int periods)
{
    int days = periods;
    if (schedule->every == EVERY_WEEK) {
        g_autoptr(GDateTime) local = moment_local(moment, schedule->zone);
        days = periods * 7 - (g_date_time_get_day_of_week(local) - G_DATE_MONDAY);
    }
    return moment_on_day(moment, schedule->zone, days, schedule->at);
}

gint64 schedule_cutoff(const Schedule *schedule, gint64 moment)
{
    gint64 cutoff = cutoff_near(schedule, moment, 0);
    return cutoff <= moment ? cutoff : cutoff_near(schedule, moment, -1);
}

gint64 schedule_next_cutoff(const Schedule *schedule, gint64 moment)
{
    gint64 cutoff = cutoff_near(schedule, moment, 0);
    return cutoff > moment ? cutoff : cutoff_near(schedule, moment, 1);
}

gint64 schedule_floor(const Schedule *schedule, gint64 now)
{
    return schedule_cutoff(schedule, schedule_cutoff(schedule, now) - 1);
}
