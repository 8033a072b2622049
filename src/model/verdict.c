#include "model/verdict.h"

#include <stddef.h>

const char *const verdict_names[] = {"likely",    "unclear", "inherited",
                                     "recurring", "machine", NULL};

const char *const verdict_state_names[] = {"open",     "reverted", "fixed", "probably_fixed",
                                           "disabled", "green",    "stale", NULL};

const char *const verdict_resolution_names[] = {"unresolved", "reverted", "relanded", "fixed",
                                                NULL};
