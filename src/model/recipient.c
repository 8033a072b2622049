#include "model/recipient.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "base/text.h"

const char *const recipient_format_names[] = {"text", "html", "both", NULL};

enum { NAME_FORMAT, NAME_EVERY, NAME_AT, NAME_TIMEZONE };
const char *const recipient_preference_names[] = {"format", "every", "at", "timezone", NULL};

gboolean recipient_set_preference(Preferences *preferences, const char *name, const char *value,
                                  GError **error)
{
    static const char *const adverbs[] = {"daily", "weekly", NULL};
    g_autofree char *shown = text_one_line(value);
    g_auto(Preferences) change = PREFERENCES_UNSET;
    switch (text_choice(name, recipient_preference_names)) {
    case NAME_FORMAT:
        change.format = text_choice(shown, recipient_format_names);
        if (change.format < 0)
            return error_set(error, ERROR_USAGE, "unknown format \"%s\"; choose text, html or both",
                             shown);
        break;
    case NAME_EVERY:
        change.every = MAX(text_choice(shown, schedule_every_names), text_choice(shown, adverbs));
        if (change.every < 0)
            return error_set(error, ERROR_USAGE, "unknown period \"%s\"; choose day or week",
                             shown);
        break;
    case NAME_AT:
        if (!moment_parse_clock(shown, &change.at))
            return error_set(error, ERROR_USAGE, "\"%s\" is not a time of day; write 08:30", shown);
        break;
    case NAME_TIMEZONE:
        change.zone = moment_zone(shown, error);
        if (!change.zone)
            return FALSE;
        break;
    default:
        return error_set(error, ERROR_USAGE, "unknown preference \"%s\"", name);
    }
    recipient_merge_preferences(preferences, &change);
    return TRUE;
}

static int or_default(int value, int fallback)
{
    return value == PREFERENCE_UNSET ? fallback : value;
}

void recipient_merge_preferences(Preferences *preferences, const Preferences *changes)
{
    preferences->format = or_default(changes->format, preferences->format);
    preferences->every = or_default(changes->every, preferences->every);
    preferences->at = or_default(changes->at, preferences->at);
    if (changes->zone) {
        recipient_preferences_clear(preferences);
        preferences->zone = g_time_zone_ref(changes->zone);
    }
}

void recipient_preferences_clear(Preferences *preferences)
{
    g_clear_pointer(&preferences->zone, g_time_zone_unref);
}

static void rule_free(Rule *rule)
{
    filter_free(rule->filter);
    g_free(rule);
}

Recipient *recipient_new(void)
{
    Recipient *recipient = g_new0(Recipient, 1);
    recipient->preferences = PREFERENCES_UNSET;
    recipient->rules = list_new(rule_free);
    return recipient;
}

void recipient_free(Recipient *recipient)
{
    g_free(recipient->address);
    recipient_preferences_clear(&recipient->preferences);
    g_ptr_array_unref(recipient->rules);
    g_free(recipient->suspended);
    g_free(recipient);
}

Schedule recipient_schedule(const Preferences *preferences, const Preferences *defaults)
{
    return (Schedule){
        .every = or_default(preferences->every, defaults->every),
        .at = or_default(preferences->at, defaults->at),
        .zone = preferences->zone ? preferences->zone : defaults->zone,
    };
}

MailFormat recipient_format(const Preferences *preferences, const Preferences *defaults)
{
    return or_default(preferences->format, defaults->format);
}

Change *change_new(void)
{
    Change *change = g_new0(Change, 1);
    change->preferences = PREFERENCES_UNSET;
    return change;
}

void change_free(Change *change)
{
    g_clear_pointer(&change->filter, filter_free);
    recipient_preferences_clear(&change->preferences);
    g_free(change);
}

char *recipient_preference_text(const Preferences *preferences, int index)
{
    const char *name = recipient_preference_names[index];
    if (g_str_equal(name, "format") && preferences->format != PREFERENCE_UNSET)
        return g_strdup(recipient_format_names[preferences->format]);
    if (g_str_equal(name, "every") && preferences->every != PREFERENCE_UNSET)
        return g_strdup(schedule_every_names[preferences->every]);
    if (g_str_equal(name, "at") && preferences->at != PREFERENCE_UNSET)
        return g_strdup_printf("%02d:%02d", preferences->at / 60, preferences->at % 60);
    if (g_str_equal(name, "timezone") && preferences->zone)
        return g_strdup(g_time_zone_get_identifier(preferences->zone));
    return NULL;
}

static gboolean is_address(const char *pattern)
{
    return strchr(pattern + 1, '@') != NULL;
}

/* One person has a login and an address, but a reader who names two of a kind follows others too,
 * and may be none of them. A name alone may be a namesake's. */
gboolean recipient_is_person(const Recipient *reader, const Person *person)
{
    if (person_same(person, &(Person){.address = reader->address}))
        return TRUE;
    Person known = {person->login || person->address ? NULL : person->name, person->login,
                    person->address};
    gboolean names_them[2] = {FALSE, FALSE}, names_others[2] = {FALSE, FALSE};
    EACH (const Rule, rule, reader->rules) {
        EACH (const char, pattern, rule->filter->values[FILTER_AUTHOR]) {
            names_them[is_address(pattern)] |=
                !strpbrk(pattern, "*?") && person_matches(&known, pattern);
            names_others[is_address(pattern)] |= !person_matches(person, pattern);
        }
    }
    return (names_them[FALSE] && !names_others[FALSE]) || (names_them[TRUE] && !names_others[TRUE]);
}
