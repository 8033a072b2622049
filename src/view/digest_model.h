/* Builds the model that the digest templates are rendered from. */
#pragma once

#include "base/json.h"
#include "store/context.h"
#include "view/view.h"

/* The model, without the variables that depend on the room. */
cJSON *view_model(const View *view);

/* Sets or replaces those: "sections", "left_out", "noise" and "open_earlier". */
void view_fill(cJSON *model, const View *view, const Room *room);

/* A digest that has no subscriber and no limit on its size. */
typedef struct {
    Window window;
    const Filter *filter;     /* may be NULL */
    const GPtrArray *caveats; /* from caveats_load; may be NULL */
    DigestOrder by;
    gboolean full;      /* whatever the config says */
    gboolean only_open; /* at the window's end */
    gboolean as_json;   /* without the variables that only templates need */
} DigestRequest;

/* Reads its reports, and returns its whole model. */
cJSON *view_load(const Context *context, const DigestRequest *request, GError **error);
