/* Splits an mbox of any dialect, or a pipermail text archive, holding one mail at a time. */
#pragma once

#include "source/file/file_reader.h"
#include "source/file/input.h"

/* Hands over the mails from the separator at which `input` stands. Only the sink and
 * reading->advanced can make it fail; trouble with the input stays in input->error. */
gboolean mbox_read(Input *input, FileReader *reader, GError **error);

/* Moves `input` to the last mail of `position`. FALSE if that mail is not there. */
gboolean mbox_seek(Input *input, const Position *position);

/* Where the first separator after the first line starts; else the input's length, or `limit` if
 * that is less. The window reaches so far afterwards. */
gsize mbox_find_separator(Input *input, gsize limit);
