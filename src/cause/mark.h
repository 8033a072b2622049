/* The lines that give a log its structure. */
#pragma once

#include "cause/block.h"

typedef enum {
    MARK_NONE,
    MARK_STEP,          /* Buildbot's "Step N (NAME) failure: STATE" */
    MARK_SUBSTEP,       /* "@@@BUILD_STEP NAME@@@" */
    MARK_STEP_END,      /* the step's command, or ninja or make, gave up */
    MARK_STEP_TIMEOUT,  /* Buildbot killed the step */
    MARK_PROGRESS,      /* another build command, or a test that is fine */
    MARK_FAILED_TARGET, /* ninja's "FAILED: NAME" */
    MARK_FAILED_RECIPE, /* make names the target below its output */
    MARK_LIT_PASS,
    MARK_LIT_FAILURE, /* "FAIL: NAME (1 of 2)" and its like */
    MARK_LIT_BANNER,  /* the output of the test NAME begins */
    MARK_LIT_END,
    MARK_LIT_LIST,    /* lit's closing list of the tests with one outcome */
    MARK_LIT_SCRIPT,  /* the test's commands follow */
    MARK_LIT_SECTION, /* "Command Output (stderr):" */
    MARK_LIT_RUN,     /* a RUN line starts, so all before it passed */
    MARK_LIT_COMMAND, /* one command of a RUN line */
    MARK_LIT_COMMAND_FAILED,
    MARK_LIT_EXIT_CODE,
    MARK_UNIT_START, /* "[ RUN      ] NAME" */
    MARK_UNIT_PASS,
    MARK_UNIT_FAILURE,
} MarkType;

typedef struct {
    MarkType type;
    char *name; /* of the step, target or test; or the exit code */
    Outcome outcome;
    char *exit_code; /* of a failed target, if ninja gives it */
} Mark;

void mark_clear(Mark *mark);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mark, mark_clear)

/* Sees every line, so it tries a regular expression only on those of make. */
Mark mark_read(const Line *line);
