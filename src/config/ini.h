/* The syntax of the config file, as people type it. Knows no settings. */
#pragma once

#include <glib.h>

/* A section's heading if `key` is NULL, else a setting. */
typedef struct {
    int number;
    char *section; /* in lower case */
    char *name;    /* "llvm" in [source llvm]; may be NULL */
    char *key;     /* in lower case, with "_" for "-" and spaces */
    char *value;   /* trimmed, with its quotes and trailing comment */
} IniLine;

/* IniLine *, without blank lines and comments. Errors start with the line's number. */
GPtrArray *ini_parse(const char *text, GError **error);

/* `value` without its quotes and trailing comment. If it is `verbatim`, such as a password or a
 * command, then "#" and ";" start a comment only after a closing quote. */
char *ini_plain_value(const char *value, gboolean verbatim);
