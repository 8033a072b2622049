/* Prints reports for `show`, a part at a time, since a flake can have tens of thousands. */
#pragma once

#include "store/context.h"

#include <stdio.h>

typedef struct {
    const GArray *serials; /* gint64, with those of each PR together */
    const char *pull;      /* the pull_name of the PR to show if there are none */
    const char *incident;  /* the id of the only incident to describe; or NULL */
    gboolean as_json;
    gboolean verbose; /* text also lists what counted for and against each culprit */
} ShowRequest;

gboolean show_print(const Context *context, const ShowRequest *request, FILE *out, GError **error);
