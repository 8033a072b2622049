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
    g_autofree char *word = text_one_line(value);
    switch (text_choice(name, recipient_preference_names)) {
    case NAME_FORMAT:
        preferences->format = text_choice(word, recipient_format_names);
        return preferences->format != PREFERENCE_UNSET ||
               error_set(error, ERROR_USAGE, "unknown format \"%s\"; choose text, html or both",
                         word);
    case NAME_EVERY:
        preferences->every =
            MAX(text_choice(word, schedule_every_names), text_choice(word, adverbs));
        return preferences->every != PREFERENCE_UNSET ||
               error_set(error, ERROR_USAGE, "unknown period \"%s\"; choose day or week", word);
    case NAME_AT:
        return moment_parse_clock(word, &preferences->at) ||
               error_set(error, ERROR_USAGE, "\"%s\" is not a time of day; write 08:30", word);
    case NAME_TIMEZONE:
        g_clear_pointer(&preferences->zone, g_time_zone_unref);
        preferences->zone = moment_zone(word, error);
        return preferences->zone != NULL;
    default:
        return error_set(error, ERROR_USAGE, "unknown preference \"%s\"", name);
    }
}

char *recipient_preference_text(const Preferences *preferences, int index)
{
    if (index == NAME_FORMAT && preferences->format != PREFERENCE_UNSET)
        return g_strdup(recipient_format_names[preferences->format]);
    if (index == NAME_EVERY && preferences->every != PREFERENCE_UNSET)
        return g_strdup(schedule_every_names[preferences->every]);
    if (index == NAME_AT && preferences->at != PREFERENCE_UNSET)
        return g_strdup_printf("%02d:%02d", preferences->at / 60, preferences->at % 60);
    if (index == NAME_TIMEZONE && preferences->zone)
        return g_strdup(g_time_zone_get_identifier(preferences->zone));
    return NULL;
}

static int or_default(int value, int fallback)
{
    return value == PREFERENCE_UNSET ? fallback : value;
}

Preferences recipient_with_defaults(const Preferences *chosen, const Preferences *defaults)
{
    return (Preferences){
        or_default(chosen->format, defaults->format),
        or_default(chosen->every, defaults->every),
        or_default(chosen->at, defaults->at),
        chosen->zone ? chosen->zone : defaults->zone,
    };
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
    g_clear_pointer(&recipient->preferences.zone, g_time_zone_unref);
    g_ptr_array_unref(recipient->rules);
    g_free(recipient->suspended);
    g_free(recipient->problem);
    g_free(recipient);
}

Schedule recipient_schedule(const Preferences *all)
{
    return (Schedule){all->every, all->at, all->zone};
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
    g_clear_pointer(&change->preferences.zone, g_time_zone_unref);
    g_free(change);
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
