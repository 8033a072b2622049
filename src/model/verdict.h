/* Whose a failure is, and whether it has been dealt with. Name tables are NULL-terminated. */
#pragma once

/* What a failure is to its PR, most urgent first. */
typedef enum {
    VERDICT_LIKELY,
    VERDICT_UNCLEAR,
    VERDICT_INHERITED, /* it is another change's breakage */
    VERDICT_RECURRING,
    VERDICT_MACHINE,
    VERDICT_COUNT,
} Verdict;

extern const char *const verdict_names[];

/* Where an incident stands. */
typedef enum {
    STATE_OPEN,
    STATE_REVERTED,
    STATE_FIXED,
    STATE_PROBABLY_FIXED,
    STATE_DISABLED,
    STATE_GREEN,
    STATE_STALE,
} IncidentState;

extern const char *const verdict_state_names[];

/* What later commits did to a PR as a whole. */
typedef enum {
    RESOLUTION_UNRESOLVED,
    RESOLUTION_REVERTED,
    RESOLUTION_RELANDED,
    RESOLUTION_FIXED,
} Resolution;

extern const char *const verdict_resolution_names[];
