/* A sink that keeps what it is given, and scratch files, for the tests of src/source/. */
#pragma once

#include "source/source.h"

typedef struct {
    GPtrArray *mails; /* char *, of the last reading */
    GString *flags;   /* a letter for each: w(hole), l(ossy) or o(versized) */
    gint64 arrival;   /* of the last mail */
    char *cursor;
    guint checkpoints;
    guint room; /* fails at this mail; 0: never */
    GError *error;
    SourceSink sink;
} Collector;

Collector *collector_new(void);
void collector_free(Collector *collector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Collector, collector_free)

/* Reads bytes as a named file. A negative `length` means up to the NUL. */
Collector *collector_of(const char *bytes, gssize length);

/* Reads a configured path on from the last cursor. Returns the subjects, joined by spaces.
 * Interned. */
const char *collector_poll(Collector *collector, const char *path, gint64 since);
const char *collector_subjects(Collector *collector);

/* A path in the test's own folder, with its parents made. Interned. */
const char *collector_path(const char *name);

/* Writes with fopen's `mode` to collector_path(name), and returns that. */
const char *collector_write(const char *name, const char *mode, const char *text);
