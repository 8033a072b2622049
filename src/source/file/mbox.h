/* Splits an mbox of any dialect, or a pipermail text archive, holding one mail at a time. */
#pragma once

#include "source/file/file_reader.h"
#include "source/file/input.h"

/* Gives the sink each mail from the separator at the start of `input` on. Fails only if the sink or
 * reader->on_mail_read does. A read error stays in input->error. */
gboolean mbox_read(Input *input, FileReader *reader, GError **error);

/* Moves `input` to the last mail of `position`. Returns FALSE if that mail is not there. */
gboolean mbox_seek(Input *input, const MboxPosition *position);

/* Returns the offset of the first separator after the first line. If there is none, returns the
 * lesser of the input's length and `limit`. The input is then buffered up to that offset. */
gsize mbox_find_separator(Input *input, gsize limit);

/* If every line of a mail ends in blanks, as after a copy from a terminal, removes them in place.
 * They would hide the end of its headers. Returns the new length. */
gsize mbox_unpad(char *mail, gsize length);
