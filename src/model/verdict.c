#include "model/verdict.h"

#include <stddef.h>

const char *const verdict_names[] = {"likely", "unclear", "recurring", "machine", NULL};

const char *const verdict_resolution_names[] = {"unresolved", "reverted", "relanded", "fixed",
                                                NULL};
