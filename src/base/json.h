/* Builds cJSON objects. Keys are not copied, so they must be literals. */
#pragma once

#include "base/cleanup.h"

void json_put(cJSON *object, const char *key, cJSON *item);

/* NULL text becomes null. json_take_text frees its `text`. */
void json_put_text(cJSON *object, const char *key, const char *text);
void json_take_text(cJSON *object, const char *key, char *text);

/* The others add a key, and this one may also replace it. */
void json_set_text(cJSON *object, const char *key, const char *text);

void json_put_number(cJSON *object, const char *key, gint64 number);

/* The same, but 0 stands for an unknown number and becomes null. */
void json_put_known_number(cJSON *object, const char *key, gint64 number);

/* Puts an ISO 8601 time, or null for 0. */
void json_put_time(cJSON *object, const char *key, gint64 moment);

void json_put_flag(cJSON *object, const char *key, gboolean flag);
void json_put_strings(cJSON *object, const char *key, const GPtrArray *strings);

/* NULL unless the key has a text. Borrowed. */
const char *json_text(const cJSON *object, const char *key);

/* Each adds an empty container and returns it. */
cJSON *json_put_array(cJSON *object, const char *key);
cJSON *json_put_object(cJSON *object, const char *key);
cJSON *json_append_object(cJSON *array);

/* Returns the JSON text with a line end, either indented or on one line. */
char *json_print(const cJSON *item, gboolean indented);
