/* Stores what a mail told us, together with the causes in its log or a change's intent. Call both
 * functions inside a transaction. */
#pragma once

#include "model/parsed_mail.h"
#include "store/context.h"

/* Stores a parsed mail, and returns whether it was new. A report from a Buildbot that `source` does
 * not trust is set aside. For an import, `source` is NULL or has no name. */
gboolean save_mail(const Context *context, ParsedMail *parsed, const SourceConfig *source);

/* Stores the causes of a report that has its serial and its log. They come from the mail's excerpt
 * or, if that shows none, from the stored part of the full log. */
void save_mail_causes(const Context *context, const Report *report);
