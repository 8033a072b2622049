/* Tells by its content what form a file has, and hands over the mail in it. */
#pragma once

#include "source/file/file_reader.h"
#include "source/file/input.h"

/* Takes `input`. Fails as the sink does, or naming the file: with ERROR_IO, or with ERROR_DATA if
 * it holds no mail or is damaged. What came before the damage has been handed over. */
gboolean mail_file_read(Input *input, FileReader *reader, GError **error);

/* The same for a file in memory, which must not be empty. The entry for fuzzers. */
gboolean mail_file_read_bytes(const char *bytes, gsize length, const char *name,
                              const SourceSink *sink, GError **error);

/* Sets the error for a file that has to hold mail and is empty. */
gboolean mail_file_refuse_empty(const char *name, GError **error);
