/* Reads a log line by line, and tells what a tool said from what it only repeated. */
#pragma once

#include <glib.h>

typedef enum {
    LINE_OUTPUT,  /* the only role that the built-in rules start from */
    LINE_COMMAND, /* a command line, its environment, or the frame that lit puts around output */
    LINE_QUOTED,  /* source text, or a value that a test compares */
    LINE_INPUT,   /* from FileCheck's dump of its input, without the line number */
    LINE_REMARK,  /* a warning, a note or a status message */
} LineRole;

typedef struct {
    const char *text; /* clean UTF-8, never blank, without lit's "# | " */
    LineRole role;
    gboolean framed;      /* it came behind lit's "# | " */
    gboolean after_blank; /* blank lines are not handed out; this stands for them */
    gboolean harmless;    /* its command is known to have succeeded */
} Line;

typedef struct {
    const char *at, *end;
    char *text;
} LineReader;

void line_reader_clear(LineReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LineReader, line_reader_clear)

/* FALSE at the end. The text lasts until the next call, and is cut at LIMIT_LINE_BYTES. */
gboolean line_read(LineReader *reader, Line *line);

/* `text` without its indentation. Borrowed. */
const char *line_unindented(const char *text);

/* What follows `prefix`, or NULL if `text` starts otherwise. Borrowed. */
const char *line_after(const char *text, const char *prefix);

/* `prefixes` and `parts` are NULL-terminated. */
gboolean line_starts_with_any(const char *text, const char *const *prefixes);
gboolean line_has_any(const char *text, const char *const *parts);

/* Whether `text` only underlines the line above it. */
gboolean line_is_caret(const char *text);

/* Whether `text` is a progress line of ninja, make or bazel. */
gboolean line_is_progress(const char *text);

/* A NULL-terminated list of strings, in place. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
