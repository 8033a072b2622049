/* Stores parsed mail on a second thread, while the first reads on. No transaction is open while a
 * source waits for the network. */
#pragma once

#include "model/parsed_mail.h"

typedef struct {
    GPtrArray *mails; /* ParsedMail * */
    gint64 skipped;   /* the mails that gave nothing */
    char *cursor;     /* moves with these mails; may be NULL */
} MailBatch;

/* Stores a batch in one transaction. It may take the cursor. */
typedef gboolean (*BatchWriter)(MailBatch *batch, gpointer data, GError **error);

typedef struct Saver Saver;

/* Until saver_finish, the store and whatever else `write` uses are the second thread's alone. */
Saver *saver_new(BatchWriter write, gpointer data);

/* Takes `mails` (ParsedMail *), which one raw mail gave. Waits if too much mail is unstored.
 *
 * These two fail if an earlier batch did. No batch is stored after that one, so a cursor never
 * passes mail that is missing. */
gboolean saver_add_mails(Saver *saver, GPtrArray *mails, GError **error);
gboolean saver_add_cursor(Saver *saver, const char *cursor, GError **error);

void saver_count_skipped(Saver *saver);

/* Stores the rest, and frees the saver. */
gboolean saver_finish(Saver *saver, GError **error);
