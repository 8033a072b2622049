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

    char *message_id; /* NULL unless it began a thread, like `subject` */
    char *subject;
    gboolean is_open; /* a follow-up may still come */
    gboolean changed; /* since it was read */
} AlertRecord;

void alerts_record_free(AlertRecord *record);

/* AlertRecord *, oldest first. */
GPtrArray *alerts_of(Store *store, gint64 recipient);
void alerts_put(Store *store, gint64 recipient, const AlertRecord *record);

/* Whether anything was stored since the last complete search, or that search has expired. */
gboolean alerts_search_is_due(Store *store, gint64 now);

/* Notes which reports have arrived by now, and deletes the records that have expired. Commit this
 * before reading the evidence, so that any later change makes another search due. */
void alerts_begin_search(Store *store, gint64 now);

/* Records that no alert is owed before `until`, unless something changes. */
void alerts_end_search(Store *store, gint64 until);

/* When a search first saw the report with this serial; 0 if none has. */
gint64 alerts_arrival(Store *store, gint64 serial);
