/* What a bounce or a spam complaint does to a subscription. */
#pragma once

#include "mail/bounce.h"
#include "store/context.h"

/* Call it inside a transaction, once for each report. */
void bounces_handle(const Context *context, const Bounce *bounce);
