/* Something that a person did on a PR. */
#pragma once

#include "model/note.h"

#define EVENT_STATEMENTS_MAX 4

/* The numbers are stored. */
typedef enum { EVENT_COMMENT, EVENT_CLOSED, EVENT_REOPENED } PullEventKind;

typedef struct {
    PullEventKind kind;
    char *repository; /* "owner/name", for the project's own too */
    int pr;
    gint64 time;
    char *login;
    char *text; /* of a comment: one line of its own words, with addresses masked; may be empty */
    Statement statements[EVENT_STATEMENTS_MAX]; /* its "/botdigest" lines */
    int statement_count;
} PullEvent;

void pull_event_free(PullEvent *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PullEvent, pull_event_free)
