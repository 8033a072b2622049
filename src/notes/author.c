#include "notes/author.h"

#include "base/list.h"
#include "base/pattern.h"
#include "store/reports.h"

#define OPERATOR "the operator"
#define UNVERIFIED " (unverified)"

NoteAuthor author_by_name(const char *name)
{
    return (NoteAuthor){g_ascii_strdown(name ? name : OPERATOR, -1),
                        g_strdup(name ? name : OPERATOR),
                        name ? person_new(name, name, NULL) : NULL, NULL};
}

/* The one login that the reader's rules name, or NULL. Anyone can make such a rule. */
static const char *login_in_rules(const Recipient *reader)
{
    static Pattern login = PATTERN("^[A-Za-z0-9][A-Za-z0-9-]{0,38}\\z");
    EACH (const Rule, rule, reader->rules)
        EACH (char, pattern, rule->filter->values[FILTER_AUTHOR])
            if (pattern_test(&login, pattern) &&
                recipient_is_person(reader, &(Person){.login = pattern}))
                return pattern;
    return NULL;
}

static Person *person_at(Store *store, const char *address)
{
    Person *person = person_new(NULL, NULL, address);
    if (!person->login)
        person->login = reports_find_login(store, person);
    return person;
}

NoteAuthor author_by_subscription(Store *store, const Recipient *reader, const char *sender)
{
    g_autoptr(Person) own = person_at(store, reader->address);
    char *key = g_ascii_strdown(own->login ? own->login : reader->address, -1);
    /* An alert may have been forwarded to a colleague, but a From line proves nothing. */
    g_autoptr(Person) other = sender ? person_at(store, sender) : NULL;
    if (other && other->login && !person_same(other, own)) {
        char *label = g_strconcat(other->login, UNVERIFIED, NULL);
        return (NoteAuthor){key, label, g_steal_pointer(&other), NULL};
    }
    const char *claimed = own->login ? NULL : login_in_rules(reader);
    char *label = claimed ? g_strconcat(claimed, UNVERIFIED, NULL)
                          : g_strdup(own->login ? own->login : "a subscriber");
    const Recipient *by_rules = own->login ? NULL : reader;
    return (NoteAuthor){key, label, g_steal_pointer(&own), by_rules};
}

void author_clear(NoteAuthor *author)
{
    g_free(author->key);
    g_free(author->label);
    g_clear_pointer(&author->person, person_free);
}

static gboolean is_author(const NoteAuthor *author, const Person *person)
{
    return author->reader
               ? recipient_is_person(author->reader, person)
               : person_same(author->person, person) ||
                     (author->person->name && person_matches(person, author->person->name));
}

gboolean author_owns(const NoteAuthor *author, const Pull *change)
{
    if (!author->person)
        return FALSE;
    EACH (const Person, person, change->contributors)
        if (is_author(author, person))
            return TRUE;
    return is_author(author, change->author);
}

const Note *author_last_note(const NoteAuthor *author, const Incident *incident, gint64 until)
{
    const Note *last = NULL;
    EACH (const Note, note, incident->notes)
        if (g_str_equal(note->person, author->key) && note->time <= until)
            last = note;
    return last;
}
