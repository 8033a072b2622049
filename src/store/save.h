/* Stores parsed mails, and what Buildbot says in their place. The result depends neither on their
 * order nor on repeats. */
#pragma once

#include "model/parsed_mail.h"
#include "store/store.h"

typedef enum {
    SAVED_NEW,
    SAVED_BETTER, /* a whole copy after a lossy one, or the list's mail after a blame mail */
    SAVED_KNOWN,
} SaveResult;

/* For a report, sets its serial. Unless the result is SAVED_KNOWN, the caller must store its causes
 * in the same transaction. `source` is the configured source's name, or NULL. */
SaveResult save_parsed_mail(Store *store, ParsedMail *parsed, const char *source);

/* Stores a report from Buildbot's API, or adds it to the one from mail. Sets and returns its
 * serial. The caller must store its causes in the same transaction. */
gint64 save_build(Store *store, Report *report);

void save_buildbot_commit(Store *store, const Commit *commit);

/* Overwrites what was read from the mail of the report with this serial. */
void save_report_fields(Store *store, const Report *report);

/* Replaces the keys under which a stored commit is found, by those of its intent and its tests. */
void save_mentions(Store *store, const Commit *commit);

/* FALSE if the store holds the changes of another repository, and nothing that names this one. */
gboolean save_may_choose_repository(Store *store, const char *repository);

/* Records whose commits and PR facts are stored. If they were another repository's, they are put
 * away until that one is chosen again. The caller must then save the mentions of all commits. */
void save_choose_repository(Store *store, const char *repository);
