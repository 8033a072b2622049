/* Files what mails told us. The result depends neither on their order nor on repeats. */
#pragma once

#include "model/finding.h"
#include "store/store.h"

typedef enum {
    FILED_NEW,
    FILED_BETTER, /* a whole copy after a lossy one, or the list's mail after a blame mail */
    FILED_KNOWN,
} Filing;

/* Sets the serial of the finding's report. Unless that was FILED_KNOWN, the caller must store its
 * causes in the same transaction. `source` is the configured source's name, or NULL. */
Filing findings_file(Store *store, Finding *finding, const char *source);

/* Overwrites what was read from the mail of the report with this serial. */
void findings_update_report(Store *store, const Report *report);

/* Derives again which commit mentions what. */
void findings_reindex_commits(Store *store);
