/* Records what each recipient has been alerted to, and whether a search for alerts is due. */
#pragma once

#include "store/store.h"

/* The numbers are stored. */
typedef enum { ALERT_BREAKAGE, ALERT_MACHINE, ALERT_REVERT } AlertKind;

/* Something that a recipient was told, or that was left for the edition. */
typedef struct {
    gint64 id; /* 0 until it is stored */
    AlertKind kind;
    char *topic; /* the culprit, worker or revert that it is about; NULL if there is none */
    gint64 made;

    /* An incident's id changes if an earlier report joins it, so the incident is found again by the
     * serial of one report and the id of one cause. They are 0 and NULL for a revert. */
    gint64 report;
    char *cause;
    char *incident; /* the id of the one that they lead to now; may be NULL */

    char *message_id; /* NULL unless it began a thread, like `subject` */
    char *subject;
    gboolean is_open; /* a follow-up may still come */
    gboolean changed; /* since it was read */
} AlertRecord;

void alerts_record_free(AlertRecord *record);

/* AlertRecord *, oldest first. */
GPtrArray *alerts_of(Store *store, gint64 recipient);
void alerts_put(Store *store, gint64 recipient, const AlertRecord *record);

typedef struct {
    gint64 revision; /* the last that it handled */
    gint64 time;     /* of the last search that looked at everything; 0 if the next one must */
} AlertSearch;

AlertSearch alerts_last_search(Store *store);

/* Call this when a rule changes. */
void alerts_forget_search(Store *store);

/* Notes which reports have arrived by now, and deletes the records that have expired. Commit this
 * before reading the rules, so that a later change of those is not lost. */
void alerts_begin_search(Store *store, gint64 now);
void alerts_end_search(Store *store, const AlertSearch *search);

/* The ids (char *) of the likely breakages and the machine trouble that are open, have a revision
 * above `after`, and neither were last reported nor were first seen more than `max_age` late. */
GPtrArray *alerts_urgent_incidents(Store *store, gint64 after, gint64 now, gint64 max_age);

/* The serials (gint64) of the reports that show an incident, or whose failure it decides. */
GArray *alerts_reports_of(Store *store, const char *incident);

/* The serials of the reports whose alerts await a follow-up and whose incidents have a revision
 * above `after`, and those of their culprits' open breakages, which a follow-up names. */
GArray *alerts_awaited_reports(Store *store, gint64 after);
