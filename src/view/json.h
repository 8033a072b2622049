/* The data model, as `--format json` prints it and templates see it. docs/formats.md lists the
 * keys, which are only ever added to. */
#pragma once

#include "base/cleanup.h"
#include "judge/digest.h"

/* `set_aside` holds const SetAside *. */
cJSON *json_digest(const Digest *digest, const GPtrArray *set_aside);

/* Without its failures. */
cJSON *json_pull(const Pull *pull);

/* With its builds. */
cJSON *json_failure(const Failure *failure);
cJSON *json_cause(const Cause *cause);
cJSON *json_builder(const DigestBuilder *builder);

/* Helpers for building models. Keys are not copied, so they must be literals. Unknown values,
 * which are NULL text and a zero time, become null. */
void json_put(cJSON *object, const char *key, cJSON *item);
void json_put_text(cJSON *object, const char *key, const char *text);
void json_take_text(cJSON *object, const char *key, char *text); /* frees `text` */
void json_put_number(cJSON *object, const char *key, gint64 number);
void json_put_flag(cJSON *object, const char *key, gboolean flag);
void json_put_time(cJSON *object, const char *key, gint64 moment);
void json_put_strings(cJSON *object, const char *key, const GPtrArray *strings);
cJSON *json_put_array(cJSON *object, const char *key);
cJSON *json_put_object(cJSON *object, const char *key);
cJSON *json_append_object(cJSON *array);

/* With a line end; indented, or on one line. */
char *json_print(const cJSON *item, gboolean indented);
