/* The input is a line each of method, query and content type, then the body. */
#include "fuzz.h"
#include "subscribe/web_request.h"

static char *take_line(const char **at, const char *end)
{
    const char *start = *at, *stop = memchr(start, '\n', end - start);
    *at = stop ? stop + 1 : end;
    return g_strndup(start, (stop ? stop : end) - start);
}

static void check_field(gpointer name, gpointer value, G_GNUC_UNUSED gpointer data)
{
    g_assert_true(g_utf8_validate(name, -1, NULL));
    g_assert_true(g_utf8_validate(value, -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *at = (const char *)data, *end = at + size;
    g_autofree char *method = take_line(&at, end);
    g_autofree char *query = take_line(&at, end);
    g_autofree char *type = take_line(&at, end);
    g_autofree char *length = g_strdup_printf("%td", end - at);
    WebVariables variables = {method, query, type, length};
    g_autoptr(WebRequest) request =
        web_request_parse(&variables, at, web_request_body_length(&variables));
    g_hash_table_foreach(request->query, check_field, NULL);
    g_hash_table_foreach(request->form, check_field, NULL);
    return 0;
}
