/* Someone who gets editions: a subscriber, or the list. */
#pragma once

#include "model/filter.h"
#include "model/schedule.h"

typedef enum { FORMAT_TEXT, FORMAT_HTML, FORMAT_BOTH } MailFormat;

/* Indexed by MailFormat; NULL-terminated. */
extern const char *const recipient_format_names[];

#define PREFERENCE_UNSET (-1)

/* What is unset follows [digest] in the config. */
typedef struct {
    int format; /* MailFormat */
    int every;  /* Every */
    int at;     /* minutes after midnight */
    GTimeZone *zone;
} Preferences;

#define PREFERENCES_UNSET                                                                          \
    ((Preferences){PREFERENCE_UNSET, PREFERENCE_UNSET, PREFERENCE_UNSET, NULL})

/* "format", "every", "at" and "timezone"; NULL-terminated. */
extern const char *const recipient_preference_names[];

/* Sets the preference with one of those names from text. Fails with ERROR_USAGE. */
gboolean recipient_set_preference(Preferences *preferences, const char *name, const char *value,
                                  GError **error);

/* The reverse, for the name with this index. NULL if that preference is unset. */
char *recipient_preference_text(const Preferences *preferences, int index);

/* Fills in what is unset. The zone of the result is borrowed. */
Preferences recipient_with_defaults(const Preferences *chosen, const Preferences *defaults);

/* `all` has every preference set. */
Schedule recipient_schedule(const Preferences *all);

typedef struct {
    int number; /* from 1; stays when other rules go */
    Filter *filter;
    gint64 floor;   /* older reports are never mailed under this rule */
    gboolean alert; /* it sends alerts as well as editions */
} Rule;

typedef struct {
    gint64 id;
    char *address;
    gboolean is_list;
    Preferences preferences;
    GPtrArray *rules; /* Rule * */
    int last_rule;    /* the highest number that a rule has had */
    int generation;   /* how many subscriptions of this address came before the present one */
    char *suspended;  /* why; NULL if active */

    gint64 last_cutoff; /* of the last closed period; at first, the floor */
    gint64 last_sent;   /* when a server last took an edition; 0 if never */
    gint64 seen_report; /* the highest serials when that period was closed */
    gint64 seen_set_aside;
    gboolean waiting; /* an edition or alert is in the outbox */
    char *problem;    /* why the last try to send it failed, or NULL */
} Recipient;

Recipient *recipient_new(void);
void recipient_free(Recipient *recipient);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipient, recipient_free)

/* Whether the subscriber seems to be this person, by their address or their rules. */
gboolean recipient_is_person(const Recipient *reader, const Person *person);

/* The numbers are stored. */
typedef enum { ALERT_UNCHANGED, ALERT_ON, ALERT_OFF } AlertChoice;

/* One change to an address's subscription, whichever way it was asked for. It names a rule by
 * `rule` or by `filter`. With neither, `removes` and `alert` apply to all rules. */
typedef struct {
    gboolean removes; /* the rule goes; with ALERT_OFF, only its alerts do */
    int rule;         /* a number, or 0. Unless `removes` is set, that rule gets `filter` */
    Filter *filter;   /* NULL if none was named */
    AlertChoice alert;
    Preferences preferences; /* those to set */
} Change;

Change *change_new(void);
void change_free(Change *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)
