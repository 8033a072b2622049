/* Whose a failure is, and whether it has been dealt with. Name tables are NULL-terminated. */
#pragma once

/* Most urgent first. */
typedef enum {
    VERDICT_LIKELY,
    VERDICT_UNCLEAR,
    VERDICT_RECURRING,
    VERDICT_MACHINE,
    VERDICT_COUNT,
} Verdict;

extern const char *const verdict_names[];

typedef enum {
    RESOLUTION_UNRESOLVED,
    RESOLUTION_REVERTED,
    RESOLUTION_RELANDED,
    RESOLUTION_FIXED,
} Resolution;

extern const char *const verdict_resolution_names[];
