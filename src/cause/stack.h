/* Reads the stack traces of LLVM's signal handler, the sanitizers and glibc's backtrace. */
#pragma once

#include "cause/candidate.h"

typedef struct {
    char *function; /* as symbol_name gives it */
    char *file;     /* portable, or NULL */
    char *path;     /* as printed */
    int line;
    int index; /* in the block */
} StackFrame;

/* A frame's function is NULL if no such frame was found. */
typedef struct {
    StackFrame first;  /* the innermost frame outside the run-time libraries */
    StackFrame caller; /* the innermost frame outside utility code and inline helpers too */
    char *test_file;
} StackTrace;

void stack_clear(StackTrace *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StackTrace, stack_clear)

/* Reads the first trace at or soon after line `from`. */
void stack_read(StackTrace *stack, const LogBlock *block, int from);

/* Quotes the frames, and sets the candidate's test file and, if it has none, its location. */
void stack_attach(const StackTrace *stack, Candidate *candidate);

/* Calls stack_attach, and adds " in FUNCTION" to the summary. */
void stack_describe(const StackTrace *stack, Candidate *candidate);
