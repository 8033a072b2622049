/* The incidents that pages show. They are read once, and kept for the next pages. */
#pragma once

#include "site/parts.h"

/* Call this between pages. It frees what has been read, if that is much. */
void cards_trim(Site *site);

/* These three are valid until then. They give NULL for an unknown id. */
const Incident *cards_incident(Site *site, const char *id);
const Incident *cards_brief_incident(Site *site, const char *id); /* it may have only its lead */
cJSON *cards_get(Site *site, const char *id);

/* The failures of these reports. Takes `serials`. The result is valid until the next call. */
Digest *cards_read_reports(Site *site, GArray *serials);

/* Sets `key` to the incident's card, with its links within the site. */
void cards_put(cJSON *model, const char *key, Site *site, const char *id);

/* Sets "sections" to the cards of `incidents` (ListedIncident *) by urgency, "headline", and
 * "more_cards" to the number that there is no room for. `only_open` says that those which are over
 * are listed for being red. Returns the list of sections. */
cJSON *cards_put_sections(cJSON *model, Site *site, const GPtrArray *incidents, gboolean only_open);

/* Appends a section, and returns its empty list "cards" or "repeats". */
cJSON *cards_append_section(cJSON *sections, Section section, guint count);
