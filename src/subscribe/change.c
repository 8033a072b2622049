#include "subscribe/change.h"

#include "base/error.h"
#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define VALUES_MAX 100 /* of one filter in one rule */
#define DESCRIBED_CHARS 200
#define SHOWN_CHARS 60

const char *change_field(const char *word)
{
    static Pattern decoration = PATTERN("[-_. ]");
    static Pattern plural = PATTERN("(?i)(?:s|\\(s\\))$");
    static const char *const synonyms[][2] = {
        {"login", "author"},        {"github", "author"},     {"githublogin", "author"},
        {"buildername", "builder"}, {"workername", "worker"}, {"folder", "path"},
        {"pullrequest", "pr"},      {"prnumber", "pr"},       {"frequency", "every"},
        {"period", "every"},        {"time", "at"},           {"hour", "at"},
        {"zone", "timezone"},       {"tz", "timezone"},
    };
    g_autofree char *letters = pattern_replace(&decoration, word, "");
    g_autofree char *name = pattern_replace(&plural, letters, "");
    int key = text_choice(name, filter_key_names);
    int preference = text_choice(name, recipient_preference_names);
    if (key >= 0 || preference >= 0)
        return key >= 0 ? filter_key_names[key] : recipient_preference_names[preference];
    for (gsize i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (g_ascii_strcasecmp(name, synonyms[i][0]) == 0)
            return synonyms[i][1];
    return NULL;
}

/* People write "8am", and spreadsheets "8:30:00 PM". */
static char *on_24_hour_clock(const char *value)
{
    static Pattern twelve_hours = PATTERN("(?i)^(0?[1-9]|1[0-2])(?::(\\d\\d))?(?::00)?"
                                          " ?([ap])\\.?m\\.?$");
    g_autofree char *line = text_one_line(value);
    g_autoptr(Match) match = pattern_match(&twelve_hours, line);
    if (!match)
        return g_strdup(value);
    g_autofree char *half = pattern_group(match, 3);
    int hour = (int)pattern_number(match, 1) % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
    return g_strdup_printf("%02d:%02d", hour, (int)pattern_number(match, 2));
}

void change_ensure_filter(Change *change)
{
    if (!change->filter)
        change->filter = filter_new();
}

/* filter_add has taken the name from each link that holds one. */
static gboolean refuse_links(const Filter *filter, FilterKey key, GError **error)
{
    EACH (const char, value, filter->values[key])
        if (strstr(value, "://"))
            return error_set(error, ERROR_USAGE,
                             "the link \"%s\" does not name the %s; write its name instead", value,
                             filter_key_names[key]);
    return TRUE;
}

gboolean change_set(Change *change, const char *field, const char *value, GError **error)
{
    int key = text_choice(field, filter_key_names);
    if (key < 0) {
        g_autofree char *plain =
            g_str_equal(field, "at") ? on_24_hour_clock(value) : g_strdup(value);
        return recipient_set_preference(&change->preferences, field, plain, error);
    }
    change_ensure_filter(change);
    if (change->filter->values[key]->len >= VALUES_MAX)
        return error_set(error, ERROR_USAGE,
                         "the %s filter has more than %d values; use * or several rules", field,
                         VALUES_MAX);
    /* "@ada" is how GitHub writes a login. */
    return filter_add(change->filter, key, value + (key == FILTER_AUTHOR && *value == '@'),
                      error) &&
           refuse_links(change->filter, key, error);
}

#define CONJUNCTION " ++(?i:or|and|&) ++"
#define LIST_ITEM(separator)                                                                       \
    PATTERN("\\G(?:\\s*+(?i:or|and|&) |[\\s,;|])*+"                                                \
            "(?|\"((?:[^\"\\n]|\"\")++)\"(?= *+(?:[,;|\\n]|\\z)|" separator ")|"                   \
            "((?:(?!" separator ")[^,;|\\n])++))")

/* Returns the values (char *) in a cell or an input box. */
static GPtrArray *split_list(FilterKey key, const char *text)
{
    static Pattern phrase = LIST_ITEM(CONJUNCTION);
    static Pattern word = LIST_ITEM(" ");
    static Pattern doubled_quote = PATTERN("\"\"");
    gboolean may_have_spaces = key == FILTER_AUTHOR || key == FILTER_PATH || key == FILTER_PROJECT;
    GPtrArray *values = list_new(g_free);
    EACH_MATCH (match, may_have_spaces ? &phrase : &word, text) {
        g_autofree char *written = pattern_group(match, 1);
        g_ptr_array_add(values, pattern_replace(&doubled_quote, written, "\""));
    }
    return values;
}

gboolean change_set_list(Change *change, const char *field, const char *values, GError **error)
{
    static Pattern label = PATTERN("(?i)\\bpr +(?=#?\\d)");
    int key = text_choice(field, filter_key_names);
    if (key < 0)
        return !*values || change_set(change, field, values, error);
    g_autofree char *text =
        key == FILTER_PR ? pattern_replace(&label, values, "") : g_strdup(values);
    g_autoptr(GPtrArray) items = split_list(key, text);
    EACH (const char, value, items)
        if (!change_set(change, field, value, error))
            return FALSE;
    return TRUE;
}

char *change_list_of(const Filter *filter, FilterKey key)
{
    static Pattern needs_quotes = PATTERN("(?i)[,;|\"]|(?:^| )(?:or|and|&)(?: |$)");
    static Pattern quote = PATTERN("\"");
    g_autoptr(GPtrArray) items = list_new(g_free);
    EACH (const char, value, filter->values[key]) {
        g_autoptr(GPtrArray) parts = split_list(key, value);
        g_autofree char *doubled = pattern_replace(&quote, value, "\"\"");
        g_ptr_array_add(items, parts->len != 1 || pattern_test(&needs_quotes, value)
                                   ? g_strconcat("\"", doubled, "\"", NULL)
                                   : g_strdup(value));
    }
    return list_join(items, ", ");
}

gboolean change_is_yes(const char *value)
{
    static Pattern yes = PATTERN("(?i)^(?:y|yes|true|on|1|x|✓|✔)$");
    return pattern_test(&yes, value);
}

gboolean change_set_alert(Change *change, const char *value, GError **error)
{
    static Pattern alert = PATTERN("(?i)^-*alerts?$");
    static Pattern no = PATTERN("(?i)^(?:n|no|false|off|0|-)$");
    g_autofree char *line = text_one_line(value);
    g_autofree char *word = text_truncate(line, SHOWN_CHARS);
    change->alert = change_is_yes(word) || pattern_test(&alert, word) ? ALERT_ON : ALERT_OFF;
    return change->alert == ALERT_ON || pattern_test(&no, word) ||
           error_set(error, ERROR_USAGE, "alert is \"%s\"; write yes or no", word);
}

gsize change_read_alert(const char *text, AlertChoice *choice)
{
    static Pattern words =
        PATTERN("(?i)^-*(?:(no(?: more)?|without|stop)[- ]|with )?(?:instant |immediate )?alerts?"
                "(?: me)?(?:(?: ?[:=] ?| )(?:(off|no|false)|on|yes|true))?"
                "(?: at once| right away| immediately)?(?![^ ,;.!])");
    g_autoptr(Match) match = pattern_match(&words, text);
    if (!match)
        return 0;
    /* Only a negation is captured. */
    *choice = match->last_group ? ALERT_OFF : ALERT_ON;
    return match->end - text;
}

static char *describe_preferences(const Preferences *preferences)
{
    g_autoptr(GPtrArray) parts = list_new(g_free);
    for (int i = 0; recipient_preference_names[i]; i++) {
        g_autofree char *value = recipient_preference_text(preferences, i);
        if (value)
            g_ptr_array_add(parts, g_strconcat(recipient_preference_names[i], " ", value, NULL));
    }
    return list_join(parts, ", ");
}

gboolean change_has_preferences(const Change *change)
{
    g_autofree char *words = describe_preferences(&change->preferences);
    return *words != '\0';
}

gboolean change_removes_all(const Change *change)
{
    return change->removes && !change->rule && !change->filter && !change->alert;
}

gboolean change_only_adjusts(const Change *change)
{
    return !change->removes && !change->filter && (change->alert || change_has_preferences(change));
}

gboolean change_is_empty(const Change *change)
{
    return !change->removes && !change->filter && !change_only_adjusts(change);
}

static char *describe_rule(const Change *change)
{
    if (change->rule)
        return g_strdup_printf("rule %d", change->rule);
    g_autofree char *whole =
        change->filter ? filter_describe(change->filter) : g_strdup("everything");
    g_autofree char *words = text_truncate(whole, DESCRIBED_CHARS);
    return g_strdup_printf("the rule \"%s\"", words);
}

static char *describe_action(const Change *change)
{
    static const char *const alerts[] = {
        [ALERT_UNCHANGED] = "", [ALERT_ON] = " with alerts", [ALERT_OFF] = " without alerts"};
    if (change_removes_all(change))
        return g_strdup("End the subscription");
    g_autofree char *rule = describe_rule(change);
    if (change->alert && (change->removes || !change->filter))
        return g_strdup_printf("Turn %s the alerts of %s", change->alert == ALERT_ON ? "on" : "off",
                               change->rule || change->filter ? rule : "every rule");
    return g_strconcat(change->removes ? "Remove " : "Add ", rule, alerts[change->alert], NULL);
}

char *change_describe(const Change *change)
{
    g_autofree char *preferences = describe_preferences(&change->preferences);
    if (change_only_adjusts(change) && !change->alert)
        return g_strconcat("Set ", preferences, NULL);
    g_autofree char *action = describe_action(change);
    return g_strconcat(action, *preferences ? " and set " : "", preferences, NULL);
}
