/* Reads a log line by line, and separates a tool's own output from text that it only repeats. */
#pragma once

#include "base/limits.h"

#include <glib.h>

typedef enum {
    LINE_OUTPUT,  /* built-in rules match only these lines */
    LINE_COMMAND, /* a command line, its environment, or the frame that lit puts around output */
    LINE_QUOTED,  /* source text, or a value that a test compares */
    LINE_INPUT,   /* from FileCheck's dump of its input, without the line number */
    LINE_ECHO,    /* a line of that input which FileCheck quotes below a note */
    LINE_REMARK,  /* a warning, a note or a status message */
} LineRole;

typedef struct {
    const char *text; /* clean UTF-8, never blank, without time stamp, margin and lit's "# | " */
    gsize number;     /* counted from 1 */
    LineRole role;
    gboolean framed;      /* it had lit's prefix "# | " */
    gboolean after_blank; /* a blank line, which the reader skips, came before it */
    gboolean red;         /* some of it was printed in red */
    gboolean harmless;    /* its command is known to have succeeded */
} LogLine;

typedef struct {
    const char *at, *end;
    gsize newlines; /* before `at` */
    gsize margin;   /* the indentation that all lines share */
    gboolean red;
    char text[LIMIT_LINE_BYTES + 1];
} LineReader;

void line_reader_init(LineReader *reader, const char *log, gsize length);

/* Returns FALSE at the end. The text is cut at LIMIT_LINE_BYTES and valid until the next call. */
gboolean line_read(LineReader *reader, LogLine *line);

/* Returns a pointer to `text` after its indentation. */
const char *line_unindented(const char *text);

/* Returns a pointer to `text` after `prefix`, or NULL if it does not start with `prefix`. */
const char *line_after(const char *text, const char *prefix);

/* `prefixes` and `parts` are NULL-terminated. */
gboolean line_starts_with_any(const char *text, const char *const *prefixes);
gboolean line_has_any(const char *text, const char *const *parts);

/* Whether `text` only underlines the line above it. */
gboolean line_is_caret(const char *text);

/* Whether this is a command in a shell's trace. */
gboolean line_is_trace(const LogLine *line);

/* Whether `text` is a progress line of ninja, make or bazel. */
gboolean line_is_progress(const char *text);

/* Makes a NULL-terminated array of strings. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
