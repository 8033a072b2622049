/* Records what each reader has been told by alerts, and how far the search for news has come. */
#pragma once

#include "store/store.h"

/* What a reader is told of a change or a breakage. The numbers of both enums are stored. */
typedef enum {
    WORD_CLEARED, /* it was another change, a flake or the machine */
    WORD_ENDED,   /* it is over, and nobody was blamed */
    WORD_OVER,
    WORD_MAYBE, /* this one and the next are open */
    WORD_LIKELY,
    WORD_NOTICE, /* of machine trouble, or of a builder that has stopped; nothing follows it */
} AlertWord;

/* Why a reader hears of it. */
typedef enum {
    ROLE_NONE,
    ROLE_OWNER,     /* of a builder that fails */
    ROLE_FOLLOWER,  /* by a path, a project, a wildcard or everything */
    ROLE_COLLEAGUE, /* by naming the PR or its author */
    ROLE_AUTHOR,    /* or a co-author, or who merged it */
} AlertRole;

/* One mail, or what a reader knew without one. A thread's last record says where it stands. */
typedef struct {
    gint64 id; /* 0 until it is stored */
    gint64 recipient;
    gint64 thread;
    char *topic; /* a pull_name, "worker NAME" or "builder NAME"; NULL if there is no culprit */
    AlertRole role;
    AlertWord word;
    gint64 made;

    /* An incident's id can change, so it is found again by the serial of one report and the id of
     * one cause. They are 0 and NULL if no build failed. */
    gint64 report;
    char *cause;
    char *incident; /* the id that they lead to now; may be NULL */

    char *closing;    /* the SHA of the commit that ended it; may be NULL, like the rest */
    char *revert;     /* that of the last revert that the thread has told of */
    char *message_id; /* of its mail */
    char *subject;    /* of the thread's first mail */

    gboolean is_waiting; /* no server can have taken its mail yet */
    gboolean changed;    /* since it was read */
} AlertRecord;

void alerts_record_free(AlertRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AlertRecord, alerts_record_free)

gboolean alerts_is_open(AlertWord word);

/* AlertRecord *, oldest first. */
GPtrArray *alerts_of(Store *store, gint64 recipient);
void alerts_put(Store *store, const AlertRecord *record);

/* The record of the mail with this Message-ID, or NULL. The id that all mails of a thread refer to
 * gives the thread's last record. */
AlertRecord *alerts_find_mail(Store *store, const char *message_id);

/* Each thread's last record (AlertRecord *, borrowed), newest first. */
GPtrArray *alerts_last_words(const GPtrArray *records);

typedef struct {
    gint64 revision; /* the last that it handled */
    gint64 time;     /* of the last search of all open incidents; 0 if one is due */
} AlertSearch;

AlertSearch alerts_last_search(Store *store);

/* Call this when a rule changes. */
void alerts_forget_search(Store *store);

/* Deletes the threads that have expired. Commit this before reading the rules, so that a later
 * change of those is not lost. */
void alerts_begin_search(Store *store, gint64 now);
void alerts_end_search(Store *store, const AlertSearch *search);

/* TRUE while the records are as an older release left them, which is until alerts_end_adoption. */
gboolean alerts_need_adoption(Store *store);
void alerts_end_adoption(Store *store);

/* The ids (char *) of the breakages and the machine trouble that are open, and were reported,
 * seen red or given a note from `since` on. */
GPtrArray *alerts_fresh_incidents(Store *store, gint64 since);

/* The pull_names (char *) of a breakage's culprit and suspects. */
GPtrArray *alerts_suspects_of(Store *store, const char *incident);

/* The serials (gint64) of the reports that are filed under an incident, unless it is a flake. */
GArray *alerts_reports_of(Store *store, const char *incident);
