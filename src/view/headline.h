/* Sums up an outline in a few words. */
#pragma once

#include "view/view.h"

/* "1 PR needs attention, 2 handled". A PR counts once, under its most urgent topic. */
char *headline_of(const View *view);
