/* The settings and results that all readers of one file share. */
#pragma once

#include "source/sink.h"

/* How far an mbox has been read, in bytes of its unpacked text. */
typedef struct {
    guint64 count;    /* how many mails have been read */
    guint64 last;     /* where the last of them starts */
    guint64 end;      /* where that mail ended when it was read */
    guint64 checksum; /* of that mail's start, to recognise it later */
} MboxPosition;

/* Whether the last mail of the input is complete. */
typedef enum {
    TAIL_WHOLE,
    TAIL_RECENT, /* the file was just written; the mail is complete if an empty line follows */
    TAIL_CUT,    /* the mail is incomplete, and is left for the next run */
} TailState;

typedef struct FileReader FileReader;
struct FileReader {
    const SourceSink *sink;
    gint64 since;
    const char *name; /* for messages */
    gint64 arrival;   /* the arrival time for a mail that has no separator */
    gboolean single;  /* the file is one mail, even if its body holds separators */
    gboolean retried; /* a damaged file is fetched again, so a mail that is cut short can wait */
    TailState tail;
    MboxPosition position; /* where to resume; updated after each mail */

    /* Called after each mail of an mbox; may be NULL. */
    gboolean (*on_mail_read)(FileReader *reader, GError **error);
    gpointer data;

    /* Results. */
    gboolean resumable;     /* `position` holds offsets into the file itself */
    gboolean unfinished;    /* the last mail is to be read again later */
    gboolean position_lost; /* `position` does not fit this file, so nothing was read */
    gboolean empty; /* the file holds only white space; the caller decides if that is an error */
};
