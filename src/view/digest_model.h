/* Builds the model that the digest templates are rendered from. */
#pragma once

#include "view/view.h"

/* The model, with every variable but "sections" and "left_out". */
cJSON *view_model(const View *view);

/* Sets or replaces those two. */
void view_set_detail(cJSON *model, const View *view, const Detail *detail);

/* Borrowed from the model. */
const char *view_subject(const cJSON *model);
