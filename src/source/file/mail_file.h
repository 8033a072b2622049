/* Detects a file's form from its content, and gives its mail to the sink. */
#pragma once

#include "source/file/file_reader.h"
#include "source/file/input.h"

/* Takes ownership of `input`. Fails as the sink does, with ERROR_IO, or with ERROR_DATA if the file
 * is damaged or holds no mail. The mail before any damage still reaches the sink. */
gboolean mail_file_read(Input *input, FileReader *reader, GError **error);

/* Sets the error for an empty file that must hold mail, and returns FALSE. */
gboolean mail_file_fail_empty(const char *name, GError **error);
