/* Recognises markers: the lines with which Buildbot, ninja, make, lit and GoogleTest start or end a
 * step, a command or a test. */
#pragma once

#include "cause/block.h"

typedef enum {
    MARKER_NONE,
    MARKER_STEP,          /* Buildbot's "Step N (NAME) failure: STATE" */
    MARKER_SUBSTEP,       /* "@@@BUILD_STEP NAME@@@" */
    MARKER_STEP_END,      /* the step's command, or ninja, has failed */
    MARKER_STEP_WARNINGS, /* the step has ended, and its failures are tolerated */
    MARKER_STEP_TIMEOUT,  /* Buildbot killed the step */
    MARKER_PROGRESS,      /* the next build command, or a step that passed */
    MARKER_FAILED_TARGET, /* ninja's "FAILED: NAME" */
    MARKER_FAILED_RECIPE, /* make names the target below its output */
    MARKER_LIT_PASS,
    MARKER_LIT_FAILURE, /* "FAIL: NAME (1 of 2)" or a similar result */
    MARKER_LIT_BANNER,  /* the output of the test NAME begins */
    MARKER_LIT_END,
    MARKER_LIT_LIST,    /* lit's closing list of the tests with one outcome */
    MARKER_LIT_SCRIPT,  /* the test's commands follow */
    MARKER_LIT_SECTION, /* "Command Output (stderr):" */
    MARKER_LIT_RUN,     /* a RUN line starts, so the earlier ones passed */
    MARKER_LIT_COMMAND, /* one command of a RUN line */
    MARKER_LIT_COMMAND_FAILED,
    MARKER_LIT_EXIT_CODE,
    MARKER_UNIT_START, /* "[ RUN      ] NAME" */
    MARKER_UNIT_PASS,
    MARKER_UNIT_FAILURE,
} MarkerType;

typedef struct {
    MarkerType type;
    char *name; /* of the step, target or test; or the exit code */
    LitOutcome outcome;
    char *exit_code; /* of a failed target, if ninja gives it */
} Marker;

void marker_clear(Marker *marker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Marker, marker_clear)

/* The type is MARKER_NONE for an ordinary line. This runs on every line, so it must be fast. */
Marker marker_read(const LogLine *line);
