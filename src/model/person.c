#include "model/person.h"

#include "base/list.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

static char *known(const char *text)
{
    g_autofree char *line = text_one_line(text);
    /* The list's mailer prints a missing name as Python does. */
    return line && *line && strcmp(line, "None") != 0 ? g_steal_pointer(&line) : NULL;
}

Person *person_new(const char *name, const char *login, const char *address)
{
    static Pattern noreply = PATTERN("(?i)^(?:\\d+\\+)?([\\w-]+)@users\\.noreply\\.github\\.com$");
    Person *person = g_new(Person, 1);
    *person = (Person){known(name), known(login), known(address)};
    if (person->name && strchr(person->name, '@')) /* an address in the place of a name */
        g_clear_pointer(&person->name, g_free);
    if (!person->login && person->address && strstr(person->address, "noreply"))
        person->login = pattern_capture(&noreply, person->address, 1);
    return person;
}

void person_free(Person *person)
{
    g_free(person->name);
    g_free(person->login);
    g_free(person->address);
    g_free(person);
}

void person_complete(Person *person, const Person *other)
{
    if (!other)
        return;
    /* Pipermail turns each letter outside ASCII into "?". */
    gboolean damaged = person->name && strchr(person->name, '?');
    if (other->name && (!person->name || (damaged && text_matches(person->name, other->name))))
        text_replace(&person->name, g_strdup(other->name));
    if (!person->login)
        person->login = g_strdup(other->login);
    if (!person->address)
        person->address = g_strdup(other->address);
}

static gboolean both_are(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

gboolean person_same(const Person *a, const Person *b)
{
    gboolean can_tell = (a->login && b->login) || (a->address && b->address);
    return both_are(a->login, b->login) || both_are(a->address, b->address) ||
           (!can_tell && both_are(a->name, b->name));
}

void person_add_names(const Person *person, GPtrArray *names)
{
    const char *name = person->name;
    gboolean may_be_login =
        name && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-")];
    const char *all[] = {person->login, person->address,
                         may_be_login && (person->login || person->address) ? NULL : name};
    for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_ptr_array_add(names, (char *)all[i]);
}

gboolean person_matches(const Person *person, const char *pattern)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    person_add_names(person, names);
    EACH (const char, name, names)
        if (text_matches(pattern + (*pattern == '@'), name))
            return TRUE;
    return FALSE;
}

const char *person_label(const Person *person)
{
    return person->name ? person->name : person->login;
}
