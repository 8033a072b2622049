/* The last step of every source: whether the sink wants a mail, and giving it over. */
#pragma once

#include "source/source.h"

/* As sink->wanted, which may be NULL. */
gsize source_sink_wanted(const SourceSink *sink, const char *start, gsize length);

/* Gives the sink a wanted mail, cut to LIMIT_MAIL_BYTES, unless it is dated long before `since`. */
gboolean source_sink_mail(const SourceSink *sink, gint64 since, RawMail mail, GError **error);
