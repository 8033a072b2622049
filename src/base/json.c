#include "base/json.h"

#include "base/list.h"
#include "base/moment.h"

void json_put(cJSON *object, const char *key, cJSON *item)
{
    cJSON_AddItemToObjectCS(object, key, item);
}

void json_put_text(cJSON *object, const char *key, const char *text)
{
    json_put(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_take_text(cJSON *object, const char *key, char *text)
{
    json_put_text(object, key, text);
    g_free(text);
}

void json_set_text(cJSON *object, const char *key, const char *text)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    json_put_text(object, key, text);
}

void json_put_number(cJSON *object, const char *key, gint64 number)
{
    json_put(object, key, cJSON_CreateNumber((double)number));
}

void json_put_known_number(cJSON *object, const char *key, gint64 number)
{
    json_put(object, key, number ? cJSON_CreateNumber((double)number) : cJSON_CreateNull());
}

void json_put_flag(cJSON *object, const char *key, gboolean flag)
{
    json_put(object, key, cJSON_CreateBool(flag));
}

void json_put_time(cJSON *object, const char *key, gint64 moment)
{
    json_take_text(object, key, moment > 0 ? moment_iso(moment) : NULL);
}

void json_put_strings(cJSON *object, const char *key, const GPtrArray *strings)
{
    cJSON *array = json_put_array(object, key);
    EACH (const char, text, strings)
        cJSON_AddItemToArray(array, cJSON_CreateString(text));
}

cJSON *json_put_array(cJSON *object, const char *key)
{
    cJSON *array = cJSON_CreateArray();
    json_put(object, key, array);
    return array;
}

cJSON *json_put_object(cJSON *object, const char *key)
{
    cJSON *inner = cJSON_CreateObject();
    json_put(object, key, inner);
    return inner;
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

char *json_print(const cJSON *item, gboolean indented)
{
    char *printed = indented ? cJSON_Print(item) : cJSON_PrintUnformatted(item);
    char *line = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    return line;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}
