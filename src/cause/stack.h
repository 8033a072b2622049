/* Stack traces of LLVM's signal handler, the sanitizers and glibc's backtrace. */
#pragma once

#include "cause/clue.h"

typedef struct {
    char *function; /* as symbol_name gives it */
    char *file;     /* portable, or NULL */
    int line;
    int index; /* in the block */
} Frame;

/* Frames without a function were not found. */
typedef struct {
    Frame first;  /* the innermost of the program's own */
    Frame caller; /* the innermost that is not in a utility header either */
    char *test_file;
} Stack;

void stack_clear(Stack *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stack, stack_clear)

/* Reads the first trace at or soon after line `from`. */
void stack_read(Stack *stack, const Block *block, int from);

/* Adds the frames to the clue's excerpt, and takes its test file and any place that it lacks. */
void stack_support(const Stack *stack, const Block *block, Clue *clue);

/* stack_support, and adds " in FUNCTION" to the summary. */
void stack_describe(const Stack *stack, const Block *block, Clue *clue);
