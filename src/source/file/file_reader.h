/* What the readers of one file share. */
#pragma once

#include "source/source.h"

/* How far an mbox has been read, in bytes of its unpacked text. */
typedef struct {
    guint64 count; /* of the mails read; 0 at the start */
    guint64 last;  /* where the last of them starts */
    guint64 end;   /* where it ended at the time */
    guint64 mark;  /* a checksum of its start, by which to know it again */
} Position;

/* How far to trust the mail that the input ends with. */
typedef enum {
    TAIL_WHOLE,
    TAIL_FRESH, /* just written to, so whole only if it ends as a mail does */
    TAIL_CUT,   /* known to be unfinished, and left for the next time */
} Tail;

typedef struct FileReader FileReader;
struct FileReader {
    const SourceSink *sink;
    gint64 since;
    const char *name; /* for messages */
    gint64 arrival;   /* of a mail that has no separator */
    gboolean single;  /* one mail, whatever its body holds */
    gboolean retried; /* if it is damaged, so a mail that the damage cuts short can wait */
    Tail tail;
    Position position; /* where to go on from; kept up to date */

    /* Called after each mail of an mbox; may be NULL. */
    gboolean (*advanced)(FileReader *reader, GError **error);
    gpointer data;

    /* Results. */
    gboolean resumable;   /* `position` holds offsets into the file itself */
    gboolean unfinished;  /* the last mail is to be read again later */
    gboolean misplaced;   /* `position` does not fit this file, so nothing was read */
    gboolean empty;       /* it holds only white space, which is left to the caller to judge */
    gboolean sink_failed; /* the error is not the file's */
};
