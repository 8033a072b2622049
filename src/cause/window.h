/* The block that is being read: its recent lines, and the best clue so far. */
#pragma once

#include "cause/rule.h"

typedef struct {
    Block block;
    Clue *best;
    RuleBudget budget;
    /* Indexes into the block's lines. */
    int examined; /* the rules have seen all before this */
    int section;  /* where the current stream of the test's output began */
    int command;  /* where the current command's output began; -1 if none, or if it failed */
} Window;

void window_init(Window *window);
void window_clear(Window *window);

/* Adds a line. When the window is full, the oldest lines are examined and dropped. */
void window_append(Window *window, const Line *line);

/* Notes that a command starts here, so that the one before, unless it has failed, succeeded. */
void window_start_command(Window *window);

/* Forgets the current section, whose commands or unit test turned out to pass. */
void window_drop_section(Window *window);

/* Examines the rest, and gives up the best clue, or NULL. The lines stay until window_reset. */
Clue *window_conclude(Window *window);

void window_reset(Window *window);

/* Tries the operator's rules, which see every line whatever its role. */
void window_try_custom(Window *window, const GPtrArray *rules, const char *text);
