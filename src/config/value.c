#include "config/value.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/url.h"
#include "model/address.h"
#include "model/cause.h"
#include "model/project.h"

#include <string.h>

static char *absolute_path(const char *text, const char *folder)
{
    if (text[0] == '~' && (text[1] == '/' || !text[1]))
        return g_build_filename(g_get_home_dir(), text + 1, NULL);
    return g_canonicalize_filename(text, folder);
}

static gboolean refuse_choice(const char *problem, const Setting *setting, GError **error)
{
    g_autofree char *all = g_strjoinv(", ", (char **)setting->choices);
    return error_set(error, ERROR_CONFIG, "%s; choose from %s", problem, all);
}

/* Returns the URL with its scheme in lower case. Errors do not quote it: it may hold a secret. */
static char *read_url(const Setting *setting, const char *text, GError **error)
{
    const char *scheme = url_scheme(text);
    if (text_choice(scheme, setting->choices) < 0) {
        refuse_choice("the URL needs a known scheme before \"://\"", setting, error);
        return NULL;
    }
    g_autofree char *host = NULL, *password = NULL;
    gboolean readable =
        g_uri_split_with_user(text, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_HAS_PASSWORD, NULL,
                              NULL, &password, NULL, &host, NULL, NULL, NULL, NULL, NULL);
    if (password)
        error_set(error, ERROR_CONFIG, "a URL must not hold a password; use password_file");
    else if (!readable || !host || !*host)
        error_set(
            error, ERROR_CONFIG,
            "the URL needs a host, and a port from 1 to 65535 if any; a password belongs in password_file");
    else
        return g_strconcat(scheme, text + strlen(scheme), NULL);
    return NULL;
}

static char *read_url_list(const Setting *setting, const char *text, GError **error)
{
    g_autoptr(GPtrArray) urls = list_split(text, " ,\t");
    EACH (const char, url, urls) {
        g_autofree char *checked = read_url(setting, url, error);
        if (!checked)
            return NULL;
    }
    return list_join(urls, " ");
}

static char *read_word(const char *text, GError **error)
{
    static Pattern word = PATTERN("^@?([!-~]{1,100})$");
    char *found = pattern_capture(&word, text, 1);
    if (!found)
        error_set(error, ERROR_CONFIG, "\"%s\" is not one word", text);
    return found;
}

static char *read_repository(const char *text, GError **error)
{
    if (project_is_repository(text))
        return g_strdup(text);
    error_set(error, ERROR_CONFIG,
              "this is not a repository; write its URL, or OWNER/NAME on GitHub");
    return NULL;
}

static char *read_string(const Setting *setting, const char *text, const char *folder,
                         GError **error)
{
    gint64 moment;
    g_autofree char *address = NULL;
    switch (setting->type) {
    case VALUE_WORD:
        return read_word(text, error);
    case VALUE_REPOSITORY:
        return read_repository(text, error);
    case VALUE_PATH:
        return absolute_path(text, folder);
    case VALUE_LOCATION:
        if (g_str_has_prefix(text, "file://"))
            return absolute_path(text + strlen("file://"), folder);
        return url_scheme(text) ? read_url(setting, text, error) : absolute_path(text, folder);
    case VALUE_URL:
        return read_url(setting, text, error);
    case VALUE_URL_LIST:
        return read_url_list(setting, text, error);
    case VALUE_ADDRESS:
        address = address_parse(text, error);
        return address ? text_one_line(text) : NULL;
    case VALUE_MOMENT:
        return moment_parse(text, NULL, 0, &moment, error) ? g_strdup(text) : NULL;
    case VALUE_TEXT:
        return text_one_line(text);
    default:
        return g_strdup(text);
    }
}

static gboolean parse_size(const char *text, gint64 *bytes)
{
    static Pattern size = PATTERN("(?i)^(\\d{1,9}) ?([KMG]?)i?B?$");
    static const char prefixes[] = "KMG";
    g_autoptr(Match) match = pattern_match(&size, text);
    if (!match)
        return FALSE;
    g_autofree char *prefix = pattern_group(match, 2);
    gint64 power = prefix ? strchr(prefixes, g_ascii_toupper(*prefix)) - prefixes + 1 : 0;
    *bytes = pattern_number(match, 1) << (10 * power);
    return TRUE;
}

static gboolean read_amount(const Setting *setting, const char *text, gint64 *amount,
                            GError **error)
{
    static const char *const off[] = {"off", "never", "none", "no", "0", NULL};
    gboolean can_be_off = setting->minimum == 0;
    *amount = 0;
    if (can_be_off && text_choice(text, off) >= 0)
        return TRUE;
    /* A bare number is seconds for a timeout, but too easily meant as days for the other spans. */
    gboolean read =
        (!can_be_off && g_ascii_string_to_signed(text, 10, 0, G_MAXINT, amount, NULL)) ||
        (setting->type == VALUE_SPAN && moment_parse_span(text, amount)) ||
        (setting->type == VALUE_SIZE && parse_size(text, amount));
    if (!read)
        return error_set(error, ERROR_CONFIG, "\"%s\" is not %s", text,
                         setting->type == VALUE_SPAN   ? "a span of time; write 30s, 12h or 7d"
                         : setting->type == VALUE_SIZE ? "a size; write 40KB or 2MB"
                                                       : "a whole number");
    if (*amount < setting->minimum)
        return error_set(error, ERROR_CONFIG, "\"%s\" is too small; the least is %d%s", text,
                         (int)setting->minimum, setting->type == VALUE_SIZE ? " bytes" : "");
    /* People write a huge timeout for "no limit", and timers overflow on it. */
    if (setting->type == VALUE_SPAN && !can_be_off)
        *amount = MIN(*amount, WEEK);
    return TRUE;
}

static gboolean holds_string(const Setting *setting)
{
    return setting->type <= VALUE_MOMENT;
}

static void clear(const Setting *setting, gpointer field)
{
    if (holds_string(setting))
        g_clear_pointer((char **)field, g_free);
    else if (setting->type == VALUE_ZONE)
        g_clear_pointer((GTimeZone **)field, g_time_zone_unref);
    else if (setting->type == VALUE_REGEX)
        g_clear_pointer((Pattern **)field, pattern_free);
}

gboolean value_set(const Setting *setting, gpointer record, const char *text, const char *folder,
                   GError **error)
{
    gpointer field = G_STRUCT_MEMBER_P(record, setting->offset);
    clear(setting, field);
    if (holds_string(setting))
        return (*(char **)field = read_string(setting, text, folder, error)) != NULL;
    gint64 count = 0;
    g_autofree char *problem = NULL;
    switch (setting->type) {
    case VALUE_CHOICE:
        problem = g_strdup_printf("\"%s\" is unknown", text);
        *(int *)field = text_choice(text, setting->choices);
        return *(int *)field >= 0 || refuse_choice(problem, setting, error);
    case VALUE_CLOCK:
        return moment_parse_clock(text, field) ||
               error_set(error, ERROR_CONFIG, "\"%s\" is not a time of day; write 08:30", text);
    case VALUE_ZONE:
        return (*(GTimeZone **)field = moment_zone(text, error)) != NULL;
    case VALUE_REGEX:
        return (*(Pattern **)field = pattern_new(text, error)) != NULL;
    case VALUE_COUNT:
        if (!read_amount(setting, text, &count, error))
            return FALSE;
        *(int *)field = (int)count;
        return TRUE;
    default:
        return read_amount(setting, text, field, error);
    }
}

void value_set_defaults(const char *section, gpointer record)
{
    for (const Setting *setting = setting_table; setting->key; setting++)
        if (setting->fallback && strcmp(setting->section, section) == 0)
            value_set(setting, record, setting->fallback, NULL, NULL);
}

void value_clear_all(const char *section, gpointer record)
{
    for (const Setting *setting = setting_table; setting->key; setting++)
        if (strcmp(setting->section, section) == 0)
            clear(setting, G_STRUCT_MEMBER_P(record, setting->offset));
}
