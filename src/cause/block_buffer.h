/* Holds the recent lines of the block that is being read, and its best candidate so far. */
#pragma once

#include "cause/matcher.h"

typedef struct {
    LogBlock block;
    Candidate *best;
    Candidate *trouble; /* machine trouble outside a test, which has yet to be weighed */
    RuleUses uses;
    /* Indexes into the block's lines. */
    int examined; /* the first line that the rules have not seen */
    int section;  /* where the current stream of the test's output began */
    int command;  /* where the current command's output began; -1 if none, or if it failed */
} BlockBuffer;

void block_buffer_init(BlockBuffer *buffer);
void block_buffer_clear(BlockBuffer *buffer);

/* Adds a line. When the buffer is full, the oldest lines are examined and dropped. */
void block_buffer_append(BlockBuffer *buffer, const LogLine *line);

/* Starts a command. The output of the previous one becomes harmless, unless that one failed. */
void block_buffer_start_command(BlockBuffer *buffer);

/* Drops the current section, because its commands or its unit test passed. */
void block_buffer_drop_section(BlockBuffer *buffer);

/* Examines the remaining lines and returns the best candidate, or NULL. The caller owns it. The
 * lines stay until block_buffer_reset. */
Candidate *block_buffer_finish(BlockBuffer *buffer);

void block_buffer_reset(BlockBuffer *buffer);
