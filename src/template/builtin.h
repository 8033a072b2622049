/* The files of templates/, compiled in by the script "embed". */
#pragma once

typedef struct {
    const char *name; /* its path below templates/ */
    const char *text;
} BuiltinTemplate;

/* Ends with a NULL name. */
extern const BuiltinTemplate builtin_templates[];
