/* Bounds on input, well above real mail. docs/limits.md states them; change both together. */
#pragma once

#include <glib.h>

#define KIB ((gsize)1024)
#define MIB (1024 * KIB)

#define LIMIT_MAIL_BYTES (16 * MIB)
#define LIMIT_MIME_DEPTH 16         /* multiparts and attached mails, together */
#define LIMIT_MAIL_ITEMS 50000      /* parts, headers and addresses, with those of inner mails */
#define LIMIT_LINE_BYTES (16 * KIB) /* of a log line; the rest of it is not searched */
#define LIMIT_GZIP_LAYERS 2
#define LIMIT_GZIP_RATIO 200              /* output over input, all layers together */
#define LIMIT_HTTP_ANSWER_BYTES (8 * MIB) /* of an answer that is held whole */
#define LIMIT_CGI_BODY_BYTES (64 * KIB)
#define LIMIT_TEMPLATE_DEPTH 64            /* sections and partials, together */
#define LIMIT_TEMPLATE_STEPS 2000000       /* contexts searched for names in one rendering, */
#define LIMIT_TEMPLATE_STEPS_PER_VALUE 200 /* and so many more for each value in its model */
#define LIMIT_TEMPLATE_OUTPUT_BYTES (256 * MIB)
#define LIMIT_CONFIG_BYTES MIB /* also of a template and of a secret */
#define LIMIT_SUMMARY_CHARS 200
