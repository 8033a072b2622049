/* Says whether a note makes sense on an incident. */
#pragma once

#include "model/incident.h"
#include "store/store.h"

/* The report that a note on the incident is tied to, unless it is about one of several suspects. */
const Report *check_anchor(const Incident *incident);

/* Whether a commit had closed it, or for a claim also a pass, when the note was given. */
gboolean check_was_over(const Incident *incident, const Note *note);

/* Fails with ERROR_NO_INPUT if the note names an unknown PR, and otherwise with ERROR_DATA. */
gboolean check_note(Store *store, const Incident *incident, const Note *note, GError **error);

/* Whether its author has said the same already, and nobody anything else since. */
gboolean check_is_repeat(const Incident *incident, const Note *note);
